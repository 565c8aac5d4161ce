"""Options that several subjects share, and numbers as people type them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any

import typer

from blackjack.errors import InvalidValueError, quoted, whole_number

_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?: \d{3})+)"
_LIKE_THOUSANDS = r"[1-9]\d{0,2}\.\d{3}"
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_LARGEST_BARE_RISK = 0.2
CURRENCIES = "$€£¥"


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


SeedOption = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="The same seed deals the same cards.")
]


JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]


ForceOption = Annotated[bool, typer.Option("--force", help="Replace files that already exist.")]


WorkersOption = Annotated[int | None, option("N", "Threads; all cores by default.")]


def outputs_option(help: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=f"{help} May be repeated.")


def refuse_unused(what: str, options: Mapping[str, object]) -> None:
    for name in given(**options):
        raise InvalidValueError(f"{what} has no use for {name}: leave it out")


ChipsOption = Annotated[
    str | None, typer.Option(metavar="N", help="What each seat starts a new game with (200).")
]


def read_chips(text: str | None) -> int | None:
    return None if text is None else whole_number("--chips", read_rounds(text, "--chips"), 1)


def read_number(option: str, text: str, example: str = "a number, such as 2500 or 2.5k") -> Decimal:
    plain = re.sub(r"(?<=\d)_(?=\d)", "", text.strip().lower())
    parts = re.fullmatch(r"([-+]?)([\d.][\d., ]{0,40}?)(e[-+]?\d\d?)? ?([kmb]?)", plain)
    sign, digits, exponent, multiple = parts.groups("") if parts else ("",) * 4
    if re.fullmatch(rf"{_GROUPED}(\.\d+)?", digits) and not (exponent or multiple):
        digits = re.sub("[, ]", "", digits)
    elif parts and ("," in digits or (re.fullmatch(_LIKE_THOUSANDS, digits) and not exponent)):
        raise InvalidValueError(
            f"{option} cannot tell whether {quoted(text)} has decimals or thousands: "
            "write it like 2500 or 2.5"
        )
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", digits):
        raise InvalidValueError(f"{option} is {example}, not {quoted(text)}")
    return Decimal(sign + digits + exponent) * _MULTIPLES[multiple]


def read_rounds(text: str, option: str = "--rounds") -> int:
    example = "a whole number, such as 1e8 or 5M"
    number = read_number(option, text, example)
    if number != int(number):
        raise InvalidValueError(f"{option} is {example}, not {quoted(text)}")
    return int(number)


def read_amount(option: str, text: str) -> float:
    """Money, or anything else that is above 0."""
    amount = read_number(option, text.strip().strip(CURRENCIES))
    if amount <= 0:
        raise InvalidValueError(f"{option} is a number above 0, not {quoted(text)}")
    return float(amount)


def read_risk(text: str) -> float:
    risk = read_number("--risk", text.strip().removesuffix("%"), "a chance, such as 5%")
    if text.strip().endswith("%"):
        risk /= 100
    elif risk > _LARGEST_BARE_RISK:
        raise InvalidValueError(f"--risk {quoted(text)} is unclear: write a percentage, as in 5%")
    if not 0 < risk < 1:
        raise InvalidValueError(f"--risk is above 0% and below 100%, not {quoted(text)}")
    return float(risk)


def read_pairs(option: str, text: str, key: str, example: str) -> list[tuple[str, float]]:
    """Such as "2=2, 3=4", where each key fits a pattern."""
    pairs = []
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[=:]\s*", "=", text).strip(",; ")):
        if not (pair := re.fullmatch(rf"({key})=([-+]?[\d.]+)", part)):
            raise InvalidValueError(f"{option} takes {example}, and cannot use {quoted(part)}")
        pairs.append((pair[1], float(read_number(option, pair[2]))))
    return pairs
