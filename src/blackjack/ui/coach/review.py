"""Going through finished rounds: the mistakes and the habits behind them, in words and as data."""

from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from blackjack.analysis.card_points import example
from blackjack.analysis.chart.cells import INSURANCE_CELL, Cell
from blackjack.analysis.decision import INSURANCE_CHOICES, Decision
from blackjack.cards import format_cards
from blackjack.core import referee
from blackjack.events import Action, BetPlaced, Settled
from blackjack.rules import Rules, unnamed
from blackjack.storage.round_record import RoundRecord
from blackjack.ui.betting import has_betting
from blackjack.ui.coach.drills import example_for
from blackjack.ui.coach.mistakes import JudgedPlay, judge, lost_to_rounding
from blackjack.ui.coach.progress import GameProgress, Habit
from blackjack.ui.coach.remarks import house_edge, reason
from blackjack.ui.coach.value_table import ValueSource, ValueTable
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of
from blackjack.ui.text.words import sentence

HABITS_LISTED = 10
_ROUNDS_NAMED = 5


@dataclass(frozen=True, kw_only=True, slots=True)
class LoggedMistake:
    round: int
    seat: int
    """From 1, as the screen has it."""
    hand: str
    up: str
    played: Action
    best: Action
    cost: float
    """In first bets."""
    chips: float


@dataclass(kw_only=True)
class LoggedHabit:
    rules: Rules
    cell: Cell
    played: Action
    best: Action
    why: str
    """For the first such hand."""
    rounds: list[int] = field(default_factory=list)
    cost: float = 0.0
    chips: float = 0.0


class Review:
    """`seat` is the index of the only one to look at."""

    def __init__(self, value_source: ValueSource, seat: int | None = None) -> None:
        self._value_source, self._seat = value_source, seat
        self._habits: dict[tuple[Rules, Cell, Action, Action], LoggedHabit] = {}
        self.games: dict[Rules, Rules] = {}
        """By its rules without a name, each game under the name that it had last."""
        self.mistakes: list[LoggedMistake] = []
        self.rounds = self.decisions = 0
        self.net = self.expected = 0.0
        """In first bets: the result, and what the chart returns on average."""

    @property
    def cost(self) -> float:
        return sum((mistake.cost for mistake in self.mistakes), 0.0)

    @property
    def luck(self) -> float:
        return self.net - self.expected + self.cost

    @property
    def habits(self) -> list[LoggedHabit]:
        """The costliest first."""
        return sorted(self._habits.values(), key=lambda habit: -habit.cost)

    def add(self, number: int, record: RoundRecord) -> None:
        events = record.events
        bets = {
            event.seat: event.amount
            for event in events
            if isinstance(event, BetPlaced) and self._seat in (None, event.seat)
        }
        if not bets:
            return
        value_table = self._value_source(unnamed(record.rules))
        self.games[unnamed(record.rules)] = record.rules
        self.rounds += 1
        self.expected += value_table.chart_return * len(bets)
        if record.rules.whole_chips:
            last = record.replay()[-1]
            self.expected -= sum(lost_to_rounding(events, last, n) / bet for n, bet in bets.items())
        for event in events:
            if isinstance(event, Settled) and event.seat in bets:
                self.net += event.net / bets[event.seat]
        for view, action in record.decisions():
            assert view.turn is not None
            if (seat := view.turn[0]) in bets:
                self.decisions += 1
                judged = judge(value_table, Decision.at(view), action)
                if judged and judged.is_mistake:
                    mistake = LoggedMistake(
                        round=number,
                        seat=seat + 1,
                        hand=format_cards(judged.decision.hand.cards),
                        up=format_cards(filter(None, view.dealer.cards)),
                        played=action,
                        best=judged.best,
                        cost=judged.cost,
                        chips=judged.cost * bets[seat],
                    )
                    self._note(value_table, judged, mistake)

    def _note(self, value_table: ValueTable, judged: JudgedPlay, mistake: LoggedMistake) -> None:
        self.mistakes.append(mistake)
        rules, cell, played, best = key = value_table.rules, judged.cell, judged.played, judged.best
        if key not in self._habits:
            why = reason(value_table, judged)
            self._habits[key] = LoggedHabit(
                rules=rules, cell=cell, played=played, best=best, why=why
            )
        habit = self._habits[key]
        habit.rounds.append(mistake.round)
        habit.cost += mistake.cost
        habit.chips += mistake.chips


def as_dict(review: Review) -> dict[str, object]:
    return {
        "version": 1,
        "rounds": review.rounds,
        "decisions": review.decisions,
        "cost": review.cost,
        "net": review.net,
        "expected": review.expected,
        "luck": review.luck,
        "habits": [_plain_habit(each, review.games[each.rules]) for each in review.habits],
        "mistakes": list(map(asdict, review.mistakes)),
    }


