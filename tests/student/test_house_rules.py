"""Cards in, chips out. Stacked cards go player, dealer up, player, dealer down; the bet is 10."""

from fractions import Fraction

import pytest

from blackjack import InvalidValueError, Rules, SideBet, Table, events, parse_cards
from blackjack.core import referee
from tests.helpers import play

CHARLIE = {"charlie": 4}
PUSH_22 = {"dealer_22_pushes": True}
ANY_CARDS = {"double_any_cards": True}
NO_PEEK = {"dealer_peeks": False}
FIRST_BET = {"original_bets_only": True, **NO_PEEK}
ES10 = {"surrender": True, "surrender_against_ace": False, "insurance": False, **NO_PEEK}

# The cards, the actions, the rules; then the net, the outcomes and how many cards the dealer holds.
ROUNDS = {
    "a charlie beats 20": ("2S TD 3H TC 2D 4D", "hit hit", CHARLIE, 10, "win", 2),
    "the dealer does not draw for a charlie": (
        "2S 6D 3H 5C 2D 4D",
        "hit hit",
        CHARLIE,
        10,
        "win",
        2,
    ),
    "a card short is no charlie": ("2S TD 3H TC 2D", "hit stand", CHARLIE, -10, "lose", 2),
    "a bust is no charlie": ("2S TD 3H 5C 9D KD", "hit hit", CHARLIE, -10, "bust", 2),
    "a charlie never waits": (
        "2S TD 3H TC 2D",
        "hit",
        {"charlie": 3, "auto_stand": False},
        10,
        "win",
        2,
    ),
    "a doubled charlie": ("2S TD 3H TC 2D", "double", {"charlie": 3}, 20, "win", 2),
    "a split charlie": (
        "2S TD 2H TC 3D 4D 9D",
        "split hit stand",
        {"charlie": 3},
        0,
        "win lose",
        2,
    ),
    "a blackjack beats a charlie": (
        "2S TD 3H AC 2D 4D",
        "hit hit",
        CHARLIE | NO_PEEK,
        -10,
        "lose",
        2,
    ),
    "a charlie beats an unpaid blackjack": (
        "2S TD 3H AC 2D 4D",
        "hit hit",
        CHARLIE | NO_PEEK | {"blackjack_payout": None},
        10,
        "win",
        2,
    ),
    "the dealer gets no charlie": ("TS 2D 8H 3C 2S 4D 6D", "stand", CHARLIE, 10, "win", 5),
    "22 ties": ("TS TD KH 6C 6S", "stand", PUSH_22, 0, "push", 3),
    "23 busts": ("TS TD 2H 6C 7S", "stand", PUSH_22, 10, "win", 3),
    "22 busts without the rule": ("TS TD 2H 6C 6S", "stand", {}, 10, "win", 3),
    "22 does not save a bust": (
        "8S TD 8H 6C TS 4D 9D 6S",
        "split hit stand",
        PUSH_22,
        -10,
        "bust push",
        3,
    ),
    "a charlie beats 22": (
        "8S TD 8H 6C 2S 4D 9D 6S",
        "split hit stand",
        PUSH_22 | {"charlie": 3},
        10,
        "win push",
        3,
    ),
    "three cards double": ("2S TD 3H 9C 6D KD", "hit double", ANY_CARDS, 20, "win", 2),
    "a double returns": ("5S TD 6H AC 9D", "double", FIRST_BET, -10, "lose", 2),
    "a bust double returns": ("TS TD 6H AC 9D", "double", FIRST_BET, -10, "bust", 2),
    "splits return, bust or not": (
        "8S TD 8H AC 3D 9D 7D KD",
        "split double hit",
        FIRST_BET,
        -10,
        "lose bust",
        2,
    ),
    "a drawn 21 takes every stake": ("5S TD 6H 4C 9D 7D", "double", FIRST_BET, -20, "lose", 3),
    "an unpaid blackjack takes every stake": (
        "5S TD 6H AC 9D",
        "double",
        FIRST_BET | {"blackjack_payout": None},
        -20,
        "lose",
        2,
    ),
    "a surrender still loses half": (
        "TS TD 6H AC",
        "surrender",
        FIRST_BET | ES10,
        -5,
        "surrender",
        2,
    ),
}

