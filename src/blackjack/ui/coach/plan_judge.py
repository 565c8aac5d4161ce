"""Bets and index plays, held to a counter's saved plan."""

from dataclasses import replace

from blackjack.analysis.counting.index_plays import INSURANCE, play_name
from blackjack.analysis.counting.money import USUAL_BANKROLL, check_paid_as_priced, unit_step
from blackjack.analysis.counting.plans import ABOUT_BETS, Plan
from blackjack.analysis.counting.system import COUNT_LIMIT, cells_for_indexes, counter_of
from blackjack.analysis.decision import Decision
from blackjack.analysis.exact_bets import bet_step, exact_bets
from blackjack.chips import Chips
from blackjack.core.view import TableView
from blackjack.engine import BlackjackEngine
from blackjack.errors import InvalidValueError, whole_number
from blackjack.events import Action, BetPlaced
from blackjack.rules import Rules
from blackjack.ui.coach.counts import Count
from blackjack.ui.coach.mistakes import JudgedPlay
from blackjack.ui.coach.remarks import Remark
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of
from blackjack.ui.text.counting import range_of, stretch_in_words, stretches_of_play
from blackjack.ui.text.words import sentence

_MOST_UNIT = 1_000_000
_MAY_DIFFER = ("name", "penetration", *ABOUT_BETS)


