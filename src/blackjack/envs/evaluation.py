"""The exact return of a policy in `Round-v0`, the best policy, and where another parts from it.

An observation stands for many sets of cards, whose best plays may differ. To find the best policy,
the solver's values give each question a first answer, and a short list of close rivals. A rival
then takes an answer's place whenever that raises the exact return, until none does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from blackjack.analysis.arrays import Bytes, Flags, Floats, Ints
from blackjack.analysis.card_points import POINTS, full_shoe, symbol
from blackjack.analysis.chart.cells import ROWS, UP_CARDS
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DECLINE,
    HIT,
    INSURE,
    LATER_HAND,
    SPLIT,
    STAND,
    kinds_by_composition,
)
from blackjack.analysis.graph.strategy_table import StrategyTable
from blackjack.analysis.solver.hand_values import (
    HandValues,
    Openings,
    exact_return,
    hand_values,
    openings_against,
)
from blackjack.analysis.solver.shoe_values import Holding
from blackjack.analysis.solver.splits import Split
from blackjack.envs.layout import IS_INSURANCE, SIZES, Observation, observe, rules_from
from blackjack.envs.policies import (
    NO_QUESTION,
    Policy,
    Questions,
    answers_of,
    chart_of,
    hand_in_words,
    questions_under,
)
from blackjack.errors import InvalidValueError, quoted
from blackjack.events import Action
from blackjack.rules import Rules

_CLOSE = 0.01  # In bets. An action this near the best, for any of a question's hands, is a rival.
ROUNDING = 1e-15


_MISTAKES_SHOWN = 5
_LABEL, _CELL = 8, 3
# Two cards make these totals only as a pair, or not at all.
_ROWS_SHOWN = [row for row in ROWS if row not in ("hard 4", "soft 12", "hard 21")]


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
    return openings_against(rules, full_shoe(rules), strategy, [(up,)])[0].share_of_return()


def best_policy(rules: Rules | str) -> Policy:
    """A policy for `Round-v0` whose exact return no change of one answer improves.

    It also takes the observations and masks of a vector environment, and gives an action for each.
    """
    rules = rules_from(rules)
    return _TablePolicy(questions_under(rules), best_answers(rules))


@lru_cache(maxsize=32)
def best_answers(rules: Rules) -> Bytes:
    answers, rivals = _first_answers(rules)
    asked = questions_under(rules).asked
    for up in POINTS:
        changes = [(n, a) for n, a in np.argwhere(rivals).tolist() if asked[n].observation.up == up]
        # What a hand should do depends on what is done with more cards, so those come first.
        changes.sort(key=lambda change: -asked[change[0]].observation.cards)
        _improve(rules, answers, up, changes)
    answers.flags.writeable = False
    return answers


def _improve(rules: Rules, answers: Bytes, up: int, changes: list[tuple[int, int]]) -> None:
    best, has_changed = share_of_return(rules, answers, up), True
    while has_changed:
        has_changed = False
        for number, action in changes:
            if (before := answers[number]) != action:
                answers[number] = action
                if (share := share_of_return(rules, answers, up)) > best + ROUNDING:
                    best, has_changed = share, True
                else:
                    answers[number] = before


def _first_answers(rules: Rules) -> tuple[Bytes, Flags]:
    """For each question the action that loses least over its hands, and which actions are close."""
    asked = questions_under(rules).asked
    is_legal = np.array([[a in each.legal for a in range(len(ACTIONS))] for each in asked])
    losses, rivals = np.where(is_legal, 0, np.inf), np.zeros_like(is_legal)
    losses[:, STAND] -= ROUNDING  # It decides the hands that the shoe is too small to deal.
    for openings in openings_against(rules, full_shoe(rules)):
        for numbers, values in _values_by_question(rules, openings):
            known = (numbers != NO_QUESTION) & np.isfinite(values).any(axis=1)
            numbers, values = numbers[known], values[known]
            values = np.where(is_legal[numbers], values, -np.inf)
            loss = values.max(axis=1, keepdims=True) - values
            np.add.at(losses, numbers, loss)
            np.logical_or.at(rivals, numbers, loss < _CLOSE)
    return losses.argmin(axis=1).astype(np.uint8), rivals


def _values_by_question(rules: Rules, openings: Openings) -> Iterator[tuple[Ints, Floats]]:
    """For sets of cards: the question that each asks, and its value for each action."""
    questions, up = questions_under(rules), openings.solved.shown[0]
    on_play = questions.on_play[:, up - 1]
    solved, kinds = openings.solved, kinds_by_composition(questions.graph, None)

    values = _for_every_action(solved.values)
    values[openings.hands] = _for_every_action(openings.values)
    yield on_play[0, kinds], values

    insurance = np.full((len(openings.hands), len(ACTIONS)), -np.inf)
    insurance[:, INSURE], insurance[:, DECLINE] = solved.insurance_values(openings.hands), 0
    yield questions.on_insurance[up - 1, kinds[openings.hands]], insurance

    for pair, splits in product(POINTS, range(1, rules.max_hands)):
        kinds = kinds_by_composition(questions.graph, pair)
        yield on_play[splits, kinds], _after_splits(rules, up, pair, splits)


def _after_splits(rules: Rules, up: int, pair: int, splits: int) -> Floats:
    """The values of a split hand, with a card of the pair in each of the other hands."""
    children, card, left = compositions().children, pair - 1, full_shoe(rules)
    starts = children[children[0, card]]
    left[card] -= splits
    [solved] = hand_values(rules, [(up,)], left, starts, holding=Holding(pair, LATER_HAND))
    values = _for_every_action(solved.values)
    if solved.shoe[card] >= 2:
        [values[starts[card], SPLIT]] = solved.split_values([Split(pair, rules.max_hands - 1)])
    return values


def _for_every_action(values: Floats) -> Floats:
    padded = np.full((len(values), len(ACTIONS)), -np.inf)
    padded[:, : values.shape[1]] = values
    return padded


class _TablePolicy:
    """An observation has at most two questions: one where it may split, and one where not."""

    def __init__(self, questions: Questions, answers: Bytes) -> None:
        self._actions = np.full((*SIZES, 2), STAND, np.uint8)
        for question, answer in zip(questions.asked, answers, strict=True):
            self._actions[*question.observation, int(SPLIT in question.legal)] = answer

    def __call__(self, observation: Any, mask: Any) -> Any:
        seen, legal = np.asarray(observation), np.asarray(mask) != 0
        if seen.shape[-1:] != (len(SIZES),) or legal.shape != (*seen.shape[:-1], len(ACTIONS)):
            raise InvalidValueError(
                "the policy takes observations and masks of Round-v0, with seven entries each, "
                f"not the shapes {seen.shape} and {legal.shape}"
            )
        if seen.dtype.kind not in "iu" or not ((seen >= 0) & (seen < SIZES)).all():
            raise InvalidValueError(f"not an observation of Round-v0: {quoted(seen.tolist())}")
        actions = self._actions[*np.moveaxis(seen, -1, 0), legal[..., SPLIT].astype(np.int64)]
        is_legal = np.take_along_axis(legal, actions[..., None], axis=-1)[..., 0]
        actions = np.where(is_legal, actions, np.where(seen[..., IS_INSURANCE], DECLINE, STAND))
        return actions.astype(np.int64) if actions.ndim else int(actions)

    def __repr__(self) -> str:
        return "<the best policy: call it with an observation and a mask>"


def state_values(policy: Policy, rules: Rules | str) -> dict[tuple[int, ...], float]:
    """What the policy wins from each observation of an unsplit hand, with no sampling.

    Where several sets of cards give one observation, each counts by how often the policy holds it.
    Once the dealer has peeked, a value is given that there is no blackjack. Insurance counts only
    in the observation that asks about it.
    """
    rules = rules_from(rules)
    strategy = questions_under(rules).strategy(answers_of(policy, rules))
    values: dict[tuple[int, ...], float] = {}
    for openings in openings_against(rules, full_shoe(rules), strategy):
        for seen, value in (*_at_insurance(openings), *_in_play(openings, strategy)):
            values[tuple(seen)] = value
    return dict(sorted(values.items()))


def _at_insurance(openings: Openings) -> Iterator[tuple[Observation, float]]:
    solved = openings.solved
    if solved.graph.offers_insurance[solved.column]:
        for seen, hands in _by_observation(solved, openings.hands, is_insurance=True).items():
            chosen = np.isin(openings.hands, hands)
            values, chances = openings.round_values()[chosen], openings.chances[chosen]
            yield seen, float(np.average(values, weights=chances))


def _in_play(openings: Openings, strategy: StrategyTable) -> Iterator[tuple[Observation, float]]:
    first = openings.solved
    by_policy = _chances_of_holding(openings, strategy.plays[0, first.column] == HIT)
    # These weigh the cards behind an observation that the policy's own play never leads to.
    by_hitting = _chances_of_holding(openings, first.graph.legal[0, first.column, :, HIT])
    possible = np.flatnonzero(by_hitting)
    [solved] = hand_values(first.rules, [first.shown], full_shoe(first.rules), possible, strategy)
    values = solved.values.max(axis=1)
    values[openings.hands] = openings.values.max(axis=1)
    for seen, hands in _by_observation(solved, possible).items():
        weights = by_policy[hands] if by_policy[hands].any() else by_hitting[hands]
        in_play = solved.chance_of_play(np.array(hands))
        yield seen, float(weights @ values[hands] / (weights @ in_play))


def _chances_of_holding(openings: Openings, kind_hits: Flags) -> Floats:
    hands, solved = compositions(), openings.solved
    chances = np.zeros(len(hands))
    chances[openings.hands] = openings.chances
    return hands.spread(chances, kind_hits[solved.kinds], solved.shoe)


def _by_observation(
    solved: HandValues, hands: Ints, is_insurance: bool = False
) -> dict[Observation, list[int]]:
    grouped: dict[Observation, list[int]] = {}
    for hand in hands.tolist():
        seen = observe(solved.graph.hands[solved.kinds[hand]], solved.shown[0], is_insurance)
        grouped.setdefault(seen, []).append(hand)
    return grouped


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """An answer of a policy that is not the best one."""

    observation: Observation
    played: Action
    best: Action
    cost: float
    """What the best policy would lose by this one change, in bets a round."""

    def __str__(self) -> str:
        hand = hand_in_words(self.observation)
        return f"{self.cost:.4%}  {hand}: {self.played}, not {self.best}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison:
    """What `compare` found. Print it to see the two charts side by side."""

    expected_return: float
    best_return: float
    chart: Chart
    """How the policy plays unsplit hands. A chart cannot show split hands or insurance."""
    best_chart: Chart
    mistakes: tuple[Mistake, ...]
    """Every answer that would cost the best policy something, the costliest first."""

    def __str__(self) -> str:
        width, heads = _CELL * len(UP_CARDS), _cells([symbol(up) for up in UP_CARDS])
        titles = f"This policy: {self.expected_return:+.4%}", f"The best: {self.best_return:+.4%}"
        rows = [("", *titles), ("", heads, heads), *map(self._row, _ROWS_SHOWN)]
        lines = [
            f"{label:<{_LABEL}} {ours:<{width}} | {best}".rstrip() for label, ours, best in rows
        ]
        lines.append("These are the plays with two cards. A star marks where they differ.")
        if self.mistakes:
            lines += ["", f"The costliest mistakes, of {len(self.mistakes):,}:"]
        return "\n".join([*lines, *map(str, self.mistakes[:_MISTAKES_SHOWN])])

    def __repr__(self) -> str:
        return (
            f"<Comparison: {self.best_return - self.expected_return:.4%} from the best; print it>"
        )

    def _row(self, row: str) -> tuple[str, str, str]:
        ours, best = (
            [chart[row, up] for up in UP_CARDS] for chart in (self.chart, self.best_chart)
        )
        marked = [a if a == b else f"{a}*" for a, b in zip(ours, best, strict=True)]
        return row, _cells(marked), _cells(best)


def compare(policy: Policy, rules: Rules | str) -> Comparison:
    """Set a policy, as `evaluate` takes one, beside `best_policy(rules)`."""
    rules = rules_from(rules)
    questions = questions_under(rules)
    answers, best = answers_of(policy, rules), best_answers(rules)
    return Comparison(
        expected_return=return_of(rules, answers),
        best_return=return_of(rules, best),
        chart=chart_of(questions, answers),
        best_chart=chart_of(questions, best),
        mistakes=tuple(sorted(_mistakes(rules, answers), key=lambda mistake: -mistake.cost)),
    )


def _mistakes(rules: Rules, answers: Bytes) -> Iterator[Mistake]:
    asked, best = questions_under(rules).asked, best_answers(rules)
    shares = {up: share_of_return(rules, best, up) for up in POINTS}
    for number in np.flatnonzero(answers != best).tolist():
        seen, changed = asked[number].observation, best.copy()
        changed[number] = answers[number]
        if (cost := shares[seen.up] - share_of_return(rules, changed, seen.up)) > ROUNDING:
            played, better = ACTIONS[answers[number]], ACTIONS[best[number]]
            yield Mistake(observation=seen, played=played, best=better, cost=cost)


def _cells(codes: list[str]) -> str:
    return "".join(f"{code:<{_CELL}}" for code in codes)
