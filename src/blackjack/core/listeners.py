"""Those who have subscribed to a table, and the order in which they hear its events."""

import inspect
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from blackjack.errors import InvalidValueError, quoted
from blackjack.events import Event

Listener = Callable[[Event], object]


class Listeners:
    """Each hears every event once and in order, even if one of them raises or makes a move."""

    def __init__(self) -> None:
        self.subscribed: dict[object, Listener] = {}
        self._waiting: deque[tuple[object, Event]] = deque()
        self._is_telling = False

    def add(self, listen: Listener) -> Callable[[], None]:
        if not callable(listen) or inspect.iscoroutinefunction(listen):
            raise InvalidValueError(
                f"a listener is a plain function of an event, such as print, not {quoted(listen)}"
            )
        ticket = object()
        self.subscribed[ticket] = listen

        def stop() -> None:
            self.subscribed.pop(ticket, None)

        return stop

    def tell(self, events: Iterable[Event]) -> None:
        self._waiting.extend((ticket, event) for event in events for ticket in self.subscribed)
        if self._is_telling:
            return  # A listener has made a move, whose events wait behind the earlier ones.
        self._is_telling = True
        try:
            self._tell_the_waiting()
        finally:
            self._is_telling = False

    def _tell_the_waiting(self) -> None:
        first_error = None
        while self._waiting:
            ticket, event = self._waiting.popleft()
            try:
                if ticket in self.subscribed:
                    self.subscribed[ticket](event)
            except Exception as error:
                first_error = error if first_error is None else first_error
        if first_error is not None:
            raise first_error

    def __reduce__(self) -> tuple[Any, ...]:
        return Listeners, ()  # Nobody listens to a copy or a pickle of a table.
