"""A stored session, opened by a site or a server whose games may have changed since."""

import json
from pathlib import Path
from random import Random, SystemRandom

import pytest

from blackjack import InvalidValueError, Rules, Table
from blackjack.rules import PRESETS
from blackjack.ui.hints import solver_hint
from blackjack.ui.text.rules import title
from blackjack.ui.web.session import Session, StaleMoveError, dump, resume, table_menu

# Never rewrite these files: they stand for what visitors' browsers have stored.
STORED_V1 = (Path(__file__).parent / "stored-v1.json").read_text(encoding="utf-8")
STORED_V2 = (Path(__file__).parent / "stored-v2.json").read_text(encoding="utf-8")


def menu(preset="umd", seed=3, **changes):
    return table_menu(Rules.preset(preset, **changes), seed, solver_hint)


def play(session, *moves):
    page = session.page()
    for move in moves:
        kind = "game" if move in {game["name"] for game in page["games"]} else "command"
        page = session.handle(json.dumps({"move": page["move"], kind: move}))
    return page


def stored_after(*moves, seed=3):
    session = Session(menu(seed=seed))
    play(session, *moves)
    return dump(session)


def account(page):
    return page["screen"]["seats"][0]["account"]


@pytest.mark.parametrize("seed", [3, None])
def test_an_unchanged_menu_resumes_exactly_and_says_nothing(seed):
    session = Session(menu(seed=seed), 40)
    play(session, "raise", "deal", "unc", "deal")
    resumed = resume(dump(session), menu(seed=seed))
    assert resumed.is_whole
    assert resumed.session.page() == session.page()
    assert dump(resumed.session) == dump(session)


def test_new_rules_take_over_between_rounds_and_refuse_a_move_meant_for_the_old():
    stored = stored_after("deal", "stand")
    page = resume(stored, menu("casino")).session.page()
    assert (page["game"], page["move"]) == ("casino", 3)
    assert "other rules" in page["notice"]


def test_the_move_to_new_rules_waits_for_the_round_through_any_number_of_reloads():
    stored = stored_after("deal")
    for _ in range(3):
        session = resume(stored, menu("casino")).session
        page = session.page()
        assert page["game"] == "umd"
        assert page["notice"].endswith("you move to another table: Casino, six decks.")
        stored = dump(session)
    page = play(session, "stand")
    assert (page["last_page"]["game"], page["game"]) == ("umd", "casino")
    assert account(play(session, "umd")) == "205"
    assert resume(dump(session), menu("casino")).session.game == "umd"  # Now by choice.


@pytest.mark.parametrize(("old", "new"), [(3, 4), (None, 4), (3, None)])
def test_a_new_seed_reaches_every_game_and_the_earlier_ones_are_kept(old, new, monkeypatch):
    # An unseeded table could deal a 21, which cannot stand, or bring the account back to 200.
    monkeypatch.setattr(SystemRandom, "shuffle", lambda _, cards: Random(1).shuffle(cards))
    stored = stored_after("chips", "deal", "stand", "unc", "deal", "stand", seed=old)
    session = resume(stored, menu(seed=new)).session
    assert session.game == "unc"
    assert "other cards" in session.page()["notice"]
    assert account(play(session, "umd", "deal")) == "195"
    if new is not None:
        table = Table(Rules.preset("umd"), Random(new))
        table.deal(5)
        assert session.games["umd"].controller.view == table.view()
    assert int(account(play(session, "umd (earlier)"))) >= 295
    again = resume(dump(session), menu(seed=5)).session
    assert set(again.games) == {"umd (earlier)", "umd (earlier, 2)", "unc (earlier)"}
    assert account(play(resume(dump(again), menu(seed=old)).session, "umd")) not in ("195", "200")


def test_a_game_is_known_by_its_rules_when_a_release_names_them_otherwise(monkeypatch):
    session = Session(menu(decks=2))
    play(session, "deal", "stand", "chips")
    stored = dump(session)
    monkeypatch.setitem(PRESETS, "double-deck", {**PRESETS["umd"], "decks": 2})
    page = resume(stored, menu(decks=2)).session.page()
    assert (page["game"], page["notice"]) == ("double-deck", "")
    assert account(page) == account(session.page()) != "200"


@pytest.mark.parametrize(
    ("games", "then"),
    [
        (menu(decks=2, seed=3), "umd with decks=2"),
        (menu(decks=2, seed=99), "umd with decks=2"),
        (menu("casino", seed=3), "casino"),
    ],
    ids=["unchanged", "another seed", "other rules"],
)
def test_a_version_1_session_opens_whole(games, then):
    resumed = resume(STORED_V1, games)
    page = resumed.session.page()
    assert (resumed.is_whole, page["screen"]["in_round"], account(page)) == (True, True, "190")
    assert page["screen"]["seats"][0]["bet"] == 10
    has_changed = (games.first, games.seed) != ("umd with decks=2", 3)
    assert bool(page["notice"]) == has_changed
    page = play(resumed.session, "stand")
    assert (page["game"], "last_page" in page) == (then, has_changed)


