"""A plan in money: the unit that a bankroll can carry, and what it then wins and risks."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from blackjack.analysis import risk as formulas
from blackjack.analysis.counting.system import Counting, counter_of
from blackjack.analysis.estimate import Estimate
from blackjack.analysis.exact_bets import bet_step
from blackjack.analysis.risk import implied, positive
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

USUAL_BANKROLL = 1000
"""In units, where none is given."""
_WHOLE_UNITS_FROM = 5


class Finances(NamedTuple):
    """What the player brings to a plan. The fields are the arguments of `Plan.with_bankroll`."""

    bankroll: float
    risk: float = 0.05
    unit: float | None = None
    rounds_per_hour: float | None = None
    trip_hours: float = 20
    trip_bankroll: float | None = None
    chip: float | None = None

    def checked(self) -> "Finances":
        """Itself, if the amounts are positive and go together. Otherwise `InvalidValueError`."""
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


class Unpriced(NamedTuple):
    """What a plan was saved with, where that gives no figures in money."""

    finances: Finances
    why: str


def unit_step(rules: Rules, counting: Counting) -> int:
    """Under `whole_chips`, only multiples of this unit have every bet paid as it is priced."""
    if not rules.whole_chips:
        return 1
    counter = counter_of(counting)
    step = bet_step(rules, insures=counter.ever_insures)
    return math.lcm(*((step / Fraction(str(bet))).numerator for bet in counter.bets))


def check_spread(rules: Rules, counting: Counting) -> None:
    bets, step = counter_of(counting).bets, unit_step(rules, counting)
    least, most = bets[0], bets[-1]
    unit = rules.min_bet / least
    if rules.whole_chips:
        unit = step * math.ceil(_chips_in(unit, step))
    if rules.max_bet and round(unit * most, 9) > rules.max_bet:
        rounding = f": with whole_chips, the base bet must be a multiple of {step}" * (step > 1)
        raise InvalidValueError(
            f"bets from {least:g} to {most:g} base bets do not fit between the "
            f"min_bet {rules.min_bet} and the max_bet {rules.max_bet}{rounding}"
        )


def clearly_wins(mean: Estimate) -> bool:
    return mean.value > 2 * mean.error


def in_money(
    finances: Finances,
    rules: Rules,
    counting: Counting,
    *,
    mean: Estimate,
    stdev: Estimate,
    average_bet: Estimate,
    usual_pace: float,
) -> Money:
    """The three figures are those of a round, in base bets."""
    bankroll, risk, unit, rounds_per_hour, trip_hours, trip_bankroll, chip = finances.checked()
    rounds_per_hour = rounds_per_hour or usual_pace
    largest = implied(formulas.largest_unit, mean, stdev, bankroll, risk)
    if unit is None and not clearly_wins(mean):
        raise InvalidValueError(
            "this plan does not clearly win, so no unit keeps the risk of ruin down: "
            "give a unit to see what it would cost"
        )
    unit = unit or _best_unit(rules, counting, finances, largest.value)
    check_unit(rules, counting, unit)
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
        chip=chip and float(chip),
    )


def top_bet(counting: Counting) -> float:
    return counter_of(counting).bets[-1]


def check_paid_as_priced(rules: Rules, counting: Counting, unit: float) -> None:
    if rules.whole_chips and unit % (step := unit_step(rules, counting)):
        raise InvalidValueError(
            f"with whole_chips, a unit of {unit:,g} would have its bets or their payouts "
            f"rounded: the unit must be a multiple of {step}"
        )


def check_unit(rules: Rules, counting: Counting, unit: float) -> None:
    """A `min_bet` of 1 is no limit to a plan, whose money may be in any currency."""
    check_paid_as_priced(rules, counting, unit)
    bets = [round(unit * bet, 9) for bet in counter_of(counting).bets]
    if 1 < rules.min_bet > bets[0]:
        raise InvalidValueError(
            f"a unit of {unit:,g} makes a bet of {bets[0]:,g}, "
            f"which is below the table's min_bet {rules.min_bet}"
        )
    if rules.max_bet and bets[-1] > rules.max_bet:
        raise InvalidValueError(
            f"a unit of {unit:,g} makes a top bet of {bets[-1]:,g}, "
            f"which is over the table's max_bet {rules.max_bet}"
        )


def chip_in_use(rules: Rules, counting: Counting, chip: float | None) -> float:
    """What the unit is a multiple of, for the player's chips and the table's."""
    if not rules.whole_chips:
        return chip or 1
    if chip and chip % 1:
        raise InvalidValueError(f"with whole_chips, a chip cannot be {chip:,g}")
    return math.lcm(int(chip or 1), unit_step(rules, counting))


def units_allowed(rules: Rules, counting: Counting, chip: float | None) -> tuple[float, float]:
    """The least and the most that are made of such chips, and that the table takes."""
    chip, top = chip_in_use(rules, counting, chip), top_bet(counting)
    least = chip * math.ceil(_chips_in(rules.min_bet, chip)) if rules.min_bet > 1 else chip
    most = chip * math.floor(_chips_in(rules.max_bet / top, chip)) if rules.max_bet else math.inf
    if most < least:
        raise InvalidValueError(
            f"the table's max_bet {rules.max_bet} stands in the way: the smallest unit, "
            f"{least:,g}, makes a top bet of {least * top:,g}. Choose a smaller spread"
        )
    return least, most


def _best_unit(rules: Rules, counting: Counting, finances: Finances, largest: float) -> float:
    if not (finances.chip or rules.min_bet > 1 or rules.max_bet or rules.whole_chips):
        return _rounded_down(largest)
    chip = chip_in_use(rules, counting, finances.chip)
    least, most = units_allowed(rules, counting, chip)
    if largest < least:
        needed = finances.bankroll * least / largest
        limit = "whole_chips" if rules.whole_chips and not finances.chip else "the chip"
        limit = f"the table's min_bet {rules.min_bet}" if rules.min_bet > 1 else limit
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
