"""The exact values of hands against one up card, with given cards left to draw from."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import combinations_with_replacement

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.card_points import PATTERNS, POINTS, in_pattern
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    FIRST_HAND,
    HIT,
    LATER_HAND,
    SPLIT,
    STAKES,
    STAND,
    SURRENDER,
    SURRENDERED,
    hand_graph,
)
from blackjack.analysis.graph.strategy_table import StrategyTable
from blackjack.analysis.graph.suit_bonuses import (
    chances_of_patterns,
    is_a_card_short,
    suit_chances,
    values_worth,
)
from blackjack.analysis.solver import kernel
from blackjack.analysis.solver.kernel import BASIC_ACTIONS
from blackjack.analysis.solver.tables import kinds_by_composition, up_card_tables
from blackjack.cards import Card
from blackjack.events import Action
from blackjack.rules import Rules

OTHER_SECOND, PAIR_SECOND = range(2)
_ONLY = np.eye(len(ACTIONS), dtype=np.bool_)


_TWO_CARDS = np.array(list(combinations_with_replacement(range(len(POINTS)), 2)))


class HandValues:
    """`shoe` counts the unseen cards and the player's own. Without a `strategy`, play is the best.

    The hands in `starts` are unsplit, unless they began with a `split_card` of so many points.
    `held` are those of the hand's cards whose suits are known, for a bonus that depends on that.
    Values leave out the deals that the peek ends; divide by `chance_of_play` to condition on that.
    """

    def __init__(
        self,
        rules: Rules,
        up: int,
        shoe: Iterable[int],
        starts: Iterable[tuple[int, ...]] | Ints,
        strategy: StrategyTable | None = None,
        *,
        split_card: int | None = None,
        is_first_hand: bool = True,
        is_free: bool = False,
        held: tuple[Card, ...] = (),
    ) -> None:
        self.graph = strategy.graph if strategy else hand_graph(rules)
        self.rules, self.up, self._split_card = rules, up, split_card
        self.tables = up_card_tables(self.graph, up, suit_chances(rules, self.graph, held))
        self.shoe: Ints = np.array(list(shoe), np.int64)
        self.kinds = kinds_by_composition(self.graph, split_card, is_free)
        self._strategy, self._is_first_hand, self._is_free = strategy, is_first_hand, is_free
        self._hands = hands = compositions()
        self._position = kernel.Position(
            hands.children, hands.counts, self.graph.grown, self.tables.draws, self.shoe
        )
        self._payoffs = self.tables.payoffs[FIRST_HAND if is_first_hand else LATER_HAND]
        most_out = len(split_weights(max(0, rules.max_hands - 2)))
        self._space = kernel.new_buffers(self._position, most_out, self._payoffs.by_ending.shape[2])

        numbers = starts if isinstance(starts, np.ndarray) else hands.find_all(starts)
        possible = numbers[(hands.counts[numbers] <= self.shoe).all(axis=1)]
        player = self._player(possible, self.kinds, 1, self._payoffs)
        kernel.value_hands(self._position, player, self._space, 0, 0)
        self.values: Floats = self._space.values[0]
        """Of hitting, standing and doubling, by composition: -inf if not allowed or not reached."""
        self.rescue_gains: Floats = self._space.rescue_gains
        """What a rescue gains over standing, by the stake and the composition doubled into."""

    def allowed(self, hands_held: int) -> Flags:
        """By kind and action: what is legal, or else the strategy's one choice."""
        if self._strategy:
            return np.asarray(_ONLY[self._strategy.plays[hands_held - 1, self.up - 1]])
        return np.asarray(self.graph.legal[hands_held - 1, self.up - 1])

    def action_values(
        self, points: tuple[int, ...], legal: Iterable[Action], hands_held: int = 1
    ) -> dict[Action, float]:
        hand = self._hands.find(points)
        values: dict[Action, float] = {}
        for action in legal:
            if action is Action.SPLIT:
                values[action] = self.split_value(points[0], hands_held)
            elif action is Action.SURRENDER:
                values[action] = float(self.surrender_values(hand))
            else:
                values[action] = float(self.values[hand, ACTIONS.index(action)])
        return values

    def chance_of_play(self, points: tuple[int, ...]) -> float:
        """The chance that the peek does not end the round."""
        return float(self._over_holes(self._hands.find(points), ~self.tables.is_peeked))

    def peek_values(self, hands: int | Ints) -> Floats:
        """What the deals that the peek ends add to the value of the round."""
        return self._over_holes(hands, self.tables.at_peek[self.kinds[hands]])

    def surrender_values(self, hands: int | Ints) -> Floats:
        return self._over_holes(hands, self._payoffs.by_hole[SURRENDERED, self.kinds[hands]])

    def insurance_values(self, hands: int | Ints) -> Floats:
        """What insuring adds to the value of the round."""
        return self._over_holes(hands, self.tables.insurance)

    def hits_by_suits(self, points: tuple[int, ...]) -> list[float]:
        """The value of hitting, in each of `PATTERNS`. Nothing, unless suits may change it."""
        if not is_a_card_short(self.graph, points):
            return []
        hand, found = self._hands.find(points), []
        by_pay: dict[bytes, float] = {}
        for pattern in PATTERNS:
            held = tuple(in_pattern(values_worth(points), pattern))
            nets = [
                np.tensordot(chances, self.graph.net_by_suits[score], 1).round(9)
                for score, chances in suit_chances(self.rules, self.graph, held)
            ]
            if (pay := np.array(nets).tobytes()) not in by_pay:
                solved = HandValues(
                    self.rules,
                    self.up,
                    self.shoe,
                    [points],
                    split_card=self._split_card,
                    is_first_hand=self._is_first_hand,
                    is_free=self._is_free,
                    held=held,
                )
                by_pay[pay] = float(solved.values[hand, HIT])
            found.append(by_pay[pay])
        return found

    def doubled_values(self, hands: Ints, stake: int) -> dict[Action, Floats]:
        """Of hands that have doubled into these compositions."""
        payoffs, slots = self._payoffs, [stake] * STAKES
        as_single = payoffs._replace(
            by_ending=payoffs.by_ending[slots], by_hole=payoffs.by_hole[slots]
        )
        only_stand = np.asarray(_ONLY[np.full(len(self.graph.hands), STAND)])
        player = self._player(hands, self.kinds, 1, as_single)._replace(allowed=only_stand)
        space = kernel.with_other_values(self._space)
        kernel.value_hands(self._position, player, space, 0, 0)
        rescued = payoffs.by_hole[stake + SURRENDERED, self.kinds[hands]]
        return {
            Action.STAND: space.values[0, hands, STAND],
            Action.SURRENDER: self._over_holes(hands, rescued),
        }

    def free_values(self, pair: int) -> Floats:
        """As `values`, for the free hands that begin with a card of these points."""
        self._value_free_hands(pair, hands_held=2)
        return np.asarray(self._free_space.values[0])

    def split_value(self, pair: int, hands_held: int) -> float:
        """A pair is split again whenever the rules, and any strategy, have it so."""
        graph, starts = self.graph, self._starts(pair)
        is_free = graph.hands[graph.moved_half[self.kinds[starts[pair - 1]]]].is_free
        kinds, held = kinds_by_composition(graph, pair, is_free), hands_held + 1
        while self.allowed(held)[kinds[starts[pair - 1]], SPLIT]:
            held += 1
        resplits, space = held - hands_held - 1, self._space
        if is_free != self._is_free:
            self._value_free_hands(pair, held)
            space = self._free_space
        moved = self._player(starts, kinds, held, self.tables.payoffs[LATER_HAND])
        if is_free == self._is_free and not self._is_first_hand:
            return self._weighted(moved, space, pair, split_weights(resplits))
        if is_free == self._is_free and self.tables.first_bet is not None:
            extra = float(self._over_holes(starts[pair - 1], self.tables.first_bet))
            return extra + self._weighted(moved, space, pair, split_weights(resplits))
        own_kinds = kinds_by_composition(graph, pair, self._is_free)
        first, weights = self._player(starts, own_kinds, held, self._payoffs), _first_hand(resplits)
        others = self._weighted(moved, space, pair, split_weights(resplits) - weights)
        return others + self._weighted(first, self._space, pair, weights)

    def _weighted(
        self, player: kernel.Player, space: kernel.Buffers, pair: int, weights: Floats
    ) -> float:
        """Value the hands of a split, and add them up with weights like `split_weights`."""
        card = pair - 1
        kernel.value_hands(self._position, player, space, card, len(weights))
        value, unseen, chance = 0.0, self.shoe.tolist(), 1.0
        unseen[card] -= 2
        best = space.values[1 : len(weights) + 1, player.starts].max(axis=2).tolist()
        for weight, by_second in zip(weights.tolist(), best, strict=True):
            chance /= sum(unseen)
            parts = [n * each if n else 0 for n, each in zip(unseen, by_second, strict=True)]
            others = sum(parts) - parts[card]
            value += chance * (weight[OTHER_SECOND] * others + weight[PAIR_SECOND] * parts[card])
            chance *= unseen[card]
            unseen[card] -= 1
            if not chance:
                break
        return value

    @cached_property
    def _free_space(self) -> kernel.Buffers:
        return kernel.with_other_values(self._space)

    def _value_free_hands(self, pair: int, hands_held: int) -> None:
        """With no other card out. That fixes their play, as an unsplit hand's fixes the others'."""
        starts, kinds = self._starts(pair), kinds_by_composition(self.graph, pair, True)
        possible = starts[(self._hands.counts[starts] <= self.shoe).all(axis=1)]
        player = self._player(possible, kinds, hands_held, self.tables.payoffs[LATER_HAND])
        self._free_space.values[0] = -np.inf
        kernel.value_hands(self._position, player, self._free_space, 0, 0)

    def _starts(self, pair: int) -> Ints:
        """A split card with each second card."""
        return np.asarray(self._hands.children[self._hands.children[0, pair - 1]])

    def _player(
        self, starts: Ints, kinds: Ints, hands_held: int, payoffs: kernel.Payoffs
    ) -> kernel.Player:
        may_rescue = (
            self._strategy.rescues[self.up - 1] if self._strategy else self.graph.may_rescue
        )
        allowed = self.allowed(hands_held)
        return kernel.Player(starts, kinds, allowed, may_rescue, bool(self._strategy), payoffs)

    def _over_holes(self, hands: int | Ints, by_hole: Floats | Flags) -> Floats:
        holes = self.shoe - self._hands.counts[hands]
        return np.asarray((holes * by_hole).sum(axis=-1) / holes.sum(axis=-1))


