"""Whatever is printed of the rules can be typed back."""

from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from blackjack import InvalidValueError, Rules
from blackjack.cli.options.rules import read_rules
from blackjack.rule_text import format_rule
from blackjack.rules import unnamed
from tests.helpers import any_rules, run


@given(any_rules(), st.floats(0, 1) | st.fractions(0, 1, max_denominator=520))
@example(Rules(), 1e-7)
def test_printed_rules_read_back_the_same(rules, penetration):
    rules = replace(rules, penetration=penetration)
    fields = [f"{name}={format_rule(getattr(rules, name))}" for name in rules.as_dict()]
    assert read_rules(None, None, fields, "umd") == rules
    assert read_rules(str(unnamed(rules)), None, None, "umd") == unnamed(rules)


@pytest.mark.parametrize(
    ("typed", "printed"), [("2/3", "2/3"), ("4.5/6", "0.75"), ("5 / 6", "5/6"), ("62.5%", "0.625")]
)
def test_a_penetration_is_typed_as_counters_say_it(typed, printed):
    rules = read_rules(None, 2, [f"penetration={typed}"], "casino")
    assert format_rule(rules.penetration) == printed


@pytest.mark.parametrize("typed", ["1/0", "6/4.5", "0,75", "75"])
def test_a_bad_penetration_is_named(typed):
    with pytest.raises(InvalidValueError, match="penetration"):
        read_rules(None, None, [f"penetration={typed}"], "casino")


def test_the_house_rules_are_explained():
    changes = "charlie=5, dealer_22_pushes=yes, double_any_cards=yes, original_bets_only=yes"
    changes += ", surrender=yes, surrender_against_ace=no"
    text = run("rules", f"european with {changes}").stdout
    for words in (
        "reaches 5 cards without busting wins, unless the dealer has blackjack",
        "A dealer's 22",
        "hard 9 to 11 with any number of cards",
        "takes only your first bet",
        "not when the dealer shows an ace",
    ):
        assert words in text
