"""What the page says when its server restarts, or goes away, or its engine fails."""

import signal

import pytest

from tests.testing.faults import edited_source
from tests.ui.web.pages import (
    IN_A_BROWSER,
    button,
    cards,
    expect,
    notice,
    press,
    reload,
    text,
)
from tests.ui.web.servers import serve_plainly

pytestmark = IN_A_BROWSER

STAND = "self.dealer[0] = self.dealer[0].turned(True)"


def test_a_lost_connection_says_so_and_recovers(visit):
    with serve_plainly("--seed", 3) as server:
        page = visit(server.url)
        page.context.set_offline(True)
        press(page, "Deal")
        assert "connection to the table was lost" in notice(page)
        page.context.set_offline(False)
        press(page, "Try again", "Deal")
        assert (notice(page), len(cards(page, "#hands"))) == ("", 2)
        page.context.clear_cookies()
        press(page, "Stand")
        assert "The table that this tab showed has closed" in notice(page)
        press(page, "Dismiss")
        page.keyboard.press("Tab")
        expect(button(page, "Deal")).to_be_focused()


@pytest.mark.parametrize(
    "then", [reload, lambda page: press(page, "Stand")], ids=["reload", "move"]
)
def test_after_a_restart_the_page_says_once_that_the_table_is_new(visit, then):
    with serve_plainly("--seed", 3) as server:
        page = visit(server.url)
        assert notice(page) == ""
        press(page, "Deal")
    with serve_plainly(port=server.port):
        then(page)
        assert notice(page).endswith("new table: your last one was lost when the server restarted.")
        assert (text(page, "#account"), cards(page, "#table")) == ("200", [])
        reload(page)
        assert notice(page) == ""


def test_with_a_file_an_open_page_plays_on_after_a_kill(visit, tmp_path):
    options = ("--seed", 3, "--save", tmp_path / "tables.db")  # Fifteen, and the dealer busts.
    with serve_plainly(*options) as server:
        page = visit(server.url)
        press(page, "Raise bet", "Deal")
    with serve_plainly(*options, port=server.port):
        press(page, "Stand")
        assert (text(page, "#account"), notice(page)) == ("210", "")


@pytest.mark.parametrize(
    ("edit", "words", "line"),
    [
        ((STAND, "while True: pass"), "in player_stand(): it hangs", "while True: pass"),
        ((STAND, "input()"), "player_stand", "input()"),
    ],
    ids=["hangs", "asks"],
)
def test_an_engines_fault_is_named_and_kept_until_a_fresh_start(visit, tmp_path, edit, words, line):
    source = edited_source(edit)
    (tmp_path / "mine.py").write_text(source)
    with serve_plainly("--engine", "mine:SmallEngine", "--seed", 3, cwd=tmp_path) as server:
        page = visit(server.url)
        press(page, "Deal", "Stand")
        first = notice(page)
        assert words in first
        assert "`" not in first
        number = source[: source.index(line)].count("\n") + 1
        assert f"mine.py, line {number})" in first
        page.keyboard.type("hsd")
        assert (notice(page), cards(page, "#table")) == (first, [])
        reload(page)
        assert (notice(page), page.locator("[data-command]:enabled").count()) == (first, 0)
        press(page, "Start afresh", "Deal")
        assert (notice(page), len(cards(page, "#table"))) == ("", 4)
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(60), server.errors()) == (0, "")
