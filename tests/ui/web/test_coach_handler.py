"""The coach's side of the page, without a browser: on the server, and in the exported site."""

import json
import random
from types import SimpleNamespace

import pytest

from blackjack import CardValue, Rules
from blackjack.analysis import Counting
from blackjack.ui.coach.at_table import Memory, TableCoach
from blackjack.ui.coach.progress import Progress
from blackjack.ui.coach.remarks import Remark
from blackjack.ui.hints import value_table_of
from blackjack.ui.web import coach_memory
from blackjack.ui.web.offline import Offline
from blackjack.ui.web.session import Session, table_menu
from blackjack.ui.web.site import CDN, site_files
from tests.helpers import ROOT
from tests.ui.coach.test_plan_drills import judge_of
from tests.ui.web.servers import Player, serve

STORED = (ROOT / "tests/ui/coach/progress-v1.json").read_text()


class Pupil(Player):
    """Keeps the progress and the coach's memory, as the page does."""

    progress = memory = None

    def ask(self, ask, **request):
        kept = {"progress": self.progress, "memory": self.memory}
        body = {"ask": ask, "coaching": True, **kept, **request}
        answer = self.client.post(f"{self.url}api/coach", json=body, timeout=300).json()
        self.progress = answer.get("progress") or self.progress
        self.memory = answer.get("memory") or self.memory
        return answer

    def play(self, *commands):
        for command in commands:
            self.send(command=command, coached=True)


class Visitor:
    """Likewise at a site, whose Python starts again with each reload."""

    def __init__(self, files, **settings):
        self.files, self.settings, self.site = files, settings, None
        self.reload()

    def reload(self):
        stored, self.site = self.site and self.site.save(), Offline(self.files["settings.json"])
        assert not (stored and self.site.load(stored))
        self.coach = self.site.open_coach()
        name = self.coach.file_wanted()
        assert self.coach.take(name, download(self.files[name])) == ""

    def send(self, **request):
        move = json.loads(self.site.answer())["move"]
        return json.loads(self.site.answer(json.dumps({"move": move, **request})))

    def play(self, *commands):
        return [self.send(command=command, coached=True) for command in commands][-1]

    def ask(self, ask, **request):
        body = {"ask": ask, "coaching": True, **self.settings, **request}
        answer = json.loads(self.coach.answer(json.dumps(body)))
        self.settings |= {key: answer[key] for key in ("progress", "memory") if answer.get(key)}
        return answer


@pytest.fixture(scope="module")
def url():
    with serve("--rules=european", "--seed=3") as server:
        yield server.url


@pytest.fixture(scope="module")
def files():
    books = [value_table_of(Rules.preset(name)) for name in ("european", "umd")]
    return site_files(Rules.preset("european"), 3, CDN, books)


def download(content):
    return SimpleNamespace(to_bytes=lambda: content)


def test_the_site_says_what_the_server_says_however_often_it_is_reloaded(url, files):
    served, site, rng = Pupil(url), Visitor(files, count_mode="shown"), random.Random(1)
    for _ in range(150):
        enabled = served.page["screen"]["enabled"]
        plays = [each for each in enabled if each not in ("hint", "raise", "lower", "chips")]
        command = "split" if "split" in plays else rng.choice(plays or ["chips"])
        served.play(command)
        site.play(command)
        if rng.random() < 0.3:
            site.reload()
        expected = served.ask("look", count_mode="shown")["table"]
        if rng.random() < 0.6:  # Otherwise the request failed.
            assert site.ask("look")["table"] == expected
    assert site.ask("look")["table"] == expected
    [game] = Progress.from_json(served.progress).games.values()
    assert 10 < game.table.right < game.table.asked - 10


def test_the_site_wants_the_values_of_one_game_at_a_time(files):
    site = Offline(files["settings.json"])
    coach = site.open_coach()
    first = coach.file_wanted()
    assert "upload them again" in coach.take(first, download(files[first][:999]))
    coach.take(first, download(files[first]))
    assert coach.file_wanted() is None
    site.answer(json.dumps({"move": 0, "game": "umd"}))
    assert coach.file_wanted() in files.keys() - {first}
    site.answer(json.dumps({"move": 1, "game": "unc"}))
    assert "no coach for these rules" in coach.answer('{"ask": "look"}')


def test_a_move_is_judged_once_and_only_if_it_was_coached(url):
    pupil = Pupil(url)
    pupil.play("deal", "stand")
    lost = pupil.ask("look")["table"]
    pupil.progress = pupil.memory = None  # That answer never arrived.
    assert pupil.ask("look")["table"] == lost
    assert lost["accuracy"] == "0 of 1 right (0%)"
    assert pupil.ask("look")["progress"] is None
    pupil.send("deal", "stand")
    assert pupil.ask("look")["progress"] is None


def test_a_slow_request_from_before_coaching_began_leaves_the_later_moves(url):
    pupil = Pupil(url)
    before = pupil.page["move"]
    pupil.play("deal", "stand")
    pupil.ask("look", coaching=False, move=before)
    assert pupil.ask("look", move=pupil.page["move"])["table"]["accuracy"] == "0 of 1 right (0%)"
    pupil.ask("look", move=before)  # From a tab that is behind.
    assert pupil.ask("look")["progress"] is None


