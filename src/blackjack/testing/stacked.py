"""A generator that deals the cards a test asks for."""

import random
from collections.abc import MutableSequence
from typing import Any

from blackjack.cards import DECK, Card, parse_cards

_PLACE_IN_DECK = {card: place for place, card in enumerate(DECK)}


class StackedRandom(random.Random):
    """A `random.Random` whose `shuffle` brings chosen cards to the top and leaves the rest alone.

    It moves items by their place in the loading order, so the list may hold anything that stands
    for cards. `calls` lists what has been asked of it.
    """

    def __init__(self) -> None:
        self.calls: list[str] = []
        self._top: list[int] = []
        self._keeps_top = False
        super().__init__(0)
        self.calls.clear()

    def stack(self, cards: str, *, keep: bool = False) -> None:
        """Have the next shuffle put these cards on top, such as `"AS 7D KH"`.

        With `keep`, every later shuffle does so too.
        """
        self._top, self._keeps_top = _places_of(parse_cards(cards)), keep

    def shuffle(self, x: MutableSequence[Any]) -> None:
        self.calls.append(f"shuffle({len(x)} cards)")
        top = [place for place in self._top if place < len(x)]
        if not self._keeps_top:
            self._top = []
        moved = [x[place] for place in top]
        for place in sorted(top, reverse=True):
            del x[place]
        for item in reversed(moved):
            x.insert(0, item)

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._note("seed()")
        super().seed(a, version)

    def random(self) -> float:
        self._note("a draw of its own")
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._note("a draw of its own")
        return super().getrandbits(k)

    def _note(self, call: str) -> None:
        if self.calls[-1:] != [call]:
            self.calls.append(call)


def _places_of(cards: list[Card]) -> list[int]:
    """In the loading order. A card that comes again is taken from the next deck."""
    places: list[int] = []
    taken: dict[int, int] = {}
    for first in map(_PLACE_IN_DECK.__getitem__, cards):
        taken[first] = taken.get(first, first - len(DECK)) + len(DECK)
        places.append(taken[first])
    return places
