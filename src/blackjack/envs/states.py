"""The exact return of a policy from each observation of `Round-v0`."""

from collections.abc import Iterator

import numpy as np

from blackjack.analysis.card_points import POINTS, full_shoe
from blackjack.analysis.kernels.compiling import Flags, Floats, Ints
from blackjack.analysis.kernels.compositions import compositions
from blackjack.analysis.kernels.hand_graph import HIT
from blackjack.analysis.kernels.strategy_table import StrategyTable
from blackjack.analysis.solver.hand_values import HandValues
from blackjack.analysis.solver.kernel import spread_chances
from blackjack.analysis.solver.openings import Openings
from blackjack.envs.asking import answers_of
from blackjack.envs.layout import rules_from
from blackjack.envs.observations import Observation, observe
from blackjack.envs.questions import Policy, questions_under
from blackjack.rules import Rules


def state_values(policy: Policy, rules: Rules | str) -> dict[tuple[int, ...], float]:
    """What the policy wins from each observation of an unsplit hand, with no sampling.

    Where several sets of cards give one observation, each counts by how often the policy holds it.
    Once the dealer has peeked, a value is given that there is no blackjack. Insurance counts only
    in the observation that asks about it.
    """
    rules = rules_from(rules)
    strategy = questions_under(rules).strategy(answers_of(policy, rules))
    values: dict[tuple[int, ...], float] = {}
    for up in POINTS:
        openings = Openings(rules, full_shoe(rules), up, strategy)
        for seen, value in (*_at_insurance(openings), *_in_play(openings, strategy)):
            values[tuple(seen)] = value
    return dict(sorted(values.items()))


def _at_insurance(openings: Openings) -> Iterator[tuple[Observation, float]]:
    solved = openings.solved
    if solved.graph.offers_insurance[solved.up - 1]:
        for seen, hands in _by_observation(solved, openings.hands, is_insurance=True).items():
            chosen = np.isin(openings.hands, hands)
            values, chances = openings.round_values()[chosen], openings.chances[chosen]
            yield seen, float(np.average(values, weights=chances))


def _in_play(openings: Openings, strategy: StrategyTable) -> Iterator[tuple[Observation, float]]:
    first = openings.solved
    by_policy = _chances_of_holding(openings, strategy.plays[0, first.up - 1] == HIT)
    # These weigh the cards behind an observation that the policy's own play never leads to.
    by_hitting = _chances_of_holding(openings, first.graph.legal[0, first.up - 1, :, HIT])
    possible = np.flatnonzero(by_hitting)
    solved = HandValues(first.rules, first.up, first.shoe, possible, strategy)
    values = solved.values.max(axis=1)
    values[openings.hands] = openings.values.max(axis=1)
    for seen, hands in _by_observation(solved, possible).items():
        weights = by_policy[hands] if by_policy[hands].any() else by_hitting[hands]
        in_play = [solved.chance_of_play(compositions().points[hand]) for hand in hands]
        yield seen, float(weights @ values[hands] / (weights @ in_play))


def _chances_of_holding(openings: Openings, kind_hits: Flags) -> Floats:
    hands, solved = compositions(), openings.solved
    chances = np.zeros(len(hands))
    chances[openings.hands] = openings.chances
    spread_chances(hands.children, hands.counts, solved.shoe, kind_hits[solved.kinds], chances)
    return chances


def _by_observation(
    solved: HandValues, hands: Ints, is_insurance: bool = False
) -> dict[Observation, list[int]]:
    grouped: dict[Observation, list[int]] = {}
    for hand in hands.tolist():
        seen = observe(solved.graph.hands[solved.kinds[hand]], solved.up, is_insurance)
        grouped.setdefault(seen, []).append(hand)
    return grouped
