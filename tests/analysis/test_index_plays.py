"""Index plays as they are generated, valued and doubted."""

import pytest

from blackjack import Action, InvalidValueError, Rules
from blackjack.analysis import (
    FAB_4,
    HI_LO,
    ILLUSTRIOUS_18,
    Counting,
    best_indexes,
    correlations,
    simulate,
    solve,
)
from blackjack.analysis.chart.cells import Cell
from blackjack.analysis.counting.index_plays import Index, Play
from blackjack.analysis.counting.tags import in_halves
from blackjack.analysis.planner.indexes import IndexFinder, index_warnings
from blackjack.analysis.planner.situations import TiltedShoes

RAMP = {1: 2, 2: 4, 3: 8, 4: 12}


def as_dict(plays):
    return {each.play: each.index for each in plays}


@pytest.fixture(scope="module")
def six_decks():
    return best_indexes(Rules(), Counting(ramp=RAMP), keep=30)


def test_the_illustrious_18_come_out(six_decks):
    found = as_dict(six_decks)
    assert {play: found.get(play) for play in ILLUSTRIOUS_18} == ILLUSTRIOUS_18


def decision(rules, points, up):
    shoes = TiltedShoes(rules, in_halves(HI_LO))
    [found] = shoes.values(solve(rules).chart, lambda each: each.points == tuple(points))[up]
    return dict(zip(found.decision.legal, found.values.T, strict=True))


def test_tens_are_valued_as_split_only_once():
    once = solve(Rules(max_hands=2)).action_values("T T", up="6")["split"]
    assert once > solve(Rules()).action_values("T T", up="6")["split"] + 0.1
    by_tilt = decision(Rules(), (10, 10), 6)["split"]
    assert by_tilt[len(by_tilt) // 2] == pytest.approx(once)


def test_values_move_with_tilts_of_less_than_a_card():
    values = decision(Rules(decks=1), (6, 10), 10)
    # The means over 60 shoes that were rounded at random, at tilts from -0.1 to 0.1.
    expected = [-0.074, -0.052, -0.033, -0.015, -0.002]
    assert list(values["stand"] - values["hit"])[4:9] == pytest.approx(expected, abs=0.005)


def test_the_count_takes_in_the_hand_and_the_up_card():
    # Off the top of one deck, T,T against a ten is at -3 * 52 / 49, which rounds down to -4.
    rules = Rules(decks=1, penetration=0)
    appraiser = IndexFinder(rules, solve(rules).chart, HI_LO).appraiser(Counting())
    split = Play(Action.SPLIT, Cell("pair T", 10))
    assert appraiser.worth_among(split, {split: Index(-3)}) == 0
    assert appraiser.worth_among(split, {split: Index(-4)}) < 0


def test_the_plays_are_ranked_by_worth(six_decks):
    assert [each.play for each in six_decks[:2]] == ["insure", "stand 16 v T"]
    worths = [each.worth for each in six_decks]
    assert worths == sorted(worths, reverse=True)
    assert worths[-1] > 0


def test_the_fab_4_come_out_and_so_does_a_play_for_low_counts():
    found = as_dict(best_indexes(Rules(surrender=True), Counting(ramp=RAMP), keep=40))
    assert {play: found.get(play) for play in FAB_4} == pytest.approx(dict(FAB_4), abs=1)
    # Against a dealer who hits soft 17, 17 surrenders to an ace unless the shoe is rich in tens.
    found = as_dict(best_indexes(Rules(surrender=True, dealer_hits_soft=True), keep=60))
    assert 0 < found["surrender 17 v A below"] <= 3


def test_ko_insures_at_its_published_running_count():
    found = as_dict(best_indexes(Rules(), Counting.named("ko"), keep=3))
    assert found["insure"] == pytest.approx(3, abs=1)


@pytest.mark.parametrize(
    ("rules", "counting"),
    [
        (Rules(decks=1, dealer_hits_soft=True), Counting.named("omega-2", ramp={2: 4})),
        (Rules.preset("european", decks=2, charlie=5), Counting.named("ko", ramp={2: 4})),
    ],
    ids=["one deck", "charlie"],
)
def test_the_plays_earn_what_they_are_said_to_be_worth(rules, counting):
    plays = best_indexes(rules, counting, keep=40)
    indexed = Counting(**vars(counting) | {"indexes": as_dict(plays)})
    plain, better = (simulate(rules, 60_000_000, seed=1, counting=c) for c in (counting, indexed))
    worth = sum(each.worth for each in plays)
    assert better.mean - plain.mean == pytest.approx(
        worth, abs=0.1 * worth + 4 * plain.standard_error
    )
    assert worth > 8 * plain.standard_error


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (Rules(), []),
        (Rules.preset("european"), ["double 11 v A", "double 10 v A", "double 10 v T"]),
        (Rules(dealer_hits_soft=True), ["stand 12 v 6", "double 11 v A"]),
        (Rules(insurance=False, double="10-11"), ["insure"]),
    ],
    ids=str,
)
def test_plays_that_do_not_suit_the_rules_are_named(rules, named):
    warnings_ = index_warnings(rules, solve(rules).chart, Counting(indexes=ILLUSTRIOUS_18))
    assert {warning.split("'")[1] for warning in warnings_} == set(named)


# Tags from 2 to ace, and both correlations, from Blackjack Apprenticeship's table of systems.
@pytest.mark.parametrize(
    ("name", "tags", "betting", "insurance"),
    [
        ("hi-lo", "1 1 1 1 1 0 0 0 -1 -1", 0.97, 0.76),
        ("ko", "1 1 1 1 1 1 0 0 -1 -1", 0.98, 0.78),
        ("hi-opt-1", "0 1 1 1 1 0 0 0 -1 0", 0.88, 0.85),
        ("hi-opt-2", "1 1 2 2 1 1 0 0 -2 0", 0.91, 0.91),
        ("halves", ".5 1 1 1.5 1 .5 0 -.5 -1 -1", 0.99, 0.72),
        ("omega-2", "1 1 2 2 2 1 0 -1 -2 0", 0.92, 0.85),
        ("zen", "1 1 2 2 2 1 0 0 -2 -1", 0.96, 0.85),
    ],
)
def test_the_named_counts_are_the_published_ones(name, tags, betting, insurance):
    known = Counting.named(name).tags
    assert [known.get(card, 0) for card in "23456789TA"] == list(map(float, tags.split()))
    found = correlations(Rules(double_after_split=False), name)
    assert (found.betting, found.insurance) == pytest.approx((betting, insurance), abs=0.012)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: best_indexes("casino"), "Rules"),
        (lambda: best_indexes(Rules(), "hi-lo"), "Counting.named"),
        (lambda: best_indexes(Rules(), keep=-1), "keep"),
        (lambda: best_indexes(Rules(), Counting(tags={})), "says nothing"),
        (lambda: correlations(Rules(), 5), "a name"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(InvalidValueError, match=cause):
        call()
