"""The simulator beside a JavaScript one; more cores, more seats, memory.

The whole call counts: solving for the chart, building the tables and playing.
"""

import resource
import subprocess
import time
from pathlib import Path
from statistics import median

from blackjack import Rules
from blackjack.analysis import ILLUSTRIOUS_18, Counting, simulate

ROUNDS, REPEATS = 100_000_000, 3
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


def speed(rounds: int = ROUNDS, workers: int = 1, preset: str = "casino", **options) -> float:
    """By CPU time on one core, and otherwise by the clock."""
    clock = time.process_time if workers == 1 else time.perf_counter
    start = clock()
    simulate(Rules.preset(preset), rounds, seed=1, workers=workers, **options)
    return rounds / (clock() - start)


if __name__ == "__main__":
    speed(rounds=1)  # This compiles.
    for name, counting in (("flat bets", None), ("counting", COUNTER)):
        turns = [
            (speed(counting=counting), peer(), speed(workers=2, counting=counting))
            for _ in range(REPEATS)
        ]
        print(f"{name}: {median(ours for ours, _, _ in turns) / 1e6:.0f} million rounds a second")
        print(f"  {median(ours / theirs for ours, theirs, _ in turns):.0f} times the peer")
        print(f"  two cores: {median(two / one for one, _, two in turns):.2f} times one")
        print(
            f"  seven seats: {speed(ROUNDS // 10, counting=counting, others=6) / 1e6:.1f} million"
        )
    for preset in ("spanish-21", "free-bet"):
        alone = median(speed(preset=preset) / speed() for _ in range(REPEATS))
        full = median(
            speed(ROUNDS // 10, preset=preset, others=6) / speed(ROUNDS // 10, others=6)
            for _ in range(REPEATS)
        )
        print(f"{preset}: {alone:.2f} of casino's speed, and {full:.2f} at seven seats")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
