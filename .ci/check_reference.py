"""Hold the library to a folder of outside data: shuffles, rounds, exact values and charts."""

import csv
import sys
import tomllib
from pathlib import Path

from blackjack import InvalidValueError, JavaRandom, Rules, Table, parse_cards
from blackjack.analysis import ILLUSTRIOUS_18, Chart, effects_of_removal, solve
from blackjack.analysis.counting.index_lists import read_indexes
from blackjack.cli.options.rules import read_rules

TOLERANCE = 1e-8


def rows(path):
    return csv.DictReader(path.read_text(encoding="utf-8").splitlines())


def shuffles(data):
    for row in rows(data / "reference/java-shuffles.csv"):
        rng = JavaRandom(int(row["seed"]))
        for _ in range(int(row["shuffle"])):
            rng.shuffle(items := list(range(int(row["items"]))))
        yield row, " ".join(map(str, items[:12])) == row["first_twelve"]


def rounds(data):
    for case in tomllib.loads((data / "reference/rounds.toml").read_text(encoding="utf-8"))[
        "round"
    ]:
        table = Table(Rules(**case.get("rules", {})), chips=(chips := case.get("chips", 200)))
        table.stack(parse_cards(case["cards"]))
        table.deal(10)
        for action in case["actions"]:
            table.act(action)
        actual = table.view().seats[0].chips - chips, list(table.legal_actions)
        yield case, actual == (case["net"], case.get("legal", []))


def returns(data, name="returns", **fixed):
    for row in rows(data / f"reference/{name}.csv"):
        expected, removed = float(row.pop("expected_return")), row.pop("removed", "")
        settings = [f"{rule}={value}" for rule, value in (row | fixed).items()]
        solution = solve(read_rules(None, None, settings, "casino"), removed=removed)
        yield (row, removed), abs(solution.expected_return - expected) < TOLERANCE


def house_rules(data):
    return returns(data, "house-rules")


def removals(data):
    yield from returns(data, "removal", insurance=False)
    table = rows(data / "reference/removal.csv")
    known = {row["removed"]: float(row["expected_return"]) for row in table if row["decks"] == "6"}
    for card, effect in effects_of_removal(Rules(insurance=False)).items():
        yield card, abs(effect - (known[card] - known[""])) < TOLERANCE


def hands(data):
    for name, rules in (
        ("casino", Rules()),
        ("one-deck-h17", Rules(decks=1, dealer_hits_soft=True)),
    ):
        solution = solve(rules)
        for row in rows(data / f"reference/hands-{name}.csv"):
            values = solution.action_values(f"{row['first']} {row['second']}", row["up"])
            actions = [action for action in ("stand", "hit", "double", "split") if row[action]]
            yield (
                row,
                all(abs(values[action] - float(row[action])) < TOLERANCE for action in actions),
            )


def charts(data):
    best = solve(Rules(surrender=True)).chart
    for path in sorted([*data.glob("charts/*"), *data.glob("files/charts/*")]):
        yield path.name, Chart.read(path) == best


def index_lists(data):
    plays = "insure, stand 16 v T, stand 12 v 3, stand 13 v 2, double 11 v A, split TT v 6"
    expected = {play: ILLUSTRIOUS_18[play] for play in plays.split(", ")}
    for path in sorted(data.glob("files/indexes/*")):
        yield path.name, read_indexes(path) == expected


def refusals(data):
    for path in sorted(data.glob("files/refused/*")):
        try:
            Chart.read(path)
        except InvalidValueError as error:
            yield path.name, "A layout that works" in str(error)
        else:
            yield path.name, False


if __name__ == "__main__":
    for check in (
        shuffles,
        rounds,
        returns,
        house_rules,
        removals,
        hands,
        charts,
        index_lists,
        refusals,
    ):
        results = list(check(Path(sys.argv[1])))
        wrong = [case for case, is_right in results if not is_right]
        print(f"{check.__name__}: {len(results) - len(wrong)} of {len(results)} agree")
        if wrong or not results:
            sys.exit(f"These do not: {wrong[:5]}")
