"""Verdicts, costs and reasons, and the two backings of the values behind them."""

import io
import random
import re
import zipfile
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings

from blackjack import Action, CardValue, InvalidValueError, Rules, Table, parse_cards
from blackjack.analysis import advise, solve
from blackjack.analysis.decision import Decision
from blackjack.hand import Hand
from blackjack.rules import PRESETS
from blackjack.ui.coach.mistakes import judge
from blackjack.ui.coach.remarks import remark_on
from blackjack.ui.coach.value_table import packed, unpacked
from blackjack.ui.hints import solver_hint, value_table_of
from tests.helpers import any_rules, play

AWKWARD = Rules.preset(
    "european",
    decks=1,
    max_hands=4,
    double="any",
    double_any_cards=True,
    double_after_split=False,
    original_bets_only=True,
    resplit_aces=True,
    hit_split_aces=True,
    auto_stand=False,
    surrender=True,
    charlie=6,
)


def verdict_on(cards, *actions, **changes):
    """The last action is the one judged."""
    table = play(cards, *actions[:-1], **changes)
    return judge(value_table_of(table.rules), Decision.at(table.view()), Action(actions[-1]))


def said_of(cards, *actions, **changes):
    value_table = value_table_of(Rules.preset("casino", **changes))
    return remark_on(value_table, verdict_on(cards, *actions, **changes), stake=10)


def decisions(rules, rounds):
    """Of a player who splits whenever possible, and otherwise plays at random."""
    rng = random.Random(1)
    table = Table(rules, rng, 10**6)
    for number in range(rounds):
        if number % 4 == 0 and rules.deal_order == "casino":
            value = rng.choice("A23456789K")
            up = rng.choice("AK6".replace(value, ""))
            table.stack(
                parse_cards(f"{value}S {up}D {value}H 5C {value}D".replace("5C 5D", "4C 5D"))
            )
        table.deal(2)
        while legal := table.legal_actions:
            yield table.view()
            table.act(Action.SPLIT if Action.SPLIT in legal else rng.choice(legal))


def off_a_fresh_shoe(view):
    hand = Decision.at(view).hand
    gone = Counter(card.value for card in [*hand.cards, *filter(None, view.dealer.cards)])
    fresh = Table(view.rules).view().unseen
    return replace(view, unseen={each: fresh[each] - gone[each] for each in CardValue})


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    return archive.getvalue()


def test_a_cost_is_the_gap_between_published_values():
    # Eric Farmer's Blackjack 7.6, six decks: T 5 against 6.
    verdict = verdict_on("TS 6D 5H TC", "hit")
    assert (verdict.best, str(verdict.cell)) == (Action.STAND, "hard 15 v 6")
    assert verdict.cost == pytest.approx(-0.153670321109 + 0.369292152759, abs=1e-9)


def test_a_mistake_is_told_with_the_better_play_its_cost_and_why():
    said = said_of("TS 6D 5H TC", "hit")
    assert (said.is_right, said.text) == (
        False,
        "Hard 15 against a 6: stand. Hitting costs 2.16 chips.",
    )
    # 167 of the 309 other cards are 7 or higher.
    assert said.why.startswith("54% of the cards bust your 15, and with a 6 the dealer busts 42%")


def test_the_charts_play_is_no_mistake_even_where_another_is_better():
    verdict = verdict_on("7S TD 5H 9C 4D", "hit", "hit")
    assert verdict.values[Action.STAND] > verdict.values[Action.HIT]
    assert (verdict.best, verdict.is_mistake) == (Action.HIT, False)


def test_a_play_that_beats_the_chart_for_these_cards_is_no_mistake():
    said = said_of("7S TD 5H 9C 4D", "hit", "stand")
    assert said.is_right
    assert "The chart says hit" in said.why


def test_insurance_costs_what_its_odds_say():
    # Half a bet, paid 2:1 by 95 tens among the 309 other cards.
    verdict = verdict_on("TS AD 9H 5C", "insure")
    assert verdict.cost == pytest.approx(0.5 * (214 - 2 * 95) / 309)
    assert not verdict_on("TS AD 9H 5C", "decline").is_mistake


def test_a_play_that_is_not_legal_is_not_asked_for():
    assert verdict_on("6S 6D 5H TC", "hit").best is Action.DOUBLE
    assert not verdict_on("6S 6D 5H TC", "hit", chips=10).is_mistake
    short_of_chips = verdict_on("8S 6D 8H TC", "stand", chips=10)
    assert (str(short_of_chips.cell), short_of_chips.is_mistake) == ("hard 16 v 6", False)


