"""Any number of episodes at once: how they start, their state, and each as a few lines of text."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from blackjack.analysis.arrays import Flags, Ints
from blackjack.analysis.card_points import (
    POINTS,
    TypedCard,
    as_cards,
    example,
    read_cards,
    shoe_without,
    symbol,
)
from blackjack.analysis.exact_bets import bet_step, exact_bets
from blackjack.analysis.graph.hand_graph import ACTIONS, CARDS, DOUBLED, FREE_DOUBLED, SURRENDERED
from blackjack.analysis.kernels.compiling import Record
from blackjack.analysis.kernels.round import DEALER, PLAYING, WAIT, stake_in
from blackjack.cards import Card
from blackjack.core import referee
from blackjack.core.referee import HOLE_CARD, UP_CARD
from blackjack.core.seat import check_limits
from blackjack.envs.kernel import step_all
from blackjack.envs.layout import (
    ANY_CARD,
    BETTING,
    EPISODE,
    FIRST_BET,
    OVER,
    SIZES,
    UNSEEN,
    Results,
    tables_of,
)
from blackjack.errors import InvalidValueError, quoted, unknown, whole_number
from blackjack.events import Action
from blackjack.rules import Rules

_OPTIONS = ("hand", "up", "hole", "draws")

Typed = str | tuple[Card, ...]


_USUAL_BETS = (1, 2, 4, 8)

_MOST_BETS = 1000
_LARGEST_BET = 1_000_000


_STAKES = {DOUBLED: ", doubled", FREE_DOUBLED: ", doubled free", SURRENDERED: ", surrendered"}


class Start(NamedTuple):
    cards: bytes = b""
    """In the order of dealing."""
    hits: int = 0
    """How many cards the hand starts with, beyond two."""


def checked_options(options: object) -> dict[str, Any]:
    if options is not None and not isinstance(options, Mapping):
        raise InvalidValueError(
            f"options must be a dict, such as {{'hand': '8 8', 'up': 'T'}}, not {quoted(options)}"
        )
    return dict(options or {})


def read_starts(rules: Rules, options: Mapping[str, Any], count: int) -> list[Start]:
    """One for each of so many environments, or else one for them all."""
    for name in options:
        if name not in _OPTIONS:
            raise unknown("option", name, _OPTIONS)
    columns = [_each(name, options.get(name), count) for name in _OPTIONS]
    length = max(map(len, columns))
    rows = zip(*(each * length if len(each) == 1 else each for each in columns), strict=True)
    return [_start(rules, *row) for row in rows]


def _each(name: str, value: object, count: int) -> list[Typed]:
    """The option's cards, or its list of cards for each environment."""
    if value is None or isinstance(value, str | Card) or not isinstance(value, Iterable):
        return [_typed(name, value)]
    values = list(value)
    if all(isinstance(each, Card) for each in values):
        return [tuple(values)]
    typed = [_typed(name, each) for each in values]
    if len(typed) != count:
        raise InvalidValueError(
            f"{name} must be text such as 'T 6', or a list with an entry for each environment: "
            f"that is {count:,}, not {len(typed):,}"
        )
    return typed


def _typed(name: str, value: object) -> Typed:
    if value is None or isinstance(value, str):
        return value or ""
    cards = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(card, Card) for card in cards):
        raise InvalidValueError(f"{name} must be cards, or text such as 'T', not {quoted(value)}")
    return cards


@lru_cache(maxsize=4096)
def _start(rules: Rules, *options: Typed) -> Start:
    typed = [read_cards(each) for each in options]
    rest = sum(shoe_without(rules, [card for cards in typed for card in cards]))
    hand, up, hole, draws = map(_points, typed)
    for name, cards in (("up", up), ("hole", hole)):
        if len(cards) > 1:
            raise InvalidValueError(f"{name} must be one card, not {len(cards)}")
    _check_can_be_held(rules, hand, up)

    waiting = {0: iter(hand), UP_CARD: iter(up), HOLE_CARD: iter(hole)}
    opening = [next(waiting[n], ANY_CARD + 1) for n in referee.dealing_order(rules.deal_order, 1)]
    if opening.count(ANY_CARD + 1) > rest:
        raise InvalidValueError("the draws leave too few cards in the shoe for the deal")
    dealt = bytes(points - 1 for points in [*opening, *hand[2:], *draws])
    return Start(dealt.rstrip(bytes([ANY_CARD])), len(hand[2:]))


