"""Every judgement of the game, as a pure function of the rules and the cards.

`Round` asks these questions as it plays. The solver and the simulator build their tables by asking
the same ones, so a rule that changes here changes everywhere.
"""

import math
from collections.abc import Set
from enum import StrEnum
from fractions import Fraction
from functools import cache, lru_cache

from blackjack.cards import DECK
from blackjack.chips import Chips
from blackjack.hand import Hand, Outcome
from blackjack.rules import DealOrder, Doubling, Rules


class Action(StrEnum):
    """What a player can do with a hand. `DECLINE` turns down insurance."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


UP_CARD, HOLE_CARD = -1, -2
BETS_PER_INSURANCE = 2  # Insurance costs half the bet.
INSURANCE_PAYOUT = 2

# Looking a member up on its enum is slow in Python 3.11, so the common ones are at hand here.
_WIN, _PUSH, _LOSE = Outcome.WIN, Outcome.PUSH, Outcome.LOSE
_HIT_OR_STAND = (Action.HIT, Action.STAND)
_HIT_STAND_OR_DOUBLE = (*_HIT_OR_STAND, Action.DOUBLE)
_DOUBLING_TOTALS: dict[Doubling, Set[int]] = {
    "any": frozenset(range(22)),
    "9-11": {9, 10, 11},
    "10-11": {10, 11},
    "never": frozenset(),
}
_WINNINGS: dict[Outcome, Chips] = {
    Outcome.WIN: 1,
    Outcome.PUSH: 0,
    Outcome.LOSE: -1,
    Outcome.BUST: -1,
    Outcome.SURRENDER: Fraction(-1, 2),
}


def cut_card(rules: Rules, playing_seats: int) -> int:
    """Once this many cards have been dealt, the next deal starts with a shuffle."""
    size = len(DECK) * rules.decks
    cut = _share_of(size, rules.penetration)
    if rules.max_cards is None:
        return cut
    longest_round = rules.max_cards * (1 + playing_seats * rules.max_hands)
    return max(0, min(cut, size - longest_round + 1))


@lru_cache
def _share_of(size: int, share: float) -> int:
    # The nearest simple fraction, because the float 5/6 is a hair above five sixths.
    return math.ceil(Fraction(share).limit_denominator() * size)


@cache
def dealing_order(order: DealOrder, playing_seats: int) -> tuple[int, ...]:
    """Who gets each opening card: the nth playing seat, or the dealer's UP_CARD or HOLE_CARD."""
    seats = range(playing_seats)
    if order == "dealer-first":
        return UP_CARD, HOLE_CARD, *sorted([*seats, *seats])
    first, second = (HOLE_CARD, UP_CARD) if order == "hole-first" else (UP_CARD, HOLE_CARD)
    return *seats, first, *seats, second


def offers_insurance(rules: Rules, up_card_points: int) -> bool:
    return rules.insurance and up_card_points == 1


def insurance_wins(dealer: Hand) -> bool:
    """By the first two cards, since under some rules the dealer draws even on those."""
    return Hand(dealer.cards[:2]).is_blackjack


def is_paid_blackjack(rules: Rules, hand: Hand) -> bool:
    """Without a payout, a blackjack is just 21 for the player and the dealer alike."""
    return hand.is_blackjack and rules.blackjack_payout is not None


def peek_ends_round(rules: Rules, dealer: Hand) -> bool:
    return rules.dealer_peeks and dealer.total == 21 and dealer.is_blackjack


def choices(
    rules: Rules, hand: Hand, hands_held: int = 1, can_match_stake: bool = True
) -> tuple[Action, ...]:
    """What the hand may do. Nothing, if it is bust or stands by itself."""
    size = len(hand.cards)
    if hand.total > 21 or (
        hand.total == 21 and (rules.auto_stand or is_paid_blackjack(rules, hand))
    ):
        return ()
    if size == rules.max_cards:
        return () if rules.auto_stand else (Action.STAND,)
    if size > 2:
        return _HIT_OR_STAND

    is_split_ace = hand.is_split and hand.cards[0].value.points == 1
    may_split = (
        hand.hard_total == 2 * hand.cards[0].value.points
        and can_match_stake
        and hands_held < rules.max_hands
        and (rules.resplit_aces or not is_split_ace)
    )
    if is_split_ace and not rules.hit_split_aces:
        return (Action.STAND, Action.SPLIT) if may_split else ()

    actions: tuple[Action, ...] = _HIT_OR_STAND
    if (
        can_match_stake
        and (rules.double_after_split or not hand.is_split)
        and hand.total in _DOUBLING_TOTALS[rules.double]
    ):
        actions = _HIT_STAND_OR_DOUBLE
    if may_split:
        actions += (Action.SPLIT,)
    if rules.surrender and not hand.is_split:
        actions += (Action.SURRENDER,)
    return actions


def dealer_shows_hole(rules: Rules, hands: list[Hand]) -> bool:
    return rules.show_hole_on_bust or not all(hand.is_bust for hand in hands)


def awaits_dealer(rules: Rules, hand: Hand) -> bool:
    """Whether the dealer has to draw to decide this finished hand."""
    return hand.outcome is None and (
        hand.total < 21 or (hand.total == 21 and not is_paid_blackjack(rules, hand))
    )


def dealer_draws(rules: Rules, dealer: Hand) -> bool:
    if len(dealer.cards) == rules.max_cards:
        return False
    if dealer.total == rules.dealer_stands_on:
        return rules.dealer_hits_soft and dealer.is_soft and not is_paid_blackjack(rules, dealer)
    return dealer.total < rules.dealer_stands_on


def outcome(rules: Rules, hand: Hand, dealer: Hand) -> Outcome:
    """How a finished hand that did not surrender fares against the dealer's."""
    if hand.total > 21:
        return Outcome.BUST
    if dealer.total == 21 and is_paid_blackjack(rules, dealer):
        return Outcome.PUSH if hand.is_blackjack else Outcome.LOSE
    if hand.total == 21 and is_paid_blackjack(rules, hand):
        return Outcome.BLACKJACK
    if dealer.total > 21 or hand.total > dealer.total:
        return _WIN
    return _PUSH if hand.total == dealer.total else _LOSE


def winnings(rules: Rules, result: Outcome) -> Chips:
    """What each chip staked gains, or loses if this is negative."""
    if result in _WINNINGS:
        return _WINNINGS[result]
    assert rules.blackjack_payout is not None
    return rules.blackjack_payout
