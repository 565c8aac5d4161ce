"""What a table tells. Stacked cards go player, dealer up, player, dealer down; the bet is 10."""

import copy
import json
import pickle
from fractions import Fraction
from functools import partial
from operator import methodcaller
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack import IllegalActionError, InvalidValueError, Rules, Table, events, parse_cards
from tests.helpers import any_rules, play


def told(table):
    """Each event as its name and the values of its fields, less any bonus and the amounts moved."""
    plain, left_out = (event.as_dict() for event in table.events), ("line", "cost", "returned")
    return [" ".join(str(each[key]) for key in each if key not in left_out) for each in plain]


def stacked(cards):
    table = Table(Rules(), Random(0))
    table.stack(parse_cards(cards))
    return table


@given(any_rules(decks=(1,)), st.sampled_from([1, 2, 7]), st.integers(0, 2**32))
@settings(max_examples=25)
def test_events_asked_for_late_are_those_that_a_listener_heard(rules, seats, seed):
    heard, unheard = tables = [Table(rules, Random(seed), [500] * seats) for _ in range(2)]
    rng, so_far = Random(seed), []
    heard.subscribe(so_far.append)
    side_bets = {0: {bet.name: 2 for bet in rules.side_bets}}
    for _ in range(40):
        if not heard.legal_actions:
            so_far.clear()
            move = methodcaller("deal", *[3] * seats, side_bets=side_bets)
        elif rng.random() < 0.2:
            move = methodcaller("set_chips", rng.randrange(400, 600), seat=rng.randrange(seats))
        else:
            move = methodcaller("act", rng.choice(heard.legal_actions))
        for table in tables:
            move(table)
        assert unheard.copy().events == tuple(so_far)
    assert unheard.to_json() == heard.to_json()


def test_no_event_is_made_until_somebody_asks(monkeypatch):
    made = []
    monkeypatch.setattr("blackjack.core.round.Round._tell", lambda _, event: made.append(event))
    table = play("8S 6D 8H TC 3S KD 9C 2H", "split", "double", "stand")
    table.view(), table.record(), table.to_json()
    assert not made
    table.subscribe(print)
    assert len(made) == 17
    monkeypatch.undo()
    restored = Table.from_json(table.to_json())
    monkeypatch.setattr("blackjack.core.round.Round._tell", None)
    restored.deal(10)


def test_a_listener_who_comes_in_mid_round_hears_the_rest_and_can_read_the_whole():
    table, heard = play("TS 6D 9H TC 2H"), []
    table.subscribe(heard.append)
    table.act("stand")
    assert table.events[6:] == tuple(heard)
    assert told(table)[5:7] == ["CardDealt None 0 None", "Acted 0 0 stand"]


def test_a_round_with_a_split_and_a_double_is_told_in_order():
    assert told(play("8S 6D 8H TC 3S KD 9C 2H", "split", "double", "stand")) == [
        "Shuffled",
        "BetPlaced 0 10",
        "CardDealt 0 0 8S",
        "CardDealt None 0 6D",
        "CardDealt 0 0 8H",
        "CardDealt None 0 None",
        "Acted 0 0 split",
        "CardDealt 0 0 3S",
        "Acted 0 0 double",
        "CardDealt 0 0 KD",
        "CardDealt 0 1 9C",
        "Acted 0 1 stand",
        "HoleCardShown TC",
        "CardDealt None 0 2H",
        "Settled 0 0 win 20 higher-total",
        "Settled 0 1 lose -10 lower-total",
        "RoundEnded",
    ]


@pytest.mark.parametrize(
    ("hole", "actions", "ending"),
    [
        ("KC", "insure", ["0 0 lose -5 dealer-blackjack", "0 None None 5 insurance-won"]),
        ("8C", "insure stand", ["0 0 push 0 equal-total", "0 None None -5/2 insurance-lost"]),
    ],
)
def test_insurance_is_settled_after_the_hands(hole, actions, ending):
    table = play(f"TS AD 9H {hole}", *actions.split(), bets=[5])
    assert told(table)[-3:-1] == [f"Settled {words}" for words in ending]


def test_a_hole_card_that_stays_down_is_in_no_event():
    table = play("TS 2D 5H 7C KS", "hit", show_hole_on_bust=False)
    assert told(table)[-3:] == ["CardDealt 0 0 KS", "Settled 0 0 bust -10 bust", "RoundEnded"]
    assert "7C" not in str(told(table))