def _points(cards: list[TypedCard]) -> list[int]:
    return [card.value.points for card in as_cards(cards)]


def _check_can_be_held(rules: Rules, hand: list[int], up: list[int]) -> None:
    written = quoted(" ".join(map(symbol, hand)))
    for size in range(2, len(hand)):
        if Action.HIT not in referee.choices(rules, example(*hand[:size]), tuple(up or [10])):
            raise InvalidValueError(
                f"no hand is {written} under these rules: "
                f"it cannot hit after its first {size} cards"
            )
    if example(*hand).is_bust:
        raise InvalidValueError(f"the hand {written} is bust, so no round can start with it")


class Episodes:
    """With `bets` an episode is a shoe, and without them it is a round."""

    def __init__(self, rules: Rules, count: int, bets: tuple[int, ...]) -> None:
        self.rules, self.bets = rules, bets
        self.tables = tables_of(rules, bets)
        self._plain_tables = tuple(self.tables.rules), self.tables[1:]
        self.states = np.zeros(count, EPISODE)
        self.action_count = FIRST_BET + len(bets)
        self.has_started = False
        self._chosen = np.zeros((count, 0), np.uint8)
        self._entries = UNSEEN + CARDS if bets else len(SIZES)

    def observation_space(self) -> spaces.Space[Ints]:
        if not self.bets:
            return spaces.MultiDiscrete(list(SIZES))
        # Not MultiDiscrete, for which a network would get an input for each possible count.
        most = [*(size - 1 for size in SIZES), max(self.bets), *self.tables.shoe]
        return spaces.Box(0, np.array(most), dtype=np.int64)

    def reset(self, which: slice | Ints, seeds: NDArray[np.uint64], starts: list[Start]) -> Results:
        """`seeds` has a row for each episode in `which`. So has `starts`, or else one for all."""
        states = self.states
        states["phase"][which], states["generator"][which] = OVER, seeds
        states["chosen"][which] = [len(start.cards) for start in starts]
        states["chosen_hits"][which] = [start.hits for start in starts]
        if longest := max(len(start.cards) for start in starts):
            if longest > self._chosen.shape[1]:
                self._chosen = np.pad(self._chosen, [(0, 0), (0, longest - self._chosen.shape[1])])
            rows = b"".join(start.cards.ljust(longest, b"\0") for start in starts)
            self._chosen[which, :longest] = np.frombuffer(rows, np.uint8).reshape(-1, longest)
        self.has_started = True
        actions = np.full(len(states), WAIT, np.int64)
        actions[which] = 0
        return self.step(actions)

    def step(self, actions: Ints) -> Results:
        """The caller has checked the actions. Every array returned is new."""
        self.check_started()
        count = len(actions)
        results = Results(
            np.empty((count, self._entries), np.int64),
            np.empty((count, self.action_count), np.int8),
            np.empty(count),
            np.empty(count, np.bool_),
        )
        step_all(*self._plain_tables, self.states, self._chosen, actions, tuple(results))
        return results

    def cut_short(self, which: Flags) -> None:
        """End these episodes where they are, so that their next step starts another."""
        self.states["phase"][which] = OVER
        self.states["chosen"][which] = self.states["chosen_hits"][which] = 0

    def look(self) -> Results:
        return self.step(np.full(len(self.states), WAIT, np.int64))

    def check_started(self) -> None:
        if not self.has_started:
            raise ResetNeeded("no episode has begun: call reset() first")


