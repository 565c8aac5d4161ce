"""A shoe that is only counts. A card is picked when it is dealt, so its size costs nothing."""

import numpy as np

from blackjack.analysis.kernels.compiling import Int, Record, inlined
from blackjack.analysis.kernels.hand_graph import CARDS
from blackjack.analysis.kernels.random_words import Word, next_word
from blackjack.core.referee import HOLE_CARD
from blackjack.envs.layout import ANY_CARD, Chosen, Tables

_SPAN = Word(2**32)


@inlined
def new_shoe(tables: Tables, game: Record, chosen: Chosen) -> None:
    _fill(tables, game)
    game.dealt = game.logged = 0
    for place in range(game.chosen):
        if chosen[place] != ANY_CARD:
            _take(game, chosen[place])


@inlined
def draw(tables: Tables, game: Record, chosen: Chosen, taker: int) -> int:
    if game.dealt < game.chosen and chosen[game.dealt] != ANY_CARD:
        card = int(np.int64(chosen[game.dealt]))
    else:
        if game.pool_size == 0:
            _reshuffle_discards(tables, game)
        card = _pick(game)
        _take(game, card)
    game.log[game.logged, 0], game.log[game.logged, 1] = card, taker
    game.logged += 1
    game.dealt += 1
    game.unseen[card] -= taker != HOLE_CARD
    return card


@inlined
def _pick(game: Record) -> int:
    place = _number_below(game, Word(game.pool_size))
    card = passed = 0
    for each in range(CARDS - 1):
        passed += game.pool[each]
        card += passed <= place
    return card


@inlined
def _number_below(game: Record, limit: Word) -> int:
    """Exactly uniform: a draw that would favour some numbers is rejected, by Lemire's method."""
    state = game.generator
    while True:
        word, after = next_word((state[0], state[1], state[2], state[3]))
        state[0], state[1], state[2], state[3] = after
        product = word // _SPAN * limit
        if product % _SPAN >= limit or product % _SPAN >= _SPAN % limit:
            return int(np.int64(product // _SPAN))


@inlined
def _take(game: Record, card: int) -> None:
    game.pool[card] -= 1
    game.pool_size -= 1


@inlined
def _fill(tables: Tables, game: Record) -> None:
    size = 0
    for card in range(CARDS):
        game.pool[card] = game.unseen[card] = tables.shoe[card]
        size += tables.shoe[card]
    game.pool_size = size


@inlined
def _reshuffle_discards(tables: Tables, game: Record) -> None:
    """There always are some, since one seat's round cannot use up a whole deck."""
    _fill(tables, game)
    for place in range(game.logged):
        card, taker = Int(game.log[place, 0]), game.log[place, 1]
        _take(game, card)
        game.unseen[card] -= taker != HOLE_CARD
