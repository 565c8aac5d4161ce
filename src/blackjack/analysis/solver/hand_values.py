"""The exact values of hands against what the dealer shows, with given cards left to draw from."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement, groupby

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.card_points import PATTERNS, POINTS, every_shown, in_pattern
from blackjack.analysis.graph.compositions import BUST, compositions
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DOUBLE,
    FIRST_HAND,
    HIT,
    SINGLE,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDERED,
    hand_graph,
)
from blackjack.analysis.graph.strategy_table import StrategyTable
from blackjack.analysis.graph.suit_bonuses import (
    chances_of_patterns,
    is_a_card_short,
    payoffs_in_bets,
    suit_chances,
    values_worth,
)
from blackjack.analysis.solver.recursion import BASIC_ACTIONS
from blackjack.analysis.solver.shoe_values import Holding, ShoeValues
from blackjack.analysis.solver.splits import Split, SplitValues
from blackjack.cards import Card
from blackjack.core.referee import Shown
from blackjack.events import Action
from blackjack.rules import Rules

TWO_CARDS = list(combinations_with_replacement(POINTS, 2))

_UNSPLIT = Holding()


def hand_values(
    rules: Rules,
    shown: Sequence[Shown],
    shoe: Iterable[int],
    starts: Iterable[tuple[int, ...]] | Ints,
    strategy: StrategyTable | None = None,
    *,
    holding: Holding = _UNSPLIT,
    held: tuple[Card, ...] = (),
) -> list["HandValues"]:
    """Against each of `shown`, for the hands that `starts` can come to. With no strategy, the best.

    `shoe` counts the unseen cards, the player's own and the dealer's shown ones.
    `held` are those of the hand's cards whose suits are known, for a bonus that depends on that.
    """
    graph = strategy.graph if strategy else hand_graph(rules)
    payoffs = payoffs_in_bets(graph, suit_chances(rules, graph, held))
    numbers = starts if isinstance(starts, np.ndarray) else compositions().find_all(starts)
    cards = np.array(list(shoe), np.int64)
    found: dict[Shown, HandValues] = {}
    for _, group in groupby(sorted(shown, key=_pass_for), _pass_for):
        solved = ShoeValues(graph, payoffs, list(group), cards, numbers, strategy, holding)
        splits = SplitValues(solved)
        found |= {each: HandValues(rules, solved, splits, each) for each in solved.shown}
    return [found[each] for each in shown]


def _pass_for(shown: Shown) -> int:
    """The work of a pass is the number of its hands times that of its dealers' draws.

    Against 2 to 6 there are few split hands and many draws, and against the rest the reverse. So
    two passes cost less than one. From two cards, the draws are fewer the higher the total.
    """
    return 2 <= shown[0] <= 6 if len(shown) == 1 else bisect((7, 12, 17), sum(shown))


class HandValues:
    """Values leave out the deals that the peek ends. Divide by `chance_of_play` to allow for it."""

    def __init__(self, rules: Rules, solved: ShoeValues, splits: SplitValues, shown: Shown) -> None:
        self.rules, self.shown, self._solved, self._splits = rules, shown, solved, splits
        self._dealer = dealer = solved.shown.index(shown)
        self.column = solved.columns[dealer]
        self.graph, self.kinds, self.strategy = solved.graph, solved.kinds, solved.strategy
        self._hands, self._payoffs = compositions(), solved.payoffs[solved.holding.bet]
        self.shoe: Ints = solved.shoe - self._hands.counts[self._hands.find(shown)]
        """Without the cards that the dealer shows."""
        self.values: Floats = solved.alone.values[:, dealer].T
        """Of hitting, standing and doubling, by composition: -inf if not allowed or not reached."""
        self.rescue_gains: Floats = solved.alone.rescue_gains[:, dealer]
        """What a rescue gains over standing, by the stake and the composition doubled into."""
        self._two_card_kinds = solved.dealers.two_card_kinds[dealer]
        self._is_peeked = solved.dealers.is_peeked[dealer]

    def allowed(self, hands_held: int) -> Flags:
        """By kind and action: what is legal, or else the strategy's one choice."""
        return self._solved.allowed(self._dealer, hands_held)

    def action_values(
        self, points: tuple[int, ...], legal: Iterable[Action], hands_held: int = 1
    ) -> dict[Action, float]:
        hand = self._hands.find(points)
        values: dict[Action, float] = {}
        for action in legal:
            if action is Action.SPLIT:
                [values[action]] = self.split_values([Split(points[0], hands_held)])
            elif action is Action.SURRENDER:
                values[action] = float(self.surrender_values(hand))
            else:
                values[action] = float(self.values[hand, ACTIONS.index(action)])
        return values

    def split_values(self, splits: Sequence[Split]) -> list[float]:
        return [float(each[self._dealer]) for each in self._splits.of(splits)]

    def free_values(self, pair: int) -> Floats:
        """As `values`, for the free hands that begin with a card of these points."""
        return self._splits.free_hands([pair])[0].values[:, self._dealer].T

    def chance_of_play(self, hands: int | Ints) -> Floats:
        """The chance that the peek does not end the round."""
        return self._over_holes(hands, ~self._is_peeked)

    def peek_values(self, hands: int | Ints) -> Floats:
        """What the deals that the peek ends add to the value of the round."""
        payoffs = self._by_hole(hands, self._solved.payoffs[FIRST_HAND, SINGLE])
        return self._over_holes(hands, payoffs * self._is_peeked)

    def surrender_values(self, hands: int | Ints, stake: int = SINGLE) -> Floats:
        """With the stake of a double, that is its rescue."""
        payoffs = self._by_hole(hands, self._payoffs[stake + SURRENDERED])
        return self._over_holes(hands, payoffs * ~self._is_peeked)

    def insurance_values(self, hands: int | Ints) -> Floats:
        """What insuring adds to the value of the round."""
        nets = self.graph.insurance_net[self._two_card_kinds]
        return self._over_holes(hands, nets / self.graph.units_per_bet)

    def doubled_values(self, hands: Ints, stake: int) -> dict[Action, Floats]:
        """Of hands that have doubled into these compositions."""
        return {
            Action.STAND: self._solved.standing_values(hands, self._payoffs[stake])[self._dealer],
            Action.SURRENDER: self.surrender_values(hands, stake),
        }

    def hits_by_suits(self, points: tuple[int, ...]) -> list[float]:
        """The value of hitting, in each of `PATTERNS`. Nothing, unless suits may change it."""
        if not is_a_card_short(self.graph, points):
            return []
        hand, graph = self._hands.find(points), self.graph
        left, hits = (
            self.shoe - self._hands.counts[hand],
            np.full(len(PATTERNS), self.values[hand, HIT]),
        )
        chances = [
            dict(suit_chances(self.rules, graph, tuple(in_pattern(values_worth(points), pattern))))
            for pattern in PATTERNS
        ]
        # Such a bonus is for three cards at most, so only standing on the next card is changed.
        for copies, child in zip(left, self._hands.children[hand], strict=True):
            score, values = graph.score[self.kinds[child]], self.values[child]
            if child != BUST and score in graph.net_by_suits and values[STAND] > -np.inf:
                nets = graph.net_by_suits[score][:, self._solved.holding.bet] / graph.units_per_bet
                standing = self._standing(child, np.array([each[score] for each in chances]) @ nets)
                best = np.maximum(standing, max(values[HIT], values[DOUBLE]))
                hits += copies / left.sum() * (best - values.max())
        return list(hits.tolist())

    def _standing(self, hand: int, payoffs: Floats) -> Floats:
        """For each row of payoffs by ending."""
        dealers = self._solved.dealers
        if not self.graph.awaits_dealer[self.kinds[hand]]:
            return self._over_holes(hand, dealers.by_hole(payoffs)[:, self._dealer])
        shoe = (self._solved.shoe - self._hands.copies[:, hand])[:, None]
        return np.array([dealers.values(each, shoe)[self._dealer, 0] for each in payoffs])

    def _by_hole(self, hands: int | Ints, payoffs: Floats) -> Floats:
        return np.asarray(
            payoffs[:, self.graph.ending[self._two_card_kinds]][self.graph.score[self.kinds[hands]]]
        )

    def _over_holes(self, hands: int | Ints, by_hole: Floats | Flags) -> Floats:
        holes = self.shoe - self._hands.counts[hands]
        return np.asarray((holes * by_hole).sum(axis=-1) / holes.sum(axis=-1))


