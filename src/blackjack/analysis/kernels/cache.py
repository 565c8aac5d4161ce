"""Numba's cache on disk, made to forgive: whatever goes wrong with it, a kernel compiles again."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher

# mypy: allow-untyped-calls


def keep_on_disk(kernel: Any) -> None:
    with suppress(RuntimeError):  # No folder can be written to.
        kernel._cache = _ForgivingCache(kernel.py_func)


class _ForgivingCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a cut or outdated file can raise almost anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # Saving reads the index first, and the disk may be full.
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba itself would notice a change only in the kernel's own file.
        sources = sorted(_source_files(self._py_func, set()))
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        return *super()._index_key(sig, codegen), digest


def _source_files(function: Callable[..., Any], found: set[Path]) -> set[Path]:
    """The function's file, and those of all the compiled functions that it could call."""
    if (path := Path(inspect.getfile(function))) not in found:
        found.add(path)
        for value in function.__globals__.values():
            if isinstance(value, Dispatcher):
                _source_files(value.py_func, found)
    return found
