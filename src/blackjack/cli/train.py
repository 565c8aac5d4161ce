"""`blackjack train`."""

import random
from collections.abc import Iterator
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from blackjack.analysis.counting.system import counting_by
from blackjack.analysis.counting.tags import number_within
from blackjack.cli.options.coach import (
    CountOption,
    PlanOption,
    ProgressOption,
    UnitOption,
    read_plan,
)
from blackjack.cli.options.common import SeedOption, refuse_unused
from blackjack.cli.options.counting import read_tags
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.cli.progress_file import ProgressFile
from blackjack.errors import InvalidValueError, unknown
from blackjack.rule_text import dashed
from blackjack.rules import Rules, unnamed
from blackjack.ui.coach.chart_panel import chart_panel
from blackjack.ui.coach.counts import Count, RunningCountDrill, TrueCountDrill
from blackjack.ui.coach.drills import TOPICS, Drill
from blackjack.ui.coach.plan_drills import BetDrill, IndexDrill
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.remarks import ledger_lines, skill_lines
from blackjack.ui.coach.review import costliest_habits, habit_lines
from blackjack.ui.hints import value_table_of
from blackjack.ui.terminal import coaching, training
from blackjack.ui.terminal.coaching import fetch
from blackjack.ui.text import words

_OPTIONS = {
    "running-count": ("--count", "--plan", "--cards", "--pace"),
    "true-count": ("--count", "--plan"),
    "indexes": ("--plan",),
    "bets": ("--plan", "--unit"),
}
"""Those that each drill has a use for. The chart's have none."""
_DRILLS = (*TOPICS, *_OPTIONS)
_CARDS, _PACE = 20, 1.0


def train(
    drill: Annotated[
        str | None,
        typer.Argument(
            metavar="[DRILL]", help=f"{', '.join(_DRILLS)}. By default all, or a plan's indexes."
        ),
    ] = None,
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    count: CountOption = None,
    cards: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Cards to a running count; {_CARDS} by default."),
    ] = None,
    pace: Annotated[
        float | None, typer.Option(metavar="SECONDS", help=f"For each card; {_PACE:g} by default.")
    ] = None,
    plan: PlanOption = None,
    unit: UnitOption = None,
    progress: ProgressOption = None,
    show: Annotated[bool, typer.Option("--show", help="Print your progress, and stop.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Forget all progress, and stop.")] = False,
) -> None:
    """Practise the chart, counting, or a plan's index plays and bets. No chips are at stake.

    The rules are casino by default, or else the plan's.
    The keys are listed on the screen. From a pipe, answers are read one to a line.
    """
    name = ("indexes" if plan else "all") if drill is None else dashed(drill)
    if name not in _DRILLS:
        raise unknown("drill", drill, _DRILLS)
    saved = read_plan(plan, count, unit)
    chosen = read_rules(rules, decks, settings, default=saved.rules if saved else "casino")
    judge = PlanJudge(saved, chosen, unit) if saved else None
    store, rng = ProgressFile(progress), random.Random(seed)
    given = {"--count": count, "--cards": cards, "--pace": pace, "--plan": plan, "--unit": unit}

    def uses_only(what: str, *options: str, **others: object) -> None:
        unused = {option: value for option, value in given.items() if option not in options}
        refuse_unused(what, others | unused)

    if reset:
        game = {"--rules": rules, "--decks": decks, "--set": settings or None, "--seed": seed}
        uses_only("--reset", **{"a drill": drill, "--show": show or None}, **game)
        store.reset()
        print(store.news() or f"The progress in {store.path} is reset.")
        return
    if show:
        uses_only("--show", "--plan", **{"a drill": drill, "--seed": seed})
        _show(chosen, store)
        return
    uses_only(f"the drill {name}", *_OPTIONS.get(name, ()))
    if name in TOPICS:
        so_far = store.read_before_editing().kept_for(chosen)
        training.drill_hands(Drill(fetch(value_table_of, chosen), name, rng, so_far), store)
    elif name.endswith("-count"):
        kept = judge and judge.count
        kept = kept or Count(counting_by(read_tags(count or "hi-lo"), chosen), chosen)
        seconds = number_within("--pace", _PACE if pace is None else pace, 0.1, 10)
        store.read_before_editing()
        size = None if name == "true-count" else _CARDS if cards is None else cards
        training.drill_counts(kept, _count_drills(kept, size, rng), seconds, store)
    elif judge is None:
        raise InvalidValueError(f"the drill {name} is made from a plan: give --plan plan.json")
    elif name == "indexes":
        so_far = store.read_before_editing().kept_for(chosen)
        training.drill_hands(IndexDrill(fetch(value_table_of, chosen), judge, rng, so_far), store)
    else:
        store.read_before_editing().kept_for(chosen)
        training.drill_counts(judge.count, _bet_drills(judge, store, rng), _PACE, store)


def _count_drills(
    count: Count, cards: int | None, rng: random.Random
) -> Iterator[RunningCountDrill | TrueCountDrill]:
    """With no number of cards, they are of the true count."""
    while True:
        yield TrueCountDrill(count, rng) if cards is None else RunningCountDrill(count, cards, rng)


def _bet_drills(judge: PlanJudge, store: ProgressFile, rng: random.Random) -> Iterator[BetDrill]:
    drill = None
    while True:
        yield (drill := BetDrill(judge, rng, store.read().seen_in(judge.count.rules), drill))


def _show(rules: Rules, store: ProgressFile) -> None:
    progress, console = store.read(), Console(highlight=False)
    game = progress.seen_in(rules)
    console.print(Text(f"Rules: {rules}", "bold"))
    value_table = fetch(value_table_of, rules)
    console.print(coaching.chart(chart_panel(value_table, game), True))
    if game.table.asked:
        console.print(f"At the table: {words.accuracy(game.table.right, game.table.asked)}")
        console.print(coaching.named_figures(ledger_lines(game.table)))
    for title, score in skill_lines(progress):
        console.print(f"{title}: {score}")
    if habits := costliest_habits(value_table, game):
        console.print(Text("\n".join(habit_lines(habits))))
    if others := [str(each) for each in progress.games if each != unnamed(rules)]:
        console.print(Text(f"There is progress under other --rules too: {'; '.join(others)}."))
    print(store.news() or f"Progress is kept in {store.path}")