CHOICES = {
    "three cards double": ("2S 6D 3H TC 9S", "hit", ANY_CARDS, "hit stand double"),
    "only on the totals allowed": (
        "2S 6D 3H TC 7S",
        "hit",
        ANY_CARDS | {"double": "9-11"},
        "hit stand",
    ),
    "not after a split, if two cards may not": (
        "3S 6D 3H TC 2S 5S",
        "split hit",
        ANY_CARDS | {"double_after_split": False},
        "hit stand",
    ),
    "not a full hand": (
        "2S 6D 3H TC 5S",
        "hit",
        ANY_CARDS | {"max_cards": 3, "auto_stand": False},
        "stand",
    ),
    "surrender against a ten": ("TS KD 6H 9C", "", ES10, "hit stand double surrender"),
    "none against an ace": ("TS AD 6H 9C", "", ES10, "hit stand double"),
    "an ace in the hole does not matter": (
        "TS AD 6H 9C",
        "",
        ES10 | {"deal_order": "hole-first"},
        "hit stand double surrender",
    ),
}


@pytest.mark.parametrize("name", ROUNDS)
def test_a_round_pays_also_if_saved_before_each_move(name):
    cards, actions, changes, net, outcomes, dealer_holds = ROUNDS[name]
    table = play(cards, **changes)
    for action in actions.split():
        table = Table.from_json(table.to_json())
        table.act(action)
    view = table.view()
    assert (view.turn, view.seats[0].chips, len(view.dealer.cards)) == (
        None,
        200 + net,
        dealer_holds,
    )
    assert [hand.outcome for hand in view.seats[0].hands] == outcomes.split()


@pytest.mark.parametrize("name", CHOICES)
def test_a_hand_has_these_choices(name):
    cards, actions, changes, legal = CHOICES[name]
    assert list(play(cards, *actions.split(), **changes).legal_actions) == legal.split()


def test_a_blackjack_is_paid_beside_a_dealers_22():
    table = play("AS TS TD KH 9H 6C 6S", "stand", chips=[50, 50], bets=[10, 10], **PUSH_22)
    assert [seat.net for seat in table.view().seats] == [15, 0]


def test_a_returned_split_is_still_tallied_as_a_loss():
    [seat] = play("9S TD 9H AC TS TH", "split", "stand", "stand", **FIRST_BET).view().seats
    assert (seat.net, seat.losses, seat.ties) == (-10, 2, 0)


@pytest.mark.parametrize(
    ("cards", "actions", "net", "reason"),
    [
        ("AS AD KH KC", [], 0, "both-blackjack"),
        ("7S AD 7H KC 7D", ["hit", "stand"], 0, "equal-total"),
        ("TS AD KH KC", ["stand"], -10, "lower-total"),
        ("AS 7D KH 7C 7S", [], 10, "blackjack"),
    ],
)
def test_in_the_textbooks_game_a_dealers_blackjack_is_just_21(cards, actions, net, reason):
    settled = play(cards, *actions, rules=Rules.preset("sutton-barto", decks=1)).events[-2]
    assert (settled.net, settled.reason) == (net, reason)


@pytest.mark.parametrize(
    ("hand", "is_in"),
    [("5S 3H", False), ("5S 4H", True), ("TS 3H", True), ("AS 2H", False), ("TS 4H", False)],
)
def test_a_range_for_doubling_is_of_hard_totals(hand, is_in):
    cards = f"{hand[:2]} 6D {hand[3:]} 9C"
    assert ("double" in play(cards, double="9-13").legal_actions) == is_in
    assert play(cards, free_double="9-13").cost("double") == (0 if is_in else 10)


@pytest.mark.parametrize(
    ("cards", "actions", "chips", "changes", "net"),
    [
        ("6S 7D 5H TC 9D", "double", 14, {}, 14),
        ("6S 7D 5H TC 2D", "double", Fraction(25, 2), {}, Fraction(-25, 2)),
        ("6S 7D 5H TC 9D", "double", 25, {}, 20),
        ("6S 7D 5H TC 9D", "double", 14, {"free_double": "any"}, 20),
        ("6S 7D 5H TC 2D", "double surrender", 14, {"double_rescue": True}, -7),
        ("6S TD 5H AC 9D", "double", 14, FIRST_BET, -10),
        ("8S 7D 8H TC TS 3S 9D", "split stand double", 14, {"free_split": True}, 24),
    ],
)
def test_a_double_for_less_stakes_what_is_left(cards, actions, chips, changes, net):
    table = play(cards, *actions.split(), chips=chips, double_for_less=True, **changes)
    assert Table.from_json(table.to_json()).view().seats[0].net == net


def test_only_a_double_may_be_for_less_and_it_needs_some_chips():
    short, broke = (play("5S 7D 5H TC", chips=n, double_for_less=True) for n in (14, 10))
    assert (short.legal_actions, short.cost("double")) == (("hit", "stand", "double"), 4)
    assert (broke.legal_actions, broke.cost("double")) == (("hit", "stand"), 10)
    assert short.cost("split") == 10
    assert "double" not in play("5S 7D 5H TC", chips=14).legal_actions


