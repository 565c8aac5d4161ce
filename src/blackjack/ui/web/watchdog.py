"""Stop a user's engine that does not return, and say where it was."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from itertools import takewhile
from traceback import walk_stack
from types import FrameType
from typing import Any, Protocol, TypeVar

from blackjack.plumbing.crashes import describe_crash, users_line
from blackjack.ui.guarded_engine import BrokenEngineError

ENGINE_SECONDS = 4

T = TypeVar("T")


class Watch(Protocol):
    def __call__(self, call: Callable[[], T], /) -> T: ...


def unwatched(call: Callable[[], T]) -> T:
    return call()


def watched(call: Callable[[], T]) -> T:
    """Break out of an endless loop. This needs no thread, so it works in Pyodide too."""
    tracer, earlier = _Tracer(), sys.gettrace()
    sys.settrace(tracer.on_call)
    try:
        return call()
    except _Overdue:
        assert tracer.verdict is not None
        raise tracer.verdict from None
    finally:
        tracer.is_on = False
        sys.settrace(earlier)


def watched_in_a_thread(call: Callable[[], T]) -> T:
    """Also give up on an engine that sleeps or waits. Its thread ends if it ever wakes."""
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(watched(call))
        except Exception as error:
            result.set_exception(error)
        except BaseException as error:  # Not from Ctrl-C, which only the main thread gets.
            result.set_exception(BrokenEngineError(f"the engine failed: {describe_crash(error)}"))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    wait([result], ENGINE_SECONDS + 1)
    frame = None if result.done() else sys._current_frames().get(thread.ident or 0)
    if frame is not None:
        raise _hang(frame)
    return result.result(timeout=0)


class _Tracer:
    """Raises `_Overdue` in the user's code, once it runs past the deadline."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + ENGINE_SECONDS
        self._halfway = self._deadline - ENGINE_SECONDS / 2
        self._first_lines: dict[FrameType, int] = {}
        """The frames that were there at half time, each with its first line run since."""
        self._last_step: object = None
        self.is_on = True
        self.verdict: BrokenEngineError | None = None

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if not users_line([(frame, 0)]):
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never starts a new line.
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, argument: object) -> Any:
        # In the middle of a line, a jump to itself is the only place where it is safe to raise.
        step = (event, id(frame), frame.f_lasti)
        is_safe = event == "line" or (event == "opcode" and step == self._last_step)
        self._last_step = step
        if is_safe and self.is_on and (now := time.monotonic()) > self._halfway:
            self._note_line(frame)
            if now > self._deadline:
                self.verdict = self.verdict or _hang(frame, self._first_lines)
                raise _Overdue(self)
        return self._on_step

    def _note_line(self, frame: FrameType) -> None:
        """The loop is in the innermost frame that stays, at the first line that it repeats."""
        self._first_lines = self._first_lines or dict(walk_stack(frame))
        if frame in self._first_lines:
            self._first_lines[frame] = min(self._first_lines[frame], frame.f_lineno)

    def resume(self, frame: FrameType | None) -> None:
        while self.is_on and frame is not None:
            frame.f_trace = self.on_call(frame, "call", None)
            frame = frame.f_back
        if self.is_on:
            sys.settrace(self.on_call)


class _Overdue(BaseException):
    # Python turns off a tracer that raises, so a bare `except:` in the loop would let it spin on.
    def __del__(self) -> None:
        self.args[0].resume(sys._getframe().f_back)


def _hang(frame: FrameType, stayed: dict[FrameType, int] | None = None) -> BrokenEngineError:
    stack = takewhile(lambda place: place[0].f_code is not watched.__code__, walk_stack(frame))
    theirs = [place for place in stack if users_line([place])]
    if stayed:
        theirs = [(each, stayed[each]) for each, _ in theirs if each in stayed] or theirs
    method = f" in {theirs[-1][0].f_code.co_name}()" if theirs else ""
    return BrokenEngineError(
        f"the engine failed{method}: it had not returned after {ENGINE_SECONDS} seconds"
        f"{users_line(theirs)}. Look for a loop that never ends, or a call that waits"
    )
