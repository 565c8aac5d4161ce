"""A strategy, laid out for the simulator's kernels, and all else that a worker needs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Bytes, Ints
from blackjack.analysis.card_points import PATTERNS, full_shoe
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.counting.system import COUNT_LIMIT, COUNTS, CardCounter, ShoeCount
from blackjack.analysis.decision import Decision
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    CARDS,
    DOUBLED,
    SINGLE,
    STAKES,
    STAND,
    SURRENDER,
    HandGraph,
    hand_graph,
)
from blackjack.analysis.graph.strategy_table import StrategyTable, for_each_choice, tabulate_chart
from blackjack.analysis.graph.suit_bonuses import suit_chances
from blackjack.analysis.kernels.counts import count_table
from blackjack.analysis.kernels.round import rule_tables
from blackjack.analysis.simulator.kernel import SimulatorTables
from blackjack.analysis.simulator.layout import (
    FIRST_INDEX,
    LEAVING,
    ROWS,
    TAG_SHIFT,
    WATCHING,
    SeatTables,
    Shorts,
    SuitTables,
)
from blackjack.analysis.simulator.state_table import state_table
from blackjack.rules import Rules


class Job(NamedTuple):
    """All that a worker needs."""

    tables: SimulatorTables
    faces: Shorts
    copies: list[int]
    rows: int


def prepare_job(
    rules: Rules,
    chart: Chart,
    counter: CardCounter | None,
    others: int = 0,
    spots: int = 1,
    cuts: Sequence[int] = (),
) -> Job:
    """A counter's rounds are tallied apart from each of the `cuts` on, which rise."""
    graph = hand_graph(rules, max(chart.largest_size, counter.largest_size if counter else 2))
    by_rules = rule_tables(rules, graph, others, spots)
    strategy = _by_chart(_tabulated(graph, chart))
    if counter:
        strategy = _with_counting(strategy, rules, graph, chart, counter)
    strategy = strategy._replace(
        depth_rows=ROWS * np.searchsorted(cuts, np.arange(by_rules.size + 1), side="right"),
        seats=np.tile(others + spots_by_row(counter, spots), len(cuts) + 1),
    )
    suits = _suit_tables(rules, graph) if graph.net_by_suits else None
    tables = SimulatorTables(by_rules, strategy, suits, state_table(by_rules, strategy, suits))
    faces = np.arange(CARDS) + (strategy.half_tags << TAG_SHIFT)
    return Job(tables, faces.astype(np.int16), full_shoe(rules), len(strategy.seats))


def spots_by_row(counter: CardCounter | None, spots: int) -> Ints:
    if counter and counter.counting.spots:
        return np.array([*map(counter.spots, COUNTS), 1, 1], np.int64)
    return np.full(ROWS if counter else 1, spots, np.int64)


_tabulated = lru_cache(maxsize=4)(tabulate_chart)  # A plan plays one chart many times.


def _suit_tables(rules: Rules, graph: HandGraph) -> SuitTables:
    chances, (_, _, scores, endings) = suit_chances(rules, graph), graph.net.shape
    up_to = np.zeros((scores, 2, STAKES, len(PATTERNS)))
    extra = np.zeros((*up_to.shape, endings), np.int64)
    for score, by_pattern in chances:
        up_to[score, :, SINGLE] = np.cumsum(by_pattern)
        beyond_mixed = graph.net_by_suits[score] - graph.net[:, SINGLE, score]
        extra[score, :, SINGLE] = beyond_mixed.swapaxes(0, 1)
    return SuitTables(up_to.reshape(-1, len(PATTERNS)), extra.reshape(-1, len(PATTERNS), endings))


def _by_chart(chart: StrategyTable) -> SeatTables:
    plays = [*chart.plays, *np.where(chart.rescues[DOUBLED:], SURRENDER, STAND)]
    return SeatTables(
        is_counting=False,
        is_plain=False,
        decisions=np.array([plays, plays], np.uint16),
        index_plays=np.zeros((0, len(COUNTS)), np.uint8),
        insures=np.zeros(len(COUNTS), np.bool_),
        half_tags=np.zeros(CARDS, np.int64),
        starting_halves=0,
        scales=np.zeros((0, 2)),
        first_row=0,
        rows=np.zeros((0, 0), np.int64),
        depth_rows=np.zeros(0, np.int64),
        seats=np.zeros(0, np.int64),
    )


def _with_counting(
    by_chart: SeatTables, rules: Rules, graph: HandGraph, chart: Chart, counter: CardCounter
) -> SeatTables:
    decisions, index_plays = _index_plays(graph, chart, counter)
    shoe_count, rows = ShoeCount(counter.counting, rules), _rows(counter)
    theirs = by_chart.decisions[0]
    ours = [*np.where(decisions < 0, theirs[:-2], decisions), *theirs[-2:]]
    return by_chart._replace(
        is_counting=True,
        is_plain=bool(graph.shows_hole.all() and (rows == np.arange(len(COUNTS))).all()),
        decisions=np.array([theirs, ours], np.uint16),
        index_plays=index_plays,
        insures=np.array([counter.insures(count) for count in COUNTS]),
        half_tags=np.array(counter.half_tags, np.int64),
        starting_halves=shoe_count.starting_halves,
        scales=count_table(shoe_count),
        first_row=int(rows[1, shoe_count.first_count + COUNT_LIMIT]),
        rows=rows,
    )


def _index_plays(graph: HandGraph, chart: Chart, counter: CardCounter) -> tuple[Ints, Bytes]:
    """The decisions, with -1 where the chart's stands, and the plays by count that they name."""
    plays: dict[tuple[int, ...], int] = {}
    steps = [counter.step_of(count) for count in COUNTS]

    def decide(decision: Decision) -> int:
        if not counter.has_index(decision):
            return -1
        chosen = {n: counter.choose(chart, graph.rules, decision, n) for n in set(steps)}
        by_count = tuple(ACTIONS.index(chosen[step]) for step in steps)
        if len(set(by_count)) == 1:
            return by_count[0]
        return FIRST_INDEX + plays.setdefault(by_count, len(plays))

    decisions = np.array(for_each_choice(graph, decide, -1), np.int64)
    return decisions, np.array(list(plays), np.uint8).reshape(-1, len(COUNTS))


def _rows(counter: CardCounter) -> Ints:
    counts = np.array(COUNTS)
    enter_at, leave_below = (
        -COUNT_LIMIT if count is None else count
        for count in (counter.enter_at, counter.leave_below)
    )
    playing = np.where(counts < leave_below, LEAVING, counts + COUNT_LIMIT)
    watching = np.where(counts < enter_at, WATCHING, counts + COUNT_LIMIT)
    return np.array([playing, watching], np.int64)
