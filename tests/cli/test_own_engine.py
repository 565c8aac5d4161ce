"""An engine at the table, in its worker. Seed 3 deals ace-four against a seven, under umd."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from blackjack.cli.own_engine import open_engine
from blackjack.testing.workers import remote
from blackjack.ui import BrokenEngineError, remote_engine
from tests.helpers import assert_refused, run
from tests.testing.faults import edited_source
from tests.testing.java import edit, java_project, needs_jdk, place_of
from tests.ui.own_cards import OWN_CARDS
from tests.ui.web.servers import WITHOUT_SOLVER

SETTLE = "mine, theirs = "
GAME = '[game]\ndealer_stands_on = 18\ndeal_order = "dealer-first"\n'


def engine_in(folder, *edits):
    (folder / "my_engine.py").write_text(edited_source(*edits))
    return str(folder / "my_engine.py")


def play(folder, *options, keys="d\ns\n", engine="my_engine.py"):
    return run("play", "--engine", engine, *options, keys=keys, cwd=folder)


def cards_of_rounds(game, rounds):
    screens = [game.send(command) for command in ("deal", "stand") * rounds]
    return [(screen.dealer.cards, screen.seats[0].hands[0].cards) for screen in screens]


@needs_jdk
def test_a_java_project_deals_the_tables_cards_for_a_seed(tmp_path):
    zipped = shutil.make_archive(tmp_path / "lab", "zip", java_project(tmp_path / "project"))
    options, keys = ["--seed=8", "--decks=3"], "d\nh\ns\n+\nd\na\nh\nh\ns\n" * 6
    theirs = play(tmp_path, *options, keys=keys, engine=zipped).stdout
    assert theirs == run("play", *options, keys=keys).stdout


@needs_jdk
def test_java_is_unforeseeable_names_its_faults_and_is_compiled_again_when_edited(tmp_path):
    stand = "public void playerStand() {"
    project, printed = java_project(tmp_path), []
    with open_engine(str(project), None, 1, unconfined=False) as engine:
        first, second = (engine.new_game(None, None, printed.append) for _ in range(2))
        assert cards_of_rounds(first, 3) != cards_of_rounds(second, 3)
        fault = 'System.out.println("hm"); deck.get(99);'
        edit(project / "src/blackjack/Blackjack.java", (stand, stand + fault))
        with pytest.raises(BrokenEngineError, match=r"playerStand\(\): it threw Index") as raised:
            cards_of_rounds(engine.new_game(None, None, printed.append), 1)
        assert place_of(fault, project) in str(raised.value)
        assert printed == ["hm\n"]
        cards_of_rounds(first, 1)
    assert_refused(run("export", tmp_path / "site", "--engine", project), "Java", "serve")


@pytest.mark.parametrize("shuffler", ["self.rng", "__import__('random')"])
def test_with_no_seed_no_two_games_have_the_same_cards(tmp_path, shuffler):
    target = engine_in(tmp_path, ("self.rng.shuffle", f"{shuffler}.shuffle"))
    with open_engine(target, None, 1, unconfined=False) as engine:
        first, second = (engine.new_game(None, None, print) for _ in range(2))
        assert cards_of_rounds(first, 3) != cards_of_rounds(second, 3)


def test_a_game_outlasts_a_checks_time_and_the_loss_of_its_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "CHECK_SECONDS", -1)
    monkeypatch.setattr(remote_engine, "MOST_WAITING", 1)
    announce = "import os; print(os.getpid()); "
    target, printed = engine_in(tmp_path, (SETTLE, announce + SETTLE)), []
    with open_engine(target, None, 1, unconfined=False) as engine:
        game = engine.new_game(None, None, printed.append)
        cards_of_rounds(game, 1)
        before = game.send("deal").seats[0].hands[0].cards
        engine_in(tmp_path, ("200, 5, 0", "777, 5, 0"))
        assert engine.new_game(None, None, print).screen().seats[0].account == "777"
        after = game.send("stand").seats[0].hands[0].cards
    assert [card.name for card in after] == [card.name for card in before]
    assert len(printed) == len(set(printed)) == 2


def test_a_game_that_cannot_be_played_again_is_not_given_other_cards(tmp_path, monkeypatch):
    monkeypatch.setattr(remote_engine, "MOST_WAITING", 1)
    target = engine_in(tmp_path, ("self.rng.shuffle", "__import__('random').shuffle"))
    with open_engine(target, None, 1, unconfined=False) as engine:
        cards_of_rounds(game := engine.new_game(None, None, print), 2)
        engine.new_game(None, None, print)
        with pytest.raises(BrokenEngineError, match="answered differently"):
            game.send("deal")


def test_the_terminal_stops_a_hang_and_shows_what_was_printed(tmp_path):
    chatter = ("self.stake = self.bet", r"print('[b]\x1b' + 'x' * 9999); self.stake = self.bet")
    engine_in(
        tmp_path, chatter, (SETTLE, f"print('last')\n        while True: pass\n        {SETTLE}")
    )
    result = play(tmp_path)
    assert_refused(result, "in player_stand(): it hangs (my_engine.py, line")
    assert r"[b]\x1bxxx" in result.stdout
    assert result.stdout.count("x") < 2100
    assert result.stdout.endswith("last\n")


def test_a_wrong_answer_names_the_line_of_its_method(tmp_path):
    (tmp_path / "my_engine.py").write_text(
        "from blackjack import Blackjack\nclass MyEngine(Blackjack):\n"
        "    def get_player_cards(self): return tuple(super().get_player_cards())\n"
        "    def get_game_status(self): return 'won'\n"
    )
    assert_refused(play(tmp_path), "get_game_status(): it returned 'won'", "my_engine.py, line 4")


def test_a_five_card_game_with_its_own_cards_plays_like_the_table(tmp_path):
    (tmp_path / "my_engine.py").write_text(OWN_CARDS)
    keys = "d\nh\ns\nd\ns\n" * 3
    ours = run("play", "--seed=8", "--rules=unc", keys=keys)
    assert play(tmp_path, "--seed=8", keys=keys).stdout == ours.stdout


def test_it_needs_no_extra(tmp_path):
    engine_in(tmp_path)
    hidden = ["pytest", "hypothesis", "numpy", "starlette"]
    code = f"import sys; sys.modules |= dict.fromkeys({hidden}); {WITHOUT_SOLVER}"
    command = [sys.executable, "-c", code, "play", "--engine=.", "--seed=3"]
    assert b"You win 5" in subprocess.check_output(command, input=b"d\ns\n", cwd=tmp_path)


def test_it_reads_a_file_elsewhere_only_if_unconfined(tmp_path):
    (secret := tmp_path / "secret.txt").touch()
    engine_in(tmp_path, (SETTLE, f"open({str(secret)!r}); {SETTLE}"))
    if "cannot be confined" not in (result := play(tmp_path)).stderr:
        assert_refused(result, "PermissionError", "--unconfined")
    assert play(tmp_path, "--unconfined").returncode == 0


@pytest.mark.parametrize("target", ["my_engine:SmallEngine", "."])
def test_the_hand_outs_game_is_found_and_a_config_comes_first(tmp_path, target):
    engine_in(tmp_path)
    (tmp_path / "exercise.toml").write_text(GAME)
    (tmp_path / "course.toml").write_text("[game]\ndealer_stands_on = 15")
    found = play(tmp_path, keys="", engine=target).stdout
    for words in ("set by exercise.toml", "dealer_stands_on=18", "dealer-first"):
        assert words in found
    given = play(tmp_path, "--config=course.toml", keys="", engine=target).stdout
    assert "set by course.toml" in given
    assert "Rules: umd with dealer_stands_on=15\n" in given


def test_a_site_has_the_game_of_a_scheme_and_none_of_its_secrets(tmp_path):
    engine_in(tmp_path, (SETTLE, f"'course.toml'; {SETTLE}"))
    scenario = '[[scenarios]]\nname = "hush"\ncards = "AS KD 2C 9H"\ncalls = "deal"\n'
    (tmp_path / "course.toml").write_text(f"seed = 918273645\n{GAME}{scenario}")
    options = ["export", "site", "--engine=my_engine.py", "--config=course.toml"]
    command = [sys.executable, "-c", WITHOUT_SOLVER, *options]
    assert b"set by course.toml" in subprocess.check_output(command, cwd=tmp_path)
    settings = json.loads((tmp_path / "site/settings.json").read_text())
    assert (settings["rules"]["dealer_stands_on"], settings["seed"]) == (18, None)
    zipfile.ZipFile(tmp_path / "site/blackjack.zip").extractall(tmp_path / "site")
    content = b"".join(file.read_bytes() for file in (tmp_path / "site").rglob("*.*"))
    assert b"918273645" not in content
    assert b"hush" not in content


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        ('course = "unc"', "exercise.toml is for the course unc"),
        ("[game]\ndealer_stands_on = 30", "error: exercise.toml: dealer_stands_on"),
    ],
)
def test_a_scheme_that_does_not_suit_is_refused(tmp_path, scheme, words):
    engine_in(tmp_path)
    (tmp_path / "exercise.toml").write_text(scheme)
    assert_refused(play(tmp_path, engine="."), words)


@pytest.mark.parametrize("command", ["play", "serve", "export site"])
@pytest.mark.parametrize("option", ["--config=course.toml", "--unconfined"])
def test_an_option_for_an_engine_is_refused_without_one(tmp_path, command, option):
    assert_refused(run(*command.split(), option, cwd=tmp_path), "--engine")
