"""Hold the library to a folder of outside data: shuffles, rounds, exact values and charts."""

import csv
import sys
import tomllib
import warnings
from pathlib import Path

from blackjack import InvalidValueError, JavaRandom, Rules, Table, parse_cards
from blackjack.analysis import ILLUSTRIOUS_18, Chart, effects_of_removal, side_bet_odds, solve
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


def cases(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))["round"]


def rounds(data, name="rounds"):
    for case in cases(data / f"reference/{name}.toml"):
        side_bets, chips = case.get("side_bets", {}), case.get("chips", 200)
        changes = case.get("rules", {}) | {"side_bets": list(side_bets)}
        table = Table(Rules.preset(case.get("preset", "casino"), **changes), chips=chips)
        table.stack(parse_cards(case["cards"]))
        table.deal(10, side_bets={0: side_bets})
        for action in case["actions"]:
            table.act(action)
        view = table.view()
        actual = view.seats[0].chips - chips, list(table.legal_actions), len(view.dealer.cards)
        expected = case["net"], case.get("legal", []), case.get("dealer_cards", actual[2])
        yield case, actual == expected


def variant_rounds(data):
    return rounds(data, "variant-rounds")


def tie_rounds(data):
    return rounds(data, "tie-rounds")


def rules_in(row):
    return read_rules(None, None, [f"{rule}={value}" for rule, value in row.items()], "casino")


def returns(data, name="returns", **fixed):
    for row in rows(data / f"reference/{name}.csv"):
        expected, removed = float(row.pop("expected_return")), row.pop("removed", "")
        tolerance = float(row.pop("tolerance", TOLERANCE))
        found = solve(rules_in(row | fixed), removed=removed).expected_return
        yield (row, removed, found), abs(found - expected) < tolerance


def variants(data):
    return returns(data, "variants")


def ties_and_exposure(data):
    return returns(data, "ties-and-exposure")


def side_bets(data):
    for row in rows(data / "reference/side-bets.csv"):
        name, removed, expected = map(row.pop, ("side_bet", "removed", "expected_return"))
        odds = side_bet_odds(rules_in(row | {"side_bets": name}), name, removed=removed)
        yield (name, row, odds), abs(odds.expected_return - float(expected)) < 1e-10


def paytable_words(data):
    for row in rows(data / "reference/paytable-words.csv"):
        on, pays, expected = map(row.pop, ("on", "pays", "expected_return"))
        odds = side_bet_odds(rules_in(row | {"side_bets": f"own on {on} ({pays})"}), "own")
        yield (pays, row, odds), abs(odds.expected_return - float(expected)) < 1e-10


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
    for folder in ("charts", "*files/charts", "*files/warned", "inputs/charts"):
        for path in sorted(data.glob(f"{folder}/*")):
            with warnings.catch_warnings(action="error"):
                chart = Chart.read(path)
            yield path.name, chart == best
    totals = {f"pair {card}": f"hard {2 * int(card)}" for card in "23456789"}
    totals |= {"pair T": "hard 20", "pair A": "soft 12"}
    unsplit = {
        (row, up): best[totals.get(row, row), up] for row in best.rows for up in range(1, 11)
    }
    yield "no-pairs.csv", Chart.read(data / "inputs/no-pairs.csv") == Chart(unsplit)


def index_lists(data):
    plays = "insure, stand 16 v T, stand 12 v 3, stand 13 v 2, double 11 v A, split TT v 6"
    expected = {play: ILLUSTRIOUS_18[play] for play in plays.split(", ")}
    for path in sorted(data.glob("*files/indexes/*")):
        yield path.name, read_indexes(path) == expected
    for path in sorted(data.glob("inputs/indexes/*")):
        yield path.name, read_indexes(path) == {"double 11 v A": -1}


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
        variant_rounds,
        tie_rounds,
        side_bets,
        paytable_words,
        variants,
        ties_and_exposure,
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
