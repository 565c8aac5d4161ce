import re
from dataclasses import asdict, replace
from fractions import Fraction
from random import Random

import pytest

from blackjack import (
    BlackjackError,
    InsufficientChipsError,
    InvalidValueError,
    Reason,
    Rules,
    Table,
    parse_cards,
)
from blackjack.storage.formats import SAVED_GAME
from blackjack.storage.migrations import read_saved_game
from blackjack.ui.controller import COMMANDS, Controller
from blackjack.ui.hints import solver_hint
from blackjack.ui.screen import Hint
from blackjack.ui.text import results
from blackjack.ui.text.results import result
from blackjack.ui.text.rules import explain
from tests.helpers import play
from tests.student.tables import as_version_1, called_off


def stacked(cards, preset="casino", chips=200, **changes):
    table = Table(Rules.preset(preset, **changes), chips=chips)
    table.stack(parse_cards(cards))
    return Controller(table, lambda view: Hint("think"))


def after(controller, commands):
    return [controller.send(command) for command in commands.split()][-1]


def steps(screen):
    """The cards that the last command dealt or turned, in order."""
    hands = [screen.dealer, *(hand for seat in screen.seats for hand in seat.hands)]
    cards = [card for hand in hands for card in hand.cards]
    events = [(card.dealt_at, card.rank or "?") for card in cards]
    events += [(card.turned_at, f"turn {card.rank}") for card in cards]
    return [what for _, what in sorted(event for event in events if event[0] is not None)]


@pytest.mark.parametrize(
    ("cards", "commands", "message"),
    [
        ("TS 9D KH 9C", "deal stand", "You win 5: 20 beats 18."),
        ("TS 9D 7H 9C", "deal stand", "You lose 5: the dealer's 18 beats 17."),
        ("TS 9D 8H 9C", "deal stand", "A tie: 18 ties with 18."),
        ("TS 9D 8H 9C 7S", "deal hit", "You lose 5: bust with 25."),
        ("AS 9D KH 9C", "deal", "You win 7.5: blackjack pays 3:2."),
        ("TS 9D 6H 9C", "deal surrender", "You lose 2.5: surrendered."),
        ("TS AD 6H KC", "deal", "Insurance? It costs 2.5, and wins 5 if the dealer has blackjack."),
        (
            "TS AD 6H KC",
            "deal insure",
            "You break even. Your hand loses 5: the dealer has blackjack. Insurance wins 5.",
        ),
        ("8S 9D 8H 9C 2S", "deal split", "Hand 1 of 2: your move."),
        (
            "AS AD KH KC",
            "deal insure",
            "You win 5. Your hand ties: you and the dealer both have blackjack. Insurance wins 5.",
        ),
        (
            "TS AD KH 8C",
            "deal insure stand",
            "You win 2.5. Your hand wins 5: 20 beats 19. Insurance loses 2.5.",
        ),
        (
            "8S 9D 8H 9C 2S KS 9H",
            "deal split double stand",
            "You win 5. Hand 1 wins 10: 20 beats 18. Hand 2 loses 5: the dealer's 18 beats 17.",
        ),
    ],
)
def test_the_message_gives_the_result_and_why(cards, commands, message):
    assert after(stacked(cards, surrender=True), commands).message == message


@pytest.mark.parametrize(
    ("changes", "cards", "commands", "message"),
    [
        ({"charlie": 3}, "2S TD 3H KC 4S", "deal hit", "You win 5: 3 cards without busting."),
        (
            {"ties": "lose"},
            "TS TD 9H 9C",
            "deal stand",
            "You lose 5: 19 ties with 19, and that tie goes to the dealer.",
        ),
        (
            {"blackjack_ties": "win"},
            "AS TD KH AC",
            "deal",
            "You win 7.5: you and the dealer both have blackjack, and that tie goes to you.",
        ),
        (
            {"dealer_22_pushes": True},
            "TS TD 8H 6C 6S",
            "deal stand",
            "A tie: the dealer has 22, which ties.",
        ),
        (
            {"original_bets_only": True, "dealer_peeks": False},
            "5S TD 6H AC KS",
            "deal double",
            "You lose 5: the dealer has blackjack, which takes only your first bet.",
        ),
    ],
)
def test_a_house_rule_is_given_as_the_reason(changes, cards, commands, message):
    assert after(stacked(cards, **changes), commands).message == message


