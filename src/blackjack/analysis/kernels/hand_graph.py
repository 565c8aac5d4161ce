"""The rules as tables, for the solver, the simulator and the environments.

The graph has a node for each kind of hand that the referee can tell apart, and an edge for each
card. Every entry is the referee's answer about one hand of that kind. In these tables a card is its
points less one, and an action is its place in `Action`.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from blackjack.analysis.card_points import POINTS, grown
from blackjack.analysis.kernels.compiling import Flags, Ints
from blackjack.analysis.kernels.rule_checks import check_kinds, refuse_unknown_rules
from blackjack.core import referee
from blackjack.core.chips import Chips
from blackjack.core.hand import Hand, Outcome
from blackjack.core.referee import Action
from blackjack.rules import Rules, checked_rules

ACTIONS = tuple(Action)
HIT, STAND, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = range(len(ACTIONS))
CARDS = len(POINTS)
EMPTY_HAND = 0
FIRST_HAND, LATER_HAND = range(2)
"""A seat's first hand holds the bet from the deal, and its later ones come from splits."""
STAKES = 3
SINGLE, DOUBLED, SURRENDERED = range(STAKES)
"""What became of a hand's stake."""


# Graphs share their example hands, which are slow to make.
_NO_CARDS = Hand()
_grown = lru_cache(maxsize=2**15)(grown)
_half = cache(lambda card: Hand([card], is_split=True))


@lru_cache(maxsize=64)
def hand_graph(rules: Rules, largest_size: int = 2) -> "HandGraph":
    """For a strategy that counts a hand's cards, `largest_size` is as far as it counts."""
    refuse_unknown_rules(checked_rules(rules))
    return _graph(replace(rules, decks=1, penetration=0), largest_size)


class HandGraph:
    """Shared between all shoes of the same rules, so never change it."""

    def __init__(self, rules: Rules, largest_size: int) -> None:
        self.rules, self._largest_size = rules, largest_size
        self.hands: list[Hand] = []
        """One hand of each kind."""
        self._kinds: dict[Hashable, int] = {}
        self.grown, self.half = self._walk()
        """The kind after one more card, by kind and card; and that of either half of a split."""

        self.choices = [
            [self._choices(up, held) for up in POINTS] for held in range(1, rules.max_hands + 1)
        ]
        """By the hands held less one, the up card and the kind. To stand is always a choice."""
        self.legal = _as_flags(self.choices)
        """The same, by action too."""
        self.offers_insurance = np.array([referee.offers_insurance(rules, up) for up in POINTS])
        self.peek_ends_round = self._ask(referee.peek_ends_round)
        self.dealer_draws = self._ask(referee.dealer_draws)
        self.awaits_dealer = self._ask(referee.awaits_dealer)
        self.shows_hole = self._ask(lambda rules, hand: referee.dealer_shows_hole(rules, [hand]))
        """Whether this hand alone is enough to have the hole card turned."""

        self.score, self.ending = self._group_by_settlements()
        """Kinds that always fare alike share a score for a player, and an ending for the dealer."""
        nets, insurance = self._nets(), self._insurance_nets()
        self.units_per_bet = math.lcm(*{net.denominator for net in [*nets, *insurance]})
        self.net = self._in_units(nets).reshape(2, STAKES, self.score.max() + 1, -1)
        """In units, by first or later hand, what became of the stake, score and ending."""
        self.insurance_net = self._in_units(insurance)
        """In units, by the kind of the dealer's first two cards."""

    def kind_of(self, hand: Hand) -> int:
        return self._kinds[self._features(hand)]

    def dealt(self, up: int) -> Ints:
        """The kind of the dealer's first two cards, by the hole card. `up` is a card, too."""
        return np.asarray(self.grown[self.grown[EMPTY_HAND, up]])

    def _features(self, hand: Hand) -> Hashable:
        kind = referee.kind(self.rules, hand)
        if self._largest_size == 2 or hand.is_bust:
            return kind
        return kind, min(len(hand.cards), self._largest_size + 1), hand.is_split

    def _enter(self, hand: Hand) -> int:
        kind = self._kinds.setdefault(self._features(hand), len(self.hands))
        if kind == len(self.hands):
            self.hands.append(hand)
        return kind

    def _walk(self) -> tuple[Ints, Ints]:
        self._enter(_NO_CARDS)
        children, halves = [], []
        for hand in self.hands:  # The list grows as it is walked.
            is_last = hand.is_bust or len(hand.cards) == self.rules.max_cards
            children.append([self._enter(hand if is_last else _grown(hand, n)) for n in POINTS])
            half = _half(hand.cards[0]) if hand.is_pair else _NO_CARDS
            halves.append(self._enter(half))
        return np.array(children, np.int64), np.array(halves, np.int64)

    def _choices(self, up: int, held: int) -> list[tuple[Action, ...]]:
        rules, only_stand = self.rules, (Action.STAND,)
        return [
            (len(hand.cards) > 1 and referee.choices(rules, hand, up, held)) or only_stand
            for hand in self.hands
        ]

    def _ask(self, question: Callable[[Rules, Hand], bool]) -> Flags:
        return np.array([question(self.rules, hand) for hand in self.hands])

    def _group_by_settlements(self) -> tuple[Ints, Ints]:
        dealers = [
            hand for hand in self.hands if not hand.is_split or len(hand.cards) > 2 or hand.is_bust
        ]
        staked = (_staked(hand, SINGLE) for hand in self.hands)
        rows = [tuple(referee.settle(self.rules, h, each, 1) for each in dealers) for h in staked]
        ending = np.zeros(len(self.hands), np.int64)
        ending[[self.kind_of(dealer) for dealer in dealers]] = _groups(zip(*rows, strict=True))
        return _groups(rows), ending

    def _nets(self) -> list[Chips]:
        hands, dealers = self._first_of_each(self.score), self._first_of_each(self.ending)
        staked = [
            _staked(hand, stake) for stake in (SINGLE, DOUBLED, SURRENDERED) for hand in hands
        ]
        return [
            referee.settle(self.rules, hand, dealer, first_bet).net
            for first_bet in (1, 0)
            for hand in staked
            for dealer in dealers
        ]

    def _insurance_nets(self) -> list[Chips]:
        premium = referee.insurance_premium(1)
        return [referee.settle_insurance(premium, dealer).net for dealer in self.hands]

    def _first_of_each(self, groups: Ints) -> list[Hand]:
        return [self.hands[kind] for kind in np.unique(groups, return_index=True)[1]]

    def _in_units(self, nets: list[Chips]) -> Ints:
        return np.array([int(net * self.units_per_bet) for net in nets], np.int64)


@lru_cache(maxsize=32)
def _graph(rules: Rules, largest_size: int) -> HandGraph:
    graph = HandGraph(rules, largest_size)
    check_kinds(rules, graph.hands, graph.grown)
    return graph


def _staked(hand: Hand, stake: int) -> Hand:
    staked = Hand(hand.cards, 2 if stake == DOUBLED else 1, hand.is_split)
    if stake == SURRENDERED:
        staked.outcome = Outcome.SURRENDER
    return staked


def _groups(items: Iterable[Hashable]) -> Ints:
    """Number the items, with one number for all that are equal."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.int64)


def _as_flags(choices: list[list[list[tuple[Action, ...]]]]) -> Flags:
    as_bytes = cache(lambda legal: bytes(action in legal for action in ACTIONS))
    flat = b"".join(as_bytes(legal) for by_up in choices for row in by_up for legal in row)
    return np.frombuffer(flat, np.bool_).reshape(len(choices), len(POINTS), -1, len(ACTIONS)).copy()