def test_events_stay_until_the_next_deal_and_a_seat_that_sits_out_has_none():
    table = play("AS 9D KH 7C", chips=[50, 50], bets=(0, 10))
    before = table.events
    table.set_chips(70)
    assert table.events == before
    assert told(table)[1] == "BetPlaced 1 10"
    table.deal(3, 0)
    assert told(table)[0] == "BetPlaced 0 3"
    assert Table().events == ()


def test_the_cards_left_do_not_count_the_hole_card():
    assert (Table().cards_left, play("TS 2D 5H 7C").cards_left) == (312, 308)


def test_events_are_values_that_match():
    event = play("AS 9D KH 7C", bets=[5]).events[-2]
    assert len({event, pickle.loads(pickle.dumps(event))}) == 1
    assert isinstance(event, events.Settled)
    assert event.net == Fraction(event.as_dict()["net"]) == Fraction(15, 2)
    assert event.as_dict() == {
        "type": "Settled",
        "seat": 0,
        "hand": 0,
        "outcome": "blackjack",
        "net": "15/2",
        "reason": "blackjack",
        "line": None,
        "returned": "25/2",
    }


def test_a_view_is_plain_data_on_request():
    plain = play("AS AD 6H 9C", "insure", bets=[5], decks=1).view().as_dict()
    assert json.loads(json.dumps(plain)) == plain
    assert Rules(**plain.pop("rules")) == Rules(decks=1)
    hand = {"cards": ["AS", "6H"], "total": 17, "is_soft": True, "stake": 5, "outcome": None}
    hand |= {"free_stake": 0, "is_doubled": False, "is_split": False}
    tally = {"wins": 0, "losses": 0, "ties": 0, "side_bets": []}
    assert plain == {
        "dealer": hand | {"cards": ["AD", None], "total": 11, "stake": 0},
        "seats": [{"chips": "385/2", "hands": [hand], "net": "-15/2", "insurance": "5/2"} | tally],
        "turn": [0, 0],
        "hand": hand,
        "shuffle_due": False,
        "legal_actions": ["hit", "stand", "double"],
        "unseen": dict.fromkeys("A23456789TJQK", 4) | {"A": 2, "6": 3},
    }


def test_a_listener_hears_each_event_once_the_call_has_done_its_work():
    table, heard = stacked("TS 9D KH 9C"), []
    table.subscribe(lambda event: heard.append((event, table.view().seats[0].chips)))
    table.deal(10)
    with pytest.raises(IllegalActionError):
        table.deal(10)
    table.act("stand")
    assert [event for event, _ in heard] == list(table.events)
    assert [chips for _, chips in heard] == [190] * 6 + [210] * 4


def test_each_subscription_stops_by_itself_and_at_once():
    table, heard = stacked("TS 9D KH 9C"), []
    stop = table.subscribe(heard.append)
    table.subscribe(lambda event: stop())
    table.subscribe(heard.append)
    table.deal(10)
    assert heard == [table.events[0], *table.events]


def test_a_listener_that_raises_leaves_the_table_whole_and_the_others_told():
    def fail(event):
        raise KeyError(type(event).__name__)

    table, heard = stacked("TS 9D KH 9C"), []
    stop = table.subscribe(fail)
    table.subscribe(heard.append)
    with pytest.raises(KeyError, match="Shuffled"):
        table.deal(10)
    stop()
    table.act("stand")
    assert heard == list(table.events) == list(play("TS 9D KH 9C", "stand").events)


def test_an_exit_from_a_listener_loses_no_event():
    def interrupt(event):
        stop()
        raise SystemExit

    table, heard = stacked("TS 9D KH 9C"), []
    stop = table.subscribe(interrupt)
    table.subscribe(heard.append)
    with pytest.raises(SystemExit):
        table.deal(10)
    table.act("stand")
    assert heard == list(table.events)


def test_a_listener_may_play_on_without_upsetting_the_order_or_the_stack():
    def play_on(event):
        if table.default_action:
            table.act(table.default_action)
        if isinstance(event, events.RoundEnded) and len(heard) < 3000:
            table.deal(1)

    table, heard = Table(Rules(), Random(1), 10**4), []
    table.subscribe(play_on)
    table.subscribe(heard.append)
    table.deal(1)
    twin, expected = Table(Rules(), Random(1), 10**4), []
    while len(expected) < 3000:
        twin.deal(1)
        while twin.default_action:
            twin.act(twin.default_action)
        expected += twin.events
    assert heard == expected


async def awaited(event): ...


