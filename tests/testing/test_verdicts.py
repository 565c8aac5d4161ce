"""No verdict is false: not for faults that hide one another, nor for state kept on the class."""

import os
import random
from itertools import combinations

import pytest

from blackjack import Blackjack, InvalidValueError
from blackjack.testing import check_engine
from tests.testing import faults
from tests.testing.faults import assert_fails, edited_engine
from tests.testing.findings import ENGINE_FAULTS, GAMES, SHARES_FINDINGS, build, findings

pytestmark = SHARES_FINDINGS

HIDING_ONE_ANOTHER = [
    ("umd", "it deals from the bottom", "the hole card is dealt up"),
    ("umd", "the dealer never draws", "every ace counts 11"),
    ("umd", "the dealer never draws", "no payout when the dealer busts"),
    ("umd", "the dealer hits 16", "the dealer wins a tie at 16"),
    ("umd", "the hole card is dealt up", "the hole card stays down"),
    ("umd", "the stake is not taken", "a loss is charged twice"),
    ("umd", "it deals from the bottom", "a blackjack wins at the deal"),
    ("umd", "21 ends the round", "three sevens pay extra"),
    ("umd", "the status is an object", "a blackjack pays 3:2"),
    ("unc", "the hole card is dealt up", "the hole card stays down"),
    ("unc", "the dealer wins a tie", "ties are not counted"),
    ("unc", "an ace is always 1", "the dealer hits soft 17"),
]


def random_pairs(course, count):
    """Set BLACKJACK_PAIRS to try more of them. Two edits of one line make no pair."""
    pairs = list(combinations(GAMES[course][0], 2))
    random.Random(0).shuffle(pairs)
    for pair in pairs:
        try:
            build(course, *pair), build(course, *pair[::-1])
        except (AssertionError, SyntaxError):
            continue
        yield course, *pair
        if not (count := count - 1):
            return


PAIRS = int(os.environ.get("BLACKJACK_PAIRS", 4))


