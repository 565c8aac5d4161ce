"""The manual's table of which tool takes which rule, held to the tools themselves."""

import re
from dataclasses import fields
from random import Random

import pytest

from blackjack import InvalidValueError, Rules, Table
from blackjack.analysis import best_indexes, simulate, solve
from blackjack.analysis.supported_rules import check_observable, check_plannable
from blackjack.cli.options.rules import read_rules
from blackjack.envs import evaluate
from blackjack.ui.hints import value_table_of
from tests.helpers import ROOT, RULE_VALUES

TOOLS = {
    "A table": lambda rules: Table(rules, Random(0)).deal(5),
    "Solver, hints and coach": lambda rules: (solve(rules), value_table_of(rules)),
    "Simulator": lambda rules: simulate(rules, 10),
    "Planner": lambda rules: best_indexes(rules, keep=0),
    "Environments": lambda rules: evaluate(lambda seen, mask: mask.argmax(), rules),
}
SECTION = (ROOT / "docs/rules.md").read_text(encoding="utf-8").partition("## Which tool takes")[2]
HEADER, _, *ROWS, OTHERS = (
    line.strip("| ").split(" | ") for line in re.search(r"(\|.*\n)+", SECTION)[0].splitlines()
)


def example_in(cell):
    return re.findall("`(.*?)`", cell)[-1]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: example_in(row[0]))
def test_a_tool_takes_a_listed_rule_or_refuses_it_by_name(row):
    setting = example_in(row[0])
    rules = read_rules(None, None, [setting if "=" in setting else f"{setting}=yes"], "unc")
    for title, answer in zip(HEADER[1:], row[1:], strict=True):
        if answer == "yes":
            TOOLS[title](rules)
        else:
            with pytest.raises(InvalidValueError, match=re.escape([*rules.bonuses, setting][0])):
                TOOLS[title](rules)


def test_every_tool_takes_every_other_rule():
    assert (HEADER[1:], OTHERS) == (list(TOOLS), ["Every other rule", *["yes"] * len(TOOLS)])
    listed = {example_in(row[0]).partition("=")[0] for row in ROWS}
    for field in (field for field in fields(Rules) if field.name not in listed):
        for value in [True, False] if field.type is bool else RULE_VALUES.get(field.name, [1, 8]):
            rules = Rules(**{"dealer_peeks": False, field.name: value})
            check_plannable(rules)  # This and the next refuse whatever the solver does.
            check_observable(rules)
