"""Drills: one hand after another, chosen by what this player most needs. No chip is at stake."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from blackjack.analysis.card_points import POINTS, cards_worth, doubled, example, full_shoe, symbol
from blackjack.analysis.chart.cells import (
    DOUBLED_ROWS,
    FREE_ROWS,
    SIZED_ROWS,
    Cell,
    column_for,
)
from blackjack.analysis.chart.strategy import cell_of
from blackjack.analysis.decision import Decision
from blackjack.cards import Card
from blackjack.core import referee
from blackjack.core.referee import Shown
from blackjack.core.shoe import deck_of
from blackjack.errors import IllegalActionError, unknown
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.rules import Rules
from blackjack.ui.coach.mistakes import JudgedPlay, judge
from blackjack.ui.coach.progress import CellRecord, GameProgress, Progress, Score
from blackjack.ui.coach.remarks import Remark, remark_on
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.text import words
from blackjack.ui.text.charts import hands_of
from blackjack.ui.text.results import your_move
from blackjack.ui.text.words import sentence

TOPICS = {"all": "", "hard": "hard", "soft": "soft", "pairs": "pair"}
"""Each with how the names of its rows begin."""

_SHARE_OF_THREE_CARDS = 0.2
_AFTER_A_MISTAKE = 40
_OBVIOUS = 0.2
_MOST_CARDS_OF_A_USUAL_HAND = 5
_MASTERED = 0.1

Points = tuple[int, ...]
Item = TypeVar("Item", Cell, str)


@dataclass(frozen=True)
class _Lesson:
    """The hands of one cell."""

    shown: list[Shown]
    shortest: list[Points]
    longer: list[Points]
    importance: float


class Drill:
    def __init__(
        self, value_table: ValueTable, topic: str, rng: random.Random, game: GameProgress
    ) -> None:
        if topic not in TOPICS:
            raise unknown("drill", topic, TOPICS)
        self.value_table, self.topic, self._rng = value_table, topic, rng
        self.score = Score()
        self.remark: Remark | None = None
        """On the last answer."""
        self._deal(game, but_not=None)

    @property
    def question(self) -> str:
        hands = sentence(hands_of(cell_of(self.value_table.chart, self.decision)))
        hand, legal = self.decision.hand, self.decision.legal
        return f"{hands}: {your_move(self.value_table.rules, hand, legal)}"

    def standing(self, game: GameProgress) -> str:
        return mastered(self.value_table, game, self.topic)

    def answer(self, action: str, progress: Progress) -> None:
        """Judge the play, note it, and put down the next hand."""
        if action not in self.decision.legal:
            raise IllegalActionError(
                f"cannot {action} now; legal: {', '.join(self.decision.legal)}"
            )
        judged = judge(self.value_table, self.decision, Action(action))
        assert judged is not None
        self.remark = self._note(judged, progress)
        self.score.add(self.remark.is_right)
        self._deal(progress.seen_in(self.value_table.rules), but_not=judged.cell)

    def _note(self, judged: JudgedPlay, progress: Progress) -> Remark:
        """The remark is read beside the next hand, so it must name its own."""
        progress.kept_for(self.value_table.rules).note(judged)
        remark = remark_on(self.value_table, judged)
        if not remark.is_right:
            return remark
        return replace(remark, text=f"{sentence(hands_of(judged.cell))}: {judged.played}.")

    def _deal(self, game: GameProgress, but_not: Cell | None) -> None:
        lessons, rng, rules = _lessons(self.value_table), self._rng, self.value_table.rules
        cells = drilled_cells(self.value_table, self.topic)
        cell = next_of({each: lessons[each].importance for each in cells}, game, but_not, rng)
        lesson, shoe = lessons[cell], full_shoe(rules)
        is_longer = lesson.longer and rng.random() < _SHARE_OF_THREE_CARDS
        points = rng.choice(lesson.longer if is_longer else lesson.shortest)
        shown = rng.choice([each for each in lesson.shown if _has(shoe, (*each, *points))])
        self.decision = _decision(rules, self._put_down(points, shown), cell.row, shown)

    def _put_down(self, points: Points, shown: Shown) -> list[Card]:
        """Give the dealer cards, and return the player's."""
        cards = _random_cards((*shown, *points), deck_of(self.value_table.rules), self._rng)
        self.dealer = cards[: len(shown)]
        return cards[len(shown) :]


def next_of(
    importances: Mapping[Item, float], game: GameProgress, last: Item | None, rng: random.Random
) -> Item:
    """What to ask next. It is never the same twice running, if there is anything else."""
    items = [each for each in importances if each != last] or list(importances)
    [item] = rng.choices(items, [weight(importances[it], game.record_of(it)) for it in items])
    return item


def weight(importance: float, record: CellRecord) -> float:
    """A missed hand comes back soon, the sooner the more it has cost, until it is mastered."""
    mistakes = record.asked - record.right
    if record.mastery == "mastered":
        return importance * _MASTERED * (1 + min(mistakes, 5))
    if not mistakes:
        return importance
    return _AFTER_A_MISTAKE * (1 + 4 * min(record.cost, 1)) / (1 + record.streak) ** 2


def drilled_cells(value_table: ValueTable, topic: str = "all") -> list[Cell]:
    """Those in which some hand has a choice to make."""
    return [cell for cell in _lessons(value_table) if cell.row.startswith(TOPICS[topic])]


