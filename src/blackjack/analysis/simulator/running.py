"""Cut a simulation into seeded chunks, run them anywhere, and add them up in order."""

import secrets
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import islice

import numpy as np

from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.counting.system import (
    COUNTS,
    CardCounter,
    Counting,
    UnbalancedCountWarning,
    is_miscounted,
)
from blackjack.analysis.kernels.compiling import Floats
from blackjack.analysis.simulator.kernel import play_batches
from blackjack.analysis.simulator.layout import MOMENTS, all_moments, new_tally, new_workspace
from blackjack.analysis.simulator.results import Simulation
from blackjack.analysis.simulator.tables import Job, prepare_job
from blackjack.analysis.solver.solution import solve
from blackjack.core.seat import MAX_SEATS
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.plumbing.processes import usable_cores
from blackjack.rules import Rules, checked_rules

MAX_ROUNDS = 10**15
MAX_WORKERS = 4096

_CHUNK_ROUNDS = 2_500_000
_BATCHES = 512
_EXECUTOR_WORKERS = 64
_DRIFTS = (
    "these tags do not add up to 0 over a Spanish deck, so the true count drifts as the shoe is "
    "dealt: give running_count or starting_count"
)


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

    We play `spots` hands, each with the bet, after `others` who play by the chart alone.

    One seed gives one result, whatever the `workers` (all cores by default) or `executor`. With an
    executor, `workers` is how many of its workers to keep busy. `progress` gets each result so far.
    """
    checked_rules(rules)
    rounds = whole_number("rounds", rounds, 1, MAX_ROUNDS)
    others = whole_number("others", others, 0, MAX_SEATS - 1)
    spots = whole_number("spots", spots, 1, MAX_SEATS)
    if others + spots > MAX_SEATS:
        raise InvalidValueError(
            f"a table has {MAX_SEATS} seats, too few for {others} others and {spots} spots"
        )
    seed = secrets.randbits(32) if seed is None else whole_number("the seed", seed, 0)
    if workers is None:
        workers = usable_cores() if executor is None else _EXECUTOR_WORKERS
    workers = whole_number("workers", workers, 1, MAX_WORKERS)
    for given, kind in ((chart, Chart), (counting, Counting), (executor, Executor)):
        if given is not None and not isinstance(given, kind):
            raise InvalidValueError(f"expected a {kind.__name__}, not {quoted(given)}")

    counter = CardCounter(counting) if counting else None
    bets = {count: counter.bet(count) for count in COUNTS} if counter else {0: 1.0}
    _check_the_spread(rules, [bet for bet in bets.values() if bet])
    if counting and not is_miscounted(counting) and is_miscounted(counting, rules):
        warnings.warn(_DRIFTS, UnbalancedCountWarning, stacklevel=2)
    job = prepare_job(rules, chart or solve(rules).chart, counter, others, spots)
    moments = np.zeros((_BATCHES, job.rows, MOMENTS))
    with ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(workers))
        chunks = stack.enter_context(closing(_chunks(pool, workers, job, rounds, seed)))
        for number, batches in enumerate(chunks):
            moments[(number * len(batches) + np.arange(len(batches))) % _BATCHES] += batches
            if progress:
                progress(Simulation(rules, seed, moments, bets, spots))
    return Simulation(rules, seed, moments, bets, spots)


def _check_the_spread(rules: Rules, bets: list[float]) -> None:
    if bets and rules.max_bet and max(bets) * rules.min_bet > min(bets) * rules.max_bet:
        raise InvalidValueError(
            f"bets from {min(bets):g} to {max(bets):g} base bets do not fit between the "
            f"min_bet {rules.min_bet} and the max_bet {rules.max_bet}"
        )


def _chunks(
    pool: Executor, workers: int, job: Job, rounds: int, seed: int
) -> Generator[Floats, None, None]:
    """Each chunk's moments, in order. Only a few are under way at once, so memory stays flat."""
    count = -(-rounds // _CHUNK_ROUNDS)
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
    tally, rules = new_tally(batches, job.rows), job.tables.rules
    play_batches(job.tables, space, rounds, rules.cut // len(rules.opening) + 1, tally)
    return all_moments(tally, job.tables.states.nets)
