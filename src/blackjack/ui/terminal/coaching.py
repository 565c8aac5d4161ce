"""The coach in a terminal: its keys, its remarks, the chart and the score."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Protocol

from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from blackjack.analysis.decision import Decision
from blackjack.core.view import TableView
from blackjack.errors import BlackjackError, IllegalActionError
from blackjack.rules import Rules
from blackjack.ui.coach.at_table import TableCoach
from blackjack.ui.coach.chart_panel import ChartCell, ChartPanel, ChartSection, chart_panel
from blackjack.ui.coach.moves import Move
from blackjack.ui.coach.progress import MASTERED_AFTER, SKILLS, GameProgress, Progress
from blackjack.ui.coach.remarks import Remark
from blackjack.ui.coach.value_table import ValueSource, ValueTable
from blackjack.ui.controller import Controller
from blackjack.ui.reports.solution import COLOURS
from blackjack.ui.screen import Screen
from blackjack.ui.text.words import sentence

_MARKS = {"new": " ", "learning": ".", "missed": "!", "mastered": "*"}
_MOST_ROWS_IN_A_ROUND = 50  # Of a longer chart, the marked cell would scroll off the screen.
_KEY_TO_MARKS = f"* mastered ({MASTERED_AFTER} right in a row)   . right last time   ! missed"


_SKILLS_AT_THE_TABLE = [SKILLS[name] for name in ("table", "bets", "indexes")]


def remark(said: Remark, ascii_only: bool) -> Text:
    if said.is_right:
        text = Text.assemble(("Right: " if ascii_only else "✓ ", "green"), (said.text, "dim"))
    else:
        text = Text.assemble(("Wrong: " if ascii_only else "✗ ", "bold red"), (said.text, "bold"))
    return text.append(f"\n{said.why}") if said.why else text


def named_figures(figures: Iterable[tuple[str, str]]) -> RenderableType:
    """A line is broken only between two figures."""
    lines = [Text(f"{name}: {figure}") for name, figure in figures]
    return Columns(lines, (0, 2)) if lines else ""


def chart(panel: ChartPanel, with_mastery: bool) -> RenderableType:
    sections = panel.sections
    in_turn = [s for s in sections if any(cell.is_current for row in s.rows for cell in row.cells)]
    if in_turn and sum(len(each.rows) for each in sections) > _MOST_ROWS_IN_A_ROUND:
        sections = tuple(in_turn)
    tables: list[RenderableType] = [_section(each, with_mastery) for each in sections]
    if not sections[0].against:
        tables[1:3] = [Group(*tables[1:3])]
    legend = [_swatch(code, " ").append(f" {plays}") for code, plays in panel.legend.items()]
    notes = [f"{name}: {'; '.join(lines)}." for name, lines in panel.plan.items()]
    notes += [panel.current, panel.edge]
    if with_mastery:
        notes.insert(0, f"{panel.mastered}.\n{_KEY_TO_MARKS}")
    return Group(
        *([Text(panel.title, "bold")] if panel.title else []),
        Columns(tables, padding=(1, 2)),
        Columns(legend, (0, 2)),
        Text("\n".join(filter(None, notes))),
    )


def _section(section: ChartSection, with_mastery: bool) -> Table:
    heading = section.title.removesuffix(" totals")
    table = Table(heading, *(f"{each:>2}" for each in section.columns), box=None, padding=0)
    table.title, table.title_justify = section.against, "left"
    for row in section.rows:
        is_current = any(cell.is_current for cell in row.cells)
        label = Text(f"{row.label:>5} ", "bold" if is_current else "")
        table.add_row(label, *(_cell(cell, with_mastery) for cell in row.cells))
    return table


def _cell(cell: ChartCell, with_mastery: bool) -> Text:
    if cell.is_current:
        return Text(f">{cell.code:<2}", "bold #ffffff on #000000")
    return _swatch(cell.code, _MARKS[cell.mastery] if with_mastery else " ")


def _swatch(code: str, mark: str) -> Text:
    return Text.assemble((f"{mark}{code:<2}", f"#000000 on {COLOURS.get(code[0], COLOURS['H'])}"))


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

    def send(self, command: str, controller: Controller) -> Screen:
        """Give the table a command. A hint may be the coach's."""
        screen = controller.screen()
        if command == "hint" and command in screen.enabled:
            values = partial(fetch, self._value_source)
            if hint := self._coach.hint(controller.view, values):
                return replace(screen, hint=hint)
        return controller.send(command)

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
        return chart(panel, with_mastery=False)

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
            *(remark(each, ascii_only) for each in panel.remarks),
            Text(panel.count, "cyan"),
            Text(panel.question, "bold cyan"),
            named_figures(scores),
            named_figures(panel.ledger),
            Text(panel.edge, "dim"),
            Text(trouble, "yellow"),
        ]
        return [Group(*filter(None, lines))]

    def _is_at_work(self) -> bool:
        return bool(self._coach.value_table or self._coach.count)

    def _value_table(self, view: TableView) -> ValueTable:
        return fetch(self._value_source, view.rules)
