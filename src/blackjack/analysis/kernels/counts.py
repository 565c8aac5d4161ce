"""`ShoeCount.count` as a table, for kernels and for whole arrays of shoes."""

import numpy as np

from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.counting.system import COUNT_LIMIT, ShoeCount
from blackjack.analysis.kernels.compiling import Int, inlined
from blackjack.core.shoe import shoe_size

# It undoes the rounding of floats where the count is whole: no other count comes that close.
_NUDGE = 1e-7

Scale = tuple[float, float]
"""What each half point adds to the count, and the place in `COUNTS` of a running count of 0."""


def count_table(count: ShoeCount) -> Floats:
    """A `Scale` for each number of unseen cards."""
    sizes = range(shoe_size(count.rules) + 1)
    decks, expected = (
        np.array([*map(each, sizes)], float) for each in (count.decks_left, count.expected)
    )
    return np.stack([0.5 / decks, COUNT_LIMIT + _NUDGE - expected / decks], axis=1)


@inlined
def scale_at(table: Floats, unseen: int) -> Scale:
    at = np.uint64(2 * unseen)
    return table.flat[at], table.flat[at + np.uint64(1)]


@inlined
def rough_column(scale: Scale, running_halves: int) -> int:
    """The count's place in `COUNTS`, before it is held within them."""
    return Int(running_halves * scale[0] + scale[1])


@inlined
def column_of(scale: Scale, running_halves: int) -> int:
    column = rough_column(scale, running_halves)
    return 0 if column < 0 else 2 * COUNT_LIMIT if column > 2 * COUNT_LIMIT else column


def count_columns(table: Floats, running_halves: Ints, unseen: Ints) -> Ints:
    columns = running_halves * table[unseen, 0] + table[unseen, 1]
    return np.asarray(columns.astype(np.int64).clip(0, 2 * COUNT_LIMIT))
