"""Charts with a column for each of the dealer's totals, as people type them."""

import pytest

from blackjack import InvalidValueError, Rules
from blackjack.analysis import Chart, solve
from tests.helpers import play, run

HARD = "Hard;4;5;6;7;8;9;10;11;12;13;14;15;16;17;18;19;20"
TYPED = f"""\
Double Exposure, 8 decks (the dealer wins ties)

{HARD};AA;A2;A3;A4;A5
5-8;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H;H
9-11;H;D;D;H;H;H;H;H;D;D;D;D;D;H;H;H;H;H;H;H;H;H
12-17;S;S;S;H;H;H;H;H;S;S;S;S;S;H;H;H;H;S;S;S;S;S
18;S;S;S;S;S;S;S;S;S;S;S;S;S;S;H;H;H;S;S;S;S;S
19-20;S;S;S;S;S;S;S;S;S;S;S;S;S;S;S;S;H;S;S;S;S;S
A2-A7;H;H;H;H;H;H;H;H;D;D;D;D;D;H;H;H;H;H;H;H;H;H
A8-A9;S;S;S;S;S;S;S;S;D;D;D;D;D;S;S;S;H;S;S;S;S;S
2,2-9,9;N;N;N;N;N;N;N;N;Y;Y;Y;Y;Y;N;N;N;N;N;N;N;N;N
A,A;P;P;P;P;P;P;P;H;P;P;P;P;P;H;H;H;H;H;P;P;P;P
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "chart.txt").write_text(text)
        return Chart.read(tmp_path / "chart.txt")

    return read


def test_a_cell_is_found_by_the_dealers_total(read):
    chart = read(TYPED)
    assert (len(chart.columns), chart.columns[0], chart.columns[-1]) == (26, "hard 4", "soft 20")
    assert [chart["20", each] for each in (19, "20", "hard 20", "A9", "BJ")] == [*"SHHHH"]
    assert [chart["AA", each] for each in (11, 12, "AA", "soft 13")] == [*"HPHP"]
    assert [chart["18", each] for each in ("A6", "A7")] == ["S", "H"]  # As against 17 and 18.
    assert [chart[hand, 14] for hand in ("A6", "A8", "88")] == ["D", "Ds", "P"]
    with pytest.raises(InvalidValueError, match="the dealer's total, as in '12'"):
        chart["16", "T"]


def test_each_layout_is_the_same_chart(read):
    chart = read(TYPED)
    cells = [(row, column) for row in chart.rows for column in chart.columns]
    listed = "".join(f"{row},{column},{chart[row, column]}\n" for row, column in cells)
    named = TYPED.replace(HARD, HARD.replace(";", ";Hard ")).replace(";AA;", ";soft 12;")
    for text in (chart.to_csv(), str(chart), f"hand,dealer,action\n{listed}", named.upper()):
        assert read(text) == chart == Chart({cell: chart[cell] for cell in cells})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("19-20;", "19;", "no row for hard 20"),
        ("A8-A9;", "A8;", "no row for soft 20"),
        (";15;16;", ";15;15;", "nothing for hard 5 against 16"),
        (";A5\n", ";A\n", "'A' is no total that the dealer shows"),
        (f"{HARD};AA;A2;A3;A4;A5", HARD.replace("Hard", "Hard;12;13;14;15;16"), "contradicts"),
        (";14;15;16;", ";14-16;", "'14-16' is no total"),
        ("S;H;S;S;S;S;S\nA2", "S;H;S;S;S;S\nA2", "row 19-20, column A5 is empty"),
    ],
)
def test_what_is_missing_is_not_taken_to_be_obvious(read, old, new, cause):
    assert old in TYPED
    with pytest.raises(InvalidValueError, match=cause):
        read(TYPED.replace(old, new))


@pytest.mark.parametrize("columns", [["17", "18", "19", "20"], ["19", "20"], ["20"]])
def test_a_short_table_of_surrenders_is_read_under_its_own_columns(read, columns):
    table = f"Surrender\nhand;{';'.join(columns)}\n16{';Y' * len(columns)}\n"
    chart = read(TYPED + table)
    surrenders = [column for column in chart.columns if chart["16", column] == "Rh"]
    assert surrenders == [f"{kind} {each}" for kind in ("hard", "soft") for each in columns]


def test_bare_numbers_are_soft_after_the_hard_ones_or_under_such_a_heading(read):
    chart, (_, _, header, *rows) = read(TYPED), TYPED.splitlines()
    assert read(TYPED.replace("AA;A2;A3;A4;A5", "12;13;14;15;16")) == chart
    assert read(TYPED.replace("AA;A2;A3;A4;A5", "A,A;A,2;A,3;A,4;A,5").replace(";", "\t")) == chart
    cut = [row.split(";") for row in rows]
    hard = "".join(";".join(cells[:18]) + "\n" for cells in cut)
    soft = "".join(";".join([cells[0], *cells[18:]]) + "\n" for cells in cut)
    for heading in ("Dealer's soft totals\nPlayer", "DEALER SOFT"):
        soft_table = f"{heading};12;13;14;15;16\n{soft}"
        assert read(f"{HARD}\n{hard}{soft_table}") == chart
        assert read(f"{soft_table}Dealer hard totals\n{HARD}\n{hard}") == chart
    assert read(f"Dealer hits soft 17\n{header}\n" + "\n".join(rows)) == chart


@pytest.mark.parametrize("note", ["Learn first: A2, A3, A4, A5, A6, A7", "Decks: 2, 4, 5, 6, 7, 8"])
def test_a_note_that_lists_totals_does_not_head_an_ordinary_chart(read, note):
    chart = solve(Rules()).chart
    assert read(f"{note}\n" + chart.to_csv().replace(",", "\t")) == chart


@pytest.mark.parametrize("width", ["40", "120"])
def test_the_terminals_chart_reads_back_at_any_width_and_under_any_name(read, width, monkeypatch):
    monkeypatch.setenv("COLUMNS", width)
    shown = run("solve", "--rules=double-exposure", '--set=name=21 vs "21').stdout
    assert "Dealer's soft totals" in shown
    assert read(shown) == solve(Rules.preset("double-exposure")).chart


def test_it_does_not_play_against_one_up_card(read):
    with pytest.raises(InvalidValueError, match="so it needs hole_card_up"):
        read(TYPED).action(play("TS 9D 6H 9C").view())
