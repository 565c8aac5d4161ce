"""A policy as a list of answers, one to each choice in `Round-v0`, and as a chart."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from blackjack.analysis.arrays import Bytes, Floats, Ints
from blackjack.analysis.card_points import POINTS, full_shoe, symbol
from blackjack.analysis.chart.cells import (
    PLAYS,
    ROWS,
    SIZED_ROWS,
    UP_CARDS,
    Cell,
    Cells,
    code_of,
    row_of_pair,
    row_of_total,
    row_with_size,
)
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.graph.hand_graph import (
    ACTIONS,
    DECLINE,
    DOUBLE,
    EMPTY_HAND,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDERED,
    HandGraph,
)
from blackjack.analysis.graph.strategy_table import StrategyTable
from blackjack.envs.layout import Mask, Observation, action_number, graph_of, observe
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

Policy = Callable[[Ints, Mask], Any]

NO_QUESTION = -1


Plays = list[tuple[Observation, int]]


_ASKED_TWICE = 300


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
        never_rescues = np.zeros((SURRENDERED, *insures.shape), np.bool_)
        return StrategyTable(self.graph, answers[self.on_play], insures, never_rescues)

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


def chart_of(questions: Questions, answers: Bytes) -> Chart:
    """It plays every unsplit hand as the policy does."""
    by_total: dict[Cell, Plays] = defaultdict(list)
    pairs = {}
    for (seen, legal), action in zip(questions.asked, answers.tolist(), strict=True):
        if seen.is_insurance:
            continue
        if seen.pair and not seen.is_split:
            pairs[seen.pair, seen.up] = seen, action
        if SPLIT not in legal:
            by_total[Cell(_total_row_of(seen), seen.up)].append((seen, action))
    for plays in by_total.values():
        plays.sort(key=lambda play: (play[0].pair > 0, play[0].is_split, play[0].cards))

    cells = {Cell(row, up): _code(by_total[Cell(row, up)]) for row in ROWS for up in UP_CARDS}
    # Where aces always split or stand by themselves, the policy is never asked about soft 12.
    cells |= {Cell("soft 12", up): "H" for up in UP_CARDS if not by_total[Cell("soft 12", up)]}
    for (points, up), (seen, action) in pairs.items():
        plays = [(seen, action), *by_total[Cell(_total_row_of(seen), up)]]
        cells[Cell(row_of_pair(points), up)] = _code(plays)
    return Chart(cells | _sized_cells(questions, by_total, cells))


def hand_in_words(seen: Observation) -> str:
    hand = row_of_pair(seen.pair) if seen.pair else _total_row_of(seen)
    if seen.cards > 2:
        hand = row_with_size(hand, seen.cards)
    return f"{hand}{' after a split' if seen.is_split else ''} against {symbol(seen.up)}"


def _total_row_of(seen: Observation) -> str:
    return row_of_total(seen.total, bool(seen.is_soft))


def _code(plays: Plays) -> str:
    """The first play, and after a double or a surrender, the first that hits or stands."""
    first = plays[0][1] if plays else STAND
    if first not in (DOUBLE, SURRENDER):
        return code_of(ACTIONS[first])
    fallback = next((action for _, action in plays if action in (HIT, STAND)), HIT)
    return code_of(ACTIONS[first], ACTIONS[fallback])


def _sized_cells(questions: Questions, by_total: dict[Cell, Plays], cells: Cells) -> Cells:
    """A row for each total and number of cards that the total's own row would play otherwise."""
    legal_for = {seen: legal for seen, legal in questions.asked if seen.cards > 2}
    sized = {}
    for (row, up), plays in by_total.items():
        usual = [ACTIONS.index(action) for action in PLAYS[cells[Cell(row, up)]]]
        for seen, action in plays:
            if seen.cards == 2 or seen.is_split:
                continue
            if action != next(each for each in usual if each in legal_for[seen]):
                sized[Cell(row_with_size(row, seen.cards), up)] = _code([(seen, action), *plays])
    rows = {name for name, _ in sized}
    return {
        Cell(name, up): cells[Cell(SIZED_ROWS[name][0], up)] for name in rows for up in POINTS
    } | sized


def answers_of(policy: Policy, rules: Rules) -> Bytes:
    """What the environment would play for each question."""
    if not callable(policy):
        raise InvalidValueError(
            f"a policy is a function of an observation and a mask, not {quoted(policy)}"
        )
    questions = questions_under(rules)
    asked = questions.asked
    wishes = [question.put_to(policy) for question in asked]
    answers = [question.played_for(wish) for question, wish in zip(asked, wishes, strict=True)]
    for number in range(0, len(asked), max(1, len(asked) // _ASKED_TWICE)):
        if asked[number].played_for(asked[number].put_to(policy)) != answers[number]:
            raise InvalidValueError(
                f"the policy gave two answers to {asked[number].observation}: only a "
                "deterministic policy can be valued, so turn off its exploration or sampling"
            )
    played = np.array(answers, np.uint8)
    if wishes != answers:
        times = _times_asked(rules, questions, played) * (played != wishes)
        if times.any():
            warnings.warn(_warning(questions, wishes, times), stacklevel=3)
    return played


def _warning(questions: Questions, wishes: list[int], times: Floats) -> str:
    is_insurance = np.array([each.observation.is_insurance for each in questions.asked], np.bool_)
    parts = ["The policy chose illegal actions, which its mask forbids."]
    for taken_as, chosen in (("a stand", ~is_insurance), ("declining insurance", is_insurance)):
        if (per_100 := 100 * times[chosen].sum()) > 0:
            number = int((times * chosen).argmax())
            seen = questions.asked[number].observation
            rate = f"About {float(f'{per_100:.2g}'):g}" if per_100 >= 0.01 else "Under 0.01"
            parts.append(
                f"{rate} in 100 rounds are played as {taken_as}, such as "
                f"{ACTIONS[wishes[number]]} on {hand_in_words(seen)}: {tuple(seen)}."
            )
    return " ".join(parts)


def _times_asked(rules: Rules, questions: Questions, answers: Bytes) -> Floats:
    """Roughly how often a round asks each question: as if no card were ever taken from the shoe."""
    graph, plays = questions.graph, questions.strategy(answers).plays
    shoe, kinds = np.array(full_shoe(rules)), len(graph.hands)
    draws = shoe / shoe.sum()

    def after_a_card(held: Floats) -> Floats:
        return np.asarray(np.bincount(graph.grown.ravel(), np.outer(held, draws).ravel(), kinds))

    dealt = after_a_card(after_a_card(np.asarray(np.arange(kinds) == EMPTY_HAND, np.float64)))
    times = np.zeros(len(answers) + 1)  # The last is for NO_QUESTION.
    for up in range(len(POINTS)):
        np.add.at(times, questions.on_insurance[up], dealt * draws[up])
        held = dealt * draws[up] * (draws @ ~graph.peek_ends_round[graph.dealt(up)])
        for splits in range(rules.max_hands):
            halves, play = np.zeros(kinds), plays[splits, up]
            while held.any():
                np.add.at(times, questions.on_play[splits, up], held)
                np.add.at(halves, graph.half[play == SPLIT], 2 * held[play == SPLIT])
                held = after_a_card(held * (play == HIT))
            held = after_a_card(halves)
    return times[:-1]
