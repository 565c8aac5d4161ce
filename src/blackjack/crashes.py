"""Say in one line how a user's engine crashed."""

import os
import traceback
from pathlib import Path


def describe_crash(error: BaseException) -> str:
    """What the exception was, and the last line of the user's own code that it passed."""
    what = traceback.format_exception_only(error)[-1].strip()
    if isinstance(error, SyntaxError) and error.filename:
        return f"{what} ({Path(error.filename).name}, line {error.lineno})"
    not_theirs = (*(f"{Path(file).parent}{os.sep}" for file in (__file__, traceback.__file__)), "<")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(not_theirs):
            return f"{what} ({Path(frame.filename).name}, line {frame.lineno})"
    return what
