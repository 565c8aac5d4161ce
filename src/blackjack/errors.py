"""What a refused call raises. A refused call changes nothing."""

import difflib
import re
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Integral

LARGEST_NUMBER = 10**100
_LONGEST_NAME = 60


class BlackjackError(Exception):
    """The base of every error that this library raises on purpose."""


class IllegalActionError(BlackjackError):
    """The call is not allowed just now. The message says what is."""


class InsufficientChipsError(BlackjackError):
    """The account does not cover the bet. `seat` is the one that is short."""

    def __init__(self, *args: object, seat: int = 0) -> None:
        super().__init__(*args)
        self.seat = seat


class InvalidValueError(BlackjackError, ValueError):
    """A bet, rule, card or file is malformed. The message names it. It is a `ValueError` too."""


def quoted(value: object) -> str:
    """A repr that is short enough for a message, whatever the caller passed."""
    return _ShortRepr().repr(value)


class _ShortRepr(reprlib.Repr):
    def repr_int(self, number: int, level: int) -> str:
        # Python refuses to write out an int of some thousands of digits.
        if abs(number) > LARGEST_NUMBER:
            return "a number of over 100 digits"
        return super().repr_int(number, level)


def whole_number(name: str, value: object, least: int, most: int = LARGEST_NUMBER) -> int:
    """Return the value as an int. `True`, `2.0` and `"2"` are refused."""
    if type(value) is not int and not isinstance(value, bool) and isinstance(value, Integral):
        value = int(value)
    if type(value) is int and least <= value <= most:
        return value
    span = f"from {least:,}" if most == LARGEST_NUMBER else f"from {least:,} to {most:,}"
    raise InvalidValueError(f"{name} must be a whole number {span}, not {quoted(value)}")


def checked_name(what: str, name: object) -> str:
    is_text = isinstance(name, str) and name.isprintable() and name == name.strip() != ""
    if not is_text or len(str(name)) > _LONGEST_NAME:
        raise InvalidValueError(
            f"{what} is one line of at most {_LONGEST_NAME} printable characters, "
            f"with no space at either end, not {quoted(name)}"
        )
    return str(name)


def unknown(kind: str, name: object, known: Collection[str]) -> InvalidValueError:
    """The error for a name: it suggests one that this is a misspelling of, or lists them all."""
    nearest = difflib.get_close_matches(name.lower(), known) if isinstance(name, str) else []
    meant = [each for each in nearest if _is_misspelt(str(name), each)]
    advice = f"did you mean {meant[0]}?" if meant else f"choose from {', '.join(known)}"
    return InvalidValueError(f"unknown {kind} {quoted(name)}: {advice}")


def _is_misspelt(typed: str, known: str) -> bool:
    """A name with a word of its own means something else: min_cards is not max_cards."""
    words, known_words = (re.split("[-_ ]", each.lower()) for each in (typed, known))
    if any(f"{prefix}{word}" in words for prefix in ("re", "un", "no") for word in known_words):
        return False
    if difflib.get_close_matches("".join(words), ["".join(known_words)], cutoff=0.85):
        return True
    return all(
        sorted(word) in map(sorted, known_words)
        or difflib.get_close_matches(word, known_words, cutoff=0.7)
        for word in words
    )


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    try:
        yield
    except InvalidValueError as error:
        raise InvalidValueError(f"{place}: {error}") from None
