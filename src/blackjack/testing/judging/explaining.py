"""Put a mismatch into the words of a `Failure`, in the engine's own language."""

import re

from blackjack.testing import answers, calls
from blackjack.testing.contracts.contract import REFUSED, SEPARATE_ENGINES
from blackjack.testing.drivers.driver import Origin
from blackjack.testing.judging.verdicts import Candidate, Mismatch
from blackjack.testing.report import Failure
from blackjack.testing.reproductions import junit, python
from blackjack.testing.reproductions.example import Example


def explain(candidate: Candidate, mismatch: Mismatch, check: str) -> Failure:
    origin, case = candidate.driver.origin, mismatch.case
    cases = mismatch.answer_key.cases[: mismatch.at + 1]
    example = Example(origin, candidate.contract, check, cases, mismatch.actual)
    writer = junit if origin.is_java else python
    expected, actual = _side_by_side(example)
    if origin.is_java:
        expected, actual = ("null" if words == "None" else words for words in (expected, actual))
    return Failure(
        check,
        sentence(candidate, check, case.reading),
        writer.expression(case.call, origin),
        expected,
        actual,
        _hands(candidate, mismatch),
        writer.program(example),
    )


def explain_unrepeatable(candidate: Candidate) -> Failure:
    actual = "its answers depend on what other engines did earlier, or on a generator of its own"
    origin, check = candidate.driver.origin, SEPARATE_ENGINES
    code = "" if origin.is_java else python.whole_check(origin, candidate.contract, candidate.terms)
    expected = "the same answers whenever the same game is played"
    return Failure(check, sentence(candidate, check), "", expected, actual, code=code)


def sentence(candidate: Candidate, check: str, reading: str = "") -> str:
    rule = candidate.contract.all_checks(candidate.terms)[check]
    note = candidate.contract.note(candidate.terms, check, reading)
    return in_language(candidate.driver.origin, f"{rule} {note}".strip())


def in_language(origin: Origin, text: str) -> str:
    if not origin.is_java:
        return text
    text = text.replace("rng.shuffle", "Collections.shuffle").replace("None", "null")
    text = text.replace("Engine(rng,", f"new {origin.name}(rng,").replace("new list", "new array")
    return re.sub(r"\b[a-z]+(_[a-z]+)+", lambda name: junit.camel_case(name[0]), text)


def _side_by_side(example: Example) -> tuple[str, str]:
    case, actual = example.cases[-1], example.actual
    if case.expected == REFUSED:
        did = answers.in_words(actual) if answers.is_silent(actual) else "it was accepted"
        kind = "an IllegalStateException" if example.origin.is_java else "a BlackjackError"
        return f"a refusal: an exception raised on purpose, such as {kind}", did
    if not case.call.is_getter and case.expected == answers.NOTHING:
        right = "an answer" if answers.how_stopped(actual) else "no exception"
        return right, answers.in_words(actual)
    if case.call.method == calls.RNG_CALLS and actual == "[]":
        return answers.in_words(case.expected), "no use of the generator that the engine was given"
    if case.call.is_asked_twice and actual == "False":
        return "two separate objects", "the same object both times"
    sides = [answers.card_names(answer) or [] for answer in (case.expected, actual)]
    first = max(0, answers.first_difference(*sides) - 2)
    names = example.contract.names.get(case.call.method)
    return answers.in_words(case.expected, names, first), answers.in_words(actual, names, first)


def _hands(candidate: Candidate, mismatch: Mismatch) -> str:
    oracle = candidate.contract.oracle(candidate.terms, mismatch.answer_key.purpose)
    for call in mismatch.answer_key.calls[: mismatch.at + 1]:
        oracle.case(call)
    if not (hands := oracle.hands()):
        return ""
    player, dealer = (answers.in_words(answers.of_value(hand)) for hand in hands)
    return f"player {player}, dealer {dealer}"
