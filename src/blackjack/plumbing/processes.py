"""What the machine offers to a program, and how a program is asked to end."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Being terminated then unwinds like Ctrl-C, which ends children and removes their files."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    usual = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]
    for ending in usual:
        signal.signal(ending, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for ending in usual:
            signal.signal(ending, signal.SIG_DFL)
