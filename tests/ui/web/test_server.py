import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from blackjack import Rules
from blackjack.ui.hints import solver_hint
from blackjack.ui.web.server import create_app
from blackjack.ui.web.session import table_menu
from blackjack.ui.web.session_store import MAX_IDLE_SECONDS, SessionStore
from tests.testing.faults import edited_source
from tests.ui.web.servers import Player, serve_plainly

MENU = table_menu(Rules.preset("umd"), 3, solver_hint)  # Ace-four, against a seven and a three.
DEAL = {"move": 0, "command": "deal"}


@pytest.fixture
def numbered_from_zero(monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 0)


pytestmark = pytest.mark.usefixtures("numbered_from_zero")


def browser(app=None):
    client = TestClient(app or create_app(SessionStore(MENU)), "http://127.0.0.1:8021")
    client.post("/api/table", json={})
    return client


def test_each_browser_has_its_own_table_and_never_gets_the_hole_card():
    app = create_app(SessionStore(MENU))
    first, second = browser(app), browser(app)
    dealt = first.post("/api/move", json=DEAL)
    assert "ace of diamonds" in dealt.text
    assert "hearts" not in dealt.text
    assert first.post("/api/table", json={}).json()["screen"]["in_round"]
    assert not second.post("/api/table", json={}).json()["screen"]["in_round"]


def test_another_game_waits_while_one_is_played():
    client = browser()
    requests = [DEAL, {"move": 1, "game": "unc"}, {"move": 2, "game": "umd"}]
    pages = [client.post("/api/move", json=request).json() for request in requests]
    assert [page["screen"]["in_round"] for page in pages] == [True, False, True]


