"""The analysis takes its rules from the referee, and refuses what it cannot take."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack import InvalidValueError, Outcome, Rules, Table
from blackjack.analysis import advise, simulate, solve, supported_rules
from blackjack.analysis.graph import hand_graph
from blackjack.analysis.graph.hand_graph import ACTIONS, EMPTY_HAND
from blackjack.cards import DECK
from blackjack.core import referee
from blackjack.core.referee import Settlement
from blackjack.events import Reason
from blackjack.hand import Hand
from tests.helpers import BONUSES_WITHOUT_SUITS, any_rules
from tests.student.tables import JackpotRules

SMALL_CARDS = [card for card in DECK if card.value.points <= 4]


def random_hand(graph, rng, stake=0, is_split=False):
    """A hand of real cards, and the node that the graph's edges lead to."""
    cards = rng.choice([DECK, SMALL_CARDS])
    hand = Hand([rng.choice(cards)], stake, is_split)
    kind = graph.grown[EMPTY_HAND, hand.hard_total - 1]
    if is_split:
        kind = graph.half[graph.grown[kind, hand.hard_total - 1]]
    for _ in range(min(rng.choice([2, 2, 3, 4, 5, 8]), graph.rules.max_cards or 8) - 1):
        if not hand.is_bust:
            hand.add(rng.choice(cards))
            kind = graph.grown[kind, hand.cards[-1].value.points - 1]
    return hand, kind


@given(
    any_rules(without=["whole_chips"], bonuses=BONUSES_WITHOUT_SUITS),
    st.sampled_from([2, 4]),
    st.integers(0, 2**32),
)
@settings(max_examples=30)
def test_the_graph_answers_for_any_hand_as_the_referee_does(rules, largest_size, seed):
    graph, rng = hand_graph.hand_graph(rules, largest_size), Random(seed)
    for _ in range(200):
        stake, is_later = rng.randint(1, 2), rng.randint(0, 1)
        column, held = rng.randrange(len(graph.shown)), rng.randint(1, rules.max_hands)
        hand, kind = random_hand(graph, rng, stake, is_split=bool(is_later or rng.random() < 0.3))
        dealer, ending = random_hand(graph, rng)
        legal = graph.legal[held - 1, column, kind]
        assert {action for action, is_legal in zip(ACTIONS, legal, strict=True) if is_legal} == {
            *(referee.choices(rules, hand, graph.shown[column], held) or ["stand"])
        }
        assert graph.awaits_dealer[kind] == referee.awaits_dealer(rules, hand)
        assert graph.dealer_draws[ending] == referee.dealer_draws(rules, dealer)
        hand.is_doubled = stake == 2
        net = referee.settle(rules, hand, dealer, first_bet=1 - is_later).net
        in_units = graph.net[is_later, stake - 1, graph.score[kind], graph.ending[ending]]
        assert in_units == net * graph.units_per_bet


def test_a_rule_that_a_subclass_adds_is_refused_by_name():
    with pytest.raises(InvalidValueError, match="the rule jackpot"):
        solve(JackpotRules(jackpot=5))


@pytest.fixture
def changed_referee(monkeypatch):
    def forget():
        hand_graph.hand_graph.cache_clear()
        hand_graph._graph.cache_clear()

    forget()
    yield monkeypatch
    forget()


def test_a_rule_that_the_analysis_does_not_know_is_refused_by_name(changed_referee):
    known = supported_rules.ANALYSED_RULES - {"charlie"}
    changed_referee.setattr(supported_rules, "ANALYSED_RULES", known)
    table = Table(Rules(charlie=5), Random(1))
    table.deal(5)
    for analyse in (solve, simulate, lambda _: advise(table.view())):
        with pytest.raises(InvalidValueError, match="the rule charlie"):
            analyse(table.rules)
    assert solve(Rules()).expected_return < 0


def test_a_rule_changed_in_the_referee_changes_everywhere(changed_referee):
    def ties_lose(rules, hand, dealer, first_bet, usual=referee.settle):
        settlement = usual(rules, hand, dealer, first_bet)
        if settlement.reason is Reason.EQUAL_TOTAL:
            return Settlement(Outcome.LOSE, -hand.stake, Reason.LOWER_TOTAL)
        return settlement

    changed_referee.setattr(referee, "settle", ties_lose)
    rules = Rules(decks=1, penetration=0)
    solution, result = solve(rules), simulate(rules, 2_000_000, seed=1)
    assert -0.1 < solution.expected_return < -0.08  # Ties are known to be about 9% of hands.
    assert abs(result.mean - solution.chart_return()) < 3.5 * result.standard_error


def test_shoes_of_any_size_share_one_graph():
    rules = Rules(dealer_hits_soft=True)
    other = replace(rules, decks=2, penetration=0.5)
    assert hand_graph.hand_graph(rules) is hand_graph.hand_graph(other)
