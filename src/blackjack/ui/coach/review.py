"""Going through finished rounds: the mistakes and the habits behind them, in words and as data."""

from dataclasses import asdict, dataclass, field

from blackjack.analysis.chart.cells import Cell
from blackjack.analysis.decision import Decision
from blackjack.cards import format_cards
from blackjack.events import Action, BetPlaced, Settled
from blackjack.rules import Rules, unnamed
from blackjack.storage.round_record import RoundRecord
from blackjack.ui.betting import has_betting
from blackjack.ui.coach.mistakes import JudgedPlay, judge, lost_to_rounding
from blackjack.ui.coach.remarks import house_edge, reason
from blackjack.ui.coach.value_table import ValueSource, ValueTable
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of
from blackjack.ui.text.words import sentence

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
class Habit:
    """One wrong play in one cell of one game's chart."""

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
        self._habits: dict[tuple[Rules, Cell, Action, Action], Habit] = {}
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
    def habits(self) -> list[Habit]:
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
            self._habits[key] = Habit(rules=rules, cell=cell, played=played, best=best, why=why)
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
    for rules, named in review.games.items():
        lines.append(f"Rules: {named}. {house_edge(value_source(rules))}")
    if habits:
        lines += ["", "Habits, the costliest first:"]
    for rank, habit in enumerate(habits[:most_habits], 1):
        game = f" in {review.games[habit.rules]}" if len(review.games) > 1 else ""
        lines += [
            f"{rank:>2}. {sentence(hands_of(habit.cell))}{game}: "
            f"{words.play(habit.best)}, not {words.play(habit.played)}.",
            f"    {words.counted(len(habit.rounds), 'time')}, costing "
            f"{_cost(habit.cost, habit.chips, in_chips)}. {_rounds(habit)}.",
            f"    {habit.why}",
        ]
    if most_habits is not None and len(habits) > most_habits:
        lines.append(f"And {len(habits) - most_habits:,} more, which --all lists.")
    return lines


def _cost(bets: float, chips: float, in_chips: bool) -> str:
    cost = words.amount(bets, "first bets")
    return f"{cost} ({words.amount(chips, 'chips')})" if in_chips else cost


def _rounds(habit: Habit) -> str:
    rounds = list(dict.fromkeys(habit.rounds))
    named = ", ".join(map(str, rounds[:_ROUNDS_NAMED]))
    more = " and more" if len(rounds) > _ROUNDS_NAMED else ""
    return f"Round{'s' if len(rounds) > 1 else ''} {named}{more}"


def _plain_habit(habit: Habit, game: Rules) -> dict[str, object]:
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
