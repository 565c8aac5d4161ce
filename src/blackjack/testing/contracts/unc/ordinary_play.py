"""The hands that harm is measured on: the player hits below 17."""

import random
from collections.abc import Iterator

from blackjack.cards import DECK, format_cards
from blackjack.game import BlackjackGame
from blackjack.testing.calls import Call, watched
from blackjack.testing.contracts.unc import moves
from blackjack.testing.drivers.in_process import ScriptRun

# Hands share a deck, so one card too many spoils all that follow. Most games are therefore short.
_HANDS_IN_EACH_GAME = ([2] * 20 + [10]) * 12


def ordinary_games(seed: int) -> Iterator[tuple[Call, ...]]:
    rng = random.Random(seed)
    for hands in _HANDS_IN_EACH_GAME:
        run = ScriptRun(BlackjackGame)
        start = (moves.new(format_cards(rng.sample(DECK, len(DECK)))), moves.INIT)
        for call in start:
            run.answer(call)
        plays = [call for _ in range(hands) for call in _hand(run)]
        yield (*start, *moves.TALLY, *watched(plays, moves.GETTERS))


def _hand(run: ScriptRun) -> Iterator[Call]:
    def made(call: Call) -> Call:
        run.answer(call)
        return call

    game = run.engine
    yield made(moves.SETUP)
    while game.player_can_hit() and game.calc_points(game.get_player_hand()) < 17:
        yield made(moves.HIT)
    yield from map(made, (moves.DEALER_PLAYS, moves.DECIDE))
