"""The server's sessions: in memory, bounded in number and idle time, and perhaps in a file."""

import asyncio
import hashlib
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from blackjack.storage.session_database import KEPT_DAYS, SessionDatabase, SessionDatabaseError
from blackjack.ui.hints import value_table_of
from blackjack.ui.web import session
from blackjack.ui.web.coach_handler import CoachHandler
from blackjack.ui.web.session import Menu, Page, Session

IN_MEMORY = "memory"
MAX_SESSIONS = 2000
MAX_IDLE_SECONDS = 6 * 3600
_MOST_CLOSED_REMEMBERED = 20_000


@dataclass
class OpenSession:
    token: str
    session: Session
    last_seen: float
    kept: str | None = None
    """The session as the database has it."""
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    coach_handler: CoachHandler = field(default_factory=lambda: CoachHandler(value_table_of))

    @property
    def has_not_played(self) -> bool:
        return self.session.move == self.session.number


class SessionStore:
    def __init__(
        self,
        menu: Menu,
        database: SessionDatabase | None = None,
        capacity: int = MAX_SESSIONS,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.menu, self._database, self._capacity, self._clock = menu, database, capacity, clock
        self._open: OrderedDict[str, OpenSession] = OrderedDict()  # The longest idle comes first.
        self._closed: dict[str, None] = {}  # Those that were played at, the oldest first.

    @property
    def name(self) -> str:
        """For its cookie, which no server with another file or with none may then overwrite."""
        if not self._database:
            return IN_MEMORY
        return hashlib.sha256(bytes(self._database.path.resolve())).hexdigest()[:12]

    def is_another_file(self, store: str) -> bool:
        return store not in (self.name, IN_MEMORY)

    def why_closed(self, token: str, store: str) -> str:
        """Of a table that the store of that name had."""
        if self.is_another_file(store):
            return "is safe in another file. To go on there, start the server with that --save"
        if store != IN_MEMORY:
            return f"is not in this server's file, which keeps one for {KEPT_DAYS} days from a move"
        if token in self._closed:
            return "was idle for too long"
        return "was lost when the server restarted"

    def find(self, token: str) -> OpenSession | None:
        now = self._clock()
        while self._open and now - next(iter(self._open.values())).last_seen > MAX_IDLE_SECONDS:
            self._close(next(iter(self._open)))
        if opened := self._open.get(token):
            opened.last_seen = now
            self._open.move_to_end(token)
        return opened or self._fetch(token)

    def admit(self) -> OpenSession | None:
        """Seat a newcomer, if there is room."""
        if not self._make_room() or (self._database and not self._database.make_room()):
            return None
        # Numbered at random, so that a tab left open across a restart cannot play a new table.
        return self._keep_open(secrets.token_urlsafe(), Session(self.menu, secrets.randbits(48)))

    def answer(self, opened: OpenSession, request: bytes | None = None) -> Page:
        """Carry out any request, and keep the result before it is shown. Hold `opened.turn`."""
        page = opened.session.page() if request is None else opened.session.handle(request)
        if self._database and not opened.has_not_played:
            self._keep(opened, self._database)
        return page

    def _keep(self, opened: OpenSession, database: SessionDatabase) -> None:
        text = session.dump(opened.session)
        try:
            if text != opened.kept:
                database.put(opened.token, text)
        except SessionDatabaseError:
            if opened.kept is None:
                opened.session = Session(self.menu, opened.session.number)
            else:
                opened.session = session.resume(opened.kept, self.menu).session
            raise
        opened.kept = text

    def _fetch(self, token: str) -> OpenSession | None:
        if not self._database or (text := self._database.get(token)) is None:
            return None
        resumed = session.resume(text, self.menu)
        if not resumed.is_whole:
            self._database.set_aside(token)
            text = session.dump(resumed.session)
            self._database.put(token, text)
        self._make_room()
        opened = self._keep_open(token, resumed.session)
        opened.kept = text
        return opened

    def _keep_open(self, token: str, session: Session) -> OpenSession:
        self._open[token] = OpenSession(token, session, self._clock())
        return self._open[token]

    def _close(self, token: str) -> None:
        if not self._open.pop(token).has_not_played:
            self._closed[token] = None
        if len(self._closed) > _MOST_CLOSED_REMEMBERED:
            del self._closed[next(iter(self._closed))]

    def _make_room(self) -> bool:
        """When memory is full, only someone who would lose nothing makes way."""
        if len(self._open) < self._capacity:
            return True
        for opened in self._open.values():
            if (opened.has_not_played or opened.kept) and not opened.turn.locked():
                self._close(opened.token)
                return True
        return False
