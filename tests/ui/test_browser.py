"""The page in Chromium, served and exported. With BLACKJACK_REQUIRE_BROWSER=1 these never skip."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
from playwright.sync_api import expect, sync_playwright

from blackjack import Rules, Table, format_chips
from tests.helpers import ROOT, run, serving

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=60_000)

PYODIDE, AXE = ROOT / "node_modules/pyodide", ROOT / "node_modules/axe-core/axe.min.js"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OPTIONS = ("--rules", "atlantic-city", "--seed", 7)  # Deals queen-jack, and then two more tens.


@pytest.fixture(scope="module")
def chromium():
    if not (CHROMIUM and PYODIDE.is_dir() and AXE.is_file()):
        reason = "needs chromium on the PATH, and `npm install`"
        (pytest.fail if os.environ.get("BLACKJACK_REQUIRE_BROWSER") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def served(chromium):
    with serving(*OPTIONS) as url:
        yield url


@pytest.fixture(scope="module")
def exported(chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    assert run("export", root / "my/table", *OPTIONS, "--runtime", PYODIDE).returncode == 0
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)
    ) as www:
        threading.Thread(target=www.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{www.server_port}/my/table/"
        www.shutdown()


@pytest.fixture(params=["served", "exported"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def visit(chromium):
    contexts, errors = [], []

    def open_page(url, **options):
        contexts.append(chromium.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("request", lambda sent: sent.url.startswith(url) or errors.append(sent.url))
        page.goto(url)
        expect(button(page, "Deal")).to_be_enabled()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()
        settle(page)


def settle(page):
    expect(page.locator("[aria-disabled]")).to_have_count(0)


def cards(page, where):
    return page.locator(f"{where} .card").evaluate_all("cards => cards.map(card => card.ariaLabel)")


def names(hands):
    held = [card for hand in hands for card in hand.cards]
    return [f"{c.value.name} of {c.suit.name}".lower() if c else "a face-down card" for c in held]


def test_seeded_rounds_of_all_three_games_match_the_core(visit, url):
    page, chooser = visit(url), Random(1)
    assert cards(page, "#felt") == []
    for preset in ("umd", "unc", "casino"):
        page.get_by_label("Game").select_option(preset)
        settle(page)
        table = Table(Rules.preset(preset), Random(7))
        for _ in range(8):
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
    page.reload()
    expect(button(page, "Deal")).to_be_hidden()
    expect(page.locator("#account")).to_have_text("290")
    expect(page.get_by_role("status")).to_contain_text("queen of clubs, jack of spades. Total 20.")
    press(page, "Rules")
    expect(page.get_by_role("dialog")).to_contain_text("8 decks")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="How it works").click()
    expect(page.get_by_role("heading", name="Scoring a hand")).to_be_visible()


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_double_click_plays_once(visit, served, motion):
    page = visit(served, reduced_motion=motion)
    button(page, "Deal").dblclick(delay=80)
    settle(page)
    assert len(cards(page, "#hands")) == 2
    delays = page.evaluate("document.getAnimations().map(each => each.effect.getTiming().delay)")
    assert delays == ([] if motion == "reduce" else [220, 660, 0, 440])  # The dealer's come first.
    button(page, "Split").dblclick(delay=80)
    settle(page)
    expect(page.locator("#hands .hand")).to_have_count(2)


def test_four_split_hands_fit_a_phone_and_axe_finds_nothing(visit, served):
    page = visit(served, viewport={"width": 360, "height": 640})
    page.evaluate(AXE.read_text(encoding="utf-8"))
    for moves in ([], ["Deal", "Hint"], ["Split"] * 3 + ["Stand"], ["Stand"] * 2, ["Rules"]):
        press(page, *moves)
        assert page.evaluate("axe.run().then(found => found.violations.map(v => v.id))") == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        if "Split" in moves:
            expect(page.locator(".hand[aria-current]")).to_contain_text("Hand 2")
    expect(page.locator("#hands .hand")).to_have_count(4)
    for each in page.locator(".card, #controls button:visible").all():
        expect(each).to_be_in_viewport(ratio=1)


def test_a_lost_connection_says_so_and_recovers(visit, served):
    page = visit(served)
    page.context.set_offline(True)
    press(page, "Deal")
    expect(page.get_by_role("alert")).to_contain_text("connection to the table was lost")
    page.context.set_offline(False)
    press(page, "Try again", "Deal")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert len(cards(page, "#hands")) == 2
    page.context.clear_cookies()
    press(page, "Stand")
    expect(page.get_by_role("alert")).to_contain_text("This is a new table")
    press(page, "Dismiss")
    expect(button(page, "Deal")).to_be_focused()


def test_a_damaged_store_is_set_aside_and_a_missing_runtime_explained(visit, exported):
    page = visit(exported)
    page.evaluate("localStorage.setItem('blackjack:/my/table/', '{broken')")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("set aside")
    assert "{broken" in page.evaluate("Object.values(localStorage)")
    page.route("**/*.wasm", lambda route: route.fulfill(status=404))
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Python could not be loaded")
