"""The solver's compiled loops. They know no rule: choices and payoffs arrive as tables.

Where the dealer peeks, a value here is the expectation of the payoff over the deals in which the
peek finds nothing, not yet divided by their chance. In that form the hole card can be treated as
the first card drawn after the player's, and the peek is still exact.

A hand is the number of its composition. `out` counts the cards of a split pair that lie in the
seat's other hands; an unsplit hand has none.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.graph.compositions import BUST
from blackjack.analysis.graph.hand_graph import (
    CARDS,
    DOUBLE,
    DOUBLED,
    FREE_DOUBLED,
    HIT,
    SINGLE,
    STAND,
    SURRENDERED,
)
from blackjack.analysis.kernels.compiling import inlined, kernel, merged

BASIC_ACTIONS = 3  # Hit, stand and double.

_LANES = 96  # Hands that go through the dealer's draws together, in the lanes of vector registers.
_STRIDE = 16  # The lanes in use are rounded up to this, which leaves no odd ones over.
_MOST_DRAWS = 22
_CHOOSES, _STANDS = 1, 2  # A hand that is doubled into has the mark `_STANDS << stake`.


class DealerDraws(NamedTuple):
    """The dealer's draws after one up card, each as one more card on an earlier hand."""

    steps: NDArray[np.uint16]
    """A row for each hand: parent, card, its copies drawn before, cards drawn, any ending."""
    orderings: Floats
    """In how many orders the dealer can draw each hand."""
    unfinished: int
    """The hands on which the dealer draws come first. Parent 0 is the up card alone."""


class Payoffs(NamedTuple):
    awaits_dealer: Flags
    doubled_stake: Ints
    by_ending: Floats
    """By stake, kind and ending. The last ending has the chance that the others leave."""
    by_hole: Floats
    """Likewise by the hole card, for a hand that does not wait for the dealer to draw."""


class Player(NamedTuple):
    starts: Ints
    kinds: Ints
    allowed: Flags
    """By kind and action."""
    may_rescue: Flags
    """By the kind that a hand has doubled into."""
    follows_a_chart: bool
    """If so, a double of the player's own chips is rescued wherever it may be."""
    payoffs: Payoffs


class Position(NamedTuple):
    children: Ints
    counts: Ints
    grown: Ints
    dealer: DealerDraws
    shoe: Ints
    """It still holds the player's own cards."""


class Buffers(NamedTuple):
    values: Floats
    """By cards out, hand and action."""
    endings: Floats
    """The dealer's chances, by cards out and hand. They are worked out once."""
    is_known: Flags
    marks: Ints
    reached: Ints
    plays: Flags
    best: Floats
    doubled: Floats
    """By stake and hand."""
    rescue_gains: Floats
    """Likewise, with no cards out."""
    waiting: Ints
    copies: Floats
    per_card: Floats
    one_order: Floats
    lane_endings: Floats


def new_buffers(position: Position, most_out: int, endings: int) -> Buffers:
    hands = len(position.children)
    values = np.empty((most_out + 1, hands, BASIC_ACTIONS))
    values[0] = -np.inf
    return Buffers(
        values=values,
        endings=np.empty((most_out + 1, hands, endings - 1)),
        is_known=np.zeros((most_out + 1, hands), np.bool_),
        marks=np.empty(hands, np.int64),
        reached=np.empty(hands, np.int64),
        plays=np.empty((hands, BASIC_ACTIONS), np.bool_),
        best=np.empty(hands),
        doubled=np.empty((FREE_DOUBLED + 1, hands)),
        rescue_gains=np.zeros((FREE_DOUBLED + 1, hands)),
        waiting=np.empty((_LANES, 2), np.int64),
        copies=np.zeros((CARDS, _LANES)),
        per_card=np.zeros((_MOST_DRAWS + 1, _LANES)),
        one_order=np.empty((position.dealer.unfinished + 1, _LANES)),
        lane_endings=np.empty((endings - 1, _LANES)),
    )


def with_other_values(space: Buffers) -> Buffers:
    """For hands that are paid otherwise. The dealer's chances are the same, and so are shared."""
    values = np.empty_like(space.values)
    values[0] = -np.inf
    return space._replace(values=values, rescue_gains=np.zeros_like(space.rescue_gains))


@kernel
def value_hands(
    position: Position, player: Player, space: Buffers, pair: int, most_out: int
) -> None:
    """Value each action of every hand that can be reached from the starts.

    With `most_out` above 0 they are split hands, valued with each number of cards out from 1 up.
    Each then plays only the allowed action that was best with none out.
    """
    least_out = min(1, most_out)
    count = _reach(position, player, space, pair, least_out)
    _find_dealer_chances(position, player, space, count, pair, least_out, most_out)
    for out in range(least_out, most_out + 1):
        for place in range(count - 1, -1, -1):
            _value_hand(position, player, space, space.reached[place], pair, out)


