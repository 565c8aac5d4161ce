"""`Round-v0` and `Shoe-v0`, many at a time."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.kernels.round import WAIT
from blackjack.envs.episodes import (
    Episodes,
    as_text,
    checked_bets,
    checked_options,
    checked_render_mode,
    read_starts,
    seed_words,
)
from blackjack.envs.layout import OVER, Mask, Results, rules_from
from blackjack.envs.registration import WithJsonSpec
from blackjack.errors import InvalidValueError, quoted, unknown, whole_number
from blackjack.rules import Rules

Info = dict[str, Any]
Seed = int | Sequence[int | None] | None

_MOST_ENVS = 2**20


class _VectorEnv(WithJsonSpec, VectorEnv[Ints, Any, Any]):
    metadata = {  # noqa: RUF012
        "render_modes": ["ansi"],
        "render_fps": 1,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int,
        rules: Rules | str,
        bets: tuple[int, ...],
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
        max_episode_steps: int | None,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, _MOST_ENVS)
        self.render_mode = checked_render_mode(render_mode, self.metadata["render_modes"])
        self.autoreset_mode = _checked_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._episodes = Episodes(rules_from(rules), self.num_envs, bets)
        self.single_observation_space = self._episodes.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(self._episodes.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._most_steps = None
        if max_episode_steps not in (None, -1):  # To `gymnasium.make`, -1 also means no limit.
            self._most_steps = whole_number("max_episode_steps", max_episode_steps, 1)
        self._steps = np.zeros(self.num_envs, np.int64)

    @property
    def rules(self) -> Rules:
        return self._episodes.rules

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Ints, Info]:
        """A seed, or an option that chooses cards, may be a list with one for each environment."""
        chosen = checked_options(options)
        which = np.flatnonzero(self._checked_reset_mask(chosen.pop("reset_mask", None)))
        starts = read_starts(self.rules, chosen, self.num_envs)
        if len(starts) > 1:
            starts = [starts[number] for number in which.tolist()]
        results = self._episodes.reset(which, self._seed(seed, which), starts)
        self._steps[which] = 0
        return results.observations, self._info(results.masks)

    def step(self, actions: Any) -> tuple[Ints, Floats, Flags, Flags, Info]:
        """An action that its mask forbids declines insurance, stands, or bets the least."""
        actions = self._checked_actions(actions)
        if self.autoreset_mode is AutoresetMode.DISABLED:
            self._check_none_is_over()
        results, truncated = self._step_within_the_limit(actions)
        shown, final = results, {}
        is_same_step = self.autoreset_mode is AutoresetMode.SAME_STEP
        if is_same_step and (ended := results.terminated | truncated).any():
            final = _final_info(results, ended)
            shown, _ = self._step_within_the_limit(np.where(ended, 0, WAIT))
        info = self._info(shown.masks) | final
        return shown.observations, results.rewards, results.terminated, truncated, info

    def action_masks(self) -> Mask:
        """The same as the last `info["action_mask"]`."""
        return self._episodes.look().masks

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("nothing is rendered unless you pass render_mode='ansi'")
            return None
        return tuple(as_text(self._episodes, number) for number in range(self.num_envs))

    def _step_within_the_limit(self, actions: Ints) -> tuple[Results, Flags]:
        """Also which episodes are now truncated. A step that starts an episode does not count."""
        if self._most_steps is None:
            return self._episodes.step(actions), np.zeros(self.num_envs, np.bool_)
        self._episodes.cut_short(starting := self._have_ended())
        results = self._episodes.step(actions)
        self._steps = np.where(starting, 0, self._steps + (actions != WAIT))
        return results, self._steps >= self._most_steps

    def _have_ended(self) -> Flags:
        is_over: Flags = self._episodes.states["phase"] == OVER
        return is_over if self._most_steps is None else is_over | (self._steps >= self._most_steps)

    def _info(self, masks: Mask) -> Info:
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}

    def _seed(self, seed: Seed, which: Ints) -> NDArray[np.uint64]:
        # One seed is not spread as seed, seed + 1, ...: runs 0 and 1 would share nearly all shoes.
        if not isinstance(seed, Sequence | np.ndarray) or isinstance(seed, str):
            super().reset(seed=None if seed is None else whole_number("seed", seed, 0))
            return seed_words(self.np_random, len(which))
        if len(seed) != self.num_envs:
            raise InvalidValueError(f"expected {self.num_envs:,} seeds, not {len(seed):,}")
        given = {n: whole_number("seed", s, 0) for n, s in enumerate(seed) if s is not None}
        if given:
            self.np_random = np.random.default_rng([len(given), *given.values()])
        generators = (
            seeding.np_random(given[n])[0] if n in given else self.np_random for n in which.tolist()
        )
        return np.concatenate([seed_words(generator) for generator in generators])

    def _checked_reset_mask(self, mask: object) -> Flags:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        flags = np.asarray(mask)
        if flags.dtype != np.bool_ or flags.shape != (self.num_envs,) or not flags.any():
            raise InvalidValueError(
                f"reset_mask must be {self.num_envs:,} booleans, with at least one true, "
                f"not {quoted(mask)}"
            )
        if not flags.all():
            self._episodes.check_started()
        return flags

    def _checked_actions(self, actions: object) -> Ints:
        numbers, count = np.asarray(actions), self._episodes.action_count
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iu":
            raise InvalidValueError(
                f"actions must be whole numbers in the shape ({self.num_envs},), "
                f"not {numbers.dtype} in the shape {numbers.shape}"
            )
        if numbers.min() < 0 or numbers.max() >= count:
            number = np.flatnonzero((numbers < 0) | (numbers >= count))[0]
            raise InvalidValueError(
                f"an action is from 0 to {count - 1}, not {numbers[number]} (environment {number})"
            )
        return numbers.astype(np.int64)

    def _check_none_is_over(self) -> None:
        self._episodes.check_started()
        if (is_over := self._have_ended()).any():
            raise ResetNeeded(
                f"environment {is_over.argmax()} has terminated or been truncated, and autoreset "
                "is disabled: call reset(options={'reset_mask': terminated | truncated})"
            )


class RoundVectorEnv(_VectorEnv):
    """An episode is one round off a fresh shoe."""

    def __init__(
        self,
        num_envs: int = 1,
        rules: Rules | str = "casino",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        super().__init__(num_envs, rules, (), autoreset_mode, render_mode, max_episode_steps)


class ShoeVectorEnv(_VectorEnv):
    """An episode is one shoe to its cut card, with one of `bets` to choose before each round."""

    def __init__(
        self,
        num_envs: int = 1,
        rules: Rules | str = "casino",
        bets: Sequence[int] | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        bets = checked_bets(rules_from(rules), bets)
        super().__init__(num_envs, rules, bets, autoreset_mode, render_mode, max_episode_steps)


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise unknown("autoreset_mode", mode, [each.value for each in AutoresetMode]) from None


def _final_info(results: Results, ended: Flags) -> Info:
    """The last step of the episodes that have ended, laid out as Gymnasium's own vectors do."""
    observations = np.full(len(ended), None)
    observations[ended] = np.fromiter(results.observations[ended], object)
    return {
        "final_obs": observations,
        "_final_obs": ended.copy(),
        "final_info": {"action_mask": results.masks * ended[:, None], "_action_mask": ended.copy()},
        "_final_info": ended.copy(),
    }
