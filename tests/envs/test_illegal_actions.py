"""The warning for a policy that chooses what its mask forbids."""

import re

import numpy as np
import pytest

from blackjack import Rules
from blackjack.envs import best_policy, compare, evaluate
from tests.envs.playing import DECLINE, DOUBLE, HIT, SPLIT, STAND, make_vec


def doubles_on_any_11(seen, mask):
    if seen[6]:
        return DECLINE
    return DOUBLE if seen[0] == 11 else HIT if seen[0] < 17 else STAND


def splits_every_pair(seen, mask):
    return DECLINE if seen[6] else SPLIT if seen[3] else STAND


def warning_for(policy, rules="casino", judge=evaluate):
    with pytest.warns(UserWarning, match="illegal") as caught:
        judge(policy, rules)
    [warning] = caught
    assert warning.filename == __file__
    return str(warning.message)


@pytest.mark.parametrize("judge", [evaluate, compare])
def test_the_warning_gives_the_commonest_example(judge):
    message = warning_for(doubles_on_any_11, Rules(max_hands=1), judge)
    assert "a stand, such as double on hard 11 with 3 cards against T: (11, 0, 10, 0, 3," in message
    assert "insurance" not in message


@pytest.mark.parametrize("policy", [doubles_on_any_11, splits_every_pair])
def test_and_how_often_the_environment_meets_one(policy):
    rules = Rules(decks=100, max_hands=2)
    envs, illegal = make_vec(num_envs=100_000, rules=rules), 0
    (seen, info), playing = envs.reset(seed=0), np.ones(100_000, bool)
    while playing.any():
        actions, masks = np.zeros(100_000, int), info["action_mask"][playing]
        actions[playing] = [policy(row, None) for row in seen[playing].tolist()]
        illegal += ((masks[range(len(masks)), actions[playing]] == 0) & (masks.sum(1) > 1)).sum()
        seen, _, ended, _, info = envs.step(actions)
        playing &= ~ended
    [said] = re.findall(r"About ([\d.]+) in 100 rounds", warning_for(policy, rules))
    assert float(said) == pytest.approx(illegal / 1000, rel=0.1)


def test_insurance_is_told_apart():
    message = warning_for(lambda seen, mask: STAND)
    assert "About 7.7 in 100 rounds are played as declining insurance" in message  # One in 13.
    assert "a stand" not in message


@pytest.mark.filterwarnings("error")
def test_there_is_none_for_legal_play_or_for_hands_that_the_policy_never_holds():
    evaluate(best_policy("umd"), "umd")
    evaluate(lambda seen, mask: DOUBLE if seen[4] > 2 else STAND, "umd")
