"""Actions as people type them."""

import pytest

from blackjack import Action, InvalidValueError

TYPED = {
    "hit": ["h", "HIT", " Hit me! ", "!hit", "/hit", "hit, please", "twist"],
    "stand": ["s", "Stand.", "stay", "stick"],
    "double": ["x", "d", "DD", "Double Down", "double-down", "double_down", "double\N{NBSP}down"],
    "split": ["P", "split"],
    "surrender": ["r", "surrender"],
    "insure": ["i", "insure", "Insurance"],
    "decline": ["n", "decline", "No  insurance", "decline insurance"],
}


@pytest.mark.parametrize("action", Action)
def test_each_way_to_type_an_action_gives_it(action):
    assert {Action.parse(text) for text in TYPED[action]} == {action}


@pytest.mark.parametrize(
    "text", ["", "please", "deal", "hti", "don't hit", "hit?", "hit 5", "hit hit", None, b"hit", 0]
)
def test_text_that_is_no_action_is_refused_with_the_choices(text):
    with pytest.raises(InvalidValueError, match=r"is not an action: choose from hit \(h\), stand"):
        Action.parse(text)


@pytest.mark.parametrize("text", ["hit or stand", "h/s", "Split, double"])
def test_text_that_names_two_is_refused(text):
    with pytest.raises(InvalidValueError, match=r"more than one action: .* decline \(n\)"):
        Action.parse(text)


def test_the_word_i_is_not_counted_as_insurance():
    with pytest.raises(InvalidValueError, match="'I stand' is not an action"):
        Action.parse("I stand")
