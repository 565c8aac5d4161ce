"""`Round-v0` and `Shoe-v0`, one at a time."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from blackjack.analysis.arrays import Ints
from blackjack.envs.episodes import (
    Episodes,
    Start,
    as_text,
    checked_bets,
    checked_options,
    checked_render_mode,
    read_starts,
    seed_words,
)
from blackjack.envs.layout import Mask, action_number, rules_from
from blackjack.envs.registration import WithJsonSpec
from blackjack.errors import whole_number
from blackjack.rules import Rules

Info = dict[str, Any]


class _SingleEnv(WithJsonSpec, gymnasium.Env[Ints, Any]):
    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, rules: Rules | str, bets: tuple[int, ...], render_mode: str | None) -> None:
        # Checked only by `render`: Stable-Baselines3 asks every environment for "rgb_array".
        self.render_mode = render_mode
        self._episodes = Episodes(rules_from(rules), 1, bets)
        self.observation_space = self._episodes.observation_space()
        self.action_space = gymnasium.spaces.Discrete(self._episodes.action_count)
        self._is_over = False

    @property
    def rules(self) -> Rules:
        return self._episodes.rules

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Ints, Info]:
        """The options `hand`, `up`, `hole` and `draws` choose cards, as in `{"hand": "8 8"}`."""
        chosen = checked_options(options)
        starts = read_starts(self.rules, chosen, 1) if chosen else [Start()]
        super().reset(seed=None if seed is None else whole_number("seed", seed, 0))
        seeds = seed_words(self.np_random)
        observations, masks, _, _ = self._episodes.reset(slice(None), seeds, starts)
        self._is_over = False
        if self.render_mode == "human":
            self.render()
        return observations[0], {"action_mask": masks[0]}

    def step(self, action: Any) -> tuple[Ints, float, bool, bool, Info]:
        """An action that the mask forbids declines insurance, stands, or bets the least."""
        if self._is_over:
            raise ResetNeeded("the episode is over: call reset() to begin another")
        actions = np.array([action_number(action, self._episodes.action_count)], np.int64)
        observations, masks, rewards, terminated = self._episodes.step(actions)
        self._is_over = terminated.item()
        if self.render_mode == "human":
            self.render()
        return observations[0], rewards.item(), self._is_over, False, {"action_mask": masks[0]}

    def action_masks(self) -> Mask:
        """The same as the last `info["action_mask"]`."""
        return self._episodes.look().masks.ravel()

    def render(self) -> Any:
        mode = checked_render_mode(self.render_mode, self.metadata["render_modes"])
        if mode is None:
            gymnasium.logger.warn("nothing is rendered unless you pass render_mode='ansi' to make")
        elif mode == "human":
            print(as_text(self._episodes, 0))
        else:
            return as_text(self._episodes, 0)
        return None


class RoundEnv(_SingleEnv):
    """An episode is one round off a fresh shoe."""

    def __init__(self, rules: Rules | str = "casino", render_mode: str | None = None) -> None:
        super().__init__(rules, (), render_mode)


class ShoeEnv(_SingleEnv):
    """An episode is one shoe to its cut card, with one of `bets` to choose before each round."""

    def __init__(
        self,
        rules: Rules | str = "casino",
        bets: Sequence[int] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(rules, checked_bets(rules_from(rules), bets), render_mode)
