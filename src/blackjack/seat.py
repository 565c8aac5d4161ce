"""A place at the table: an account, this round's hands, and the tally."""

from dataclasses import dataclass, field

from blackjack.chips import Chips, added, divided
from blackjack.hand import Hand

MAX_SEATS = 7


@dataclass(slots=True)
class Seat:
    chips: Chips
    hands: list[Hand] = field(default_factory=list)
    insurance: Chips = 0
    net: Chips = 0
    wins: int = 0
    losses: int = 0
    ties: int = 0

    def covers(self, stake: Chips) -> bool:
        # Once an account holds half a chip, this is many times quicker than `>=` on a Fraction.
        (a, b), (c, d) = self.chips.as_integer_ratio(), stake.as_integer_ratio()
        return a * d >= c * b

    def begin_round(self, bet: int) -> None:
        self.hands = [Hand((), bet)] if bet else []
        self.insurance = 0
        self.net = -bet
        self.chips = self.chips - bet if type(self.chips) is int else added(self.chips, -bet)

    def credit(self, amount: Chips) -> None:
        """Move chips into the account, or out of it if the amount is negative."""
        if type(amount) is int and type(self.chips) is int:
            self.chips += amount
            self.net += amount
        else:
            self.chips, self.net = added(self.chips, amount), added(self.net, amount)

    def settle(self, hand: Hand, winnings_per_chip: Chips) -> None:
        """Give back what is left of a hand's stake, with any winnings, and tally the hand."""
        gain, per = winnings_per_chip.as_integer_ratio()
        if returned := hand.stake * (gain + per):
            self.credit(divided(returned, per))
        if gain > 0:
            self.wins += 1
        elif gain < 0:
            self.losses += 1
        else:
            self.ties += 1
