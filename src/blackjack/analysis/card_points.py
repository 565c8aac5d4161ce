"""Cards as the analysis sees them: just their points, from 1 for an ace to 10."""

from collections.abc import Iterable

from blackjack.cards import DECK, Card
from blackjack.core.hand import Hand

POINTS = range(1, 11)


def symbol(points: int) -> str:
    return DECK[points - 1].value.symbol


def full_shoe(decks: int) -> list[int]:
    """How many cards of each points there are, the aces first."""
    return [decks * count for count in tally(DECK)]


def tally(cards: Iterable[Card]) -> list[int]:
    points = [card.value.points for card in cards]
    return [points.count(each) for each in POINTS]


def example(*points: int, is_split: bool = False) -> Hand:
    """A hand of these points, to put to the referee."""
    return Hand([DECK[each - 1] for each in points], is_split=is_split)


def grown(hand: Hand, points: int) -> Hand:
    """A copy of the hand, with one more card."""
    return Hand([*hand.cards, DECK[points - 1]], is_split=hand.is_split)
