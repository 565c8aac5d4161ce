"""The marks as JSON, as CSV, and as Gradescope's `results.json`."""

import csv
import io
import re
from collections.abc import Sequence
from fractions import Fraction

from blackjack.testing.grading.feedback import (
    TITLES,
    details,
    overview,
    plain_number,
    reproductions,
)
from blackjack.testing.grading.marking import NOT_MARKED, Mark
from blackjack.testing.grading.scheme import SECRET, WEIGHTS, Scheme
from blackjack.testing.report import Report

CSV_COLUMNS = ("name", *WEIGHTS, "total", "flags", "id", "style")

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
        "harm": round(float(mark.examined.harm.share()), 4)
        if mark.course and mark.examined
        else None,
        "similar": list(mark.similar),
    }


def as_csv(marks: list[Mark]) -> bytes:
    rows: list[Sequence[object]] = [CSV_COLUMNS]
    for mark in marks:
        points = [_number(each) for each in (*map(mark.points.get, WEIGHTS), mark.total)]
        name, number = as_text(mark.name), as_text(mark.student.id or "")
        rows.append([name, *points, " ".join(mark.flags), number, ""])
    return csv_bytes(rows)


def csv_bytes(rows: Sequence[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    # Excel takes a file for UTF-8 only if it is marked so.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def for_gradescope(mark: Mark, scheme: Scheme) -> dict[str, object]:
    """Gradescope shows a student neither a hidden test nor, then, the total."""
    if mark.total is None:
        return unmarked_for_gradescope(mark.flags[NOT_MARKED])
    file = reproductions(mark, scheme)
    tests = [
        {
            "name": title,
            "score": plain_number(points),
            "max_score": plain_number(scheme.weights[part]),
            "output": details(mark, scheme, part),
            "output_format": "text",
            "visibility": "hidden" if part == SECRET else "visible",
        }
        for part, title in TITLES.items()
        if (points := mark.points[part]) is not None and scheme.weights[part]
    ]
    return {
        "score": _number(mark.total),
        "output": overview(mark, scheme) + (f"\n\n== {file[0]}\n\n{file[1]}" if file else ""),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"flags": mark.flags},
        "tests": tests,
    }


def unmarked_for_gradescope(cause: str) -> dict[str, object]:
    """Gradescope takes no result without a score."""
    output = (
        f"Your work has not been marked, and this 0 is not your mark. Tell your teacher: {cause}"
    )
    return {"score": 0, "output": output, "output_format": "text", "stdout_visibility": "hidden"}


def as_text(name: str) -> str:
    """A student's number stays bare, since it comes back the same and a gradebook will match it."""
    is_at_risk = _NO_LONGER_TEXT.fullmatch(name) and not _PLAIN_NUMBER.fullmatch(name)
    return f"'{name}" if is_at_risk else name


def _number(points: Fraction | None) -> int | float | None:
    return None if points is None else plain_number(points)
