"""The exact return of a policy in `Round-v0`."""

from blackjack.analysis.card_points import full_shoe
from blackjack.analysis.kernels.compiling import Bytes
from blackjack.analysis.solver.openings import Openings, exact_return
from blackjack.envs.asking import answers_of
from blackjack.envs.layout import rules_from
from blackjack.envs.questions import Policy, questions_under
from blackjack.rules import Rules


def evaluate(policy: Policy, rules: Rules | str) -> float:
    """The mean reward of an episode of `Round-v0`, worked out with no sampling.

    `policy(observation, mask)` must always give the same action for the same arguments. As in the
    environment, an action that the mask forbids declines insurance or stands, with a warning.
    """
    rules = rules_from(rules)
    return return_of(rules, answers_of(policy, rules))


def return_of(rules: Rules, answers: Bytes) -> float:
    return exact_return(rules, full_shoe(rules), questions_under(rules).strategy(answers))


def share_of_return(rules: Rules, answers: Bytes, up: int) -> float:
    """What the rounds against one up card add to the return."""
    strategy = questions_under(rules).strategy(answers)
    return Openings(rules, full_shoe(rules), up, strategy).share_of_return()
