"""A view as plain lines."""

import pytest

from blackjack import InvalidValueError, Rules, Table, parse_cards
from tests.helpers import play


def test_a_round_shows_whose_turn_it_is_and_never_the_hole_card():
    table = play("8S AH 6D 8H 5C TC 3S", "split", chips=[200, 50, 30], bets=(10, 5, 0))
    assert table.view().as_text({1: "south"}).splitlines() == [
        "Dealer: 6♦ ??",
        "Seat 0: 8♠ 3♠ (11) bet 10 | 8♥ (8) bet 10, chips 180",
        "south: A♥ 5♣ (soft 16) bet 5, chips 45",
        "Seat 2: chips 30",
        "Seat 0, hand 1 to play: hit, stand, double",
    ]


def test_a_finished_round_shows_every_bet_and_the_net():
    table = Table(Rules(side_bets=["perfect-pairs", "buster"]))
    table.stack(parse_cards("9S AD 9C TC"))
    table.deal(5, side_bets={0: {"perfect-pairs": 1, "buster": 2}})
    assert table.view().as_text().splitlines()[1:] == [
        "Seat 0: 9♠ 9♣ (18) bet 5, 1 on perfect-pairs (+12), 2 on buster, chips 205",
        "Seat 0 to play: insure, decline",
    ]
    table.act("insure")
    assert table.view().as_text().splitlines() == [
        "Dealer: A♦ 10♣ (21)",
        "Seat 0: 9♠ 9♣ (18) bet 5 LOSE, insurance 2.5, 1 on perfect-pairs (+12), "
        "2 on buster (-2), net +10, chips 210",
    ]


def test_a_free_bet_is_told_from_the_players_own():
    table = play("6S 9D 5H 9C TS", "double", rules=Rules.preset("free-bet"))
    assert "(21) bet 10 and 10 free WIN, net +20, chips 220" in table.view().as_text()


def test_a_vacant_seat_is_left_out_and_the_text_is_never_empty():
    table = Table(chips=[5, 7])
    table.leave(0)
    assert table.view().as_text() == "Seat 1: chips 7"
    assert table.view().as_text({0: "broke"}) == "broke: chips 0\nSeat 1: chips 7"
    assert Table(chips=[]).view().as_text() == "Nobody has any chips."


def test_a_name_stays_on_its_line():
    assert Table().view().as_text({0: "x\nDealer"}) == "x Dealer: chips 200"


@pytest.mark.parametrize("names", [["north"], {"0": "north"}])
def test_names_that_do_not_go_by_seat_are_refused(names):
    with pytest.raises(InvalidValueError, match="names go by seat"):
        Table().view().as_text(names)
