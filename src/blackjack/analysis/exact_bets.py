"""The bets that a table pays as the analysis prices them, which is with nothing rounded."""

import math
from collections.abc import Iterable

from blackjack.chips import Chips
from blackjack.core import referee
from blackjack.rules import Rules


def step_for(rules: Rules, per_chip: Iterable[Chips]) -> int:
    """The least bet for which the table rounds none of these amounts. Nor does it for multiples."""
    return math.lcm(*(amount.denominator for amount in per_chip)) if rules.whole_chips else 1


def bet_step(rules: Rules, *, insures: bool) -> int:
    """That of the main bet."""
    per_chip = [rules.blackjack_payout or 1, *rules.bonuses.values()]
    if rules.surrender:
        per_chip.append(referee.surrender_net(1))
    if referee.has_insurance(rules) and insures:
        per_chip.append(referee.insurance_premium(1))
    return step_for(rules, per_chip)


def exact_bets(rules: Rules, step: int) -> tuple[int, float]:
    """The least and the most of its multiples within the limits. With none, the least is more."""
    most = rules.max_bet // step * step if rules.max_bet else math.inf
    return -(-rules.min_bet // step) * step, most
