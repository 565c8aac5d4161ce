"""Every first two cards against one up card, with the chance and the values of each."""

from itertools import combinations_with_replacement

import numpy as np

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.kernels.compiling import Floats
from blackjack.analysis.kernels.compositions import compositions
from blackjack.analysis.kernels.hand_graph import HIT, SPLIT, SURRENDER
from blackjack.analysis.kernels.strategy_table import StrategyTable
from blackjack.analysis.kernels.suit_bonuses import chances_of_patterns
from blackjack.analysis.solver.hand_values import HandValues
from blackjack.analysis.solver.kernel import BASIC_ACTIONS
from blackjack.rules import Rules

_TWO_CARDS = np.array(list(combinations_with_replacement(range(len(POINTS)), 2)))


class Openings:
    """`shoe` holds the up card too. Hands that it cannot deal are left out."""

    def __init__(
        self, rules: Rules, shoe: list[int], up: int, strategy: StrategyTable | None = None
    ) -> None:
        left, size, children = np.array(shoe), sum(shoe), compositions().children
        left[up - 1] -= 1
        first, second = _TWO_CARDS.T
        ways = left[first] * np.where(first == second, left[second] - 1, 2 * left[second])
        first, second = _TWO_CARDS[ways > 0].T
        self.hands = children[children[0, first], second]
        self.chances: Floats = shoe[up - 1] / size * ways[ways > 0] / ((size - 1) * (size - 2))
        self.solved = solved = HandValues(rules, up, left, self.hands, strategy)
        self.kinds = solved.kinds[self.hands]

        allowed = solved.allowed(hands_held=1)[self.kinds]
        self.values = np.full((len(self.hands), SURRENDER + 1), -np.inf)
        """By hand and action: -inf where that is not allowed."""
        self.values[:, :BASIC_ACTIONS] = solved.values[self.hands]
        surrenders = allowed[:, SURRENDER]
        self.values[surrenders, SURRENDER] = solved.surrender_values(self.hands[surrenders])
        for at in np.flatnonzero(allowed[:, SPLIT]).tolist():
            self.values[at, SPLIT] = solved.split_value(int(first[at]) + 1, hands_held=1)
        self._strategy = strategy

    def share_of_return(self) -> float:
        return float(self.chances @ self.round_values())

    def round_values(self) -> Floats:
        """Of each hand as it is dealt: before insurance and the peek."""
        solved, values = self.solved, self.values.max(axis=1)
        if solved.graph.net_by_suits and not self._strategy:
            values = np.array(list(map(self._best_by_suits, range(len(self.hands)))))
        if solved.graph.offers_insurance[solved.up - 1]:
            insurance = solved.insurance_values(self.hands)
            takes = (
                self._strategy.insures[solved.up - 1, self.kinds]
                if self._strategy
                else insurance > 0
            )
            values = values + insurance * takes
        return np.asarray(values + solved.peek_values(self.hands))

    def _best_by_suits(self, at: int) -> float:
        """Two suited cards may be worth a hit for their bonus, where two mixed ones are not."""
        points = compositions().points[self.hands[at]]
        if not (hits := self.solved.hits_by_suits(points)):
            return float(self.values[at].max())
        otherwise = np.delete(self.values[at], HIT).max()
        return float(np.maximum(hits, otherwise) @ chances_of_patterns(self.solved.rules, points))


def exact_return(rules: Rules, shoe: list[int], strategy: StrategyTable | None = None) -> float:
    """The return of one round off this shoe, by the strategy or else with the best play."""
    ups = (up for up in POINTS if shoe[up - 1])
    return sum(Openings(rules, shoe, up, strategy).share_of_return() for up in ups)
