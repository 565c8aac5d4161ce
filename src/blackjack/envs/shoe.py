"""A shoe that is only counts. A card is picked when it is dealt, so its size costs nothing."""

import numpy as np

from blackjack.analysis.kernels.compiling import Int, Record, inlined
from blackjack.analysis.kernels.hand_graph import CARDS
from blackjack.analysis.kernels.random_words import Word, next_word
from blackjack.core.referee import HOLE_CARD
from blackjack.envs.layout import ANY_CARD, Chosen, EnvTables

_SPAN = Word(2**32)


@inlined
def new_shoe(tables: EnvTables, episode: Record, chosen: Chosen) -> None:
    _fill(tables, episode)
    episode.dealt = episode.logged = 0
    for place in range(episode.chosen):
        if chosen[place] != ANY_CARD:
            _take(episode, chosen[place])


@inlined
def draw(tables: EnvTables, episode: Record, chosen: Chosen, taker: int) -> int:
    if episode.dealt < episode.chosen and chosen[episode.dealt] != ANY_CARD:
        card = int(np.int64(chosen[episode.dealt]))
    else:
        if episode.pool_size == 0:
            _reshuffle_discards(tables, episode)
        card = _pick(episode)
        _take(episode, card)
    episode.log[episode.logged, 0], episode.log[episode.logged, 1] = card, taker
    episode.logged += 1
    episode.dealt += 1
    episode.unseen[card] -= taker != HOLE_CARD
    return card


@inlined
def _pick(episode: Record) -> int:
    place = _number_below(episode, Word(episode.pool_size))
    card = passed = 0
    for each in range(CARDS - 1):
        passed += episode.pool[each]
        card += passed <= place
    return card


@inlined
def _number_below(episode: Record, limit: Word) -> int:
    """Exactly uniform: a draw that would favour some numbers is rejected, by Lemire's method."""
    state = episode.generator
    while True:
        word, after = next_word((state[0], state[1], state[2], state[3]))
        state[0], state[1], state[2], state[3] = after
        product = word // _SPAN * limit
        if product % _SPAN >= limit or product % _SPAN >= _SPAN % limit:
            return int(np.int64(product // _SPAN))


@inlined
def _take(episode: Record, card: int) -> None:
    episode.pool[card] -= 1
    episode.pool_size -= 1


@inlined
def _fill(tables: EnvTables, episode: Record) -> None:
    size = 0
    for card in range(CARDS):
        episode.pool[card] = episode.unseen[card] = tables.shoe[card]
        size += tables.shoe[card]
    episode.pool_size = size


@inlined
def _reshuffle_discards(tables: EnvTables, episode: Record) -> None:
    """There always are some, since one seat's round cannot use up a whole deck."""
    _fill(tables, episode)
    for place in range(episode.logged):
        card, taker = Int(episode.log[place, 0]), episode.log[place, 1]
        _take(episode, card)
        episode.unseen[card] -= taker != HOLE_CARD
