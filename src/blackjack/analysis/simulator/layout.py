"""The arrays that the simulator's kernels read and write.

Many shoes are played side by side, each in a lane. A hand is its kind in the graph of hands. In a
shoe, a card is its points less one, with its tag in half points in the byte above.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import DTypeLike, NDArray

from blackjack.analysis.arrays import Bytes, Flags, Floats, Ints
from blackjack.analysis.counting.system import COUNTS
from blackjack.analysis.graph.hand_graph import CARDS, DECLINE, FREE_DOUBLED, SINGLE
from blackjack.analysis.kernels.compiling import Int, Record, Records, inlined
from blackjack.analysis.kernels.round import LONGEST_HAND, ROUND
from blackjack.core.seat import MAX_SEATS
from blackjack.rules import MAX_HANDS

Shorts = NDArray[np.int16]

LANES = 64
GENERATORS = LANES // 4
CARD_BITS, TAG_SHIFT = 0xFF, 8
WATCHING, LEAVING, ROWS = range(len(COUNTS), len(COUNTS) + 3)
"""A counter's rows of results: the counts, the rounds watched before entering, and the leavings.

They come again for each further depth of the shoe that is tallied apart.
"""
FIRST_INDEX = DECLINE + 1

# Where each list begins in `Workspace.lanes`. They describe each shoe before its next round.
START, ROW, NEVER_SHOWN, NEVER_COUNTED = range(0, 4 * LANES, LANES)

# The first states end a round with that result and also begin the next. `WAITING + n` lets n cards
# pass before a round begins. States below HAND_OVER are forks.
HAND_OVER, RESULTS = -1, 32
IDLE, WAITING = RESULTS, RESULTS + 1

LONGEST_ROUND = LONGEST_HAND * (MAX_SEATS * MAX_HANDS + 1)
_CACHE_LINE = 128


class SeatTables(NamedTuple):
    """How the seats play and count."""

    is_counting: bool
    is_plain: bool
    """Whether a round's row is just its count, and every hole card is turned."""
    decisions: NDArray[np.uint16]
    """By whether the seat is ours, hands held less one, column and hand. After the most
    hands held come two more layers: for a doubled hand, and for one that doubled free.

    From FIRST_INDEX on, a decision is a row of `index_plays`, which has an action for each count.
    """
    index_plays: Bytes
    insures: Flags
    """By count."""
    half_tags: Ints
    starting_halves: int
    scales: Floats
    """From the running count to the count, by the number of unseen cards."""
    first_row: int
    rows: Ints
    """The next round's row of results, by whether the shoe is still being watched and by count."""
    depth_rows: Ints
    """By the place at which a round begins: where the rows of its depth begin."""
    seats: Ints
    """How many play, by the round's row."""


@inlined
def layer_of(layers: int, round: Record) -> int:
    """In `SeatTables.decisions`, for the hand in turn."""
    return Int(round.held - 1 if round.stake == SINGLE else layers - 1 - FREE_DOUBLED + round.stake)


class SuitTables(NamedTuple):
    """A shoe has no suits, so those that a bonus asks for are drawn when it is paid.

    Both are by payoff row and pattern of suits.
    """

    up_to: Floats
    """The chance of this pattern or an earlier one. It is 0 where suits make no difference."""
    extra: Ints
    """What the pattern adds to the net, in units, by the dealer's ending."""


FORK = np.dtype([("from_columns", np.uint8, 2), ("hole_tag", np.int16), ("states", np.int16, 3)])
"""The next state for low counts, and those from each of two columns of `COUNTS` upwards."""


class StateTable(NamedTuple):
    """A lone seat's round without a split, flattened."""

    next_states: Shorts
    """By state and card."""
    forks: Records
    """Where the count decides."""
    nets: Floats
    """By result."""


class Shoes(NamedTuple):
    faces: tuple[np.int16, ...]
    """Each card, with its tag."""
    full: NDArray[np.uint16]
    """How many cards of each points or fewer a whole shoe has."""
    up_to: NDArray[np.uint16]
    """The same for what is left, by card and then lane."""
    words: NDArray[np.uint64]
    """The four words of every generator's state, and then their latest draws."""
    bits: NDArray[np.uint16]
    """Those draws, in a piece for each lane."""
    chosen: NDArray[np.uint16]
    cards: Shorts
    """By place and lane. Past the shoe's end come its discards, if a round needs them."""
    running: NDArray[np.int32]
    """The sum of the tags before each place, by place and lane."""
    shuffled: Ints
    """One number: how many places are shuffled."""


class Workspace(NamedTuple):
    shoes: Shoes
    lanes: Ints
    states: Shorts
    round: Records
    """Just one: the round that has been handed over."""


def new_workspace(faces: Shorts, copies: list[int], seed: SeedSequence) -> Workspace:
    places, words = 2 * sum(copies) + LONGEST_ROUND, _zeros(np.uint64, 5 * GENERATORS)
    words[: 4 * GENERATORS] = seed.generate_state(4 * GENERATORS, np.uint64)
    shoes = Shoes(
        faces=tuple(faces),
        full=np.cumsum(copies, dtype=np.uint16),
        up_to=_zeros(np.uint16, CARDS * LANES),
        words=words,
        bits=words[4 * GENERATORS :].view(np.uint16),
        chosen=_zeros(np.uint16, LANES),
        cards=_zeros(np.int16, places, LANES),
        running=_zeros(np.int32, places + 1, LANES),
        shuffled=_zeros(np.int64, 1),
    )
    return Workspace(
        shoes=shoes,
        lanes=_zeros(np.int64, 4 * LANES),
        states=_zeros(np.int16, LANES),
        round=_zeros(ROUND, 1),
    )


def _zeros(kind: DTypeLike, *shape: int) -> NDArray[Any]:
    """On cache lines of its own, so that no vector straddles two and no two threads share one."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + 3 * _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + size].view(kind).reshape(shape)


ROUNDS, NET, NET_SQUARED, WINS, LOSSES, SHOES, MOMENTS = range(7)
"""A shoe is counted in the row of its first round, and a leaving as a round in its own."""


class Tally(NamedTuple):
    """Both are by batch and row of results."""

    moments: Floats
    """Of the rounds that were handed over."""
    results: Ints
    """How many of the other rounds ended in each state."""


def new_tally(batches: int, rows: int) -> Tally:
    return Tally(np.zeros((batches, rows, MOMENTS)), np.zeros((batches, rows, RESULTS), np.int64))


def all_moments(tally: Tally, nets: Floats) -> Floats:
    """`nets` has the net of each result."""
    each = np.zeros((len(nets), MOMENTS))
    for moments, net in zip(each, nets, strict=True):
        record.py_func(moments, net)  # type: ignore[attr-defined]
    # Not a matrix product, whose rounding would depend on the machine that played the batch.
    return np.asarray(
        tally.moments + np.einsum("brn,nm->brm", tally.results[..., : len(nets)], each)
    )


@inlined
def record(moments: Floats, net: float) -> None:
    moments[ROUNDS] += 1
    moments[NET] += net
    moments[NET_SQUARED] += net * net
    moments[WINS] += net > 0
    moments[LOSSES] += net < 0
