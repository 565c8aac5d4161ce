"""The solver's CPU time and memory, beside a plain memoised recursion.

The recursion has no splits, which are most of the solver's work. It also checks the answer.
"""

import resource
import statistics
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations_with_replacement

from blackjack import Rules
from blackjack.analysis import side_bet_odds, solve
from blackjack.paytables import BUILT_IN

FULL_SHOE = (24,) * 9 + (96,)


def draws(shoe: tuple[int, ...]):
    for index, count in enumerate(shoe):
        if count:
            yield index + 1, count / sum(shoe), (*shoe[:index], count - 1, *shoe[index + 1 :])


def best_total(hard: int, has_ace: bool) -> int:
    return hard + 10 if has_ace and hard <= 11 else hard


@cache
def dealer_finishes(shoe: tuple[int, ...], hard: int, has_ace: bool) -> tuple[float, ...]:
    """The chances of 17 to 21 and of a bust."""
    if (total := best_total(hard, has_ace)) >= 17:
        return tuple(float(min(total, 22) == end) for end in range(17, 23))
    after = [
        (p, dealer_finishes(rest, hard + card, has_ace or card == 1))
        for card, p, rest in draws(shoe)
    ]
    return tuple(sum(p * chances[end] for p, chances in after) for end in range(6))


@cache
def stand(shoe: tuple[int, ...], up: int, total: int) -> float:
    """Like every value here, this leaves out the deals in which the dealer has a blackjack."""
    value = 0.0
    for hole, p, rest in draws(shoe):
        if {up, hole} != {1, 10} and total > 21:
            value -= p
        elif {up, hole} != {1, 10}:
            for end, chance in enumerate(dealer_finishes(rest, up + hole, 1 in (up, hole)), 17):
                value += p * chance * (1 if end > 21 else (total > end) - (total < end))
    return value


@cache
def hit_or_stand(shoe: tuple[int, ...], up: int, hard: int, has_ace: bool) -> float:
    standing = stand(shoe, up, best_total(hard, has_ace))
    if hard >= 21:
        return standing
    hitting = sum(
        p * hit_or_stand(rest, up, hard + c, has_ace or c == 1) for c, p, rest in draws(shoe)
    )
    return max(standing, hitting)


def opening(shoe: tuple[int, ...], up: int, cards: tuple[int, int]) -> float:
    peek = sum(p for hole, p, _ in draws(shoe) if {up, hole} == {1, 10})
    if set(cards) == {1, 10}:
        return 1.5 * (1 - peek)
    hard, has_ace = sum(cards), 1 in cards
    double = 2 * sum(
        p * stand(rest, up, best_total(hard + c, has_ace or c == 1)) for c, p, rest in draws(shoe)
    )
    return max(double, hit_or_stand(shoe, up, hard, has_ace)) - peek


def plain_recursion() -> float:
    total = 0.0
    for up, p_up, after_up in draws(FULL_SHOE):
        for first, p_first, after_first in draws(after_up):
            for second, p_second, rest in draws(after_first):
                total += p_up * p_first * p_second * opening(rest, up, (first, second))
        dealer_finishes.cache_clear()
    return total


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    for name, games in {
        "one deck": [Rules(decks=1)] * 21,
        "six decks": [Rules()] * 21,
        "1,000 decks": [Rules(decks=1000)] * 21,
        "new rules each time": [Rules(blackjack_payout=f"{n + 1}:{n}") for n in range(3, 24)],
        "spanish-21": [Rules.preset("spanish-21")] * 21,
        "free-bet": [Rules.preset("free-bet")] * 21,
    }.items():
        print(f"{name}: {statistics.median(seconds(partial(solve, each)) for each in games):.3f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    slowest_bet = max(seconds(partial(side_bet_odds, Rules(), name)) for name in BUILT_IN)
    print(f"slowest built-in side bet: {slowest_bet:.3f} s")
    for name in ("casino", "spanish-21", "free-bet"):
        solution, slowest = solve(Rules.preset(name)), {True: 0.0, False: 0.0}
        for first, second in combinations_with_replacement("A23456789T", 2):
            for up in "A23456789T":
                advise = partial(solution.action_values, f"{first} {second}", up)
                taken = statistics.median(seconds(advise) for _ in range(3))
                slowest[first == second] = max(slowest[first == second], 1000 * taken)
        print(f"slowest advice in {name}: {slowest[False]:.1f} ms; {slowest[True]:.1f} for a pair")

    start = time.process_time()
    expected = plain_recursion()
    theirs = time.process_time() - start
    assert abs(solve(Rules(max_hands=1)).expected_return - expected) < 1e-10
    ratio = theirs / statistics.median(seconds(partial(solve, Rules())) for _ in range(5))
    print(f"plain recursion, no splits: {theirs:.1f} s, {ratio:,.0f} times solve(Rules())")
