"""The value of a split is a weighted sum of the values of single hands, with some cards out.

Cards are *out* when they lie in the seat's other hands. A pair is split again whenever the rules,
and any strategy, have it so. Any other hand is played as is best with no card out.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import LATER_HAND, SPLIT, kinds_by_composition
from blackjack.analysis.solver.recursion import Player, Recursion
from blackjack.analysis.solver.shoe_values import Alone, ShoeValues

OTHER_SECOND, PAIR_SECOND = range(2)


class Split(NamedTuple):
    pair: int
    """The points of either card."""
    hands_held: int = 1
    """Before the split."""


class _Term(NamedTuple):
    """A single hand, whose value is a part of a split's."""

    split: Split
    player: Player
    weights: Floats
    """By further cards out, dealer and the hand's second card."""


class SplitValues:
    """`solved` must have valued each card of a pair with every second card."""

    def __init__(self, solved: ShoeValues) -> None:
        self._solved, self._graph, self._holding = solved, solved.graph, solved.holding
        self._free: dict[int, Alone] = {}
        self._values: dict[Split, Floats] = {}
        nets = solved.graph.net
        self._is_paid_otherwise = not np.array_equal(nets[solved.holding.bet], nets[LATER_HAND])
        """Whether this hand is paid otherwise than a later one, as under `original_bets_only`."""

    def of(self, splits: Sequence[Split]) -> list[Floats]:
        """Each by dealer. They are kept, since each dealer asks in turn."""
        new = [split for split in dict.fromkeys(splits) if split not in self._values]
        if not self._solved.strategy:  # A strategy has its own play for free hands.
            self.free_hands([pair for pair, _ in new if self._becomes_free(pair)])
        first, later = [], []
        for split in new:
            is_free, becomes_free = self._holding.is_free, self._becomes_free(split.pair)
            if becomes_free or self._is_paid_otherwise:
                first.append(self._term(split, is_free, _first_hand_weights))
                later.append(self._term(split, is_free or becomes_free, _later_hand_weights))
            else:
                later.append(self._term(split, is_free, _weights))
            self._values[split] = np.zeros(len(self._solved.shown))
        self._add_up(self._holding.bet, first)
        self._add_up(LATER_HAND, later)
        return [self._values[split] for split in splits]

    def free_hands(self, pairs: Sequence[int]) -> list[Alone]:
        """Those that begin with a card of each of these points. They have a play of their own."""
        if new := [pair for pair in pairs if pair not in self._free]:
            players = [self._player(pair, True, [2] * len(self._solved.shown)) for pair in new]
            self._free |= zip(new, self._solved.values_alone(LATER_HAND, players), strict=True)
        return [self._free[pair] for pair in pairs]

    def _becomes_free(self, pair: int) -> bool:
        """Whether the split's later hands are free, and this hand is not."""
        half = self._graph.moved_half[self._solved.kinds[compositions().find((pair, pair))]]
        return self._graph.hands[half].is_free and not self._holding.is_free

    def _term(self, split: Split, is_free: bool, weights_for: Callable[[int], Floats]) -> _Term:
        held = [self._most_hands(split, dealer) for dealer in range(len(self._solved.shown))]
        by_dealer = [weights_for(most - split.hands_held - 1) for most in held]
        weights = np.zeros((max(map(len, by_dealer)), len(held), 2))
        for dealer, each in enumerate(by_dealer):
            weights[: len(each), dealer] = each
        player = self._player(split.pair, is_free, held)
        if not self._solved.strategy:
            assert {*player.starts} <= {*self._solved.starts}, "the play of its hands is not known"
            is_alike = is_free == self._holding.is_free
            player = _with_best_play(
                player, self._solved.alone if is_alike else self._free[split.pair]
            )
        return _Term(split, player, weights)

    def _most_hands(self, split: Split, dealer: int) -> int:
        """How many hands the seat holds when it splits this pair no further."""
        pair, held = split.pair, split.hands_held + 1
        kinds = kinds_by_composition(
            self._graph, pair, self._holding.is_free or self._becomes_free(pair)
        )
        while self._solved.allowed(dealer, held)[kinds[compositions().find((pair, pair))], SPLIT]:
            held += 1
        return held

    def _player(self, pair: int, is_free: bool, hands_held: list[int]) -> Player:
        """It starts from a card of the pair, with each second card."""
        starts = compositions().children[compositions().find([pair])]
        kinds = kinds_by_composition(self._graph, pair, is_free)
        return self._solved.player(starts, kinds, hands_held)

    def _add_up(self, bet: int, terms: list[_Term]) -> None:
        if not terms:
            return
        solved, most_out = self._solved, max(len(term.weights) for term in terms)
        players = [
            player._replace(shoes=_with_cards_out(solved.shoe, split.pair, most_out))
            for split, player, _ in terms
        ]
        recursion = Recursion(solved.dealers, solved.payoffs[bet], players)
        for number, (split, _, weights) in enumerate(terms):
            shoes = players[number].shoes[: len(weights), None] - solved.dealers.known.T
            values = recursion.start_values(number)[: len(weights)]
            self._values[split] += _weighted_sum(weights, split.pair, shoes, values)


def _with_best_play(player: Player, alone: Alone) -> Player:
    """It keeps only the allowed action that was best with no card out."""
    hit, stand, double = alone.values
    may_hit, _, may_double = player.plays
    doubles = may_double & (double > stand) & (double > hit)
    hits = may_hit & (hit > stand) & ~doubles
    plays = np.array([hits, ~(hits | doubles), doubles])
    return player._replace(plays=plays, rescues=alone.rescue_gains > 0)


def _with_cards_out(shoe: Ints, pair: int, most_out: int) -> Ints:
    """By shoe and card: with one card of the pair out, with two, and so on."""
    shoes = shoe[None].repeat(most_out, axis=0)
    shoes[:, pair - 1] -= np.arange(1, most_out + 1)
    return shoes


def _weighted_sum(weights: Floats, pair: int, shoes: Floats, values: Floats) -> Floats:
    """By dealer. The arrays are by further cards out, dealer and the hand's second card."""
    is_pair = np.arange(shoes.shape[2]) == pair - 1
    chances = shoes - is_pair  # The shoes still hold the hand's first card.
    chances /= np.maximum(chances.sum(axis=2, keepdims=True), 1)
    chances[1:] *= chances[:-1, :, is_pair].cumprod(axis=0)  # That those out are all pair cards.
    by_card = weights[..., np.where(is_pair, PAIR_SECOND, OTHER_SECOND)]
    return np.asarray((by_card * chances * values).sum(axis=(0, 2)))


@cache
def _weights(most_resplits: int) -> Floats:
    """By how many further pair cards are out, and by the hand's own second card.

    With a fixed strategy, every hand's second card can be thought of as dealt first. A hand's value
    then depends only on how many pair cards are out, and how many cards are known not to be such.
    Each weight is for a hand's value times the chance that so many given cards are pair cards.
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


@cache
def _first_hand_weights(most_resplits: int) -> Floats:
    """Its share of `_weights`. What the later hands draw changes nothing for it on average."""
    weights = np.zeros((most_resplits + 1, 2))
    weights[:, OTHER_SECOND] = weights[-1, PAIR_SECOND] = 1
    return weights


@cache
def _later_hand_weights(most_resplits: int) -> Floats:
    weights = _weights(most_resplits).copy()
    weights[: most_resplits + 1] -= _first_hand_weights(most_resplits)
    return weights
