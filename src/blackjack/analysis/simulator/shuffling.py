"""An exactly uniform shuffle, done only as far as the cards are needed.

No card is moved. A lane keeps how many cards of each points it has left, and its next card is any
one of them. That takes no branch and no lookup, so all lanes do it at once in vector registers.
A choice takes 16 bits, and bits that would favour some cards are rejected, by Lemire's method.
"""

import numpy as np
from numpy.typing import NDArray

from blackjack.analysis.kernels.compiling import called, inlined, merged
from blackjack.analysis.kernels.hand_graph import CARDS
from blackjack.analysis.kernels.random_words import Word, next_word
from blackjack.analysis.simulator.layout import GENERATORS, LANES, TAG_SHIFT, Shoes

Short = np.uint16

_UNCHOSEN = 0xFFFF
_TENS = (CARDS - 1) * LANES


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
        _choose(shoes, size - place)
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
def _choose(shoes: Shoes, left: int) -> None:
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
