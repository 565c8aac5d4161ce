"""The coach at the table: remarks, the ledger, the count and a plan."""

from dataclasses import replace

import pytest

from blackjack import IllegalActionError, InvalidValueError, Rules, parse_cards
from blackjack.analysis import ILLUSTRIOUS_18, Counting, Plan
from blackjack.analysis.decision import Decision
from blackjack.events import CardDealt, HoleCardShown, Shuffled
from blackjack.ui.coach.chart_panel import chart_panel
from blackjack.ui.coach.counts import Count
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.remarks import Remark
from blackjack.ui.coach.review import Review
from blackjack.ui.hints import value_table_of
from tests.helpers import ROOT, play
from tests.ui.coach.coaching import Lesson

# Two rounds of small cards and a stand. Each adds 7 to Hi-Lo: 2 3 4 5, and the dealer's 2 3 4.
SMALL_CARDS = "2S 3S 4S 5S 2D 3D 4D "


def with_plan(lesson=None, **counting):
    """Hi-Lo at six decks, betting 4 units of 10 from a true count of 2."""
    lesson, value_table = lesson or Lesson(), value_table_of(Rules())
    plan = replace(
        Plan.read(ROOT / "tests/analysis/plan-v1.json"),
        rules=value_table.rules,
        chart=value_table.chart,
        counting=Counting(ramp={2: 4}, indexes=ILLUSTRIOUS_18, **counting),
    )
    lesson.coach.plan = PlanJudge(plan, lesson.table.rules, unit=10)
    lesson.coach.count = lesson.coach.plan.count
    return lesson


def test_a_lucky_mistake_is_still_a_mistake_when_the_round_is_won():
    lesson = Lesson()
    panel = lesson.play("TS 6D 5H TC 4S 2D", "hit", "stand")
    mistake, mark = panel.remarks
    assert (mistake.is_right, mark.is_right, mark.text) == (False, True, "Stand.")
    assert panel.accuracy == "1 of 2 right (50%)"
    assert dict(panel.ledger) == {
        "Result of 1 round": "+5.00",
        "House edge": "-0.02",
        "Skill (mistakes)": "-1.08",
        "Luck": "+6.10",
    }
    assert lesson.play("TS 6D 5H TC").remarks == ()


def test_a_cost_follows_the_bet_and_not_the_cards_that_come():
    costs = []
    for bet, card in [(5, "4S"), (5, "KS"), (50, "4S")]:
        lesson = Lesson()
        lesson.send(f"bet {bet}")
        lesson.play(f"TS 6D 5H TC {card}", "hit")
        costs.append(lesson.ledger.cost)
    assert costs == pytest.approx([costs[0], costs[0], 10 * costs[0]])


def test_the_ledger_follows_the_account():
    lesson = Lesson()
    for _ in range(40):
        lesson.send("deal")
        while legal := lesson.table.legal_actions:
            lesson.send(legal[-1])
    assert lesson.ledger.rounds == 40
    assert lesson.ledger.net == lesson.table.view().seats[0].chips - 1000
    assert lesson.ledger.expected == pytest.approx(-0.0041 * 200, abs=0.02)


@pytest.mark.parametrize(
    ("cards", "moves", "lost"),
    [
        ("AS 9D KH 9C", [], 0.5),  # 7 for 7.5.
        ("TS TD 6H TC", ["surrender"], 0.5),  # 2 back for 2.5.
        ("7S TD 7H TC 7D", ["hit"], 0.25),  # 11 for 11.25.
        ("TS 9D KH 9C", ["stand"], 0),
    ],
)
def test_what_rounding_takes_is_the_houses_edge_and_not_luck(cards, moves, lost):
    rules = Rules(whole_chips=True, surrender=True, bonuses={"7-7-7": "9:4"})
    lesson, review = Lesson(rules), Review(value_table_of)
    lesson.play(cards, *moves)
    review.add(1, lesson.table.record())
    expected = 5 * value_table_of(rules).chart_return - lost
    assert (lesson.ledger.expected, 5 * review.expected) == pytest.approx((expected, expected))


