"""What a finished hand is worth against the dealer, in many shoes at once.

A value is the expectation of the payoff over the deals in which the peek finds nothing, not yet
divided by their chance. In that form the hole card can be treated as the first card drawn after
the player's, and the peek is still exact.
"""

from functools import lru_cache

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import CARDS, HandGraph, kinds_by_composition
from blackjack.core.referee import Shown

_CHANCES_AT_ONCE = 60_000  # So that they stay in the processor's cache.


class Dealers:
    """One dealer for each of the hands that may be `shown`: an up card, or both cards.

    A *draw* is a set of cards, the known ones among them, on which a dealer must take another.
    Every order of its cards is as likely as another. So a draw's chance is that of one order, which
    the dealers share, times the number of orders in which each dealer can come to it.
    """

    def __init__(self, graph: HandGraph, shown: tuple[Shown, ...]) -> None:
        hands, kinds = compositions(), kinds_by_composition(graph, None)
        starts, takes_a_card = hands.find_all(shown), graph.dealer_draws[kinds] | (hands.sizes < 2)
        self.graph, self.known = graph, hands.copies[:, starts]
        """By card and dealer."""
        self.two_card_kinds: Ints = _after_a_card(graph, kinds[starts], hands.sizes[starts] < 2)
        """The kind of the first two cards, by dealer and the next card, or hole card."""
        self.is_peeked: Flags = graph.peek_ends_round[self.two_card_kinds]
        """Likewise, whether the peek ends the round."""

        is_start = np.arange(len(hands)) == starts[:, None]
        orders = np.array([hands.spread(each * 1.0, takes_a_card) for each in is_start])
        orders *= takes_a_card | is_start
        # Each draw is an earlier one and a card, so the known hands' beginnings are listed too.
        beginnings = hands.find_all(each[:size] for each in shown for size in range(len(each)))
        draws = np.union1d(np.flatnonzero(orders.any(axis=0)), beginnings)
        self._orders, self._starts = orders[:, draws].copy(), np.searchsorted(draws, starts)
        self._cards_known = hands.sizes[starts, None]
        self._link_to_parents(draws)

        after = _after_a_card(graph, kinds[draws], takes_a_card[draws])
        goes_on = graph.dealer_draws[after] | graph.peek_ends_round[after]
        endings, self._groups = _distinct_rows(np.where(goes_on, -1, graph.ending[after]))
        self._ends = (endings[..., None] == np.arange(graph.ending.max() + 1)) * 1.0
        """By group of draws that end alike, next card and ending: 1 where that card ends it so."""
        self._ending_cards_drawn = np.einsum(
            "dce,dc->de", self._ends[self._groups], hands.counts[draws]
        )
        """By draw and ending: how many such cards it holds itself."""

    def _link_to_parents(self, draws: Ints) -> None:
        hands = compositions()
        parents, cards = np.zeros((2, len(hands) + 1), np.int64)  # The last is for BUST.
        for card in range(CARDS):
            parents[hands.children[draws, card]] = np.arange(len(draws))
            cards[hands.children[draws, card]] = card
        parents, cards, sizes = parents[draws], cards[draws], hands.sizes[draws]
        edges = np.searchsorted(sizes, range(1, sizes[-1] + 2)).tolist()
        self._levels = [(level, parents[level]) for level in map(slice, edges, edges[1:])]
        # Many draws share their last step: the card, its copies drawn before, and their size.
        steps = np.stack([cards, hands.counts[draws[parents], cards], sizes], axis=1)
        distinct, self._step_of_draw = _distinct_rows(steps)
        self._steps = distinct.T.copy()

    def by_hole(self, payoffs: Floats) -> Floats:
        """From payoffs by ending, to those by dealer and hole card of a hand that does not wait."""
        return np.asarray(payoffs[..., self.graph.ending[self.two_card_kinds]] * ~self.is_peeked)

    def values(self, payoffs: Floats, shoes: Floats) -> Floats:
        """By dealer and shoe, of a hand that stands and has these payoffs by ending.

        `shoes` are by card and shoe. They lack the player's cards, but not the dealer's.
        """
        by_last_card = self._ends @ payoffs
        # A row for each dealer, since a product of two matrices would start threads, for no gain.
        orders = self._orders[:, None]
        per_overcount = orders * (self._ending_cards_drawn @ payoffs)
        values, chance_of_known = np.empty((2, len(orders), shoes.shape[1]))
        width = _CHANCES_AT_ONCE // len(self._groups)
        for start in range(0, shoes.shape[1], width):
            block = slice(start, start + width)
            chances = self._chances(shoes[:, block])
            chance_of_known[:, block] = chances.take(self._starts, axis=0)
            # Any copy of the last card will do, except for those that are in the draw already.
            overcounted = per_overcount @ chances
            chances *= (by_last_card @ shoes[:, block]).take(self._groups, axis=0)
            values[:, None, block] = orders @ chances - overcounted
        # The known cards are given, so their own chance is divided out.
        chance_of_known *= shoes.sum(axis=0) - self._cards_known
        return np.asarray(values / np.where(chance_of_known > 0, chance_of_known, np.inf))

    def _chances(self, shoes: Floats) -> Floats:
        """By draw and shoe: the chance of one order of its cards, and then of one given card."""
        cards, copies_gone, sizes = self._steps
        cards_gone = np.arange(len(self._levels) + 1.0)[:, None]
        per_card = 1 / np.maximum(shoes.sum(axis=0) - cards_gone, 1)
        factors = shoes.take(cards, axis=0)
        factors -= copies_gone[:, None] * 1.0
        factors *= per_card.take(sizes, axis=0)
        chances: Floats = factors.take(self._step_of_draw, axis=0)
        chances[0] = per_card[0]
        for level, parents in self._levels:
            chances[level] *= chances.take(parents, axis=0)
        return chances


dealers_with = lru_cache(maxsize=160)(Dealers)


def _distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """Each once, and the place of every row among them."""
    distinct, places = np.unique(rows, axis=0, return_inverse=True)
    return distinct, places.ravel()  # NumPy 2.0.0 gives a column.


def _after_a_card(graph: HandGraph, kinds: Ints, takes_it: Flags) -> Ints:
    """By each of the kinds and the next card. A hand that does not take it stays as it is."""
    return np.where(takes_it[:, None], graph.grown[kinds], kinds[:, None])
