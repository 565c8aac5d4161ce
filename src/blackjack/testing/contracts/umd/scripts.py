"""The scripts that a `BlackjackEngine` is put through: chosen hands, long games, ordinary play."""

import random
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import combinations, product

from blackjack.cards import DECK, format_cards
from blackjack.engine import Blackjack
from blackjack.hand import Hand
from blackjack.testing.calls import Call, Script, on_other, watched
from blackjack.testing.contracts import contract
from blackjack.testing.contracts.contract import VALUES, counted, decks_needed
from blackjack.testing.contracts.umd import oracle
from blackjack.testing.contracts.umd.oracle import (
    GETTERS,
    HIT,
    SHUFFLE,
    STAND,
    deal,
    meets_soft_16,
    new,
    set_account,
    set_bet,
)
from blackjack.testing.contracts.umd.reference import Reference
from blackjack.testing.driver import ScriptRun
from blackjack.testing.terms import EITHER, Game, Terms, restacked

# With many more, a right engine that tries each ace as 1 and as 11 would run out of time.
_MANY_ACES = "A" * 12


# So that wrong payouts never end a long game, and take its other evidence with them.
_PLENTY = 5 * 10**8

_IN_ROUND = deal("2S JD 3H 8C 4D")
_AT_THE_TABLE = (*oracle.ABOUT_THE_ROUND, oracle.ACCOUNT)


_GAMES, _ROUNDS = 60, 10
_DECKS = (1, 1, 2, 4, 6)
_BETS = (1, 2, 5, 5, 10, 15, 20, 25, 50, 100)
_STACKED = 20
_WATCHED = (oracle.RNG, *oracle.ABOUT_THE_ROUND, oracle.BET, oracle.ACCOUNT)


@cache
def player_hands() -> list[str]:
    """Every two cards, every pattern of aces, and hands of up to 17 cards with each total."""
    pairs = map("".join, product(VALUES, repeat=2))
    triples = (*map("".join, product("A24579Q", repeat=3)), "AKQ", "KQA", "KAQ", "678", "666")
    found = dict.fromkeys([*pairs, *triples, *_ace_patterns(), *_every_length_and_total()])
    return sorted((hand for hand in found if not counted(hand[:-1]).is_bust), key=len)


def dealer_hands(terms: Terms) -> list[str]:
    """The same hands, each cut or extended to where the dealer stops."""
    played = dict.fromkeys(contract.as_dealer_plays(terms.rules, hand) for hand in player_hands())
    return sorted(played, key=len)


@cache
def showdowns(game: Game) -> list[tuple[str, str]]:
    """Every pairing of final totals, but for the soft 16 that the course leaves open."""
    players = [hand for hand in player_hands() if not counted(hand).is_bust]
    terms = Terms(game=game)
    dealers = [h for h in dealer_hands(terms) if not meets_soft_16(counted(h).cards, terms)]
    return list(product(contract.one_of_each_kind(players), contract.one_of_each_kind(dealers)))


def round_of(player: str, dealer: str, first_suit: int = 0) -> tuple[Call, ...]:
    """The commands that play these hands out."""
    values = player[0] + dealer[0] + player[1] + dealer[1] + player[2:] + dealer[2:]
    hits = [oracle.HIT] * (len(player) - 2)
    stand = [] if counted(player).is_bust else [oracle.STAND]
    return (oracle.deal(contract.with_suits(values, first_suit)), *hits, *stand)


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


def bets(terms: Terms) -> tuple[int, ...]:
    """Five times any of these fits in Java's int. The contract's own limit is for `strict`."""
    usual = (1, 2, 5, 7, 25, 101, 200, 1000, 10**6 + 1, 10**8 + 1)
    return (*usual, 10**18 + 1) if terms.strict and not terms.is_java else usual


def bad_amounts(terms: Terms) -> tuple[object, ...]:
    return (-1, -5) if terms.is_java else (-1, -5, 2.5, True, "5", None)


def _random_scripts(terms: Terms) -> Iterator[Script]:
    rng = random.Random(terms.seed)
    for decks, rounds in ((1, 300), (2, 60), (6, 30)):
        yield Script(
            watched(_long_game(rng, terms.game, decks, rounds), oracle.GETTERS), "many-rounds"
        )
    for _ in range(40):
        calls = [call for _ in range(40) for call in _anything(rng, terms)]
        start = oracle.new(rng.choice([1, 2, 4, 5, 7]))
        yield Script((start, oracle.set_account(_PLENTY), *calls, *oracle.GETTERS), "many-rounds")


def _long_game(rng: random.Random, game: Game, decks: int, rounds: int) -> Iterator[Call]:
    yield from (oracle.new(decks), oracle.set_account(_PLENTY))
    possible = [pair for pair in showdowns(game) if decks_needed("".join(pair)) <= decks]
    for player, dealer in rng.choices(possible, k=rounds):
        if rng.random() < 0.2:
            yield oracle.set_bet(rng.randint(1, 99))
        yield from round_of(player, dealer, rng.randrange(4))


