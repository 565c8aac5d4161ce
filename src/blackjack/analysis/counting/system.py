"""A card counter's system as data, and the running and true counts that it gives at a shoe."""

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, get_args

from blackjack.analysis.card_points import full_shoe, unseen_in
from blackjack.analysis.chart.cells import (
    SIZED_ROWS,
    Cell,
    column_for,
    pair_row,
    sized_row,
    total_row,
)
from blackjack.analysis.chart.strategy import Chart, choose, row_by_total
from blackjack.analysis.counting.index_plays import INSURANCE, Index, Play, read_play
from blackjack.analysis.counting.tags import (
    HI_LO,
    checked_tags,
    half_points,
    imbalance,
    in_halves,
    number_within,
)
from blackjack.analysis.decision import Decision
from blackjack.analysis.supported_rules import refuse_index_plays
from blackjack.cards import Card
from blackjack.core.seat import MAX_SEATS
from blackjack.core.shoe import deck_size, shoe_size
from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError, quoted, unknown, whole_number
from blackjack.events import Action
from blackjack.plumbing.frozen import FrozenDict
from blackjack.rules import Rules

COUNT_LIMIT = 50
"""Counts beyond this, either way, are treated as this."""
COUNTS = range(-COUNT_LIMIT, COUNT_LIMIT + 1)


MAX_BET = 1_000_000
USUAL_LEAVE_COST = 6
_MAX_STARTING_COUNT = _MAX_LEAVE_COST = 100_000
_CASINO = Rules()

DeckEstimate = Literal["exact", "half", "whole"]


