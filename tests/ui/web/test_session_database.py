"""`serve --save`."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

import httpx2
import pytest

from blackjack import InvalidValueError, Rules
from blackjack.storage import session_database
from blackjack.storage.session_database import KEPT_SECONDS, SessionDatabase, SessionDatabaseError
from blackjack.ui.hints import solver_hint
from blackjack.ui.web.session import table_menu
from blackjack.ui.web.session_store import MAX_IDLE_SECONDS, SessionStore
from tests.helpers import assert_refused, run
from tests.ui.web.servers import Player, serve_plainly

MENU = table_menu(Rules.preset("umd"), 3, solver_hint)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tables.db"


@pytest.fixture
def now():
    return [0]


@pytest.fixture
def database(path, now):
    with closing(SessionDatabase(path, clock=lambda: now[0])) as opened:
        yield opened


def add_chips(store, opened):
    return store.answer(opened, json.dumps({"move": opened.session.move, "command": "chips"}))


def account(page):
    return int(page["screen"]["seats"][0]["account"])


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def test_a_kill_in_mid_play_loses_no_move_that_was_answered(path):
    with serve_plainly("--save", path) as server:
        resting, busy = Player(server.url), Player(server.url)
        resting.send("raise", "deal")
        resting.send(game="unc")
        before = resting.open_table(server.url)
        busy.send("chips")
        threading.Timer(0.3, server.process.kill).start()
        with suppress(httpx2.TransportError):
            while True:
                busy.send("chips")
    answered = account(busy.page)
    with serve_plainly("--save", path) as server:  # On another port.
        assert account(busy.open_table(server.url)) in (answered, answered + 100)
        assert resting.open_table(server.url) == before
        assert resting.send(game="umd")["screen"]["in_round"]
        assert_refused(run("serve", "--no-open", "--port=0", "--save", path), "has it open")
        server.process.terminate()
        server.process.wait(60)
    assert list(path.parent.iterdir()) == [path]


def test_a_version_1_file_opens_whole(path):
    # Never rewrite this file: it stands for what servers have stored.
    shutil.copy(Path(__file__).parent / "tables-v1.db", path)
    with closing(SessionDatabase(path, clock=lambda: 1_800_000_000)) as database:
        store = SessionStore(MENU, database)
        opened = store.find("first-browser")
        page = store.answer(opened)
        assert (account(page), page["notice"]) == (175, "")
        assert account(store.answer(opened, '{"move": 1002, "command": "stand"}')) == 225


def test_memory_is_only_a_cache_of_the_file(database, now):
    store = SessionStore(MENU, database, capacity=2, clock=lambda: now[0])
    tokens = []
    for _ in range(5):
        add_chips(store, opened := store.admit())
        tokens.append(opened.token)
    for _ in range(2):
        assert [account(store.answer(store.find(token))) for token in tokens] == [300] * 5
        now[0] += MAX_IDLE_SECONDS + 1


def test_the_file_is_bounded_in_sessions_and_in_time(database, now, monkeypatch):
    monkeypatch.setattr(session_database, "MAX_KEPT", 1)
    store = SessionStore(MENU, database, clock=lambda: now[0])
    store.answer(store.admit())  # An onlooker takes no room.
    add_chips(store, opened := store.admit())
    assert store.admit() is None
    now[0] += KEPT_SECONDS + 1
    assert store.find(opened.token) is None
    assert store.admit() is not None


@pytest.mark.parametrize("earlier_moves", [0, 1])
def test_a_move_that_cannot_be_saved_is_not_made(database, earlier_moves):
    store = SessionStore(MENU, database)
    opened = store.admit()
    for _ in range(earlier_moves):
        add_chips(store, opened)
    before = store.answer(opened)
    database._database.execute("PRAGMA query_only = ON")
    with pytest.raises(SessionDatabaseError, match="nothing was changed"):
        add_chips(store, opened)
    assert store.answer(opened) == before


def test_a_session_from_the_file_keeps_its_tables_when_its_next_move_cannot_be_saved(database):
    first = SessionStore(MENU, database)
    before = add_chips(first, opened := first.admit())
    store = SessionStore(MENU, database)
    opened = store.find(opened.token)
    database._database.execute("PRAGMA query_only = ON")
    with pytest.raises(SessionDatabaseError):
        add_chips(store, opened)
    assert account(store.answer(opened)) == account(before) == 300


def test_a_damaged_session_is_set_aside_in_the_file(database, path):
    database.put("cookie", "{broken")
    store = SessionStore(MENU, database)
    assert "set aside" in store.answer(store.find("cookie"))["notice"]
    database.close()
    assert sql(path, "SELECT visit FROM set_aside") == [("{broken",)]
    assert b"cookie" not in path.read_bytes()


def newer(path):
    SessionDatabase(path).close()
    sql(path, "PRAGMA user_version = 2")


def cut_short(path):
    with closing(SessionDatabase(path)) as database:
        database.put("cookie", "x" * 50_000)
    path.write_bytes(path.read_bytes()[:30_000])


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda path: path.write_text('{"format": "blackjack-table"}'), "not written by"),
        (lambda path: path.write_text("x"), "not written by"),
        (lambda path: sql(path, "CREATE TABLE grades (name)"), "another program's"),
        (newer, "newer"),
        (cut_short, "damaged"),
    ],
)
def test_any_other_file_is_refused_and_left_as_it_was(path, prepare, cause):
    prepare(path)
    before = path.read_bytes()
    with pytest.raises(InvalidValueError, match=cause):
        SessionDatabase(path)
    assert path.read_bytes() == before


def test_a_wrong_place_or_an_engine_is_one_message(path):
    for options, cause in [
        (["--save", path.parent], "it is a folder"),
        (["--save", path / "tables.db"], "no folder"),
        (["--save", path, "--engine", "blackjack:Blackjack"], "--save"),
    ]:
        assert_refused(run("serve", "--no-open", "--port=0", *options), cause)


def test_a_request_for_a_lost_session_fits_no_new_one():
    store = SessionStore(MENU)
    assert store.admit().session.move != store.admit().session.move


def test_a_run_with_no_file_or_another_leaves_a_saved_table_within_reach(tmp_path):
    with serve_plainly("--save", tmp_path / "first.db") as server:
        player = Player(server.url)
        player.send("chips")
    for options, chips, notice in (
        ([], "200", "This is a new table: your last one is safe in another file"),
        (["--save=second.db"], "200", "This is a new table: your last one was lost when"),
        (["--save=third.db"], "200", "This is a new table: your last one is safe in another file"),
        (["--save=first.db"], "300", "This is your table from this server's file: your last one"),
    ):
        with serve_plainly(*options, port=server.port, cwd=tmp_path):
            page = player.open_table(server.url)
            assert page["screen"]["seats"][0]["account"] == chips
            assert page["notice"].startswith(notice)
            player.send("chips", "chips")
            assert player.open_table(server.url)["notice"] == ""
    for options, notice in (([], "This is a new table"), (["--save=first.db"], "")):
        with serve_plainly(*options, port=server.port, cwd=tmp_path):  # Nothing is played.
            assert player.open_table(server.url)["notice"].partition(":")[0] == notice
    (tmp_path / "moved").mkdir()
    for file in tmp_path.glob("first.db*"):
        file.rename(tmp_path / "moved" / file.name)
    with serve_plainly("--save=moved/first.db", port=server.port, cwd=tmp_path):
        page = player.open_table(server.url)
        assert (account(page), page["notice"]) == (500, "")


def test_a_byte_that_is_not_utf_8_is_damage_like_any_other(tmp_path):
    with serve_plainly("--save", path := tmp_path / "tables.db") as server:
        player = Player(server.url)
        player.send("chips")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE visits SET visit = replace(visit, '300', CAST(x'ff' AS TEXT))")
    with serve_plainly("--save", path) as server:
        assert "was set aside: it is damaged" in player.open_table(server.url)["notice"]
        assert player.send("chips")["screen"]["seats"][0]["account"] == "300"


def test_the_byte_that_sqlite_leaves_on_a_mac_is_a_new_file_and_syncs_are_full(tmp_path):
    (path := tmp_path / "tables.db").write_bytes(b"S")
    with closing(SessionDatabase(path)) as database:
        database.put("cookie", "text")
        assert database.get("cookie") == "text"
        assert database._database.execute("PRAGMA fullfsync").fetchone() == (1,)
