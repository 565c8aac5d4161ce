"""A chart's rows for free hands, and those that say when to rescue a double."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart.cells import code_of, doubled_row, free_row
from blackjack.analysis.kernels.compiling import Floats
from blackjack.analysis.kernels.compositions import compositions
from blackjack.analysis.kernels.hand_graph import ACTIONS, DOUBLE, DOUBLED, HIT, SPLIT, STAND
from blackjack.analysis.solver import kernel
from blackjack.analysis.solver.openings import Openings
from blackjack.analysis.solver.tables import kinds_by_composition

UNREACHED = 1e-15  # The weight that decides a total which best play never reaches, like soft 12.
_NOT_BEST = 1e-9  # Likewise, for what follows a double or a split that best play would not make.


def free_codes(openings: Openings) -> Iterator[tuple[str, str]]:
    """Each play is set against standing, over the hands of its row that may make it."""
    graph = openings.solved.graph
    by_hitting: dict[str, float] = defaultdict(float)
    by_doubling: dict[str, Floats] = defaultdict(lambda: np.zeros(kernel.BASIC_ACTIONS))
    for pair, weight in _free_splits(openings):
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


def rescue_codes(openings: Openings, chances: Floats) -> Iterator[tuple[str, str]]:
    """Only the cells that rescue. `chances` are those of having to choose with each hand."""
    solved, hands = openings.solved, compositions()
    if not solved.graph.may_rescue.any():
        return
    chances = chances.copy()
    chances[openings.hands] = openings.chances
    is_paid_for = solved.graph.doubled_stake[solved.kinds] == DOUBLED
    doubles = np.flatnonzero(is_paid_for & (solved.values[:, DOUBLE] > -np.inf))
    weights = chances[doubles] * np.where(
        solved.values[doubles].argmax(axis=1) == DOUBLE, 1, _NOT_BEST
    )
    left, children = solved.shoe - hands.counts[doubles], hands.children[doubles]
    gains = solved.rescue_gains[DOUBLED, children] * left * (weights / left.sum(axis=1))[:, None]
    by_kind = np.bincount(solved.kinds[children[children >= 0]], gains[children >= 0])
    by_row: dict[str, float] = defaultdict(float)
    for hand, gain in zip(solved.graph.hands, by_kind.tolist(), strict=False):
        by_row[doubled_row(hand)] += gain
    yield from ((row, "Rs") for row, gain in by_row.items() if gain > 0)


def _free_splits(openings: Openings) -> Iterator[tuple[int, float]]:
    """The points of each pair that may split free, and how often it does."""
    graph, is_split = openings.solved.graph, openings.values.argmax(axis=1) == SPLIT
    for at in np.flatnonzero(openings.values[:, SPLIT] > -np.inf).tolist():
        half = graph.hands[graph.moved_half[openings.kinds[at]]]
        if half.is_free:
            yield (
                half.cards[0].value.points,
                openings.chances[at] * (1 if is_split[at] else _NOT_BEST),
            )


def _chances_after_a_split(openings: Openings, pair: int, values: Floats) -> Floats:
    hands, shoe = compositions(), openings.solved.shoe
    chances, hits = np.zeros(len(hands)), values.argmax(axis=1) == HIT
    for second in (points for points in POINTS if points != pair):
        chances[hands.find((pair, second))] = shoe[second - 1] / shoe.sum()
    kernel.spread_chances(hands.children, hands.counts, shoe, hits, chances)
    return chances + UNREACHED