def test_a_game_without_bets_is_reckoned_in_wins():
    lesson = Lesson(Rules.preset("unc"))
    panel = lesson.play("6D TC TS 9H 5S", "hit")
    assert "of a win" in panel.remarks[0].text
    assert "chips" not in panel.edge
    assert lesson.ledger.net == -1


def test_the_chart_marks_the_hand_in_turn_and_nothing_else():
    lesson = Lesson()
    lesson.play("AS 4D 2H TC 5S", "hit")
    game = lesson.progress.seen_in(Rules())
    panel = chart_panel(lesson.coach.value_table, game, Decision.at(lesson.table.view()))
    cells = {
        (section.title, row.label, up): cell
        for section in panel.sections
        for row in section.rows
        for up, cell in zip(section.columns, row.cells, strict=True)
    }
    assert [at for at, cell in cells.items() if cell.is_current] == [("Soft totals", "18", "4")]
    assert cells["Soft totals", "18", "4"].code == "Ds"
    assert cells["Soft totals", "13", "4"].mastery == "learning"
    assert panel.current == "Soft 18 against a 4: stand."


@pytest.mark.parametrize(("name", "start", "seven"), [("hi-lo", 0, 0), ("ko", -4, 1)])
def test_the_count_is_that_of_the_cards_shown_since_the_shuffle(name, start, seven):
    lesson = Lesson(Rules(decks=2))
    count = lesson.coach.count = Count(Counting.named(name), Rules(decks=2))
    tags = {1: -1, 7: seven, 8: 0, 9: 0, 10: -1}
    for _ in range(40):
        lesson.send("deal")
        lesson.finish_round()
        for event in lesson.table.events:
            if isinstance(event, Shuffled):
                running = start
            elif isinstance(event, CardDealt | HoleCardShown) and event.card:
                running += tags.get(event.card.value.points, 1)
        view = lesson.table.view()
        assert count.running(view) == (start if view.shuffle_due else running)


def test_a_counter_is_told_of_each_shuffle_before_the_bet():
    lesson, told, shuffled = Lesson(Rules(decks=1)), [], []
    lesson.coach.count = Count(Counting(), Rules(decks=1))
    lesson.send("deal")
    for _ in range(30):
        lesson.finish_round()
        told.append("A shuffle comes next" in lesson.panel.count)
        lesson.send("deal")
        shuffled.append(Shuffled() in lesson.table.events)
    assert told == shuffled
    assert 2 < sum(told) < 10


def test_the_hole_card_is_not_counted_until_it_is_shown():
    lesson = Lesson()
    lesson.coach.count = Count(Counting(), Rules(decks=6))
    assert lesson.play("5S 6D 4H TC").count == "Hi-Lo: running count +3, true count 0"


def test_a_hidden_count_is_asked_for_now_and_then():
    lesson, asked = Lesson(), []
    lesson.coach.count, lesson.coach.hides_count = Count(Counting(), Rules(decks=6)), True
    with pytest.raises(IllegalActionError):
        lesson.coach.answer("0", lesson.table.view(), lesson.progress)
    for number in range(30):
        lesson.send("deal")
        lesson.finish_round()
        assert lesson.panel.count in ("", "A shuffle comes next")
        if lesson.panel.question:
            view = lesson.table.view()
            said = lesson.coach.count.running(view) + (1 if asked else 0)
            lesson.coach.answer(f"{said:g}", view, lesson.progress)
            assert lesson.panel.remarks[-1].is_right == (not asked)
            assert not lesson.panel.question
            asked.append(number)
    assert 4 <= len(asked) <= 10
    assert vars(lesson.progress.skills["table"]) == {"asked": len(asked), "right": 1}


@pytest.mark.parametrize("penetration", [0, 0.5, 1])
def test_after_a_shoes_last_round_the_count_is_still_that_shoes(penetration):
    lesson = Lesson(rules := Rules(decks=1, penetration=penetration))
    count = lesson.coach.count = Count(Counting(), rules)
    lesson.coach.hides_count, asked = True, 0
    for _ in range(150):
        lesson.send("deal")
        lesson.finish_round()
        if lesson.panel.question:
            _, before_the_end = lesson.table.steps()[-2]
            view = lesson.table.view()
            lesson.coach.answer(f"{count.running(before_the_end):g}", view, lesson.progress)
            assert lesson.panel.remarks[-1].is_right
            asked += view.shuffle_due
    assert asked >= 2


