"""The order of a round, compiled. It is the twin of `core.round`, and looks every judgement up.

The simulator, its state table and the environments all play this round. They differ only in where
the cards and the choices come from. Any of those may answer WAIT: the round then stops where it is,
and the next call goes on from there.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from blackjack.analysis.arrays import Ints
from blackjack.analysis.graph.hand_graph import (
    CARDS,
    DOUBLE,
    EMPTY_HAND,
    INSURE,
    SINGLE,
    SPLIT,
    STAKES,
    STAND,
    SURRENDER,
    SURRENDERED,
    HandGraph,
)
from blackjack.analysis.kernels.compiling import Int, Record, Records, inlined, merged
from blackjack.core import referee
from blackjack.core.referee import HOLE_CARD, UP_CARD
from blackjack.core.seat import MAX_SEATS
from blackjack.core.shoe import shoe_size
from blackjack.rules import MAX_HANDS, Rules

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
        ("column", np.uint8),
    ],
    align=True,
)
"""What `HandGraph` says of one kind of hand, under the same names."""


WAIT = -1
DEALER = -3
"""A card's taker is this, UP_CARD, HOLE_CARD, or the number of a hand at its seat."""

DEALING, INSURING, PLAYING, DEALERS_TURN, SETTLED = range(5)

LONGEST_HAND = 22

ROUND = np.dtype(
    [
        ("net", np.int64),  # Of our seats, in units.
        ("drawn", np.uint16),  # Cards so far.
        ("phase", np.uint8),
        ("seats", np.uint8),
        ("extra_cards", np.uint8),  # That the first seat is dealt after the opening.
        ("up", np.uint8),
        ("hole", np.uint8),
        ("column", np.uint8),  # Of what the dealer shows.
        ("dealer", np.uint16),
        # The hand in turn.
        ("seat", np.uint8),
        ("turn", np.uint8),
        ("held", np.uint8),
        ("stake", np.uint8),
        ("hand", np.uint16),
        ("half", np.uint16),  # What each of the seat's waiting hands is.
        ("needs_card", np.bool_),
        # The finished hands.
        ("awaits_dealer", np.bool_),
        ("shows_hole", np.bool_),
        ("ours_finished", np.uint8),
        ("payoff_rows", np.uint16, MAX_SEATS * MAX_HANDS),
        ("openings", np.uint16, MAX_SEATS),
    ],
    align=True,
)
"""A round in progress. Its hands are kinds in the graph of hands."""


class RuleTables(NamedTuple):
    kinds: Records
    net: Ints
    """In units, by a finished hand's `payoff_row` and the dealer's ending."""
    units_per_bet: int
    insured_columns: int
    """A bit for each column in which insurance is offered."""
    hole_card_up: bool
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
        insured_columns=sum(1 << n for n in np.flatnonzero(graph.offers_insurance).tolist()),
        hole_card_up=rules.hole_card_up,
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


Step = Callable[[RuleTables, Record, Any], None]


@inlined
def begin_round(round: Record, seats: int, extra_cards: int) -> None:
    round.phase, round.seats, round.extra_cards = DEALING, seats, extra_cards
    round.net = round.drawn = round.ours_finished = 0
    round.awaits_dealer = round.shows_hole = False
    for seat in range(seats):
        round.openings[seat] = EMPTY_HAND


