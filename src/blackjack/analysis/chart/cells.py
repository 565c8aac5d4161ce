"""The rows, columns and codes of a strategy chart."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from blackjack.analysis.card_points import example, symbol
from blackjack.core.referee import Shown
from blackjack.events import Action
from blackjack.hand import Hand


def row_of_total(total: int, is_soft: bool) -> str:
    return f"{'soft' if is_soft else 'hard'} {total}"


def row_of_pair(points: int) -> str:
    return f"pair {symbol(points)}"


def row_with_size(row: str, size: int) -> str:
    return f"{row} with {size} cards"


Column = int | str
"""The points of the dealer's up card or, where both cards are up, their total: "hard 12"."""

UP_CARDS = (*range(2, 11), 1)
PAIR_ROWS = {
    row_of_pair(points): row_of_total(12 if points == 1 else 2 * points, is_soft=points == 1)
    for points in UP_CARDS
}
"""Each pair's row, with the row of its total."""
DEALER_TOTALS = (
    *(row_of_total(total, is_soft=False) for total in range(4, 21)),
    *(row_of_total(total, is_soft=True) for total in range(12, 22)),
)
DEALER_21 = DEALER_TOTALS[-1]
"""A chart may lack this column, since a peek leaves nothing to choose. It then plays as for 20."""
ROWS = (
    *(row_of_total(total, is_soft=False) for total in range(4, 22)),
    *(row_of_total(total, is_soft=True) for total in range(12, 22)),
    *PAIR_ROWS,
)
SIZED_ROWS = {
    row_with_size(row, size): (row, size)
    for size in range(3, 22)
    for row in ROWS
    if not row.startswith("pair")
}
"""The rows that a chart may add, each with the total's row and the exact number of cards."""
FREE_ROWS = {f"free {row}": row for row in ROWS if not row.startswith("pair")}
"""Those for a free hand, each with the row that is played in a chart without it."""
DOUBLED_ROWS = {f"doubled {total}": total for total in range(4, 22)}
"""Those that say when to rescue a double. A chart without one stands."""
EXTRA_ROWS = (*SIZED_ROWS, *FREE_ROWS, *DOUBLED_ROWS)
AFTER_A_DOUBLE = ("S", "Rs")

PLAYS: dict[str, tuple[Action, ...]] = {
    "H": (Action.HIT,),
    "S": (Action.STAND,),
    "D": (Action.DOUBLE, Action.HIT),
    "Ds": (Action.DOUBLE, Action.STAND),
    "P": (Action.SPLIT,),
    "Ph": (Action.SPLIT, Action.HIT),
    "Ps": (Action.SPLIT, Action.STAND),
    "Pd": (Action.SPLIT, Action.DOUBLE, Action.HIT),
    "Rh": (Action.SURRENDER, Action.HIT),
    "Rs": (Action.SURRENDER, Action.STAND),
    "Rp": (Action.SURRENDER, Action.SPLIT),
}
"""The first legal action is played. A pair that finds none is played by its total."""

NEEDS_DOUBLE_AFTER_SPLIT = ("Ph", "Ps", "Pd")
"""As on printed charts, these split only where the rules allow doubling afterwards."""


INSURANCE_ROW = "insurance"

_CODES = {actions: code for code, actions in PLAYS.items()}


class Cell(NamedTuple):
    """A place on a chart. Insurance counts as one more."""

    row: str
    column: Column

    def __str__(self) -> str:
        return f"{self.row} v {column_label(self.column)}"


Cells = dict[Cell, str]
"""A code from `PLAYS` for each cell."""

INSURANCE_CELL = Cell(INSURANCE_ROW, 1)


def code_of(*actions: Action) -> str:
    """The code that plays the first legal one of these."""
    return _CODES[tuple(dict.fromkeys(actions))]


@lru_cache
def column_for(shown: Shown) -> Column:
    return shown[0] if len(shown) == 1 else total_row(example(*shown))


def column_label(column: Column) -> str:
    """As at the head of a chart: "T" for an up card, and "12" or "A6" for a total."""
    if isinstance(column, int):
        return symbol(column)
    kind, total = column.split()
    return total if kind == "hard" else f"A{symbol(int(total) - 11)}"


def column_groups(columns: Collection[Column]) -> list[tuple[Column, ...]]:
    """A chart is shown as a table for each group, so that it fits a phone."""
    groups = UP_CARDS, DEALER_TOTALS[:8], DEALER_TOTALS[8:17], DEALER_TOTALS[17:]
    kept = (tuple(each for each in columns if each in group) for group in groups)
    return list(filter(None, kept))


def total_row(hand: Hand) -> str:
    return row_of_total(hand.total, hand.is_soft)


def sized_row(hand: Hand) -> str:
    return row_with_size(total_row(hand), len(hand.cards))


def pair_row(hand: Hand) -> str | None:
    return row_of_pair(hand.cards[0].value.points) if hand.is_pair else None


def free_row(hand: Hand) -> str:
    return f"free {total_row(hand)}"


def doubled_row(hand: Hand) -> str:
    return f"doubled {hand.total}"
