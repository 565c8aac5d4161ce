"""All that a paytable can tell of some cards' suits: one suit and which, one colour, or mixed."""

import math
from collections.abc import Mapping, Sequence

from blackjack.cards import DECK, Card, CardSuit, CardValue

Pattern = tuple[CardSuit, CardSuit]
"""The suit of an example's first card, and that of its others."""

MIXED = (CardSuit.SPADES, CardSuit.HEARTS)
_COLOURS = ((CardSuit.SPADES, CardSuit.CLUBS), (CardSuit.DIAMONDS, CardSuit.HEARTS))
PATTERNS: tuple[Pattern, ...] = (MIXED, *_COLOURS, *((suit, suit) for suit in CardSuit))

_GROUPS = (tuple(CardSuit), *PATTERNS[1:])
_CARDS = {(card.value, card.suit): card for card in DECK}


def in_pattern(values: Sequence[CardValue], pattern: Pattern) -> list[Card]:
    return [_CARDS[value, pattern[at > 0]] for at, value in enumerate(values)]


def pattern_of(first: Card, second: Card) -> Pattern:
    suits = {first.suit, second.suit}
    return next((pattern for pattern in PATTERNS if set(pattern) == suits), MIXED)


class SuitsLeft:
    """The copies of each card that are left to draw."""

    def __init__(self, left: Mapping[Card, int]) -> None:
        self._within = {
            value: [
                sum(left.get(_CARDS[value, suit], 0) for suit in set(suits)) for suits in _GROUPS
            ]
            for value in CardValue
        }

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
