"""Where to leave a shoe, and where to play a second hand. Each choice gets its own best bets."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from blackjack.analysis.counting.planner.ramps import CountFigures, with_edges_of
from blackjack.analysis.simulator import Simulation

Counts = Sequence[CountFigures]
Score = Callable[[Counts], float]

_MOST_LEAVINGS_TRIED = 8
_RAREST = 0.003
_CLEAR_GAIN = 1.01
"""Less than this is within the error of the short runs, and not worth a rule to remember."""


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