def test_a_double_for_less_says_what_it_stakes():
    controller = Controller(play("6S 7D 5H TC 9D", chips=14, double_for_less=True))
    assert "You may double for 4, which is all" in controller.screen().message
    assert "You double for 4." in controller.send("double").history[0].lines


def test_every_reason_for_a_hands_result_has_words():
    assert set(Reason) - set(results._REASONS) == {"insurance-won", "insurance-lost"}


def test_a_round_that_was_called_off_says_so():
    message = Controller(called_off(7), solver_hint).screen().message
    assert message.startswith("Seat 1: A tie.\n  Hand 1 ties: the cards ran out.")
    assert message.endswith("Insurance is returned.")


def test_a_seat_shows_the_price_of_insurance_and_then_its_result():
    controller = stacked("TS AD KH 8C")
    [asked], [insured], [settled] = (
        after(controller, c).seats for c in ("deal", "insure", "stand")
    )
    assert (asked.insurance_price, insured.insurance_price) == ("2.5", "")
    assert (insured.insurance_result, settled.insurance_result) == ("", "Insurance loses 2.5")


def test_the_announcement_has_each_hand_its_stake_its_result_and_the_tally():
    controller = stacked("8S 9D 8H 9C 2S KS 9H")
    assert after(controller, "deal").announcement.startswith(
        "Shuffled. 308 of 312 cards left. You:"
    )
    screen = after(controller, "split double stand")
    assert [(hand.is_doubled, hand.net) for hand in screen.seats[0].hands] == [
        (True, "+10"),
        (False, "-5"),
    ]
    assert screen.announcement == (
        "Hand 1: eight of spades, two of spades, king of spades. Total 20. Stake doubled to 10. "
        "Hand 2: eight of hearts, nine of hearts. Total 17. "
        f"Dealer: nine of diamonds, nine of clubs. Total 18. {screen.message} "
        "Account 205. Bet 5. Wins 1, losses 1, ties 0."
    )
    assert after(controller, "raise").announcement == "Account 205. Bet 10."


def test_the_shoe_shows_what_is_left_and_the_round_that_it_was_shuffled_for():
    controller = stacked("TS 9D KH 9C TD 8D KD 9H", decks=1, penetration=8 / 52)
    shoes = [controller.send(command).shoe for command in ["deal", "stand"] * 2 + ["deal"]]
    assert [(shoe.left, shoe.is_shuffled, shoe.just_shuffled) for shoe in shoes[:4]] == [
        (48, True, True),
        (48, True, False),
        (44, False, False),
        (44, False, False),
    ]
    assert shoes[4].text == "Shuffled. 48 of 52 cards left."


def test_the_history_tells_a_round():
    screen = after(stacked("8S AD 8H 5C 3S KS AH 2D"), "deal decline split double stand")
    assert screen.history[0].result == screen.message
    assert screen.history[0].lines == (
        "The cards are shuffled.",
        "You bet 5.",
        "You get 8♠ 8♥ (16).",
        "The dealer shows A♦.",
        "You decline insurance.",
        "You split.",
        "Hand 1 gets 3♠ (11).",
        "Hand 1 doubles.",
        "Hand 1 gets K♠ (21).",
        "Hand 2 gets A♥ (soft 19).",
        "Hand 2 stands.",
        "The dealer turns 5♣ (soft 16).",
        "The dealer draws 2♦ (soft 18).",
    )


def test_the_history_is_bounded_and_is_saved():
    controller = stacked("", "umd")
    screen = after(controller, "deal stand chips " * 25)
    assert [past.number for past in screen.history] == list(range(25, 5, -1))
    restored = Controller.from_json(controller.to_json(), solver_hint)
    assert restored.screen() == controller.screen()
    assert after(restored, "deal stand").history[0].number == 26


