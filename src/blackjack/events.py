"""What a player can do, and the events in which a table tells its views what happened.

An event holds only what a player may know.
"""

import re
from dataclasses import dataclass, fields
from enum import StrEnum
from fractions import Fraction
from typing import Any, Self

from blackjack.cards import Card, format_cards
from blackjack.chips import Chips
from blackjack.errors import InvalidValueError, quoted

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


class Action(StrEnum):
    """What a player can do with a hand. `DECLINE` turns down insurance."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"

    @classmethod
    def parse(cls, text: str) -> "Action":
        """The action that a person has typed. All of the text must mean it: "don't hit" is refused.

        >>> Action.parse("Double Down!"), Action.parse("p")
        (<Action.DOUBLE: 'double'>, <Action.SPLIT: 'split'>)
        """
        words = _words_of(text) if isinstance(text, str) else []
        if action := _BY_PHRASE.get(" ".join(words)):
            return action
        named = {_BY_PHRASE[word] for word in words if word in _BY_PHRASE and word != "i"}
        fault = "names more than one action" if len(named) > 1 else "is not an action"
        choices = ", ".join(f"{action} ({key})" for action, key in ACTION_KEYS.items())
        raise InvalidValueError(f"{quoted(text)} {fault}: choose from {choices}")


ACTION_KEYS = {
    Action.HIT: "h",
    Action.STAND: "s",
    Action.DOUBLE: "x",
    Action.SPLIT: "p",
    Action.SURRENDER: "r",
    Action.INSURE: "i",
    Action.DECLINE: "n",
}

_OTHER_PHRASES = {
    Action.HIT: ("hit me", "twist"),
    Action.STAND: ("stay", "stick"),
    Action.DOUBLE: ("d", "dd", "double down", "doubledown"),
    Action.INSURE: ("insurance", "take insurance"),
    Action.DECLINE: ("no insurance", "decline insurance"),
}
_BY_PHRASE = {
    phrase: action
    for action in Action
    for phrase in (action.value, ACTION_KEYS[action], *_OTHER_PHRASES.get(action, ()))
}


def _words_of(text: str) -> list[str]:
    """A question mark stays, since "hit?" is no decision."""
    return [word for word in re.split(r"[\s!/.,_-]+", text.lower()) if word not in ("", "please")]


class Outcome(StrEnum):
    """How a player's hand ended."""

    BLACKJACK = "blackjack"
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"


class Reason(StrEnum):
    """Why a stake was settled as it was. New rules may bring new reasons."""

    HIGHER_TOTAL = "higher-total"
    LOWER_TOTAL = "lower-total"
    EQUAL_TOTAL = "equal-total"
    """The outcome is a push, unless the rule `ties` says otherwise."""
    BUST = "bust"
    DEALER_BUST = "dealer-bust"
    BLACKJACK = "blackjack"
    DEALER_BLACKJACK = "dealer-blackjack"
    BOTH_BLACKJACK = "both-blackjack"
    """Likewise, with the rule `blackjack_ties`."""
    SURRENDER = "surrender"
    CHARLIE = "charlie"
    DEALER_22 = "dealer-22"
    ORIGINAL_BET_ONLY = "original-bet-only"
    """The dealer has blackjack, and what was staked after the deal returns."""
    INSURANCE_WON = "insurance-won"
    INSURANCE_LOST = "insurance-lost"
    CALLED_OFF = "called-off"
    """No card was left to draw."""
    PLAYER_21 = "player-21"


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened in a round. Later releases may add kinds of event, and fields."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, with the name of the class under "type"."""
        return {"type": type(self).__name__, **plain_fields(self)}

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
    cost: Chips = 0
    """What it takes from the account: for a double, a split or insurance, unless that is free."""


@dataclass(frozen=True, kw_only=True)
class Settled(Event):
    """A stake comes back with `net` added. `hand` and `outcome` are `None` for insurance."""

    seat: int
    hand: int | None
    outcome: Outcome | None
    net: Chips
    reason: Reason
    line: str | None = None
    """The bonus that was paid, if one was."""
    returned: Chips = 0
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
    returned: Chips = 0
    """What goes back to the account."""


@dataclass(frozen=True, kw_only=True)
class RoundEnded(Event):
    """Every stake is settled, and the table is ready for the next deal."""


def plain_fields(record: Any) -> dict[str, Any]:
    return {each.name: plain(getattr(record, each.name)) for each in fields(record)}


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
    return value.as_dict() if hasattr(value, "as_dict") else value
