"""What a learner has done so far, and its stored form."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart.cells import DEALER_TOTALS, EXTRA_ROWS, INSURANCE_ROW, ROWS, Cell
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.events import Action
from blackjack.rules import Rules, unnamed
from blackjack.storage.formats import PROGRESS, changed_rules_to_store, require, stored_rules
from blackjack.ui.coach.mistakes import JudgedPlay

MASTERED_AFTER = 3
MAX_GAMES = 40

SKILLS = {
    "running": "Running count",
    "true": "True count",
    "table": "Count at the table",
    "bets": "Bets by the plan",
    "indexes": "Index plays",
}

Mastery = Literal["new", "missed", "learning", "mastered"]


@dataclass
class Score:
    asked: int = 0
    right: int = 0

    def add(self, is_right: bool) -> None:
        self.asked += 1
        if is_right:
            self.right += 1


@dataclass
class CellRecord(Score):
    streak: int = 0
    """Right answers since the last mistake."""
    cost: float = 0.0
    """Of all its mistakes, in first bets."""

    def add(self, is_right: bool) -> None:
        super().add(is_right)
        self.streak = self.streak + 1 if is_right else 0

    @property
    def mastery(self) -> Mastery:
        if self.streak >= MASTERED_AFTER:
            return "mastered"
        if self.streak:
            return "learning"
        return "missed" if self.asked else "new"


@dataclass
class Ledger(Score):
    """Coached play at the table. Amounts are in chips or, in a game without bets, in wins."""

    rounds: int = 0
    net: float = 0.0
    expected: float = 0.0
    """What play by the chart returns on these bets, on average."""
    cost: float = 0.0

    @property
    def skill(self) -> float:
        return self.expected - self.cost

    @property
    def luck(self) -> float:
        return self.net - self.skill


class Habit(NamedTuple):
    """One wrong play in one cell of a chart."""

    cell: Cell
    played: Action
    best: Action


@dataclass
class GameProgress:
    cells: dict[Cell, CellRecord] = field(default_factory=dict)
    table: Ledger = field(default_factory=Ledger)
    habits: dict[Habit, tuple[int, float]] = field(default_factory=dict)
    """How many times each has been made, and at what cost in first bets."""
    planned: dict[str, CellRecord] = field(default_factory=dict)
    """The index plays and the bets of any plan, by the names that its judge has for them."""

    def record_of(self, item: Cell | str) -> CellRecord:
        record = self.planned.get(item) if isinstance(item, str) else self.cells.get(item)
        return record or CellRecord()

    def mastered(self, items: Iterable[Cell | str]) -> int:
        return sum(self.record_of(each).mastery == "mastered" for each in items)

    def note(self, judged: JudgedPlay) -> None:
        record = self.cells.setdefault(judged.cell, CellRecord())
        record.add(not judged.is_mistake)
        record.cost += judged.cost
        if judged.is_mistake:
            habit = Habit(judged.cell, judged.played, judged.best)
            times, cost = self.habits.get(habit, (0, 0.0))
            self.habits[habit] = times + 1, cost + judged.cost


@dataclass
class Progress:
    games: dict[Rules, GameProgress] = field(default_factory=dict)
    """By rules without their name, so that naming a game keeps its progress."""
    skills: dict[str, Score] = field(default_factory=lambda: {name: Score() for name in SKILLS})

    def seen_in(self, rules: Rules) -> GameProgress:
        """To look at only: a game is not kept until there is something to keep."""
        return self.games.get(unnamed(rules)) or GameProgress()

    def kept_for(self, rules: Rules) -> GameProgress:
        rules = unnamed(rules)
        if rules not in self.games and len(self.games) >= MAX_GAMES:
            raise InvalidValueError(
                f"the progress already holds {MAX_GAMES} games, which is its limit: "
                "reset it to add another"
            )
        return self.games.setdefault(rules, GameProgress())

    def note_planned(self, skill: str, rules: Rules, names: Iterable[str], is_right: bool) -> None:
        """One bet or play that was held to a plan."""
        planned = self.kept_for(rules).planned
        self.skills[skill].add(is_right)
        for name in names:
            planned.setdefault(name, CellRecord()).add(is_right)

    def to_json(self) -> str:
        games = [_stored_game(rules, game) for rules, game in self.games.items()]
        skills = {name: vars(score) for name, score in self.skills.items()}
        return PROGRESS.write({"games": games, "skills": skills})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        stored, _ = PROGRESS.read(text)
        with PROGRESS.refusing_damage():
            games = dict(map(_restored_game, stored["games"]))
            skills = {name: Score(*_score(**stored["skills"][name])) for name in SKILLS}
        return cls(games, skills)


def _stored_game(rules: Rules, game: GameProgress) -> dict[str, Any]:
    rows = defaultdict(list)
    for (row, column), each in game.cells.items():
        rows[row].append([column, each.asked, each.right, each.streak, round(each.cost, 6)])
    return {
        "rules": changed_rules_to_store(rules),
        "table": vars(game.table),
        "rows": rows,
        "habits": [
            [*cell, played, best, times, round(cost, 6)]
            for (cell, played, best), (times, cost) in game.habits.items()
        ],
        "planned": {name: [it.asked, it.right, it.streak] for name, it in game.planned.items()},
    }


def _restored_game(stored: dict[str, Any]) -> tuple[Rules, GameProgress]:
    """Version 1 had no "habits" and no "planned"."""
    cells = {
        _cell(row, column): _record(*record)
        for row, records in dict(stored["rows"]).items()
        for column, *record in records
    }
    habits = {
        Habit(_cell(row, column), Action(played), Action(best)): (
            whole_number("the number of mistakes", times, 1),
            _cost(cost),
        )
        for row, column, played, best, times, cost in stored.get("habits", ())
    }
    planned = {name: _record(*each) for name, each in dict(stored.get("planned", {})).items()}
    table = stored["table"]
    ledger = Ledger(
        *_score(table["asked"], table["right"]),
        whole_number("the number of rounds", table["rounds"], 0),
        *(_amount(table[name]) for name in ("net", "expected", "cost")),
    )
    return stored_rules(stored["rules"]), GameProgress(cells, ledger, habits, planned)


def _cell(row: str, column: Any) -> Cell:
    is_known = row in EXTRA_ROWS or row in ROWS or row == INSURANCE_ROW
    require(is_known, f"no chart has the row {quoted(row)}")
    if column not in DEALER_TOTALS:
        column = whole_number("an up card", column, POINTS[0], POINTS[-1])
    return Cell(row, column)


def _record(asked: object, right: object, streak: object, cost: object = 0) -> CellRecord:
    return CellRecord(*_score(asked, right), whole_number("a streak", streak, 0), _cost(cost))


def _cost(number: object) -> float:
    require((cost := _amount(number)) >= 0, "a cost is negative")
    return cost


def _score(asked: object, right: object) -> tuple[int, int]:
    total = whole_number("the number asked", asked, 0)
    return total, whole_number("the number right", right, 0, total)


def _amount(number: Any) -> float:
    require(math.isfinite(number), "an amount is not a number")
    return float(number)
