"""`ShoeCount.count` as a table, for kernels and for whole arrays of shoes."""

import numpy as np

from blackjack.analysis.counting.system import COUNT_LIMIT
from blackjack.analysis.counting.true_count import ShoeCount
from blackjack.analysis.kernels.compiling import Floats, Ints, inlined
from blackjack.core.shoe import shoe_size

# It undoes the rounding of floats where the count is whole: no other count comes that close.
_NUDGE = 1e-9


def count_table(count: ShoeCount) -> Floats:
    """What each half point adds to the count, by the number of unseen cards."""
    sizes = range(shoe_size(count.rules) + 1)
    return np.array([float(count.per_half_point(unseen)) for unseen in sizes])


@inlined
def count_column(table: Floats, running_halves: int, unseen: int) -> int:
    """The count's place in `COUNTS`."""
    column = running_halves * table[np.uint64(unseen)] + (COUNT_LIMIT + _NUDGE)
    return max(0, min(int(column), 2 * COUNT_LIMIT))


def count_columns(table: Floats, running_halves: Ints, unseen: Ints) -> Ints:
    columns = running_halves * table[unseen] + (COUNT_LIMIT + _NUDGE)
    return np.asarray(columns.astype(np.int64).clip(0, 2 * COUNT_LIMIT))
