"""A plan in money: the unit that a bankroll can carry, and what it then wins and risks."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from blackjack.analysis import risk as formulas
from blackjack.analysis.counting.system import counter_of
from blackjack.analysis.counting.true_count import COUNTS
from blackjack.analysis.estimate import Estimate
from blackjack.analysis.risk import implied, positive
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

if TYPE_CHECKING:
    from blackjack.analysis.counting.plans import Plan, Trial

_WHOLE_UNITS_FROM = 5


class Finances(NamedTuple):
    """What the player brings to a plan."""

    bankroll: float
    risk: float = 0.05
    unit: float | None = None
    rounds_per_hour: float | None = None
    trip_hours: float = 20
    trip_bankroll: float | None = None
    chip: float | None = None

    def checked(self) -> "Finances":
        for name, amount in self._asdict().items():
            if amount is not None or self._field_defaults.get(name, 0) is not None:
                positive(name, amount)
        if self.risk >= 1:
            raise InvalidValueError(f"risk is a chance, as in 0.05, not {quoted(self.risk)}")
        if (self.trip_bankroll or 0) > self.bankroll:
            raise InvalidValueError("the trip's bankroll cannot be more than the whole bankroll")
        if self.unit and self.chip and _chips_in(self.unit, self.chip) % 1:
            raise InvalidValueError(
                f"a unit of {self.unit:,g} cannot be made of chips of {self.chip:,g}"
            )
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
    chip: float | None = None
    """The unit is a multiple of it."""


def check_spread(rules: Rules, least: float, most: float) -> None:
    if rules.max_bet and most * rules.min_bet > least * rules.max_bet:
        raise InvalidValueError(
            f"bets from {least:g} to {most:g} base bets do not fit between the "
            f"min_bet {rules.min_bet} and the max_bet {rules.max_bet}"
        )


def clearly_wins(mean: Estimate) -> bool:
    return mean.value > 2 * mean.error


def in_money(finances: Finances, plan: "Plan") -> Money:
    bankroll, risk, unit, rounds_per_hour, trip_hours, trip_bankroll, chip = finances.checked()
    mean, stdev, rounds_per_hour = plan.mean, plan.stdev, rounds_per_hour or plan.rounds_per_hour
    largest = implied(formulas.largest_unit, mean, stdev, bankroll, risk)
    if unit is None:
        unit = _best_unit(plan, finances, largest.value)
    check_unit(plan.rules, unit, top_bet(plan))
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
        average_bet=scaled(plan.average_bet, unit),
        win_per_100=scaled(mean, 100 * unit),
        win_per_hour=scaled(mean, rounds_per_hour * unit),
        stdev_per_hour=scaled(stdev, math.sqrt(rounds_per_hour) * unit),
        risk_of_ruin=implied(formulas.ruin, mean, stdev, bankroll / unit),
        trip_ruin=implied(formulas.trip_ruin, mean, stdev, *trip),
        chip=chip and float(chip),
    )


def top_bet(trial: "Trial") -> float:
    return max(map(counter_of(trial.counting).bet, COUNTS))


def check_unit(rules: Rules, unit: float, top: float) -> None:
    """A `min_bet` of 1 is no limit to a plan, whose money may be in any currency."""
    if rules.whole_chips and unit % 1:
        raise InvalidValueError(f"with whole_chips, a unit cannot be {unit:,g}")
    if 1 < rules.min_bet > unit:
        raise InvalidValueError(f"a unit of {unit:,g} is below the table's min_bet {rules.min_bet}")
    if rules.max_bet and unit * top > rules.max_bet:
        raise InvalidValueError(
            f"a unit of {unit:,g} makes a top bet of {unit * top:,g}, "
            f"which is over the table's max_bet {rules.max_bet}"
        )


def units_allowed(rules: Rules, chip: float, top: float) -> tuple[float, float]:
    """The least and the most that are made of such chips, and that the table takes."""
    if rules.whole_chips and chip % 1:
        raise InvalidValueError(f"with whole_chips, a chip cannot be {chip:,g}")
    least = chip * math.ceil(_chips_in(rules.min_bet, chip)) if rules.min_bet > 1 else chip
    most = chip * math.floor(_chips_in(rules.max_bet / top, chip)) if rules.max_bet else math.inf
    if most < least:
        raise InvalidValueError(
            f"the table's max_bet {rules.max_bet} stands in the way: the smallest unit, "
            f"{least:,g}, makes a top bet of {least * top:,g}. Choose a smaller spread"
        )
    return least, most


def _best_unit(plan: "Plan", finances: Finances, largest: float) -> float:
    if not clearly_wins(plan.mean):
        raise InvalidValueError(
            "this plan does not clearly win, so no unit keeps the risk of ruin down: "
            "give a unit to see what it would cost"
        )
    rules = plan.rules
    if not (finances.chip or rules.min_bet > 1 or rules.max_bet or rules.whole_chips):
        return _rounded_down(largest)
    least, most = units_allowed(rules, chip := finances.chip or 1, top_bet(plan))
    if largest < least:
        needed = plan.bankroll_needed(least, finances.risk).value
        limit = f"the table's min_bet {rules.min_bet}" if rules.min_bet > 1 else "the chip"
        raise InvalidValueError(
            f"the risk stands in the way: {limit} allows no unit below {least:,g}, and for a risk "
            f"of {100 * finances.risk:g}% that needs a bankroll of {math.ceil(needed):,}. "
            "Bring more, accept more risk, or give that unit to see its risk"
        )
    return round(min(most, chip * math.floor(largest / chip)), 9)


def _chips_in(amount: float, chip: float) -> float:
    return round(amount / chip, 9)  # As floats, 0.3 is less than three times 0.1.


def scaled(estimate: Estimate, factor: float) -> Estimate:
    return Estimate(estimate.value * factor, estimate.error * factor)


def _rounded_down(amount: float) -> float:
    """To a whole amount, or to two figures where that would give up too much."""
    places = 0 if amount >= _WHOLE_UNITS_FROM else 1 - math.floor(math.log10(amount))
    return float(math.floor(amount * 10**places) / 10**places)
