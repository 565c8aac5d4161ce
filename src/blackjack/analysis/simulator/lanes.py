"""A lane is one of the shoes that are played side by side: its shuffle, and its rounds.

The shuffle is exactly uniform, and moves no card. A lane keeps how many cards of each points it has
left, and its next card is any one of them. That takes no branch and no lookup, so all lanes do it
at once in vector registers. A choice takes 16 bits, and bits that would favour some cards are
rejected, by Lemire's method.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic
from numpy.typing import NDArray

from blackjack.analysis.arrays import Floats
from blackjack.analysis.graph.hand_graph import CARDS, DECLINE, INSURE
from blackjack.analysis.kernels.compiling import Int, Record, called, inlined, merged
from blackjack.analysis.kernels.counts import column_of, scale_at
from blackjack.analysis.kernels.random_words import Word, next_word
from blackjack.analysis.kernels.round import RuleTables, begin_round, compile_round
from blackjack.analysis.simulator.layout import (
    CARD_BITS,
    FIRST_INDEX,
    GENERATORS,
    LANES,
    LEAVING,
    NEVER_COUNTED,
    NEVER_SHOWN,
    ROW,
    ROWS,
    START,
    TAG_SHIFT,
    WATCHING,
    SeatTables,
    Shoes,
    SuitTables,
    Workspace,
    layer_of,
    record,
)

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_trailing_zeros: Callable[..., Any] = numbers.trailing_zeros


Short = np.uint16

_UNCHOSEN = 0xFFFF
_TENS = (CARDS - 1) * LANES


Source = tuple[SeatTables, Workspace, int, int, int, int]
"""With the lane, the round's first place, how many others play, and the shoe's size."""


@_intrinsic
def lanes_below(typing: Any, states: Any, limit: Any) -> Any:
    """The lanes whose state is below the limit: one comparison of LLVM's portable vectors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(16), LANES)
        array = context.make_array(states)(context, builder, arguments[0])
        row = builder.load(builder.bitcast(array.data, vector.as_pointer()), align=2)
        is_below = builder.icmp_signed("<", row, vector([limit.literal_value] * LANES))
        return builder.zext(builder.bitcast(is_below, ir.IntType(LANES)), ir.IntType(64))

    return (types.int64(states, limit), generate) if isinstance(limit, types.Literal) else None


@inlined
def take_lane(lanes: int) -> tuple[int, int]:
    """The lowest of these lanes, and the others."""
    return _trailing_zeros(lanes) & (LANES - 1), lanes & (lanes - 1)


@merged
def refill(shoes: Shoes) -> None:
    for card in range(CARDS):
        for lane in range(LANES):
            shoes.up_to[card * LANES + lane] = shoes.full[card]
    shoes.shuffled[0] = 0


@called
def shuffle_until(shoes: Shoes, wanted: int, size: int, is_counting: bool) -> None:
    """Have this many places shuffled in every lane, or else the whole shoe."""
    for place in range(shoes.shuffled[0], min(wanted, size)):
        _pick_places(shoes, size - place)
        cards, running = shoes.cards[np.uint64(place)], shoes.running.flat
        for lane in range(len(cards)):
            cards[lane] = _take_chosen(shoes, lane)
        for lane in range(len(cards) * is_counting):
            # As two rows, LLVM would fear that they overlap, and use no vectors.
            at = np.uint64(place * LANES + lane)
            running[at + Word(LANES)] = running[at] + (cards[lane] >> TAG_SHIFT)
        shoes.shuffled[0] = place + 1


