import copy
import dataclasses
import json
import math
import pickle
from dataclasses import replace
from itertools import product

import pytest

from blackjack import InvalidValueError, Rules, Table, parse_cards
from blackjack.analysis import HI_LO, ILLUSTRIOUS_18, Chart, Counting, best_indexes, simulate, solve
from blackjack.analysis.card_points import example
from blackjack.analysis.chart.cells import UP_CARDS
from blackjack.analysis.counting.system import CardCounter, ShoeCount, counting_by
from blackjack.analysis.counting.tags import name_of
from blackjack.analysis.decision import Decision

RULES = Rules(surrender=True)
SPANISH = Rules.preset("spanish-21")


@pytest.fixture(scope="module")
def chart():
    return solve(RULES).chart


def choice(chart, indexes, points, up, count):
    hand = example(*points)
    counter = CardCounter(Counting(indexes=indexes))
    assert counter.has_index(Decision.under(RULES, hand, (up,)))
    action = counter.choose(chart, RULES, Decision.under(RULES, hand, (up,)), count)
    step = counter.step_of(count)
    assert action == counter.choose(chart, RULES, Decision.under(RULES, hand, (up,)), step)
    return action


def test_a_counting_is_frozen_and_travels():
    ramp = {2: 4, 1: 2}
    counting = Counting(ramp=ramp, indexes=ILLUSTRIOUS_18)
    ramp[3] = 8
    same = [pickle.loads(pickle.dumps(counting)), copy.deepcopy(counting)]
    same.append(Counting(ramp={1: 2, 2: 4}, indexes=dict(ILLUSTRIOUS_18)))
    assert {counting, *same} == {counting}
    assert json.loads(json.dumps(dataclasses.asdict(counting)))["ramp"] == {"2": 4, "1": 2}
    for change in (
        lambda: counting.ramp.update({3: 8}),
        lambda: counting.tags.__setitem__("7", 1),
        lambda: counting.indexes.pop("insure"),
    ):
        with pytest.raises(TypeError, match="frozen"):
            change()


@pytest.mark.parametrize(
    ("fields", "running", "unseen", "count"),
    [
        ({}, 7, 100, 3),  # 3.64
        ({}, -1, 300, -1),
        ({}, 30, 1, 50),
        ({"deck_estimate": "half"}, 9, 66, 6),  # A deck and a half.
        ({"deck_estimate": "half"}, 9, 64, 9),
        ({"deck_estimate": "whole"}, 9, 77, 9),
        ({"deck_estimate": "whole"}, 9, 78, 4),
        ({"deck_estimate": "whole"}, 9, 3, 9),
        ({"running_count": True}, -4.5, 200, -5),
    ],
)
def test_the_count_is_divided_as_the_counter_would(fields, running, unseen, count):
    assert ShoeCount(Counting(**fields), Rules()).count(int(2 * running), unseen) == count


@pytest.mark.parametrize(
    ("fields", "running", "unseen", "count"),
    [
        ({}, 12, 144, 0),  # Three Spanish decks hold 60 low cards and 48 high ones.
        ({}, 11, 144, -1),
        ({}, 18, 144, 2),
        ({}, 20, 96, 2),
        ({"deck_estimate": "whole"}, 24, 108, 4),  # 15 is usual, and 9 is left for two decks.
        ({"starting_count": 0}, 12, 144, 4),
    ],
)
def test_a_true_count_is_measured_against_the_games_own_shoe(fields, running, unseen, count):
    assert ShoeCount(Counting(**fields), SPANISH).count(2 * running, unseen) == count


@pytest.mark.parametrize("seen", [1, 7, 24, 40])
@pytest.mark.parametrize("estimate", ["exact", "half"])
def test_so_it_averages_0_at_every_depth(seen, estimate):
    count = ShoeCount(Counting(deck_estimate=estimate), replace(SPANISH, decks=1))
    assert not sum(
        math.comb(20, low)
        * math.comb(16, high)
        * math.comb(12, seen - low - high)
        * count.unrounded(2 * (low - high), 48 - seen)
        for low, high in product(range(21), range(17))
        if low + high <= seen
    )


def test_the_simulator_meets_high_counts_as_often_as_low_ones_at_a_spanish_table():
    rows = simulate(SPANISH, 10**6, seed=1, counting=Counting()).by_true_count
    # Rounding down takes off a little under a half.
    assert -0.6 < sum(at * row.frequency.value for at, row in rows.items()) < -0.3


def test_adding_one_to_every_tag_changes_no_index():
    shifted = Counting(tags={card: HI_LO.get(card, 0) + 1 for card in "A23456789T"})
    found = [best_indexes(Rules(), each, keep=4) for each in (shifted, Counting())]
    assert [(p.play, p.index) for p in found[0]] == [(p.play, p.index) for p in found[1]]


def test_tags_that_balance_in_the_game_are_true_counted_there():
    tags = dict.fromkeys("3456", 1) | {"T": -1, "A": -1}
    assert [counting_by(tags, game).running_count for game in (SPANISH, RULES)] == [False, True]
    assert [counting_by(name, SPANISH).running_count for name in ("hi-lo", "ko")] == [False, True]


def test_ko_starts_from_its_published_counts():
    assert [
        ShoeCount(Counting.named("KO"), Rules(decks=decks)).starting_halves / 2
        for decks in (1, 2, 6, 8)
    ] == [0, -4, -20, -28]
    assert ShoeCount(Counting.named("ko", starting_count=0), Rules()).starting_halves == 0
    assert ShoeCount(Counting.named("zen"), Rules()).starting_halves == 0
    assert name_of(Counting.named("Hi-Opt II").tags) == "hi-opt-2"