def at_a_high_count(lesson, cards):
    """After two rounds, the running count is +14 and the true count +2."""
    lesson.table.stack(parse_cards(SMALL_CARDS * 2 + cards))
    lesson.send("bet 10", "deal", "stand", "deal", "stand")
    return lesson


@pytest.mark.parametrize(("bet", "text"), [(40, "Bet 40."), (10, "Bet 40, not 10.")])
def test_a_bet_is_held_to_the_plan(bet, text):
    lesson = at_a_high_count(with_plan(), "TS 3H 2H 9C")
    [remark] = lesson.send(f"bet {bet}", "deal").remarks
    assert (remark.is_right, remark.text) == (bet == 40, text)
    assert lesson.progress.skills["bets"].asked == 2  # Not the one before the shuffle.


def test_a_shoe_that_was_entered_stays_so_until_the_shuffle():
    lesson = at_a_high_count(with_plan(enter_at=2), "TS TH TD TC " * 2)
    for bet in (40, 10):  # The tens bring the count down to +1.
        assert lesson.send(f"bet {bet}", "deal").remarks[0].is_right
        lesson.finish_round()
    assert lesson.send("bet 5", "deal").remarks[0].text == "Bet 10, not 5."
    lesson.finish_round()
    lesson.play("TS TH TD TC 9S 9H 9D 9C", "stand")
    assert lesson.send("deal").remarks[0].text == "Bet 5."


def test_where_the_plan_sits_out_a_unit_will_do():
    lesson = at_a_high_count(with_plan(enter_at=3), "TS 3H 2H 9C")
    assert lesson.send("bet 40", "deal").remarks[0].text == "Bet 10 or less, not 40."
    assert lesson.progress.skills["bets"].right == 1


@pytest.mark.parametrize(
    ("cards", "action", "is_right", "words"),
    [
        ("TS 3H 2H 9C", "stand", True, "by your plan"),
        ("TS 3H 2H 9C", "hit", False, "Your plan says stand at +2 or above."),
        ("TS 2C 2H 9C", "stand", False, "Your plan says hit below +3."),
        ("TS AC 2H 9C", "insure", False, "Your plan says no insurance below +3."),
        ("TS 7C 2H 9C", "stand", False, "Standing costs"),
    ],
)
def test_an_index_play_is_held_to_the_plan(cards, action, is_right, words):
    lesson = at_a_high_count(with_plan(), cards)
    remark = lesson.send("bet 40", "deal", action).remarks[-1]
    assert remark.is_right == is_right
    assert words in remark.text + remark.why


def test_the_true_count_shown_at_a_spanish_table_is_against_its_own_shoe():
    lesson = Lesson(Rules(decks=1, spanish_decks=True))
    lesson.coach.count = Count(Counting(), lesson.table.rules)
    # Four cards should have added a third, so the other 44 are a little worse than a fresh deck.
    assert lesson.play("9S 9H 9D 9C", "stand").count == "Hi-Lo: running count 0, true count -1"


def test_under_whole_chips_the_coach_asks_only_for_bets_that_are_paid_in_full():
    plan = Plan.read(ROOT / "tests/analysis/plan-v1.json")  # Its unit is 9.
    rules = replace(plan.rules, whole_chips=True, min_bet=5, max_bet=75)
    judge = PlanJudge(plan, rules)
    assert [judge.chips_for(units) for units in (0.5, 1, 5, 12)] == [6, 8, 40, 74]
    with pytest.raises(InvalidValueError, match="multiple of 2"):
        PlanJudge(plan, rules, unit=7)
    with pytest.raises(InvalidValueError, match="the limits allow none"):
        PlanJudge(plan, replace(rules, max_bet=5))


def test_an_edited_plan_is_practised_with_its_own_unit():
    plan = with_plan().coach.plan.plan
    assert (plan.has_figures, PlanJudge(plan, plan.rules).unit) == (False, 9)


