"""`blackjack solve` and `advise`, which ask the solver."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from blackjack import analysis
from blackjack.analysis.chart.strategy import as_rows
from blackjack.analysis.exact_bets import bet_step
from blackjack.cli.console import warn_of_a_players_edge
from blackjack.cli.options.common import ForceOption, JsonOption, outputs_option
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.plumbing.extras import require_extra
from blackjack.plumbing.files import check_destination, write_atomically
from blackjack.storage.formats import named_rules
from blackjack.ui.reports import solution as chart_report
from blackjack.ui.reports.solution import side_bet_report
from blackjack.ui.text.rules import heading, rounding_note


def solve(
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    outputs: Annotated[list[Path] | None, outputs_option("Write a .csv, .json or .html.")] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print the exact house edge and the strategy chart. The rules are casino by default."""
    chosen = read_rules(rules, decks, settings, default="casino")
    for path in outputs or ():
        check_destination(path, ".csv", ".json", ".html", may_exist=force)
    side_bets = {bet.name: analysis.side_bet_odds(chosen, bet) for bet in chosen.side_bets}
    solution = analysis.solve(chosen)
    chart_return = solution.chart_return()
    edge = (
        f"House edge: {-solution.expected_return:.4%} with best play, "
        f"{-chart_return:.4%} by this chart."
    )
    if solution.expected_return > 0:
        edge += " Below zero, the edge is the player's."
    edge = f"{edge} {rounding_note(chosen, insures=False)}".strip()
    reports = [side_bet_report(chosen, bet, side_bets[bet.name]) for bet in chosen.side_bets]
    document = {
        "version": 1,
        "rules": named_rules(chosen),
        "expected_return": solution.expected_return,
        "house_edge": -solution.expected_return,
        "chart_return": chart_return,
        "bet_step": bet_step(chosen, insures=False),
        "chart": as_rows(solution.chart),
        "side_bets": {name: vars(odds) for name, odds in side_bets.items()},
    }
    texts = {
        ".csv": solution.chart.to_csv(),
        ".json": json.dumps(document, indent=2) + "\n",
        ".html": chart_report.as_page(solution.chart, chosen, edge, reports),
    }
    for path in outputs or ():
        write_atomically(path, texts[path.suffix.lower()])
    warn_of_a_players_edge(solution.expected_return, side_bets)
    if as_json:
        print(texts[".json"], end="")
        return
    print("\n\n".join([f"Rules: {chosen}\n{edge}", *reports]), end="\n\n")
    Console(highlight=False).print(chart_report.for_terminal(solution.chart))
    for path in outputs or ():
        print(f"Wrote {path}")


def advise(
    hand: Annotated[list[str], typer.Argument(help='Your cards, such as "T 6" or "AS 7h".')],
    up: Annotated[str, typer.Option(metavar="CARDS", help="What the dealer shows.")],
    seen: Annotated[str, typer.Option(metavar="CARDS", help="Other cards out of the shoe.")] = "",
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the actions for one hand by exact value. The rules are casino by default."""
    require_extra("solver")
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
    has_peeked = chosen.dealer_peeks and not chosen.hole_card_up
    given = ", given that the dealer has no blackjack" if has_peeked else ""
    print(f"{heading(chosen)}\nExpected return per unit bet{given}:")
    for rank, (action, value) in enumerate(values.items()):
        print(f"  {action:<10}{value:+.6f}{'  best' if rank == 0 else ''}")
    if not is_exact:
        print("The shoe may run out, so some of these values are approximate.")
