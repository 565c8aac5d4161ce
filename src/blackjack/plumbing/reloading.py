"""Import a user's files again once they have been edited."""

import importlib
import site
import sys
import time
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
    """Gives what `load` gave, until a module of the user's own has changed on disk."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load, self._others = load, set(sys.modules)
        self._loaded: list[T] = []
        self._loaded_at = 0.0

    def __call__(self) -> T:
        if self._loaded and not any(map(self._has_changed, self._own_modules().values())):
            return self._loaded[0]
        self._loaded, self._loaded_at = [], time.time()
        for name in self._own_modules():
            del sys.modules[name]
        importlib.invalidate_caches()
        # Python would trust its bytecode after an edit of the same length within the same second.
        writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            self._loaded = [self._load()]
        finally:
            sys.dont_write_bytecode = writes_none
        return self._loaded[0]

    def _has_changed(self, path: Path) -> bool:
        try:
            status = path.stat()
        except OSError:
            return True
        return max(status.st_mtime, status.st_ctime) > self._loaded_at

    def _own_modules(self) -> dict[str, Path]:
        files = {name: getattr(sys.modules.get(name), "__file__", None) for name in [*sys.modules]}
        return {
            name: Path(file)
            for name, file in files.items()
            if file
            and name not in self._others
            and not any(Path(file).is_relative_to(folder) for folder in _INSTALLED)
        }
