"""A decision is read from what a player may know."""

import pytest

from blackjack import IllegalActionError, InvalidValueError, parse_cards
from blackjack.analysis.decision import Decision
from tests.helpers import play


def test_the_hand_in_turn_is_read_from_a_view_alone():
    table = play("9S 7D 9H TC KS 8S", "split", "stand", deal_order="hole-first")
    hand, shown, *_ = Decision.at(table.view())
    assert (hand.cards, hand.is_split, shown) == (parse_cards("9H 8S"), True, (10,))
    assert not Decision.at(play("9S 7D 9H TC").view())[0].is_split
    with pytest.raises(InvalidValueError, match="view"):
        Decision.at(table)
    table.act("stand")
    with pytest.raises(IllegalActionError, match="deal first"):
        Decision.at(table.view())
