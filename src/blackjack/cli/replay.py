"""`blackjack replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from blackjack.errors import InvalidValueError, whole_number
from blackjack.storage.round_log import LogReader
from blackjack.ui.terminal import replay as terminal


def replay(
    log: Annotated[Path, typer.Argument(metavar="FILE", help="A log, as from `play --log`.")],
    step: Annotated[
        bool | None,
        typer.Option("--step/--print", help="Step through the moves, or print hand histories."),
    ] = None,
    first: Annotated[int, typer.Option("--from", metavar="N", help="Begin at this round.")] = 1,
) -> None:
    """Go through logged rounds: step by step in a terminal, and otherwise as hand histories.

    A damaged line is named and skipped, and makes the exit status 1.
    """
    if step is None:
        step = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    view = terminal.Stepper() if step else terminal.Printer()
    reader = LogReader(log, view.report, whole_number("--from", first, 1))
    view.show(reader)
    if reader.is_damaged:
        raise typer.Exit(1)
    if reader.rounds < first and first > 1:
        raise InvalidValueError(f"{log} has no round {first:,}: it holds {reader.rounds:,}")
    if not reader.rounds:
        print(f"{log} holds no rounds yet.")