def test_a_counter_who_would_leave_every_fresh_shoe_is_refused():
    with pytest.raises(InvalidValueError, match="count is -20"):
        ShoeCount(Counting.named("ko", leave_below=-10), Rules())


@pytest.mark.parametrize(
    ("indexes", "points", "up", "under", "at"),
    [
        ({"stand 12 v 3": 2}, (10, 2), 3, "hit", "stand"),
        ({"stand 12 v 3 below": 2}, (10, 2), 3, "stand", "hit"),
        ({"split 88 v 9 below": 2}, (8, 8), 9, "split", "hit"),
        ({"split 88 v 7 below": 2, "stand 16 v 7": 2}, (8, 8), 7, "split", "stand"),
        ({"surrender 17 v A below": 2}, (10, 7), 1, "surrender", "stand"),
        ({"double 10 v T": 2}, (5, 5), 10, "hit", "double"),
        ({"stand 16 v T": 2}, (10, 6), 10, "surrender", "surrender"),
        ({"stand 16 with 3 cards v T": 2}, (10, 4, 2), 10, "hit", "stand"),
    ],
)
def test_an_index_turns_a_play_in_either_direction(chart, indexes, points, up, under, at):
    assert [choice(chart, indexes, points, up, count) for count in (1, 2)] == [under, at]


def test_a_totals_index_leaves_alone_a_row_for_a_number_of_cards(chart):
    cells = {(row, up): chart[row, up] for row in chart.rows for up in UP_CARDS}
    sized = Chart(cells | {("hard 16 with 4 cards", up): "H" for up in UP_CARDS})
    assert choice(sized, ILLUSTRIOUS_18, (10, 2, 2, 2), 10, 5) == "hit"
    assert choice(sized, ILLUSTRIOUS_18, (10, 4, 2), 10, 5) == "stand"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Counting.named("hilow"), "did you mean hi-lo"),
        (lambda: Counting.named(None), "name"),
        (lambda: Counting.named("ko", deck_estimate="half"), "not divided"),
        (lambda: Counting(deck_estimate=[]), "deck_estimate"),
        (lambda: Counting(running_count="yes"), "true or false"),
        (lambda: Counting(starting_count=0.3), "half points"),
        (lambda: Counting(enter_at=1.5), "enter_at"),
        (lambda: Counting(enter_at=1, leave_below=2), "above enter_at"),
        (lambda: Counting(tags={10**5000: 1}), "100 digits"),
        (lambda: Counting(indexes={"insure": 3, "insure below": 0}), "twice"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(InvalidValueError, match=cause):
        call()


def test_a_leaving_costs_six_rounds_sat_out():
    # Dealt two rounds a shoe, one who leaves below 0 leaves exactly when the first ends below it.
    rules, leaver = Rules(decks=8, penetration=0.019), Counting(leave_below=0)
    free = simulate(rules, 10**6, seed=1, counting=replace(leaver, leave_cost=0))
    stays = simulate(rules, 10**6, seed=2, counting=Counting())
    paid = simulate(rules, 10**6, seed=1, counting=leaver)
    below = sum(row.frequency.value for at, row in stays.by_true_count.items() if at < 0)
    lost = paid.rounds_per_shoe.value - free.rounds_per_shoe.value
    assert lost == pytest.approx(6 * below * stays.rounds_per_shoe.value, rel=0.04)
    assert (paid.rounds, paid.win_per_shoe) == (10**6, free.win_per_shoe)
    assert paid.mean * paid.rounds_per_shoe.value == pytest.approx(paid.win_per_shoe.value)
    assert paid.mean == pytest.approx(free.mean * paid.share_played.value)
    assert paid != free


def test_spots_from_the_lowest_count_are_the_same_as_so_many_spots():
    by_count = simulate(Rules(), 10**5, seed=1, counting=Counting(spots={-50: 2}), others=1)
    always = simulate(Rules(), 10**5, seed=1, counting=Counting(), others=1, spots=2)
    assert by_count.average_spots.value == always.average_spots.value == 2
    assert by_count.stdev == pytest.approx(always.stdev, rel=0.02)
    assert by_count.return_per_unit.value == pytest.approx(by_count.mean / 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: simulate(Rules(), counting=Counting(spots={1: 2}), spots=2), "given twice"),
        (lambda: simulate(Rules(), counting=Counting(spots={1: 3}), others=5), "too few"),
        (lambda: simulate(Rules.preset("unc"), counting=Counting(spots={1: 2})), "max_cards"),
        (lambda: Counting(spots=2), "must be a dict"),
        (lambda: Counting(spots={1: 0}), "spots must be"),
        (lambda: Counting(leave_cost=-1), "leave_cost must be"),
        (lambda: Counting().bet(Table()), "a table's view"),
        (lambda: Counting().action(Table().view(), None), "expected a Chart"),
    ],
)
def test_bad_spots_costs_and_views_are_refused(call, cause):
    with pytest.raises(InvalidValueError, match=cause):
        call()


def test_a_shuffle_that_is_due_counts_as_done():
    counting, table = Counting(ramp={1: 4}, enter_at=1), Table(Rules(decks=1, penetration=0.1))
    for cards, count in (("2S 3S 4S 5S TS", 3), ("2S 3S 4S 2D 2H TS", 0)):
        table.stack(parse_cards(cards))
        table.deal(1)
        table.act("stand")
        assert (counting.count(table.view()), counting.bet(table.view())) == (count, count and 4)
