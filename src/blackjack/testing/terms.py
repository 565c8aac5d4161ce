"""The terms on which an engine is checked: its game, how strictly, and under which readings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

from blackjack.cards import CardSuit
from blackjack.core import referee
from blackjack.engine import BlackjackEngine
from blackjack.errors import InvalidValueError, quoted, unknown, whole_number
from blackjack.rules import DealOrder, Rules
from blackjack.testing.calls import Script

EITHER = "either"

# Where the wording of the course CMSC 132 is silent. The first choice is this library's.
READINGS = {
    "soft_16": ("stand", "hit", EITHER),
    "ace_king_queen": ("has-21", "blackjack", EITHER),
    "hole_after_bust": ("down", "up", EITHER),
    "deal_during_round": ("stake-lost", "stake-returned", EITHER),
    "getters": ("fresh-lists", EITHER),
}


NO_SUPPORTING_CLASSES, UNCHANGED_SUPPORT = "no_supporting_classes", "unchanged_support"
REQUIREMENTS = {
    "implements_engine": "The class Blackjack implements BlackjackEngine.",
    "array_list": "The deck is an ArrayList.",
    "collections_shuffle": "The deck is shuffled with Collections.shuffle.",
    NO_SUPPORTING_CLASSES: "The engine uses no class of your own, nested or not.",
    UNCHANGED_SUPPORT: "The support files stay as they were handed out.",
}


STANDING_TOTALS = range(15, 19)
# The kit's longest games then stay within Java's int.
_LARGEST_BET, _LARGEST_ACCOUNT = 10**5, 10**8
_UMD = Rules.preset("umd")


@dataclass(frozen=True, kw_only=True)
class Game:
    """What a teacher may change in the exercise of the course umd."""

    dealer_stands_on: int = _UMD.dealer_stands_on
    deal_order: DealOrder = _UMD.deal_order
    suit_order: tuple[CardSuit, ...] = tuple(CardSuit)
    initial_account: int = BlackjackEngine.INITIAL_ACCOUNT
    initial_bet: int = BlackjackEngine.INITIAL_BET

    @classmethod
    def read(cls, changes: Mapping[str, Any]) -> Self:
        """From a scheme's table `[game]`."""
        if not isinstance(changes, Mapping):
            raise InvalidValueError("a game is names with values, such as dealer_stands_on = 17")
        usual = cls().as_dict()
        for name in changes.keys() - usual.keys():
            raise unknown("setting of the game", name, usual)
        given = usual | dict(changes)
        lowest, *_, highest = STANDING_TOTALS
        total = whole_number("dealer_stands_on", given["dealer_stands_on"], lowest, highest)
        bet = whole_number("initial_bet", given["initial_bet"], 1, _LARGEST_BET)
        account = whole_number("initial_account", given["initial_account"], 1, _LARGEST_ACCOUNT)
        if account < 2 * bet:
            raise InvalidValueError(
                f"an initial_account of {account} does not cover two bets of {bet}, "
                "and the public files deal twice"
            )
        return cls(
            dealer_stands_on=total,
            deal_order=Rules(deal_order=given["deal_order"]).deal_order,
            suit_order=read_suit_order(given["suit_order"]),
            initial_account=account,
            initial_bet=bet,
        )

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"suit_order": [suit.name.lower() for suit in self.suit_order]}

    @property
    def changes(self) -> dict[str, Any]:
        usual = USUAL_GAME.as_dict()
        return {name: value for name, value in self.as_dict().items() if value != usual[name]}

    @property
    def constants(self) -> dict[str, int]:
        return {"INITIAL_ACCOUNT": self.initial_account, "INITIAL_BET": self.initial_bet}

    @property
    def takers(self) -> tuple[int, ...]:
        """Who gets each card of the deal: 0 for the player, or `UP_CARD` or `HOLE_CARD`."""
        return referee.dealing_order(self.deal_order, playing_seats=1)

    @property
    def hole(self) -> int:
        """The hole card's place among the dealer's cards."""
        return [taker for taker in self.takers if taker].index(referee.HOLE_CARD)

    @property
    def suit_letters(self) -> str:
        return "".join(suit.name[0] for suit in self.suit_order)

    def by_place(self, cards: str) -> str:
        """As a `Call` names these cards: by those that have their places in the usual deck."""
        return cards.translate(str.maketrans(self.suit_letters, USUAL_GAME.suit_letters))

    def by_face(self, places: str) -> str:
        """The cards that a `Call` names in that way."""
        return places.translate(str.maketrans(USUAL_GAME.suit_letters, self.suit_letters))

    def in_words(self) -> dict[str, object]:
        """To fill the blanks of a contract's sentences."""
        takers = {referee.UP_CARD: "dealer face up", referee.HOLE_CARD: "dealer face down"}
        return self.as_dict() | {
            "suit_order": ", ".join(suit.name.lower() for suit in self.suit_order),
            "deal_order": ", ".join(takers.get(each, "player face up") for each in self.takers),
        }


