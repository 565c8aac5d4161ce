"""Drills from a plan. The right answers are worked here from the plan's own numbers."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from blackjack import InvalidValueError, Rules
from blackjack.analysis import Counting, Plan
from blackjack.ui.coach.plan_drills import BetDrill, IndexDrill
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import CellRecord, GameProgress, Progress
from blackjack.ui.hints import value_table_of
from tests.helpers import ROOT
from tests.ui.coach.coaching import Lesson

PLAN = Plan.read(ROOT / "tests/analysis/plan-v1.json")  # Surrender, H17, a unit of 9.
RULES = PLAN.rules

# By the hand's total, its cards and the up card: the index, the play from it, and the play below.
INDEXES = {
    "insurance": (3, "insure", "decline"),
    (16, 3, 10): (0, "stand", "hit"),
    (15, 3, 10): (4, "stand", "hit"),
    (14, 2, 10): (3, "surrender", "hit"),
    (15, 2, 10): (0, "surrender", "hit"),
    (15, 2, 9): (2, "surrender", "hit"),
    (12, 2, 3): (1, "stand", "hit"),
    (12, 2, 2): (3, "stand", "hit"),
    (20, 2, 6): (4, "split", "stand"),
    (20, 2, 5): (5, "split", "stand"),
    (9, 2, 2): (1, "double", "hit"),
    (8, 2, 6): (2, "double", "hit"),
}


def judge_of(counting=PLAN.counting, rules=RULES):
    plan = replace(PLAN, counting=counting, rules=rules, unpriced=None)
    return PlanJudge(plan, rules, 9)


def index_drill(game=None, judge=None):
    game = game or GameProgress()
    return IndexDrill(value_table_of(RULES), judge or judge_of(), random.Random(1), game)


def asked(drill):
    decision = drill.decision
    hand = decision.hand.total, len(decision.hand.cards), drill.dealer[0].value.points
    return "insurance" if decision.is_insurance else hand


def right_and_wrong(drill):
    index, *plays = INDEXES[asked(drill)]
    return plays if drill.count >= index else plays[::-1]


def test_every_index_is_drilled_on_both_sides_and_judged_by_its_count():
    drill, progress, seen, order = index_drill(), Progress(), set(), []
    for number in range(700):
        seen.add((asked(drill), drill.count - INDEXES[asked(drill)][0]))
        order.append(asked(drill))
        assert f"true count {drill.count:+}".replace("+0", "0") in drill.question
        drill.answer(right_and_wrong(drill)[number % 2], Progress())
        assert drill.remark.is_right == (number % 2 == 0)
    assert seen == {(each, offset) for each in INDEXES for offset in (-2, -1, 0, 1)}
    assert all(first != second for first, second in pairwise(order))
    for _ in range(100):
        drill.answer(right_and_wrong(drill)[0], progress)
    assert vars(progress.skills["indexes"]) == {"asked": 100, "right": 100}
    game = Progress.from_json(progress.to_json()).seen_in(RULES)
    assert (drill.standing(game), game.cells) == ("12 of 12 index plays mastered", {})


def test_an_index_that_was_missed_at_the_table_comes_more_often_in_the_drill():
    lesson = Lesson(RULES)
    lesson.coach.plan = judge_of()
    lesson.play("TS 3H 2D 9C", "stand")  # 12 against a 3, at a true count of 0.
    [(name, record)] = lesson.progress.seen_in(RULES).planned.items()
    assert (name, record) == ("stand 12 v 3 1", CellRecord(1, 0, 0))
    game, rng = lesson.progress.seen_in(RULES), random.Random(1)
    drills = (IndexDrill(value_table_of(RULES), lesson.coach.plan, rng, game) for _ in range(200))
    assert Counter(map(asked, drills))[12, 2, 3] > 130  # By the weights, 40 in 51.


def test_a_bet_at_the_table_is_kept_under_the_name_that_the_drill_has_for_it():
    lesson = Lesson(RULES)
    lesson.coach.plan = judge_of()
    lesson.play("TS 9H TD 9C", "stand")
    lesson.send("deal")  # With 5, where the plan bets 9.
    [(name, record)] = lesson.progress.seen_in(RULES).planned.items()
    assert record == CellRecord(1, 0, 0)
    assert name in {drill.name for drill in bet_drills(judge_of(), 30) if drill.running <= 0}


def test_a_plan_without_indexes_has_no_such_drill_and_one_index_is_enough():
    with pytest.raises(InvalidValueError, match="no index plays"):
        index_drill(judge=judge_of(Counting()))
    drill = index_drill(judge=judge_of(Counting(indexes={"insure": 3})))
    drill.answer("insure", Progress())
    assert drill.decision.is_insurance


def bet_drills(judge, number=300):
    drill, rng = None, random.Random(1)
    for _ in range(number):
        yield (drill := BetDrill(judge, rng, GameProgress(), drill))


def test_every_bet_of_the_ramp_is_drilled_and_no_other_amount_is_right():
    wanted = []
    for drill in bet_drills(judge_of()):
        count = math.floor(drill.running / (6 - drill.decks_discarded))
        wanted.append(9 * {1: 2, 2: 5, 3: 9}.get(count, 12 if count > 3 else 1))
        verdicts = {
            bet: drill.answer(str(bet), Progress()).is_right for bet in (0, 9, 18, 45, 81, 108)
        }
        assert [bet for bet, is_right in verdicts.items() if is_right] == wanted[-1:]
        assert 0.5 <= drill.decks_discarded <= 5
        assert abs(drill.running) < 40
    assert set(wanted) == {9, 18, 45, 81, 108}
    assert all(first != second for first, second in pairwise(wanted))


def test_a_running_count_is_not_divided_and_0_sits_out_or_leaves():
    ko = Counting.named("ko", ramp={1: 4}, sit_out_below=-10, leave_below=-22)
    trays, kinds = set(), set()
    for drill in bet_drills(judge_of(ko)):
        assert drill.task.endswith("Bet 0 to sit out or leave.")
        right = {bet for bet in (0, 9, 36) if drill.answer(str(bet), Progress()).is_right}
        by_hand = [(-10, {0}), (1, {9}), (999, {36})]
        assert right == next(bets for below, bets in by_hand if drill.running < below)
        trays.add(drill.decks_discarded)
        kinds.add(drill.answer("36", Progress()).text)
    assert (len(trays), len(kinds)) == (10, 4)


def test_where_decks_are_judged_whole_the_tray_holds_whole_decks():
    judge = judge_of(Counting(ramp={2: 4}, deck_estimate="whole"))
    assert {drill.decks_discarded for drill in bet_drills(judge)} == {1, 2, 3, 4, 5}
    one_deck = judge_of(judge.counting, Rules(decks=1, penetration=0.1))
    assert {drill.decks_discarded for drill in bet_drills(one_deck, 5)} == {0.25}


def test_a_bet_that_is_no_number_changes_nothing():
    [drill], progress = bet_drills(judge_of(), 1), Progress()
    for typed in ("5e", "-9", "4.5", ""):
        with pytest.raises(InvalidValueError, match="whole number of chips"):
            drill.answer(typed, progress)
    assert progress == Progress()
