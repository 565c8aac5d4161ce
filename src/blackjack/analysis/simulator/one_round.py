"""Any round, at a table of any size, played from one lane. Every judgement is looked up."""

import numpy as np

from blackjack.analysis.kernels.compiling import Floats, Int, inlined, merged
from blackjack.analysis.kernels.counts import count_column
from blackjack.analysis.kernels.hand_graph import (
    DOUBLE,
    DOUBLED,
    EMPTY_HAND,
    HIT,
    SINGLE,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDERED,
)
from blackjack.analysis.simulator.layout import (
    AWAITS_DEALER,
    CARD_BITS,
    DEALER_DRAWS,
    ENDING,
    FIRST_INDEX,
    HALF,
    INSURANCE,
    IS_PEEKED,
    LEAVING,
    NEVER_COUNTED,
    NEVER_SHOWN,
    ROW,
    SCORE,
    SHOWS_HOLE,
    START,
    TAG_SHIFT,
    WATCHING,
    RuleTables,
    Shorts,
    StrategyTables,
    Workspace,
)
from blackjack.analysis.simulator.moments import record
from blackjack.analysis.simulator.shuffling import append_discard, shuffle_until
from blackjack.core.referee import HOLE_CARD, UP_CARD

Deal = tuple[int, int, int]
"""The lane, the up card, and the hole card with its tag."""
Progress = tuple[int, int, bool, bool]
"""The next place, how many hands of ours are finished, and whether any hand has the dealer draw
and turn the hole card."""


@merged
def play_round(
    rules: RuleTables, strategy: StrategyTables, space: Workspace, lane: int, moments: Floats
) -> bool:
    """Play and record the lane's next round, and say whether its shoe goes on.

    So that no draw need check for the end of the shuffled cards, a round that went past it is
    played again with more of them. The cards before that point stay, so this favours nothing.
    """
    start, available = space.lanes[START + lane], space.shoes.shuffled[0]
    while True:
        end, net, hidden_card = _try_round(rules, strategy, space, lane)
        if end <= available:
            break
        if available < rules.size:
            shuffle_until(space.shoes, end, rules.size, strategy.is_counting)
            available = space.shoes.shuffled[0]
        elif available < rules.size + start:
            append_discard(space.shoes, lane, start, available, rules.size)
            available += 1
        else:
            net = 0  # With no card left, every stake returns.
            break
    record(moments[space.lanes[ROW + lane]], net / rules.units_per_bet)
    if hidden_card != CARD_BITS:
        space.lanes[NEVER_SHOWN + lane] += 1
        space.lanes[NEVER_COUNTED + lane] += hidden_card >> TAG_SHIFT
    return end < rules.cut and begin_round(rules, strategy, space, lane, end)


@inlined
def begin_round(
    rules: RuleTables, strategy: StrategyTables, space: Workspace, lane: int, place: int
) -> bool:
    """Note where the lane's next round starts and at what count, and say whether we stay."""
    space.lanes[START + lane] = place
    if not strategy.is_counting:
        return True
    running = space.shoes.running[np.uint64(place), lane] - space.lanes[NEVER_COUNTED + lane]
    unseen = rules.size - place + space.lanes[NEVER_SHOWN + lane]
    is_watching = np.uint64(space.lanes[ROW + lane] == WATCHING)
    row = strategy.rows[is_watching, count_column(strategy.per_half_point, running, unseen)]
    space.lanes[ROW + lane] = row
    return bool(row != LEAVING)


@inlined
def count_in_play(
    rules: RuleTables, strategy: StrategyTables, space: Workspace, lane: int, place: int, hole: int
) -> int:
    """The count's column in mid-round. `hole` is the hole card's tag."""
    never_shown, never_counted = space.lanes[NEVER_SHOWN + lane], space.lanes[NEVER_COUNTED + lane]
    if place > rules.size:  # The discards are back in the shoe, and so are unseen again.
        never_shown = space.lanes[START + lane]
        never_counted = space.shoes.running[never_shown, lane] - strategy.starting_halves
    running = space.shoes.running[np.uint64(place), lane] - never_counted - hole
    return count_column(
        strategy.per_half_point, running, max(1, rules.size - place + never_shown + 1)
    )


