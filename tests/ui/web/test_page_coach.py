"""The coach on the page. Seed 7 deals a pair of tens against a three, under atlantic-city."""

import re
from dataclasses import replace

import pytest

from blackjack import Rules
from blackjack.analysis import Counting, Plan
from blackjack.ui.hints import value_table_of
from tests.helpers import ROOT
from tests.ui.web.pages import (
    AXE,
    IN_A_BROWSER,
    button,
    choose,
    expect,
    land_the_cards,
    notice,
    press,
    reload,
    settle,
    slow_the_cards,
    text,
)
from tests.ui.web.servers import serve
from tests.ui.web.test_page_layout import SIZES, assert_fits

pytestmark = IN_A_BROWSER

MISTAKE = "A pair of 10s against a 3: stand. Splitting costs 2.23 chips."
PROGRESS = "blackjack-coach:/:progress"
PLAN = ROOT / "tests/analysis/plan-v1.json"
PHONE = {"viewport": {"width": 360, "height": 640}}


@pytest.fixture(scope="module")
def url(chromium):
    with serve("--rules", "atlantic-city", "--seed", 7) as server:
        yield server.url


def switch_on(page, count_mode="off"):
    press(page, "Coach")
    page.get_by_label("Coach my play").check()
    page.get_by_label("At the table").select_option(count_mode)
    expect(page.locator("#strip-edge")).to_contain_text("House edge")
    press(page, "Close")


def keys(page, *presses):
    for key in presses:
        page.keyboard.press(key)
        settle(page)