class Openings:
    """The first two cards against one shown hand. Those that the shoe cannot deal are left out."""

    def __init__(self, solved: HandValues) -> None:
        self.solved, left, size = solved, solved.shoe, solved.shoe.sum()
        first, second = np.array(TWO_CARDS).T - 1
        ways = left[first] * np.where(first == second, left[second] - 1, 2 * left[second])
        first, second, children = first[ways > 0], second[ways > 0], compositions().children
        self.hands = children[children[0, first], second]
        self.chances: Floats = _chance_of(solved.shown, left) * ways[ways > 0] / (size * (size - 1))
        self.kinds = solved.kinds[self.hands]

        allowed = solved.allowed(hands_held=1)[self.kinds]
        self.values = np.full((len(self.hands), SURRENDER + 1), -np.inf)
        """By hand and action: -inf where that is not allowed."""
        self.values[:, :BASIC_ACTIONS] = solved.values[self.hands]
        surrenders = allowed[:, SURRENDER]
        self.values[surrenders, SURRENDER] = solved.surrender_values(self.hands[surrenders])
        splits = [Split(card + 1) for card in first[allowed[:, SPLIT]].tolist()]
        self.values[allowed[:, SPLIT], SPLIT] = solved.split_values(splits)

    def share_of_return(self) -> float:
        return float(self.chances @ self.round_values())

    def round_values(self) -> Floats:
        """Of each hand as it is dealt: before insurance and the peek."""
        solved, values = self.solved, self.values.max(axis=1)
        if solved.graph.net_by_suits and not solved.strategy:
            values = np.array(list(map(self._best_by_suits, range(len(self.hands)))))
        if solved.graph.offers_insurance[solved.column]:
            insurance = solved.insurance_values(self.hands)
            takes = (
                solved.strategy.insures[solved.column, self.kinds]
                if solved.strategy
                else insurance > 0
            )
            values = values + insurance * takes
        return np.asarray(values + solved.peek_values(self.hands))

    def _best_by_suits(self, at: int) -> float:
        """Two suited cards may be worth a hit for their bonus, where two mixed ones are not."""
        points = compositions().points[self.hands[at]]
        if not (hits := self.solved.hits_by_suits(points)):
            return float(self.values[at].max())
        otherwise = np.delete(self.values[at], HIT).max()
        return float(np.maximum(hits, otherwise) @ chances_of_patterns(self.solved.rules, points))


def _chance_of(shown: Shown, left: Ints) -> float:
    """That the dealer shows these, from a shoe that has `left` besides."""
    ways = (math.comb(left[card - 1] + n, n) for card, n in Counter(shown).items())
    return math.prod(ways) / math.comb(left.sum() + len(shown), len(shown))


def openings_against(
    rules: Rules,
    shoe: list[int],
    strategy: StrategyTable | None = None,
    shown: Iterable[Shown] = (),
) -> list[Openings]:
    """For each of `shown`, or else of all that the dealer may show, if the shoe has its cards."""
    wanted = shown or every_shown(rules)
    dealt = [each for each in wanted if all(shoe[n - 1] >= each.count(n) for n in each)]
    return list(map(Openings, hand_values(rules, dealt, shoe, TWO_CARDS, strategy)))


def exact_return(rules: Rules, shoe: list[int], strategy: StrategyTable | None = None) -> float:
    """The return of one round off this shoe, by the strategy or else with the best play."""
    return sum(each.share_of_return() for each in openings_against(rules, shoe, strategy))
