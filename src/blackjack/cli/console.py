"""What commands write to standard error: warnings and progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import typer
from rich.console import Console
from rich.progress import Progress, ProgressColumn

INTERRUPTED = 130


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


@contextmanager
def progress_bar(
    description: str, total: float, *more: ProgressColumn
) -> Iterator[Callable[..., None]]:
    """Gives Rich's `update` for the bar. Nothing is drawn unless standard error is a terminal."""
    console, columns = Console(stderr=True), (*Progress.get_default_columns(), *more)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield partial(bar.update, bar.add_task(description, total=total))


def interrupted(message: str) -> typer.Exit:
    print(message, file=sys.stderr)
    return typer.Exit(INTERRUPTED)
