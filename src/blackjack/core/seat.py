"""A place at the table: an account, this round's hands, and the tally."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from blackjack.cards import Card
from blackjack.core.chips import Chips, added, format_chips
from blackjack.core.hand import Hand, Outcome
from blackjack.errors import (
    IllegalActionError,
    InsufficientChipsError,
    InvalidValueError,
    whole_number,
)

MAX_SEATS = 7


Standing = tuple[Chips, int, int, int]
"""What a player brings to a round: chips, wins, losses and ties."""
Seating = tuple[Standing | None, ...]
"""The standing at each seat, or `None` where it is vacant."""

_WINS = (Outcome.WIN, Outcome.BLACKJACK)


@dataclass(slots=True)
class Seat:
    chips: Chips = 0
    wins: int = 0
    losses: int = 0
    ties: int = 0
    is_vacant: bool = False
    hands: list[Hand] = field(default_factory=list)
    bet: int = 0
    """What was staked at the deal."""
    insurance: Chips = 0
    net: Chips = 0

    def cards(self) -> list[Card]:
        return [card for hand in self.hands for card in hand.cards]

    def covers(self, stake: Chips) -> bool:
        return self.chips >= stake

    def begin_round(self, bet: int) -> None:
        self.hands = [Hand((), bet)] if bet else []
        self.bet, self.insurance, self.net = bet, 0, -bet
        self.chips = added(self.chips, -bet)

    def credit(self, amount: Chips) -> None:
        """Move chips into the account, or out of it if the amount is negative."""
        if amount:
            self.chips = added(self.chips, amount)
            self.net = added(self.net, amount)

    def tally(self, outcome: Outcome | None) -> None:
        if outcome in _WINS:
            self.wins += 1
        elif outcome == "push":
            self.ties += 1
        else:
            self.losses += 1


def seating_of(seats: list[Seat]) -> Seating:
    seating: Seating = ()
    for seat in seats:
        seating += (None if seat.is_vacant else (seat.chips, seat.wins, seat.losses, seat.ties),)
    return seating


def seat_with(standing: Standing | None) -> Seat:
    return Seat(is_vacant=True) if standing is None else Seat(*standing)


def checked_bets(seats: list[Seat], bets: Sequence[object]) -> list[int]:
    """Return the bets if a round can be dealt for them."""
    for seat in seats:
        if not seat.is_vacant:
            break
    else:
        raise IllegalActionError("cannot deal at an empty table; legal: join")
    if len(bets) != len(seats):
        raise InvalidValueError(f"deal takes one bet per seat: {len(seats)}, not {len(bets)}")
    stakes: list[int] = []
    for number, seat in enumerate(seats):
        stake = whole_number("a bet", bets[number], 0 if len(seats) > 1 else 1)
        if stake and seat.is_vacant:
            raise InvalidValueError(f"seat {number} is vacant, so it bets 0, not {stake}")
        if not seat.covers(stake):
            account = f"seat {number}" if len(seats) > 1 else "the account"
            raise InsufficientChipsError(
                f"cannot bet {stake}: {account} has {format_chips(seat.chips)} chips", seat=number
            )
        stakes.append(stake)
    if not any(stakes):
        raise InvalidValueError("every bet is 0: at least one seat must play")
    return stakes
