"""Side bets: what one is, the built-in ones, and one that a seat has placed."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, get_args

from blackjack.core.chips import Chips, format_odds
from blackjack.core.paytable import Paytable, read_paytable
from blackjack.errors import InvalidValueError, errors_at, quoted, unknown

On = Literal["hand", "hand+up", "dealer"]

MAX_SIDE_BETS = 20
_LONGEST_NAME = 60


@dataclass(frozen=True, init=False)
class SideBet:
    """A bet on a seat's first two cards, on those and the up card, or on the dealer's last hand.

    >>> print(SideBet("sevens", on="hand+up", pays={"7-7-7": 50, "21": "3:2"}))
    sevens on hand+up (7-7-7=50:1; 21=3:2)
    """

    name: str
    on: On
    pays: Paytable

    def __init__(self, name: str, on: On, pays: Mapping[str, Fraction | float | str]) -> None:
        is_text = isinstance(name, str) and name.isprintable() and name == name.strip() != ""
        if not is_text or len(name) > _LONGEST_NAME:
            raise InvalidValueError(
                f"a side bet's name is one line of at most {_LONGEST_NAME} printable characters, "
                f"with no space at either end, not {quoted(name)}"
            )
        with errors_at(f"the side bet {name!r}"):
            if on not in get_args(On):
                raise InvalidValueError(f"it is on hand, hand+up or dealer, not {quoted(on)}")
            if not (paytable := read_paytable(pays, on)):
                raise InvalidValueError("it has no line that pays")
        vars(self).update(name=name, on=on, pays=paytable)

    def __str__(self) -> str:
        if self.name in BUILT_IN and self == built_in(self.name):
            return self.name
        return f"{self.name} on {self.on} ({format_paytable(self.pays)})"


@dataclass(frozen=True, kw_only=True)
class PlacedBet:
    """A seat's side bet in this round. `net` is `None` until it is settled."""

    name: str
    amount: int
    net: Chips | None = None
    line: str | None = None
    """The line that paid, if one did."""


BUILT_IN: dict[str, tuple[On, dict[str, int | str]]] = {
    "perfect-pairs": ("hand", {"pair suited": 25, "pair coloured": 12, "pair": 6}),
    "21+3": ("hand+up", {"suited": 9, "straight": 9, "trips": 9}),
    "lucky-ladies": (
        "hand",
        {
            "Q-Q hearts against-blackjack": 1000,
            "Q-Q hearts": 125,
            "20 pair suited": 19,
            "20 suited": 9,
            "20": 4,
        },
    ),
    "royal-match": ("hand", {"K-Q suited": 25, "suited": "5:2"}),
    "lucky-lucky": (
        "hand+up",
        {
            "7-7-7 suited": 200,
            "6-7-8 suited": 100,
            "7-7-7": 50,
            "6-7-8": 30,
            "21 suited": 15,
            "21": 3,
            "20": 2,
            "19": 2,
        },
    ),
    "buster": (
        "dealer",
        {"bust": 2, "bust 5-card": 4, "bust 6-card": 12, "bust 7-card": 50, "bust 8-card": 250},
    ),
}


@cache
def built_in(name: str) -> SideBet:
    if name not in BUILT_IN:
        raise unknown("side bet", name, BUILT_IN)
    return SideBet(name, *BUILT_IN[name])


def read_side_bets(given: object) -> tuple[SideBet, ...]:
    if not isinstance(given, list | tuple):
        raise InvalidValueError(f'side_bets must be a list, such as ["21+3"], not {quoted(given)}')
    if len(given) > MAX_SIDE_BETS:
        raise InvalidValueError(f"a table offers at most {MAX_SIDE_BETS} side bets")
    bets = tuple(map(_side_bet, given))
    names = [bet.name for bet in bets]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InvalidValueError(f"two side bets are called {repeated[0]!r}")
    return bets


def format_paytable(pays: Paytable) -> str:
    return "; ".join(f"{line}={format_odds(odds)}" for line, odds in pays.items())


def plain_paytable(pays: Paytable) -> dict[str, str]:
    return {line: format_odds(odds) for line, odds in pays.items()}


def plain_side_bet(bet: SideBet) -> dict[str, Any]:
    return {"name": bet.name, "on": bet.on, "pays": plain_paytable(bet.pays)}


def _side_bet(given: object) -> SideBet:
    """Itself, a built-in one's name, or a table as in a file."""
    if isinstance(given, SideBet):
        return given
    if isinstance(given, str):
        return built_in(given)
    if not isinstance(given, Mapping):
        raise InvalidValueError(f"a side bet is a SideBet or a name, not {quoted(given)}")
    keys = ("name", "on", "pays")
    if strays := [key for key in given if key not in keys]:
        raise unknown("key of a side bet", strays[0], keys)
    if lacking := [key for key in keys if key not in given]:
        raise InvalidValueError(f"a side bet needs name, on and pays, and one lacks {lacking[0]}")
    return SideBet(**given)
