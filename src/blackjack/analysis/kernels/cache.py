"""Numba's cache on disk, made to forgive: whatever goes wrong with it, a kernel compiles again."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache

# mypy: allow-untyped-calls

# The import contracts keep every kernel from depending on these.
_ABOVE_THE_KERNELS = ("cli", "ui", "testing")


def keep_on_disk(kernel: Any) -> None:
    with suppress(RuntimeError):  # No folder can be written to.
        kernel._cache = _ForgivingCache(kernel.py_func)


class _ForgivingCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Taken on import, so that it is of the code that is running, whatever is edited later.
        package = sys.modules[function.__module__.partition(".")[0]]
        self._digest = _digest_of(Path(str(package.__file__)).parent)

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
        return *super()._index_key(sig, codegen), self._digest, np.__version__


@cache
def _digest_of(package: Path) -> str:
    """Of all the source that a kernel can depend on, since it has any constant compiled in."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in _ABOVE_THE_KERNELS and path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()