@pytest.mark.parametrize(
    "extras",
    [
        {"history": {}},
        {"history": [{"number": 1, "result": "", "lines": [3]}]},
        {"history": [{"number": 1, "result": "\x1b[2J", "lines": []}]},
        {"bets": [5, 5]},
    ],
)
def test_damaged_bets_or_history_are_refused(extras):
    with pytest.raises(InvalidValueError, match="damaged"):
        Controller.from_json(
            SAVED_GAME.write(read_saved_game(Table().to_json()) | extras), solver_hint
        )


def test_a_round_from_version_1_is_shown_without_inventing_its_past():
    finished = as_version_1(play("TS 9D KH 9C", "stand"))
    assert Controller.from_json(finished, solver_hint).screen().message == "You win 10."
    screen = Controller.from_json(as_version_1(play("TS 9D KH 9C")), solver_hint).send("stand")
    assert steps(screen) == ["turn 9"]
    assert (screen.history[0].lines, screen.message) == ((), "You win 10: 20 beats 18.")


def test_a_vacant_seat_of_a_saved_table_sits_out():
    table = Table(Rules.preset("unc"), chips=[5, 5])
    table.leave(0)
    screen = Controller.from_json(table.to_json(), solver_hint).send("deal")
    assert [len(seat.hands) for seat in screen.seats] == [0, 1]
    table.leave(1)
    with pytest.raises(InvalidValueError, match="nobody"):
        Controller.from_json(Table(chips=[]).to_json())


def test_a_bet_is_set_outright():
    controller = stacked("TS 9D 7H 9C", chips=24)
    assert controller.screen().bets == (1, 5, 10, 15, 20)
    assert controller.send("bet 24").seats[0].bet == 24
    for command in ("bet", "bet 0", "bet 25", "bet -1", "bet 2.5", "bet ٣", "bet 5 5", "hit 5"):
        with pytest.raises(BlackjackError):
            controller.send(command)
    screen = controller.send("deal")
    assert (screen.seats[0].hands[0].stake, screen.bets) == ("24", ())


@pytest.mark.parametrize(
    ("chips", "advice"),
    [
        (0, "You have no chips: add chips to play on."),
        (Fraction(1, 2), "You have 0.5: add chips to play on."),
        (1, "The bet is 5 and you have 1: add chips or lower the bet."),
        ([9, 0], "Seat 2 has no chips: add chips, or lower the bet to 0 to sit out."),
    ],
)
def test_the_advice_to_a_short_seat_can_be_followed(chips, advice):
    assert stacked("", chips=chips).screen().message == advice


def test_the_five_card_game_never_speaks_of_money():
    controller = Controller(Table(Rules.preset("unc"), Random(2)), solver_hint)
    screens = [controller.send(command) for command in ("deal", "hint", "stand")]
    said = [*explain(controller.view.rules), *screens[-1].history[0].lines]
    said += [screen.announcement for screen in screens]
    assert "Best play" in screens[1].announcement
    assert not re.search("bet|chip|stake|money|pay|account|doubl", " ".join(said), re.IGNORECASE)


def test_a_soft_hand_shows_both_totals_until_it_is_finished():
    controller = stacked("AS 9D 6H 9C")
    assert after(controller, "deal").seats[0].hands[0].total == "7 or 17"
    assert after(controller, "stand").seats[0].hands[0].total == "17"


def test_the_screen_is_the_same_whatever_the_hole_card():
    screens = [asdict(after(stacked(f"TS 9D 6H {hole}"), "deal")) for hole in ("2C", "KH")]
    assert screens[0] == screens[1]


@pytest.mark.parametrize(
    ("preset", "cards", "commands", "order"),
    [
        ("casino", "2S 3S 4S 5S", "deal", ["2", "3", "4", "?"]),
        ("umd", "2S 3S 4S 5S", "deal", ["2", "?", "4", "5"]),
        ("unc", "2S 3S AS KS QS 4S", "deal", ["2", "3", "A", "K", "turn 3", "Q", "4"]),
        ("casino", "AS 3S AH 5S 2D 4D 9D", "deal split", ["2", "4", "turn 5", "9"]),
        ("casino", "8S 3S 8H 5S 2D 4D", "deal split stand", ["4"]),
        ("casino", "TS 9D KH 9C", "deal stand chips", []),
    ],
)
def test_new_cards_are_numbered_in_the_order_dealt(preset, cards, commands, order):
    assert steps(after(stacked(cards, preset), commands)) == order