def compile_round(
    draw: Callable[[Any, Record, int], int],
    insure: Callable[[Any, Record], int],
    choose: Callable[[Any, Record], int],
) -> Step:
    """The function `play_on(rules, round, source)`, which hands `source` to these three.

    `draw` gives a card for the taker that it is told, `insure` answers for all our seats alike, and
    `choose` plays the hand in turn. It is also asked about a hand that can only stand, and about a
    doubled one that may be rescued.
    """

    @merged
    def deal(rules: RuleTables, round: Record, source: Any) -> None:
        takers, opening = rules.takers[round.seats], 2 * Int(round.seats) + 2
        for place in range(Int(round.drawn), opening + round.extra_cards):
            taker = takers[np.uint64(place)] if place < opening else 0
            round.drawn = place
            card = draw(source, round, min(taker, 0))
            if card == WAIT:
                return
            if taker == UP_CARD:
                round.up = card
            elif taker == HOLE_CARD:
                round.hole = card
            else:
                seat = np.uint64(taker)
                round.openings[seat] = rules.kinds[round.openings[seat]].grown[card]
        round.drawn = opening + round.extra_cards
        round.dealer = rules.kinds[rules.kinds[EMPTY_HAND].grown[round.up]].grown[round.hole]
        round.column = rules.kinds[round.dealer].column if rules.hole_card_up else round.up
        _begin_seat(round, Int(0))
        round.phase = INSURING

    @merged
    def offer_insurance(rules: RuleTables, round: Record, source: Any) -> None:
        if rules.insured_columns >> round.column & 1:
            action = insure(source, round)
            if action == WAIT:
                return
            spots = (action == INSURE) * (round.seats - rules.others)
            round.net = spots * rules.kinds[round.dealer].insurance_net
        round.phase = PLAYING

    @merged
    def play_hands(rules: RuleTables, round: Record, source: Any) -> None:
        is_peeked = rules.kinds[round.dealer].peek_ends_round
        while round.phase == PLAYING:
            if round.needs_card:
                card = draw(source, round, Int(round.turn))
                if card == WAIT:
                    return
                round.drawn += 1
                round.hand, round.needs_card = rules.kinds[round.hand].grown[card], False
            if not is_peeked and (round.stake == SINGLE or rules.kinds[round.hand].may_rescue):
                action = choose(source, round)
                if action == WAIT:
                    return
                _act(rules, round, action)
            if not round.needs_card:
                _finish_hand(rules, round)

    @merged
    def play_dealer(rules: RuleTables, round: Record, source: Any) -> None:
        while round.awaits_dealer and rules.kinds[round.dealer].dealer_draws:
            card = draw(source, round, Int(DEALER))
            if card == WAIT:
                return
            round.drawn += 1
            round.dealer = rules.kinds[round.dealer].grown[card]
        ending = rules.kinds[round.dealer].ending
        for hand in range(round.ours_finished):
            round.net += rules.net[round.payoff_rows[hand], ending]
        round.phase = SETTLED

    @inlined
    def play_on(rules: RuleTables, round: Record, source: Any) -> None:
        if round.phase == DEALING:
            deal(rules, round, source)
        if round.phase == INSURING:
            offer_insurance(rules, round, source)
        if round.phase == PLAYING:
            play_hands(rules, round, source)
        if round.phase == DEALERS_TURN:
            play_dealer(rules, round, source)

    return play_on


@inlined
def _begin_seat(round: Record, seat: int) -> None:
    round.seat, round.turn, round.held = seat, 0, 1
    round.hand, round.stake, round.needs_card = round.openings[seat], SINGLE, False


@inlined
def _act(rules: RuleTables, round: Record, action: int) -> None:
    hand = rules.kinds[round.hand]
    if action == SPLIT:
        round.hand, round.half = hand.half, hand.moved_half
        round.held += 1
    round.stake += hand.doubled_stake * (action == DOUBLE) + SURRENDERED * (action == SURRENDER)
    round.needs_card = (action != STAND) & (action != SURRENDER)


@inlined
def _finish_hand(rules: RuleTables, round: Record) -> None:
    """Note what the dealer and the payout need of the hand, and pass the turn on."""
    hand = rules.kinds[round.hand]
    round.awaits_dealer |= hand.awaits_dealer & (round.stake < SURRENDERED)
    round.shows_hole |= hand.shows_hole
    round.payoff_rows[round.ours_finished] = payoff_row(hand.score, round.turn > 0, round.stake)
    round.ours_finished += round.seat >= rules.others
    round.turn += 1
    if round.turn < round.held:
        round.hand, round.stake, round.needs_card = round.half, SINGLE, True
    elif round.seat + 1 < round.seats:
        _begin_seat(round, Int(round.seat + 1))
    else:
        round.phase = DEALERS_TURN
