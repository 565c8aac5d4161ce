"""Paytables, and the side bets that are paid by them.

A paytable has lines that describe cards, each with its odds. Only the best line that holds is paid.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, permutations
from typing import Any, Literal, get_args

from blackjack.cards import VALUE_BY_SYMBOL, Card, CardSuit, CardValue
from blackjack.chips import Chips, Odds, format_odds, read_odds
from blackjack.errors import InvalidValueError, checked_name, errors_at, quoted, unknown
from blackjack.events import plain_fields
from blackjack.hand import Hand

Use = Literal["bonus", "hand", "hand+up", "dealer"]

MAX_LINES = 100
_LONGEST_LINE = 100
_RED = {suit for suit in CardSuit if suit.is_red}
_WORDS: dict[str, tuple[str, object]] = {
    "pair": ("has_pair", True),
    "trips": ("has_trips", True),
    "straight": ("is_straight", True),
    "suited": ("is_suited", True),
    "coloured": ("is_coloured", True),
    "colored": ("is_coloured", True),
    **{suit.name.lower(): ("suit", suit) for suit in CardSuit},
    "aces-low": ("has_low_aces", True),
    **{f"{n}-match": ("matches", n) for n in (1, 2)},
    **{f"{n}-suited-match": ("suited_matches", n) for n in (1, 2)},
    "bust": ("is_bust", True),
    "blackjack": ("is_blackjack", True),
    "against-blackjack": ("is_against_blackjack", True),
}
_CARDS_OF: dict[Use, str] = {
    "bonus": "a hand that wins",
    "hand": "two cards",
    "hand+up": "three cards",
    "dealer": "a dealer's finished hand",
}


On = Literal["hand", "hand+up", "dealer"]

MAX_SIDE_BETS = 20


@dataclass(frozen=True, kw_only=True, slots=True)
class Line:
    """What the words of one line ask for."""

    values: tuple[CardValue, ...] = ()
    """From the ace up."""
    total: int | None = None
    over: int | None = None
    under: int | None = None
    has_low_aces: bool = False
    matches: int = 0
    """How many of the other cards, at least, have the value of the last, which is the up card."""
    suited_matches: int = 0
    least_cards: int = 0
    suit: CardSuit | None = None
    has_pair: bool = False
    has_trips: bool = False
    is_straight: bool = False
    is_suited: bool = False
    is_coloured: bool = False
    is_bust: bool = False
    is_blackjack: bool = False
    is_against_blackjack: bool = False

    @property
    def names_suits(self) -> bool:
        return bool(self.suit or self.is_suited or self.is_coloured or self.suited_matches)

    def in_any_suits(self) -> "Line":
        matches = max(self.matches, self.suited_matches)
        return replace(
            self, suit=None, is_suited=False, is_coloured=False, matches=matches, suited_matches=0
        )

    def holds(self, hand: Hand, dealer_has_blackjack: bool) -> bool:
        return (
            self._has_the_total(hand.hard_total if self.has_low_aces else hand.total)
            and len(hand.cards) >= self.least_cards
            and (hand.is_bust or not self.is_bust)
            and (hand.is_blackjack or not self.is_blackjack)
            and (dealer_has_blackjack or not self.is_against_blackjack)
            and self._has_the_values(hand.cards)
            and (not (self.matches or self.suited_matches) or self._has_the_matches(hand.cards))
            and (not self.names_suits or self._has_the_suits({card.suit for card in hand.cards}))
        )

    def may_get_its_values(self, hand: Hand) -> bool:
        """Whether it names values, and the hand has no card but some of those."""
        held = [card.value for card in hand.cards]
        return bool(self.values) and all(held.count(v) <= self.values.count(v) for v in held)

    def _has_the_total(self, total: int) -> bool:
        return (
            self.total in (None, total)
            and (self.over is None or total > self.over)
            and (self.under is None or total < self.under)
        )

    def _has_the_matches(self, cards: list[Card]) -> bool:
        *own, up_card = cards
        suits = [card.suit for card in own if card.value is up_card.value]
        return len(suits) >= self.matches and suits.count(up_card.suit) >= self.suited_matches

    def _has_the_values(self, cards: list[Card]) -> bool:
        if self.values and (len(cards) != len(self.values) or values_of(cards) != self.values):
            return False
        if self.has_pair or self.has_trips:
            most_alike = max(Counter(card.value for card in cards).values())
            if most_alike < (3 if self.has_trips else 2):
                return False
        return not self.is_straight or _is_a_run(values_of(cards))

    def _has_the_suits(self, suits: set[CardSuit]) -> bool:
        return (
            (self.suit is None or suits == {self.suit})
            and (len(suits) == 1 or not self.is_suited)
            and (suits <= _RED or suits.isdisjoint(_RED) or not self.is_coloured)
        )


class Paytable(Mapping[str, Fraction]):
    """A frozen mapping from each line, as it was written, to its odds. The best line is first.

    >>> Paytable({"21": "3:2", "7-7-7": 50})
    Paytable({'7-7-7': '50:1', '21': '3:2'})
    """

    __slots__ = ("_odds", "lines")

    def __init__(self, pays: Mapping[str, Odds]) -> None:
        odds = _checked_odds(pays)
        # Of lines with equal odds, the one with more words is named. The order given never counts.
        best_first = sorted(odds, key=lambda text: (-odds[text], -len(text.split()), text))
        self._odds = {text: odds[text] for text in best_first}
        self.lines = {text: read_line(text) for text in best_first}

    def as_dict(self) -> dict[str, str]:
        """Plain data for `json.dumps`, with odds such as "3:2"."""
        return {line: format_odds(odds) for line, odds in self.items()}

    def __getitem__(self, line: str) -> Fraction:
        return self._odds[line]

    def __iter__(self) -> Iterator[str]:
        return iter(self._odds)

    def __len__(self) -> int:
        return len(self._odds)

    def __hash__(self) -> int:
        return hash(tuple(self._odds.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Paytable, (self._odds,)

    def __repr__(self) -> str:
        return f"Paytable({self.as_dict()})"

    def __str__(self) -> str:
        return "; ".join(f"{line}={odds}" for line, odds in self.as_dict().items())


def best_line(pays: Paytable, hand: Hand, dealer_has_blackjack: bool = False) -> str | None:
    for text, line in pays.lines.items():
        if line.holds(hand, dealer_has_blackjack):
            return text
    return None


def turns_on_suits(pays: Paytable, hand: Hand) -> bool:
    """Whether a line that names suits would hold, were the hand's suits the right ones."""
    lines = (line for line in pays.lines.values() if line.names_suits)
    return any(line.in_any_suits().holds(hand, False) for line in lines)