def _anything(rng: random.Random, terms: Terms) -> list[Call]:
    """A call that is refused or left open at that point is left out of the script's answer key."""
    bet = rng.choice([rng.randint(0, 99), rng.choice([*bets(terms)[:9], *bad_amounts(terms)])])
    account = rng.choice([_PLENTY + rng.randrange(1000), rng.choice(bad_amounts(terms))])
    deal = oracle.deal(format_cards(rng.sample(DECK, 10)))
    choices = [
        [deal, *[oracle.HIT] * rng.randrange(3), *[oracle.STAND] * rng.randrange(2)],
        [rng.choice([oracle.HIT, oracle.STAND, oracle.SHUFFLE])],
        [rng.choice([oracle.set_bet(bet), oracle.set_account(account)])],
        [rng.choice(oracle.GETTERS)],
        list(oracle.GETTERS),
    ]
    return rng.choice(choices)


_WIN, _DRAW, _LOSS, _BUST, _DEALER_BUST, _BLACKJACK = _ENDINGS = [
    round_of(player, dealer)
    for player, dealer in [
        ("KQ", "J8"),
        ("K8", "J8"),
        ("K7", "J8"),
        ("K7Q", "J8"),
        ("K7", "J4Q"),
        ("AK", "J8"),
    ]
]
_EARLIER_GAMES = (
    on_other(new(), set_account(77), set_bet(11), *_DEALER_BUST),
    on_other(new(2), set_account(66), set_bet(12), _IN_ROUND, HIT, STAND),
)


def first_game(terms: Terms) -> tuple[Call, ...]:
    return in_dealing_order(terms.game, (new(), _IN_ROUND, HIT, STAND))


def earlier_games(terms: Terms) -> list[tuple[Call, ...]]:
    return [in_dealing_order(terms.game, calls) for calls in _EARLIER_GAMES]


def scripts(terms: Terms) -> Iterator[Script]:
    for calls, purpose in _scripts(terms):
        yield Script(in_dealing_order(terms.game, calls), purpose)


def in_dealing_order(game: Game, calls: Iterable[Call]) -> tuple[Call, ...]:
    """Scripts are written for a deal that goes player, dealer, player, dealer."""
    return tuple(
        call._replace(cards=restacked(call.cards, game.takers))
        if call.cards and call.method == oracle.DEAL.method
        else call
        for call in calls
    )


def _scripts(terms: Terms) -> Iterator[Script]:
    yield from _first_steps()
    yield from _hands(terms)
    yield from _whole_and_repeated_cards()
    yield from _chips(terms)
    yield from _rounds_in_a_row()
    yield from _with_nobody_looking()
    yield from _getters_and_neighbours(terms)
    if terms.deal_during_round != EITHER:
        yield from _deals_during_rounds()
    if terms.strict:
        yield from _left_open_by_the_course(terms)
    for ending in _ENDINGS:
        yield _watched(
            set_account(2000 * terms.game.initial_bet), *ending * 40, purpose="many-rounds"
        )
    yield from _random_scripts(terms)


def _watched(*commands: Call, decks: int = 1, purpose: str | None = None) -> Script:
    return Script(watched([new(decks), *commands], GETTERS), purpose)


def _first_steps() -> Iterator[Script]:
    yield _watched(set_bet(20), set_account(300), set_account(0), set_bet(1))
    yield _watched(SHUFFLE._replace(cards="KC 2D 9H"), SHUFFLE)
    yield _watched(_IN_ROUND, HIT)
    yield from (_watched(*ending) for ending in _ENDINGS)
    for decks in (2, 3, 6, 8, 13, 100):
        yield _watched(SHUFFLE, *_WIN, *_BUST, SHUFFLE, decks=decks)


def _hands(terms: Terms) -> Iterator[Script]:
    for number, player in enumerate(player_hands()):
        yield _round(player, "J8", first_suit=number)
    for number, dealer in enumerate(dealer_hands(terms)):
        yield _round("K8", dealer, first_suit=number)
    for player, dealer in showdowns(terms.game):
        yield _round(player, dealer)
    for player, suit in product(("AT", "AJ", "AQ", "AK", "678"), range(4)):
        yield _round(player, "98", suit)


def _round(player: str, dealer: str, first_suit: int = 0) -> Script:
    """Every hand is the end of some script, so early hits need no more than a glance."""
    *early, before_last, last = round_of(player, dealer, first_suit)
    glances = watched(early, (oracle.PLAYER_CARDS, oracle.TOTALS[0], oracle.STATUS, oracle.ACCOUNT))
    start = (new(decks_needed(player + dealer)), oracle.ACCOUNT)
    return Script((*start, *glances, *watched((before_last, last), _AT_THE_TABLE)))


def _whole_and_repeated_cards() -> Iterator[Script]:
    """Decks that are mixed to the last card, and equal cards in every two places of a round."""
    for decks in (1, 2):
        mixed = format_cards(random.Random(decks).sample(DECK * decks, len(DECK) * decks))
        yield _watched(SHUFFLE._replace(cards=mixed), deal(mixed), STAND, decks=decks)
    for first, second in combinations(range(7), 2):
        cards = ["2S", "3S", "4S", "5S", "2D", "3D", "4D"]
        cards[second] = cards[first]
        yield _watched(deal(" ".join(cards)), HIT, STAND, decks=2)


