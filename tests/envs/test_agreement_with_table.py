"""On the same shoes, the compiled environments and `Table` play the same rounds."""

import random
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import example, given, settings

from blackjack import Rules, Table
from tests.envs.playing import ACTIONS, STAND, make_vec, mask_at, observation_at
from tests.helpers import BET_SIZES, NOT_OBSERVED, OBSERVED_BONUSES, any_rules

BETS = (2, 3, 10)
EAGERNESS = np.array([3, 2, 1, 30, 0.5, 1, 1, 1, 1, 1])
"""By action. Splits are rare, so they are taken nearly always."""


class Step(NamedTuple):
    action: int
    observation: list
    mask: list
    reward: float


class ShoeIsOverError(Exception):
    pass


class SameShoe(random.Random):
    """Each shuffle brings to the top the cards that the environment went on to deal."""

    def follow(self, cards):
        self.cards, self.shuffles = cards, 0
        return self

    def shuffle(self, cards):
        if self.shuffles and len(cards) == self.size:
            raise ShoeIsOverError
        self.size, self.shuffles = self.size if self.shuffles else len(cards), self.shuffles + 1
        top, self.cards = self.cards[: len(cards)], self.cards[len(cards) :]
        piles = [[card for card in cards if card.value.points == n + 1] for n in range(10)]
        cards[:] = [piles[card].pop() for card in top] + [card for pile in piles for card in pile]


def episodes(envs, steps):
    """The steps and the cards of each episode of mostly legal play. The first step is the reset."""
    rng, count = np.random.default_rng(0), envs.num_envs
    observations, info = envs.reset(seed=0)
    actions, rewards, ended = np.zeros((3, count))
    played = [([], []) for _ in range(count)]
    for _ in range(steps):
        masks = info["action_mask"]
        for n, game in enumerate(envs._episodes.states):
            moves, cards = played[n]
            moves.append(Step(actions[n], observations[n].tolist(), masks[n].tolist(), rewards[n]))
            logged, new = int(game["logged"]), int(game["dealt"]) - len(cards)
            cards += game["log"][logged - new : logged, 0].tolist()
            if ended[n]:
                yield played[n]
                played[n] = [], []
        weights = masks * EAGERNESS[: masks.shape[1]] + 0.03
        actions = (weights / rng.exponential(size=masks.shape)).argmax(axis=1)
        observations, rewards, ended, truncated, info = envs.step(actions)
        assert not truncated.any()
        assert observations in envs.observation_space


def take(table, number):
    is_legal = number < len(ACTIONS) and ACTIONS[number] in table.legal_actions
    table.act(ACTIONS[number] if is_legal else table.default_action)


def unseen_at(table):
    counts = Counter()
    view = table.view()
    if view.shuffle_due and table.events:  # An episode ends with its own shoe.
        _, view = table.steps()[-2]
    for value, count in view.unseen.items():
        counts[value.points] += count
    return [counts[points] for points in range(1, 11)]


def check_round(rules, steps, cards):
    table = Table(rules, SameShoe().follow(cards), chips=100)
    table.deal(1)
    if not table.legal_actions:
        assert len(steps) == 2
        assert steps[0].observation == observation_at(table, 0)
        assert np.flatnonzero(steps[0].mask).tolist() == [STAND]
    else:
        for before, step in pairwise(steps):
            assert (before.observation, before.mask) == (observation_at(table), mask_at(table))
            take(table, step.action)
    assert not table.legal_actions
    assert steps[-1].observation == observation_at(table, -1)
    assert steps[0].reward == 0
    assert sum(step.reward for step in steps) == pytest.approx(table.view().seats[0].net)
    assert table.cards_left == (48 if rules.spanish_decks else 52) * rules.decks - len(cards)


def check_shoe(rules, steps, cards):
    shoe = SameShoe().follow(cards)
    table, won, bet = Table(rules, shoe, chips=10**6), 0, 0
    for number, step in enumerate(steps):
        if table.legal_actions:
            take(table, step.action)
        elif number:
            bet = BETS[step.action - 7] if step.action >= 7 else BETS[0]
            table.deal(bet)
        won += step.reward
        if table.legal_actions:
            assert step.observation == [*observation_at(table), bet, *unseen_at(table)]
            assert step.mask == mask_at(table) + [0] * len(BETS)
        else:
            assert step.observation == [0] * 8 + unseen_at(table)
            assert step is steps[-1] or step.mask == [0] * 7 + [1] * len(BETS)
            assert won == pytest.approx(table.view().seats[0].chips - 10**6, abs=1e-9)
    with pytest.raises(ShoeIsOverError):
        table.deal(1)
    return shoe.shuffles


@settings(max_examples=12)
@given(any_rules(without=(*NOT_OBSERVED, *BET_SIZES), bonuses=OBSERVED_BONUSES))
@example(Rules())
@example(Rules.preset("umd"))
@example(Rules.preset("spanish-21", decks=2, double_rescue=False, bonuses=OBSERVED_BONUSES[1]))
@example(Rules.preset("free-bet", decks=2, free_split=False, ties="lose"))
@example(Rules.preset("unc", auto_stand=False))
@example(Rules(dealer_peeks=False, original_bets_only=True, surrender=True, resplit_aces=True))
def test_both_environments_play_as_a_table_does(rules):
    rounds = list(episodes(make_vec("Round", 100, rules=rules), 30))
    shoes = list(episodes(make_vec("Shoe", 4, rules=rules, bets=BETS), 80 * rules.decks))
    assert len(rounds) > 500
    assert len(shoes) >= 4
    for steps, cards in rounds:
        check_round(rules, steps, cards)
    for steps, cards in shoes:
        check_shoe(rules, steps, cards)


@pytest.mark.parametrize("show_hole_on_bust", [True, False])
def test_a_round_that_outlasts_the_shoe_goes_on_from_the_discards(show_hole_on_bust):
    rules = Rules(decks=1, penetration=1, show_hole_on_bust=show_hole_on_bust)
    shoes = episodes(make_vec("Shoe", 50, rules=rules, bets=BETS), 100)
    shuffles = Counter(check_shoe(rules, steps, cards) for steps, cards in shoes)
    assert shuffles[1] > 10
    assert shuffles[2] > 100
