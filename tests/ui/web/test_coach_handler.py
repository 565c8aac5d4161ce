"""The coach's side of the page, without a browser: on the server, and in the exported site."""

import json
import random
from types import SimpleNamespace

import pytest

from blackjack import Rules
from blackjack.ui.coach.progress import Progress
from blackjack.ui.hints import value_table_of
from blackjack.ui.web.offline import Offline
from blackjack.ui.web.site import CDN, site_files
from tests.helpers import ROOT
from tests.ui.web.servers import Player, serve

STORED = (ROOT / "tests/ui/coach/progress-v1.json").read_text()


class Pupil(Player):
    """Keeps the progress, as the page does."""

    progress = None

    def ask(self, ask, **request):
        body = {"ask": ask, "progress": self.progress, "coaching": True, **request}
        answer = self.client.post(f"{self.url}api/coach", json=body, timeout=300).json()
        self.progress = answer.get("progress") or self.progress
        return answer

    def watch(self):
        return self.ask("watch", number=self.page["move"])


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


def test_the_site_says_what_the_server_says(url, files):
    served, site, rng = Pupil(url), Offline(files["settings.json"]), random.Random(1)
    coach, progress = site.open_coach(), None
    name = coach.file_wanted()
    assert coach.take(name, download(files[name])) == ""
    for move in range(150):
        enabled = served.page["screen"]["enabled"]
        plays = [each for each in enabled if each not in ("hint", "raise", "lower", "chips")]
        command = "split" if "split" in plays else rng.choice(plays or ["chips"])
        served.send(command)
        site.answer(json.dumps({"move": move, "command": command}))
        request = {"ask": "watch", "number": move + 1, "coaching": True, "progress": progress}
        answer = json.loads(coach.answer(json.dumps(request)))
        assert answer == served.watch()
        progress = answer["progress"] or progress
    [game] = Progress.from_json(progress).games.values()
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


def test_a_move_is_judged_once(url):
    pupil = Pupil(url)
    pupil.send("deal", "stand")
    assert pupil.watch()["table"]["accuracy"] == "0 of 1 right (0%)"
    assert pupil.watch()["progress"] is None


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
        ({"ask": "tell", "value": "1"}, "has not asked"),
    ],
)
def test_a_bad_request_is_refused(url, request_, words):
    assert words in Pupil(url).ask(**request_)["error"]


def test_a_missed_move_is_scored_again_only_for_the_tab_that_lost_its_verdict(url):
    pupil = Pupil(url)
    pupil.send("deal", "stand")
    missed = dict.fromkeys(["first_missed", "last_missed"], pupil.page["move"])
    first = pupil.ask("watch", number=pupil.page["move"], tab="one")["table"]
    assert "of 1 right" in first["accuracy"]
    assert pupil.ask("look", tab="other", **missed)["table"] == first
    pupil.progress = None
    assert pupil.ask("look", tab="one", **missed)["table"] == first
