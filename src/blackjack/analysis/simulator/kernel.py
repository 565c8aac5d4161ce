"""The simulator's compiled loops over shoes.

All lanes take one step through a state table for each card, so that no lookup waits for another.
A round that needs more, such as a split or any round with several seats, is handed over to
`play_round` from its first card, while its lane lets those cards pass.
"""

from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.graph.hand_graph import CARDS
from blackjack.analysis.kernels.compiling import Int, Record, Records, inlined, kernel, merged
from blackjack.analysis.kernels.counts import column_of, rough_column, scale_at
from blackjack.analysis.kernels.round import RuleTables
from blackjack.analysis.simulator.lanes import (
    lanes_below,
    note_next_round,
    play_round,
    refill,
    shuffle_until,
    take_lane,
)
from blackjack.analysis.simulator.layout import (
    CARD_BITS,
    HAND_OVER,
    IDLE,
    LANES,
    LEAVING,
    NEVER_COUNTED,
    NEVER_SHOWN,
    RESULTS,
    ROUNDS,
    ROW,
    ROWS,
    SHOES,
    START,
    WAITING,
    SeatTables,
    StateTable,
    SuitTables,
    Tally,
    Workspace,
)

_NO_LIMIT = 2**62


class SimulatorTables(NamedTuple):
    rules: RuleTables
    strategy: SeatTables
    suits: SuitTables | None
    states: StateTable


