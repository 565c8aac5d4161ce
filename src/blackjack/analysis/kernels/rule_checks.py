"""Two guards against analysing another game than the one that `Table` would play."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache

from blackjack.analysis.card_points import POINTS, example, grown
from blackjack.core import referee
from blackjack.core.hand import Hand
from blackjack.errors import BlackjackError, InvalidValueError
from blackjack.rules import RULE_NAMES, Rules

# New rules go at the end of `Rules`. Count one in here when the analysis honours it.
ANALYSED_RULES = set(RULE_NAMES[:22])

_OPPONENTS = [
    Hand(example(*points).cards, stake=1) for points in ((10, 7), (10, 10), (10, 1), (10, 6, 10))
]


def refuse_unknown_rules(rules: Rules) -> None:
    for field in fields(rules):
        if field.name not in ANALYSED_RULES and getattr(rules, field.name) != field.default:
            raise InvalidValueError(
                f"the analysis cannot represent the rule {field.name}: only a Table plays it"
            )


def check_kinds(rules: Rules, example_of: Callable[[Hand], Hand]) -> None:
    """Raise if the referee treats a hand otherwise than the example that stands for its kind."""
    answers = cache(lambda hand: _answers(rules, hand))
    for hand in _every_total_and_size():
        if len(hand.cards) > (rules.max_cards or len(hand.cards)):
            continue
        if answers(hand) != answers(alike := example_of(hand)):
            raise BlackjackError(
                f"the referee treats {hand.cards} and {alike.cards} differently, so "
                "referee.kind must tell them apart before these rules can be analysed"
            )


def _answers(rules: Rules, hand: Hand) -> tuple[object, ...]:
    staked = Hand(hand.cards, 1, hand.is_split)
    return (
        referee.choices(rules, hand, up_card_points=10),
        referee.awaits_dealer(rules, hand),
        referee.dealer_draws(rules, hand),
        [referee.settle(rules, staked, dealer, 1) for dealer in _OPPONENTS],
        [referee.settle(rules, player, hand, 1) for player in _OPPONENTS],
    )


@cache
def _every_total_and_size() -> list[Hand]:
    hands: list[Hand] = []
    level = [example(points) for points in POINTS]
    while level:
        longer = (grown(hand, points) for hand in level if not hand.is_bust for points in POINTS)
        level = list({(hand.total, hand.is_soft): hand for hand in longer}.values())
        hands += level
    return hands
