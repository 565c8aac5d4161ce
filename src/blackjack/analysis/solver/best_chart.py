"""From the value of every hand to a chart, in which each cell is best on average for its row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, product

import numpy as np

from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.card_points import POINTS, shown_in_play
from blackjack.analysis.chart.cells import (
    FREE_ROWS,
    PLAYS,
    ROWS,
    SIZED_ROWS,
    Cell,
    Cells,
    Column,
    code_of,
    column_for,
    doubled_row,
    free_row,
    pair_row,
    row_with_size,
    total_row,
)
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DOUBLE,
    DOUBLED,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    HandGraph,
    kinds_by_composition,
)
from blackjack.analysis.solver.hand_values import Openings
from blackjack.analysis.solver.recursion import BASIC_ACTIONS
from blackjack.events import Action
from blackjack.rules import Rules

UNREACHED = 1e-15  # The weight that decides a total which best play never reaches, like soft 12.
_NOT_BEST = 1e-9  # Likewise, for what follows a double or a split that best play would not make.


_WORTH_A_ROW = 1e-7  # In bets a round. A row for a number of cards that gains less is left out.
_WORTH_A_ROW_FOR_A_BONUS = 1e-10  # A long hand is rare, but its bonus may turn its play around.


class _Averages:
    """Of one column: the values against each of its dealer's hands, by how often they are met."""

    def __init__(self, dealers: Sequence[Openings]) -> None:
        first, hands = dealers[0].solved, compositions()
        self.graph, self.column = first.graph, first.column
        self.chances_by_dealer = np.array(list(map(_chances, dealers)))
        self.chances: Floats = self.chances_by_dealer.sum(axis=0)
        self.values = _mean(np.array([e.solved.values for e in dealers]), self.chances_by_dealer)
        """As `HandValues.values`."""
        chances = np.zeros((len(dealers), hands.by_size[2].stop))
        values = np.full((*chances.shape, SURRENDER + 1), -np.inf)
        for number, each in enumerate(dealers):
            chances[number, each.hands], values[number, each.hands] = each.chances, each.values
        self.openings: Ints = np.flatnonzero(chances.any(axis=0))
        self.opening_chances: Floats = chances.sum(axis=0)[self.openings]
        self.opening_values = _mean(values[:, self.openings], chances[:, self.openings])
        """As `Openings.values`."""


def _mean(values: Floats, weights: Floats) -> Floats:
    """Over the first axis, and of those that are not -inf. The last axis is the action."""
    if len(values) == 1:
        return np.asarray(values[0])
    is_open = values > -np.inf
    weights = weights[..., None] * is_open
    sums, whole = (np.where(is_open, values, 0) * weights).sum(axis=0), weights.sum(axis=0)
    return np.asarray(np.divide(sums, whole, out=np.full_like(sums, -np.inf), where=whole > 0))


def free_codes(dealers: Sequence[Openings]) -> Iterator[tuple[str, str]]:
    """Each play is set against standing, over the hands of its row that may make it."""
    graph = dealers[0].solved.graph
    by_hitting: dict[str, float] = defaultdict(float)
    by_doubling: dict[str, Floats] = defaultdict(lambda: np.zeros(BASIC_ACTIONS))
    for openings, pair, weight in chain.from_iterable(map(_free_splits, dealers)):
        values, kinds = openings.solved.free_values(pair), kinds_by_composition(graph, pair, True)
        chances = _chances_after_a_split(openings, pair, values) * weight
        for hand in np.flatnonzero(values[:, HIT] > -np.inf).tolist():
            row, weighted = free_row(graph.hands[kinds[hand]]), values[hand] * chances[hand]
            by_hitting[row] += weighted[HIT] - weighted[STAND]
            if weighted[DOUBLE] > -np.inf:
                by_doubling[row] += weighted
    for row, gain in by_hitting.items():
        fallback = HIT if gain > 0 else STAND
        best = DOUBLE if by_doubling[row][DOUBLE] > by_doubling[row][fallback] else fallback
        yield row, code_of(ACTIONS[best], ACTIONS[fallback])


def rescue_codes(dealers: Sequence[Openings], chances: Floats) -> Iterator[tuple[str, str]]:
    """Only the cells that rescue. `chances` are those of having to choose, by dealer and hand."""
    graph = dealers[0].solved.graph
    if not graph.may_rescue.any():
        return
    by_row: dict[str, float] = defaultdict(float)
    for by_kind in map(_rescue_gains, dealers, chances):
        for hand, gain in zip(graph.hands, by_kind.tolist(), strict=False):
            by_row[doubled_row(hand)] += gain
    yield from ((row, "Rs") for row, gain in by_row.items() if gain > 0)


