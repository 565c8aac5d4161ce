"""Every format that users store, the one reader and writer of them, and the values that they share.

A checksum catches damage and edits. Anyone can recompute it, so readers trust nothing either.

A layout that needs the types of a higher package lies beside those types, since imports point down.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from blackjack.chips import Chips, simplest
from blackjack.errors import BlackjackError, InvalidValueError, quoted, whole_number
from blackjack.rules import RULE_TYPES, Rules, changed

MAX_SIZE = 1_000_000

# What Python raises when data is not of the form that its reader expects.
_WRONG_FORM = (ValueError, TypeError, IndexError, AttributeError, OverflowError, RecursionError)


class NewerVersionError(InvalidValueError):
    """What a later release stored is not damaged, and must be left as it is."""


@dataclass(frozen=True, kw_only=True)
class Format:
    noun: str
    """What messages call it."""
    version: int
    label: str | None = None
    """What it says under "format", if anything."""
    sealed_under: str | None = None
    """The key of the content, beside its checksum. With none, the content is at the top level."""
    indent: int | None = None
    max_size: int = MAX_SIZE

    def write(self, content: dict[str, Any]) -> str:
        heading = ({"format": self.label} if self.label else {}) | {"version": self.version}
        if self.sealed_under:
            content = {"checksum": _checksum(content), self.sealed_under: content}
        return json.dumps(heading | content, indent=self.indent)

    def read(self, text: str | bytes) -> tuple[dict[str, Any], int]:
        """The content, and the version that it was written in."""
        try:
            document = self._parse(text)
            version = self.checked_version(document.get("version"))
            return self._unseal(document, self.sealed_under), version
        except RecursionError:
            raise InvalidValueError(f"this is not a {self.noun}: it is nested too deeply") from None

    def checked_version(self, given: object) -> int:
        version = whole_number(f"the {self.noun}'s version", given, 1)
        if version > self.version:
            raise NewerVersionError(
                f"the {self.noun} has format version {version}, which is newer than this "
                f"release's version {self.version}: upgrade blackjack-engine to open it"
            )
        return version

    @contextmanager
    def refusing_damage(self, part: str = "") -> Iterator[None]:
        """Turn whatever goes wrong in reading the content, or this member of it, into our words."""
        try:
            yield
        except BlackjackError as error:
            cause = str(error)
        except KeyError as error:
            cause = f"{quoted(error.args[0])} is missing"
        except _WRONG_FORM:
            cause = f"{quoted(part) if part else 'a part of it'} is not of the right form"
        else:
            return
        raise InvalidValueError(f"the {self.noun} is damaged: {cause}")

    def _parse(self, text: str | bytes) -> dict[str, Any]:
        noun = self.noun
        if not isinstance(text, str | bytes):
            raise InvalidValueError(f"a {noun} is JSON text, not {quoted(text)}")
        if len(text) > self.max_size:
            raise InvalidValueError(
                f"the {noun} is too large: the limit is {self.max_size // 10**6} MB"
            )
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text
        try:
            document = json.loads(text, object_pairs_hook=self._without_repeats)
        except InvalidValueError:
            raise
        except ValueError as error:
            raise InvalidValueError(f"the {noun} is truncated or not JSON{_place(error)}") from None
        if not isinstance(document, dict) or (self.label and document.get("format") != self.label):
            lack = f'"format": "{self.label}"' if self.label else 'a "version"'
            raise InvalidValueError(f"this is not a {noun}: it lacks {lack}")
        return document

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
            raise InvalidValueError(f"the {self.noun} gives {quoted(name)} twice")
        return members

    def _unseal(self, document: dict[str, Any], key: str | None) -> dict[str, Any]:
        if key is None:
            return document
        content = document.get(key)
        if not isinstance(content, dict) or document.get("checksum") != _checksum(content):
            raise InvalidValueError(
                f"the {self.noun} was edited or damaged: its checksum does not match"
            )
        return content


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InvalidValueError(otherwise)


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _place(error: ValueError) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return ""
    # A record is one line of a log, where JSON's own "line 1" would mislead.
    return f", at {f'line {error.lineno}, ' if error.lineno > 1 else ''}column {error.colno}"


# storage.saved_game
SAVED_GAME = Format(noun="saved game", version=2, label="blackjack-table", sealed_under="game")

# storage.round_record. A log, in storage.round_log, has one on each line.
ROUND_RECORD = Format(noun="record", version=1, label="blackjack-round", sealed_under="round")

# storage.session_database. It is SQLite, and keeps the version as its `user_version`.
SESSION_DATABASE = Format(noun="file of tables", version=1)

# storage.site_folder
EXPORT_LIST = Format(noun="list of exported files", version=1, indent=1)

# analysis.counting.plans. People edit a plan, so only its figures go by a checksum.
PLAN = Format(
    noun="saved plan", version=2, label="blackjack plan", indent=2, max_size=10 * MAX_SIZE
)

# course.scheme. It is TOML, which teachers write.
MARKING_SCHEME = Format(noun="scheme", version=1)

# course.last_written
LAST_WRITTEN = Format(
    noun="record of what was written", version=1, label="blackjack-grade", max_size=50 * MAX_SIZE
)

# course.release_tokens. Gradescope keeps it, in a result's `extra_data`.
SPENT_TOKENS = Format(noun="record of release tokens", version=1)

# ui.coach.progress
PROGRESS = Format(noun="progress", version=2, label="blackjack-progress", sealed_under="progress")

# ui.web.coach_memory. The browser keeps it beside the progress.
COACH_MEMORY = Format(noun="coach's memory", version=1, sealed_under="memory")

# ui.web.session. It holds a saved game for each of one browser's tables.
SESSION = Format(noun="stored data", version=2, max_size=100 * MAX_SIZE)


def stored_chips(text: str, *, may_be_negative: bool = False) -> Chips:
    # Fraction would also read "1e999999999", and take minutes over it.
    is_plain = re.fullmatch(r"-?\d{1,1000}(/[1-9]\d{0,999})?", text, re.ASCII)
    require(is_plain, f"{quoted(text)} is not an amount of chips")
    amount = simplest(Fraction(text))
    require(may_be_negative or amount >= 0, "an amount of chips is negative")
    return amount


def rules_to_store(rules: Rules) -> dict[str, Any]:
    """Every rule by its name."""
    in_dict = [name for name in getattr(rules, "__dict__", ()) if not hasattr(type(rules), name)]
    held = dict.fromkeys([*(field.name for field in fields(rules)), *in_dict])
    if added := [name for name in held if name not in RULE_TYPES]:
        raise InvalidValueError(
            f"cannot store rules of the class {type(rules).__name__}: "
            f"it adds {', '.join(added)} to Rules, and that would be lost"
        )
    return rules.as_dict()


def changed_rules_to_store(rules: Rules) -> dict[str, Any]:
    """Only the rules that `stored_rules` must be told."""
    plain = rules_to_store(rules)
    return {name: plain[name] for name in changed(rules)}


def stored_rules(named: dict[str, Any]) -> Rules:
    """A rule that is not named has its default. So no default of `Rules` may ever change."""
    return Rules(**named)


def named_rules(rules: Rules) -> dict[str, object]:
    """For people to read: a game that has no name is described in its place."""
    return rules_to_store(rules) | {"name": str(rules)}
