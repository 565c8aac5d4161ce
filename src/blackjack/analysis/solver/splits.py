"""The value of a split is a weighted sum of the values of single hands, with some cards out.

Cards are *out* when they lie in the seat's other hands.
"""

from functools import cache

import numpy as np

from blackjack.analysis.arrays import Floats, Ints

OTHER_SECOND, PAIR_SECOND = range(2)


@cache
def split_weights(most_resplits: int) -> Floats:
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
def first_hand_weights(most_resplits: int) -> Floats:
    """Its share of `split_weights`. What the later hands draw changes nothing for it on average."""
    weights = np.zeros((most_resplits + 1, 2))
    weights[:, OTHER_SECOND] = weights[-1, PAIR_SECOND] = 1
    return weights


@cache
def later_hand_weights(most_resplits: int) -> Floats:
    weights = split_weights(most_resplits).copy()
    weights[: most_resplits + 1] -= first_hand_weights(most_resplits)
    return weights


def shoes_with_cards_out(shoe: Ints, pair: int, most_out: int) -> Ints:
    """By shoe and card: with one card of the pair out, with two, and so on."""
    shoes = shoe[None].repeat(most_out, axis=0)
    shoes[:, pair - 1] -= np.arange(1, most_out + 1)
    return shoes


def weighted_sum(weights: list[Floats], pair: int, shoes: Floats, values: Floats) -> Floats:
    """By dealer, as `weights` are. `shoes` and `values` are by cards out, dealer and second card.

    The shoes still hold the hand's first card.
    """
    is_pair = np.arange(shoes.shape[2]) == pair - 1
    seconds = shoes - is_pair
    seconds /= np.maximum(seconds.sum(axis=2, keepdims=True), 1)
    # The chance that the further cards out are all pair cards.
    seconds[1:] *= seconds[:-1, :, is_pair].cumprod(axis=0)
    by_second = np.zeros((*shoes.shape[:2], 2))
    for dealer, each in enumerate(weights):
        by_second[: len(each), dealer] = each
    return np.asarray((by_second[..., is_pair * PAIR_SECOND] * seconds * values).sum(axis=(0, 2)))
