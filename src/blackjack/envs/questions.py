"""Every choice that `Round-v0` can put to a policy, so that a policy becomes a list of answers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.kernels.compiling import Bytes, Ints
from blackjack.analysis.kernels.hand_graph import (
    ACTIONS,
    DECLINE,
    EMPTY_HAND,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    HandGraph,
)
from blackjack.analysis.kernels.strategy_table import StrategyTable
from blackjack.envs.layout import graph_of
from blackjack.envs.observations import Mask, Observation, action_number, observe
from blackjack.rules import Rules

Policy = Callable[[Ints, Mask], Any]

NO_QUESTION = -1


class Question(NamedTuple):
    observation: Observation
    legal: tuple[int, ...]

    def put_to(self, policy: Policy) -> int:
        mask = np.zeros(len(ACTIONS), np.int8)
        mask[list(self.legal)] = 1
        try:
            return action_number(policy(np.array(self.observation, np.int64), mask))
        except Exception as error:
            error.add_note(f"The policy was asked about {self.observation}.")
            raise

    def played_for(self, action: int) -> int:
        """What the environment plays when it is given this action."""
        if action in self.legal:
            return action
        return DECLINE if self.observation.is_insurance else STAND


class Questions:
    """Hands that an observation and its mask do not tell apart share a question."""

    def __init__(self, graph: HandGraph) -> None:
        self.graph = graph
        self._numbers: dict[Question, int] = {}
        self.on_play: Ints = np.full(graph.legal.shape[:3], NO_QUESTION, np.int64)
        """The question's number, by the hands held less one, the up card and the kind of hand."""
        self.on_insurance: Ints = self.on_play[0].copy()
        for up in range(len(POINTS)):
            self._walk(up)
        self.asked = list(self._numbers)

    def strategy(self, answers: Bytes) -> StrategyTable:
        answers = np.append(answers, np.uint8(STAND))  # The last one is for NO_QUESTION.
        insures = answers[self.on_insurance] == INSURE
        return StrategyTable(self.graph, answers[self.on_play], insures, np.zeros_like(insures))

    def _walk(self, up: int) -> None:
        """Visit only the hands that the rules let a player reach."""
        grown, legal = self.graph.grown, self.graph.legal[:, up].tolist()
        openings = np.unique(grown[grown[EMPTY_HAND]]).tolist()
        if self.graph.offers_insurance[up]:
            for kind in openings:
                self.on_insurance[up, kind] = self._number(kind, up, (INSURE, DECLINE))
        waiting = [(0, kind) for kind in openings]
        found = set(waiting)
        while waiting:
            splits, kind = waiting.pop()
            actions = tuple(action for action, may in enumerate(legal[splits][kind]) if may)
            if len(actions) > 1:
                self.on_play[splits, up, kind] = self._number(kind, up, actions)
            later: set[tuple[int, int]] = set()
            if HIT in actions:
                later |= {(splits, each) for each in grown[kind].tolist()}
            if SPLIT in actions:
                later |= {(splits + 1, each) for each in grown[self.graph.half[kind]].tolist()}
            waiting += sorted(later - found)
            found |= later

    def _number(self, kind: int, up: int, legal: tuple[int, ...]) -> int:
        question = Question(observe(self.graph.hands[kind], up + 1, INSURE in legal), legal)
        return self._numbers.setdefault(question, len(self._numbers))


_questions = lru_cache(maxsize=32)(Questions)


def questions_under(rules: Rules) -> Questions:
    return _questions(graph_of(rules))
