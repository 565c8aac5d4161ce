"""Clicks and keys: none is dropped for being quick, and none does what was not meant."""

import pytest

from tests.ui.web.pages import (
    IN_A_BROWSER,
    button,
    cards,
    choose,
    expect,
    game,
    notice,
    press,
    settle,
    text,
)
from tests.ui.web.servers import serve

pytestmark = IN_A_BROWSER

# Every reply waits until the test lets it through, so that input is sure to come in the meantime.
HELD_REPLIES = """
    const realFetch = fetch;
    window.hold = () => { window.gate = new Promise((open) => (window.release = open)); };
    window.fetch = async (...request) => { await window.gate; return realFetch(...request); };
"""


@pytest.fixture(scope="module")
def url(chromium):
    with serve("--rules", "atlantic-city", "--seed", 7) as server:  # Queen-jack against a three.
        yield server.url


def click_on(page, name, count=1):
    """With the pointer, whatever state the button is in."""
    box = button(page, name).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, click_count=count)


def test_quick_clicks_all_count(visit, url):
    page = visit(url, script=HELD_REPLIES)
    page.evaluate("hold()")
    click_on(page, "Add 100 chips", count=3)
    click_on(page, "Raise bet", count=2)
    click_on(page, "Deal")
    click_on(page, "Stand")
    page.evaluate("release()")
    settle(page)
    assert (text(page, "#account"), text(page, "#bet")) == ("515", "15")


def test_a_chip_sets_the_bet_if_the_account_covers_it(visit, url):
    page = visit(url)
    press(page, "Bet 100", "Bet 25")
    assert text(page, "#bet") == "25"
    assert page.get_by_role("button", pressed=True).text_content() == "25"
    press(page, "Bet 100", "Raise bet", "Deal")
    assert page.locator(".rack :enabled").count() == 0
    press(page, "Hit")  # Bust, which leaves 50.
    assert page.locator(".rack :enabled").all_text_contents() == ["1", "5", "10", "25", "50"]


def test_keys_pressed_before_the_reply_are_played_in_order_if_they_are_legal(visit, url):
    page = visit(url, script=HELD_REPLIES)
    page.evaluate("hold()")
    page.keyboard.type("ddipps")
    page.evaluate("release()")
    settle(page)
    expect(page.locator("#hands .hand")).to_have_count(3)
    expect(page.locator(".hand[aria-current]")).to_contain_text("Hand 2")
    assert notice(page) == ""


def test_a_key_pressed_while_the_cards_fly_lands_them_and_is_played(visit, url):
    page = visit(url, reduced_motion="no-preference")
    page.evaluate(
        "document.styleSheets[0].insertRule('.card {animation-duration: 1e4s !important}')"
    )
    page.keyboard.press("d")
    expect(page.locator(".dealing .card")).to_have_count(4)
    delays = page.evaluate("document.getAnimations().map(each => each.effect.getTiming().delay)")
    assert delays == [220, 660, 0, 440]  # The dealer's come first.
    page.keyboard.press("p")
    expect(page.locator("#hands .hand")).to_have_count(2)


def test_a_double_click_plays_once(visit, url):
    page = visit(url)
    press(page, "Deal")
    clicks = """(button, gap) => [1, 2].forEach((detail) => {
        const click = new MouseEvent("click", { detail, bubbles: true });
        button.dispatchEvent(Object.defineProperty(click, "timeStamp", { value: detail * gap }));
    })"""
    for gap, hands in ((150, 2), (400, 4)):
        button(page, "Split").evaluate(clicks, gap)
        settle(page)
        assert page.locator("#hands .hand").count() == hands


@pytest.mark.parametrize("size", [(1366, 625), (360, 640), (640, 360)], ids=str)
def test_no_button_moves_so_a_second_click_or_enter_stakes_nothing(visit, url, size):
    page = visit(url, viewport={"width": size[0], "height": size[1]})

    def places():
        return [each.bounding_box() for each in page.locator("#controls button:visible").all()]

    before = places()
    press(page, "Deal")
    assert places() == before
    press(page, "Hit")
    assert places() == before
    click_on(page, "Hit")
    page.keyboard.press("Enter")
    settle(page)
    assert (text(page, "#account"), len(cards(page, "#hands"))) == ("195", 3)
    page.keyboard.press("Tab")
    expect(button(page, "Deal")).to_be_focused()


def test_typing_in_the_menu_chooses_a_game_and_plays_nothing(visit, url):
    page = visit(url)
    page.locator("#game").focus()
    page.keyboard.type("downtown")
    settle(page)
    assert (game(page), cards(page, "#table")) == ("downtown", [])
    choose(page, "atlantic-city")
    assert (text(page, "#account"), cards(page, "#table")) == ("200", [])


def test_the_keys_play_again_after_a_game_is_chosen_with_the_pointer(visit, url):
    page = visit(url)
    page.locator("#game").focus()
    page.locator("#game").dispatch_event("pointerdown")
    choose(page, "umd")
    page.keyboard.press("d")
    settle(page)
    assert (game(page), len(cards(page, "#hands"))) == ("umd", 2)