EXPOSED = Rules.preset("double-exposure")


def test_both_of_the_dealers_cards_are_dealt_face_up_and_counted():
    table = play("TS AD 9H 5C", rules=EXPOSED)
    view = table.view()
    assert (list(view.dealer.cards), view.dealer.total) == (parse_cards("AD 5C"), 16)
    assert (sum(view.unseen.values()), view.legal_actions) == (8 * 52 - 4, ("hit", "stand"))
    table.act("stand")
    assert not [each for each in table.events if isinstance(each, events.HoleCardShown)]


@pytest.mark.parametrize(("peeks", "legal"), [(True, ()), (False, ("hit", "stand", "double"))])
def test_a_blackjack_that_is_face_up_ends_the_round_where_the_dealer_peeks(peeks, legal):
    assert play("6S AD 5H KC", hole_card_up=True, dealer_peeks=peeks).legal_actions == legal


@pytest.mark.parametrize(("order", "net"), [("casino", 5), ("hole-first", -1)])
def test_a_side_bets_up_card_is_the_one_that_would_have_been_up(order, net):
    bet = SideBet("match", "hand+up", {"1-match": 5})
    table = Table(Rules(hole_card_up=True, deal_order=order, side_bets=[bet]))
    table.stack(parse_cards("9S 9D 5H 2C"))
    table.deal(10, side_bets={0: {"match": 1}})
    assert table.view().seats[0].side_bets[0].net == net


def test_with_no_one_up_card_surrender_cannot_depend_on_an_ace():
    with pytest.raises(InvalidValueError, match="hole_card_up cannot go with surrender_against"):
        Rules(hole_card_up=True, surrender_against_ace=False)


LOSE, WIN = {"ties": "lose"}, {"ties": "win"}
BOTH = "AS AD KH KC"


@pytest.mark.parametrize(
    ("cards", "actions", "changes", "result"),
    [
        ("TS KD 9H 9C", "stand", LOSE, "lose -10 equal-total"),
        ("TS KD 9H 9C", "stand", WIN, "win 10 equal-total"),
        ("6S KD 5H 9C 8D", "double", WIN, "win 20 equal-total"),
        ("6S KD 5H 9C 8D", "double", LOSE | {"free_double": "any"}, "lose -10 equal-total"),
        ("TS KD TH QC", "stand", WIN | {"bonuses": {"20": 3}}, "win 30 equal-total"),
        ("TS KD TH QC", "stand", LOSE | {"bonuses": {"20": 3}}, "lose -10 equal-total"),
        ("TS KD 9H 6C 6D", "stand", LOSE | PUSH_22, "push 0 dealer-22"),
        ("7S KD 7H 6C 7D 5D", "hit", LOSE | {"player_21_wins": True}, "win 10 player-21"),
        ("7S KD 7H AC 7D", "hit", WIN | NO_PEEK, "lose -10 dealer-blackjack"),
        (BOTH, "", LOSE | NO_PEEK | {"blackjack_payout": None}, "lose -10 equal-total"),
        (BOTH, "", LOSE, "push 0 both-blackjack"),
        (BOTH, "", {"blackjack_ties": "lose"}, "lose -10 both-blackjack"),
        (BOTH, "", {"blackjack_ties": "win"}, "blackjack 15 both-blackjack"),
        (BOTH, "", {"blackjack_ties": "lose", "player_21_wins": True}, "blackjack 15 blackjack"),
        ("AS 9D KH KC", "", {"blackjack_ties": "lose"}, "blackjack 15 blackjack"),
    ],
)
def test_a_tie_goes_where_the_rules_send_it(cards, actions, changes, result):
    settled = play(cards, *actions.split(), insurance=False, **changes).events[-2]
    assert f"{settled.outcome} {settled.net} {settled.reason}" == result


def test_a_blackjack_that_is_just_21_cannot_go_with_a_peek():
    with pytest.raises(InvalidValueError, match="dealer_blackjack_is_21 cannot go with a peek"):
        Rules(dealer_blackjack_is_21=True)


@pytest.mark.parametrize("hole_card_up", [False, True])
@pytest.mark.parametrize("insurance", [False, True])
def test_what_the_referee_says_of_the_dealers_cards_is_what_a_table_does(hole_card_up, insurance):
    rules = Rules(hole_card_up=hole_card_up, insurance=insurance)
    view = play("TS AD 9H 7C", rules=rules).view()
    assert referee.cards_shown(rules) == len(list(filter(None, view.dealer.cards)))
    assert referee.has_insurance(rules) == ("insure" in view.legal_actions)