@kernel
def spread_chances(children: Ints, counts: Ints, shoe: Ints, hits: Flags, chances: Floats) -> None:
    """From the chance of starting with each hand, to that of holding it at some point."""
    size = 0
    for card in range(CARDS):
        size += shoe[card]
    for hand in range(len(chances)):
        if hits[hand] and chances[hand] > 0:
            left = size
            for card in range(CARDS):
                left -= counts[hand, card]
            for card in range(CARDS):
                if children[hand, card] != BUST:
                    copies = shoe[card] - counts[hand, card]
                    chances[children[hand, card]] += chances[hand] * copies / left


@inlined
def _copies(position: Position, hand: int, card: int, pair: int, out: int) -> int:
    return int(position.shoe[card] - position.counts[hand, card] - out * (card == pair))


@merged
def _reach(position: Position, player: Player, space: Buffers, pair: int, out: int) -> int:
    """List and mark the hands that get a choice or are doubled into, and return their number."""
    marks, plays, count = space.marks, space.plays, 0
    for hand in range(len(marks)):
        marks[hand] = 0
    for hand in player.starts:
        marks[hand] = _CHOOSES
    for hand in range(len(marks)):
        if marks[hand]:
            space.reached[count] = hand
            count += 1
        if marks[hand] & _CHOOSES:
            _choose_plays(player, space, hand, out > 0)
            marks[hand] |= _STANDS * plays[hand, STAND]
            is_doubled = _STANDS << player.payoffs.doubled_stake[player.kinds[hand]]
            mark = _CHOOSES * plays[hand, HIT] | is_doubled * plays[hand, DOUBLE]
            for card in range(CARDS if mark else 0):
                child = position.children[hand, card]
                if child != BUST and _copies(position, hand, card, pair, out) > 0:
                    marks[child] |= mark
    return count


@inlined
def _choose_plays(player: Player, space: Buffers, hand: int, only_best: bool) -> None:
    kind, values, best = player.kinds[hand], space.values, -1
    for action in (STAND, HIT, DOUBLE):
        if player.allowed[kind, action] and (
            best < 0 or values[0, hand, action] > values[0, hand, best]
        ):
            best = action
    for action in range(BASIC_ACTIONS):
        space.plays[hand, action] = action == best if only_best else player.allowed[kind, action]


@inlined
def _same_cards(position: Position, hand: int, pair: int, out: int) -> tuple[int, int]:
    """To the dealer, a card out is like one more in the hand. So splits share most chances."""
    while out and position.children[hand, pair] != BUST:
        hand, out = position.children[hand, pair], out - 1
    return hand, out


