"""Play in Chromium, served and exported, as the commands set each up."""

from random import Random

import pytest

from blackjack import Rules, Table, format_chips
from tests.helpers import run
from tests.ui.web.pages import (
    IN_A_BROWSER,
    PYODIDE,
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
from tests.ui.web.servers import serve, web_host

pytestmark = IN_A_BROWSER

OPTIONS = ("--rules", "atlantic-city", "--seed", 7)  # Deals queen-jack, and then two more tens.


@pytest.fixture(scope="module")
def served(chromium):
    with serve(*OPTIONS) as server:
        yield server.url


@pytest.fixture(scope="module")
def exported(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    assert run("export", root / "my/table", *OPTIONS, "--runtime", PYODIDE).returncode == 0
    with web_host(root) as url:
        yield f"{url}my/table/"


@pytest.fixture(params=["served", "exported"])
def url(request):
    return request.getfixturevalue(request.param)


def test_seeded_rounds_of_all_three_games_match_the_core(visit, url):
    page, chooser = visit(url), Random(1)
    assert cards(page, "#table") == []
    for preset in ("umd", "unc", "casino"):
        choose(page, preset)
        table = Table(Rules.preset(preset), Random(7))
        for _ in range(5):
            table.deal(5)
            press(page, "Deal")
            while True:
                view = table.view()
                assert cards(page, "#dealer") == names([view.dealer])
                assert cards(page, "#hands") == names(view.seats[0].hands)
                if not view.legal_actions:
                    break
                enabled = page.locator(".actions :enabled:visible").evaluate_all(
                    "buttons => buttons.map(button => button.dataset.command)"
                )
                assert enabled == [*view.legal_actions, "hint"]
                table.act(action := chooser.choice(view.legal_actions))
                press(page, "No insurance" if action == "decline" else action.title())
        [seat] = table.view().seats
        expect(page.locator("#tally")).to_have_text(
            f"Wins {seat.wins} Losses {seat.losses} Ties {seat.ties}"
        )
        if preset == "unc":
            expect(page.locator("#money, .stake").locator("visible=true")).to_have_count(0)
        else:
            expect(page.locator("#account")).to_have_text(format_chips(seat.chips))


def test_keys_a_hint_and_a_reload(visit, url):
    page = visit(url)
    for key in "+ad?":
        page.keyboard.press(key)
        settle(page)
    expect(page.locator("#hint")).to_contain_text(": stand.")
    reload(page)
    assert (button(page, "Deal").is_enabled(), notice(page)) == (False, "")
    expect(page.locator("#account")).to_have_text("290")
    expect(page.get_by_role("status")).to_contain_text("queen of clubs, jack of spades. Total 20.")
    press(page, "Rules")
    expect(page.get_by_role("dialog")).to_contain_text("8 decks")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="How it works").click()
    expect(page.get_by_role("heading", name="Scoring a hand")).to_be_visible()


def test_a_restart_asks_first_and_touches_only_the_game_on_screen(visit, served):
    page = visit(served)
    press(page, "Deal")
    choose(page, "umd")
    press(page, "Add 100 chips", "Restart", "Keep playing")
    assert text(page, "#account") == "300"
    press(page, "Restart", "Start afresh")
    assert (game(page), text(page, "#account")) == ("umd", "200")
    choose(page, "atlantic-city")
    assert cards(page, "#hands") == ["queen of clubs", "jack of spades"]
