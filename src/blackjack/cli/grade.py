"""`blackjack grade`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import MofNCompleteColumn

from blackjack.cli.console import progress_bar
from blackjack.cli.options.common import JsonOption
from blackjack.cli.options.engine import ConfigOption, CourseOption, SupportOption
from blackjack.errors import BlackjackError, whole_number
from blackjack.plumbing.files import (
    check_destination,
    check_folder,
    explaining_failure,
    write_atomically,
)
from blackjack.plumbing.processes import unwinding_on_termination, usable_cores

if TYPE_CHECKING:
    from blackjack.testing.grading.marking import Mark
    from blackjack.testing.grading.scheme import Scheme
    from blackjack.testing.submissions.downloads import Upload

_NO_SANDBOX = "Students' code has run with your rights: this is no sandbox."


def grade(
    folder: Annotated[
        Path,
        typer.Argument(
            help="A download from Canvas, Moodle or Gradescope, zipped or not, "
            "or a folder with one entry for each student."
        ),
    ],
    config: ConfigOption = None,
    course: CourseOption = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a gradebook.")] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write NAME.txt for each student.")
    ] = None,
    gradescope: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write NAME/results.json or, if --single, results.json."),
    ] = None,
    single: Annotated[
        bool, typer.Option("--single", help="FOLDER is itself the one submission.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="How many to mark at once. One for each core.")
    ] = None,
    support: SupportOption = None,
    as_json: JsonOption = False,
) -> None:
    """Mark a whole class, in Python or Java.

    This is no sandbox: students' code runs with your rights, and can read and change your files.
    Use a container or a spare account.
    """
    from blackjack.testing.grading import feedback as words
    from blackjack.testing.grading import marking, outputs
    from blackjack.testing.grading.scheme import read_scheme
    from blackjack.testing.submissions.downloads import open_download, single_upload

    scheme = read_scheme(config, course, support)
    # With many more, a right engine would have to wait so long that it passed for a slow one.
    workers = whole_number(
        "--workers", usable_cores() if workers is None else workers, 1, 4 * usable_cores()
    )
    with unwinding_on_termination(), ExitStack() as opened:
        ours = [path for path in (config, support, csv, feedback, gradescope) if path]
        uploads = (
            [single_upload(folder)] if single else opened.enter_context(open_download(folder, ours))
        )
        if csv:
            check_destination(csv, ".csv")
        for destination in filter(None, (feedback, gradescope)):
            _make_folder(destination)
        for name in (student.file_name for upload in uploads for student in upload.students):
            if feedback:
                check_destination(feedback / f"{name}.txt")
            if gradescope:
                check_folder(results := gradescope if single else gradescope / name)
                if results.exists():
                    check_destination(results / "results.json")
        marks = _mark_with_progress(uploads, scheme, workers)
    if as_json:
        print(json.dumps(outputs.as_json(marks, scheme), indent=2))
    else:
        _print_table(marks, scheme)
    if csv:
        write_atomically(csv, outputs.as_csv(marks, scheme))
    for mark in marks:
        name = mark.student.file_name
        if feedback:
            write_atomically(feedback / f"{name}.txt", words.feedback(mark, scheme))
        if gradescope and mark.total is not None:
            results = _make_folder(gradescope if single else gradescope / name) / "results.json"
            write_atomically(results, json.dumps(outputs.for_gradescope(mark, scheme), indent=2))
    if unmarked := [mark for mark in marks if marking.NOT_MARKED in mark.flags]:
        first, why = unmarked[0].name, unmarked[0].flags[marking.NOT_MARKED]
        raise BlackjackError(f"{len(unmarked)} could not be marked, such as {first}: {why}")


def _make_folder(folder: Path) -> Path:
    with explaining_failure("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def _mark_with_progress(uploads: "list[Upload]", scheme: "Scheme", workers: int) -> "list[Mark]":
    from blackjack.testing.grading.marking import mark_all

    with progress_bar("Marking", len(uploads), MofNCompleteColumn()) as update:
        return mark_all(uploads, scheme, workers, lambda: update(advance=1))


def _print_table(marks: "list[Mark]", scheme: "Scheme") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from blackjack.testing.grading.feedback import plain_number

    weights = scheme.weights | {"total": sum(scheme.weights.values())}
    titles = [f"{part.replace('_', ' ')}\nof {float(out_of):g}" for part, out_of in weights.items()]
    columns = [Column(title, justify="right", no_wrap=True) for title in titles]
    name, flags = Column("name", overflow="fold"), Column("flags", overflow="fold")
    table = Table(name, *columns, flags, box=None, pad_edge=False)
    for mark in marks:
        points = [*(mark.points[part] for part in scheme.weights), mark.total]
        cells = ["-" if each is None else f"{plain_number(each):.2f}" for each in points]
        table.add_row(mark.name, *cells, " ".join(mark.flags))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 400
    console.print(table)
    print()
    for mark in marks:
        for flag, why in mark.flags.items():
            print(f"{mark.name}: {flag}: {why}")
    left = " and each - are" if any(None in mark.points.values() for mark in marks) else " is"
    print(f"Style{left} yours to mark. {_NO_SANDBOX}")
