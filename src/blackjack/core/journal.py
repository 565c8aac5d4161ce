"""All that a round keeps of its own play: how it found the table, and its events."""

from functools import lru_cache

from blackjack.cards import Card, CardSuit, CardValue
from blackjack.core.action import Action
from blackjack.core.chips import Chips, added
from blackjack.core.referee import Settlement
from blackjack.core.seat import Seat, Seating, seating_of
from blackjack.core.shoe import Shoe
from blackjack.events import (
    Acted,
    BetPlaced,
    CardDealt,
    Event,
    HoleCardShown,
    RoundEnded,
    Settled,
    Shuffled,
)

# Events are frozen, so rounds can share them. Making each anew would halve a table's speed.
_shared = lru_cache(maxsize=4096)
SHUFFLED, ROUND_ENDED = Shuffled(), RoundEnded()
HOLE_CARD_DEALT = CardDealt(seat=None, hand=0, card=None)


@_shared
def bet_placed(seat: int, amount: int) -> BetPlaced:
    return BetPlaced(seat=seat, amount=amount)


@_shared
def card_dealt(seat: int | None, hand: int, value: CardValue, suit: CardSuit) -> CardDealt:
    """It takes the card in parts, which are quicker to look up than a `Card`."""
    return CardDealt(seat=seat, hand=hand, card=Card(value, suit))


@_shared
def hole_card_shown(value: CardValue, suit: CardSuit) -> HoleCardShown:
    return HoleCardShown(card=Card(value, suit))


@_shared
def acted(seat: int, hand: int, action: Action, cost: Chips) -> Acted:
    return Acted(seat=seat, hand=hand, action=action, cost=cost)


@_shared
def settled(seat: int, hand: int | None, stake: Chips, settlement: Settlement) -> Settled:
    returned = added(stake, settlement.net)
    return Settled(seat=seat, hand=hand, returned=returned, **settlement._asdict())


class Journal:
    """It opens with the seats and the shoe as the round finds them."""

    __slots__ = ("events", "hole_card", "reseatings", "retraced", "seating", "undealt", "unseen")

    def __init__(self, seats: list[Seat], shoe: Shoe) -> None:
        self.seating = seating_of(seats)
        self.unseen = tuple(shoe.unseen)
        self.undealt = shoe.undealt
        self.events: list[Event] = []
        self.hole_card: Card | None = None
        """The events keep it secret."""
        self.reseatings: dict[int, Seating] = {}
        """Where the seats were changed in mid-round, by the number of events before that."""
        self.retraced = 0
        """How many of the first events are guesses, for a round from a save that had none."""

    @property
    def known_events(self) -> tuple[Event, ...]:
        return tuple(self.events[self.retraced :])

    @property
    def is_finished(self) -> bool:
        return self.events[-1:] == [ROUND_ENDED]
