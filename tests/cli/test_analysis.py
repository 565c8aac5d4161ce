"""`blackjack solve`, `advise` and `simulate`, and the hint at the table."""

import json
import re
import subprocess
import sys

import pytest

from blackjack import Rules, analysis
from blackjack.cli import main
from blackjack.plumbing.extras import install_line
from tests.helpers import assert_refused, run


def test_solve_prints_and_writes_a_chart_that_simulate_reads(tmp_path):
    result = run("solve", "-o", "c.csv", "-o", "c.json", "-o", "c.html", cwd=tmp_path)
    assert "Rules: casino\nHouse edge: 0.4029%" in result.stdout
    assert json.loads((tmp_path / "c.json").read_text())["chart"]["soft 18"]["3"] == "Ds"
    assert (tmp_path / "c.html").read_text().count("<td") == 380
    options = ["simulate", "--rounds=20k", "--seed=1"]
    own, solvers = run(*options, "--chart=c.csv", cwd=tmp_path).stdout, run(*options).stdout
    assert "Chart: c.csv, which is the same as the solver's" in own
    assert own.partition("Rounds:")[2] == solvers.partition("Rounds:")[2] != ""


def test_advise_ranks_the_actions():
    lines = run("advise", "A A", "--up", "as").stdout.splitlines()
    assert lines[2].split() == ["split", "+0.127144", "best"]  # As Eric Farmer's analyser has it.


def test_the_hint_key_shows_the_best_play():
    assert "Best play: hit." in run("play", "--seed=3", keys="d\n?\n").stdout


def test_counting_options_mean_what_the_library_means(tmp_path):
    (tmp_path / "plays.toml").write_text('insure = 2\n"Surrender 14 vs 10" = 3\n')
    options = "--rounds=1e5 --seed=1 --count=5=1,a=-1 --ramp=-1:2,+2:6 --sit-out-below=-3"
    options += " --indexes=plays.toml --set=surrender=yes --plot=plot.png --json"
    report = json.loads(run("simulate", *options.split(), cwd=tmp_path).stdout)
    counting = analysis.Counting(
        tags={"5": 1, "A": -1},
        ramp={-1: 2, 2: 6},
        sit_out_below=-3,
        indexes={"insure": 2, "surrender 14 v T": 3},
    )
    result = analysis.simulate(Rules(surrender=True), 100_000, seed=1, counting=counting)
    assert (report["mean"], report["standard_error"]) == (result.mean, result.standard_error)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_prints_the_result_so_far(monkeypatch, capsys):
    def interrupted_after_one_chunk(rules, rounds, progress, **options):
        def press_ctrl_c(so_far):
            progress(so_far)
            raise KeyboardInterrupt

        return simulate(rules, rounds, progress=press_ctrl_c, **options)

    simulate = analysis.simulate
    monkeypatch.setattr(analysis, "simulate", interrupted_after_one_chunk)
    monkeypatch.setattr(sys, "argv", ["blackjack", "simulate", "--rounds=1e12"])
    with pytest.raises(SystemExit, match="130"):
        main()
    assert "the result so far\nRounds: 2,500,000." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve -o chart.pdf", ".html"),
        ("advise T 6 9 --up 2", "bust"),
        ("simulate --rounds 2.5", "whole number"),
        ("simulate --rounds 1e99", "rounds"),
        ("simulate --ramp fast", "2=2,3=4"),
        ("simulate --indexes illustrous", "did you mean illustrious-18"),
        ("simulate --chart none.csv", "cannot read none.csv"),
        ("simulate --plot nowhere/plot.png", "no folder"),
    ],
)
def test_bad_options_are_one_message(command, words, tmp_path):
    assert_refused(run(*command.split(), cwd=tmp_path), words)


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("solve", "solver"),
        ("simulate", "analysis"),
        ("plan", "analysis"),
        ("advise T 6 --up T", "solver"),
        ("play", "solver"),
        ("serve", "web"),
        ("grade no-such-folder", "testing"),
    ],
)
def test_a_missing_extra_gives_the_line_that_installs_it(command, extra):
    code = (
        "import sys; sys.modules |= dict.fromkeys(['numpy', 'numba', 'starlette', 'hypothesis']);"
        "from blackjack.cli import main; main()"
    )
    arguments = [sys.executable, "-c", code, *command.split()]
    result = subprocess.run(arguments, input="d\n?\n", capture_output=True, encoding="utf-8")
    assert install_line(extra).replace(" ", "") in re.sub(
        r"[\s│|]", "", result.stdout + result.stderr
    )
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("command", "keys", "words"),
    [
        ("solve", "", "House edge"),
        ("advise 8 8 --up T", "", "split"),
        ("play --rules casino --seed 1 --coach --progress p.json", "d\n?\ns\n", "chart's play"),
        ("train --show --progress p.json", "", "House edge"),
    ],
)
def test_the_solver_needs_no_numba(command, keys, words, tmp_path):
    code = "import sys; sys.modules['numba'] = None; from blackjack.cli import main; main()"
    arguments = [sys.executable, "-c", code, *command.split()]
    printed = subprocess.check_output(arguments, input=keys, cwd=tmp_path, encoding="utf-8")
    assert words in printed
    assert "extra" not in printed


@pytest.mark.parametrize("command", ["solve", "advise T,6 --up T", "simulate --rounds 9 --seed 1"])
def test_with_whole_chips_a_bet_that_needs_no_rounding_is_priced_and_that_is_said(command):
    note = "The figures are for bets that are multiples of 2: others lose to rounding."
    usual = run(*command.split(), "--rules=casino with surrender=yes").stdout.split()
    whole = run(*command.split(), "--rules=casino with surrender=yes, whole_chips=yes").stdout
    assert note in whole
    assert whole.replace(note, "").split()[5:] == usual[4:]


def test_a_chart_with_no_pairs_is_said_to_split_none_where_it_could(tmp_path):
    run("solve", "-o", chart := tmp_path / "chart.csv")
    options = "simulate", "--chart", chart, "--rounds=100000"
    assert run(*options).stderr == ""
    chart.write_text(chart.read_text().partition("pair ")[0])
    assert "plays pairs by their totals" in run(*options).stderr
    assert run(*options, "--set=max_hands=1").stderr == ""
