"""What a learner has done so far, and its stored form."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart.cells import DEALER_TOTALS, EXTRA_ROWS, INSURANCE_ROW, ROWS, Cell
from blackjack.errors import InvalidValueError, quoted, whole_number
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


@dataclass
class GameProgress:
    cells: dict[Cell, CellRecord] = field(default_factory=dict)
    table: Ledger = field(default_factory=Ledger)

    def record_of(self, cell: Cell) -> CellRecord:
        return self.cells.get(cell) or CellRecord()

    def note(self, judged: JudgedPlay) -> None:
        record = self.cells.setdefault(judged.cell, CellRecord())
        record.add(not judged.is_mistake)
        record.streak = 0 if judged.is_mistake else record.streak + 1
        record.cost += judged.cost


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
    return {"rules": changed_rules_to_store(rules), "table": vars(game.table), "rows": rows}


def _restored_game(stored: dict[str, Any]) -> tuple[Rules, GameProgress]:
    cells = {}
    for row, records in dict(stored["rows"]).items():
        is_known = row in EXTRA_ROWS or row in ROWS or row == INSURANCE_ROW
        require(is_known, f"no chart has the row {quoted(row)}")
        for column, asked, right, streak, cost in records:
            if column not in DEALER_TOTALS:
                column = whole_number("an up card", column, POINTS[0], POINTS[-1])
            cell = Cell(row, column)
            streak = whole_number("a streak", streak, 0)
            require(_amount(cost) >= 0, "a cost is negative")
            cells[cell] = CellRecord(*_score(asked, right), streak, cost)
    table = stored["table"]
    ledger = Ledger(
        *_score(table["asked"], table["right"]),
        whole_number("the number of rounds", table["rounds"], 0),
        *(_amount(table[name]) for name in ("net", "expected", "cost")),
    )
    return stored_rules(stored["rules"]), GameProgress(cells, ledger)


def _score(asked: object, right: object) -> tuple[int, int]:
    total = whole_number("the number asked", asked, 0)
    return total, whole_number("the number right", right, 0, total)


def _amount(number: Any) -> float:
    require(math.isfinite(number), "an amount is not a number")
    return float(number)
