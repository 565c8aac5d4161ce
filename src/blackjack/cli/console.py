"""What commands write to standard error: warnings and progress."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import typer

# Every command imports this module, and these are slow to load.
if TYPE_CHECKING:
    from rich.progress import ProgressColumn

    from blackjack.analysis.side_bets import SideBetOdds

INTERRUPTED = 130


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


@contextmanager
def progress_bar(
    description: str, total: float, *more: "ProgressColumn"
) -> Iterator[Callable[..., None]]:
    """Gives Rich's `update` for the bar. Nothing is drawn unless standard error is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console, columns = Console(stderr=True), (*Progress.get_default_columns(), *more)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield partial(bar.update, bar.add_task(description, total=total))


def interrupted(message: str) -> typer.Exit:
    print(message, file=sys.stderr)
    return typer.Exit(INTERRUPTED)


def warn_of_a_players_edge(main_return: float, side_bets: Mapping[str, "SideBetOdds"]) -> None:
    if main_return > 0:
        warn("this game favours the player")
    for name, odds in side_bets.items():
        if odds.expected_return > 0:
            warn(f"the side bet {name} favours the player")