@pytest.mark.parametrize("listener", [None, [], awaited])
def test_what_cannot_be_called_at_once_is_no_listener(listener):
    with pytest.raises(InvalidValueError, match="plain function"):
        Table().subscribe(listener)


@pytest.mark.parametrize(
    "duplicate",
    [
        Table.copy,
        copy.copy,
        copy.deepcopy,
        lambda table: pickle.loads(pickle.dumps(table)),
        lambda table: Table.from_json(table.to_json()),
    ],
)
def test_a_copy_has_the_events_but_not_the_listeners_or_the_live_game(duplicate):
    table, heard, overheard = play("TS 9D KH 9C"), [], []
    table.subscribe(lambda event: heard.append(event))
    before, twin = table.to_json(), duplicate(table)
    assert twin.events == table.events
    twin.subscribe(overheard.append)
    twin.act("stand")
    twin.stack([])
    assert (table.to_json(), heard, len(overheard)) == (before, [], 4)


def test_a_listener_is_not_called_again_until_it_has_returned():
    def stand(event):
        if table.legal_actions:
            table.act("stand")
        heard.append(event)

    table, heard = stacked("TS 9D KH 9C"), []
    table.subscribe(stand)
    table.deal(10)
    assert heard == list(table.events)


NO_PEEK = {"dealer_peeks": False}
FIRST_BETS = {"dealer_peeks": False, "original_bets_only": True}


@pytest.mark.parametrize(
    ("cards", "actions", "changes", "settled"),
    [
        ("AS KD KH AC", "", {}, "push 0 both-blackjack"),
        ("TS 6D 8H TC KS", "stand", {}, "win 10 dealer-bust"),
        ("TS 6D 8H TC 6S", "stand", {"dealer_22_pushes": True}, "push 0 dealer-22"),
        ("2S TD 3H KC 4S", "hit", {"charlie": 3}, "win 10 charlie"),
        ("TS TD 6H KC", "surrender", {"surrender": True}, "surrender -5 surrender"),
        ("TS KD 6H AC KS", "hit", NO_PEEK, "bust -10 bust"),
        ("TS KD 6H AC", "stand", FIRST_BETS, "lose -10 dealer-blackjack"),
        ("5S KD 6H AC KS", "double", FIRST_BETS, "lose -10 original-bet-only"),
    ],
)
def test_a_settlement_gives_its_reason(cards, actions, changes, settled):
    assert told(play(cards, *actions.split(), **changes))[-2] == f"Settled 0 0 {settled}"


@pytest.mark.parametrize("action", ["hit", "double"])
def test_a_card_is_told_with_its_own_seat_and_hand(action):
    cards = "TS TD 8S 9D KH QH 8H 9C 2S 3S 4S"
    table = play(cards, "stand", "stand", "split", "stand", action, chips=[99] * 3, bets=[5] * 3)
    assert "CardDealt 2 1 4S" in told(table)


class AsyncListener:
    async def __call__(self, event): ...


async def async_generator(event):
    yield


def generator(event):
    yield


@pytest.mark.parametrize(
    "listen",
    [
        AsyncListener(),
        partial(AsyncListener()),
        AsyncListener().__call__,
        async_generator,
        generator,
    ],
)
def test_a_listener_that_would_never_run_is_refused(listen):
    with pytest.raises(InvalidValueError, match="plain function"):
        Table().subscribe(listen)


def test_a_listener_that_hands_back_a_coroutine_raises_and_the_move_stands():
    table = play("TS 9D KH 9C")
    table.subscribe(lambda event: AsyncListener()(event))
    with pytest.raises(InvalidValueError, match="put_nowait"):
        table.act("stand")
    assert table.view().seats[0].chips == 210


@pytest.mark.parametrize("next_cards", ["AS 9D KH 9C", "5S 9D 6H 9C"], ids=["over", "in play"])
def test_a_listener_behind_one_that_has_dealt_again_records_the_round_that_it_hears_of(next_cards):
    table, first, second = play("TS 9D KH 9C"), [], []

    def deal_again(event):
        if event == events.RoundEnded() and not first:
            first.append((table.record(), table.events))
            table.stack(parse_cards(next_cards))
            table.deal(7)
            assert events.BetPlaced(seat=0, amount=7) in table.events

    def keep(event):
        if event == events.RoundEnded():
            second.append((table.record(), table.events))

    table.subscribe(deal_again)
    table.subscribe(keep)
    table.act("stand")
    assert second[0] == first[0]
    assert events.BetPlaced(seat=0, amount=10) in second[0][0].events
    assert events.BetPlaced(seat=0, amount=7) in table.events
