"""Side bets, limits and free bets on the page, served and exported."""

import pytest

from blackjack import Rules, SideBet
from blackjack.storage.site_folder import write_site
from blackjack.ui.web.site import site_files
from tests.helpers import run
from tests.ui.web.pages import (
    AXE,
    IN_A_BROWSER,
    choose,
    expect,
    press,
    reload,
    settle,
    text,
)
from tests.ui.web.servers import Player, serve, serve_plainly
from tests.ui.web.test_page_layout import assert_fits

pytestmark = IN_A_BROWSER

NAME = "<i>any</i>"
OWN = SideBet(NAME, "hand", {"2-card": 2})
RULES = Rules.preset("free-bet", min_bet=15, max_bet=60, side_bets=[OWN, "buster"])
PHONE = {"width": 360, "height": 640}
EIGHTS = 541  # This seed deals a pair of them.


@pytest.fixture(params=["served", "exported"])
def url(request, site):
    if request.param == "exported":
        write_site(site.folder, site_files(RULES, EIGHTS, site.runtime, []))
        yield site.url
    else:
        with serve_plainly("--rules", RULES, "--seed", EIGHTS) as server:
            yield server.url


def test_side_bets_are_placed_by_key_or_click_and_free_bets_look_different(visit, url):
    page = visit(url, viewport=PHONE, bypass_csp=True)
    assert page.locator(".rack .chip:visible").all_inner_texts() == ["15", "25", "50", "60"]
    page.keyboard.press("e")
    expect(page.locator("#side-bets-note")).to_contain_text("Side bets are from 1 to 60.")
    page.keyboard.type("5e\n")
    expect(page.locator("#side-bets-note")).to_contain_text("whole number of chips, not '5e'")
    page.get_by_label(NAME, exact=True).select_text()
    page.keyboard.type("61\n")
    expect(page.locator("#side-bets-note")).to_contain_text("the table's maximum is 60")
    page.get_by_label(NAME, exact=True).fill("4")
    press(page, "One more on buster", "One more on buster")
    page.add_script_tag(path=AXE)
    assert page.evaluate("axe.run()")["violations"] == []
    press(page, "Close")
    assert text(page, "#open-side-bets") == f"Side bets: 4 on {NAME}, 2 on buster"

    press(page, "Deal", "Split")
    reload(page)
    on_the_side = page.locator("#on-the-side span").all_inner_texts()
    assert on_the_side == [f"{NAME} wins 8: 2-card pays 2:1", "2 on buster"]
    second = page.locator("#hands .hand").last
    assert (second.locator(".free").inner_text(), second.locator(".stake").count()) == (
        "15 free",
        0,
    )
    assert_fits(page)
    while page.locator(".hand[aria-current]").count():
        press(page, "Stand")
    assert_fits(page)
    page.locator("#open-side-bets").click()
    assert page.locator("#offered .paid th").first.inner_text() == "2-card"
    press(page, "Close")
    choose(page, "spanish-21")
    settle(page)
    assert not page.locator("#open-side-bets").is_visible()
    assert page.locator(".rack .chip:visible").count() == 6


def test_no_hand_is_squeezed_out_of_a_phones_screen(visit):
    offered = "--set", "side_bets=21+3, perfect-pairs, buster"
    with serve("--rules", "free-bet", *offered, "--seed", 13658) as server:  # Four hands.
        page = visit(server.url, viewport=PHONE)
        press(page, "Side bets", *(f"One more on {name}" for name in ("21+3", "buster")), "Close")
        page.keyboard.press("c")
        page.get_by_label("Coach my play").check()
        press(page, "Close", "Deal", "Split", "Split", "Double", "Stand", "Split", "Double", "Hint")
        table = page.locator("#table").bounding_box()
        boxes = [each.bounding_box() for each in page.locator("#hands .hand").all()]
        assert len(boxes) == 4
        assert all(box["y"] + box["height"] <= table["y"] + table["height"] for box in boxes)


def test_a_game_with_long_paytables_can_still_be_chosen():
    pays = {
        f"{total} {suit}": 2 for total in range(4, 22) for suit in ("hearts", "spades", "clubs")
    }
    rules = Rules(side_bets=[SideBet(name, "hand", pays) for name in "ab"])
    with serve_plainly("--rules", rules) as server:
        assert "error" not in Player(server.url).send(game=str(rules))


def test_a_game_that_cannot_be_solved_is_exported_without_its_coach(tmp_path):
    result = run("export", "site", "--set", "bonuses=pair=2", cwd=tmp_path)
    assert "Your game has no hints and no coach, because the analysis cannot" in result.stdout
    assert (tmp_path / "site/index.html").exists()


def test_no_button_moves_for_four_hands_with_side_bets_and_the_result_has_a_line_a_part(visit):
    names = ("21+3", "perfect-pairs", "buster", "lucky-ladies")
    with serve_plainly("--rules", Rules(side_bets=names), "--seed", 250) as server:
        for width, height in ((640, 280), (320, 568), (1366, 625)):
            page, tops = visit(server.url, viewport={"width": width, "height": height}), set()
            press(page, "Side bets", *(f"One more on {name}" for name in names), "Close")
            for key in "dipppssss":
                page.keyboard.press(key)
                settle(page)
                tops.add(page.evaluate("document.querySelector('.main').offsetTop"))
            [top] = tops
            assert top >= page.evaluate("document.querySelector('header').offsetHeight")
            lines = page.locator("#message").inner_text().splitlines()
            assert (len(lines), lines[5]) == (10, "Insurance loses 2.5.")
