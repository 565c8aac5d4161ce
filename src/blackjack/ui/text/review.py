"""The review of a hand history: in words, and as plain data."""

from dataclasses import asdict

from blackjack.ui.betting import has_betting
from blackjack.ui.coach.review import Habit, Review
from blackjack.ui.coach.value_table import ValueSource
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of
from blackjack.ui.text.coach import house_edge
from blackjack.ui.text.words import sentence

_ROUNDS_NAMED = 5


def as_dict(review: Review) -> dict[str, object]:
    return {
        "version": 1,
        "rounds": review.rounds,
        "decisions": review.decisions,
        "cost": review.cost,
        "net": review.net,
        "expected": review.expected,
        "luck": review.luck,
        "habits": list(map(_plain_habit, review.habits)),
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
    for rules in review.games:
        lines.append(f"Rules: {rules}. {house_edge(value_source(rules))}")
    if habits:
        lines += ["", "Habits, the costliest first:"]
    for rank, habit in enumerate(habits[:most_habits], 1):
        game = f" in {habit.rules}" if len(review.games) > 1 else ""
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


def _plain_habit(habit: Habit) -> dict[str, object]:
    return {
        "rules": str(habit.rules),
        "cell": str(habit.cell),
        "played": habit.played,
        "best": habit.best,
        "times": len(habit.rounds),
        "cost": habit.cost,
        "chips": habit.chips,
        "why": habit.why,
    }
