"""What a player may know: a frozen snapshot with no way back to the hole card or the shoe."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ParamSpec, TypeVar

from blackjack.cards import Card, CardValue
from blackjack.chips import Chips, format_chips
from blackjack.core.round import Round
from blackjack.core.seat import Seat
from blackjack.errors import InvalidValueError, quoted
from blackjack.events import Action, Event, Outcome, plain_fields
from blackjack.hand import Hand
from blackjack.paytables import PlacedBet
from blackjack.rules import Rules

_Fields = ParamSpec("_Fields")
_View = TypeVar("_View")


@dataclass(frozen=True, kw_only=True)
class HandView:
    """A player's hand, or the dealer's, which has no stake and no outcome."""

    cards: tuple[Card | None, ...] = ()
    """In dealing order. A face-down card is `None`."""
    total: int = 0
    """The best total of the cards that are face up."""
    is_soft: bool = False
    """Whether that total counts an ace as 11."""
    stake: Chips = 0
    """The player's own chips on it."""
    free_stake: int = 0
    """What the house has put up for a free double or split."""
    outcome: Outcome | None = None
    """`None` until the hand is settled, unless it is bust or surrendered."""
    is_doubled: bool = False
    is_split: bool = False
    """Whether it is one of the hands that came from a split."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return plain_fields(self)


@dataclass(frozen=True, kw_only=True)
class SeatView:
    """A seat, with its account and this round's hands."""

    chips: Chips
    """The account, without what is staked."""
    hands: tuple[HandView, ...] = ()
    """Empty if the seat sits out, and more than one after a split."""
    net: Chips = 0
    """What this round has done to `chips` so far."""
    wins: int = 0
    """Like `losses` and `ties`, this counts each split hand."""
    losses: int = 0
    ties: int = 0
    insurance: Chips = 0
    """What the seat has staked on insurance in this round."""
    side_bets: tuple[PlacedBet, ...] = ()
    """Those of this round."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return plain_fields(self)


@dataclass(frozen=True, kw_only=True)
class TableView:
    """All that a player may know of the table. A round's cards stay until the next deal."""

    dealer: HandView
    seats: tuple[SeatView, ...]
    turn: tuple[int, int] | None
    """The indexes of the seat and of its hand that is to play, or `None` if none is."""
    hand: HandView | None
    """That hand."""
    legal_actions: tuple[Action, ...]
    """What that hand may do."""
    rules: Rules
    unseen: Mapping[CardValue, int]
    """How many cards of each value have not been shown since the last shuffle, the hole card among
    them. When a shuffle is due, this is the whole of the next shoe."""
    shuffle_due: bool
    """Between rounds, whether the next deal starts from a fresh shoe. Under the rule `max_cards`
    that depends on how many seats will play, and this assumes as many as in the last round."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return plain_fields(self)

    def as_text(self, names: Mapping[int, object] | None = None) -> str:
        """A few plain lines, for a chat or a log. `names` go by seat, as in `{0: "north"}`."""
        return _text_of(self, {} if names is None else names)


Step = tuple[Event, TableView]


class CardCounts(Mapping[CardValue, int]):
    """A frozen count per card value which, unlike a mapping proxy, hashes and pickles."""

    __slots__ = ("_counts",)

    def __init__(self, counts: Iterable[int]) -> None:
        self._counts = tuple(counts)

    def as_dict(self) -> dict[str, int]:
        return {value.symbol: count for value, count in self.items()}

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


def _maker(kind: Callable[_Fields, _View]) -> Callable[_Fields, _View]:
    """It takes all the fields in one step. A frozen class sets each through a call of its own."""

    def make(*_: _Fields.args, **fields: _Fields.kwargs) -> _View:
        view: _View = object.__new__(kind)  # type: ignore[arg-type]
        object.__setattr__(view, "__dict__", fields)
        return view

    return make


_new_hand, _new_seat, _new_table = _maker(HandView), _maker(SeatView), _maker(TableView)


def view_of(round: Round) -> TableView:
    seats, turn = tuple([_seat_view(seat) for seat in round.seats]), round.turn
    shuffle_due = round.is_shuffle_due()
    dealers: list[Card | None] = [*round.dealer.cards]
    if round.hole is not None:
        dealers[round.hole] = None
    return _new_table(
        dealer=dealer_view(dealers),
        seats=seats,
        turn=turn,
        hand=None if turn is None else seats[turn[0]].hands[turn[1]],
        legal_actions=round.legal_actions,
        rules=round.rules,
        unseen=CardCounts(round.shoe.copies if shuffle_due else round.shoe.unseen),
        shuffle_due=shuffle_due,
    )


def with_no_turn(view: TableView) -> TableView:
    """For a moment in the middle of a deal or a move, when nobody can play."""
    return replace(view, turn=None, hand=None, legal_actions=())


def dealer_view(cards: list[Card | None]) -> HandView:
    showing = Hand(filter(None, cards))
    return _new_hand(cards=tuple(cards), total=showing.total, is_soft=showing.is_soft)


def hand_view(hand: Hand) -> HandView:
    return _new_hand(
        cards=tuple(hand.cards),
        total=hand.total,
        is_soft=hand.is_soft,
        stake=hand.stake,
        free_stake=hand.free_stake,
        outcome=hand.outcome,
        is_doubled=hand.is_doubled,
        is_split=hand.is_split,
    )


def _seat_view(seat: Seat) -> SeatView:
    return _new_seat(
        chips=seat.chips,
        hands=tuple([hand_view(hand) for hand in seat.hands]),
        net=seat.net,
        wins=seat.wins,
        losses=seat.losses,
        ties=seat.ties,
        insurance=seat.insurance,
        side_bets=seat.side_bets,
    )


def with_digits(letter: str) -> str:
    return "10" if letter == "T" else letter


def short_name(card: Card) -> str:
    return with_digits(card.value.symbol) + card.suit.value


def signed_chips(amount: Chips) -> str:
    return f"+{format_chips(amount)}" if amount > 0 else format_chips(amount)


def _text_of(view: TableView, names: Mapping[int, object]) -> str:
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


def _facts(seat: SeatView, is_over: bool) -> Iterator[str]:
    if seat.hands:
        yield " | ".join(map(_hand, seat.hands))
    if seat.insurance:
        yield f"insurance {format_chips(seat.insurance)}"
    for bet in seat.side_bets:
        yield f"{bet.amount} on {bet.name}" + (f" ({signed_chips(bet.net)})" if bet.net else "")
    if seat.hands and is_over:
        yield f"net {signed_chips(seat.net)}"
    yield f"chips {format_chips(seat.chips)}"


def _hand(hand: HandView) -> str:
    free = f" and {hand.free_stake} free" if hand.free_stake else ""
    outcome = f" {hand.outcome.upper()}" if hand.outcome else ""
    return f"{_cards(hand)} bet {format_chips(hand.stake)}{free}{outcome}"


def _cards(hand: HandView) -> str:
    cards = " ".join(short_name(card) if card else "??" for card in hand.cards)
    if None in hand.cards:
        return cards
    return f"{cards} ({'soft ' if hand.is_soft and hand.total < 21 else ''}{hand.total})"
