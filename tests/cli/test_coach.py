"""`blackjack train`, `blackjack review` and the coach in `blackjack play`."""

import json
import re

import pytest

from blackjack import Rules
from blackjack.analysis import solve
from blackjack.ui.coach.progress import Progress
from tests.helpers import ROOT, assert_refused, play, run

STORED = (ROOT / "tests/ui/coach/progress-v1.json").read_text()
PLAN = ROOT / "tests/analysis/plan-v1.json"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


def kept(path):
    return Progress.from_json(path.read_text())


def test_the_plain_table_has_no_coach_and_keeps_no_progress(tmp_path):
    result = run("play", "--seed=3", keys="d\ns\n")
    assert "c coach on/off" in result.stdout
    assert "House edge" not in result.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_coach_is_switched_on_at_the_table_and_its_progress_lasts(tmp_path):
    first = run("play", "--seed=3", keys="d\nc\nv\ns\nc\nd\ns\n")
    assert (first.returncode, first.stderr) == (0, "")
    for words in ("Soft 15 against a 7: hit. Standing costs", ">H", "Luck: +", "House edge"):
        assert words in first.stdout
    assert "You win 5: the dealer busts with 25." in first.stdout
    assert "Plays: 1 of 2 right" in run("play", "--seed=3", "--coach", keys="d\nh\n").stdout
    assert (
        kept(tmp_path / "data/blackjack/progress.json").games[Rules.preset("umd")].table.asked == 2
    )


def test_a_hidden_count_is_asked_for_and_judged():
    result = run("play", "--rules=casino", "--hide-count", keys="d\nn\ns\nk 999\n" * 8 + "o\n")
    before, _, after = result.stdout.partition("Hi-Lo: running count?")
    assert "Hi-Lo: running count" not in before
    assert "not +999" in after
    assert "Hi-Lo: running count" in after


def test_a_plan_brings_its_rules_and_judges_the_bets():
    result = run("play", "--plan", PLAN, "--unit=2", "--seed=1", keys="b 77\n" + "d\nn\ns\n" * 2)
    assert re.search(r"Bet \d+( or less)?, not 77", result.stdout)
    assert_refused(run("play", "--plan", PLAN, "--rules=umd"), "the plan is for")


def test_a_new_game_has_the_plans_bankroll_and_unit_unless_chips_are_given():
    def standing(*options):
        return re.findall(r"Account (\d+) +Bet (\d+)", run("play", *options).stdout)

    assert standing("--plan", PLAN) == [("10000", "9")]
    assert standing("--plan", PLAN, "--seats=2") == [("10000", "9")] * 2
    assert standing("--plan", PLAN, "--unit=1000") == [("1000000", "1000")]
    assert standing("--plan", PLAN, "--chips=2.5k") == [("2500", "9")]
    assert standing("--chips=40,000", "--save=game.json") == [("40000", "5")]
    assert "saved account replaces --chips" in run("play", "--chips=7", "--save=game.json").stdout
    assert standing("--plan", PLAN, "--save=plan-game.json") == [("10000", "9")]
    assert_refused(run("play", "--chips=0"), "--chips")
    assert_refused(run("play", "--chips=9", "--rules=unc"), "played for a tally")


def test_the_chart_under_a_plan_is_the_plans():
    shown = run("play", "--plan", PLAN, "--seed=1", keys="v\n").stdout
    assert "Your plan, at true count 0" in shown
    assert "+4 or more: bet 108" in " ".join(shown.split())
    assert "insure from +3" in " ".join(shown.split())


def test_a_drill_goes_from_hand_to_hand_and_is_remembered(tmp_path):
    result = run(
        "train", "pairs", "--seed=1", "--progress=mine.json", keys="s\nfly\nr\nd\nh\nv\np\n"
    )
    assert (result.returncode, result.stderr) == (0, "")
    for words in (
        "A pair of",
        "'fly' is not an action",
        "Cannot surrender",
        "A drill deals by itself",
        "! missed",
        " of 3 right",
    ):
        assert words in result.stdout
    assert "Account" not in result.stdout
    cells = kept(tmp_path / "mine.json").games[Rules()].cells
    assert sum(record.asked for record in cells.values()) == 3


def test_a_plans_indexes_and_bets_are_drilled(tmp_path):
    options = ("--plan", PLAN, "--seed=1", "--progress=mine.json")
    shown = run("train", *options, keys="v\n" + "h\nn\n" * 5).stdout
    for words in ("Hi-Lo: true count", "of 12 index plays mastered", "Your plan says", "? depends"):
        assert words in " ".join(shown.split())
    shown = run("train", "bets", *options, "--unit=10", keys="5e\n7\n").stdout
    assert re.search(r"Your unit is 10.*not '5e'.*Bet \d+0, not 7", shown, re.DOTALL)
    skills = kept(tmp_path / "mine.json").skills
    assert (skills["bets"].asked, skills["indexes"].asked >= 5) == (1, True)
    assert_refused(run("train", "bets"), "give --plan")
    assert_refused(run("train", "hard", *options), "no use for --plan")
    assert_refused(run("train", "indexes", *options, "--rules=umd"), "the plan is for")


def test_progress_lists_the_habits_that_a_review_of_the_same_rounds_does():
    keys = "d\nn\ns\n" * 25
    run("play", "--rules=casino", "--seed=2", "--coach", "--log=rounds.jsonl", keys=keys)

    def habits(*command):
        shown = " ".join(run(*command).stdout.split())
        return re.findall(r"\d+\. [A-Z][^:.]*: \w+, not \w+\. \d+ times?, costing \S+", shown)

    assert len(reviewed := habits("review", "rounds.jsonl")) == 10
    assert habits("train", "--show") == reviewed


