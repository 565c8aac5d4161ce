"""Drills of the chart and of counting, and the progress that they leave."""

import json
import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings

from blackjack import Action, IllegalActionError, InvalidValueError, Rules, parse_cards
from blackjack.analysis import Counting
from blackjack.analysis.chart.cells import Cell
from blackjack.analysis.chart.strategy import cell_of, choose
from blackjack.analysis.counting.tags import NAMED_COUNTS
from blackjack.storage.formats import PROGRESS
from blackjack.ui.coach import drills
from blackjack.ui.coach.chart_panel import chart_panel
from blackjack.ui.coach.counts import Count, RunningCountDrill, TrueCountDrill, read_count
from blackjack.ui.coach.drills import Drill, mastered
from blackjack.ui.coach.progress import MAX_GAMES, CellRecord, GameProgress, Progress
from blackjack.ui.coach.review import costliest_habits
from blackjack.ui.hints import value_table_of
from tests.helpers import ROOT, any_rules

STORED = (ROOT / "tests/ui/coach/progress-v1.json").read_text()


def new_drill(topic="all", rules=None, game=None):
    return Drill(value_table_of(rules or Rules()), topic, random.Random(1), game or GameProgress())


def kept(game, rules=None):
    return Progress({rules or Rules(): game})


def right_play(drill):
    return choose(drill.value_table.chart, drill.value_table.rules, drill.decision)


def cells_dealt(drill, game, hands):
    """With the player's progress held as it is."""
    dealt = Counter()
    for _ in range(hands):
        dealt[cell_of(drill.value_table.chart, drill.decision)] += 1
        copied = {cell: CellRecord(**vars(record)) for cell, record in game.cells.items()}
        drill.answer(right_play(drill), kept(GameProgress(copied)))
    return dealt


@pytest.mark.parametrize(
    ("topic", "kinds"), [("hard", "h"), ("soft", "s"), ("pairs", "p"), ("all", "hsp")]
)
def test_a_drill_keeps_to_its_topic(topic, kinds):
    dealt = cells_dealt(new_drill(topic), GameProgress(), 80)
    assert {cell.row[0] for cell in dealt} == set(kinds)


@settings(max_examples=6)
@given(any_rules())
def test_any_rules_can_be_drilled(rules):
    drill, game = new_drill(rules=rules), GameProgress()
    for _ in range(60):
        assert len(drill.decision.legal) > 1
        assert max(Counter([*drill.decision.hand.cards, *drill.dealer]).values()) <= rules.decks
        drill.answer(drill.decision.legal[0], kept(game, rules))
    assert chart_panel(drill.value_table, game).sections


def test_missed_hands_come_more_often_and_costly_ones_most():
    cheap, costly, known, new = (Cell("hard 13", up) for up in (2, 3, 4, 5))
    records = CellRecord(1, 0, 0, 0.01), CellRecord(1, 0, 0, 0.6), CellRecord(3, 3, 3)
    game = GameProgress(dict(zip((cheap, costly, known), records, strict=True)))
    dealt = cells_dealt(new_drill("hard", game=game), game, 1500)
    assert dealt[costly] > 2 * dealt[cheap] > 10 * dealt[new] > 10 * dealt[known]


def test_a_hand_is_mastered_by_three_in_a_row_and_lost_by_one_mistake():
    drill, game = new_drill("soft"), GameProgress()
    for _ in range(500):
        drill.answer(right_play(drill), kept(game))
    assert mastered(drill.value_table, game, "soft") == "80 of 80 hands mastered"
    while right_play(drill) is not Action.STAND:
        drill.answer(right_play(drill), kept(game))
    drill.answer("hit", kept(game))
    assert not drill.remark.is_right
    assert mastered(drill.value_table, game, "soft") == "79 of 80 hands mastered"
    assert game.table.asked == 0


def test_an_illegal_answer_changes_nothing():
    drill, game = new_drill("hard"), GameProgress()
    decision = drill.decision
    with pytest.raises(IllegalActionError, match="legal: hit, stand"):
        drill.answer("split", kept(game))
    assert (drill.decision, game) == (decision, GameProgress())


@pytest.mark.parametrize(
    ("name", "total"),
    list(zip(NAMED_COUNTS, [2, -17, 2, 4, 5, 4, 2.5], strict=True)),
)
def test_the_running_count_of_each_named_count(name, total):
    drill, progress = (
        RunningCountDrill(Count(Counting.named(name), Rules(decks=6)), 6, random.Random()),
        Progress(),
    )
    drill.cards = parse_cards("2S 4D 5H 7C KS 8D AH 3C KD 6C")
    assert drill.answer(str(total), progress).is_right
    assert "Card by card" in drill.answer(str(total + 1), progress).why
    assert vars(progress.skills["running"]) == {"asked": 2, "right": 1}


