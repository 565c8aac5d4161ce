"""The table behind `Blackjack` and `BlackjackGame`."""

import random

from blackjack.cards import Card
from blackjack.core.seat import Seat, checked_bets
from blackjack.rules import Rules
from blackjack.table import Table


class TrustedTable(Table):
    """A one-seat table that keeps no secrets, for the faces whose courses show everything.

    If it `is_stepped`, the dealer waits for `play_dealer`, and the payout for `settle`.
    """

    def __init__(
        self, rules: Rules, rng: random.Random, chips: int, *, is_stepped: bool = False
    ) -> None:
        super().__init__(rules, rng, chips)
        self._round.is_stepped = is_stepped

    @property
    def rng(self) -> random.Random:
        return self._round.shoe.rng

    @property
    def seat(self) -> Seat:
        return self._round.seats[0]

    @property
    def player_cards(self) -> list[Card]:
        return [card for hand in self.seat.hands for card in hand.cards]

    @property
    def dealer_cards(self) -> list[Card]:
        cards = list(self._round.dealer.cards)
        if (hole := self._round.hole) is not None:
            cards[hole] = cards[hole].turned(face_up=False)
        return cards

    @property
    def undealt_cards(self) -> list[Card]:
        return self._round.shoe.cards[self._round.shoe.dealt :]

    def redeal(self, bet: int) -> None:
        """Deal, whatever is going on. The stake of a round in progress is lost."""
        checked_bets(self._round.seats, [bet])
        self._round.abandon()
        self.deal(bet)

    def play_dealer(self) -> None:
        """Once the player has finished, play the dealer's hand. A second call does nothing."""
        self._round.play_dealer()

    def settle(self) -> None:
        """Once the dealer has played, pay and tally the hand. A second call does nothing."""
        self._round.settle()
