"""The server's visits, kept in memory and bounded in number and in idle time."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from blackjack.ui.web.visit import Menu, Visit

MAX_VISITS = 2000
MAX_IDLE_SECONDS = 6 * 3600


@dataclass
class Guest:
    visit: Visit
    last_seen: float
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_onlooker(self) -> bool:
        return self.visit.move == self.visit.number


class Lobby:
    def __init__(
        self, menu: Menu, capacity: int = MAX_VISITS, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._menu, self._capacity, self._clock = menu, capacity, clock
        self._guests: OrderedDict[str, Guest] = OrderedDict()  # The longest idle comes first.

    def find(self, token: str) -> Guest | None:
        now = self._clock()
        while self._guests and now - next(iter(self._guests.values())).last_seen > MAX_IDLE_SECONDS:
            self._guests.popitem(last=False)
        if guest := self._guests.get(token):
            guest.last_seen = now
            self._guests.move_to_end(token)
        return guest

    def admit(self) -> tuple[str, Guest] | None:
        """Seat a newcomer. When the lobby is full, only someone who never played makes way."""
        if len(self._guests) >= self._capacity:
            onlooker = next((key for key, each in self._guests.items() if each.is_onlooker), None)
            if onlooker is None:
                return None
            del self._guests[onlooker]
        token = secrets.token_urlsafe()
        # Numbered at random, so that a tab left open across a restart cannot play a new table.
        self._guests[token] = Guest(Visit(self._menu, secrets.randbits(48)), self._clock())
        return token, self._guests[token]