def mastered(value_table: ValueTable, game: GameProgress, topic: str = "all") -> str:
    cells = drilled_cells(value_table, topic)
    return words.mastered(game.mastered(cells), len(cells), "hands")


def example_for(value_table: ValueTable, cell: Cell) -> Decision | None:
    """A decision in this cell, with as few cards as can be. There is none if it is not drilled."""
    if (lesson := _lessons(value_table).get(cell)) is None:
        return None
    return _decision(value_table.rules, cards_worth(lesson.shortest[0]), cell.row, lesson.shown[0])


@lru_cache(maxsize=16)
def _lessons(value_table: ValueTable) -> dict[Cell, _Lesson]:
    lessons, shoe = {}, full_shoe(value_table.rules)
    columns = {
        column: [each for each in value_table.dealer_busts if column_for(each) == column]
        for column in value_table.chart.columns
    }
    for row in value_table.chart.rows:
        hands = [points for points in hands_in(row) if _belongs(value_table, points, row)]
        is_obvious = {value_table.chart[row, column] for column in columns} in ({"H"}, {"S"})
        for column, shown in columns.items():
            if dealt := [points for points in hands if _has(shoe, (*shown[0], *points))]:
                shortest = [points for points in dealt if len(points) == len(dealt[0])]
                decision = _decision(value_table.rules, cards_worth(dealt[0]), row, shown[0])
                importance = _importance(value_table, decision)
                is_rare = len(dealt[0]) > _MOST_CARDS_OF_A_USUAL_HAND
                lessons[Cell(row, column)] = _Lesson(
                    shown,
                    shortest,
                    dealt[len(shortest) :],
                    importance * _OBVIOUS if is_obvious or is_rare else importance,
                )
    return lessons


def _has(shoe: list[int], points: Points) -> bool:
    return all(points.count(each) <= shoe[each - 1] for each in points)


def _importance(value_table: ValueTable, decision: Decision) -> float:
    """From 1 to 3, by what the next best play costs."""
    values = value_table.values(decision)
    assert values is not None
    best, second, *_ = sorted(values.values(), reverse=True)
    return 1 + 4 * min(best - second, 0.5)


def can_be_dealt(rules: Rules, points: Points, row: str, shown: Shown) -> bool:
    """Whether a player can reach this hand, with the stake that the row is for."""
    if not _has(full_shoe(rules), points):
        return False
    if row in FREE_ROWS and not referee.is_split_free(rules, example(points[0], points[0])):
        return False
    way_there = Action.DOUBLE if row in DOUBLED_ROWS else Action.HIT
    earlier = (example(*points[:size], is_free=row in FREE_ROWS) for size in range(2, len(points)))
    return all(way_there in referee.choices(rules, hand, shown) for hand in earlier)


def _belongs(value_table: ValueTable, points: Points, row: str) -> bool:
    """Whether a player can reach this hand, has a choice there, and looks it up in this row."""
    rules, shown = value_table.rules, max(value_table.dealer_busts)  # Any will do.
    if not can_be_dealt(rules, points, row, shown):
        return False
    decision = _decision(rules, cards_worth(points), row, shown)
    has_a_choice = Action.HIT in decision.legal or decision.legal == referee.STAND_OR_RESCUE
    is_in_the_row = has_a_choice and cell_of(value_table.chart, decision).row == row
    return is_in_the_row and (decision.hand.total < 21 or value_table.values(decision) is not None)


def _decision(rules: Rules, cards: list[Card], row: str, shown: Shown) -> Decision:
    """With the stake that the row is for."""
    hand = Hand(cards, is_split=row in FREE_ROWS)
    if row not in FREE_ROWS:
        return Decision.under(rules, doubled(hand) if row in DOUBLED_ROWS else hand, shown)
    hand.free_stake = 1
    return Decision(hand, shown, referee.choices(rules, hand, shown, 2), 2, False)


def hands_in(row: str) -> list[Points]:
    """Those that may be of this row, the shortest first."""
    if row in DOUBLED_ROWS:
        return [hand[::-1] for hand in _sums(DOUBLED_ROWS[row], 3, POINTS[-1])]
    if row in FREE_ROWS:  # Its first card is the one that was split, so that is no ten.
        return [hand[::-1] if hand[0] == 10 else hand for hand in hands_in(FREE_ROWS[row])]
    total_row, size = SIZED_ROWS.get(row, (row, None))
    kind, label = total_row.split()
    if kind == "pair":
        return [(points, points) for points in POINTS if symbol(points) == label]
    hard_total = int(label) - 10 if kind == "soft" else int(label)
    return [hand for n in ([size] if size else [2, 3]) for hand in _sums(hard_total, n, POINTS[-1])]


def _sums(total: int, size: int, highest: int) -> Iterator[Points]:
    if size == 0:
        yield from [()] if total == 0 else []
        return
    for first in range(min(highest, total - size + 1), 0, -1):
        yield from ((first, *rest) for rest in _sums(total - first, size - 1, first))


def _random_cards(points: Points, deck: Sequence[Card], rng: random.Random) -> list[Card]:
    """No card comes twice unless it has to."""
    cards: list[Card] = []
    for each in points:
        alike = [card for card in deck if card.value.points == each]
        cards.append(rng.choice([card for card in alike if card not in cards] or alike))
    return cards
