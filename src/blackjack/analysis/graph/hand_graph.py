"""The rules as tables, for the solver, the simulator and the environments.

The graph has a node for each kind of hand that the referee can tell apart, and an edge for each
card. Every entry is the referee's answer about one hand of that kind. In these tables a card is its
points less one, an action is its place in `Action`, and a column is the number of a chart's column.
That of an up card is the card.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from blackjack.analysis.arrays import Flags, Ints
from blackjack.analysis.card_points import (
    MIXED,
    PATTERNS,
    POINTS,
    Pattern,
    doubled,
    every_shown,
    example,
    grown,
    in_pattern,
)
from blackjack.analysis.chart.cells import column_for
from blackjack.analysis.graph.compositions import BUST, compositions
from blackjack.analysis.supported_rules import check_analysable
from blackjack.chips import Chips
from blackjack.core import referee
from blackjack.core.referee import Settlement, Shown
from blackjack.errors import InvalidValueError
from blackjack.events import Action, Outcome
from blackjack.hand import Hand
from blackjack.paytables import turns_on_suits
from blackjack.rules import Rules

ACTIONS = tuple(Action)
HIT, STAND, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = range(len(ACTIONS))
CARDS = len(POINTS)
EMPTY_HAND = 0
FIRST_HAND, LATER_HAND = range(2)
"""A seat's first hand holds the bet from the deal, and its later ones come from splits."""
STAKES = 6
SINGLE, DOUBLED, FREE_DOUBLED, SURRENDERED = range(4)
"""What became of a hand's stake. That of a rescued double is SURRENDERED more than the double's."""

# Within these, every number fits the kernels' arrays.
MAX_KINDS = 4000
_MOST_UNITS = 10**10

_MAKES_NO_DIFFERENCE: dict[str, Any] = {
    "name": None,
    "decks": 1,
    "penetration": 0,
    "spanish_decks": False,
    "min_bet": 1,
    "max_bet": None,
    "side_bets": (),
    "whole_chips": False,
    "double_for_less": False,
}

# Graphs share their example hands, which are slow to make.
_NO_CARDS = Hand()
_grown = lru_cache(maxsize=2**15)(grown)
_half = cache(lambda points, is_free: example(points, is_split=True, is_free=is_free))


@lru_cache(maxsize=64)
def hand_graph(rules: Rules, largest_size: int = 2) -> "HandGraph":
    """For a strategy that counts a hand's cards, `largest_size` is as far as it counts."""
    check_analysable(rules)
    return _graph(replace(rules, **_MAKES_NO_DIFFERENCE), largest_size)


