"""From many wrong answers, one short failure for each thing that is wrong."""

from collections.abc import Collection, Sequence

from blackjack.testing import answers
from blackjack.testing.calls import Call, commands_of
from blackjack.testing.contracts.contract import (
    GETTERS_CHANGE_NOTHING,
    MANY_ROUNDS,
    REFUSAL_CHANGES_NOTHING,
    REFUSED,
    RETURNS,
    SEPARATE_ENGINES,
)
from blackjack.testing.judging.explaining import explain, explain_unrepeatable
from blackjack.testing.judging.shrinking import Shrinker, circumstances, is_slow, watched_key
from blackjack.testing.judging.verdicts import Candidate, Mismatch, Verdict
from blackjack.testing.report import Failure

# A call that survived shrinking is needed for the failure, so it is the better suspect.
_SUSPECTS = (
    SEPARATE_ENGINES,
    REFUSAL_CHANGES_NOTHING,
    GETTERS_CHANGE_NOTHING,
    "bet-in-mid-round",
    "deal-during-round",
)
_MANY = 3


class Diagnosis:
    def __init__(self, candidate: Candidate) -> None:
        self.failures: dict[str, Failure] = {}
        self.found_by: dict[str, str] = {}
        self.pinned: Sequence[Call] = ()
        self._candidate = candidate
        self._scenarios = {scenario.purpose for scenario in candidate.terms.scenarios}
        self._suspicious: dict[object, Mismatch] = {}
        self._first: Mismatch | None = None
        self._crashes: set[str] = set()
        self._silent_checks: set[str] = set()
        self._has_leak = self._leans_on_getters = False

    def note(self, verdict: Verdict) -> None:
        """Keep the first example of each kind."""
        self._first = self._first or next(iter(verdict.mismatches), None)
        for number, mismatch in enumerate(verdict.unexplained):
            case, purpose = mismatch.case, mismatch.answer_key.purpose
            if answers.how_stopped(mismatch.actual):
                self._suspicious.setdefault(RETURNS, mismatch)
            elif not (purpose and number) or case.expected == REFUSED:
                kind = (purpose, case.check, mismatch.follows, case.reading)
                self._suspicious.setdefault(kind, mismatch)

    def note_leak(self, mismatch: Mismatch | None) -> None:
        """One engine's game has changed the next one's. That is not shrunk, since it lingers."""
        self._has_leak = True
        if mismatch and not self._recurs_afresh(mismatch):
            mismatch = None
        if mismatch is None:
            self.failures.setdefault(SEPARATE_ENGINES, explain_unrepeatable(self._candidate))
            return
        shrinker = Shrinker(self._candidate, mismatch, ())
        is_bare = shrinker.recurs() and self._recurs_afresh(shrinker.best)
        found = shrinker.best if is_bare else mismatch
        self.failures[SEPARATE_ENGINES] = explain(self._candidate, found, SEPARATE_ENGINES)

    def conclude(self, unsound: Collection[str], missing: Collection[str]) -> None:
        """`unsound` are the checks that have lost a case, and `missing` the methods not there."""
        checks = list(self._candidate.contract.checks(self._candidate.terms))

        def causes_first(each: Mismatch) -> tuple[bool, int, bool]:
            return (
                bool(each.answer_key.purpose),
                checks.index(each.case.check),
                bool(each.case.reading),
            )

        def is_new(each: Mismatch) -> bool:
            return each.case.call.method not in missing and not self._is_known(each, unsound)

        for mismatch in filter(is_new, sorted(self._suspicious.values(), key=causes_first)):
            if self._has_leak and not self._candidate.driver.restart():
                break
            if (cause := self._cause_of(mismatch)) and is_new(cause):
                self._look_into(cause)
        if self._first and not self.failures:
            self._report(self._first, self._first.answer_key.purpose or self._first.case.check)

    def _is_known(self, mismatch: Mismatch, unsound: Collection[str]) -> bool:
        case, purpose = mismatch.case, mismatch.answer_key.purpose
        if answers.how_stopped(mismatch.actual):
            return False
        if purpose in self._scenarios:
            return purpose in self.failures
        if case.check in self.failures or mismatch.actual in self._crashes:
            return True
        if purpose and case.expected != REFUSED:
            is_new = not self.failures or case.check not in unsound
            return purpose in self.failures or not is_new
        causes = (self.failures.keys() - self._silent_checks) & set(mismatch.follows)
        return bool(causes) and not answers.is_silent(mismatch.actual)

    def _cause_of(self, mismatch: Mismatch) -> Mismatch | None:
        """Replay the commands, looking at everything, in case something went wrong unseen."""
        answer_key, purpose = mismatch.answer_key, mismatch.answer_key.purpose
        if purpose in self._scenarios or is_slow(mismatch.actual):
            return mismatch
        before = answer_key.calls[: mismatch.at]
        watched, at = watched_key(self._candidate, before, mismatch.case.call, purpose)
        seen = [each for each in self._candidate.play(watched).mismatches if each.at <= at]
        if not seen:
            # However many answers lean on a getter's having been called, that is one fault.
            is_first, self._leans_on_getters = not self._leans_on_getters, True
            return mismatch if is_first else None
        if purpose and mismatch.case.expected != REFUSED:
            return seen[0]
        return mismatch if seen[-1].at == at and not seen[-1].is_explained else None

    def _look_into(self, mismatch: Mismatch) -> None:
        shrinker = Shrinker(self._candidate, mismatch, self.pinned)
        if answers.how_stopped(mismatch.actual):
            self._report(shrinker.best if shrinker.recurs() else mismatch, RETURNS)
        elif shrinker.recurs() and self._recurs_afresh(found := shrinker.shrink()):
            self._report(found, self._culprit(found))
        elif not self.failures:
            self.note_leak(None)

    def _recurs_afresh(self, mismatch: Mismatch) -> bool:
        """A reproduction is run in a new process, where nothing is left over from other scripts."""
        if not self._candidate.driver.restart():
            return True
        again = self._candidate.play(mismatch.answer_key).mismatches
        return any(each.at == mismatch.at for each in again)

    def _culprit(self, mismatch: Mismatch) -> str:
        case, purpose = mismatch.case, mismatch.answer_key.purpose
        before = mismatch.answer_key.calls[: mismatch.at]
        if purpose and purpose in self._scenarios:
            return purpose
        if case.expected == REFUSED:
            return case.check
        rounds = sum(call.method == self._candidate.contract.starts_round for call in before)
        if purpose == MANY_ROUNDS and rounds > _MANY:
            return MANY_ROUNDS
        suspects = circumstances(mismatch)
        if before != commands_of(before):
            suspects.add(GETTERS_CHANGE_NOTHING)
        return next((name for name in _SUSPECTS if name in suspects), case.check)

    def _report(self, mismatch: Mismatch, check: str) -> None:
        if answers.how_raised(mismatch.actual) and mismatch.case.expected != REFUSED:
            self._crashes.add(mismatch.actual)
            if mismatch.case.call.is_getter:
                self._silent_checks.add(check)
        self.found_by.setdefault(check, mismatch.answer_key.purpose or mismatch.case.check)
        self.failures.setdefault(check, explain(self._candidate, mismatch, check))
