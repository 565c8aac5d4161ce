"""The coach's shelf where the solver can run."""

from blackjack.plumbing.extras import require_extra
from blackjack.rules import Rules
from blackjack.ui.coach.textbook import Textbook
from blackjack.ui.hints import wait_for_solver


def solver_shelf(rules: Rules) -> Textbook:
    require_extra("analysis")
    wait_for_solver()
    from blackjack.ui.solved_textbook import solved_textbook

    return solved_textbook(rules)
