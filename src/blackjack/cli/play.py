"""`blackjack play`, with its save and its log."""

import os
import random
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blackjack.cli.options.coach import (
    CoachOption,
    CoachOptions,
    CountOption,
    HideCountOption,
    PlanOption,
    ProgressOption,
    UnitOption,
)
from blackjack.cli.options.common import ChipsOption, SeedOption, read_chips
from blackjack.cli.options.engine import (
    EngineOption,
    GameOption,
    UnconfinedOption,
    refuse_with_engine,
    refuse_without_engine,
)
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.core.generators import generator
from blackjack.core.seat import MAX_SEATS
from blackjack.engine import BlackjackEngine
from blackjack.errors import IllegalActionError, InvalidValueError, whole_number
from blackjack.events import Event, RoundEnded
from blackjack.plumbing.files import OWNER_ONLY, read_text, sole_use_of, write_atomically
from blackjack.rule_text import read_change
from blackjack.rules import RULE_TYPES, Rules, described, unnamed
from blackjack.storage.formats import SAVED_GAME
from blackjack.storage.migrations import read_saved_game
from blackjack.storage.round_log import append_to_log, begin_log, finish_logging, log_size
from blackjack.storage.saved_game import renamed
from blackjack.table import Table
from blackjack.ui.betting import has_betting
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.controller import Controller
from blackjack.ui.hints import solver_hint
from blackjack.ui.terminal import table as terminal

if TYPE_CHECKING:
    from blackjack.cli.own_engine import OpenEngine

# In a save: its round was about to be added to the log, which then had this many bytes.
_LOG_SIZE = "unlogged_from"


class GameFiles:
    """Saves each move and logs each round. A file that cannot be written is found at the start.

    No two files can be written in one step. So a finished round is first saved with a note that it
    is not logged yet, and a game that resumes from such a save makes up for a kill.
    """

    def __init__(self, controller: Controller, save: Path | None, log: Path | None) -> None:
        assert isinstance(controller.game, Table)
        self._controller, self._table = controller, controller.game
        self._save, self._log = save, log
        self._has_unlogged_round = False
        self._notes: dict[str, int] = {}
        self._table.subscribe(self._hear)
        if log:
            begin_log(log)
        if save and save.exists() and _LOG_SIZE in (saved := read_saved_game(read_text(save))):
            self._finish_logging(whole_number("the log's size", saved[_LOG_SIZE], 0))
        self.keep()

    def keep(self) -> str:
        """Returns what the player must be told, if anything."""
        notice = ""
        if self._log and self._has_unlogged_round:
            self._has_unlogged_round = False
            notice = self._log_round(self._log)
        self._write_save(self._notes)
        return notice

    def _log_round(self, log: Path) -> str:
        try:
            record = self._table.record()
        except IllegalActionError:
            return "This round is not logged: it began in a save that kept no moves."
        self._write_save({_LOG_SIZE: log_size(log)})
        append_to_log(log, record)
        return ""

    def _finish_logging(self, size: int) -> None:
        if not self._log:
            self._notes = {_LOG_SIZE: size}  # For a later game that has the log.
        else:
            finish_logging(self._log, self._table.record(), size)

    def _write_save(self, notes: dict[str, int]) -> None:
        if self._save:
            text = self._controller.to_json()
            if notes:
                text = SAVED_GAME.write(read_saved_game(text) | notes)
            write_atomically(self._save, text, OWNER_ONLY)

    def _hear(self, event: Event) -> None:
        self._has_unlogged_round |= isinstance(event, RoundEnded)
        self._notes = {}


