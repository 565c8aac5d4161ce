"""The graph asks the referee about one hand of each kind, so `referee.kind` must miss nothing."""

from functools import cache

import pytest
from hypothesis import given, settings

from blackjack import Outcome, Rules
from blackjack.analysis.card_points import POINTS, cards_worth, grown
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import HandGraph, hand_graph, kinds_by_composition
from blackjack.core import referee
from blackjack.core.referee import Settlement
from blackjack.events import Reason
from blackjack.hand import Hand
from blackjack.rules import PRESETS
from tests.helpers import any_rules

OPPONENTS = [Hand(cards_worth(points), 1) for points in ((10, 7), (10, 10), (10, 1), (10, 6, 10))]


def hands_unlike_their_kind(graph):
    """A hand's kind is found along the graph's edges, as the solver and the kernels find it."""
    rules, kinds = graph.rules, kinds_by_composition(graph, None).tolist()
    expected = cache(lambda kind: answers(rules, for_one_chip(graph.hands[kind])))
    for hand, number, last_card in every_hand():
        if len(hand.cards) <= (rules.max_cards or len(hand.cards)):
            kind = kinds[number] if last_card is None else graph.grown[kinds[number], last_card]
            if answers(rules, hand) != expected(kind):
                yield hand.cards, graph.hands[kind].cards


def answers(rules, hand):
    """As the player's hand, and as the dealer's."""
    draws = referee.dealer_draws(rules, hand)
    found = [
        referee.choices(rules, hand, (10,)),
        referee.awaits_dealer(rules, hand),
        referee.is_double_free(rules, hand),
        draws,
    ]
    can_end_a_round = not draws or len(hand.cards) == 2
    for opponent in OPPONENTS:
        found.append(referee.settle(rules, hand, opponent, 1))
        if can_end_a_round:
            found.append(referee.settle(rules, opponent, hand, 1))
    return found


def for_one_chip(hand):
    return Hand(hand.cards, 1, hand.is_split)


@cache
def every_hand():
    """Every composition with its number; and a bust of each total and size, with its last card."""
    whole = [
        (Hand(cards_worth(points), 1), n, None) for n, points in enumerate(compositions().points)
    ]
    by_total = {(hand.hard_total, len(hand.cards)): (hand, number) for hand, number, _ in whole}
    busts = {
        (total + points, size): (for_one_chip(grown(hand, points)), number, points - 1)
        for (total, size), (hand, number) in by_total.items()
        for points in POINTS
        if total + points > 21
    }
    return [*whole[1:], *busts.values()]


@pytest.mark.parametrize("name", PRESETS)
def test_in_each_preset_every_hand_is_treated_as_its_kind_is(name):
    assert not list(hands_unlike_their_kind(hand_graph(Rules.preset(name))))


@given(any_rules())
@settings(max_examples=40)
def test_under_any_rules_every_hand_is_treated_as_its_kind_is(rules):
    assert not list(hands_unlike_their_kind(hand_graph(rules)))


def points_of(hand):
    return sorted(card.value.points for card in hand.cards)


@pytest.mark.parametrize(
    "wins",
    [
        lambda hand, dealer: len(hand.cards) == 5 and not hand.is_bust,
        lambda hand, dealer: len(dealer.cards) >= 6,
        lambda hand, dealer: hand.total == 22,
        lambda hand, dealer: points_of(hand) == [7, 7, 7],
        lambda hand, dealer: points_of(hand) == [2, 3, 4, 5, 6],
        lambda hand, dealer: points_of(dealer) == [6, 7, 8],
    ],
    ids=[
        "five cards",
        "a long dealer's hand",
        "a player's 22",
        "7-7-7",
        "a run",
        "a dealer's 6-7-8",
    ],
)
def test_a_rule_added_to_settlement_alone_is_noticed(monkeypatch, wins):
    def settle(rules, hand, dealer, first_bet, usual=referee.settle):
        if wins(hand, dealer):
            return Settlement(Outcome.WIN, hand.stake, Reason.CHARLIE)
        return usual(rules, hand, dealer, first_bet)

    monkeypatch.setattr(referee, "settle", settle)
    assert any(hands_unlike_their_kind(HandGraph(Rules(), largest_size=2)))
