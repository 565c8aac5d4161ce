"""Give one submission its points, and a whole class theirs."""

import os
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from blackjack.errors import InvalidValueError
from blackjack.plumbing.crashes import describe_crash, printable
from blackjack.testing.contracts import CONTRACTS
from blackjack.testing.contracts.contract import IMPORTABLE, RETURNS
from blackjack.testing.drivers.java import NoJdkError
from blackjack.testing.drivers.library_use import LIBRARY_ENGINE, LIBRARY_HELPERS
from blackjack.testing.drivers.worker import STOP_ALL
from blackjack.testing.grading.own_tests import OwnTests, mark_own_tests
from blackjack.testing.grading.scheme import STUDENT_TESTS, TIERS, Scheme
from blackjack.testing.public_files import standard_files
from blackjack.testing.submissions.examining import Examined, examine
from blackjack.testing.submissions.finding import Submission, open_submission
from blackjack.testing.submissions.unpacking import is_clutter

MAX_SUBMISSIONS = 5000
NOT_MARKED = "not-marked"


@dataclass(frozen=True, kw_only=True)
class Mark:
    name: str
    points: dict[str, Fraction | None]
    """By part, to two decimal places. None is left to the teacher."""
    flags: dict[str, str]
    """What the teacher should look at, and why."""
    course: str | None = None
    examined: Examined | None = None
    credit: dict[str, Fraction] = field(default_factory=dict)
    """What share of each file, check and scenario it has earned."""
    own_tests: OwnTests | None = None

    @property
    def total(self) -> Fraction | None:
        if NOT_MARKED in self.flags:
            return None
        return sum(filter(None, self.points.values()), Fraction(0))


def submissions_in(folder: Path, apart_from: Collection[Path]) -> dict[str, Path]:
    """Each entry, by the student's name. That is the entry's own, less any suffix."""
    others = {path.resolve() for path in apart_from}
    try:
        entries = sorted(entry for entry in folder.iterdir() if not is_clutter(entry.name))
    except OSError as error:
        raise InvalidValueError(f"cannot read the folder {folder}: {error.strerror}") from None
    entries = [entry for entry in entries if Path(os.path.realpath(entry)) not in others]
    if not 0 < len(entries) <= MAX_SUBMISSIONS:
        raise InvalidValueError(f"{folder} must have from 1 to {MAX_SUBMISSIONS:,} submissions")
    for sign in ("test_my_engine.py", "src/blackjack"):
        if os.path.exists(folder / sign):  # noqa: PTH110 - it does not raise
            raise InvalidValueError(
                f"{folder} has {sign}, so it looks like one submission: to mark it, add --single"
            )
    stems = Counter(name_of(entry).casefold() for entry in entries)
    return {
        printable(entry.name) if stems[name_of(entry).casefold()] > 1 else name_of(entry): entry
        for entry in entries
    }


def name_of(entry: Path) -> str:
    has_suffix = entry.suffix.lower() in (".zip", ".py") and not os.path.isdir(entry)  # noqa: PTH112
    return printable(entry.stem if has_suffix else entry.absolute().name)


def mark_all(
    submissions: dict[str, Path], scheme: Scheme, workers: int, on_done: Callable[[], object]
) -> list[Mark]:
    """Threads will do, since students' code runs in processes of its own."""
    with ThreadPoolExecutor(workers) as pool:
        try:
            jobs = [pool.submit(mark, name, path, scheme) for name, path in submissions.items()]
            for _ in as_completed(jobs):
                on_done()
        except BaseException:
            STOP_ALL.set()
            pool.shutdown(cancel_futures=True)
            STOP_ALL.clear()
            raise
    return _with_odd_courses_flagged([job.result() for job in jobs])


def mark(name: str, path: Path, scheme: Scheme) -> Mark:
    try:
        with open_submission(path) as submission:
            return _mark(name, submission, scheme)
    except InvalidValueError as error:
        points: dict[str, Fraction | None] = dict.fromkeys(scheme.weights, Fraction(0))
        return Mark(name=name, points=points, flags={"no-engine": printable(str(error))})
    except Exception as error:  # The fault is then ours or the machine's, and costs no points.
        why = str(error) if isinstance(error, NoJdkError) else describe_crash(error)
        return Mark(name=name, points=dict.fromkeys(scheme.weights), flags={NOT_MARKED: why})


def _mark(name: str, submission: Submission, scheme: Scheme) -> Mark:
    files = {course: standard_files(course) for course in CONTRACTS}
    examined = examine(submission, scheme.terms, scheme.course, files)
    credit = examined.findings.credit | {f: Fraction(not d) for f, d in examined.diffs.items()}
    flags = _flags(examined)
    if LIBRARY_ENGINE in flags:
        credit = dict.fromkeys(credit, Fraction(0))
    tiers = scheme.tiers(examined.course)
    shares: dict[str, Fraction | None] = {}
    for tier in TIERS:
        earned = [credit[item] for item in tiers if tiers[item] == tier]
        shares[tier] = Fraction(sum(earned), len(earned) or 1)
    own_tests, shares[STUDENT_TESTS] = None, None if submission.is_java else Fraction(0)
    if scheme.weights[STUDENT_TESTS] and not submission.is_java:
        class_name = examined.origin.name if examined.origin else None
        own_tests = mark_own_tests(submission, class_name, examined.course, scheme.terms)
        shares[STUDENT_TESTS] = own_tests.share
        flags |= _flags_of_tests(own_tests)
    points = {
        part: None if share is None else round(share * scheme.weights[part], 2)
        for part, share in shares.items()
    }
    return Mark(
        name=name,
        points=points,
        flags=flags,
        course=examined.course if examined.origin else None,
        examined=examined,
        credit=credit,
        own_tests=own_tests,
    )


def _flags(examined: Examined) -> dict[str, str]:
    remarks, credit = examined.remarks, examined.findings.credit
    used = [kind for kind in (LIBRARY_ENGINE, LIBRARY_HELPERS) if kind in remarks]
    flags = {kind: remarks[kind] for kind in used[:1]}
    names = {IMPORTABLE: "does-not-load", RETURNS: "hangs-or-exits"}
    for failure in examined.findings.report.failures:
        if failure.check in names:
            flags[names[failure.check]] = " ".join(failure.actual.split())
    if not any(examined.diffs.values()) and not credit["hit-card"] and not flags:
        flags["files-only"] = "It matches the public files, but plays no other cards rightly."
    return flags


def _flags_of_tests(tests: OwnTests) -> dict[str, str]:
    flags = {}
    if tests.wrong:
        flags["wrong-tests"] = f"{len(tests.wrong)} of its tests fail on a right engine."
    if tests.ran_out_of_time:
        flags["slow-tests"] = "Its tests are too slow to be run on every faulty engine."
    return flags


def _with_odd_courses_flagged(marks: list[Mark]) -> list[Mark]:
    courses = Counter(each.course for each in marks if each.course)
    if len(courses) < 2:
        return marks
    [(usual, _)] = courses.most_common(1)
    flag = {"other-course": f"Most of the class plays the game of {usual}, and this does not."}
    return [
        each if each.course in (usual, None) else replace(each, flags=each.flags | flag)
        for each in marks
    ]
