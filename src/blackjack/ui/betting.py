"""The bets for the next deal, and what can be done to them."""

import re
from collections.abc import Collection, Sequence

from blackjack.chips import Chips, format_chips
from blackjack.core import referee
from blackjack.core.seat import check_limits, checked_amounts
from blackjack.errors import (
    LARGEST_NUMBER,
    InsufficientChipsError,
    InvalidValueError,
    quoted,
    unknown,
    whole_number,
)
from blackjack.events import Action
from blackjack.rules import Rules, changed

BETS = (1, 5, 10, 15, 20, 25, 50, 75, 100, 150, 200, 300, 500, 1000)
FIRST_BET = 5
TOP_UP = 100
_CHIPS = (1, 5, 10, 25, 50, 100, 200, 500, 1000)
_CHIPS_SHOWN = 6


class Betting:
    """A bet and any side bets for each seat. Those of the `selected` seat are changed."""

    def __init__(self, rules: Rules, first_bet: int) -> None:
        self.rules = rules
        self.accounts: Sequence[Chips] = ()
        self.bets: list[int] = []
        self.side_bets: list[dict[str, int]] = []
        self.selected = 0
        [self._first_bet] = _within_limits(rules, [first_bet])
        self._vacant: Collection[int] = ()

    def follow(self, accounts: Sequence[Chips], vacant: Collection[int]) -> None:
        """Keep up with the seats. A vacant one bets 0, and a newcomer starts at the first bet."""
        for seat in range(len(accounts)):
            if seat == len(self.bets) or (seat in vacant) != (seat in self._vacant):
                self.bets[seat : seat + 1] = [0 if seat in vacant else self._first_bet]
                self.side_bets[seat : seat + 1] = [{}]
        has_left = self.selected in vacant and self.selected not in self._vacant
        self.accounts, self._vacant = accounts, vacant
        if has_left:
            taken = (seat for seat in range(len(accounts)) if seat not in vacant)
            self.selected = next(taken, self.selected)

    def placed_side_bets(self) -> dict[int, dict[str, int]]:
        """For `Table.deal`. A seat that sits out keeps its side bets for when it plays again."""
        return {seat: each for seat, each in enumerate(self.side_bets) if each and self.bets[seat]}

    def select_next_seat(self) -> None:
        self.selected = (self.selected + 1) % len(self.bets)

    def affordable(self) -> tuple[int, ...]:
        spare = self.accounts[self.selected] - sum(self.side_bets[self.selected].values())
        return tuple(step for step in self._steps() if step <= spare or not step)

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
        need = "a bet needs a whole number" + (" of chips" if typed else ", as in 'bet 25'")
        bet = read_amount(typed, need)
        if len(self.bets) > 1 and bet < self._least(seat):
            raise InvalidValueError("at least one seat must play, and every other sits out")
        whole_number("a bet", bet, self._least(seat))
        check_limits(self.rules, bet)
        self._afford(seat, bet, self.side_bets[seat])
        self.bets[seat] = bet

    def set_side_bet(self, typed: str) -> None:
        """As in "21+3 5". The bet may also be named by its place in the list, from 1."""
        label, _, amount = typed.rpartition(" ")
        if not label:
            example = f"side {self.rules.side_bets[0].name} 5"
            raise InvalidValueError(f"a side bet needs its name and its chips, as in {example!r}")
        chips = read_amount(amount, "a side bet needs a whole number of chips")
        seat, name = self.selected, self._side_bet_named(label.strip())
        placed = checked_amounts(self.rules, self.side_bets[seat] | {name: chips})
        if chips > self.side_bets[seat].get(name, 0):
            self._afford(seat, self.bets[seat], placed)
        self.side_bets[seat] = placed

    def shortfall(self) -> InsufficientChipsError | None:
        """Why a deal would be refused, with what can be done about it."""
        for seat, bet in enumerate(self.bets):
            if self._is_short(seat, bet, self.side_bets[seat]):
                return InsufficientChipsError(self._advice(seat), seat=seat)
        return None

    def _side_bet_named(self, label: str) -> str:
        names = [bet.name for bet in self.rules.side_bets]
        by_place = {str(place): name for place, name in enumerate(names, 1)}
        labels = by_place | {name.lower(): name for name in names} | {name: name for name in names}
        if name := labels.get(label) or labels.get(label.lower()):
            return name
        raise unknown("side bet", label, names)

    def _is_short(self, seat: int, bet: int, side_bets: dict[str, int]) -> bool:
        return bet > 0 and bet + sum(side_bets.values()) > self.accounts[seat]

    def _afford(self, seat: int, bet: int, side_bets: dict[str, int]) -> None:
        if self._is_short(seat, bet, side_bets):
            stakes = _stakes(bet, side_bets)
            raise InsufficientChipsError(f"cannot bet {stakes}: {self._holding(seat)}", seat=seat)

    def _advice(self, seat: int) -> str:
        holding, stakes = self._holding(seat), _stakes(self.bets[seat], self.side_bets[seat])
        if self.accounts[seat] >= self.rules.min_bet:
            which = "a bet" if self.side_bets[seat] else "the bet"
            return f"the bet is {stakes} and {holding}: add chips or lower {which}"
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
        steps = sorted({*_within_limits(self.rules, BETS), *chip_values(self.rules)})
        return tuple(steps) if self._least(self.selected) else (0, *steps)


def chip_values(rules: Rules) -> tuple[int, ...]:
    """The usual ones that the table's limits allow, led by its minimum."""
    least, most = rules.min_bet, rules.max_bet or LARGEST_NUMBER
    amounts = [least, *(chip for chip in _CHIPS if chip > least)]
    amounts += [least * times for times in (2, 4, 10) if least * times > amounts[-1]]
    return tuple(dict.fromkeys(min(amount, most) for amount in amounts[:_CHIPS_SHOWN]))


def top_up(rules: Rules, first_bet: int = FIRST_BET) -> int:
    """The chips that a player may add at a time: enough for some bets at any table."""
    return max(TOP_UP, 10 * rules.min_bet, 10 * first_bet)


def _within_limits(rules: Rules, bets: Sequence[int]) -> list[int]:
    return [min(max(bet, rules.min_bet), rules.max_bet or LARGEST_NUMBER) for bet in bets]


def read_amount(typed: str, need: str) -> int:
    if not re.fullmatch(r"[0-9]{1,100}", typed):
        given = f", not {quoted(typed)}" if typed else ""
        raise InvalidValueError(f"{need}{given}")
    return int(typed)


def _stakes(bet: int, side_bets: dict[str, int]) -> str:
    return f"{bet} plus {sum(side_bets.values())} on the side" if side_bets else str(bet)


def has_betting(rules: Rules) -> bool:
    """The preset `unc`, from a shoe of any size, is played for a tally."""
    return not set(changed(rules, "unc")) <= {"name", "decks", "penetration"}


def side_actions(rules: Rules) -> list[Action]:
    """The actions besides hit and stand that these rules have at all."""
    offered = {
        Action.DOUBLE: rules.double != "never",
        Action.SPLIT: rules.max_hands > 1,
        Action.SURRENDER: rules.surrender or (rules.double_rescue and rules.double != "never"),
        Action.INSURE: referee.has_insurance(rules),
        Action.DECLINE: referee.has_insurance(rules),
    }
    return [action for action, is_offered in offered.items() if is_offered]
