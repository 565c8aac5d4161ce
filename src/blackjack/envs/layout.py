"""The records that the kernel works on. A card in them is its points less one."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.kernels.compiling import Bytes, Flags, Floats, Ints
from blackjack.envs.observations import SIZES, Mask

Record = Any
Records = NDArray[np.void]

CARDS = len(POINTS)
MOST_HANDS = 4
LONGEST_ROUND = (MOST_HANDS + 1) * SIZES.cards

OVER, BETTING, INSURING, PLAYING, SETTLING = range(5)
"""The phases of a game. It is OVER before its first episode, too."""
DEALER, HOLE = MOST_HANDS, MOST_HANDS + 1
"""Who holds a card, other than the player's hands, which are numbered from 0."""
ANY_CARD = CARDS
"""Among chosen cards, one that is left to chance."""
WAIT = -1
"""In place of an action: the game is only looked at."""

KIND = np.dtype(
    [
        ("insurance_net", np.int64),
        ("grown", np.uint16, CARDS),
        ("half", np.uint16),
        ("score", np.uint16),
        ("ending", np.uint16),
        ("peek_ends_round", np.bool_),
        ("dealer_draws", np.bool_),
        ("awaits_dealer", np.bool_),
        ("shows_hole", np.bool_),
        # By the hands held less one and the up card: a bit for each action, or none for no turn.
        ("legal", np.uint8, (MOST_HANDS, CARDS)),
        # By the next card, because the graph of hands does not tell one bust from another.
        ("observed", np.uint8, (CARDS, len(SIZES))),
    ],
    align=True,
)
"""What the graph of hands says of one kind of hand."""

GAME = np.dtype(
    [
        ("generator", np.uint64, 4),
        ("net", np.int64),  # Of the round so far, in units.
        ("bet", np.int32),
        # The shoe. Chosen cards are kept out of the pool, from which the others are drawn.
        ("pool", np.int16, CARDS),
        ("unseen", np.int16, CARDS),
        ("pool_size", np.int32),
        ("dealt", np.int32),
        ("chosen", np.int32),
        ("chosen_hits", np.uint8),  # Cards beyond two that the first hand starts with.
        # The round.
        ("phase", np.uint8),
        ("legal", np.uint8),
        ("is_insured", np.bool_),
        ("up", np.uint8),
        ("hole", np.uint8),
        ("held", np.uint8),
        ("turn", np.uint8),
        ("hand", np.uint16),  # The kind of the hand in turn,
        ("hand_before", np.uint16),  # what it was before its last card,
        ("last_place", np.uint8),  # and where that card is in the log.
        ("half", np.uint16),
        ("finished", np.uint16, MOST_HANDS),
        ("stakes", np.uint8, MOST_HANDS),
        ("logged", np.uint8),
        ("log", np.uint8, (LONGEST_ROUND, 2)),  # Each card of the round, and who holds it.
    ],
    align=True,
)
"""All that one environment remembers."""


class Tables(NamedTuple):
    kinds: Records
    net: Ints
    units_per_bet: int
    premium: int
    insured_ups: int
    """A bit for each up card against which insurance is offered."""
    opening: Ints
    """Who gets each of the first four cards."""
    shoe: Ints
    cut: int
    bets: Ints
    """Empty where an episode is one round."""


class Results(NamedTuple):
    observations: Ints
    masks: Mask
    rewards: Floats
    terminated: Flags


Chosen = Bytes
"""The cards that a shoe starts with."""
