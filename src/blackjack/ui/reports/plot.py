"""A simulation's result, or a plan's, as a picture."""

import io
from collections.abc import Mapping

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from blackjack.analysis import Counting, Plan
from blackjack.analysis.estimate import CountRow
from blackjack.analysis.simulator.results import Simulation
from blackjack.ui.reports.plan import by_penetration
from blackjack.ui.text.counting import kind_of_count

_GREEN, _GREY, _AMBER = "#1b7a4b", "#9aa5a0", "#b45309"
_RAREST_DRAWN = 0.002
_ROUNDS_AHEAD = 100_000

Rows = Mapping[int, CountRow]


def as_png(result: Simulation, counting: Counting | None = None) -> bytes:
    count = 3 if result.by_true_count else 1
    figure = Figure(figsize=(max(7, 4.4 * count), 4), layout="constrained")
    game = str(result.rules).replace("$", r"\$")  # Or Matplotlib may take a name for a formula.
    figure.suptitle(f"Rules: {game}. {result.rounds:,} rounds.", wrap=True)
    *by_count, last = _panels(figure, 1, count, count)
    if by_count:
        _edges(by_count[0], result.by_true_count, counting)
        _frequencies(by_count[1], result.by_true_count, counting)
    _outlook(last, result.mean, result.stdev, "Base bets")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    return picture.getvalue()


def plan_as_svg(plan: Plan) -> bytes:
    figure = Figure(figsize=(10.5, 5.1), layout="constrained")
    edges, frequencies, outlook, *more = _panels(figure, 2, 2, 4 if plan.comparisons else 3)
    _edges(edges, plan.by_count, plan.counting)
    _frequencies(frequencies, plan.by_count, plan.counting)
    unit, name = (plan.money.unit, "Money") if plan.money else (1, "Units")
    _outlook(outlook, unit * plan.mean.value, unit * plan.stdev.value, name)
    if more:
        _scores(more[0], plan)
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "blackjack"}):  # One plan gives one page.
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()


def _panels(figure: Figure, rows: int, columns: int, count: int) -> list[Axes]:
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(count)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.axhline(0, color="black", linewidth=0.6)
    return panels


def _percent(share: float, place: float) -> str:
    return f"{round(100 * share, 6) + 0:g}%"


def _common_counts(axes: Axes, rows: Rows, counting: Counting | None) -> Rows:
    axes.set_xlabel(kind_of_count(counting))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(_percent)
    return {count: row for count, row in rows.items() if row.frequency.value >= _RAREST_DRAWN}


def _edges(axes: Axes, rows: Rows, counting: Counting | None) -> None:
    rows = _common_counts(axes, rows, counting)
    means, errors = [row.mean.value for row in rows.values()], [r.mean.error for r in rows.values()]
    axes.errorbar(list(rows), means, 2 * np.array(errors), fmt="o", ms=4, color=_GREEN)
    axes.set_title("Edge, ±2 standard errors")


def _frequencies(axes: Axes, rows: Rows, counting: Counting | None) -> None:
    rows = _common_counts(axes, rows, counting)
    colours = [_GREEN if row.bet else _GREY for row in rows.values()]
    axes.bar(list(rows), [row.frequency.value for row in rows.values()], color=colours)
    axes.set_title("Share of rounds, and the bet")
    bets = axes.twinx()
    bets.spines[["top"]].set_visible(False)
    bets.step(list(rows), [row.bet for row in rows.values()], where="mid", color=_AMBER)
    bets.set_ylim(bottom=0)
    bets.set_ylabel("Bet", color=_AMBER)
    bets.tick_params(axis="y", colors=_AMBER)
    bets.yaxis.set_major_locator(MaxNLocator(6, integer=True))


def _outlook(axes: Axes, mean: float, stdev: float, unit: str) -> None:
    rounds = np.linspace(0, _ROUNDS_AHEAD, 200)
    expected, spread = mean * rounds, stdev * np.sqrt(rounds)
    for width, alpha, share in ((2, 0.15, "95%"), (1, 0.3, "68%")):
        low, high = expected - width * spread, expected + width * spread
        label = f"{share} of players"
        axes.fill_between(rounds, low, high, color=_GREEN, alpha=alpha, linewidth=0, label=label)
    axes.plot(rounds, expected, color=_GREEN, label="Expected")
    axes.legend(loc="upper left" if mean > 0 else "lower left", frameon=False, reverse=True)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.set(title="Winnings", xlabel="Rounds", ylabel=unit)


def _scores(axes: Axes, plan: Plan) -> None:
    trials = by_penetration(plan)
    scores, errors = np.array([trial.score for trial in trials]).T
    shares = [trial.rules.penetration for trial in trials]
    axes.errorbar(shares, scores, 2 * errors, fmt="o-", ms=4, color=_GREEN)
    axes.xaxis.set_major_locator(MaxNLocator(6))
    axes.xaxis.set_major_formatter(_percent)
    axes.set(title="SCORE, ±2 standard errors", xlabel="Share of the shoe dealt")