def seed_words(generator: np.random.Generator, count: int = 1) -> NDArray[np.uint64]:
    """The states of so many of the kernel's generators."""
    words = EPISODE["generator"].shape[0]
    return generator.bit_generator.random_raw((count, words))


def checked_bets(rules: Rules, bets: Sequence[int] | None) -> tuple[int, ...]:
    """By default, some multiples of the least bet that the table takes and pays in full."""
    least, most = exact_bets(rules, step := bet_step(rules, insures=True))
    if bets is None:
        if least > (most := min(most, _LARGEST_BET // step * step)):
            raise InvalidValueError(
                f"the limits allow no bet of up to {_LARGEST_BET:,} that is paid with no rounding"
            )
        bets = sorted({int(min(least * times, most)) for times in _USUAL_BETS})
    for bet in (checked := _rising(bets)):
        check_limits(rules, bet)
        if bet % step:
            raise InvalidValueError(
                f"with whole_chips, a bet of {bet} would be rounded: bet multiples of {step}"
            )
    return checked


def _rising(bets: Sequence[int]) -> tuple[int, ...]:
    if isinstance(bets, Sequence | np.ndarray) and 1 <= len(bets) <= _MOST_BETS:
        checked = tuple(whole_number("a bet", bet, 1, _LARGEST_BET) for bet in bets)
        if all(lower < higher for lower, higher in pairwise(checked)):
            return checked
    raise InvalidValueError(
        f"bets must be a rising list of 1 to {_MOST_BETS:,} bets, "
        f"such as {list(_USUAL_BETS)}, not {quoted(bets)}"
    )


def checked_render_mode(mode: str | None, modes: Iterable[str]) -> str | None:
    if mode is not None and mode not in modes:
        raise InvalidValueError(
            f"render_mode must be None or {' or '.join(map(repr, modes))}, not {quoted(mode)}"
        )
    return mode


def as_text(episodes: Episodes, number: int) -> str:
    episodes.check_started()
    episode = episodes.states[number]
    lines = _round(episodes, episode) if episode["logged"] else []
    if episodes.bets:
        counts = zip(POINTS, episode["unseen"].tolist(), strict=True)
        lines.append("Unseen: " + " ".join(f"{symbol(card)}:{count}" for card, count in counts))
    if episode["phase"] == BETTING:
        lines.append(f"Legal: bet {', '.join(map(str, episodes.bets))}")
    elif episode["phase"] != OVER:
        legal = (action for bit, action in enumerate(ACTIONS) if episode["legal"] >> bit & 1)
        lines.append(f"Legal: {', '.join(legal)}")
    return "\n".join(lines) + "\n"


def _round(episodes: Episodes, episode: Record) -> list[str]:
    round = episode["round"]
    log, held = episode["log"][: episode["logged"]].tolist(), int(round["held"])
    is_settled = episode["phase"] in (BETTING, OVER)
    up, *drawn = [card + 1 for card, taker in log if taker in (UP_CARD, DEALER)]
    if is_settled and round["shows_hole"]:
        hole = [card + 1 for card, taker in log if taker == HOLE_CARD]
        lines = [f"Dealer: {_hand([up, *hole, *drawn])}"]
    else:
        lines = [f"Dealer: {symbol(up)} ?"]

    for turn in range(held):
        line = f"Player: {_hand([card + 1 for card, taker in log if taker == turn])}"
        if turn < round["turn"]:
            line += _STAKES.get(stake_in(round["payoff_rows"][turn]), "")
        elif turn == round["turn"] and held > 1 and round["phase"] == PLAYING:
            line += ", to play"
        lines.append(line)
    if episodes.bets:
        lines.append(f"Bet: {episode['bet']}")
    if episode["is_insured"]:
        lines.append("Insured")
    if is_settled:
        lines.append(
            f"Net: {round['net'] * episode['bet'] / episodes.tables.rules.units_per_bet:+.10g}"
        )
    return lines


def _hand(points: list[int]) -> str:
    hand = example(*points)
    return f"{' '.join(map(symbol, points))} ({'soft ' if hand.is_soft else ''}{hand.total})"
