"""What is kept of each batch of rounds, for each count at which they began."""

from typing import NamedTuple

import numpy as np

from blackjack.analysis.kernels.compiling import Floats, Ints, inlined
from blackjack.analysis.simulator.layout import RESULTS

ROUNDS, NET, NET_SQUARED, WINS, LOSSES, MOMENTS = range(6)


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
