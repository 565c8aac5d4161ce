"""Exact money. Nothing is ever rounded, so nothing is ever a float."""

import re
from fractions import Fraction
from typing import TypeAlias

from blackjack.errors import LARGEST_NUMBER, InvalidValueError, quoted, whole_number

Chips: TypeAlias = int | Fraction
"""An exact amount of money: an `int`, or a `Fraction` where it is not whole."""
Odds: TypeAlias = Fraction | float | str
"""What a win pays for each chip, as in `3`, `1.5` or `"3:2"`."""

_LARGEST_ODDS = 1_000_000


def simplest(amount: Chips) -> Chips:
    """The same amount, as an int if it is whole."""
    return amount if type(amount) is int or amount.denominator > 1 else amount.numerator


def divided(amount: Chips, parts: int) -> Chips:
    """The exact quotient, as an int if it is whole."""
    return simplest(Fraction(amount, parts))


def checked_chips(amount: object) -> Chips:
    """Return the amount if an account can hold it."""
    if isinstance(amount, float):
        raise InvalidValueError(f"chips are exact: give an int or a Fraction, not {amount}")
    if not isinstance(amount, Fraction):
        return whole_number("chips", amount, 0)
    if max(abs(amount.numerator), amount.denominator) > LARGEST_NUMBER:
        raise InvalidValueError("chips must be a fraction of numbers of at most 100 digits")
    if amount < 0:
        raise InvalidValueError(f"chips cannot be negative, as {format_chips(amount)} is")
    return simplest(amount)


def format_chips(amount: Chips) -> str:
    """Write an amount exactly: as a decimal where one ends, and otherwise with a fraction.

    >>> format_chips(Fraction(415, 2)), format_chips(Fraction(-7, 3))
    ('207.5', '-2 1/3')
    """
    if not isinstance(amount, int | Fraction):
        raise InvalidValueError(f"chips are an int or a Fraction, not {quoted(amount)}")
    sign = "-" if amount < 0 else ""
    whole, part = divmod(abs(Fraction(amount)), 1)
    if not part:
        return f"{sign}{whole}"
    places = part.denominator.bit_length()
    digits = part * 10**places
    if digits.denominator == 1:
        return f"{sign}{whole}.{int(digits):0{places}}".rstrip("0")
    return f"{sign}{whole} {part}" if whole else f"{sign}{part}"


def read_odds(name: str, value: object, otherwise: str = "") -> Fraction:
    """What a win pays for each chip. `otherwise` is for the message: what else would do."""
    odds = Fraction(0)
    if isinstance(value, int | Fraction) and type(value) is not bool:
        odds = Fraction(value)
    elif isinstance(value, str | float):
        # A float is read through its text, so that 1.2 is exactly 6/5.
        terms = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?)(?: *[:/] *([1-9]\d{0,8}))?", str(value))
        if terms:
            odds = Fraction(terms[1]) / int(terms[2] or 1)
    if odds > 0 and max(odds.as_integer_ratio()) <= _LARGEST_ODDS:
        return odds
    raise InvalidValueError(
        f"{name} must be {otherwise}a ratio of numbers from 1 to a million "
        f"such as 3:2, 3/2 or 1.5, not {quoted(value)}"
    )


def format_odds(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}"
