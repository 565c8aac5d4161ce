"""Charts, counts and side bets.

The solver needs the extra `solver`. The simulator and the planner need `analysis`, which has it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.counting.index_lists import read_indexes
from blackjack.analysis.counting.index_plays import FAB_4, ILLUSTRIOUS_18, IndexPlay
from blackjack.analysis.counting.money import Finances, Money, Unpriced
from blackjack.analysis.counting.plans import Plan, Trial
from blackjack.analysis.counting.system import Counting
from blackjack.analysis.counting.tags import HI_LO
from blackjack.analysis.estimate import CountRow, Estimate
from blackjack.analysis.side_bets import SideBetOdds, side_bet_odds
from blackjack.plumbing.extras import require_extra

if TYPE_CHECKING:
    from blackjack.analysis.planner import Correlations, best_indexes, correlations, plan
    from blackjack.analysis.simulator import Simulation, simulate
    from blackjack.analysis.solver import Solution, advise, effects_of_removal, solve

__all__ = [
    "FAB_4",
    "HI_LO",
    "ILLUSTRIOUS_18",
    "Chart",
    "Correlations",
    "CountRow",
    "Counting",
    "Estimate",
    "Finances",
    "IndexPlay",
    "Money",
    "Plan",
    "SideBetOdds",
    "Simulation",
    "Solution",
    "Trial",
    "Unpriced",
    "advise",
    "best_indexes",
    "correlations",
    "effects_of_removal",
    "plan",
    "read_indexes",
    "side_bet_odds",
    "simulate",
    "solve",
]

_HOMES = {
    "best_indexes": "planner",
    "Correlations": "planner",
    "correlations": "planner",
    "plan": "planner",
    "advise": "solver",
    "effects_of_removal": "solver",
    "Solution": "solver",
    "solve": "solver",
    "Simulation": "simulator",
    "simulate": "simulator",
}

if not TYPE_CHECKING:
    # Loaded on first use, because the exported site reads charts without NumPy.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require_extra("solver" if _HOMES[name] == "solver" else "analysis")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
