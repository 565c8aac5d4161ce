"""The graph of hands, laid out for the environments' kernel."""

from functools import lru_cache

import numpy as np

from blackjack.analysis.card_points import POINTS, full_shoe, grown
from blackjack.analysis.kernels.hand_graph import HandGraph, hand_graph
from blackjack.core import referee
from blackjack.core.referee import HOLE_CARD, UP_CARD
from blackjack.envs.layout import DEALER, HOLE, KIND, Records, Tables
from blackjack.envs.observations import observe
from blackjack.rules import Rules, checked_rules

_MOST_CARDS_UNBUST = 21


def rules_from(rules: Rules | str) -> Rules:
    return Rules.preset(rules) if isinstance(rules, str) else checked_rules(rules)


def graph_of(rules: Rules) -> HandGraph:
    """It tells apart all the hands that an observation does."""
    return hand_graph(rules, _MOST_CARDS_UNBUST)


def tables_of(rules: Rules, bets: tuple[int, ...]) -> Tables:
    graph, holders = graph_of(rules), {0: 0, UP_CARD: DEALER, HOLE_CARD: HOLE}
    return Tables(
        kinds=_kinds(graph),
        net=graph.net,
        units_per_bet=graph.units_per_bet,
        premium=int(referee.insurance_premium(graph.units_per_bet)),
        insured_ups=sum(1 << up for up in np.flatnonzero(graph.offers_insurance).tolist()),
        opening=np.array(
            [holders[n] for n in referee.dealing_order(rules.deal_order, 1)], np.int64
        ),
        shoe=np.array(full_shoe(rules), np.int64),
        cut=referee.cut_card(rules, 1) if bets else 0,
        bets=np.array(bets, np.int64),
    )


@lru_cache(maxsize=32)
def _kinds(graph: HandGraph) -> Records:
    kinds = np.zeros(len(graph.hands), KIND)
    for name in KIND.names or ():
        if name not in ("legal", "observed"):
            kinds[name] = getattr(graph, name)
    kinds["observed"] = [[observe(grown(hand, n)) for n in POINTS] for hand in graph.hands]

    legal = np.packbits(graph.legal, axis=-1, bitorder="little")[..., 0]
    # The graph lists STAND both for a hand that stands by itself and for one that must say so.
    for held, up, kind in np.argwhere(graph.legal.sum(axis=-1) == 1).tolist():
        hand = graph.hands[kind]
        if len(hand.cards) < 2 or not referee.choices(graph.rules, hand, up + 1, held + 1):
            legal[held, up, kind] = 0
    kinds["legal"][:, : len(legal)] = legal.transpose(2, 0, 1)
    return kinds