def play(
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    engine: EngineOption = None,
    config: GameOption = None,
    unconfined: UnconfinedOption = False,
    seats: Annotated[
        int | None, typer.Option(metavar="N", help="Players sharing the keyboard, from 1 to 7.")
    ] = None,
    chips: ChipsOption = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Resume from here, and save every move.")
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add each round here, for `replay` and `review`."),
    ] = None,
    coach: CoachOption = False,
    count: CountOption = None,
    hide_count: HideCountOption = False,
    plan: PlanOption = None,
    unit: UnitOption = None,
    progress: ProgressOption = None,
) -> None:
    """Play in the terminal. The rules are umd unless you choose others.

    The keys are listed on the screen. From a pipe, they are read one to a line.
    """
    if engine is not None:
        refuse_with_engine(
            rules=rules, set=settings or None, seats=seats, chips=chips, save=save, log=log
        )
    else:
        refuse_without_engine(config=config, unconfined=unconfined)
    _refuse_shared_file(save=save, log=log, progress=progress)
    wanted = CoachOptions(coach, count, hide_count, plan, unit, progress)
    default = wanted.plan.rules if wanted.plan else "umd"
    chosen, rng = read_rules(rules, decks, settings, default), generator(seed)
    if engine is not None:
        from blackjack.cli.own_engine import open_engine

        with open_engine(engine, config, chosen.decks, unconfined) as opened:
            return _play_an_engine(opened, seed, wanted)
    players = whole_number("--seats", 1 if seats is None else seats, 1, MAX_SEATS)
    account = read_chips(chips)
    with sole_use_of(save) if save else nullcontext():
        if save and save.exists():
            changed = {read_change(each, RULE_TYPES)[0] for each in settings or ()}
            asked_for_rules = rules is not None or decks is not None or changed - {"name"}
            controller = _resume(save, chosen if asked_for_rules else None, seats)
            if "name" in changed or (asked_for_rules and chosen.name):
                named = renamed(controller.to_json(), chosen.name)
                controller = Controller.from_json(named, solver_hint)
            notice = f"Resumed {save}."
            if seed is not None:
                notice += " The saved shoe replaces --seed."
            if account:
                notice += " The saved account replaces --chips."
        else:
            controller, notice = _new_game(chosen, rng, players, account, wanted.judge(chosen)), ""
        coaching = wanted.coaching(controller.view)
        return terminal.play(controller, coaching, GameFiles(controller, save, log).keep, notice)


def _new_game(
    rules: Rules, rng: random.Random, seats: int, chips: int | None, judge: PlanJudge | None
) -> Controller:
    if chips and not has_betting(rules):
        raise InvalidValueError("this game is played for a tally: leave out --chips")
    chips = chips or (judge.bankroll if judge else BlackjackEngine.INITIAL_ACCOUNT)
    controller = Controller(Table(rules, rng, [chips] * seats), solver_hint)
    if judge and has_betting(rules) and (bet := judge.chips_for(1)) <= chips:
        for _ in range(seats):
            controller.send(f"bet {bet}")
            if seats > 1:
                controller.send("seat")
    return controller


def _play_an_engine(engine: "OpenEngine", seed: int | None, wanted: CoachOptions) -> None:
    """The screen is cleared for each move, so what the engine prints is shown on the table."""
    printed: list[str] = []

    def take_printed() -> str:
        text = "".join(printed).strip()
        printed.clear()
        return text and f"The engine printed:\n{text}"

    try:
        controller = engine.new_game(seed, solver_hint, printed.append)
        notice = "\n".join(filter(None, [engine.about_the_game, take_printed()]))
        terminal.play(controller, wanted.coaching(controller.view), take_printed, notice)
    finally:
        if before_a_fault := take_printed():
            print(before_a_fault)


def _refuse_shared_file(**files: Path | None) -> None:
    given = [(option, path) for option, path in files.items() if path]
    for (first, path), (second, other) in combinations(given, 2):
        if os.path.realpath(path) == os.path.realpath(other):
            raise InvalidValueError(
                f"--{first} and --{second} need a file each, but both are {path}"
            )


def _resume(save: Path, rules: Rules | None, seats: int | None) -> Controller:
    text = read_text(save)
    try:
        controller = Controller.from_json(text, solver_hint)
    except InvalidValueError as error:
        raise InvalidValueError(f"cannot resume {save}: {error}") from None
    saved = controller.view
    advice = "leave those options out to resume it, or save to another file"
    if rules and unnamed(rules) != unnamed(saved.rules):
        raise InvalidValueError(
            f"{save} holds a game of {described(saved.rules)}, not {described(rules)}: {advice}"
        )
    if seats not in (None, len(saved.seats)):
        raise InvalidValueError(f"{save} has --seats {len(saved.seats)}, not {seats}: {advice}")
    return controller
