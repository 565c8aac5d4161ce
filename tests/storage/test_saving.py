import copy
import dataclasses
import functools
import json
import operator
import pickle
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack import (
    IllegalActionError,
    InvalidValueError,
    JavaRandom,
    Outcome,
    Rules,
    Table,
    events,
    parse_cards,
)
from blackjack.rules import RULE_TYPES
from blackjack.storage.formats import SAVED_GAME
from blackjack.storage.migrations import read_saved_game
from blackjack.storage.saved_game import renamed
from tests.helpers import any_rules, play
from tests.student.tables import JUNK, PAIRS_AND_ACES, as_version_1, called_off, with_junk

# Never rewrite this file: it stands for the games that users have saved.
VERSION_1 = (Path(__file__).parent / "saved-v1.json").read_text(encoding="utf-8")


def test_a_version_1_save_opens_and_plays_on():
    table = Table.from_json(VERSION_1)
    view = table.view()
    assert view.rules == Rules(decks=1, surrender=True)
    assert view.turn == (0, 0)
    assert [list(hand.cards) for hand in view.seats[0].hands] == [
        parse_cards("8S 3S"),
        parse_cards("8H"),
    ]
    for action in ("double", "stand", "surrender"):  # 21 and 17, against the dealer's A-7.
        table.act(action)
    assert [seat.chips for seat in table.view().seats] == [205, 47.5]
    table.stack([])
    table.deal(1, 0)
    rng, deck = (
        random.Random(1),
        parse_cards(" ".join(v + s for s in "SDHC" for v in "A23456789TJQK")),
    )
    rng.shuffle(list(deck))
    rng.shuffle(deck)
    assert list(table.view().seats[0].hands[0].cards) == [deck[0], deck[2]]


def test_a_table_that_has_not_dealt_is_saved_too():
    table = Table(rng=random.Random(4))
    twin = Table.from_json(table.to_json())
    table.deal(5)
    twin.deal(5)
    assert twin.to_json() == table.to_json()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(json.loads(VERSION_1), indent=2, sort_keys=True).replace("\n", "\r\n"),
        "\ufeff" + VERSION_1,
        VERSION_1.encode(),
    ],
    ids=["reformatted", "byte order mark", "bytes"],
)
def test_the_layout_of_the_text_does_not_matter(text):
    assert Table.from_json(text).view() == Table.from_json(VERSION_1).view()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1[:-40], "truncated"),
        ("", "truncated"),
        (VERSION_1.replace('"175"', '"975"'), "edited"),
        (VERSION_1.replace('"version": 1', '"version": 99'), "newer"),
        (VERSION_1 + " " * 1_000_000, "too large"),
        ("[" * 100_000, "nested"),
        ("[1, 2]", "not a saved game"),
        (None, "JSON text"),
    ],
    ids=range(8),
)
def test_a_damaged_save_names_the_cause(text, cause):
    with pytest.raises(InvalidValueError, match=cause):
        Table.from_json(text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"8S 3S"', '"8S 3D"', "not the cards that were dealt"),
        ('"decks": 1', '"decks": 2', "whole decks"),
        ('"175"', '"1e999999999"', "not an amount"),
        ('"Random"', '"os.system"', "no generator"),
        ('"phase"', '"fase"', "'phase' is missing"),
    ],
)
def test_a_forged_checksum_does_not_get_an_impossible_game_in(old, new, cause):
    with pytest.raises(InvalidValueError, match=cause):
        Table.from_json(
            SAVED_GAME.write(json.loads(json.dumps(read_saved_game(VERSION_1)).replace(old, new)))
        )


IN_PLAY = play("TS 9S 9D 9H 7H 8C", chips=[200, 50, 5], bets=(10, 4, 0), decks=1)
FINISHED = play("TS 9D 9H 8C", "stand", decks=1)


def edited(text, path, value):
    """A save with one value changed, and its checksum made to match."""
    sealed = json.loads(text)
    *parents, last = (int(key) if key.isdigit() else key for key in path.split())
    functools.reduce(operator.getitem, parents, sealed["game"])[last] = value
    return json.dumps(json.loads(SAVED_GAME.write(sealed["game"])) | {"version": sealed["version"]})


