"""Gymnasium environments, and the exact return of a policy. Needs the extra `rl`.

Importing this package registers `blackjack/Round-v0` and `blackjack/Shoe-v0`.
"""

from blackjack.plumbing.extras import require_extra

require_extra("rl")

from blackjack.envs.evaluation import (
    Comparison,
    Mistake,
    best_policy,
    compare,
    evaluate,
    state_values,
)
from blackjack.envs.layout import Observation
from blackjack.envs.registration import register as _register

__all__ = [
    "Comparison",
    "Mistake",
    "Observation",
    "best_policy",
    "compare",
    "evaluate",
    "state_values",
]

_register("Round")
_register("Shoe")