class HandGraph:
    """Shared between all shoes of the same rules, so never change it."""

    def __init__(self, rules: Rules, largest_size: int) -> None:
        self.rules, self._largest_size = rules, largest_size
        self.hands: list[Hand] = []
        """One hand of each kind."""
        self._kinds: dict[Hashable, int] = {}
        self.grown, self.half, self.moved_half = self._walk()
        """The kind after each further card; and that of a split's first half, and its second."""

        examples = {column_for(each): each for each in every_shown(rules)}
        self.columns = {name: number for number, name in enumerate(examples)}
        self.shown = list(examples.values())
        """By column, one hand that the dealer may show there."""
        self.choices = [
            [self._choices(each, held) for each in self.shown]
            for held in range(1, rules.max_hands + 1)
        ]
        """By the hands held less one, the column and the kind. To stand is always a choice."""
        self.legal = _as_flags(self.choices)
        """The same, by action too."""
        self.offers_insurance = np.array([referee.offers_insurance(rules, s) for s in self.shown])
        self.column = self._columns_of_kinds()
        """That of each kind of hand which the dealer may show."""
        self.peek_ends_round = self._ask(referee.peek_ends_round)
        self.dealer_draws = self._ask(referee.dealer_draws)
        self.awaits_dealer = self._ask(referee.awaits_dealer)
        self.shows_hole = self._ask(lambda rules, hand: referee.dealer_shows_hole(rules, [hand]))
        """Whether this hand alone is enough to have the hole card turned."""
        self.doubled_stake = np.where(self._ask(referee.is_double_free), FREE_DOUBLED, DOUBLED)
        self.may_rescue = self._ask(_may_rescue)
        """Whether a hand that has doubled into this kind has a choice."""

        self.score, self.ending = self._group_by_settlements()
        """Kinds that always fare alike share a score for a player, and an ending for the dealer."""
        nets, insurance, by_suits = self._nets(), self._insurance_nets(), self._nets_by_suits()
        self.units_per_bet = _units([*nets, *insurance, *chain(*by_suits.values())])
        self.net = self._in_units(nets).reshape(2, STAKES, self.score.max() + 1, -1)
        """In units, by first or later hand, what became of the stake, score and ending."""
        self.net_by_suits = {
            score: self._in_units(each).reshape(len(PATTERNS), 2, -1)
            for score, each in by_suits.items()
        }
        """Where suits change a score's pay: by pattern, first or later hand, and ending.

        That is for a single stake, for which `net` has the pay of mixed suits.
        """
        self.insurance_net = self._in_units(insurance)
        """In units, by the kind of the dealer's first two cards."""

    def kind_of(self, hand: Hand) -> int:
        return self._kinds[self._features(hand)]

    def dealt(self, up: int) -> Ints:
        """The kind of the dealer's first two cards, by the hole card. `up` is a card, too."""
        return np.asarray(self.grown[self.grown[EMPTY_HAND, up]])

    def example_of(self, score: int) -> Hand:
        return self.hands[int(np.argmax(self.score == score))]

    def _features(self, hand: Hand) -> Hashable:
        kind = referee.kind(self.rules, hand)
        if self._largest_size == 2 or hand.is_bust:
            return kind
        return kind, min(len(hand.cards), self._largest_size + 1), hand.is_split

    def _enter(self, hand: Hand) -> int:
        kind = self._kinds.setdefault(self._features(hand), len(self.hands))
        if kind == len(self.hands):
            self.hands.append(hand)
        if kind == MAX_KINDS:
            raise InvalidValueError("the analysis cannot tell so many bonuses' cards apart")
        return kind

    def _walk(self) -> tuple[Ints, Ints, Ints]:
        self._enter(_NO_CARDS)
        children, halves = [], []
        for hand in self.hands:  # The list grows as it is walked.
            is_last = hand.is_bust or len(hand.cards) == self.rules.max_cards
            children.append([self._enter(hand if is_last else _grown(hand, n)) for n in POINTS])
            halves.append(list(map(self._enter, self._halves(hand))))
        first, second = np.array(halves, np.int64).T
        return np.array(children, np.int64), first, second

    def _halves(self, hand: Hand) -> tuple[Hand, Hand]:
        if not hand.is_pair:
            return _NO_CARDS, _NO_CARDS
        points, is_free = hand.cards[0].value.points, referee.is_split_free(self.rules, hand)
        return _half(points, hand.is_free), _half(points, is_free)

    def _choices(self, shown: Shown, held: int) -> list[tuple[Action, ...]]:
        rules, only_stand = self.rules, (Action.STAND,)
        return [
            (len(hand.cards) > 1 and referee.choices(rules, hand, shown, held)) or only_stand
            for hand in self.hands
        ]

    def _columns_of_kinds(self) -> Ints:
        columns = np.zeros(len(self.hands), np.int64)
        for each in every_shown(self.rules):
            columns[self.kind_of(example(*each))] = self.columns[column_for(each)]
        return columns

    def _ask(self, question: Callable[[Rules, Hand], bool]) -> Flags:
        return np.array([question(self.rules, hand) for hand in self.hands])

    def _group_by_settlements(self) -> tuple[Ints, Ints]:
        unsplit = [h for h in self.hands if not h.is_split or len(h.cards) > 2 or h.is_bust]
        without_bonuses = replace(self.rules, bonuses=None)  # type: ignore[arg-type]
        alike = {h: referee.kind(without_bonuses, h) for h in unsplit if not h.is_free}
        dealers = {kind: hand for hand, kind in alike.items()}

        def row(hand: Hand, pattern: Pattern = MIXED) -> tuple[Settlement, ...]:
            staked = with_stake(hand, SINGLE, pattern)
            return tuple(referee.settle(self.rules, staked, each, 1) for each in dealers.values())

        def rows_by_suits(hand: Hand) -> list[tuple[Settlement, ...]]:
            patterns = PATTERNS if turns_on_suits(self.rules.bonuses, hand) else ()
            return [row(hand, pattern) for pattern in patterns]

        rows = list(map(row, self.hands))
        endings = dict(zip(dealers, _groups(zip(*rows, strict=True)), strict=True))
        ending = np.zeros(len(self.hands), np.int64)
        ending[list(map(self.kind_of, alike))] = [endings[kind] for kind in alike.values()]
        scores = (
            (each, hand.is_free, *rows_by_suits(hand))
            for each, hand in zip(rows, self.hands, strict=True)
        )
        return _groups(scores), ending

    def _nets(self) -> list[Chips]:
        """Those of a stake that these rules cannot have are left at 0."""
        hands, dealers = self._first_of_each(self.score), self._first_of_each(self.ending)
        stakes = self.stakes()
        staked = [with_stake(h, n) if n in stakes else None for n in range(STAKES) for h in hands]
        return [
            referee.settle(self.rules, hand, dealer, first_bet).net if hand else 0
            for first_bet in (1, 0)
            for hand in staked
            for dealer in dealers
        ]

    def stakes(self) -> list[int]:
        """What can become of a stake under these rules."""
        has_free_bets = self.rules.free_double != "never" or self.rules.free_split
        doubles = [DOUBLED, FREE_DOUBLED] if has_free_bets else [DOUBLED]
        rescues = [stake + SURRENDERED for stake in doubles if self.rules.double_rescue]
        return [SINGLE, SURRENDERED, *doubles, *rescues]

    def _nets_by_suits(self) -> dict[int, list[Chips]]:
        dealers = self._first_of_each(self.ending)
        return {
            score: [
                referee.settle(self.rules, with_stake(hand, SINGLE, pattern), dealer, first_bet).net
                for pattern in PATTERNS
                for first_bet in (1, 0)
                for dealer in dealers
            ]
            for score, hand in enumerate(self._first_of_each(self.score))
            if turns_on_suits(self.rules.bonuses, hand)
        }

    def _insurance_nets(self) -> list[Chips]:
        premium = referee.insurance_premium(1)
        return [referee.settle_insurance(premium, dealer).net for dealer in self.hands]

    def _first_of_each(self, groups: Ints) -> list[Hand]:
        return [self.hands[kind] for kind in np.unique(groups, return_index=True)[1]]

    def _in_units(self, nets: list[Chips]) -> Ints:
        return np.array([int(net * self.units_per_bet) for net in nets], np.int64)


