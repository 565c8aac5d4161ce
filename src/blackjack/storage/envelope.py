"""What saves and records share: JSON with a format, a version and a checksum.

The checksum catches damage and edits. Anyone can recompute it, so readers trust nothing either.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from blackjack.core.chips import Chips, simplest
from blackjack.errors import BlackjackError, InvalidValueError, quoted, whole_number

MAX_SIZE = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Envelope:
    format: str
    version: int
    key: str
    """Where the content goes."""
    noun: str
    """What messages call it."""

    def seal(self, content: dict[str, Any]) -> str:
        label = {"format": self.format, "version": self.version, "checksum": _checksum(content)}
        return json.dumps(label | {self.key: content})

    def unseal(self, text: str | bytes) -> tuple[dict[str, Any], int]:
        """The content, and the version that it was written in."""
        noun = self.noun
        if not isinstance(text, str | bytes):
            raise InvalidValueError(f"a {noun} is JSON text, not {quoted(text)}")
        if len(text) > MAX_SIZE:
            raise InvalidValueError(f"the {noun} is too large: the limit is 1 MB")
        try:
            sealed = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
            content = sealed.get(self.key) if isinstance(sealed, dict) else None
            checksum = _checksum(content)
        except RecursionError:
            raise InvalidValueError(f"this is not a {noun}: it is nested too deeply") from None
        except ValueError as error:
            # A record is one line of a log, where JSON's own "line 1" would mislead.
            cause = str(error).replace("line 1 column", "column")
            raise InvalidValueError(f"the {noun} is truncated or not JSON: {cause}") from None
        if not isinstance(sealed, dict) or sealed.get("format") != self.format:
            raise InvalidValueError(f'this is not a {noun}: it lacks "format": "{self.format}"')
        version = whole_number(f"the {noun}'s version", sealed.get("version"), 1)
        if version > self.version:
            raise InvalidValueError(
                f"the {noun} has format version {version}, which is newer than this "
                f"release's {self.version}: upgrade blackjack-engine to open it"
            )
        if sealed.get("checksum") != checksum or not isinstance(content, dict):
            raise InvalidValueError(
                f"the {noun} was edited or damaged: its checksum does not match"
            )
        return content, version

    @contextmanager
    def refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except KeyError as error:
            raise InvalidValueError(f"the {self.noun} is damaged: {error} is missing") from None
        except (BlackjackError, ValueError, TypeError, IndexError, OverflowError) as error:
            raise InvalidValueError(f"the {self.noun} is damaged: {error}") from None


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def stored_chips(text: str, *, may_be_negative: bool = False) -> Chips:
    # Fraction would also read "1e999999999", and take minutes over it.
    is_plain = re.fullmatch(r"-?\d{1,1000}(/[1-9]\d{0,999})?", text, re.ASCII)
    require(is_plain, f"{quoted(text)} is not an amount of chips")
    amount = simplest(Fraction(text))
    require(may_be_negative or amount >= 0, "an amount of chips is negative")
    return amount


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
