"""Import a user's files again once they have been edited."""

import importlib
import site
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")

_INSTALLED = (
    Path(__file__).parents[1],
    Path(site.__file__).parent,
    *map(Path, [*site.getsitepackages(), site.getusersitepackages()]),
)


class ReloadedOnChange(Generic[T]):
    """Gives what `load` gave, until a module of the user's own that it imported has changed."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load, self._others = load, set(sys.modules)
        self._loaded: list[T] = []
        self._sources: dict[Path, bytes | None] = {}

    def __call__(self) -> T:
        # A module that was imported since the load counts as changed: its old text is not known.
        if self._loaded and self._sources == self._read_sources():
            return self._loaded[0]
        self._loaded = []
        for name in self._own_modules():
            del sys.modules[name]
        importlib.invalidate_caches()
        # Python would trust its bytecode after an edit of the same length within the same second.
        writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            self._loaded = [self._load()]
        finally:
            sys.dont_write_bytecode = writes_none
        self._sources = self._read_sources()
        return self._loaded[0]

    def _read_sources(self) -> dict[Path, bytes | None]:
        return {path: _read(path) for path in self._own_modules().values()}

    def _own_modules(self) -> dict[str, Path]:
        files = {name: getattr(sys.modules.get(name), "__file__", None) for name in [*sys.modules]}
        return {
            name: Path(file)
            for name, file in files.items()
            if file
            and name not in self._others
            and not any(Path(file).is_relative_to(folder) for folder in _INSTALLED)
        }


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None
