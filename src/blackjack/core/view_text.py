"""A view as a few plain lines, and the short names that the other faces share with them."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from blackjack.cards import Card
from blackjack.core.chips import Chips, format_chips
from blackjack.errors import InvalidValueError, quoted

if TYPE_CHECKING:
    from blackjack.core.view import HandView, SeatView, TableView


def with_digits(letter: str) -> str:
    return "10" if letter == "T" else letter


def short_name(card: Card) -> str:
    return with_digits(card.value.symbol) + card.suit.value


def signed_chips(amount: Chips) -> str:
    return f"+{format_chips(amount)}" if amount > 0 else format_chips(amount)


def text_of(view: "TableView", names: Mapping[int, object]) -> str:
    if not isinstance(names, Mapping) or any(isinstance(seat, str) for seat in names):
        raise InvalidValueError(f'names go by seat, as in {{0: "north"}}, not {quoted(names)}')
    # A line break in a name would let a player write lines of the table.
    who = [" ".join(str(names.get(n, f"Seat {n}")).split()) for n in range(len(view.seats))]
    lines = [f"Dealer: {_cards(view.dealer)}"] if view.dealer.cards else []
    for number, seat in enumerate(view.seats):
        if seat.hands or seat.chips or number in names:
            lines.append(f"{who[number]}: {', '.join(_facts(seat, view.turn is None))}")
    if view.turn is not None:
        number, hand = view.turn
        which = f", hand {hand + 1}" if len(view.seats[number].hands) > 1 else ""
        lines.append(f"{who[number]}{which} to play: {', '.join(view.legal_actions)}")
    return "\n".join(lines) or "Nobody has any chips."


def _facts(seat: "SeatView", is_over: bool) -> Iterator[str]:
    if seat.hands:
        yield " | ".join(map(_hand, seat.hands))
    if seat.insurance:
        yield f"insurance {format_chips(seat.insurance)}"
    for bet in seat.side_bets:
        yield f"{bet.amount} on {bet.name}" + (f" ({signed_chips(bet.net)})" if bet.net else "")
    if seat.hands and is_over:
        yield f"net {signed_chips(seat.net)}"
    yield f"chips {format_chips(seat.chips)}"


def _hand(hand: "HandView") -> str:
    free = f" and {hand.free_stake} free" if hand.free_stake else ""
    outcome = f" {hand.outcome.upper()}" if hand.outcome else ""
    return f"{_cards(hand)} bet {format_chips(hand.stake)}{free}{outcome}"


def _cards(hand: "HandView") -> str:
    cards = " ".join(short_name(card) if card else "??" for card in hand.cards)
    if None in hand.cards:
        return cards
    return f"{cards} ({'soft ' if hand.is_soft and hand.total < 21 else ''}{hand.total})"
