"""The one name for each card, hand, play and amount."""

from blackjack.cards import Card
from blackjack.core.view import HandView, with_digits
from blackjack.events import Action
from blackjack.rules import Rules
from blackjack.ui.betting import has_betting

DOING = {
    Action.HIT: "hitting",
    Action.STAND: "standing",
    Action.DOUBLE: "doubling",
    Action.SPLIT: "splitting",
    Action.SURRENDER: "surrendering",
    Action.INSURE: "insuring",
}

_SMALLEST_SHOWN = 0.005


def play(action: Action) -> str:
    return "no insurance" if action is Action.DECLINE else str(action)


def a_card(points: int) -> str:
    return {1: "an ace", 8: "an 8"}.get(points, f"a {points}")


def a_dealers(column: int | str) -> str:
    """What the dealer shows in a chart's column: "an ace", or "a hard 12"."""
    return a_card(column) if isinstance(column, int) else f"a {column}"


def amount(size: float, unit: str) -> str:
    """As in "1.25 chips". What is above 0 is never written as 0."""
    return f"less than 0.01 {unit}" if 0 < size < _SMALLEST_SHOWN else f"{size:,.2f} {unit}"


def signed_amount(number: float) -> str:
    return f"{number:+,.2f}" if abs(number) >= _SMALLEST_SHOWN else "0.00"


def signed_count(number: float) -> str:
    return f"{number:+g}" if number else "0"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def mastered(done: int, of: int, things: str) -> str:
    return f"{done} of {of} {things} mastered"


def accuracy(right: int, asked: int) -> str:
    """Rounded down, so that 100% means no mistake."""
    return f"{right:,} of {asked:,} right ({100 * right // asked}%)" if asked else ""


def shown_total(hand: HandView, is_final: bool) -> str:
    if not any(hand.cards):
        return ""
    if hand.is_soft and not is_final:
        return f"{hand.total - 10} or {hand.total}"
    return str(hand.total)


def rank(card: Card) -> str:
    return with_digits(card.value.symbol)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def share_of_bet(cost: float, rules: Rules) -> str:
    share = f"{cost:.1%}" if cost >= 0.0005 else "less than 0.1%"
    return f"{share} of {'the bet' if has_betting(rules) else 'a win'}"
