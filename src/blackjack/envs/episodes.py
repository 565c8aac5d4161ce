"""Any number of episodes at once, under one set of rules: the state behind an environment."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from blackjack.analysis.kernels.compiling import Flags, Ints
from blackjack.analysis.kernels.hand_graph import CARDS
from blackjack.analysis.kernels.round import WAIT
from blackjack.envs.kernel import step_all
from blackjack.envs.layout import EPISODE, OVER, Results, tables_of
from blackjack.envs.observations import FIRST_BET, SIZES, UNSEEN
from blackjack.envs.starts import Start
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.rules import Rules

DEFAULT_BETS = (1, 2, 4, 8)

_MOST_BETS = 1000
_LARGEST_BET = 1_000_000


class Episodes:
    """With `bets` an episode is a shoe, and without them it is a round."""

    def __init__(self, rules: Rules, count: int, bets: tuple[int, ...]) -> None:
        if bets and rules.whole_chips:
            raise InvalidValueError("Shoe-v0 cannot represent the rule whole_chips")
        self.rules, self.bets = rules, bets
        self.tables = tables_of(rules, bets)
        self._plain_tables = tuple(self.tables.rules), self.tables[1:]
        self.states = np.zeros(count, EPISODE)
        self.action_count = FIRST_BET + len(bets)
        self.has_started = False
        self._chosen = np.zeros((count, 0), np.uint8)
        self._entries = UNSEEN + CARDS if bets else len(SIZES)

    def observation_space(self) -> spaces.Space[Ints]:
        if not self.bets:
            return spaces.MultiDiscrete(list(SIZES))
        # Not MultiDiscrete, for which a network would get an input for each possible count.
        most = [*(size - 1 for size in SIZES), max(self.bets), *self.tables.shoe]
        return spaces.Box(0, np.array(most), dtype=np.int64)

    def reset(self, which: slice | Ints, seeds: NDArray[np.uint64], starts: list[Start]) -> Results:
        """`seeds` has a row for each episode in `which`. So has `starts`, or else one for all."""
        states = self.states
        states["phase"][which], states["generator"][which] = OVER, seeds
        states["chosen"][which] = [len(start.cards) for start in starts]
        states["chosen_hits"][which] = [start.hits for start in starts]
        if longest := max(len(start.cards) for start in starts):
            if longest > self._chosen.shape[1]:
                self._chosen = np.pad(self._chosen, [(0, 0), (0, longest - self._chosen.shape[1])])
            rows = b"".join(start.cards.ljust(longest, b"\0") for start in starts)
            self._chosen[which, :longest] = np.frombuffer(rows, np.uint8).reshape(-1, longest)
        self.has_started = True
        actions = np.full(len(states), WAIT, np.int64)
        actions[which] = 0
        return self.step(actions)

    def step(self, actions: Ints) -> Results:
        """The caller has checked the actions. Every array returned is new."""
        self.check_started()
        count = len(actions)
        results = Results(
            np.empty((count, self._entries), np.int64),
            np.empty((count, self.action_count), np.int8),
            np.empty(count),
            np.empty(count, np.bool_),
        )
        step_all(*self._plain_tables, self.states, self._chosen, actions, tuple(results))
        return results

    def cut_short(self, which: Flags) -> None:
        """End these episodes where they are, so that their next step starts another."""
        self.states["phase"][which] = OVER
        self.states["chosen"][which] = self.states["chosen_hits"][which] = 0

    def look(self) -> Results:
        return self.step(np.full(len(self.states), WAIT, np.int64))

    def check_started(self) -> None:
        if not self.has_started:
            raise ResetNeeded("no episode has begun: call reset() first")


def seed_words(generator: np.random.Generator, count: int = 1) -> NDArray[np.uint64]:
    """The states of so many of the kernel's generators."""
    words = EPISODE["generator"].shape[0]
    return generator.bit_generator.random_raw((count, words))


def checked_bets(bets: Sequence[int]) -> tuple[int, ...]:
    if isinstance(bets, Sequence | np.ndarray) and 1 <= len(bets) <= _MOST_BETS:
        checked = tuple(whole_number("a bet", bet, 1, _LARGEST_BET) for bet in bets)
        if all(lower < higher for lower, higher in pairwise(checked)):
            return checked
    raise InvalidValueError(
        f"bets must be a rising list of 1 to {_MOST_BETS:,} bets, "
        f"such as {list(DEFAULT_BETS)}, not {quoted(bets)}"
    )


def checked_render_mode(mode: str | None, modes: Iterable[str]) -> str | None:
    if mode is not None and mode not in modes:
        raise InvalidValueError(
            f"render_mode must be None or {' or '.join(map(repr, modes))}, not {quoted(mode)}"
        )
    return mode