def _chips(terms: Terms) -> Iterator[Script]:
    for first, *rest in _ENDINGS:
        yield _watched(first, set_account(100), *rest, set_account(50))
        yield _watched(first, set_account(0), *rest)
    for bet, ending in product(bets(terms), _ENDINGS):
        for account in (3 * bet + 1, bet + 1, bet):
            yield _watched(set_account(account), set_bet(bet), *ending)
    yield _watched(set_bet(500), set_account(500), *_WIN)


def _rounds_in_a_row() -> Iterator[Script]:
    for first, second in product(_ENDINGS, repeat=2):
        yield _watched(*first, *second)
        yield _watched(*first, set_bet(30), set_account(90), SHUFFLE, *second)


def _with_nobody_looking() -> Iterator[Script]:
    """For an engine that leans on its getters: only one of them is ever called."""
    for ending, getter in product(_ENDINGS, GETTERS):
        if getter == oracle.ACCOUNT:
            yield Script(watched((new(), *ending, *_DRAW), [getter]))
        elif getter != oracle.HOLE:
            yield Script((new(), *ending, getter))
            yield Script((new(), *ending, ending[0], getter))


def _getters_and_neighbours(terms: Terms) -> Iterator[Script]:
    for ending in _ENDINGS:
        yield Script(watched((new(), *ending), GETTERS * 2), "getters-change-nothing")
    for other in _EARLIER_GAMES:
        yield _watched(set_bet(9), _IN_ROUND, *other, STAND, *_WIN, purpose="separate-engines")
    if terms.getters == EITHER:
        return
    for getter in (oracle.DECK, oracle.PLAYER_CARDS, oracle.DEALER_CARDS, *oracle.TOTALS):
        for commands in ([SHUFFLE], [_IN_ROUND], [_IN_ROUND, HIT], _WIN):
            if getter == oracle.DECK or commands != [SHUFFLE]:
                yield Script((*_watched(*commands).calls, getter._replace(is_asked_twice=True)))


def _deals_during_rounds() -> Iterator[Script]:
    for ending in _ENDINGS:
        for commands in ((_IN_ROUND, *ending), (_IN_ROUND, HIT, *ending), (ending[0], *_LOSS)):
            yield _watched(*commands, purpose="deal-during-round")


def _left_open_by_the_course(terms: Terms) -> Iterator[Script]:
    for (first, *rest), bet in product(_ENDINGS, (1, 50, 500)):
        yield _watched(first, set_bet(bet), *rest, *_WIN, purpose="bet-in-mid-round")
    yield from (Script((new(decks),)) for decks in (0, -1))
    amounts = bad_amounts(terms)
    bad_calls = [set_bet(0), *map(set_bet, amounts), *map(set_account, amounts)]
    cases: list[list[Call]] = [[_IN_ROUND, SHUFFLE, STAND], [_IN_ROUND, HIT, SHUFFLE, STAND]]
    too_few = (terms.game.initial_bet - 1, 0)
    for before in ([], [SHUFFLE], [_IN_ROUND], *_ENDINGS):
        cases += [[*before, refused, *_WIN] for refused in (HIT, STAND, *bad_calls)]
        cases += [[*before, set_account(chips), oracle.DEAL, STAND] for chips in too_few]
    cases += [[*_WIN, SHUFFLE, refused] for refused in (HIT, STAND)]
    for commands in cases:
        yield _watched(*commands, purpose="refusal-changes-nothing")


def ordinary_games(terms: Terms) -> Iterator[tuple[Call, ...]]:
    rng = random.Random(terms.seed)
    for number in range(_GAMES):
        decks = _DECKS[number % len(_DECKS)]
        game = [new(decks), oracle.RNG, set_account(_ROUNDS * max(_BETS)), oracle.ACCOUNT]
        for _ in range(_ROUNDS):
            plays = watched(_ordinary_round(rng, terms, decks), _WATCHED)
            game += [oracle.set_bet(rng.choice(_BETS)), *plays]
        yield tuple(game)


def _ordinary_round(rng: random.Random, terms: Terms, decks: int) -> list[Call]:
    """Never one in which the dealer has a soft 16, since that reading has a check of its own."""
    while True:
        plays = [oracle.deal(format_cards(rng.sample(list(DECK) * decks, _STACKED)))]
        run = ScriptRun(partial(Reference, terms))
        for call in (oracle.new(decks), *plays):
            run.answer(call)
        while run.engine.get_game_status() is Blackjack.GAME_IN_PROGRESS:
            plays.append(
                oracle.HIT if Hand(run.engine.get_player_cards()).total < 17 else oracle.STAND
            )
            run.answer(plays[-1])
        if plays[-1] != oracle.STAND or not meets_soft_16(run.engine.get_dealer_cards(), terms):
            return plays
