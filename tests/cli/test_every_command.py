"""What holds for every command: repeated options, narrow consoles, and outputs tried first."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from blackjack import InvalidValueError
from blackjack.cli import app
from tests.helpers import assert_refused, run

COMMANDS = typer.main.get_command(app).commands
UNWRITABLE = Path("/proc/self")  # Even root can make no file here.


@pytest.mark.parametrize(
    ("line", "loaded"),
    [("--help", set()), ("rules", {"rules"}), ("play", {"play"}), ("advise T,6 --up T", {"solve"})],
)
def test_only_the_command_that_was_asked_for_is_loaded(line, loaded):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    command = [sys.executable, "-c", code + "from blackjack.cli import main; main()", *line.split()]
    modules = subprocess.run(command, input="", capture_output=True, text=True).stderr.split()
    assert {name for name in COMMANDS if f"blackjack.cli.{name}" in modules} == loaded
    assert "numba" not in modules
    assert ("numpy" in modules) == (loaded == {"solve"})


def test_a_mistyped_command_gets_the_nearest():
    assert "Did you mean 'solve'" in run("solv").stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_an_option_that_takes_one_value_warns_when_it_is_given_twice(name, capsys):
    command = COMMANDS[name]
    for option in command.params:
        if option.param_type_name == "option":
            given = [option.opts[0], *([] if option.is_flag else ["1"])] * 2
            if option.name in ("ramp", "spots", "penetrations", "config", "support"):
                with pytest.raises(InvalidValueError, match="given 2 times"):
                    command.make_context(name, given, resilient_parsing=True)
                continue
            command.make_context(name, given, resilient_parsing=True)
            is_lost = not option.multiple and (not option.is_flag or option.secondary_opts)
            assert ("given 2 times" in capsys.readouterr().err) == bool(is_lost), option.name


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ("--rules umd --rules downtown", "--rules is"),
        ("downtown --set decks=4 --set Decks=2", "the rule decks is"),
        ("downtown --decks 4 --set decks=2", "the rule decks is"),
    ],
)
def test_the_last_one_wins(options, warning):
    result = run("rules", *options.split())
    assert result.stdout.startswith("Rules: downtown\n")
    assert result.stderr == f"warning: {warning} given 2 times, and only the last is used\n"


@pytest.mark.parametrize("pair", ["side_bets=21+3 side_bets=buster", "bonuses=21=2 Bonuses=20=2"])
def test_a_list_that_is_set_twice_is_refused_and_the_advice_works(pair):
    result = run("rules", *(f"--set={each}" for each in pair.split()))
    assert_refused(result, "given 2 times")
    assert "; " in run("rules", "--set", result.stderr.split('"')[1]).stdout.partition("\n")[0]


@pytest.mark.parametrize("text", ["", "\ufeff\r\n", "# decks = 2\n", "[rules]\n", "[weights]\n"])
@pytest.mark.parametrize("line", ["solve --rules", "new handout --config"])
def test_a_file_that_sets_nothing_is_not_taken_for_the_defaults(line, text, tmp_path):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    assert_refused(run(*line.split(), "mine.toml", cwd=tmp_path), "mine.toml has no settings")


def test_a_console_that_lacks_a_letter_gets_it_spelt_out(tmp_path):
    command = [sys.executable, "-m", "blackjack", "new", "Łódź"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"\\u0141\xf3d\\u017a" in result.stdout


@pytest.mark.skipif(not UNWRITABLE.is_dir(), reason="needs a folder that nobody can write to")
@pytest.mark.parametrize(
    "line",
    [
        "grade class --csv {}/marks.csv",
        "grade class --similar {}/alike.html",
        "gradebook marks.csv --canvas {}/canvas.csv",
        "autograder {}/grader.zip",
        "grade class --feedback {}",
        "grade class --gradescope {}",
        "plan -o {}/plan.json",
        "simulate --plot {}/plot.png",
        "solve -o {}/chart.csv",
        "export {}/site",
        "train --progress {}/progress.json",
        "play --save {}/game.json",
    ],
)
def test_every_output_is_tried_before_the_work(line, tmp_path, monkeypatch):
    def work(*arguments, **options):
        pytest.fail("the work began")

    for place in ("analysis.solve", "analysis.plan", "course.marking.mark_all"):
        monkeypatch.setattr(f"blackjack.{place}", work)
    monkeypatch.setattr("blackjack.cli.serve.site_files", work)
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ann.py").touch()
    assert_refused(run(*line.format(UNWRITABLE).split(), cwd=tmp_path), "cannot write")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("gradebook marks.csv --canvas mine.csv", "mine.csv"),
        ("gradebook marks.csv --moodle mine.csv", "mine.csv"),
        ("autograder mine.zip", "mine.zip"),
        ("plan --rounds 1M --indexes 0 --penetrations none -o mine.json", "mine.json"),
        ("simulate --rounds 100000 --plot mine.png", "mine.png"),
        ("solve -o new.json -o mine.csv", "mine.csv"),
        ("new .", "my_engine.py"),
        ("export .", "index.html"),
    ],
)
def test_an_output_that_exists_is_replaced_only_by_force(line, name, tmp_path):
    header = "name,public,release,secret,student_tests,total,flags,id,style"
    (tmp_path / "marks.csv").write_text(f"{header}\nada,40,25,10,10,85,,101,15\n")
    (tmp_path / name).write_text("mine")
    assert_refused(run(*line.split(), cwd=tmp_path), name, "--force")
    assert {path.name for path in tmp_path.iterdir()} == {"marks.csv", name}
    assert (tmp_path / name).read_text() == "mine"
    assert run(*line.split(), "--force", cwd=tmp_path).returncode == 0
    assert (tmp_path / name).read_bytes() != b"mine"
