"""One step of many episodes. It serves both environments, alone and as vectors."""

from typing import Any

import numpy as np

from blackjack.analysis.kernels.compiling import Int, Ints, Record, Records, inlined, kernel
from blackjack.analysis.kernels.hand_graph import CARDS, DECLINE, INSURE, SPLIT, STAND
from blackjack.analysis.kernels.round import (
    DEALING,
    SETTLED,
    WAIT,
    begin_round,
    compile_round,
)
from blackjack.analysis.kernels.rule_tables import RuleTables
from blackjack.envs.drawing import draw, new_shoe
from blackjack.envs.layout import BETTING, IN_ROUND, OVER, UNPAID, Chosen, Results, Tables
from blackjack.envs.observations import BET, FIRST_BET, IS_INSURANCE, UNSEEN, UP, Mask

_INSURANCE = 1 << INSURE | 1 << DECLINE

Source = tuple[Tables, Record, Chosen]


@kernel
def step_all(
    rules: tuple[Any, ...],
    others: tuple[Any, ...],
    games: Records,
    chosen: Chosen,
    actions: Ints,
    results: tuple[Any, ...],
) -> None:
    """A game that is over starts a new episode, whatever its action, unless that is WAIT.

    It takes plain tuples, since Numba is slow to tell a named one's type at each call.
    """
    tables, out = Tables(RuleTables(*rules), *others), Results(*results)
    for number in range(len(games)):
        game: Record = games[number]
        units = 0
        if actions[number] != WAIT:
            units = _step(tables, game, chosen[number], actions[number])
        out.rewards[number] = units * game.bet / tables.rules.units_per_bet
        out.terminated[number] = game.phase == OVER
        _show_hand(tables, game, out.observations[number], out.masks[number])
        if len(tables.bets):
            _show_shoe(game, out.observations[number], out.masks[number])


@inlined
def _step(tables: Tables, game: Record, chosen: Chosen, action: int) -> int:
    """The reward, in units of the graph for a bet of 1."""
    round, is_reset = game.round, game.phase == OVER
    if is_reset:
        new_shoe(tables, game, chosen)
        game.phase, game.bet, game.legal = BETTING, 1, 0
        if len(tables.bets):
            return 0
    game.action = action
    if game.phase == BETTING:
        if len(tables.bets):
            game.bet = tables.bets[max(0, action - FIRST_BET)]
        begin_round(tables.rules, round, Int(game.chosen_hits))
        game.phase, game.action, game.is_insured = IN_ROUND, WAIT, False
        game.logged = game.chosen_hits = 0

    paid = -tables.premium * game.is_insured
    _play_on(tables.rules, round, (tables, game, chosen))
    if round.phase != SETTLED:
        return Int(-tables.premium * game.is_insured - paid)
    if is_reset:
        game.phase, game.legal = UNPAID, 1 << STAND
        return 0

    game.unseen[round.hole] -= round.shows_hole
    if len(tables.bets) and game.dealt < tables.rules.cut:
        game.phase, game.legal = BETTING, 0
    else:
        game.phase, game.legal, game.chosen = OVER, 1 << STAND, 0
    return Int(round.net - paid)


@inlined
def _draw(source: Source, round: Record, taker: int) -> int:
    tables, game, chosen = source
    if taker >= 0:
        game.hand_before = round.openings[0] if round.phase == DEALING else round.hand
        game.last_place = game.logged
    return draw(tables, game, chosen, taker)


@inlined
def _insure(source: Source, round: Record) -> int:
    _, game, _ = source
    if round.extra_cards:  # A hand that starts with hits has declined.
        return DECLINE
    action = _agents_action(game, Int(_INSURANCE), Int(DECLINE))
    game.is_insured = action == INSURE
    return action


@inlined
def _choose(source: Source, round: Record) -> int:
    tables, game, _ = source
    legal = Int(tables.sights[round.hand].legal[np.uint8(round.held - 1), round.up])
    action = _agents_action(game, legal, Int(STAND)) if legal else STAND
    if action == SPLIT:  # The hands that wait are all alike, so the new one may as well be last.
        game.log[game.last_place, 1] = round.held
    return action


@inlined
def _agents_action(game: Record, legal: int, otherwise: int) -> int:
    """The action of this step, once. After that the agent has to be asked again."""
    action, game.action, game.legal = Int(game.action), WAIT, legal
    return action if action == WAIT or (action < FIRST_BET and legal >> action & 1) else otherwise


_play_on = compile_round(_draw, _insure, _choose)


@inlined
def _show_hand(tables: Tables, game: Record, observation: Ints, mask: Mask) -> None:
    observed, card = (
        tables.sights[game.hand_before].observed,
        np.uint8(game.log[game.last_place, 0]),
    )
    for entry in range(BET):
        observation[entry] = observed[card, entry]
    observation[UP], observation[IS_INSURANCE] = game.round.up + 1, game.legal == _INSURANCE
    legal = game.legal
    for action in range(FIRST_BET):
        mask[action] = legal >> action & 1


@inlined
def _show_shoe(game: Record, observation: Ints, mask: Mask) -> None:
    observation[BET] = game.bet
    if game.phase in (BETTING, OVER):
        for entry in range(UNSEEN):
            observation[entry] = 0
    for card in range(CARDS):
        observation[UNSEEN + card] = game.unseen[card]
    for action in range(FIRST_BET, len(mask)):
        mask[action] = game.phase == BETTING
