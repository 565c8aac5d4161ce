"""Index plays as they are written, such as "stand 16 v T", and the sets that have a name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from blackjack.analysis.chart.cells import INSURANCE_CELL, Cell, column_label
from blackjack.analysis.chart.reading import read_cell_name
from blackjack.errors import InvalidValueError, quoted
from blackjack.events import Action

ILLUSTRIOUS_18: Mapping[str, int] = MappingProxyType(
    {
        "insure": 3,
        "stand 16 v T": 0,
        "stand 15 v T": 4,
        "stand 16 v 9": 5,
        "stand 13 v 2": -1,
        "stand 13 v 3": -2,
        "stand 12 v 2": 3,
        "stand 12 v 3": 2,
        "stand 12 v 4": 0,
        "stand 12 v 5": -2,
        "stand 12 v 6": -1,
        "double 11 v A": 1,
        "double 10 v T": 4,
        "double 10 v A": 4,
        "double 9 v 2": 1,
        "double 9 v 7": 3,
        "split TT v 5": 5,
        "split TT v 6": 4,
    }
)
"""The 18 best-known index plays, for Hi-Lo with several decks, S17 and a peek."""
FAB_4: Mapping[str, int] = MappingProxyType(
    {"surrender 14 v T": 3, "surrender 15 v T": 0, "surrender 15 v 9": 2, "surrender 15 v A": 1}
)
"""The four surrenders that go with them."""
NAMED_INDEXES = {"illustrious-18": ILLUSTRIOUS_18, "fab-4": FAB_4}


class Play(NamedTuple):
    action: Action
    cell: Cell

    def __str__(self) -> str:
        if self.action is Action.INSURE:
            return "insure"
        hand = re.sub(r"pair (.)", r"\1\1", self.cell.row).removeprefix("hard ")
        return f"{self.action} {hand} v {column_label(self.cell.column)}"


INSURANCE = Play(Action.INSURE, INSURANCE_CELL)


class Index(NamedTuple):
    """A play is made at or above its count, or else, if `is_below`, under it."""

    count: int  # type: ignore[assignment]
    is_below: bool = False

    def holds_at(self, count: int) -> bool:
        return count < self.count if self.is_below else count >= self.count


@dataclass(frozen=True, kw_only=True)
class IndexPlay:
    """`Counting(indexes={each.play: each.index for each in plays})` makes these plays."""

    play: str
    index: int
    worth: float
    """What it adds to the plays ranked before it, in base bets per round."""


def play_name(play: Play, index: Index) -> str:
    """The key of the play in `Counting.indexes`."""
    return f"{play} below" if index.is_below else str(play)


def read_play(text: object) -> tuple[Play, bool]:
    """The play, and whether it is made below its count."""
    words = " ".join(text.lower().split()) if isinstance(text, str) else ""
    words, is_below = words.removesuffix(" below"), words.endswith(" below")
    if words in ("insure", "insurance"):
        return INSURANCE, is_below
    parts = re.fullmatch(r"(stand|double|split|surrender) (.{1,30}?) ?vs?\.? ?(\w+)", words)
    if not parts:
        raise InvalidValueError(
            f"{quoted(text)} is no index play: write 'insure', or stand, double, split or "
            "surrender with a hand and an up card, as in 'stand 16 v T'"
        )
    action, cell = Action(parts[1]), read_cell_name(parts[2], parts[3])
    if action is Action.SPLIT and not cell.row.startswith("pair"):
        raise InvalidValueError(f"{quoted(text)} splits {cell.row}, which is not a pair")
    return Play(action, cell), is_below
