"""The preset double-exposure, through each tool."""

import json
from functools import cache

import pytest

from blackjack import Blackjack, InvalidValueError, JavaRandom, Rules
from blackjack.analysis import Chart, Counting, advise, simulate, solve
from blackjack.ui import Controller
from blackjack.ui.coach.progress import Progress
from blackjack.ui.text.rules import explain
from tests.helpers import assert_refused, play, run

pytestmark = pytest.mark.xdist_group("double exposure")

RULES, OPTION = Rules.preset("double-exposure"), "--rules=double-exposure"
solved = cache(solve)


def test_the_edge_is_near_the_good_gambling_guides_and_the_chart_is_nearly_as_good():
    solution = solved(RULES)
    assert -solution.expected_return == pytest.approx(0.007, abs=0.0007)
    assert 0 < solution.expected_return - solution.chart_return() < 2e-5


def test_the_simulator_returns_what_the_solver_says():
    rules = Rules.preset("double-exposure", penetration=0)
    result = simulate(rules, 4 * 10**6, seed=1)
    assert result.mean == pytest.approx(solved(RULES).chart_return(), abs=3 * result.standard_error)


def test_a_value_against_a_dealer_who_stands_is_worked_by_hand():
    """Only the 32 aces among the 412 unseen cards save a 20 that hits against a 20."""
    values = advise(play("TS KD QH JC", rules=RULES).view())
    assert (values["stand"], values["hit"]) == pytest.approx((-1, 2 * 32 / 412 - 1))
    assert solved(RULES).action_values("T Q", "K J") == values


@pytest.mark.parametrize(
    "changes", ["decks=8", "dealer_peeks=no", "charlie=5, free_split=yes, double_rescue=yes"]
)
def test_the_chart_reads_back_from_all_that_solve_writes(changes, tmp_path):
    files = [tmp_path / name for name in ("chart.csv", "chart.json", "printed.txt")]
    printed = run("solve", f"{OPTION} with {changes}", "-o", files[0], "-o", files[1]).stdout
    files[2].write_text(printed)
    plain = json.loads(files[1].read_text())["rules"] | {"name": None}
    chart = solved(Rules(**plain)).chart
    assert [Chart.read(file) for file in files] == [chart] * 3
    assert ("soft 21" in chart.columns) == ("peeks" in changes)


def test_the_table_shows_both_cards_offers_no_insurance_and_names_a_lost_tie():
    controller = Controller(play("TS AD 9H 8C", rules=RULES))
    screen = controller.screen()
    assert (screen.dealer.total, "insure" in screen.offered) == ("9 or 19", False)
    screen = controller.send("stand")
    assert screen.message == "You lose 10: 19 ties with 19, and that tie goes to the dealer."
    assert screen.dealer.total == "19"
    assert "The dealer shows A♦ 8♣ (soft 19)." in screen.history[0].lines


def test_the_rules_are_explained_with_no_hole_card():
    text = " ".join(explain(RULES))
    for words in ("dealt face up", "equals the dealer's, you lose", "have blackjack, you win"):
        assert words in text
    assert not any(word in text for word in ("insure", "peek", "face down"))


def test_progress_is_kept_by_the_dealers_total(tmp_path):
    options = OPTION, "--seed=1", "--progress", (file := tmp_path / "p.json")
    drilled = run("train", *options, keys="s\ns\ns\nv\n")
    assert ("against a hard" in drilled.stdout, "AA A2 A3" in drilled.stdout) == (True, True)
    cells = Progress.from_json(file.read_text()).seen_in(RULES).cells
    assert [type(cell.column) for cell in cells] == [str] * 3


def test_what_needs_one_up_card_is_refused_by_name(tmp_path):
    (file := tmp_path / "casino.csv").write_text(solved(Rules()).chart.to_csv())
    assert_refused(run("simulate", OPTION, "--chart", file), "under hole_card_up, a chart needs")
    assert_refused(run("simulate", OPTION, "--indexes=fab-4"), "hole_card_up", "no index plays")
    assert_refused(run("plan", OPTION), "hole_card_up", "a ramp of your own")
    assert_refused(run("advise", "T6", "--up=T", OPTION), "shows two cards")
    assert_refused(run("advise", "T6", "--up=AK", OPTION), "the dealer has blackjack")
    with pytest.raises(InvalidValueError, match="hole_card_up"):
        Counting(indexes={"insure": 3}).count(play("TS AD 9H 8C", rules=RULES).view())
    with pytest.raises(InvalidValueError, match="an engine cannot play hole_card_up"):
        Controller(Blackjack(JavaRandom(1)), rules=Rules.preset("umd", hole_card_up=True))
