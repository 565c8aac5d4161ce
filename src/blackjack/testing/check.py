"""Check an engine from Python."""

import os
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path

from blackjack.errors import InvalidValueError, quoted
from blackjack.testing.contracts import contract_of
from blackjack.testing.drivers.in_process import InProcessDriver
from blackjack.testing.judging.examination import Examination
from blackjack.testing.judging.verdicts import Candidate
from blackjack.testing.report import Report
from blackjack.testing.terms import Terms


def check_engine(
    factory: Callable[..., object],
    *,
    strict: bool = False,
    course: str | None = None,
    readings: Mapping[str, str] | None = None,
) -> Report:
    """Check whatever `factory(rng, number_of_decks)` returns against the engine's contract.

    A class with the methods of `FiveCardEngine` is built as `factory(rng)`, and held to that
    contract. For a function that builds one, say `course="unc"`.

    `strict` adds what the course leaves open: the refusals, the state before the first deal, and a
    bet changed in mid-round. `readings` replaces ours, as in `{"soft_16": "either"}`. What the
    engine prints is discarded.
    """
    if not callable(factory):
        raise InvalidValueError(f"check_engine takes a class or a function, not {quoted(factory)}")
    terms = Terms(strict=strict).with_readings(readings or {})
    candidate = Candidate(InProcessDriver(factory), contract_of(factory, course), terms)
    with Path(os.devnull).open("w", encoding="utf-8") as void, redirect_stdout(void):
        return Examination(candidate).run().report
