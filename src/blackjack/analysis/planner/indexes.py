"""Find the index plays that are worth most, and say what given ones are worth under these rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from blackjack.analysis.arrays import Floats
from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart.cells import PLAYS, Cell, Column, sized_row
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.counting.index_plays import INSURANCE, Index, IndexPlay, Play, play_name
from blackjack.analysis.counting.system import (
    COUNT_LIMIT,
    COUNTS,
    CardCounter,
    Counting,
    choose_by_index,
)
from blackjack.analysis.counting.tags import checked_tags, in_halves
from blackjack.analysis.decision import Decision
from blackjack.analysis.planner.situations import RoundStarts, Situation, TiltedShoes
from blackjack.analysis.solver import solve
from blackjack.analysis.supported_rules import check_plannable
from blackjack.core import referee
from blackjack.core.referee import AN_ACE
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.events import Action
from blackjack.rules import Rules

MAX_INDEXES = 1000

_LEAST_WORTH = 1e-8
_ALWAYS, _NEVER = Index(-COUNT_LIMIT), Index(-COUNT_LIMIT, is_below=True)

Indexes = Mapping[Play, Index]


_CLEAR_LOSS = 8e-6
"""Per round and unit bet. An index that is merely rounded the other way costs less."""
_SLIGHT_SHARE = 0.02


def best_indexes(
    rules: Rules, counting: Counting | None = None, *, keep: int = 20
) -> tuple[IndexPlay, ...]:
    """The plays that add most to the solver's chart, the best first.

    They are for the tags of `counting`, Hi-Lo by default, and are ranked for its bets.
    """
    check_plannable(rules)
    keep = whole_number("keep", keep, 0, MAX_INDEXES)
    counting = Counting() if counting is None else counting
    if not isinstance(counting, Counting):
        raise InvalidValueError(
            f"expected a Counting, such as Counting.named('zen'), not {quoted(counting)}"
        )
    return IndexFinder(rules, solve(rules).chart, counting.tags).appraiser(counting).best(keep)


class IndexFinder:
    """Keeps the solver's values, which are the same for any bets, of the hands that are wanted."""

    def __init__(
        self,
        rules: Rules,
        chart: Chart,
        tags: Mapping[str, float],
        is_wanted: Callable[[Decision], bool] = lambda decision: True,
    ) -> None:
        self.rules, self.chart = rules, chart
        self.shoes = TiltedShoes(rules, in_halves(checked_tags(tags)))
        self.values = self.shoes.values(chart, is_wanted)

    def appraiser(
        self, counting: Counting, is_wanted: Callable[[Decision], bool] = lambda decision: True
    ) -> "Appraiser":
        return Appraiser(self, RoundStarts(self.shoes, CardCounter(counting)), is_wanted)


