"""Drills from a counter's plan: hands near their indexes, and the bet for a count and a tray."""

import math
import random
import statistics
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from blackjack.analysis.card_points import cards_worth
from blackjack.analysis.chart.cells import Cell
from blackjack.analysis.counting.index_plays import INSURANCE, Play
from blackjack.analysis.counting.system import COUNT_LIMIT
from blackjack.analysis.decision import INSURANCE_CHOICES, Decision
from blackjack.core.shoe import cards_of
from blackjack.errors import InvalidValueError
from blackjack.hand import Hand
from blackjack.ui.betting import read_amount
from blackjack.ui.coach.counts import TrayDrill, trays
from blackjack.ui.coach.drills import Drill, Points, can_be_dealt, hands_in, next_of
from blackjack.ui.coach.mistakes import JudgedPlay
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import GameProgress, Progress
from blackjack.ui.coach.remarks import Remark, remark_on
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.text import words

_NEAR_AN_INDEX = (-2, -1, 0, 1)  # As many on either side of where the play changes.
_INSURED_ROWS = [f"hard {total}" for total in range(12, 21)]
_FURTHEST = 5  # In standard deviations, from the running count that is usual for a tray.


class IndexDrill(Drill):
    """A hand that an index decides, at a count within two of that index."""

    def __init__(
        self, value_table: ValueTable, judge: PlanJudge, rng: random.Random, game: GameProgress
    ) -> None:
        self.judge, self._hands = judge, _hands_by_index(value_table, judge)
        if not self._hands:
            raise InvalidValueError("the plan has no index plays to practise")
        self._name: str | None = None
        super().__init__(value_table, "all", rng, game)
        self.topic = "indexes"

    @property
    def question(self) -> str:
        count = self.judge.count
        at = f"{count.title}: {count.named(self.count)}."
        return f"{at} Insurance?" if self.decision.is_insurance else f"{at} {super().question}"

    def standing(self, game: GameProgress) -> str:
        return words.mastered(game.mastered(self._hands), len(self._hands), "index plays")

    def _note(self, judged: JudgedPlay, progress: Progress) -> Remark:
        judge, count = self.judge, self.count
        remark = judge.on_play(count, judged) or remark_on(self.value_table, judged)
        assert self._name is not None
        progress.note_planned("indexes", self.value_table.rules, [self._name], remark.is_right)
        return Remark(remark.is_right, *judge.explained(count, judged))

    def _deal(self, game: GameProgress, but_not: Cell | None) -> None:
        self._name = next_of(dict.fromkeys(self._hands, 1), game, self._name, self._rng)
        play, index = self.judge.indexes[self._name]
        count = index.count + self._rng.choice(_NEAR_AN_INDEX)
        self.count = max(-COUNT_LIMIT, min(count, COUNT_LIMIT))
        hand = self._put_down(self._rng.choice(self._hands[self._name]), _shown(play))
        self.decision = _decision(self.value_table, play, Hand(hand))


@lru_cache(maxsize=16)
def _hands_by_index(value_table: ValueTable, judge: PlanJudge) -> dict[str, list[Points]]:
    """The shortest that each index decides. Where two cards surrender, that may be three."""
    found, rules = {}, value_table.rules
    for name, (play, _) in judge.indexes.items():
        hands = []
        for row in _INSURED_ROWS if play == INSURANCE else [play.cell.row]:
            for points in hands_in(row):
                if not can_be_dealt(rules, points, row, _shown(play)):
                    continue
                decision = _decision(value_table, play, Hand(cards_worth(points)))
                if name in judge.indexes_of(decision) and value_table.values(decision):
                    hands.append(points)
        if hands:
            fewest = min(map(len, hands))
            found[name] = [points for points in hands if len(points) == fewest]
    return found


def _shown(play: Play) -> tuple[int]:
    assert isinstance(play.cell.column, int)
    return (play.cell.column,)


def _decision(value_table: ValueTable, play: Play, hand: Hand) -> Decision:
    if play == INSURANCE:
        return Decision(hand, _shown(play), INSURANCE_CHOICES)
    return Decision.under(value_table.rules, hand, _shown(play))


class BetDrill(TrayDrill):
    """A running count and a tray, in a shoe that the player has already entered."""

    def __init__(
        self, judge: PlanJudge, rng: random.Random, game: GameProgress, last: object = None
    ) -> None:
        """`last` is the drill before this one, of any kind."""
        self._judge, shoes = judge, _shoes_by_bet(judge)
        but_not = last.name if isinstance(last, BetDrill) else None
        self.name: str = next_of(dict.fromkeys(shoes, 1), game, but_not, rng)
        chances = shoes[self.name]
        [(seen, running)] = rng.choices(list(chances), list(chances.values()))
        super().__init__(judge.count, seen, running)
        counting = judge.counting
        each = " on each hand" if counting.spots or judge.plan.spots > 1 else ""
        idle = counting.sit_out_below is not None or 0 in counting.ramp.values()
        ways = ["sit out"] * idle + ["leave"] * (counting.leave_below is not None)
        self.task += " You are already playing this shoe." * (counting.enter_at is not None)
        self.task += f" Your unit is {judge.unit}."
        self.task += f" Bet 0 to {' or '.join(ways)}." if ways else ""
        self.question = f"How many chips do you bet{each}?"

    def read(self, typed: str) -> int:
        return read_amount(typed.strip(), "a bet is a whole number of chips")

    def answer(self, typed: str, progress: Progress) -> Remark:
        count = self.count.count(int(2 * self.running), self.unseen)
        remark = self._judge.on_bet(count, self.read(typed))
        progress.note_planned("bets", self.count.rules, [self.name], remark.is_right)
        working = self.working() if self.count.has_true_count else ""
        return replace(remark, why=f"{working} {self._judge.why_bet(count)}".strip())


@lru_cache(maxsize=16)
def _shoes_by_bet(judge: PlanJudge) -> dict[str, dict[tuple[int, float], float]]:
    """For each of the plan's bets: the cards seen and the running count, with how likely it is."""
    count = judge.count
    tags = list(map(count.tag, cards_of(count.rules)))
    size, step = len(tags), 1 if all(tag.is_integer() for tag in tags) else 0.5
    dealt = [seen for seen in trays(count) if seen <= count.rules.penetration * size]
    # Where the plan judges the decks roughly, a tray between two estimates would be unfair.
    is_plain = {n: count.decks_left(size - n) * count.deck_size == size - n for n in dealt}
    plain = [seen for seen in dealt if is_plain[seen] or not count.has_true_count]
    shoes: dict[str, dict[tuple[int, float], float]] = defaultdict(dict)
    mean, deviation = statistics.fmean(tags), statistics.pstdev(tags)
    for seen in plain or dealt or trays(count)[:1]:
        usual = mean * seen
        spread = deviation * math.sqrt(seen * (size - seen) / size) or step
        reach = math.ceil(_FURTHEST * spread / step)
        for steps in range(round(usual / step) - reach, round(usual / step) + reach + 1):
            running = count.start + steps * step
            name = judge.bet_named(count.count(int(2 * running), size - seen))
            chance = math.exp(-(((steps * step - usual) / spread) ** 2) / 2) / spread
            shoes[name][seen, running] = chance
    return dict(shoes)