@pytest.mark.parametrize(
    ("running", "discarded", "right", "wrong"),
    [
        (7, 3.5, ["2", "2.8"], ["3", "7", "1"]),
        (5, 3.5, ["2"], ["1"]),
        (-3, 2, ["-1", "-0.75"], ["0", "-2"]),
    ],
)
@pytest.mark.parametrize("deck_estimate", ["exact", "whole"])
def test_the_true_count_is_rounded_down(running, discarded, right, wrong, deck_estimate):
    drill = TrueCountDrill(
        Count(Counting(deck_estimate=deck_estimate), Rules(decks=6)), random.Random(1)
    )
    drill.running, drill.decks_discarded = running, discarded
    assert all(drill.answer(typed, Progress()).is_right for typed in right)
    assert not any(drill.answer(typed, Progress()).is_right for typed in wrong)


def test_the_true_count_drill_allows_for_the_tens_that_a_spanish_shoe_lacks():
    count = Count(Counting(), Rules(spanish_decks=True))
    drill = TrueCountDrill(count, random.Random(1))
    drill.running, drill.decks_discarded = 18, 3
    remark = drill.answer("2", Progress())
    assert remark.is_right
    assert remark.why.endswith("+18 less the tray's usual +12 is +6, which over 3 is +2.")
    assert "take off 4 for each deck seen" in count.tags()


def test_a_count_is_read_as_people_type_it():
    typed = ["+3", " -2 ", "\N{MINUS SIGN}1,5", "1½", "-.5"]
    assert list(map(read_count, typed)) == [3, -2, -1.5, 1.5, -0.5]
    for text in ["", "three", "nan", "1e3", "1,000", "--1", "1 2"]:
        with pytest.raises(InvalidValueError, match="a count is a number"):
            read_count(text)


def test_progress_of_version_1_opens_whole():
    progress = Progress.from_json(STORED)
    game = progress.games[Rules()]
    assert vars(game.cells["hard 15", 6]) == {"asked": 2, "right": 1, "streak": 1, "cost": 0.272}
    assert (game.table.rounds, game.table.net, progress.skills["true"].asked) == (2, 10, 4)
    assert Progress.from_json(progress.to_json()) == progress


def test_progress_of_version_2_opens_whole():
    text = (ROOT / "tests/ui/coach/progress-v2.json").read_text()
    game = Progress.from_json(text).games[Rules()]
    assert game.habits == {
        (("hard 15", 6), "hit", "stand"): (2, pytest.approx(0.43, abs=0.01)),
        (("insurance", 1), "insure", "decline"): (1, pytest.approx(0.04, abs=0.01)),
    }
    assert game.planned == {"insure 3": CellRecord(2, 1, 1)}
    costliest, insurance = costliest_habits(value_table_of(Rules()), game)
    assert costliest.text == "Hard 15 against a 6: stand, not hit."
    assert insurance.why.startswith("Insurance needs a ten")
    for good, bad in (('"hit"', '"fly"'), ("[2, 1, 1]", "[2, 3, 1]"), ('"stand", 2', '"stand", 0')):
        assert good in text
        with pytest.raises(InvalidValueError, match="damaged"):
            Progress.from_json(PROGRESS.write(json.loads(text.replace(good, bad))["progress"]))


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ('"hard 15"', '"hard 99"'),
        ("[6, 2, 1,", "[6, 2, 3,"),
        ("[6, 2, 1,", "[11, 2, 1,"),
        ("0.272", "NaN"),
        ("0.272", "-1"),
        ("0.272", '"1"'),
        ('"skills"', '"other"'),
        ('"rows": {', '"rows": {"soft 13": 5, '),
        ('"max_cards": 5', '"max_cards": 0'),
        ('"rules": {', '"rules": 5, "other": {'),
    ],
)
def test_damaged_progress_is_refused_even_with_a_good_checksum(good, bad):
    assert good in STORED
    forged = PROGRESS.write(json.loads(STORED.replace(good, bad))["progress"])
    with pytest.raises(InvalidValueError, match="damaged"):
        Progress.from_json(forged)