def test_counts_are_drilled():
    shown = run("train", "running-count", "--seed=1", "--cards=9").stdout
    ranks = re.findall(r"(\w+)[♠♥♦♣]", shown)
    count = sum(1 if rank in "23456" else 0 if rank in "789" else -1 for rank in ranks)
    result = run("train", "running-count", "--seed=1", "--cards=9", keys=f"two\n{count}\n99\n")
    assert len(ranks) == 9
    assert "A count is a number" in result.stdout
    assert "1 of 2 right" in result.stdout

    tray = run("train", "true-count", "--seed=2", "--count=Zen", keys="99\n").stdout
    decks = re.search("█+", tray)[0].count("█") / 8
    assert f"6 less {decks:g} in the tray" in tray


def test_progress_is_shown_and_reset(tmp_path):
    (tmp_path / "mine.json").write_text(STORED)
    shown = run("train", "--show", "--progress=mine.json").stdout
    for words in ("1 of 340 hands mastered", "True count: 3 of 4 right", "too: unc"):
        assert words in shown
    assert "is reset" in run("train", "--reset", "--progress=mine.json").stdout
    assert kept(tmp_path / "mine.json") == Progress()


@pytest.mark.parametrize("damaged", [STORED[:200].encode(), b"\xff\x00junk"], ids=["cut", "junk"])
def test_damaged_progress_is_set_aside_and_the_game_is_untouched(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    run("play", "--save=game.json", keys="d\n")
    game = (tmp_path / "game.json").read_text()
    (tmp_path / "progress.json").write_bytes(damaged)
    (tmp_path / "progress.json.damaged").write_text("earlier")
    result = run("play", "--save=game.json", "--count=ko")
    assert "Your progress was set aside as" in result.stdout
    assert (tmp_path / "progress.json.damaged-2").read_bytes() == damaged
    assert (tmp_path / "game.json").read_text() == game


@pytest.mark.parametrize(
    "content",
    [STORED.replace('"version": 1', '"version": 3'), PLAN.read_text(), STORED[:200]],
    ids=["new", "plan", "cut"],
)
def test_a_file_that_is_not_ours_to_change_is_left_alone(tmp_path, content):
    (tmp_path / "mine.json").write_text(content)
    assert_refused(run("train", "--reset", "--progress=mine.json"), "cannot keep progress")
    assert (tmp_path / "mine.json").read_text() == content


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("train pair", "did you mean pairs"),
        ("train soft --pace=1", "no use for --pace"),
        ("train running-count --pace=0", "--pace must be from"),
        ("train running-count --decks=1 --cards=52", "from 1 to 51"),
        ("train true-count --count=ko", "has no true count"),
        ("train --reset --rules=umd", "no use for --rules"),
        ("play --unit=5", "give --plan"),
        ("play --save=a.json --progress=a.json", "a file each"),
        ("review missing.log", "cannot read"),
    ],
)
def test_bad_options_are_refused(arguments, words):
    assert_refused(run(*arguments.split()), words)


def write_log(path):
    tables = [
        play("TS 6D 5H TC 4S 2D", "hit", "stand"),
        play("TS 6D 5H TC KS", "hit", bets=(30,)),
        play("TS TD 6H 9C", "stand"),
        play("9S TS 6D TD TH TC 5D 5H 5S", "stand", "hit", chips=[50, 50], bets=(5, 5)),
    ]
    path.write_text("".join(table.record().to_json() + "\n" for table in tables))


def test_a_review_finds_the_mistakes_and_puts_the_costliest_habit_first(tmp_path):
    write_log(tmp_path / "my.log")
    found, values = (
        json.loads(run("review", "my.log", "--json").stdout),
        solve(Rules()).action_values,
    )
    gaps = [abs(v["hit"] - v["stand"]) for v in map(values, ["T 5", "T 5", "T 6", "T T"], "66T6")]
    assert found["decisions"] == 6
    assert [each["cost"] for each in found["mistakes"]] == pytest.approx(gaps)
    assert [each["best"] for each in found["mistakes"]] == ["stand", "stand", "hit", "stand"]
    assert found["cost"] == pytest.approx(sum(gaps))
    assert [each["cell"] for each in found["habits"]] == [
        "pair T v 6",
        "hard 15 v 6",
        "hard 16 v T",
    ]
    assert found["habits"][1]["chips"] == pytest.approx(40 * gaps[0])
    assert "1 round, 1 decision, 1 mistake." in run("review", "my.log", "--seat=2").stdout


def test_a_review_goes_past_a_damaged_line(tmp_path):
    write_log(log := tmp_path / "my.log")
    log.write_text(log.read_text().replace("KS", "QS"))
    result = run("review", log)
    assert (result.returncode, result.stderr.count("line 2")) == (1, 1)
    assert "3 rounds, 5 decisions, 3 mistakes." in result.stdout


def test_a_folder_that_takes_no_files_is_refused_only_where_progress_is_to_be_kept(monkeypatch):
    def refuse(folder):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("blackjack.plumbing.files._try_a_file_in", refuse)
    for command in ("train hard", "train true-count", "play --coach --progress=p.json"):
        assert_refused(run(*command.split()), "cannot write", "Permission denied")
    for command in ("train --show", "play"):
        assert run(*command.split(), "--progress=p.json").returncode == 0
