import json
import math
import pickle
import random
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import combinations_with_replacement
from multiprocessing import get_context
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack import InvalidValueError, Rules
from blackjack.analysis import FAB_4, ILLUSTRIOUS_18, Counting, Estimate, Plan, plan, simulate
from blackjack.analysis.counting.planner import planning
from blackjack.analysis.counting.planner.ramps import CountFigures, best_ramp
from blackjack.analysis.counting.system import CardCounter
from tests.student.tables import JUNK, JackpotRules, with_junk

GAME = Rules(dealer_hits_soft=True, surrender=True, penetration=5 / 6)
SAVED = Path(__file__).with_name("plan-v1.json")
QUICK = {"rounds": 2_000_000, "indexes": 0, "seed": 1}


@pytest.fixture(scope="module")
def found():
    return plan(GAME, "hi-lo", 12, seed=1, rounds=100_000_000)


def score(counts, bets):
    win = sum(each.frequency * each.mean * bet for each, bet in zip(counts, bets, strict=True))
    swing = sum(c.frequency * c.mean_square * bet**2 for c, bet in zip(counts, bets, strict=True))
    return win * abs(win) / swing if swing else -1


@pytest.mark.parametrize("sit_out", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_no_rising_ramp_has_a_higher_score(seed, sit_out):
    rng = random.Random(seed)
    counts = [
        CountFigures(at, rng.random() / (1 + at**2), rng.gauss(0.005 * at, 0.004), 1 + rng.random())
        for at in range(-1, 6)
    ]
    ramp = best_ramp(counts, 6, sit_out)
    counter = CardCounter(Counting(ramp=ramp.steps, sit_out_below=ramp.sit_out_below))
    bets = [counter.bet(each.at) for each in counts]
    every = list(combinations_with_replacement(range(0 if sit_out else 1, 7), len(counts)))
    assert tuple(bets) in every
    assert score(counts, bets) == pytest.approx(max(score(counts, each) for each in every))


def test_a_game_with_no_good_count_is_bet_flat():
    counts = [CountFigures(at, 0.5, -0.01 + 0.001 * at, 1.3) for at in (0, 1)]
    assert best_ramp(counts, 12, sit_out=True) == ({}, None)


def test_the_plan_is_about_as_good_as_it_should_be(found):
    # The SCORE of a hand-made plan is 39. Telling the two apart is left to benchmarks/planner.py.
    assert found.score.value == pytest.approx(42, abs=3 * found.score.error)
    assert set(found.counting.ramp.values()) <= set(range(2, 13))
    assert max(found.counting.ramp.values()) == 12
    assert len(found.index_plays) == 30
    assert found.counting.indexes == {each.play: each.index for each in found.index_plays}


def test_the_claims_come_from_rounds_that_did_not_choose_the_plan(monkeypatch):
    seeds = []

    def spy(*arguments, seed, **options):
        seeds.append(seed)
        return simulate(*arguments, seed=seed, **options)

    monkeypatch.setattr(planning, "simulate", spy)
    quick = plan(GAME, penetrations=[0.5, 5 / 6], **QUICK)
    assert len(set(seeds)) == len(seeds) == 5
    assert [quick.trial_seed, quick.comparisons[0].trial_seed] == [seeds[2], seeds[4]]
    again = simulate(GAME, quick.rounds, seed=quick.trial_seed, counting=quick.counting)
    assert quick.mean == (again.mean, again.standard_error)
    assert quick.score == pytest.approx(again.score, rel=0.02)


def test_one_seed_gives_one_plan_on_any_executor():
    stages = []
    alone = plan(GAME, "ko", workers=1, progress=lambda *stage: stages.append(stage), **QUICK)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert plan(GAME, "ko", executor=pool, **QUICK) == alone
    assert alone.counting.running_count
    shares = [share for _, share in stages]
    assert (shares, shares[0], shares[-1]) == (sorted(shares), 0, pytest.approx(1))


def test_sitting_out_and_own_index_plays(found):
    mine = ILLUSTRIOUS_18 | FAB_4
    watchful = plan(GAME, sit_out=True, indexes=mine, rounds=40_000_000, seed=1)
    assert watchful.counting.indexes == mine
    assert watchful.counting.sit_out_below in (1, 2)
    assert watchful.share_played.value < 0.3
    assert watchful.score.value > found.score.value + 15


# Norm Wattenberger, Modern Blackjack, pages 102 and 118, for a count that is about as good.
def test_the_units_are_near_the_published_ones():
    game = replace(GAME, surrender=False)
    hi_lo = plan(game, indexes=ILLUSTRIOUS_18, rounds=150_000_000, seed=1)
    for unit, risk in ((9, 0.1), (7, 0.05), (5, 0.02), (3, 0.0025)):
        money = hi_lo.with_bankroll(10_000, risk=risk).money
        assert money.largest_unit.value == pytest.approx(unit, abs=0.8)


def test_money_by_hand():
    round_numbers = replace(
        Plan.read(SAVED),
        mean=Estimate(0.02, 0.0004),
        stdev=Estimate(4, 0),
        average_bet=Estimate(2.5, 0.01),
    )
    assert round_numbers.score == pytest.approx((25, 1))
    assert round_numbers.n0.value == pytest.approx(40_000)
    money = round_numbers.with_bankroll(10_000, risk=math.exp(-2), rounds_per_hour=64).money
    assert money.largest_unit == pytest.approx((12.5, 0.25))  # The Kelly bet.
    assert money.unit == 12
    assert money.average_bet == pytest.approx((30, 0.12))
    assert money.win_per_100 == pytest.approx((24, 0.48))
    assert (money.win_per_hour.value, money.stdev_per_hour.value) == pytest.approx((15.36, 384))
    assert money.risk_of_ruin == pytest.approx((0.1245, 0.0052), abs=1e-4)
    # 208.3 units over 1,280 rounds: N(-1.6347) + exp(-0.5208) * N(-1.2769).
    assert money.trip_ruin.value == pytest.approx(0.05106 + 0.594 * 0.10082, abs=1e-4)
    assert round_numbers.with_bankroll(1500, risk=math.exp(-2)).money.unit == 1.8
    assert round_numbers.with_bankroll(1500, unit=25).money.risk_of_ruin.value > 0.8


def test_a_game_that_cannot_be_beaten_has_no_unit():
    hopeless = plan(Rules.preset("unc", penetration=0), **QUICK)
    assert hopeless.score.value < 0
    assert hopeless.n0.value == math.inf
    assert Plan.from_json(hopeless.to_json()) == hopeless
    with pytest.raises(InvalidValueError, match="does not clearly win"):
        hopeless.with_bankroll(1000)
    assert hopeless.with_bankroll(1000, unit=5).money.risk_of_ruin.value == 1


def test_a_plan_is_saved_whole(found):
    rich = found.with_bankroll(10_000, risk=0.02, trip_hours=8)
    assert {Plan.from_json(rich.to_json()), pickle.loads(pickle.dumps(rich))} == {rich}


def test_a_plan_of_version_1_opens_without_numpy():
    code = (
        "import sys; sys.modules |= dict.fromkeys(['numpy', 'numba', 'rich']);"
        "from blackjack.analysis import Counting, Plan; Counting.named('zen');"
        "print(Plan.read(sys.argv[1]).to_json())"
    )
    done = subprocess.run([sys.executable, "-c", code, SAVED], capture_output=True, text=True)
    written, again = json.loads(SAVED.read_text()), json.loads(done.stdout)
    for part in ("counting", "chart", "index_plays", "by_count", "mean"):
        assert again[part] == written[part]
    saved = Plan.read(SAVED)
    assert (saved.rules, saved.spread, saved.money.bankroll) == (GAME, 12, 10_000)
    assert (saved.counting.indexes["insure"], saved.chart["hard 17", "A"]) == (3, "Rs")
    assert [trial.rules.penetration for trial in saved.comparisons] == [0.75]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "upgrade"),
        ('"blackjack plan"', '"table"', "not a saved plan"),
        ("{", "[", "not JSON, at line 2"),
        ('"spread"', '"sprawl"', "'spread' is missing"),
        ('"spread": 12', '"spread": "12"', "spread must be"),
        ('"decks"', '"deks"', "did you mean decks"),
        ('"enter_at"', '"enter"', "did you mean enter_at"),
        ('"insure": 3', '"insure": 3, "insure": 2', "'insure' twice"),
        ('"ramp": {', '"ramp": {"two": 2,', "'counting' is not of the right form"),
        ('"ramp": {', '"ramp": {"+2": 2,', "one count twice"),
        ('"T": "Rh"', '"T": "Z"', "unknown code"),
        ('"risk": 0.05', '"risk": 5', "risk is a chance"),
    ],
)
def test_a_damaged_plan_is_refused(old, new, cause):
    assert old in SAVED.read_text()
    with pytest.raises(InvalidValueError, match=cause):
        Plan.from_json(SAVED.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": "hilow"}, "did you mean hi-lo"),
        ({"count": {}}, "says nothing"),
        ({"count": "ko", "starting_count": 30}, r"ends the shoe at \+54"),
        ({"spread": 0}, "spread"),
        ({"spread": 2.5}, "spread"),
        ({"sit_out": "yes"}, "sit_out"),
        ({"indexes": "illustrious-18"}, "index plays"),
        ({"penetrations": 0.5}, "list"),
        ({"penetrations": [75]}, "penetration"),
        ({"rounds": 10}, "rounds"),
        ({"progress": True}, "progress"),
    ],
)
def test_bad_input_names_the_cause(options, cause):
    with pytest.raises(InvalidValueError, match=cause):
        plan(GAME, **options)


@given(st.data(), JUNK)
@settings(max_examples=300)
def test_no_damage_to_a_plan_shows_pythons_own_words(data, junk):
    damaged = with_junk(json.loads(SAVED.read_text()), data, junk)
    try:
        Plan.from_json(json.dumps(damaged))
    except InvalidValueError as error:
        assert not re.search("object|argument|literal|indices|operand|instances", str(error))


def test_a_plan_for_rules_with_fields_of_their_own_is_not_saved_without_them():
    with pytest.raises(InvalidValueError, match="adds jackpot"):
        replace(Plan.read(SAVED), rules=JackpotRules()).to_json()
