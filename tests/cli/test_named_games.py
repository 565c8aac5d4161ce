"""A game's name is shown wherever the game is, stays text, and parts nothing that was stored."""

import json
from dataclasses import replace

import pytest

from blackjack import FairRandom, Rules, Table
from blackjack.analysis import Plan
from blackjack.rules import PRESETS
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.web.offline import Offline
from tests.helpers import ROOT, assert_refused, run

NAME = r"<b>[red]7s $\x$"
NAMED = ("--rules=casino", f"--set=name={NAME}")


@pytest.mark.parametrize(
    "command",
    [
        "rules",
        "play",
        "solve -o chart.html",
        "advise T6 --up T",
        "simulate --rounds 1000 --plot plot.png",
        "train --progress p.json",
        "train --show --progress p.json",
    ],
)
def test_each_command_calls_the_game_by_its_name(command, tmp_path):
    result = run(*command.split(), *NAMED, cwd=tmp_path)
    assert (result.returncode, f"Rules: {NAME}\n" in result.stdout) == (0, True)
    for page in tmp_path.glob("*.html"):
        assert "<title>Blackjack strategy: &lt;b&gt;[red]7s" in page.read_text()


@pytest.mark.parametrize(
    ("options", "others"),
    [
        ([], []),
        (["--also=umd", "--also=rules.toml", "--also=umd"], ["Maryland classroom game", "Small"]),
    ],
)
def test_a_site_from_a_file_has_its_name_and_only_the_games_asked_for(options, others, tmp_path):
    (tmp_path / "rules.toml").write_text('preset = "unc"\nname = "Small"')
    run(
        "export",
        "site",
        "--rules=rules.toml",
        "--decks=2",
        f"--set=name={NAME}",
        *options,
        cwd=tmp_path,
    )
    site = tmp_path / "site"
    assert (site / "index.html").read_text().count(r"&lt;b&gt;[red]7s $\x$</") == 2
    page = json.loads(Offline((site / "settings.json").read_text()).answer())
    assert [game["title"] for game in page["games"]] == [NAME, *others]
    assert len(list(site.glob("coach/*"))) == 1 + len(others)


@pytest.mark.parametrize(
    "options", [["--rules=european"], ["--rules=rules.toml", "--also=presets"]]
)
def test_otherwise_a_site_has_the_presets(options, tmp_path, monkeypatch):
    monkeypatch.setattr("blackjack.cli.serve._value_tables", lambda games: ([], []))
    (tmp_path / "rules.toml").write_text('preset = "european"')
    run("export", "site", *options, cwd=tmp_path)
    page = json.loads(Offline((tmp_path / "site/settings.json").read_text()).answer())
    assert {game["name"] for game in page["games"]} == set(PRESETS)


def test_naming_a_game_keeps_its_save_its_log_and_its_progress(tmp_path):
    files = "--coach", "--seed=1", "--save=g.json", "--log=log.jsonl", "--progress=p.json"
    for game in (["--rules=casino"], NAMED):
        played = run("play", *game, *files, keys="d\nn\ns\n", cwd=tmp_path)
    assert ("Resumed" in played.stdout, "Result of 2 rounds" in played.stdout) == (True, True)
    assert Table.from_json((tmp_path / "g.json").read_text()).rules.name == NAME
    reviewed = run("review", "log.jsonl", cwd=tmp_path).stdout
    assert (reviewed.count("Rules: "), f"Rules: {NAME}." in reviewed) == (1, True)
    assert "other --rules" not in run("train", "--show", *NAMED, files[-1], cwd=tmp_path).stdout
    other = run("play", *NAMED, "--decks=2", "--save=g.json", cwd=tmp_path)
    assert_refused(other, "a game of casino, not casino with decks=2")


def test_a_save_is_renamed_by_the_name_alone_and_none_takes_that_away(tmp_path):
    def title(*options):
        return run("play", "--save=g.json", *options, keys="a\n", cwd=tmp_path).stdout.split("\n")[
            0
        ]

    assert (
        title("--rules=european", "--set=name=Beta") == title("--rules=european") == "Rules: Beta"
    )
    assert title("--set=name=Gamma") == title() == "Rules: Gamma"
    assert title("--set=name=none") == title() == "Rules: european"


def test_a_review_tells_two_games_of_one_name_apart(tmp_path):
    for ties in ("lose", "win"):
        game = ("--rules=casino", "--set=name=Beta", f"--set=ties={ties}", "--seed=3")
        run("play", *game, "--log=log.jsonl", keys="d\ns\n", cwd=tmp_path)
    assert "Beta (casino with ties=win)" in run("review", "log.jsonl", cwd=tmp_path).stdout


def test_a_name_cannot_hide_the_rules_of_a_log_that_is_verified(tmp_path):
    table = Table(Rules(name="casino", ties="lose"), FairRandom("a" * 64, "b"))
    table.deal(1)
    while table.default_action:
        table.act(table.default_action)
    (log := tmp_path / "log.jsonl").write_text(table.record().to_json() + "\n")
    verified = run("replay", log, "--server-seed", "a" * 64, "--client-seed", "b")
    assert "must be: casino with ties=lose." in verified.stdout


@pytest.mark.parametrize("version", [1, 2])
def test_a_plan_keeps_its_figures_under_a_name_and_its_label_is_no_name(version):
    file = ROOT / f"tests/analysis/plan-v{version}.json"
    plan = Plan.read(file)
    assert json.loads(file.read_text())["rules"]["name"]
    assert Plan.from_json(plan.to_json()).rules.name is plan.rules.name is None
    named = replace(plan, rules=replace(plan.rules, name=NAME))
    assert Plan.from_json(named.to_json()) == named
    assert (named.mean, len(named.comparisons)) == (plan.mean, len(plan.comparisons))
    assert PlanJudge(plan, named.rules).unit == PlanJudge(named, plan.rules).unit
