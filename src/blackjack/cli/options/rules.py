"""The options that choose rules, and how rules are read from them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from blackjack.cli.console import warn
from blackjack.errors import InvalidValueError, unknown
from blackjack.rule_text import dashed, read_change, read_rules_file
from blackjack.rules import PRESETS, RULE_TYPES, Rules

RulesOption = Annotated[
    str | None,
    typer.Option("--rules", metavar="NAME|FILE.toml", help="A preset (see `rules`), or a file."),
]
DecksOption = Annotated[int | None, typer.Option("--decks", metavar="N", help="Number of decks.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="FIELD=VALUE", help="Change one rule. May be repeated."),
]

_LISTS = {"side_bets": "side_bets=21+3;buster", "bonuses": "bonuses=7-7-7=3;6-7-8=2"}


def read_rules(
    source: str | None, decks: int | None, settings: list[str] | None, default: str | Rules
) -> Rules:
    """Start from a preset or a file, then apply `--decks`, then each `--set` in order."""
    base = default if source is None else source
    preset, changes = ("casino", base.as_dict()) if isinstance(base, Rules) else _read_source(base)
    typed = [*([] if decks is None else [("decks", decks)]), *_changes(settings or ())]
    changes.update(_last_of_each(typed))
    rules = Rules.preset(preset, **changes)
    if rules.bonuses and Rules.preset(preset).bonuses.keys() - rules.bonuses.keys():
        warn(f"these bonuses take the place of {preset}'s own: to keep those, list them too")
    return rules


def read_penetration(text: str) -> float:
    return Rules(penetration=read_change(f"penetration={text}", RULE_TYPES)[1]).penetration


def _changes(texts: Sequence[str]) -> list[tuple[str, Any]]:
    return [read_change(text, RULE_TYPES) for text in texts]


def _last_of_each(settings: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    for field, times in Counter(field for field, _ in settings).items():
        if times > 1 and field in _LISTS:
            raise InvalidValueError(
                f'{field} is given {times} times: list them all at once, as in "{_LISTS[field]}"'
            )
        if times > 1:
            warn(f"the rule {field} is given {times} times, and only the last is used")
    return dict(settings)


def is_a_file(source: str) -> bool:
    """Or else a preset, or rules as they are printed: "casino with decks=2"."""
    name, has_changes, settings = source.partition(" with ")
    return not (dashed(name) in PRESETS and ("=" in settings or not has_changes))


def _read_source(source: str) -> tuple[str, dict[str, Any]]:
    if not is_a_file(source):
        name, _, settings = source.partition(" with ")
        return dashed(name), _last_of_each(_changes(settings.split(",") if settings else ()))
    path = Path(source)
    if not (path.suffix or path.name != source or source.startswith(".")):
        raise unknown("preset", source, PRESETS)
    return read_rules_file(path, RULE_TYPES)
