"""The examples in the README and in docs/ are run, and their tables and links are checked."""

import doctest
import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from blackjack import BlackjackEngine, Rules
from blackjack.analysis import solve
from blackjack.rules import PRESETS
from tests.helpers import ROOT, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    """Each with its language. One marked `py` is an excerpt, which is typed but not run."""
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def run_session(code, names):
    test = doctest.DocTestParser().get_doctest(code, names, "example", None, 0)
    assert not doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed
    names.update(test.globs)


def run_commands(code):
    for example in code.replace("\\\n", "").split("$ blackjack ")[1:]:
        command, _, expected = example.partition("\n")
        result = run(*shlex.split(command))
        assert result.returncode == 0, result.stderr
        assert doctest.OutputChecker().check_output(expected, result.stdout, LOOSELY), result.stdout


def check_options(code):
    """These commands wait for a player or need a class's files, so they are only parsed."""
    for command in re.findall(r"^blackjack (.*)", code, re.M):
        result = run(*shlex.split(command, comments=True), "--help")
        assert result.returncode == 0, result.stderr


def check_page(page):
    names = {"__name__": "example"}
    for language, code in blocks(page):
        if language == "pycon":
            run_session(code, names)
        elif language == "python":
            exec(code, names)
        elif language == "console":
            run_commands(code)
        elif language == "sh":
            check_options(code)
        elif code.startswith("# course.toml"):
            Path("course.toml").write_text(code)
            assert run("new", "with-a-scheme", "--config", "course.toml").returncode == 0
        elif language == "toml":
            Path("rules.toml").write_text(code)
            assert run("rules", "rules.toml").returncode == 0
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        linked = page.parent / (target or page.name)
        assert linked.exists(), target
        assert not heading or heading in anchors(linked), f"{target}#{heading}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_page(page)


@pytest.mark.parametrize(
    "text",
    [
        "```console\n$ blackjack simulate --no-such-option\n...\n```",
        "```console\n$ blackjack rules casino\nRules: european\n...\n```",
        "```sh\nblackjack play --no-such-option\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "[A page](missing.md)",
        "# Top\n[A heading](#bottom)",
    ],
)
def test_a_page_that_is_wrong_fails(text, tmp_path):
    (page := tmp_path / "page.md").write_text(text)
    with pytest.raises(AssertionError):
        check_page(page)


def python_of(page):
    for language, code in blocks(page):
        if language == "pycon":
            yield from (each.source for each in doctest.DocTestParser().get_examples(code))
        elif language in ("python", "py"):
            yield code


MISTAKES = [
    'Rules.preset("casino", dekcs=2)',
    "Rules(dekcs=2)",
    'Rules(decks="2")',
    'Rules(ties="draw")',
    "Rules(side_bets=[21])",
    "Table().view().seats[0][0]",
    "Table().hand.total",
    "Controller(Rules())",
]


def test_each_page_passes_mypy_as_a_users_program_and_each_mistake_fails(tmp_path):
    for page in PAGES:
        file = tmp_path / f"page_{page.stem.replace('-', '_')}.py"
        file.write_text("".join(python_of(page)), encoding="utf-8")
    imports = "from blackjack import Rules, Table; from blackjack.ui import Controller"
    (tmp_path / "mistakes.py").write_text("\n".join([imports, *MISTAKES]))
    (tmp_path / "mypy.ini").write_text("[mypy]\n[mypy-sb3_contrib]\nignore_missing_imports = true")
    command = [sys.executable, "-m", "mypy", "--strict", "."]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    wrong = set(re.findall(r"^(\S+): error", report, re.M))
    assert wrong == {f"mistakes.py:{2 + n}" for n in range(len(MISTAKES))}, report


def test_the_excerpt_of_the_window_is_true():
    [excerpt] = (code for language, code in blocks(ROOT / "docs/own-view.md") if language == "py")
    methods = excerpt[excerpt.index("    def press") : excerpt.index("    def draw")]
    assert methods in (ROOT / "examples/tk_table.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("preset", PRESETS)
def test_the_house_edges_in_the_docs_are_current(preset):
    solution = solve(Rules.preset(preset))
    row = f"| `{preset}` | {-solution.expected_return:.4%} | {-solution.chart_return():.4%} |"
    assert row in (ROOT / "docs/solver.md").read_text(encoding="utf-8")


def test_the_readmes_excerpts_are_true():
    readme = (ROOT / "README.md").read_text(encoding="utf-8").replace("\n  ", "\n")
    golden = (ROOT / "tests/expected/pubTest4Play1.txt").read_text()
    assert golden[golden.index("*** Hit") :] in readme
    methods = re.findall(r"def \w+\(self\) -> .*:", readme)
    assert all(method in inspect.getsource(BlackjackEngine) for method in methods)
    assert len(methods) + 11 == len(BlackjackEngine.__abstractmethods__)
