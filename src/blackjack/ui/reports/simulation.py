"""A simulation's result as tables for the terminal, and as data for JSON."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

from rich.console import Group, RenderableType

from blackjack.analysis import Chart, Counting
from blackjack.analysis.counting.money import scaled
from blackjack.analysis.counting.plans import plain_counting
from blackjack.analysis.estimate import Estimate, plain_estimate
from blackjack.analysis.simulator.results import Simulation
from blackjack.rules import Rules
from blackjack.ui.reports.figures import cells, table
from blackjack.ui.text.counting import bets_in_words, count_in_words, kind_of_count, seats_in_words
from blackjack.ui.text.words import signed_count

_RAREST_SHOWN = 0.001


class Setup(NamedTuple):
    """What was played, beside the rules."""

    chart: Chart
    chart_file: Path | None
    best_chart: Chart
    counting: Counting | None
    bankroll: float
    """In base bets."""
    unit: float | None
    others: int
    spots: int


def described(setup: Setup, rules: Rules) -> Iterator[str]:
    yield f"Chart: {_chart_in_words(setup)}."
    if rules.side_bets:
        yield "Side bets: left out."
    if (setup.others, setup.spots) != (0, 1) or (setup.counting and setup.counting.spots):
        yield f"Table: {seats_in_words(setup.others, setup.spots, setup.counting)}."
    if counting := setup.counting:
        plays = ", ".join(
            f"{play} {'' if play.endswith('below') else 'at '}{signed_count(count)}".replace(
                " ", "\0"
            )
            for play, count in counting.indexes.items()
        )
        for line in (
            f"Count: {count_in_words(counting, rules)}",
            f"Bets: {bets_in_words(counting)}.",
            f"Index plays: {plays or 'none'}.",
        ):  # No play is broken across two lines.
            yield fill(line, 80, subsequent_indent="  ", break_on_hyphens=False).replace("\0", " ")


def for_terminal(result: Simulation, setup: Setup) -> RenderableType:
    rows = [[label, *cells(figure, form)] for label, form, figure in _rows(result, setup)]
    parts: list[RenderableType] = [
        f"Rounds: {result.rounds:,}. Seed: {result.seed}.",
        table(["", "Estimate", "Standard error"], rows, labels=1),
    ]
    if result.by_true_count:
        headings = [
            kind_of_count(setup.counting),
            "Bet",
            "Frequency",
            "Error",
            "Edge",
            "Error",
        ]
        rows = [
            [signed_count(count), f"{bet:g}", *cells(frequency, ".4%"), *cells(mean, "+.2%")]
            for count, (bet, frequency, mean) in result.by_true_count.items()
            if frequency.value >= _RAREST_SHOWN
        ]
        parts += [
            table(headings, rows),
            f"Counts rarer than {_RAREST_SHOWN:.1%} are listed by --json.",
        ]
    return Group(*parts)


def as_data(result: Simulation, setup: Setup) -> dict[str, object]:
    mean = plain_estimate(Estimate(result.mean, result.standard_error))
    stdev = plain_estimate(Estimate(result.stdev, result.stdev_error))
    names = "return_per_unit", "average_bet", "win_rate", "loss_rate", "tie_rate", "score", "n0"
    return {
        "chart": {"file": setup.chart_file and str(setup.chart_file), "changes": _changes(setup)},
        "counting": setup.counting and plain_counting(setup.counting),
        "others": setup.others,
        "spots": setup.spots,
        "rounds": result.rounds,
        "seed": result.seed,
        "mean": mean["value"],
        "standard_error": mean["error"],
        "stdev": stdev["value"],
        "stdev_error": stdev["error"],
        "bankroll": setup.bankroll,
        "unit": setup.unit,
        **{name: plain_estimate(getattr(result, name)) for name in names},
        "risk_of_ruin": plain_estimate(result.risk_of_ruin(setup.bankroll)),
        "win_per_shoe": plain_estimate(result.win_per_shoe),
        "by_true_count": [
            {
                "true_count": count,
                "bet": row.bet,
                "frequency": plain_estimate(row.frequency),
                "mean": plain_estimate(row.mean),
                "variance": plain_estimate(result.variance_by_true_count[count]),
            }
            for count, row in result.by_true_count.items()
        ],
    }


def _rows(result: Simulation, setup: Setup) -> Iterator[tuple[str, str, Estimate]]:
    """Each figure with its label and its number format."""
    per_100 = scaled(Estimate(result.mean, result.standard_error), 100)
    yield "Edge, per unit wagered", "+.4%", result.return_per_unit
    yield "Base bets won in 100 rounds", "+.4f", per_100
    if setup.unit:
        yield f"Money won in 100 rounds, unit {setup.unit:,g}", "+,.2f", scaled(per_100, setup.unit)
    if setup.counting:
        yield "Base bets won in a shoe", "+.4f", result.win_per_shoe
        yield "Average bet", ".3f", result.average_bet
    yield "Standard deviation of a round", ".5f", Estimate(result.stdev, result.stdev_error)
    yield "Rounds won", ".3%", result.win_rate
    yield "Rounds lost", ".3%", result.loss_rate
    yield "Rounds tied", ".3%", result.tie_rate
    yield "SCORE", ",.2f", result.score
    yield "N0, in rounds", ",.0f", result.n0
    bankroll = f"{setup.bankroll:,.10g} base bets"
    if setup.unit:
        bankroll = f"{setup.bankroll * setup.unit:,.10g} in money"
    yield f"Risk of ruin, {bankroll}", ".2%", result.risk_of_ruin(setup.bankroll)


def _changes(setup: Setup) -> int:
    """In how many cells the chart differs from the solver's."""
    chart, best = setup.chart, setup.best_chart
    rows = {*chart.rows, *best.rows}
    return sum(chart[row, each] != best[row, each] for row in rows for each in best.columns)


def _chart_in_words(setup: Setup) -> str:
    if setup.chart_file is None:
        return "the solver's, for these rules"
    if not (changes := _changes(setup)):
        return f"{setup.chart_file}, which is the same as the solver's"
    unit = "cell" if changes == 1 else "cells"
    return f"{setup.chart_file}, which differs from the solver's in {changes} {unit}"
