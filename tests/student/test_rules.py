import json
from dataclasses import fields
from fractions import Fraction

import pytest
from hypothesis import given, settings

from blackjack import InvalidValueError, Paytable, RuleChanges, Rules, SideBet
from blackjack.rule_text import read_change
from blackjack.rules import RULE_TYPES, described, unnamed
from tests.helpers import any_rules


def test_rules_are_values():
    assert {Rules(), Rules.preset("casino"), Rules(blackjack_payout="1.5")} == {Rules()}
    assert str(Rules.preset("umd", decks=2, max_cards=6)) == "umd with decks=2, max_cards=6"


@pytest.mark.parametrize("payout", ["6:5", "6 / 5", "1.2", 1.2, Fraction(6, 5)])
def test_a_payout_is_read_exactly(payout):
    assert Rules(blackjack_payout=payout).blackjack_payout == Fraction(6, 5)


@pytest.mark.parametrize(
    ("field", "values"),
    {
        "name": ["", " x", "two\nlines", "x" * 61, 21],
        "ties": ["dealer", True],
        "decks": [0, 1001, 2.0, True],
        "penetration": [-0.1, 1.01, float("nan"), "0.5", True],
        "deal_order": ["first", None],
        "dealer_stands_on": [11, 22],
        "dealer_hits_soft": [1, "no", None],
        "blackjack_payout": [0, -1, "3:0", "1e999999999", float("inf"), True, 10**7, None],
        "double": ["11-9", "3-11", "9-22", "9-", "9-10-11", "soft", 3, 9.0, True, None, []],
        "max_hands": [0, 5],
        "max_cards": [2, 5.0],
        "charlie": [2, True],
    }.items(),
)
def test_a_bad_rule_is_named(field, values):
    for value in values:
        with pytest.raises(InvalidValueError, match=field):
            Rules(**{field: value})


@pytest.mark.parametrize(
    ("given", "kept"), [("4-21", "4-21"), ("9 to 10", "9-10"), ("11", "11-11"), (11, "11-11")]
)
def test_a_range_for_doubling_is_kept_in_one_form(given, kept):
    assert Rules(double=given, free_double=given) == Rules(double=kept, free_double=kept)
    assert Rules(double=given).double == kept


@pytest.mark.parametrize(
    "rule",
    ["dealer_wins_ties", "dealer_21_wins", "double_exposure", "min_cards", "twist", "switch"],
)
def test_a_rule_that_we_lack_is_not_taken_for_another(rule):
    with pytest.raises(InvalidValueError, match=r"choose from .*decks, penetration"):
        Rules(**{rule: True})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("dealer_hits_soft_17", "dealer_hits_soft"), ("maxbet", "max_bet"), ("tise", "ties")],
)
def test_a_misspelt_rule_is_taken_for_ours(typed, meant):
    with pytest.raises(InvalidValueError, match=f"did you mean {meant}[?]"):
        Rules(**{typed: True})


def test_a_mistyped_name_suggests_the_nearest():
    with pytest.raises(InvalidValueError, match="did you mean european"):
        Rules.preset("europe")
    with pytest.raises(InvalidValueError, match="did you mean surrender"):
        Rules.preset("casino", surender=True)


@pytest.mark.parametrize(
    ("share", "text"), [(0.5, "0.5"), (2 / 3, "2/3"), (0.12345678912345, "0.12345678912345")]
)
def test_a_penetration_is_printed_as_the_shortest_text_that_reads_back(share, text):
    assert str(Rules(penetration=share)) == f"casino with penetration={text}"


@pytest.mark.parametrize(
    ("field", "values"),
    {
        "decks": [1, 1000],
        "penetration": [0, 1, Fraction(1, 2)],
        "dealer_stands_on": [12, 21],
        "blackjack_payout": [1, 10**6, Fraction(1, 10**6)],
        "max_hands": [1, 4],
        "max_cards": [3, None],
        "charlie": [3, None],
    }.items(),
)
def test_each_end_of_a_rules_range_is_accepted_and_stored(field, values):
    for value in values:
        rules = Rules(**{field: value})
        assert getattr(rules, field) == value
        assert Rules(**json.loads(json.dumps(rules.as_dict()))) == rules


def test_stored_rules_have_no_number_that_another_language_would_rewrite():
    assert [repr(Rules(penetration=x).as_dict()["penetration"]) for x in (0, 1)] == ["0", "1"]


def test_rules_are_printed_as_they_are_typed():
    rules = Rules(double="9-11", blackjack_payout="6:5", surrender=True)
    assert str(rules) == "casino with blackjack_payout=6:5, double=9-11, surrender=true"