def test_a_version_2_session_opens_whole():
    resumed = resume(STORED_V2, menu("casino"))
    page = resumed.session.page()
    assert (resumed.is_whole, page["game"]) == (True, "umd")
    assert page["notice"] == "Finish this round, and you move to another table: Casino, six decks."
    assert (account(page), page["screen"]["seats"][0]["bet"]) == ("180", 25)
    assert [past["result"][:9] for past in page["screen"]["history"]] == ["You win 5"]
    assert play(resumed.session, "stand")["game"] == "casino"
    assert len(play(resumed.session, "unc")["screen"]["history"]) == 1
    assert int(account(play(resumed.session, "umd (earlier)"))) >= 295


@pytest.mark.parametrize("damage", ["{", None, 7, '{"format": "blackjack-table"}'])
def test_one_damaged_game_costs_only_itself(damage):
    stored = json.loads(stored_after("chips", "casino", "chips", "unc", "deal"))
    stored["tables"]["casino"] = damage
    resumed = resume(json.dumps(stored), menu())
    page = resumed.session.page()
    assert (resumed.is_whole, page["game"], page["screen"]["in_round"]) == (False, "unc", True)
    assert "“Casino, six decks” was set aside" in page["notice"]
    assert [account(play(resumed.session, game)) for game in ("umd", "casino")] == ["300", "200"]


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ("{", "set aside: they are damaged."),
        ("[" * 100_000, "damaged"),
        ('{"version": 2}', "damaged"),
        ('{"version": 3}', "newer"),
        (STORED_V1.replace("190", "990"), "damaged"),
    ],
    ids=range(5),
)
def test_a_session_that_cannot_be_resumed_says_why(stored, cause):
    resumed = resume(stored, menu())
    page = resumed.session.page()
    assert (resumed.is_whole, account(page)) == (False, "200")
    assert cause in page["notice"]


def test_a_title_drops_what_a_change_may_have_made_untrue():
    assert title("casino") == "Casino, six decks"
    assert title("casino with decks=2") == "House rules, 2 decks"
    assert title("umd with surrender=true (earlier, 2)") == "House rules, 1 deck"


def titles(page):
    return [game["title"] for game in page["games"] if game["name"] not in PRESETS]


def test_naming_a_game_keeps_its_round_and_says_nothing():
    session = Session(menu(decks=3))
    before = play(session, "raise", "deal")
    page = resume(dump(session), menu(decks=3, name="Sevens")).session.page()
    assert page["screen"]["seats"] == session.page()["screen"]["seats"]
    assert (page["game"], page["move"], page["notice"]) == (before["game"], before["move"], "")
    assert (before["heading"], titles(before)) == ("Blackjack", ["House rules, 3 decks"])
    assert [page["heading"], page["screen"]["rules"], *titles(page)] == ["Sevens"] * 3


@pytest.mark.parametrize(("name", "shown"), [("Sevens", "Sevens"), (None, "House rules, 1 deck")])
def test_each_version_of_a_game_has_a_title_of_its_own(name, shown):
    session = Session(menu(name=name, max_bet=50))
    for max_bet in (60, 70):
        play(session, "chips")
        session = resume(dump(session), menu(name=name, max_bet=max_bet)).session
    assert titles(session.page()) == [shown, f"{shown} (earlier)", f"{shown} (earlier, 2)"]


def test_a_preset_under_a_name_is_in_the_menu_once():
    page = Session(menu("casino", name="Sevens")).page()
    assert (len(page["games"]), page["games"][0]["title"]) == (len(PRESETS), "Sevens")


def test_chips_that_were_added_before_any_deal_outlast_a_new_seed():
    session = resume(stored_after("chips", seed=3), menu(seed=4)).session
    assert "other cards now. Your earlier game is in the menu." in session.page()["notice"]
    assert account(play(session, "umd (earlier)")) == "300"
    assert resume(stored_after("raise", seed=3), menu(seed=4)).session.page()["notice"] == ""


def test_a_late_request_is_told_truly_what_became_of_it():
    session = Session(menu())
    play(session, "chips")
    for each, command, words in (
        (session, "chips", "already been made"),
        (session, "deal", "was not made"),
        (resume(dump(session), menu()).session, "chips", "out of date"),
    ):
        with pytest.raises(StaleMoveError, match=words):
            each.handle(json.dumps({"move": 0, "command": command}))
    assert account(session.page()) == "300"


def test_a_fresh_table_points_to_the_earlier_game_that_has_the_chips():
    session = Session(menu("casino", seed=4))
    play(session, "chips", "spanish-21")
    session = resume(dump(session), menu("casino", seed=5)).session
    assert session.page()["notice"].endswith("Your earlier game is in the menu.")
    page = play(session, "casino")
    assert account(page) == "200"
    assert page["notice"].endswith("earlier game is in the menu: Casino, six decks (earlier).")
    assert play(session, "umd")["notice"] == ""
    assert play(session, "casino", "chips", "umd", "casino")["notice"] == ""


def test_a_game_starts_with_the_menus_chips_or_with_those_of_a_restart():
    session = Session(table_menu(Rules(), 3, None, chips=900))
    assert account(session.page()) == "900"
    assert account(session.handle('{"move": 0, "restart": "casino", "chips": 40000}')) == "40000"
    assert account(session.handle('{"move": 1, "restart": "casino"}')) == "900"
    for chips in ("0", '"9"', "1e99", str(10**400)):
        play(session, "chips")
        before = dump(session)
        with pytest.raises(InvalidValueError):
            session.handle(f'{{"move": {session.move}, "restart": "casino", "chips": {chips}}}')
        assert dump(session) == before
