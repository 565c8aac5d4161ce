"""A plan in money: the unit that a bankroll can carry, and what it then wins and risks."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from blackjack.analysis import risk as formulas
from blackjack.analysis.estimate import Estimate
from blackjack.analysis.risk import implied, positive
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

_WHOLE_UNITS_FROM = 5


class Finances(NamedTuple):
    """What the player brings to a plan."""

    bankroll: float
    risk: float = 0.05
    unit: float | None = None
    rounds_per_hour: float = 100
    trip_hours: float = 20
    trip_bankroll: float | None = None

    def checked(self) -> "Finances":
        for name, amount in self._asdict().items():
            if amount is not None or self._field_defaults.get(name, 0) is not None:
                positive(name, amount)
        if self.risk >= 1:
            raise InvalidValueError(f"risk is a chance, as in 0.05, not {quoted(self.risk)}")
        if (self.trip_bankroll or 0) > self.bankroll:
            raise InvalidValueError("the trip's bankroll cannot be more than the whole bankroll")
        return self


@dataclass(frozen=True, kw_only=True)
class Money:
    """Amounts are in the bankroll's own currency, and the unit stays the same throughout."""

    bankroll: float
    risk: float
    """The risk of ruin that was accepted."""
    rounds_per_hour: float
    trip_hours: float
    trip_bankroll: float
    largest_unit: Estimate
    """The base bet that has exactly the accepted risk."""
    unit: float
    """The base bet for the figures below: the largest, rounded down, unless one was given."""
    average_bet: Estimate
    win_per_100: Estimate
    win_per_hour: Estimate
    stdev_per_hour: Estimate
    risk_of_ruin: Estimate
    trip_ruin: Estimate


def check_spread(rules: Rules, least: float, most: float) -> None:
    if rules.max_bet and most * rules.min_bet > least * rules.max_bet:
        raise InvalidValueError(
            f"bets from {least:g} to {most:g} base bets do not fit between the "
            f"min_bet {rules.min_bet} and the max_bet {rules.max_bet}"
        )


def clearly_wins(mean: Estimate) -> bool:
    return mean.value > 2 * mean.error


def in_money(finances: Finances, mean: Estimate, stdev: Estimate, average_bet: Estimate) -> Money:
    bankroll, risk, unit, rounds_per_hour, trip_hours, trip_bankroll = finances.checked()
    largest = implied(formulas.largest_unit, mean, stdev, bankroll, risk)
    if unit is None:
        if not clearly_wins(mean):
            raise InvalidValueError(
                "this plan does not clearly win, so no unit keeps the risk of ruin down: "
                "give a unit to see what it would cost"
            )
        unit = _rounded_down(largest.value)
    trip_bankroll = trip_bankroll or bankroll / 4
    trip = trip_bankroll / unit, trip_hours * rounds_per_hour
    return Money(
        bankroll=float(bankroll),
        risk=float(risk),
        rounds_per_hour=float(rounds_per_hour),
        trip_hours=float(trip_hours),
        trip_bankroll=float(trip_bankroll),
        largest_unit=largest,
        unit=float(unit),
        average_bet=scaled(average_bet, unit),
        win_per_100=scaled(mean, 100 * unit),
        win_per_hour=scaled(mean, rounds_per_hour * unit),
        stdev_per_hour=scaled(stdev, math.sqrt(rounds_per_hour) * unit),
        risk_of_ruin=implied(formulas.ruin, mean, stdev, bankroll / unit),
        trip_ruin=implied(formulas.trip_ruin, mean, stdev, *trip),
    )


def scaled(estimate: Estimate, factor: float) -> Estimate:
    return Estimate(estimate.value * factor, estimate.error * factor)


def _rounded_down(amount: float) -> float:
    """To a whole amount, or to two figures where that would give up too much."""
    places = 0 if amount >= _WHOLE_UNITS_FROM else 1 - math.floor(math.log10(amount))
    return float(math.floor(amount * 10**places) / 10**places)
