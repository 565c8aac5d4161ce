"""A round's events as a hand history, one sentence to a line."""

from collections.abc import Iterator, Sequence

from blackjack.cards import Card
from blackjack.chips import format_chips
from blackjack.core import referee
from blackjack.core.view import short_name
from blackjack.events import (
    Acted,
    Action,
    BetPlaced,
    CardDealt,
    Event,
    HoleCardShown,
    Shuffled,
    SideBetPlaced,
)
from blackjack.hand import Hand
from blackjack.rules import Rules
from blackjack.storage.round_record import RoundRecord
from blackjack.ui.betting import has_betting
from blackjack.ui.text import results, words


def story(events: Sequence[Event], rules: Rules, seats: int, has_betting: bool) -> list[str]:
    """All but the result. Nothing, for a round whose beginning was never told."""
    if not any(isinstance(event, BetPlaced) for event in events):
        return []
    teller = _Teller(rules, seats, has_betting)
    return [line for event in events for line in teller.tell(event)]


class _Teller:
    def __init__(self, rules: Rules, seats: int, has_betting: bool) -> None:
        self._rules = rules
        self._seats = seats
        self._has_betting = has_betting
        self._hands: dict[int, list[list[Card]]] = {}
        self._bets: dict[int, int] = {}
        self._dealer: list[Card | None] = []

    def tell(self, event: Event) -> Iterator[str]:
        match event:
            case Shuffled() if self._hands:
                yield "The shoe is empty, so the discards are shuffled."
            case Shuffled():
                yield "The cards are shuffled."
            case BetPlaced(seat=seat, amount=amount):
                self._hands[seat], self._bets[seat] = [[]], amount
                if self._has_betting:
                    yield self._says(seat, 0, "bet", f" {amount}")
            case SideBetPlaced(seat=seat, name=name, amount=amount):
                yield self._says(seat, 0, "bet", f" {amount} on {name}")
            case CardDealt(seat=None, card=card):
                yield from self._dealer_gets(card)
            case CardDealt(seat=int(seat), hand=hand, card=Card() as card):
                yield from self._player_gets(seat, hand, card)
            case HoleCardShown(card=card):
                self._dealer = [each or card for each in self._dealer]
                yield f"The dealer turns {short_name(card)}{_count(self._dealer)}."
            case Acted(seat=seat, hand=hand, action=action, cost=cost):
                what = " insurance" if action is Action.DECLINE else ""
                if referee.is_free(self._rules, Hand(self._hands[seat][hand]), action):
                    what = " free"
                elif action is Action.DOUBLE and cost < self._bets[seat]:
                    what = f" for {format_chips(cost)}"
                yield self._says(seat, hand, action, what)
                if action is Action.SPLIT:
                    self._hands[seat].insert(hand + 1, [self._hands[seat][hand].pop()])

    def _dealer_gets(self, card: Card | None) -> Iterator[str]:
        self._dealer.append(card)
        if len(self._dealer) == 2:
            showing = " ".join(map(short_name, filter(None, self._dealer)))
            total = _count(self._dealer) if all(self._dealer) else ""
            yield f"The dealer shows {showing or 'no card'}{total}."
        elif len(self._dealer) > 2:
            drawn = short_name(card) if card else "a face-down card"
            yield f"The dealer draws {drawn}{_count(self._dealer)}."

    def _player_gets(self, seat: int, hand: int, card: Card) -> Iterator[str]:
        cards = self._hands[seat][hand]
        cards.append(card)
        if len(cards) > 1:
            is_deal = len(cards) == 2 and len(self._hands[seat]) == 1
            got = " ".join(map(short_name, cards if is_deal else [card]))
            yield self._says(seat, hand, "get", f" {got}{_count(cards)}")

    def _says(self, seat: int, hand: int, verb: str, rest: str) -> str:
        who = [f"seat {seat + 1}"] if self._seats > 1 else []
        if len(self._hands[seat]) > 1:
            who.append(f"hand {hand + 1}")
        return words.sentence(f"{', '.join(who)} {verb}s{rest}." if who else f"you {verb}{rest}.")


def _count(cards: Sequence[Card | None]) -> str:
    hand = Hand(filter(None, cards))
    return f" (soft {hand.total})" if hand.is_soft and hand.total < 21 else f" ({hand.total})"


def hand_history(record: RoundRecord) -> list[str]:
    events, view, for_chips = record.events, record.replay()[-1], has_betting(record.rules)
    lines = story(events, record.rules, len(view.seats), for_chips)
    lines += results.result(view, events, for_chips).splitlines()
    if for_chips:
        accounts = [
            f"seat {number} has {chips}" if len(view.seats) > 1 else f"you have {chips}"
            for number, seat in enumerate(view.seats, 1)
            if seat.hands and (chips := format_chips(seat.chips))
        ]
        lines.append(f"Now {', '.join(accounts)}.")
    return lines
