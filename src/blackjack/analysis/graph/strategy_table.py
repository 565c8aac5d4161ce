"""A strategy as tables over the graph of hands, apart from the tables of the rules."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Bytes, Flags
from blackjack.analysis.chart.strategy import Chart, choose
from blackjack.analysis.decision import Decision
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DOUBLED,
    FREE_DOUBLED,
    STAND,
    SURRENDERED,
    HandGraph,
    with_stake,
)
from blackjack.core.referee import STAND_OR_RESCUE, Shown
from blackjack.events import Action
from blackjack.hand import Hand


class StrategyTable(NamedTuple):
    graph: HandGraph
    plays: Bytes
    """The action, by the hands held less one, the column and the kind of hand."""
    insures: Flags
    """By the column and the kind of hand."""
    rescues: Flags
    """By what became of the stake, and then likewise."""


def tabulate_chart(graph: HandGraph, chart: Chart) -> StrategyTable:
    plays = for_each_choice(
        graph, lambda each: ACTIONS.index(choose(chart, graph.rules, each)), STAND
    )
    never_insures = np.zeros((len(graph.shown), len(graph.hands)), np.bool_)
    rescues = np.zeros((SURRENDERED, *never_insures.shape), np.bool_)
    for stake in {DOUBLED, FREE_DOUBLED} & {*graph.stakes()}:
        for kind in np.flatnonzero(graph.may_rescue).tolist():
            hand = with_stake(graph.hands[kind], stake)
            plays_there = (
                choose(chart, graph.rules, Decision(hand, shown, STAND_OR_RESCUE))
                for shown in graph.shown
            )
            rescues[stake, :, kind] = [play is Action.SURRENDER for play in plays_there]
    return StrategyTable(graph, np.array(plays, np.uint8), never_insures, rescues)


def for_each_choice(
    graph: HandGraph, answer: Callable[[Decision], int], if_no_choice: int
) -> list[list[list[int]]]:
    """An answer for each entry of `graph.choices`, from asking about each decision once."""

    @cache
    def ask(hand: Hand, shown: Shown, legal: tuple[Action, ...]) -> int:
        return answer(Decision(hand, shown, legal)) if len(legal) > 1 else if_no_choice

    return [
        [
            [ask(hand, shown, legal) for hand, legal in zip(graph.hands, row, strict=True)]
            for shown, row in zip(graph.shown, by_column, strict=True)
        ]
        for by_column in graph.choices
    ]
