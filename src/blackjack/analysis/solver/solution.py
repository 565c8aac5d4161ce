"""Best play and the house edge for a fresh shoe, or for one that lacks some cards."""

from collections.abc import Iterable
from dataclasses import dataclass

from blackjack.analysis.card_points import (
    POINTS,
    TypedCard,
    full_shoe,
    read_cards,
    shoe_without,
    symbol,
)
from blackjack.analysis.chart.cells import ROWS, Cells
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.graph.hand_graph import hand_graph
from blackjack.analysis.graph.strategy_table import tabulate_chart
from blackjack.analysis.solver.advice import values_of_hand
from blackjack.analysis.solver.best_chart import ChartMaker
from blackjack.analysis.solver.hand_values import exact_return, openings_against
from blackjack.cards import Card
from blackjack.errors import InvalidValueError, quoted
from blackjack.events import Action
from blackjack.rules import Rules, checked_rules

_LARGEST_BUST = 31


@dataclass(frozen=True)
class Solution:
    """What `solve` found. Returns are per unit bet, for the first round of the shoe."""

    rules: Rules
    expected_return: float
    """With the best play of every hand. The house edge is its negative."""
    chart: Chart
    """The best play by totals alone, which earns a little less."""
    _removed: tuple[TypedCard, ...] = ()

    def action_values(
        self,
        hand: str | Iterable[Card],
        up: str | Card | Iterable[Card],
        seen: str | Iterable[Card] = (),
    ) -> dict[Action, float]:
        """The expected return of each legal action, the best first. Suits are optional.

        `up` is all that the dealer shows, and `seen` are other cards that have left the shoe. Where
        the dealer peeks, the values are given that the dealer has no blackjack.
        """
        return values_of_hand(self.rules, hand, up, seen, self._removed)[0]

    def chart_return(self, chart: Chart | None = None) -> float:
        """The exact return of playing by a chart: this solution's, unless you give another."""
        chart = self.chart if chart is None else chart
        if not isinstance(chart, Chart):
            raise InvalidValueError(f"expected a Chart, as from Chart.read, not {quoted(chart)}")
        strategy = tabulate_chart(hand_graph(self.rules, chart.largest_size), chart)
        return exact_return(self.rules, shoe_without(self.rules, self._removed), strategy)


def solve(rules: Rules, *, removed: str | Iterable[Card] = ()) -> Solution:
    """Work out the best play, and its exact return, under these rules.

    `removed` are cards that the shoe lacks. Insurance is taken wherever that makes it pay.
    """
    gone = tuple(read_cards(removed))
    shoe = shoe_without(checked_rules(rules), gone)
    _check_lasts_a_round(rules, shoe)
    expected_return, cells = _solved(rules, shoe)
    return Solution(rules, expected_return, Chart(cells), gone)


def effects_of_removal(rules: Rules) -> dict[str, float]:
    """How the expected return changes when one card leaves a fresh shoe, from "A" to "T"."""
    shoe = full_shoe(checked_rules(rules))
    whole, effects = exact_return(rules, shoe), {}
    for points in POINTS:
        rest = list(shoe)
        rest[points - 1] -= 1
        effects[symbol(points)] = exact_return(rules, rest) - whole
    return effects


def _solved(rules: Rules, shoe: list[int]) -> tuple[float, Cells]:
    dealers = openings_against(rules, shoe)
    total, maker = sum(each.share_of_return() for each in dealers), ChartMaker(rules, dealers)
    if shoe == full_shoe(rules) or maker.is_whole:
        return total, maker.cells({})
    # The shoe cannot deal some hands, and for those the chart keeps the full shoe's plays.
    _, fresh = _solved(rules, full_shoe(rules))
    return total, maker.cells({cell: code for cell, code in fresh.items() if cell.row in ROWS})


def _check_lasts_a_round(rules: Rules, shoe: list[int]) -> None:
    """The values take it for granted that there is always a card to draw."""
    needed = _LARGEST_BUST * (rules.max_hands + 1)
    if (left := sum(points * copies for points, copies in zip(POINTS, shoe, strict=True))) < needed:
        raise InvalidValueError(
            f"too many cards are removed: the {sum(shoe)} that are left add up to {left} points, "
            f"and a round under these rules may take {needed}"
        )
