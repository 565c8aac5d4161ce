"""A warning for whoever offers a game that the house would lose."""

from collections.abc import Mapping

from blackjack.analysis.side_bets import SideBetOdds
from blackjack.cli.console import warn


def warn_of_a_players_edge(main_return: float, side_bets: Mapping[str, SideBetOdds]) -> None:
    if main_return > 0:
        warn("this game favours the player")
    for name, odds in side_bets.items():
        if odds.expected_return > 0:
            warn(f"the side bet {name} favours the player")
