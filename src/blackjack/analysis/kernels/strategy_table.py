"""A strategy as tables over the graph of hands, apart from the tables of the rules."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart.strategy import Chart, choose
from blackjack.analysis.kernels.compiling import Bytes, Flags
from blackjack.analysis.kernels.hand_graph import ACTIONS, HandGraph
from blackjack.core.hand import Hand
from blackjack.core.referee import Action

Strategy = Callable[[int, Hand, tuple[Action, ...]], Action]
"""The play, given the up card's points, the hand and the legal actions."""

_INSURANCE = (Action.INSURE, Action.DECLINE)


class StrategyTable(NamedTuple):
    graph: HandGraph
    plays: Bytes
    """The action, by the hands held less one, the up card and the kind of hand."""
    insures: Flags
    """By the up card and the kind of hand."""


def tabulate(graph: HandGraph, strategy: Strategy) -> StrategyTable:
    def play(up: int, hand: Hand, legal: tuple[Action, ...]) -> int:
        return ACTIONS.index(strategy(up, hand, legal) if len(legal) > 1 else legal[0])

    insures = np.zeros((len(POINTS), len(graph.hands)), np.bool_)
    for up in np.flatnonzero(graph.offers_insurance).tolist():
        for kind, hand in enumerate(graph.hands):
            if len(hand.cards) == 2 and not hand.is_split:
                insures[up, kind] = strategy(up + 1, hand, _INSURANCE) is Action.INSURE
    return StrategyTable(graph, np.array(for_each_choice(graph, play), np.uint8), insures)


def tabulate_chart(graph: HandGraph, chart: Chart) -> StrategyTable:
    return tabulate(graph, lambda up, hand, legal: choose(chart, graph.rules, up, hand, legal))


def for_each_choice(
    graph: HandGraph, answer: Callable[[int, Hand, tuple[Action, ...]], int]
) -> list[list[list[int]]]:
    """An answer for each entry of `graph.choices`, from asking each different question once."""
    ask = cache(answer)
    return [
        [
            [ask(up, hand, legal) for hand, legal in zip(graph.hands, row, strict=True)]
            for up, row in zip(POINTS, by_up, strict=True)
        ]
        for by_up in graph.choices
    ]
