"""Rules as people type them, in a file or on a command line, and as they are written back.

This finds what the text means. `Rules` decides whether that is a value which the rule can take.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from types import NoneType
from typing import Any, get_args

from blackjack.chips import format_odds
from blackjack.errors import InvalidValueError, quoted
from blackjack.paytables import Paytable
from blackjack.plumbing.files import read_settings

RuleTypes = Mapping[str, object]
"""The type of each rule, by its name."""

_DECIMAL = r"(?:\d{0,9}\.\d{1,24}|\d{1,9})"
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_rules_file(path: Path, types: RuleTypes) -> tuple[str, dict[str, Any]]:
    """The preset, and the changes at the top of the file or under a [rules] heading."""
    changes: dict[str, Any] = {}
    for heading, entry in read_settings(path, example='decks = 2 and double = "9-11"').items():
        is_heading = isinstance(entry, dict) and heading.lower() == "rules"
        for key, value in (entry if is_heading else {heading: entry}).items():
            if (name := _rule_name(key)) in changes:
                raise InvalidValueError(f"{path} sets {name} twice")
            _refuse_misplaced(name, value, path, types)
            changes[name] = _value(name, value, types) if isinstance(value, str) else value
    return dashed(str(changes.pop("preset", "casino"))), changes


def read_change(text: str, types: RuleTypes) -> tuple[str, Any]:
    """The rule and the value in text such as "decks=2"."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InvalidValueError(f"a change of rule is FIELD=VALUE, not {quoted(text)}")
    return _rule_name(key), _value(_rule_name(key), value, types)


def dashed(text: str) -> str:
    """A name as typed, in the form of ours: "Atlantic City" is "atlantic-city"."""
    return re.sub(r"[_ ]", "-", text.strip().lower())


def format_rule(value: object) -> str:
    """A rule's value as a user would type it."""
    match value:
        case Fraction():
            return format_odds(value)
        case float():
            return _format_share(value)
        case Paytable():
            return str(value) or "none"
        case str():
            return value
        case tuple():
            return "; ".join(map(str, value)) or "none"
    return str(value).lower()


def _format_share(share: float) -> str:
    """The shortest text that reads back as this very number: 0.75, or else 2/3."""
    if float(decimal := f"{share:g}") == share:
        return decimal
    fraction = Fraction(share).limit_denominator()
    return str(fraction) if float(fraction) == share else repr(share)


def _refuse_misplaced(name: str, value: object, path: Path, types: RuleTypes) -> None:
    """In TOML, every line under a [heading] belongs to it."""
    if name == "side_bets" and isinstance(value, dict):
        raise InvalidValueError(
            f"{path}: begin each side bet with [[side_bets]], with two brackets"
        )
    for table in value if isinstance(value, list) else [value]:
        for key in table if isinstance(table, dict) else ():
            is_its_own = (name, key) == ("side_bets", "name")
            if _rule_name(key) in ("preset", *types) and not is_its_own:
                raise InvalidValueError(f"{path}: move {key} above the first [heading]")


def _rule_name(text: str) -> str:
    return re.sub(r"[- ]", "_", text.strip().lower())


def _value(field: str, text: str, types: RuleTypes) -> object:
    word, kind = text.strip().lower(), types.get(field)
    if field == "name":
        return None if text == "none" else text.strip()
    if field in ("side_bets", "bonuses"):
        read = _side_bets if field == "side_bets" else _paytable
        return None if word == "none" else read(text)
    if kind is bool:
        return _WORDS.get(word, word)
    if word == "none" and NoneType in get_args(kind):
        return None
    if re.fullmatch(r"-?\d{1,18}", word):
        return int(word)
    if re.fullmatch(rf"{_DECIMAL}(e-\d{{1,3}})?", word):
        return float(word)
    if percentage := re.fullmatch(f"({_DECIMAL}) ?%", word):
        return Fraction(percentage[1]) / 100
    if (ratio := re.fullmatch(f"({_DECIMAL}) ?/ ?({_DECIMAL})", word)) and Fraction(ratio[2]):
        return Fraction(ratio[1]) / Fraction(ratio[2])
    return word


def _side_bets(text: str) -> list[object]:
    """As they are printed: "21+3; sevens on hand+up (7-7-7=50; 21=3:2)"."""
    bets: list[object] = []
    for part in filter(str.strip, re.split(r"[;,](?![^()]*\))", text)):
        own = re.fullmatch(r"(.+) on (\S+) \((.*)\)", part.strip())
        if own:
            bets.append({"name": own[1], "on": own[2], "pays": _paytable(own[3])})
        else:
            bets.append(dashed(part.strip()))
    return bets


def _paytable(text: str) -> dict[str, str]:
    """As in "5-card 21=2; 7-7-7=3:2"."""
    odds: dict[str, str] = {}
    for part in filter(str.strip, re.split("[;,]", text)):
        line, equals, pay = map(str.strip, part.partition("="))
        if not equals:
            raise InvalidValueError(f"a line is LINE=ODDS, such as 7-7-7=3, not {quoted(line)}")
        if line in odds:
            raise InvalidValueError(f"the line {quoted(line)} is given twice")
        odds[line] = pay
    return odds
