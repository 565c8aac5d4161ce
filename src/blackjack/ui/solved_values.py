"""The coach's table of values, worked out by the solver. It needs the extra `analysis`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import combinations_with_replacement

import numpy as np

from blackjack.analysis.arrays import Flags, Floats
from blackjack.analysis.card_points import PATTERNS, POINTS, example, full_shoe
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import ACTIONS, DOUBLED, FREE_DOUBLED
from blackjack.analysis.solver import solve
from blackjack.analysis.solver.hand_values import HandValues
from blackjack.core import referee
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
        dealer_busts={up: _chance_of_dealer_bust(rules, up) for up in POINTS},
        value_slice=cache(partial(_SolvedSlice, rules)),
    )


class _SolvedSlice(Mapping[str, Mapping[str, float]]):
    def __init__(self, rules: Rules, key: SliceKey) -> None:
        up, split_card, lacks_first_bet, is_free = key
        shoe = full_shoe(rules)
        shoe[up - 1] -= 1
        starts = [
            (first, second)
            for first, second in combinations_with_replacement(POINTS, 2)
            if split_card in (0, first, second)
        ]
        is_first_hand = not (lacks_first_bet or is_free)
        solved = HandValues(
            rules,
            up,
            shoe,
            starts,
            split_card=split_card or None,
            is_first_hand=is_first_hand,
            is_free=is_free,
        )
        holes = solved.shoe - compositions().counts
        chance_of_play = holes @ ~solved.tables.is_peeked / holes.sum(axis=1)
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
    for pattern, value in zip(PATTERNS, solved.hits_by_suits(points), strict=False):
        if value > -np.inf:
            plays[hit_in(pattern)] = value / solved.chance_of_play(points)
    for held in range(2, rules.max_hands) if is_split else [1]:
        legal = referee.choices(rules, hand, solved.up, held)
        wanted = [action for action in legal if action in (Action.SPLIT, Action.SURRENDER)]
        for action, value in solved.action_values(points, wanted, held).items():
            plays[play_name(action, held)] = float(value / solved.chance_of_play(points))
    if referee.offers_insurance(rules, solved.up) and not is_split:
        plays[str(Action.INSURE)] = float(solved.insurance_values(compositions().find(points)))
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


def _chance_of_dealer_bust(rules: Rules, up: int) -> float:
    shoe, standing = full_shoe(rules), Hand(example(10, 6).cards, stake=1)

    def draws(held: tuple[int, ...]) -> dict[tuple[int, ...], int]:
        left = {points: shoe[points - 1] - held.count(points) for points in POINTS}
        return {tuple(sorted((*held, points))): n for points, n in left.items() if n}

    def average(hands: dict[tuple[int, ...], int]) -> float:
        return sum(ways * chance(held) for held, ways in hands.items()) / sum(hands.values())

    @cache
    def chance(held: tuple[int, ...]) -> float:
        dealer = example(*held)
        if referee.dealer_draws(rules, dealer):
            return average(draws(held))
        return float(dealer.is_bust and referee.settle(rules, standing, dealer, 1).net > 0)

    dealt = draws((up,)).items()
    return average(
        {two: n for two, n in dealt if not referee.peek_ends_round(rules, example(*two))}
    )
