"""The hands that a `BlackjackEngine` is dealt on purpose."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from blackjack.testing.calls import Call
from blackjack.testing.contracts import hands
from blackjack.testing.contracts.hands import VALUES, counted
from blackjack.testing.contracts.umd import moves
from blackjack.testing.contracts.umd.reference import dealers_rules
from blackjack.testing.terms import Terms

# With many more, a right engine that tries each ace as 1 and as 11 would run out of time.
_MANY_ACES = "A" * 12


@cache
def player_hands() -> list[str]:
    """Every two cards, every pattern of aces, and hands of up to 17 cards with each total."""
    pairs = map("".join, product(VALUES, repeat=2))
    triples = (*map("".join, product("A24579Q", repeat=3)), "AKQ", "KQA", "KAQ", "678", "666")
    found = dict.fromkeys([*pairs, *triples, *_ace_patterns(), *_every_length_and_total()])
    return sorted((hand for hand in found if not counted(hand[:-1]).is_bust), key=len)


def dealer_hands(terms: Terms) -> list[str]:
    """The same hands, each cut or extended to where the dealer stops."""
    rules = dealers_rules(terms)
    played = dict.fromkeys(hands.as_dealer_plays(rules, hand) for hand in player_hands())
    return sorted(played, key=len)


@cache
def showdowns() -> list[tuple[str, str]]:
    """Every pairing of final totals, but for the soft 16 that the course leaves open."""
    players = [hand for hand in player_hands() if not counted(hand).is_bust]
    dealers = [hand for hand in dealer_hands(Terms()) if counted(hand).totals != [6, 16]]
    return list(product(hands.one_of_each_kind(players), hands.one_of_each_kind(dealers)))


def round_of(player: str, dealer: str, first_suit: int = 0) -> tuple[Call, ...]:
    """The commands that play these hands out."""
    values = player[0] + dealer[0] + player[1] + dealer[1] + player[2:] + dealer[2:]
    hits = [moves.HIT] * (len(player) - 2)
    stand = [] if counted(player).is_bust else [moves.STAND]
    return (moves.deal(hands.with_suits(values, first_suit)), *hits, *stand)


def _ace_patterns() -> Iterator[str]:
    for length in range(4, 7):
        for aces in product((True, False), repeat=length):
            for others in ("232323", "K43222"):
                fillers = iter(others)
                yield "".join("A" if is_ace else next(fillers) for is_ace in aces)


def _every_length_and_total() -> Iterator[str]:
    """Low cards come first, so that the dealer too draws these hands to their end."""
    for length in range(3, 23):
        for start in (
            _MANY_ACES + "2" * 10,
            "2" * 22,
            "222233334444",
            "AAAA22223333",
            "2235AAAAAAAAAAAA",
        ):
            if length < 12 or start[0] == "A":
                yield from (start[: length - 1] + last for last in "A23456789J")
    yield from ("66" + "A" * aces for aces in range(1, 11))
    yield from ("AAAAA" + "7" + "A" * aces for aces in range(1, 5))
    yield "AAAA8" + "A" * 4
