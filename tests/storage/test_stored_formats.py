"""These files stand for what users have stored. Never rewrite them."""

from functools import cached_property
from pathlib import Path

import pytest

from blackjack import InvalidValueError, RoundRecord, Rules, Table, events, parse_cards
from blackjack.storage.formats import stored_rules
from tests.helpers import play
from tests.student.tables import JackpotRules

HERE = Path(__file__).parent
RECORDS = (HERE / "records-v1.jsonl").read_text(encoding="utf-8").splitlines()


def test_a_version_2_save_opens_with_its_events_and_plays_on():
    table = Table.from_json((HERE / "saved-v2.json").read_bytes())
    assert table.rules == Rules(
        decks=1, surrender=True, original_bets_only=True, dealer_peeks=False
    )
    assert table.vacant_seats == (1,)
    assert [seat.chips for seat in table.view().seats] == [25, 0, 42.5]
    actions = [event.action for event in table.events if isinstance(event, events.Acted)]
    assert actions == ["decline", "insure", "split"]
    for action in ("double", "stand", "surrender"):  # 21 and 17, against the dealer's A-7.
        table.act(action)
    assert [seat.chips for seat in table.view().seats] == [55, 0, 45]
    assert table.record() == RoundRecord.from_json(RECORDS[0])


def test_version_1_records_replay():
    topped_up, reshuffled, called_off = map(RoundRecord.from_json, RECORDS)
    assert [view.seats[0].chips for view in topped_up.replay()] == [10, 10, 10, 0, 15, 15, 55]
    assert list(topped_up.replay()[-1].dealer.cards) == parse_cards("AH 7C")
    assert events.Shuffled() in reshuffled.events[1:]
    assert {seat.chips for seat in called_off.replay()[-1].seats} == {100}


def test_a_rule_that_a_file_does_not_name_keeps_its_released_value():
    """Records and progress name only the rules that differ from these."""
    assert stored_rules({}).as_dict() == {
        "name": None,
        "decks": 6,
        "penetration": 0.75,
        "deal_order": "casino",
        "dealer_stands_on": 17,
        "dealer_hits_soft": False,
        "dealer_peeks": True,
        "blackjack_payout": "3:2",
        "double": "any",
        "double_after_split": True,
        "max_hands": 4,
        "resplit_aces": False,
        "hit_split_aces": False,
        "surrender": False,
        "insurance": True,
        "max_cards": None,
        "auto_stand": True,
        "show_hole_on_bust": True,
        "charlie": None,
        "dealer_22_pushes": False,
        "double_any_cards": False,
        "surrender_against_ace": True,
        "original_bets_only": False,
        "min_bet": 1,
        "max_bet": None,
        "side_bets": [],
        "bonuses": {},
        "spanish_decks": False,
        "player_21_wins": False,
        "double_rescue": False,
        "free_double": "never",
        "free_split": False,
        "whole_chips": False,
        "dealer_blackjack_is_21": False,
        "ties": "push",
        "blackjack_ties": "push",
        "double_for_less": False,
        "hole_card_up": False,
    }


def test_the_fields_that_a_subclass_of_rules_adds_are_not_lost_in_silence():
    table = play("TS 9D KH 9C", "stand", rules=JackpotRules(jackpot=5))
    for store in (table.to_json, table.record().to_json):
        with pytest.raises(InvalidValueError, match="JackpotRules: it adds jackpot"):
            store()
    assert table.copy().rules.jackpot == 5


def test_nor_is_an_attribute_of_a_plain_subclass_but_a_cached_property_is_no_loss():
    class HouseRules(Rules):
        @cached_property
        def cards(self):
            return 52 * self.decks

    rules = HouseRules()
    assert rules.cards == 312
    assert Table.from_json(Table(rules).to_json()).rules == Rules()
    object.__setattr__(rules, "jackpot", 5)
    with pytest.raises(InvalidValueError, match="it adds jackpot to Rules"):
        Table(rules).to_json()