def read_paytable(pays: Mapping[str, Odds], use: Use) -> Paytable:
    """Refuse a line that could never be paid in this use."""
    paytable = Paytable(pays)
    for text, line in paytable.lines.items():
        if line.in_any_suits().matches and use != "hand+up":
            raise InvalidValueError(
                f'the line {text!r}: it can never hold, except in a side bet on "hand+up"'
            )
        if not _can_hold(line.in_any_suits(), use):
            raise InvalidValueError(f"the line {text!r}: it can never hold for {_CARDS_OF[use]}")
    return paytable


def _checked_odds(pays: object) -> dict[str, Fraction]:
    if not isinstance(pays, Mapping):
        raise InvalidValueError(
            f'a paytable gives each line its odds, such as {{"7-7-7": 3}}, not {quoted(pays)}'
        )
    if len(pays) > MAX_LINES:
        raise InvalidValueError(f"a paytable has at most {MAX_LINES} lines, not {len(pays):,}")
    odds: dict[str, Fraction] = {}
    written_as: dict[Line, str] = {}
    for given, pay in pays.items():
        text = _text_of(given)
        with errors_at(f"the line {text!r}"):
            line = read_line(text)
            if line in written_as:
                raise InvalidValueError(f"it is given twice, also as {written_as[line]!r}")
            odds[text], written_as[line] = read_odds("its odds", pay), text
    return odds


@lru_cache(maxsize=1024)
def read_line(text: str) -> Line:
    asked: dict[str, Any] = {}
    words: dict[str, str] = {}
    for word in text.split():
        field, value = _meaning(word)
        if field in asked:
            fault = "repeats" if asked[field] == value else "does not go with"
            raise InvalidValueError(f"the word {word!r} {fault} {words[field]!r}")
        asked[field], words[field] = value, word
    if "has_low_aces" in asked and asked.keys().isdisjoint(("total", "over", "under")):
        raise InvalidValueError("the word 'aces-low' needs a total, as in 'under-13 aces-low'")
    if "matches" in asked and "is_suited" in asked:
        raise InvalidValueError(
            f"'suited' is about all three cards: write '{asked['matches']}-suited-match'"
        )
    return Line(**asked)


def values_of(cards: list[Card]) -> tuple[CardValue, ...]:
    return tuple(sorted((card.value for card in cards), key=lambda value: value.index))


def _text_of(line: object) -> str:
    text = str(line) if type(line) is int and 0 <= line < 100 else line
    if not isinstance(text, str) or not text.strip() or len(text) > _LONGEST_LINE:
        raise InvalidValueError(
            f"a line is words such as '21 suited', of at most {_LONGEST_LINE} characters, "
            f"not {quoted(line)}"
        )
    return text if text.isprintable() else " ".join(text.split())


