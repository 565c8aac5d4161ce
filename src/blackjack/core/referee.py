"""Every judgement of the game, as a pure function of the rules and the cards.

`Round` asks these questions as it plays. The solver and the simulator build their tables by asking
the same ones, of one example of each `kind` of hand.
"""

import math
from collections.abc import Hashable
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from blackjack.cards import Card
from blackjack.chips import Chips, divided, simplest
from blackjack.core.shoe import shoe_size
from blackjack.events import Action, Outcome, Reason
from blackjack.hand import Hand
from blackjack.paytables import SideBet, best_line, values_of
from blackjack.rules import DealOrder, Rules, Tie, hard_totals


class Settlement(NamedTuple):
    outcome: Outcome | None
    """`None` for insurance."""
    net: Chips
    """The winnings, or the loss if negative. The stake comes back with this added."""
    reason: Reason
    line: str | None = None
    """The bonus that was paid."""


Shown = tuple[int, ...]
"""All that players know of the dealer: the points of each card dealt face up, the lowest first."""

AN_ACE: Shown = (1,)
UP_CARD, HOLE_CARD = -1, -2
INSURANCE_PAYOUT = 2
STAND_OR_RESCUE = (Action.STAND, Action.SURRENDER)
"""What a doubled hand may choose from, and no other hand."""

_HIT_OR_STAND = (Action.HIT, Action.STAND)
_HIT_STAND_OR_DOUBLE = (*_HIT_OR_STAND, Action.DOUBLE)
_ADDING_A_BET = (Action.DOUBLE, Action.SPLIT)

# For a stake of one chip.
_HIGHER = Settlement(Outcome.WIN, 1, Reason.HIGHER_TOTAL)
_DEALER_BUST = Settlement(Outcome.WIN, 1, Reason.DEALER_BUST)
_CHARLIE = Settlement(Outcome.WIN, 1, Reason.CHARLIE)
_PLAYER_21 = Settlement(Outcome.WIN, 1, Reason.PLAYER_21)
_EQUAL: dict[Tie, Settlement] = {
    "push": Settlement(Outcome.PUSH, 0, Reason.EQUAL_TOTAL),
    "lose": Settlement(Outcome.LOSE, -1, Reason.EQUAL_TOTAL),
    "win": Settlement(Outcome.WIN, 1, Reason.EQUAL_TOTAL),
}
_DEALER_22 = Settlement(Outcome.PUSH, 0, Reason.DEALER_22)
_LOWER = Settlement(Outcome.LOSE, -1, Reason.LOWER_TOTAL)
_BUST = Settlement(Outcome.BUST, -1, Reason.BUST)


def kind(rules: Rules, hand: Hand) -> Hashable:
    """All that the questions below can tell about an undoubled hand, now or after more cards.

    Hands of one kind get the same answers, whether the player holds them or the dealer. Of a bonus,
    this allows only for its total, its size and its values.
    """
    if hand.is_bust:
        return "bust", _is_pushing_bust(rules, hand), hand.is_free
    most, values = max(rules.max_cards or 3, rules.charlie or 3), None
    for line in rules.bonuses.lines.values():
        most = max(most, line.least_cards)
        if line.may_get_its_values(hand):
            values = values_of(hand.cards)
    size = min(len(hand.cards), most)
    features = hand.total, hand.is_soft, size, hand.is_free, values
    if size > 2:
        return *features, rules.double_any_cards and hand.is_split
    return *features, hand.is_split, hand.is_pair, hand.is_split_ace


def cut_card(rules: Rules, playing_seats: int) -> int:
    """Once this many cards have been dealt, the next deal starts with a shuffle."""
    size = shoe_size(rules)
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


def cards_shown(rules: Rules) -> int:
    """How many of the dealer's cards are dealt face up."""
    return 2 if rules.hole_card_up else 1


def has_insurance(rules: Rules) -> bool:
    return rules.insurance and not rules.hole_card_up


def offers_insurance(rules: Rules, shown: Shown) -> bool:
    return rules.insurance and shown == AN_ACE


def insurance_premium(bet: Chips) -> Chips:
    return divided(bet, 2)


def rounded(rules: Rules, amount: Chips) -> Chips:
    """An amount as a table takes or pays it. The analysis prices the exact ones instead."""
    return math.floor(amount) if rules.whole_chips else amount


def is_paid_blackjack(rules: Rules, hand: Hand) -> bool:
    """Without a payout, a blackjack is just 21 for the player and the dealer alike."""
    return hand.is_blackjack and rules.blackjack_payout is not None


