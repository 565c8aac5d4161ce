"""Gymnasium environments for any rules, and the exact return of a policy. Needs the extra `rl`.

Importing this package registers `blackjack/Round-v0` and `blackjack/Shoe-v0`.
"""

from blackjack.plumbing.extras import require_extra

require_extra("rl")

import gymnasium

from blackjack.envs.best import best_policy
from blackjack.envs.comparison import Comparison, compare
from blackjack.envs.evaluation import evaluate
from blackjack.envs.states import state_values

__all__ = ["Comparison", "best_policy", "compare", "evaluate", "state_values"]

for _name in ("Round", "Shoe"):
    gymnasium.register(
        f"blackjack/{_name}-v0",
        entry_point=f"blackjack.envs.single:{_name}Env",
        vector_entry_point=f"blackjack.envs.vector:{_name}VectorEnv",
        # These two wrappers would hide `action_masks`. The environments check the order of calls.
        order_enforce=False,
        disable_env_checker=True,
    )