@pytest.mark.parametrize("save", [Table.to_json, as_version_1])
@pytest.mark.parametrize(
    ("table", "path", "value"),
    [
        *((IN_PLAY, "seats 0 hands 0 outcome", outcome) for outcome in map(str, Outcome)),
        *((IN_PLAY, "seats 1 hands 0 outcome", outcome) for outcome in map(str, Outcome)),
        (IN_PLAY, "seats 0 hands 0 stake", "1000"),
        (IN_PLAY, "seats 0 hands 0 cards", "TS"),
        (IN_PLAY, "seats 0 hands", []),
        (IN_PLAY, "seats 0 insurance", "5"),
        (IN_PLAY, "seats 0 net", "0"),
        (IN_PLAY, "seats 2 net", "5"),
        (IN_PLAY, "seats 2 chips", "-5"),
        (IN_PLAY, "seats", []),
        (IN_PLAY, "phase", "insurance"),
        (IN_PLAY, "phase", "over"),
        (IN_PLAY, "turn", None),
        (IN_PLAY, "turn", [2, 0]),
        (IN_PLAY, "turn", [0, 1]),
        (IN_PLAY, "hole", 0),
        (IN_PLAY, "hole", None),
        (IN_PLAY, "dealer", ""),
        (IN_PLAY, "dealer", "8C 9D"),
        (IN_PLAY, "shoe face_down", []),
        (IN_PLAY, "shoe face_down", [4]),
        (IN_PLAY, "shoe face_down", [0, 5]),
        (IN_PLAY, "shoe dealt", 7),
        (IN_PLAY, "shoe discarded", 1),
        (IN_PLAY, "shoe is_stacked", True),
        (IN_PLAY, "shoe ran_out", "no"),
        (IN_PLAY, "rules deal_order", "hole-first"),
        (FINISHED, "seats 0 hands 0 outcome", "blackjack"),
        (FINISHED, "seats 0 hands 0 outcome", None),
        (FINISHED, "seats 0 net", "15"),
        (FINISHED, "seats 0 tally", [0, 1, 0]),
        (FINISHED, "shoe is_stacked", True),
        (FINISHED, "rules dealer_stands_on", 18),
        (Table(), "seats 0 hands", [{"cards": "AS KS", "stake": "5", "outcome": None}]),
        (Table(), "phase", "play"),
    ],
    ids=lambda value: "" if isinstance(value, Table) else str(value),
)
def test_an_impossible_state_does_not_load(save, table, path, value):
    assert Table.from_json(save(table)).view() == table.view()
    with pytest.raises(InvalidValueError, match="damaged"):
        Table.from_json(edited(save(table), path, value))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("seats 0 is_vacant", True, "seat 0 does not follow"),
        ("seats 2 is_vacant", True, "seat 2 does not follow"),
        ("seats 0 chips", "191", "seat 0 does not follow"),
        ("script undealt", 51, "the shoe does not follow"),
        ("script moves", ["stand"], "the turn does not follow"),
        ("retraced", 99, "retraced"),
    ],
)
def test_the_transcript_and_the_table_must_agree(path, value, cause):
    with pytest.raises(InvalidValueError, match=cause):
        Table.from_json(edited(IN_PLAY.to_json(), path, value))


def test_play_cannot_go_on_after_a_peek_at_a_blackjack():
    save = as_version_1(play("TS KD 9H AC", dealer_peeks=False))
    with pytest.raises(InvalidValueError, match="the turn does not follow"):
        Table.from_json(edited(save, "rules dealer_peeks", True))


def test_a_round_from_version_1_tells_only_what_happens_next_and_has_no_record():
    table = Table.from_json(VERSION_1)
    assert table.events == ()
    table.act("double")
    told = table.events
    assert [type(event).__name__ for event in told] == ["Acted", "CardDealt", "CardDealt"]
    table = Table.from_json(table.to_json())
    assert table.events == told
    table.act("stand")
    table.act("surrender")
    with pytest.raises(IllegalActionError, match="version 1"):
        table.record()
    table.deal(1, 0)
    while table.default_action:
        table.act(table.default_action)
    assert table.record().events == table.events


def test_a_save_goes_on_under_another_name():
    table = play("TS 9D 6H 9C")
    again = Table.from_json(renamed(table.to_json(), "Sevens"))
    assert (again.rules, again.events) == (Rules(name="Sevens"), table.events)


VERSION_1_RULES = """
    decks penetration deal_order dealer_stands_on dealer_hits_soft dealer_peeks blackjack_payout
    double double_after_split max_hands resplit_aces hit_split_aces surrender insurance max_cards
    auto_stand show_hole_on_bust charlie dealer_22_pushes double_any_cards surrender_against_ace
    original_bets_only
""".split()  # noqa: SIM905


