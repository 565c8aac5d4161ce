"""The chance of each pattern of suits, for the hands whose bonus depends on that."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from blackjack.analysis.arrays import Floats
from blackjack.analysis.card_points import SuitsLeft
from blackjack.analysis.graph.hand_graph import SINGLE, HandGraph
from blackjack.cards import Card, CardValue
from blackjack.core.shoe import deck_of
from blackjack.rules import Rules

SuitChances = tuple[tuple[int, tuple[float, ...]], ...]
"""Each score of `HandGraph.net_by_suits`, with the chance of each pattern."""


@lru_cache(maxsize=256)
def suit_chances(rules: Rules, graph: HandGraph, held: tuple[Card, ...] = ()) -> SuitChances:
    """`held` are cards of the hand whose suits are known. No other card is taken out."""
    if not graph.net_by_suits:
        return ()
    left = SuitsLeft(_shoe(rules) - Counter(held))
    points = [card.value.points for card in held]
    return tuple(
        (score, tuple(left.chances(values_worth(to_come), held)))
        for score, to_come in _within_reach(graph, points).items()
    )


@lru_cache(maxsize=256)
def payoffs_in_bets(graph: HandGraph, chances: SuitChances) -> Floats:
    """As `graph.net`, where a bonus for suits counts by its chance."""
    nets = graph.net.astype(np.float64)
    for score, by_pattern in chances:
        nets[:, SINGLE, score] = np.tensordot(by_pattern, graph.net_by_suits[score], 1)
    return nets / graph.units_per_bet


def is_a_card_short(graph: HandGraph, points: Sequence[int]) -> bool:
    """Whether one more card can earn this hand a bonus that depends on its suits."""
    return any(len(to_come) == 1 for to_come in _within_reach(graph, points).values())


@lru_cache
def chances_of_patterns(rules: Rules, points: tuple[int, ...]) -> list[float]:
    return SuitsLeft(_shoe(rules)).chances(values_worth(points))


def values_worth(points: Sequence[int]) -> list[CardValue]:
    """A king stands for the ten-point cards, since every deck has kings."""
    return [CardValue.KING if each == 10 else CardValue(each) for each in points]


def _within_reach(graph: HandGraph, points: Sequence[int]) -> dict[int, list[int]]:
    """The scores that a hand with these cards can come to, and the points that it then lacks."""
    held, needed = Counter(points), _points_of_scores(graph)
    return {score: [*(each - held).elements()] for score, each in needed.items() if held <= each}


@lru_cache
def _points_of_scores(graph: HandGraph) -> dict[int, Counter[int]]:
    examples = {score: graph.example_of(score).cards for score in graph.net_by_suits}
    return {score: Counter(c.value.points for c in cards) for score, cards in examples.items()}


def _shoe(rules: Rules) -> Counter[Card]:
    return Counter(dict.fromkeys(deck_of(rules), rules.decks))