@pytest.mark.parametrize(
    ("cards", "action", "why"),
    [
        ("TS TD 6H 9C", "stand", r"wins only if the dealer busts \(23% with a 10\), so a 61% risk"),
        ("AS 7D 6H 9C", "stand", "no card can bust you"),
        ("AS 9D 7H 9C", "stand", "soft 18 loses more than it wins against a 9"),
        ("AS 9D 9H 9C", "hit", "61% of the cards lower your soft 20, and 7% raise it"),
        ("TS TD 8H 9C", "hit", "77% of the cards bust your 18"),
        ("6S 6D 5H 9C", "hit", "twice the bet"),
        ("5S TD 3H 9C", "double", "loses more often than it wins against a 10"),
        ("6S AD 5H 9C", "double", "you will often want another"),
        ("8S TD 8H 9C", "hit", "two hands that start with an 8 lose less than one 16"),
        ("8S 6D 8H 9C", "stand", "Standing loses against a 6, while two hands .* make a profit"),
        ("TS 6D TH 9C", "split", "One 20 wins more against a 6"),
        (
            "TS AD 9H 9C",
            "insure",
            "1 time in 3 to break even, and only 30.7% of the cards are tens",
        ),
    ],
)
def test_each_kind_of_mistake_has_its_own_reason(cards, action, why):
    first = ["decline"] if " AD " in cards and action != "insure" else []
    assert re.search(why, said_of(cards, *first, action).why)


def test_surrender_is_weighed_against_half_the_bet():
    assert "hitting loses 53.5%" in said_of("TS TD 6H 9C", "hit", surrender=True).why
    assert "gives up half" in said_of("TS 6D 6H 9C", "surrender", surrender=True).why


def assert_values_are_the_solvers(rules, rounds):
    value_table = value_table_of(rules)
    for view in decisions(rules, rounds):
        decision = Decision.at(view)
        values, expected = value_table.values(decision), advise(off_a_fresh_shoe(view))
        if values is None:
            assert (decision.hand.total, bool(rules.bonuses)) == (21, True)
            continue
        if decision.is_insurance:
            expected = {
                action: each - expected[Action.DECLINE] for action, each in expected.items()
            }
        assert values == pytest.approx(expected, abs=1e-12)
        for action in decision.legal:
            verdict = judge(value_table, decision, action)
            assert verdict.best is value_table.chart.action(view)
            said = remark_on(value_table, verdict)
            assert said.is_right or re.fullmatch(r"[A-Z\d].{20,160}\.", said.why)


@settings(max_examples=8)
@given(any_rules())
def test_values_are_those_of_advise_off_a_fresh_shoe(rules):
    assert_values_are_the_solvers(rules, 24)


def test_values_hold_for_split_hands_under_awkward_rules():
    assert_values_are_the_solvers(AWKWARD, 120)


VARIANTS = [Rules.preset("spanish-21"), Rules.preset("free-bet", double_rescue=True, max_hands=3)]


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_values_hold_for_free_hands_rescues_and_suits(rules):
    assert_values_are_the_solvers(rules, 150)


def test_a_suited_hand_may_be_hit_for_its_bonus_where_the_chart_stands():
    value_table = value_table_of(VARIANTS[0])
    suited, mixed = (
        judge(value_table, Decision.at(play(cards, rules=VARIANTS[0]).view()), Action.HIT)
        for cards in ("7S 4D 8S 9C", "7S 4D 8H 9C")
    )
    assert (suited.best, suited.is_mistake, mixed.is_mistake) == ("stand", False, True)
    stands = judge(value_table, suited.decision, Action.STAND)
    assert "a bonus makes hit better" in remark_on(value_table, stands).why


@pytest.mark.parametrize(
    ("cards", "played", "words"),
    [
        (
            "TS KD QH JC",
            "stand",
            "A pair of 10s against a hard 20: hit. .* Standing on 20 is sure to lose against "
            "the dealer's 20, so a 92% risk",
        ),
        ("TS AD 9H 7C", "hit", "a soft 18: stand. .* stands on 18, so your 19 is sure to win"),
        ("TS TD 2H 6C", "hit", "a hard 16: stand. .* with a hard 16 the dealer busts 61%"),
    ],
)
def test_a_reason_speaks_of_both_of_the_dealers_cards(cards, played, words):
    """254 of the 414 cards left bust a dealer's 16, and 380 of 412 bust the player's 20."""
    rules = Rules.preset("double-exposure")
    said = remark_on(value_table_of(rules), verdict_on(cards, played, rules=rules))
    assert re.search(words, f"{said.text} {said.why}")


