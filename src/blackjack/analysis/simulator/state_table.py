"""A short cut for a lone seat: its round as a table, with the next state for each state and card.

The table is derived from the compiled round. That is played one card at a time from every position
that it can reach, and positions with the same future then share a state.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blackjack.analysis.arrays import Ints
from blackjack.analysis.graph.hand_graph import CARDS, DECLINE, INSURE, MAX_KINDS, STAKES
from blackjack.analysis.kernels.compiling import Int, Record, Records, inlined, kernel
from blackjack.analysis.kernels.round import (
    DEALERS_TURN,
    DEALING,
    INSURING,
    PLAYING,
    ROUND,
    SETTLED,
    WAIT,
    RuleTables,
    compile_round,
)
from blackjack.analysis.simulator.layout import (
    FIRST_INDEX,
    FORK,
    HAND_OVER,
    IDLE,
    LONGEST_ROUND,
    RESULTS,
    WAITING,
    SeatTables,
    StateTable,
    SuitTables,
    layer_of,
)

Row = tuple[int, ...]
Source = tuple[Ints, NDArray[np.uint16]]
"""The one card or answer that a round is given, and a lone hand's decisions."""

_FIRST_IN_ROUND = WAITING + LONGEST_ROUND + 1
_MOST_STATES = np.iinfo(np.int16).max - _FIRST_IN_ROUND
_MOST_PAYOFF_ROWS = MAX_KINDS * 2 * STAKES
_HANDED_OVER = SETTLED + 1
"""The phase of a round that the table does not follow: a split, or a bonus for suits."""


def state_table(rules: RuleTables, strategy: SeatTables, suits: SuitTables | None) -> StateTable:
    """With several seats, or if there would be too many states, it hands every round over."""
    if (strategy.seats == 1).all():
        builder = _Builder(strategy, *_every_position(rules, strategy, suits))
        start, rows = builder.state_of(0), list(builder.rows)
        if max(len(rows), len(builder.forks)) < _MOST_STATES and len(builder.results) <= RESULTS:
            nets = [net / rules.units_per_bet for net in builder.results]
            return _as_arrays(rows[start - _FIRST_IN_ROUND], rows, list(builder.forks), nets)
    return _as_arrays((HAND_OVER,) * CARDS, [], [], [])


def _as_arrays(first: Row, in_round: list[Row], forks: list[Row], nets: list[float]) -> StateTable:
    waiting = [(WAITING + cards,) * CARDS for cards in range(LONGEST_ROUND)]
    rows = [*[first] * RESULTS, (IDLE,) * CARDS, first, *waiting, *in_round]
    return StateTable(
        next_states=np.array(rows, np.int16),
        forks=np.array([(fork[:2], fork[2], fork[3:]) for fork in forks], FORK),
        nets=np.array(nets, np.float64),
    )


class _Builder:
    """Few states keep the table in the processor's nearest caches, so equal rows are merged."""

    def __init__(self, strategy: SeatTables, positions: Records, after: Ints) -> None:
        self.rows: dict[Row, int] = {}
        self.forks: dict[Row, int] = {}
        self.results: dict[int, int] = {}
        self._states_by_column: dict[int, list[int]] = {}
        self.state_of = cache(self._state_of)
        self._strategy, self._after = strategy, after.tolist()
        names = ["phase", "needs_card", "shows_hole", "net", "column", "hole", "hand"]
        self._positions = positions[names].tolist()

    def _state_of(self, position: int) -> int:
        phase, needs_card, shows_hole, net, shown, hole, hand = self._positions[position]
        strategy, after = self._strategy, self._after[position]
        hides_a_counted_card = strategy.is_counting and phase >= DEALERS_TURN and not shows_hole
        if phase == _HANDED_OVER or hides_a_counted_card:
            return HAND_OVER
        if phase == SETTLED:
            return self.results.setdefault(net, len(self.results))
        if phase == INSURING:
            return self._by_count(np.where(strategy.insures, INSURE, DECLINE), after, hole)
        if phase == PLAYING and not needs_card:
            index_play = strategy.decisions[-1, 0, shown, hand] - FIRST_INDEX
            return self._by_count(strategy.index_plays[index_play], after, hole)
        row = tuple(map(self.state_of, after))
        return self.rows.setdefault(row, _FIRST_IN_ROUND + len(self.rows))

    def _by_count(self, by_count: NDArray[Any], after: list[int], hole: int) -> int:
        """Insurance may lead straight to an index play, and the two then share a fork."""
        states = [
            self._at_column(self.state_of(after[action]), column)
            for column, action in enumerate(by_count.tolist())
        ]
        turns = [column for column in range(1, len(states)) if states[column] != states[column - 1]]
        if not turns or len(turns) > 2:
            return HAND_OVER if turns else states[0]
        tag = int(self._strategy.half_tags[hole])
        fork = turns[0], turns[-1], tag, states[0], states[turns[0]], states[-1]
        state = self.forks.setdefault(fork, HAND_OVER - 1 - len(self.forks))
        self._states_by_column[state] = states
        return state

    def _at_column(self, state: int, column: int) -> int:
        return self._states_by_column[state][column] if state < HAND_OVER else state


