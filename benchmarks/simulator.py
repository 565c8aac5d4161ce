"""Rounds per CPU-second beside a JavaScript simulator, the gain from more cores, and memory."""

import os
import resource
import subprocess
import time
from pathlib import Path
from statistics import median

from blackjack import Rules
from blackjack.analysis import ILLUSTRIOUS_18, Counting, simulate

ROUNDS, REPEATS = 400_000_000, 5
COUNTER = Counting(ramp={2: 2, 3: 4, 4: 8}, indexes=ILLUSTRIOUS_18)
PEER = """
globalThis.self = globalThis;
const { Simulator } = require("@blackjacktrainer/blackjack-simulator");
const simulator = new Simulator({
  hands: 2e6, playerStrategy: 1, playerBetSpread: [1000], playerSpots: [1], playerCount: 1,
  playerTablePosition: 1, deckCount: 6, penetration: 0.75, hitSoft17: false,
  allowLateSurrender: false,
});
const start = process.cpuUsage();
const { handsPlayed } = simulator.run();
const { user, system } = process.cpuUsage(start);
console.log(handsPlayed / ((user + system) / 1e6));
"""


def peer() -> float:
    return float(subprocess.check_output(["node", "-e", PEER], cwd=Path(__file__).parent))


def ours(
    clock=time.process_time, rounds: int = ROUNDS, workers: int | None = 1, **options
) -> float:
    """The whole call counts: solving for the chart, building the tables and playing."""
    start = clock()
    simulate(Rules(), rounds, seed=1, workers=workers, **options)
    return rounds / (clock() - start)


def ratio(speeds: tuple[float, ...], others: tuple[float, ...]) -> str:
    ratios = [speed / other for speed, other in zip(speeds, others, strict=True)]
    return f"{median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}"


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    ours(rounds=10_000_000, counting=COUNTER)
    print(f"peak memory after 10 million rounds: {peak_megabytes():.0f} MB")
    wall = time.perf_counter
    turns = [
        (peer(), ours(), ours(counting=COUNTER), ours(wall), ours(wall, workers=None))
        for _ in range(REPEATS)
    ]
    theirs, flat, counting, one_core, all_cores = zip(*turns, strict=True)
    print(f"peer: {median(theirs) / 1e6:.2f} million hands per CPU-second")
    for name, speeds in (("flat bets", flat), ("counting", counting)):
        print(f"{name}: {median(speeds) / 1e6:.1f} million rounds per CPU-second")
        print(f"{name} to peer: {ratio(speeds, theirs)}")
    print(f"counting to flat bets: {ratio(counting, flat)}")
    print(f"{os.cpu_count()} cores to one: {ratio(all_cores, one_core)}")
    print(f"peak memory after runs of {ROUNDS:,} rounds: {peak_megabytes():.0f} MB")
