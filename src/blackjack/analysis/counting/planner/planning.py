"""From rules and a count to a plan: index plays, then bets, then a trial on fresh rounds."""

import random
import secrets
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from blackjack.analysis.counting.planner.correlation import correlations
from blackjack.analysis.counting.planner.indexes import MAX_INDEXES, IndexFinder
from blackjack.analysis.counting.planner.ramps import best_ramp, figures_of
from blackjack.analysis.counting.plans import MAX_SPREAD, Plan, Trial
from blackjack.analysis.counting.system import CardCounter, Counting, DeckEstimate, counting_by
from blackjack.analysis.counting.tags import imbalance
from blackjack.analysis.counting.true_count import COUNT_LIMIT, ShoeCount
from blackjack.analysis.estimate import Estimate
from blackjack.analysis.kernels.rule_checks import refuse_later_rules
from blackjack.analysis.simulator import Simulation, simulate
from blackjack.analysis.solver import solve
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.rules import Rules, checked_rules

DEFAULT_ROUNDS = 600_000_000
_FEWEST_ROUNDS, _MOST_ROUNDS = 1_000_000, 10**14
_MOST_PENETRATIONS = 12
_FEWEST_ROUNDS_AT_A_COUNT = 1000
_ROOM_FOR_A_RUNNING_COUNT = 10

# Each run's rounds, as a share of those of the plan's own trial.
_FIRST_LOOK, _CHOOSING, _COMPARING = 0.05, 0.4, 0.2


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
    spots: int = 1,
    rounds: int = DEFAULT_ROUNDS,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str, float], object] | None = None,
) -> Plan:
    """Work out index plays and whole bets from 1 to `spread`, and try them on fresh `rounds`.

    `count` is a name or tags; unbalanced tags are kept as a running count. `indexes` is how many
    plays to find, or your own. Each of `penetrations` gets its own bets and a shorter trial.
    `progress` gets what is being done, and the share of the work that is finished.
    """
    refuse_later_rules(checked_rules(rules), "a plan")
    spread = whole_number("spread", spread, 1, MAX_SPREAD)
    rounds = whole_number("a plan's rounds", rounds, _FEWEST_ROUNDS, _MOST_ROUNDS)
    seed = secrets.randbits(32) if seed is None else whole_number("the seed", seed, 0)
    if not isinstance(sit_out, bool):
        raise InvalidValueError(f"sit_out must be true or false, not {quoted(sit_out)}")
    if not (progress is None or callable(progress)):
        raise InvalidValueError(f"progress must be a function, not {quoted(progress)}")
    counting = _way_of_counting(rules, count, deck_estimate, starting_count)
    if isinstance(indexes, Mapping):
        counting, keep = replace(counting, indexes=indexes), 0
    else:
        keep = whole_number("the number of index plays", indexes, 0, MAX_INDEXES)
    other_games = _other_games(rules, penetrations)

    chart = solve(rules).chart
    if keep:
        finder = IndexFinder(rules, chart, counting.tags)
    else:
        finder = IndexFinder(rules, chart, counting.tags, CardCounter(counting).has_index)
    table: dict[str, Any] = {"others": others, "spots": spots}
    options = {"chart": chart, "workers": workers, "executor": executor, **table}
    work = 1 + _FIRST_LOOK + _CHOOSING + len(other_games) * (1 + _CHOOSING) * _COMPARING
    runs = _Runs(rounds, work, seed, options, progress or (lambda stage, share: None))

    def with_best_ramp(stage: str, game: Rules, given: Counting, share: float) -> Counting:
        flat = replace(given, ramp={}, sit_out_below=None)
        ramp = best_ramp(figures_of(runs.play(stage, game, flat, share)), spread, sit_out)
        return replace(given, ramp=ramp.steps, sit_out_below=ramp.sit_out_below)

    rough = with_best_ramp("Finding the index plays", rules, counting, _FIRST_LOOK)
    if keep:
        found = finder.appraiser(rough).best(keep)
        counting = replace(counting, indexes={each.play: each.index for each in found})
    counting = with_best_ramp("Choosing the bets", rules, counting, _CHOOSING)
    index_plays = finder.appraiser(counting).ranked(CardCounter(counting).indexes)
    counting = replace(counting, indexes={each.play: each.index for each in index_plays})
    result = runs.play("Trying the plan", rules, counting, 1)

    comparisons = []
    for game in other_games:
        stage = f"Comparing {game.penetration:.0%} dealt"
        adapted = with_best_ramp(stage, game, counting, _CHOOSING * _COMPARING)
        comparisons.append(Trial(**_trial(runs.play(stage, game, adapted, _COMPARING), adapted)))
    fit = correlations(rules, counting.tags)
    return Plan(
        **_trial(result, counting),
        **table,
        chart=chart,
        spread=spread,
        seed=seed,
        index_plays=index_plays,
        betting_correlation=fit.betting,
        insurance_correlation=fit.insurance,
        by_count={
            at: row
            for at, row in result.by_true_count.items()
            if row.frequency.value * rounds >= _FEWEST_ROUNDS_AT_A_COUNT
        },
        comparisons=tuple(comparisons),
    )


class _Runs:
    """Simulations that each have a seed of their own, so that no two share a round."""

    def __init__(
        self,
        rounds: int,
        work: float,
        seed: int,
        options: dict[str, Any],
        progress: Callable[[str, float], object],
    ) -> None:
        self._rounds, self._in_all, self._done = rounds, rounds * work, 0
        self._seeds, self._options, self._progress = random.Random(seed), options, progress

    def play(self, stage: str, rules: Rules, counting: Counting, share: float) -> Simulation:
        def report(played: int) -> None:
            self._progress(stage, min(1, (self._done + played) / self._in_all))

        report(0)
        result = simulate(
            rules,
            round(share * self._rounds),
            seed=self._seeds.getrandbits(48),
            counting=counting,
            progress=lambda so_far: report(so_far.rounds),
            **self._options,
        )
        self._done += result.rounds
        return result


def _way_of_counting(
    rules: Rules, count: object, deck_estimate: DeckEstimate, starting_count: float | None
) -> Counting:
    counting = counting_by(count, starting_count=starting_count, deck_estimate=deck_estimate)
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
    }
