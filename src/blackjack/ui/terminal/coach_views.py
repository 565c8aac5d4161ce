"""What the coach shows in a terminal: remarks, the chart, and the score."""

from collections.abc import Iterable

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from blackjack.ui.coach.chart_panel import ChartCell, ChartPanel, ChartSection
from blackjack.ui.coach.progress import MASTERED_AFTER
from blackjack.ui.reports.chart import COLOURS
from blackjack.ui.text.coach import Remark

_MARKS = {"new": " ", "learning": ".", "missed": "!", "mastered": "*"}
_MOST_ROWS_IN_A_ROUND = 50  # Of a longer chart, the marked cell would scroll off the screen.
_KEY_TO_MARKS = f"* mastered ({MASTERED_AFTER} right in a row)   . right last time   ! missed"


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
    hard, *others = (_section(each, panel.up_cards, with_mastery) for each in sections)
    legend = [_swatch(code, " ").append(f" {plays}") for code, plays in panel.legend.items()]
    notes = [f"{name}: {'; '.join(lines)}." for name, lines in panel.plan.items()]
    notes += [panel.current, panel.edge]
    if with_mastery:
        notes.insert(0, f"{panel.mastered}.\n{_KEY_TO_MARKS}")
    return Group(
        *([Text(panel.title, "bold")] if panel.title else []),
        Columns([hard, Group(*others[:2]), *others[2:]], padding=(1, 2)),
        Columns(legend, (0, 2)),
        Text("\n".join(filter(None, notes))),
    )


def _section(section: ChartSection, up_cards: tuple[str, ...], with_mastery: bool) -> Table:
    heading = section.title.removesuffix(" totals")
    table = Table(heading, *(f"{up:>2}" for up in up_cards), box=None, padding=0)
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
