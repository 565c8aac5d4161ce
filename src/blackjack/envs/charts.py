"""A policy's answers as a `Chart`, which has no place for insurance or for split hands."""

from collections import defaultdict

from blackjack.analysis.card_points import POINTS, symbol
from blackjack.analysis.chart.cells import (
    PLAYS,
    ROWS,
    SIZED_ROWS,
    UP_CARDS,
    Cell,
    Cells,
    code_of,
    row_of_pair,
    row_of_total,
    row_with_size,
)
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.kernels.compiling import Bytes
from blackjack.analysis.kernels.hand_graph import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER
from blackjack.envs.observations import Observation
from blackjack.envs.questions import Questions

Plays = list[tuple[Observation, int]]


def chart_of(questions: Questions, answers: Bytes) -> Chart:
    """It plays every unsplit hand as the policy does."""
    by_total: dict[Cell, Plays] = defaultdict(list)
    pairs = {}
    for (seen, legal), action in zip(questions.asked, answers.tolist(), strict=True):
        if seen.is_insurance:
            continue
        if seen.pair and not seen.is_split:
            pairs[seen.pair, seen.up] = seen, action
        if SPLIT not in legal:
            by_total[Cell(_total_row_of(seen), seen.up)].append((seen, action))
    for plays in by_total.values():
        plays.sort(key=lambda play: (play[0].pair > 0, play[0].is_split, play[0].cards))

    cells = {Cell(row, up): _code(by_total[Cell(row, up)]) for row in ROWS for up in UP_CARDS}
    # Where aces always split or stand by themselves, the policy is never asked about soft 12.
    cells |= {Cell("soft 12", up): "H" for up in UP_CARDS if not by_total[Cell("soft 12", up)]}
    for (points, up), (seen, action) in pairs.items():
        plays = [(seen, action), *by_total[Cell(_total_row_of(seen), up)]]
        cells[Cell(row_of_pair(points), up)] = _code(plays)
    return Chart(cells | _sized_cells(questions, by_total, cells))


def hand_in_words(seen: Observation) -> str:
    hand = row_of_pair(seen.pair) if seen.pair else _total_row_of(seen)
    if seen.cards > 2:
        hand = row_with_size(hand, seen.cards)
    return f"{hand}{' after a split' if seen.is_split else ''} against {symbol(seen.up)}"


def _total_row_of(seen: Observation) -> str:
    return row_of_total(seen.total, bool(seen.is_soft))


def _code(plays: Plays) -> str:
    """The first play, and after a double or a surrender, the first that hits or stands."""
    first = plays[0][1] if plays else STAND
    if first not in (DOUBLE, SURRENDER):
        return code_of(ACTIONS[first])
    fallback = next((action for _, action in plays if action in (HIT, STAND)), HIT)
    return code_of(ACTIONS[first], ACTIONS[fallback])


def _sized_cells(questions: Questions, by_total: dict[Cell, Plays], cells: Cells) -> Cells:
    """A row for each total and number of cards that the total's own row would play otherwise."""
    legal_for = {seen: legal for seen, legal in questions.asked if seen.cards > 2}
    sized = {}
    for (row, up), plays in by_total.items():
        usual = [ACTIONS.index(action) for action in PLAYS[cells[Cell(row, up)]]]
        for seen, action in plays:
            if seen.cards == 2 or seen.is_split:
                continue
            if action != next(each for each in usual if each in legal_for[seen]):
                sized[Cell(row_with_size(row, seen.cards), up)] = _code([(seen, action), *plays])
    rows = {name for name, _ in sized}
    return {
        Cell(name, up): cells[Cell(SIZED_ROWS[name][0], up)] for name in rows for up in POINTS
    } | sized