class PlanJudge:
    """`unit` is the plan's base bet in chips: by default its own, or else the table's first bet."""

    def __init__(self, plan: Plan, rules: Rules, unit: int | None = None) -> None:
        its, ours = plan.rules.as_dict(), rules.as_dict()
        if differing := [n for n in ours if n not in _MAY_DIFFER and its[n] != ours[n]]:
            raise InvalidValueError(
                f"the plan is for {plan.rules}, and this game is {rules}: they differ in "
                f"{', '.join(differing)}. Play by the plan's rules, or make a plan for these"
            )
        self._counter = counter_of(plan.counting)
        step = bet_step(rules, insures=self._counter.ever_insures)
        self._least, self._most = exact_bets(rules, step)
        if self._least > self._most:
            raise InvalidValueError(
                f"with whole_chips the plan bets multiples of {step}, and the limits allow none"
            )
        self.unit = whole_number(
            "the unit", _usual_unit(plan, rules) if unit is None else unit, 1, _MOST_UNIT
        )
        check_paid_as_priced(rules, plan.counting, self.unit)
        self.plan, self.counting, self._rules = plan, plan.counting, rules
        self.count = Count(plan.counting, rules)
        self.hides_count = False
        self.indexes = {
            f"{play_name(play, index)} {index.count}": (play, index)
            for play, index in self._counter.indexes.items()
        }
        """By the names under which progress is kept."""
        self._stretches = stretches_of_play(plan.counting)
        self.has_entered: bool
        self.on_shuffle()

    @property
    def bankroll(self) -> int:
        """In chips: the plan's own, if it has one that covers its top bet."""
        own = self.plan.finances and int(self.plan.finances.bankroll)
        return (
            own
            if own and own >= self.chips_for(self._counter.bets[-1])
            else USUAL_BANKROLL * self.unit
        )

    def chips_for(self, units: float) -> int:
        """The nearest bet that the table takes, and pays with nothing rounded."""
        return int(min(max(self._least, round(units * self.unit)), self._most))

    def on_deal(self, before: TableView, bets: list[BetPlaced]) -> list[Remark]:
        counting, entered, at = self.counting, self.has_entered, self.counting.count(before)
        if counting.enter_at is None or at >= counting.enter_at:
            self.has_entered = True
        if counting.leaves(before, entered=entered):
            why = self._why_bet(at, None)
            return [Remark(False, "You stayed when a fresh shoe was due.", why)]
        units = counting.bet(before, entered=entered)
        remarks = [
            self._on_bet(at, bet.amount, units, before.seats[bet.seat].chips) for bet in bets
        ]
        if units and (counting.spots or self.plan.spots > 1):
            return self._on_spots(before, remarks)
        return remarks

    def on_leaving(self, before: TableView) -> list[Remark]:
        if self.counting.leaves(before, entered=self.has_entered):
            return [Remark(True, "A fresh shoe, by your plan.")]
        if before.shuffle_due:
            return []
        why = f"{self._at(before)} your plan plays on."
        return [Remark(False, "You left that shoe too soon.", why)]

    def on_shuffle(self) -> None:
        enter_at = self.counting.enter_at
        self.has_entered = enter_at is None or self.count.first_count >= enter_at

    def on_bet(self, count: int, bet: int) -> Remark:
        """Away from the table, where a bet of 0 sits out or leaves."""
        _, units = self._stretch_at(count)
        if not units:
            instead = "Leave" if units is None else "Sit out"
            return Remark(not bet, f"{instead}, and do not bet {bet}." if bet else f"{instead}.")
        return self._on_bet(count, bet, units, self._most)

    def why_bet(self, count: int) -> str:
        _, units = self._stretch_at(count)
        return self._why_bet(count, units)

    def bet_named(self, count: int) -> str:
        """The name under which progress is kept for the bet at this count."""
        counts, units = self._stretch_at(count)
        return f"{'leave' if units is None else f'bet {units:g}'} at {stretch_in_words(counts)}"

    def on_play(self, count: int, judged: JudgedPlay) -> Remark | None:
        """Nothing, if the count has no say in this play. Then the chart's verdict stands."""
        played, plays = judged.played, self.plays(judged.decision, count)
        wanted, options = plays[count], set(plays.values())
        if wanted is judged.best and (len(options) == 1 or played not in options):
            return None
        if played is wanted:
            return Remark(True, f"{sentence(words.play(wanted))}, by your plan.")
        return Remark(False, *self.explained(count, judged))

    def explained(self, count: int, judged: JudgedPlay) -> tuple[str, str]:
        """The plan's play of this hand, and the counts at which it is made."""
        plays = self.plays(judged.decision, count)
        name = words.play(plays[count])
        text = f"{sentence(hands_of(judged.cell))} at {self._named(count)}: {name}."
        return text, f"Your plan says {name} {range_of(plays[count], count, plays)}."

    def indexes_of(self, decision: Decision) -> list[str]:
        """The names of those at whose counts the play of this hand changes."""
        cells = cells_for_indexes(decision)
        return [
            name
            for name, (play, index) in self.indexes.items()
            if (play == INSURANCE if decision.is_insurance else play.cell in cells)
            and [self.play(decision, index.count - n) for n in (0, 1)].count(play.action) == 1
        ]

    def plays(self, decision: Decision, count: int = 0) -> dict[int, Action]:
        """At this count, and at each one where an index turns."""
        turns = (index.count for index in self._counter.indexes.values())
        return {each: self.play(decision, each) for each in sorted({-COUNT_LIMIT, count, *turns})}

    def play(self, decision: Decision, count: int) -> Action:
        return self._counter.choose(self.plan.chart, self._rules, decision, count)

    def _stretch_at(self, count: int) -> tuple[range, float | None]:
        return next((counts, units) for counts, units, _ in self._stretches if count in counts)

    def _on_bet(self, count: int, bet: int, units: float, chips: Chips | float) -> Remark:
        """Nobody can sit out alone, so where the plan would, one unit or less will do."""
        wanted = int(min(self.chips_for(units), chips)) if units else self.chips_for(1)
        if bet == wanted or (bet < wanted and not units):
            return Remark(True, f"Bet {bet}.")
        text = f"Bet {wanted}{'' if units else ' or less'}, not {bet}."
        return Remark(False, text, self._why_bet(count, units))

    def _why_bet(self, count: int, units: float | None) -> str:
        does = "leaves" if units is None else "sits the round out"
        if units:
            does = f"bets {units:g} unit{'s' * (units != 1)} of {self.unit}"
        return f"At {self._named(count)} your plan {does}."

    def _on_spots(self, before: TableView, on_bets: list[Remark]) -> list[Remark]:
        """There is a remark for each hand. A table with too few seats is no fault of the player."""
        wanted = max(self.counting.spots_at(before), self.plan.spots)
        why = f"{self._at(before)} your plan plays {words.counted(wanted, 'hand')}"
        if len(on_bets) != (possible := min(wanted, len(before.seats))):
            text = f"Play {words.counted(possible, 'hand')}, not {len(on_bets)}."
            return [*on_bets, Remark(False, text, f"{why}.")]
        if possible < wanted and on_bets[-1].is_right:
            return [*on_bets[:-1], replace(on_bets[-1], why=f"{why}, if there are the seats.")]
        return on_bets

    def _at(self, view: TableView) -> str:
        return f"At {self._named(self.counting.count(view))}"

    def _named(self, count: int) -> str:
        return "this count" if self.hides_count else self.count.named(count)


def _usual_unit(plan: Plan, rules: Rules) -> int:
    own, step = plan.finances and plan.finances.unit, unit_step(rules, plan.counting)
    unit = round(own or BlackjackEngine.INITIAL_BET)
    return max(unit - unit % step, exact_bets(rules, step)[0])