def test_a_plan_for_other_rules_is_refused():
    with pytest.raises(InvalidValueError, match="this game is umd"):
        PlanJudge(Plan.read(ROOT / "tests/analysis/plan-v1.json"), Rules.preset("umd"))


def test_a_wrong_bet_is_explained_by_the_count_and_the_unit():
    lesson = at_a_high_count(with_plan(), "TS 3H 2H 9C")
    [remark] = lesson.send("bet 10", "deal").remarks
    assert remark.why == "At true count +2 your plan bets 4 units of 10."


@pytest.mark.parametrize(
    ("cards", "command", "is_right", "text"),
    [
        ("TS TH TD TC", "shoe", True, "A fresh shoe, by your plan."),
        ("TS TH TD TC", "deal", False, "You stayed when a fresh shoe was due."),
        ("9S 9H 9D 9C", "shoe", False, "You left that shoe too soon."),
    ],
)
def test_leaving_is_held_to_the_plan(cards, command, is_right, text):
    lesson = with_plan(leave_below=0)
    lesson.play(f"{cards} 8S 8H 8D 8C", "stand")
    [remark] = lesson.send(command).remarks
    assert (remark.is_right, remark.text) == (is_right, text)
    assert (lesson.table.cards_left == 312) == (command == "shoe")
    assert lesson.progress.seen_in(Rules()).table.rounds == 1


@pytest.mark.parametrize(
    ("chips", "commands", "last"),
    [
        ([999, 999], ["bet 40", "seat", "bet 40"], Remark(True, "Bet 40.")),
        (
            [999, 999],
            ["bet 40"],
            Remark(False, "Play 2 hands, not 1.", "At true count +2 your plan plays 2 hands."),
        ),
        (
            [999],
            ["bet 40"],
            Remark(
                True, "Bet 40.", "At true count +2 your plan plays 2 hands, if there are the seats."
            ),
        ),
    ],
)
def test_so_is_the_number_of_hands(chips, commands, last):
    lesson = with_plan(Lesson(chips=chips), spots={2: 2})
    lesson.send(*["seat", "bet 0", "seat"] * (len(chips) - 1))
    assert at_a_high_count(lesson, "TS 3H 2H 9C 9S 9D").send(*commands, "deal").remarks == (last,)


def test_a_bet_is_kept_within_the_tables_limits():
    lesson = with_plan(Lesson(Rules(min_bet=10, max_bet=30)))
    assert at_a_high_count(lesson, "TS 3H 2H 9C").send("bet 30", "deal").remarks[0].is_right


def test_the_unit_is_the_plans_own_or_else_the_first_bet():
    plan = Plan.read(ROOT / "tests/analysis/plan-v1.json")
    plans = [plan.with_bankroll(1000, unit=unit) for unit in (24.6, 0.2)]
    plans.append(replace(plan, money=None))
    assert [PlanJudge(each, plan.rules).unit for each in plans] == [25, 1, 5]


def test_the_same_mistake_on_two_hands_is_shown_twice():
    first, second = Lesson().play("8S 7D 8H TC 2S 2H", "split", "stand", "stand").remarks
    assert first == second
    assert not first.is_right


def test_a_mistake_at_the_table_is_priced_in_chips():
    [remark] = Lesson().play("TS 6D 5H TC 4S", "hit").remarks
    assert remark.text == "Hard 15 against a 6: stand. Hitting costs 1.08 chips."


def test_a_review_adds_up_the_rounds_and_each_habit():
    review = Review(value_table_of)
    for number in (1, 2):
        review.add(number, play("TS 6D 5H TC KS", "hit").record())
    [habit], first = review.habits, review.mistakes[0]
    assert (first.round, first.seat, first.hand, first.up) == (1, 1, "TS 5H", "6D")
    assert (habit.rules, habit.rounds, review.net) == (Rules(), [1, 2], -2)
    assert (habit.cost, habit.chips) == pytest.approx((2 * 0.2164, 20 * 0.2164), rel=0.01)
    assert review.expected == pytest.approx(2 * -0.004059224)