def _every_position(
    rules: RuleTables, strategy: SeatTables, suits: SuitTables | None
) -> tuple[Records, Ints]:
    """Each round that waits or is over, and which of them follows from each card or answer."""
    levels, after = [np.zeros(1, ROUND)], []  # A record of zeros is a round about to be dealt.
    levels[0]["seats"] = 1
    numbers = {int(_futures(levels[0])[0]): 0}
    suited_rows = np.flatnonzero(suits.up_to[:, -1]) if suits else np.zeros(0)
    while len(levels[-1]):
        rounds, known = np.repeat(levels[-1], CARDS), len(numbers)
        given = np.tile(np.arange(CARDS, dtype=np.int64), len(levels[-1]))
        _give_each(rules, rounds, given, strategy.decisions[-1])
        is_suited = np.isin(rounds["payoff_rows"][:, 0], suited_rows)
        rounds["phase"][is_suited | (rounds["held"] > 1)] = _HANDED_OVER
        futures, examples, places = np.unique(
            _futures(rounds), return_index=True, return_inverse=True
        )
        found = np.array([numbers.setdefault(each, len(numbers)) for each in futures.tolist()])
        after.append(found[places].reshape(-1, CARDS))
        levels.append(rounds[examples[found >= known]])
    return np.concatenate(levels), np.concatenate(after)


def _futures(rounds: Records) -> Ints:
    """A number that two rounds share only if the same cards and answers take them the same way."""
    phase, net = rounds["phase"], rounds["net"]
    is_dealing, is_open = phase == DEALING, phase < DEALERS_TURN
    parts = [
        (phase, _HANDED_OVER + 1),
        (np.sign(net) + 1, 3),  # Until the end, the net is just that of any insurance.
        (rounds["drawn"] * is_dealing, 4),
        (np.where(is_dealing, rounds["openings"][:, 0], rounds["hand"]) * is_open, MAX_KINDS),
        (rounds["up"] * is_open, CARDS),
        (rounds["hole"] * is_open, CARDS),
        (rounds["dealer"], MAX_KINDS),
        (rounds["stake"], STAKES),
        (rounds["payoff_rows"][:, 0], _MOST_PAYOFF_ROWS),
        *((rounds[flag], 2) for flag in ("needs_card", "awaits_dealer", "shows_hole")),
    ]
    values, sizes = zip(*parts, strict=True)
    waiting = np.ravel_multi_index(values, sizes)
    # Below zero: -1 if handed over, and one number for each net, with the hole card shown or not.
    result = -2 - (4 * np.abs(net) + 2 * (net < 0) + rounds["shows_hole"])
    return np.where(phase == _HANDED_OVER, -1, np.where(phase == SETTLED, result, waiting))


@kernel
def _give_each(rules: RuleTables, rounds: Records, given: Ints, decisions: NDArray[Any]) -> None:
    for number in range(len(rounds)):
        _play_on(rules, rounds[number], (given[number:], decisions))


@inlined
def _take(source: Source, round: Record) -> int:
    given, _ = source
    taken, given[0] = given[0], WAIT
    return Int(taken)


@inlined
def _draw(source: Source, round: Record, taker: int) -> int:
    return _take(source, round)


@inlined
def _choose(source: Source, round: Record) -> int:
    """It waits only where the count decides."""
    _, decisions = source
    decision = Int(decisions[layer_of(len(decisions), round), round.column, round.hand])
    return decision if decision < FIRST_INDEX else _take(source, round)


_play_on = compile_round(_draw, _take, _choose)
