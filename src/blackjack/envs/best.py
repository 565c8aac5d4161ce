"""The best policy for a player who knows only what `Round-v0` shows.

An observation stands for many sets of cards, and their best plays may differ. The solver's values
give each question a first answer, and a short list of close rivals. A rival then takes an answer's
place whenever that raises the exact return, until none does.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from blackjack.analysis.card_points import POINTS, full_shoe
from blackjack.analysis.kernels.compiling import Bytes, Flags, Floats, Ints
from blackjack.analysis.kernels.compositions import compositions
from blackjack.analysis.kernels.hand_graph import ACTIONS, DECLINE, INSURE, SPLIT, STAND
from blackjack.analysis.solver.hand_values import HandValues
from blackjack.analysis.solver.openings import Openings
from blackjack.analysis.solver.tables import kinds_by_composition
from blackjack.envs.evaluation import share_of_return
from blackjack.envs.layout import rules_from
from blackjack.envs.observations import IS_INSURANCE, SIZES
from blackjack.envs.questions import NO_QUESTION, Policy, Questions, questions_under
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

_CLOSE = 0.01  # In bets. An action this near the best, for any of a question's hands, is a rival.
ROUNDING = 1e-15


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
    for up in POINTS:
        for numbers, values in _values_by_question(rules, up):
            known = (numbers != NO_QUESTION) & np.isfinite(values).any(axis=1)
            numbers, values = numbers[known], values[known]
            values = np.where(is_legal[numbers], values, -np.inf)
            loss = values.max(axis=1, keepdims=True) - values
            np.add.at(losses, numbers, loss)
            np.logical_or.at(rivals, numbers, loss < _CLOSE)
    return losses.argmin(axis=1).astype(np.uint8), rivals


def _values_by_question(rules: Rules, up: int) -> Iterator[tuple[Ints, Floats]]:
    """For sets of cards: the question that each asks, and its value for each action."""
    questions, shoe = questions_under(rules), full_shoe(rules)
    on_play = questions.on_play[:, up - 1]
    openings = Openings(rules, shoe, up)
    solved, kinds = openings.solved, kinds_by_composition(questions.graph, None)

    values = _for_every_action(solved.values)
    values[openings.hands] = _for_every_action(openings.values)
    yield on_play[0, kinds], values

    insurance = np.full((len(openings.hands), len(ACTIONS)), -np.inf)
    insurance[:, INSURE], insurance[:, DECLINE] = solved.insurance_values(openings.hands), 0
    yield questions.on_insurance[up - 1, kinds[openings.hands]], insurance

    for pair, splits in product(POINTS, range(1, rules.max_hands)):
        kinds = kinds_by_composition(questions.graph, pair)
        yield on_play[splits, kinds], _after_splits(rules, up, solved.shoe, pair, splits)


def _after_splits(rules: Rules, up: int, shoe: Ints, pair: int, splits: int) -> Floats:
    """The values of a split hand, with a card of the pair in each of the other hands."""
    children, card, left = compositions().children, pair - 1, shoe.copy()
    starts = children[children[0, card]]
    left[card] -= splits
    solved = HandValues(rules, up, left, starts, split_card=pair, is_first_hand=False)
    values = _for_every_action(solved.values)
    if left[card] >= 2:
        values[starts[card], SPLIT] = solved.split_value(pair, hands_held=rules.max_hands - 1)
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
