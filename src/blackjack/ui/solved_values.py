"""The coach's table of values, worked out by the solver. It needs the extra `solver`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial

import numpy as np

from blackjack.analysis.arrays import Flags, Floats
from blackjack.analysis.card_points import PATTERNS, example, full_shoe, shown_in_play
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DOUBLED,
    FIRST_HAND,
    FREE_DOUBLED,
    LATER_HAND,
    hand_graph,
)
from blackjack.analysis.solver import solve
from blackjack.analysis.solver.dealers import dealers_with
from blackjack.analysis.solver.hand_values import TWO_CARDS, HandValues, hand_values
from blackjack.analysis.solver.shoe_values import Holding
from blackjack.core import referee
from blackjack.core.referee import Shown
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.rules import Rules
from blackjack.ui.coach.value_table import (
    SliceKey,
    ValueTable,
    after_double,
    hand_name,
    hit_in,
    play_name,
)

_PLAY_NAMES = [str(action) for action in ACTIONS]


@lru_cache(maxsize=16)
def solved_value_table(rules: Rules) -> ValueTable:
    solution = solve(rules)
    return ValueTable(
        rules=rules,
        chart=solution.chart,
        chart_return=solution.chart_return(),
        dealer_busts=_chances_of_dealer_bust(rules),
        value_slice=cache(partial(_SolvedSlice, rules)),
    )


class _SolvedSlice(Mapping[str, Mapping[str, float]]):
    def __init__(self, rules: Rules, key: SliceKey) -> None:
        shown, split_card, lacks_first_bet, is_free = key
        starts = [each for each in TWO_CARDS if split_card in (0, *each)]
        bet = LATER_HAND if lacks_first_bet or is_free else FIRST_HAND
        holding = Holding(split_card or None, bet, is_free)
        [solved] = hand_values(rules, [shown], full_shoe(rules), starts, holding=holding)
        chance_of_play = solved.chance_of_play(np.arange(len(compositions())))
        self._is_reached = np.asarray(np.isfinite(solved.values).any(axis=1))
        self._values = solved.values / np.where(self._is_reached, chance_of_play, 1)[:, None]
        self._doubled = _after_doubles(solved, self._is_reached, chance_of_play, is_free)
        self._opening_plays = {
            hand_name(points): _opening_plays(rules, solved, points, key) for points in starts
        }

    def __getitem__(self, hand: str) -> dict[str, float]:
        number = _numbers()[hand]
        if not self._is_reached[number]:
            raise KeyError(hand)
        values = zip(_PLAY_NAMES, self._values[number].tolist(), strict=False)
        plays = {play: value for play, value in values if value > -np.inf}
        return plays | self._opening_plays.get(hand, {}) | self._doubled.get(number, {})

    def __iter__(self) -> Iterator[str]:
        names = list(_numbers())
        return (names[number] for number in np.flatnonzero(self._is_reached).tolist())

    def __len__(self) -> int:
        return int(self._is_reached.sum())


@cache
def _numbers() -> dict[str, int]:
    """The solver's number for each hand, in the order of those numbers."""
    return {hand_name(points): number for number, points in enumerate(compositions().points)}


def _opening_plays(
    rules: Rules, solved: HandValues, points: tuple[int, int], key: SliceKey
) -> dict[str, float]:
    """The plays that only two cards have: splits, surrender, insurance and hits by their suits."""
    is_split = bool(key.split_card)
    hand, plays = example(*points, is_split=is_split, is_free=key.is_free), {}
    number = compositions().find(points)
    chance_of_play = float(solved.chance_of_play(number))
    for pattern, value in zip(PATTERNS, solved.hits_by_suits(points), strict=False):
        if value > -np.inf:
            plays[hit_in(pattern)] = value / chance_of_play
    for held in range(2, rules.max_hands) if is_split else [1]:
        legal = referee.choices(rules, hand, solved.shown, held)
        wanted = [action for action in legal if action in (Action.SPLIT, Action.SURRENDER)]
        for action, value in solved.action_values(points, wanted, held).items():
            plays[play_name(action, held)] = value / chance_of_play
    if referee.offers_insurance(rules, solved.shown) and not is_split:
        plays[str(Action.INSURE)] = float(solved.insurance_values(number))
        plays[str(Action.DECLINE)] = 0.0
    return plays


def _after_doubles(
    solved: HandValues, is_reached: Flags, chance_of_play: Floats, is_free: bool
) -> dict[int, dict[str, float]]:
    """By the number of each hand that may be rescued."""
    graph, plays = solved.graph, defaultdict[int, dict[str, float]](dict)
    has_its_size = graph.rules.double_any_cards | (compositions().sizes == 3)
    hands = np.flatnonzero(is_reached & has_its_size & graph.may_rescue[solved.kinds])
    own_bets = {FREE_DOUBLED: 0} if is_free else {DOUBLED: 2, FREE_DOUBLED: 1}
    for stake in (stake for stake in own_bets if len(hands) and stake in graph.stakes()):
        for action, values in solved.doubled_values(hands, stake).items():
            name, given_play = after_double(action, own_bets[stake]), values / chance_of_play[hands]
            for hand, value in zip(hands.tolist(), given_play.tolist(), strict=True):
                plays[hand][name] = value
    return plays


def _chances_of_dealer_bust(rules: Rules) -> dict[Shown, float]:
    """Once the peek is passed. A bust that pays nobody does not count."""
    graph, shoe = hand_graph(rules), np.array(full_shoe(rules), np.float64)[:, None]
    shown = tuple(shown_in_play(rules))
    dealers = dealers_with(graph, shown)
    standing, is_bust = Hand(example(10, 6).cards, stake=1), np.zeros(graph.ending.max() + 1)
    for hand, ending in zip(graph.hands, graph.ending, strict=True):
        if hand.is_bust and not hand.is_free:
            is_bust[ending] = referee.settle(rules, standing, hand, 1).net > 0
    chances = dealers.values(is_bust, shoe) / dealers.values(np.ones_like(is_bust), shoe)
    return dict(zip(shown, chances[:, 0].tolist(), strict=True))