USUAL_GAME = Game()


def restacked(cards: str, takers: Iterable[int]) -> str:
    """Cards that go player, dealer, player, dealer, put in order for a deal to these takers."""
    names = cards.split()
    players, dealers = iter(names[0:4:2]), iter(names[1:4:2])
    return " ".join([*(next(dealers if each else players) for each in takers), *names[4:]])


def read_suit_order(names: object) -> tuple[CardSuit, ...]:
    listed = list(names) if isinstance(names, Iterable) else []
    by_name = {suit.name: suit for suit in CardSuit}
    suits = [by_name.get(each.upper()) if isinstance(each, str) else each for each in listed]
    if len(suits) != len(CardSuit) or not all(suit in suits for suit in CardSuit):
        raise InvalidValueError(
            "suit_order must have each suit once, as in "
            f'["spades", "diamonds", "hearts", "clubs"], not {quoted(names)}'
        )
    return tuple(filter(None, suits))


@dataclass(frozen=True, kw_only=True)
class Terms:
    game: Game = USUAL_GAME
    strict: bool = False
    soft_16: str = "stand"
    ace_king_queen: str = "has-21"
    hole_after_bust: str = "down"
    deal_during_round: str = "stake-lost"
    getters: str = "fresh-lists"
    seed: int = 0
    """Chooses the long games and the random play."""
    scenarios: tuple[Script, ...] = ()
    """A teacher's own scripts. Each has its name for a purpose."""
    is_java: bool = False
    """Java's interface has no `NOT_STARTED`, and its arguments can only be ints."""
    stated: frozenset[str] = field(default=frozenset(), compare=False)
    """The readings that a teacher has chosen, even if the choice is the usual one."""

    @cached_property
    def rules(self) -> Rules:
        """Of a `BlackjackEngine` with one deck. A reading of `either` counts as ours."""
        return Rules.preset(
            "umd",
            dealer_stands_on=self.game.dealer_stands_on,
            deal_order=self.game.deal_order,
            dealer_hits_soft=self.soft_16 == "hit",
            show_hole_on_bust=self.hole_after_bust == "up",
        )

    def with_readings(self, readings: Mapping[str, object]) -> Self:
        if not isinstance(readings, Mapping):
            raise InvalidValueError('readings are names with choices, such as soft_16 = "either"')
        for name, choice in readings.items():
            if name not in READINGS:
                raise unknown("reading", name, READINGS)
            if choice not in READINGS[name]:
                raise unknown(f"choice for {name},", choice, READINGS[name])
        return replace(self, stated=self.stated.union(readings), **readings)  # type: ignore[arg-type]

    def for_java(self) -> Self:
        """The Java course says nothing of the readings, so any will do unless a teacher says."""
        left_open = () if self.strict else READINGS.keys() - self.stated
        return replace(self.with_readings(dict.fromkeys(left_open, EITHER)), is_java=True)

    def alternatives(self) -> list[Self]:
        """Each way to settle the readings that are left to either, the usual way first."""
        left_open = [name for name in READINGS if getattr(self, name) == EITHER]
        ways = product(*(READINGS[name][:-1] for name in left_open))
        return [self.with_readings(dict(zip(left_open, way, strict=True))) for way in ways]

    @classmethod
    def read(cls, game: Mapping[str, Any], readings: Mapping[str, object], **others: Any) -> Self:
        return cls(game=Game.read(game), **others).with_readings(readings)

    @property
    def changes(self) -> dict[str, dict[str, Any]]:
        """What differs from the usual game and readings, as `check_engine` takes it."""
        tables = {"game": self.game.changes, "readings": self.changed_readings}
        return {name: table for name, table in tables.items() if table}

    @property
    def changed_readings(self) -> dict[str, str]:
        chosen = {name: getattr(self, name) for name in READINGS}
        return {name: choice for name, choice in chosen.items() if choice != READINGS[name][0]}


@dataclass(frozen=True)
class Breach:
    """One place that breaks a requirement."""

    requirement: str
    file: str
    line: int
    words: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.words}."
