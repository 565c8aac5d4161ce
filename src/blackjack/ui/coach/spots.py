"""A decision, cut down to what its value off a fresh shoe depends on."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from blackjack.analysis.card_points import symbol
from blackjack.analysis.chart.cells import PLAYS, pair_row
from blackjack.analysis.chart.strategy import Chart, choose, row_by_total
from blackjack.core.hand import Hand
from blackjack.core.referee import Action
from blackjack.core.view import TableView, hand_in_turn
from blackjack.rules import Rules

INSURANCE_ROW = "insurance"


class Cell(NamedTuple):
    """A place on the chart. Insurance counts as one more."""

    row: str
    up: int

    def __str__(self) -> str:
        return f"{self.row} v {symbol(self.up)}"


@dataclass(frozen=True)
class Spot:
    hand: Hand
    up: int
    legal: tuple[Action, ...]
    hands_held: int = 1
    is_first_hand: bool = True

    @classmethod
    def of(cls, view: TableView) -> Self:
        hand, up = hand_in_turn(view)
        assert view.turn is not None
        seat, place = view.turn
        return cls(hand, up, view.legal_actions, len(view.seats[seat].hands), place == 0)

    @property
    def points(self) -> list[int]:
        return [card.value.points for card in self.hand.cards]

    @property
    def is_insurance(self) -> bool:
        return Action.DECLINE in self.legal

    def play_by(self, chart: Chart, rules: Rules) -> Action:
        if self.is_insurance:
            return Action.DECLINE
        return choose(chart, rules, self.up, self.hand, self.legal)

    def cell_of(self, chart: Chart) -> Cell:
        """A pair whose own row has no legal play is looked up by its total."""
        if self.is_insurance:
            return Cell(INSURANCE_ROW, self.up)
        row = pair_row(self.hand)
        if row is None or not set(PLAYS[chart[row, self.up]]) & set(self.legal):
            row = row_by_total(chart, self.hand)
        return Cell(row, self.up)