def test_an_open_question_and_a_mistake_outlast_a_reload_but_not_a_fresh_start(files):
    site = Visitor(files, count_mode="hidden", drill_count="ko")
    while not (table := site.ask("look")["table"])["question"]:
        site.play("deal", "decline", "hit", "hit", "hit", "stand")
    assert table["question"] == "Hi-Lo: running count?"
    assert site.ask("running")["drill"]["question"].startswith("KO")
    site.reload()
    assert site.ask("look")["table"] == table
    assert "not +99" in (remarks := site.ask("tell", value="99")["table"]["remarks"])[-1]["text"]
    site.reload()
    assert site.ask("look")["table"]["remarks"] == remarks
    site.send(restart="european")
    site.reload()
    assert site.ask("look")["table"]["remarks"] == []


def test_a_tab_that_is_behind_has_no_move_scored_again(files):
    site = Visitor(files)
    site.play("deal", "stand")
    stored = site.site.save()  # Another tab takes the move up from here.
    site.ask("look")
    site.ask("look", move=0)
    site.site.load(stored)
    assert site.ask("look")["progress"] is None


def test_a_visit_to_another_table_has_no_move_scored_again(url):
    first, second = Pupil(url), Pupil(url)
    first.play("deal", "stand")
    assert first.ask("look")["table"]["remarks"]
    elsewhere = second.ask("look", progress=first.progress, memory=first.memory)
    assert elsewhere["table"]["remarks"] == []
    assert first.ask("look", memory=second.memory)["progress"] is None


def test_a_move_of_one_game_is_not_judged_in_another(url):
    pupil = Pupil(url)
    pupil.play("deal", "stand")
    pupil.send(game="umd")
    assert pupil.ask("look")["progress"] is None


def test_a_coach_is_recalled_as_it_was():
    session, plan = Session(table_menu(Rules(), 1, None)), Counting(enter_at=2)
    coach, recalled = TableCoach(random.Random(1)), TableCoach(random.Random(2))
    coach.plan, recalled.plan = judge_of(plan), judge_of(plan)
    coach.plan.has_entered = coach.hides_count = True
    coach.memory = Memory(
        0, [Remark(False, "No.", "Why")], dict(zip(CardValue, range(13), strict=True))
    )
    coach_memory.recall(
        coach_memory.stored(coach, {0: 0}), recalled, session, value_table_of(Rules())
    )
    assert (recalled.memory, recalled.value_table) == (coach.memory, None)
    assert (recalled.plan.has_entered, recalled.hides_count) == (True, True)


def test_a_stored_memory_and_move_open_whole(files):
    stored = json.loads((ROOT / "tests/ui/web/coached-v1.json").read_text())
    site = Visitor(files, memory=stored["memory"])
    assert site.site.load(stored["games"]) == ""
    table = site.ask("look")["table"]
    assert [remark["text"].split(":")[0] for remark in table["remarks"]] == stored["mistakes_in"]
    assert table["accuracy"] == "0 of 1 right (0%)"


def test_a_damaged_memory_or_stored_move_costs_no_game_and_no_progress(files):
    site = Visitor(files)
    site.play("deal", "stand")
    progress = site.ask("look")["progress"]
    site.ask("look")
    for memory in ("", "[]", site.settings["memory"][:-9]):
        assert site.ask("look", memory=memory)["progress"] is None
    assert site.settings["progress"] == progress
    page, stored = site.play("deal"), json.loads(site.site.save())
    for moves in ([[1, "{}", "hit", "{}"]], [7], [[1, *stored["moves"][0][1:]][:3]]):
        assert site.site.load(json.dumps(stored | {"moves": moves})) == ""
        assert json.loads(site.site.answer())["move"] == page["move"]


def test_a_drill_that_is_open_in_two_tabs_takes_an_answer_from_each(url):
    pupil = Pupil(url)
    hands = [pupil.ask("drill", value="soft")["drill"] for _ in range(2)]
    trays = [pupil.ask("true")["drill"] for _ in range(2)]
    for hand, tray in zip(hands, trays, strict=True):
        assert pupil.ask("play", value="hit", number=hand["number"])["drill"]["remark"]
        assert pupil.ask("answer", value="99", number=tray["number"])["remark"]
    assert Progress.from_json(pupil.progress).skills["true"].asked == 2


def test_a_drill_touches_no_game_and_takes_one_answer_for_a_hand(url):
    pupil = Pupil(url)
    before, hand = pupil.page, pupil.ask("drill", value="soft")["drill"]
    assert pupil.ask("play", value="hit", number=hand["number"])["drill"]["remark"]
    assert "closed" in pupil.ask("play", value="hit", number=hand["number"])["error"]
    assert pupil.open_table(url) == before


def test_damaged_progress_is_set_aside_but_newer_progress_is_not(url):
    pupil = Pupil(url)
    assert "set aside" in pupil.ask("look", progress=STORED[:99])["set_aside"]
    assert Progress.from_json(pupil.progress) == Progress()
    newer = pupil.ask("look", progress=STORED.replace('"version": 1', '"version": 3'))
    assert list(newer) == ["error"]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"ask": "dance"}, "unknown request"),
        ({"ask": "look", "progress": 5}, "wrong type"),
        ({"ask": "look", "colour": "red"}, "JSON object of"),
        ({"ask": "look", "count": "lucky"}, "unknown count"),
        ({"ask": "look", "progress": "x" * 2_000_001}, "at most"),
        ({"ask": "drill", "value": "odd"}, "unknown drill"),
        ({"ask": "running", "cards": 0}, "from 1 to 311"),
        ({"ask": "bets"}, "made from a plan"),
        ({"ask": "hint"}, "no hand is in turn"),
        ({"ask": "tell", "value": "1"}, "has not asked"),
    ],
)
def test_a_bad_request_is_refused(url, request_, words):
    assert words in Pupil(url).ask(**request_)["error"]
