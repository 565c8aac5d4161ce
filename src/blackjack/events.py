"""What a table tells its views. An event holds only what a player may know."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from fractions import Fraction
from typing import Any, Self

from blackjack.cards import Card, format_cards
from blackjack.core.action import Action
from blackjack.core.chips import Chips
from blackjack.core.hand import Outcome
from blackjack.core.referee import Reason

__all__ = [
    "Acted",
    "BetPlaced",
    "CardDealt",
    "Event",
    "HoleCardShown",
    "RoundEnded",
    "Settled",
    "Shuffled",
    "SideBetPlaced",
    "SideBetSettled",
]


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened in a round. Later releases may add kinds of event, and fields."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, with the name of the class under "type"."""
        values = {each.name: plain(getattr(self, each.name)) for each in fields(self)}
        return {"type": type(self).__name__, **values}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Events never change, so copies of a table can share them.


@dataclass(frozen=True, kw_only=True)
class Shuffled(Event):
    """The round starts from a fresh shoe or, in mid-round, goes on from the shuffled discards."""


@dataclass(frozen=True, kw_only=True)
class BetPlaced(Event):
    """A seat plays this round. A double, a split or insurance is told as `Acted`."""

    seat: int
    amount: int


@dataclass(frozen=True, kw_only=True)
class CardDealt(Event):
    """`seat` is `None` for the dealer, whose `hand` is 0. `card` is `None` if it is face down."""

    seat: int | None
    hand: int
    card: Card | None


@dataclass(frozen=True, kw_only=True)
class HoleCardShown(Event):
    """The dealer turns the card that was dealt face down."""

    card: Card


@dataclass(frozen=True, kw_only=True)
class Acted(Event):
    """A player's choice. A split moves the second card to a new hand at `hand + 1`."""

    seat: int
    hand: int
    action: Action
    cost: Chips = field(default=0, compare=False)
    """What it takes from the account: for a double, a split or insurance, unless that is free."""


@dataclass(frozen=True, kw_only=True)
class Settled(Event):
    """A stake comes back with `net` added. `hand` and `outcome` are `None` for insurance."""

    seat: int
    hand: int | None
    outcome: Outcome | None
    net: Chips
    reason: Reason
    line: str | None = field(default=None, compare=False)
    """The bonus that was paid, if one was."""
    returned: Chips = field(default=0, compare=False)
    """What goes back to the account."""


@dataclass(frozen=True, kw_only=True)
class SideBetPlaced(Event):
    """A seat that plays this round has also placed one of the table's side bets."""

    seat: int
    name: str
    amount: int


@dataclass(frozen=True, kw_only=True)
class SideBetSettled(Event):
    """A side bet comes back with `net` added. `line` is the one that paid, if any did."""

    seat: int
    name: str
    net: Chips
    line: str | None
    returned: Chips = field(default=0, compare=False)
    """What goes back to the account."""


@dataclass(frozen=True, kw_only=True)
class RoundEnded(Event):
    """Every stake is settled, and the table is ready for the next deal."""


def plain(value: object) -> object:
    """Chips that are not whole stay exact, as text that `Fraction` reads.

    >>> plain((Fraction(15, 2), 5, None))
    ['15/2', 5, None]
    """
    match value:
        case Card():
            return format_cards([value])
        case Fraction() | StrEnum():
            return str(value)
        case tuple():
            return [plain(part) for part in value]
    return value