class Appraiser:
    """Values index plays for one ramp, by making them as the simulator would."""

    def __init__(
        self, finder: IndexFinder, starts: RoundStarts, is_wanted: Callable[[Decision], bool]
    ) -> None:
        self._rules, self._chart = finder.rules, finder.chart

        @cache
        def against(up: Column) -> list[Situation]:
            wanted = (each for each in finder.values[up] if is_wanted(each.decision))
            return starts.situations(finder.chart, wanted)

        self._against = against
        insurable = (
            finder.shoes.insurance() if referee.offers_insurance(finder.rules, AN_ACE) else ()
        )
        self._touched_by = cache(self._situations_of)
        self._insurance = starts.situations(finder.chart, insurable)

    def best(self, keep: int) -> tuple[IndexPlay, ...]:
        """Take the play that adds most to those already taken, again and again."""
        taken: dict[Play, Index] = {}
        offers = {play: self._best_index(play, taken) for play in self._candidates()}
        ranked: list[IndexPlay] = []
        while offers and len(ranked) < keep:
            play = max(offers, key=lambda play: offers[play][0])
            worth, index = offers.pop(play)
            if worth < _LEAST_WORTH:
                break
            taken[play] = index
            ranked.append(IndexPlay(play=play_name(play, index), index=index.count, worth=worth))
            rows = {row for situation in self._touched_by(play) for row in situation.rows}
            for other in offers:
                if other.cell.column == play.cell.column and other.cell.row in rows:
                    offers[other] = self._best_index(other, taken)
        return tuple(ranked)

    def ranked(self, indexes: Indexes) -> tuple[IndexPlay, ...]:
        """These plays with these indexes, each time the one that adds most."""
        taken: dict[Play, Index] = {}
        ranked = []
        worths = {play: self.worth_among(play, {play: indexes[play]}) for play in indexes}
        while worths:
            play = max(worths, key=worths.__getitem__)
            taken[play] = index = indexes[play]
            name = play_name(play, index)
            ranked.append(IndexPlay(play=name, index=index.count, worth=worths.pop(play)))
            for other in (other for other in worths if other.cell.column == play.cell.column):
                worths[other] = self.worth_among(other, taken | {other: indexes[other]})
        return tuple(ranked)

    def worth_among(self, play: Play, indexes: Indexes) -> float:
        return float(self.worth_by_count(play, indexes).sum())

    def worth_by_count(self, play: Play, indexes: Indexes) -> Floats:
        """What this one of the plays adds to the others, at each of `COUNTS`."""
        others = {other: index for other, index in indexes.items() if other != play}
        return self._earnings(play, indexes) - self._earnings(play, others)

    def is_ever_legal(self, play: Play) -> bool:
        """A play for a hand that is too rare to be valued is given the benefit of the doubt."""
        situations = self._touched_by(play)
        if not situations:
            return play != INSURANCE
        return any(play.action in situation.decision.legal for situation in situations)

    def _candidates(self) -> Iterable[Play]:
        """A pair has an index of its own to split, and to surrender where it would be split."""
        plays = [INSURANCE]
        for up in POINTS:
            for situation in self._against(up):
                is_split = Action.SPLIT in PLAYS[self._chart[situation.rows[0], up]]
                for action in situation.decision.legal:
                    if action is Action.SPLIT or (action is Action.SURRENDER and is_split):
                        plays.append(Play(action, Cell(situation.rows[0], up)))
                    elif action is not Action.HIT:
                        plays.append(Play(action, Cell(situation.rows[-1], up)))
        return dict.fromkeys(plays)

    def _best_index(self, play: Play, taken: Indexes) -> tuple[float, Index]:
        now = self._earnings(play, taken)
        made = self._earnings(play, {**taken, play: _ALWAYS}) - now
        not_made = self._earnings(play, {**taken, play: _NEVER}) - now
        gain_below = np.concatenate([[0], np.cumsum(made - not_made)[:-1]])
        offers = []
        for is_below, worths in (
            (False, made.sum() - gain_below),
            (True, not_made.sum() + gain_below),
        ):
            ties = np.flatnonzero(worths == worths.max())  # They differ at counts never reached.
            count = min((COUNTS[at] for at in ties), key=abs)
            offers.append((float(worths.max()), Index(count, is_below)))
        return max(offers, key=lambda offer: offer[0])

    def _situations_of(self, play: Play) -> list[Situation]:
        if play == INSURANCE:
            return self._insurance
        situations = self._against(play.cell.column)
        return [
            each
            for each in situations
            if play.cell.row in (*each.rows, sized_row(each.decision.hand))
        ]

    def _earnings(self, play: Play, indexes: Indexes) -> Floats:
        """By count, in the situations where this play may matter."""
        total = np.zeros(len(COUNTS))
        for situation in self._touched_by(play):
            for span, action in self._choices(situation, play.cell.column, indexes):
                total[span] += situation.earnings[situation.decision.legal.index(action), span]
        return total

    def _choices(
        self, situation: Situation, up: Column, indexes: Indexes
    ) -> Iterator[tuple[slice, Action]]:
        """Each span of `COUNTS` in which no index turns, with what is done there."""
        turns = {
            index.count + COUNT_LIMIT for play, index in indexes.items() if play.cell.column == up
        }
        for start, end in pairwise(sorted({0, len(COUNTS), *turns})):
            decision, count = situation.decision, COUNTS[start]
            action = choose_by_index(indexes, self._chart, self._rules, decision, count)
            yield slice(start, end), action


def index_warnings(rules: Rules, chart: Chart, counting: Counting) -> list[str]:
    """A sentence for each play that clearly does worse than the chart, and one for idle plays."""
    counter = CardCounter(counting)
    if not counter.indexes or len(set(counter.half_tags)) == 1:
        return []
    flat = replace(counting, ramp={}, sit_out_below=None)
    appraiser = IndexFinder(rules, chart, counting.tags, counter.has_index).appraiser(flat)
    losses: dict[str, Floats] = {}
    idle = []
    for name, play in zip(counting.indexes, counter.indexes, strict=True):
        losses[name] = -appraiser.worth_by_count(play, counter.indexes).clip(max=0)
        if not appraiser.is_ever_legal(play):
            idle.append(f"'{name}'")
    found = [
        f"under these rules '{name}' at {counting.indexes[name]} loses to the chart "
        f"at {_counts(loss)}, by {100 * loss.sum():.4f} bets in 100 rounds of flat betting"
        for name, loss in sorted(losses.items(), key=lambda item: -item[1].sum())
        if loss.sum() > _CLEAR_LOSS
    ]
    if idle:
        found.append(f"these rules never allow {', '.join(idle)}")
    return found


def _counts(loss: Floats) -> str:
    places = np.flatnonzero(loss >= _SLIGHT_SHARE * loss.max())
    low, high = COUNTS[places[0]], COUNTS[places[-1]]
    return f"a count of {low}" if low == high else f"counts from {low} to {high}"