@pytest.mark.parametrize(
    ("course", "first", "second"),
    [*HIDING_ONE_ANOTHER, *random_pairs("umd", PAIRS), *random_pairs("unc", PAIRS // 4)],
)
def test_neither_of_two_faults_passes_and_mending_one_loses_nothing(course, first, second):
    both = findings(course, first, second)
    assert not both.report.ok
    for name in (first, second):
        assert GAMES[course][0][name][0] not in both.report.passed
        mended = findings(course, name).credit
        assert [check for check in mended if mended[check] < both.credit[check]] == []
    for failure in both.report.failures:
        if failure.code:
            engine = build(course, first, second)
            assert_fails(failure.code, **{engine.__name__: engine})


@pytest.mark.parametrize(
    "name",
    [
        "it deals from the bottom",
        "the player gets the top two",
        "the deck is loaded value by value",
    ],
)
def test_an_engine_that_deals_wrongly_is_still_judged_on_the_rest(name):
    report = findings("umd", name).report
    assert [failure.check for failure in report.failures] == [ENGINE_FAULTS[name][0]]
    assert "deal-order" not in report.passed
    assert {"totals", "winner", "win-pays", "dealer-draws"} <= set(report.passed)


ON_THE_CLASS = {
    "the account": [
        ("self.account, self.bet, self.stake = 200, 5, 0", "self.bet, self.stake = 5, 0"),
        (
            "    def get_number_of_decks",
            "    pot = 200\n"
            "    account = property(lambda e: e.pot, lambda e, n: setattr(type(e), 'pot', n))\n"
            "    def get_number_of_decks",
        ),
    ],
    "the order of the deck": [
        ("class SmallEngine:", "LOADED = {}\nclass SmallEngine:"),
        (
            faults.SHUFFLE,
            "self.deck = LOADED.setdefault(self.decks, self.deck); "
            f"{faults.SHUFFLE}; self.deck = list(self.deck)",
        ),
    ],
    "a count of rounds": [
        ("class SmallEngine:", "ROUNDS = []\nclass SmallEngine:"),
        (faults.PAY, f"ROUNDS.append(1); {faults.PAY} + (len(ROUNDS) > 200)"),
    ],
}


@pytest.mark.parametrize("name", ON_THE_CLASS)
def test_state_that_outlasts_an_engine_is_blamed_and_reproduced(name):
    [failure] = check_engine(edited_engine(*ON_THE_CLASS[name])).failures
    assert failure.check == "separate-engines"
    assert_fails(failure.code, SmallEngine=edited_engine(*ON_THE_CLASS[name]))


def test_an_account_on_the_class_is_blamed_however_often_the_class_was_used():
    engine = edited_engine(*ON_THE_CLASS["the account"])
    engine.pot = 3
    report = check_engine(engine)
    assert [failure.check for failure in report.failures] == ["separate-engines"]
    assert "win-pays" in report.passed
    exec(report.failures[0].code, {"SmallEngine": Blackjack})


def test_an_engine_that_calls_everything_a_blackjack_does_not_pass_for_it():
    report = check_engine(edited_engine(("return evaluation(self.player)", "return 4")))
    assert "blackjack" not in report.passed


def test_an_engine_with_javas_int_passes():
    overflowing = "return (self.account + 2**31) % 2**32 - 2**31"
    assert check_engine(edited_engine(("return self.account", overflowing))).ok


def test_a_forgotten_method_leaves_the_others_to_be_judged():
    engine = edited_engine(
        ("from blackjack import", "from blackjack import BlackjackEngine,"),
        ("class SmallEngine:", "class SmallEngine(BlackjackEngine):"),
        ("def get_number_of_decks", "def get_numer_of_decks"),
    )
    report = check_engine(engine)
    assert [failure.actual for failure in report.failures] == ["missing: get_number_of_decks"]
    assert report.blocked == ("number-of-decks", "getters-change-nothing", "separate-engines")


ACE_KING_QUEEN = (
    "if len(cards) == 2",
    "if {1, 10} <= {min(card.value.value, 10) for card in cards}",
)
OTHER_READINGS = {
    ("soft_16", "hit"): ENGINE_FAULTS["the dealer hits soft 16"][1:],
    ("ace_king_queen", "blackjack"): ACE_KING_QUEEN,
    ("hole_after_bust", "up"): ENGINE_FAULTS["a bust turns the hole card"][1:],
    ("deal_during_round", "stake-returned"): ENGINE_FAULTS["an abandoned stake comes back"][1:],
    ("getters", "either"): ENGINE_FAULTS["the deck itself is handed out"][1:],
}


@pytest.mark.parametrize("reading", OTHER_READINGS)
def test_another_reading_fails_one_check_which_says_that_it_is_open(reading):
    report = check_engine(edited_engine(OTHER_READINGS[reading]))
    assert ["leaves this open" in failure.rule for failure in report.failures] == [True]
    assert report.blocked in ((), ("blackjack",))


@pytest.mark.parametrize(
    "name", ["HAS_21 is never returned", "the dealer hits 16", "21 ends the round"]
)
def test_a_plain_fault_is_not_called_open(name):
    assert "leaves this open" not in str(findings("umd", name).report)


def test_a_teacher_can_take_the_other_readings_or_either():
    other = edited_engine(*OTHER_READINGS.values())
    theirs = dict(OTHER_READINGS.keys())
    assert check_engine(other, readings=theirs).ok
    failures = check_engine(Blackjack, readings=theirs).failures
    assert ["your teacher's reading" in failure.rule for failure in failures] == [True] * 4
    for engine in (other, Blackjack):
        report = check_engine(engine, readings=dict.fromkeys(theirs, "either"))
        assert (report.failures, report.blocked) == ((), ())


def test_a_mistyped_reading_is_refused():
    with pytest.raises(InvalidValueError, match="did you mean soft_16"):
        check_engine(Blackjack, readings={"soft16": "hit"})


def test_an_engines_text_is_safe_to_print():
    shout = "raise ValueError('\\x1b[2J\\ud800')"
    text = str(check_engine(edited_engine(("return self.decks", shout))))
    assert "ValueError: \\x1b[2J\\ud800" in text
    assert text.isascii()
    assert "\x1b" not in text
