"""The graph of hands, laid out by composition for the solver's kernel. It holds for any shoe."""

from functools import lru_cache

import numpy as np

from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.card_points import example
from blackjack.analysis.graph.compositions import BUST, compositions
from blackjack.analysis.graph.hand_graph import (
    EMPTY_HAND,
    FIRST_HAND,
    LATER_HAND,
    SINGLE,
    SURRENDERED,
    HandGraph,
)
from blackjack.analysis.graph.suit_bonuses import SuitChances
from blackjack.analysis.solver.kernel import DealerDraws, Payoffs


class UpCardTables:
    """Payoffs are in bets, and are 0 where the peek ends the round."""

    def __init__(self, graph: HandGraph, up: int, suit_chances: SuitChances = ()) -> None:
        dealt = graph.dealt(up - 1)
        self.draws, endings = _dealer_draws(graph, up)
        self.is_peeked = graph.peek_ends_round[dealt]
        """By the hole card."""
        by_score = graph.net.astype(np.float64)
        for score, chances in suit_chances:
            by_score[:, SINGLE, score] = np.tensordot(chances, graph.net_by_suits[score], 1)
        nets = by_score[:, :, graph.score] / graph.units_per_bet
        at_once = nets[..., graph.ending[dealt]]
        is_played = ~np.isin(endings, graph.ending[dealt[self.is_peeked]])
        self.payoffs = [
            Payoffs(
                graph.awaits_dealer,
                graph.doubled_stake,
                np.ascontiguousarray(nets[hand][..., endings] * is_played),
                np.ascontiguousarray(at_once[hand] * ~self.is_peeked),
            )
            for hand in (FIRST_HAND, LATER_HAND)
        ]
        self.at_peek: Floats = at_once[FIRST_HAND, SINGLE] * self.is_peeked
        """By kind and hole card."""
        self.insurance: Floats = graph.insurance_net[dealt] / graph.units_per_bet
        """By the hole card."""
        extra = _first_bet(graph)
        self.first_bet = None if extra is None else extra[graph.ending[dealt]] * ~self.is_peeked
        """What a split's first hand wins beyond a later one, by the hole card, if that is all."""


up_card_tables = lru_cache(maxsize=160)(UpCardTables)


@lru_cache(maxsize=160)
def kinds_by_composition(graph: HandGraph, split_card: int | None, is_free: bool = False) -> Ints:
    """The kind of each composition: unsplit, or as a hand that began with this split card."""
    hands = compositions()
    if split_card is None:
        return hands.kinds_after(graph.grown, EMPTY_HAND)
    kinds = np.zeros(len(hands), np.int64)
    with_card = hands.children[:, split_card - 1]
    half = example(split_card, is_split=True, is_free=is_free)
    after = hands.kinds_after(graph.grown, graph.kind_of(half))
    kinds[with_card[with_card != BUST]] = after[with_card != BUST]
    return kinds


@lru_cache(maxsize=16)
def _first_bet(graph: HandGraph) -> Floats | None:
    """By ending. Where the hand makes no difference to it, a split's hands are valued alike."""
    scores = graph.score[[hand.is_split and not hand.is_free for hand in graph.hands]]
    stakes = [stake for stake in graph.stakes() if stake != SURRENDERED]
    extra = (graph.net[FIRST_HAND] - graph.net[LATER_HAND])[stakes][:, scores]
    return None if (extra != extra[0, 0]).any() else np.asarray(extra[0, 0] / graph.units_per_bet)


@lru_cache(maxsize=160)
def _dealer_draws(graph: HandGraph, up: int) -> tuple[DealerDraws, Ints]:
    """The draws and their endings. The last ending is a plain bust, and no draw to it is listed."""
    hands = compositions()
    kinds = hands.kinds_after(graph.grown, graph.grown[EMPTY_HAND, up - 1])
    draws = graph.dealer_draws[kinds] | (hands.sizes == 0)
    # Each array has a last entry to spare, for BUST.
    orderings, parents, cards = np.zeros((3, len(hands) + 1), np.int64)
    orderings[0] = 1
    for level in hands.by_size:
        drawing = level[draws[level] & (orderings[level] > 0)]
        children = hands.children[drawing]
        np.add.at(orderings, children, orderings[drawing, None])
        # Whichever parent is written last will do, as long as the card goes with it.
        parents[children] = drawing[:, None]
    drawn = np.flatnonzero(orderings[1:-1]) + 1
    cards[drawn] = (hands.counts[drawn] - hands.counts[parents[drawn]]).argmax(axis=1)

    bust = graph.ending[graph.kind_of(example(10, 10, 10))]
    unfinished = drawn[draws[drawn]]
    finished = drawn[~draws[drawn] & (graph.ending[kinds[drawn]] != bust)]
    endings, columns = np.unique(graph.ending[kinds[finished]], return_inverse=True)
    listed = np.concatenate([unfinished, finished])
    parent, card = parents[listed], cards[listed]
    steps = np.stack(
        [
            np.searchsorted(np.append(0, unfinished), parent),
            card,
            hands.counts[parent, card],
            hands.sizes[listed],
            np.append(np.zeros_like(unfinished), columns),
        ],
        axis=1,
    )
    ways = orderings[listed].astype(np.float64)
    return DealerDraws(steps.astype(np.uint16), ways, len(unfinished)), np.append(endings, bust)
