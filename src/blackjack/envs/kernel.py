"""One step of many episodes. It serves both environments, alone and as vectors."""

from typing import Any

import numpy as np

from blackjack.analysis.arrays import Ints
from blackjack.analysis.graph.hand_graph import CARDS, DECLINE, INSURE, SPLIT, STAND
from blackjack.analysis.kernels.compiling import Int, Record, Records, inlined, kernel
from blackjack.analysis.kernels.random_words import Word, next_word
from blackjack.analysis.kernels.round import (
    DEALING,
    SETTLED,
    WAIT,
    RuleTables,
    begin_round,
    compile_round,
)
from blackjack.core.referee import HOLE_CARD
from blackjack.envs.layout import (
    ANY_CARD,
    BET,
    BETTING,
    FIRST_BET,
    IN_ROUND,
    IS_INSURANCE,
    OVER,
    UNPAID,
    UNSEEN,
    UP,
    Chosen,
    EnvTables,
    Mask,
    Results,
)

_SPAN = Word(2**32)


_INSURANCE = 1 << INSURE | 1 << DECLINE

Source = tuple[EnvTables, Record, Chosen]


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


@kernel
def step_all(
    rules: tuple[Any, ...],
    others: tuple[Any, ...],
    episodes: Records,
    chosen: Chosen,
    actions: Ints,
    results: tuple[Any, ...],
) -> None:
    """An episode that is over starts anew, whatever its action, unless that is WAIT.

    It takes plain tuples, since Numba is slow to tell a named one's type at each call.
    """
    tables, out = EnvTables(RuleTables(*rules), *others), Results(*results)
    for number in range(len(episodes)):
        episode: Record = episodes[number]
        units = 0
        if actions[number] != WAIT:
            units = _step(tables, episode, chosen[number], actions[number])
        out.rewards[number] = units * episode.bet / tables.rules.units_per_bet
        out.terminated[number] = episode.phase == OVER
        _show_hand(tables, episode, out.observations[number], out.masks[number])
        if len(tables.bets):
            _show_shoe(episode, out.observations[number], out.masks[number])


@inlined
def _step(tables: EnvTables, episode: Record, chosen: Chosen, action: int) -> int:
    """The reward, in units of the graph for a bet of 1."""
    round, is_reset = episode.round, episode.phase == OVER
    if is_reset:
        new_shoe(tables, episode, chosen)
        episode.phase, episode.bet, episode.legal = BETTING, 1, 0
        if len(tables.bets):
            return 0
    episode.action = action
    if episode.phase == BETTING:
        if len(tables.bets):
            episode.bet = tables.bets[max(0, action - FIRST_BET)]
        begin_round(round, Int(1), Int(episode.chosen_hits))
        episode.phase, episode.action, episode.is_insured = IN_ROUND, WAIT, False
        episode.logged = episode.chosen_hits = 0

    paid = -tables.premium * episode.is_insured
    _play_on(tables.rules, round, (tables, episode, chosen))
    if round.phase != SETTLED:
        return Int(-tables.premium * episode.is_insured - paid)
    if is_reset:
        episode.phase, episode.legal = UNPAID, 1 << STAND
        return 0

    episode.unseen[round.hole] -= round.shows_hole
    if len(tables.bets) and episode.dealt < tables.rules.cut:
        episode.phase, episode.legal = BETTING, 0
    else:
        episode.phase, episode.legal, episode.chosen = OVER, 1 << STAND, 0
    return Int(round.net - paid)


@inlined
def _draw(source: Source, round: Record, taker: int) -> int:
    tables, episode, chosen = source
    if taker >= 0:
        episode.hand_before = round.openings[0] if round.phase == DEALING else round.hand
        episode.last_place = episode.logged
    return draw(tables, episode, chosen, taker)


@inlined
def _insure(source: Source, round: Record) -> int:
    _, episode, _ = source
    if round.extra_cards:  # A hand that starts with hits has declined.
        return DECLINE
    action = _agents_action(episode, Int(_INSURANCE), Int(DECLINE))
    episode.is_insured = action == INSURE
    return action


@inlined
def _choose(source: Source, round: Record) -> int:
    tables, episode, _ = source
    legal = Int(tables.sights[round.hand].legal[np.uint8(round.held - 1), round.up])
    action = _agents_action(episode, legal, Int(STAND)) if legal else STAND
    if action == SPLIT:  # The hands that wait are all alike, so the new one may as well be last.
        episode.log[episode.last_place, 1] = round.held
    return action


@inlined
def _agents_action(episode: Record, legal: int, otherwise: int) -> int:
    """The action of this step, once. After that the agent has to be asked again."""
    action, episode.action, episode.legal = Int(episode.action), WAIT, legal
    return action if action == WAIT or (action < FIRST_BET and legal >> action & 1) else otherwise


_play_on = compile_round(_draw, _insure, _choose)


@inlined
def _show_hand(tables: EnvTables, episode: Record, observation: Ints, mask: Mask) -> None:
    observed, card = (
        tables.sights[episode.hand_before].observed,
        np.uint8(episode.log[episode.last_place, 0]),
    )
    for entry in range(BET):
        observation[entry] = observed[card, entry]
    observation[UP], observation[IS_INSURANCE] = episode.round.up + 1, episode.legal == _INSURANCE
    legal = episode.legal
    for action in range(FIRST_BET):
        mask[action] = legal >> action & 1


@inlined
def _show_shoe(episode: Record, observation: Ints, mask: Mask) -> None:
    observation[BET] = episode.bet
    if episode.phase in (BETTING, OVER):
        for entry in range(UNSEEN):
            observation[entry] = 0
    for card in range(CARDS):
        observation[UNSEEN + card] = episode.unseen[card]
    for action in range(FIRST_BET, len(mask)):
        mask[action] = episode.phase == BETTING
