"""The file that keeps a learner's progress in the terminal."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from blackjack.errors import InvalidValueError
from blackjack.plumbing.files import (
    MAX_FILE_BYTES,
    check_destination,
    explaining_failure,
    write_atomically,
)
from blackjack.storage.envelope import NewerVersionError
from blackjack.storage.formats import PROGRESS, ROUND_RECORD
from blackjack.ui.coach.progress import Progress

ProgressOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.json", help="Keep progress here, not in your data folder."),
]


class ProgressFile:
    """It is read again for every change, so that several terminals can share it."""

    def __init__(self, path: Path | None) -> None:
        if path is not None:
            check_destination(path, ".json")
        self._named = path
        self._news = ""

    @property
    def path(self) -> Path:
        if self._named:
            return self._named
        import platformdirs  # Only here, so that a plain game runs on Typer and Rich alone.

        return platformdirs.user_data_path("blackjack", appauthor=False) / "progress.json"

    def news(self) -> str:
        news, self._news = self._news, ""
        return news

    def read(self) -> Progress:
        path = self.path
        with explaining_failure("read", path):
            if not path.exists():
                return Progress()
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        try:
            return Progress.from_json(content)
        except InvalidValueError as error:
            if isinstance(error, NewerVersionError) or _is_something_else(content):
                raise InvalidValueError(f"cannot keep progress in {path}: {error}") from None
            self._news = f"Your progress was set aside as {self._set_aside()}, because {error}."
        return Progress()

    @contextmanager
    def editing(self) -> Iterator[Progress]:
        progress = self.read()
        before = progress.to_json()
        yield progress
        if (after := progress.to_json()) != before:
            with explaining_failure("write", self.path):
                self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, after)

    def reset(self) -> None:
        if self.read() != Progress():
            write_atomically(self.path, Progress().to_json())

    def _set_aside(self) -> Path:
        path = self.path
        names = (f"{path.name}.damaged{f'-{n}' if n > 1 else ''}" for n in count(1))
        aside = next(each for each in map(path.with_name, names) if not each.exists())
        with explaining_failure("set aside", path):
            return path.rename(aside)


def _is_something_else(content: bytes) -> bool:
    """Such as a saved game or a plan: whole JSON, or a log, which does not claim to be progress."""
    if f"{PROGRESS.label}".encode() in content or b'"progress"' in content:
        return False
    with suppress(ValueError, RecursionError):
        return bool(json.loads(content))
    return f"{ROUND_RECORD.label}".encode() in content
