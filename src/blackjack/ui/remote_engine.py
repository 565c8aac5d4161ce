"""A user's engine in a worker of the kit, where a hang or an exit ends only its own game."""

import ast
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from blackjack.errors import InvalidValueError
from blackjack.plumbing.crashes import printable
from blackjack.testing import answers, calls
from blackjack.testing.calls import Call, getter
from blackjack.testing.reproductions.junit import camel_case
from blackjack.testing.workers.game_run import DEFINITION, generator_call
from blackjack.testing.workers.remote import MOST_PRINTED, RemoteDriver
from blackjack.ui.guarded_engine import Answer, BrokenEngineError, GuardedEngine, fault

MOST_WAITING = 10


class WaitingWorkers:
    """Each game's worker, between its calls. Past the limit, the one idle longest is ended."""

    def __init__(self) -> None:
        self._drivers: dict[object, RemoteDriver] = {}
        self._limit, self._lock = MOST_WAITING, threading.Lock()

    def take(self, game: object) -> RemoteDriver | None:
        with self._lock:
            return self._drivers.pop(game, None)

    def put(self, game: object, driver: RemoteDriver) -> None:
        with self._lock:
            self._drivers[game] = driver
            self._end_the_surplus()

    def close(self) -> None:
        with self._lock:
            self._limit = 0
            self._end_the_surplus()

    def _end_the_surplus(self) -> None:
        while len(self._drivers) > self._limit:
            self._drivers.pop(next(iter(self._drivers))).close()


class RemoteEngine(GuardedEngine):
    """One game. If its worker was ended to make room, a new one is put through the same calls."""

    def __init__(
        self,
        start: Callable[[], RemoteDriver],
        workers: WaitingWorkers,
        on_print: Callable[[str], object],
    ) -> None:
        self._start, self._workers, self._on_print = start, workers, on_print
        self._calls: list[Call] = []
        self._answers: list[str] = []
        self._ending: BrokenEngineError | None = None
        driver = start()
        self.origin, self.is_five_card = driver.origin, driver.origin.course == "unc"
        workers.put(self, driver)

    def build(self, seed: int | None, decks: int) -> None:
        self._answer(generator_call(seed))
        self._answer(Call(calls.NEW, "" if self.is_five_card else str(decks)))

    def constant(self, name: str) -> object:
        return _value_of(self._answer(getter(calls.CONSTANT, name)))

    def call(self, method: str, *arguments: int) -> None:
        self._answer(Call(method, ", ".join(map(str, arguments))))

    def ask(
        self, method: str, expected: str, read: Callable[[Any], Answer], of: str = ""
    ) -> Answer:
        answer = self._answer(call := getter(method, of))
        with suppress(ValueError, TypeError):
            return read(_value_of(answer))
        wrong = f"it returned {answers.in_words(answer)}, not {expected}"
        if not self.origin.is_java:
            wrong += answers.in_words(self._answer(getter(DEFINITION, method)))
        elif answer == answers.NOTHING:
            wrong = wrong.replace(answer, "null", 1)
        raise fault(self._member(call), wrong)

    def _answer(self, call: Call) -> str:
        if self._ending:
            raise self._ending
        driver = self._workers.take(self) or self._resumed()
        try:
            (*_, answer), printed = driver.play_on([call])
        except BaseException:
            driver.close()
            raise
        if answers.how_stopped(answer):
            driver.close()
            self._ending = fault(self._member(call), answers.in_words(answer))
        else:
            self._workers.put(self, driver)
        self._calls.append(call)
        self._answers.append(answer)
        if printed:
            lines = printed.decode(errors="replace").replace("\r\n", "\n").expandtabs().split("\n")
            self._on_print(
                "\n".join(map(printable, lines)) + "...\n" * (len(printed) >= MOST_PRINTED)
            )
        if answers.is_silent(answer):
            raise fault(self._member(call), with_advice(answers.in_words(answer)))
        return answer

    def _resumed(self) -> RemoteDriver:
        why = "the engine answered differently when its moves were made again"
        try:
            driver = self._start()
        except InvalidValueError as error:
            why = str(error)
        else:
            if not self._calls or driver.play_on(self._calls)[0] == self._answers:
                return driver
            driver.close()
        self._ending = BrokenEngineError(
            f"this game was put aside to make room for others, and cannot go on: {why}"
        )
        raise self._ending

    def _member(self, call: Call) -> str:
        """As the engine's own language has it."""
        if call.method == calls.CONSTANT:
            return call.argument
        if call.method == calls.NEW:
            return "its constructor" if self.origin.is_java else "__init__()"
        if self.origin.is_java:
            return f"{camel_case(call.method)}()"
        return f"{call.method}()"


def with_advice(failure: str) -> str:
    if not answers.lacks_a_file(failure):
        return failure
    return (
        f"{failure}. It runs on a copy: if it needs other files of its project, give --engine the "
        "whole folder, and for a file elsewhere use its full path and --unconfined"
    )


def _value_of(answer: str) -> object:
    """What has no form as an answer stays as its words, which no getter's reader accepts."""
    if (names := answers.card_names(answer)) is not None:
        return list(map(answers.as_card, names))
    return answer if answer.startswith("other ") else ast.literal_eval(answer)
