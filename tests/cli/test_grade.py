"""`blackjack grade`, on one class that has a little of everything."""

import csv
import json
import os
import shutil

import pytest

from blackjack.testing.grading.marking import Mark
from blackjack.testing.grading.outputs import as_csv
from blackjack.testing.grading.scheme import Scheme
from blackjack.testing.submissions.students import Student
from tests.helpers import assert_refused, run
from tests.testing.java import PROJECT, needs_jdk
from tests.testing.submissions import THOROUGH_TESTS, engine_source, hand_in

pytestmark = pytest.mark.xdist_group("grade")

SCHEME = """
seed = 90210
weights.student_tests = 5

[[scenarios]]
name = "hush-hush"
cards = "7S KD 7D 9C 7H"
calls = ["bet 37", "deal", "hit", "stand"]
"""
HANGS_ON_37 = (
    "self.account += returned",
    "while self.stake == 37: pass\n        self.account += returned",
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    folder = root / "class"
    hand_in(root / "ada", engine_source(), THOROUGH_TESTS)
    folder.mkdir()
    shutil.make_archive(folder / "ada", "zip", root, "ada")
    (folder / "=1+1.py").write_text(engine_source("the dealer hits soft 16", HANGS_ON_37))
    (folder / "bo.py").write_text(engine_source("the stake is not taken"))
    (folder / "cy.py").write_text("import os; os._exit(0)")
    (folder / "di.zip").write_text("not a zip")
    (folder / ".DS_Store").write_text("")
    (folder / "course.toml").write_text(SCHEME)
    before = sorted(folder.rglob("*"))
    outputs = ["--csv", "marks.csv", "--feedback", "feedback", "--gradescope", "results"]
    result = run("grade", folder, "--config", folder / "course.toml", "--json", *outputs, cwd=root)
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(folder.rglob("*")) == before
    return root, {each["name"]: each for each in json.loads(result.stdout)["submissions"]}


def test_every_submission_gets_its_points_and_flags(graded):
    _, marks = graded
    assert marks["ada"]["parts"] == {
        "public": {"points": 40, "out_of": 40},
        "release": {"points": 25, "out_of": 25},
        "secret": {"points": 10, "out_of": 10},
        "student_tests": {"points": 5, "out_of": 5},
    }
    assert {name: mark["flags"] for name, mark in marks.items()} == {
        "=1+1": ["hangs-or-exits"],
        "ada": [],
        "bo": [],
        "cy": ["does-not-load"],
        "di": ["no-engine"],
    }
    assert (marks["cy"]["total"], marks["di"]["total"]) == (0, 0)
    assert marks["=1+1"]["parts"]["release"]["points"] == 25
    assert marks["=1+1"]["parts"]["secret"]["points"] < 8


def test_feedback_teaches_but_keeps_the_secret_tier_secret(graded):
    root, marks = graded
    assert "assert engine.get_account_amount() == 195" in (root / "feedback/bo.txt").read_text()
    assert "dealer-soft-16" in marks["=1+1"]["failed"]
    results = json.loads((root / "results/=1+1/results.json").read_text())
    visible = [test for test in results["tests"] if test["visibility"] != "hidden"]
    for seen in (
        (root / "feedback/=1+1.txt").read_text(),
        json.dumps([results["output"], visible]),
    ):
        for secret in ("soft", "hush", "37", "7S KD", "90210", "many-rounds", "hangs"):
            assert secret not in seen


def test_gradescopes_scores_add_up_and_the_gradebook_agrees(graded):
    root, marks = graded
    rows = list(csv.DictReader((root / "marks.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == ["'=1+1", "ada", "bo", "cy", "di"]
    for (name, mark), row in zip(marks.items(), rows, strict=True):
        results = json.loads((root / "results" / name / "results.json").read_text())
        assert results["score"] == mark["total"] == float(row["total"])
        assert sum(test["score"] for test in results["tests"]) == pytest.approx(mark["total"])
        assert [test["max_score"] for test in results["tests"]] == [40, 25, 10, 5]


def test_names_stay_text_in_a_spreadsheet():
    at_risk = ["=A1", "+1", "-x", "@x", " =x", "007", "1e5", "3-4", "March 1", "TRUE", "1" * 16]
    safe = ["team-4", "May", "José; =1", 'O"Neil, Jo', "114093771"]
    marks = [
        Mark(student=Student(n), points=dict.fromkeys(Scheme().weights), flags={})
        for n in at_risk + safe
    ]
    _, *rows = csv.reader(as_csv(marks, Scheme()).decode("utf-8-sig").splitlines())
    assert [row[0] for row in rows] == [f"'{name}" for name in at_risk] + safe


@needs_jdk
def test_a_java_students_tests_are_left_to_the_teacher(tmp_path):
    result = run("grade", PROJECT, "--single", "--gradescope", tmp_path)
    assert "java_project 40.00 25.00 10.00 - 75.00" in " ".join(result.stdout.split())
    assert "no sandbox" in result.stdout
    assert json.loads((tmp_path / "results.json").read_text())["score"] == 75


def test_without_a_jdk_java_is_left_unmarked_and_not_given_zero(tmp_path, monkeypatch):
    shutil.copytree(PROJECT, tmp_path / "jo")
    monkeypatch.setenv("PATH", os.devnull)
    result = run("grade", tmp_path, "--json")
    assert_refused(result, "needs a JDK")
    [mark] = json.loads(result.stdout)["submissions"]
    assert (mark["flags"], mark["total"]) == (["not-marked"], None)


def test_a_wrong_folder_is_refused_before_any_work(tmp_path):
    assert_refused(run("grade", tmp_path), "from 1 to")
    assert_refused(run("grade", hand_in(tmp_path)), "--single")
    assert_refused(run("grade", tmp_path, "--single", "--csv", tmp_path / "no/m.csv"), "no folder")
