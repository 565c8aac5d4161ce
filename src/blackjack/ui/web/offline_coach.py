"""The coach in the exported site. The page fetches it one game's table of values at a time."""

import json
from collections.abc import Callable, Mapping
from typing import Protocol

from blackjack.errors import BlackjackError, IllegalActionError
from blackjack.rules import Rules, described
from blackjack.ui.coach.value_table import ValueTable, unpacked
from blackjack.ui.web.coach_handler import CoachHandler, read_request
from blackjack.ui.web.session import Session


class Download(Protocol):
    """A JavaScript `Uint8Array`, as Pyodide hands it over."""

    def to_bytes(self) -> bytes: ...


class OfflineCoach:
    """`files` names each game's table of values, by the game's rules."""

    def __init__(self, files: Mapping[str, str], session: Callable[[], Session]) -> None:
        self._files, self._session = files, session
        self._value_table: ValueTable | None = None
        self._file_held: str | None = None
        self._coach_handler = CoachHandler(self._value_source)

    def file_wanted(self) -> str | None:
        """What `take` must be given before the coach can speak of the game on screen."""
        name = self._files.get(described(self._session().controller.view.rules))
        return None if name == self._file_held else name

    def take(self, name: str, content: Download) -> str:
        """Returns why the file cannot be used, if it cannot."""
        try:
            self._value_table, self._file_held = unpacked(content.to_bytes()), name
        except BlackjackError as error:
            return str(error)
        return ""

    def answer(self, request: str) -> str:
        """The coach's answer as JSON, or `{"error": ...}`."""
        try:
            return json.dumps(self._coach_handler.answer(self._session(), read_request(request)))
        except BlackjackError as error:
            return json.dumps({"error": str(error)})

    def _value_source(self, rules: Rules) -> ValueTable:
        if self._value_table is None or self._value_table.rules != rules:
            raise IllegalActionError("this site has no coach for these rules")
        return self._value_table