def _rescue_gains(openings: Openings, chances: Floats) -> Floats:
    """By the kind of hand that is doubled into."""
    solved, hands = openings.solved, compositions()
    chances = chances.copy()
    chances[openings.hands] = openings.chances
    is_paid_for = solved.graph.doubled_stake[solved.kinds] == DOUBLED
    doubles = np.flatnonzero(is_paid_for & (solved.values[:, DOUBLE] > -np.inf))
    weights = chances[doubles] * np.where(
        solved.values[doubles].argmax(axis=1) == DOUBLE, 1, _NOT_BEST
    )
    left, children = solved.shoe - hands.counts[doubles], hands.children[doubles]
    gains = solved.rescue_gains[DOUBLED, children] * left * (weights / left.sum(axis=1))[:, None]
    return np.asarray(np.bincount(solved.kinds[children[children >= 0]], gains[children >= 0]))


def _free_splits(openings: Openings) -> Iterator[tuple[Openings, int, float]]:
    """The points of each pair that may split free, and how often it does."""
    graph, is_split = openings.solved.graph, openings.values.argmax(axis=1) == SPLIT
    for at in np.flatnonzero(openings.values[:, SPLIT] > -np.inf).tolist():
        half = graph.hands[graph.moved_half[openings.kinds[at]]]
        if half.is_free:
            yield (
                openings,
                half.cards[0].value.points,
                openings.chances[at] * (1 if is_split[at] else _NOT_BEST),
            )


def _chances_after_a_split(openings: Openings, pair: int, values: Floats) -> Floats:
    hands, shoe = compositions(), openings.solved.shoe
    chances, hits = np.zeros(len(hands)), values.argmax(axis=1) == HIT
    for second in (points for points in POINTS if points != pair):
        chances[hands.find((pair, second))] = shoe[second - 1] / shoe.sum()
    return hands.spread(chances, hits, shoe) + UNREACHED


class ChartMaker:
    """A cell that no hand of the shoe can reach is left out."""

    def __init__(self, rules: Rules, dealers: Sequence[Openings]) -> None:
        self._least_gain = _WORTH_A_ROW_FOR_A_BONUS if rules.bonuses else _WORTH_A_ROW
        self._cells: Cells = {}
        self._sized: Cells = {}
        self._further: Cells = {}
        """Of free hands and doubled ones."""
        self._gains: dict[str, float] = defaultdict(float)
        self._columns: dict[Column, list[Openings]] = {
            column_for(each): [] for each in shown_in_play(rules)
        }
        for each in dealers:
            self._columns.get(column_for(each.solved.shown), []).append(each)
        for column, alike in self._columns.items():
            if alike:
                self._add_column(column, alike)

    def _add_column(self, column: Column, dealers: list[Openings]) -> None:
        averages = _Averages(dealers)
        plain = _hit_or_stand(averages, _size_changes_play(averages.graph))
        codes = dict(_pair_codes(averages)) | dict(_total_codes(averages, plain))
        self._cells |= {Cell(row, column): code for row, code in codes.items()}
        if _size_changes_play(averages.graph):
            for row, code, gain in _sized_codes(averages, codes):
                self._sized[Cell(row, column)] = code
                self._gains[row] += gain
        further = [*free_codes(dealers), *rescue_codes(dealers, averages.chances_by_dealer)]
        self._further |= {Cell(row, column): code for row, code in further}

    @property
    def is_whole(self) -> bool:
        return len(self._cells) == len(ROWS) * len(self._columns)

    def cells(self, otherwise: Cells) -> Cells:
        cells = otherwise | self._cells
        for row in (row for row, gain in self._gains.items() if gain > self._least_gain):
            for column in self._columns:
                cell, of_total = Cell(row, column), Cell(SIZED_ROWS[row][0], column)
                cells[cell] = self._sized.get(cell, cells[of_total])
        for row, column in product({cell.row for cell in self._further}, self._columns):
            usual = cells[Cell(FREE_ROWS[row], column)] if row in FREE_ROWS else "S"
            cells[Cell(row, column)] = self._further.get(Cell(row, column), usual)
        return cells


@lru_cache
def _size_changes_play(graph: HandGraph) -> bool:
    """Whether three or more cards may double, or are paid by their number."""
    long = [kind for kind, h in enumerate(graph.hands) if len(h.cards) > 2 and not h.is_free]
    totals = {graph.hands[kind].total for kind in long}
    scores = {(graph.hands[kind].total, graph.score[kind]) for kind in long}
    return len(scores) > len(totals) or bool(graph.legal[0][:, long, DOUBLE].any())


def _chances(openings: Openings) -> Floats:
    """How often a player has to choose between hitting and standing with each hand."""
    hands, values = compositions(), openings.solved.values
    chances, best = np.zeros(len(hands)), openings.values.argmax(axis=1)
    chances[openings.hands] = openings.chances * ((best != SPLIT) & (best != DOUBLE))
    hits = (values[:, HIT] > values[:, STAND]) & (values[:, HIT] >= values[:, DOUBLE])
    return hands.spread(chances, hits, openings.solved.shoe) + UNREACHED


