"""Numba, set up the same way for every kernel, and a notice for the run that has to compile."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return _compiled(function, cache=True)


def lean_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing, and so can skip counting references to its arrays.

    Those counts are atomic: they would slow each round, and make threads queue for the tables.
    """
    return _compiled(function, cache=True, _nrt=False)


def inlined(function: _Function) -> _Function:
    """A step of a lean kernel: it costs no call there, and must not be called from Python."""
    return _compiled(
        function, _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )


def _compiled(function: _Function, **options: Any) -> _Function:
    return cast(_Function, numba.njit(nogil=True, error_model="numpy", **options)(function))


class _Notice(event.Listener):
    has_spoken = False

    def on_start(self, compilation: Any) -> None:
        is_ours = compilation.data["dispatcher"].py_func.__module__.startswith("blackjack.")
        if is_ours and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("blackjack").warning(
                "Compiling for this machine. This takes some seconds, on the first run only."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())  # type: ignore[no-untyped-call]