@pytest.mark.parametrize(
    ("request_parts", "status"),
    [
        ({"json": {"move": 0, "command": "hit"}}, 409),
        ({"json": {"move": 1, "command": "deal"}}, 409),
        ({"json": {"move": 0, "command": "cheat"}}, 400),
        ({"json": {"move": 0, "command": ["deal"]}}, 400),
        ({"json": {"move": False, "command": "deal"}}, 400),
        ({"json": {"move": 0, "game": "../rules.toml"}}, 400),
        ({"json": {"move": 0, "restart": "unc"}}, 400),
        ({"json": []}, 400),
        ({"content": b'{"move": 0, "game": "\\ud800"}'}, 400),
        ({"content": b"\xff{"}, 400),
        ({"content": b"[" * 1000}, 400),
        ({"content": b" " * 2000}, 413),
        ({"json": DEAL, "headers": {"content-type": "text/plain"}}, 415),
        ({"json": DEAL, "headers": {"origin": "http://127.0.0.1:9999"}}, 403),
        ({"json": DEAL, "headers": {"origin": "null"}}, 403),
        ({"json": DEAL, "headers": {"host": "elsewhere.example"}}, 400),
        ({"json": DEAL, "headers": {"cookie": "blackjack-0=guess"}}, 410),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(request_parts, status):
    client = browser()
    client.headers["content-type"] = "application/json"
    before = client.post("/api/table").json()
    response = client.post("/api/move", **request_parts)
    assert (response.status_code, list(response.json())) == (status, ["error"])
    assert client.post("/api/table").json() == before


def test_the_page_comes_with_its_defences():
    client = browser()
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    cookie = client.post("/api/table", json={}).headers["set-cookie"].lower()
    assert "samesite=strict" in cookie
    assert "httponly" in cookie
    assert client.get("/%2e%2e/server.py").status_code == 404


@pytest.mark.parametrize(
    ("listens_on", "host", "status"),
    [
        ("127.0.0.1", "localhost:8021", 200),
        ("127.0.0.1", "[::1]:8021", 200),
        ("127.0.0.1", "192.0.2.7", 400),
        ("127.0.0.1", "[", 400),
        ("0.0.0.0", "192.0.2.7:8021", 200),
        ("0.0.0.0", "elsewhere.example", 400),
    ],
)
def test_only_the_servers_own_names_are_answered(listens_on, host, status):
    client = browser(create_app(SessionStore(MENU), listens_on))
    assert client.get("/", headers={"host": host}).status_code == status


def test_tables_are_bounded_in_number_and_idle_time():
    now = [0]
    store = SessionStore(MENU, capacity=2, clock=lambda: now[0])
    opened, onlooker = store.admit(), store.admit()
    opened.session.move = 1
    store.admit().session.move = 1
    assert (store.find(onlooker.token), store.admit()) == (None, None)
    for _ in range(2):
        now[0] += MAX_IDLE_SECONDS
        assert store.find(opened.token) is opened
    assert store.admit() is not None


def test_a_table_that_expired_is_announced_as_new():
    now = [0]
    client = browser(create_app(SessionStore(MENU, clock=lambda: now[0])))
    assert client.post("/api/move", json=DEAL).json()["notice"] == ""
    now[0] += MAX_IDLE_SECONDS + 1
    page = client.post("/api/table", json={}).json()
    assert page["notice"].startswith("This is a new table: your last one was idle for too long")
    now[0] += MAX_IDLE_SECONDS + 1  # Nothing was played at that one, so nothing is lost with it.
    assert client.post("/api/table", json={}).json()["notice"] == ""


def test_an_engines_first_fault_answers_every_later_move(tmp_path):
    (tmp_path / "mine.py").write_text(edited_source(("mine, theirs = ", "mine, theirs = 1 / 0, ")))
    with serve_plainly("--engine", "mine:SmallEngine", cwd=tmp_path) as server:
        player, other = Player(server.url), Player(server.url)
        assert len(player.page["games"]) == 1
        assert "out of date" in player.send(**DEAL)["error"]  # As from before a restart.
        first = player.send("deal", "stand")["error"]
        assert "ZeroDivision" in first
        assert [player.send(command)["error"] for command in ("hit", "deal")] == [first] * 2
        assert other.send("deal")["screen"]["in_round"]


def test_an_engine_that_is_asleep_holds_up_no_other_browser(tmp_path):
    sleep = "print('asleep', flush=True); import time; time.sleep(9999); mine, theirs = "
    (tmp_path / "mine.py").write_text(edited_source(("mine, theirs = ", sleep)))
    with serve_plainly("--engine", "mine.py", cwd=tmp_path) as server, ThreadPoolExecutor() as pool:
        player, other = Player(server.url), Player(server.url)
        player.send("deal")
        answer = pool.submit(player.send, "stand")
        assert other.send("deal")["screen"]["in_round"]
        assert not answer.done()
        assert "in player_stand(): it hangs (mine.py, line" in answer.result()["error"]
        assert server.process.stdout.readline() == "asleep\n"
        assert "error" not in other.send("hit")
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(60), server.errors()) == (0, "")


def test_an_engine_that_ends_its_process_ends_only_its_own_game(tmp_path):
    leave = ("mine, theirs = ", "import os; os.kill(os.getpid(), 9); mine, theirs = ")
    (tmp_path / "mine.py").write_text(edited_source(leave))
    with serve_plainly("--engine", "mine.py", cwd=tmp_path) as server:
        player, other = Player(server.url), Player(server.url)
        other.send("deal")
        assert "player_stand(): the engine's code ended" in player.send("deal", "stand")["error"]
        assert "error" not in other.send("hit")


def test_an_engine_is_served_with_its_own_report_and_never_ours(tmp_path):
    (tmp_path / "mine.py").write_text(edited_source())
    with serve_plainly("--engine", "mine.py", cwd=tmp_path) as server:
        get = Player(server.url).client.get
        assert get(f"{server.url}report.html").status_code == 404
        assert "report.html" not in get(server.url).text
    (tmp_path / "report.html").write_text("<img src=ace.PNG> Mine")
    (tmp_path / "ace.PNG").write_bytes(b"png")
    with serve_plainly("--engine", "mine.py", cwd=tmp_path) as server:
        get = Player(server.url).client.get
        assert get(f"{server.url}report.html").text.endswith("Mine")
        assert get(f"{server.url}ace.PNG").headers["content-type"] == "image/png"
        assert get(f"{server.url}mine.py").status_code == 404


def test_starting_afresh_runs_the_mended_files_and_a_long_error_is_cut(tmp_path):
    source = edited_source(("mine, theirs = ", "__import__('helper').help(); mine, theirs = "))
    (tmp_path / "mine.py").write_text(source)
    (helper := tmp_path / "helper.py").write_text("def help(): raise ValueError('x' * 5_000_000)")
    with serve_plainly("--engine=mine.py:SmallEngine", "--seed=3", cwd=tmp_path) as server:
        player = Player(server.url)
        error = player.send("deal", "stand")["error"]
        assert "xxx... (helper.py, line 1)" in error
        assert len(error) < 1000
        game = player.open_table(server.url)["game"]
        helper.write_text("def help(): pass")
        player.send(restart=game)
        assert player.send("deal", "stand")["screen"]["message"].startswith("You win")
        (tmp_path / "mine.py").write_text("def broken(:")
        assert "SyntaxError" in player.send(restart=game)["error"]
        (tmp_path / "mine.py").write_text(source)
        player.send(restart=game)
        assert player.send("deal", "stand")["screen"]["message"].startswith("You win")
