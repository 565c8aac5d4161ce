"""The exact values of hands against one up card, with given cards left to draw from."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from blackjack.analysis.kernels.compiling import Flags, Floats, Ints
from blackjack.analysis.kernels.compositions import compositions
from blackjack.analysis.kernels.hand_graph import (
    ACTIONS,
    FIRST_HAND,
    LATER_HAND,
    SPLIT,
    SURRENDERED,
    hand_graph,
)
from blackjack.analysis.kernels.strategy_table import StrategyTable
from blackjack.analysis.solver import kernel
from blackjack.analysis.solver.tables import kinds_by_composition, up_card_tables
from blackjack.core.referee import Action
from blackjack.rules import Rules

OTHER_SECOND, PAIR_SECOND = range(2)
_ONLY = np.eye(len(ACTIONS), dtype=np.bool_)


class HandValues:
    """`shoe` counts the unseen cards and the player's own. Without a `strategy`, play is the best.

    The hands in `starts` are unsplit, unless they began with a `split_card` of so many points.
    Values leave out the deals that the peek ends; divide by `chance_of_play` to condition on that.
    """

    def __init__(
        self,
        rules: Rules,
        up: int,
        shoe: Iterable[int],
        starts: Iterable[tuple[int, ...]] | Ints,
        strategy: StrategyTable | None = None,
        split_card: int | None = None,
        is_first_hand: bool = True,
    ) -> None:
        self.graph = strategy.graph if strategy else hand_graph(rules)
        self.up, self.tables = up, up_card_tables(self.graph, up)
        self.shoe: Ints = np.array(list(shoe), np.int64)
        self.kinds = kinds_by_composition(self.graph, split_card)
        self._strategy, self._is_first_hand = strategy, is_first_hand
        self._hands = hands = compositions()
        self._position = kernel.Position(
            hands.children, hands.counts, self.graph.grown, self.tables.draws, self.shoe
        )
        self._payoffs = self.tables.payoffs[FIRST_HAND if is_first_hand else LATER_HAND]
        most_out = len(split_weights(max(0, rules.max_hands - 2)))
        self._space = kernel.new_buffers(self._position, most_out, self._payoffs.by_ending.shape[2])

        numbers = starts if isinstance(starts, np.ndarray) else hands.find_all(starts)
        possible = numbers[(hands.counts[numbers] <= self.shoe).all(axis=1)]
        player = kernel.Player(possible, self.kinds, self.allowed(1), self._payoffs)
        kernel.value_hands(self._position, player, self._space, 0, 0)
        self.values: Floats = self._space.values[0]
        """Of hitting, standing and doubling, by composition: -inf if not allowed or not reached."""

    def allowed(self, hands_held: int) -> Flags:
        """By kind and action: what is legal, or else the strategy's one choice."""
        if self._strategy:
            return np.asarray(_ONLY[self._strategy.plays[hands_held - 1, self.up - 1]])
        return np.asarray(self.graph.legal[hands_held - 1, self.up - 1])

    def action_values(
        self, points: tuple[int, ...], legal: Iterable[Action], hands_held: int = 1
    ) -> dict[Action, float]:
        hand = self._hands.find(points)
        values: dict[Action, float] = {}
        for action in legal:
            if action is Action.SPLIT:
                values[action] = self.split_value(points[0], hands_held)
            elif action is Action.SURRENDER:
                values[action] = float(self.surrender_values(hand))
            else:
                values[action] = float(self.values[hand, ACTIONS.index(action)])
        return values

    def chance_of_play(self, points: tuple[int, ...]) -> float:
        """The chance that the peek does not end the round."""
        return float(self._over_holes(self._hands.find(points), ~self.tables.is_peeked))

    def peek_values(self, hands: int | Ints) -> Floats:
        """What the deals that the peek ends add to the value of the round."""
        return self._over_holes(hands, self.tables.at_peek[self.kinds[hands]])

    def surrender_values(self, hands: int | Ints) -> Floats:
        return self._over_holes(hands, self._payoffs.by_hole[SURRENDERED, self.kinds[hands]])

    def insurance_values(self, hands: int | Ints) -> Floats:
        """What insuring adds to the value of the round."""
        return self._over_holes(hands, self.tables.insurance)

    def split_value(self, pair: int, hands_held: int) -> float:
        """A pair is split again whenever the rules, and any strategy, have it so."""
        card, kinds = pair - 1, kinds_by_composition(self.graph, pair)
        starts = self._hands.children[self._hands.children[0, card]]
        held = hands_held + 1
        while self.allowed(held)[kinds[starts[card]], SPLIT]:
            held += 1
        weights = split_weights(held - hands_held - 1)
        player = kernel.Player(starts, kinds, self.allowed(held), self.tables.payoffs[LATER_HAND])
        kernel.value_hands(self._position, player, self._space, card, len(weights))

        value = 0.0
        if self._is_first_hand:
            value = float(self._over_holes(starts[card], self.tables.first_bet))
        unseen, chance = self.shoe.tolist(), 1.0
        unseen[card] -= 2
        best = self._space.values[1 : len(weights) + 1, starts].max(axis=2).tolist()
        for weight, by_second in zip(weights.tolist(), best, strict=True):
            chance /= sum(unseen)
            parts = [n * each if n else 0 for n, each in zip(unseen, by_second, strict=True)]
            others = sum(parts) - parts[card]
            value += chance * (weight[OTHER_SECOND] * others + weight[PAIR_SECOND] * parts[card])
            chance *= unseen[card]
            unseen[card] -= 1
            if not chance:
                break
        return value

    def _over_holes(self, hands: int | Ints, by_hole: Floats | Flags) -> Floats:
        holes = self.shoe - self._hands.counts[hands]
        return np.asarray((holes * by_hole).sum(axis=-1) / holes.sum(axis=-1))


@cache
def split_weights(most_resplits: int) -> Floats:
    """The value of a split is a weighted sum of the values of single hands. These are the weights.

    With a fixed strategy, every hand's second card can be thought of as dealt first. A hand's value
    then depends only on how many pair cards are out, and how many cards are known not to be such.
    The weights are by how many further pair cards are out, and by the hand's own second card. Each
    is for that hand's value times the chance that so many given cards are pair cards.
    """
    terms = np.eye(2 * most_resplits + 1)

    def given(pairs_out: int, others_out: int) -> Floats:
        # A card known not to be a pair card is an unknown card, less the case that it is one.
        if others_out == 0:
            return np.asarray(terms[pairs_out])
        return given(pairs_out, others_out - 1) - given(pairs_out + 1, others_out - 1)

    def weights(resplits: int, unpaired: int) -> Floats:
        waiting = 2 + resplits - unpaired
        if waiting and resplits < most_resplits:
            return weights(resplits + 1, unpaired) + weights(resplits, unpaired + 1)
        total = np.zeros((len(terms), 2))
        if unpaired:
            total[:, OTHER_SECOND] += unpaired * given(resplits, unpaired - 1)
        if waiting:
            total += waiting * given(resplits, unpaired)[:, None]
        return total

    return weights(0, 0)
