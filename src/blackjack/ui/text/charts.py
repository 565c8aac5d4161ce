"""Hands and plays as a chart has them. A site's first screen does without this module."""

from collections.abc import Collection

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart.cells import (
    DOUBLED_ROWS,
    FREE_ROWS,
    INSURANCE_ROW,
    PLAYS,
    SIZED_ROWS,
    Cell,
    Column,
    column_label,
    row_of_pair,
    total_row,
)
from blackjack.core.view import with_digits
from blackjack.hand import Hand
from blackjack.ui.text.words import a_dealers


def hand_total(hand: Hand) -> str:
    return total_row(hand).removeprefix("hard ")


def hands_of(cell: Cell) -> str:
    """As in "hard 16 against a 10"."""
    if cell.row == INSURANCE_ROW:
        return "the offer of insurance"
    pairs = {row_of_pair(n): f"a pair of {'ace' if n == 1 else n}s" for n in POINTS}
    if cell.row in FREE_ROWS:
        return f"{FREE_ROWS[cell.row]} on the house's chips, against {a_dealers(cell.column)}"
    hands = f"a {cell.row}" if cell.row in DOUBLED_ROWS else pairs.get(cell.row, cell.row)
    return f"{hands} against {a_dealers(cell.column)}"


def heading_of(column: Column) -> str:
    """As at the head of a chart's column on the screen."""
    return with_digits(column_label(column))


def row_label(row: str) -> str:
    """As at the side of a chart's section: "16", "10,10" or, among numbers of cards, "soft 18"."""
    if row in SIZED_ROWS:
        return SIZED_ROWS[row][0].removeprefix("hard ")
    if row in FREE_ROWS:
        return FREE_ROWS[row].removeprefix("hard ")
    kind, label = row.split()
    return f"{with_digits(label)},{with_digits(label)}" if kind == "pair" else label


def meaning_of_codes(codes: Collection[str]) -> dict[str, str]:
    """What these codes of a chart mean."""
    return {code: ", else ".join(plays) for code, plays in PLAYS.items() if code in codes}
