"""Clicks and keys: none is dropped for being quick, and none does what was not meant."""

import pytest

from tests.ui.web.pages import (
    IN_A_BROWSER,
    await_buttons,
    button,
    cards,
    choose,
    expect,
    game,
    land_the_cards,
    notice,
    press,
    settle,
    slow_the_cards,
    text,
)
from tests.ui.web.servers import serve, serve_plainly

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
    page.keyboard.press("s")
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
    slow_the_cards(page)
    page.keyboard.press("d")
    expect(page.locator(".dealing .card")).to_have_count(4)
    delays = page.evaluate("document.getAnimations().map(each => each.effect.getTiming().delay)")
    assert delays == [220, 660, 0, 440]  # The dealer's come first.
    page.keyboard.press("p")
    expect(page.locator("#hands .hand")).to_have_count(2)


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(60)


def is_off(target):
    return target.evaluate("button => getComputedStyle(button).opacity") == "0.38"


def test_a_click_does_nothing_for_half_a_second_after_a_play_and_a_key_always_counts(visit):
    with serve_plainly("--seed", 0) as server:  # A hand that can take three cards.
        page = visit(server.url)
        press(page, "Deal")
        await_buttons(page)
        stop_the_clock(page)
        for wait, held in ((0, 3), (350, 3), (149, 3), (1, 4)):
            page.clock.run_for(wait)
            assert is_off(button(page, "Hit")) == (wait > 1)
            click_on(page, "Hit", count=1)
            settle(page)
            assert len(cards(page, "#hands")) == held
        assert is_off(button(page, "Stand"))
        assert not is_off(button(page, "Add 100 chips"))
        page.keyboard.press("s")
        expect(page.locator("#hands .outcome")).to_be_visible()
        click_on(page, "Bet 25")
        expect(page.locator("#bet")).to_have_text("25")


def test_a_press_that_began_while_its_button_was_off_does_nothing(visit, url):
    page = visit(url)
    stop_the_clock(page)
    press(page, "Deal")
    button(page, "Hit").hover()
    page.mouse.down()
    page.clock.run_for(500)
    await_buttons(page)
    page.mouse.up()
    settle(page)
    assert len(cards(page, "#hands")) == 2


def test_a_bet_typed_before_the_rounds_last_play_is_answered_is_placed(visit, url):
    page = visit(url, script=HELD_REPLIES)
    press(page, "Deal")
    page.evaluate("hold()")
    page.keyboard.type("sb40\n")
    page.evaluate("release()")
    expect(page.locator("#bet")).to_have_text("40")
    assert notice(page) == ""


def test_the_plays_stay_off_until_the_cards_have_landed(visit, url):
    page = visit(url, reduced_motion="no-preference")
    slow_the_cards(page)
    stop_the_clock(page)
    click_on(page, "Deal")
    expect(page.locator(".dealing .card")).to_have_count(4)
    page.clock.run_for(5000)
    click_on(page, "Split")
    land_the_cards(page)
    await_buttons(page)
    assert len(cards(page, "#hands")) == 2


def test_every_click_on_a_play_that_is_on_counts_whatever_the_browser_calls_it(visit, url):
    page = visit(url)
    press(page, "Deal", "Split", "Split", "Split")
    for count in (1, 2, 3, 4):
        await_buttons(page)
        if not page.locator("#hands .outcome").count():
            button(page, "Stand").dispatch_event("click", {"detail": count})
            settle(page)
    expect(page.locator("#hands .outcome")).to_have_count(4)


def test_the_same_holds_for_a_drills_answers_and_for_a_play_under_a_dialog(visit, url):
    page = visit(url)
    press(page, "Coach", "Practice")
    expect(page.locator("#drill-hand .card").first).to_be_visible()
    await_buttons(page)
    stop_the_clock(page)
    for wait, answered in ((0, 1), (400, 1), (100, 2)):
        page.clock.run_for(wait)
        page.locator("[data-play=hit]").dispatch_event("click", {"detail": 1})
        expect(page.locator("#drill-score")).to_contain_text(f"of {answered} right")
    press(page, "True count")
    page.locator("#drill-answer").fill("77")
    press(page, "Check")
    expect(page.locator("#count-remark")).to_contain_text("not +77")
    click_on(page, "Next tray")
    assert "not +77" in text(page, "#count-remark")
    assert "of 2 right" in text(page, "#drill-score")
    press(page, "Close")
    click_on(page, "Deal")
    assert cards(page, "#hands") == []


def test_any_bet_is_placed_by_key_or_by_touch_and_a_bad_one_is_explained(visit, url):
    page = visit(url, has_touch=True)
    page.keyboard.type("b999\n")
    expect(page.locator("#bet-note")).to_contain_text("Cannot bet 999: you have 200")
    page.keyboard.type("9\n+")
    expect(page.locator("#bet")).to_have_text("10")
    page.keyboard.type("b9\nd")
    expect(page.locator("#account")).to_have_text("191")
    press(page, "Stand")
    button(page, "Change Bet 9").tap()
    page.get_by_label("Chips to bet").fill("37")
    button(page, "Set").tap()
    expect(page.locator("#bet")).to_have_text("37")


def test_a_grey_play_says_why_when_it_is_touched_or_its_key_is_pressed(visit, url):
    page = visit(url)
    press(page, "Bet 100", "Raise bet", "Deal")
    click_on(page, "Double")
    assert text(page, "#hint") == "You lack the chips to double: add some first."
    assert text(page, "#announcer") == text(page, "#hint")
    page.keyboard.press("p")
    assert "chips to split" in text(page, "#hint")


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


def test_a_quick_tap_on_the_next_chip_counts(visit, url):
    page = visit(url)
    press(page, "Bet 10")
    box = button(page, "Bet 25").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator("#bet")).to_have_text("25")


def test_a_bet_typed_while_the_cards_are_dealt_does_not_stop_the_round(visit, url):
    page = visit(url, script=HELD_REPLIES)
    page.evaluate("hold()")
    page.keyboard.type("db9\ns")
    page.evaluate("release()")
    expect(page.locator("#hands .outcome")).to_be_visible()
    expect(page.locator("#any-bet")).to_be_hidden()
    assert (text(page, "#bet"), notice(page).partition(":")[0]) == ("5", "Your bet was not changed")
    for key in "b+":
        press(page, "Dismiss")
        page.keyboard.type("d")
        settle(page)
        page.keyboard.type(key)
        assert notice(page).startswith("Your bet was not changed")
