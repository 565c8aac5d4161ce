"""A counter's plan, with the figures from its trial, and its stored form."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from typing import Any

from blackjack.analysis import risk as formulas
from blackjack.analysis.chart.reading import read_cells
from blackjack.analysis.chart.strategy import Chart, as_rows
from blackjack.analysis.counting.index_plays import IndexPlay, read_play
from blackjack.analysis.counting.money import (
    Finances,
    Money,
    Unpriced,
    check_paid_as_priced,
    check_unit,
    in_money,
    scaled,
)
from blackjack.analysis.counting.system import COUNT_LIMIT, MAX_BET, Counting, counter_of
from blackjack.analysis.counting.tags import imbalance, name_of, number_within
from blackjack.analysis.estimate import CountRow, Estimate, plain_estimate
from blackjack.errors import InvalidValueError, errors_at, unknown, whole_number
from blackjack.plumbing.files import checked_path, read_text
from blackjack.plumbing.frozen import FrozenDict
from blackjack.rules import Rules, changed
from blackjack.storage.formats import PLAN, named_rules, stored_rules

ABOUT_BETS = ("min_bet", "max_bet", "whole_chips", "side_bets")
"""These rules change no play, and no figure that is in units."""

_MEASURED = ("mean", "stdev", "average_bet", "share_played")
_OPTIONAL = ("average_spots", "rounds_per_shoe")
_MAY_BE_MISSING = dict.fromkeys((*_OPTIONAL, "checksum", "may_leave", "is_named"))
_CORRELATIONS = ("betting_correlation", "insurance_correlation")
_LEAST = {"spread": 1, "others": 0, "spots": 1, "seed": 0}
_LARGEST_FIGURE = 10**12

Fields = dict[str, Any]


MAX_SPREAD = 1000
EDITED = "the plan was edited after it was tried, so its figures no longer hold"
_USUAL_PACE = 100
_UNKNOWN = Estimate(math.nan, math.nan)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """How a way of counting did on rounds that had no part in choosing it.

    Amounts are in base bets, and "per round" includes the rounds sat out.
    """

    rules: Rules
    counting: Counting
    rounds: int
    trial_seed: int
    """With this seed, `simulate` plays a plan's own rounds again. Its comparisons share them."""
    mean: Estimate
    stdev: Estimate
    average_bet: Estimate
    """Of the rounds with a bet, on each spot."""
    share_played: Estimate
    average_spots: float | None = None
    rounds_per_shoe: float | None = None
    """With the cost of any leaving. A plan that was saved without these two has `None`."""
    checksum: str | None = field(default=None, compare=False)
    """A digest of the rules and the counting that were measured. If either is then changed, it
    no longer matches, and the figures are dropped."""

    def __post_init__(self) -> None:
        if self.checksum is None:
            self._set(checksum=self._checksum())
        elif self.checksum != self._checksum():
            self._set(mean=_UNKNOWN, stdev=_UNKNOWN, average_bet=_UNKNOWN, share_played=_UNKNOWN)
            self._set(average_spots=None, rounds_per_shoe=None)

    def _checksum(self) -> str:
        return checksum(self.rules, self.counting)

    def _set(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    @property
    def has_figures(self) -> bool:
        """Not after an edit to what is played. Each estimate is then NaN."""
        return not math.isnan(self.mean.value)

    @property
    def win_per_shoe(self) -> Estimate | None:
        """From one shuffle to the next, or until the counter leaves."""
        return None if self.rounds_per_shoe is None else scaled(self.mean, self.rounds_per_shoe)

    @property
    def score(self) -> Estimate:
        """A million times `mean * abs(mean) / variance`, by which counters compare games."""
        return formulas.implied(formulas.score, self.mean, self.stdev)

    @property
    def n0(self) -> Estimate:
        """The rounds until the expected win is one standard deviation, or else infinity."""
        return formulas.implied(formulas.n0, self.mean, self.stdev)


@dataclass(frozen=True, kw_only=True)
class Plan(Trial):
    """Get one from `plan(rules)` or `Plan.read(path)`. `simulate` plays its `counting`."""

    chart: Chart
    spread: int
    others: int
    spots: int
    """It is 1 where the counting's own `spots` decide."""
    may_leave: bool = False
    """Whether leaving a shoe was among the choices. The counting says whether it was chosen."""
    seed: int
    """With this seed, `plan` finds the same plan again."""
    index_plays: tuple[IndexPlay, ...]
    """Those of `counting`, the most valuable first."""
    betting_correlation: float
    insurance_correlation: float
    by_count: Mapping[int, CountRow]
    """The counts at which a thousand of the trial's rounds began, or more."""
    comparisons: tuple[Trial, ...] = ()
    """The same index plays at other penetrations, each with its own best bets."""
    money: Money | None = None
    unpriced: Unpriced | None = None
    """In place of `money`, where what was saved of it gives no figures."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.has_figures:
            self._set(money=None, unpriced=self.finances and Unpriced(self.finances, EDITED))
            self._set(betting_correlation=math.nan, insurance_correlation=math.nan)
            self._set(index_plays=(), by_count={}, comparisons=())
        if self.money and (finances := self.finances):
            try:
                check_unit(self.rules, self.counting, self.money.unit)
            except InvalidValueError as error:
                self._set(money=None, unpriced=Unpriced(finances, str(error)))
        limits = {name: getattr(self.rules, name) for name in ("name", *ABOUT_BETS)}
        others = (replace(each, rules=replace(each.rules, **limits)) for each in self.comparisons)
        self._set(comparisons=tuple(each for each in others if each.has_figures))
        self._set(by_count=FrozenDict(self.by_count))

    def _checksum(self) -> str:
        listed = {each.play: each.index for each in self.index_plays}
        more = as_rows(self.chart), self.spread, self.others, self.spots, listed
        return checksum(self.rules, self.counting, *more)

    def _check_has_figures(self) -> None:
        if not self.has_figures:
            raise InvalidValueError(f"{EDITED}: simulate it to measure them again")

    @property
    def finances(self) -> Finances | None:
        """The bankroll, the unit and so on, whether or not they have figures."""
        if self.money:
            return Finances(*(getattr(self.money, name) for name in Finances._fields))
        return self.unpriced.finances if self.unpriced else None

    @property
    def rounds_per_hour(self) -> float:
        """That of its money. Or else 100 with one spot, and fewer as more hands are dealt."""
        if (finances := self.finances) and finances.rounds_per_hour:
            return finances.rounds_per_hour
        hands = self.others + (self.average_spots or self.spots) + 1
        return _USUAL_PACE * (self.others + 2) / hands

    def with_bankroll(
        self,
        bankroll: float,
        *,
        risk: float = 0.05,
        unit: float | None = None,
        rounds_per_hour: float | None = None,
        trip_hours: float = 20,
        trip_bankroll: float | None = None,
        chip: float | None = None,
    ) -> "Plan":
        """This plan with its `money`, for a bankroll in money and an accepted risk of ruin.

        Unless you give a unit, it is the largest multiple of `chip` that keeps to the risk and to
        the table's limits, and has every bet paid with nothing rounded. A trip takes a quarter of
        the bankroll, unless you say how much.
        """
        self._check_has_figures()
        finances = Finances(bankroll, risk, unit, rounds_per_hour, trip_hours, trip_bankroll, chip)
        money = in_money(
            finances,
            self.rules,
            self.counting,
            mean=self.mean,
            stdev=self.stdev,
            average_bet=self.average_bet,
            usual_pace=self.rounds_per_hour,
        )
        return replace(self, money=money, unpriced=None)

    def bankroll_needed(
        self, unit: float, risk: float = 0.05, *, hours: float | None = None
    ) -> Estimate:
        """The money that this unit needs for this risk of ruin: for ever, or for so many hours."""
        self._check_has_figures()
        Finances(1, risk, formulas.positive("unit", unit)).checked()
        check_paid_as_priced(self.rules, self.counting, unit)
        if hours is None:
            units = formulas.implied(formulas.bankroll_for, self.mean, self.stdev, risk)
        else:
            rounds = formulas.positive("hours", hours) * self.rounds_per_hour
            units = formulas.implied(
                formulas.trip_bankroll_for, self.mean, self.stdev, risk, rounds
            )
        return scaled(units, unit)

    def to_json(self) -> str:
        """The plan as versioned JSON, which every later release will open."""
        return PLAN.write(_plain_plan(self)) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Plan":
        """The plan that `to_json` wrote. A damaged one raises `InvalidValueError`."""
        read = _read_fields(text)
        comparisons, finances = read.pop("comparisons"), read.pop("money")
        found = cls(**read, comparisons=tuple(Trial(**each) for each in comparisons))
        if finances is None:
            return found
        try:
            return found.with_bankroll(**finances._asdict())
        except InvalidValueError as error:
            return replace(found, unpriced=Unpriced(finances, str(error)))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Plan":
        """Load a file that holds `to_json()`, as `blackjack plan -o plan.json` writes it."""
        text = read_text(checked_path(path, "a plan is"))
        with errors_at(path):
            return cls.from_json(text)

    def __repr__(self) -> str:
        if not self.has_figures:
            return f"<Plan for {self.rules}: edited>"
        return f"<Plan for {self.rules}: SCORE {self.score.value:.1f} +/- {self.score.error:.1f}>"


def _plain_plan(plan: Plan) -> Fields:
    money = plan.money and {
        name: plain_estimate(value) if isinstance(value, Estimate) else value
        for name, value in vars(plan.money).items()
    }
    return {
        **_plain_trial(plan),
        "is_named": plan.rules.name is not None,
        **{name: getattr(plan, name) for name in (*_LEAST, "may_leave")},
        **{name: getattr(plan, name) if plan.has_figures else None for name in _CORRELATIONS},
        "money": money,
        "unpriced": plan.unpriced
        and {**plan.unpriced.finances._asdict(), "why": plan.unpriced.why},
        "index_plays": [asdict(each) for each in plan.index_plays],
        "by_count": [
            {"count": at, "bet": bet, "frequency": plain_estimate(often), "mean": plain_estimate(m)}
            for at, (bet, often, m) in plan.by_count.items()
        ],
        "comparisons": [_plain_trial(each) for each in plan.comparisons],
        "chart": as_rows(plan.chart),
    }


def plain_counting(counting: Counting) -> Fields:
    numbers = {
        "tags": {str(card): float(tag) for card, tag in counting.tags.items()},
        "ramp": {str(count): float(bet) for count, bet in sorted(counting.ramp.items())},
        "spots": {str(count): hands for count, hands in sorted(counting.spots.items())},
    }
    plain: Fields = json.loads(json.dumps(asdict(counting) | numbers, default=_builtin))
    return {"name": name_of(counting.tags), **plain}


def checksum(rules: Rules, counting: Counting, *more: object) -> str:
    """Of what was played, however a file spells it. Stored plans need it never to change."""
    plain = rules.as_dict()
    of_play = {name: plain[name] for name in changed(rules) if name not in ("name", *ABOUT_BETS)}
    played = [of_play, _unnamed(plain_counting(counting)), *more]
    same_numbers = json.loads(json.dumps(played, default=_builtin), parse_int=float)
    return hashlib.sha256(json.dumps(same_numbers, sort_keys=True).encode()).hexdigest()


def _builtin(number: Any) -> float:
    return int(number) if number == int(number) else float(number)


def _plain_trial(trial: Trial) -> Fields:
    return {
        "rules": named_rules(trial.rules),
        "counting": plain_counting(trial.counting),
        "checksum": trial.checksum,
        "rounds": trial.rounds,
        "trial_seed": trial.trial_seed,
        **{name: plain_estimate(getattr(trial, name)) for name in ("score", "n0", *_MEASURED)},
        **{name: getattr(trial, name) for name in _OPTIONAL},
    }


def _read_fields(text: str) -> Fields:
    """The plan's fields. Its comparisons are fields too, and its money is just the `Finances`."""
    written, version = PLAN.read(text)
    document, plan = _MAY_BE_MISSING | written, {}
    if document.get("unpriced") and not document.get("money"):
        document["money"] = document["unpriced"]
    for name, read in (_TRIAL_READERS | _PLAN_READERS).items():
        with PLAN.refusing_damage(name):
            plan[name] = read(document[name])
    if document["is_named"]:  # Otherwise what its rules have under "name" only describes them.
        with PLAN.refusing_damage("rules"):
            plan["rules"] = replace(plan["rules"], name=written["rules"]["name"])
    return _from_version_1(plan) if version == 1 else plan


def _from_version_1(plan: Fields) -> Fields:
    """Its true count was the running count from 0 over the decks left, whatever the tags.

    It named a cost of leaving only where leaving was among the choices. It had no checksum, but
    its figures name the bets and the indexes that they are for.
    """
    plan["may_leave"] = bool(plan["counting"].leave_cost)
    for trial in (plan, *plan["comparisons"]):
        counting, trial["checksum"] = trial["counting"], None
        is_default = not counting.running_count and counting.starting_count is None
        if is_default and imbalance(counting.tags, trial["rules"]):
            trial["counting"] = replace(counting, starting_count=0)
    counter, listed = counter_of(plan["counting"]), plan["index_plays"]
    has_its_bets = all(counter.bet(at) == row.bet for at, row in plan["by_count"].items())
    if not has_its_bets or plan["counting"].indexes != {each.play: each.index for each in listed}:
        plan["checksum"] = ""
    return plan


def _unnamed(members: Fields) -> Fields:
    return {name: value for name, value in members.items() if name != "name"}


def _counting(members: Fields) -> Counting:
    known = [field.name for field in fields(Counting)]
    for name in members:
        if name not in known:
            raise unknown("part of a counting", name, known)
    for name in {"ramp", "spots"} & {"ramp", *members}:
        by_count = {int(count): each for count, each in members[name].items()}
        if len(by_count) < len(members[name]):
            raise InvalidValueError(f"{name} gives one count twice")
        members[name] = by_count
    members.setdefault("leave_cost", 0)  # So it was by default, when plans left it out.
    return Counting(**members)


def _index_play(members: Fields) -> IndexPlay:
    read_play(members["play"])
    worth = number_within("a play's worth", members["worth"], -MAX_BET, MAX_BET)
    return IndexPlay(play=members["play"], index=_count(members["index"]), worth=worth)


def _count(count: object) -> int:
    return whole_number("a count", count, -COUNT_LIMIT, COUNT_LIMIT)


def _estimate(members: Fields) -> Estimate:
    value, error = (
        math.nan if n is None else number_within("a figure", n, -_LARGEST_FIGURE, _LARGEST_FIGURE)
        for n in (members["value"], members["error"])
    )
    return Estimate(value, error)


def _by_count(rows: list[Fields]) -> dict[int, CountRow]:
    return {
        _count(row["count"]): CountRow(
            number_within("a bet", row["bet"], 0, MAX_BET),
            _estimate(row["frequency"]),
            _estimate(row["mean"]),
        )
        for row in rows
    }


def _comparisons(trials: list[Fields]) -> list[Fields]:
    whole = (_MAY_BE_MISSING | each for each in trials)
    return [{name: read(each[name]) for name, read in _TRIAL_READERS.items()} for each in whole]


def _money(members: Fields | None) -> Finances | None:
    if members is None:
        return None
    members = {"chip": None} | members
    return Finances(*(members[name] for name in Finances._fields)).checked()


def _correlation(name: str, figure: object) -> float:
    return math.nan if figure is None else number_within(name, figure, -1, 1)


def _optional_figure(name: str, figure: object) -> float | None:
    return None if figure is None else number_within(name, figure, 0.5, _LARGEST_FIGURE)


_TRIAL_READERS: dict[str, Callable[[Any], Any]] = {
    "rules": lambda members: stored_rules(_unnamed(members)),
    "counting": lambda members: _counting(_unnamed(members)),
    "checksum": lambda text: str(text or ""),  # One that is missing matches nothing.
    "rounds": partial(whole_number, "rounds", least=1),
    "trial_seed": partial(whole_number, "trial_seed", least=0),
    **dict.fromkeys(_MEASURED, _estimate),
    **{name: partial(_optional_figure, name) for name in _OPTIONAL},
}
_PLAN_READERS: dict[str, Callable[[Any], Any]] = {
    **{name: partial(whole_number, name, least=least) for name, least in _LEAST.items()},
    **{name: partial(_correlation, name) for name in _CORRELATIONS},
    "may_leave": bool,
    "chart": lambda rows: Chart(read_cells(json.dumps({"chart": rows}))),
    "index_plays": lambda plays: tuple(map(_index_play, plays)),
    "by_count": _by_count,
    "comparisons": _comparisons,
    "money": _money,
}
