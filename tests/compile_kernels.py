"""Compile every kernel, so that the tests' processes find them on disk and none compiles again."""

import gymnasium

from blackjack import Rules
from blackjack.analysis import simulate

if __name__ == "__main__":
    simulate(Rules(), rounds=1)
    gymnasium.make("blackjack.envs:blackjack/Round-v0").reset()
