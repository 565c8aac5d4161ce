"""Cut a failing script down to the calls and cards that the failure needs."""

from collections.abc import Sequence

from blackjack.testing import answers
from blackjack.testing.answers import Raised
from blackjack.testing.calls import NEW, Call, commands_of
from blackjack.testing.judging.answer_key import AnswerKey
from blackjack.testing.judging.verdicts import Candidate, Mismatch

# Counted in calls, not in seconds, so that every machine arrives at the same report.
_CALL_BUDGET = 40_000
_COST_OF_A_SLOW_ANSWER = 10_000


def circumstances(mismatch: Mismatch) -> set[str]:
    return {case.circumstance for case in mismatch.answer_key.cases[: mismatch.at + 1]} - {""}


class Shrinker:
    """A shorter script is taken only if it fails in the same check, and for no other reason."""

    def __init__(self, candidate: Candidate, mismatch: Mismatch, pinned: Sequence[Call]) -> None:
        self._candidate, self._best, self._pinned = candidate, mismatch, pinned
        self._last = mismatch.case
        self._budget = _CALL_BUDGET
        self._must_fail_watched = False

    @property
    def _before(self) -> list[Call]:
        return list(self._best.answer_key.calls[: self._best.at])

    def recurs(self) -> bool:
        """Whether the failure comes again, and if it can, without any earlier getter."""
        return self._adopt(list(commands_of(self._before))) or self._adopt(self._before)

    def shrink(self) -> Mismatch:
        if is_slow(self._best.actual):
            return self._best
        self._must_fail_watched = self._fails_watched(self._before)
        self._use_fewer_decks()
        self._repeat_last_round()
        length = None
        while length != len(self._before):
            length = len(self._before)
            for span in (256, 64, 16, 4, 3, 2, 1):
                self._drop_runs(span)
        return self._best

    @property
    def best(self) -> Mismatch:
        return self._best

    def _use_fewer_decks(self) -> None:
        stacks = [call.cards.split() for call in (*self._before, self._last.call)]
        needed = max((stack.count(card) for stack in stacks for card in stack), default=1)
        for decks in (needed + 1, needed):
            self._adopt([_with_at_most(decks, call) for call in self._before])

    def _repeat_last_round(self) -> None:
        """A fault of the nth round needs no variety, and repeats can be printed as a loop."""
        before = self._before
        deals = [
            at for at, c in enumerate(before) if c.method == self._candidate.contract.starts_round
        ]
        if len(deals) > 1:
            self._adopt(before[: deals[0]] + before[deals[-1] :] * len(deals))

    def _drop_runs(self, span: int) -> None:
        start = 1
        while self._budget > 0 and start + span <= len(before := self._before):
            is_free = not any(call in self._pinned for call in before[start : start + span])
            if not (is_free and self._adopt(before[:start] + before[start + span :])):
                start += span if span > 4 else 1

    def _adopt(self, before: list[Call]) -> bool:
        found = self._fails(
            self._candidate.answer_key([*before, self._last.call], self._best.answer_key.purpose)
        )
        if found is None or not circumstances(found) <= circumstances(self._best):
            return False
        if self._must_fail_watched and not self._fails_watched(before):
            return False
        self._best = found
        return True

    def _fails_watched(self, before: list[Call]) -> bool:
        answer_key, at = watched_key(
            self._candidate, before, self._last.call, self._best.answer_key.purpose
        )
        found = self._fails(answer_key, at)
        return found is not None and not found.is_explained

    def _fails(self, answer_key: AnswerKey, at: int = -1) -> Mismatch | None:
        if not answer_key.cases:
            return None
        at, last = at % len(answer_key.cases), self._last
        if (answer_key.cases[at].call, answer_key.cases[at].check) != (last.call, last.check):
            return None
        mismatches = self._candidate.play(answer_key).mismatches
        slow = any(is_slow(each.actual) for each in mismatches)
        self._budget -= len(answer_key.calls) + (_COST_OF_A_SLOW_ANSWER if slow else 0)
        found = next((each for each in mismatches if each.at == at), None)
        return found if found and found.actual != found.case.expected else None


def watched_key(
    candidate: Candidate, before: Sequence[Call], last: Call, purpose: str | None
) -> tuple[AnswerKey, int]:
    """The same commands with a look at everything after each, and the place of the last call."""
    calls = candidate.contract.watched(commands_of(before))
    if last not in candidate.contract.getters:
        calls += (last,)
    answer_key = candidate.answer_key(calls, purpose)
    places = [at for at, call in enumerate(answer_key.calls) if call == last or not call.is_getter]
    return answer_key, places[-1] if places else 0


def is_slow(answer: str) -> bool:
    return bool(answers.how_stopped(answer)) or answers.how_raised(answer) == Raised.ON_OVERFLOW


def _with_at_most(decks: int, call: Call) -> Call:
    has_more = call.method == NEW and int(call.argument or 1) > decks
    return call._replace(argument=str(decks)) if has_more else call
