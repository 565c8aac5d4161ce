"""`blackjack review`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from blackjack.cli.options.common import JsonOption
from blackjack.core.seat import MAX_SEATS
from blackjack.errors import InvalidValueError, whole_number
from blackjack.storage.round_log import LogReader
from blackjack.ui.coach.review import Review
from blackjack.ui.hints import value_table_of
from blackjack.ui.text import review as report

_HABITS_LISTED = 10


def review(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A log, as from `play --log`.")],
    seat: Annotated[int | None, typer.Option(metavar="N", help="Only this seat, from 1.")] = None,
    every_habit: Annotated[
        bool, typer.Option("--all", help=f"List every habit, not just {_HABITS_LISTED}.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Find the mistakes in logged rounds, what they cost, and the costliest habits.

    A damaged line is named and skipped, and makes the exit status 1.
    """
    index = None if seat is None else whole_number("--seat", seat, 1, MAX_SEATS) - 1
    found, reader = Review(value_table_of, index), LogReader(log, partial(print, file=sys.stderr))
    for number, record in reader:
        found.add(number, record)
    if seat is not None and reader.rounds and not found.rounds:
        raise InvalidValueError(f"seat {seat} plays no round in {log}")
    if as_json:
        print(json.dumps(report.as_dict(found), indent=2))
    elif found.rounds:
        print(
            *report.as_lines(found, value_table_of, None if every_habit else _HABITS_LISTED),
            sep="\n",
        )
    elif not reader.is_damaged:
        print(f"{log} holds no rounds yet.")
    if reader.is_damaged:
        raise typer.Exit(1)
