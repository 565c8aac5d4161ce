"""The graph of hands, laid out for the environments' kernel."""

from functools import lru_cache

import numpy as np

from blackjack.analysis.card_points import POINTS, full_shoe, grown
from blackjack.analysis.kernels.compiling import Records
from blackjack.analysis.kernels.hand_graph import HandGraph, hand_graph
from blackjack.analysis.kernels.rule_tables import rule_tables
from blackjack.core import referee
from blackjack.envs.layout import SIGHT, Tables
from blackjack.envs.observations import observe
from blackjack.rules import Rules, checked_rules

_MOST_CARDS_UNBUST = 21


def rules_from(rules: Rules | str) -> Rules:
    return Rules.preset(rules) if isinstance(rules, str) else checked_rules(rules)


def graph_of(rules: Rules) -> HandGraph:
    """It tells apart all the hands that an observation does."""
    return hand_graph(rules, _MOST_CARDS_UNBUST)


def tables_of(rules: Rules, bets: tuple[int, ...]) -> Tables:
    graph = graph_of(rules)
    return Tables(
        rules=rule_tables(rules, graph),
        sights=_sights(graph),
        premium=int(referee.insurance_premium(graph.units_per_bet)),
        shoe=np.array(full_shoe(rules), np.int64),
        bets=np.array(bets, np.int64),
    )


@lru_cache(maxsize=32)
def _sights(graph: HandGraph) -> Records:
    sights = np.zeros(len(graph.hands), SIGHT)
    sights["observed"] = [[observe(grown(hand, n)) for n in POINTS] for hand in graph.hands]

    legal = np.packbits(graph.legal, axis=-1, bitorder="little")[..., 0]
    # The graph lists STAND both for a hand that stands by itself and for one that must say so.
    for held, up, kind in np.argwhere(graph.legal.sum(axis=-1) == 1).tolist():
        hand = graph.hands[kind]
        if len(hand.cards) < 2 or not referee.choices(graph.rules, hand, up + 1, held + 1):
            legal[held, up, kind] = 0
    sights["legal"][:, : len(legal)] = legal.transpose(2, 0, 1)
    return sights
