"""How often an engine is wrong in ordinary play, on a seeded sample of rounds."""

import threading
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from blackjack.testing import answers
from blackjack.testing.calls import Script
from blackjack.testing.contracts.contract import MANY_ROUNDS, Contract
from blackjack.testing.drivers.driver import CannotRunError, Driver
from blackjack.testing.judging.answer_key import AnswerKey, answer_key
from blackjack.testing.judging.verdicts import Mismatch, judge
from blackjack.testing.terms import Terms

# Each hang or exit costs a new process, and this many already tell how often it happens.
_MOST_STOPS = 30
_WORKING_OUT = threading.Lock()


@dataclass(frozen=True)
class Harm:
    rounds: int = 0
    wrong: Counter[frozenset[str]] = field(default_factory=Counter)
    """How many rounds were wrong, by the checks that they broke."""

    def share(self, counts: Callable[[str], bool] = lambda check: True) -> Fraction:
        """Of the rounds, those that broke a check that counts. All, if none could be played."""
        wrong = sum(rounds for checks, rounds in self.wrong.items() if any(map(counts, checks)))
        return Fraction(wrong, self.rounds) if self.rounds else Fraction(1)


def measure_harm(driver: Driver, contract: Contract, seed: int) -> Harm:
    with _WORKING_OUT:
        games = _games(contract, seed)
    played, stops, wrong = 0, 0, Counter[frozenset[str]]()
    with suppress(CannotRunError):
        for game in games:
            given = driver.run(game.calls)
            starts = [
                at for at, call in enumerate(game.calls) if call.method == contract.starts_round
            ]
            # A stop before the first deal is the first round's, and the later ones are not played.
            last = len(given) - 1
            played += max(1, bisect_right(starts, last))
            by_round = defaultdict(list)
            for each in judge(game, given, contract.hole).mismatches:
                if each.at >= starts[0] or answers.how_stopped(each.actual):
                    by_round[max(1, bisect_right(starts, each.at))].append(each)
            wrong.update(map(_checks_broken, by_round.values()))
            stops += bool(answers.how_stopped(given[last]))
            if stops == _MOST_STOPS:
                break
    return Harm(played, wrong)


@lru_cache(maxsize=4)
def _games(contract: Contract, seed: int) -> list[AnswerKey]:
    """No right answer in them depends on a reading, so they serve on any terms."""
    scripts = (Script(calls, MANY_ROUNDS) for calls in contract.ordinary_games(seed))
    return [answer_key(contract, Terms(), script) for script in scripts]


def _checks_broken(mismatches: Iterable[Mismatch]) -> frozenset[str]:
    """Less those whose wrong answer follows from an earlier one in the round."""
    checks, topics = set(), set[str]()
    for case in (each.case for each in mismatches):
        if topics.isdisjoint((case.topic, *case.causes, *case.needs)):
            checks.add(case.check)
        topics.add(case.topic)
    return frozenset(checks)
