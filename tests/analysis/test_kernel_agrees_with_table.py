"""Fed the same shoes, the simulator's kernels and `Table` give the same rounds.

The table's player counts from `view()` alone.
"""

import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from blackjack import Rules, Table
from blackjack.analysis import ILLUSTRIOUS_18, Chart, Counting
from blackjack.analysis.chart.cells import DEALER_TOTALS, DOUBLED_ROWS, FREE_ROWS, PLAYS, ROWS
from blackjack.analysis.counting.system import CardCounter
from blackjack.analysis.decision import Decision
from blackjack.analysis.simulator.kernel import play_batches
from blackjack.analysis.simulator.layout import (
    CARD_BITS,
    LANES,
    LEAVING,
    SHOES,
    WATCHING,
    all_moments,
    new_tally,
    new_workspace,
)
from blackjack.analysis.simulator.tables import prepare_job
from tests.helpers import BET_SIZES, BONUSES_WITHOUT_SUITS, any_rules

HALVES = {"2": 0.5, "3": 1, "4": 1, "5": 1.5, "6": 1, "7": 0.5, "9": -0.5, "T": -1, "A": -1}
KO = dict.fromkeys("234567", 1) | {"T": -1, "A": -1}
PLAN = {"indexes": ILLUSTRIOUS_18, "ramp": {2: 3}}
COUNTS = [
    None,
    Counting(tags=HALVES, **PLAN),
    Counting(tags=HALVES, **PLAN, deck_estimate="half", enter_at=2, leave_below=0),
    Counting(tags=KO, **PLAN, running_count=True, starting_count=-2, leave_below=-6),
    Counting(tags=KO, **PLAN),
    Counting(tags=KO, **PLAN, starting_count=0),
]


class Seats(NamedTuple):
    others: int
    spots: int


class ShoeIsOverError(Exception):
    pass


class SameShoe(random.Random):
    """Deals what one lane of the kernel's holds: its shoe, and then its shuffled discards."""

    def follow(self, lane, size):
        self.order, self.size, self.is_fresh = (lane & CARD_BITS).tolist(), size, True
        return self

    def shuffle(self, cards):
        if len(cards) == self.size and not self.is_fresh:
            raise ShoeIsOverError
        start, self.is_fresh = 0 if self.is_fresh else self.size, False
        piles = [[card for card in cards if card.value.points == n + 1] for n in range(10)]
        # Past the cards that the kernel needed, its lane holds no shoe. Any card will do there.
        order = self.order[start : start + len(cards)]
        cards[:] = [(piles[index] or max(piles, key=len)).pop() for index in order]


def deck_size(rules):
    return 48 if rules.spanish_decks else 52


def count_of(view, counting):
    tags = {
        value: Fraction(counting.tags.get("T" if value.points == 10 else value.symbol, 0))
        for value in view.unseen
        if not (view.rules.spanish_decks and value.symbol == "T")
    }
    left = sum(tag * view.unseen[value] for value, tag in tags.items())
    decks = Fraction(sum(view.unseen.values()), deck_size(view.rules))
    if counting.starting_count is None:  # What so many fresh decks hold, less what these do.
        running = 4 * sum(tags.values()) * decks - left
    else:
        running = counting.starting_count + 4 * sum(tags.values()) * view.rules.decks - left
    if counting.deck_estimate == "half":
        decks = Fraction(max(1, math.floor(2 * decks + Fraction(1, 2))), 2)
    count = running if counting.running_count else running / (decks or 1)
    return max(-50, min(50, math.floor(count)))


def counters_play(view, chart, count):
    """The Illustrious 18, written out as a player would apply them."""
    legal = list(view.legal_actions)
    if "insure" in legal:
        return "insure" if count >= 3 else "decline"
    hand, [up, *second], *_ = Decision.at(view)
    if second or hand.is_free or legal == ["stand", "surrender"]:
        return chart.action(view)
    against = f" v {'A23456789T'[up - 1]}"

    def by_chart():
        return chart.action(replace(view, legal_actions=tuple(legal)))

    hard = f" {hand.total}{against}" if not hand.is_soft else ""
    tens = f" TT{against}" * (hand.hard_total == 20)
    for action, play in (("surrender", ""), ("split", tens), ("double", hard)):
        if action in legal:
            index = ILLUSTRIOUS_18.get(action + play)
            if by_chart() == action if index is None else count >= index:
                return action
            legal.remove(action)
    if "hit" in legal and "stand" + hard in ILLUSTRIOUS_18:
        return "stand" if count >= ILLUSTRIOUS_18["stand" + hard] else "hit"
    return by_chart()


def random_chart(rng, rules):
    unsplit = [code for code in PLAYS if "p" not in code.lower()] + ["H"] * 4
    rows = [*ROWS, *rng.choice([[], ["hard 17 with 3 cards", "soft 18 with 4 cards"]])]
    codes = {row: [*PLAYS, *"PPPPPP"] if "pair" in row else unsplit for row in rows}
    if rng.random() < 0.8:
        codes |= dict.fromkeys(FREE_ROWS, unsplit) | {row: ["S", "Rs"] for row in DOUBLED_ROWS}
    columns = DEALER_TOTALS if rules.hole_card_up else range(1, 11)
    return Chart({(row, each): rng.choice(codes[row]) for row in codes for each in columns})


