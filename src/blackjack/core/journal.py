"""The notes that a round keeps as it is played, from which its events and its record are made."""

from dataclasses import fields
from functools import cache
from typing import Any

from blackjack.core.seat import Seat, Seating, seating_of
from blackjack.core.shoe import Shoe
from blackjack.events import Event

Entry = tuple[Any, ...]
"""A kind of event, and then its fields in order."""


class Journal:
    """An entry becomes an event only when someone asks, which most simulations never do."""

    __slots__ = ("dealt", "entries", "reseatings", "retraced", "seating", "unseen")

    def __init__(self, seats: list[Seat], shoe: Shoe) -> None:
        """It opens with the seats and the shoe as the round finds them."""
        self.seating = seating_of(seats)
        self.unseen = tuple(shoe.unseen)
        self.dealt = shoe.dealt
        self.entries: list[Entry] = []
        self.reseatings: dict[int, Seating] = {}
        """Where the seats were changed in mid-round, by the number of entries before that."""
        self.retraced = 0
        """How many of the first entries are guesses, for a round from a save that had none."""

    def events(self, start: int = 0) -> tuple[Event, ...]:
        return tuple(map(_event, self.entries[max(start, self.retraced) :]))


def _event(entry: Entry) -> Event:
    kind, *values = entry
    event: Event = kind(**dict(zip(_field_names(kind), values, strict=True)))
    return event


@cache
def _field_names(kind: type[Event]) -> list[str]:
    return [field.name for field in fields(kind)]
