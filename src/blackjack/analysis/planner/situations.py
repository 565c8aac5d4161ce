"""What each action earns at each count, and how closely a count's tags follow that.

Averaged over all shoes with one count, the unseen cards behave like a whole shoe in which each
card's share has moved in proportion to its tag. The tilt says how far: it is minus the mean tag of
the unseen cards, once the tags are given mean 0 and variance 1 over a deck.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Floats, Ints
from blackjack.analysis.card_points import POINTS, example, full_shoe, symbol
from blackjack.analysis.chart.cells import Column
from blackjack.analysis.chart.strategy import Chart, choose, rows_of
from blackjack.analysis.counting.system import COUNTS, CardCounter, ShoeCount
from blackjack.analysis.counting.tags import checked_tags, in_halves
from blackjack.analysis.decision import INSURANCE_CHOICES, Decision
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import ACTIONS, DOUBLE, SPLIT, SURRENDER
from blackjack.analysis.kernels.counts import count_columns, count_table
from blackjack.analysis.solver import effects_of_removal
from blackjack.analysis.solver.hand_values import TWO_CARDS, HandValues, hand_values
from blackjack.analysis.solver.splits import Split
from blackjack.core import referee
from blackjack.core.referee import AN_ACE
from blackjack.events import Action
from blackjack.rules import Rules

Points = tuple[int, ...]

_RAREST_HAND = 2e-6
_SHARES_OF_THE_WIDEST_TILT = (0.1, 0.2, 0.35, 0.55, 0.75, 1)
_WIDEST_TILT, _MOST_TAKEN_FROM_A_CARD = 0.5, 0.85


_DEPTHS, _DEVIATIONS, _MOST_RUNNING_COUNTS = 24, 5, 150
_CARDS_IN_A_ROUND = 5.4
_FEWEST_UNSEEN = 8
_LEAST_BET = 1e-4
"""Where nothing is bet, a play is worth nothing, but its index should still be the right one."""


class TiltedValues(NamedTuple):
    decision: Decision
    chance: float
    """Of meeting it in a round off a fresh shoe, when playing by the chart."""
    values: Floats
    """By tilt and legal action. NaN where the tilted shoe lacks the hand's cards."""


@cache
def insurance_nets() -> Floats:
    """What insuring a bet of one gains, by the hole card."""
    premium = referee.insurance_premium(1)
    nets = [referee.settle_insurance(premium, example(1, hole)).net for hole in POINTS]
    return np.array(nets, np.float64)


