"""`blackjack check` and `blackjack new`."""

import json
import subprocess
import sys

import pytest

from blackjack import JavaRandom
from blackjack.testing import course
from tests.helpers import assert_refused, run
from tests.testing.faults import DRAWS_IF, edited_source
from tests.testing.small_engine import SmallEngine


@pytest.fixture
def course_files(tmp_path):
    """The five files as an independent engine prints them, saved as on Windows."""
    for name, scenario in course.SCENARIOS.items():
        text = " \r\n".join(scenario(SmallEngine(JavaRandom(1234567), 1)))
        (tmp_path / name.lower()).write_text(text, encoding="utf-8-sig")
    return tmp_path


def test_the_librarys_engine_matches_the_files(course_files):
    result = run("check", "blackjack:Blackjack", "--expected", course_files, cwd=course_files)
    assert (result.returncode, result.stderr) == (0, "")
    assert "5 of 5" in result.stdout
    assert len(list(course_files.iterdir())) == 5


def test_a_fault_shows_in_the_report_and_in_a_diff(course_files):
    source = edited_source((DRAWS_IF, "print('noise')\n        while best(self.dealer) < 17:"))
    (course_files / "mine.py").write_text(source)
    result = run("check", "mine:SmallEngine", "--expected", ".", "--json", cwd=course_files)
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"]) == (1, False)
    assert [failure["check"] for failure in report["failures"]] == ["dealer-draws"]
    assert "from mine import SmallEngine" in report["failures"][0]["code"]
    assert [file["ok"] for file in report["course_files"]] == [True] * 4 + [False]
    assert "-Dealer's total(s): 16" in report["course_files"][4]["diff"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:\n", "mine.py, line 1"),
        ("import nowhere\n", "No module named 'nowhere'"),
        ("class SmallEngin: pass\n", "did you mean SmallEngin?"),
        ("import os; os._exit(0)\n", "ended the process"),
        (
            edited_source((DRAWS_IF, f"while True: pass\n        {DRAWS_IF}")),
            "engine.player_stand()",
        ),
    ],
    ids=["syntax", "import", "name", "exit", "hang"],
)
def test_an_engine_that_cannot_run_gets_a_report(tmp_path, source, words):
    (tmp_path / "mine.py").write_text(source)
    result = run("check", "mine:SmallEngine", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "")
    assert "FAILED" in result.stdout
    assert words in result.stdout


def test_a_folder_without_the_files_is_refused(tmp_path):
    assert_refused(run("check", "blackjack:Blackjack", "--expected", tmp_path), "pubTest3Deal.txt")


def test_the_exercise_is_typed_and_fails_until_it_is_done(tmp_path):
    def tool(*arguments):
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=tmp_path / "lab", capture_output=True, text=True)

    assert run("new", "lab", cwd=tmp_path).returncode == 0
    assert tool("mypy", "--strict", "my_engine.py").returncode == 0
    assert "NotImplementedError (my_engine.py" in tool("pytest").stdout
    (tmp_path / "lab/my_engine.py").write_text(
        edited_source(("class SmallEngine", "class MyEngine"))
    )
    assert tool("pytest").returncode == 0


def test_the_exercise_never_overwrites(tmp_path):
    (tmp_path / "test_my_engine.py").write_text("mine")
    assert_refused(run("new", tmp_path), "already exists")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
