"""What the solver found: a chart for the terminal or to print, and each side bet's edge."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from blackjack.analysis import Chart
from blackjack.analysis.chart.cells import (
    EXTRA_ROWS,
    FREE_ROWS,
    ROWS,
    SIZED_ROWS,
    UP_CARDS,
    Cell,
    Column,
    column_groups,
    column_label,
)
from blackjack.analysis.chart.strategy import as_rows
from blackjack.analysis.side_bets import SideBetOdds
from blackjack.chips import format_odds
from blackjack.paytables import SideBet
from blackjack.rules import Rules
from blackjack.ui.text.charts import meaning_of_codes
from blackjack.ui.text.rules import explain, holding_for, placed_on

COLOURS = {"H": "#f2f2f2", "S": "#ffe27a", "D": "#8fdc9b", "P": "#93c9ff", "R": "#ff9d9d"}

_PAGE_STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; max-width: 56rem; margin: auto; padding: 1rem }
h1 { font-size: 1.4rem; margin: 0 }
table { border-collapse: collapse; break-inside: avoid; font-size: 12px }
th, td { border: 1px solid #777; min-width: 1.35rem; padding: 1px 0; text-align: center }
th:first-child { padding: 0 .3rem }
td, b { print-color-adjust: exact; -webkit-print-color-adjust: exact }
b { padding: 0 .3em; border: 1px solid #777 }
span { white-space: nowrap; margin-right: .8rem }
"""
_SIDE_BY_SIDE = "main { display: flex; flex-wrap: wrap; gap: 1rem 1.5rem; align-items: start }\n"

Marks = Mapping[Cell, list[str]]


def for_terminal(chart: Chart) -> RenderableType:
    parts: list[RenderableType] = []
    for columns in column_groups(chart.columns):
        tables = [_terminal_table(chart, *section, columns) for section in _sections(chart.rows)]
        if columns == UP_CARDS:
            beside = Columns([tables[0], Group(tables[1], "", tables[2])], padding=(1, 3))
            parts += [beside, *tables[3:]]
        else:  # Tables of totals would not read back side by side.
            parts += [Text(f"Dealer's {str(columns[0]).split()[0]} totals", "bold"), *tables]
    legend = [_swatch(code).append(f" {meaning}") for code, meaning in _legend(chart)]
    return Group(*(Group(part, "") for part in parts), Columns(legend, (0, 2)))


def _terminal_table(chart: Chart, kind: str, rows: list[str], columns: Sequence[Column]) -> Table:
    heads = (column_label(each).center(3) for each in columns)
    table = Table(kind, *heads, box=None, padding=0, pad_edge=False)
    for row in rows:
        table.add_row(f"{_place(row)[1]:>4} ", *(_swatch(chart[row, each]) for each in columns))
    return table


def as_page(chart: Chart, rules: Rules, edge: str, side_bets: Iterable[str] = ()) -> str:
    shown = "up card" if chart.columns == UP_CARDS else "total"
    body = (
        f"<p>{escape(edge)} Your hand is the row, and the dealer's {shown} the column.</p>\n"
        f"<main>\n{html_tables(chart, {})}</main>\n<p>{html_legend(chart)}</p>\n"
        f"<p>{escape(' '.join(explain(rules)))}</p>\n"
    ) + "".join(f"<pre>{escape(report)}</pre>\n" for report in side_bets)
    return html_page(f"Blackjack strategy: {rules}", body, _SIDE_BY_SIDE)


def html_page(title: str, body: str, style: str) -> str:
    colours = "".join(f".{code} {{ background: {colour} }}\n" for code, colour in COLOURS.items())
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_PAGE_STYLE}{colours}{style}</style>\n"
        f"<h1>{escape(title)}</h1>\n{body}</html>\n"
    )


def html_tables(chart: Chart, marks: Marks) -> str:
    """`marks` are short notes to go in cells. A row that has one is shown, if only as its total."""
    marked = {row for row, _ in marks}
    rows = [*ROWS, *(row for row in EXTRA_ROWS if row in chart.rows or row in marked)]
    return "".join(
        f"<table><tr><th scope=col>{'<th scope=col>'.join([kind, *map(column_label, columns)])}\n"
        + "".join(_html_row(chart, row, columns, marks) for row in section)
        + "</table>\n"
        for kind, section in _sections(rows)
        for columns in column_groups(chart.columns)
    )


def html_legend(chart: Chart) -> str:
    return " ".join(
        f"<span><b class={code[0]}>{code}</b> {meaning}</span>" for code, meaning in _legend(chart)
    )


def _sections(rows: Iterable[str]) -> list[tuple[str, list[str]]]:
    return [(kind, list(group)) for kind, group in groupby(rows, lambda row: _place(row)[0])]


def _place(row: str) -> tuple[str, str]:
    """The heading of a row's table, and its label there."""
    if row in SIZED_ROWS:
        total, size = SIZED_ROWS[row]
        return f"With {size} cards", total
    if row in FREE_ROWS:
        return "Free hand", FREE_ROWS[row]
    kind, label = row.split()
    return kind.title(), label


def _legend(chart: Chart) -> list[tuple[str, str]]:
    used = {code for codes in as_rows(chart).values() for code in codes.values()}
    return list(meaning_of_codes(used).items())


def _swatch(code: str) -> Text:
    return Text.assemble((f" {code:<2}", f"#000000 on {COLOURS[code[0]]}"))


def _html_row(chart: Chart, row: str, columns: Iterable[Column], marks: Marks) -> str:
    html = f"<tr><th scope=row>{_place(row)[1]}"
    for cell in (Cell(row, column) for column in columns):
        notes = "".join(f"<small>{escape(mark)}</small>" for mark in marks.get(cell, ()))
        html += f"<td class={chart[cell][0]}>{chart[cell]}{notes}"
    return html + "\n"


def side_bet_report(rules: Rules, bet: SideBet, odds: SideBetOdds) -> str:
    width = max(map(len, bet.pays))
    lines = [
        f"Side bet {bet.name}, {placed_on(bet, rules)}",
        f"House edge: {-odds.expected_return:.4%}. Standard deviation: {odds.stdev:.2f} bets.",
    ]
    if odds.bet_step > 1:
        lines.append(holding_for(odds.bet_step))
    for line, chance in odds.chances.items():
        often = f"1 in {1 / chance:,.1f}" if chance else "never, with this shoe and these rules"
        lines.append(f"  {line:<{width}} {format_odds(bet.pays[line]):>8} {chance:>11.6%}  {often}")
    return "\n".join(lines)
