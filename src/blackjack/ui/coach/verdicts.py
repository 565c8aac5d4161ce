"""What a mistake is, and what it costs."""

from dataclasses import dataclass

from blackjack.analysis.chart.cells import Cell
from blackjack.analysis.chart.strategy import cell_of, choose
from blackjack.analysis.decision import Decision
from blackjack.core.referee import Action
from blackjack.ui.coach.textbook import Textbook

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class Verdict:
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


def judge(book: Textbook, decision: Decision, played: Action) -> Verdict | None:
    """There is no verdict on a hand that the rules cannot deal."""
    if (values := book.values(decision)) is None:
        return None
    best = choose(book.chart, book.rules, decision)
    return Verdict(
        decision=decision,
        cell=cell_of(book.chart, decision),
        played=played,
        best=best,
        values=values,
    )
