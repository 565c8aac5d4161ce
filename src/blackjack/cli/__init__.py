"""The `blackjack` command."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from blackjack import __version__
from blackjack.cli.console import warn
from blackjack.errors import BlackjackError, InvalidValueError

__all__ = ["main"]

# Each is a module and its function, which is imported only if that command is run.
_COMMANDS_BY_READER = {
    "For players and learners": {
        "play.play": "Play in the terminal.",
        "serve.serve": "Play in the browser.",
        "train.train": "Practise the chart, or counting.",
        "replay.review": "Find and price the mistakes in logged rounds.",
    },
    "For teachers": {
        "new.scheme": "Write a marking scheme, and set a new game.",
        "new.new": "Write an exercise to hand out.",
        "check.check": "Check an engine against its contract.",
        "grade.grade": "Mark a whole class, in Python or Java.",
        "gradebook.gradebook": "Turn the marks into a file for Canvas or Moodle.",
        "grade.autograder": "Write an autograder for Gradescope.",
    },
    "For authors of games and bots": {
        "rules.rules": "List the presets, or explain some rules.",
        "replay.replay": "Go through logged rounds.",
        "serve.export": "Write the browser table as a static site.",
        "serve.preview": "Try an exported site on this machine.",
    },
    "For card counters": {
        "plan.plan": "Work out bets, index plays and risk.",
        "simulate.simulate": "Play many rounds, and report the return.",
    },
    "For researchers": {
        "solve.solve": "Print the exact house edge and the chart.",
        "solve.advise": "Rank one hand's actions by exact value.",
    },
}


# Whoever repeats one of these means both, where of any other option they mean the last.
_HOLDING_SEVERAL = {"--ramp", "--spots", "--penetrations", "--config", "--support"}


class _WatchingForRepeats(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, in_order = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(in_order).items():
            is_plain_flag = getattr(option, "is_flag", False) and not option.secondary_opts
            if times > 1 and not (option.multiple or is_plain_flag):
                names = "/".join([*option.opts, *option.secondary_opts])
                if names in _HOLDING_SEVERAL:
                    raise InvalidValueError(f"{names} is given {times} times: put it all in one")
                warn(f"{names} is given {times} times, and only the last is used")
        return super().parse_args(ctx, args)


class _Commands(Mapping[str, Any]):
    """By name. Each is made when it is asked for."""

    def __init__(self) -> None:
        places = (each.split(".") for group in _COMMANDS_BY_READER.values() for each in group)
        self._modules = {name: f"{__name__}.{module}" for module, name in places}

    def __getitem__(self, name: str) -> Any:
        alone = typer.Typer(**_SETTINGS)
        alone.command(cls=_WatchingForRepeats)(getattr(import_module(self._modules[name]), name))
        return typer.main.get_command(alone)

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)


class _GroupedByReader(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for readers, commands in _COMMANDS_BY_READER.items():
            with formatter.section(readers):
                formatter.write_dl(
                    [(f"{c.split('.')[1]:<10}", does) for c, does in commands.items()]
                )


_SETTINGS: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}
app = typer.Typer(
    cls=_GroupedByReader,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    **_SETTINGS,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"blackjack {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Play blackjack, check an engine, or study strategy. Play money only."""


def main() -> None:
    """Run the command. A refusal becomes one line on standard error and exit status 1."""
    _spare_needless_work()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack the letters of a user's name.
            stream.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *where, **more: warn(str(message))
    try:
        try:
            app(prog_name="blackjack")
        finally:
            _flush_output()
    except BlackjackError as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        sys.exit(1)  # Whoever was reading, such as `head`, has had enough.
    except OSError as error:
        sys.exit(f"error: {error.filename or 'input or output failed'}: {error.strerror or error}")


def _spare_needless_work() -> None:
    """Most commands end within a second, so these make up a good part of their time."""
    gc.set_threshold(50_000)  # What the imports make is no garbage.
    atexit.register(gc.freeze)  # Nor need it be looked through as the process ends.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads keep a core busy.


def _flush_output() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        # Otherwise Python tries again as it exits, and reports that with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
