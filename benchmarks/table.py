"""Rounds per CPU-second of "deal, hit below 17, stand", beside other libraries; and memory."""

import random
import time
import tracemalloc
from collections.abc import Callable

import blackjack21
import gymnasium
import pyspiel

from blackjack import Action, Blackjack, Rules, Table

ROUNDS = 5_000
REPEATS = 30


def our_table(rounds: int, bet: int = 10) -> None:
    table = Table(Rules(), random.Random(1), chips=10**9)
    for _ in range(rounds):
        table.deal(bet)
        while actions := table.legal_actions:
            if Action.DECLINE in actions:
                table.act(Action.DECLINE)
            elif table.view().seats[0].hands[0].total < 17:
                table.act(Action.HIT)
            else:
                table.act(Action.STAND)


def our_table_with_half_chips(rounds: int) -> None:
    our_table(rounds, bet=5)


def our_engine(rounds: int) -> None:
    engine = Blackjack(random.Random(1))
    engine.set_account_amount(10**9)
    for _ in range(rounds):
        engine.deal()
        while (totals := engine.get_player_cards_total()) and totals[-1] < 17:
            engine.player_hit()
        if totals:
            engine.player_stand()


def blackjack21_table(rounds: int) -> None:
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=6)
    table = blackjack21.Table([("me", 10)], deck, on_round_reset=blackjack21.shoe_reset_hook(deck))
    for _ in range(rounds):
        table.start_game()
        while table.state is blackjack21.GameState.PLAYERS_TURN:
            if table.current_hand.total < 17:
                table.hit()
            else:
                table.stand()


def open_spiel(rounds: int) -> None:
    game, rng = pyspiel.load_game("blackjack"), random.Random(1)
    for _ in range(rounds):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.legal_actions()))
            else:
                state.apply_action(int(state.get_best_player_total(0) >= 17))


def gymnasium_env(rounds: int) -> None:
    env = gymnasium.make("Blackjack-v1")
    env.reset(seed=1)
    for _ in range(rounds):
        (total, _, _), _ = env.reset()
        is_over = False
        while not is_over:
            (total, _, _), _, is_over, _, _ = env.step(int(total < 17))


def speeds(*players: Callable[[int], None]) -> dict[Callable[[int], None], float]:
    """The best of several turns each, taken in rotation so that all meet the same machine."""
    best = dict.fromkeys(players, 0.0)
    for player in players * REPEATS:
        start = time.process_time()
        player(ROUNDS)
        best[player] = max(best[player], ROUNDS / (time.process_time() - start))
    return best


def peak_memory(rounds: int) -> int:
    tracemalloc.start()
    our_table(rounds)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    pairs = [
        (our_table, blackjack21_table),
        (our_table_with_half_chips, blackjack21_table),
        (our_table, open_spiel),
        (our_engine, gymnasium_env),
    ]
    speed = speeds(*dict.fromkeys(player for pair in pairs for player in pair))
    for ours, theirs in pairs:
        print(
            f"{ours.__name__} {speed[ours]:,.0f}/s, {theirs.__name__} {speed[theirs]:,.0f}/s: "
            f"ratio {speed[ours] / speed[theirs]:.2f}"
        )
    for rounds in (10_000, 1_000_000):
        print(f"peak memory over {rounds:,} rounds: {peak_memory(rounds):,} bytes")