def assert_accessible(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    assert page.evaluate("axe.run().then(found => found.violations.map(v => v.id))") == []


def test_the_plain_table_asks_the_coach_nothing(visit, url):
    page, asked = visit(url), []
    page.on("request", lambda request: asked.append(request.url))
    press(page, "Deal", "Stand")
    assert page.locator("#strip").is_hidden()
    assert set(asked) == {f"{url}api/move"}


def test_a_lesson_by_keyboard_alone_survives_a_reload_and_can_be_reset(visit, url):
    page = visit(url)
    keys(page, "c", "Space", "Escape", "d", "p")
    expect(page.locator("#remarks")).to_contain_text(MISTAKE)
    keys(page, "v")
    expect(page.locator("#chart tr:has([aria-current])")).to_contain_text("10,10")
    assert text(page, "#chart [aria-current]") == "S, missed"
    assert_accessible(page)
    keys(page, "Escape", "s", "s")
    expect(page.locator("#standing")).to_have_text("2 of 3 right (66%)")
    assert text(page, "#remarks").startswith(f"✗ {MISTAKE}")

    reload(page)
    keys(page, "c")
    expect(page.locator("#scores")).to_contain_text("Skill (mistakes)-2.23Luck+2.25")
    assert_accessible(page)
    press(page, "Reset progress", "Reset")
    expect(page.locator("#scores")).to_be_empty()
    assert text(page, "#tally").endswith("Ties 2")


def test_the_strip_fits_beside_four_hands_at_every_size(visit, url):
    page = visit(url)
    switch_on(page, "shown")
    press(page, "Deal", "Split", "Split", "Split", "Stand")
    expect(page.locator("#standing")).to_contain_text("1 of 4 right (25%) · Hi-Lo: running count")
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert_fits(page)
    assert_accessible(page)


def test_practice_goes_from_hand_to_hand_and_leaves_the_table_alone(visit, url):
    page = visit(url, **PHONE)
    press(page, "Deal", "Coach", "Practice", "Soft")
    expect(page.locator("#drill-question")).to_contain_text("Soft")
    for answered in range(1, 6):
        keys(page, "h")
        expect(page.locator("#drill-score")).to_contain_text(f"of {answered} right")
    assert_accessible(page)
    assert page.evaluate("practice.scrollHeight <= practice.clientHeight")
    plays = page.locator("#drill-plays button:visible").all_inner_texts()
    assert plays == ["Hit", "Stand", "Double", "Split", "Surrender"]
    keys(page, "v")
    expect(page.locator("#chart td:is(.learning, .missed)").first).to_be_attached()
    keys(page, "Escape", "Escape")
    assert (text(page, "#account"), page.locator("#hands .card").count()) == ("195", 2)


def test_the_running_count_and_the_true_count_are_practised(visit, url):
    page = visit(url, **PHONE)
    press(page, "Coach", "Practice", "Running count")
    page.get_by_label("Seconds a card").select_option("0.35")
    page.locator("[data-setting=cards]").select_option("10")
    page.evaluate(
        """() => {
          window.seen = [];
          const note = ({ addedNodes: [added] }) => added && seen.push(added.firstChild.ariaLabel);
          new MutationObserver((changes) => changes.forEach(note))
            .observe(document.getElementById("count-stage"), { childList: true });
        }"""
    )
    press(page, "Deal the cards")
    expect(page.locator("#drill-answer")).to_be_focused()
    ranks = [name.split()[0] for name in page.evaluate("seen")]
    tags = dict.fromkeys(["two", "three", "four", "five", "six"], 1)
    tags |= dict.fromkeys(["seven", "eight", "nine"], 0)
    assert len(ranks) == 10
    page.keyboard.type(f"{sum(tags.get(rank, -1) for rank in ranks)}\n")
    expect(page.locator("#count-remark .right")).to_be_visible()

    press(page, "True count")
    discarded = float(page.locator(".tray").get_attribute("aria-label").split()[4])
    running = int(re.search(r"count is (\S+)\.", text(page, "#count-task"))[1])
    assert_accessible(page)
    page.locator("#drill-answer").fill(f"{running // (8 - discarded):g}")
    press(page, "One more", "Check")
    expect(page.locator("#count-remark .wrong")).to_be_visible()
    expect(button(page, "Next tray")).to_be_focused()


def test_a_hidden_count_is_asked_for(visit, url):
    page = visit(url, **PHONE)
    switch_on(page, "hidden")
    for rounds in range(1, 8):
        keys(page, "d", "n", "s")
        expect(page.locator("#scores")).to_contain_text(f"Result of {rounds} round")
        if page.locator("#table-count").is_visible():
            break
    assert "count" not in text(page, "#standing")
    assert_fits(page)
    assert_accessible(page)
    keys(page, "k", "Escape")
    expect(page.locator("#controls")).to_be_focused()
    keys(page, "k", "9", "9", "Enter")
    expect(page.locator("#remarks")).to_contain_text("not +99")


def test_a_saved_plan_judges_the_bets(visit, url, tmp_path):
    saved, value_table = (
        ROOT / "tests/analysis/plan-v1.json",
        value_table_of(Rules.preset("atlantic-city")),
    )
    plan = replace(Plan.read(saved), rules=value_table.rules, chart=value_table.chart)
    plan = replace(plan, counting=Counting(indexes=plan.counting.indexes), unpriced=None)
    (tmp_path / "plan.json").write_text(plan.to_json())
    page = visit(url)
    press(page, "Coach")
    for file, note in [(saved, "the plan is for"), (tmp_path / "plan.json", "with a unit of 5")]:
        page.locator("#plan-file").set_input_files(file)
        expect(page.locator("#plan-note")).to_contain_text(note)
    press(page, "Close", "Deal", "Stand", "Bet 25", "Deal")
    expect(page.locator("#remarks")).to_contain_text("Bet 5, not 25.")


def test_damaged_progress_is_set_aside_and_the_game_goes_on(visit, url):
    page = visit(url)
    switch_on(page)
    press(page, "Deal")
    page.evaluate("key => localStorage.setItem(key, '{\"format')", PROGRESS)
    reload(page)
    expect(page.locator("#trouble")).to_contain_text("Your progress was set aside")
    assert page.evaluate("localStorage.getItem('blackjack-coach:/:unreadable')") == '{"format'
    press(page, "Split")
    expect(page.locator("#remarks")).to_contain_text(MISTAKE)
    assert not notice(page)


def test_without_storage_the_coach_works_and_says_so(visit, url):
    page = visit(url, script="Storage.prototype.setItem = () => { throw new Error('full') }")
    switch_on(page)
    press(page, "Deal", "Split")
    expect(page.locator("#trouble")).to_contain_text("lasts only until you leave")
    press(page, "Stand")
    expect(page.locator("#standing")).to_contain_text("1 of 2 right")


def test_the_exported_site_coaches_from_one_games_values_at_a_time(visit, site):
    value_tables = [value_table_of(Rules.preset(name)) for name in ("atlantic-city", "umd")]
    site.export("atlantic-city", 7, value_tables=value_tables)
    page = visit(site.url)

    def fetched():
        names = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
        return sum("/coach/" in name for name in names)

    assert fetched() == 0
    switch_on(page)
    press(page, "Deal", "Split")
    expect(page.locator("#remarks")).to_contain_text(MISTAKE)
    assert fetched() == 1
    choose(page, "umd")
    expect(page.locator("#strip-edge")).to_contain_text("House edge")
    assert fetched() == 2
    assert "pair T" in page.evaluate("key => localStorage.getItem(key)", PROGRESS)


@pytest.mark.parametrize("splits", [0, 1])
def test_insured_hands_that_bust_fit_beside_the_mistakes_and_the_question(visit, splits):
    with serve("--rules", "atlantic-city", "--seed", 404) as server:  # Tens against an ace.
        page = visit(server.url)
        switch_on(page, "hidden")
        keys(page, "d", "i", *"p" * splits, *"hhhhhh")
        expect(page.locator("#standing")).to_contain_text(re.compile(r"^\d mistakes this round"))
        for is_asking in (False, True):
            page.locator("#table-count").evaluate("(form, on) => form.hidden = !on", is_asking)
            for width, height in SIZES:
                page.set_viewport_size({"width": width, "height": height})
                assert_fits(page)


def test_the_hint_is_the_play_that_is_judged(visit):
    """The insurance of K-J is worth taking there, by the cards that have been seen."""
    with serve("--rules", "casino", "--seed", 26) as server:
        page = visit(server.url)
        switch_on(page)
        while not page.locator("#insurance").is_visible():
            keys(page, "d", "?")
            while page.locator(".advised:not(#insurance *)").count():
                keys(page, page.locator(".advised").get_attribute("aria-keyshortcuts"), "?")
        assert text(page, ".advised") == "No insurance"
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            expect(page.locator(".advised")).to_be_in_viewport(ratio=0.99, timeout=2000)
        assert text(page, "#announcer").startswith("The chart's play: no insurance.")
        keys(page, "c", "Space", "Escape", "?")
        assert text(page, ".advised") == "Insure"
        keys(page, "c", "Space", "Escape")
        assert (page.locator("#hint").is_visible(), page.locator(".advised").count()) == (False, 0)
        keys(page, "n")
        expect(page.locator("#standing")).to_contain_text("(100%)")


def test_a_play_whose_request_failed_is_judged_after_a_reload(visit, url):
    page = visit(url)
    switch_on(page)
    page.route("**/api/coach", lambda route: route.abort())
    press(page, "Deal", "Split")
    expect(page.locator("#remarks")).to_contain_text("connection")
    page.unroute("**/api/coach")
    for _ in range(2):
        reload(page)
        expect(page.locator("#remarks")).to_contain_text(MISTAKE)
        assert text(page, "#standing") == "0 of 1 right (0%)"
    keys(page, "c")
    expect(page.locator("#habits li")).to_contain_text(
        "A pair of 10s against a 3: stand, not split. 1 time, costing 0.45 first bets. One 20 wins"
    )


def test_a_slow_answer_in_one_tab_does_not_have_anothers_play_scored_again(visit, url):
    page, held = visit(url), []
    switch_on(page)
    other = visit(url, beside=page)
    expect(other.locator("#strip-edge")).to_contain_text("House edge")
    other.route("**/api/coach", lambda route: held.append((route, route.fetch())))
    keys(other, "c")
    while not held:
        other.wait_for_timeout(20)
    press(page, "Deal", "Split")
    expect(page.locator("#standing")).to_have_text("0 of 1 right (0%)")
    with other.expect_response("**/api/coach"):
        held[0][0].fulfill(response=held[0][1])
    reload(page)
    expect(page.locator("#remarks")).to_contain_text(MISTAKE)
    assert text(page, "#standing") == "0 of 1 right (0%)"


def test_the_count_of_a_drill_is_not_the_tables(visit, url):
    page = visit(url)
    switch_on(page, "shown")
    press(page, "Coach", "Practice", "Running count")
    page.get_by_label("Count to practise").select_option("ko")
    expect(page.locator("#drill-tags")).to_contain_text("KO")
    assert text(page, "#standing").count("Hi-Lo: running count 0") == 1


def test_the_count_waits_for_the_cards_and_the_verdict_does_not(visit, url):
    page = visit(url, reduced_motion="no-preference")
    switch_on(page, "shown")
    keys(page, "d")
    expect(page.locator("#standing")).to_contain_text("running count -1,")
    slow_the_cards(page)
    page.keyboard.press("p")
    expect(page.locator("#standing")).to_contain_text("0 of 1 right")
    before = text(page, "#standing")
    assert "running count -1," in before
    land_the_cards(page)
    expect(page.locator("#standing")).not_to_have_text(before)


def test_a_plan_is_practised_with_its_own_bankroll_and_unit(visit):
    with serve("--rules", str(Plan.read(PLAN).rules)) as server:
        page = visit(server.url, viewport={"width": 320, "height": 568})
        press(page, "Coach")
        page.locator("#plan-file").set_input_files(PLAN)
        unit = page.get_by_label("The plan's unit")
        unit.fill("20")
        unit.blur()
        expect(page.locator("#plan-note")).to_contain_text("a unit of 20")
        press(page, "Remove the plan")
        page.locator("#plan-file").set_input_files(PLAN)
        press(page, "Start afresh with 10,000 chips, betting 9")
        assert_accessible(page)
        press(page, "Start afresh")
        assert (text(page, "#account"), text(page, "#bet")) == ("10000", "9")

        press(page, "Coach", "Practice", "Indexes")
        expect(page.locator("#drill-question")).to_contain_text("Hi-Lo: true count")
        page.locator("#drill-plays button:visible:enabled").first.click()
        expect(page.locator("#drill-score")).to_contain_text("of 12 index plays mastered")
        expect(page.locator("#drill-remark")).to_contain_text("Your plan says")
        assert page.evaluate("practice.scrollHeight <= practice.clientHeight")
        press(page, "Bets")
        expect(page.get_by_label("Count to practise")).to_be_hidden()
        page.get_by_label("How many chips do you bet?").fill("7")
        press(page, "Check")
        expect(page.locator("#count-remark .wrong")).to_contain_text("not 7")
        assert_accessible(page)
        press(page, "Close", "Coach", "Remove the plan", "Practice")
        expect(page.locator("[data-topic=bets]")).to_be_hidden()