def test_the_coach_says_when_the_best_play_is_free():
    value_table = value_table_of(rules := Rules.preset("free-bet"))
    stands = judge(value_table, Decision.at(play("5S TD 4H 9C", rules=rules).view()), Action.STAND)
    assert "a 10: double, which is free." in remark_on(value_table, stands).text


@pytest.mark.parametrize(
    "rules",
    [AWKWARD, *VARIANTS, *map(Rules.preset, ["casino", "umd", "unc", "double-exposure"])],
    ids=str,
)
def test_an_exported_textbook_says_exactly_what_the_solver_says(rules):
    value_table = value_table_of(rules)
    exported = unpacked(zipped(packed(value_table)))
    assert (exported.rules, exported.chart_return) == (rules, value_table.chart_return)
    for view in decisions(rules, 300):
        decision = Decision.at(view)
        for action in decision.legal:
            ours, theirs = judge(value_table, decision, action), judge(exported, decision, action)
            assert ours == theirs
            assert remark_on(value_table, ours, 5) == remark_on(exported, theirs, 5)


def test_a_damaged_export_is_refused():
    with pytest.raises(InvalidValueError, match="upload them again"):
        unpacked(zipped(packed(value_table_of(Rules.preset("umd"))))[:-100])


def test_a_hand_that_the_rules_cannot_deal_gets_no_verdict():
    value_table, legal = value_table_of(Rules.preset("umd")), (Action.HIT, Action.STAND)
    for cards, up in [("2S 2S 2S 2S 2S", 5), ("TS TD 5H", 5), ("TS 5H", 0), ("TS 5H", 14), ("", 5)]:
        assert (
            judge(value_table, Decision(Hand(parse_cards(cards)), (up,), legal), Action.HIT) is None
        )


@pytest.mark.parametrize("preset", PRESETS)
def test_the_dealer_busts_as_often_as_standing_on_a_low_total_shows(preset):
    value_table = value_table_of(Rules.preset(preset, dealer_22_pushes=False))
    shown = (6, 9) if value_table.rules.hole_card_up else (6,)
    decision = Decision(Hand(parse_cards("TS 2D")), shown, (Action.STAND,))
    assert 2 * value_table.dealer_busts[shown] - 1 == pytest.approx(
        value_table.values(decision)[Action.STAND], abs=0.03
    )


@pytest.mark.parametrize(
    ("bet", "value", "best"),
    [(1, "-1.000", "hit"), (5, "-0.600", "hit"), (2, "-0.500", "surrender")],
)
def test_a_surrender_that_rounding_spoils_is_neither_hinted_nor_demanded(bet, value, best):
    options = {"bets": [bet], "surrender": True, "whole_chips": True}
    hint = solver_hint(play("TS TD 6H 9C", **options).view())
    assert (hint.best, dict(hint.values)["surrender"]) == (best, value)
    assert (verdict_on("TS TD 6H 9C", "hit", **options) is None) == (best == "hit")
    assert verdict_on("TS TD TH 9C", "surrender", **options).is_mistake


def test_a_double_for_less_is_neither_demanded_nor_blamed():
    short = {"chips": 11, "double_for_less": True}
    assert verdict_on("6S TD 5H 9C", "hit", **short) is None
    assert verdict_on("TS TD 2H 9C", "double", **short) is None
    assert verdict_on("TS TD 2H 9C", "stand", **short).is_mistake
    assert verdict_on("6S TD 5H 9C", "hit", double_for_less=True).is_mistake
    assert verdict_on("6S TD 5H 9C", "stand", **short).best == "hit"


def test_a_bust_that_pushes_is_not_counted_as_one():
    """Standing on 16 loses one bet more for each dealer's 22 that pushes in place of paying."""
    usual, pushing = Rules(decks=1000), Rules(decks=1000, dealer_22_pushes=True)
    stands = [solve(each).action_values("T 6", "6")["stand"] for each in (usual, pushing)]
    busts = [value_table_of(each).dealer_busts[6,] for each in (usual, pushing)]
    assert busts[0] - busts[1] == pytest.approx(stands[0] - stands[1], abs=1e-4)
