"""What a mistake is, and what it costs."""

from collections.abc import Iterable
from dataclasses import dataclass

from blackjack.analysis.chart.cells import Cell
from blackjack.analysis.chart.strategy import cell_of, choose
from blackjack.analysis.decision import Decision
from blackjack.chips import Chips
from blackjack.core import referee
from blackjack.core.view import TableView
from blackjack.events import Action, Event, Outcome, Settled
from blackjack.hand import Hand
from blackjack.rules import Rules
from blackjack.ui.coach.value_table import ValueTable

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class JudgedPlay:
    """A mistake differs from the chart's play, and is worth less for these very cards."""

    decision: Decision
    cell: Cell
    played: Action
    best: Action
    """The chart's play."""
    values: dict[Action, float]

    @property
    def cost(self) -> float:
        """In first bets. It is 0 unless the play is a mistake."""
        loss = self.values[self.best] - self.values[self.played]
        return loss if loss > _ROUNDING else 0.0

    @property
    def is_mistake(self) -> bool:
        return self.cost > 0


def judge(value_table: ValueTable, decision: Decision, played: Action) -> JudgedPlay | None:
    """There is no verdict on a hand that the rules cannot deal.

    Nor is there where the chart surrenders but this stake would lose more than half by it, or
    where a double for less is in question, unless the play is a mistake even with no double.
    """
    if (values := value_table.values(decision)) is None:
        return None
    best = choose(value_table.chart, value_table.rules, decision)
    if best is Action.SURRENDER and surrender_rounding(value_table.rules, decision.hand) > 1:
        return None
    if Action.DOUBLE in (best, played) and decision.double_share < 1:
        others = played is not Action.DOUBLE and judge(value_table, decision.without(best), played)
        return others if others and others.is_mistake else None
    return JudgedPlay(
        decision=decision,
        cell=cell_of(value_table.chart, decision),
        played=played,
        best=best,
        values=values,
    )


def surrender_rounding(rules: Rules, hand: Hand) -> float:
    """What a surrender loses at the table, over the half that the solver takes it to lose."""
    half = referee.surrender_net(hand.stake)
    return float(referee.rounded(rules, half) / half) if half else 1.0


def lost_to_rounding(events: Iterable[Event], after: TableView, seat: int) -> float:
    """What `whole_chips` kept back from a seat in a round. That is the house's edge, not luck."""
    rules, lost = after.rules, 0.0
    for event in events if rules.whole_chips else ():
        if not isinstance(event, Settled) or event.seat != seat or event.hand is None:
            continue
        hand = after.seats[seat].hands[event.hand]
        exact: Chips = event.net
        if event.line is not None:
            exact = (hand.stake + hand.free_stake) * rules.bonuses[event.line]
        elif event.outcome is Outcome.BLACKJACK:
            exact = hand.stake * (rules.blackjack_payout or 1)
        elif event.outcome is Outcome.SURRENDER:
            exact = referee.surrender_net(hand.stake)
        lost += exact - event.net
    return lost
