"""Bets and index plays, held to a counter's saved plan."""

from dataclasses import replace

from blackjack.analysis.counting import Plan
from blackjack.analysis.counting.system import CardCounter
from blackjack.analysis.counting.true_count import COUNT_LIMIT
from blackjack.analysis.decision import Decision
from blackjack.core.action import Action
from blackjack.core.view import TableView
from blackjack.engine import BlackjackEngine
from blackjack.errors import InvalidValueError, whole_number
from blackjack.rules import Rules
from blackjack.ui.coach.counts import Count
from blackjack.ui.coach.mistakes import JudgedPlay
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of
from blackjack.ui.text.coach import Remark
from blackjack.ui.text.counting import range_of
from blackjack.ui.text.words import sentence

_MOST_UNIT = 1_000_000


class PlanJudge:
    """`unit` is the plan's base bet in chips: by default its own, or else the table's first bet."""

    def __init__(self, plan: Plan, rules: Rules, unit: int | None = None) -> None:
        if replace(plan.rules, penetration=rules.penetration) != rules:
            raise InvalidValueError(f"the plan is for {plan.rules}, and this game is {rules}")
        if unit is None:
            unit = max(1, round(plan.money.unit)) if plan.money else BlackjackEngine.INITIAL_BET
        self.unit = whole_number("the unit", unit, 1, _MOST_UNIT)
        self.count = Count(plan.counting, rules)
        self._plan, self._counter = plan, CardCounter(plan.counting)
        self._has_entered = False

    def on_bet(self, before: TableView, seat: int, bet: int) -> Remark:
        """Nobody can sit out alone, so where the plan would, one unit or less will do."""
        count = self.count.at(before)
        at_count, units = f"At {self.count.named(count)}", self._units_at(count)
        if not units:
            if bet <= self.unit:
                return Remark(True, f"Bet {bet}.")
            why = f"{at_count} your plan sits the round out."
            return Remark(False, f"Bet {self.unit} or less, not {bet}.", why)
        planned = max(1, round(units * self.unit))
        if bet == (wanted := min(planned, int(before.seats[seat].chips))):
            return Remark(True, f"Bet {bet}.")
        why = f"{at_count} your plan bets {units:g} times its unit of {self.unit}."
        return Remark(False, f"Bet {wanted}, not {bet}.", why)

    def on_shuffle(self) -> None:
        self._has_entered = False

    def on_play(self, before: TableView, judged: JudgedPlay) -> Remark | None:
        """Nothing, if the count has no say in this play. Then the chart's verdict stands."""
        decision, played, count = judged.decision, judged.played, self.count.at(before)
        plays = {each: self._play(decision, each) for each in self._turning_points(count)}
        wanted, options = plays[count], set(plays.values())
        if wanted is judged.best and (len(options) == 1 or played not in options):
            return None
        at_count, name = self.count.named(count), words.play(wanted)
        if played is wanted:
            return Remark(True, f"{sentence(name)}, by your plan.")
        text = f"{sentence(hands_of(judged.cell))} at {at_count}: {name}."
        return Remark(False, text, f"Your plan says {name} {range_of(wanted, count, plays)}.")

    def _units_at(self, count: int) -> float:
        enter_at, leave_below = self._counter.enter_at, self._counter.leave_below
        if leave_below is not None and count < leave_below:
            self._has_entered = False
        elif enter_at is None or count >= enter_at:
            self._has_entered = True
        return self._counter.bet(count) if self._has_entered else 0

    def _play(self, decision: Decision, count: int) -> Action:
        plan = self._plan
        return self._counter.choose(plan.chart, plan.rules, decision, count)

    def _turning_points(self, count: int) -> list[int]:
        indexes = (index.count for index in self._counter.indexes.values())
        return sorted({-COUNT_LIMIT, count, *indexes})