@kernel
def play_batches(
    tables: SimulatorTables, space: Workspace, rounds: int, longest_shoe: int, tally: Tally
) -> None:
    """Play exactly this many rounds. Batches are of whole shoes, and so are independent.

    No shoe has more than `longest_shoe` rounds. Only as many lanes are used as are sure to fit, so
    that just the last shoe of all is cut short.
    """
    played, batches = 0, len(tally.moments)
    for batch in range(batches):
        while played * batches < rounds * (batch + 1):
            left = rounds - played
            lanes = max(1, min(LANES, min(left, rounds // batches) // longest_shoe))
            _begin_shoes(tables.strategy, space, lanes)
            most = left if left < longest_shoe else _NO_LIMIT
            moments, results = tally.moments[batch], tally.results[batch]
            played += _play_shoes(tables, space, lanes, most, moments, results)
            moments[tables.strategy.first_row, SHOES] += lanes
            for lane in range(lanes):
                row = space.lanes[ROW + lane]
                moments[row, ROUNDS] += row % ROWS == LEAVING


@merged
def _begin_shoes(strategy: SeatTables, space: Workspace, lanes: int) -> None:
    refill(space.shoes)
    for lane in range(LANES):
        space.shoes.running[0, lane] = strategy.starting_halves
        space.lanes[ROW + lane] = strategy.first_row
        space.lanes[NEVER_SHOWN + lane] = space.lanes[NEVER_COUNTED + lane] = 0
        space.states[lane] = WAITING if lane < lanes else IDLE
        space.lanes[START + lane] = 0


@merged
def _play_shoes(
    tables: SimulatorTables, space: Workspace, shoes: int, most: int, moments: Floats, results: Ints
) -> int:
    """Play every lane's shoe to its end, and return the number of rounds."""
    rules, strategy, suits, table = tables
    place, rounds, playing = Int(0), 0, shoes
    while playing and rounds < most:
        if place == space.shoes.shuffled[0]:
            shuffle_until(space.shoes, max(place + 1, rules.cut), rules.size, strategy.is_counting)
        place = _step(table, space, place, rules.size)
        lanes, ended = lanes_below(space.states, 0), lanes_below(space.states, RESULTS)
        ended ^= lanes
        if len(table.forks):
            # Looking at the states again would have to wait for each fork's own store.
            followed, now_ended = _follow_forks(rules, strategy, table.forks, space, place)
            lanes, ended = lanes ^ followed, ended | followed & now_ended
        while lanes:
            lane, lanes = take_lane(lanes)
            goes_on = play_round(rules, strategy, suits, space, lane, moments)
            space.states[lane] = WAITING + space.lanes[START + lane] - place if goes_on else IDLE
            rounds, playing = rounds + 1, playing - (not goes_on)
        tallied, closed = _end_rounds(rules, strategy, space, place, ended, results)
        rounds, playing = rounds + tallied, playing - closed
    return rounds


@inlined
def _step(table: StateTable, space: Workspace, place: int, size: int) -> int:
    """Deal one card in every lane, and return the next place."""
    if place < size and not len(table.nets):
        # Every round is handed over, so the lanes only count cards off, which needs no lookup.
        for lane in range(len(space.states)):
            state = space.states[lane]
            space.states[lane] = HAND_OVER if state == WAITING else state - (state > WAITING)
        return place + 1
    if place < size:
        states, cards = space.states, space.shoes.cards[np.uint64(place)]
        for lane in range(LANES):
            at = np.uint16(states[lane]) * CARDS + (cards[lane] & CARD_BITS)
            states[lane] = table.next_states.flat[at]
        return place + 1
    for lane in range(len(space.states)):  # The last rounds need the discards.
        if space.states[lane] != IDLE:
            space.states[lane] = HAND_OVER
    return place


@merged
def _follow_forks(
    rules: RuleTables, strategy: SeatTables, forks: Records, space: Workspace, place: int
) -> tuple[int, int]:
    """Return the lanes that need no handing over after all, and those whose round stops here."""
    followed = stopped = 0
    running, unseen = space.shoes.running[np.uint64(place)], rules.size - place + 1
    lanes, usual = lanes_below(space.states, HAND_OVER), scale_at(strategy.scales, unseen)
    while lanes:
        lane, lanes = take_lane(lanes)
        fork: Record = forks[np.uint64(HAND_OVER - 1 - space.states[lane])]
        halves, each = running[lane] - fork.hole_tag, usual
        if not strategy.is_plain:
            halves -= space.lanes[NEVER_COUNTED + lane]
            each = scale_at(strategy.scales, unseen + space.lanes[NEVER_SHOWN + lane])
        column = rough_column(each, halves)
        turns = (column >= fork.from_columns[0]) + (column >= fork.from_columns[1])
        space.states[lane] = state = fork.states[np.uint64(turns)]
        followed |= Int(state != HAND_OVER) << lane
        stopped |= Int(state < RESULTS) << lane
    return followed, stopped


@merged
def _end_rounds(
    rules: RuleTables, strategy: SeatTables, space: Workspace, place: int, lanes: int, results: Ints
) -> tuple[int, int]:
    """Tally the rounds that the last card ended. Return their number, and that of shoes ended."""
    rounds, shoes = 0, 0
    if place < rules.cut and not strategy.is_counting:
        while lanes:  # The commonest case has a loop of its own, which stays in registers.
            lane, lanes = take_lane(lanes)
            results.flat[np.uint16(space.states[lane])] += 1
            space.lanes[START + lane] = place
            rounds += 1
    if place < rules.cut and strategy.is_counting and strategy.is_plain:
        running = space.shoes.running[np.uint64(place)]
        each = scale_at(strategy.scales, rules.size - place)
        first = strategy.depth_rows[np.uint64(place)]
        while lanes:
            lane, lanes = take_lane(lanes)
            results.flat[np.uint64(space.lanes[ROW + lane] * RESULTS + space.states[lane])] += 1
            space.lanes[START + lane] = place
            space.lanes[ROW + lane] = first + column_of(each, running[lane])
            rounds += 1
    while lanes:
        lane, lanes = take_lane(lanes)
        results.flat[np.uint64(space.lanes[ROW + lane] * RESULTS + space.states[lane])] += 1
        rounds += 1
        if place >= rules.cut or not note_next_round(rules, strategy, space, lane, place):
            space.states[lane] = IDLE
            shoes += 1
    return rounds, shoes
