"""What each action earns at each count, in every situation that a chart tells apart."""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.chart.strategy import Chart, rows_of
from blackjack.analysis.counting.planner.tilted import TiltedShoes, TiltedValues
from blackjack.analysis.counting.system import CardCounter
from blackjack.analysis.counting.true_count import COUNTS, ShoeCount
from blackjack.analysis.decision import Decision
from blackjack.analysis.kernels.compiling import Floats, Ints
from blackjack.analysis.kernels.counts import count_columns, count_table
from blackjack.core import referee

_DEPTHS, _DEVIATIONS, _MOST_RUNNING_COUNTS = 24, 5, 150
_CARDS_IN_A_ROUND = 5.4
_FEWEST_UNSEEN = 8
_LEAST_BET = 1e-4
"""Where nothing is bet, a play is worth nothing, but its index should still be the right one."""


class Situation(NamedTuple):
    decision: Decision
    """One of the decisions, which all have the same rows and the same choices."""
    rows: tuple[str, ...]
    earnings: Floats
    """By legal action and the count when choosing, in base bets per round."""


class RoundStarts:
    """The depths and running counts at which rounds begin, each with its chance and its bet.

    At one depth the running count is taken to be normal, on the values that the tags can reach.
    """

    def __init__(self, shoes: TiltedShoes, counter: CardCounter) -> None:
        self._shoes, self._counter = shoes, counter
        self._size = int(shoes.full.sum())
        shoe_count = ShoeCount(counter.counting, shoes.rules)
        self._start, self._count_table = shoe_count.starting_halves, count_table(shoe_count)
        cut = min(referee.cut_card(shoes.rules, playing_seats=1), self._size - _FEWEST_UNSEEN)
        rounds = max(1, math.ceil(cut / _CARDS_IN_A_ROUND))
        depths = np.linspace(0, (rounds - 1) * _CARDS_IN_A_ROUND, min(rounds, _DEPTHS)).round()
        states = [self._running_counts(int(depth)) for depth in depths]
        self._running: Ints = np.concatenate([running for running, _ in states])
        self._seen: Ints = np.repeat(depths.astype(np.int64), [len(each) for each, _ in states])
        bets = np.array([max(counter.bet(count), _LEAST_BET) for count in COUNTS])
        shares = np.ones(len(depths))
        shares[0] = len(depths) / rounds  # Only one round is off the top, where the count is known.
        chances = np.concatenate([s * each for s, (_, each) in zip(shares, states, strict=True)])
        self._stakes = chances / chances.sum() * bets[self._count_at(self._running, self._seen)]
        tilt = self._tilt(self._running, self._seen)
        self._after = cache(self._counts_and_tilts)
        self._card_odds = np.maximum(1 - np.outer(shoes.tags, tilt), 0)

    def situations(self, chart: Chart, valued: Iterable[TiltedValues]) -> list[Situation]:
        found: dict[object, Situation] = {}
        for each in valued:
            decision = each.decision
            rows = rows_of(chart, decision.hand)
            size = min(len(decision.points), self._counter.largest_size + 1)
            empty = Situation(decision, rows, np.zeros((len(decision.legal), len(COUNTS))))
            situation = found.setdefault((rows, size, decision.legal), empty)
            situation.earnings[...] += self._earnings(*each)
        return list(found.values())

    def _earnings(self, decision: Decision, chance: float, by_tilt: Floats) -> Floats:
        """The count takes in the hand and the up card, but the bet was made before them."""
        cards = [points - 1 for points in (decision.up, *decision.points)]
        halves = sum(self._counter.half_tags[card] for card in cards)
        counts, tilt = self._after(len(cards), halves)
        weights = chance * self._stakes * self._card_odds[cards].prod(axis=0)
        is_known = ~np.isnan(by_tilt[:, 0])
        tilts = self._shoes.tilts[is_known]
        return np.array(
            [
                np.bincount(counts, weights * np.interp(tilt, tilts, values), len(COUNTS))
                for values in by_tilt[is_known].T
            ]
        )

    def _counts_and_tilts(self, cards: int, halves: int) -> tuple[Ints, Floats]:
        """For each start, once so many more cards have been seen, with this sum of tags."""
        running, seen = self._running + halves, np.minimum(self._seen + cards, self._size - 1)
        # The whole shoe that has the unseen cards' tilt once these cards are out of it.
        unseen_tilt = self._tilt(running, seen) * (self._size - cards)
        tags = (halves - cards * self._shoes.mean_tag) / self._shoes.tag_scale
        return self._count_at(running, seen), (unseen_tilt - tags) / self._size

    def _running_counts(self, depth: int) -> tuple[Ints, Floats]:
        """In half points from the start, with their chances."""
        shoes, tags = self._shoes, self._counter.half_tags
        deviation = shoes.tag_scale * math.sqrt(depth * (self._size - depth) / (self._size - 1))
        step = math.gcd(*(tag - tags[0] for tag in tags))
        reach = int(_DEVIATIONS * deviation / step)
        nearest = depth * tags[0] + step * round(depth * (shoes.mean_tag - tags[0]) / step)
        stride = 1 + 2 * (reach // _MOST_RUNNING_COUNTS)
        running = nearest + step * np.arange(-reach, reach + 1, stride)
        chances = np.exp(-0.5 * ((running - depth * shoes.mean_tag) / (deviation or 1)) ** 2)
        return running, chances / chances.sum()

    def _tilt(self, running: Ints, seen: Ints) -> Floats:
        surplus = (running - seen * self._shoes.mean_tag) / self._shoes.tag_scale
        return np.asarray(surplus / (self._size - seen))

    def _count_at(self, running: Ints, seen: Ints) -> Ints:
        return count_columns(self._count_table, self._start + running, self._size - seen)
