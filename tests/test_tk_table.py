"""The example of a window, played by its buttons on a virtual screen."""

import ast
import os
import runpy
import shutil
from random import Random

import pytest

from blackjack import Blackjack, BlackjackGame, Rules, Table, parse_cards
from blackjack.ui import Controller
from tests.helpers import ROOT, virtual_screen

EXAMPLE = ROOT / "examples/tk_table.py"


@pytest.fixture(scope="module")
def display():
    if not os.environ.get("BLACKJACK_REQUIRE_BROWSER"):
        pytest.importorskip("tkinter")
        if not shutil.which("Xvfb"):
            pytest.skip("needs Xvfb")
    with virtual_screen() as name:
        yield name


@pytest.fixture
def open_window(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    opened = []

    def open_on(game):
        opened.append(runpy.run_path(EXAMPLE)["TableWindow"](Controller(game), pause_ms=1))
        return opened[-1]

    yield open_on
    for window in opened:
        window.destroy()


def shown(window):
    """How many cards are drawn, all the text, and the buttons that can be pressed."""
    canvas = window.canvas
    texts = [canvas.itemcget(n, "text") for n in canvas.find_all() if canvas.type(n) == "text"]
    enabled = [name for name, button in window.buttons.items() if button["state"] == "normal"]
    return len(canvas.find_withtag("card")), " | ".join(texts).replace("\n", ""), enabled


def press(window, command):
    """Each picture that follows, until the window waits for the player."""
    window.buttons[command].invoke()
    pictures = [shown(window)]
    while window.tk.call("after", "info"):
        window.tk.dooneevent()
        if shown(window) != pictures[-1]:
            pictures.append(shown(window))
    return pictures


def test_a_split_is_dealt_one_card_at_a_time(open_window):
    table = Table(Rules())
    table.stack(parse_cards("8S 6D 8H TC 3S KD 9C QH"))
    window = open_window(table)
    dealing = press(window, "deal")
    assert [cards for cards, _, _ in dealing] == [0, 0, 1, 2, 3, 4]
    assert [enabled for _, _, enabled in dealing[:-1]] == [[]] * 5
    assert dealing[-1][2] == ["hit", "stand", "double", "split", "chips"]
    playing = [*dealing, *press(window, "split"), *press(window, "double")]
    assert not any("10♣" in text for _, text, _ in playing)
    *_, (cards, text, enabled) = ending = press(window, "stand")
    assert [each for each, _, _ in ending[:3]] == [7, 7, 8]
    assert (cards, "deal" in enabled) == (8, True)
    for words in ("10♣", "21, stake 10, win", "17, stake 5, win", "Account 215", "You win 15"):
        assert words in text


@pytest.mark.parametrize("engine", [Blackjack, BlackjackGame])
def test_it_plays_an_engine_of_either_course(open_window, engine):
    window = open_window(engine(Random(3)))
    press(window, "deal")
    _, text, _ = press(window, "stand")[-1]
    assert "Wins 1" in text or "Losses 1" in text
    assert ("Account 205" in text) == (engine is Blackjack)


def test_it_is_short_and_reads_no_rule():
    source = EXAMPLE.read_text(encoding="utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    rules = Rules().as_dict().keys() - {"ties"}  # A seat's tally has that name too.
    assert not used & {*rules, "view", "game", "events"}
    assert source.count("\n") <= 110