class TiltedShoes:
    def __init__(self, rules: Rules, half_tags: list[int]) -> None:
        self.rules = rules
        self.full: Ints = np.array(full_shoe(rules))
        self.mean_tag = float(np.average(half_tags, weights=self.full))
        centred = np.array(half_tags) - self.mean_tag
        self.tag_scale = float(np.sqrt(np.average(centred**2, weights=self.full)))
        self.tags: Floats = centred / self.tag_scale
        widest = min(_WIDEST_TILT, _MOST_TAKEN_FROM_A_CARD / np.abs(self.tags).max())
        upwards = widest * np.array(_SHARES_OF_THE_WIDEST_TILT)
        self.tilts: Floats = np.concatenate([-upwards[::-1], [0], upwards])
        self._ideal = self.full * (1 - np.outer(self.tilts, self.tags))

    def values(
        self, chart: Chart, is_wanted: Callable[[Decision], bool]
    ) -> dict[Column, list[TiltedValues]]:
        """By up card.

        Shoes hold whole cards, so what rounding moves is put back by each card's own effect.
        """
        wanted = {
            up: chances
            for up in POINTS
            if (chances := {each: p for each, p in self._decisions(chart, up) if is_wanted(each)})
        }
        plays = {up: _plays(chances) for up, chances in wanted.items()}
        whole = np.maximum(np.rint(self._ideal), 1).astype(np.int64)
        by_shoe = [
            {
                each.shown[0]: _values(each, *plays[each.shown[0]])
                for each in hand_values(self.rules, [(up,) for up in wanted], shoe, TWO_CARDS)
            }
            for shoe in (*whole, *(self.full + np.eye(len(POINTS), dtype=np.int64)))
        ]
        found: dict[Column, list[TiltedValues]] = {up: [] for up in POINTS}
        for up, chances in wanted.items():
            solved, with_one_more = np.split(np.array([each[up] for each in by_shoe]), [len(whole)])
            values = solved + (self._ideal - whole) @ (with_one_more - solved[len(whole) // 2])
            ends = np.cumsum([len(decision.legal) for decision in chances])
            by_hand = np.split(values, ends[:-1], axis=1)
            found[up] = list(map(TiltedValues, chances, chances.values(), by_hand))
        return found

    def insurance(self) -> Iterator[TiltedValues]:
        for points, chance in self._openings(up=1).items():
            unseen = self._ideal - np.bincount([1, *points], minlength=len(POINTS) + 1)[1:]
            gain = unseen @ insurance_nets() / unseen.sum(axis=1)
            values = np.stack([gain, np.zeros_like(gain)], axis=1)
            yield TiltedValues(
                Decision(example(*points), AN_ACE, INSURANCE_CHOICES), chance, values
            )

    def _openings(self, up: int) -> dict[Points, float]:
        dealt: dict[Points, float] = {(): self.full[up - 1] / self.full.sum()}
        return self._with_another_card(self._with_another_card(dealt, up), up)

    def _with_another_card(self, hands: dict[Points, float], up: int) -> dict[Points, float]:
        grown: dict[Points, float] = defaultdict(float)
        size = self.full.sum()
        for points, chance in hands.items():
            for card, copies in zip(POINTS, self.full.tolist(), strict=True):
                if (left := copies - (up, *points).count(card)) > 0:
                    share = left / (size - 1 - len(points))
                    grown[tuple(sorted((*points, card)))] += chance * share
        return grown

    def _decisions(self, chart: Chart, up: int) -> Iterator[tuple[Decision, float]]:
        reached = self._openings(up)
        while reached:
            hitting = {}
            for points, chance in reached.items():
                decision = Decision.under(self.rules, example(*points), (up,))
                if len(decision.legal) > 1 and chance > _RAREST_HAND:
                    yield decision, chance
                    if choose(chart, self.rules, decision) is Action.HIT:
                        hitting[points] = chance
            reached = self._with_another_card(hitting, up)


def _plays(decisions: Iterable[Decision]) -> tuple[Ints, Ints]:
    """The composition and the action, for each legal action of each decision."""
    plays = [(each.points, action) for each in decisions for action in each.legal]
    hands = compositions().find_all(points for points, _ in plays)
    return hands, np.array([ACTIONS.index(action) for _, action in plays])


def _values(solved: HandValues, hands: Ints, actions: Ints) -> Floats:
    """Of each composition in `hands`, with the action in the same place."""
    is_possible = (compositions().counts[hands] <= solved.shoe).all(axis=1)
    values = np.where(is_possible, solved.values[hands, actions.clip(max=DOUBLE)], np.nan)
    surrenders, splits = (is_possible & (actions == each) for each in (SURRENDER, SPLIT))
    values[surrenders] = solved.surrender_values(hands[surrenders])
    pairs = [compositions().points[hand][0] for hand in hands[splits]]
    # The solver splits again whenever it may, which is too often for tens.
    last = max(1, solved.rules.max_hands - 1)
    values[splits] = solved.split_values([Split(pair, last if pair == 10 else 1) for pair in pairs])
    return values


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
        cards = [points - 1 for points in (*decision.shown, *decision.points)]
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


@dataclass(frozen=True, kw_only=True)
class Correlations:
    """Of the tags, over the cards of a deck. 1 is the best that any count could do."""

    betting: float
    """With the effects of removal under these rules."""
    insurance: float
    """With each card's effect on the insurance bet."""


def correlations(rules: Rules, count: str | Mapping[str, float] = "hi-lo") -> Correlations:
    """The betting and insurance correlations of a count, given by its name or its tags."""
    tags = in_halves(checked_tags(count))
    effects = effects_of_removal(rules)
    return Correlations(
        betting=_correlation(rules, tags, (effects[symbol(points)] for points in POINTS)),
        insurance=_correlation(rules, tags, -insurance_nets()),
    )


def _correlation(rules: Rules, tags: list[int], effects: Iterable[float]) -> float:
    spread = np.cov(tags, list(effects), fweights=full_shoe(rules))
    return float(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]))
