"""Check what a chart's file says, and fill in the obvious. What is unclear is refused."""

from collections.abc import Sequence
from pathlib import Path

from blackjack.analysis.chart import labels, layouts
from blackjack.analysis.chart.cells import (
    AFTER_A_DOUBLE,
    DEALER_21,
    DEALER_TOTALS,
    DOUBLED_ROWS,
    EXTRA_ROWS,
    PAIR_ROWS,
    PLAYS,
    ROWS,
    UP_CARDS,
    Cell,
    Cells,
    Column,
    column_label,
)
from blackjack.analysis.chart.labels import d_means_hit, standing_beats_hitting
from blackjack.analysis.chart.layouts import A_LAYOUT, Entry
from blackjack.errors import InvalidValueError, errors_at, quoted
from blackjack.events import Action
from blackjack.plumbing import sheets
from blackjack.plumbing.files import read_text

_MAY_HAVE_A_BARE_SURRENDER = {*(f"hard {total}" for total in range(4, 17)), *DOUBLED_ROWS}
_OBVIOUS = {"hard 4": "H", "soft 12": "H", "soft 21": "S"}
_OBVIOUS |= {f"hard {total}": "S" for total in range(18, 22)}
_OBVIOUS |= dict.fromkeys(("pair 5", "pair T"), labels.NO_SPLIT)
_OBVIOUS_AT_AN_END = (
    ("H", [f"hard {total}" for total in range(4, 9)]),
    ("S", [f"hard {total}" for total in range(21, 16, -1)]),
    ("S", [f"soft {total}" for total in range(21, 18, -1)]),
)
_MAY_HIT_AGAINST_A_TOTAL = {*(f"hard {total}" for total in range(17, 21)), "soft 19", "soft 20"}
_PLAYED_ALIKE = {f"soft {total}": f"hard {total}" for total in range(17, 21)}
"""Columns that a chart may leave out, since most dealers stand on both."""
_SURRENDER_OR = {"H": "Rh", "S": "Rs", "P": "Rp", "Rh": "Rh", "Rs": "Rs", "Rp": "Rp"}


def read_cell_name(hand: object, column: object, by_totals: bool = False) -> Cell:
    rows = labels.read_rows(labels.as_label(hand))
    found = labels.read_dealer_total(column) if by_totals else labels.read_up_card(column)
    if len(rows) != 1 or rows[0] in labels.NEVER_HELD or found is None:
        raise InvalidValueError(
            f"no cell is {quoted(hand)} against {quoted(column)}: write one like 'hard 16' and "
            + ("the dealer's total, as in '12' or 'soft 17'" if by_totals else "'T'")
        )
    return Cell(rows[0], found)


def read_file(path: Path) -> Cells:
    text = None if sheets.is_workbook(path) else read_text(path)
    with errors_at(path):
        if text is None:
            return _cells(layouts.entries(sheets.workbook_lines(path)))
        return _cells(layouts.text_entries(text))


def read_cells(text: str) -> Cells:
    """A chart that this library stored."""
    return _cells(layouts.with_d_as_dh(layouts.text_entries(text)))


def _cells(entries: list[Entry]) -> Cells:
    if {"s", "st"} <= {entry.code.lower() for entry in entries}:
        raise InvalidValueError("S and ST are both used: write S to stand, P to split")
    hands = {(entry.hand, entry.section) for entry in entries}
    pairs_by_total = any(labels.is_total_of_a_pair(*hand) for hand in hands)
    meanings = {hand: labels.read_hand(*hand, pairs_by_total) for hand in hands}
    named = [row for rows, _ in meanings.values() for row in rows]
    if d_means_hit(named, {labels.read_code(entry.code) for entry in entries}):
        entries = layouts.with_d_as_dh(entries)
    by_totals = _is_by_totals({entry.column for entry in entries})
    plays: Cells = {}
    surrenders: Cells = {}
    for entry in sorted(entries, key=lambda entry: not entry.code):  # A wrong code says more.
        rows, is_surrender = meanings[entry.hand, entry.section]
        with errors_at(entry.place):
            if not rows:
                raise InvalidValueError(f"{quoted(entry.hand.strip())} is no hand. {A_LAYOUT}")
            cells = [Cell(row, each) for row in rows for each in _columns(entry, by_totals)]
            _enter(surrenders if is_surrender else plays, entry, cells, is_surrender)
    if by_totals:
        return _completed_by_totals(plays, surrenders)
    return _completed(plays, surrenders, UP_CARDS)


def _completed_by_totals(plays: Cells, surrenders: Cells) -> Cells:
    named = {column for _, column in [*plays, *surrenders]}
    alike = {soft: hard for soft, hard in _PLAYED_ALIKE.items() if soft not in named}
    left_out = {*alike, DEALER_21} - named
    found = _completed(plays, surrenders, [each for each in DEALER_TOTALS if each not in left_out])
    return found | {
        Cell(row, soft): found[Cell(row, hard)] for row, _ in found for soft, hard in alike.items()
    }


def _is_by_totals(columns: set[str]) -> bool:
    """Some labels could be either, and one or two odd ones are more likely to be slips."""
    totals = [each for each in columns if labels.read_dealer_total(each)]
    return len(totals) > sum(bool(labels.read_up_cards(each)) for each in columns) + 2


