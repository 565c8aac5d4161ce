"""One step of many episodes. It serves both environments, alone and as vectors."""

from blackjack.analysis.kernels.compiling import Ints, inlined, kernel
from blackjack.analysis.kernels.hand_graph import STAND
from blackjack.envs.drawing import new_shoe
from blackjack.envs.layout import (
    BETTING,
    CARDS,
    INSURING,
    OVER,
    SETTLING,
    WAIT,
    Chosen,
    Record,
    Records,
    Results,
    Tables,
)
from blackjack.envs.observations import BET, FIRST_BET, IS_INSURANCE, UNSEEN, UP, Mask
from blackjack.envs.one_round import advance, settle


@kernel
def step_all(tables: Tables, games: Records, chosen: Chosen, actions: Ints, out: Results) -> None:
    """A game that is over starts a new episode, whatever its action, unless that is WAIT."""
    for number in range(len(games)):
        game: Record = games[number]
        units = 0
        if actions[number] != WAIT:
            units = _step(tables, game, chosen[number], actions[number])
        out.rewards[number] = units * game.bet / tables.units_per_bet
        out.terminated[number] = game.phase == OVER
        _show_hand(tables, game, out.observations[number], out.masks[number])
        if len(tables.bets):
            _show_shoe(game, out.observations[number], out.masks[number])


@inlined
def _step(tables: Tables, game: Record, chosen: Chosen, action: int) -> int:
    """The reward, in units of the graph for a bet of 1."""
    is_reset = game.phase == OVER
    if is_reset:
        new_shoe(tables, game, chosen)
        game.phase, game.bet, game.legal = BETTING, 1, 0
        if len(tables.bets):
            return 0
    if game.phase == BETTING:
        game.net = 0
        if len(tables.bets):
            game.bet = tables.bets[max(0, action - FIRST_BET)]
    paid = game.net
    if game.phase != SETTLING:
        advance(tables, game, chosen, action)
    # A reset has no reward to give, so a round without a choice waits for one step.
    if game.phase == SETTLING and not is_reset:
        settle(tables, game, chosen)
        if game.dealt < tables.cut:
            game.phase, game.legal = BETTING, 0
        else:
            game.phase, game.legal, game.chosen = OVER, 1 << STAND, 0
    return int(game.net - paid)


@inlined
def _show_hand(tables: Tables, game: Record, observation: Ints, mask: Mask) -> None:
    observed, card = tables.kinds[game.hand_before].observed, game.log[game.last_place, 0]
    for entry in range(BET):
        observation[entry] = observed[card, entry]
    observation[UP], observation[IS_INSURANCE] = game.up + 1, game.phase == INSURING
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
