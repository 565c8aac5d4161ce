import re

import pytest

from blackjack import InvalidValueError, Rules
from blackjack.analysis import Chart, solve
from blackjack.analysis.chart.cells import UP_CARDS
from tests.helpers import play

# Basic strategy for six decks with surrender, as it is usually printed.
PRINTED = """\
My chart (the dealer stands on soft 17)

Hard totals;2;3;4;5;6;7;8;9;10;A
8 or less;H;H;H;H;H;H;H;H;H;H
9;H;D;D;D;D;H;H;H;H;H
10;D;D;D;D;D;D;D;D;H;H
11;D;D;D;D;D;D;D;D;D;H
12;H;H;S;S;S;H;H;H;H;H
13-14;S;S;S;S;S;H;H;H;H;H
15;S;S;S;S;S;H;H;H;R;H
16;S;S;S;S;S;H;H;Rh;Rh;Rh
17+;S;S;S;S;S;S;S;S;S;S
Soft totals (with an ace)
A2-A3;H;H;H;D;D;H;H;H;H;H
15-16;H;H;D;D;D;H;H;H;H;H
A-6;H;D;D;D;D;H;H;H;H;H
A,7;S;Ds;Ds;Ds;Ds;S;S;H;H;H
19+;S;S;S;S;S;S;S;S;S;S
Pairs;2;3;4;5;6;7;8;9;10;A
2,2-3,3;Y;Y;Y;Y;Y;Y;N;N;N;N
4;N;N;N;Y;Y;N;N;N;N;N
5-5;N;N;N;N;N;N;N;N;N;N
66;P;P;P;P;P;H;H;H;H;H
7s;P;P;P;P;P;P;H;H;H;H
8,8;split/stand;P;P;P;P;P;P;P;P;P
pair 9;P;P;P;P;P;S;P;P;S;S
10,10;S;S;S;S;S;S;S;S;S;S
Aces;P;P;P;P;P;P;P;P;P;P

H;hit
S17;DAS;late surrender
"""
WORDS = {"H": "Hit", "S": "stand", "Ds": "double else stand", "Rh": "Surrender/Hit", "P": "SPLIT"}


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "chart.csv").write_bytes(text.encode())
        return Chart.read(tmp_path / "chart.csv")

    return read_text


@pytest.fixture(scope="module")
def best():
    return solve(Rules(surrender=True)).chart


@pytest.mark.parametrize(
    "text",
    [
        PRINTED,
        "\ufeff" + PRINTED.lower().replace("\n", "\r\n\r\n"),
        PRINTED.replace(";", "\t\t").replace("\n", "\t\t\n\t"),
        re.sub(r"^([^;\n]+);(.*;.*)$", r"\2;\1", PRINTED, flags=re.MULTILINE),
        PRINTED.replace(";", " | "),
        re.sub(r"(?<=;)(H|S|Ds|Rh|P)\b", lambda code: WORDS[code[0]], PRINTED),
        re.sub(r"(;[^;\n]+)(;[^;\n]+)$", r"\2\1", PRINTED, flags=re.MULTILINE),
        PRINTED.replace("2,2-3,3", "22-33").replace(";", ","),
    ],
    ids=[
        "printed",
        "windows",
        "empty columns",
        "hands last",
        "bars",
        "words",
        "swapped columns",
        "unquoted commas",
    ],
)
def test_every_layout_is_the_same_chart(read, best, text):
    assert read(text) == best


