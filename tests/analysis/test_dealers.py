"""The dealer's chances from any known cards, beside playing out every card with the referee."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack import Rules
from blackjack.analysis.card_points import POINTS, example
from blackjack.analysis.graph.hand_graph import hand_graph
from blackjack.analysis.solver.dealers import Dealers
from blackjack.core import referee
from tests.helpers import any_rules

SHOES = [[3, 0, 1, 0, 2, 2, 0, 1, 0, 6], [2, 2, 0, 1, 0, 1, 0, 0, 2, 5]]
KNOWN = ((1,), (10,), (6,), (1, 1), (1, 6), (1, 10), (6, 10), (10, 10))


def played_out(graph, payoffs, held, shoe):
    dealer = example(*held)
    if referee.peek_ends_round(graph.rules, dealer):
        return 0
    if len(held) > 1 and not referee.dealer_draws(graph.rules, dealer):
        return payoffs[graph.ending[graph.kind_of(dealer)]]
    left = {points: shoe[points - 1] - held.count(points) for points in POINTS}
    return sum(
        Fraction(copies, sum(left.values())) * played_out(graph, payoffs, (*held, points), shoe)
        for points, copies in left.items()
        if copies
    )


@given(any_rules(without=["bonuses"]), st.integers(0, 2**32))
@settings(max_examples=15)
def test_dealers_who_show_one_card_or_two_are_valued_together(rules, seed):
    graph, rng = hand_graph(rules), Random(seed)
    payoffs = [rng.randint(-50, 50) for _ in range(graph.ending.max() + 1)]
    values = Dealers(graph, KNOWN).values(np.array(payoffs, float), np.array(SHOES, float).T)
    expected = [[played_out(graph, payoffs, held, shoe) for shoe in SHOES] for held in KNOWN]
    assert values == pytest.approx(np.array(expected, float), abs=1e-12)


def test_a_dealer_whose_cards_the_shoe_lacks_is_worth_nothing():
    graph = hand_graph(Rules())
    certain = np.ones(graph.ending.max() + 1)
    values = Dealers(graph, ((2,), (9, 9))).values(certain, np.array(SHOES, float).T)
    assert values == pytest.approx(np.array([[0, 1], [0, 1]]))
