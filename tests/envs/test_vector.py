"""The compiled vectors, held to Gymnasium's own vector of single environments."""

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

from blackjack import InvalidValueError, Rules
from blackjack.envs import single
from tests.envs.playing import NAMES, STAND, make, make_vec

SHORT_SHOE = Rules(decks=1, penetration=0.3)


def run(envs, steps, seed):
    rng, seen = np.random.default_rng(0), [envs.reset(seed=seed)]
    for _ in range(steps):
        seen.append(envs.step(rng.integers(envs.single_action_space.n, size=envs.num_envs)))
        terminated = seen[-1][2]
        if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and terminated.any():
            observations, info = envs.reset(options={"reset_mask": terminated})
            seen.append((observations, info["action_mask"][terminated]))
    return seen


def without_reseeding(env, monkeypatch):
    """A single environment draws a new generator for each episode. This one keeps its first."""
    draw, reset = single.seed_words, env.reset

    def reset_again(*, seed=None, options=None):
        kept = env.unwrapped._episodes.states["generator"].copy()
        monkeypatch.setattr(single, "seed_words", draw if seed else lambda generator: kept)
        return reset(seed=seed, options=options)

    env.reset = reset_again
    return env


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("most_steps", [None, -1, 1, 3])
def test_an_autoreset_gives_just_what_gymnasiums_vector_does(name, mode, most_steps, monkeypatch):
    seeds, options = [5, 6, 7, 99], {"rules": SHORT_SHOE, "max_episode_steps": most_steps}
    singles = [lambda: without_reseeding(make(name, **options), monkeypatch)] * len(seeds)
    theirs = SyncVectorEnv(singles, autoreset_mode=mode)
    ours = make_vec(name, len(seeds), autoreset_mode=mode, **options)
    assert not isinstance(ours, SyncVectorEnv)
    assert ours.metadata["autoreset_mode"] is mode
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    for our_step, their_step in zip(run(ours, 80, seeds), run(theirs, 80, seeds), strict=True):
        assert data_equivalence(our_step, their_step, exact=True)


@pytest.mark.parametrize("name", NAMES)
def test_with_autoreset_disabled_only_the_masked_environments_are_reset(name):
    envs = make_vec(name, 50, rules=SHORT_SHOE, autoreset_mode="Disabled")
    envs.reset(seed=0)
    terminated = np.zeros(50, bool)
    while not terminated.any():
        before, _, terminated, _, info = envs.step(np.arange(50) % 2)
    with pytest.raises(ResetNeeded, match="reset_mask"):
        envs.step(np.full(50, STAND))
    options = {"reset_mask": terminated}
    after, new_info = envs.reset(options=options)
    assert list(options) == ["reset_mask"]
    assert 0 < terminated.sum() < 50
    assert (after[~terminated] == before[~terminated]).all()
    assert (new_info["action_mask"][~terminated] == info["action_mask"][~terminated]).all()
    assert (after[terminated] != before[terminated]).any()
    envs.step(np.full(50, STAND))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("seed", [1, [1, 2, 3, 4, 5, 6, 7, 8]], ids=str)
def test_a_seed_fixes_a_run_and_later_steps_leave_earlier_results_alone(mode, seed):
    envs = make_vec(autoreset_mode=mode)
    first = run(envs, 20, seed)
    text = repr(first)
    assert repr(run(envs, 20, seed)) == text != repr(run(envs, 20, 2))
    assert repr(first) == text


def test_neighbouring_seeds_share_no_shoes():
    envs = make_vec(num_envs=500)
    zero, one = envs.reset(seed=0)[0], envs.reset(seed=1)[0]
    for shift in (-1, 0, 1):
        assert (zero == np.roll(one, shift, axis=0)).all(axis=1).mean() < 0.05


@pytest.mark.parametrize("decks", [1, 1000])
def test_cards_come_with_the_chances_of_a_shuffled_shoe(decks):
    count, size = 200_000, 52 * decks
    observations, _ = make_vec(num_envs=count, rules=Rules(decks=decks)).reset(seed=0)
    copies = np.array([4] * 9 + [16]) * decks
    pairs = copies * (copies - 1) / size / (size - 1)
    for column, chances in [(2, copies / size), (3, pairs)]:
        found = np.bincount(observations[:, column], minlength=11)[1:]
        assert ((found - count * chances) ** 2 / (count * chances)).sum() < 30  # 1 in 1,000.


