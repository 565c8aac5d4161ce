"""Cards as people type them for the solver, where suits are optional."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from blackjack.analysis.card_points import full_shoe, tally
from blackjack.cards import (
    VALUE_BY_SYMBOL,
    Card,
    CardSuit,
    CardValue,
    checked_cards,
    format_cards,
    parse_cards,
)
from blackjack.core.shoe import copies_by_value, copies_of
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

TypedCard = Card | CardValue

_VALUE = "|".join(VALUE_BY_SYMBOL)


def shoe_without(rules: Rules, cards: Sequence[TypedCard]) -> list[int]:
    """How many cards of each points are left. Cards that the shoe does not have are refused."""
    _check_copies(rules, cards)
    gone = tally(as_cards(cards))
    return [copies - out for copies, out in zip(full_shoe(rules), gone, strict=True)]


def read_cards(cards: str | Iterable[Card]) -> list[TypedCard]:
    if not isinstance(cards, str):
        return list(checked_cards(cards))
    words: list[str] = []
    for word in cards.replace(",", " ").split():
        is_compact = re.fullmatch(f"(?:{_VALUE})+", word.upper())  # Such as "T6".
        words += re.findall(_VALUE, word.upper()) if is_compact else [word]
    return [VALUE_BY_SYMBOL.get(word.upper()) or _suited(word) for word in words]


def _suited(word: str) -> Card:
    try:
        return parse_cards(word)[0]
    except InvalidValueError:
        raise InvalidValueError(
            f"{quoted(word)} is not a card: write A, 2 to 10, T, J, Q or K, with or without a suit"
        ) from None


def as_cards(cards: Iterable[TypedCard]) -> list[Card]:
    return [card if isinstance(card, Card) else Card(card, CardSuit.SPADES) for card in cards]


def _check_copies(rules: Rules, cards: Sequence[TypedCard]) -> None:
    """A T without a suit stands for any card of ten points."""
    suited = Counter(card for card in cards if isinstance(card, Card))
    values = Counter(card.value for card in as_cards(cards) if card.value is not CardValue.TEN)
    counts = [
        (format_cards([card]), count, copies_of(rules, card)) for card, count in suited.items()
    ]
    copies = copies_by_value(rules)
    counts += [(value.symbol, count, copies[value.index]) for value, count in values.items()]
    counts.append(("ten-point", tally(as_cards(cards))[-1], full_shoe(rules)[-1]))
    for name, count, most in counts:
        if count > most:
            raise InvalidValueError(f"that is {count} {name} cards, and the shoe has only {most}")