@merged
def _find_dealer_chances(
    position: Position, player: Player, space: Buffers, count: int, pair: int, least: int, most: int
) -> None:
    for out in range(1, most + 1):
        for hand in range(len(space.marks)):
            space.is_known[out, hand] = False
    lanes, last = 0, count * (most + 1 - least)
    for place in range(last + 1):
        if place < last:
            layer, hand = place // count, space.reached[place % count]
            if space.marks[hand] > _CHOOSES and player.payoffs.awaits_dealer[player.kinds[hand]]:
                hand, out = _same_cards(position, hand, pair, least + layer)
                if not space.is_known[out, hand]:
                    space.is_known[out, hand] = True
                    _load_lane(position, space, lanes, hand, pair, out)
                    lanes += 1
        if lanes == _LANES or (lanes and place == last):
            _play_dealer(position.dealer, space, -(-lanes // _STRIDE) * _STRIDE)
            _unload_lanes(space, lanes)
            lanes = 0


@merged
def _load_lane(
    position: Position, space: Buffers, lane: int, hand: int, pair: int, out: int
) -> None:
    space.waiting[lane, 0], space.waiting[lane, 1] = out, hand
    left = 0
    for card in range(CARDS):
        space.copies[card, lane] = copies = _copies(position, hand, card, pair, out)
        left += copies
    space.per_card[0, lane] = left


@merged
def _unload_lanes(space: Buffers, lanes: int) -> None:
    for lane in range(lanes):
        out, hand = space.waiting[lane, 0], space.waiting[lane, 1]
        for ending in range(len(space.lane_endings)):
            space.endings[out, hand, ending] = space.lane_endings[ending, lane]


@merged
def _play_dealer(dealer: DealerDraws, space: Buffers, lanes: int) -> None:
    """For each lane's shoe, the chance of each ending but the last.

    `one_order` has the chance of one order of a hand's draws, over the number of cards then left.
    """
    _begin_lanes(space, lanes)
    steps = dealer.steps
    for step in range(len(steps)):
        before, of_card = space.one_order[steps[step, 0]], space.copies[steps[step, 1]]
        gone, share = steps[step, 2], space.per_card[steps[step, 3]]
        if step < dealer.unfinished:
            after = space.one_order[step + 1]
            for lane in range(lanes):
                after[lane] = before[lane] * (of_card[lane] - gone) * share[lane]
        else:
            after, ways = space.lane_endings[steps[step, 4]], dealer.orderings[step]
            for lane in range(lanes):
                after[lane] += ways * before[lane] * (of_card[lane] - gone)


@merged
def _begin_lanes(space: Buffers, lanes: int) -> None:
    """The first row of `per_card` arrives as the number of cards left."""
    per_card = space.per_card
    for drawn in range(_MOST_DRAWS, -1, -1):
        for lane in range(lanes):
            per_card[drawn, lane] = 1 / max(per_card[0, lane] - drawn, 1.0)
    for lane in range(lanes):
        space.one_order[0, lane] = per_card[0, lane]
        for ending in range(len(space.lane_endings)):
            space.lane_endings[ending, lane] = 0


@merged
def _value_hand(
    position: Position, player: Player, space: Buffers, hand: int, pair: int, out: int
) -> None:
    for stake in range(DOUBLED, FREE_DOUBLED + 1):
        if space.marks[hand] & _STANDS << stake:
            space.doubled[stake, hand] = _doubled(position, player, space, hand, pair, out, stake)
    if space.marks[hand] & _CHOOSES:
        space.best[hand] = -np.inf
        for action in range(BASIC_ACTIONS):
            value = -np.inf
            if space.plays[hand, action] and action == STAND:
                value = _standing(position, player, space, hand, pair, out, SINGLE)
            elif space.plays[hand, action]:
                value = _after_one_card(position, player, space, hand, pair, out, action)
            space.values[out, hand, action] = value
            space.best[hand] = max(space.best[hand], value)


@inlined
def _doubled(
    position: Position, player: Player, space: Buffers, hand: int, pair: int, out: int, stake: int
) -> float:
    kind = player.kinds[hand]
    value = _standing(position, player, space, hand, pair, out, stake)
    if not player.may_rescue[kind]:
        return value
    rescued = player.payoffs.by_hole[stake + SURRENDERED, kind]
    total, left = _sum_over_holes(position, rescued, hand, pair, out)
    if out == 0:
        space.rescue_gains[stake, hand] = total / left - value
    is_rescued = stake == DOUBLED if player.follows_a_chart else space.rescue_gains[stake, hand] > 0
    return total / left if is_rescued else value


@inlined
def _standing(
    position: Position, player: Player, space: Buffers, hand: int, pair: int, out: int, stake: int
) -> float:
    kind, payoffs = player.kinds[hand], player.payoffs.by_ending
    if not player.payoffs.awaits_dealer[kind]:
        total, left = _sum_over_holes(
            position, player.payoffs.by_hole[stake, kind], hand, pair, out
        )
        return total / left
    hand, out = _same_cards(position, hand, pair, out)
    last = payoffs.shape[2] - 1
    value = otherwise = payoffs[stake, kind, last]
    for ending in range(last):
        value += space.endings[out, hand, ending] * (payoffs[stake, kind, ending] - otherwise)
    return float(value)


@inlined
def _after_one_card(
    position: Position, player: Player, space: Buffers, hand: int, pair: int, out: int, action: int
) -> float:
    stake = player.payoffs.doubled_stake[player.kinds[hand]] if action == DOUBLE else SINGLE
    values = space.doubled[stake] if action == DOUBLE else space.best
    # A ten busts whichever hand can bust, and a player's busts all fare alike.
    bust = player.payoffs.by_hole[stake, position.grown[player.kinds[hand], CARDS - 1]]
    over_holes, left = _sum_over_holes(position, bust, hand, pair, out)
    total = 0.0
    for card in range(CARDS):
        copies, child = _copies(position, hand, card, pair, out), position.children[hand, card]
        if copies > 0:
            total += copies * (
                (over_holes - bust[card]) / (left - 1) if child == BUST else values[child]
            )
    return total / left


@inlined
def _sum_over_holes(
    position: Position, payoffs: Floats, hand: int, pair: int, out: int
) -> tuple[float, int]:
    """The payoffs added up over every card that could be the hole card, and their number."""
    total, left = 0.0, 0
    for card in range(CARDS):
        copies = _copies(position, hand, card, pair, out)
        total, left = total + copies * payoffs[card], left + copies
    return total, left
