"""`evaluate`, against every deal at a `Table` and against samples of the environment."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings

from blackjack import Action, InvalidValueError, Rules, Table
from blackjack.cards import DECK
from blackjack.envs import evaluate, evaluation
from tests.envs.playing import (
    ACTIONS,
    DECLINE,
    DOUBLE,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    arbitrary_policy,
    make,
    make_vec,
    mask_at,
    observation_at,
)
from tests.helpers import NOT_OBSERVED, OBSERVED_BONUSES, any_rules

pytestmark = pytest.mark.filterwarnings("ignore:The policy chose illegal")

SMALL_SHOE = Counter({1: 2, 4: 2, 8: 5, 10: 9})
"""Few enough kinds of card that every deal can be played."""


class Stacked(random.Random):
    def shuffle(self, cards):
        cards[: len(self.top)] = [DECK[points - 1] for points in self.top]


def every_deal(policy, rules):
    """Play each sequence of cards at a table, and lengthen those that the round outlasts.

    It gives a chance, a net, and each observation with what insurance had cost by then.
    """
    rng, waiting = Stacked(), [([], 1.0)]
    table = Table(Rules(**rules.as_dict() | {"decks": 1, "penetration": 0}), rng, 10**9)
    while waiting:
        (rng.top, chance), steps = waiting.pop(), []
        table.deal(2)
        while table.legal_actions:
            if 52 - table.cards_left > len(rng.top):
                table.act(table.default_action)
                continue
            steps.append((tuple(observation_at(table)), table.view().seats[0].insurance / 2))
            action = ACTIONS[policy(observation_at(table), mask_at(table))]
            table.act(action if action in table.legal_actions else table.default_action)
        if 52 - table.cards_left <= len(rng.top):
            yield chance, table.view().seats[0].net / 2, steps
        else:
            left = SMALL_SHOE - Counter(rng.top)
            waiting += [([*rng.top, card], chance * n / left.total()) for card, n in left.items()]


def by_enumeration(policy, rules):
    return sum(chance * net for chance, net, _ in every_deal(policy, rules))


def quirky(resplits):
    """It uses every entry of the observation, and asks for some things that are not allowed."""

    def policy(observation, mask):
        total, is_soft, up, pair, cards, is_split, is_insurance = observation
        if is_insurance:
            return INSURE if total >= 19 or pair == 8 else HIT
        if pair in (1, 8) and mask[SPLIT] and (resplits or not is_split) and up != 4:
            return SPLIT
        if total == 14 and up == 10:
            return SURRENDER
        if total == 12 and is_split:
            return DOUBLE
        if total == 16:
            return HIT if cards == 2 and not is_split else STAND
        return HIT if total < (16 if is_soft else 13) else STAND

    return policy


@pytest.mark.parametrize(
    "rules",
    [
        Rules(max_hands=3, surrender=True),
        Rules(max_hands=3, dealer_peeks=False, original_bets_only=True, double_after_split=False),
    ],
    ids=str,
)
def test_the_return_is_that_of_every_deal_at_a_table(rules, monkeypatch):
    monkeypatch.setattr(evaluation, "full_shoe", lambda _: [SMALL_SHOE[n] for n in range(1, 11)])
    returns = [evaluate(quirky(resplits), rules) for resplits in (True, False)]
    expected = [by_enumeration(quirky(resplits), rules) for resplits in (True, False)]
    assert returns == pytest.approx(expected, abs=1e-12)
    assert abs(returns[0] - returns[1]) > 1e-5


def sampled(policy, rules, count):
    """The net of each environment's first episode."""
    envs, nets, playing = make_vec(num_envs=count, rules=rules), np.zeros(count), np.arange(count)
    observations, info = envs.reset(seed=0)
    answer = cache(lambda row: policy(list(row[:7]), list(row[7:])))
    while len(playing):
        rows = np.hstack([observations[playing].astype(np.int8), info["action_mask"][playing]])
        actions = np.zeros(count, int)
        actions[playing] = list(map(answer, rows.view("V14").ravel().tolist()))
        observations, rewards, terminated, _, info = envs.step(actions)
        nets[playing] += rewards[playing]
        playing = playing[~terminated[playing]]
    return nets


@settings(max_examples=4)
@given(any_rules(without=NOT_OBSERVED, bonuses=OBSERVED_BONUSES))
@example(Rules(spanish_decks=True, free_double="9-11", bonuses=OBSERVED_BONUSES[1]))
@example(Rules())
def test_the_return_is_the_environments_mean_reward(rules):
    policy = arbitrary_policy(salt=1)
    nets = sampled(policy, rules, 300_000)
    assert evaluate(policy, rules) == pytest.approx(nets.mean(), abs=4 * nets.std() / 300_000**0.5)


def test_a_policy_is_asked_only_what_the_environment_could_ask():
    asked, space = set(), make().observation_space

    def policy(observation, mask):
        assert observation in space
        assert (observation.dtype, mask.dtype) == (np.int64, np.int8)
        asked.add((*observation.tolist(), *mask.tolist()))
        observation[:] = mask[:] = 0
        return np.array(STAND)

    evaluate(policy, "unc")
    assert {(*row[5:7], *row[7:]) for row in asked} == {(0, 0, 1, 1, 0, 0, 0, 0, 0)}
    assert {row[4] for row in asked} == {2, 3, 4}
    assert max(row[0] for row in asked) == 20


def test_an_action_may_be_named_and_an_illegal_one_declines_or_stands():
    stands = evaluate(lambda seen, mask: DECLINE if seen[6] else Action.STAND, "casino")
    assert evaluate(lambda seen, mask: SURRENDER, "casino") == stands
    # Insurance stakes half a bet on one deal in 13, and the hole card is a ten 96 times in 311.
    insures = evaluate(lambda seen, mask: "insure", "casino")
    assert insures - stands == pytest.approx((3 * 96 / 311 - 1) / 2 / 13, abs=1e-14)


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ({}, "a policy is a function"),
        (lambda seen, mask: None, "not None"),
        (lambda seen, mask: 7, "from 0 to 6"),
        (lambda seen, mask: seen[0] >= 17, "an action is"),
        (lambda seen, mask: mask / mask.sum(), "an action is"),
        (lambda seen, mask, rng=random.Random(0): rng.randrange(2), "deterministic"),  # noqa: B008
    ],
)
def test_what_is_no_policy_is_refused(policy, words):
    with pytest.raises(InvalidValueError, match=words):
        evaluate(policy, "casino")


def test_a_policys_own_error_says_what_it_was_asked():
    with pytest.raises(KeyError) as caught:
        evaluate(lambda seen, mask: {}[tuple(seen)], "casino")
    assert "Observation(total=" in caught.value.__notes__[0]


def test_a_round_under_whole_chips_is_priced_for_a_bet_that_needs_no_rounding():
    policy = quirky(resplits=True)
    assert evaluate(policy, Rules(whole_chips=True)) == evaluate(policy, Rules())