def test_the_solvers_own_forms_read_back(read, best):
    assert read(best.to_csv()) == read(str(best)) == best


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("12;H;H;S;S;S;H;H;H;H;H\n", "", "no row for hard 12"),
        ("19+;", "20;", "no row for soft 19"),
        ("12;H;H;S", "12;H;H;Z", "line 8: row 12, column 4 has the unknown code 'Z'"),
        ("12;H;H;S", "12;H;;S", "row 12, column 3 is empty"),
        ("12;H;H;S", "12;H;P;S", "row 12, column 3 says P, but hard 12 is not a pair"),
        ("12;H;H;S", "12;H;H;H;S", "row 12 has more cells"),
        ("13-14", "12-14", "row 12-14, column 2 says S, which contradicts"),
        ("17+;S", "17+;SUR", "row 17+, column 2 says SUR but not what else"),
        ("17+;S", "17+;ST", "S and ST are both used"),
        ("Hard totals;", "Surrender;", "in a table of surrenders"),
        ("13-14", "teens", "'teens' is no hand"),
        ("Pairs;2;3", "Pairs;3", "no column 2"),
        (";", "", "no line lists the dealer's up cards"),
        ("H;hit", " " * 1_000_000, "1 MB"),
    ],
    ids=range(14),
)
def test_what_is_unclear_is_named_and_never_guessed(read, old, new, cause):
    with pytest.raises(InvalidValueError, match=re.escape(cause)):
        read(PRINTED.replace(old, new))


@pytest.mark.parametrize(
    ("cards", "actions", "changes", "expected"),
    [
        ("AS 4D 7H TC", [], {}, "double"),
        ("AS 4D 4H TC 3S", ["hit"], {}, "stand"),
        ("TS TD 6H 9C", [], {}, "hit"),
        ("TS TD 6H 9C", [], {"surrender": True}, "surrender"),
        ("8S 6D 8H 9C", [], {"chips": 10}, "stand"),
        ("4S 5D 4H 9C", [], {}, "split"),
        ("4S 5D 4H 9C", [], {"double_after_split": False}, "hit"),
        ("8S AD 8H 9C", [], {}, "decline"),
    ],
)
def test_a_chart_falls_back_on_what_is_legal(read, cards, actions, changes, expected):
    chart = read(PRINTED.replace("4;N;N;N;Y;Y", "4;N;N;N;Y/N;Ph"))
    assert chart.action(play(cards, *actions, **changes).view()) == expected


def cells_of(chart):
    return {(row, up): chart[row, up] for row in chart.rows for up in UP_CARDS}


@pytest.fixture(scope="module")
def sized(best):
    rows = ("soft 18 with 5 cards", "hard 12 with 3 cards")
    return Chart(cells_of(best) | {(row, up): "H" for row in rows for up in UP_CARDS})


def test_a_row_may_be_for_an_exact_number_of_cards(read, best, sized):
    assert (best.largest_size, sized.largest_size) == (2, 5)
    assert sized.action(play("TS 5D 2H 9C").view()) == "stand"
    assert sized.action(play("5S 5D 3H 9C 4S", "hit").view()) == "hit"
    assert sized.action(play("3S 5D 3H 9C 4S 2S", "hit", "hit").view()) == "stand"
    assert (sized["12 with 3 cards", 5], sized["12 with 4 cards", 5]) == ("H", "S")
    assert read(sized.to_csv()) == read(str(sized)) == sized != best


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda chart: Chart({}), "no code for the cell ('hard 4', 2)"),
        (lambda chart: Chart("chart.csv"), "use Chart.read"),
        (lambda chart: Chart(cells_of(chart) | {("hard 9", 2): "Z"}), "unknown code 'Z'"),
        (lambda chart: Chart(cells_of(chart) | {("hard 9", 2): []}), "unknown code []"),
        (lambda chart: Chart(cells_of(chart) | {("hard 9", 2): "P"}), "not a pair"),
        (lambda chart: Chart(cells_of(chart) | {("hard 9", 11): "H"}), "is no cell"),
        (lambda chart: Chart(cells_of(chart) | {"hard 9": "H"}), "is no cell"),
        (lambda chart: Chart(cells_of(chart) | {("hard 9 with 3 cards", 2): "H"}), "no code"),
        (lambda chart: Chart.read(None), "path"),
        (lambda chart: chart["hard 16"], "a hand and what the dealer shows"),
        (lambda chart: chart[10**5000, None], "no cell"),
        (lambda chart: chart.action("view"), "view"),
    ],
)
def test_a_wrong_argument_is_named(best, call, cause):
    with pytest.raises(InvalidValueError, match=re.escape(cause)):
        call(best)
