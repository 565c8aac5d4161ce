"""The coach in an exported site: the time from a key to its verdict, and what it adds to the start.

It needs Chromium and `npm install`.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PYODIDE = Path(__file__).parent.parent / "node_modules/pyodide"
COMMAND = [sys.executable, "-m", "blackjack"]
ANSWERS = 60

# Presses a key, and gives the milliseconds until the frame after the element's text has changed.
TIMED_PRESS = """([key, id]) => new Promise((resolve) => {
  const watched = document.getElementById(id), before = watched.textContent;
  const start = performance.now();
  const press = new KeyboardEvent("keydown", { key, bubbles: true });
  const look = () => watched.textContent === before
    ? requestAnimationFrame(look) : resolve(performance.now() - start);
  document.activeElement.dispatchEvent(press);
  requestAnimationFrame(look);
})"""


def settle(page: Page) -> None:
    page.wait_for_selector("[aria-busy=true]", state="detached")


def at_the_table(page: Page) -> list[float]:
    times: list[float] = []
    while len(times) < ANSWERS:
        if page.locator("[data-command=deal]:enabled").count():
            page.keyboard.press("d")
        else:
            key = "n" if page.locator("#insurance").is_visible() else "s"
            times.append(page.evaluate(TIMED_PRESS, [key, "standing"]))
        settle(page)
    return times


def in_a_drill(page: Page) -> list[float]:
    page.keyboard.type("cp")
    page.wait_for_selector("#drill-hand .card")
    return [page.evaluate(TIMED_PRESS, ["s", "drill-score"]) for _ in range(ANSWERS)]


def measure(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(reduced_motion="reduce")
        page.set_default_timeout(120_000)
        start = time.perf_counter()
        page.goto(url)
        page.wait_for_selector("#controls")
        print(f"start: {time.perf_counter() - start:.2f} s")
        start = time.perf_counter()
        page.keyboard.type("c ")
        page.wait_for_selector("#strip-edge:has-text('House edge')")
        print(f"switching the coach on: {time.perf_counter() - start:.2f} s")
        page.keyboard.press("Escape")
        for lesson in (at_the_table, in_a_drill):
            times = lesson(page)
            median, slowest = statistics.median(times), max(times)
            print(f"{lesson.__name__}: median {median:.0f} ms, slowest {slowest:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as site:
        export = ["export", site, "--rules=casino", "--seed=1", f"--runtime={PYODIDE}"]
        subprocess.run([*COMMAND, *export], check=True, stdout=subprocess.DEVNULL)
        preview = [*COMMAND, "preview", site, "--port=0", "--no-open"]
        with subprocess.Popen(preview, stdout=subprocess.PIPE, text=True) as host:
            try:
                assert host.stdout
                measure(next(word for word in host.stdout.readline().split() if "//" in word))
            finally:
                host.terminate()
