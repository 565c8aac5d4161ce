"""The main path in Firefox and in WebKit. Playwright drives only its own builds of those."""

import os
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from blackjack import Rules
from blackjack.storage.site_folder import write_site
from blackjack.ui.hints import value_table_of
from blackjack.ui.web.site import copied_from, site_files
from tests.helpers import virtual_screen
from tests.ui.web.pages import PYODIDE
from tests.ui.web.servers import serve, web_host

pytestmark = pytest.mark.xdist_group("other browsers")

ALL_TEXT = "return document.body.innerText"


def program(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)) or not PYODIDE.is_dir():
        skip = pytest.fail if os.environ.get("BLACKJACK_REQUIRE_BROWSER") else pytest.skip
        skip(f"needs {names[0]} on the PATH, and `npm install`")
    return found


@contextmanager
def firefox(monkeypatch, folder):
    binary = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    # Marionette deletes whatever is at its log's path, so that must never be os.devnull.
    browser = Marionette(bin=binary, port=0, headless=True, gecko_log=str(folder / "gecko.log"))
    try:
        browser.start_session()
        yield browser, browser.navigate
    finally:
        browser.cleanup()


@contextmanager
def webkit(monkeypatch, folder):
    driver, _ = program("WebKitWebDriver"), program("Xvfb")
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    with virtual_screen() as display:
        monkeypatch.setenv("DISPLAY", display)
        options = WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        options.add_argument("--automation")
        with WebKitGTK(options, WebKitGTKService(driver)) as browser:
            yield browser, browser.get


@contextmanager
def exported(folder):
    rules = Rules.preset("atlantic-city")
    write_site(folder, site_files(rules, 7, copied_from(PYODIDE), [value_table_of(rules)]))
    with web_host(folder) as url:
        yield url


def play_the_main_path(browser, go, url):
    """Seed 7 deals a pair of tens against a three."""

    def wait_for(selector, words):
        script = "return document.querySelector(arguments[0])?.innerText ?? ''"
        arguments = [selector] if hasattr(browser, "navigate") else selector
        deadline = time.monotonic() + 90
        while words not in browser.execute_script(script, arguments):
            assert time.monotonic() < deadline, browser.execute_script(ALL_TEXT)
            time.sleep(0.05)

    def click(selector):
        wait_for("body:not(:has([aria-disabled], [aria-busy=true]))", "Play money")
        browser.find_element("css selector", selector).click()

    go(url)
    wait_for("#message", "Deal to begin")
    click("header .opens-coach")
    wait_for("#coach .edge", "House edge")  # It moves the settings down as it arrives.
    click("[data-setting=coaching]")
    wait_for("#strip", "House edge")
    click("#coach form button:last-child")
    click("#open-any-bet")
    field = browser.find_element("css selector", "#bet-amount")
    field.clear()
    field.send_keys("9")
    click("#bet-form button")
    wait_for("#bet", "9")
    click("[data-command=deal]")
    wait_for("#account", "191")
    click("[data-command=split]")
    wait_for("#remarks", "A pair of 10s against a 3: stand")
    go(url)
    wait_for("#message", "Hand 1 of 2")
    click("[data-command=stand]")
    wait_for("#message", "Hand 2 of 2")
    click("#strip .opens-chart")
    wait_for("#chart-now", "against a 3")


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_the_served_page_and_the_exported_site_play(launch, monkeypatch, tmp_path):
    with launch(monkeypatch, tmp_path) as (browser, go):
        with serve("--rules=atlantic-city", "--seed=7") as server:
            play_the_main_path(browser, go, server.url)
        with exported(tmp_path / "site") as url:
            play_the_main_path(browser, go, url)