def _columns(entry: Entry, by_totals: bool) -> Sequence[Column]:
    if by_totals and (total := labels.read_dealer_total(entry.column)):
        return [total]
    if not by_totals and (ups := labels.read_up_cards(entry.column)):
        return ups
    wanted = "total of the dealer's" if by_totals else "up card"
    raise InvalidValueError(f"{quoted(entry.column)} is no {wanted}. {A_LAYOUT}")


def _enter(written: Cells, entry: Entry, cells: list[Cell], is_surrender: bool) -> None:
    if is_surrender and entry.code in ("", "-"):
        return
    for cell in cells:
        where = f"row {entry.hand.strip()}, column {column_label(cell.column)}"
        code = (
            _surrender_code(entry.code, where) if is_surrender else _code(entry.code, cell, where)
        )
        if written.setdefault(cell, code) != code:
            unread = ", ".join(map(quoted, entry.unread[:3]))
            raise InvalidValueError(
                f"{where} says {code}, which contradicts the {written[cell]} for {cell.row}"
                + (f", unless {unread} tells them apart. {A_LAYOUT}" if unread else "")
            )


def _code(text: str, cell: Cell, where: str) -> str:
    row = cell.row
    if not (code := labels.read_code(text)):
        fault = f"has the unknown code {quoted(text)}" if text else "is empty"
        raise InvalidValueError(f"{where} {fault}: use {', '.join(PLAYS)} or words. {A_LAYOUT}")
    if row in labels.NEVER_HELD and code != "H":
        raise InvalidValueError(f"{where} says {text}, but no two cards make {row}")
    if row in DOUBLED_ROWS and code not in (*AFTER_A_DOUBLE, labels.BARE_SURRENDER):
        raise InvalidValueError(f"{where} says {text}, but a doubled hand has S or Rs")
    if code == labels.BARE_SURRENDER:
        if row not in _MAY_HAVE_A_BARE_SURRENDER:
            raise InvalidValueError(f"{where} says {text} but not what else: write Rh, Rs or Rp")
        return "Rs" if row in DOUBLED_ROWS or standing_beats_hitting(cell) else "Rh"
    if labels.is_bare_double(text) and standing_beats_hitting(cell):
        return "Ds"
    if Action.SPLIT in PLAYS.get(code, [Action.SPLIT]) and not row.startswith("pair"):
        raise InvalidValueError(f"{where} says {text}, but {row} is not a pair")
    return code


def _surrender_code(text: str, where: str) -> str:
    code = labels.BARE_SURRENDER if text.lower() in ("y", "yes") else labels.read_code(text)
    if not code or code[0] not in (labels.BARE_SURRENDER, labels.NO_SPLIT):
        raise InvalidValueError(
            f"{where} says {quoted(text)} in a table of surrenders: write Y, N or nothing"
        )
    return code


def _completed(written: Cells, surrenders: Cells, columns: Sequence[Column]) -> Cells:
    named = {row for row, _ in written}
    obvious = dict(_OBVIOUS)
    if named.isdisjoint(PAIR_ROWS):
        obvious |= dict.fromkeys(PAIR_ROWS, labels.NO_SPLIT)
    for code, rows in _OBVIOUS_AT_AN_END:
        for row in rows:
            if row in named:
                break
            obvious[row] = code
    if columns != UP_CARDS:
        obvious = {row: obvious[row] for row in obvious.keys() - _MAY_HIT_AGAINST_A_TOTAL}
    cells = {Cell(row, each): obvious[row] for row in obvious.keys() - named for each in columns}
    cells |= {cell: code for cell, code in written.items() if cell.row not in labels.NEVER_HELD}
    if missing := [row for row in ROWS if row not in named and row not in obvious]:
        raise InvalidValueError(f"the chart has no row for {', '.join(missing)} (every column)")
    for row in (*ROWS, *(named | {row for row, _ in surrenders}) & set(EXTRA_ROWS)):
        for cell in (Cell(row, column) for column in columns):
            if cell not in cells:
                raise InvalidValueError(f"the chart has nothing for {_in_words(cell)}")
            if row.startswith("pair"):
                cells[cell] = _pair_code(cells, cell)
            if cell in surrenders:
                cells[cell] = _with_surrender(cells[cell], surrenders[cell], cell)
    return cells


def _pair_code(cells: Cells, cell: Cell) -> str:
    code, unsplit = cells[cell], cells[Cell(PAIR_ROWS[cell.row], cell.column)]
    if code == labels.SPLIT_IF_DOUBLING:
        return "Pd" if unsplit == "D" else f"P{unsplit[-1].lower()}"
    return unsplit if code == labels.NO_SPLIT else code


def _with_surrender(code: str, surrender: str, cell: Cell) -> str:
    if surrender == labels.NO_SPLIT and code[0] != "R":
        return code
    if code in _SURRENDER_OR and surrender in (labels.BARE_SURRENDER, _SURRENDER_OR[code]):
        return _SURRENDER_OR[code]
    raise InvalidValueError(
        f"{_in_words(cell)} is {code}, which does not go with "
        f"the {surrender} in the table of surrenders"
    )


def _in_words(cell: Cell) -> str:
    return f"{cell.row} against {column_label(cell.column)}"
