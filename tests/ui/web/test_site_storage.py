"""A visitor who returns to the exported site, which may have changed, as may their storage."""

import json
from pathlib import Path
from random import Random

from blackjack import Rules, Table
from tests.ui.web.pages import (
    IN_A_BROWSER,
    await_table,
    button,
    cards,
    choose,
    expect,
    game,
    names,
    notice,
    press,
    reload,
    settle,
    text,
)

pytestmark = IN_A_BROWSER

KEY = "blackjack:/"
STORED_V1 = (Path(__file__).parent / "stored-v1.json").read_text(encoding="utf-8")
FILL_STORAGE = """() => {
    for (let size = 1 << 22, n = 0; size; ) {
        try { localStorage.setItem(`filler ${n++}`, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""


def stored(page):
    return page.evaluate("({ ...localStorage })")


def first_hand(preset, seed):
    table = Table(Rules.preset(preset), Random(seed))
    table.deal(5)
    return names(table.view().seats[0].hands)


def test_a_round_left_open_is_finished_and_then_the_new_rules_and_seed_arrive(visit, site):
    page = visit(site.url)
    press(page, "Deal")
    site.export("casino", seed=11)
    reload(page)
    assert "Finish this round" in notice(page)
    assert cards(page, "#hands") == first_hand("umd", 3)
    page.keyboard.type("sd")  # The deal was meant for the old game.
    settle(page)
    assert (game(page), cards(page, "#table")) == ("casino", [])
    assert "You win 5" in notice(page)
    press(page, "Deal")
    assert cards(page, "#hands") == first_hand("casino", 11)
    choose(page, "umd (earlier)")
    assert text(page, "#account") == "205"
    press(page, "Restart", "Start afresh")
    assert (game(page), page.locator("option", has_text="earlier").count()) == ("casino", 0)


def test_no_tab_plays_a_game_that_is_not_on_its_screen(visit, site):
    old = visit(site.url)
    other = visit(site.url, beside=old)
    choose(other, "unc")
    press(old, "Deal")
    assert "not made" in notice(old)
    assert (game(old), cards(old, "#table")) == ("unc", [])

    site.export("casino")
    reload(other)
    before = stored(other)
    press(old, "Deal")
    assert "has been updated" in notice(old)
    assert stored(other) == before
    with old.expect_navigation():
        button(old, "Reload").click()
    await_table(old)
    assert game(old) == "casino"


def test_full_storage_is_reported_once_and_truly(visit, site):
    page = visit(site.url)
    press(page, "Add 100 chips")
    page.evaluate(FILL_STORAGE)
    press(page, "Deal")
    assert "full" in notice(page)
    assert "goes back to the last move that was saved" in notice(page)
    press(page, "Stand")
    assert (notice(page), text(page, "#account")) == ("", "305")
    expect(page.locator("#unsaved")).to_be_visible()
    reload(page)
    assert text(page, "#account") == "300"
    page.evaluate("localStorage.removeItem('filler 0')")
    press(page, "Deal")
    expect(page.locator("#unsaved")).to_be_hidden()


def test_without_storage_the_game_plays_and_says_that_a_reload_starts_anew(visit, site):
    forbid = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no'); } })"
    page = visit(site.url, script=forbid)
    assert "does not allow storage" in notice(page)
    assert "starts a new game" in notice(page)
    press(page, "Deal", "Stand")
    assert (notice(page), text(page, "#account")) == ("", "205")
    assert not button(page, "Hint").is_visible()  # This site has no charts.


def test_the_first_releases_games_open_and_a_damaged_one_is_set_aside_alone(visit, site):
    page = visit(site.url, script=f"localStorage['{KEY}'] ??= {json.dumps(STORED_V1)}")
    assert (text(page, "#account"), text(page, "#bet")) == ("190", "10")
    assert (len(cards(page, "#hands")), list(stored(page))) == (2, [KEY])
    press(page, "Restart", "Start afresh", "Deal")
    choose(page, "casino")
    press(page, "Add 100 chips")
    saved = json.loads(stored(page)[KEY])
    saved["tables"]["casino"] = saved["tables"]["casino"].replace("300", "900")
    damaged = json.dumps(saved)
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, damaged])
    reload(page)
    assert "“Casino, six decks” was set aside" in notice(page)
    assert text(page, "#account") == "200"
    choose(page, "umd")
    press(page, "Stand")
    assert (notice(page), text(page, "#account")) == ("", "205")

    page.evaluate("key => localStorage.setItem(key, '{broken')", KEY)
    press(page, "Deal")
    assert "set aside" in notice(page)
    assert {damaged, "{broken"} <= set(stored(page).values())


def test_of_two_tabs_that_move_at_once_one_is_told_that_its_move_was_not_made(visit, site):
    first = visit(site.url)
    tabs = first, visit(site.url, beside=first)
    for tab in tabs:  # Each reads what was stored before the other's write has reached it.
        tab.evaluate("""() => {
            const read = Storage.prototype.getItem, before = localStorage.getItem("blackjack:/");
            Storage.prototype.getItem = () => before;
            setTimeout(() => (Storage.prototype.getItem = read), 500);
        }""")
    for tab in tabs:
        tab.evaluate("document.querySelector('[data-command=chips]').click()")
    for tab in tabs:
        settle(tab)
    assert sum("not made" in notice(tab) for tab in tabs) == 1  # Either may be first.
    assert [text(tab, "#account") for tab in tabs] == ["300", "300"]


def test_the_report_beside_an_unsaved_game_does_not_offer_another(visit, site):
    page = visit(site.url, script="Storage.prototype.setItem = () => { throw new Error(); }")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="How it works").click()
    expect(opened.value.get_by_text("Your table is still open")).to_be_visible()
    assert opened.value.get_by_role("link").count() == 0


def test_a_tab_that_is_alone_is_never_told_of_another(visit, site):
    page = visit(site.url)
    errors = page.evaluate("""async () => {
        const send = await (await import("./backend.js")).connect(() => {}), errors = new Set();
        const { move } = await send();
        for (let n = 0; n < 40; n++) errors.add((await send({ move, command: "stand" })).error);
        return [...errors];
    }""")
    assert [error.partition(";")[0] for error in errors] == ["cannot stand now"]
