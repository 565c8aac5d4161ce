"""A strategy as tables over the graph of hands, apart from the tables of the rules."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Bytes, Flags
from blackjack.analysis.card_points import doubled
from blackjack.analysis.chart.strategy import Chart, choose
from blackjack.analysis.decision import Decision
from blackjack.analysis.graph.hand_graph import ACTIONS, STAND, HandGraph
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
    """Likewise, for a double of the player's own chips. A free double stands."""


def tabulate_chart(graph: HandGraph, chart: Chart) -> StrategyTable:
    plays = for_each_choice(
        graph, lambda each: ACTIONS.index(choose(chart, graph.rules, each)), STAND
    )
    never_insures = np.zeros((len(graph.shown), len(graph.hands)), np.bool_)
    rescues = never_insures.copy()
    is_own = np.array([not hand.is_free for hand in graph.hands])
    for kind in np.flatnonzero(graph.may_rescue & is_own).tolist():
        decisions = (Decision(doubled(graph.hands[kind]), s, STAND_OR_RESCUE) for s in graph.shown)
        rescues[:, kind] = [choose(chart, graph.rules, d) is Action.SURRENDER for d in decisions]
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
