"""`blackjack play` and `blackjack rules`. Seed 3 deals ace-four against a seven, under umd."""

import errno
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from blackjack import InvalidValueError, Table, __version__
from blackjack.plumbing.files import write_atomically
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


def test_plays_are_read_as_people_type_them_and_d_still_deals():
    def game(keys):
        return run("play", "--rules=casino", "--seed=3", keys=keys).stdout

    assert game("d\nDouble Down\n") == game("d\ndd\n") == game("d\nx\n") != game("d\ns\n")
    assert "Cannot deal now" in game("d\nd\n")
    assert "names more than one action" in game("d\nhit or stand\n")


def test_split_hands_lie_side_by_side():
    result = run("play", "--rules=atlantic-city", "--seed=7", keys="d\np\np\np\n")
    assert re.search(r"> #1: 13 +#2: 10 +#3: 10 +#4: 10", result.stdout)


def test_an_engine_in_the_current_folder_plays_like_the_table(tmp_path):
    (tmp_path / "mine.py").write_text(edited_source())
    options = ["play", "--seed", 8, "--decks", 2]
    keys = "d\nh\ns\n+\nd\na\nh\nh\ns\n" * 6
    theirs = run(*options, "--engine", "mine:SmallEngine", keys=keys, cwd=tmp_path)
    assert theirs.stdout == run(*options, keys=keys).stdout


def test_a_five_card_engine_plays_like_the_table():
    keys = "d\nh\ns\nd\ns\n" * 6 + "l\n"
    theirs = run("play", "--seed=8", "--engine=blackjack:BlackjackGame", keys=keys)
    assert theirs.stdout == run("play", "--seed=8", "--rules=unc", keys=keys).stdout
    assert theirs.stdout.count("The cards are shuffled.") == 2


def test_a_bet_is_typed_and_the_last_rounds_are_listed():
    output = run("play", "--seed=3", keys="l\nb 12\nd\ns\nl\n").stdout
    assert "No round has finished yet." in output
    assert "Round 1: The cards are shuffled. You bet 12." in output
    assert "Shuffled. 48 of 52 cards left." in output


def test_a_game_that_is_not_saved_needs_no_locking_library():
    code = "import sys; sys.modules['filelock'] = None; from blackjack.cli import main; main()"
    command = [sys.executable, "-c", code, "play", "--seed=3"]
    assert b"You win 5" in subprocess.check_output(command, input=b"d\ns\n")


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
        ("--set double=no", "double must be any, never"),
        ("--set surrender", "FIELD=VALUE"),
        ("--set blackjack_payout=3:0", "3:2"),
        ("--engine blackjack:Blackjack --rules umd", "--rules"),
        ("--engine blackjack:Blackjack --save game.json", "--save"),
        ("--engine blackjack:Blackjack --log log.jsonl", "--log"),
        ("--engine blackjack:BlackjackGame --decks 2", "one deck"),
        ("--save game --log ./game", "a file each"),
        ("--save .", "not an ordinary file"),
        ("--save " + "long" * 75, "too long"),
        ("--log " + "long" * 75, "too long"),
        ("--log nowhere/log.jsonl", "no folder"),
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


def test_a_second_game_on_one_file_is_told_that_it_is_in_use(tmp_path):
    command = [sys.executable, "-m", "blackjack", "play", "--save", tmp_path / "game"]
    (tmp_path / "link").symlink_to(tmp_path / "game")
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as first:
        assert any("Deal to begin" in line for line in first.stdout)
        for name in ("game", "link"):
            assert_refused(run("play", "--save", tmp_path / name, keys="d\n"), "in use")
        assert run("play", "--save", tmp_path / "other").returncode == 0
        first.kill()
    assert "Deal to begin" in run("play", "--save", tmp_path / "link").stdout


def test_a_read_only_save_is_left_alone(tmp_path):
    (save := tmp_path / "game.json").write_text(text := Table().to_json())
    save.chmod(0o444)
    assert_refused(run("play", "--save", save, keys="d\n"), "read-only")
    assert (save.read_text(), list(tmp_path.iterdir())) == (text, [save])


def test_a_save_may_have_the_longest_name(tmp_path):
    assert run("play", "--save", save := tmp_path / ("g" * 255), keys="d\n").returncode == 0
    assert Table.from_json(save.read_text()).events


def test_a_write_follows_no_planted_link_and_keeps_the_files_mode(tmp_path):
    (precious := tmp_path / "precious").write_text("mine")
    (tmp_path / ".game.draft").symlink_to(precious)
    (save := tmp_path / "game").touch(0o600)
    write_atomically(save, "new")
    assert (precious.read_text(), save.read_text()) == ("mine", "new")
    assert save.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_keeps_the_old_content_and_leaves_no_draft(tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (save := tmp_path / "game").write_text("old")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(InvalidValueError, match="game: No space"):
        write_atomically(save, "new")
    assert (save.read_text(), list(tmp_path.iterdir())) == ("old", [save])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["play", "--version"])
def test_a_full_standard_output_is_one_message(command):
    with Path("/dev/full").open("w") as full:
        streams = {"stdin": subprocess.DEVNULL, "stdout": full, "stderr": subprocess.PIPE}
        result = subprocess.run([sys.executable, "-m", "blackjack", command], text=True, **streams)
    assert_refused(result, "No space")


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


def test_a_version_2_save_resumes_with_its_bet_and_history(tmp_path):
    # Never rewrite this file: it stands for the games that users have saved.
    (tmp_path / "game").write_bytes(Path(__file__).with_name("played-v2.json").read_bytes())
    output = run("play", "--save=game", keys="l\n", cwd=tmp_path).stdout
    for words in ("Account 212   Bet 12", "You win 12: 20 beats 18.", "You get 10♠ K♥ (20)."):
        assert words in output
