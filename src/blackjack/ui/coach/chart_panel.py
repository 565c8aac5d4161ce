"""A game's chart as plain data, with the hand in turn marked and with what is mastered."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from blackjack.analysis.chart.cells import SIZED_ROWS, UP_CARDS, Cell
from blackjack.analysis.chart.strategy import cell_of
from blackjack.analysis.decision import Decision
from blackjack.ui.coach import plan_chart
from blackjack.ui.coach.drills import drilled_cells
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import GameProgress, Mastery
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.text.charts import hands_of, meaning_of_codes, points_label, row_label
from blackjack.ui.text.coach import charts_advice, house_edge
from blackjack.ui.text.words import sentence

_TITLES = {
    "hard": "Hard totals",
    "soft": "Soft totals",
    "pair": "Pairs",
    "free": "Free hands",
    "doubled": "After a double",
}


@dataclass(frozen=True)
class ChartCell:
    code: str
    mastery: Mastery
    is_current: bool
    is_the_plans: bool = False
    """Whether it is not the basic play."""


@dataclass(frozen=True)
class ChartRow:
    label: str
    cells: tuple[ChartCell, ...]


@dataclass(frozen=True)
class ChartSection:
    title: str
    rows: tuple[ChartRow, ...]


@dataclass(frozen=True)
class ChartPanel:
    up_cards: tuple[str, ...]
    sections: tuple[ChartSection, ...]
    legend: dict[str, str]
    current: str
    """What the chart says of the hand in turn, if there is one."""
    mastered: str
    edge: str
    title: str = ""
    """What it is the chart of, if not of basic strategy."""
    plan: dict[str, list[str]] = field(default_factory=dict)


class PlanAt(NamedTuple):
    judge: PlanJudge
    at: int | None
    """The count, or `None` while it is hidden."""


def chart_panel(
    value_table: ValueTable,
    game: GameProgress,
    decision: Decision | None = None,
    plan: PlanAt | None = None,
) -> ChartPanel:
    """Rows that hold no decision, such as 21 in most games, are left out."""
    if decision and value_table.values(decision) is None:
        decision = None
    current = cell_of(value_table.chart, decision) if decision else None
    wanted = {cell.row for cell in [*drilled_cells(value_table), current] if cell}
    rows = [row for row in value_table.chart.rows if row in wanted]

    def drawn_cell(cell: Cell) -> ChartCell:
        code = basic = value_table.chart[cell]
        if plan:
            code = plan_chart.code_under(
                plan.judge, value_table.chart, value_table.rules, cell, plan.at
            )
        return ChartCell(code, game.record_of(cell).mastery, cell == current, code != basic)

    def drawn(row: str) -> ChartRow:
        return ChartRow(row_label(row), tuple(drawn_cell(Cell(row, up)) for up in UP_CARDS))

    sections = tuple(
        ChartSection(title, tuple(map(drawn, section))) for title, section in groupby(rows, _title)
    )
    used = {cell.code for section in sections for row in section.rows for cell in row.cells}
    basic = ChartPanel(
        up_cards=tuple(points_label(up) for up in UP_CARDS),
        sections=sections,
        legend=meaning_of_codes(used),
        current=charts_advice(value_table, decision) if decision else "",
        mastered=mastered(value_table, game),
        edge=house_edge(value_table),
    )
    return _under(plan, basic, decision, current) if plan else basic


def _under(
    plan: PlanAt, basic: ChartPanel, decision: Decision | None, cell: Cell | None
) -> ChartPanel:
    judge, count = plan
    advice = ""
    if decision and cell:
        advice = f"{hands_of(cell)}: {plan_chart.plans_advice(judge, decision, count)}."
    hidden = {plan_chart.BY_THE_COUNT: "depends on the count"} if count is None else {}
    return replace(
        basic,
        title="Your plan" + ("" if count is None else f", at {judge.count.named(count)}"),
        legend=basic.legend | hidden,
        current=sentence(advice),
        plan=plan_chart.listed(judge),
    )


def mastered(value_table: ValueTable, game: GameProgress, topic: str = "all") -> str:
    cells = drilled_cells(value_table, topic)
    done = sum(game.record_of(cell).mastery == "mastered" for cell in cells)
    return f"{done} of {len(cells)} hands mastered"


def _title(row: str) -> str:
    return f"With {SIZED_ROWS[row][1]} cards" if row in SIZED_ROWS else _TITLES[row.split()[0]]
