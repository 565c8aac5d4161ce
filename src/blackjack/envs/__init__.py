"""Gymnasium environments for any rules, and the exact return of a policy. Needs the extra `rl`.

Importing this package registers `blackjack/Round-v0` and `blackjack/Shoe-v0`.
"""

from blackjack.plumbing.extras import require_extra

require_extra("rl")

from blackjack.envs.best import best_policy
from blackjack.envs.comparison import Comparison, compare
from blackjack.envs.evaluation import evaluate
from blackjack.envs.registration import register as _register
from blackjack.envs.states import state_values

__all__ = ["Comparison", "best_policy", "compare", "evaluate", "state_values"]

_register("Round")
_register("Shoe")
