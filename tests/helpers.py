"""What several test folders share: stacked tables, random rules and a way to run the command."""

import io
import random
import subprocess
import sys
from contextlib import chdir, contextmanager
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from unittest import mock
from warnings import catch_warnings

import pytest
from hypothesis import strategies as st

from blackjack import Rules, SideBet, Table, parse_cards
from blackjack.cli import main

ROOT = Path(__file__).parent.parent


def play(cards, *actions, rules=None, chips=200, bets=(10,), **changes):
    """Stack the cards, deal, take the actions, and return the table."""
    table = Table(rules or Rules.preset("casino", **changes), random.Random(0), chips)
    table.stack(parse_cards(cards))
    table.deal(*bets)
    for action in actions:
        table.act(action)
    return table


def run(*arguments, keys="", cwd=None):
    """Run the command in this process, which spares each test the imports and loading kernels."""
    if any(str(each).startswith("--engine") for each in arguments):
        return run_apart(*arguments, keys=keys, cwd=cwd)
    stdin, stdout, stderr = (
        io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8") for text in (keys, "", "")
    )
    streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
    command = ["blackjack", *map(str, arguments)]
    with chdir(cwd or "."), mock.patch.multiple(sys, argv=command, **streams), catch_warnings():
        with pytest.raises(SystemExit) as ending:
            main()
        if isinstance(status := ending.value.code or 0, str):
            status, _ = 1, print(status, file=stderr)
    for stream in (stdout, stderr):
        stream.seek(0)
    return subprocess.CompletedProcess(command, status, stdout.read(), stderr.read())


def run_apart(*arguments, keys="", cwd=None):
    """Run it in a process of its own, as a command that imports a user's engine must be."""
    command = [sys.executable, "-m", "blackjack", *map(str, arguments)]
    return subprocess.run(command, input=keys, cwd=cwd, capture_output=True, encoding="utf-8")


@contextmanager
def virtual_screen():
    """Its name, for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


def assert_refused(result, *words):
    assert result.returncode == 1, result.stderr
    assert result.stderr.startswith("error: ")
    assert result.stderr.count("\n") == 1
    for word in words:
        assert word in result.stderr


# Rules that are not yes or no. A new one without values here fails every test of random rules.
RULE_VALUES = {
    "name": [None, None, "Lucky <7>, $5 & [up] with $"],
    "penetration": [0.75, 1, 0, 0.3, 2 / 3],
    "deal_order": ["casino", "hole-first", "dealer-first"],
    "dealer_stands_on": [17, 16, 18, 12, 21],
    "blackjack_payout": [Fraction(3, 2), Fraction(6, 5), Fraction(7, 3), None],
    "double": ["any", "any", "9-11", "11-11", "8-16", "never"],
    "max_hands": [4, 3, 2, 1],
    "max_cards": [None, None, 3, 5, 7],
    "charlie": [None, None, 3, 4, 5],
    "min_bet": [1, 1, 2],
    "max_bet": [None, None, 8],
    "side_bets": [
        [],
        ["lucky-ladies", "buster"],
        ["21+3", SideBet("any 20", "hand", {"20 against-blackjack": 9, "pair": "7:3"})],
        [SideBet("match", "hand+up", {"1-suited-match": 9, "1-match": 4, "under-13 aces-low": 1})],
    ],
    "bonuses": [
        {},
        {},
        {"5-card 21": 2, "4-card": "3:2", "20": "6:5", "2-3-4": 4, "A-A-8": 3},
        {"over-19 3-card": 2, "under-12 aces-low": "3:2"},
        {"6-7-8": "3:2", "6-7-8 suited": 2, "7-7-7 hearts": 9, "blackjack coloured": 2},
    ],
    "free_double": ["never", "never", "9-11", "10-13", "any"],
    "ties": ["push", "push", "lose", "win"],
    "blackjack_ties": ["push", "lose", "win"],
}
BONUSES_WITHOUT_SUITS = RULE_VALUES["bonuses"][:-1]
BET_SIZES = ("min_bet", "max_bet", "whole_chips")
"""The rules that make the size of a bet matter, which it never does to the analysis."""


NOT_OBSERVED = ("double_rescue", "free_split", "hole_card_up")
OBSERVED_BONUSES = [{}, {"5-card 21": 2, "7-7-7": 3, "under-12 aces-low": "3:2", "blackjack": 2}]
"""What the environments leave out, and the bonuses that they take."""


@st.composite
def any_rules(draw, decks=(1, 2, 6), without=(), **other_values):
    """Every field of `Rules` is drawn, so that a new rule cannot escape the tests."""
    values = RULE_VALUES | {"decks": decks} | other_values
    chosen = {
        field.name: draw(
            st.booleans() if field.type is bool else st.sampled_from(values[field.name])
        )
        for field in fields(Rules)
        if field.name not in without
    }
    chosen["dealer_peeks"] &= chosen["blackjack_payout"] is not None
    if chosen.get("hole_card_up"):
        chosen["surrender_against_ace"] = True
    if chosen["dealer_peeks"]:
        chosen["dealer_blackjack_is_21"] = False
    return Rules(**chosen)
