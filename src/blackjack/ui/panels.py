"""Lay a table's view out as the panels of a screen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from blackjack.cards import Card
from blackjack.chips import format_chips
from blackjack.core.shoe import shoe_size
from blackjack.core.view import HandView, SeatView, TableView, short_name, signed_chips
from blackjack.events import (
    Acted,
    Action,
    CardDealt,
    Event,
    HoleCardShown,
    Settled,
    Shuffled,
)
from blackjack.paytables import SideBet
from blackjack.ui.screen import CardFace, HandPanel, SeatPanel, ShoePanel, SideBetPanel
from blackjack.ui.text import results, words
from blackjack.ui.text.rules import placed_on

HandPlace = tuple[int | None, int]
"""The indexes of a seat, which is `None` for the dealer, and of its hand."""
_DEALER: HandPlace = (None, 0)


class Layout:
    """`events` are the round's so far, and those from `first_new` on came with the last command.

    `hole` is the place of a dealer's card that lay face down before that command.
    """

    def __init__(
        self, view: TableView, events: Sequence[Event], first_new: int, hole: int | None = None
    ) -> None:
        self._view, self.seat_count = view, len(view.seats)
        self._events = events
        self._new = events[first_new:]
        self._dealt_at: dict[tuple[HandPlace, int], int] = {}
        self._turned_at: dict[tuple[HandPlace, int], int] = {}
        self._number_the_cards(hole)

    def dealer(self) -> HandPanel:
        hand, is_settled = self._view.dealer, any(isinstance(e, Settled) for e in self._events)
        is_final = is_settled if self._view.rules.hole_card_up else None not in hand.cards
        return HandPanel(cards=self._faces(_DEALER), total=words.shown_total(hand, is_final))

    def seat(
        self, number: int, bet: int, side_bets: Mapping[str, int], selected: bool
    ) -> SeatPanel:
        view, seat = self._view, self._view.seats[number]
        settled = results.settlements(self._events, number) if seat.hands else {}
        hands = tuple(
            HandPanel(
                cards=self._faces((number, index)),
                total=words.shown_total(hand, self._is_finished(number, index)),
                stake=format_chips(hand.stake),
                outcome=hand.outcome and hand.outcome.value,
                result=words.sentence(results.why(settled[index], view))
                if index in settled
                else "",
                in_turn=view.turn == (number, index),
                is_doubled=hand.is_doubled,
                free_stake=str(hand.free_stake or ""),
                net=signed_chips(settled[index].net) if index in settled else "",
            )
            for index, hand in enumerate(seat.hands)
        )
        is_asked = view.turn == (number, 0) and Action.DECLINE in view.legal_actions
        return SeatPanel(
            hands=hands,
            account=format_chips(seat.chips),
            bet=bet,
            insurance=format_chips(seat.insurance) if seat.insurance else "",
            wins=seat.wins,
            losses=seat.losses,
            ties=seat.ties,
            selected=selected,
            insurance_price=format_chips(results.insurance_price(seat, self._view.rules))
            if is_asked
            else "",
            insurance_result=results.insurance_result(settled[None]) if None in settled else "",
            side_bets=tuple(
                self._side_bet(each, seat, side_bets.get(each.name, 0))
                for each in view.rules.side_bets
            ),
        )

    def _is_finished(self, seat: int, hand: int) -> bool:
        if self._view.turn:
            return (seat, hand) < self._view.turn
        # With no turn, the round is over or this is a step in the middle of a command.
        for event in reversed(self._events):
            if isinstance(event, HoleCardShown | Settled):
                return True
            if isinstance(event, Acted) and event.action not in (Action.INSURE, Action.DECLINE):
                plays_on = event.action in (Action.HIT, Action.SPLIT)
                return (seat, hand) < (event.seat, event.hand + (not plays_on))
        return not self._events

    def _side_bet(self, offered: SideBet, seat: SeatView, next_bet: int) -> SideBetPanel:
        placed = next((each for each in seat.side_bets if each.name == offered.name), None)
        return SideBetPanel(
            name=offered.name,
            on=placed_on(offered, self._view.rules),
            pays=tuple(offered.pays.as_dict().items()),
            bet=next_bet,
            staked=str(placed.amount) if placed else "",
            result=results.side_bet_result(placed, self._view.rules) if placed else "",
            line=placed.line if placed else None,
        )

    def shoe(self, left: int) -> ShoePanel:
        size, is_shuffled = shoe_size(self._view.rules), Shuffled() in self._events
        text = f"{'Shuffled. ' if is_shuffled else ''}{left:,} of {size:,} cards left."
        return ShoePanel(
            left=left,
            size=size,
            is_shuffled=is_shuffled,
            just_shuffled=Shuffled() in self._new,
            text=text,
        )

    def _hand(self, place: HandPlace) -> HandView:
        seat, hand = place
        return self._view.dealer if seat is None else self._view.seats[seat].hands[hand]

    def _faces(self, hand: HandPlace) -> tuple[CardFace, ...]:
        return tuple(
            card_face(card, self._dealt_at.get((hand, at)), self._turned_at.get((hand, at)))
            for at, card in enumerate(self._hand(hand).cards)
        )

    def _number_the_cards(self, hole: int | None) -> None:
        """A hand's new cards are its last, since a command makes any split before it draws."""
        to_come = Counter((new.seat, new.hand) for new in self._new if isinstance(new, CardDealt))
        order = count()
        for event in self._new:
            if isinstance(event, CardDealt):
                hand = event.seat, event.hand
                at = len(self._hand(hand).cards) - to_come[hand]
                to_come[hand] -= 1
                self._dealt_at[hand, at] = next(order)
                if event.card is None:
                    hole = at
            elif isinstance(event, HoleCardShown) and hole is not None:
                self._turned_at[_DEALER, hole] = next(order)


def card_face(
    card: Card | None, dealt_at: int | None = None, turned_at: int | None = None
) -> CardFace:
    return CardFace(
        rank=words.rank(card) if card else None,
        suit=card.suit.name.lower() if card else None,
        short_name=short_name(card) if card else "",
        name=f"{card.value.name} of {card.suit.name}".lower() if card else "a face-down card",
        is_red=card is not None and card.suit.is_red,
        dealt_at=dealt_at,
        turned_at=turned_at,
    )


def hole_in(view: TableView) -> int | None:
    """The place of the dealer's card that lies face down."""
    return view.dealer.cards.index(None) if None in view.dealer.cards else None


def cards_left_before(to_come: Sequence[Event], left_at_the_end: int) -> int:
    """The cards in the shoe before these events. One that is shuffled among them has run out."""
    if Shuffled() in to_come:
        to_come, left_at_the_end = to_come[: to_come.index(Shuffled())], 0
    return left_at_the_end + sum(isinstance(event, CardDealt) for event in to_come)
