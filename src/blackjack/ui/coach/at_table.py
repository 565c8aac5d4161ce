"""The coach at the table. It watches each move, and changes nothing in the game."""

import random
from dataclasses import dataclass, field, replace

from blackjack.analysis.chart.strategy import choose
from blackjack.analysis.decision import Decision
from blackjack.cards import CardValue
from blackjack.chips import divided
from blackjack.core.view import TableView
from blackjack.errors import IllegalActionError
from blackjack.events import Action, BetPlaced, Shuffled
from blackjack.ui.betting import has_betting
from blackjack.ui.coach.chart_panel import PlanAt, plans_advice
from blackjack.ui.coach.counts import Count, read_count
from blackjack.ui.coach.mistakes import judge, lost_to_rounding
from blackjack.ui.coach.moves import Move, unseen_at_the_end
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import Ledger, Progress
from blackjack.ui.coach.remarks import (
    Remark,
    hint_with_values,
    house_edge,
    ledger_lines,
    remark_on,
    remark_on_count,
    skill_lines,
)
from blackjack.ui.coach.value_table import ValueSource, ValueTable
from blackjack.ui.screen import Hint
from blackjack.ui.text import words

ROUNDS_BETWEEN_QUESTIONS = (3, 7)


@dataclass(frozen=True)
class CoachPanel:
    remarks: tuple[Remark, ...]
    """This round's mistakes, and then the latest remark if that is not one."""
    accuracy: str
    edge: str
    ledger: tuple[tuple[str, str], ...]
    """The result and its parts, each with its name."""
    skills: tuple[tuple[str, str], ...]
    count: str
    question: str


@dataclass
class Memory:
    """All that the coach carries from one move to the next."""

    rounds_to_question: int
    remarks: list[Remark] = field(default_factory=list)
    unseen_at_the_end: dict[CardValue, int] | None = None
    """If the last move finished a shoe."""


