"""`blackjack gradebook`."""

import csv

import openpyxl
import pytest

from tests.helpers import assert_refused, run

HEADER = "name,public,release,secret,student_tests,total,flags,id,style\n"
MARKS = HEADER + "doejane,40,24.07,10,5,79.07,,12345,12.5\n'=Zoë,32,6,0,0,38,similar,'007,0\n"
FOR_CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Blackjack"],
    ["doejane", "12345", "", "", "", "91.57"],
    ["'=Zoë", "007", "", "", "", "38.00"],
]


@pytest.fixture
def convert(tmp_path):
    def converted(text, *options, file="marks.csv"):
        if text is not None:
            (tmp_path / file).write_text(text, encoding="utf-8", newline="")
        result = run("gradebook", file, *options or ("--canvas", "out.csv"), cwd=tmp_path)
        out = tmp_path / "out.csv"
        assert out.exists() == (result.returncode == 0)
        result.rows = out.exists() and list(csv.reader(out.read_text("utf-8-sig").splitlines()))
        return result

    return converted


def test_a_grade_is_the_total_plus_the_style(convert):
    result = convert(MARKS)
    assert (result.rows, result.stderr) == (FOR_CANVAS, "")
    assert convert(MARKS, "--canvas", "out.csv", "--assignment", "P2 (81)").rows[0][5] == "P2 (81)"
    assert convert(MARKS, "--moodle", "out.csv").rows[:2] == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 12345", "doejane", "91.57", "-"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        MARKS.replace(",", ";").replace(".", ","),
        MARKS.replace(",", "\t").replace("\n", "\r\n"),
        "\ufeffProject 2, spring\n\n" + MARKS.replace("\n", "\n,,,\n"),
        MARKS.replace(HEADER, HEADER.title().replace("_", " ")),
        MARKS.replace("79.07", ""),
        MARKS.replace("12345", "12345.0"),
        MARKS.replace("40,24.07,10,5", ",,,"),
        MARKS.replace("79.07", "79.07000000000001"),
    ],
)
def test_the_file_may_be_saved_in_any_usual_way(convert, text):
    assert convert(text).rows == FOR_CANVAS


def test_so_may_a_workbook(convert, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER.strip().split(","))
    book.active.append(["doejane", 40, 24.07, 10, 5, 79.07, None, 12345, 12.5])
    book.save(tmp_path / "marks.xlsx")
    assert convert(None, file="marks.xlsx").rows == FOR_CANVAS[:2]


def test_a_grade_above_100_gets_a_warning(convert):
    assert "above 100, such as 'doejane'" in convert(MARKS.replace("12.5", "125")).stderr


def test_marking_again_does_not_overwrite_the_marks_for_style(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ann.txt").touch()
    saved = MARKS.replace(",", ";").replace("name", "Student")
    (tmp_path / "marks.csv").write_text(saved, encoding="cp1252")
    assert_refused(run("grade", "class", "--csv", "marks.csv", cwd=tmp_path), "marks for style")
    assert (tmp_path / "marks.csv").read_text("cp1252") == saved
    for _ in range(2):
        assert run("grade", "class", "--csv", "new.csv", cwd=tmp_path).returncode == 0


def test_what_is_left_out_is_said(convert):
    result = convert(HEADER.strip() + ',Late\nbo,40,25,10,0,75,,1,,"two\ndays"\n')
    assert result.rows[1][-1] == "75.00"
    assert "not used: 'late'" in result.stderr
    assert "style is empty" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",12.5", ",", "style is empty for 1 of 2, such as 'doejane'"),
        ("12.5", "good", "line 2, 'doejane': style must be a number, not 'good'"),
        ("12.5", "12,5", "'5' is in a column that has no heading"),
        ("12.5", "-80", "below 0"),
        ("12345", "", "its id must be"),
        ("12345", "1.2E+04", "not '1.2E+04'"),
        ("'007", "12345", "2 rows have the id 12345"),
        ("10,5,", "10,,", "student_tests is empty"),
        ("10,5,", "10,8,", "add up to 82.07, but its total is 79.07"),
        (",style", ",total", "one column total, and has 2"),
        (",id,", ",number,", "one column id, and has 0"),
        ("doejane", '"doejane', "opens a quote"),
        (HEADER, "", "no header"),
        (HEADER, "bo,40,25,10,0,75,,1,1\n" + HEADER, "above the header"),
        (MARKS, HEADER, "no marks"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(convert, old, new, cause):
    assert_refused(convert(MARKS.replace(old, new)), cause)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--assignment P2", "either --canvas or --moodle"),
        ("--canvas out.csv --moodle out.csv", "either --canvas or --moodle"),
        ("--moodle out.csv --assignment P2", "is for --canvas"),
        ("--canvas marks.csv", "another name"),
    ],
)
def test_options_that_do_not_fit_are_refused(convert, tmp_path, options, cause):
    assert_refused(convert(MARKS, *options.split()), cause)
    assert (tmp_path / "marks.csv").read_text("utf-8") == MARKS