@merged
def _try_round(
    rules: RuleTables, strategy: StrategyTables, space: Workspace, lane: int
) -> tuple[int, int, int]:
    """Where the round ends, our net in units, and the hole card if it stays down."""
    place, deal = _deal(rules, space, lane)
    _, up, hole = deal
    dealer = Int(rules.grown[rules.grown[EMPTY_HAND, up], hole & CARD_BITS])
    net = 0
    if strategy.is_counting:
        count = count_in_play(rules, strategy, space, lane, place, hole >> TAG_SHIFT)
        spots = rules.seats - strategy.others
        net = strategy.insures[up, count] * spots * rules.facts[dealer, INSURANCE]

    progress = place, Int(0), False, False
    for seat in range(rules.seats):
        progress = _play_seat(
            rules, strategy, space, deal, seat, rules.facts[dealer, IS_PEEKED] == 0, progress
        )
    place, finished, awaits_dealer, shows_hole = progress
    while awaits_dealer and rules.facts[dealer, DEALER_DRAWS]:
        dealer, place = _draw(rules, space.shoes.cards, lane, dealer, place)

    ending = np.uint64(rules.facts[dealer, ENDING])
    for index in range(finished):
        is_later, stake, hand = space.finished[index]
        net += rules.net[is_later, stake, rules.facts[hand, SCORE], ending]
    return place, net, CARD_BITS if shows_hole else hole


@inlined
def _deal(rules: RuleTables, space: Workspace, lane: int) -> tuple[int, Deal]:
    place, up, hole = space.lanes[START + lane], 0, 0
    for seat in range(rules.seats):
        space.openings[seat] = EMPTY_HAND
    for taker in rules.opening:
        card = space.shoes.cards[np.uint64(place), lane]
        place += 1
        if taker == UP_CARD:
            up = card & CARD_BITS
        elif taker == HOLE_CARD:
            hole = card
        else:
            hand = np.uint64(space.openings[np.uint64(taker)])
            space.openings[np.uint64(taker)] = rules.grown[hand, card & CARD_BITS]
    return place, (lane, up, hole)


@inlined
def _play_seat(
    rules: RuleTables,
    strategy: StrategyTables,
    space: Workspace,
    deal: Deal,
    seat: int,
    may_play: bool,
    progress: Progress,
) -> Progress:
    """Play the seat's first hand and any that are split from it."""
    (lane, up, hole), (place, finished, awaits_dealer, shows_hole) = deal, progress
    is_ours = int(seat >= strategy.others)
    hand, half, held, index = space.openings[seat], EMPTY_HAND, 1, 0
    while index < held:
        stake = SINGLE
        while may_play:
            action = strategy.decisions[is_ours, np.uint64(held - 1), up, np.uint64(hand)]
            if action >= FIRST_INDEX:
                count = count_in_play(rules, strategy, space, lane, place, hole >> TAG_SHIFT)
                action = strategy.index_plays[action - FIRST_INDEX, count]
            if action == SPLIT:
                hand = half = rules.facts[hand, HALF]
                held += 1
            if action != STAND and action != SURRENDER:
                hand, place = _draw(rules, space.shoes.cards, lane, hand, place)
            if action != HIT and action != SPLIT:
                stake = DOUBLED * (action == DOUBLE) + SURRENDERED * (action == SURRENDER)
                break
        awaits_dealer |= (stake != SURRENDERED) & (rules.facts[np.uint64(hand), AWAITS_DEALER] > 0)
        shows_hole |= rules.facts[np.uint64(hand), SHOWS_HOLE] > 0
        entry = space.finished[np.uint64(finished)]
        entry[0], entry[1], entry[2] = index > 0, stake, hand
        finished, index = finished + is_ours, index + 1
        if index < held:
            hand, place = _draw(rules, space.shoes.cards, lane, half, place)
    return place, finished, awaits_dealer, shows_hole


@inlined
def _draw(rules: RuleTables, cards: Shorts, lane: int, hand: int, place: int) -> tuple[int, int]:
    card = cards[np.uint64(place), lane] & CARD_BITS
    return Int(rules.grown[np.uint64(hand), card]), place + 1
