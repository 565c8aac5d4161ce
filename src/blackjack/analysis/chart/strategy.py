"""A strategy chart: what to do with each total or pair, against what the dealer shows."""

import os
from collections.abc import Mapping
from typing import Any

from blackjack.analysis.card_points import dealer_has_finished, example
from blackjack.analysis.chart import reading
from blackjack.analysis.chart.cells import (
    AFTER_A_DOUBLE,
    DEALER_21,
    DEALER_TOTALS,
    DOUBLED_ROWS,
    EXTRA_ROWS,
    FREE_ROWS,
    INSURANCE_CELL,
    NEEDS_DOUBLE_AFTER_SPLIT,
    PAIR_ROWS,
    PLAYS,
    ROWS,
    SIZED_ROWS,
    UP_CARDS,
    Cell,
    Cells,
    Column,
    column_for,
    column_label,
    doubled_row,
    free_row,
    pair_row,
    sized_row,
    total_row,
)
from blackjack.analysis.chart.labels import d_means_hit, standing_beats_hitting
from blackjack.analysis.decision import Decision
from blackjack.core import referee
from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError, quoted
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.plumbing.files import checked_path
from blackjack.rules import Rules


class Chart:
    """Get one from `solve(rules).chart` or `Chart.read(path)`. It never takes insurance.

    `chart["hard 16", "T"]` is a cell's code, such as `"Rh"`: surrender, or else hit. Where
    the number of cards changes the play, there are further rows such as `"hard 12 with 4 cards"`.
    Some games also have rows such as `"free hard 12"` for a free hand, and `"doubled 12"`. Where
    both of the dealer's cards are up, a column is their total: `chart["hard 16", "soft 13"]`.
    """

    def __init__(self, cells: Mapping[Any, str]) -> None:
        self._cells = _checked(cells)
        self._rows = tuple(dict.fromkeys(row for row, _ in self._cells))
        self._columns = tuple(dict.fromkeys(column for _, column in self._cells))

    @property
    def rows(self) -> tuple[str, ...]:
        """The hard totals, the soft totals, the pairs, and then any further rows."""
        return self._rows

    @property
    def columns(self) -> tuple[int | str, ...]:
        """The points of each up card, with 1 for an ace; or else the dealer's totals, as text."""
        return self._columns

    @property
    def largest_size(self) -> int:
        """The most cards that any row names, or 2."""
        return max((SIZED_ROWS[row][1] for row in self._rows if row in SIZED_ROWS), default=2)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Chart":
        """Load a chart from text or a workbook, laid out in any of the usual ways."""
        return cls(reading.read_file(checked_path(path, "a chart is")))

    def to_csv(self) -> str:
        """The chart in a form that `read` loads again."""
        codes = dict(self._cells)
        if not d_means_hit(self._rows, codes.values()):
            codes |= {at: "Dh" for at in codes if codes[at] == "D" and standing_beats_hitting(at)}
        lines = [["hand", *map(column_label, self._columns)]]
        lines += [[row, *(codes[Cell(row, each)] for each in self._columns)] for row in self._rows]
        return "".join(",".join(line) + "\n" for line in lines)

    def action(self, view: TableView) -> Action:
        """What the chart does with the hand whose turn it is."""
        decision = Decision.at(view)  # This comes first, since it checks the view.
        return choose(self, view.rules, decision)

    def __getitem__(self, cell: tuple[str, str | int]) -> str:
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise InvalidValueError(
                f"a cell is a hand and what the dealer shows, not {quoted(cell)}"
            )
        row, column = reading.read_cell_name(*cell, by_totals=self._columns != UP_CARDS)
        return self._code(Cell(row, self._own(column)))

    def _own(self, column: Column) -> Column:
        """The one of its columns by which it plays against this."""
        if column in self._columns:
            return column
        if self._columns == UP_CARDS:
            raise InvalidValueError(
                "this chart has a column for each up card, but the dealer does not show just one: "
                "under hole_card_up, a chart needs a column for each of the dealer's totals"
            )
        if column != DEALER_21:
            raise InvalidValueError(
                "this chart has a column for each of the dealer's totals, so it needs hole_card_up"
            )
        return "hard 20"

    def _code(self, cell: Cell) -> str:
        if cell in self._cells or cell.row in DOUBLED_ROWS:
            return self._cells.get(cell, "S")
        return self._cells[Cell(FREE_ROWS.get(cell.row) or SIZED_ROWS[cell.row][0], cell.column)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chart) and self._cells == other._cells

    def __hash__(self) -> int:
        return hash(tuple(self._cells.values()))

    def __str__(self) -> str:
        lines = (line.split(",") for line in self.to_csv().splitlines())
        width = max(8, *map(len, self._rows))
        return "\n".join(
            f"{row:<{width}}" + "".join(f"{code:>3}" for code in codes) for row, *codes in lines
        )

    def __repr__(self) -> str:
        return "<Chart: print it to see its cells>"


