"""Flatten a round with one hand into a state table: the next state for each state and card."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.counting.system import COUNTS
from blackjack.analysis.kernels.hand_graph import (
    DOUBLE,
    DOUBLED,
    EMPTY_HAND,
    FIRST_HAND,
    HIT,
    SINGLE,
    STAND,
    SURRENDER,
    SURRENDERED,
)
from blackjack.analysis.simulator.layout import (
    AWAITS_DEALER,
    CARDS,
    DEALER_DRAWS,
    ENDING,
    FIRST_INDEX,
    HAND_OVER,
    IDLE,
    INSURANCE,
    IS_PEEKED,
    LONGEST_ROUND,
    RESULTS,
    SCORE,
    SHOWS_HOLE,
    WAITING,
    RuleTables,
    StateTable,
    StrategyTables,
)
from blackjack.core.referee import HOLE_CARD, UP_CARD

Row = tuple[int, ...]

_CARDS = range(CARDS)
_FIRST_IN_ROUND = WAITING + LONGEST_ROUND + 1
_MOST_STATES = np.iinfo(np.int16).max - _FIRST_IN_ROUND


def state_table(rules: RuleTables, strategy: StrategyTables, half_tags: list[int]) -> StateTable:
    """With several seats, or if there would be too many states, it hands every round over."""
    if rules.seats == 1:
        builder = _Builder(rules, strategy, half_tags)
        start, rows = builder.deal(0, EMPTY_HAND, 0, 0), list(builder.rows)
        if max(len(rows), len(builder.forks)) < _MOST_STATES and len(builder.results) <= RESULTS:
            nets = [net / rules.units_per_bet for net in builder.results]
            return _as_arrays(rows[start - _FIRST_IN_ROUND], rows, list(builder.forks), nets)
    return _as_arrays((HAND_OVER,) * len(_CARDS), [], [], [])


def _as_arrays(first: Row, in_round: list[Row], forks: list[Row], nets: list[float]) -> StateTable:
    waiting = [(WAITING + cards,) * len(_CARDS) for cards in range(LONGEST_ROUND)]
    rows = [*[first] * RESULTS, (IDLE,) * len(_CARDS), first, *waiting, *in_round]
    return StateTable(
        next_states=np.array(rows, np.int16),
        forks=np.array(forks, np.int16).reshape(-1, len(COUNTS) + 1),
        nets=np.array(nets, np.float64),
    )


class _Dealer(NamedTuple):
    up: int
    hole_tag: int
    hand: int


class _Builder:
    """Each method returns the state that a moment of the round is.

    `insured` is what insurance adds to the net. Moments with the same future share a state, which
    keeps the table small enough for the processor's nearest caches.
    """

    def __init__(self, rules: RuleTables, strategy: StrategyTables, half_tags: list[int]) -> None:
        self.rows: dict[Row, int] = {}
        self.forks: dict[Row, int] = {}
        self.results: dict[int, int] = {}
        self.deal, self._play = cache(self._opening), cache(self._players_turn)
        self._finish, self._settle = cache(self._after_play), cache(self._dealers_turn)
        self._half_tags, self._is_counting = half_tags, strategy.is_counting
        self._takers: list[int] = rules.opening.tolist()
        self._grown: list[list[int]] = rules.grown.tolist()
        self._facts: list[list[int]] = rules.facts.tolist()
        self._net: list[list[list[int]]] = rules.net[FIRST_HAND].tolist()
        self._decisions: list[list[int]] = strategy.decisions[-1, 0].tolist()
        self._index_plays: list[list[int]] = strategy.index_plays.tolist()
        self._insures: list[list[int]] = strategy.insures.tolist()

    def _state(self, by_card: list[int]) -> int:
        return self.rows.setdefault(tuple(by_card), _FIRST_IN_ROUND + len(self.rows))

    def _by_count(self, choices: Sequence[int], then: Callable[[int], int], dealer: _Dealer) -> int:
        states = {choice: then(choice) for choice in sorted(set(choices))}
        if len(states) == 1:
            return states[choices[0]]
        fork = (*map(states.__getitem__, choices), dealer.hole_tag)
        return self.forks.setdefault(fork, HAND_OVER - 1 - len(self.forks))

    def _opening(self, dealt: int, hand: int, up: int, hole: int) -> int:
        if dealt == len(self._takers):
            both = self._grown[self._grown[EMPTY_HAND][up]][hole]
            dealer = _Dealer(up, self._half_tags[hole], both)
            return self._by_count(
                self._insures[up], lambda yes: self._peek(hand, dealer, yes), dealer
            )
        if self._takers[dealt] == UP_CARD:
            return self._state([self.deal(dealt + 1, hand, card, hole) for card in _CARDS])
        if self._takers[dealt] == HOLE_CARD:
            return self._state([self.deal(dealt + 1, hand, up, card) for card in _CARDS])
        return self._state([self.deal(dealt + 1, each, up, hole) for each in self._grown[hand]])

    def _peek(self, hand: int, dealer: _Dealer, is_insured: int) -> int:
        insured = self._facts[dealer.hand][INSURANCE] if is_insured else 0
        if self._facts[dealer.hand][IS_PEEKED]:
            return self._finish(hand, SINGLE, dealer.hand, insured)
        return self._play(hand, dealer, insured)

    def _players_turn(self, hand: int, dealer: _Dealer, insured: int) -> int:
        decision = self._decisions[dealer.up][hand]
        if decision < FIRST_INDEX:
            return self._act(decision, hand, dealer, insured)
        actions = self._index_plays[decision - FIRST_INDEX]
        return self._by_count(actions, lambda each: self._act(each, hand, dealer, insured), dealer)

    def _act(self, action: int, hand: int, dealer: _Dealer, insured: int) -> int:
        grown = self._grown[hand]
        if action == HIT:
            return self._state([self._play(each, dealer, insured) for each in grown])
        if action == DOUBLE:
            return self._state(
                [self._finish(each, DOUBLED, dealer.hand, insured) for each in grown]
            )
        if action in (STAND, SURRENDER):
            return self._finish(
                hand, SINGLE if action == STAND else SURRENDERED, dealer.hand, insured
            )
        return HAND_OVER

    def _after_play(self, hand: int, stake: int, dealer: int, insured: int) -> int:
        facts = self._facts[hand]
        if self._is_counting and not facts[SHOWS_HOLE]:
            return HAND_OVER
        awaits_dealer = bool(facts[AWAITS_DEALER]) and stake != SURRENDERED
        return self._settle(facts[SCORE], stake, awaits_dealer, dealer, insured)

    def _dealers_turn(self, score: int, stake: int, awaits: bool, dealer: int, insured: int) -> int:
        if awaits and self._facts[dealer][DEALER_DRAWS]:
            grown = self._grown[dealer]
            return self._state([self._settle(score, stake, True, each, insured) for each in grown])
        net = insured + self._net[stake][score][self._facts[dealer][ENDING]]
        return self.results.setdefault(net, len(self.results))
