"""The server's visits: in memory, bounded in number and in idle time, and perhaps in a file too."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from blackjack.storage.session_database import Cloakroom, CloakroomError
from blackjack.ui.textbooks import solver_shelf
from blackjack.ui.web import stored_visit
from blackjack.ui.web.desk import Desk
from blackjack.ui.web.menu import Menu
from blackjack.ui.web.visit import Page, Visit

MAX_VISITS = 2000
MAX_IDLE_SECONDS = 6 * 3600


@dataclass
class Guest:
    token: str
    visit: Visit
    last_seen: float
    kept: str | None = None
    """The visit as the cloakroom has it."""
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    desk: Desk = field(default_factory=lambda: Desk(solver_shelf))

    @property
    def is_onlooker(self) -> bool:
        return self.visit.move == self.visit.number


class Lobby:
    def __init__(
        self,
        menu: Menu,
        cloakroom: Cloakroom | None = None,
        capacity: int = MAX_VISITS,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._menu, self._cloakroom, self._capacity, self._clock = menu, cloakroom, capacity, clock
        self._guests: OrderedDict[str, Guest] = OrderedDict()  # The longest idle comes first.

    @property
    def why_tables_close(self) -> str:
        if self._cloakroom:
            return "was idle too long, or is not in this server's file"
        return "was idle too long, or the server restarted"

    def find(self, token: str) -> Guest | None:
        now = self._clock()
        while self._guests and now - next(iter(self._guests.values())).last_seen > MAX_IDLE_SECONDS:
            self._guests.popitem(last=False)
        if guest := self._guests.get(token):
            guest.last_seen = now
            self._guests.move_to_end(token)
        return guest or self._fetch(token)

    def admit(self) -> Guest | None:
        """Seat a newcomer, if there is room."""
        if not self._make_room() or (self._cloakroom and not self._cloakroom.make_room()):
            return None
        # Numbered at random, so that a tab left open across a restart cannot play a new table.
        return self._seat(secrets.token_urlsafe(), Visit(self._menu, secrets.randbits(48)))

    def answer(self, guest: Guest, request: bytes | None = None) -> Page:
        """Carry out any request, and keep the result before it is shown. Hold `guest.turn`."""
        page = guest.visit.page() if request is None else guest.visit.handle(request)
        if self._cloakroom and not guest.is_onlooker:
            self._keep(guest, self._cloakroom)
        return page

    def _keep(self, guest: Guest, cloakroom: Cloakroom) -> None:
        text = stored_visit.dump(guest.visit)
        try:
            if text != guest.kept:
                cloakroom.put(guest.token, text)
        except CloakroomError:
            if guest.kept is None:
                guest.visit = Visit(self._menu, guest.visit.number)
            else:
                guest.visit = stored_visit.resume(guest.kept, self._menu).visit
            raise
        guest.kept = text

    def _fetch(self, token: str) -> Guest | None:
        if not self._cloakroom or (text := self._cloakroom.get(token)) is None:
            return None
        resumed = stored_visit.resume(text, self._menu)
        if not resumed.is_whole:
            self._cloakroom.set_aside(token)
            text = stored_visit.dump(resumed.visit)
            self._cloakroom.put(token, text)
        self._make_room()
        guest = self._seat(token, resumed.visit)
        guest.kept = text
        return guest

    def _seat(self, token: str, visit: Visit) -> Guest:
        self._guests[token] = Guest(token, visit, self._clock())
        return self._guests[token]

    def _make_room(self) -> bool:
        """When memory is full, only someone who would lose nothing makes way."""
        if len(self._guests) < self._capacity:
            return True
        for guest in self._guests.values():
            if (guest.is_onlooker or guest.kept) and not guest.turn.locked():
                del self._guests[guest.token]
                return True
        return False