def test_the_bet_moves_in_steps_within_the_account():
    controller = stacked("TS 9D 7H 9C", chips=12)
    assert "lower" not in after(controller, "lower").enabled
    assert "raise" not in after(controller, "raise raise").enabled
    assert "add chips or lower the bet" in after(controller, "deal stand").message
    with pytest.raises(InsufficientChipsError):
        controller.send("deal")
    assert after(controller, "chips").seats[0].account == "102"


def test_a_seat_sits_out_unless_it_is_the_last():
    screen = after(stacked("TS 9D 7H 9C", chips=[50, 50]), "lower lower seat lower")
    assert [seat.bet for seat in screen.seats] == [0, 1]
    assert "lower" not in screen.enabled


def test_the_five_card_game_has_no_betting():
    screen = after(stacked("TS 9D 7H 9C", "unc", chips=0), "deal stand")
    assert screen.offered == ("deal", "hit", "stand", "hint")
    assert screen.message == "You lose: the dealer's 19 beats 16."


def test_a_command_that_is_not_enabled_changes_nothing():
    controller = stacked("TS 9D 7H 9C")
    for move in ("deal", "stand"):
        before = controller.to_json()
        enabled = {*controller.screen().enabled, *["shoe"] * (move == "deal")}
        for command in {*COMMANDS, "nonsense"} - enabled:
            with pytest.raises(BlackjackError):
                controller.send(command)
        assert controller.to_json() == before
        controller.send(move)


@pytest.mark.parametrize(
    ("preset", "changes", "has_betting"),
    [
        ("umd", {"dealer_stands_on": 17, "auto_stand": True, "show_hole_on_bust": True}, True),
        ("umd", {"max_cards": 5, "penetration": 1, "auto_stand": True}, True),
        ("umd", {"max_cards": 5, "deal_order": "dealer-first"}, True),
        ("unc", {"decks": 2}, False),
        ("unc", {"double": "any"}, True),
    ],
)
def test_only_the_five_card_game_itself_is_played_for_a_tally(preset, changes, has_betting):
    assert (
        stacked("", preset, **{"penetration": 0.75} | changes).screen().has_betting is has_betting
    )


def test_a_saved_game_comes_back_with_its_bets_history_and_hints():
    controller = stacked("TS 9D KH 9C", chips=[200, 200])
    for command in ("bet 1", "seat", "bet 0", "deal", "stand"):
        controller.send(command)
    resumed = Controller.from_json(controller.to_json(), lambda view: Hint("again"))
    screen = resumed.screen()
    assert [seat.bet for seat in screen.seats] == [1, 0]
    assert (screen.rules, screen.history) == ("casino", controller.screen().history)
    resumed.game.stack(parse_cards("TS 9D KH 9C"))
    assert after(resumed, "deal hint").hint == Hint("again")


def test_only_a_move_deals_cards_and_each_deal_shows_all_of_its_own():
    controller = stacked("TS 9D KH 9C")
    after(controller, "deal stand")
    controller.game.stack(parse_cards("2S 3D 4H 5C"))
    assert steps(controller.send("deal")) == ["2", "3", "4", "?"]
    assert steps(controller.send("hint")) == steps(controller.screen()) == []
    assert "two of spades" in controller.screen().announcement


def test_seats_are_selected_in_order_and_may_bet_all_that_they_have():
    controller = stacked("TS 9D 9H KH 9C 8S 8D 8H", chips=[200, 10, 200], max_hands=2)
    screen = controller.send("seat")
    assert ([seat.selected for seat in screen.seats], screen.bets) == ([0, 1, 0], (0, 1, 5, 10))
    with pytest.raises(InsufficientChipsError) as refusal:
        controller.send("bet 11")
    assert refusal.value.seat == 1
    assert {"seat", "chips"} <= set(controller.send("deal").enabled)
    assert "split" in screen.offered


