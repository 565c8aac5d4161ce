"""`blackjack rules`."""

from typing import Annotated

import typer

from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.errors import InvalidValueError
from blackjack.rule_text import format_rule
from blackjack.rules import PRESETS, RULE_TYPES
from blackjack.ui.text.rules import PRESET_TITLES, explain


def rules(
    name: Annotated[str | None, typer.Argument(help="A preset or a TOML file to explain.")] = None,
    source: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
) -> None:
    """List the presets, or explain one set of rules in plain words."""
    if name is not None and source is not None:
        raise InvalidValueError("name the rules once: with --rules or without it")
    if name is None and source is None and decks is None and not settings:
        for preset in PRESETS:
            print(f"{preset:<17}{PRESET_TITLES[preset]}")
        print("\n`blackjack rules NAME` explains one.")
        return
    chosen = read_rules(source if name is None else name, decks, settings, default="casino")
    print(f"Rules: {chosen}\n")
    for sentence in explain(chosen):
        print(f"- {sentence}")
    print("\nThe same as fields, for --set:")
    for field in RULE_TYPES:
        print(f"  {field}={format_rule(getattr(chosen, field))}")
