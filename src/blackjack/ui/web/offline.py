"""The exported site's stand-in for the server. Pyodide runs this in the visitor's browser.

Pyodide compiles each module as it is imported, so what the first screen can do without is imported
when it is wanted.
"""

import json

from blackjack.core.view import TableView
from blackjack.errors import BlackjackError, InvalidValueError
from blackjack.rules import described
from blackjack.storage.formats import SESSION, NewerVersionError, stored_rules
from blackjack.ui.screen import Hint
from blackjack.ui.text import words
from blackjack.ui.web import session
from blackjack.ui.web.session import Session, table_menu


class Offline:
    """`settings` is the site's settings.json. `stored` is what an earlier `save` returned."""

    def __init__(self, settings: str) -> None:
        parsed = json.loads(settings)
        self._charts: dict[str, str] = parsed["charts"]
        self._value_files: dict[str, str] = parsed["value_files"]
        self._edition: str = parsed["edition"]
        rules, seed = stored_rules(parsed["rules"]), parsed["seed"]
        adviser = self._advise if self._charts else None
        if engine := parsed["engine"]:
            from blackjack.ui.web.offline_engine import engine_menu

            self._menu = engine_menu(engine["source"], engine["class"], rules, seed, adviser)
        else:
            others = parsed["others"] and list(map(stored_rules, parsed["others"]))
            self._menu = table_menu(rules, seed, adviser, others, parsed["chips"])
        self.can_be_saved = not engine
        self._session = Session(self._menu)
        self._session.page()  # An engine that cannot be built fails here.

    def answer(self, request: str | None = None) -> str:
        """The page as JSON, after carrying out any request; or `{"error": ...}`."""
        try:
            return json.dumps(self._session.handle(request) if request else self._session.page())
        except BlackjackError as error:
            return json.dumps({"error": str(error)})

    def open_coach(self) -> object:
        from blackjack.ui.web.offline_coach import OfflineCoach

        return OfflineCoach(self._value_files, lambda: self._session)

    def save(self) -> str:
        return session.dump(self._session, edition=self._edition)

    def load(self, stored: str) -> str:
        """Resume a stored session. If any of it does not open, return what the visitor is told."""
        resumed = session.resume(stored, self._menu)
        self._session = resumed.session
        return "" if resumed.is_whole else " ".join(self._session.notices)

    def is_from_another_export(self, stored: str) -> bool:
        try:
            return bool(SESSION.read(stored)[0].get("edition") != self._edition)
        except InvalidValueError as error:
            return isinstance(error, NewerVersionError)

    def _advise(self, view: TableView) -> Hint:
        from blackjack.analysis import Chart
        from blackjack.analysis.chart.reading import read_cells

        if (text := self._charts.get(described(view.rules))) is None:
            return Hint("No hint: this site has no chart for these rules.")
        best = Chart(read_cells(text)).action(view)
        return Hint(f"Best play by the strategy chart: {words.play(best)}.", best)
