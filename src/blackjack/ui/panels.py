"""Lay a table's view out as panels, marking the order in which the last command dealt its cards."""

from collections import Counter
from itertools import count

from blackjack.cards import Card, CardValue
from blackjack.chips import format_chips
from blackjack.referee import HOLE_CARD, UP_CARD, dealing_order
from blackjack.ui import words
from blackjack.ui.screen import CardFace, HandPanel, SeatPanel
from blackjack.view import TableView

_DEALER = (-1, 0)
Place = tuple[tuple[int, int], int]
"""A hand, as the indexes of its seat and of itself, and a position in it."""


class Layout:
    """`before` is the view before the last command, or `None` if that command was the deal."""

    def __init__(self, view: TableView, before: TableView | None) -> None:
        self._view = view
        self._dealt_at: dict[Place, int] = {}
        self._turned_at: dict[Place, int] = {}
        self._steps = count()
        if before is None:
            self._order_the_deal()
        else:
            self._order_new_player_cards(before)
        self._order_the_dealers_turn(before)

    def dealer(self) -> HandPanel:
        hand = self._view.dealer
        return HandPanel(
            self._faces(_DEALER, hand.cards), words.total(hand, None not in hand.cards)
        )

    def seat(self, number: int, bet: int, selected: bool) -> SeatPanel:
        view, seat = self._view, self._view.seats[number]
        hands = tuple(
            HandPanel(
                cards=self._faces((number, index), hand.cards),
                total=words.total(hand, view.turn is None or (number, index) < view.turn),
                stake=format_chips(hand.stake),
                outcome=hand.outcome,
                result=words.sentence(words.why(hand, view)),
                in_turn=view.turn == (number, index),
            )
            for index, hand in enumerate(seat.hands)
        )
        insurance = format_chips(seat.insurance) if seat.insurance else ""
        account = format_chips(seat.chips)
        return SeatPanel(
            hands, account, bet, insurance, seat.wins, seat.losses, seat.ties, selected
        )

    def _faces(self, hand: tuple[int, int], cards: tuple[Card | None, ...]) -> tuple[CardFace, ...]:
        return tuple(
            CardFace(*_face(card), self._dealt_at.get((hand, at)), self._turned_at.get((hand, at)))
            for at, card in enumerate(cards)
        )

    def _order_the_deal(self) -> None:
        playing = [(number, 0) for number, seat in enumerate(self._view.seats) if seat.hands]
        held: Counter[tuple[int, int]] = Counter()
        for taker in dealing_order(self._view.rules.deal_order, len(playing)):
            hand = _DEALER if taker in (UP_CARD, HOLE_CARD) else playing[taker]
            self._dealt_at[hand, held[hand]] = next(self._steps)
            held[hand] += 1

    def _order_new_player_cards(self, before: TableView) -> None:
        for number, (seat, earlier) in enumerate(zip(self._view.seats, before.seats, strict=True)):
            held = [len(hand.cards) for hand in earlier.hands]
            if before.turn and len(seat.hands) > len(held):
                split = before.turn[1]
                held[split : split + 1] = [1, 1]
            for index, (hand, old) in enumerate(zip(seat.hands, held, strict=False)):
                for at in range(old, len(hand.cards)):
                    self._dealt_at[(number, index), at] = next(self._steps)

    def _order_the_dealers_turn(self, before: TableView | None) -> None:
        cards = self._view.dealer.cards
        if None in cards or (before is not None and before.turn is None):
            return
        order = dealing_order(self._view.rules.deal_order, 0)
        self._turned_at[_DEALER, order.index(HOLE_CARD)] = next(self._steps)
        for at in range(len(order), len(cards)):
            self._dealt_at[_DEALER, at] = next(self._steps)


def _face(card: Card | None) -> tuple[str | None, str | None, str]:
    if card is None:
        return None, None, "a face-down card"
    rank = "10" if card.value is CardValue.TEN else card.value.symbol
    return rank, card.suit.name.lower(), f"{card.value.name} of {card.suit.name}".lower()
