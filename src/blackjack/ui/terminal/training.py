"""The drills of `blackjack train`, in a terminal or from a pipe."""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from blackjack.cards import Card
from blackjack.core.view import short_name
from blackjack.errors import BlackjackError, InvalidValueError
from blackjack.events import Action
from blackjack.ui.coach.chart_panel import PlanAt, chart_panel
from blackjack.ui.coach.counts import Count, RunningCountDrill, TrayDrill
from blackjack.ui.coach.drills import Drill
from blackjack.ui.coach.plan_drills import IndexDrill
from blackjack.ui.coach.progress import Score
from blackjack.ui.coach.remarks import house_edge
from blackjack.ui.panels import card_face
from blackjack.ui.terminal import coaching, table
from blackjack.ui.terminal.coaching import ProgressStore
from blackjack.ui.text import words

_BLANK_SHARE = 0.15  # Of a card's time, so that two alike are seen as two.
_TRAY_WIDTH = 64


class _Terminal:
    def __init__(self) -> None:
        self.console = Console(highlight=False)
        self.ascii_only = self.console.options.ascii_only
        self.is_interactive = bool(sys.stdin and sys.stdin.isatty())

    def clear(self) -> None:
        if self.is_interactive:
            self.console.clear()

    def warn(self, text: str) -> None:
        if text:
            self.console.print(Text(words.sentence(text), "yellow"))


def drill_hands(drill: Drill, store: ProgressStore) -> None:
    """Until the user quits, the input ends or Ctrl-C is pressed."""
    terminal, rules = _Terminal(), drill.value_table.rules

    def show(notice: str = "", with_chart: bool = False) -> None:
        game = store.read().seen_in(rules)
        terminal.clear()
        if with_chart:
            plan = PlanAt(drill.judge, None) if isinstance(drill, IndexDrill) else None
            panel = chart_panel(drill.value_table, game, plan=plan)
            terminal.console.print(coaching.chart(panel, with_mastery=not plan))
        standing = drill.standing(game)
        terminal.console.print(_drill_screen(drill, standing, terminal.ascii_only, with_chart))
        terminal.warn(notice or store.news())

    with suppress(KeyboardInterrupt, EOFError):
        show()
        for typed in table.key_presses() if terminal.is_interactive else table.typed_lines():
            command = table.COMMAND_BY_KEY.get(typed, typed)
            if command == "quit":
                break
            if command == "chart":
                show(with_chart=True)
                continue
            if command == "deal":  # The table's key, pressed by habit, must not count as a double.
                show("A drill deals by itself.")
                continue
            try:
                action = Action.parse(typed)
                with store.editing() as progress:
                    drill.answer(action, progress)
            except BlackjackError as refusal:
                show(str(refusal))
            else:
                show()
    _say_goodbye(terminal, drill.score)


def _drill_screen(drill: Drill, standing: str, ascii_only: bool, is_brief: bool) -> RenderableType:
    keys = table.legend(table.KEYS[each] for each in (*drill.decision.legal, "chart", "quit"))
    question = Text(drill.question, "bold")
    if is_brief:
        return Group(question, keys)
    hands = Group(
        "Dealer",
        table.cards(map(card_face, drill.dealer), ascii_only),
        "You",
        table.cards(map(card_face, drill.decision.hand.cards), ascii_only),
        question,
    )
    feedback = []
    if drill.remark:
        score = words.accuracy(drill.score.right, drill.score.asked)
        feedback = [coaching.remark(drill.remark, ascii_only), Text(score)]
    return Group(
        Text(f"Practice: {drill.topic}. Rules: {drill.value_table.rules}", "bold"),
        Panel(hands, border_style="green", subtitle=standing, subtitle_align="right"),
        keys,
        *feedback,
        Text(house_edge(drill.value_table), "dim"),
    )


def drill_counts(
    count: Count,
    drills: Iterator[RunningCountDrill | TrayDrill],
    pace: float,
    store: ProgressStore,
) -> None:
    """`pace` is in seconds a card. From a pipe the cards are listed, with no waiting."""
    drill, terminal, score, lines = next(drills), _Terminal(), Score(), table.typed_lines()
    console = terminal.console
    console.print(Text(f"{count.tags()} Type q to quit.", "bold"))
    terminal.warn(store.news())
    with suppress(KeyboardInterrupt, EOFError):
        while True:
            console.print(f"\n{drill.task}")
            if isinstance(drill, TrayDrill):
                console.print(_tray(drill, terminal.ascii_only))
            elif terminal.is_interactive:
                if _is_quit(console.input("Press Enter for the cards. ")):
                    break
                _flash(drill.cards, pace, terminal)
            else:
                listed = " ".join(map(short_name, drill.cards))
                console.print(table.spelt_for(listed, terminal.ascii_only))
            if (typed := _ask(drill, terminal, lines)) is None:
                break
            with store.editing() as progress:
                remark = drill.answer(typed, progress)
            score.add(remark.is_right)
            console.print(coaching.remark(remark, terminal.ascii_only))
            terminal.warn(store.news())
            drill = next(drills)
    _say_goodbye(terminal, score)


def _ask(
    drill: RunningCountDrill | TrayDrill, terminal: _Terminal, lines: Iterator[str]
) -> str | None:
    while True:
        if terminal.is_interactive:
            typed = terminal.console.input(f"{drill.question} ")
        else:
            terminal.console.print(drill.question)
            typed = next(lines, "quit")
        if _is_quit(typed):
            return None
        try:
            drill.read(typed)
        except InvalidValueError as refusal:
            terminal.warn(str(refusal))
        else:
            return typed


def _is_quit(typed: str) -> bool:
    return typed.strip().lower() in ("q", "quit")


def _flash(cards: list[Card], pace: float, terminal: _Terminal) -> None:
    with Live(console=terminal.console, auto_refresh=False, transient=True) as live:
        for card in cards:
            live.update(table.cards([card_face(card)], terminal.ascii_only), refresh=True)
            time.sleep(pace * (1 - _BLANK_SHARE))
            live.update("\n" * 4, refresh=True)
            time.sleep(pace * _BLANK_SHARE)


def _tray(drill: TrayDrill, ascii_only: bool) -> Text:
    """The discards, against a scale with a mark for each deck."""
    per_deck = _TRAY_WIDTH // drill.decks // 4 * 4
    if not per_deck:
        return Text(f"Decks in the discard tray: {drill.decks_discarded:g}")
    full, empty = "#." if ascii_only else "█░"
    pile = (full * round(drill.decks_discarded * per_deck)).ljust(drill.decks * per_deck, empty)
    scale = "".join(f"{f'{deck}|':>{per_deck}}" for deck in range(1, drill.decks + 1))
    return Text(f"Discards {pile}\nDecks    {scale}")


def _say_goodbye(terminal: _Terminal, score: Score) -> None:
    result = f"{words.accuracy(score.right, score.asked)}. " if score.asked else ""
    terminal.console.print(f"\n{result}Thanks for practising.")
