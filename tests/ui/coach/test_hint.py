"""The hint while the coach is at work."""

import re

import pytest

from blackjack import Rules
from blackjack.analysis import Counting
from blackjack.ui.coach.counts import Count
from blackjack.ui.hints import solver_hint, value_table_of
from tests.helpers import run
from tests.ui.coach.coaching import Lesson
from tests.ui.coach.test_plan_drills import RULES, judge_of


def hint(lesson):
    return lesson.coach.hint(lesson.table.view(), value_table_of)


@pytest.mark.parametrize("has_plan", [False, True])
def test_whoever_always_plays_the_hint_is_never_marked_wrong(has_plan):
    lesson, differences = Lesson(RULES, seed=26, chips=10**6), 0
    lesson.coach.plan = judge_of() if has_plan else None
    for _ in range(150):
        lesson.send("deal")
        while lesson.table.legal_actions:
            differences += solver_hint(lesson.table.view()).best != (best := hint(lesson).best)
            lesson.send(best)
    assert lesson.ledger.right == lesson.ledger.asked > 150
    assert differences > 0
    assert bool(lesson.progress.skills["indexes"].asked) == has_plan


def hints_in_two_shoes(set_up):
    """For 12 against a 3, in a fresh shoe and in one that has lost its low cards."""
    for earlier in ("", "2S 2H 3S 3H 4S 4H 5S 5H 6S 6H"):
        lesson = Lesson(RULES)
        set_up(lesson.coach)
        lesson.play(f"{earlier} TS 3H 2D 9C" if earlier else "TS 3H 2D 9C")
        if earlier:
            lesson.send("hit", "hit", "hit", "stand", "deal")
        assert lesson.table.hand.total == 12
        yield hint(lesson)


def test_a_hidden_count_is_not_given_away_with_a_plan_or_without():
    def hide(coach, plan=None, is_coaching=True):
        coach.count, coach.hides_count, coach.plan = Count(Counting(), RULES), True, plan
        coach.use(coach.value_table if is_coaching else None)

    for options in ({}, {"is_coaching": False}, {"plan": judge_of()}):
        first, second = hints_in_two_shoes(lambda coach, options=options: hide(coach, **options))
        assert first == second is not None
    assert (first.text, first.best) == ("Your plan: hit below +1; stand at +1 or above.", None)


def test_without_coaching_the_table_gives_its_own_hint():
    lesson = Lesson(Rules())
    lesson.coach.use(None)
    lesson.play("TS 3H 2D 9C")
    assert hint(lesson) is None


def test_the_terminal_takes_the_coachs_hint(tmp_path):
    options = ("play", "--rules=casino", "--seed=3", f"--progress={tmp_path / 'progress.json'}")
    said = [run(*options, *more, keys="?\nd\n?\n").stdout for more in ([], ["--coach"])]
    found = [re.findall("Best play|The chart's play", each) for each in said]
    assert found == [["Best play"], ["The chart's play"]]