class ShoeCount:
    """One way of counting, at a shoe of given rules. It is kept in half points, so it is exact."""

    def __init__(self, counting: "Counting", rules: Rules) -> None:
        self.counting, self.rules = counting, rules
        if counting.indexes:
            refuse_index_plays(rules, "index plays")
        self.half_tags = in_halves(counting.tags)
        self.deck_size = deck_size(rules)
        self.starting_halves = int(2 * _starting_count(counting, rules))
        """The running count after a shuffle."""
        is_as_given = counting.running_count or counting.starting_count is not None
        self.drift = 0 if is_as_given else imbalance(counting.tags, rules)
        """What each deck that is seen adds on average, and the true count leaves out."""
        self._size = shoe_size(rules)
        self.first_count = self.count(self.starting_halves, self._size)
        leave_below = counting.leave_below
        if counting.enter_at is None and leave_below is not None and self.first_count < leave_below:
            raise InvalidValueError(
                f"a fresh shoe's count is {self.first_count}, so with leave_below at {leave_below} "
                "no round would be played: lower it, or give enter_at"
            )

    def tag(self, card: Card) -> float:
        return self.half_tags[card.value.points - 1] / 2

    def running_halves(self, view: TableView) -> int:
        seen = map(operator.sub, full_shoe(self.rules), unseen_in(view))
        return self.starting_halves + sum(map(operator.mul, seen, self.half_tags))

    def at(self, view: TableView) -> int:
        """The count by which to bet and play at this table."""
        return self.count(self.running_halves(view), sum(view.unseen.values()))

    def count(self, running_halves: int, unseen_cards: int) -> int:
        """The true count rounded down or, for a count such as KO, the running count."""
        count = math.floor(self.unrounded(running_halves, unseen_cards))
        return max(-COUNT_LIMIT, min(count, COUNT_LIMIT))

    def unrounded(self, running_halves: int, unseen_cards: int) -> Fraction:
        surplus = Fraction(running_halves, 2) - self.expected(unseen_cards)
        return surplus / self.decks_left(unseen_cards)

    def expected(self, unseen_cards: int) -> Fraction:
        """The running count at which the unseen cards are as good as a fresh shoe."""
        return Fraction(int(2 * self.drift) * (self._size - unseen_cards), 2 * self.deck_size)

    def decks_left(self, unseen_cards: int) -> Fraction:
        """As the counter takes them. Halfway between two estimates, it is the more."""
        if self.counting.running_count:
            return Fraction(1)
        steps = {"exact": 1, "half": self.deck_size // 2, "whole": self.deck_size}
        step = steps[self.counting.deck_estimate]
        return Fraction(max(1, (unseen_cards + step // 2) // step) * step, self.deck_size)


def _starting_count(counting: "Counting", rules: Rules) -> float:
    if counting.starting_count is not None:
        return counting.starting_count
    return imbalance(counting.tags, rules) * (1 - rules.decks) if counting.running_count else 0


@dataclass(frozen=True, kw_only=True)
class Counting:
    """How to count, bet and deviate from the chart.

    "The count" is the true count: the running count, less what so many cards of this game's shoe
    add on average, per deck of unseen cards, and rounded down. With `running_count` it is the
    running count itself, rounded down.
    """

    tags: Mapping[str, float] = field(default_factory=lambda: HI_LO)
    """What each card adds to the running count, in whole or half points. Other cards add 0."""
    ramp: Mapping[int, float] = field(default_factory=dict)
    """The bet, in base bets, from each count upwards. Below the lowest it is 1."""
    sit_out_below: int | None = None
    """Below this count the round is watched and counted, with nothing bet."""
    indexes: Mapping[str, int] = field(default_factory=dict)
    """Plays such as `"stand 16 v T"`, each with the count at or above which it is made.

    One such as `"split 88 v T below"` is made below its count instead.
    """
    running_count: bool = False
    """Bet and play by the running count, as unbalanced systems such as KO do."""
    starting_count: float | None = None
    """The running count after a shuffle. If it is given, nothing is taken off the running count.

    By default it is 0, but with `running_count` it is minus the sum of the tags of every deck but
    one, which for KO is the usual 4 - 4 * decks.
    """
    deck_estimate: DeckEstimate = "exact"
    """The unseen cards are known exactly, or to the nearest "half" or "whole" deck."""
    enter_at: int | None = None
    """Watch each shoe, with nothing bet, until the count first reaches this."""
    leave_below: int | None = None
    """Leave for a fresh shoe as soon as the count before a round is below this."""
    leave_cost: float = USUAL_LEAVE_COST
    """Each leaving counts as this many rounds sat out."""
    spots: Mapping[int, int] = field(default_factory=dict)
    """The hands played from each count upwards, each with the bet. Below the lowest it is 1."""

    def __post_init__(self) -> None:
        for name in ("tags", "ramp", "indexes", "spots"):
            if not isinstance(given := getattr(self, name), Mapping):
                raise InvalidValueError(f"{name} must be a dict, not {quoted(given)}")
            object.__setattr__(self, name, FrozenDict(given))
        CardCounter(self)

    @classmethod
    def named(cls, name: str, /, **fields: Any) -> "Counting":
        """A published count, such as "hi-lo" or "zen". "ko" is kept as a running count."""
        if not isinstance(name, str):
            raise InvalidValueError(f"a count's name is text such as 'hi-lo', not {quoted(name)}")
        return counting_by(name, _CASINO, cls, **fields)

    def count(self, view: TableView) -> int:
        """The count at this table. Between rounds, a shuffle that is due counts as done."""
        if not isinstance(view, TableView):
            raise InvalidValueError(f"expected a table's view(), not {quoted(view)}")
        return _shoe_count(self, view.rules).at(view)

    def bet(self, view: TableView, *, entered: bool = True) -> float:
        """In base bets, for each spot. It is 0 when sitting out or leaving.

        `entered` says whether the count has reached `enter_at` earlier in this shoe.
        """
        if self.leaves(view, entered=entered) or self._only_watches(view, entered):
            return 0
        bet = counter_of(self).bet(self.count(view))
        return int(bet) if bet.is_integer() else bet  # A table takes no float.

    def spots_at(self, view: TableView) -> int:
        """How many hands to play."""
        return counter_of(self).spots(self.count(view))

    def leaves(self, view: TableView, *, entered: bool = True) -> bool:
        """Whether to go to a fresh shoe instead of playing the next round."""
        is_low = self.leave_below is not None and self.count(view) < self.leave_below
        return is_low and not self._only_watches(view, entered)

    def action(self, view: TableView, chart: Chart) -> Action:
        """For the hand in turn: the chart's play, or the index's."""
        if not isinstance(chart, Chart):
            raise InvalidValueError(f"expected a Chart, as from solve(rules), not {quoted(chart)}")
        decision = Decision.at(view)
        return counter_of(self).choose(chart, view.rules, decision, self.count(view))

    def _only_watches(self, view: TableView, entered: bool) -> bool:
        is_early = self.enter_at is not None and self.count(view) < self.enter_at
        return is_early and (not entered or view.shuffle_due)


def counting_by(
    count: object, rules: Rules, cls: type[Counting] = Counting, /, **fields: Any
) -> Counting:
    """From a count's name or tags.

    Tags that add up to 0 over neither this game's deck nor the usual one are a running count.
    """
    tags = checked_tags(count)
    fields.setdefault("running_count", all(imbalance(tags, game) for game in (rules, _CASINO)))
    return cls(tags=tags, **fields)


class CardCounter:
    """A `Counting`, checked and ready to answer."""

    def __init__(self, counting: Counting) -> None:
        self.counting = counting
        self.half_tags = in_halves(counting.tags)
        self.enter_at = _optional_count("enter_at", counting.enter_at)
        self.leave_below = _optional_count("leave_below", counting.leave_below)
        self.indexes = _indexes(counting.indexes)
        self._sit_out_below = _optional_count("sit_out_below", counting.sit_out_below)
        self._ramp = sorted(
            (_count("a ramp's true count", count), number_within("a ramp's bet", bet, 0, MAX_BET))
            for count, bet in counting.ramp.items()
        )
        self.leave_cost = number_within("leave_cost", counting.leave_cost, 0, _MAX_LEAVE_COST)
        self._spots = sorted(
            (_count("a count in spots", count), whole_number("spots", hands, 1, MAX_SEATS))
            for count, hands in counting.spots.items()
        )
        self._cells = {play.cell for play in self.indexes}
        sizes = [SIZED_ROWS[row][1] for row, _ in self._cells if row in SIZED_ROWS]
        self.largest_size = max(sizes, default=2)
        """The most cards that any index play names."""
        self.bets = sorted({self.bet(count) for count in COUNTS} - {0}) or [1.0]
        """Those that are placed, from the least."""
        self.ever_insures = any(map(self.insures, COUNTS))
        _check_kind_of_count(counting)
        if None not in (self.enter_at, self.leave_below) and self.leave_below > self.enter_at:  # type: ignore[operator]
            raise InvalidValueError("leave_below cannot be above enter_at")

    def bet(self, count: int) -> float:
        if self._sit_out_below is not None and count < self._sit_out_below:
            return 0.0
        return [1.0, *(bet for start, bet in self._ramp if start <= count)][-1]

    def spots(self, count: int) -> int:
        return [1, *(hands for start, hands in self._spots if start <= count)][-1]

    def insures(self, count: int) -> bool:
        return INSURANCE in self.indexes and self.indexes[INSURANCE].holds_at(count)

    def step_of(self, count: int) -> int:
        """The lowest count at which every index play is the same as at this one."""
        reached = (index.count for index in self.indexes.values() if index.count <= count)
        return max(reached, default=-COUNT_LIMIT)

    def has_index(self, decision: Decision) -> bool:
        if decision.hand.is_free or decision.hand.is_doubled:
            return False
        return not self._cells.isdisjoint(cells_for_indexes(decision))

    def choose(self, chart: Chart, rules: Rules, decision: Decision, count: int) -> Action:
        return choose_by_index(self.indexes, chart, rules, decision, count)


counter_of, _shoe_count = lru_cache(CardCounter), lru_cache(ShoeCount)


def cells_for_indexes(decision: Decision) -> list[Cell]:
    """Those that an index for this hand may name: by its total, its pair or its size."""
    rows = (row_of(decision.hand) for row_of in (total_row, pair_row, sized_row))
    return [Cell(row, column_for(decision.shown)) for row in rows if row]


def choose_by_index(
    indexes: Mapping[Play, Index], chart: Chart, rules: Rules, decision: Decision, count: int
) -> Action:
    """Surrender, split and double are considered in turn, each by its index or by the chart."""
    if decision.is_insurance:
        index = indexes.get(INSURANCE) if Action.INSURE in decision.legal else None
        return Action.INSURE if index and index.holds_at(count) else Action.DECLINE
    if decision.hand.is_free or decision.hand.is_doubled:  # No index is meant for such stakes.
        return choose(chart, rules, decision)

    def index_of(action: Action) -> Index | None:
        rows = [pair_row(decision.hand) or sized_row(decision.hand)]
        if choose(chart, rules, decision.without(Action.SURRENDER)) is not Action.SPLIT:
            rows.append(row_by_total(chart, decision.hand))
        plays = (Play(action, Cell(row, column_for(decision.shown))) for row in rows)
        return next(filter(None, map(indexes.get, plays)), None)

    for action in (Action.SURRENDER, Action.SPLIT, Action.DOUBLE):
        if action in decision.legal:
            index = index_of(action)
            if index.holds_at(count) if index else choose(chart, rules, decision) is action:
                return action
            decision = decision.without(action)
    if Action.HIT in decision.legal and (index := index_of(Action.STAND)):
        return Action.STAND if index.holds_at(count) else Action.HIT
    return choose(chart, rules, decision)


def _check_kind_of_count(counting: Counting) -> None:
    if not isinstance(counting.running_count, bool):
        raise InvalidValueError(
            f"running_count must be true or false, not {quoted(counting.running_count)}"
        )
    if counting.starting_count is not None:
        half_points("starting_count", counting.starting_count, _MAX_STARTING_COUNT)
    if counting.deck_estimate not in get_args(DeckEstimate):
        raise unknown("deck_estimate", counting.deck_estimate, get_args(DeckEstimate))
    if counting.running_count and counting.deck_estimate != "exact":
        raise InvalidValueError("a running count is not divided by decks: leave out deck_estimate")


def _indexes(written: Mapping[str, int]) -> dict[Play, Index]:
    indexes: dict[Play, Index] = {}
    for text, count in written.items():
        play, is_below = read_play(text)
        if play in indexes:
            raise InvalidValueError(f"the index play {quoted(text)} is given twice")
        indexes[play] = Index(_count(f"the index of {quoted(text)}", count), is_below)
    return indexes


def _count(name: str, value: object) -> int:
    return whole_number(name, value, -COUNT_LIMIT, COUNT_LIMIT)


def _optional_count(name: str, value: object) -> int | None:
    return None if value is None else _count(name, value)
