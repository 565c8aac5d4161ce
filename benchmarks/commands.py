"""CPU time and peak memory of whole commands, as a user waits for them.

python benchmarks/commands.py            # Beside a Python that only imports NumPy.
python benchmarks/commands.py COMMIT     # Beside the same commands at that commit.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from against_commit import ROOT, source_of

COMPILING = "simulate --rounds 1M --seed 1"
TURNS = {
    "--help": 21,
    "rules": 21,
    "play": 21,  # With no input, it ends at its first screen.
    "advise T 6 --up T": 21,
    "solve": 21,
    "solve --rules spanish-21": 7,
    "solve --rules free-bet": 7,
    COMPILING: 3,
    "plan --seed 1": 5,
}


def measure(arguments: list[str], source: Path, folder: Path, kernels: str) -> tuple[float, float]:
    """Seconds and megabytes. Bytecode is kept in `folder`, and compiled kernels in `kernels`."""
    settings = {
        "PYTHONPATH": str(source),
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
        "NUMBA_CACHE_DIR": str(folder / kernels),
    }
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([sys.executable, *arguments], env=os.environ | settings, **quiet) as run:
        _, status, used = os.wait4(run.pid, 0)
    assert status == 0, arguments
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main(commit: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        theirs = source_of(commit, folder) if commit else folder
        for line, turns in TURNS.items():
            command, pairs = ["-m", "blackjack", *line.split()], []
            peer = command if commit else ["-c", "import numpy"]
            for turn in range(turns + 1):  # The first turn fills the caches.
                anew = turn if line == COMPILING else 0
                ours = measure(command, ROOT / "src", folder, f"ours-{anew}")
                pairs.append((*ours, *measure(peer, theirs, folder, f"theirs-{anew}")))
            seconds, memory, their_seconds, their_memory = map(median, zip(*pairs[1:], strict=True))
            ratio = median(ours / other for ours, _, other, _ in pairs[1:])
            print(
                f"{line}: {seconds:.2f} s and {memory:.0f} MB, against {their_seconds:.2f} s "
                f"and {their_memory:.0f} MB; {ratio:.2f} times the time"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
