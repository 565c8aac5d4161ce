"""Time `blackjack grade` on a class in Python and on one in Java, and `check` on Java.

Run it from the project's root: python benchmarks/grading.py [SUBMISSIONS]
The peer is what a teacher would otherwise do: run the handed-out tests under pytest or JUnit, one
folder at a time. That gives no marks, and tries no test on a faulty engine.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.testing import faults, java
from tests.testing.submissions import FAULTS, THOROUGH_TESTS, engine_source, hand_in

BLACKJACK = (sys.executable, "-m", "blackjack")
PEER_SAMPLE = 3
HANG = (faults.DRAWS_IF, f"while best(self.dealer) < 16: pass\n        {faults.DRAWS_IF}")

JAVA_HANG = ("{ dealer.add(deck.remove(0)); }", "{ }")
JAVA_FAULTS = [
    ("best(dealer) < 16", "best(dealer) < 17"),
    ("account += 2 * stake", "account += stake"),
    ("account -= stake;", ""),
    ("low <= 11", "low < 11"),
    ("cards.size() == 2", "true"),
    ("dealer.get(0).setFaceUp();", ""),
    ("mine == theirs ? DRAW : ", ""),
    ("if (low > 21) return null;", ""),
    ("pack < decks", "pack < 1"),
]


def write_python_class(folder, size):
    """A third are right, one in twenty hangs, and the rest have up to three faults."""
    rng = random.Random(0)
    for number in range(size):
        source = engine_source(HANG) if number % 20 == 19 else None
        while source is None:
            try:
                source = engine_source(
                    *rng.sample(sorted(FAULTS), number % 3 and rng.randint(1, 3))
                )
            except AssertionError:  # Two of the faults edit one line.
                continue
        hand_in(folder / f"student-{number:02}", source, THOROUGH_TESTS)


def write_java_class(folder, size):
    """Likewise."""
    rng = random.Random(0)
    for number in range(size):
        edits = rng.sample(JAVA_FAULTS, number % 3 and rng.randint(1, 3))
        edits = [JAVA_HANG] if number % 20 == 19 else edits
        java.java_project(folder / f"student-{number:02}", *edits, StudentTests=java.THOROUGH_TESTS)


def timed(*command, cwd=None):
    """The output, the seconds on the clock, and the seconds of CPU of all the processes."""
    start, before = time.perf_counter(), os.times()
    output = subprocess.run(command, cwd=cwd, capture_output=True, text=True).stdout
    return output, time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def under_pytest(project):
    return timed(sys.executable, "-m", "pytest", "-q", cwd=project)[2]


def under_junit(project):
    path = os.pathsep.join(map(str, ["bin", *java.JUNIT]))
    compiling = ("javac", "-d", "bin", "-cp", path, *project.glob("src/*/*.java"))
    tests = ("tests.PublicTests", "tests.StudentTests")
    running = ("java", "-cp", path, "org.junit.runner.JUnitCore", *tests)
    return timed(*compiling, cwd=project)[2] + timed(*running, cwd=project)[2]


def time_the_class(folder, size, write_class, run_peer):
    write_class(folder, size)
    output, clock, cpu = timed(*BLACKJACK, "grade", folder, "--json", "--workers", "2")
    marks = json.loads(output)["submissions"]
    totals = [each["total"] for each in marks]
    tests = min(each["parts"]["student_tests"]["points"] for each in marks)
    print(f"{folder.name}, {size} submissions, 2 workers: {clock:.0f} s, {cpu:.0f} s of CPU")
    print(f"  marks from {min(totals)} to {max(totals)}, of which at least {tests} for the tests")
    sample = sorted(folder.iterdir())[:PEER_SAMPLE]
    peer = sum(map(run_peer, sample)) / len(sample)
    print(
        f"  {cpu / size:.1f} s of CPU each: {cpu / size / peer:.2f} times the peer's {peer:.1f} s"
    )


def time_java_checks(folder):
    for name, edits in {"right": [], "hanging": [JAVA_HANG]}.items():
        output, clock, cpu = timed(*BLACKJACK, "check", java.java_project(folder / name, *edits))
        print(f"Java, {name}: {clock:.1f} s, {cpu:.1f} s of CPU. {output.splitlines()[-1]}")


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 60
    with tempfile.TemporaryDirectory() as scratch:
        time_the_class(Path(scratch, "Python"), size, write_python_class, under_pytest)
        if shutil.which("javac"):
            time_the_class(Path(scratch, "Java"), size, write_java_class, under_junit)
            time_java_checks(Path(scratch))
