"""Rounds per CPU-second beside a JavaScript simulator, the gain from more cores, and memory."""

import os
import resource
import subprocess
import time
from pathlib import Path

from blackjack import Rules
from blackjack.analysis import ILLUSTRIOUS_18, Counting, simulate

ROUNDS, REPEATS = 400_000_000, 3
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
    theirs, flat, counting, one_core, all_cores = map(max, zip(*turns, strict=True))
    print(f"peer: {theirs / 1e6:.2f} million hands per CPU-second")
    for name, speed in (("flat bets", flat), ("counting", counting)):
        print(
            f"{name}: {speed / 1e6:.1f} million rounds per CPU-second, ratio {speed / theirs:.0f}"
        )
    print(f"{os.cpu_count()} cores: {all_cores / one_core:.2f} times one")
    print(f"peak memory after runs of {ROUNDS:,} rounds: {peak_megabytes():.0f} MB")