@given(
    any_rules(decks=(1,), without=[name for name in RULE_TYPES if name not in VERSION_1_RULES]),
    st.integers(),
    st.integers(1, 7),
)
@settings(max_examples=15)
def test_every_state_that_version_1_could_save_opens(rules, seed, seats):
    def kept(table):
        """A doubled 5 and a 10 that took one card look the same in version 1."""
        return repr(table.view()).replace("is_doubled=True", "is_doubled=False")

    rng = random.Random(seed)
    rules = dataclasses.replace(rules, original_bets_only=False)
    table = Table(rules, random.Random(seed), [50] * seats)
    for _ in range(40):
        if actions := table.legal_actions:
            table.act("split" if "split" in actions else rng.choice([actions[0], *actions]))
        else:
            for seat in range(seats):
                table.set_chips(rng.choice([5, 10, 50, 50]), seat=seat)
            if rng.random() < 0.3:
                table.stack(rng.sample(PAIRS_AND_ACES, 16))
                assert kept(Table.from_json(as_version_1(table))) == kept(table)
            table.deal(5, *(rng.randrange(5) for _ in range(seats - 1)))
        assert kept(Table.from_json(as_version_1(table))) == kept(table)


@pytest.mark.parametrize("save", [Table.to_json, as_version_1])
@pytest.mark.parametrize("seats_that_hit", [7, 4])
def test_a_round_that_was_called_off_is_saved(save, seats_that_hit):
    table = called_off(seats_that_hit)
    assert Table.from_json(save(table)).view() == table.view()


def test_a_restored_shoe_that_ran_out_is_shuffled_before_the_next_deal():
    table = Table(Rules.preset("umd", penetration=1), random.Random(1), [500] * 7)
    while events.Shuffled() not in table.events[1:]:
        table.deal(*[1] * 7)
        while table.legal_actions:
            table.act("stand")
    twin = Table.from_json(table.to_json())
    twin.deal(*[1] * 7)
    assert (twin.events[0], twin.cards_left) == (events.Shuffled(), 52 - 16)


def test_a_restored_shoe_keeps_its_stacked_cards():
    table = Table(Rules.preset("umd"))
    table.stack(parse_cards("2S 3S 4S 5S"))
    twin = Table.from_json(table.to_json())
    twin.deal(5)
    assert list(twin.view().seats[0].hands[0].cards) == parse_cards("2S 4S")


@pytest.mark.parametrize("text", [VERSION_1, Table.from_json(VERSION_1).to_json()], ids=["1", "2"])
@given(data=st.data(), junk=JUNK)
def test_any_forged_field_is_refused_or_playable(text, data, junk):
    try:
        table = Table.from_json(SAVED_GAME.write(with_junk(read_saved_game(text), data, junk)))
    except InvalidValueError:
        return
    while table.legal_actions:
        table.act(table.legal_actions[0])
    assert Table.from_json(table.to_json()).view() == table.view()


def test_the_largest_table_fits_in_a_save():
    table = Table(Rules(decks=1000), chips=[10**100] * 7)
    table.deal(*[10**99] * 7)
    assert Table.from_json(table.to_json()).view() == table.view()


def test_a_system_generator_travels_by_name():
    table = Table(rng=random.SystemRandom())
    table.deal(5)
    twins = [
        Table.from_json(table.to_json()),
        copy.deepcopy(table),
        pickle.loads(pickle.dumps(table)),
    ]
    for each in [table, *twins]:
        while each.legal_actions:
            each.act(each.legal_actions[0])
    assert {twin.to_json() for twin in twins} == {table.to_json()}


def test_another_generator_is_refused_by_name():
    class Lucky(random.Random):
        pass

    with pytest.raises(InvalidValueError, match="Lucky"):
        Table(rng=Lucky()).to_json()


def after_a_round(*actions):
    """A second round, after one whose hole card was never shown."""
    table = play("TS 9D 6H 8C KS 5S 4D 5H 7C 2S 9S", "hit", decks=1, show_hole_on_bust=False)
    table.deal(1)
    for action in actions:
        table.act(action)
    return table


def restacked(table):
    table.stack([])
    return table


def ran_out():
    table = Table(Rules.preset("umd", penetration=1), JavaRandom(5), [9] * 7)
    for _ in range(3):
        table.deal(*[1] * 7)
        while table.legal_actions:
            table.act("stand")
    table.deal(*[1] * 7)
    return table


