"""The coach beside the terminal's table: its keys, and its lines under the table."""

from contextlib import AbstractContextManager
from typing import Protocol

from rich.console import Console, Group, RenderableType
from rich.text import Text

from blackjack.analysis.decision import Decision
from blackjack.core.view import TableView
from blackjack.errors import BlackjackError, IllegalActionError
from blackjack.rules import Rules
from blackjack.ui.coach.at_table import TableCoach
from blackjack.ui.coach.chart_panel import chart_panel
from blackjack.ui.coach.moves import Move
from blackjack.ui.coach.progress import SKILLS, GameProgress, Progress
from blackjack.ui.coach.value_table import ValueSource, ValueTable
from blackjack.ui.terminal import coach_views
from blackjack.ui.text.words import sentence

_SKILLS_AT_THE_TABLE = [SKILLS[name] for name in ("table", "bets", "indexes")]


class ProgressStore(Protocol):
    """Where progress is kept."""

    def read(self) -> Progress: ...
    def editing(self) -> AbstractContextManager[Progress]: ...
    def news(self) -> str:
        """What the player has yet to be told about it."""


def fetch(value_source: ValueSource, rules: Rules) -> ValueTable:
    with Console(stderr=True).status("The coach is working out this game"):
        return value_source(rules)


class Coaching:
    """Progress is not even read until there is coaching or counting to do."""

    def __init__(self, coach: TableCoach, value_source: ValueSource, store: ProgressStore) -> None:
        self._coach, self._value_source, self._store = coach, value_source, store
        self._trouble = ""

    def switch(self, view: TableView) -> None:
        """Turn the coaching of plays on or off."""
        if self._coach.value_table is None:
            self._store.read()
        self._coach.use(None if self._coach.value_table else self._value_table(view))

    def take(self, command: str, view: TableView) -> bool:
        """Carry the command out, if it is one for the coach."""
        match command.partition(" "):
            case "coach", "", "":
                self.switch(view)
            case "hide", "", "":
                self._switch_count()
            case "count", _, typed:
                with self._store.editing() as progress:
                    self._coach.answer(typed, view, progress)
            case _:
                return False
        return True

    def _switch_count(self) -> None:
        if self._coach.count is None:
            raise IllegalActionError("no count is kept: start the game with --count hi-lo")
        self._coach.hide_count(not self._coach.hides_count)

    def watch(self, move: Move | None) -> None:
        """The move has been made, so nothing that goes wrong here may stop the game."""
        if move and self._is_at_work():
            try:
                with self._store.editing() as progress:
                    self._coach.watch(move, progress)
            except BlackjackError as error:
                self._trouble = f"{sentence(str(error))}."

    def commands(self, view: TableView) -> list[str]:
        leaves = self._coach.plan and self._coach.plan.counting.leave_below is not None
        shown = {
            "shoe": leaves and not view.turn,
            "coach": True,
            "chart": self._coach.value_table is not None,
            "hide": self._coach.count is not None,
            "count": self._coach.is_asking(view),
        }
        return [command for command, is_shown in shown.items() if is_shown]

    def chart(self, view: TableView) -> RenderableType:
        decision = Decision.at(view) if view.turn else None
        panel = chart_panel(
            self._value_table(view), GameProgress(), decision, self._coach.plan_at(view)
        )
        return coach_views.chart(panel, with_mastery=False)

    def draw(self, view: TableView, ascii_only: bool) -> list[RenderableType]:
        if not self._is_at_work():
            return []
        try:
            progress = self._store.read()
        except BlackjackError as error:
            progress, self._trouble = Progress(), f"{sentence(str(error))}."
        panel = self._coach.panel(view, progress)
        trouble, self._trouble = f"{self._store.news()} {self._trouble}".strip(), ""
        scores = [("Plays", panel.accuracy)] if panel.accuracy else []
        if self._coach.count:
            scores += [each for each in panel.skills if each[0] in _SKILLS_AT_THE_TABLE]
        lines = [
            *(coach_views.remark(each, ascii_only) for each in panel.remarks),
            Text(panel.count, "cyan"),
            Text(panel.question, "bold cyan"),
            coach_views.named_figures(scores),
            coach_views.named_figures(panel.ledger),
            Text(panel.edge, "dim"),
            Text(trouble, "yellow"),
        ]
        return [Group(*filter(None, lines))]

    def _is_at_work(self) -> bool:
        return bool(self._coach.value_table or self._coach.count)

    def _value_table(self, view: TableView) -> ValueTable:
        return fetch(self._value_source, view.rules)
