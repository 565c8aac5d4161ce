"""Cards as the analysis sees them: their points, from 1 for an ace to 10, and patterns of suits."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement

from blackjack.cards import (
    DECK,
    VALUE_BY_SYMBOL,
    Card,
    CardSuit,
    CardValue,
    checked_cards,
    format_cards,
    parse_cards,
)
from blackjack.core.referee import Shown, cards_shown, dealer_draws, peek_ends_round
from blackjack.core.shoe import copies_by_value, copies_of
from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError, quoted
from blackjack.hand import Hand
from blackjack.rules import Rules

POINTS = range(1, 11)


TypedCard = Card | CardValue

_VALUE = "|".join(VALUE_BY_SYMBOL)


Pattern = tuple[CardSuit, CardSuit]
"""The suit of an example's first card, and that of its others."""

MIXED = (CardSuit.SPADES, CardSuit.HEARTS)
_COLOURS = ((CardSuit.SPADES, CardSuit.CLUBS), (CardSuit.DIAMONDS, CardSuit.HEARTS))
PATTERNS: tuple[Pattern, ...] = (MIXED, *_COLOURS, *((suit, suit) for suit in CardSuit))

_GROUPS = (tuple(CardSuit), *PATTERNS[1:])
_CARDS = {(card.value, card.suit): card for card in DECK}


def symbol(points: int) -> str:
    return CardValue(points).symbol


def every_shown(rules: Rules) -> list[Shown]:
    return list(combinations_with_replacement(POINTS, cards_shown(rules)))


def shown_in_play(rules: Rules) -> list[Shown]:
    """Those against which a player may have to choose."""
    return [each for each in every_shown(rules) if not peek_ends_round(rules, example(*each))]


def dealer_has_finished(rules: Rules, shown: Shown) -> bool:
    """Whether both cards are up, and no more will be drawn."""
    return len(shown) > 1 and not dealer_draws(rules, example(*shown))


def full_shoe(rules: Rules) -> list[int]:
    """How many cards of each points there are, the aces first."""
    return _by_points(copies_by_value(rules))


def unseen_in(view: TableView) -> list[int]:
    return _by_points(view.unseen[value] for value in CardValue)


def _by_points(by_value: Iterable[int]) -> list[int]:
    """Add up a count for each `CardValue` into one for each points."""
    counts = [0] * len(POINTS)
    for value, count in zip(CardValue, by_value, strict=True):
        counts[value.points - 1] += count
    return counts


def tally(cards: Iterable[Card]) -> list[int]:
    points = [card.value.points for card in cards]
    return [points.count(each) for each in POINTS]


def cards_worth(points: Iterable[int]) -> list[Card]:
    return [DECK[each - 1] for each in points]


def example(*points: int, is_split: bool = False, is_free: bool = False) -> Hand:
    """A hand of these points, to put to the referee."""
    hand = Hand(cards_worth(points), is_split=is_split or is_free)
    hand.free_stake = int(is_free)
    return hand


def grown(hand: Hand, points: int) -> Hand:
    """A copy of the hand, with one more card."""
    copy = Hand([*hand.cards, DECK[points - 1]], hand.stake, hand.is_split)
    copy.free_stake = hand.free_stake
    return copy


def doubled(hand: Hand) -> Hand:
    """A copy of the hand, as if its last card had come for a double of the player's own."""
    copy = Hand(hand.cards, 2, hand.is_split)
    copy.is_doubled = True
    return copy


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


def in_pattern(values: Sequence[CardValue], pattern: Pattern) -> list[Card]:
    return [_CARDS[value, pattern[at > 0]] for at, value in enumerate(values)]


def pattern_of(first: Card, second: Card) -> Pattern:
    suits = {first.suit, second.suit}
    return next((pattern for pattern in PATTERNS if set(pattern) == suits), MIXED)


class SuitsLeft:
    """The copies of each card that are left to draw."""

    def __init__(self, left: Mapping[Card, int]) -> None:
        self._left = left
        self._within = {
            value: [
                sum(left.get(_CARDS[value, suit], 0) for suit in set(suits)) for suits in _GROUPS
            ]
            for value in CardValue
        }

    def chance(self, cards: Sequence[Card]) -> float:
        """That cards of these values have these very suits."""
        ways = (math.perm(self._left.get(card, 0), n) for card, n in Counter(cards).items())
        values = Counter(card.value for card in cards)
        every = (math.perm(self._within[value][0], n) for value, n in values.items())
        return math.prod(ways) / (math.prod(every) or 1)

    def chances(self, values: Sequence[CardValue], held: Sequence[Card] = ()) -> list[float]:
        """Of each of `PATTERNS`, once cards of these values have joined those that are held."""
        within = [int(all(card.suit in suits for card in held)) for suits in _GROUPS]
        for value in set(values):
            drawn = values.count(value)
            within = [
                ways * math.perm(copies, drawn)
                for ways, copies in zip(within, self._within[value], strict=True)
            ]
        every, black, red, spades, diamonds, hearts, clubs = within
        coloured = black - spades - clubs, red - diamonds - hearts
        return [ways / (every or 1) for ways in (every - black - red, *coloured, *within[3:])]
