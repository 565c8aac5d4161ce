"""`blackjack train`."""

import random
from functools import partial
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from blackjack.analysis.counting.system import counting_by
from blackjack.analysis.counting.tags import number_within
from blackjack.cli.options.coach import CountOption, ProgressOption
from blackjack.cli.options.common import SeedOption, refuse_unused
from blackjack.cli.options.counting import read_tags
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.cli.progress_file import ProgressFile
from blackjack.errors import unknown
from blackjack.rule_text import dashed
from blackjack.rules import Rules, unnamed
from blackjack.ui.coach.chart_panel import chart_panel
from blackjack.ui.coach.counts import Count, RunningCountDrill, TrueCountDrill
from blackjack.ui.coach.drills import TOPICS, Drill
from blackjack.ui.coach.remarks import ledger_lines, skill_lines
from blackjack.ui.hints import value_table_of
from blackjack.ui.terminal import coaching, training
from blackjack.ui.terminal.coaching import fetch
from blackjack.ui.text import words

_DRILLS = (*TOPICS, "running-count", "true-count")
_CARDS, _PACE = 20, 1.0


def train(
    drill: Annotated[
        str | None, typer.Argument(metavar="[DRILL]", help=f"{', '.join(_DRILLS)}. All by default.")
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
    progress: ProgressOption = None,
    show: Annotated[bool, typer.Option("--show", help="Print your progress, and stop.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Forget all progress, and stop.")] = False,
) -> None:
    """Practise the chart, or counting. No chips are at stake. The rules are casino by default.

    The keys are listed on the screen. From a pipe, answers are read one to a line.
    """
    name = "all" if drill is None else dashed(drill)
    if name not in _DRILLS:
        raise unknown("drill", drill, _DRILLS)
    chosen, rng = read_rules(rules, decks, settings, default="casino"), random.Random(seed)
    store = ProgressFile(progress)
    for_counts = {"--count": count, "--cards": cards, "--pace": pace}
    if reset:
        game = {"--rules": rules, "--decks": decks, "--set": settings or None, "--seed": seed}
        refuse_unused("--reset", {"a drill": drill, "--show": show or None, **game, **for_counts})
        store.reset()
        print(store.news() or f"The progress in {store.path} is reset.")
    elif show:
        refuse_unused("--show", {"a drill": drill, "--seed": seed, **for_counts})
        _show(chosen, store)
    elif name in TOPICS:
        refuse_unused(f"the drill {name}", for_counts)
        so_far = store.read_before_editing().kept_for(chosen)
        training.drill_hands(Drill(fetch(value_table_of, chosen), name, rng, so_far), store)
    else:
        kept = Count(counting_by(read_tags(count or "hi-lo"), chosen), chosen)
        seconds = number_within("--pace", _PACE if pace is None else pace, 0.1, 10)
        store.read_before_editing()
        if name == "true-count":
            refuse_unused(f"the drill {name}", {"--cards": cards, "--pace": pace})
            training.drill_counts(kept, partial(TrueCountDrill, kept, rng), seconds, store)
        else:
            deal = partial(RunningCountDrill, kept, _CARDS if cards is None else cards, rng)
            training.drill_counts(kept, deal, seconds, store)


def _show(rules: Rules, store: ProgressFile) -> None:
    progress, console = store.read(), Console(highlight=False)
    game = progress.seen_in(rules)
    console.print(Text(f"Rules: {rules}", "bold"))
    console.print(coaching.chart(chart_panel(fetch(value_table_of, rules), game), True))
    if game.table.asked:
        console.print(f"At the table: {words.accuracy(game.table.right, game.table.asked)}")
        console.print(coaching.named_figures(ledger_lines(game.table)))
    for title, score in skill_lines(progress):
        console.print(f"{title}: {score}")
    if others := [str(each) for each in progress.games if each != unnamed(rules)]:
        console.print(Text(f"There is progress under other --rules too: {'; '.join(others)}."))
    print(store.news() or f"Progress is kept in {store.path}")
