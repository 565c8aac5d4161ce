"""Working the page as a visitor does."""

import pytest

from tests.helpers import ROOT

PYODIDE, AXE = ROOT / "node_modules/pyodide", ROOT / "node_modules/axe-core/axe.min.js"
IN_A_BROWSER = pytest.mark.xdist_group("browser")


def expect(*arguments):
    """Playwright's, imported late so that these tests skip where it is not installed."""
    from playwright import sync_api

    sync_api.expect.set_options(timeout=90_000)
    return sync_api.expect(*arguments)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()
        settle(page)


def choose(page, game):
    page.get_by_label("Game", exact=True).select_option(game)
    settle(page)


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def await_buttons(page):
    """Playwright's own clicks wait for this by themselves."""
    expect(page.locator("[aria-disabled]")).to_have_count(0)


def slow_the_cards(page):
    """From now on none lands by itself."""
    rule = ".card {animation-duration: 1e4s !important}"
    page.evaluate("rule => document.styleSheets[0].insertRule(rule)", rule)


def land_the_cards(page):
    page.evaluate("document.getAnimations().forEach((each) => each.finish())")


def await_table(page):
    expect(page.locator("#controls")).to_be_visible()
    settle(page)


def reload(page):
    page.reload()
    await_table(page)


def notice(page):
    """What the notice says now, if there is one."""
    return " ".join(page.locator("#trouble-text:visible").all_inner_texts())


def text(page, selector):
    return page.locator(selector).text_content()


def game(page):
    return page.locator("#game").input_value()


def cards(page, where):
    return page.locator(f"{where} .card").evaluate_all("cards => cards.map(card => card.ariaLabel)")


def names(hands):
    held = [card for hand in hands for card in hand.cards]
    return [f"{c.value.name} of {c.suit.name}".lower() if c else "a face-down card" for c in held]
