"""The values of a seat's hands and splits in one shoe, against several up cards at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DOUBLED,
    FIRST_HAND,
    LATER_HAND,
    SPLIT,
    STAND,
    SURRENDERED,
    HandGraph,
    kinds_by_composition,
)
from blackjack.analysis.graph.strategy_table import StrategyTable
from blackjack.analysis.solver.dealers import dealers_with
from blackjack.analysis.solver.recursion import BASIC_ACTIONS, Player, Recursion
from blackjack.analysis.solver.splits import (
    first_hand_weights,
    later_hand_weights,
    shoes_with_cards_out,
    split_weights,
    weighted_sum,
)

_ONLY = np.eye(len(ACTIONS), dtype=np.bool_)
_ROUNDING = 1e-13


class Holding(NamedTuple):
    """What sort of hand is valued."""

    split_card: int | None = None
    """The points of the card that it began with, if it came from a split."""
    bet: int = FIRST_HAND
    is_free: bool = False


class Split(NamedTuple):
    pair: int
    """The points of either card."""
    hands_held: int = 1
    """Before the split."""


class _Alone(NamedTuple):
    """As `Recursion` gives them, for a hand with no card out."""

    values: Floats
    rescue_gains: Floats


class _Term(NamedTuple):
    """A single hand whose value is a part of a split's."""

    split: Split
    player: Player
    weights: list[Floats]
    """For each dealer."""


