"""Call a user's engine so that whatever goes wrong names the method and the line."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from blackjack.errors import BlackjackError, quoted
from blackjack.plumbing.crashes import describe_crash, printable

Answer = TypeVar("Answer")


class BrokenEngineError(BlackjackError):
    """A user's engine raised, or returned something that cannot be shown."""


class GuardedEngine:
    def __init__(self, factory: Callable[..., object], *arguments: object) -> None:
        with _blaming("__init__"):
            self._engine = factory(*arguments)

    def constant(self, name: str) -> object:
        with _blaming(name, brackets=""):
            return getattr(self._engine, name)

    def call(self, method: str, *arguments: object) -> object:
        with _blaming(method):
            return getattr(self._engine, method)(*arguments)

    def ask(
        self, method: str, expected: str, read: Callable[[Any], Answer], *arguments: object
    ) -> Answer:
        """Call a getter. `read` converts its answer, and raises unless that is as `expected`."""
        answer = self.call(method, *arguments)
        with _blaming(method):  # Even comparing or quoting an answer may run the user's code.
            try:
                return read(answer)
            except (ValueError, TypeError):
                wrong = f"it returned {printable(quoted(answer))}, not {expected}"
                place = _definition(getattr(self._engine, method))
        raise _fault(f"{method}()", wrong + place)


@contextmanager
def _blaming(name: str, brackets: str = "()") -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise _fault(name + brackets, describe_crash(error)) from error


def _fault(member: str, what: str) -> BrokenEngineError:
    return BrokenEngineError(
        f"the engine failed in {member}: {what}. `blackjack check` explains such faults"
    )


def _definition(method: Callable[..., object]) -> str:
    if code := getattr(inspect.unwrap(method), "__code__", None):
        return f" ({printable(Path(code.co_filename).name)}, line {code.co_firstlineno})"
    return ""
