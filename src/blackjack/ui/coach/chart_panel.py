"""A game's chart as plain data, with the hand in turn marked and with what is mastered."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from blackjack.analysis.chart.cells import (
    SIZED_ROWS,
    UP_CARDS,
    Cell,
    Column,
    code_of,
    column_groups,
)
from blackjack.analysis.chart.strategy import cell_of, choose
from blackjack.analysis.decision import Decision
from blackjack.events import Action
from blackjack.ui.coach.drills import drilled_cells, example_for, mastered
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import GameProgress, Mastery
from blackjack.ui.coach.remarks import charts_advice, house_edge
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of, heading_of, meaning_of_codes, row_label
from blackjack.ui.text.counting import kind_of_count, range_of, stretch_in_words, stretches_of_play
from blackjack.ui.text.words import sentence

BY_THE_COUNT = "?"


_TITLES = {
    "hard": "Hard totals",
    "soft": "Soft totals",
    "pair": "Pairs",
    "free": "Free hands",
    "doubled": "After a double",
}


def code_under(judge: PlanJudge, value_table: ValueTable, cell: Cell, count: int | None) -> str:
    """The chart's own code, unless the plan plays otherwise. `count` is `None` while hidden."""
    chart, rules = value_table.chart, value_table.rules
    if (decision := example_for(value_table, cell)) is None:
        return chart[cell]
    rest = decision.without(Action.SURRENDER).without(Action.DOUBLE)
    if count is None and any(len({*judge.plays(each).values()}) > 1 for each in (decision, rest)):
        return BY_THE_COUNT
    first, fallback = judge.play(decision, count or 0), judge.play(rest, count or 0)
    if (first, fallback) == (choose(chart, rules, decision), choose(chart, rules, rest)):
        return chart[cell]
    if first is Action.DOUBLE and fallback is Action.SPLIT:
        fallback = Action.HIT
    return (
        code_of(first, fallback) if first in (Action.DOUBLE, Action.SURRENDER) else code_of(first)
    )


def plans_advice(judge: PlanJudge, decision: Decision, count: int | None) -> str:
    """With the count hidden, it gives every play and its counts."""
    plays = judge.plays(decision, count or 0)
    counts = sorted(plays) if count is None else [count]
    said = (f"{words.play(plays[each])} {range_of(plays[each], each, plays)}" for each in counts)
    return "; ".join(dict.fromkeys(said))


def listed(judge: PlanJudge) -> dict[str, list[str]]:
    bets = []
    for counts, bet, spots in stretches_of_play(judge.counting):
        play = "leave" if bet is None else f"bet {judge.chips_for(bet)}" if bet else "sit out"
        hands = max(spots, judge.plan.spots if bet else 0)
        bets.append(f"{stretch_in_words(counts)}: {play}" + f" on {hands} hands" * (hands > 1))
    if (enter_at := judge.counting.enter_at) is not None:
        bets.append(f"Sit out each shoe until {words.signed_count(enter_at)}")
    plays = [
        f"{play}{'' if play.endswith('below') else ' from'} {words.signed_count(index)}"
        for play, index in judge.counting.indexes.items()
    ]
    by = kind_of_count(judge.counting).lower()
    return {f"Bets, by the {by}": bets} | ({"Index plays": plays} if plays else {})


def bets_of(judge: PlanJudge) -> list[int]:
    return sorted({judge.chips_for(bet) for _, bet, _ in stretches_of_play(judge.counting) if bet})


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
    against: str
    """Which of the dealer's totals it has, if it is one of several tables for these rows."""
    columns: tuple[str, ...]
    rows: tuple[ChartRow, ...]


@dataclass(frozen=True)
class ChartPanel:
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
            code = code_under(plan.judge, value_table, cell, plan.at)
        return ChartCell(code, game.record_of(cell).mastery, cell == current, code != basic)

    def drawn(title: str, rows: list[str], columns: tuple[Column, ...]) -> ChartSection:
        return ChartSection(
            title,
            "" if columns == UP_CARDS else f"against {columns[0]} to {str(columns[-1]).split()[1]}",
            tuple(map(heading_of, columns)),
            tuple(
                ChartRow(row_label(row), tuple(drawn_cell(Cell(row, each)) for each in columns))
                for row in rows
            ),
        )

    by_title = {title: list(group) for title, group in groupby(rows, _title)}
    sections = tuple(
        drawn(title, group, columns)
        for title, group in by_title.items()
        for columns in column_groups(value_table.chart.columns)
    )
    used = {cell.code for section in sections for row in section.rows for cell in row.cells}
    basic = ChartPanel(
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
        advice = f"{hands_of(cell)}: {plans_advice(judge, decision, count)}."
    hidden = {BY_THE_COUNT: "depends on the count"} if count is None else {}
    return replace(
        basic,
        title="Your plan" + ("" if count is None else f", at {judge.count.named(count)}"),
        legend=basic.legend | hidden,
        current=sentence(advice),
        plan=listed(judge),
    )


def _title(row: str) -> str:
    return f"With {SIZED_ROWS[row][1]} cards" if row in SIZED_ROWS else _TITLES[row.split()[0]]
