"""The house rules of a table, and the sets of them that have a name."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cache
from typing import Any, Literal, Self, TypedDict, Unpack, get_args

from blackjack.chips import Odds, format_odds, read_odds
from blackjack.errors import (
    InvalidValueError,
    checked_name,
    errors_at,
    quoted,
    unknown,
    whole_number,
)
from blackjack.paytables import Paytable, SideBet, read_paytable, read_side_bets
from blackjack.plumbing.files import checked_path
from blackjack.rule_text import format_rule, read_rules_file

DealOrder = Literal["casino", "hole-first", "dealer-first"]
Tie = Literal["push", "lose", "win"]

MAX_DECKS = 1000
MAX_HANDS = 4
_HARD_TOTALS = range(4, 22)
_NO_BONUSES = Paytable({})


class RuleChanges(TypedDict, total=False):
    """The keywords of `Rules` and `Rules.preset`, with every form that each may be given in."""

    name: str | None
    decks: int
    penetration: float | Fraction
    deal_order: DealOrder
    dealer_stands_on: int
    dealer_hits_soft: bool
    dealer_peeks: bool
    blackjack_payout: Odds | None
    double: str
    double_after_split: bool
    max_hands: int
    resplit_aces: bool
    hit_split_aces: bool
    surrender: bool
    insurance: bool
    max_cards: int | None
    auto_stand: bool
    show_hole_on_bust: bool
    charlie: int | None
    dealer_22_pushes: bool
    double_any_cards: bool
    surrender_against_ace: bool
    original_bets_only: bool
    min_bet: int
    max_bet: int | None
    side_bets: Sequence[SideBet | str | Mapping[str, Any]] | None
    bonuses: Mapping[str, Odds] | None
    spanish_decks: bool
    player_21_wins: bool
    double_rescue: bool
    free_double: str
    free_split: bool
    whole_chips: bool
    dealer_blackjack_is_21: bool
    ties: Tie
    blackjack_ties: Tie
    double_for_less: bool
    hole_card_up: bool


@dataclass(frozen=True, kw_only=True, slots=True, init=False, repr=False)
class Rules:
    """A checked, frozen set of house rules. `Rules()` is the preset `casino`.

    Give any of the fields below as keywords, as in `Rules(decks=2, blackjack_payout="6:5")`.
    """

    name: str | None = None
    """What the game is called in menus, titles and reports. It changes no play."""
    decks: int = 6
    """How many the shoe holds, from 1 to 1,000."""
    penetration: float = 0.75
    """Reshuffle before a deal once this share of the shoe is dealt; 0 is every round."""
    deal_order: DealOrder = "casino"
    """With "hole-first" the dealer's first card is face down. "dealer-first" gives the
    dealer two cards before any seat."""
    dealer_stands_on: int = 17
    """The dealer draws below this total; from 12 to 21."""
    dealer_hits_soft: bool = False
    """The dealer draws on a soft total equal to `dealer_stands_on` (H17)."""
    dealer_peeks: bool = True
    """A dealer's blackjack ends the round before anyone plays. Needs a `blackjack_payout`."""
    blackjack_payout: Fraction | None = Fraction(3, 2)
    """`None` makes a blackjack just 21."""
    double: str = "any"
    """The hands that may double: "any", "never", or a range of hard totals such as "9-11"."""
    double_after_split: bool = True
    """A split hand may double."""
    max_hands: int = 4
    """Per seat, from 1 to 4; 1 forbids splitting."""
    resplit_aces: bool = False
    """A split ace that draws another ace may split again."""
    hit_split_aces: bool = False
    """A split ace plays on, and does not stop at one card."""
    surrender: bool = False
    """Late if the dealer peeks, and otherwise early."""
    insurance: bool = True
    """It is offered when the dealer shows an ace."""
    max_cards: int | None = None
    """Per hand, the dealer's too; from 3."""
    auto_stand: bool = True
    """A hand at 21 or at `max_cards` stands by itself."""
    show_hole_on_bust: bool = True
    """The dealer turns the hole card even if every hand is bust."""
    charlie: int | None = None
    """A hand that reaches this many cards unbust wins, except against a paid blackjack; from 3."""
    dealer_22_pushes: bool = False
    """A dealer's 22 ties with every hand that waits for the dealer."""
    double_any_cards: bool = False
    """A hand of three or more cards may double too."""
    surrender_against_ace: bool = True
    """Turn it off to allow `surrender` against every up card but an ace."""
    original_bets_only: bool = False
    """A dealer's paid blackjack takes only a seat's first bet, and returns doubles and splits."""
    min_bet: int = 1
    """Of a seat's first bet. A bet of 0 still sits out."""
    max_bet: int | None = None
    """Of a seat's first bet, and of each side bet."""
    side_bets: tuple[SideBet, ...] = ()
    """Those on offer. A built-in one may be given by its name."""
    bonuses: Paytable = _NO_BONUSES
    """An undoubled hand that wins is paid the best of its usual odds and these lines."""
    spanish_decks: bool = False
    """A deck has 48 cards: the tens are left out, and the court cards stay."""
    player_21_wins: bool = False
    """A hand of 21 stands by itself, and wins whatever the dealer holds."""
    double_rescue: bool = False
    """A doubled hand may be surrendered once it has its card."""
    free_double: str = "never"
    """The two-card hands whose double the house puts up, given as for `double`."""
    free_split: bool = False
    """The house puts up the bet for a split, except of ten-point cards."""
    whole_chips: bool = False
    """Accounts are whole numbers. Payouts, a surrender's return and insurance are rounded down."""
    dealer_blackjack_is_21: bool = False
    """A dealer's blackjack is just 21, except against a player's. It cannot go with a peek."""
    ties: Tie = "push"
    """What becomes of a hand whose total equals the dealer's, unless it is a paid blackjack."""
    blackjack_ties: Tie = "push"
    """Likewise for two paid blackjacks. A win is paid the `blackjack_payout`."""
    double_for_less: bool = False
    """A seat that has some chips, but not a whole bet, may double for all that it has."""
    hole_card_up: bool = False
    """Both of the dealer's cards are dealt face up, and no insurance is offered."""

    def __init__(self, **changes: Unpack[RuleChanges]) -> None:
        for name, value in (_DEFAULTS | changes).items():
            if name not in _DEFAULTS:
                raise unknown("rule", name, _DEFAULTS)
            object.__setattr__(self, name, value)
        self.__post_init__()

    def __post_init__(self) -> None:
        for name in _DEFAULTS:
            object.__setattr__(self, name, _checked(name, getattr(self, name)))
        if self.dealer_peeks and self.blackjack_payout is None:
            raise InvalidValueError(
                "dealer_peeks needs a blackjack_payout: give one, or turn dealer_peeks off"
            )
        if self.dealer_peeks and self.dealer_blackjack_is_21:
            raise InvalidValueError(
                "dealer_blackjack_is_21 cannot go with a peek: turn dealer_peeks off"
            )
        if self.hole_card_up and not self.surrender_against_ace:
            raise InvalidValueError(
                "hole_card_up cannot go with surrender_against_ace=false: there is no one up card"
            )
        if self.max_bet is not None and self.max_bet < self.min_bet:
            raise InvalidValueError(f"max_bet is {self.max_bet}, below the min_bet {self.min_bet}")

    @classmethod
    def preset(cls, name: str, /, **changes: Unpack[RuleChanges]) -> Self:
        """The named rules, with any changes.

        >>> print(Rules.preset("european", decks=8, blackjack_payout="6:5"))
        european with decks=8, blackjack_payout=6:5
        """
        if not isinstance(name, str) or name not in PRESETS:
            raise unknown("preset", name, PRESETS)
        return cls(**PRESETS[name] | changes)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """The rules in a TOML file, such as the option `--rules` takes."""
        preset, changes = read_rules_file(checked_path(path, "rules are"), RULE_TYPES)
        with errors_at(path):
            return cls.preset(preset, **changes)

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`. `Rules(**plain)` reads it back."""
        payout, share = self.blackjack_payout, self.penetration
        return {name: getattr(self, name) for name in _DEFAULTS} | {
            "blackjack_payout": payout and format_odds(payout),
            # Other languages write 1.0 back as 1, which would spoil a save's checksum.
            "penetration": int(share) if share in (0, 1) else share,
            "side_bets": [bet.as_dict() for bet in self.side_bets],
            "bonuses": self.bonuses.as_dict(),
        }

    def __str__(self) -> str:
        return self.name or described(self)

    def __repr__(self) -> str:
        preset, plain = _nearest_preset(self), self.as_dict()
        changes = "".join(f", {name}={plain[name]!r}" for name in changed(self, preset))
        return f"{type(self).__name__}.preset({preset!r}{changes})"


_DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Rules)}
RULE_TYPES = {field.name: field.type for field in fields(Rules)}

_CLASSROOM: RuleChanges = {
    "decks": 1,
    "dealer_peeks": False,
    "blackjack_payout": None,
    "double": "never",
    "double_after_split": False,
    "max_hands": 1,
    "insurance": False,
}

PRESETS: dict[str, RuleChanges] = {
    "casino": {},
    "umd": {
        **_CLASSROOM,
        "penetration": 0,
        "deal_order": "hole-first",
        "dealer_stands_on": 16,
        "auto_stand": False,
        "show_hole_on_bust": False,
    },
    "unc": {**_CLASSROOM, "penetration": 1, "deal_order": "dealer-first", "max_cards": 5},
    "european": {"dealer_peeks": False, "double": "9-11", "max_hands": 2},
    "atlantic-city": {"decks": 8, "surrender": True},
    "downtown": {"decks": 2, "dealer_hits_soft": True},
    "single-deck": {
        "decks": 1,
        "penetration": 0.5,
        "dealer_hits_soft": True,
        "blackjack_payout": Fraction(6, 5),
    },
    "spanish-21": {
        "resplit_aces": True,
        "hit_split_aces": True,
        "surrender": True,
        "double_any_cards": True,
        "bonuses": {
            **dict.fromkeys(("5-card 21", "6-7-8", "7-7-7"), Fraction(3, 2)),
            **dict.fromkeys(("6-card 21", "6-7-8 suited", "7-7-7 suited"), 2),
            **dict.fromkeys(("7-card 21", "6-7-8 spades", "7-7-7 spades"), 3),
        },
        "spanish_decks": True,
        "player_21_wins": True,
        "double_rescue": True,
    },
    "free-bet": {
        "dealer_hits_soft": True,
        "resplit_aces": True,
        "dealer_22_pushes": True,
        "free_double": "9-11",
        "free_split": True,
    },
    "double-exposure": {
        "decks": 8,
        "blackjack_payout": 1,
        "double": "9-11",
        "max_hands": 2,
        "ties": "lose",
        "blackjack_ties": "win",
        "hole_card_up": True,
    },
    "sutton-barto": {
        **_CLASSROOM,
        "decks": MAX_DECKS,
        "penetration": 0,
        "blackjack_payout": 1,
        "auto_stand": False,
        "dealer_blackjack_is_21": True,
    },
}


def changed(rules: Rules, preset: str = "casino") -> list[str]:
    """The names of the rules that differ from the preset's."""
    usual = _DEFAULTS | PRESETS[preset]
    return [name for name in _DEFAULTS if getattr(rules, name) != usual[name]]


def unnamed(rules: Rules) -> Rules:
    """Two sets of rules are one game if they are equal without their names."""
    return rules if rules.name is None else replace(rules, name=None)


def described(rules: Rules) -> str:
    """The nearest preset and what differs from it, whatever the game is called."""
    preset = _nearest_preset(rules)
    differing = (name for name in changed(rules, preset) if name != "name")
    changes = ", ".join(f"{name}={format_rule(getattr(rules, name))}" for name in differing)
    return f"{preset} with {changes}" if changes else preset


def _nearest_preset(rules: Rules) -> str:
    """No game is a Spanish 21 without Spanish decks, or a Double Exposure with a hole card."""
    lacking = [name for name in ("spanish_decks", "hole_card_up") if not getattr(rules, name)]
    fitting = (preset for preset, changes in PRESETS.items() if changes.keys().isdisjoint(lacking))
    return min(fitting, key=lambda preset: len(changed(rules, preset)))


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise InvalidValueError(
            f"rules must be a Rules, such as Rules.preset('casino'), not {quoted(rules)}"
        )
    return rules


def _checked(name: str, value: Any) -> object:
    match name:
        case "name":
            return None if value is None else checked_name("a game's name", value)
        case "decks":
            return whole_number(name, value, 1, MAX_DECKS)
        case "dealer_stands_on":
            return whole_number(name, value, 12, 21)
        case "max_hands":
            return whole_number(name, value, 1, MAX_HANDS)
        case "max_cards" | "charlie":
            return None if value is None else whole_number(name, value, 3)
        case "blackjack_payout":
            return None if value is None else read_odds(name, value, otherwise="none, or ")
        case "min_bet" | "max_bet":
            return None if value is None and name == "max_bet" else whole_number(name, value, 1)
        case "side_bets":
            return () if value is None else read_side_bets(value)
        case "bonuses":
            with errors_at(name):
                return _NO_BONUSES if value is None else read_paytable(value, "bonus")
        case "penetration":
            return _share(value)
        case "deal_order":
            return _one_of(get_args(DealOrder), name, value)
        case "ties" | "blackjack_ties":
            return _one_of(get_args(Tie), name, value)
        case "double" | "free_double":
            return _doubling(name, value)
    if not isinstance(value, bool):
        raise InvalidValueError(f"{name} must be true or false, not {quoted(value)}")
    return value


def _one_of(choices: tuple[str, ...], name: str, value: object) -> object:
    if value not in choices:
        raise unknown(name, value, choices)
    return value


@cache
def hard_totals(doubling: str) -> range:
    """Those in a value of `double` or `free_double`. Only "any" has soft totals too."""
    if doubling in ("any", "never"):
        return _HARD_TOTALS if doubling == "any" else range(0)
    lowest, highest = map(int, doubling.split("-"))
    return range(lowest, highest + 1)


def _doubling(name: str, value: object) -> object:
    if value in ("any", "never"):
        return value
    text = str(value) if isinstance(value, str) or value in _HARD_TOTALS else ""
    if ends := re.fullmatch(r"([0-9]{1,2})(?: ?(?:-|to) ?([0-9]{1,2}))?", text):
        lowest, highest = int(ends[1]), int(ends[2] or ends[1])
        if lowest in _HARD_TOTALS and highest in _HARD_TOTALS and lowest <= highest:
            return f"{lowest}-{highest}"
    raise InvalidValueError(
        f"{name} must be any, never, or a range of hard totals from 4 to 21, such as 9-11, "
        f"not {quoted(value)}"
    )


def _share(value: object) -> float:
    if isinstance(value, int | float | Fraction) and type(value) is not bool and 0 <= value <= 1:
        return float(value)
    raise InvalidValueError(f"penetration must be a number from 0 to 1, not {quoted(value)}")