def _is_charlie(rules: Rules, hand: Hand) -> bool:
    return rules.charlie is not None and len(hand.cards) >= rules.charlie and not hand.is_bust


def _is_pushing_bust(rules: Rules, dealer: Hand) -> bool:
    return rules.dealer_22_pushes and dealer.total == 22


def _is_decided(rules: Rules, hand: Hand) -> bool:
    """Whether no further card, its own or the dealer's, can change this hand's result."""
    if hand.total == 21 and (rules.player_21_wins or is_paid_blackjack(rules, hand)):
        return True
    return hand.is_bust or _is_charlie(rules, hand)


def peek_ends_round(rules: Rules, dealer: Hand) -> bool:
    return rules.dealer_peeks and dealer.is_blackjack


def choices(
    rules: Rules,
    hand: Hand,
    shown: Shown,
    hands_held: int = 1,
    bet: int = 1,
    chips: Chips = 1,
) -> tuple[Action, ...]:
    """What the hand may do. Nothing, if it is bust or stands by itself.

    `bet` is the seat's first bet, and `chips` what is left in its account.
    """
    if _is_decided(rules, hand):
        return ()
    size = len(hand.cards)
    if rules.auto_stand and (size == rules.max_cards or hand.total == 21):
        return ()
    if hand.is_doubled:
        return STAND_OR_RESCUE if rules.double_rescue else ()
    if size == rules.max_cards:
        return (Action.STAND,)

    if size > 2 and not rules.double_any_cards:
        return _HIT_OR_STAND

    is_split_ace = hand.is_split_ace
    may_split = (
        hand.is_pair
        and (chips >= bet or is_split_free(rules, hand))
        and hands_held < rules.max_hands
        and (rules.resplit_aces or not is_split_ace)
    )
    if is_split_ace and not rules.hit_split_aces:
        return (Action.STAND, Action.SPLIT) if may_split else ()

    may_double = (
        (size == 2 or rules.double_any_cards)
        and (chips >= double_stake(rules, bet, chips) or is_double_free(rules, hand))
        and (rules.double_after_split or not hand.is_split)
        and _is_among(rules.double, hand)
    )
    actions: tuple[Action, ...] = _HIT_STAND_OR_DOUBLE if may_double else _HIT_OR_STAND
    if may_split:
        actions += (Action.SPLIT,)
    if rules.surrender and _surrender_is_open(rules, hand, shown):
        actions += (Action.SURRENDER,)
    return actions


def double_stake(rules: Rules, bet: int, chips: Chips) -> Chips:
    """What a double adds of the player's own chips, unless it is free."""
    return chips if rules.double_for_less and 0 < chips < bet else bet


def is_double_free(rules: Rules, hand: Hand) -> bool:
    return len(hand.cards) == 2 and _is_among(rules.free_double, hand)


def _is_among(doubling: str, hand: Hand) -> bool:
    return doubling == "any" or (not hand.is_soft and hand.total in hard_totals(doubling))


def is_split_free(rules: Rules, pair: Hand) -> bool:
    return rules.free_split and pair.cards[0].value.points != 10


def is_free(rules: Rules, hand: Hand, action: Action) -> bool:
    """Whether the house would put up the bet for this legal play."""
    if action is Action.SPLIT:
        return is_split_free(rules, hand)
    return action is Action.DOUBLE and is_double_free(rules, hand)


def cost(rules: Rules, hand: Hand, action: Action, bet: int, chips: Chips) -> Chips:
    """What this legal action takes from the account. `bet` and `chips` are as for `choices`."""
    if is_free(rules, hand, action):
        return 0
    if action in _ADDING_A_BET:
        return bet if action is Action.SPLIT else double_stake(rules, bet, chips)
    return rounded(rules, insurance_premium(bet)) if action is Action.INSURE else 0


def _surrender_is_open(rules: Rules, hand: Hand, shown: Shown) -> bool:
    is_first_move = len(hand.cards) == 2 and not hand.is_split
    return is_first_move and (shown != AN_ACE or rules.surrender_against_ace)


def dealer_shows_hole(rules: Rules, hands: list[Hand]) -> bool:
    return rules.show_hole_on_bust or rules.hole_card_up or not all(hand.is_bust for hand in hands)


def awaits_dealer(rules: Rules, hand: Hand) -> bool:
    """Whether the dealer has to draw to decide this finished hand."""
    return not (hand.is_surrendered or _is_decided(rules, hand))