def test_each_environment_may_start_from_cards_of_its_own_for_one_episode():
    envs = make_vec(num_envs=3, render_mode="ansi")
    options = {"hand": ["8 8", "T 2 3", "A 6"], "up": "5"}
    observations, info = envs.reset(seed=0, options=options)
    assert observations[:, [0, 2, 4]].tolist() == [[16, 5, 2], [15, 5, 3], [17, 5, 2]]
    assert (envs.action_masks() == info["action_mask"]).all()
    assert envs.render()[1] == "Dealer: 5 ?\nPlayer: T 2 3 (15)\nLegal: hit, stand\n"

    options = {"hand": ["2 2", "3 3", "4 4"], "reset_mask": np.array([False, False, True])}
    assert envs.reset(options=options)[0][:, 0].tolist() == [16, 15, 8]
    envs.step([STAND] * 3)
    assert envs.step([STAND] * 3)[0][:, 2].tolist() != [5, 5, 5]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_gymnasiums_vector_wrappers_take_it(mode):
    counted = wrappers.RecordEpisodeStatistics(make_vec(autoreset_mode=mode))
    envs = wrappers.DictInfoToList(counted)
    envs.reset(seed=0, options={"hand": "T T", "up": "9", "hole": "9"})
    infos = envs.step(np.full(8, STAND))[4]
    assert [info["episode"]["r"] for info in infos] == [1] * 8


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda envs: envs.step([1, 1]), r"shape \(3,\), not int64 in the shape \(2,\)"),
        (lambda envs: envs.step(1), "shape"),
        (lambda envs: envs.step([1.0, 1, 1]), "not float64"),
        (lambda envs: envs.step([1, 7, 1]), r"not 7 \(environment 1\)"),
        (lambda envs: envs.step([1, 1, -1]), r"not -1 \(environment 2\)"),
        (lambda envs: envs.reset(seed=[1, 2]), "3 seeds"),
        (lambda envs: envs.reset(seed=[1, 2, -1]), "seed must be"),
        (lambda envs: envs.reset(seed="abc"), "seed must be"),
        (lambda envs: envs.reset(seed=1, options={"hand": ["8 8", "9 9"]}), "3, not 2"),
        (lambda envs: envs.reset(options={"reset_mask": np.array([0, 1, 2])}), "3 booleans"),
        (lambda envs: envs.reset(options={"reset_mask": np.zeros(3, bool)}), "at least one"),
        (lambda envs: make_vec(num_envs=0), "num_envs"),
        (lambda envs: make_vec(num_envs=10**9), "num_envs"),
        (lambda envs: make_vec(autoreset_mode="same_step"), "did you mean SameStep"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(call, words):
    envs, twin = make_vec(num_envs=3), make_vec(num_envs=3)
    envs.reset(seed=0)
    twin.reset(seed=0)
    with pytest.raises(InvalidValueError, match=words):
        call(envs)
    assert repr((envs.step([0, 0, 0]), envs.reset())) == repr((twin.step([0, 0, 0]), twin.reset()))


def test_the_first_call_must_be_a_whole_reset():
    envs = make_vec(num_envs=2)
    with pytest.raises(ResetNeeded):
        envs.step([1, 1])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})


def test_a_truncated_episode_keeps_its_mask_until_a_reset_and_leaves_no_chosen_card():
    envs = make_vec("Shoe", 64, max_episode_steps=1, autoreset_mode="Disabled")
    envs.reset(seed=0, options={"hand": "2 2 2", "up": "6"})
    _, _, terminated, truncated, info = envs.step(np.full(64, 7))
    assert (terminated.any(), truncated.all()) == (False, True)
    assert (envs.action_masks() == info["action_mask"]).all()
    with pytest.raises(ResetNeeded, match="truncated"):
        envs.step(np.full(64, STAND))
    envs.reset(options={"reset_mask": truncated})
    assert envs.step(np.full(64, 7))[3].all()

    envs = make_vec("Round", 64, max_episode_steps=1)
    envs.reset(seed=0, options={"hand": "2 2 2", "up": "6"})
    envs.step(np.zeros(64, int))
    seen, *_ = envs.step(np.zeros(64, int))
    assert (len(set(seen[:, 2])), set(seen[:, 4])) == (10, {2})