def _meaning(word: str) -> tuple[str, object]:
    """A field of `Line`, and its value."""
    if word.lower() in _WORDS:
        return _WORDS[word.lower()]
    if re.fullmatch("[0-9]{1,2}", word):
        return "total", int(word)
    if bound := re.fullmatch("(over|under)-([0-9]{1,2})", word.lower()):
        return bound[1], int(bound[2])
    if size := re.fullmatch("([0-9]+)-card", word.lower()):
        return "least_cards", max(1, int(size[1]))
    symbols = word.upper().split("-")
    if len(symbols) > 1 and all(symbol in VALUE_BY_SYMBOL for symbol in symbols):
        values = (VALUE_BY_SYMBOL[symbol] for symbol in symbols)
        return "values", tuple(sorted(values, key=lambda value: value.index))
    if "match" in word.lower():  # The nearest of these would often be the wrong one.
        known = ", ".join(each for each in _WORDS if "match" in each)
        raise InvalidValueError(f"unknown word {quoted(word)}: choose from {known}")
    raise unknown("word", word, [*_WORDS, "7-7-7", "21", "over-13", "under-13", "5-card"])


def _is_a_run(values: tuple[CardValue, ...]) -> bool:
    ace_low = [value.index for value in values]
    ace_high = sorted(index or len(CardValue) for index in ace_low)
    runs = (ranks == list(range(ranks[0], ranks[0] + len(ranks))) for ranks in (ace_low, ace_high))
    return len(values) >= 3 and any(runs)


@lru_cache(maxsize=1024)
def _can_hold(line: Line, use: Use) -> bool:
    """With any number of decks, and under any other rules. Any suits can then be had."""
    most_cards = {"hand": 2, "hand+up": 3}.get(use, 2 if line.is_blackjack else 21)
    candidates: Iterable[tuple[CardValue, ...]] = _every_hand((), most_cards, line.total or 22)
    if line.values or line.is_straight:
        candidates = [line.values] if line.values else _every_run()
    for values in candidates:
        hand = Hand(Card(value, CardSuit.SPADES) for value in values)
        if _can_be(hand, use) and any(_holds_at_best(line, hand, use)):
            return True
    return False


def _holds_at_best(line: Line, hand: Hand, use: Use) -> Iterator[bool]:
    """Against a blackjack wherever the dealer can have one. Any card may be the up card."""
    if use != "hand+up":
        yield line.holds(hand, use != "dealer" or hand.is_blackjack)
        return
    for *own, up_card in permutations(hand.cards):
        yield line.holds(Hand([*own, up_card]), up_card.value.points in (1, 10))


def _every_run() -> Iterator[tuple[CardValue, ...]]:
    values = [*CardValue, CardValue.ACE]
    for start, end in combinations(range(len(values) + 1), 2):
        yield tuple(sorted(values[start:end], key=lambda value: value.index))


def _every_hand(
    start: tuple[CardValue, ...], most_cards: int, total: int
) -> Iterator[tuple[CardValue, ...]]:
    """Each set of values that begins with these, and whose last card is drawn below the total."""
    yield start
    if len(start) < most_cards and sum(value.points for value in start) < min(total, 21):
        for value in list(CardValue)[start[-1].index if start else 0 :]:
            yield from _every_hand((*start, value), most_cards, total)


def _can_be(hand: Hand, use: Use) -> bool:
    """The hand's highest card is its last."""
    size = len(hand.cards)
    if use in ("hand", "hand+up"):
        return size == (2 if use == "hand" else 3)
    if use == "bonus":
        return size >= 2 and not hand.is_bust
    return size >= 2 and Hand(hand.cards[:-1]).hard_total < 21 and (size > 2 or hand.total >= 12)


@dataclass(frozen=True, init=False)
class SideBet:
    """A bet on a seat's first two cards, on those and the up card, or on the dealer's last hand.

    >>> print(SideBet("sevens", on="hand+up", pays={"7-7-7": 50, "21": "3:2"}))
    sevens on hand+up (7-7-7=50:1; 21=3:2)
    """

    name: str
    on: On
    """Which cards decide it: "hand", "hand+up" or "dealer"."""
    pays: Paytable

    def __init__(self, name: str, on: On, pays: Mapping[str, Odds]) -> None:
        checked_name("a side bet's name", name)
        with errors_at(f"the side bet {name!r}"):
            if on not in get_args(On):
                raise InvalidValueError(f"it is on hand, hand+up or dealer, not {quoted(on)}")
            if not (paytable := read_paytable(pays, on)):
                raise InvalidValueError("it has no line that pays")
        vars(self).update(name=name, on=on, pays=paytable)

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`. `SideBet(**plain)` reads it back."""
        return {"name": self.name, "on": self.on, "pays": self.pays.as_dict()}

    def __str__(self) -> str:
        if self.name in BUILT_IN and self == built_in(self.name):
            return self.name
        return f"{self.name} on {self.on} ({self.pays})"


@dataclass(frozen=True, kw_only=True)
class PlacedBet:
    """A seat's side bet in this round. `net` is `None` until it is settled."""

    name: str
    amount: int
    net: Chips | None = None
    line: str | None = None
    """The line that paid, if one did."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return plain_fields(self)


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
