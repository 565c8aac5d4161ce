"""The marks as JSON, as a CSV gradebook, and as Gradescope's `results.json`."""

import csv
import io
import re
from fractions import Fraction

from blackjack.testing.grading.feedback import TITLES, details, overview, plain_number
from blackjack.testing.grading.marking import Mark
from blackjack.testing.grading.scheme import SECRET, Scheme
from blackjack.testing.report import Report

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FORMULA, _NUMBER = r"\s*[=+\-@'].*", r"[\d\s.,:/%$()-]+(e[+-]?\d+|[ap]m)?"
_DATE = rf"\d+[ /-]?{_MONTH}[ /-]?\d*|{_MONTH}[ /-]?\d+"
# What a spreadsheet would run, or turn into something other than the name.
_NO_LONGER_TEXT = re.compile(f"{_FORMULA}|{_NUMBER}|{_DATE}|true|false", re.I)
_PLAIN_NUMBER = re.compile(r"[1-9]\d{0,10}")


def as_json(marks: list[Mark], scheme: Scheme) -> dict[str, object]:
    return {"version": 1, "submissions": [_submission(mark, scheme) for mark in marks]}


def _submission(mark: Mark, scheme: Scheme) -> dict[str, object]:
    parts = {
        part: {"points": _number(mark.points[part]), "out_of": plain_number(weight)}
        for part, weight in scheme.weights.items()
    }
    report = mark.examined.findings.report if mark.examined else Report(mark.name, (), (), ())
    files = [name for name, diff in mark.examined.diffs.items() if diff] if mark.examined else []
    return {
        "name": mark.name,
        "id": mark.student.id,
        "flags": list(mark.flags),
        "parts": parts,
        "total": _number(mark.total),
        "notes": list(dict.fromkeys([*mark.flags.values(), *mark.notes, *report.notes])),
        "failed": [*files, *(failure.check for failure in report.failures)],
        "blocked": list(report.blocked),
    }


def as_csv(marks: list[Mark], scheme: Scheme) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["name", *scheme.weights, "total", "flags"])
    for mark in marks:
        points = [_number(mark.points[part]) for part in scheme.weights]
        writer.writerow([_as_text(mark.name), *points, _number(mark.total), " ".join(mark.flags)])
    # Excel takes a file for UTF-8 only if it is marked so.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def for_gradescope(mark: Mark, scheme: Scheme) -> dict[str, object]:
    """Gradescope shows a student neither a hidden test nor, then, the total."""
    tests = [
        {
            "name": title,
            "score": plain_number(points),
            "max_score": plain_number(scheme.weights[part]),
            "output": details(mark, scheme, part),
            "visibility": "hidden" if part == SECRET else "visible",
        }
        for part, title in TITLES.items()
        if (points := mark.points[part]) is not None and scheme.weights[part]
    ]
    return {
        "score": _number(mark.total),
        "output": overview(mark, scheme),
        "stdout_visibility": "hidden",
        "extra_data": {"flags": mark.flags},
        "tests": tests,
    }


def _as_text(name: str) -> str:
    """A student's number stays bare, since it comes back the same and a gradebook will match it."""
    is_at_risk = _NO_LONGER_TEXT.fullmatch(name) and not _PLAIN_NUMBER.fullmatch(name)
    return f"'{name}" if is_at_risk else name


def _number(points: Fraction | None) -> int | float | None:
    return None if points is None else plain_number(points)