def as_lines(review: Review, value_source: ValueSource, most_habits: int | None) -> list[str]:
    mistakes, habits = len(review.mistakes), review.habits
    in_chips = all(map(has_betting, review.games))
    counts = {"round": review.rounds, "decision": review.decisions, "mistake": mistakes}
    lines = [", ".join(words.counted(number, noun) for noun, number in counts.items()) + "."]
    if review.decisions:
        lines.append(f"Accuracy: {words.accuracy(review.decisions - mistakes, review.decisions)}.")
    if mistakes:
        chips = sum(habit.chips for habit in habits)
        lines.append(f"Cost of the mistakes: {_cost(review.cost, chips, in_chips)}.")
    parts = {"house edge": review.expected, "mistakes": -review.cost, "luck": review.luck}
    split = ", ".join(f"{name} {words.signed_amount(part)}" for name, part in parts.items())
    lines.append(f"Result in first bets: {words.signed_amount(review.net)} ({split}).")
    names = list(map(str, review.games.values()))
    titles = {
        rules: name if names.count(name) == 1 else f"{name} ({rules})"
        for rules, name in zip(review.games, names, strict=True)
    }
    for rules, title in titles.items():
        lines.append(f"Rules: {title}. {house_edge(value_source(rules))}")
    told = []
    for habit in habits[:most_habits]:
        game = f" in {titles[habit.rules]}" if len(review.games) > 1 else ""
        cost = f"{_cost(habit.cost, habit.chips, in_chips)}. {_rounds(habit)}"
        made = Habit(habit.cell, habit.played, habit.best)
        told.append(_told(made, len(habit.rounds), cost, habit.why, game))
    lines += habit_lines(told)
    if most_habits is not None and len(habits) > most_habits:
        lines.append(f"And {len(habits) - most_habits:,} more, which --all lists.")
    return lines


class ToldHabit(NamedTuple):
    text: str
    cost: str
    why: str


def costliest_habits(value_table: ValueTable, game: GameProgress) -> list[ToldHabit]:
    """Those that progress has kept, from drills and the table."""
    costliest = sorted(game.habits.items(), key=lambda item: -item[1][1])[:HABITS_LISTED]
    return [
        _told(habit, times, words.amount(cost, "first bets"), _why(value_table, habit))
        for habit, (times, cost) in costliest
    ]


def habit_lines(habits: list[ToldHabit]) -> list[str]:
    lines = ["", "Habits, the costliest first:"] if habits else []
    for rank, (text, *details) in enumerate(habits, 1):
        lines += [f"{rank:>2}. {text}", *(f"    {each}" for each in details if each)]
    return lines


def _told(habit: Habit, times: int, cost: str, why: str, game: str = "") -> ToldHabit:
    plays = f"{words.play(habit.best)}, not {words.play(habit.played)}"
    text = f"{sentence(hands_of(habit.cell))}{game}: {plays}."
    return ToldHabit(text, f"{words.counted(times, 'time')}, costing {cost}.", why)


def _why(value_table: ValueTable, habit: Habit) -> str:
    """Progress keeps no cards, so this is for the cell's simplest hand, if it holds for that."""
    cell, played, best = habit
    insured = Decision(example(10, 9), referee.AN_ACE, INSURANCE_CHOICES)
    if not (decision := insured if cell == INSURANCE_CELL else example_for(value_table, cell)):
        return ""
    for other in {Action.SURRENDER, Action.DOUBLE} - {played, best}:
        decision = decision.without(other)
    judged = judge(value_table, decision, played) if played in decision.legal else None
    return reason(value_table, judged) if judged and judged.cost and judged.best is best else ""


def _cost(bets: float, chips: float, in_chips: bool) -> str:
    cost = words.amount(bets, "first bets")
    return f"{cost} ({words.amount(chips, 'chips')})" if in_chips else cost


def _rounds(habit: LoggedHabit) -> str:
    rounds = list(dict.fromkeys(habit.rounds))
    named = ", ".join(map(str, rounds[:_ROUNDS_NAMED]))
    more = " and more" if len(rounds) > _ROUNDS_NAMED else ""
    return f"Round{'s' if len(rounds) > 1 else ''} {named}{more}"


def _plain_habit(habit: LoggedHabit, game: Rules) -> dict[str, object]:
    return {
        "rules": str(game),
        "cell": str(habit.cell),
        "played": habit.played,
        "best": habit.best,
        "times": len(habit.rounds),
        "cost": habit.cost,
        "chips": habit.chips,
        "why": habit.why,
    }
