"""A plan's simulations. Each has a seed of its own, so that no two share a round."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blackjack.analysis.counting.system import Counting
from blackjack.analysis.kernels.compiling import Floats
from blackjack.analysis.simulator import Simulation
from blackjack.analysis.simulator.layout import SHOES
from blackjack.analysis.simulator.running import Run
from blackjack.core import referee
from blackjack.rules import Rules

_COMPARED_AS_IF_ON = 0.2
"""A deeper shoe is measured about as well as by this share of the trial's rounds."""


class Tallies(NamedTuple):
    seed: int
    by_game: dict[Rules, Floats]
    """The moments of the rounds that each penetration deals."""


class Runs:
    """`games` differ only in their penetration. A shallower shoe is the start of a deeper one."""

    def __init__(
        self, run: Run, games: list[Rules], seed: int, progress: Callable[[str, float], object]
    ) -> None:
        self._run, self._games, self._progress = run, games, progress
        self._seeds, self._done = random.Random(seed), 0
        self.expected_rounds = 1
        """In all the runs, for the progress."""

    def flat(
        self, stage: str, counting: Counting, rounds: int, spots: int | None = None
    ) -> Simulation:
        """The plan's own game, with one unit at every count."""
        run = self._with(_flat(counting))._replace(spots=spots or self._run.spots)
        tallies = self._play(stage, run, rounds, [run.rules])
        return run.result(tallies.seed, tallies.by_game[run.rules])

    def flat_in_each(self, stage: str, counting: Counting, rounds: int) -> dict[Rules, Simulation]:
        run = self._with(_flat(counting))
        tallies = self._play(stage, run, rounds, self._games)
        return {game: run.result(tallies.seed, each) for game, each in tallies.by_game.items()}

    def trials(self, countings: dict[Rules, Counting], rounds: int) -> dict[Rules, Simulation]:
        """The countings differ only in their bets, which change no card.

        The plan's own game is played just as `simulate` would. A short run adds the deeper rounds.
        """
        own, run = self._run.rules, self._with(countings[self._run.rules])
        reached = [game for game in self._games if self._cut(game) <= self._cut(own)]
        main = self._play("Trying the plan", run, rounds, reached)
        moments = dict(main.by_game)
        if deeper := [game for game in self._games if game not in reached]:
            stage, more = "Comparing penetrations", self.rounds_for_deeper(rounds)
            further = self._play(stage, run, more, [own, *deeper]).by_game
            scale = moments[own][..., SHOES].sum() / further[own][..., SHOES].sum()
            moments |= {g: moments[own] + scale * (further[g] - further[own]) for g in deeper}
        return {
            game: self._with(counting)._replace(rules=game).result(main.seed, moments[game])
            for game, counting in countings.items()
        }

    def rounds_for_deeper(self, rounds: int) -> int:
        """A counter's variance grows about as the cube of the depth."""
        share = 1 - (self._cut(self._run.rules) / max(map(self._cut, self._games))) ** 3
        return round(rounds * share / (1 / _COMPARED_AS_IF_ON - 1 + share))

    def _with(self, counting: Counting) -> Run:
        return self._run._replace(counting=counting)

    def _cut(self, game: Rules) -> int:
        """Even with no penetration, a round begins at the first card."""
        return max(1, referee.cut_card(game, self._run.others + self._run.spots))

    def _play(self, stage: str, run: Run, rounds: int, games: list[Rules]) -> Tallies:
        def report(played: float) -> None:
            self._progress(stage, min(1, (self._done + played) / self.expected_rounds))

        report(0)
        seed, cuts = self._seeds.getrandbits(48), sorted(set(map(self._cut, games)))
        deepest = run._replace(rules=max(games, key=self._cut))
        by_depth = deepest.play(rounds, seed, cuts[:-1], lambda _, played: report(played))
        self._done += rounds
        up_to = np.cumsum(by_depth, axis=0)
        return Tallies(seed, {game: up_to[cuts.index(self._cut(game))] for game in games})


def _flat(counting: Counting) -> Counting:
    return replace(counting, ramp={}, sit_out_below=None)
