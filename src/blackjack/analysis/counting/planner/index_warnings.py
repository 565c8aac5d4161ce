"""Say which of a counter's index plays do not suit the rules."""

from dataclasses import replace

import numpy as np

from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.counting.planner.indexes import IndexFinder
from blackjack.analysis.counting.system import CardCounter, Counting
from blackjack.analysis.counting.true_count import COUNTS
from blackjack.analysis.kernels.compiling import Floats
from blackjack.rules import Rules

_CLEAR_LOSS = 8e-6
"""Per round and unit bet. An index that is merely rounded the other way costs less."""
_SLIGHT_SHARE = 0.02


def index_warnings(rules: Rules, chart: Chart, counting: Counting) -> list[str]:
    """A sentence for each play that clearly does worse than the chart, and one for idle plays."""
    counter = CardCounter(counting)
    if not counter.indexes or len(set(counter.half_tags)) == 1:
        return []
    flat = replace(counting, ramp={}, sit_out_below=None)
    appraiser = IndexFinder(rules, chart, counting.tags, counter.has_index).appraiser(flat)
    losses: dict[str, Floats] = {}
    idle = []
    for name, play in zip(counting.indexes, counter.indexes, strict=True):
        losses[name] = -appraiser.worth_by_count(play, counter.indexes).clip(max=0)
        if not appraiser.is_ever_legal(play):
            idle.append(f"'{name}'")
    found = [
        f"under these rules '{name}' at {counting.indexes[name]} loses to the chart "
        f"at {_counts(loss)}, by {100 * loss.sum():.4f} bets in 100 rounds of flat betting"
        for name, loss in sorted(losses.items(), key=lambda item: -item[1].sum())
        if loss.sum() > _CLEAR_LOSS
    ]
    if idle:
        found.append(f"these rules never allow {', '.join(idle)}")
    return found


def _counts(loss: Floats) -> str:
    places = np.flatnonzero(loss >= _SLIGHT_SHARE * loss.max())
    low, high = COUNTS[places[0]], COUNTS[places[-1]]
    return f"a count of {low}" if low == high else f"counts from {low} to {high}"
