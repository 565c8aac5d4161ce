"""Read the marks that `grade --csv` wrote and the teacher filled in, for Canvas or Moodle."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from blackjack.errors import InvalidValueError, errors_at, quoted
from blackjack.plumbing import sheets
from blackjack.plumbing.files import explaining_failure, read_text
from blackjack.testing.grading.outputs import CSV_COLUMNS, as_text, csv_bytes
from blackjack.testing.grading.scheme import WEIGHTS

_POINTS = re.compile(r"-?\d{1,7}(\.\d{1,20}|,\d\d?)?")
_HUNDREDTH = Decimal("0.01")
_MOST_NAMED = 5


@dataclass(frozen=True)
class Grade:
    name: str
    id: str
    total: Decimal
    style: Decimal | None

    @property
    def points(self) -> Decimal:
        return self.total + (self.style or 0)


def for_canvas(grades: list[Grade], assignment: str) -> bytes:
    """Canvas needs its five first columns, and finds a student by any one of the ids."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", as_text(assignment)]
    rows = ([as_text(each.name), each.id, "", "", "", each.points] for each in grades)
    return csv_bytes([header, *rows])


def for_moodle(grades: list[Grade]) -> bytes:
    """An assignment's grading worksheet, whose numbers are those in its download."""
    header = ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    rows = ([f"Participant {each.id}", as_text(each.name), each.points, "-"] for each in grades)
    return csv_bytes([header, *rows])


def read_grades(path: Path) -> tuple[list[Grade], list[str]]:
    """The grades, and warnings about what the file has or lacks."""
    text = None if sheets.is_workbook(path) else read_text(path, megabytes=5)
    with errors_at(path):
        if text is None:
            lines = [line for line in sheets.workbook_lines(path) if not line.is_title]
        else:
            lines = sheets.text_lines(text, _is_header, _holds_rows)
        columns, rows = _table(lines)
        grades = [_grade(columns, row) for row in rows]
        _refuse_as_a_whole(grades)
    warnings = []
    if unused := [each for each in columns if each and each not in CSV_COLUMNS]:
        warnings.append(f"these columns are not used: {', '.join(map(quoted, unused))}")
    if grades[0].style is None:
        warnings.append("the column style is empty, so each grade is the total alone")
    if high := [quoted(each.name) for each in grades if each.points > 100]:
        warnings.append(f"some grades are above 100, such as {', '.join(high[:_MOST_NAMED])}")
    return grades, warnings


def refuse_to_lose_style_marks(path: Path) -> None:
    """They are the teacher's own work, and no marking run can bring them back."""
    if not path.is_file():
        return
    with explaining_failure("read", path):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "style" not in text.lower():
        return
    try:
        lines = sheets.text_lines(text, lambda cells: "style" in map(_column, cells), _holds_rows)
    except InvalidValueError as error:
        raise InvalidValueError(f"{path} may have your marks for style: {error}") from None
    columns: list[str] = []
    for line in lines:
        if dict(zip(columns, line.cells, strict=False)).get("style"):
            raise InvalidValueError(f"{path} has your marks for style, so give --csv another name")
        if "style" in map(_column, line.cells):
            columns = list(map(_column, line.cells))


def _column(cell: str) -> str:
    return "_".join(cell.lower().split())


def _is_header(cells: list[str]) -> bool:
    return {"name", "total"} <= set(map(_column, cells))


def _holds_rows(cell: str) -> bool:
    return bool(re.search(r"\n[^\n]*\d[,;\t]\d+[,;\t.]", cell[:10_000]))


def _table(lines: list[sheets.Line]) -> tuple[list[str], list[sheets.Line]]:
    at = next((at for at, line in enumerate(lines) if _is_header(line.cells)), None)
    if at is None:
        raise InvalidValueError("it has no header with name and total, as `grade --csv` writes")
    for line in lines[:at]:
        if sum(bool(_POINTS.fullmatch(cell)) for cell in line.cells) > 2:
            raise InvalidValueError(f"{line.place} has marks, but is above the header")
    columns = list(map(_column, lines[at].cells))
    for name in CSV_COLUMNS:
        if columns.count(name) != 1 and name != "flags":
            raise InvalidValueError(
                f"it must have one column {name}, and has {columns.count(name)}"
            )
    return columns, lines[at + 1 :]


def _grade(columns: list[str], line: sheets.Line) -> Grade:
    cells = dict.fromkeys(CSV_COLUMNS, "") | dict(zip(columns, line.cells, strict=False))
    name, number = (cells[each].removeprefix("'") for each in ("name", "id"))
    number = number.removesuffix(".0")  # As pandas saves a column of numbers that has a gap.
    with errors_at(f"{line.place}, {quoted(name)}"):
        headings = [*columns, *[""] * len(line.cells)]
        if stray := [cell for cell, h in zip(line.cells, headings, strict=False) if cell and not h]:
            raise InvalidValueError(f"{quoted(stray[0])} is in a column that has no heading")
        if not re.fullmatch(r"[0-9]+", number):
            found = f"not {quoted(number)}" if number else "and is empty"
            raise InvalidValueError(f"its id must be the platform's number for them, {found}")
        grade = Grade(name, number, _total(cells), _points(cells, "style"))
        if grade.points < 0:
            raise InvalidValueError(f"its total and style come to {grade.points}, which is below 0")
    return grade


def _total(cells: dict[str, str]) -> Decimal:
    """The parts, the total or both may be given. Where they differ, nothing says which is meant."""
    parts, total = {part: _points(cells, part) for part in WEIGHTS}, _points(cells, "total")
    empty = [part for part, points in parts.items() if points is None]
    if total is not None and len(empty) == len(parts):
        return total
    if empty:
        raise InvalidValueError(f"{empty[0]} is empty: it was left for you to mark")
    added = sum(filter(None, parts.values()), Decimal(0))
    if total not in (None, added):
        raise InvalidValueError(
            f"its parts add up to {added}, but its total is {total}: "
            "make them agree, or empty the total"
        )
    return added


def _points(cells: dict[str, str], column: str) -> Decimal | None:
    if not (cell := cells[column]):
        return None
    if not _POINTS.fullmatch(cell):
        raise InvalidValueError(f"{column} must be a number, not {quoted(cell)}")
    return Decimal(cell.replace(",", ".")).quantize(_HUNDREDTH)


def _refuse_as_a_whole(grades: list[Grade]) -> None:
    if not grades:
        raise InvalidValueError("it has no marks under its header")
    [(number, times)] = Counter(each.id for each in grades).most_common(1)
    if times > 1:
        raise InvalidValueError(f"{times} rows have the id {number}")
    unmarked = [quoted(each.name) for each in grades if each.style is None]
    if 0 < len(unmarked) < len(grades):
        raise InvalidValueError(
            f"style is empty for {len(unmarked)} of {len(grades)}, such as "
            f"{', '.join(unmarked[:_MOST_NAMED])}: write 0 for no points"
        )
