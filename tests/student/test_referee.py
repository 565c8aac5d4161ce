"""What the analysis relies on: hands of one kind cannot be told apart."""

from itertools import combinations_with_replacement

import pytest

from blackjack import Rules, parse_cards
from blackjack.core import referee
from blackjack.hand import Hand

CARDS = parse_cards("AS 2S 3S 4S 6S TS")
DEALERS = [Hand(parse_cards(cards)) for cards in ("AS KS", "TS 7S", "TS 6S 6H")]
TWENTY = Hand(parse_cards("TS KS"), 2)


def answers(rules, hand):
    return (
        referee.choices(rules, hand, (6,)),
        referee.awaits_dealer(rules, hand),
        hand.is_bust or referee.dealer_draws(rules, hand),
        [referee.settle(rules, hand, dealer, 2) for dealer in DEALERS],
        hand.is_split or referee.settle(rules, TWENTY, hand, 2),
        hand.is_bust or [referee.kind(rules, another(hand, card)) for card in CARDS],
    )


def another(hand, card):
    return Hand([*hand.cards, card], 2, hand.is_split)


@pytest.mark.parametrize(
    "changes",
    [
        {"surrender": True},
        {"max_cards": 4, "dealer_22_pushes": True},
        {"charlie": 5, "double_any_cards": True, "double_after_split": False},
    ],
)
def test_hands_of_one_kind_get_the_same_answers(changes):
    rules, known = Rules(**changes), {}
    for size in range(2, (rules.max_cards or 5) + 1):
        for cards in combinations_with_replacement(CARDS, size):
            for hand in Hand(cards, 2), Hand(cards, 2, True), Hand(cards[::-1], 2, True):
                *as_player, as_dealer, later = answers(rules, hand)
                kind = referee.kind(rules, hand)
                assert known.setdefault(kind, (as_player, later)) == (as_player, later)
                assert known.setdefault((kind, hand.is_split), as_dealer) == as_dealer


@pytest.mark.parametrize(
    ("changes", "one", "other"),
    [
        ({}, "TS 4S 2S", "2S 4S 4H 6S"),
        ({}, "TS 6S", "9S 7S"),
        ({}, "TS 6S 6H", "TS 6S KS"),
        ({"charlie": 4}, "TS 2S 2H 2D", "2S 2H 2D 4S 6S"),
    ],
)
def test_hands_that_no_rule_tells_apart_are_of_one_kind(changes, one, other):
    kinds = {referee.kind(Rules(**changes), Hand(parse_cards(cards))) for cards in (one, other)}
    assert len(kinds) == 1


@pytest.mark.parametrize(
    ("changes", "seats", "cut"),
    [
        ({}, 1, 43),  # Fewer than 10 cards are left.
        ({"max_hands": 2}, 3, 18),  # Fewer than 5 * (1 + 3 * 2).
        ({"max_hands": 4}, 7, 0),
        ({"penetration": 0.5}, 1, 26),
    ],
)
def test_the_cut_leaves_enough_for_the_longest_round_of_full_hands(changes, seats, cut):
    assert referee.cut_card(Rules.preset("unc", **changes), seats) == cut


def test_the_cut_is_a_share_of_all_the_decks():
    assert referee.cut_card(Rules(), 1) == 234


def test_a_hand_is_taken_to_be_a_seats_only_one_and_to_have_the_chips():
    assert "split" in referee.choices(Rules(max_hands=2), Hand(parse_cards("8S 8D")), (6,))
