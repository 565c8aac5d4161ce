"""Long games, and call sequences that nobody thought of. The seed of the terms chooses them."""

import random
from collections.abc import Iterator

from blackjack.cards import DECK, format_cards
from blackjack.testing.calls import Call, Script, watched
from blackjack.testing.contracts.hands import decks_needed
from blackjack.testing.contracts.umd import hands, moves
from blackjack.testing.terms import Terms

# So that wrong payouts never end a long game, and take its other evidence with them.
_PLENTY = 5 * 10**8


def bets(terms: Terms) -> tuple[int, ...]:
    """Five times any of these fits in Java's int. The contract's own limit is for `strict`."""
    usual = (1, 2, 5, 7, 25, 101, 200, 1000, 10**6 + 1, 10**8 + 1)
    return (*usual, 10**18 + 1) if terms.strict and not terms.is_java else usual


def bad_amounts(terms: Terms) -> tuple[object, ...]:
    return (-1, -5) if terms.is_java else (-1, -5, 2.5, True, "5", None)


def scripts(terms: Terms) -> Iterator[Script]:
    rng = random.Random(terms.seed)
    for decks, rounds in ((1, 300), (2, 60), (6, 30)):
        yield Script(watched(_long_game(rng, decks, rounds), moves.GETTERS), "many-rounds")
    for _ in range(40):
        calls = [call for _ in range(40) for call in _anything(rng, terms)]
        start = moves.new(rng.choice([1, 2, 4, 5, 7]))
        yield Script((start, moves.set_account(_PLENTY), *calls, *moves.GETTERS), "many-rounds")


def _long_game(rng: random.Random, decks: int, rounds: int) -> Iterator[Call]:
    yield from (moves.new(decks), moves.set_account(_PLENTY))
    showdowns = [pair for pair in hands.showdowns() if decks_needed("".join(pair)) <= decks]
    for player, dealer in rng.choices(showdowns, k=rounds):
        if rng.random() < 0.2:
            yield moves.set_bet(rng.randint(1, 99))
        yield from hands.round_of(player, dealer, rng.randrange(4))


def _anything(rng: random.Random, terms: Terms) -> list[Call]:
    """A call that is refused or left open at that point is left out of the script's answer key."""
    bet = rng.choice([rng.randint(0, 99), rng.choice([*bets(terms)[:9], *bad_amounts(terms)])])
    account = rng.choice([_PLENTY + rng.randrange(1000), rng.choice(bad_amounts(terms))])
    deal = moves.deal(format_cards(rng.sample(DECK, 10)))
    choices = [
        [deal, *[moves.HIT] * rng.randrange(3), *[moves.STAND] * rng.randrange(2)],
        [rng.choice([moves.HIT, moves.STAND, moves.SHUFFLE])],
        [rng.choice([moves.set_bet(bet), moves.set_account(account)])],
        [rng.choice(moves.GETTERS)],
        list(moves.GETTERS),
    ]
    return rng.choice(choices)