THREE_SEATS = {"chips": [100] * 3, "bets": (4, 0, 2), "decks": 1}
STATES = {
    "empty": lambda: Table(chips=[]),
    "second to insure": lambda: play("TS 9S AD 9H 7H 8C", "insure", **THREE_SEATS),
    "first to play": lambda: play("TS 9S AD 9H 7H 8C", "insure", "decline", **THREE_SEATS),
    "insured and doubled": lambda: play("5S AD 6H 8C TS", "insure", "double", decks=1),
    "bust and waiting": lambda: play("TS 9S 9D 9H 7H 8C KS", "hit", **THREE_SEATS),
    "split twice": lambda: play("TS 9D JH 8C QS 2S 3S", "split", "split", "hit", decks=1),
    "four doubles": lambda: play(
        "8S AD 8H 7C 8D 8C 2S TS 2D TD 2H TH 3S TC",
        *["insure"] + ["split"] * 3 + ["double"] * 4,
        decks=1,
    ),
    "one of two doubled": lambda: play("8S 9D 8H 8C 2S KS 9H", "split", "double", decks=1),
    "hit and then doubled": lambda: play(
        "8S 9D 8H 8C 2S AS KS 9H", "split", "hit", "double", decks=1, double_any_cards=True
    ),
    "surrendered": lambda: play("TS 9D 6H 8C", "surrender", decks=1, surrender=True),
    "tied": lambda: play("TS 9D 7H 8C", "stand", decks=1, deal_order="dealer-first"),
    "hole left down": lambda: play("TS 9D 6H 8C KS", "hit", decks=1, show_hole_on_bust=False),
    "second round": after_a_round,
    "second round over": lambda: after_a_round("hit", "stand"),
    "stacked after a round": lambda: restacked(after_a_round("hit", "stand")),
    "ran out": ran_out,
}


@pytest.mark.parametrize("state", STATES)
def test_each_version_restores_the_whole_table(state):
    table = STATES[state]()
    twin, migrated = Table.from_json(table.to_json()), Table.from_json(as_version_1(table))
    assert (twin.to_json(), twin.events) == (table.to_json(), table.events)
    assert (as_version_1(migrated), migrated.events) == (as_version_1(table), ())
    assert Table.from_json(migrated.to_json()).view() == table.view()


def test_a_round_that_outlasts_the_shoe_is_recorded_with_what_is_unseen():
    table = ran_out()
    views = [table.view()]
    while table.legal_actions:
        table.act("stand")
        views.append(table.view())
    assert (table.record().replay(), table.record().events) == (views, table.events)
    assert sum(views[0].unseen.values()) == 52 - 15


@pytest.mark.parametrize("duplicate", [copy.copy, lambda table: Table.from_json(table.to_json())])
@pytest.mark.parametrize("generator", [random.Random, JavaRandom])
def test_a_twin_shuffles_as_the_table_does(duplicate, generator):
    table = Table(Rules(decks=1), generator(4))
    twin = duplicate(table)
    assert restacked(twin).to_json() == restacked(table).to_json()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("shoe dealt", 53, "cards dealt must be a whole number from 0 to 52"),
        ("shoe discarded", 7, "discarded must be a whole number from 0 to 6"),
        ("shoe face_down", [6], "face-down card must be a whole number from 0 to 5"),
        ("shoe cards", "AS " * 52, "whole decks"),
        ("seats", json.loads(IN_PLAY.to_json())["game"]["seats"] * 3, "from 0 to 7, not 9"),
        ("generator", {"kind": "JavaRandom", "state": [2**48, None]}, "from 0 to 281,474"),
    ],
    ids=range(6),
)
def test_a_number_out_of_range_is_named(path, value, cause):
    with pytest.raises(InvalidValueError, match=cause):
        Table.from_json(edited(IN_PLAY.to_json(), path, value))


def test_a_save_may_be_exactly_a_megabyte():
    assert Table.from_json(VERSION_1.ljust(1_000_000)).legal_actions


def test_a_version_1_round_that_a_hit_called_off_is_not_taken_for_one_that_stood():
    # The dealer has 21 and would draw nothing, so only a hit explains the pushes.
    table = Table(Rules.preset("umd", max_hands=4, hit_split_aces=True), random.Random(1), [99] * 7)
    table.stack(parse_cards("TS 9S 9D 8S 8D 7S 7D KC TD 9H 9C 8H 8C 7H 7C AS TH TC JS JD JH JC"))
    table.deal(*[1] * 7)
    while actions := table.legal_actions:
        table.act("split" if "split" in actions else "hit")
    assert table.events[-2].reason == "called-off"
    assert Table.from_json(as_version_1(table)).view() == table.view()


def test_a_seat_that_sat_out_before_one_that_played_is_restored_after_the_round():
    table = play("AS 9D KH 9C", chips=[9, 9], bets=(0, 2), decks=1)
    assert Table.from_json(table.to_json()).view() == table.view()
