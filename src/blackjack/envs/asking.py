"""A user's policy as a list of answers, with a warning of those that the mask forbids."""

import warnings

import numpy as np

from blackjack.analysis.card_points import POINTS, full_shoe
from blackjack.analysis.kernels.compiling import Bytes, Floats
from blackjack.analysis.kernels.hand_graph import ACTIONS, EMPTY_HAND, HIT, SPLIT
from blackjack.envs.charts import hand_in_words
from blackjack.envs.questions import Policy, Questions, questions_under
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules

_ASKED_TWICE = 300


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