class ShoeValues:
    """`shoe` is as it was before the deal. Without a `strategy`, play is the best.

    `payoffs` are laid out as `graph.net` is. A *dealer* is a place in `ups`.
    """

    def __init__(
        self,
        graph: HandGraph,
        payoffs: Floats,
        ups: Sequence[int],
        shoe: Ints,
        starts: Ints,
        strategy: StrategyTable | None,
        holding: Holding,
    ) -> None:
        self.graph, self.payoffs, self.shoe, self.strategy = graph, payoffs, shoe, strategy
        self.holding, self._up_cards = holding, [up - 1 for up in ups]
        self.dealers = dealers_with(graph, tuple((up,) for up in ups))
        self.kinds = kinds_by_composition(graph, holding.split_card, holding.is_free)
        [self.alone] = self._best_play(holding.bet, [self._player(starts, self.kinds)])
        self._free: dict[int, _Alone] = {}
        self._splits: dict[Split, Floats] = {}

    def allowed(self, dealer: int, hands_held: int) -> Flags:
        """By kind and action: what is legal, or else the strategy's one choice."""
        place = hands_held - 1, self._up_cards[dealer]
        chosen = self.strategy
        return np.asarray(_ONLY[chosen.plays[place]] if chosen else self.graph.legal[place])

    def standing_values(self, hands: Ints, payoffs: Floats) -> Floats:
        """By dealer and each of these compositions, for other payoffs by score and ending."""
        player = self._player(hands, self.kinds)
        player.plays[:] = _ONLY[STAND, :BASIC_ACTIONS, None, None]
        return np.asarray(Recursion(self.dealers, payoffs[None], [player]).start_values(0)[0])

    def free_values(self, pairs: Sequence[int]) -> list[Floats]:
        """As `alone.values`, for the free hands that begin with a card of each of these points.

        That fixes their play in a split, as an unsplit hand's fixes the others'.
        """
        if new := [pair for pair in pairs if pair not in self._free]:
            players = [self._split_hand(pair, is_free=True) for pair in new]
            self._free |= zip(new, self._best_play(LATER_HAND, players), strict=True)
        return [self._free[pair].values for pair in pairs]

    def split_values(self, splits: Sequence[Split]) -> list[Floats]:
        """By dealer. A pair is split again whenever the rules, and any strategy, have it so."""
        new = [split for split in dict.fromkeys(splits) if split not in self._splits]
        if not self.strategy:
            self.free_values([pair for pair, _ in new if self._becomes_free(pair)])
        first: list[_Term] = []
        later: list[_Term] = []
        for split in new:
            self._add_terms(split, first, later)
        self._add_up(self.holding.bet, first)
        self._add_up(LATER_HAND, later)
        return [self._splits[split] for split in splits]

    def _add_terms(self, split: Split, first: list[_Term], later: list[_Term]) -> None:
        """The first hand is valued apart only where it is paid otherwise than the later ones."""
        pair, is_free, becomes_free = (
            split.pair,
            self.holding.is_free,
            self._becomes_free(split.pair),
        )
        held = self._most_hands(split, is_free or becomes_free)
        resplits = [each - split.hands_held - 1 for each in held]
        weights = list(map(split_weights, resplits))
        extra = (
            _first_bet(self.graph)
            if self.holding.bet == FIRST_HAND
            else np.zeros(self.payoffs.shape[-1])
        )
        if becomes_free or extra is None:
            own = self._with_best_play(self._split_hand(pair, is_free, held), self.alone)
            first.append(_Term(split, own, list(map(first_hand_weights, resplits))))
            weights = list(map(later_hand_weights, resplits))
            self._splits[split] = np.zeros(len(held))
        else:
            left = self.shoe - compositions().counts[_starts(pair)[pair - 1]] - self.dealers.known.T
            by_hole = self.dealers.by_hole(extra)
            self._splits[split] = (left * by_hole).sum(axis=1) / left.sum(axis=1)
        moved = self._split_hand(pair, is_free or becomes_free, held)
        alone = self._free.get(pair, self.alone) if becomes_free else self.alone
        later.append(_Term(split, self._with_best_play(moved, alone), weights))

    def _add_up(self, bet: int, terms: list[_Term]) -> None:
        if not terms:
            return
        most_out = max(len(each) for term in terms for each in term.weights)
        players = [
            player._replace(shoes=shoes_with_cards_out(self.shoe, split.pair, most_out))
            for split, player, _ in terms
        ]
        recursion = Recursion(self.dealers, self.payoffs[bet], players)
        for number, (split, _, weights) in enumerate(terms):
            shoes = players[number].shoes[:, None] - self.dealers.known.T
            values = recursion.start_values(number)
            self._splits[split] += weighted_sum(weights, split.pair, shoes, values)

    def _most_hands(self, split: Split, is_free: bool) -> list[int]:
        """By dealer: how many hands the seat holds when it splits this pair no further."""
        kind = kinds_by_composition(self.graph, split.pair, is_free)[
            _starts(split.pair)[split.pair - 1]
        ]
        most = [split.hands_held + 1] * len(self._up_cards)
        for dealer in range(len(most)):
            while self.allowed(dealer, most[dealer])[kind, SPLIT]:
                most[dealer] += 1
        return most

    def _becomes_free(self, pair: int) -> bool:
        """Whether the split's later hands are free, and this hand is not."""
        half = self.graph.moved_half[self.kinds[_starts(pair)[pair - 1]]]
        return self.graph.hands[half].is_free and not self.holding.is_free

    def _split_hand(self, pair: int, is_free: bool, held: list[int] | None = None) -> Player:
        kinds = kinds_by_composition(self.graph, pair, is_free)
        return self._player(_starts(pair), kinds, held or [2] * len(self._up_cards))

    def _player(self, starts: Ints, kinds: Ints, held: list[int] | None = None) -> Player:
        """`held` is the number of hands held, by dealer."""
        allowed = np.array(
            [self.allowed(*each) for each in enumerate(held or [1] * len(self._up_cards))]
        )
        plays, rescues = allowed.transpose(2, 0, 1)[:BASIC_ACTIONS].take(kinds, axis=2), None
        if self.strategy:
            rescues = np.zeros((SURRENDERED, *plays.shape[1:]), np.bool_)
            rescues[DOUBLED] = self.strategy.rescues[self._up_cards].take(kinds, axis=1)
        return Player(starts, kinds, plays, rescues, self.shoe[None])

    def _best_play(self, bet: int, players: list[Player]) -> list[_Alone]:
        """Actions that tie get the same value, so that no choice turns on a machine's rounding."""
        recursion, found = Recursion(self.dealers, self.payoffs[bet], players), []
        for number in range(len(players)):
            values = recursion.values(number)
            best = values.max(axis=0)
            values = np.where(values > best - _ROUNDING, best, values)
            found.append(_Alone(values, recursion.rescue_gains(number)))
        return found

    def _with_best_play(self, player: Player, alone: _Alone) -> Player:
        """It keeps only the allowed action that was best with no card out."""
        if self.strategy:
            return player
        hit, stand, double = alone.values
        may_hit, _, may_double = player.plays
        hits = may_hit & (hit > stand)
        doubles = may_double & (double > stand) & (double > hit)
        plays = np.array([hits & ~doubles, ~(hits | doubles), doubles])
        return player._replace(plays=plays, rescues=alone.rescue_gains > 0)


def _starts(pair: int) -> Ints:
    """A split card with each second card."""
    children = compositions().children
    return np.asarray(children[children[0, pair - 1]])


@lru_cache(maxsize=16)
def _first_bet(graph: HandGraph) -> Floats | None:
    """By ending: what a split's first hand wins beyond a later one, if any hand wins the same."""
    scores = graph.score[[hand.is_split and not hand.is_free for hand in graph.hands]]
    stakes = [stake for stake in graph.stakes() if stake != SURRENDERED]
    extra = (graph.net[FIRST_HAND] - graph.net[LATER_HAND])[stakes][:, scores]
    return None if (extra != extra[0, 0]).any() else np.asarray(extra[0, 0] / graph.units_per_bet)
