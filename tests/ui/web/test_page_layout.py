"""Everything fits one screen and covers nothing, at the sizes that people have."""

from itertools import combinations

import pytest

from tests.ui.web.pages import (
    AXE,
    IN_A_BROWSER,
    expect,
    notice,
    press,
)
from tests.ui.web.servers import serve

pytestmark = IN_A_BROWSER

SIZES = [(360, 640), (320, 568), (640, 360), (640, 290), (1366, 625), (768, 1024), (600, 560)]
INSURED_PAIR = 116  # This seed deals a pair against an ace.
PARTS = "#trouble, #dealer .hand, #message, #hint, #hands .hand, #shoe, button, select, footer p"
OUT_OF_PLACE = """[...document.querySelectorAll("#table .label > *")].filter((each) => {
    const box = each.getBoundingClientRect();
    return [each.closest(".hand"), each.closest("#table")].some((holder) => {
        const { left, right, top, bottom } = holder.getBoundingClientRect();
        return Math.min(box.left - left, right - box.right, box.top - top, bottom - box.bottom) < 0;
    });
}).map((each) => each.textContent)"""
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("body *:not(svg *)")]
    .filter((each) => each.checkVisibility())
    .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


@pytest.fixture(scope="module")
def url(chromium):
    with serve("--rules", "atlantic-city", "--seed", 7) as server:  # Tens, to split three times.
        yield server.url


def assert_fits(page):
    width, height = page.viewport_size.values()
    spread = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(spread) == [width, height]
    boxes = page.locator(PARTS).evaluate_all(
        """all => all.filter((each) => each.checkVisibility() && each.id !== "retry")
            // Only a result of many lines may have to be scrolled.
            .map((each) => (each.textContent.split(".\\n").length > 3 ? each.parentElement : each))
            .map((each) => [each.id || each.textContent, each.getBoundingClientRect()])"""
    )
    for name, box in boxes:
        assert min(box["left"], box["top"], width - box["right"], height - box["bottom"]) >= 0, name
    for (one, a), (other, b) in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) <= 1, (one, other)
    assert page.evaluate(OUT_OF_PLACE) == []
    in_sight = page.locator("#table .slot").evaluate_all("all => all.map((s) => s.offsetWidth)")
    assert min(in_sight) >= 7, "a card is hidden under the next"
    assert page.evaluate(SMALLEST_TEXT) >= 12


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_hint_four_hands_and_a_notice_fit(visit, url, size):
    page = visit(url, viewport={"width": size[0], "height": size[1]})
    for moves in ([], ["Deal", "Hint"], ["Split", "Hint"], ["Split", "Split", "Stand", "Hit"]):
        press(page, *moves)
        assert_fits(page)
    page.context.set_offline(True)
    press(page, "Stand")
    assert notice(page)
    assert_fits(page)
    page.context.set_offline(False)
    press(page, "Try again")
    while page.locator(".hand[aria-current]").count():
        press(page, "Stand")
    assert page.locator("#hands .outcome").count() == 4
    assert_fits(page)


def test_the_question_of_insurance_fits(visit):
    with serve("--rules", "casino", "--seed", 48) as server:
        page = visit(server.url)
        press(page, "Deal", "Hint")
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            assert_fits(page)


def test_axe_finds_nothing_on_a_phone(visit, url):
    page = visit(url, viewport={"width": 360, "height": 640})
    page.evaluate(AXE.read_text(encoding="utf-8"))
    steps = [[], ["Deal", "Hint"], ["Split"] * 3 + ["Stand"], ["Stand"] * 2, ["Rules"]]
    for moves in [*steps, ["Close", "History"], ["Close", "Restart"]]:
        press(page, *moves)
        assert page.evaluate("axe.run().then(found => found.violations.map(v => v.id))") == []


def test_the_rules_open_at_their_top_under_the_games_title_and_list_the_keys(visit, url):
    page = visit(url, viewport={"width": 640, "height": 360}, has_touch=True, is_mobile=True)
    for _ in range(2):
        press(page, "Rules")
        dialog = page.get_by_role("dialog", name="Rules: Atlantic City, with surrender")
        expect(dialog.get_by_text("8 decks")).to_be_in_viewport(ratio=1, timeout=5000)
        keys = dialog.locator("#keys li")
        assert {"D Deal", "R Surrender", "+ Raise bet"} <= set(keys.all_text_contents())
        keys.last.scroll_into_view_if_needed()
        press(page, "Close")


def test_a_phone_shows_each_hands_number_the_insurance_and_a_long_account(visit):
    with serve("--rules", "casino with min_bet=14675", "--seed", INSURED_PAIR) as server:
        page = visit(server.url, viewport={"width": 320, "height": 568})
        press(page, "Add 146750 chips", "Deal", "Insure", "Split")
        assert page.locator(".number:visible").all_inner_texts() == ["1", "2"]
        expect(page.get_by_text("insured 7337.5")).to_be_visible()
        assert page.locator("#account").inner_text() == "110262.5"
        assert page.locator("#account").evaluate("b => b.scrollWidth <= b.clientWidth")
        assert_fits(page)