def test_the_most_progress_that_is_kept_still_opens():
    progress, rows = Progress(), value_table_of(Rules(charlie=5)).chart.rows
    for decks in range(1, MAX_GAMES + 1):
        cells = {
            Cell(r, up): CellRecord(999, 900, 99, 12.345678) for r in rows for up in range(1, 11)
        }
        progress.kept_for(Rules(decks=decks)).cells = cells
    assert Progress.from_json(progress.to_json()) == progress
    with pytest.raises(InvalidValueError, match="limit"):
        progress.kept_for(Rules.preset("umd"))


@pytest.fixture
def lessons():
    """Worked out anew, since they are cached."""
    drills._lessons.cache_clear()
    return lambda rules: drills._lessons(value_table_of(rules))


def test_a_cell_is_drilled_with_the_hands_that_a_player_looks_up_there(lessons):
    casino = lessons(Rules())
    assert casino["hard 7", 2].shortest == [(5, 2), (4, 3)]
    assert casino["hard 7", 2].longer == [(3, 2, 2)]
    assert casino["soft 15", 2].shortest == [(4, 1)]
    assert casino["soft 15", 2].longer == [(3, 1, 1), (2, 2, 1)]
    assert (casino["pair 8", 2].shortest, casino["pair 8", 2].longer) == ([(8, 8)], [])
    assert (10, 1, 1) not in casino["hard 12", 2].longer  # It stood as a blackjack.
    assert ("hard 21", 2) not in casino
    assert (10, 2, 2, 2) in lessons(Rules(charlie=5))["hard 16 with 4 cards", 2].shortest


def test_a_cells_weight_is_as_the_manual_says(lessons):
    casino = lessons(Rules())
    assert casino["hard 16", 10].importance == pytest.approx(1, abs=0.05)  # A close call.
    assert casino["pair T", 2].importance == pytest.approx(3 / 5, abs=0.05)
    assert casino["hard 19", 7].importance == pytest.approx(3 / 5)
    assert drills.weight(2, CellRecord()) == 2
    missed = [CellRecord(3, 2, streak, cost) for streak, cost in ((0, 0), (0, 7), (1, 0), (2, 0))]
    assert [drills.weight(2, each) for each in missed] == pytest.approx([40, 200, 10, 40 / 9])
    mastered = [CellRecord(3 + mistakes, 3, streak=3) for mistakes in (0, 2, 9)]
    assert [drills.weight(2, each) for each in mastered] == pytest.approx([0.2, 0.6, 1.2])


def test_a_drill_keeps_the_score_and_never_deals_a_cell_twice_running():
    game = GameProgress()
    drill = Drill(value_table_of(Rules()), "soft", random.Random(1), game)
    cells, sizes = [], set()
    for _ in range(200):
        cells.append(cell_of(drill.value_table.chart, drill.decision))
        sizes.add(len(drill.decision.points))
        drill.answer(play := right_play(drill), kept(game))
        assert drill.remark.text.startswith(cells[-1].row.capitalize())
        assert drill.remark.text.endswith(f": {play}.")
    assert all(first != second for first, second in pairwise(cells))
    assert (sizes, vars(drill.score)) == ({2, 3}, {"asked": 200, "right": 200})
    assert all(record.streak == record.asked for record in game.cells.values())


class FirstCards(random.Random):
    """Takes the cards in loading order: the spades from ace to king, and so on."""

    def sample(self, cards, count):
        return cards[:count]


def test_the_running_count_drill_explains_and_scores_its_own_cards():
    drill, progress = (
        RunningCountDrill(Count(Counting.named("ko"), Rules()), 3, FirstCards()),
        Progress(),
    )
    assert drill.task == "Count 3 cards, from -20."
    assert drill.answer("-19", progress).why == ""
    assert vars(progress.skills["running"]) == {"asked": 1, "right": 1}
    assert drill.answer("1", progress).why == "Card by card: A (-21), 2 (-20), 3 (-19)."


@pytest.mark.parametrize(("decks", "trays"), [(1, {0.25, 0.5, 0.75}), (3, {0.5, 1, 1.5, 2, 2.5})])
def test_the_true_count_drill_counts_the_cards_in_its_tray(decks, trays):
    count = Count(Counting(tags={"5": 1}, starting_count=0), Rules(decks=decks))
    dealt = [TrueCountDrill(count, FirstCards(seed)) for seed in range(40)]
    assert {(each.decks_discarded, each.running) for each in dealt} == {(n, 4 * n) for n in trays}
    drill = next(each for each in dealt if each.decks_discarded == 0.5)
    shown = "+4" if decks == 1 else "+0.8"
    assert drill.answer("9", Progress()).why.endswith(f"+2 over {decks - 0.5:g} is {shown}.")
