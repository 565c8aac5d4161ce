"""Cut a simulation into seeded chunks, run them anywhere, and add them up in order."""

import secrets
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import islice
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Floats
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.counting.money import check_spread
from blackjack.analysis.counting.system import COUNTS, CardCounter, Counting, counter_of
from blackjack.analysis.simulator.kernel import play_batches
from blackjack.analysis.simulator.layout import MOMENTS, all_moments, new_tally, new_workspace
from blackjack.analysis.simulator.results import Simulation
from blackjack.analysis.simulator.tables import Job, prepare_job, spots_by_row
from blackjack.analysis.solver.solution import solve
from blackjack.core import referee
from blackjack.core.seat import MAX_SEATS
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.plumbing.processes import usable_cores
from blackjack.rules import Rules, checked_rules

MAX_ROUNDS = 10**15
MAX_WORKERS = 4096

_CHUNK_ROUNDS = 2_500_000
_BATCHES = 512
_EXECUTOR_WORKERS = 64


def simulate(
    rules: Rules,
    rounds: int = 10_000_000,
    *,
    seed: int | None = None,
    chart: Chart | None = None,
    counting: Counting | None = None,
    others: int = 0,
    spots: int = 1,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Simulation], object] | None = None,
) -> Simulation:
    """Play by a chart, which is `solve(rules).chart` unless you give one.

    We play `spots` hands, each with the bet, after `others` who play by the chart alone. A
    `counting` may instead say how many hands to play at each count.

    One seed gives one result, whatever the `workers` (all cores by default) or `executor`. With an
    executor, `workers` is how many of its workers to keep busy. `progress` gets each result so far.
    """
    checked_rules(rules)
    rounds = whole_number("rounds", rounds, 1, MAX_ROUNDS)
    seed = secrets.randbits(32) if seed is None else whole_number("the seed", seed, 0)
    run = Run(rules, chart, counting, others, spots, workers, executor).checked()

    def report(so_far: Floats, rounds: int) -> None:
        if progress:
            progress(run.result(seed, so_far[0]))

    return run.result(seed, run.play(rounds, seed, report=report)[0])


class Run(NamedTuple):
    """All that `simulate` is told, but for its length and its seed."""

    rules: Rules
    chart: Chart | None
    counting: Counting | None
    others: int
    spots: int
    workers: int | None
    executor: Executor | None

    def checked(self) -> "Run":
        rules, chart, counting, others, spots, workers, executor = self
        others = whole_number("others", others, 0, MAX_SEATS - 1)
        spots = whole_number("spots", spots, 1, MAX_SEATS)
        if workers is None:
            workers = usable_cores() if executor is None else _EXECUTOR_WORKERS
        workers = whole_number("workers", workers, 1, MAX_WORKERS)
        for given, kind in ((chart, Chart), (counting, Counting), (executor, Executor)):
            if given is not None and not isinstance(given, kind):
                raise InvalidValueError(f"expected a {kind.__name__}, not {quoted(given)}")
        _check_seats(rules, others, spots, counting.spots if counting else {})
        check_spread(rules, counting or Counting())
        return self._replace(others=others, spots=spots, workers=workers)

    def play(
        self,
        rounds: int,
        seed: int,
        cuts: Sequence[int] = (),
        report: Callable[[Floats, int], object] = lambda so_far, rounds: None,
    ) -> Floats:
        """The moments by depth, batch and row. Each of `cuts` begins a further depth."""
        rules, chart, workers = self.rules, self.chart or solve(self.rules).chart, self.workers or 1
        job = prepare_job(rules, chart, self._counter(), self.others, self.spots, cuts)
        moments = np.zeros((_BATCHES, job.rows, MOMENTS))
        by_depth = moments.reshape(_BATCHES, len(cuts) + 1, -1, MOMENTS).swapaxes(0, 1)
        with ExitStack() as stack:
            pool = self.executor or stack.enter_context(ThreadPoolExecutor(workers))
            chunks = stack.enter_context(closing(_chunks(pool, workers, job, rounds, seed)))
            for number, batches in enumerate(chunks):
                moments[(number * len(batches) + np.arange(len(batches))) % _BATCHES] += batches
                report(by_depth, rounds * (number + 1) // _chunks_for(rounds))
        return by_depth

    def result(self, seed: int, moments: Floats) -> Simulation:
        counter = self._counter()
        spots, cost = spots_by_row(counter, self.spots), counter.leave_cost if counter else 0
        return Simulation(self.rules, seed, moments, self._bets(), spots, leave_cost=cost)

    def _counter(self) -> CardCounter | None:
        return counter_of(self.counting) if self.counting else None

    def _bets(self) -> dict[int, float]:
        counter = self._counter()
        return {count: counter.bet(count) for count in COUNTS} if counter else {0: 1.0}


def _check_seats(rules: Rules, others: int, spots: int, by_count: Mapping[int, int]) -> None:
    if by_count and spots != 1:
        raise InvalidValueError("spots is given twice: as a number, and by count in the counting")
    if others + (most := max([spots, *by_count.values()])) > MAX_SEATS:
        raise InvalidValueError(
            f"a table has {MAX_SEATS} seats, too few for {others} others and {most} spots"
        )
    if referee.cut_card(rules, others + spots) != referee.cut_card(rules, others + most):
        raise InvalidValueError(
            "spots cannot go by the count under this max_cards, which would move the cut card"
        )


def _chunks_for(rounds: int) -> int:
    return -(-rounds // _CHUNK_ROUNDS)


def _chunks(
    pool: Executor, workers: int, job: Job, rounds: int, seed: int
) -> Generator[Floats, None, None]:
    """Each chunk's moments, in order. Only a few are under way at once, so memory stays flat."""
    count = _chunks_for(rounds)
    batches = max(16, _BATCHES // count)
    submitted: Iterator[Future[Floats]] = (
        pool.submit(_play_chunk, job, (rounds + n) // count, batches, seed, n) for n in range(count)
    )
    pending = deque(islice(submitted, 2 * workers))
    try:
        while pending:
            yield pending[0].result()
            pending.popleft()
            pending.extend(islice(submitted, 1))
    finally:
        for future in pending:
            future.cancel()


def _play_chunk(job: Job, rounds: int, batches: int, seed: int, number: int) -> Floats:
    space = new_workspace(job.faces, job.copies, np.random.SeedSequence(seed, spawn_key=(number,)))
    tally, fewest_seats = new_tally(batches, job.rows), int(job.tables.strategy.seats.min())
    longest_shoe = job.tables.rules.cut // (2 * fewest_seats + 2) + 1
    play_batches(job.tables, space, rounds, longest_shoe, tally)
    return all_moments(tally, job.tables.states.nets)
