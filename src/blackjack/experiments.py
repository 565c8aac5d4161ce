"""A short way to try any idea: a strategy and a bet go in, and a row for each round comes out."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from blackjack.chips import Chips, simplest
from blackjack.core.seat import check_limits
from blackjack.core.view import TableView
from blackjack.errors import (
    LARGEST_NUMBER,
    BlackjackError,
    InsufficientChipsError,
    InvalidValueError,
    quoted,
    whole_number,
)
from blackjack.events import Action
from blackjack.rules import Rules
from blackjack.table import Table

Row = dict[str, Any]
Strategy = Callable[[TableView], Action | str]
Bettor = Callable[[TableView, Row | None], int | None]


def play_rounds(
    rules: Rules,
    rounds: int,
    *,
    strategy: Strategy,
    bet: int | Bettor = 1,
    chips: Chips | None = None,
    seed: int | None = None,
) -> Iterator[Row]:
    """Play one seat at a `Table`, and yield each round's `round`, `bet`, `net`, `chips`, `outcome`.

    `strategy(view)` gives an action. `bet` is a number, or `bet(view, last)`, where `last` is the
    previous row or `None`. Play ends early when a bet is `None` or the chips cannot cover it.
    With `chips=None` they never run out, and a row's `chips` is the net so far.
    """
    rng = random.Random(None if seed is None else whole_number("seed", seed, 0))
    if isinstance(chips, list | tuple):
        raise InvalidValueError(f"one seat plays, so chips is one amount, not {quoted(chips)}")
    table = Table(rules, rng, LARGEST_NUMBER if chips is None else chips)
    if not callable(strategy):
        raise InvalidValueError(
            f"strategy must be a function of a view, such as chart.action, not {quoted(strategy)}"
        )
    if not callable(bet):
        check_limits(rules, whole_number("a bet", bet, 1))
    # A generator of its own, so that the checks above do not wait for the first row.
    return _rows(table, whole_number("rounds", rounds, 0), strategy, bet, chips is None)


def _rows(
    table: Table, rounds: int, strategy: Strategy, bet: int | Bettor, is_endless: bool
) -> Iterator[Row]:
    view, row = table.view(), None
    chips = 0 if is_endless else view.seats[0].chips
    for number in range(1, rounds + 1):
        try:
            stake = bet(view, row) if callable(bet) else bet
            if isinstance(stake, float) and stake.is_integer():  # As from `last["chips"] // 10`.
                stake = int(stake)
            if stake is None or not _deal(table, stake):
                return
            while table.legal_actions:
                table.act(strategy(table.view()))
        except BlackjackError as error:
            error.args = (f"round {number:,}: {error}",)
            raise
        except Exception as error:
            error.add_note(f"This was in round {number:,}.")
            raise
        view = table.view()
        [seat] = view.seats
        chips = simplest(chips + seat.net)
        row = {
            "round": number,
            "bet": int(stake),
            "net": _plain_number(seat.net),
            "chips": _plain_number(chips),
            "outcome": " ".join([str(hand.outcome) for hand in seat.hands]),
        }
        yield row


def _deal(table: Table, bet: int) -> bool:
    try:
        table.deal(bet)
    except InsufficientChipsError:
        return False
    return True


def _plain_number(amount: Chips) -> int | float:
    """A spreadsheet would read a Fraction's "15/2" as a date."""
    return amount if isinstance(amount, int) else amount.numerator / amount.denominator
