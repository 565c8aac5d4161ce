"""Published figures are from Eric Farmer's Blackjack 7.6. The rest come from playing `Table`."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import isfinite
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack import (
    Action,
    CardValue,
    IllegalActionError,
    InvalidValueError,
    Rules,
    Table,
    parse_cards,
)
from blackjack.analysis import Chart, advise, effects_of_removal, solve
from blackjack.analysis.card_points import PATTERNS, POINTS, every_shown, full_shoe, in_pattern
from blackjack.analysis.graph.hand_graph import LATER_HAND, hand_graph
from blackjack.analysis.graph.strategy_table import tabulate_chart
from blackjack.analysis.solver.hand_values import TWO_CARDS, hand_values
from blackjack.analysis.solver.shoe_values import Holding
from blackjack.analysis.solver.splits import Split
from blackjack.cards import DECK
from blackjack.testing import StackedRandom
from tests.helpers import BET_SIZES, BONUSES_WITHOUT_SUITS, any_rules, play

solved = cache(solve)
HIT_OR_STAND = (Action.HIT, Action.STAND)
EARLY_SURRENDER = {"dealer_peeks": False, "surrender": True}
ONE_DECK_H17 = Rules(decks=1, dealer_hits_soft=True)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, -0.004028702361),
        ({"decks": 1}, 0.001819343061),
        ({"decks": 1, "max_hands": 1}, -0.003334915963),
        ({"max_hands": 3}, -0.004104865365),
        ({"dealer_hits_soft": True}, -0.006153891229),
        ({"double_any_cards": True}, -0.001739998954),
        (EARLY_SURRENDER | {"decks": 8, "original_bets_only": True}, 0.001980708314),
        (EARLY_SURRENDER | {"max_hands": 1, "surrender_against_ace": False}, -0.008006730145),
        ({"resplit_aces": True, "surrender": True}, -0.002614013512),
        (
            {"decks": 2, "dealer_hits_soft": True, "double": "9-11", "double_after_split": False},
            -0.006390047763,
        ),
    ],
)
def test_the_return_equals_the_published_one(changes, expected):
    assert solve(Rules(**changes)).expected_return == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("rules", "hand", "up", "expected"),
    [
        (Rules(), "A A", "A", [0.127143795655, -0.022205703673, -0.620238515660, -0.666458248783]),
        (Rules(), "2h, as", "5", [0.139852279001, 0.137332618466, -0.159409447170]),
        (
            ONE_DECK_H17,
            "K 10",
            "8",
            [0.783250887195, 0.011765187565, -0.842727419697, -1.685454839393],
        ),
    ],
)
def test_action_values_equal_the_published_ones(rules, hand, up, expected):
    values = solved(rules).action_values(hand, up=up)
    assert list(values.values()) == pytest.approx(expected, abs=1e-10)


def test_the_chart_is_the_well_known_one():
    chart = solved(Rules(surrender=True)).chart
    known = {
        "hard 9": "H D D D D H H H H H",
        "hard 12": "H H S S S H H H H H",
        "hard 16": "S S S S S H H Rh Rh Rh",
        "soft 18": "S Ds Ds Ds Ds S S H H H",
        "pair 9": "P P P P P S P P S S",
    }
    assert {row: " ".join(chart[row, up] for up in "23456789TA") for row in known} == known
    assert solved(Rules(surrender=True, dealer_hits_soft=True)).chart["88", "A"] == "Rp"


NO_PEEK = {"dealer_peeks": False, "original_bets_only": True}


def suited(values):
    copies = Counter()
    for value in values:
        copies[value] += 1
        yield value + "SDHC"[copies[value] % 4]


def all_but(values, rules):
    """The cards that must have been seen for only these to be left in the shoe."""
    rest = Counter(card.value.symbol for card in DECK * rules.decks) - Counter(values)
    return " ".join(rest.elements())


def replay(rules, hand, up, draws, actions=()):
    """`draws` begins with the hole card."""
    rng = StackedRandom()
    rng.stack(" ".join(suited(hand[0] + up + hand[1] + "".join(draws))))
    table = Table(rules, rng, 1000)
    table.deal(1)
    for action in actions:
        table.act(action)
    return table


def exhaustive_values(rules, hand, up, orders, actions=()):
    """The total won by each action over these orders, for a player who knows only the view."""
    totals = {}
    for action in replay(rules, hand, up, orders[0], actions).legal_actions:
        if action != "split":
            totals[action], alike = 0, defaultdict(list)
            for order in orders:
                view = replay(rules, hand, up, order, (*actions, action)).view()
                if view.turn is None:
                    totals[action] += view.seats[0].net
                else:
                    # Not by suit: `suited` numbers equal cards in order, which hints at the hole.
                    alike[view.seats[0].hands[0].cards[-1].value].append(order)
            for group in alike.values():
                totals[action] += max(
                    exhaustive_values(rules, hand, up, group, (*actions, action)).values()
                )
    return totals


def expectation(rules, hand, up, shoe, play, draws=""):
    """The chance of getting past the peek, and the same weighted by the winnings."""
    table = replay(rules, hand, up, draws)
    if draws and not table.legal_actions:
        return 0, 0
    while table.legal_actions and table._round.shoe.dealt <= 3 + len(draws):
        table.act(play(table.view()))
    if table._round.shoe.dealt <= 3 + len(draws):
        return 1, table.view().seats[0].net
    left = Counter(shoe) - Counter(draws)
    assert left, "the test's shoe is too small"
    branches = [
        (Fraction(n, left.total()), expectation(rules, hand, up, shoe, play, draws + card))
        for card, n in left.items()
    ]
    return tuple(sum(chance * result[part] for chance, result in branches) for part in (0, 1))


@pytest.mark.parametrize(
    ("pair", "up", "shoe", "changes"),
    [
        ("8", "T", "888TTTTTTTTA3", {}),
        ("8", "T", "88TTTTTTTTAA3", {**NO_PEEK, "double_rescue": True}),
        ("9", "7", "99TTTTTTTTT82", {"max_hands": 3, "double_rescue": True}),
        ("A", "6", "AATTTTTTTT55", {"hit_split_aces": True, "max_hands": 2}),
    ],
)
def test_a_free_split_by_a_chart_equals_exhaustive_play(pair, up, shoe, changes):
    rules = for_small_shoes(Rules.preset("free-bet", decks=3, **changes))
    chart, points = solved(rules).chart, "A23456789T".index
    counts = [(2 * pair + up + shoe).count(value) for value in "A23456789T"]
    strategy, start = tabulate_chart(hand_graph(rules), chart), (points(pair) + 1,) * 2
    [values] = hand_values(rules, [(points(up) + 1,)], counts, [start], strategy)
    _, winnings = expectation(rules, 2 * pair, up, shoe, chart.action)
    assert values.split_values([Split(start[0])]) == pytest.approx([float(winnings)])


def for_small_shoes(rules):
    return Rules(**rules.as_dict() | {"deal_order": "casino", "insurance": False})


@given(
    any_rules((2,), (*BET_SIZES, "spanish_decks"), bonuses=BONUSES_WITHOUT_SUITS),
    st.sampled_from(["T2", "A5", "65", "97", "T6"]),
    st.sampled_from("A26T"),
    st.sampled_from("3679"),
    st.sampled_from(["TTTA55", "TT9942", "TTT7AA"]),
)
@settings(max_examples=30)
def test_unsplit_values_equal_exhaustive_play(rules, hand, up, second, shoe):
    rules, second = for_small_shoes(rules), second * rules.hole_card_up
    every_order = [(*second, *order) for order in sorted(set(permutations(shoe)))]
    orders = [each for each in every_order if replay(rules, hand, up, each).legal_actions]
    totals = exhaustive_values(rules, hand, up, orders)
    seen = all_but(hand + up + second + shoe, rules)
    values = solved(rules).action_values(" ".join(hand), up + second, seen)
    assert values == pytest.approx({a: float(total / len(orders)) for a, total in totals.items()})


@pytest.mark.parametrize(
    ("pair", "up", "shoe", "changes"),
    [
        ("8", "T", "8888TTTTTTTA3", {}),
        ("8", "T", "888TTTTTTA3", {"dealer_peeks": False, "max_hands": 3, "surrender": True}),
        ("A", "9", "AAATTTTTTT99", {"resplit_aces": True}),
        ("A", "6", "AATTTTTTT55", {"resplit_aces": True, "hit_split_aces": True, "max_hands": 3}),
        ("T", "6", "TTTTTT9999AA", {"dealer_peeks": False, "blackjack_payout": None}),
        ("8", "T", "88TTTTTTTAA3", {"dealer_peeks": False, "original_bets_only": True}),
        ("2", "6", "2TTTTTTTT993", {"charlie": 3, "dealer_22_pushes": True, "max_hands": 3}),
        ("3", "6", "TTTTTTTTT255", {"double_any_cards": True, "max_hands": 2}),
        ("3", "6", "TTTTTTTTT255", {"double_any_cards": True, "double_after_split": False}),
        ("8", "T", "88TTTTTTTAA3", {**NO_PEEK, "player_21_wins": True, "free_double": "9-11"}),
        ("3", "6", "3TTTTTTTT255", {"bonuses": {"3-5-5": 3, "18": 2}, "max_hands": 3}),
        ("4", "5", "44TTTTTTT77", {"max_cards": 3, "double": "9-11", "dealer_stands_on": 16}),
    ],
)
def test_split_values_equal_exhaustive_play(pair, up, shoe, changes):
    rules = for_small_shoes(Rules(decks=3, **changes))
    seen = all_but(2 * pair + up + shoe, rules)

    @cache
    def unsplit_ranking(values):
        # The unsplit hand draws from a shoe that still has the other card of the pair.
        return [*solved(rules).action_values(" ".join(values), up, seen), "stand"]

    def play(view):
        held = sorted(card.value.symbol for card in view.seats[0].hands[view.turn[1]].cards)
        wishes = ["split"] if "split" in view.legal_actions else unsplit_ranking("".join(held))
        return next(wish for wish in wishes if wish in view.legal_actions)

    chance, winnings = expectation(rules, 2 * pair, up, shoe, play)
    value = solved(rules).action_values(f"{pair} {pair}", up, seen)["split"]
    assert value == pytest.approx(float(winnings / chance))


@pytest.mark.parametrize(
    ("pair", "shown", "shoe", "changes"),
    [
        ("8", "88", "88TTTTTTTA3", {"max_hands": 4}),
        ("9", "T8", "9TTTTTTTA2", {}),
        ("8", "AT", "8TTTTTT33", {**NO_PEEK, "player_21_wins": True}),
        ("2", "A5", "2TTTTTTTT99", {"free_split": True, "dealer_hits_soft": True}),
    ],
)
def test_a_split_against_two_cards_equals_exhaustive_play(pair, shown, shoe, changes):
    rules, points = Rules.preset("double-exposure", **changes), "_A23456789T".index
    chart, counts = solved(rules).chart, [(2 * pair + shown + shoe).count(n) for n in "A23456789T"]
    chart = Chart(
        {(r, c): "P" if "pair" in r else chart[r, c] for r in chart.rows for c in chart.columns}
    )
    strategy, dealer = tabulate_chart(hand_graph(rules), chart), tuple(sorted(map(points, shown)))
    [values] = hand_values(rules, [dealer], counts, [(points(pair),) * 2], strategy)
    _, winnings = expectation(rules, 2 * pair, shown[0], shown[1] + shoe, chart.action, shown[1])
    assert values.split_values([Split(points(pair))]) == pytest.approx([float(winnings)])


def test_a_free_hand_is_played_as_is_best_for_a_free_hand():
    """It has no stake to save, so a push is no better for it than a loss."""
    rules, shoe = for_small_shoes(Rules.preset("free-bet", decks=3, max_hands=2)), "TTTTTTT8883"
    counts = [("88T" + shoe).count(value) for value in "A23456789T"]
    starts, free = [(8, points) for points in POINTS], Holding(8, LATER_HAND, is_free=True)
    [own] = hand_values(rules, [(10,)], counts, starts)
    [houses] = hand_values(rules, [(10,)], counts, starts, holding=free)

    def best(values, points, legal):
        by_action = values.action_values(points, legal)
        return max(sorted(legal, key="stand".__ne__), key=by_action.get)

    def play(view):
        if "split" in view.legal_actions:
            return "split"
        points = [card.value.points for card in view.hand.cards]
        return best(own if view.hand.stake else houses, points, view.legal_actions)

    assert any(best(own, each, HIT_OR_STAND) != best(houses, each, HIT_OR_STAND) for each in starts)
    _, winnings = expectation(rules, "88", "T", shoe, play)
    assert own.split_values([Split(8)]) == pytest.approx([float(winnings)])


@pytest.mark.parametrize("changes", [{}, {"player_21_wins": False, "auto_stand": False}])
def test_a_hit_by_suits_equals_a_whole_solve_with_those_suits_held(changes):
    rules = Rules.preset("spanish-21", decks=2, **changes)
    [any_suits] = hand_values(rules, [(1,)], full_shoe(rules), [(6, 7)])
    expected = []
    for pattern in PATTERNS:
        held = tuple(in_pattern([CardValue.SIX, CardValue.SEVEN], pattern))
        [known] = hand_values(rules, [(1,)], full_shoe(rules), [(6, 7)], held=held)
        expected += known.action_values((6, 7), [Action.HIT]).values()
    assert any_suits.hits_by_suits((6, 7)) == pytest.approx(expected, abs=1e-12)
    assert max(expected) > min(expected) + 0.01


def test_actions_that_tie_have_the_very_same_value():
    """Rounding differs between machines, and a play that turned on it would change a split."""
    rules = Rules(decks=1, dealer_stands_on=21, max_cards=7)
    gaps = [
        abs(hit - stand)
        for solved in hand_values(rules, every_shown(rules), full_shoe(rules), TWO_CARDS)
        for hit, stand, _ in solved.values.tolist()
        if isfinite(hit)
    ]
    assert 0 in gaps
    assert not [gap for gap in gaps if 0 < gap < 1e-14]


def test_standing_is_exact_if_the_last_cards_are_enough_for_the_dealer():
    rules = Rules(decks=1, dealer_peeks=False)
    values = solved(rules).action_values("T5", "7", all_but("T57" + "267", rules))
    assert values["stand"] == pytest.approx(1 / 3)  # The dealer busts in four orders of six.


def test_advice_values_a_double_for_what_the_seat_can_stake():
    rich, short = (play("6S TD 5H 9C", chips=n, double_for_less=True).view() for n in (20, 11))
    assert advise(short)["double"] == pytest.approx(advise(rich)["double"] * 11 / 20)
    assert [next(iter(advise(view))) for view in (rich, short)] == ["double", "hit"]
    assert solve(rich.rules).expected_return == solved(Rules()).expected_return


def test_advice_uses_the_cards_that_other_seats_show():
    view = play("TS 5S TD 6H 5H 9C", decks=1, chips=[50, 50], bets=[5, 5]).view()
    assert advise(view) == solved(Rules(decks=1)).action_values("T 6", "T", seen="5 5")


@pytest.mark.parametrize("name", ["casino", "spanish-21", "free-bet"])
@pytest.mark.parametrize("hand", ["8S AD 8H", "AS AD AH", "2S AD 2H", "KS AD 6H"])
def test_declining_is_worth_the_peek_and_then_the_best_play(name, hand):
    table = play(f"{hand} 5C", rules=Rules.preset(name))
    unseen, declined = table.view().unseen, advise(table.view())["decline"]
    peeked = sum(n for value, n in unseen.items() if value.points == 10) / sum(unseen.values())
    table.act("decline")
    assert declined == pytest.approx(max(advise(table.view()).values()) * (1 - peeked) - peeked)


def test_insuring_a_blackjack_is_worth_exactly_even_money():
    values = advise(play("AS AD KH 9C").view())
    assert values == pytest.approx({"decline": 1.5 * (1 - 95 / 309), "insure": 1})


def test_a_split_ace_and_ten_are_valued_as_a_plain_21():
    view = play("AS 6D AH TC KS", "split", hit_split_aces=True, auto_stand=False).view()
    assert set(advise(view)) == {"hit", "stand", "double"}
    assert advise(view)["stand"] == pytest.approx(
        solve(Rules(dealer_peeks=False, blackjack_payout=None)).action_values("A K", "6", "A")[
            "stand"
        ]
    )


@given(any_rules((1,), BET_SIZES), st.integers())
@settings(max_examples=15)
def test_there_is_advice_down_to_the_last_card(rules, seed):
    table = Table(Rules(**rules.as_dict() | {"penetration": 1}), Random(seed), [999, 999])
    for _ in range(20):
        table.deal(2, 2)
        while legal := table.legal_actions:
            values = advise(table.view())
            assert set(values) == set(legal)
            assert all(isfinite(value) and abs(value) <= 8 for value in values.values())
            table.act("split" if "split" in legal else next(iter(values)))


@pytest.mark.parametrize(
    ("hand", "up", "seen", "cause"),
    [
        ("T", "6", "", "at least two cards"),
        ("T 6 9", "6", "", "bust with 25"),
        ("T 1", "6", "", "'1' is not a card"),
        ("T 6", "6 7", "", "one card"),
        ("A A A", "A", "A", "5 A cards"),
        ("K K", "K", "K K", "5 K cards"),
        ("AS 5", "AS", "", "2 AS cards"),
        ("2 2 2 2 3 3", "6", "", "at most 5 cards"),
    ],
)
def test_an_impossible_hand_names_the_cause(hand, up, seen, cause):
    with pytest.raises(InvalidValueError, match=cause):
        solved(Rules.preset("unc")).action_values(hand, up, seen)


def test_cards_serve_as_well_as_text():
    *hand, up = parse_cards("AS KD 6H")
    assert solved(Rules()).action_values(hand, up) == pytest.approx({"stand": 1.5})


def test_advice_needs_a_view_with_a_hand_in_turn():
    with pytest.raises(IllegalActionError, match="deal first"):
        advise(Table().view())
    with pytest.raises(InvalidValueError, match="view"):
        advise(Table())


def test_only_the_first_hand_of_a_split_can_lose_its_bet_to_a_blackjack():
    table = play("TS TD TH 5C KS KD", "split", dealer_peeks=False, original_bets_only=True)
    first = advise(table.view())["stand"]
    table.act("stand")
    # Nearly the same shoe, but an ace in the hole now costs nothing.
    assert advise(table.view())["stand"] - first == pytest.approx(24 / 307, abs=0.003)


def test_a_pair_of_aces_that_cannot_be_split_again_is_doubled_against_a_six():
    rules = Rules(hit_split_aces=True)
    view = play("AS 6D AH TC AD", "split", rules=rules).view()
    assert solved(rules).chart.action(view) == next(iter(advise(view))) == "double"


def test_a_chart_says_where_the_number_of_cards_changes_the_play():
    solution = solved(Rules(charlie=5))
    chart = solution.chart
    assert (chart["hard 13", "6"], chart["hard 13 with 4 cards", "6"]) == ("S", "H")
    assert chart["soft 20 with 4 cards", "7"] == "H"  # The fifth card cannot bust, and wins.
    assert 0 < solution.expected_return - solution.chart_return() < 5e-5
    assert solution.chart_return(solved(Rules()).chart) < solution.chart_return() - 0.003
    assert solved(Rules(max_cards=5)).chart.largest_size == 2


@given(any_rules())
@settings(max_examples=20)
def test_without_splits_the_chart_is_a_little_worse_than_best_play(rules):
    """A chart never rescues a free double, which costs much where a loss can be seen coming."""
    may_rescue = rules.double_rescue and not (rules.hole_card_up and rules.free_double != "never")
    solution = solve(Rules(**rules.as_dict() | {"max_hands": 1, "double_rescue": may_rescue}))
    assert -1e-12 < solution.expected_return - solution.chart_return() < 0.002


def test_removing_cards_gives_the_published_returns():
    rules = Rules(decks=1, dealer_hits_soft=True, insurance=False)
    solution = solve(rules, removed="5 5 6 4 2 3 T")
    assert solution.expected_return == pytest.approx(0.032261307250, abs=1e-10)
    assert 0 < solution.expected_return - solution.chart_return() < 0.001
    assert solution.action_values("T 6", "T") == solved(rules).action_values("T6", "T", "556423T")
    effects = effects_of_removal(Rules(insurance=False))
    assert list(effects) == list("A23456789T")
    assert effects["5"] == pytest.approx(0.004028702361 - 0.002765303243, abs=1e-10)


def test_insurance_is_taken_where_the_removed_cards_make_it_pay():
    removed = "2222 3333 4444"  # That leaves 40 cards, 16 of them tens.
    gain = solve(Rules(decks=1), removed=removed).expected_return
    gain -= solve(Rules(decks=1, insurance=False), removed=removed).expected_return
    # With any two cards, over a third of the rest are tens: so it is the plain side bet.
    assert gain == pytest.approx(4 / 40 * (3 * 16 / 39 - 1) / 2)


def test_hands_that_the_shoe_cannot_deal_keep_the_full_shoes_plays():
    solution = solve(Rules(decks=1), removed="A A A A")
    assert 0 < solution.expected_return - solution.chart_return() < 0.001
    chart = solution.chart
    assert (chart["pair A", "6"], chart["soft 17", "5"], chart["hard 12", "A"]) == ("P", "D", "H")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: solve(Rules(decks=1), removed="5 5 5 5 5"), "5 5 cards"),
        (lambda: solve(Rules(decks=1), removed="5 X"), "'X' is not a card"),
        (lambda: solve(Rules(decks=1), removed="TJQK98 " * 4), "too many cards are removed"),
        (lambda: solve("casino"), "Rules.preset"),
        (lambda: effects_of_removal("casino"), "Rules.preset"),
        (lambda: solved(Rules()).chart_return("chart.csv"), "Chart.read"),
        (lambda: solved(Rules()).chart_return({}), "Chart"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(InvalidValueError, match=cause):
        call()