@cache
def split_weights(most_resplits: int) -> Floats:
    """The value of a split is a weighted sum of the values of single hands. These are the weights.

    With a fixed strategy, every hand's second card can be thought of as dealt first. A hand's value
    then depends only on how many pair cards are out, and how many cards are known not to be such.
    The weights are by how many further pair cards are out, and by the hand's own second card. Each
    is for that hand's value times the chance that so many given cards are pair cards.
    """
    terms = np.eye(2 * most_resplits + 1)

    def given(pairs_out: int, others_out: int) -> Floats:
        # A card known not to be a pair card is an unknown card, less the case that it is one.
        if others_out == 0:
            return np.asarray(terms[pairs_out])
        return given(pairs_out, others_out - 1) - given(pairs_out + 1, others_out - 1)

    def weights(resplits: int, unpaired: int) -> Floats:
        waiting = 2 + resplits - unpaired
        if waiting and resplits < most_resplits:
            return weights(resplits + 1, unpaired) + weights(resplits, unpaired + 1)
        total = np.zeros((len(terms), 2))
        if unpaired:
            total[:, OTHER_SECOND] += unpaired * given(resplits, unpaired - 1)
        if waiting:
            total += waiting * given(resplits, unpaired)[:, None]
        return total

    return weights(0, 0)


