"""The value of a split, as a weighted sum of the values of single hands.

With a fixed strategy, every hand's second card can be thought of as dealt first. A hand's value
then depends only on how many pair cards are out, and how many cards are known not to be pair cards.
"""

from functools import cache

import numpy as np

from blackjack.analysis.kernels.compiling import Floats

OTHER_SECOND, PAIR_SECOND = range(2)


@cache
def split_weights(most_resplits: int) -> Floats:
    """By how many further pair cards are out, and by the hand's own second card.

    Each is for that hand's value times the chance that so many given cards are pair cards.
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
