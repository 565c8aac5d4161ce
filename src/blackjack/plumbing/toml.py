"""TOML from users' files, with an error that shows what a line should look like."""

import re
import tomllib
from pathlib import Path
from typing import Any

from blackjack.errors import InvalidValueError

MAX_KEY_PARTS = 16

# Python's reader takes memory in proportion to the square of the number of a key's parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_KEY_PARTS}}}")


def parse_toml(text: str, path: Path, example: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise InvalidValueError(
            f"{path} is nested too deeply: a dotted key may have {MAX_KEY_PARTS} parts at most"
        )
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InvalidValueError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise InvalidValueError(
            f"{path} is not valid TOML: {error}. Write lines like {example}"
        ) from None
