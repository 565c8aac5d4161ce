"""One engine under one contract: play a script on it, and judge the answers."""

from collections.abc import Iterable
from dataclasses import dataclass

from blackjack.testing.calls import Call, Script
from blackjack.testing.contracts.contract import Contract
from blackjack.testing.drivers.driver import Driver
from blackjack.testing.judging.answer_key import AnswerKey, answer_key
from blackjack.testing.judging.verdicts import Verdict, judge
from blackjack.testing.terms import Terms


@dataclass(frozen=True)
class Candidate:
    driver: Driver
    contract: Contract
    terms: Terms

    def answer_key(self, calls: Iterable[Call], purpose: str | None = None) -> AnswerKey:
        return answer_key(self.contract, self.terms, Script(tuple(calls), purpose))

    def play(self, answer_key: AnswerKey) -> Verdict:
        return judge(answer_key, self.driver.run(answer_key.calls), self.contract.hole)
