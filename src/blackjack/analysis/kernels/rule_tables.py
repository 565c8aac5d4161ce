"""The graph of hands and the table's set-up, laid out for the compiled round."""

from typing import NamedTuple

import numpy as np

from blackjack.analysis.kernels.compiling import Ints, Records, inlined
from blackjack.analysis.kernels.hand_graph import CARDS, STAKES, HandGraph
from blackjack.core import referee
from blackjack.core.seat import MAX_SEATS
from blackjack.core.shoe import shoe_size
from blackjack.rules import Rules

KIND = np.dtype(
    [
        ("insurance_net", np.int64),
        ("grown", np.uint16, CARDS),
        ("half", np.uint16),
        ("moved_half", np.uint16),
        ("score", np.uint16),
        ("ending", np.uint16),
        ("peek_ends_round", np.bool_),
        ("dealer_draws", np.bool_),
        ("awaits_dealer", np.bool_),
        ("shows_hole", np.bool_),
        ("may_rescue", np.bool_),
        ("doubled_stake", np.uint8),
    ],
    align=True,
)
"""What `HandGraph` says of one kind of hand, under the same names."""


class RuleTables(NamedTuple):
    kinds: Records
    net: Ints
    """In units, by a finished hand's `payoff_row` and the dealer's ending."""
    units_per_bet: int
    insured_ups: int
    """A bit for each up card against which insurance is offered."""
    takers: Ints
    """By the number of seats: who gets each opening card, as `referee.dealing_order` has it."""
    others: int
    """These seats play first. The rest are ours."""
    size: int
    cut: int


def rule_tables(rules: Rules, graph: HandGraph, others: int = 0, spots: int = 1) -> RuleTables:
    takers = np.zeros((MAX_SEATS + 1, 2 * MAX_SEATS + 2), np.int64)
    for seats in range(1, MAX_SEATS + 1):
        takers[seats, : 2 * seats + 2] = referee.dealing_order(rules.deal_order, seats)
    kinds = np.zeros(len(graph.hands), KIND)
    for name in KIND.names or ():
        kinds[name] = getattr(graph, name)
    return RuleTables(
        kinds=kinds,
        net=np.moveaxis(graph.net, 2, 0).reshape(-1, graph.net.shape[-1]).copy(),
        units_per_bet=graph.units_per_bet,
        insured_ups=sum(1 << up for up in np.flatnonzero(graph.offers_insurance).tolist()),
        takers=takers,
        others=others,
        size=shoe_size(rules),
        cut=referee.cut_card(rules, others + spots),
    )


@inlined
def payoff_row(score: int, is_later_hand: bool, stake: int) -> int:
    return (score * 2 + is_later_hand) * STAKES + stake


def stake_in(payoff_row: int) -> int:
    return payoff_row % STAKES
