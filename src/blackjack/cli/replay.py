"""`blackjack replay` and `review`, which read a log of rounds."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from blackjack.cli.options.common import JsonOption
from blackjack.core.generators import flaw_of, resumed
from blackjack.core.seat import MAX_SEATS
from blackjack.errors import InvalidValueError, errors_at, quoted, whole_number
from blackjack.rules import described
from blackjack.storage.round_log import LogReader
from blackjack.storage.round_record import Verifier
from blackjack.ui.coach import review as report
from blackjack.ui.coach.review import Review
from blackjack.ui.hints import value_table_of
from blackjack.ui.terminal import replay as terminal
from blackjack.ui.text.words import counted

_VERIFYING = "Verifying a FairRandom's shuffles"


def replay(
    log: Annotated[Path, typer.Argument(metavar="FILE", help="A log, as from `play --log`.")],
    step: Annotated[
        bool | None,
        typer.Option("--step/--print", help="Step through the moves, or print hand histories."),
    ] = None,
    first: Annotated[int, typer.Option("--from", metavar="N", help="Begin at this round.")] = 1,
    server_seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The seed shown after play.", rich_help_panel=_VERIFYING),
    ] = None,
    client_seed: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The player's seed.", rich_help_panel=_VERIFYING),
    ] = None,
    commitment: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="What was shown before play.", rich_help_panel=_VERIFYING),
    ] = None,
) -> None:
    """Go through logged rounds: step by step in a terminal, and otherwise as hand histories.

    A damaged line is named and skipped, and makes the exit status 1.

    With the two seeds, it only says whether every card came from their shuffles.
    """
    if (server_seed, client_seed, commitment) != (None, None, None):
        if server_seed is None or client_seed is None:
            raise InvalidValueError("to verify a log, give both --server-seed and --client-seed")
        if step is not None or first != 1:
            raise InvalidValueError("a log is verified whole: leave out --from, --step and --print")
        _verify(log, server_seed, client_seed, commitment)
        return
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


def _verify(log: Path, server_seed: str, client_seed: str, commitment: str | None) -> None:
    def refuse(damage: str) -> None:
        raise InvalidValueError(f"not verified: {damage.partition(': ')[2]}")

    rng = resumed(server_seed, client_seed, 0, 0, None)
    if commitment is not None and commitment.strip().lower() != rng.commitment:
        raise InvalidValueError(
            f"not verified: the server's seed has the commitment {rng.commitment}, "
            f"not {quoted(commitment)}"
        )
    verifier, reader = Verifier(rng), LogReader(log, refuse)
    for number, record in reader:
        with errors_at(f"not verified: {log}, round {number:,}"):
            verifier.check(record)
    if not reader.rounds:
        raise InvalidValueError(f"not verified: {log} holds no rounds")
    print(f"Verified: every card of {counted(reader.rounds, 'round')} follows from the two seeds.")
    print(f"The rules that were agreed before play must be: {described(record.rules)}.")
    if commitment is None:
        print(f"The commitment that was shown before play must be {rng.commitment}.")
    if flaw := flaw_of(server_seed):
        print(f"But the cards were no secret: {flaw}.")


def review(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A log, as from `play --log`.")],
    seat: Annotated[int | None, typer.Option(metavar="N", help="Only this seat, from 1.")] = None,
    every_habit: Annotated[
        bool, typer.Option("--all", help=f"List every habit, not just {report.HABITS_LISTED}.")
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
            *report.as_lines(found, value_table_of, None if every_habit else report.HABITS_LISTED),
            sep="\n",
        )
    elif not reader.is_damaged:
        print(f"{log} holds no rounds yet.")
    if reader.is_damaged:
        raise typer.Exit(1)
