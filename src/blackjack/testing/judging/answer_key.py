"""A script with its right answers worked out. One key serves every engine."""

import threading
from dataclasses import dataclass
from functools import lru_cache

from blackjack.testing.calls import Call, Script
from blackjack.testing.contracts.contract import REFUSED, Case, Contract
from blackjack.testing.terms import Terms

Stake = tuple[str, str]
"""A check and one of its situations: the least that an engine can win or lose."""

_WORKING_OUT = threading.Lock()


@dataclass(frozen=True, eq=False)
class AnswerKey:
    purpose: str | None
    cases: tuple[Case, ...]
    stakes: tuple[Stake, ...]
    """What each case counts for."""
    calls: tuple[Call, ...]
    expected: list[str]
    all_stakes: frozenset[Stake]


def answer_key(contract: Contract, terms: Terms, script: Script) -> AnswerKey:
    oracle = contract.oracle(terms, script.purpose)
    cases = tuple(_shared(case) for case in map(oracle.case, script.calls) if case)
    stakes = tuple(_stake(case, script.purpose, oracle.is_scenario) for case in cases)
    calls, expected = tuple(case.call for case in cases), [case.expected for case in cases]
    return AnswerKey(script.purpose, cases, stakes, calls, expected, frozenset(stakes))


def all_answer_keys(contract: Contract, terms: Terms, opening: tuple[Call, ...]) -> list[AnswerKey]:
    """Every script of the contract and the terms, with the opening after its first call."""
    with _WORKING_OUT:
        return _all_answer_keys(contract, terms, opening)


@lru_cache(maxsize=6)
def _all_answer_keys(
    contract: Contract, terms: Terms, opening: tuple[Call, ...]
) -> list[AnswerKey]:
    scripts = (*contract.scripts(terms), *terms.scenarios)
    return [
        answer_key(contract, terms, Script((calls[0], *opening, *calls[1:]), purpose))
        for calls, purpose in scripts
    ]


@lru_cache(maxsize=20_000)
def _shared(case: Case) -> Case:
    """Most cases recur in many scripts."""
    return case


def _stake(case: Case, purpose: str | None, is_scenario: bool) -> Stake:
    if purpose is None or (case.expected == REFUSED and purpose.startswith("refusal")):
        return case.check, case.situation
    if is_scenario:
        return purpose, ""
    is_number = case.is_running_total or case.topic in ("bet", "decks")
    return purpose, "numbers" if is_number else "cards"