def test_a_lone_player_may_bet_one_chip_and_has_no_seat_to_choose():
    controller = stacked("TS 9D KH 9C")
    screen = controller.send("bet 1")
    assert (screen.seats[0].bet, screen.message, "seat" in screen.offered) == (
        1,
        "Deal to begin.",
        False,
    )
    with pytest.raises(InvalidValueError, match="unknown command 'deal 5'"):
        controller.send("deal 5")
    controller.send("deal")
    controller.break_down("it broke")
    assert (controller.view.turn, controller.view.legal_actions) == (None, ())


@pytest.mark.parametrize(
    ("bet", "words"), [(5, "7: blackjack pays 3:2, rounded down."), (4, "6: blackjack pays 3:2.")]
)
def test_a_payout_that_was_rounded_says_so(bet, words):
    table = play("AS 9D KH 9C", bets=[bet], whole_chips=True)
    assert result(table.view(), table.events, has_betting=True) == f"You win {words}"


@pytest.mark.parametrize(
    ("cards", "moves", "options", "action", "words"),
    [
        ("5S 9D 6H 9C", [], {"chips": 15}, "double", "lack the chips to double"),
        ("2S 9D 3H 9C 4S", ["hit"], {}, "double", "Only two cards"),
        ("8S 9D 8H 9C 3S", ["split"], {"double_after_split": False}, "double", "after a split"),
        ("TS 9D 2H 9C", [], {"double": "9-11"}, "double", "only on hard 9 to 11"),
        ("AS 9D AH 9C AD", ["split"], {"resplit_aces": True}, "double", "one card only"),
        ("8S 9D 8H 9C 8D", ["split"], {"max_hands": 2}, "split", "no more than 2 hands"),
        ("AS 9D AH 9C AD", ["split"], {"hit_split_aces": True}, "split", "only once"),
        ("TS 9D 2H 9C", [], {}, "split", "equal points"),
        ("8S AD 8H 9C", [], {}, "split", "insurance first"),
        ("TS 9D 6H 9C", [], {"double_rescue": True}, "surrender", "Only a doubled hand"),
        (
            "2S 9D 3H 9C 4S",
            ["hit"],
            {"surrender": True, "double_rescue": True, "double": "never"},
            "surrender",
            "two cards of the deal may",
        ),
        (
            "TS AD 6H 9C",
            ["decline"],
            {"surrender": True, "surrender_against_ace": False},
            "surrender",
            "against an ace",
        ),
    ],
)
def test_a_play_that_is_not_open_says_why(cards, moves, options, action, words):
    controller = Controller(play(cards, *moves, **options), adviser=None)
    reasons = dict(controller.screen().why_not)
    assert words in reasons[action]
    assert reasons.keys().isdisjoint(controller.screen().enabled)
    with pytest.raises(BlackjackError, match=words):
        controller.send(action)


def test_steps_show_the_last_command_card_by_card():
    controller = stacked("TS 6D KH 9C 8S")
    assert controller.steps() == [controller.screen()]
    after(controller, "deal")
    assert [screen.shoe.left for screen in controller.steps()] == [312, 312, 311, 310, 309, 308]
    last = controller.send("stand")
    *before, end = controller.steps()
    assert end == last
    assert [(s.dealer.total, s.seats[0].account, steps(s)) for s in before] == [
        ("6", "195", []),
        ("15", "195", ["turn 9"]),
        ("23", "195", ["8"]),
        ("23", "205", []),
    ]
    assert {(s.enabled, s.message, s.history, s.in_round) for s in before} == {((), "", (), True)}
    assert controller.steps() == [*before, end] != [controller.send("raise")] == controller.steps()


def test_the_steps_count_down_a_shoe_that_runs_out():
    controller = Controller(Table(Rules.preset("umd", penetration=1), Random(1), [500] * 7))
    left = []
    while 0 not in left:
        controller.send("stand" if controller.screen().in_round else "deal")
        left += [screen.shoe.left for screen in controller.steps()]
    assert list(dict.fromkeys(left[: left.index(0)])) == list(range(52, 0, -1))
    assert left[-1] == controller.game.cards_left