def rounds_at_a_table(rules, chart, counting, seats, lane):
    """Each round of one shoe: the row of results that it belongs in, and our net."""
    table = Table(rules, SameShoe().follow(lane, deck_size(rules) * rules.decks), [10**6] * 7)
    has_entered = not counting or counting.enter_at is None
    while not ((view := table.view()).shuffle_due and view.dealer.cards):
        row, spots = 0, seats.spots
        if counting:
            count = count_of(view, counting)
            assert counting.count(view) == count
            leaves = (
                has_entered
                and count < (counting.leave_below or 0)
                and counting.leave_below is not None
            )
            assert counting.leaves(view, entered=has_entered) == leaves
            bet = counting.bet(view, entered=has_entered)
            has_entered = has_entered or count >= counting.enter_at
            assert bet == (has_entered and not leaves) * (3 if count >= 2 else 1)
            if leaves:
                yield LEAVING, 0
                return
            row = count + 50 if has_entered else WATCHING
            if counting.spots:
                assert counting.spots_at(view) == (3 if count >= 3 else 2 if count >= 1 else 1)
                spots = counting.spots_at(view) if has_entered else 1
        table.deal(*(int(seat < seats.others + spots) for seat in range(7)))
        while table.legal_actions:
            view = table.view()
            if counting and view.turn[0] >= seats.others:
                play = counting.action(view, chart)
                assert play == counters_play(view, chart, count_of(view, counting))
                table.act(play)
            else:
                table.act(chart.action(view))
        yield row, sum(seat.net for seat in table.view().seats[seats.others :])
    with pytest.raises(ShoeIsOverError):
        table.deal(*(int(seat < sum(seats)) for seat in range(7)))


def assert_agree(rules, chart, counting, seats, seed, lanes):
    if counting and rules.hole_card_up:
        counting = replace(counting, indexes={})
    job = prepare_job(rules, chart, counting and CardCounter(counting), *seats)
    space = new_workspace(job.faces, job.copies, np.random.SeedSequence(seed))
    tally = new_tally(1, job.rows)
    play_batches(job.tables, space, lanes, 1, tally)  # One shoe in each of so many lanes.
    shoes = (rounds_at_a_table(rules, chart, counting, seats, lane) for lane in space.shoes.cards.T)
    rounds = chain.from_iterable(islice(shoes, lanes))
    expected = np.zeros((job.rows, 5))
    for row, net in rounds:
        expected[row] += [1, float(net), float(net**2), net > 0, net < 0]
    moments = all_moments(tally, job.tables.states.nets)[0]
    assert moments[:, :SHOES] == pytest.approx(expected, abs=1e-9)
    assert moments[:, SHOES].sum() == lanes


@given(
    any_rules((1, 2), BET_SIZES, bonuses=BONUSES_WITHOUT_SUITS),
    st.sampled_from(COUNTS),
    st.integers(0, 2**32),
)
@example(Rules(decks=1, penetration=1, show_hole_on_bust=False, resplit_aces=True), COUNTS[1], 1)
@example(Rules(blackjack_payout=Fraction(7, 3)), COUNTS[1], 2)  # An insured blackjack: 11/6.
@example(Rules(decks=2, spanish_decks=True), COUNTS[2], 5)
@example(Rules(decks=1, penetration=1, show_hole_on_bust=False), COUNTS[4], 6)
@example(Rules(decks=2), COUNTS[4], 7)
@example(Rules.preset("double-exposure", decks=1, show_hole_on_bust=False), COUNTS[1], 8)
@example(Rules(decks=2, dealer_peeks=False, original_bets_only=True), None, 3)
@example(Rules.preset("free-bet", decks=2, double_rescue=True, surrender=True), COUNTS[1], 4)
@settings(max_examples=30)
def test_a_lone_seat_agrees(rules, counting, seed):
    chart = random_chart(random.Random(seed), rules)
    assert_agree(rules, chart, counting, Seats(0, 1), seed, lanes=24)


@given(
    any_rules(without=BET_SIZES, bonuses=BONUSES_WITHOUT_SUITS),
    st.sampled_from(COUNTS),
    st.sampled_from([Seats(6, 1), Seats(1, 1), Seats(2, 3), Seats(0, 7)]),
    st.integers(0, 2**32),
)
@example(Rules(decks=1, penetration=1, show_hole_on_bust=False), COUNTS[1], Seats(3, 2), 1)
@settings(max_examples=30)
def test_a_table_of_any_size_agrees(rules, counting, seats, seed):
    chart = random_chart(random.Random(seed), rules)
    assert_agree(rules, chart, counting, seats, seed, lanes=6)


@given(
    any_rules((1, 2), (*BET_SIZES, "max_cards"), bonuses=BONUSES_WITHOUT_SUITS),
    st.sampled_from(COUNTS[1:]),
    st.sampled_from([0, 2]),
    st.integers(0, 2**32),
)
@settings(max_examples=15)
def test_so_do_spots_that_follow_the_count(rules, counting, others, seed):
    counting = replace(counting, spots={1: 2, 3: 3})
    assert_agree(
        rules, random_chart(random.Random(seed), rules), counting, Seats(others, 1), seed, 12
    )


def test_a_round_that_uses_up_the_discards_too_is_called_off():
    rules = Rules(decks=1, penetration=1, dealer_stands_on=21, auto_stand=False)
    greedy = Chart(
        {(row, up): "P" if "pair" in row else "H" for row in ROWS for up in range(1, 11)}
    )
    for seed in range(2):
        assert_agree(rules, greedy, None, Seats(0, 7), seed, lanes=LANES)
