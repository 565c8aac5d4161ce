"""Playing cards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Self

from blackjack.errors import InvalidValueError, quoted


class CardSuit(Enum):
    """The suits, in the order in which a deck is loaded. The `value` of each is its symbol."""

    SPADES = "♠"
    DIAMONDS = "♦"
    HEARTS = "♥"
    CLUBS = "♣"

    @property
    def is_red(self) -> bool:
        """True for diamonds and hearts."""
        return self in (CardSuit.DIAMONDS, CardSuit.HEARTS)


class CardValue(Enum):
    """The values, in the order in which a suit is loaded.

    Each has `points`, which are 1 for an ace, and a `symbol` of one letter, such as "T".
    """

    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    def __init__(self, number: int) -> None:
        self.points = min(number, 10)
        self.index = number - 1
        self.symbol = "A23456789TJQK"[self.index]


@dataclass(frozen=True, slots=True)
class Card:
    """One card. It is the same card whichever way up it lies."""

    value: CardValue
    suit: CardSuit
    face_up: bool = field(default=True, compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.value, CardValue) and isinstance(self.suit, CardSuit)):
            given = f"{quoted(self.value)} and {quoted(self.suit)}"
            raise InvalidValueError(f"a card takes a CardValue and a CardSuit, not {given}")

    def turned(self, face_up: bool) -> "Card":
        """The same card, lying the given way up."""
        return Card(self.value, self.suit, face_up)

    def __str__(self) -> str:
        side = "FaceUp" if self.face_up else "FaceDown"
        return f"{self.value.name.title()} of {self.suit.name} ({side})"

    def __repr__(self) -> str:
        return f"<{format_cards([self])}{'' if self.face_up else ' face down'}>"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Cards never change, so copies of a table can share them.


DECK = tuple(Card(value, suit) for suit in CardSuit for value in CardValue)

VALUE_BY_SYMBOL = {value.symbol: value for value in CardValue} | {"10": CardValue.TEN}

_CARD_BY_TEXT = {
    symbol + suit_mark: Card(value, suit)
    for symbol, value in VALUE_BY_SYMBOL.items()
    for suit in CardSuit
    for suit_mark in (suit.name[0], suit.value, suit.value + "\N{VARIATION SELECTOR-16}")
}


def parse_cards(text: str) -> list[Card]:
    """Read cards written as a value and a suit, between spaces or commas.

    >>> parse_cards("AS td, 10♥")
    [<AS>, <TD>, <TH>]
    """
    if not isinstance(text, str):
        raise InvalidValueError(f"cards must be text such as 'AS TD', not {quoted(text)}")
    return [_parse_card(word) for word in text.replace(",", " ").split()]


def _parse_card(word: str) -> Card:
    try:
        return _CARD_BY_TEXT[word.upper()]
    except KeyError:
        raise InvalidValueError(
            f"{quoted(word)} is not a card: write a value (A, 2 to 10, T, J, Q, K) "
            "and then a suit (S, D, H, C), as in AS or 10h"
        ) from None


def checked_cards(cards: object) -> list[Card]:
    """Return the cards as a new list, if that is what they are."""
    if isinstance(cards, Iterable) and not isinstance(cards, str):
        listed = list(cards)
        if all(isinstance(card, Card) for card in listed):
            return listed
    raise InvalidValueError(f"expected cards, as from parse_cards('AS TD'), not {quoted(cards)}")


def format_cards(cards: Iterable[Card]) -> str:
    """Write cards in the form that `parse_cards` reads."""
    return " ".join(card.value.symbol + card.suit.name[0] for card in cards)