@called
def append_discard(shoes: Shoes, lane: int, discards: int, place: int, size: int) -> None:
    """Lay one more of the lane's first cards, chosen at random, past the end of its shoe."""
    left, cards = size + discards - place, shoes.cards
    while True:
        product = (_draw_word(shoes.words, lane % GENERATORS) >> np.uint64(48)) * np.uint64(left)
        if Short(product) >= _least_fair(left):
            break
    # One step of Fisher-Yates, on a copy of the discards that the first step makes.
    for each in range(discards if place == size else 0):
        cards[size + each, lane] = cards[each, lane]
    chosen = place + np.int64(product >> np.uint64(16))
    cards[place, lane], cards[chosen, lane] = cards[chosen, lane], cards[place, lane]
    shoes.running[place + 1, lane] = shoes.running[place, lane] + (cards[place, lane] >> TAG_SHIFT)


@inlined
def draw_share(shoes: Shoes, lane: int) -> float:
    """A random number above 0, and up to 1."""
    return float((_draw_word(shoes.words, lane % GENERATORS) >> np.uint64(11)) + 1) / 2**53


@merged
def _pick_places(shoes: Shoes, left: int) -> None:
    """For each lane, a number below `left`."""
    chosen, least_fair, highest = shoes.chosen, _least_fair(left), Short(_UNCHOSEN)
    for lane in range(LANES):
        chosen[lane] = _UNCHOSEN
    while highest == _UNCHOSEN:
        for generator in range(len(chosen) // 4):
            shoes.words[4 * GENERATORS + generator] = _draw_word(shoes.words, generator)
        highest = Short(0)
        for lane in range(len(chosen)):
            # This is `left` too. Read as 16 bits, it lets LLVM multiply 16 lanes at once.
            product = np.uint32(shoes.bits[lane] * shoes.up_to[_TENS + lane])
            is_taken = (chosen[lane] == _UNCHOSEN) & (Short(product) >= least_fair)
            chosen[lane] = number = Short(product >> Short(16)) if is_taken else chosen[lane]
            highest = number if number > highest else highest


@inlined
def _least_fair(left: int) -> Short:
    """16 bits times `left` has the choice in its high half. A low half below this is rejected."""
    return Short(np.uint32(0x10000) % np.uint32(left))


@inlined
def _draw_word(words: NDArray[Word], generator: int) -> Word:
    a, b, c, d = (
        generator,
        generator + GENERATORS,
        generator + 2 * GENERATORS,
        generator + 3 * GENERATORS,
    )
    word, state = next_word((words[a], words[b], words[c], words[d]))
    words[a], words[b], words[c], words[d] = state
    return word


@inlined
def _take_chosen(shoes: Shoes, lane: int) -> np.int16:
    """The chosen card, counting from the aces up. It leaves the shoe."""
    chosen, taken = shoes.chosen[lane], shoes.faces[CARDS - 1]
    shoes.up_to[_TENS + lane] -= 1
    for card in range(CARDS - 2, -1, -1):
        up_to = shoes.up_to[card * LANES + lane]
        taken = shoes.faces[card] if chosen < up_to else taken
        shoes.up_to[card * LANES + lane] = up_to - (chosen < up_to)
    return np.int16(taken)


@merged
def play_round(
    rules: RuleTables,
    strategy: SeatTables,
    suits: SuitTables | None,
    space: Workspace,
    lane: int,
    moments: Floats,
) -> bool:
    """Play and record the lane's next round, and say whether its shoe goes on.

    So that no draw need check for the end of the shuffled cards, a round that went past it is
    played again with more of them. The cards before that point stay, so this favours nothing.
    """
    start, available = space.lanes[START + lane], space.shoes.shuffled[0]
    row = np.uint64(space.lanes[ROW + lane])
    round: Record = space.round[0]
    while True:
        begin_round(round, strategy.seats[row], Int(0))
        _play_on(rules, round, (strategy, space, lane, start, rules.others, rules.size))
        end, net = start + round.drawn, round.net
        if end <= available:
            net += _for_suits(rules, suits, space, round, lane)
            break
        if available < rules.size:
            shuffle_until(space.shoes, end, rules.size, strategy.is_counting)
            available = space.shoes.shuffled[0]
        elif available < rules.size + start:
            append_discard(space.shoes, lane, start, available, rules.size)
            available += 1
        else:
            net = 0  # With no card left, every stake returns.
            break
    record(moments[row], net / rules.units_per_bet)
    if not round.shows_hole:
        space.lanes[NEVER_SHOWN + lane] += 1
        space.lanes[NEVER_COUNTED + lane] += strategy.half_tags[round.hole]
    return end < rules.cut and note_next_round(rules, strategy, space, lane, end)


@inlined
def _for_suits(
    rules: RuleTables, suits: SuitTables | None, space: Workspace, round: Record, lane: int
) -> int:
    extra = Int(0)
    if suits is None:  # Numba then compiles none of this, which keeps counting a fifth faster.
        return extra
    for hand in range(round.ours_finished):
        row = round.payoff_rows[hand]
        if suits.up_to[row, -1]:
            share, pattern = draw_share(space.shoes, lane) * suits.up_to[row, -1], 0
            while suits.up_to[row, pattern] < share:
                pattern += 1
            extra += suits.extra[row, pattern, rules.kinds[round.dealer].ending]
    return extra


@inlined
def note_next_round(
    rules: RuleTables, strategy: SeatTables, space: Workspace, lane: int, place: int
) -> bool:
    """Note where the lane's next round starts and at what count, and say whether we stay."""
    space.lanes[START + lane] = place
    if not strategy.is_counting:
        return True
    running = space.shoes.running[np.uint64(place), lane] - space.lanes[NEVER_COUNTED + lane]
    unseen = rules.size - place + space.lanes[NEVER_SHOWN + lane]
    is_watching = np.uint64(np.uint64(space.lanes[ROW + lane]) % np.uint64(ROWS) == WATCHING)
    row = strategy.rows[is_watching, column_of(scale_at(strategy.scales, unseen), running)]
    space.lanes[ROW + lane] = row + strategy.depth_rows[np.uint64(place)]
    return bool(row != LEAVING)


@inlined
def count_in_play(
    size: int, strategy: SeatTables, space: Workspace, lane: int, place: int, hole: int
) -> int:
    """The count's column in mid-round. `hole` is the hole card's tag."""
    never_shown, never_counted = space.lanes[NEVER_SHOWN + lane], space.lanes[NEVER_COUNTED + lane]
    if place > size:  # The discards are back in the shoe, and so are unseen again.
        never_shown = space.lanes[START + lane]
        never_counted = space.shoes.running[never_shown, lane] - strategy.starting_halves
    running = space.shoes.running[np.uint64(place), lane] - never_counted - hole
    unseen = max(1, size - place + never_shown + 1)
    return column_of(scale_at(strategy.scales, unseen), running)


@inlined
def _draw(source: Source, round: Record, taker: int) -> int:
    _, space, lane, start, _, _ = source
    return Int(space.shoes.cards[np.uint64(start + round.drawn), lane] & CARD_BITS)


@inlined
def _count(source: Source, round: Record) -> int:
    strategy, space, lane, start, _, size = source
    hole = strategy.half_tags[round.hole]
    return count_in_play(size, strategy, space, lane, start + round.drawn, hole)


@inlined
def _insure(source: Source, round: Record) -> int:
    strategy, _, _, _, _, _ = source
    return INSURE if strategy.is_counting and strategy.insures[_count(source, round)] else DECLINE


@inlined
def _choose(source: Source, round: Record) -> int:
    strategy, _, _, _, others, _ = source
    is_ours = np.uint64(round.seat >= others)
    layer = np.uint64(layer_of(strategy.decisions.shape[1], round))
    decision = Int(strategy.decisions[is_ours, layer, round.column, round.hand])
    if decision < FIRST_INDEX:
        return decision
    return Int(strategy.index_plays[decision - FIRST_INDEX, _count(source, round)])


_play_on = compile_round(_draw, _insure, _choose)