def test_a_game_prints_as_its_name_and_a_file_keeps_its_letters(tmp_path):
    file = tmp_path / "rules.toml"
    file.write_text('name = "Yes 21"\n[[side_bets]]\nname = "s"\non = "hand"\npays = { pair = 5 }')
    rules = Rules.read(file)
    assert (str(rules), rules.side_bets[0].name) == ("Yes 21", "s")
    assert described(rules) == "casino with side_bets=s on hand (pair=5:1)"
    assert unnamed(rules) == Rules(side_bets=rules.side_bets) != rules
    names = [read_change(f"name={typed}", RULE_TYPES)[1] for typed in ("21", "None", "none")]
    assert names == ["21", "None", None]
    file.write_text('[bonuses]\n"7-7-7" = 3\nname = "Sevens"')
    with pytest.raises(InvalidValueError, match="move name above"):
        Rules.read(file)


def test_the_keywords_are_the_fields():
    assert list(RuleChanges.__annotations__) == [field.name for field in fields(Rules)]
    with pytest.raises(InvalidValueError, match="did you mean decks"):
        Rules(dekcs=2)


@given(any_rules())
@settings(max_examples=40)
def test_the_plain_form_and_the_repr_read_back(rules):
    assert Rules(**json.loads(json.dumps(rules.as_dict()))) == eval(repr(rules)) == rules


def test_a_game_is_not_described_by_a_preset_whose_own_cards_it_lacks():
    assert str(Rules.preset("spanish-21", spanish_decks=False)).startswith("casino with")
    assert "exposure" not in str(Rules.preset("double-exposure", hole_card_up=False))


def test_the_repr_names_only_what_differs_from_the_nearest_preset():
    assert repr(Rules(decks=8, surrender=True, min_bet=5)) == (
        "Rules.preset('atlantic-city', min_bet=5)"
    )
    like_free_bet = Rules(dealer_hits_soft=True, resplit_aces=True, dealer_22_pushes=True)
    assert str(like_free_bet) == ("free-bet with free_double=never, free_split=false")


SEVENS = SideBet("sevens", on="hand+up", pays={"7-7-7": 50, "21": "3:2"})


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ('preset = "Single Deck"\ndecks = 2', Rules.preset("single-deck", decks=2)),
        ('[Rules]\nMax-Cards = "5"\nsurrender = "Yes"', Rules(max_cards=5, surrender=True)),
        ('penetration = "50%"\ncharlie = "none"', Rules(penetration=0.5)),
        ('penetration = "4.5/6"\nblackjack_payout = "1.2"', Rules(blackjack_payout="6:5")),
        ('double = "9-11"\nbonuses = "none"', Rules(double="9-11")),
        ('bonuses = "7-7-7=3; 5-card=2"', Rules(bonuses={"7-7-7": 3, "5-card": 2})),
        (f'side_bets = "buster; {SEVENS}"', Rules(side_bets=["buster", SEVENS])),
        (
            '[[side_bets]]\nname = "sevens"\non = "hand+up"\npays = { 7-7-7 = 50, 21 = "3:2" }',
            Rules(side_bets=[SEVENS]),
        ),
    ],
)
def test_a_file_is_read(tmp_path, text, rules):
    (file := tmp_path / "rules.toml").write_text(text, encoding="utf-8-sig")
    assert Rules.read(file) == Rules.read(str(file)) == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "rules.toml has no settings"),
        ("dekcs = 2", "rules.toml: unknown rule 'dekcs': did you mean decks"),
        ("decks = 0", "rules.toml: decks must be"),
        ("decks = 2\nDecks = 4", "sets decks twice"),
        ('[bonuses]\n"7-7-7" = 3\ndecks = 2', "move decks above"),
        ('[side_bets]\nname = "a"', "two brackets"),
        ('bonuses = "7-7-7"', "LINE=ODDS"),
        ('bonuses = "21=2; 21=3"', "given twice"),
    ],
)
def test_a_file_that_is_unclear_is_refused(tmp_path, text, cause):
    (file := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InvalidValueError, match=cause):
        Rules.read(file)


def test_what_is_no_path_or_no_change_is_refused():
    with pytest.raises(InvalidValueError, match="from a file's path, not 0"):
        Rules.read(0)
    with pytest.raises(InvalidValueError, match="FIELD=VALUE"):
        read_change("decks", RULE_TYPES)
    assert read_change("Max Bet= 50", RULE_TYPES) == ("max_bet", 50)


def test_a_paytable_is_plain_data_too():
    assert Paytable(SEVENS.pays.as_dict()) == eval(repr(SEVENS.pays)) == SEVENS.pays
    assert SideBet(**json.loads(json.dumps(SEVENS.as_dict()))) == SEVENS


def test_a_list_or_a_paytable_that_is_empty_is_printed_as_none():
    assert str(Rules.preset("spanish-21", bonuses={})) == "spanish-21 with bonuses=none"
    assert str(Rules(bonuses={"7-7-7": 3})) == "casino with bonuses=7-7-7=3:1"
