"""`blackjack check`."""

import dataclasses
import json
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from blackjack.cli.options import JsonOption


def check(
    engine: Annotated[str, typer.Argument(metavar="MODULE:CLASS", help="The engine to check.")],
    expected: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also compare with the course's five pub*.txt files."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also check what the Java interface leaves open.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check an engine against the contract of BlackjackEngine."""
    from blackjack.cli.isolation import examine
    from blackjack.testing import course

    files = {} if expected is None else course.read_expected(expected)
    report, diffs = examine(engine, strict, files)
    matches = [name for name, diff in diffs.items() if not diff]
    ok = report.ok and len(matches) == len(files)
    if as_json:
        course_files = [
            {"file": name, "ok": not diff, "diff": diff} for name, diff in diffs.items()
        ]
        document = {"version": 1, "ok": ok, "strict": strict, **dataclasses.asdict(report)}
        print(json.dumps(document | {"course_files": course_files}, indent=2))
    else:
        print(report)
        if files:
            print()
            for name, diff in diffs.items():
                print(f"FAILED {name}\n{textwrap.indent(diff, '  ')}" if diff else f"ok     {name}")
            print(f"The course's files: {len(matches)} of {len(files)} match.")
    raise typer.Exit(0 if ok else 1)
