"""The bets for the next deal, and what can be done to them."""

import re
from collections.abc import Sequence

from blackjack.core.chips import Chips, format_chips
from blackjack.core.referee import Action
from blackjack.errors import InsufficientChipsError, InvalidValueError, quoted, whole_number
from blackjack.rules import Rules

BETS = (1, 5, 10, 15, 20, 25, 50, 75, 100, 150, 200, 300, 500, 1000)
FIRST_BET = 5


class Betting:
    """A bet for each seat. The `selected` seat is the one whose bet is changed."""

    def __init__(self, accounts: Sequence[Chips]) -> None:
        self.accounts = accounts
        self.bets = [FIRST_BET] * len(accounts)
        self.selected = 0

    def select_next_seat(self) -> None:
        self.selected = (self.selected + 1) % len(self.bets)

    def affordable(self) -> tuple[int, ...]:
        return tuple(step for step in self._steps() if step <= self.accounts[self.selected])

    def next_bets(self) -> dict[str, int]:
        """The bets that "raise" and "lower" would set, where there is one."""
        bet = self.bets[self.selected]
        higher = [step for step in self.affordable() if step > bet]
        lower = [step for step in self._steps() if step < bet]
        return ({"raise": higher[0]} if higher else {}) | ({"lower": lower[-1]} if lower else {})

    def step(self, direction: str) -> None:
        self.bets[self.selected] = self.next_bets()[direction]

    def set_bet(self, typed: str) -> None:
        seat = self.selected
        if not re.fullmatch(r"[0-9]{1,100}", typed):
            given = f", not {quoted(typed)}" if typed else ""
            raise InvalidValueError(f"a bet needs a whole number, as in 'bet 25'{given}")
        bet = whole_number("a bet", int(typed), self._least(seat))
        if bet > self.accounts[seat]:
            raise InsufficientChipsError(f"cannot bet {bet}: {self._holding(seat)}", seat=seat)
        self.bets[seat] = bet

    def shortfall(self) -> InsufficientChipsError | None:
        """Why a deal would be refused, with what can be done about it."""
        for seat, bet in enumerate(self.bets):
            if bet > self.accounts[seat]:
                return InsufficientChipsError(self._advice(seat), seat=seat)
        return None

    def _advice(self, seat: int) -> str:
        holding = self._holding(seat)
        if self.accounts[seat] >= 1:
            return f"the bet is {self.bets[seat]} and {holding}: add chips or lower the bet"
        if self._least(seat):
            return f"{holding}: add chips to play on"
        return f"{holding}: add chips, or lower the bet to 0 to sit out"

    def _holding(self, seat: int) -> str:
        whose = f"seat {seat + 1} has" if len(self.bets) > 1 else "you have"
        chips = self.accounts[seat]
        return f"{whose} {format_chips(chips) if chips else 'no chips'}"

    def _least(self, seat: int) -> int:
        """A seat may sit out if another plays."""
        return 0 if sum(self.bets) > self.bets[seat] else 1

    def _steps(self) -> tuple[int, ...]:
        return BETS if self._least(self.selected) else (0, *BETS)


def has_betting(rules: Rules) -> bool:
    """The five-card game is played for a tally, unless a rule about money is added to it.

    It is known by its deal and its limit on cards, whatever preset the rules began from.
    """
    is_five_card_game = rules.deal_order == "dealer-first" and rules.max_cards is not None
    return not is_five_card_game or bool(rules.blackjack_payout or side_actions(rules))


def side_actions(rules: Rules) -> list[Action]:
    """The actions besides hit and stand that these rules have at all."""
    offered = {
        Action.DOUBLE: rules.double != "never",
        Action.SPLIT: rules.max_hands > 1,
        Action.SURRENDER: rules.surrender,
        Action.INSURE: rules.insurance,
        Action.DECLINE: rules.insurance,
    }
    return [action for action, is_offered in offered.items() if is_offered]