_graph = lru_cache(maxsize=32)(HandGraph)


@lru_cache(maxsize=160)
def kinds_by_composition(graph: HandGraph, split_card: int | None, is_free: bool = False) -> Ints:
    """The kind of each composition: unsplit, or as a hand that began with this split card."""
    hands = compositions()
    if split_card is None:
        return hands.kinds_after(graph.grown, EMPTY_HAND)
    kinds = np.zeros(len(hands), np.int64)
    with_card = hands.children[:, split_card - 1]
    after = hands.kinds_after(graph.grown, graph.kind_of(_half(split_card, is_free)))
    kinds[with_card[with_card != BUST]] = after[with_card != BUST]
    return kinds


def _may_rescue(rules: Rules, hand: Hand) -> bool:
    return len(hand.cards) > 2 and bool(referee.choices(rules, doubled(hand), shown=(10,)))


def with_stake(hand: Hand, stake: int, pattern: Pattern = MIXED) -> Hand:
    cards = in_pattern([card.value for card in hand.cards], pattern)
    double = stake % SURRENDERED
    staked = Hand(cards, (not hand.is_free) + (double == DOUBLED), hand.is_split)
    staked.free_stake = hand.is_free + (double == FREE_DOUBLED)
    staked.is_doubled = double != SINGLE
    if stake >= SURRENDERED:
        staked.outcome = Outcome.SURRENDER
    return staked


def _units(nets: list[Chips]) -> int:
    """How many to a bet, so that each of these is a whole number of them."""
    if (units := math.lcm(*{net.denominator for net in nets})) > _MOST_UNITS:
        raise InvalidValueError("the analysis needs rounder odds for the bonuses, such as 3:2")
    return units


def _groups(items: Iterable[Hashable]) -> Ints:
    """Number the items, with one number for all that are equal."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.int64)


def _as_flags(choices: list[list[list[tuple[Action, ...]]]]) -> Flags:
    as_bytes = cache(lambda legal: bytes(action in legal for action in ACTIONS))
    flat = b"".join(as_bytes(legal) for by_column in choices for row in by_column for legal in row)
    shape = len(choices), len(choices[0]), -1, len(ACTIONS)
    return np.frombuffer(flat, np.bool_).reshape(shape).copy()