def test_a_table_may_be_called_beside_its_controller():
    controller = Controller(table := Table(Rules(), Random(3)))
    controller.send("bet 25")
    table.join(50)
    assert [(seat.account, seat.bet) for seat in controller.screen().seats] == [
        ("200", 25),
        ("50", 5),
    ]
    table.leave(0)
    assert [seat.selected for seat in controller.screen().seats] == [False, True]
    table.stack(parse_cards("TS 9D KH 9C"))
    assert [len(seat.hands) for seat in controller.send("deal").seats] == [0, 1]
    table.act("stand")
    assert controller.steps() == [controller.screen()]
    assert controller.screen().seats[1].account == "55"
    assert [past.result for past in controller.screen().history] == [
        "Seat 2: You win 5: 20 beats 18."
    ]
    table.leave(1)
    resumed = Controller.from_json(controller.to_json())
    assert resumed.screen() == replace(controller.screen(), seats=resumed.screen().seats)
    assert ("deal" in resumed.screen().enabled, resumed.screen().message) == (
        False,
        "No seat has a bet.",
    )
    assert "deal" in resumed.send("chips").enabled


@pytest.mark.parametrize("game", [None, Table, Rules(), "casino", Table(chips=[])])
def test_what_cannot_be_played_is_refused(game):
    with pytest.raises(InvalidValueError, match=r"a Table or an engine|nobody is seated"):
        Controller(game)


@pytest.mark.parametrize("command", [None, 5, "", "Deal now", "bet", "bet five", "hint", "stand"])
def test_a_refused_command_changes_nothing(command):
    before = (controller := Controller(Table())).to_json()
    with pytest.raises(BlackjackError):
        controller.send(command)
    assert controller.to_json() == before


def test_a_screen_is_plain_data_that_does_not_depend_on_the_hole_card():
    first, second = (stacked(f"TS 9D 6H {hole}") for hole in ("9C", "2H"))
    assert first.send("deal").as_dict() == second.send("deal").as_dict()
    assert first.steps() == second.steps()
    cards = first.screen().as_dict()["dealer"]["cards"]
    assert [(card["short_name"], card["is_red"]) for card in cards] == [("9♦", True), ("", False)]


def test_two_rounds_that_are_alike_are_both_in_the_history():
    controller = Controller(table := Table())
    for _ in range(2):
        table.stack(parse_cards("AS 9D KH 9C"))
        controller.send("deal")
    assert [past.number for past in controller.screen().history] == [2, 1]


def test_a_soft_total_stays_open_in_the_steps_until_the_hand_is_done():
    controller = stacked("AS 9D 2H 9C 3S", "umd")

    def totals(command):
        controller.send(command)
        return [(s.dealer.total, *(h.total for h in s.seats[0].hands)) for s in controller.steps()]

    assert totals("deal")[2:5] == [("", "1 or 11"), ("", "1 or 11"), ("", "3 or 13")]
    assert totals("hit") == [("9", "3 or 13"), ("9", "6 or 16")]
    assert totals("stand")[:2] == [("9", "16"), ("18", "16")]


def test_an_adviser_must_be_a_function_that_gives_a_hint():
    with pytest.raises(InvalidValueError, match="a function of a view"):
        Controller(Table(), "hit")
    controller = Controller(play("TS 9D 6H 9C"), lambda view: "hit")
    with pytest.raises(InvalidValueError, match="returns a Hint, not 'hit'"):
        controller.send("hint")


def test_a_save_keeps_the_selected_seat():
    (controller := Controller(Table(chips=[200, 200]))).send("seat")
    assert Controller.from_json(controller.to_json()).screen() == controller.screen()


@pytest.mark.parametrize(
    ("preset", "commands", "cause"),
    [
        ("casino", ["bet 0", "seat", "bet 0"], "at least one seat must play"),
        ("umd", ["deal", "shoe"], "between rounds"),
        ("umd", ["deal", "hint"], "no adviser"),
        ("unc", ["bet 10"], "for a tally"),
    ],
)
def test_a_refusal_gives_its_true_cause(preset, commands, cause):
    controller = Controller(Table(Rules.preset(preset), chips=[200, 200]))
    for command in commands[:-1]:
        controller.send(command)
    with pytest.raises(BlackjackError, match=cause):
        controller.send(commands[-1])
