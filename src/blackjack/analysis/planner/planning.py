"""From rules and a count to a plan: index plays, then bets, then a trial on fresh rounds."""

import random
import secrets
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from blackjack.analysis.arrays import Floats
from blackjack.analysis.counting.money import check_spread
from blackjack.analysis.counting.plans import MAX_SPREAD, Plan, Trial
from blackjack.analysis.counting.system import (
    COUNT_LIMIT,
    USUAL_LEAVE_COST,
    CardCounter,
    Counting,
    DeckEstimate,
    ShoeCount,
    counting_by,
)
from blackjack.analysis.counting.tags import imbalance
from blackjack.analysis.estimate import Estimate
from blackjack.analysis.planner.indexes import MAX_INDEXES, IndexFinder
from blackjack.analysis.planner.ramps import (
    Counts,
    Score,
    best_leaving,
    best_ramp,
    best_score,
    best_second_hand,
    figures_of,
)
from blackjack.analysis.planner.situations import correlations
from blackjack.analysis.simulator import Simulation
from blackjack.analysis.simulator.layout import SHOES
from blackjack.analysis.simulator.running import Run
from blackjack.analysis.solver import solve
from blackjack.analysis.supported_rules import check_plannable
from blackjack.core import referee
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.rules import Rules

_COMPARED_AS_IF_ON = 0.2
"""A deeper shoe is measured about as well as by this share of the trial's rounds."""


DEFAULT_ROUNDS = 600_000_000
_FEWEST_ROUNDS, _MOST_ROUNDS = 1_000_000, 10**14
_MOST_PENETRATIONS = 12
_FEWEST_ROUNDS_AT_A_COUNT = 1000
_ROOM_FOR_A_RUNNING_COUNT = 10

_ENOUGH_FOR_INDEXES, _ENOUGH_FOR_BETS, _ENOUGH_FOR_FREQUENCIES = 8_000_000, 50_000_000, 2_000_000
"""Rounds. Bets from so many lose about a thousandth of the SCORE to chance."""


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


