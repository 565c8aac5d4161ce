"""One environment at a time: Gymnasium's contract, chosen cards, text, and careless calls."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from blackjack import Action, InvalidValueError, Rules, parse_cards
from blackjack.plumbing.extras import install_line
from tests.envs.playing import DECLINE, DOUBLE, HIT, INSURE, NAMES, SPLIT, STAND, make


def history(env, steps=60):
    """What an environment that has been reset goes on to show."""
    seen = []
    for number in range(steps):
        observation, reward, terminated, _, _ = env.step(number % 2)
        seen.append((observation.tolist(), reward))
        if terminated:
            seen.append(env.reset()[0].tolist())
    return seen


def rewards(actions, rules="casino", **cards):
    env = make(rules=rules)
    env.reset(seed=0, options=cards)
    steps = [env.step(action) for action in actions]
    assert [step[2] for step in steps] == [False] * (len(steps) - 1) + [True]
    return [step[1] for step in steps]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", ["casino", "umd", Rules(decks=1000)], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_checker_has_nothing_to_say(name, rules):
    env = make(name, rules=rules, render_mode="ansi")
    check_env(env)
    assert env.rules == (Rules.preset(rules) if isinstance(rules, str) else rules)


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_fixes_every_later_episode(name):
    env, runs = make(name), []
    for seed in (1, 1, 2):
        env.reset(seed=seed)
        runs.append(history(env))
    assert runs[0] == runs[1] != runs[2]

    env.np_random = np.random.default_rng(2)
    env.reset()
    assert history(env) == runs[2]


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_or_a_pickle_continues_identically_and_alone(name):
    env = make(name)
    env.reset(seed=3)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert history(env) == history(twins[0]) == history(twins[1])


@pytest.mark.parametrize("name", NAMES)
def test_the_mask_is_in_info_and_behind_a_method_and_suits_the_action_space(name):
    env = make(name)
    _, info = env.reset(seed=0)
    for _ in range(50):
        mask = info["action_mask"].copy()
        info["action_mask"][:] = 1
        assert env.action_masks().tolist() == mask.tolist()
        action = env.action_space.sample(mask)
        assert mask[action]
        _, _, terminated, _, info = env.step(action)
        if terminated:
            _, info = env.reset()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("rules", "up"), [("casino", "6"), ("european", "A"), ("european", "T")])
def test_nothing_shown_depends_on_the_hole_card(name, rules, up):
    env, shown = make(name, rules=rules, render_mode="ansi"), set()
    bet, insure = [7] if name == "Shoe" else [], [INSURE] if up == "A" else []
    for hole in "A23456789T":
        env.reset(options={"hand": "8 8", "up": up, "hole": hole, "draws": "2 3 4"})
        steps = [(env.step(action), env.render()) for action in [*bet, *insure, SPLIT, HIT, STAND]]
        shown.add(repr(steps))
    assert len(shown) == 1


def test_a_peeked_blackjack_changes_the_mask_but_not_the_observation_or_the_cards_shown():
    env = make(render_mode="ansi")
    for hole, mask in [("A", [0, 1, 0, 0, 0, 0, 0]), ("9", [1, 1, 1, 0, 0, 0, 0])]:
        observation, info = env.reset(options={"hand": "T 6", "up": "T", "hole": hole})
        assert observation.tolist() == [16, 0, 10, 0, 2, 0, 0]
        assert info["action_mask"].tolist() == mask
        assert env.render().startswith("Dealer: T ?\n")


def test_a_round_without_a_choice_has_one_step():
    assert rewards([HIT], hand="A K", up="5") == [1.5]
    assert rewards([DOUBLE], hand="5 6", up="T", hole="A") == [-1]


def test_an_illegal_action_declines_or_stands():
    assert rewards([HIT, SPLIT], hand="T 9", up="A", hole="7") == [0, 1]
    assert rewards([HIT, DOUBLE], hand="2 3", up="T", hole="7", draws="6 T") == [0, -1]


def test_insurance_is_charged_on_the_step_that_takes_it():
    assert rewards([INSURE, STAND], hand="T 9", up="A", hole="7") == [-0.5, 1]
    assert rewards([INSURE], hand="T 9", up="A", hole="K") == [0]
    assert rewards([DECLINE], hand="T 9", up="A", hole="K") == [-1]
    assert rewards([INSURE, STAND], "european", hand="T 9", up="A", hole="K") == [-0.5, 0.5]


@pytest.mark.parametrize("order", ["casino", "hole-first", "dealer-first"])
def test_chosen_cards_reach_their_places_in_any_order_of_dealing(order):
    cards = {"hand": parse_cards("5S 6H"), "up": parse_cards("9D")[0], "hole": "7", "draws": "8,2"}
    assert rewards([Action.DOUBLE], Rules(deal_order=order), **cards) == [2]


def test_a_hand_may_start_with_more_cards_and_has_then_declined_insurance():
    observation, info = make().reset(options={"hand": "A 2 3", "up": "A", "hole": "5"})
    assert observation.tolist() == [16, 1, 1, 0, 3, 0, 0]
    assert info["action_mask"].tolist() == [1, 1, 0, 0, 0, 0, 0]


def test_chosen_cards_leave_the_shoe_before_any_is_drawn_and_hold_for_one_episode():
    env = make(rules=Rules(decks=1))
    env.reset(seed=0)
    ups = {env.reset(options={"hand": "5 5", "draws": "5 5"})[0][2] for _ in range(300)}
    assert ups == set(range(1, 11)) - {5}
    assert len({env.reset()[0][0] for _ in range(50)}) > 5


def test_chosen_cards_are_unseen_until_they_are_dealt():
    env = make("Shoe", rules=Rules(decks=1), bets=[5])
    observation, _ = env.reset(options={"hand": "T T", "up": "9", "hole": "9", "draws": "A"})
    assert observation.tolist() == [0] * 8 + [4] * 9 + [16]
    assert env.step(7)[0][7:].tolist() == [5] + [4] * 8 + [3, 14]
    observation, reward, *_ = env.step(STAND)
    assert (observation[7:].tolist(), reward) == ([0] + [4] * 8 + [2, 14], 5)


def test_the_text_follows_a_round():
    env = make("Shoe", rules=Rules(decks=1), render_mode="ansi")
    env.reset(options={"hand": "8 8", "up": "A", "hole": "6", "draws": "8 3 9 A K"})
    for action in (8, INSURE, SPLIT, SPLIT, DOUBLE):
        env.step(action)
    assert env.render().splitlines() == [
        "Dealer: A ?",
        "Player: 8 3 9 (20), doubled",
        "Player: 8 A (soft 19), to play",
        "Player: 8 (8)",
        "Bet: 2",
        "Insured",
        "Unseen: A:2 2:4 3:3 4:4 5:4 6:4 7:4 8:1 9:3 T:16",
        "Legal: hit, stand, double",
    ]
    env.step(STAND)
    env.step(STAND)
    lines = env.render().splitlines()
    assert lines[0] == "Dealer: A 6 (soft 17)"
    assert (lines[-3], lines[-1]) == ("Net: +7", "Legal: bet 1, 2, 4, 8")


def test_the_text_keeps_a_hole_card_that_is_never_turned(capsys):
    env = make(rules="umd", render_mode="human")
    env.reset(options={"hand": "T 6", "up": "9", "draws": "9"})
    env.step(HIT)
    assert capsys.readouterr().out.endswith("Dealer: 9 ?\nPlayer: T 6 9 (25)\nNet: -1\n\n")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hnad": "8 8"}, "did you mean hand"),
        ("8 8", "must be a dict"),
        ({"hand": "8 X"}, "'X' is not a card"),
        ({"hand": [8, 8]}, "hand must be cards"),
        ({"hand": ["8", "8"]}, "hand must be text such as"),
        ({"up": 10}, "up must be cards, or text"),
        ({"up": "T 9"}, "up must be one card"),
        ({"hand": "A K 5"}, "cannot hit after its first 2 cards"),
        ({"hand": "T 6 9"}, "is bust"),
        ({"hand": "8 8", "draws": "8 8 8"}, "5 8 cards"),
        ({"draws": "A23456789TJQK" * 4}, "too few cards"),
    ],
)
def test_bad_options_are_refused_and_change_nothing(options, words):
    env = make(rules=Rules(decks=1))
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    with pytest.raises(InvalidValueError, match=words):
        env.reset(seed=1, options=options)
    assert history(env) == history(twin)


@pytest.mark.parametrize(
    "action", [7, -1, 1.0, True, "fold", None, [1], np.array([0, 1])], ids=repr
)
def test_what_is_no_action_is_refused(action):
    env = make()
    env.reset(seed=0)
    with pytest.raises(InvalidValueError, match="from 0 to 6"):
        env.step(action)
    env.step(np.array(1))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"rules": "europan"}, "did you mean european"),
        ({"rules": 6}, "must be a Rules"),
        (
            {"rules": {"whole_chips": True}, "bets": [2, 5]},
            "5 would be rounded: bet multiples of 2",
        ),
        ({"rules": {"min_bet": 5}, "bets": [1, 5]}, "the table's minimum is 5"),
        ({"rules": {"max_bet": 5}, "bets": [1, 6]}, "the table's maximum is 5"),
        ({"rules": {"max_bet": 1, "whole_chips": True}}, "the limits allow no bet"),
        ({"rules": {"dekcs": 6}}, "did you mean decks"),
        ({"bets": []}, "rising list"),
        ({"bets": 5}, "rising list"),
        ({"bets": [4, 1]}, "rising list"),
        ({"bets": [0, 1]}, "a bet must be a whole number from 1"),
        ({"bets": [1, 2.5]}, "a bet must be a whole number"),
    ],
)
def test_bad_arguments_are_refused(arguments, words):
    with pytest.raises(InvalidValueError, match=words):
        make("Shoe", **arguments)


def test_a_client_that_asks_for_pictures_may_play_but_not_render():
    with pytest.warns(UserWarning, match="render_mode"):
        env = make(render_mode="rgb_array")
    env.reset()
    env.step(STAND)
    with pytest.raises(InvalidValueError, match="'ansi' or 'human'"):
        env.render()


def test_calls_out_of_order_ask_for_a_reset():
    env = make(render_mode="ansi")
    for call in (lambda: env.step(STAND), env.render, env.action_masks):
        with pytest.raises(ResetNeeded, match="no episode has begun"):
            call()
    env.reset(options={"hand": "T T", "up": "5"})
    env.step(STAND)
    with pytest.raises(ResetNeeded, match="episode is over"):
        env.step(STAND)


def test_without_gymnasium_the_import_names_the_extra():
    code = "import sys; sys.modules['gymnasium'] = None; import blackjack.envs"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert install_line("rl") in result.stderr


@pytest.mark.parametrize(
    ("rules", "bets"),
    [
        ({}, "1, 2, 4, 8"),
        ({"min_bet": 25, "max_bet": 150}, "25, 50, 100, 150"),
        ({"min_bet": 5, "max_bet": 5}, "5"),
        ({"min_bet": 5, "max_bet": 25, "whole_chips": True}, "6, 12, 24"),
    ],
)
def test_the_usual_bets_are_those_that_the_table_takes(rules, bets):
    env = make("Shoe", rules=rules, render_mode="ansi")
    env.reset()
    assert env.render().endswith(f"Legal: bet {bets}\n")


def test_the_usual_bets_are_never_refused_as_if_they_had_been_given():
    assert make("Shoe", rules=Rules(min_bet=200_000)).reset(seed=0)[1]["action_mask"].sum() == 4
    with pytest.raises(InvalidValueError, match="the limits allow no bet"):
        make("Shoe", rules=Rules(whole_chips=True, min_bet=5, max_bet=5))