@cache
def _first_hand(most_resplits: int) -> Floats:
    """Its share of `split_weights`. What the later hands draw changes nothing for it on average."""
    weights = np.zeros_like(split_weights(most_resplits))
    weights[: most_resplits + 1, OTHER_SECOND] = weights[most_resplits, PAIR_SECOND] = 1
    return weights


class Openings:
    """`shoe` holds the up card too. Hands that it cannot deal are left out."""

    def __init__(
        self, rules: Rules, shoe: list[int], up: int, strategy: StrategyTable | None = None
    ) -> None:
        left, size, children = np.array(shoe), sum(shoe), compositions().children
        left[up - 1] -= 1
        first, second = _TWO_CARDS.T
        ways = left[first] * np.where(first == second, left[second] - 1, 2 * left[second])
        first, second = _TWO_CARDS[ways > 0].T
        self.hands = children[children[0, first], second]
        self.chances: Floats = shoe[up - 1] / size * ways[ways > 0] / ((size - 1) * (size - 2))
        self.solved = solved = HandValues(rules, up, left, self.hands, strategy)
        self.kinds = solved.kinds[self.hands]

        allowed = solved.allowed(hands_held=1)[self.kinds]
        self.values = np.full((len(self.hands), SURRENDER + 1), -np.inf)
        """By hand and action: -inf where that is not allowed."""
        self.values[:, :BASIC_ACTIONS] = solved.values[self.hands]
        surrenders = allowed[:, SURRENDER]
        self.values[surrenders, SURRENDER] = solved.surrender_values(self.hands[surrenders])
        for at in np.flatnonzero(allowed[:, SPLIT]).tolist():
            self.values[at, SPLIT] = solved.split_value(int(first[at]) + 1, hands_held=1)
        self._strategy = strategy

    def share_of_return(self) -> float:
        return float(self.chances @ self.round_values())

    def round_values(self) -> Floats:
        """Of each hand as it is dealt: before insurance and the peek."""
        solved, values = self.solved, self.values.max(axis=1)
        if solved.graph.net_by_suits and not self._strategy:
            values = np.array(list(map(self._best_by_suits, range(len(self.hands)))))
        if solved.graph.offers_insurance[solved.up - 1]:
            insurance = solved.insurance_values(self.hands)
            takes = (
                self._strategy.insures[solved.up - 1, self.kinds]
                if self._strategy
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


def exact_return(rules: Rules, shoe: list[int], strategy: StrategyTable | None = None) -> float:
    """The return of one round off this shoe, by the strategy or else with the best play."""
    ups = (up for up in POINTS if shoe[up - 1])
    return sum(Openings(rules, shoe, up, strategy).share_of_return() for up in ups)
