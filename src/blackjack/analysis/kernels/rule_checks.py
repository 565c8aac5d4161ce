"""Two guards against analysing another game than the one that `Table` would play."""

from dataclasses import fields
from functools import cache

from blackjack.analysis.card_points import POINTS, cards_worth, grown
from blackjack.analysis.kernels.compiling import Ints
from blackjack.analysis.kernels.compositions import compositions
from blackjack.core import referee
from blackjack.core.hand import Hand
from blackjack.errors import BlackjackError, InvalidValueError
from blackjack.rules import RULE_NAMES, Rules

# New rules go at the end of `Rules`. Count one in here when the analysis honours it.
ANALYSED_RULES = set(RULE_NAMES[:22])

_OPPONENTS = [Hand(cards_worth(points), 1) for points in ((10, 7), (10, 10), (10, 1), (10, 6, 10))]


def refuse_unknown_rules(rules: Rules) -> None:
    for field in fields(rules):
        if field.name not in ANALYSED_RULES and getattr(rules, field.name) != field.default:
            raise InvalidValueError(
                f"the analysis cannot represent the rule {field.name}: only a Table plays it"
            )


def check_kinds(rules: Rules, examples: list[Hand], edges: Ints) -> None:
    """Raise if the referee treats any hand otherwise than the example that stands for its kind.

    A hand's kind is found along the graph's `edges`, as the kernels would find it.
    """
    kinds = compositions().kinds_after(edges, start=0).tolist()
    expected = cache(lambda kind: _answers(rules, _staked(examples[kind])))
    for hand, number, last_card in _every_hand():
        if len(hand.cards) > (rules.max_cards or len(hand.cards)):
            continue
        kind = kinds[number] if last_card is None else edges[kinds[number], last_card]
        if _answers(rules, hand) != expected(kind):
            raise BlackjackError(
                f"the referee treats {hand.cards} and {examples[kind].cards} differently, so "
                "referee.kind must tell them apart before these rules can be analysed"
            )


def _answers(rules: Rules, hand: Hand) -> list[object]:
    """As the player's hand, and as the dealer's."""
    draws = referee.dealer_draws(rules, hand)
    answers: list[object] = [
        referee.choices(rules, hand, 10),
        referee.awaits_dealer(rules, hand),
        draws,
    ]
    can_end_a_round = not draws or len(hand.cards) == 2
    for opponent in _OPPONENTS:
        answers.append(referee.settle(rules, hand, opponent, 1))
        if can_end_a_round:
            answers.append(referee.settle(rules, opponent, hand, 1))
    return answers


def _staked(hand: Hand) -> Hand:
    return Hand(hand.cards, 1, hand.is_split)


@cache
def _every_hand() -> list[tuple[Hand, int, int | None]]:
    """Every composition with its number; and a bust of each total and size, with its last card."""
    whole = [
        (Hand(cards_worth(points), 1), n, None) for n, points in enumerate(compositions().points)
    ]
    by_total = {(hand.hard_total, len(hand.cards)): (hand, number) for hand, number, _ in whole}
    busts = {
        (total + points, size): (_staked(grown(hand, points)), number, points - 1)
        for (total, size), (hand, number) in by_total.items()
        for points in POINTS
        if total + points > 21
    }
    return [*whole[1:], *busts.values()]
