"""What an agent sees and may answer, and the records and tables that the kernel works on."""

import operator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blackjack.analysis.arrays import Bytes, Flags, Floats, Ints
from blackjack.analysis.card_points import POINTS, full_shoe, grown
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    CARDS,
    HandGraph,
    hand_graph,
)
from blackjack.analysis.kernels.compiling import Records
from blackjack.analysis.kernels.round import LONGEST_HAND, ROUND, RuleTables, rule_tables
from blackjack.analysis.supported_rules import check_observable
from blackjack.core import referee
from blackjack.errors import InvalidValueError, quoted
from blackjack.hand import Hand
from blackjack.rules import MAX_HANDS, Rules, checked_rules

Mask = NDArray[np.int8]
"""1 for each legal action. Gymnasium's spaces sample with no other type of mask."""


OVER, BETTING, IN_ROUND, UNPAID = range(4)
"""The phases of an episode. It is OVER before the first, too.

A reset has no reward to give, so a round without a choice is UNPAID until the next step.
"""

ANY_CARD = CARDS
"""Among chosen cards, one that is left to chance."""

EPISODE = np.dtype(
    [
        ("generator", np.uint64, 4),
        ("round", ROUND),
        ("bet", np.int32),
        # The shoe. Chosen cards are kept out of the pool, from which the others are drawn.
        ("pool", np.int16, CARDS),
        ("unseen", np.int16, CARDS),
        ("pool_size", np.int32),
        ("dealt", np.int32),
        ("chosen", np.int32),
        ("chosen_hits", np.uint8),  # Cards beyond two that the first hand starts with.
        # The round.
        ("phase", np.uint8),
        ("legal", np.uint8),
        ("is_insured", np.bool_),
        ("action", np.int16),  # The agent's, until the round takes it.
        ("hand_before", np.uint16),  # The kind of the hand in turn before its last card,
        ("last_place", np.uint8),  # and where that card is in the log.
        ("logged", np.uint8),
        # Each card of the round, and its taker.
        ("log", np.int8, ((MAX_HANDS + 1) * LONGEST_HAND, 2)),
    ],
    align=True,
)
"""All that one environment remembers."""


class Observation(NamedTuple):
    """The entries of an observation of `Round-v0`, by name. A yes or a no is 1 or 0."""

    total: int
    is_soft: int
    up: int
    """The up card's points, with 1 for an ace."""
    pair: int
    """The points of the hand's pair, or 0."""
    cards: int
    """How many the hand has."""
    is_split: int
    is_insurance: int


SIZES = Observation(total=32, is_soft=2, up=11, pair=11, cards=23, is_split=2, is_insurance=2)
"""How many values each entry can take, from 0. The last of a round may show a bust hand."""

UP, IS_INSURANCE = map(Observation._fields.index, ("up", "is_insurance"))
BET = len(SIZES)
UNSEEN = BET + 1
"""Where a shoe's observation goes on, with the bet and then the count of each card unseen."""
FIRST_BET = len(ACTIONS)
"""A shoe's actions go on with one for each bet."""


def observe(hand: Hand, up: int = 0, is_insurance: bool = False) -> Observation:
    pair = hand.cards[0].value.points if hand.is_pair else 0
    return Observation(
        hand.total,
        int(hand.is_soft),
        up,
        pair,
        len(hand.cards),
        int(hand.is_split),
        int(is_insurance),
    )


def action_number(action: Any, count: int = len(ACTIONS)) -> int:
    """From an `Action`, or a whole number of Python's, NumPy's or any other library's."""
    if isinstance(action, str) and action in ACTIONS:
        return ACTIONS.index(action)
    try:
        is_flag = isinstance(action, bool | np.bool_)  # Older NumPy lets one pass as an index.
        if not is_flag and 0 <= (number := operator.index(action)) < count:
            return number
    except TypeError:
        pass
    raise InvalidValueError(
        f"an action is an Action, its name or a whole number from 0 to {count - 1}, "
        f"not {quoted(action)}"
    )


SIGHT = np.dtype(
    [
        # By the hands held less one and the up card: a bit for each action, or none for no turn.
        ("legal", np.uint8, (MAX_HANDS, CARDS)),
        # By the next card, because the graph of hands does not tell one bust from another.
        ("observed", np.uint8, (CARDS, len(SIZES))),
    ]
)
"""What an agent is shown of one kind of hand."""


class EnvTables(NamedTuple):
    rules: RuleTables
    sights: Records
    premium: int
    shoe: Ints
    bets: Ints
    """Empty where an episode is one round."""


class Results(NamedTuple):
    observations: Ints
    masks: Mask
    rewards: Floats
    terminated: Flags


Chosen = Bytes
"""The cards that a shoe starts with."""


_MOST_CARDS_UNBUST = 21


def rules_from(rules: Rules | str | dict[str, Any]) -> Rules:
    """A dict is how the rules come back from a spec's JSON."""
    if isinstance(rules, dict):
        rules = Rules.preset("casino", **rules)
    chosen = Rules.preset(rules) if isinstance(rules, str) else checked_rules(rules)
    check_observable(chosen)
    return chosen


def graph_of(rules: Rules) -> HandGraph:
    """It tells apart all the hands that an observation does."""
    return hand_graph(rules, _MOST_CARDS_UNBUST)


def tables_of(rules: Rules, bets: tuple[int, ...]) -> EnvTables:
    graph = graph_of(rules)
    return EnvTables(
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
        if len(hand.cards) < 2 or not referee.choices(graph.rules, hand, graph.shown[up], held + 1):
            legal[held, up, kind] = 0
    sights["legal"][:, : len(legal)] = legal.transpose(2, 0, 1)
    return sights