class TableCoach:
    """`value_table` is `None` while plays are not coached, which leaves the count."""

    def __init__(self, rng: random.Random) -> None:
        self.value_table: ValueTable | None = None
        self.count: Count | None = None
        self.plan: PlanJudge | None = None
        self.hides_count = False
        self._rng = rng
        self.memory = Memory(rng.randint(*ROUNDS_BETWEEN_QUESTIONS))

    def use(self, value_table: ValueTable | None) -> None:
        """Switch the coaching of plays on or off. What was said before is then out of date."""
        if value_table is not self.value_table:
            self.value_table, self.memory.remarks = value_table, []

    def hide_count(self, hides: bool) -> None:
        if hides and self.plan and not self.hides_count:
            self.memory.remarks = []  # They may name the count.
        self.hides_count = hides

    def watch(self, move: Move, progress: Progress) -> None:
        if self.plan:
            self.plan.hides_count = self.hides_count
        self.memory.unseen_at_the_end = unseen_at_the_end(move)
        if move.is_leaving:
            self.memory.remarks = []
            if self.plan:
                self._note_bets(self.plan, self.plan.on_leaving(move.before), move, progress)
            return
        if move.action is None:
            self._begin_round(move, progress)
        elif self.value_table:
            self._judge_play(self.value_table, move.before, move.action, progress)
        if move.after.turn is None:
            self._end_round(move, progress)
        elif self.value_table:  # Fetch the next decision's values while the player thinks.
            self.value_table.values(Decision.at(move.after))

    def answer(self, typed: str, view: TableView, progress: Progress) -> None:
        """Take the player's running count."""
        if not (self.count and self.is_asking(view)):
            raise IllegalActionError("the coach has not asked for the count")
        remark = remark_on_count(
            "running", read_count(typed), self.count.running(self._as_counted(view))
        )
        progress.skills["table"].add(remark.is_right)
        self._say(remark)
        self.memory.rounds_to_question = self._rng.randint(*ROUNDS_BETWEEN_QUESTIONS)

    def hint(self, view: TableView, value_source: ValueSource) -> Hint | None:
        """The play that is being judged. With none, the table's own hint will do.

        That one goes by every card seen, so it would give a hidden count away.
        """
        is_hidden = self.hides_count and self.count is not None
        if not (self.value_table or is_hidden):
            return None
        value_table, decision = self.value_table or value_source(view.rules), Decision.at(view)
        best = choose(value_table.chart, value_table.rules, decision)
        if (plan := self.plan_at(view)) and {*plan.judge.plays(decision).values()} != {best}:
            advice = plans_advice(plan.judge, decision, plan.at)
            if plan.at is None:
                return Hint(f"Your plan: {advice}.")
            at = plan.judge.count.named(plan.at)
            return Hint(f"This is {at}. Your plan: {advice}.", plan.judge.play(decision, plan.at))
        text = f"The chart's play: {words.play(best)}."
        if (judged := judge(value_table, decision, best)) is None:
            return Hint(text, best) if is_hidden else None
        if judged.values[best] < max(judged.values.values()):
            text += " For these very cards, a play with a higher value is right too."
        return hint_with_values(text, best, judged.values, view.rules, ", off a fresh shoe")

    def panel(self, view: TableView, progress: Progress) -> CoachPanel:
        ledger = progress.seen_in(view.rules).table
        return CoachPanel(
            remarks=tuple(self.memory.remarks),
            accuracy=words.accuracy(ledger.right, ledger.asked) if self.value_table else "",
            edge=house_edge(self.value_table) if self.value_table else "",
            ledger=ledger_lines(ledger) if self.value_table and ledger.rounds else (),
            skills=skill_lines(progress),
            count=self._count_line(view),
            question=self._question(view),
        )

    def plan_at(self, view: TableView) -> PlanAt | None:
        """For the chart, which shows the strategy that is being judged."""
        if not (self.plan and self.value_table):
            return None
        return PlanAt(self.plan, None if self.hides_count else self.plan.counting.count(view))

    def is_asking(self, view: TableView) -> bool:
        is_due = self.memory.rounds_to_question <= 0 and view.turn is None
        return is_due and self.hides_count and self.count is not None

    def _question(self, view: TableView) -> str:
        return f"{self.count.title}: running count?" if self.count and self.is_asking(view) else ""

    def _as_counted(self, view: TableView) -> TableView:
        """Until the next deal, the player's count is still that of the shoe which has ended."""
        unseen = self.memory.unseen_at_the_end
        return replace(view, unseen=unseen) if view.shuffle_due and unseen else view

    def _count_line(self, view: TableView) -> str:
        if self.count is None:
            return ""
        shown = "" if self.hides_count else self.count.shown(self._as_counted(view))
        if view.shuffle_due and view.dealer.cards:
            return f"{shown}. A shuffle comes next" if shown else "A shuffle comes next"
        return shown

    def _begin_round(self, move: Move, progress: Progress) -> None:
        self.memory.remarks = []
        if self.memory.rounds_to_question <= 0:  # To deal is to pass the question over.
            self.memory.rounds_to_question = self._rng.randint(*ROUNDS_BETWEEN_QUESTIONS)
        if not self.plan:
            return
        if Shuffled() in move.events:  # The player may have bet without knowing of it.
            self.plan.on_shuffle()
            return
        self._note_bets(self.plan, self.plan.on_deal(move.before, _bets(move)), move, progress)

    def _note_bets(
        self, plan: PlanJudge, remarks: list[Remark], move: Move, progress: Progress
    ) -> None:
        name = plan.bet_named(plan.counting.count(move.before))
        for remark in remarks if self.value_table else ():
            progress.note_planned("bets", move.before.rules, [name], remark.is_right)
            self._say(remark)

    def _end_round(self, move: Move, progress: Progress) -> None:
        if self.value_table:
            _add_round(self.value_table, move, progress.kept_for(self.value_table.rules).table)
        if self.count and self.hides_count:
            self.memory.rounds_to_question -= 1

    def _judge_play(
        self, value_table: ValueTable, before: TableView, action: Action, progress: Progress
    ) -> None:
        if (judged := judge(value_table, Decision.at(before), action)) is None:
            return
        game = progress.kept_for(value_table.rules)
        if self.plan and (remark := self.plan.on_play(self.plan.counting.count(before), judged)):
            names = self.plan.indexes_of(judged.decision)
            progress.note_planned("indexes", value_table.rules, names, remark.is_right)
        else:
            hand = judged.decision.hand
            first_bet = divided(hand.stake + hand.free_stake, 2 if hand.is_doubled else 1)
            stake = first_bet if has_betting(value_table.rules) else None
            remark = remark_on(value_table, judged, stake)
            game.note(judged)
            game.table.cost += judged.cost * (stake or 1)
        game.table.add(remark.is_right)
        self._say(remark)

    def _say(self, remark: Remark) -> None:
        mistakes = (each for each in self.memory.remarks if not each.is_right)
        self.memory.remarks = [*mistakes, remark]


def _add_round(value_table: ValueTable, move: Move, ledger: Ledger) -> None:
    ledger.rounds += 1
    for bet in _bets(move):
        per_unit = 1 if has_betting(value_table.rules) else bet.amount
        seat = move.after.seats[bet.seat]
        on_the_side = sum(each.net or 0 for each in seat.side_bets)  # No play changes those.
        ledger.net += float((seat.net - on_the_side) / per_unit)
        rounding = lost_to_rounding(move.events, move.after, bet.seat)
        ledger.expected += (value_table.chart_return * bet.amount - rounding) / per_unit


def _bets(move: Move) -> list[BetPlaced]:
    return [event for event in move.events if isinstance(event, BetPlaced)]