def plan(
    rules: Rules,
    count: str | Mapping[str, float] = "hi-lo",
    spread: int = 12,
    *,
    sit_out: bool = False,
    indexes: int | Mapping[str, int] = 30,
    deck_estimate: DeckEstimate = "exact",
    starting_count: float | None = None,
    penetrations: Iterable[float] = (),
    others: int = 0,
    spots: int | Literal["best"] = 1,
    leave: bool = False,
    leave_cost: float = USUAL_LEAVE_COST,
    rounds: int = DEFAULT_ROUNDS,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str, float], object] | None = None,
) -> Plan:
    """Work out index plays and whole bets from 1 to `spread`, and try them on fresh `rounds`.

    `count` is a name or tags; unbalanced tags are kept as a running count. `indexes` is how many
    plays to find, or your own. Each of `penetrations` gets its own bets and figures. `spots="best"`
    finds where a second hand pays, and `leave` where leaving does, at a cost of `leave_cost`.
    `progress` gets what is being done, and the share of the work that is finished.
    """
    check_plannable(rules)
    spread = whole_number("spread", spread, 1, MAX_SPREAD)
    check_spread(rules, Counting(ramp={1: spread}))
    rounds = whole_number("a plan's rounds", rounds, _FEWEST_ROUNDS, _MOST_ROUNDS)
    seed = secrets.randbits(32) if seed is None else whole_number("the seed", seed, 0)
    for name, given in (("sit_out", sit_out), ("leave", leave)):
        if not isinstance(given, bool):
            raise InvalidValueError(f"{name} must be true or false, not {quoted(given)}")
    if not (progress is None or callable(progress)):
        raise InvalidValueError(f"progress must be a function, not {quoted(progress)}")
    if isinstance(spots, str) and spots != "best":
        raise InvalidValueError(f'spots is a whole number or "best", not {quoted(spots)}')
    counting = _way_of_counting(rules, count, deck_estimate, starting_count)
    counting = replace(counting, leave_cost=leave_cost)
    if isinstance(indexes, Mapping):
        counting, keep = replace(counting, indexes=indexes), 0
    else:
        keep = whole_number("the number of index plays", indexes, 0, MAX_INDEXES)
    games = [rules, *_other_games(rules, penetrations)]
    widest = replace(counting, spots={0: 2} if spots == "best" else {})
    run = Run(rules, None, widest, others, 1 if spots == "best" else spots, workers, executor)
    run = run.checked()._replace(chart=(chart := solve(rules).chart))

    runs = Runs(run, games, seed, progress or (lambda stage, share: None))
    for_indexes = min(rounds // 20, _ENOUGH_FOR_INDEXES) if keep else 0
    for_bets = min(rounds * 2 // 5, max(rounds // 12, _ENOUGH_FOR_BETS))
    runs.expected_rounds = for_indexes + for_bets + rounds + runs.rounds_for_deeper(rounds)
    runs.expected_rounds += for_bets * (has_choices := leave or spots == "best")

    def with_best_ramp(given: Counting, flat: Simulation) -> Counting:
        ramp = best_ramp(figures_of(flat, given), spread, sit_out)
        return replace(given, ramp=ramp.steps, sit_out_below=ramp.sit_out_below)

    if keep:
        finder = IndexFinder(rules, chart, counting.tags)
        rough = with_best_ramp(
            counting, runs.flat("Finding the index plays", counting, for_indexes)
        )
        found = finder.appraiser(rough).best(keep)
        counting = replace(counting, indexes={each.play: each.index for each in found})
    else:
        finder = IndexFinder(rules, chart, counting.tags, CardCounter(counting).has_index)
    if has_choices:
        flat = runs.flat("Choosing when to play", counting, for_bets)
        score = partial(best_score, spread=spread, sit_out=sit_out)
        counting = _with_choices(runs, flat, counting, score, leave, spots == "best")
    flats = runs.flat_in_each("Choosing the bets", counting, for_bets)
    own = with_best_ramp(counting, flats[rules])
    counter = CardCounter(own)
    index_plays = finder.appraiser(own, counter.has_index).ranked(counter.indexes)
    counting = replace(counting, indexes={each.play: each.index for each in index_plays})
    countings = {game: with_best_ramp(counting, flat) for game, flat in flats.items()}
    check_spread(rules, countings[rules])  # Insurance may call for a larger unit than was known.
    results = runs.trials(countings, rounds)

    fit = correlations(rules, counting.tags)
    return Plan(
        **_trial(results[rules], countings[rules]),
        others=run.others,
        spots=run.spots,
        chart=chart,
        spread=spread,
        may_leave=leave,
        seed=seed,
        index_plays=index_plays,
        betting_correlation=fit.betting,
        insurance_correlation=fit.insurance,
        by_count={
            at: row
            for at, row in results[rules].by_true_count.items()
            if row.frequency.value * rounds >= _FEWEST_ROUNDS_AT_A_COUNT
        },
        comparisons=tuple(Trial(**_trial(results[game], countings[game])) for game in games[1:]),
    )


def _with_choices(
    runs: Runs, flat: Simulation, counting: Counting, score: Score, leaves: bool, adds_a_hand: bool
) -> Counting:
    """Index plays hardly change how often a count comes, and the short runs are quicker without."""
    plain, counts = replace(counting, indexes={}), figures_of(flat, counting)

    def short_run(given: Counting, spots: int | None = None) -> Simulation:
        return runs.flat("Choosing when to play", given, _ENOUGH_FOR_FREQUENCIES, spots)

    def frequencies(leave_below: int) -> Counts:
        return figures_of(short_run(replace(plain, leave_below=leave_below)), plain)

    met: Counts = counts
    if leaves:
        first_count = ShoeCount(counting, flat.rules).first_count
        leave_below, met = best_leaving(counts, first_count, frequencies, score)
        counting = replace(counting, leave_below=leave_below)
    if adds_a_hand:
        start = best_second_hand(met, short_run(plain), short_run(plain, spots=2), score)
        counting = replace(counting, spots={} if start is None else {start: 2})
    return counting


def _way_of_counting(
    rules: Rules, count: object, deck_estimate: DeckEstimate, starting_count: float | None
) -> Counting:
    counting = counting_by(count, rules, starting_count=starting_count, deck_estimate=deck_estimate)
    start = ShoeCount(counting, rules).starting_halves / 2
    end = start + rules.decks * imbalance(counting.tags, rules)
    if counting.running_count and abs(end) > COUNT_LIMIT - _ROOM_FOR_A_RUNNING_COUNT:
        raise InvalidValueError(
            f"this running count ends the shoe at {end:+g}, but counts are told apart only within "
            f"{COUNT_LIMIT} of 0: give a starting_count that ends it nearer"
        )
    return counting


def _other_games(rules: Rules, penetrations: Any) -> list[Rules]:
    if isinstance(penetrations, str) or not isinstance(penetrations, Iterable):
        raise InvalidValueError(f"penetrations is a list of shares, not {quoted(penetrations)}")
    games = {replace(rules, penetration=share) for share in penetrations} - {rules}
    if len(games) > _MOST_PENETRATIONS:
        raise InvalidValueError(f"compare at most {_MOST_PENETRATIONS} penetrations")
    return sorted(games, key=lambda game: game.penetration)


def _trial(result: Simulation, counting: Counting) -> dict[str, Any]:
    return {
        "rules": result.rules,
        "counting": counting,
        "rounds": result.rounds,
        "trial_seed": result.seed,
        "mean": Estimate(result.mean, result.standard_error),
        "stdev": Estimate(result.stdev, result.stdev_error),
        "average_bet": result.average_bet,
        "share_played": result.share_played,
        "average_spots": result.average_spots.value,
        "rounds_per_shoe": result.rounds_per_shoe.value,
    }