def as_rows(chart: Chart) -> dict[str, dict[str, str]]:
    return {
        row: {column_label(each): chart._code(Cell(row, each)) for each in chart.columns}
        for row in chart.rows
    }


def leaves_out_pairs(chart: Chart, rules: Rules) -> bool:
    """Whether it plays every pair by its total, though the rules allow splitting."""
    return rules.max_hands > 1 and all(
        chart[pair, column] == chart[total, column]
        for pair, total in PAIR_ROWS.items()
        for column in chart.columns
    )


def choose(chart: Chart, rules: Rules, decision: Decision) -> Action:
    """`Chart.action`, for those who have a decision but no table."""
    if decision.is_insurance:
        return Action.DECLINE
    if decision.hand.is_doubled and decision.hand.free_stake:
        # The rows for a rescue are for the player's own chips, which have twice as much to lose.
        is_lost = Action.SURRENDER in decision.legal and _has_lost(rules, decision)
        return Action.SURRENDER if is_lost else Action.STAND
    for cell in _cells_of(chart, decision):
        code = chart._code(cell)
        actions = PLAYS[code]
        if code in NEEDS_DOUBLE_AFTER_SPLIT and not rules.double_after_split:
            actions = actions[1:]
        for action in actions:
            if action in decision.legal:
                return action
    return Action.STAND


def _has_lost(rules: Rules, decision: Decision) -> bool:
    if not dealer_has_finished(rules, decision.shown):
        return False
    hand, dealer = decision.hand, example(*decision.shown)
    return referee.settle(rules, hand, dealer, hand.stake).net < 0


def cell_of(chart: Chart, decision: Decision) -> Cell:
    """A pair whose own row has no legal play is looked up by its total."""
    if decision.is_insurance:
        return INSURANCE_CELL
    first, *others = _cells_of(chart, decision)
    return (
        others[0]
        if others and set(PLAYS[chart._cells[first]]).isdisjoint(decision.legal)
        else first
    )


def _cells_of(chart: Chart, decision: Decision) -> list[Cell]:
    """A free pair's own row says only whether to split it."""
    hand, column = decision.hand, chart._own(column_for(decision.shown))
    if hand.is_doubled:
        return [Cell(doubled_row(hand), column)]
    cells = [Cell(row, column) for row in rows_of(chart, hand)]
    if hand.is_free and (free := Cell(free_row(hand), column)) in chart._cells:
        return [*(cell for cell in cells[:-1] if Action.SPLIT in PLAYS[chart._cells[cell]]), free]
    return cells


def rows_of(chart: Chart, hand: Hand) -> tuple[str, ...]:
    """The rows by which a hand is played: its pair's if it is one, and then its total's."""
    by_total = row_by_total(chart, hand)
    return (by_pair, by_total) if (by_pair := pair_row(hand)) else (by_total,)


def row_by_total(chart: Chart, hand: Hand) -> str:
    """The row for this total and number of cards if the chart has one, or else the total's."""
    return row if ((row := sized_row(hand)), chart.columns[0]) in chart._cells else total_row(hand)


def _checked(cells: Mapping[Any, str]) -> Cells:
    """The cells in the order of the chart's rows."""
    if not isinstance(cells, Mapping):
        raise InvalidValueError(
            f"a chart's cells are a dict, not {quoted(cells)}: for a file, use Chart.read"
        )
    heads = {cell[1] for cell in cells if isinstance(cell, tuple) and len(cell) == 2}
    columns: tuple[Column, ...] = UP_CARDS
    if not heads.isdisjoint(DEALER_TOTALS):
        columns = DEALER_TOTALS if DEALER_21 in heads else DEALER_TOTALS[:-1]
    for cell, code in cells.items():
        row, column = cell if isinstance(cell, tuple) and len(cell) == 2 else (None, None)
        if (row not in ROWS and row not in EXTRA_ROWS) or column not in columns:
            raise InvalidValueError(
                f"{quoted(cell)} is no cell: write one like ('hard 16', 10), with 1 for an ace, "
                "or else give every column as a dealer's total, such as 'hard 12'"
            )
        if not isinstance(code, str) or code not in PLAYS:
            raise InvalidValueError(
                f"{quoted(cell)} has the unknown code {quoted(code)}: use {', '.join(PLAYS)}"
            )
        if Action.SPLIT in PLAYS[code] and not str(row).startswith("pair"):
            raise InvalidValueError(f"{quoted(cell)} says {code}, but {row} is not a pair")
        if row in DOUBLED_ROWS and code not in AFTER_A_DOUBLE:
            raise InvalidValueError(f"{quoted(cell)} says {code}, but a doubled hand has S or Rs")
    named = {row for row, _ in cells}
    rows = [*ROWS, *(row for row in EXTRA_ROWS if row in named)]
    try:
        return {Cell(row, column): cells[row, column] for row in rows for column in columns}
    except KeyError as missing:
        raise InvalidValueError(f"the chart has no code for the cell {missing}") from None
