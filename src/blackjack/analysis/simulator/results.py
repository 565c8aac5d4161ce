"""What a simulation found, each figure with its standard error."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from blackjack.analysis import risk
from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.estimate import CountRow, Estimate
from blackjack.analysis.simulator.layout import (
    LEAVING,
    LOSSES,
    NET,
    NET_SQUARED,
    ROUNDS,
    SHOES,
    WINS,
)
from blackjack.rules import Rules

Statistic = Callable[[Floats], Floats]
"""A figure from moments whose last two axes are the true count and the kind of moment."""


class Simulation:
    """Amounts are in base bets, and "per round" includes the rounds sat out.

    Errors come from a jackknife over batches of whole shoes, so they allow for the rounds of one
    shoe not being independent.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int,
        moments: Floats,
        bets: dict[int, float],
        spots: int | Ints = 1,
        *,
        leave_cost: float = 0,
    ) -> None:
        self.rules = rules
        self.seed = seed
        """Pass this to `simulate` to get the same result again."""
        self._batches = moments[moments[:, :, ROUNDS].any(axis=1)]
        self._counts = list(bets)
        # Beyond the counts are the rounds that were watched before entering, and the leavings.
        rows = np.arange(moments.shape[1])
        self._spots = np.broadcast_to(spots, rows.shape)
        self._bets: Floats = np.zeros(len(rows))
        self._bets[: len(bets)] = list(bets.values())
        self._is_dealt = rows != LEAVING
        self._lengths = np.where(self._is_dealt, 1.0, leave_cost)

    @property
    def rounds(self) -> int:
        """Those that were dealt. The cost of leaving is not among them."""
        return round(float((self._batches[:, :, ROUNDS] @ self._is_dealt).sum()))

    @property
    def mean(self) -> float:
        """The return per round."""
        return self._estimate(self._mean).value

    @property
    def standard_error(self) -> float:
        """The standard error of `mean`."""
        return self._estimate(self._mean).error

    @property
    def stdev(self) -> float:
        """The standard deviation of one round."""
        return self._stdev.value

    @property
    def stdev_error(self) -> float:
        """The standard error of `stdev`."""
        return self._stdev.error

    @property
    def return_per_unit(self) -> Estimate:
        """The return per unit wagered at the deal, before any double, split or insurance."""
        return self._estimate(
            lambda m: (m[..., NET] @ self._bets) / (m[..., ROUNDS] @ (self._bets * self._spots))
        )

    @property
    def average_bet(self) -> Estimate:
        """On each spot, in the rounds with a bet."""
        return self._rate(lambda m: m[..., ROUNDS] * self._bets)

    @property
    def share_played(self) -> Estimate:
        """The share of the rounds that had a bet."""
        plays = self._bets > 0
        return self._estimate(lambda m: (m[..., ROUNDS] @ plays) / self._time(m))

    @property
    def average_spots(self) -> Estimate:
        """The hands of ours that a round deals, also when we sit it out."""
        return self._estimate(
            lambda m: m[..., ROUNDS] @ (self._spots * self._lengths) / self._time(m)
        )

    @property
    def win_per_shoe(self) -> Estimate:
        """From one shuffle to the next, or until we leave."""
        return self._estimate(lambda m: m[..., NET] @ self._bets / m[..., SHOES].sum(axis=-1))

    @property
    def rounds_per_shoe(self) -> Estimate:
        """With the cost of any leaving."""
        return self._estimate(lambda m: self._time(m) / m[..., SHOES].sum(axis=-1))

    @property
    def win_rate(self) -> Estimate:
        """Of the rounds with a bet, the share that ended ahead."""
        return self._rate(lambda m: m[..., WINS])

    @property
    def loss_rate(self) -> Estimate:
        """Of the rounds with a bet, the share that ended behind."""
        return self._rate(lambda m: m[..., LOSSES])

    @property
    def tie_rate(self) -> Estimate:
        """Of the rounds with a bet, the share that ended level."""
        return self._rate(lambda m: m[..., ROUNDS] - m[..., WINS] - m[..., LOSSES])

    @property
    def n0(self) -> Estimate:
        """The rounds after which the expected win is one standard deviation; infinite if losing."""
        return self._implied(risk.n0)

    @property
    def score(self) -> Estimate:
        """A million times `mean * abs(mean) / variance`, by which counters compare games."""
        return self._implied(risk.score)

    def risk_of_ruin(self, bankroll: float) -> Estimate:
        """The chance of ever losing this many base bets, by the diffusion formula."""
        return self._implied(risk.ruin, risk.positive("a bankroll", bankroll))

    def trip_ruin(self, bankroll: float, rounds: int) -> Estimate:
        """The chance of losing this many base bets at some point within this many rounds."""
        limits = risk.positive("a bankroll", bankroll), risk.positive("a trip's rounds", rounds)
        return self._implied(risk.trip_ruin, *limits)

    @cached_property
    def by_true_count(self) -> dict[int, CountRow]:
        """Each true count at which a round began. Empty without counting."""
        reached = self._batches[:, : len(self._counts), ROUNDS].any(axis=0) & (
            len(self._counts) > 1
        )
        return {self._counts[at]: self._count_row(at) for at in np.flatnonzero(reached).tolist()}

    @cached_property
    def variance_by_true_count(self) -> dict[int, Estimate]:
        """Of one round's net per unit wagered, for each count in `by_true_count`."""
        return {n: self._count_variance(self._counts.index(n)) for n in self.by_true_count}

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Simulation)
            and (self.rules, self.seed) == (other.rules, other.seed)
            and np.array_equal(self._batches, other._batches)
            and np.array_equal(self._bets, other._bets)
            and np.array_equal(self._lengths, other._lengths)
        )

    def __repr__(self) -> str:
        return (
            f"<Simulation: {self.rounds:,} rounds, {self.mean:+.5f} +/- {self.standard_error:.5f}>"
        )

    @property
    def _stdev(self) -> Estimate:
        return self._estimate(lambda m: np.sqrt(self._variance(m)))

    def _count_row(self, at: int) -> CountRow:
        frequency = self._estimate(lambda m: m[..., at, ROUNDS] / self._time(m))
        mean = self._estimate(lambda m: m[..., at, NET] / m[..., at, ROUNDS] / self._spots[at])
        return CountRow(float(self._bets[at]), frequency, mean)

    def _count_variance(self, at: int) -> Estimate:
        def variance(moments: Floats) -> Floats:
            each = moments[..., at, :] / moments[..., at, ROUNDS, None]
            return np.asarray((each[..., NET_SQUARED] - each[..., NET] ** 2) / self._spots[at] ** 2)

        return self._estimate(variance)

    def _implied(self, formula: Callable[..., float], *more: float) -> Estimate:
        each = np.vectorize(formula, otypes=[float])
        return self._estimate(lambda m: each(self._mean(m), self._variance(m), *more))

    def _time(self, moments: Floats) -> Floats:
        return np.asarray(moments[..., ROUNDS] @ self._lengths)

    def _mean(self, moments: Floats) -> Floats:
        return np.asarray(moments[..., NET] @ self._bets / self._time(moments))

    def _variance(self, moments: Floats) -> Floats:
        squares = moments[..., NET_SQUARED] @ self._bets**2 / self._time(moments)
        return np.asarray(squares - self._mean(moments) ** 2).clip(min=0)

    def _rate(self, rounds: Statistic) -> Estimate:
        plays = self._bets > 0
        return self._estimate(lambda m: (rounds(m) @ plays) / (m[..., ROUNDS] @ plays))

    @cached_property
    def _whole_and_each_left_out(self) -> tuple[Floats, Floats]:
        whole = self._batches.sum(axis=0)
        return whole, whole - self._batches

    def _estimate(self, statistic: Statistic) -> Estimate:
        with np.errstate(all="ignore"):
            value, without_each = map(statistic, self._whole_and_each_left_out)
            spread = float(np.std(without_each)) * math.sqrt(len(without_each) - 1)
        return Estimate(float(value), spread if len(without_each) > 1 else math.nan)
