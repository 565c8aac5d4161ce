"""What each word of a paytable asks for, and which paytables are refused."""

import pickle
from fractions import Fraction

import pytest

from blackjack import InvalidValueError, Rules, SideBet, parse_cards
from blackjack.hand import Hand
from blackjack.paytables import _can_hold, best_line, read_line, turns_on_suits


@pytest.fixture(autouse=True)
def _nothing_remembered():
    """Or a mutant of the code would never be run."""
    read_line.cache_clear()
    _can_hold.cache_clear()


def holds(line, cards, against_blackjack=False, is_split=False):
    return read_line(line).holds(Hand(parse_cards(cards), is_split=is_split), against_blackjack)


@pytest.mark.parametrize(
    ("line", "yes", "no"),
    [
        ("7-7-7", "7S 7H 7D", "7S 7H, 7S 7H 7D AS, 7S 7H 6D"),
        ("q-k", "KS QH, QS KH", "KS KH, KS JH"),
        ("A-10", "TS AH", "KS AH"),
        ("pair", "KS KH, 2S 5D 2H, 2S 2D 2H", "KS QH, 2S 3S 4S"),
        ("trips", "2S 2D 2H, 2S 2D 5H 2H", "2S 2D 3H, 2S 2D 3H 3D"),
        ("straight", "AS 2D 3H, QS AD KH, 4S 2D 5H 3H", "KS AD 2H, 2S 3D, 2S 3D 3H, 2S 3D 5H"),
        ("Suited", "2S 9S, 2H 3H 4H", "2S 9C, 2H 3H 4D"),
        ("coloured", "2S 9C, 2H 9D, 2H 9H", "2S 9H, 2C 9D"),
        ("COLORED", "2S 9C", "2S 9C 3H"),
        ("hearts", "2H 9H", "2D 9D, 2H 9D"),
        ("20", "KS QH, AS 9H, AS 9H KD", "KS 9H, AS KH"),
        ("22", "KS QH 2D", "AS AH, KS QH 3D"),
        ("over-13", "KS 4H, AS 3H, KS QH 5D", "KS 3H, AS 2H"),
        ("Under-13", "KS 2H, AS AH", "KS 3H, AS 2H"),
        ("under-13 aces-low", "AS KH, KS 2H", "KS 3H"),
        ("over-10 under-12 aces-low", "AS KH, 5S 6H", "AS 9H, KS 2H"),
        ("aces-low 11", "AS KH", "AS AH"),
        ("1-match", "KS 2H KD, 2H KS KD, KS KH KD", "KS KH 2D, QS JH KD"),
        ("2-match", "KS KH KD", "KS QH KD"),
        ("1-suited-match", "KD 2H KD, KS KD KD, KD KD KD", "KS 2D KD, KS KS KD"),
        ("2-suited-match", "KD KD KD", "KS KD KD"),
        ("bust", "KS QH 2D", "KS QH AD"),
        ("blackjack", "AS KH", "7S 7H 7D, KS QH"),
        ("3-card", "2S 2H 2D, 2S 2H 2D 2C", "2S 2H"),
        ("suited 20 pair", "KS KS", "KS QS, KS KH, 9S 9S"),
    ],
)
def test_each_word_holds_for_its_cards_alone(line, yes, no):
    assert [cards for cards in yes.split(",") if not holds(line, cards)] == []
    assert [cards for cards in no.split(",") if holds(line, cards)] == []


def test_a_blackjack_is_unsplit_and_against_one_needs_the_dealers():
    assert not holds("blackjack", "AS KH", is_split=True)
    assert [holds("against-blackjack", "2S 3S", each) for each in (False, True)] == [False, True]


def test_only_the_best_line_is_paid_whatever_the_order():
    pays = {"21": "3:2", "7-7-7": 50, "suited 7-7-7": 500, "suited": 1.5}
    bets = [SideBet("s", "hand+up", dict(each)) for each in (pays.items(), reversed(pays.items()))]
    assert len({*bets, pickle.loads(pickle.dumps(bets[0]))}) == 1
    best = [
        best_line(bets[1].pays, Hand(parse_cards(c))) for c in ("7S 7S 7S", "7S 7H 7S", "2S 3H 9D")
    ]
    assert best == ["suited 7-7-7", "7-7-7", None]
    assert list(bets[1].pays.items())[2:] == [("21", Fraction(3, 2)), ("suited", Fraction(3, 2))]
    assert repr(SideBet("s", "hand", {"pair": 2}).pays) == "Paytable({'pair': '2:1'})"


