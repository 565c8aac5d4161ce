"""`blackjack play` and `blackjack rules`. Seed 3 deals ace-four against a seven, under umd."""

import re
import signal
import subprocess
import sys

import pytest

from blackjack import Table, __version__
from blackjack.rules import PRESETS
from tests.helpers import assert_refused, run
from tests.testing.faults import edited_source


def test_the_version_is_printed():
    assert run("--version").stdout == f"blackjack {__version__}\n"


def test_a_round_is_played_from_a_pipe():
    result = run("play", "--seed", 3, keys="+\nD\n\nnonsense\nd\nstand\na\n")
    assert (result.returncode, result.stderr) == (0, "")
    for words in ("Rules: umd", "5 or 15", "Unknown command", "Cannot deal now", "Account 310"):
        assert words in result.stdout
    assert "You win 10: the dealer busts with 25." in result.stdout
    assert "♥" not in result.stdout[: result.stdout.index("Cannot deal now")]  # The hole card.


def test_split_hands_lie_side_by_side():
    result = run("play", "--rules=atlantic-city", "--seed=7", keys="d\np\np\np\n")
    assert re.search(r"> #1: 13 +#2: 10 +#3: 10 +#4: 10", result.stdout)


def test_an_engine_in_the_current_folder_plays_like_the_table(tmp_path):
    (tmp_path / "mine.py").write_text(edited_source())
    options = ["play", "--seed", 8, "--decks", 2]
    keys = "d\nh\ns\n+\nd\na\nh\nh\ns\n" * 6
    theirs = run(*options, "--engine", "mine:SmallEngine", keys=keys, cwd=tmp_path)
    assert theirs.stdout == run(*options, keys=keys).stdout


def test_an_engine_that_crashes_is_one_message(tmp_path):
    (tmp_path / "mine.py").write_text(edited_source(("self.stake = self.bet", "1 / 0")))
    result = run("play", "--engine", "mine.py:SmallEngine", keys="d\n", cwd=tmp_path)
    assert_refused(result, "ZeroDivisionError", "mine.py, line")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--decks 0", "from 1 to 1,000"),
        ("--seats 8", "from 1 to 7"),
        ("--rules casnio", "did you mean casino"),
        ("--rules missing.toml", "cannot read missing.toml"),
        ("--set surender=yes", "did you mean surrender"),
        ("--set double=no", "unknown double 'no'"),
        ("--set surrender", "FIELD=VALUE"),
        ("--set blackjack_payout=3:0", "3:2"),
        ("--engine blackjack:Blackjack --rules umd", "--rules"),
        ("--engine blackjack:Blackjack --save game.json", "--save"),
        ("--engine blackjack", "module:Class"),
        ("--save nowhere/game.json", "cannot write"),
    ],
)
def test_bad_options_are_one_message(options, words, tmp_path):
    assert_refused(run("play", *options.split(), cwd=tmp_path), words)


def test_a_saved_game_goes_on_as_if_never_left(tmp_path):
    options = ["play", "--rules", "casino", "--seats", 2, "--seed", 3, "--save"]
    run(*options, tmp_path / "whole.json", keys="+\nd\nh\ns\ns\nd\n")
    run(*options, tmp_path / "parts.json", keys="+\n")
    run(*options, tmp_path / "parts.json", keys="d\nh\n")
    run("play", "--save", tmp_path / "parts.json", keys="s\ns\nd\n")
    assert (tmp_path / "parts.json").read_text() == (tmp_path / "whole.json").read_text()
    assert_refused(run("play", "--rules", "unc", "--save", tmp_path / "parts.json"), "casino")


def test_a_damaged_save_is_left_alone(tmp_path):
    (save := tmp_path / "game.json").write_text('{"format": "blackj')
    assert_refused(run("play", "--save", save), "game.json", "truncated")
    assert save.read_text() == '{"format": "blackj'


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("how", "status"), [("SIGINT", 0), ("SIGKILL", -9)])
def test_a_move_that_was_shown_survives_a_signal(tmp_path, how, status):
    command = [sys.executable, "-m", "blackjack", "play", "--seed=3", "--save", tmp_path / "game"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as game:
        print("d", file=game.stdin, flush=True)
        assert any("Your move" in line for line in game.stdout)
        game.send_signal(getattr(signal, how))
        assert (game.wait(), game.stderr.read()) == (status, "")
    assert Table.from_json((tmp_path / "game").read_text()).view().seats[0].hands[0].total == 15


@pytest.mark.parametrize(
    "text",
    [
        'preset = "european"\ndecks = 2\nblackjack_payout = "6:5"\nsurrender = true\n',
        '\ufeff# Mine\r\nPreset = "European"\r\n[Rules]\r\nDECKS = "2"\r\n\r\n'
        'blackjack-payout = 1.2\r\nsurrender = "Yes"',
    ],
)
def test_rules_come_from_a_file_then_decks_then_set(tmp_path, text):
    (path := tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    assert (
        "european with decks=2, blackjack_payout=6:5, surrender=true" in run("rules", path).stdout
    )
    result = run("rules", "--rules", path, "--decks", 4, "--set", "blackjack_payout=3/2")
    assert "european with decks=4, surrender=true" in result.stdout


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"blackjack_payout = 3:2", "not valid TOML"),
        (b"decks = 1\nDecks = 2", "twice"),
        ("decks = 2".encode("utf-16"), "UTF-8"),
        (b"#" * 1_000_001, "1 MB"),
    ],
    ids=range(4),
)
def test_a_bad_rules_file_names_the_cause(tmp_path, content, words):
    (path := tmp_path / "mine.toml").write_bytes(content)
    assert_refused(run("rules", path), "mine.toml", words)


def test_presets_are_listed_and_explained():
    assert all(name in run("rules").stdout for name in PRESETS)
    assert "The dealer draws below 17 and hits soft 17." in run("rules", "downtown").stdout
