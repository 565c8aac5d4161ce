"""The fast simulator."""

from blackjack.analysis.estimate import Estimate
from blackjack.analysis.simulator.results import Simulation
from blackjack.analysis.simulator.running import simulate

__all__ = ["Estimate", "Simulation", "simulate"]
