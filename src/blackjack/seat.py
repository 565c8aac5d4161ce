"""A place at the table: an account, this round's hands, and the tally."""

from dataclasses import dataclass, field

from blackjack.chips import Chips, simplest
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

    def begin_round(self, bet: int) -> None:
        self.hands = [Hand((), bet)] if bet else []
        self.insurance = 0
        self.net = -bet
        self.chips -= bet

    def credit(self, amount: Chips) -> None:
        """Move chips into the account, or out of it if the amount is negative."""
        self.chips = simplest(self.chips + amount)
        self.net = simplest(self.net + amount)

    def settle(self, hand: Hand, winnings_per_chip: Chips) -> None:
        """Give back what is left of a hand's stake, with any winnings, and tally the hand."""
        if winnings_per_chip != -1:
            self.credit(hand.stake * (1 + winnings_per_chip))
        if winnings_per_chip > 0:
            self.wins += 1
        elif winnings_per_chip < 0:
            self.losses += 1
        else:
            self.ties += 1
