"""The options that set up the coach, and how a coach is made from them."""

import random
from pathlib import Path
from typing import Annotated

import typer

from blackjack.analysis.counting.plans import Plan
from blackjack.analysis.counting.system import counting_by
from blackjack.analysis.counting.tags import checked_tags
from blackjack.cli.options.counting import COUNT_HELP, read_tags
from blackjack.cli.progress_file import ProgressFile
from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError
from blackjack.plumbing.files import (
    check_destination,
)
from blackjack.rules import Rules
from blackjack.ui.coach.at_table import TableCoach
from blackjack.ui.coach.counts import Count
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.hints import value_table_of
from blackjack.ui.terminal.coaching import Coaching

CoachOption = Annotated[bool, typer.Option("--coach", help="Start with the coach on.")]
CountOption = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"The count to keep: {COUNT_HELP}")
]
HideCountOption = Annotated[
    bool, typer.Option("--hide-count", help="Hide the count, and ask for it now and then.")
]
PlanOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.json", help="Judge bets and index plays by this saved plan."),
]
UnitOption = Annotated[int | None, typer.Option(metavar="N", help="The plan's base bet, in chips.")]


ProgressOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.json", help="Keep progress here, not in your data folder."),
]


def read_plan(plan: Path | None, count: str | None, unit: int | None) -> Plan | None:
    if plan is not None and count is not None:
        raise InvalidValueError("--plan has a count of its own: leave out --count")
    if plan is None and unit is not None:
        raise InvalidValueError("--unit is the base bet of a plan: give --plan too")
    return None if plan is None else Plan.read(plan)


class CoachOptions:
    def __init__(
        self,
        is_on: bool,
        count: str | None,
        hides_count: bool,
        plan: Path | None,
        unit: int | None,
        progress: Path | None,
    ) -> None:
        self.plan = read_plan(plan, count, unit)
        if count is None and hides_count:
            count = "hi-lo"
        self._tags = None if count is None else checked_tags(read_tags(count))
        self._is_on, self._hides_count, self._unit = is_on or plan is not None, hides_count, unit
        self._store = ProgressFile(progress)
        if progress and (self._is_on or count):
            check_destination(progress, may_exist=True)

    def judge(self, rules: Rules) -> PlanJudge | None:
        return PlanJudge(self.plan, rules, self._unit) if self.plan else None

    def coaching(self, view: TableView) -> Coaching:
        # With a generator of its own, so that a seed deals the same cards with a coach or without.
        coach = TableCoach(random.Random())
        coach.hides_count = self._hides_count
        if judge := self.judge(view.rules):
            coach.plan, coach.count = judge, judge.count
        elif self._tags:
            coach.count = Count(counting_by(self._tags, view.rules), view.rules)
        coaching = Coaching(coach, value_table_of, self._store)
        if self._is_on:
            coaching.switch(view)
        return coaching
