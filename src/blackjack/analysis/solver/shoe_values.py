"""The values of a seat's hands in one shoe, against several of the dealer's hands at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.chart.cells import column_for
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    FIRST_HAND,
    STAND,
    HandGraph,
    kinds_by_composition,
)
from blackjack.analysis.graph.strategy_table import StrategyTable
from blackjack.analysis.solver.dealers import dealers_with
from blackjack.analysis.solver.recursion import BASIC_ACTIONS, ROUNDING, Player, Recursion
from blackjack.core.referee import Shown

_ONLY = np.eye(len(ACTIONS), dtype=np.bool_)


class Holding(NamedTuple):
    """What sort of hand is valued."""

    split_card: int | None = None
    """The points of the card that it began with, if it came from a split."""
    bet: int = FIRST_HAND
    is_free: bool = False


class Alone(NamedTuple):
    """The values of a hand that has no other beside it, as `Recursion` gives them."""

    values: Floats
    rescue_gains: Floats


class ShoeValues:
    """`shoe` is as it was before the deal. Without a `strategy`, play is the best.

    `payoffs` are laid out as `graph.net` is. In the arrays, `dealer` is an index into `shown`.
    """

    def __init__(
        self,
        graph: HandGraph,
        payoffs: Floats,
        shown: Sequence[Shown],
        shoe: Ints,
        starts: Ints,
        strategy: StrategyTable | None,
        holding: Holding,
    ) -> None:
        self.graph, self.payoffs, self.shown, self.shoe = graph, payoffs, shown, shoe
        self.starts, self.strategy, self.holding = starts, strategy, holding
        self.dealers = dealers_with(graph, tuple(shown))
        self.columns = [graph.columns[column_for(each)] for each in shown]
        self.kinds = kinds_by_composition(graph, holding.split_card, holding.is_free)
        [self.alone] = self.values_alone(holding.bet, [self.player(starts, self.kinds)])

    def allowed(self, dealer: int, hands_held: int) -> Flags:
        """By kind and action: what is legal, or else the strategy's one choice."""
        place = hands_held - 1, self.columns[dealer]
        if self.strategy:
            return np.asarray(_ONLY[self.strategy.plays[place]])
        return np.asarray(self.graph.legal[place])

    def player(self, starts: Ints, kinds: Ints, hands_held: Sequence[int] = ()) -> Player:
        """One who makes the allowed plays. `hands_held` is by dealer, and 1 unless it is given."""
        allowed = [self.allowed(*each) for each in enumerate(hands_held or [1] * len(self.shown))]
        plays = np.transpose(allowed, (2, 0, 1))[:BASIC_ACTIONS].take(kinds, axis=2)
        rescues = None
        if self.strategy:
            rescues = self.strategy.rescues[:, self.columns].take(kinds, axis=2)
        return Player(starts, kinds, plays, rescues, self.shoe[None])

    def values_alone(self, bet: int, players: list[Player]) -> list[Alone]:
        """Actions that tie get the same value, so that no choice turns on a machine's rounding."""
        recursion, found = Recursion(self.dealers, self.payoffs[bet], players), []
        for number in range(len(players)):
            values = recursion.values(number)
            best = values.max(axis=0)
            values = np.where(values > best - ROUNDING, best, values)
            found.append(Alone(values, recursion.rescue_gains(number)))
        return found

    def standing_values(self, hands: Ints, payoffs: Floats) -> Floats:
        """By dealer and each of these compositions, for other payoffs by score and ending."""
        player = self.player(hands, self.kinds)
        player.plays[:] = _ONLY[STAND, :BASIC_ACTIONS, None, None]
        return np.asarray(Recursion(self.dealers, payoffs[None], [player]).start_values(0)[0])
