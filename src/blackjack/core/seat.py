"""A place at the table: an account, this round's hands, and the tally."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from blackjack.cards import Card
from blackjack.chips import Chips, checked_chips, format_chips, simplest
from blackjack.errors import (
    IllegalActionError,
    InsufficientChipsError,
    InvalidValueError,
    quoted,
    unknown,
    whole_number,
)
from blackjack.events import Outcome
from blackjack.hand import Hand
from blackjack.paytables import PlacedBet
from blackjack.rules import Rules

MAX_SEATS = 7


Standing = tuple[Chips, int, int, int]
"""What a player brings to a round: chips, wins, losses and ties."""
Seating = tuple[Standing | None, ...]
"""The standing at each seat, or `None` where it is vacant."""

SideBets = dict[int, dict[str, int]]
"""The amounts, by seat and then by name."""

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
    side_bets: tuple[PlacedBet, ...] = ()

    def cards(self) -> list[Card]:
        return [card for hand in self.hands for card in hand.cards]

    def covers(self, stake: Chips) -> bool:
        return self.chips >= stake

    def begin_round(self, bet: int) -> None:
        self.hands = [Hand((), bet)] if bet else []
        self.bet, self.insurance, self.net, self.side_bets = bet, 0, -bet, ()
        self.chips = self.chips - bet

    def credit(self, amount: Chips) -> None:
        """Move chips into the account, or out of it if the amount is negative."""
        if amount:
            self.chips = simplest(self.chips + amount)
            self.net = simplest(self.net + amount)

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


def checked_account(rules: Rules, amount: object) -> Chips:
    check_whole(rules, chips := checked_chips(amount))
    return chips


def check_whole(rules: Rules, account: Chips) -> None:
    if rules.whole_chips and account % 1:
        raise InvalidValueError(f"with whole_chips, an account cannot hold {format_chips(account)}")


def checked_bets(rules: Rules, seats: list[Seat], bets: Sequence[object]) -> list[int]:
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
        check_limits(rules, stake)
        if not seat.covers(stake):
            raise _too_few_chips(seats, number, str(stake))
        stakes.append(stake)
    if not any(stakes):
        raise InvalidValueError("every bet is 0: at least one seat must play")
    return stakes


def check_limits(rules: Rules, bet: int) -> None:
    if bet and not rules.min_bet <= bet <= (rules.max_bet or bet):
        raise _outside_the_limits(rules, bet)


def checked_side_bets(rules: Rules, seats: list[Seat], bets: list[int], given: object) -> SideBets:
    """Return those above 0, in the order of the seats and of the rules, if all can be placed."""
    if not isinstance(given, Mapping) or not all(isinstance(v, Mapping) for v in given.values()):
        raise InvalidValueError(
            f'side_bets go by seat and then name, as in {{0: {{"21+3": 5}}}}, not {quoted(given)}'
        )
    placed: SideBets = {}
    for seat, amounts in given.items():
        number = whole_number("a side bet's seat", seat, 0, len(seats) - 1)
        if by_name := checked_amounts(rules, amounts):
            if not bets[number]:
                raise InvalidValueError(f"seat {number} sits out, so it can place no side bet")
            if not seats[number].covers(bets[number] + (total := sum(by_name.values()))):
                raise _too_few_chips(seats, number, f"{bets[number]} and {total} on the side")
            placed[number] = by_name
    return dict(sorted(placed.items()))


def checked_amounts(rules: Rules, amounts: Mapping[Any, object]) -> dict[str, int]:
    """One seat's side bets, less any of 0."""
    offered = [bet.name for bet in rules.side_bets]
    strays = [name for name in amounts if name not in offered]
    if strays and not offered:
        raise InvalidValueError(f"these rules offer no side bet, so not {quoted(strays[0])} either")
    if strays:
        raise unknown("side bet", strays[0], offered)
    checked = {n: whole_number(f"the side bet {n!r}", amounts.get(n, 0), 0) for n in offered}
    for name, amount in checked.items():
        if amount > (rules.max_bet or amount):
            raise _outside_the_limits(rules, amount, f" on {name!r}")
    return {name: amount for name, amount in checked.items() if amount}


def _outside_the_limits(rules: Rules, amount: int, on: str = "") -> InvalidValueError:
    is_low = amount < rules.min_bet
    limit = f"minimum is {rules.min_bet}" if is_low else f"maximum is {rules.max_bet}"
    return InvalidValueError(f"cannot bet {amount}{on}: the table's {limit}")


def _too_few_chips(seats: list[Seat], number: int, bet: str) -> InsufficientChipsError:
    account = f"seat {number}" if len(seats) > 1 else "the account"
    return InsufficientChipsError(
        f"cannot bet {bet}: {account} has {format_chips(seats[number].chips)} chips", seat=number
    )
