"""The table, solver, simulator and environments beside an earlier commit, to see a change's cost.

python benchmarks/against_commit.py COMMIT [WORD]     # With a word, only the cases that have it.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import quantiles

ROOT, TURNS = Path(__file__).parent.parent, 31

WORKER = """
import itertools, random, sys, time
import gymnasium, numpy as np
from blackjack import Rules, Table
from blackjack.analysis import ILLUSTRIOUS_18, Counting, simulate, solve

COUNTER = Counting(ramp={2: 2, 3: 4, 4: 8}, indexes=ILLUSTRIOUS_18)
ACTIONS, payouts = np.random.default_rng(1).integers(2, size=(300, 4096)), itertools.count(1001)

def play(rounds, **options):
    simulate(Rules(), rounds, seed=1, workers=1, **options)

def at_a_table(rounds):
    table = Table(Rules(), random.Random(1), 10**9)
    for _ in range(rounds):
        table.deal(10)
        while table.legal_actions:
            view = table.view()
            hits = view.seats[0].hands[0].total < 17 and "hit" in view.legal_actions
            table.act("hit" if hits else table.default_action)

def vector(name):
    envs = gymnasium.make_vec(f"blackjack.envs:blackjack/{name}-v0", num_envs=4096)
    envs.reset(seed=1)
    for actions in ACTIONS:
        envs.step(actions)

def single(name):
    env = gymnasium.make(f"blackjack.envs:blackjack/{name}-v0")
    env.reset(seed=1)
    for action in ACTIONS[:2].ravel().tolist():
        if env.step(action)[2]:
            env.reset()

for line in sys.stdin:
    start = time.process_time()
    exec(line)
    print(time.process_time() - start, flush=True)
"""
CASES = {
    "a table": "at_a_table(10_000)",
    "solve": "solve(Rules())",
    "solve, spanish-21": "solve(Rules.preset('spanish-21'))",
    "solve, free-bet": "solve(Rules.preset('free-bet'))",
    "solve, new rules each time": "solve(Rules(blackjack_payout=f'{next(payouts)}:1000'))",
    "simulate": "play(30_000_000)",
    "simulate, counting": "play(20_000_000, counting=COUNTER)",
    "simulate, a full table": "play(2_000_000, others=6)",
    "simulate, a full table, counting": "play(2_000_000, others=6, counting=COUNTER)",
    "Round-v0, a vector": "vector('Round')",
    "Shoe-v0, a vector": "vector('Shoe')",
    "Round-v0, alone": "single('Round')",
    "Shoe-v0, alone": "single('Shoe')",
}


def worker(source: Path) -> subprocess.Popen:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"PYTHONPATH": str(source)}
    return subprocess.Popen([sys.executable, "-c", WORKER], env=environment, text=True, **pipes)


def seconds(process: subprocess.Popen, statement: str) -> float:
    print(statement, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def source_of(commit: str, folder: Path) -> Path:
    archive = folder / "source.tar"
    subprocess.run(["git", "archive", "-o", archive, commit, "src"], cwd=ROOT, check=True)
    with tarfile.open(archive) as source:
        source.extractall(folder, filter="data")
    return folder / "src"


def main(commit: str, word: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        earlier = source_of(commit, Path(folder))
        with worker(ROOT / "src") as ours, worker(earlier) as theirs:
            for name, statement in CASES.items():
                if word in name:
                    _, *ratios = (  # The first turn compiles.
                        seconds(theirs, statement) / seconds(ours, statement)
                        for _ in range(TURNS + 1)
                    )
                    low, middle, high = quantiles(ratios)
                    print(f"{name}: {middle:.2f} times as fast ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
