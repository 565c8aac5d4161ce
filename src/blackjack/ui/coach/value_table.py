"""All that the coach knows of a game, and that as one file for the exported site.

The values come in slices, one for each split card and each hand that the dealer may show.
`ui.solved_values` works one out when it is wanted, and a site reads the same slices from a file
that was written at export.
"""

import io
import json
import zipfile
import zlib
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from blackjack.analysis.card_points import POINTS, Pattern, example, pattern_of, symbol
from blackjack.analysis.chart.reading import read_cells
from blackjack.analysis.chart.strategy import Chart
from blackjack.analysis.decision import Decision
from blackjack.core import referee
from blackjack.core.referee import Shown
from blackjack.errors import InvalidValueError
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.paytables import turns_on_suits
from blackjack.rules import Rules
from blackjack.storage.formats import rules_to_store, stored_rules

ValueSlice = Mapping[str, Mapping[str, float]]
"""By `hand_name` and `play_name`: the return in first bets, given that no peek ended the round."""


_SUMMARY = "game.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError)


class SliceKey(NamedTuple):
    shown: Shown
    split_card: int = 0
    """The points of the card that these hands were split from, or 0."""
    lacks_first_bet: bool = False
    """For a seat's later hands, in games that pay those otherwise than its first."""
    is_free: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class ValueTable:
    rules: Rules
    chart: Chart
    chart_return: float
    """Per first bet, off a fresh shoe. The house edge is its negative."""
    dealer_busts: Mapping[Shown, float]
    """For all that a player may have to choose against: how often the dealer busts, and pays."""
    value_slice: Callable[[SliceKey], ValueSlice]

    def values(self, decision: Decision) -> dict[Action, float] | None:
        """Of each legal play, when only this hand and the dealer's shown cards have left the shoe.

        There are none for a hand that these rules cannot deal, which a faulty engine may. Nor
        are there for a 21 that may still choose, if its bonus turns on its suits.
        """
        hand = decision.hand
        if decision.shown not in self.dealer_busts:
            return None
        if not decision.is_insurance and self._turns_on_suits(hand):
            return None
        split_card = decision.points[0] if hand.is_split else 0
        lacks_first_bet = self.rules.original_bets_only and not decision.is_first_hand
        lacks_first_bet &= not hand.is_free
        key = SliceKey(decision.shown, split_card, lacks_first_bet, hand.is_free)
        try:
            plays = dict(self.value_slice(key)[hand_name(decision.points)])
            if hand.is_doubled:
                return {
                    each: plays[after_double(each, decision.own_bets)] for each in decision.legal
                }
            if len(hand.cards) == 2 and (by_suits := hit_in(pattern_of(*hand.cards))) in plays:
                plays[Action.HIT] = plays[by_suits]
            return {each: plays[play_name(each, decision.hands_held)] for each in decision.legal}
        except KeyError:
            return None

    def _turns_on_suits(self, hand: Hand) -> bool:
        return not hand.is_doubled and turns_on_suits(self.rules.bonuses, hand)


ValueSource = Callable[[Rules], ValueTable]
"""Gives a game's table of values, or raises a `BlackjackError` that says why there is none."""


def _split_slices(rules: Rules, shown: Shown) -> list[SliceKey]:
    keys = []
    for card in POINTS if rules.max_hands > 1 else ():
        keys.append(SliceKey(shown, card))
        if rules.original_bets_only:
            keys.append(SliceKey(shown, card, lacks_first_bet=True))
        if referee.is_split_free(rules, example(card, card)):
            keys.append(SliceKey(shown, card, is_free=True))
    return keys


def hand_name(points: Iterable[int]) -> str:
    return "".join(map(symbol, sorted(points)))


def play_name(action: Action, hands_held: int) -> str:
    """A split is worth less the fewer further splits are left."""
    return f"split {hands_held}" if action is Action.SPLIT else str(action)


def after_double(action: Action, own_bets: int) -> str:
    return f"{action} with {own_bets}"


def hit_in(pattern: Pattern) -> str:
    """Two cards have this only where a bonus makes their suits matter."""
    return f"hit {pattern[0].name[0]}{pattern[1].name[0]}"


def packed(value_table: ValueTable) -> dict[str, bytes]:
    """The files of the zip. A slice of split hands has only those that differ from unsplit ones."""
    summary = {
        "rules": rules_to_store(value_table.rules),
        "chart": value_table.chart.to_csv(),
        "chart_return": value_table.chart_return,
        "dealer_busts": list(value_table.dealer_busts.items()),
    }
    files: dict[str, object] = {_SUMMARY: summary}
    for shown in value_table.dealer_busts:
        usual = files[_file_name(SliceKey(shown))] = dict(value_table.value_slice(SliceKey(shown)))
        for key in _split_slices(value_table.rules, shown):
            files[_file_name(key)] = _differences(value_table.value_slice(key), usual)
    return {name: json.dumps(each, separators=(",", ":")).encode() for name, each in files.items()}


def unpacked(content: bytes) -> ValueTable:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _DAMAGE:
        raise _damaged() from None

    def read(name: str) -> Any:
        try:
            return json.loads(archive.read(name))
        except _DAMAGE:
            raise _damaged() from None

    @cache
    def value_slice(key: SliceKey) -> Any:
        own = read(_file_name(key))
        return ChainMap(own, value_slice(SliceKey(key.shown))) if key.split_card else own

    summary = read(_SUMMARY)
    return ValueTable(
        rules=stored_rules(summary["rules"]),
        chart=Chart(read_cells(summary["chart"])),
        chart_return=summary["chart_return"],
        dealer_busts={tuple(shown): chance for shown, chance in summary["dealer_busts"]},
        value_slice=value_slice,
    )


def _differences(value_slice: ValueSlice, usual: ValueSlice) -> ValueSlice:
    return {hand: plays for hand, plays in value_slice.items() if plays != usual.get(hand)}


def _file_name(key: SliceKey) -> str:
    hand = "-free" if key.is_free else "-later" if key.lacks_first_bet else ""
    return f"{hand_name(key.shown)}-{key.split_card}{hand}.json"


def _damaged() -> InvalidValueError:
    return InvalidValueError(
        "the coach's values for this game are damaged: the site's owner must upload them again"
    )