def dealer_draws(rules: Rules, dealer: Hand) -> bool:
    if len(dealer.cards) == rules.max_cards:
        return False
    if dealer.total == rules.dealer_stands_on:
        return rules.dealer_hits_soft and dealer.is_soft and not is_paid_blackjack(rules, dealer)
    return dealer.total < rules.dealer_stands_on


def settle(rules: Rules, hand: Hand, dealer: Hand, first_bet: Chips) -> Settlement:
    """What a finished hand wins or loses. `first_bet` is the part of its stake bet at the deal."""
    if hand.is_surrendered:
        return Settlement(Outcome.SURRENDER, surrender_net(hand.stake), Reason.SURRENDER)
    if is_paid_blackjack(rules, dealer) and not _escapes_blackjack(rules, hand):
        return _against_blackjack(rules, hand, first_bet)
    per_chip = _for_one_chip(rules, hand, dealer)
    if per_chip.net <= 0:
        return _times(hand.stake, per_chip)
    if rules.bonuses.lines and not hand.is_doubled:
        line = best_line(rules.bonuses, hand, _began_with_blackjack(dealer))
        if line is not None and rules.bonuses[line] > per_chip.net:
            per_chip = per_chip._replace(net=rules.bonuses[line], line=line)
    return _times(hand.stake + hand.free_stake, per_chip)


def surrender_net(stake: Chips) -> Chips:
    return divided(-stake, 2)


def _for_one_chip(rules: Rules, hand: Hand, dealer: Hand) -> Settlement:
    if hand.is_bust:
        return _BUST
    if hand.is_blackjack and rules.blackjack_payout:
        won = Settlement(Outcome.BLACKJACK, rules.blackjack_payout, Reason.BLACKJACK)
        if rules.player_21_wins or not dealer.is_blackjack:
            return won
        tied = won if rules.blackjack_ties == "win" else _EQUAL[rules.blackjack_ties]
        return tied._replace(reason=Reason.BOTH_BLACKJACK)
    if rules.player_21_wins and hand.total == 21:
        return _PLAYER_21
    if _is_charlie(rules, hand):
        return _CHARLIE
    if dealer.is_bust:
        return _DEALER_22 if _is_pushing_bust(rules, dealer) else _DEALER_BUST
    if hand.total == dealer.total:
        return _EQUAL[rules.ties]
    return _HIGHER if hand.total > dealer.total else _LOWER


def _times(stake: Chips, per_chip: Settlement) -> Settlement:
    outcome, net, reason, line = per_chip
    return Settlement(outcome, simplest(net * stake), reason, line)


def _escapes_blackjack(rules: Rules, hand: Hand) -> bool:
    """Whether a dealer's blackjack does not simply beat this hand."""
    is_sure_21 = rules.player_21_wins and hand.total == 21
    return hand.is_blackjack or is_sure_21 or rules.dealer_blackjack_is_21


def _against_blackjack(rules: Rules, hand: Hand, first_bet: Chips) -> Settlement:
    outcome = Outcome.BUST if hand.is_bust else Outcome.LOSE
    if rules.original_bets_only and hand.stake > first_bet:
        return Settlement(outcome, -first_bet, Reason.ORIGINAL_BET_ONLY)
    reason = Reason.BUST if hand.is_bust else Reason.DEALER_BLACKJACK
    return Settlement(outcome, -hand.stake, reason)


def _began_with_blackjack(dealer: Hand) -> bool:
    """By the first two cards, since under some rules the dealer draws even on those."""
    return Hand(dealer.cards[:2]).is_blackjack


def settle_insurance(premium: Chips, dealer: Hand) -> Settlement:
    if _began_with_blackjack(dealer):
        return Settlement(None, simplest(premium * INSURANCE_PAYOUT), Reason.INSURANCE_WON)
    return Settlement(None, -premium, Reason.INSURANCE_LOST)


def needs_the_hole_card(bet: SideBet) -> bool:
    """Such a side bet is settled with the hands. To settle it sooner would give that card away."""
    return bet.on == "dealer" or any(line.is_against_blackjack for line in bet.pays.lines.values())


def side_bet_line(bet: SideBet, first_two: list[Card], up_card: Card, dealer: Hand) -> str | None:
    """The line that pays, if any does."""
    cards = {"hand": first_two, "hand+up": [*first_two, up_card], "dealer": dealer.cards}[bet.on]
    return best_line(bet.pays, Hand(cards), _began_with_blackjack(dealer))


def side_bet_net(bet: SideBet, amount: int, line: str | None) -> Chips:
    return -amount if line is None else simplest(amount * bet.pays[line])
