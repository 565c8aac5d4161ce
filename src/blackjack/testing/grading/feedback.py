"""What a student is told. Nothing here comes from the secret tier, not even its points."""

import textwrap
from fractions import Fraction

from blackjack.testing.drivers.library_use import LIBRARY_ENGINE
from blackjack.testing.grading.marking import NOT_MARKED, Mark
from blackjack.testing.grading.own_tests import OwnTests
from blackjack.testing.grading.scheme import (
    PUBLIC,
    RELEASE,
    SECRET,
    STUDENT_TESTS,
    UNGRADED,
    Scheme,
)

TITLES = {
    PUBLIC: "Public tests",
    RELEASE: "Release tests",
    SECRET: "Secret tests",
    STUDENT_TESTS: "Your own tests",
}
_WRONG_TESTS_SHOWN = 10


def plain_number(points: Fraction) -> int | float:
    return int(points) if points.denominator == 1 else float(points)


def feedback(mark: Mark, scheme: Scheme) -> str:
    sections = [f"Feedback for {mark.name}", overview(mark, scheme)]
    for part, title in TITLES.items():
        points, out_of = mark.points[part], plain_number(scheme.weights[part])
        if not out_of:
            continue
        if part == SECRET:
            sections.append(f"== {title}: {out_of} points, whose results are not shown here")
        elif points is None:
            sections.append(f"== {title}: {out_of} points, for your teacher to mark")
        else:
            sections.append(f"== {title}: {plain_number(points)} of {out_of}")
            sections.append(details(mark, scheme, part))
    return "\n\n".join(filter(None, sections)) + "\n"


def overview(mark: Mark, scheme: Scheme) -> str:
    """What belongs to no one part."""
    if mark.examined is None:
        return mark.flags.get("no-engine") or f"It has not been marked: {mark.flags[NOT_MARKED]}"
    if LIBRARY_ENGINE in mark.flags:
        return f"{mark.flags[LIBRARY_ENGINE]} So it gets no points for the engine."
    notes = [textwrap.fill(f"Note: {note}", 100) for note in mark.examined.findings.report.notes]
    return "\n\n".join([*_failures(mark, scheme, UNGRADED), *notes])


def details(mark: Mark, scheme: Scheme, part: str) -> str:
    if part == STUDENT_TESTS:
        return _about_own_tests(mark.own_tests, mark, scheme) if mark.own_tests else ""
    if mark.examined is None or mark.examined.origin is None or LIBRARY_ENGINE in mark.flags:
        return ""
    items = [item for item, tier in scheme.tiers(mark.examined.course).items() if tier == part]
    failed = {failure.check for failure in mark.examined.findings.report.failures}
    lines = []
    for item in items:
        credit, diff = mark.credit[item], mark.examined.diffs.get(item)
        verdict = "ok" if credit == 1 else "FAILED" if diff or item in failed else "held up"
        lines.append(f"{verdict:<9}{item}" + (f" (earns {credit})" if 0 < credit < 1 else ""))
        lines += [textwrap.indent(diff, " " * 11)] if diff else []
    if any(line.startswith("held up") for line in lines):
        lines += ["", 'A check is "held up" when another fault keeps it from being wholly judged.']
    return "\n\n".join(["\n".join(lines), *_failures(mark, scheme, part)])


def _failures(mark: Mark, scheme: Scheme, tier: str) -> list[str]:
    """Those of the tier, but for any whose example was found by a secret script."""
    assert mark.examined
    findings, tiers = mark.examined.findings, scheme.tiers(mark.examined.course)
    return [
        str(failure)
        for failure in findings.report.failures
        if tiers[failure.check] == tier
        and (tier == SECRET or tiers.get(findings.found_by.get(failure.check, "")) != SECRET)
    ]


def _about_own_tests(tests: OwnTests, mark: Mark, scheme: Scheme) -> str:
    assert mark.examined
    tiers = scheme.tiers(mark.examined.course)
    faults = len(tests.caught) + len(tests.missed)
    lines = [
        f"Tests that pass on a right engine: {tests.counted}. The kit's own checks do not count.",
        f"They catch {len(tests.caught)} of {faults} engines that have one fault each.",
    ]
    if tests.wrong:
        lines += ["", "These fail on a right engine, and so count for nothing:"]
        wrong = list(tests.wrong.items())[:_WRONG_TESTS_SHOWN]
        lines += [f"  {test}: {why}" for test, why in wrong]
    hints = [f"  {fault.__doc__}" for fault in tests.missed if tiers[fault.check] != SECRET]
    if tests.counted and hints:
        lines += ["", "Among the faults that no test notices:", *hints]
    return "\n".join(lines)
