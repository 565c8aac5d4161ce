"""Compile every kernel, so that the tests' processes find them on disk and none compiles again."""

import gymnasium

from blackjack import Rules
from blackjack.analysis import simulate

if __name__ == "__main__":
    simulate(Rules(), rounds=1)
    simulate(Rules.preset("spanish-21"), rounds=1)  # A bonus for suits has a kernel of its own.
    gymnasium.make("blackjack.envs:blackjack/Round-v0").reset()