def test_of_equal_odds_the_line_with_more_words_is_named():
    pays = SideBet("s", "hand", {"pair": 5, "suited pair": 5}).pays
    assert best_line(pays, Hand(parse_cards("2S 2S"))) == "suited pair"


@pytest.mark.parametrize(
    ("on", "pays", "cause"),
    [
        ("hand", {"pair suted": 2}, "line 'pair suted': unknown word 'suted': did you mean suited"),
        ("hand", {"7-1": 2}, "unknown word '7-1'"),
        ("hand", {"777": 2}, "did you mean 7-7-7"),
        ("hand", {"pair aces-low": 2}, "'aces-low' needs a total"),
        ("hand+up", {"3-match": 2}, "unknown word '3-match'"),
        ("hand+up", {"1-match 2-match": 2}, "'2-match' does not go with '1-match'"),
        ("hand", {"K": 2}, "unknown word 'K'"),
        ("hand", {"pair suited": 2, "Suited pair": 3}, "given twice, also as 'pair suited'"),
        ("hand", {"K-Q": 2, "q-k": 3}, "given twice"),
        ("hand", {"pair": 0}, "line 'pair': its odds must be .* not 0"),
        ("hand", {"pair": None}, "its odds must be a ratio"),
        ("hand", {"20 21": 2}, "the word '21' does not go with '20'"),
        ("hand", {"hearts clubs": 2}, "'clubs' does not go with 'hearts'"),
        ("hand", {"pair Pair": 2}, "'Pair' repeats 'pair'"),
        ("hand", {" ": 2}, "a line is words"),
        ("hand", {"pair " * 21: 2}, "at most 100 characters"),
        ("hand", {None: 2}, "a line is words"),
        ("hand", {}, "no line that pays"),
        ("hand", ["pair"], "gives each line its odds"),
        ("hand", dict.fromkeys(map(str, range(101)), 2), "at most 100 lines"),
        ("player", {"pair": 2}, "on hand, hand.up or dealer"),
    ],
)
def test_a_bad_paytable_is_refused_with_its_line_and_word(on, pays, cause):
    with pytest.raises(InvalidValueError, match=f"the side bet 'mine': .*{cause}"):
        SideBet("mine", on, pays)


def is_accepted(use, line):
    try:
        Rules(bonuses={line: 2}) if use == "bonus" else SideBet("s", use, {line: 2})
    except InvalidValueError as error:
        assert "can never hold" in str(error)
        return False
    return True


@pytest.mark.parametrize(
    ("use", "possible", "impossible"),
    [
        ("hand", "4, 21, blackjack clubs, A-A 12", "3, 22, bust, trips, 7-7-7, 3-card, 21 pair"),
        ("hand+up", "6, 30, bust, straight 30", "5, 31, blackjack, K-Q, 4-card, straight pair"),
        (
            "dealer",
            "30, 21-card, K-2, K-K-K, 2-2-2, straight 24",
            "31, 22-card, 9-2, K-K-K-K, bust against-blackjack",
        ),
        ("hand+up", "Q-K-A straight, 7-7-A against-blackjack", "7-7-7 against-blackjack"),
        ("hand+up", "7-7-K against-blackjack, straight 16", "straight 7"),
        ("hand", "over-20, under-5, 2 aces-low", "over-21, under-4, 21 aces-low, 1-match"),
        ("hand+up", "1-match 2-2-K, 2-suited-match 21", "2-match 20, 1-suited-match straight"),
        ("hand+up", "1-match 2-K-K against-blackjack", "1-match 2-2-K against-blackjack"),
        ("dealer", "over-29, under-13", "over-30, under-6, 1-suited-match"),
        ("bonus", "4, 21-card, 20 against-blackjack", "3, 22, bust, 22-card, 3-card blackjack"),
    ],
)
def test_a_line_that_no_shoe_can_satisfy_is_refused(use, possible, impossible):
    assert [line for line in possible.split(", ") if not is_accepted(use, line)] == []
    assert [line for line in impossible.split(", ") if is_accepted(use, line)] == []


