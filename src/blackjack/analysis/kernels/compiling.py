"""Numba, set up the same way for every kernel, and a notice for the run that has to compile."""

import gc
import hashlib
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numpy.typing import NDArray

# The import contracts keep every kernel from depending on these.
_ABOVE_THE_KERNELS = ("cli", "ui", "course", "testing")
_FOLDERS_KEPT = 8

Records = NDArray[np.void]
Record = Any

Int = cast(Callable[[Any], int], np.int64)
"""For a kernel's literals and narrow numbers, which would each have a step compiled anew."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile.

    Only Python calls it. A kernel allocates nothing, and so can skip counting references to its
    arrays. Those counts are atomic: they would slow each round, and make threads queue for tables.
    """
    # Taken on import, so that it is of the code that is running, whatever is edited later.
    package = sys.modules[function.__module__.partition(".")[0]]
    folder = _cache_folder(Path(str(package.__file__)).parent)
    compiled = _kept_in(folder, function) if folder else _compiled(function)

    @wraps(function)
    def run(*arguments: object) -> object:
        nonlocal compiled, folder
        try:
            return compiled(*arguments)
        except Exception:
            # A disk may be full, and unpickling a damaged file can raise almost anything.
            if folder is None:
                raise
            shutil.rmtree(folder, ignore_errors=True)
            compiled, folder = _compiled(function), None
            return compiled(*arguments)

    return cast(_Function, run)


def _kept_in(folder: Path, function: _Function) -> _Function:
    """Numba reads its setting as it wraps a function, so other programs' caches are not moved."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return _compiled(function, cache=True)
    finally:
        config.CACHE_DIR = usual


@cache
def _cache_folder(package: Path) -> Path | None:
    """One for each state of the source, since Numba notices a change only in a kernel's own file.

    With none that can be written, nothing is kept: Numba's next choice could hold a stale kernel.
    """
    digest = hashlib.sha256(np.__version__.encode())
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in _ABOVE_THE_KERNELS and path.is_file():
            digest.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("blackjack", False)
    folder = Path(root, "blackjack-kernels", digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return None
    with suppress(OSError):
        by_last_use = sorted(folder.parent.iterdir(), key=lambda each: each.stat().st_mtime)
        for unused in by_last_use[:-_FOLDERS_KEPT]:
            shutil.rmtree(unused)
    return folder


def inlined(function: _Function) -> _Function:
    """A step of a kernel: it costs no call there, and must not be called from Python."""
    return _compiled(function, forceinline=True, no_cpython_wrapper=True)


def called(function: _Function) -> _Function:
    """A large step with several callers, which is worth the cost of a call."""
    return _compiled(function, no_cpython_wrapper=True)


def merged(function: _Function) -> _Function:
    """A large step with one caller, which is not compiled on its own first: that saves seconds."""
    return _compiled(function, inline="always")


def _compiled(function: _Function, **options: Any) -> _Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    return cast(_Function, numba.njit(**options)(function))


class _Notice(event.Listener):
    has_spoken = False

    def on_start(self, compilation: Any) -> None:
        if _is_ours(compilation) and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("blackjack").warning(
                "Compiling for this machine. This takes some seconds, on the first run only."
            )

    def on_end(self, compilation: Any) -> None:
        pass


class _PausingCollection(event.Listener):
    """Compiling makes millions of objects that live on, and looking through them is wasted."""

    _depth, _was_on = 0, False

    def on_start(self, compilation: Any) -> None:
        if _is_ours(compilation):
            self._was_on = self._was_on if self._depth else gc.isenabled()
            self._depth += 1
            gc.disable()

    def on_end(self, compilation: Any) -> None:
        if _is_ours(compilation):
            self._depth -= 1
            if self._was_on and not self._depth:
                gc.enable()


def _is_ours(compilation: Any) -> bool:
    return bool(compilation.data["dispatcher"].py_func.__module__.startswith("blackjack."))


for _listener in (_Notice(), _PausingCollection()):
    event.register("numba:compile", _listener)  # type: ignore[no-untyped-call]
