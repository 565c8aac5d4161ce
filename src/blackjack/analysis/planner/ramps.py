"""The bets that give the highest SCORE, with where to leave a shoe and where to play two hands."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from blackjack.analysis import risk
from blackjack.analysis.arrays import Floats
from blackjack.analysis.counting.system import CardCounter, Counting
from blackjack.analysis.simulator.results import Simulation

_SCALES_TRIED = 4000


_MOST_LEAVINGS_TRIED = 8
_RAREST = 0.003
_CLEAR_GAIN = 1.01
"""Less than this is within the error of the short runs, and not worth a rule to remember."""


class CountFigures(NamedTuple):
    """The rounds that began at one count, with a unit on each spot that the count asks for."""

    at: int
    frequency: float
    mean: float
    mean_square: float


class Ramp(NamedTuple):
    steps: dict[int, int]
    sit_out_below: int | None


def figures_of(result: Simulation, counting: Counting) -> list[CountFigures]:
    figures, counter = [], CardCounter(counting)
    for at, (_, frequency, mean) in result.by_true_count.items():
        square, spots = result.variance_by_true_count[at].value + mean.value**2, counter.spots(at)
        figures.append(CountFigures(at, frequency.value, spots * mean.value, spots**2 * square))
    return figures


def with_edges_of(
    others: Sequence[CountFigures], counts: Sequence[CountFigures]
) -> list[CountFigures]:
    """A short run tells how often each count comes, but only a long one what it wins."""
    known = {each.at: each for each in others}
    return [known[at]._replace(frequency=often) for at, often, *_ in counts if at in known]


def best_score(counts: Sequence[CountFigures], spread: int, sit_out: bool) -> float:
    """The SCORE of `best_ramp`, in the time that the frequencies are shares of."""
    steps, sit_out_below = best_ramp(counts, spread, sit_out)
    counter = CardCounter(Counting(ramp=steps, sit_out_below=sit_out_below))
    at, frequency, mean, square = np.array(counts).T
    bets = np.array([counter.bet(int(count)) for count in at])
    return risk.score(bets * frequency @ mean, bets**2 * frequency @ square)


def best_ramp(counts: Sequence[CountFigures], spread: int, sit_out: bool) -> Ramp:
    """Bets from 1 to `spread` that never fall as the count rises. To sit out is to bet 0.

    For some scale k, the best ramp also gives the most of 2k * mean - mean square. That is a sum
    over counts, whose best bet is the nearest to k * edge / mean square. So only k is searched.
    """
    _, frequency, mean, square = np.array(counts).T
    gains, swings = frequency * mean, frequency * square
    kelly = _never_falling(gains, swings)
    if not (kelly > 0).any():
        return Ramp({}, None)
    scales = np.geomspace(0.51 / kelly.max(), spread / kelly[kelly > 0].min(), _SCALES_TRIED)
    ramps = np.rint(np.outer(scales, kelly)).clip(0 if sit_out else 1, spread)
    wins = ramps @ gains
    # In a game that no ramp beats, a SCORE nearer to 0 can come from larger swings alone.
    merit = np.where(wins > 0, wins**2 / (ramps**2 @ swings), wins)
    bets = dict(zip((each.at for each in counts), map(int, ramps[merit.argmax()]), strict=True))
    played = [at for at, bet in bets.items() if bet]
    steps = {bets[at]: at for at in reversed(played) if bets[at] > 1}
    return Ramp(
        {at: bet for bet, at in sorted(steps.items())},
        played[0] if len(played) < len(bets) else None,
    )


def _never_falling(gains: Floats, swings: Floats) -> Floats:
    """Each gain over its swing, with neighbours pooled wherever that would fall."""
    pools: list[Floats] = []
    for gain, swing in zip(gains, swings, strict=True):
        pool = np.array([gain, max(swing, 1e-300), 1])
        while pools and pools[-1][0] / pools[-1][1] > pool[0] / pool[1]:
            pool += pools.pop()
        pools.append(pool)
    pooled_gains, pooled_swings, sizes = np.array(pools).T
    return np.repeat(pooled_gains / pooled_swings, sizes.astype(int))


Counts = Sequence[CountFigures]
Score = Callable[[Counts], float]


def best_leaving(
    counts: Counts, first_count: int, frequencies: Callable[[int], Counts], score: Score
) -> tuple[int | None, Counts]:
    """The count below which to leave, if any, and the counts that are then met.

    `frequencies(n)` has them for one who leaves below `n`, as shares of all the time spent.
    """
    shares = accumulate(each.frequency for each in counts)
    above = [each.at + 1 for each, share in zip(counts, shares, strict=True) if share > _RAREST]
    worth_trying = [count for count in reversed(above) if count <= first_count]
    step = -(-len(worth_trying) // _MOST_LEAVINGS_TRIED) or 1
    offers = ((count, with_edges_of(counts, frequencies(count))) for count in worth_trying[::step])
    return _best(counts, offers, score)


def best_second_hand(counts: Counts, one: Simulation, two: Simulation, score: Score) -> int | None:
    """The count from which to play two hands, if any. `one` and `two` always play so many.

    Two hands win twice as much, but swing together, and leave fewer rounds in the shoe. A shoe
    takes the same time either way, so it is the score of a shoe that is compared.
    """
    swing = (two.stdev / one.stdev) ** 2
    fewer = two.rounds_per_shoe.value / one.rounds_per_shoe.value

    def with_two_from(start: int) -> Counts:
        return [
            CountFigures(at, often * fewer, 2 * mean, square * swing)
            if at >= start
            else CountFigures(at, often, mean, square)
            for at, often, mean, square in counts
        ]

    starts = [each.at for each in reversed(counts) if each.frequency > _RAREST]
    return _best(counts, ((start, with_two_from(start)) for start in starts), score)[0]


def _best(
    without: Counts, offers: Iterator[tuple[int, Counts]], score: Score
) -> tuple[int | None, Counts]:
    count, counts = max(offers, key=lambda offer: score(offer[1]), default=(None, without))
    return (
        (count, counts) if score(counts) > max(0, score(without)) * _CLEAR_GAIN else (None, without)
    )