def test_a_line_that_only_this_shoe_rules_out_is_accepted():
    rules = Rules(decks=1, spanish_decks=True, bonuses={"7-7-7 suited": 5, "A-T": 2, 21: 2})
    assert list(rules.bonuses) == ["7-7-7 suited", "21", "A-T"]
    assert list(Rules(bonuses={"5-card\n21": 2}).bonuses) == ["5-card 21"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"side_bets": "21+3"}, "must be a list"),
        ({"side_bets": ["21+4"]}, r"did you mean 21\+3"),
        ({"side_bets": ["buster", "buster"]}, "two side bets are called 'buster'"),
        ({"side_bets": ["buster"] * 21}, "at most 20"),
        ({"side_bets": [3]}, "a SideBet or a name"),
        ({"side_bets": [{"name": "a", "on": "hand"}]}, "lacks pays"),
        ({"side_bets": [{"name": "a", "pay": {}}]}, "did you mean pays"),
        ({"side_bets": [{"name": "a\nb", "on": "hand", "pays": {}}]}, "name is one line"),
        ({"side_bets": [{"name": "a" * 61, "on": "hand", "pays": {}}]}, "at most 60"),
        ({"bonuses": {"7-7-7": -1}}, "bonuses: the line '7-7-7'"),
        ({"min_bet": 0}, "min_bet must be"),
        ({"min_bet": None}, "min_bet must be"),
        ({"min_bet": 10, "max_bet": 9}, "below the min_bet 10"),
        ({"free_double": True}, "free_double must be any"),
    ],
)
def test_bad_rules_are_refused(changes, cause):
    with pytest.raises(InvalidValueError, match=cause):
        Rules(**changes)


def test_rules_are_named_by_the_nearest_preset():
    like_free_bet = {"dealer_hits_soft": True, "resplit_aces": True, "dealer_22_pushes": True}
    assert str(Rules(**like_free_bet, free_split=True)) == "free-bet with free_double=never"
    assert str(Rules(side_bets=None, bonuses=None, min_bet=5, max_bet=5)).endswith("max_bet=5")
    own = SideBet("buster", "dealer", {"bust": 2, "17": 1})
    assert str(Rules(side_bets=["21+3", own])).endswith("+3; buster on dealer (bust=2:1; 17=1:1)")


def test_the_limits_themselves_are_allowed():
    suits = ("hearts", "spades", "clubs", "diamonds", "suited", "coloured")
    lines = [f"{total} {suit}".ljust(100) for total in range(4, 22) for suit in suits][:100]
    bets = [SideBet(f"{n:060}", "hand", dict.fromkeys(lines[: n or 100], 2)) for n in range(20)]
    assert [len(Rules(side_bets=bets).side_bets), len(bets[0].pays)] == [20, 100]


def test_what_the_analysis_asks_of_a_line():
    line = read_line("7-7-8 suited coloured hearts")
    assert line.in_any_suits() == read_line("7-7-8")
    hands = [Hand(parse_cards(cards)) for cards in ("7S 7H", "8S 7H 7D", "8S 8H", "7S 2H")]
    assert list(map(line.may_get_its_values, hands)) == [True, True, False, False]
    assert not read_line("21").may_get_its_values(Hand())


@pytest.mark.parametrize(
    ("cards", "expected"), [("6H 7S 8D", True), ("7H 7S 7D", False), ("6H 7H 9H", False)]
)
def test_a_hand_turns_on_suits_only_if_a_line_with_suits_fits_its_values(cards, expected):
    bonuses = Rules(bonuses={"6-7-8 suited": 2, "7-7-7": 3}).bonuses
    assert turns_on_suits(bonuses, Hand(list(parse_cards(cards)))) is expected


@pytest.mark.parametrize(
    ("on", "line", "cause"),
    [
        ("hand+up", "1-match suited", "write '1-suited-match'"),
        ("hand+up", "1 match", "choose from 1-match, 2-match, 1-suited"),
        ("hand", "1-suited-match", 'except in a side bet on "hand.up"'),
        ("hand", "unsuited", "choose from pair"),
    ],
)
def test_a_slip_is_not_taken_for_another_line(on, line, cause):
    with pytest.raises(InvalidValueError, match=cause):
        SideBet("mine", on, {line: 4})
