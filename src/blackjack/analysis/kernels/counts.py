"""`ShoeCount.count` as a table, for kernels and for whole arrays of shoes."""

import numpy as np

from blackjack.analysis.counting.true_count import COUNT_LIMIT, ShoeCount
from blackjack.analysis.kernels.compiling import Floats, Int, Ints, inlined
from blackjack.core.shoe import shoe_size

# It undoes the rounding of floats where the count is whole: no other count comes that close.
_NUDGE = 1e-9


def count_table(count: ShoeCount) -> Floats:
    """What each half point adds to the count, by the number of unseen cards."""
    sizes = range(shoe_size(count.rules) + 1)
    return np.array([float(count.per_half_point(unseen)) for unseen in sizes])


@inlined
def rough_column(per_half_point: float, running_halves: int) -> int:
    """The count's place in `COUNTS`, before it is held within them."""
    return Int(running_halves * per_half_point + (COUNT_LIMIT + _NUDGE))


@inlined
def column_of(per_half_point: float, running_halves: int) -> int:
    column = rough_column(per_half_point, running_halves)
    return 0 if column < 0 else 2 * COUNT_LIMIT if column > 2 * COUNT_LIMIT else column


def count_columns(table: Floats, running_halves: Ints, unseen: Ints) -> Ints:
    columns = running_halves * table[unseen] + (COUNT_LIMIT + _NUDGE)
    return np.asarray(columns.astype(np.int64).clip(0, 2 * COUNT_LIMIT))
