"""Plans for Spanish 21, Free Bet and a game with a bonus: what they claim, and their coaching."""

from dataclasses import replace
from functools import cache
from math import hypot

import pytest

from blackjack import Rules
from blackjack.analysis import Plan, plan, simulate
from blackjack.analysis.decision import Decision
from blackjack.ui.coach.chart_panel import chart_panel
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import GameProgress
from blackjack.ui.reports.plan import facts
from tests.ui.coach.coaching import Lesson

pytestmark = pytest.mark.xdist_group("plans of other games")

SPANISH = Rules.preset("spanish-21", decks=2)
WITH_A_BONUS = Rules(decks=2, bonuses={"5-card 21": 3, "7-7-7": 5}, side_bets=["21+3"])
GAMES = [SPANISH, Rules.preset("free-bet", decks=2), WITH_A_BONUS]


@cache
def plan_for(rules):
    return Plan.from_json(plan(rules, rounds=10**7, seed=1).to_json())


def coached(found):
    lesson = Lesson(found.rules, chips=10**6)
    lesson.coach.plan = PlanJudge(found, found.rules, unit=10)
    return lesson


@pytest.mark.parametrize("rules", GAMES, ids=["spanish-21", "free-bet", "bonus"])
def test_from_another_seed_a_plan_wins_what_it_claims_and_its_indexes_gain(rules):
    found = plan_for(rules)
    again, without = (
        simulate(rules, 3 * 10**7, seed=2, chart=found.chart, counting=counting)
        for counting in (found.counting, replace(found.counting, indexes={}))
    )
    error = hypot(found.mean.error, again.standard_error)
    assert again.mean == pytest.approx(found.mean.value, abs=3 * error)
    worth = sum(each.worth for each in found.index_plays)
    assert worth > 3 * again.standard_error
    assert worth / 2 < again.mean - without.mean < 2 * worth


@pytest.mark.parametrize("rules", GAMES, ids=["spanish-21", "free-bet", "bonus"])
def test_the_coach_finds_no_fault_with_a_player_who_keeps_to_the_plan(rules):
    lesson = coached(found := plan_for(rules))
    for _ in range(300):
        lesson.send(f"bet {10 * found.counting.bet(lesson.table.view())}", "deal")
        while lesson.table.legal_actions:
            lesson.send(found.counting.action(lesson.table.view(), found.chart))
    by_index, bets = (lesson.progress.skills[name] for name in ("indexes", "bets"))
    assert lesson.ledger.right == lesson.ledger.asked > 250
    assert (by_index.right == by_index.asked > 20, bets.right == bets.asked > 250) == (True, True)


def test_an_index_for_a_number_of_cards_is_judged_and_shown_in_its_own_row():
    found = plan_for(SPANISH)
    indexes = {"double 9 with 3 cards v 2": -20}
    lesson = coached(replace(found, counting=replace(found.counting, indexes=indexes)))
    lesson.play("2S 2D 4H KC 3D 2S", "hit")
    view, coach = lesson.table.view(), lesson.coach
    panel = chart_panel(coach.value_table, GameProgress(), Decision.at(view), coach.plan_at(view))
    cells = [cell for section in panel.sections for row in section.rows for cell in row.cells]
    assert [(cell.code, cell.is_current) for cell in cells if cell.is_the_plans] == [("D", True)]
    assert "Your plan says double" in lesson.send("hit").remarks[-1].why


def test_a_plan_says_that_it_leaves_side_bets_out():
    assert "left out" in dict(facts(plan_for(WITH_A_BONUS)))["Side bets"]
    assert "Side bets" not in dict(facts(plan_for(SPANISH)))
