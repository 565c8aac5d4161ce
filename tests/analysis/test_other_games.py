"""The exact prices of side bets, bonuses, Spanish 21 and Free Bet."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from blackjack import InvalidValueError, Rules, SideBet, Table, events, parse_cards
from blackjack.analysis import (
    Chart,
    Counting,
    advise,
    side_bet_odds,
    simulate,
    solve,
)
from blackjack.cards import DECK, format_cards
from blackjack.envs import evaluate
from blackjack.paytables import BUILT_IN
from blackjack.testing import StackedRandom
from tests.helpers import play, run

SPANISH, FREE_BET = Rules.preset("spanish-21"), Rules.preset("free-bet")


@pytest.mark.parametrize(
    ("name", "decks", "edge"),
    [("21+3", 6, 0.0324), ("perfect-pairs", 8, 0.0410), ("lucky-ladies", 6, 0.2471)],
)
def test_side_bets_have_the_edges_that_wizard_of_odds_gives(name, decks, edge):
    assert -side_bet_odds(Rules(decks=decks), name).expected_return == pytest.approx(edge, abs=5e-5)


def test_over_and_under_13_have_the_edges_that_wizard_of_odds_gives():
    for line, edge in (("over-13 aces-low", 0.0655), ("under-13 aces-low", 0.1007)):
        odds = side_bet_odds(Rules(), SideBet("13", "hand", {line: 1}))
        assert -odds.expected_return == pytest.approx(edge, abs=5e-5)


def test_match_the_dealer_by_hand():
    """Of the 311 cards beside the up card, 5 match it in suit too, and 18 in value alone."""
    ways = {
        "2-suited-match": 5 * 4,
        "2-match 1-suited-match": 2 * 5 * 18,
        "1-suited-match": 2 * 5 * 288,
        "2-match": 18 * 17,
        "1-match": 2 * 18 * 288,
    }
    bet = SideBet("match", "hand+up", dict(zip(ways, (22, 15, 11, 8, 4), strict=True)))
    odds = side_bet_odds(Rules(), bet)
    assert odds.chances == pytest.approx({line: n / (311 * 310) for line, n in ways.items()})


def test_suited_matches_equal_those_of_every_deal_from_a_small_shoe():
    shoe = parse_cards("KH KH KS KS KD AH AH 5H")
    pays = {"1-suited-match hearts": 9, "1-suited-match against-blackjack": 7, "2-match": 3}
    bet = SideBet("m", "hand+up", pays | {"1-suited-match": 2, "coloured": 1})
    rules, paid = Rules(decks=2, insurance=False, side_bets=[bet]), Counter()
    for order in permutations(shoe, 4):
        (table := Table(rules)).stack(order)
        table.deal(1, side_bets={0: {"m": 1}})
        if table.legal_actions:
            table.act("stand")
        paid[table.view().seats[0].side_bets[0].line] += 1 / (8 * 7 * 6 * 5)
    removed = list((Counter(DECK * 2) - Counter(shoe)).elements())
    odds = side_bet_odds(rules, "m", removed=removed)
    assert odds.chances == pytest.approx({line: paid[line] for line in bet.pays})
    assert all(odds.chances.values())


def test_perfect_pairs_by_hand():
    """Of the other 311 cards, 5 match the first in suit, 6 in colour, and 12 in value alone."""
    odds, chances = side_bet_odds(Rules(), "perfect-pairs"), [5 / 311, 6 / 311, 12 / 311]
    assert list(odds.chances.values()) == pytest.approx(chances)
    squares = (5 * 25**2 + 6 * 12**2 + 12 * 6**2 + 288) / 311
    assert odds.stdev == pytest.approx((squares - (19 / 311) ** 2) ** 0.5)
    assert side_bet_odds(Rules(decks=1), "perfect-pairs").chances["pair suited"] == 0


@pytest.mark.parametrize(
    "bet",
    [
        SideBet("a", "hand", {"Q-K against-blackjack": 50, "hearts": 4, "coloured 20": 2}),
        SideBet("b", "hand+up", {"straight coloured": 9, "21 against-blackjack": 7, "pair": 1}),
        SideBet("m", "hand+up", {"1-match 21": 9, "1-match": 4, "over-25 aces-low hearts": 2}),
        SideBet("c", "dealer", {"bust suited": 9, "against-blackjack": 3, "3-card coloured": 2}),
    ],
    ids=str,
)
def test_odds_equal_those_of_every_order_of_a_small_shoe_at_a_table(bet):
    shoe = parse_cards("AH KH QH QD KS 6H")
    rules, paid = Rules(decks=1, insurance=False, side_bets=[bet]), Counter()
    for order in permutations(shoe):
        (rng := StackedRandom()).stack(format_cards(order))
        (table := Table(rules, rng)).deal(1, side_bets={0: {bet.name: 1}})
        if table.legal_actions:
            table.act("stand")
        paid.update(e.line for e in table.events if isinstance(e, events.SideBetSettled))
    odds = side_bet_odds(rules, bet.name, removed=[card for card in DECK if card not in shoe])
    assert odds.chances == pytest.approx({line: paid[line] / 720 for line in bet.pays})
    assert all(odds.chances.values())


@pytest.mark.parametrize(("typed", "values"), [("Q", "Q"), ("T", "TJQK")])
def test_a_removed_card_without_a_suit_is_any_such_card(typed, values):
    rules = Rules(decks=2)
    each = [
        side_bet_odds(rules, "lucky-ladies", removed=f"QH {value}{suit}").expected_return
        for value in values
        for suit in "SSDDCCH" + "H" * (value != "Q")
    ]
    found = side_bet_odds(rules, "lucky-ladies", removed=f"QH {typed}").expected_return
    assert found == pytest.approx(sum(each) / len(each))


def test_a_side_bet_that_cannot_be_priced_is_refused():
    with pytest.raises(InvalidValueError, match="did you mean buster"):
        side_bet_odds(Rules(), "bustr")
    for name in ("buster", "21+3"):
        with pytest.raises(InvalidValueError, match="may run out"):
            side_bet_odds(Rules(decks=1), name, removed=DECK[3:])


@pytest.mark.parametrize(
    ("rules", "edge"),
    [
        (SPANISH, 0.0040),
        (Rules.preset("spanish-21", dealer_hits_soft=True), 0.0081),
        (FREE_BET, 0.0104),
    ],
    ids=str,
)
def test_the_games_have_about_the_edges_that_wizard_of_odds_gives(rules, edge):
    """Those of Spanish 21 are without its super bonus, which is worth 0.03%."""
    assert -solve(rules).expected_return == pytest.approx(edge, abs=0.0005)


def test_a_suited_blackjacks_bonus_is_worth_its_chance():
    """A quarter of blackjacks are suited. They gain half a bet unless the dealer has one too."""
    wins = Fraction(2 * 24 * 96, 312 * 311) * (1 - Fraction(2 * 23 * 95, 310 * 309))
    gain = solve(Rules(bonuses={"blackjack suited": 2})).expected_return
    assert gain - solve(Rules()).expected_return == pytest.approx(wins / 8, abs=1e-12)


def test_advice_knows_the_suits_that_are_held():
    """After two of the 24 sevens of which 6 are spades, 22 are left, and 4 of them spades."""
    rules = Rules(player_21_wins=True, dealer_peeks=False, bonuses={"7-7-7 spades": 11})
    spades, mixed = (advise(play(c, rules=rules).view()) for c in ("7S 5D 7S 9C", "7S 5D 7H 9C"))
    assert spades["hit"] - mixed["hit"] == pytest.approx(10 * 4 / 309)
    assert spades["split"] == mixed["split"]


def test_a_rescue_and_a_free_hand_are_valued_in_first_bets():
    assert advise(play("6S KD 5H 9C 2D", "double", rules=SPANISH).view())["surrender"] == -1
    values = advise(play("8S TD 8H 7C KS KH", "split", "stand", rules=FREE_BET).view())
    assert 0 < values["hit"] < values["stand"] < 1


@pytest.mark.parametrize("rules", [SPANISH, FREE_BET, Rules(side_bets=list(BUILT_IN))], ids=str)
def test_a_chart_reads_back_from_every_form_that_is_written(rules, tmp_path):
    printed = run("solve", "--rules", rules, "-o", "a.csv", "-o", "a.json", cwd=tmp_path).stdout
    (tmp_path / "a.txt").write_text(printed.partition("Wrote")[0], encoding="utf-8")
    for name in ("a.csv", "a.json", "a.txt"):
        assert Chart.read(tmp_path / name) == solve(rules).chart, name


def test_the_charts_have_the_well_known_plays():
    spanish, free = solve(SPANISH).chart, solve(FREE_BET).chart
    assert [spanish["doubled 16", up] for up in "78"] == ["S", "Rs"]
    assert [spanish["doubled 17", up] for up in "TA"] == ["S", "Rs"]
    assert (spanish["hard 17", "9"], spanish["hard 17 with 6 cards", "9"]) == ("S", "H")
    assert (free["hard 17", "7"], free["free hard 17", "7"], free["pair 4", "T"]) == ("S", "H", "P")
    assert spanish.action(play("6S KD 5H 9C 2D", "double", rules=SPANISH).view()) == "surrender"
    assert free.action(play("8S 7D 8H 7C KS 9H", "split", "stand", rules=FREE_BET).view()) == "hit"


def test_the_chart_never_gives_up_a_free_bet():
    rules = Rules.preset("spanish-21", free_split=True, free_double="10-11", insurance=False)
    view = play("8S AD 8H 7C KS 3H 5D", "split", "stand", "double", rules=rules).view()
    assert solve(rules).chart.action(view) == next(iter(advise(view))) == "stand"


def test_the_chart_has_rows_even_for_rare_hands_near_a_bonus():
    assert solve(SPANISH).chart["hard 14 with 7 cards", "6"] == "H"


def test_a_chart_without_the_further_rows_stands_after_a_double_and_plays_free_hands_as_its_own():
    chart = solve(Rules()).chart
    assert (chart["doubled 16", "T"], chart["free soft 18", "9"]) == ("S", "H")
    assert chart.action(play("6S KD 5H 9C 2D", "double", rules=SPANISH).view()) == "stand"


def test_a_doubled_hand_cannot_be_told_to_hit(tmp_path):
    (tmp_path / "a.csv").write_text(solve(Rules()).chart.to_csv() + "doubled 12" + ",H" * 10)
    with pytest.raises(InvalidValueError, match="a doubled hand has S or Rs"):
        Chart.read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "rules",
    [SPANISH, FREE_BET, Rules(bonuses={"blackjack hearts": 9, "6-7-8 coloured": 30})],
    ids=str,
)
def test_the_simulator_finds_the_charts_exact_return(rules):
    rules = Rules(**rules.as_dict() | {"penetration": 0})
    result = simulate(rules, 10_000_000, seed=1)
    assert result.mean == pytest.approx(solve(rules).chart_return(), abs=4 * result.standard_error)


def test_the_simulator_draws_the_suits_and_does_not_pay_their_average():
    """One blackjack in 16 is of hearts, and 4.53% of rounds win with a blackjack."""
    result = simulate(Rules(bonuses={"blackjack hearts": 100}), 2_000_000, seed=1)
    assert result.stdev**2 == pytest.approx(1.33 + 0.0453 / 16 * 100**2, rel=0.05)


@pytest.mark.parametrize(
    "line", ["A-K", "pair", "straight", "21 suited", "2-3-4 spades", "20 against-blackjack"]
)
def test_a_bonus_that_cannot_be_priced_is_refused_by_name(line):
    for analyse in (solve, simulate):
        with pytest.raises(InvalidValueError, match=f"cannot price the bonus '{line}'"):
            analyse(Rules(bonuses={line: 2}))


def test_odds_that_would_overflow_the_kernels_are_refused():
    odds = {"20": "2000:1009", "19": "2000:1013", "18": "2000:1019", "17": "2000:1021"}
    with pytest.raises(InvalidValueError, match="rounder odds"):
        solve(Rules(bonuses=odds))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (
            SPANISH,
            "the rule double_rescue, nor the lines '6-7-8 spades', .*: leave that out, or use",
        ),
        (FREE_BET, "the rule free_split"),
        (Rules(bonuses={"6-7-8": 2}), "the line '6-7-8' of the rule bonuses"),
        (Rules(bonuses={"7-7-7 suited": 2}), "the line '7-7-7 suited'"),
        (Rules(bonuses={"2-2-2-2": 2}), "the line '2-2-2-2'"),
    ],
)
def test_the_environments_refuse_by_name_what_an_observation_cannot_show(rules, cause):
    with pytest.raises(InvalidValueError, match=f"environments cannot represent {cause}"):
        evaluate(lambda observation, mask: 0, rules)


def test_bets_beyond_the_tables_limits_are_not_simulated():
    with pytest.raises(InvalidValueError, match="do not fit between the min_bet 10"):
        simulate(Rules(min_bet=10, max_bet=70), 10, counting=Counting(ramp={2: 8}))


def test_the_price_of_a_side_bet_says_which_bets_it_holds_for():
    def step(name, **rules):
        return side_bet_odds(Rules(**rules), name).bet_step

    assert step("royal-match") == step("21+3", whole_chips=True, max_bet=1) == 1
    assert step("royal-match", whole_chips=True, min_bet=3, max_bet=3) == 2  # It pays 5:2.
    with pytest.raises(InvalidValueError, match="multiples of 2, and the max_bet is 1"):
        step("royal-match", whole_chips=True, max_bet=1)
    game = "--rules=casino with whole_chips=yes, blackjack_payout=1, side_bets=royal-match"
    assert run("solve", game).stdout.count("for bets that are multiples of 2") == 1
    refused = run("solve", game, "--set=max_bet=1")
    assert (refused.stdout, "royal-match has no price" in refused.stderr) == ("", True)


def test_a_site_may_offer_a_side_bet_that_has_no_price(tmp_path):
    game = "--rules=casino with whole_chips=yes, max_bet=1, side_bets=royal-match"
    result = run("export", tmp_path / "site", game)
    assert (result.returncode, "royal-match has no price" in result.stderr) == (0, True)


def test_solve_lists_each_side_bet_and_warns_of_one_that_favours_the_player():
    result = run("solve", "--rules", "spanish-21", "--set", "side_bets=perfect-pairs, 21+3")
    assert "pair suited 25:1 1.742160% 1 in 57.4" in " ".join(result.stdout.split())  # 5 in 287.
    assert "perfect-pairs favours the player" in result.stderr
    assert "game favours" not in result.stderr
    assert "game favours the player" in run("solve", "--set", "free_double=any").stderr


def test_slips_in_a_rules_file_are_named(tmp_path):
    def said(text):
        (tmp_path / "a.toml").write_text(text)
        return run("rules", "a.toml", cwd=tmp_path).stderr

    assert "move max_bet above the first" in said('[bonuses]\n"7-7-7" = 3\nmax_bet = 5')
    assert "move decks above the first" in said('[[side_bets]]\nname = "a"\ndecks = 5')
    assert "[[side_bets]], with two brackets" in said('[side_bets]\nname = "a"')
    assert "take the place of spanish-21's" in said('preset = "spanish-21"\nbonuses = {20 = 2}')


@pytest.mark.parametrize(
    "free", [{"free_double": "9-11"}, {"free_double": "any", "free_split": True}]
)
def test_a_free_double_that_has_lost_to_an_exposed_dealer_is_rescued(free):
    rules = Rules(hole_card_up=True, double_rescue=True, **free)
    solution = solve(rules)
    for cards, action in (("6S TS 4H TH 5D", "surrender"), ("6S TS 4H 6H 5D", "stand")):
        assert solution.chart.action(play(cards, "double", rules=rules).view()) == action
    by_chart = solution.chart_return()
    assert by_chart == pytest.approx(solution.expected_return, abs=0.002)
    played = simulate(rules, 2_000_000, seed=1)
    assert abs(played.mean - by_chart) < 3.5 * played.standard_error