def _hit_or_stand(averages: _Averages, two_cards_first: bool) -> dict[str, int]:
    values, chances, rows = averages.values, averages.chances, _row_numbers(averages.graph)
    if two_cards_first:
        chances, is_kept = chances * UNREACHED, averages.opening_values.argmax(axis=1) != SPLIT
        chances[averages.openings] += averages.opening_chances * is_kept
    may_hit = np.flatnonzero(values[:, HIT] > -np.inf)
    gains = chances[may_hit] * (values[may_hit, HIT] - values[may_hit, STAND])
    by_row = np.bincount(rows[may_hit], gains, len(ROWS)).tolist()
    reached = np.flatnonzero(np.bincount(rows[values[:, STAND] > -np.inf])).tolist()
    return {ROWS[row]: HIT if by_row[row] > 0 else STAND for row in reached}


def _pair_codes(averages: _Averages) -> Iterator[tuple[str, str]]:
    """A pair has a row to itself, so its actions are simply ranked."""
    hands, kinds = averages.graph.hands, kinds_by_composition(averages.graph, None)
    for kind, values in zip(kinds[averages.openings], averages.opening_values, strict=True):
        if hands[kind].is_pair:
            best, *others = (ACTIONS[n] for n in np.argsort(-values, kind="stable"))
            code = code_of(best, *_fallback(best, others))
            yield str(pair_row(hands[kind])), code


def _fallback(best: Action, others: list[Action]) -> list[Action]:
    """What a cell names for when a double or a surrender is not legal."""
    if best not in (Action.DOUBLE, Action.SURRENDER):
        return []
    return [next(then for then in others if (best, then) in PLAYS.values())]


def _total_codes(averages: _Averages, plain: dict[str, int]) -> Iterator[tuple[str, str]]:
    """A pair that is best split counts only as it is played once it cannot be split again."""
    graph, values = averages.graph, averages.opening_values
    is_split = values.argmax(axis=1) == SPLIT
    unsplittable = _split_pair_kinds(graph)[averages.openings]
    counts = np.isfinite(values)
    counts[is_split] &= graph.legal[-1, averages.column, unsplittable[is_split], : SURRENDER + 1]
    rows = _row_numbers(graph)[averages.openings]
    counts[is_split & np.isin(rows, rows[~is_split])] = False
    sums = np.zeros((len(ROWS), SURRENDER + 1))
    np.add.at(sums, rows, np.where(counts, values, 0) * averages.opening_chances[:, None])
    is_open = np.zeros(sums.shape, np.bool_)
    np.logical_or.at(is_open, rows, counts)
    by_row = dict(zip(ROWS, np.where(is_open, sums, -np.inf).tolist(), strict=True))
    for row, fallback in plain.items():
        best = max((fallback, DOUBLE, SURRENDER), key=by_row[row].__getitem__)
        yield row, code_of(ACTIONS[best], ACTIONS[fallback])


def _sized_codes(averages: _Averages, codes: dict[str, str]) -> Iterator[tuple[str, str, float]]:
    """For each total and number of cards: the row, its code, and its gain over the total's code."""
    values, chances, sizes = averages.values, averages.chances, compositions().sizes
    hands = np.flatnonzero((values[:, HIT] > -np.inf) & (sizes > 2))
    keys = sizes[hands] * len(ROWS) + _row_numbers(averages.graph)[hands]
    keys, groups = np.unique(keys, return_inverse=True)
    sums = np.zeros((len(keys), BASIC_ACTIONS))
    np.add.at(sums, groups, values[hands] * chances[hands, None])
    for key, value in zip(keys.tolist(), sums.tolist(), strict=True):
        size, row = key // len(ROWS), ROWS[key % len(ROWS)]
        legal = [action for action in range(BASIC_ACTIONS) if value[action] > -np.inf]
        usual = next(a for a in map(ACTIONS.index, PLAYS[codes[row]]) if a in legal)
        best, fallback = max(legal, key=value.__getitem__), max(HIT, STAND, key=value.__getitem__)
        yield (
            row_with_size(row, size),
            code_of(ACTIONS[best], ACTIONS[fallback]),
            value[best] - value[usual],
        )


@lru_cache
def _row_numbers(graph: HandGraph) -> Ints:
    """By composition, the row of its total."""
    rows = [ROWS.index(row) if (row := total_row(hand)) in ROWS else 0 for hand in graph.hands]
    return np.array(rows, np.int64)[kinds_by_composition(graph, None)]


@lru_cache
def _split_pair_kinds(graph: HandGraph) -> Ints:
    """By the composition of a pair, its kind when it comes from a split."""
    kinds = np.zeros(len(compositions()), np.int64)
    for points in POINTS:
        pair = compositions().find((points, points))
        kinds[pair] = kinds_by_composition(graph, points)[pair]
    return kinds
