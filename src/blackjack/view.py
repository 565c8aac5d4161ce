"""What a player may know: a frozen snapshot with no way back to the hole card or the shoe."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from blackjack.cards import DECK, Card, CardValue
from blackjack.chips import Chips
from blackjack.hand import Hand, Outcome
from blackjack.referee import Action
from blackjack.round import Round
from blackjack.rules import Rules


class HandView(NamedTuple):
    """A hand. A face-down card is `None` and does not count. The dealer's has no stake."""

    cards: tuple[Card | None, ...]
    total: int
    is_soft: bool
    stake: Chips
    outcome: Outcome | None


class SeatView(NamedTuple):
    """A seat. `net` is what this round has done to `chips` so far. The tally counts hands."""

    chips: Chips
    hands: tuple[HandView, ...]
    net: Chips
    wins: int
    losses: int
    ties: int
    insurance: Chips


class TableView(NamedTuple):
    """The table. `turn` is a seat's index and a hand's, or `None` between rounds."""

    dealer: HandView
    seats: tuple[SeatView, ...]
    turn: tuple[int, int] | None
    legal_actions: tuple[Action, ...]
    rules: Rules
    unseen: Mapping[CardValue, int]
    """How many cards of each value have not been shown since the last shuffle."""


class CardCounts(Mapping[CardValue, int]):
    """A frozen count per card value which, unlike a mapping proxy, hashes and pickles."""

    __slots__ = ("_counts",)

    def __init__(self, counts: Iterable[int]) -> None:
        self._counts = tuple(counts)

    def __getitem__(self, value: CardValue) -> int:
        if not isinstance(value, CardValue):
            raise KeyError(value)
        return self._counts[value.index]

    def __iter__(self) -> Iterator[CardValue]:
        return iter(CardValue)

    def __len__(self) -> int:
        return len(self._counts)

    def __hash__(self) -> int:
        return hash(self._counts)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{value.symbol}: {count}" for value, count in self.items()) + "}"


# Bots take a view before every move, and this is twice as quick as calling a named tuple's class.
_new = tuple.__new__


def view_of(round: Round) -> TableView:
    seats = []
    for seat in round.seats:
        hands = tuple(map(_hand_view, seat.hands))
        fields = seat.chips, hands, seat.net, seat.wins, seat.losses, seat.ties, seat.insurance
        seats.append(_new(SeatView, fields))
    if round.hole is None:
        dealer = _hand_view(round.dealer)
    else:
        dealer = _half_hidden(round.dealer.cards[1 - round.hole], round.hole)
    unseen = CardCounts(round.shoe.unseen)
    return _new(
        TableView, (dealer, tuple(seats), round.turn, round.legal_actions, round.rules, unseen)
    )


def _hand_view(hand: Hand) -> HandView:
    return _new(HandView, (tuple(hand.cards), hand.total, hand.is_soft, hand.stake, hand.outcome))


_LONE_CARD = [Hand([card]) for card in DECK[: len(CardValue)]]


def _half_hidden(up_card: Card, hole: int) -> HandView:
    cards = (up_card, None) if hole else (None, up_card)
    showing = _LONE_CARD[up_card.value.index]
    return _new(HandView, (cards, showing.total, showing.is_soft, 0, None))
