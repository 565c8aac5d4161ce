"""What the page shows and announces of the shoe, the stakes and the rounds gone by."""

import re

import pytest

from tests.ui.web.pages import (
    IN_A_BROWSER,
    cards,
    choose,
    expect,
    press,
    reload,
    settle,
    text,
)
from tests.ui.web.servers import serve

pytestmark = IN_A_BROWSER


@pytest.fixture(scope="module")
def url(chromium):
    with serve("--rules", "atlantic-city", "--seed", 7) as server:  # Queen-jack against a three.
        yield server.url


def test_the_shoe_counts_down_and_shows_its_reshuffle(visit, url):
    page = visit(url)
    choose(page, "unc")
    left, shuffles = 0, 0
    while shuffles < 2:
        page.keyboard.press("d")
        settle(page)
        is_shuffled = left < 10
        assert text(page, "#announcer").startswith("Shuffled.") == is_shuffled
        page.keyboard.press("s")
        settle(page)
        left = (52 if is_shuffled else left) - len(cards(page, "#table"))
        shuffled = "Shuffled. " if is_shuffled else ""
        assert page.locator("#shoe").inner_text().strip() == f"{shuffled}{left} of 52 cards left."
        shuffles += is_shuffled


def test_the_five_card_game_never_speaks_of_money(visit, url):
    page = visit(url)
    choose(page, "unc")
    for moves in (["Deal", "Hint"], ["Stand", "Rules"], ["Close", "History"], ["Close", "Restart"]):
        press(page, *moves)
        shown = page.locator("body").inner_text().replace("Play money only", "")
        shown = shown.replace("Free Bet", "")  # Another game in the menu.
        assert re.findall(r"(?i)\b(?:bets?|chips?|stake\w*|money|pays?|account)\b", shown) == []


def test_insurance_gives_its_price_and_its_result(visit):
    with serve("--rules", "casino", "--seed", 48) as server:  # Both have blackjack.
        page = visit(server.url)
        press(page, "Deal")
        assert "2.5" in text(page, "#message")
        press(page, "Insure")
        for where in ("#message", "#announcer"):
            assert "insurance wins 5" in text(page, where).lower()


def test_each_split_hand_a_doubled_stake_and_the_tally_are_announced(visit, url):
    page = visit(url)
    press(page, "Deal", "Split", "Double")
    assert "doubled to 10" in text(page, "#announcer")
    press(page, "Stand")
    for hand in (1, 2):
        assert re.search(rf"Hand {hand} (wins|loses|ties)", text(page, "#announcer"))
    tally = re.findall(r"\d+", text(page, "#tally"))
    assert text(page, "#announcer").endswith("Wins {}, losses {}, ties {}.".format(*tally))


def test_with_no_chips_the_advice_is_to_add_some(visit, url):
    page = visit(url)
    press(page, "Bet 100", "Raise bet", "Raise bet", "Deal", "Hit")
    assert text(page, "#account") == "0"
    assert "add chips" in text(page, "#message")
    assert "lower" not in text(page, "#message")


def test_the_history_opens_on_the_latest_round_and_outlasts_a_reload(visit, url):
    page = visit(url)
    press(page, "History")
    expect(page.get_by_role("dialog")).to_contain_text("No round has ended yet")
    results = []
    for moves in (["Close", "Deal", "Hit"], ["Deal", "Surrender"]):
        press(page, *moves)
        results.append(text(page, "#message"))
    reload(page)
    press(page, "History")
    rounds = page.locator("#rounds summary")
    assert rounds.all_text_contents() == [f"Round 2 {results[1]}", f"Round 1 {results[0]}"]
    assert "Q♣" not in page.locator("#rounds details").last.inner_text()
    rounds.last.click()
    assert "Q♣" in page.locator("#rounds details").last.inner_text()
