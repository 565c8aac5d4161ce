"""`blackjack advise`."""

import json
from typing import Annotated

import typer

from blackjack.cli.options.common import JsonOption
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.plumbing.extras import require_extra
from blackjack.storage.values import named_rules
from blackjack.ui.text.rules import heading


def advise(
    hand: Annotated[list[str], typer.Argument(help='Your cards, such as "T 6" or "AS 7h".')],
    up: Annotated[str, typer.Option(metavar="CARD", help="The dealer's up card.")],
    seen: Annotated[str, typer.Option(metavar="CARDS", help="Other cards out of the shoe.")] = "",
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the actions for one hand by exact value. The rules are casino by default."""
    require_extra("analysis")
    from blackjack.analysis.solver.advice import values_of_hand

    chosen = read_rules(rules, decks, settings, default="casino")
    values, is_exact = values_of_hand(chosen, " ".join(hand), up, seen)
    if as_json:
        print(
            json.dumps(
                {"version": 1, "rules": named_rules(chosen), "exact": is_exact, "values": values},
                indent=2,
            )
        )
        return
    given = ", given that the dealer has no blackjack" if chosen.dealer_peeks else ""
    print(f"{heading(chosen)}\nExpected return per unit bet{given}:")
    for rank, (action, value) in enumerate(values.items()):
        print(f"  {action:<10}{value:+.6f}{'  best' if rank == 0 else ''}")
    if not is_exact:
        print("The shoe may run out, so some of these values are approximate.")
