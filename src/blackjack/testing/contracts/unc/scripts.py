"""The scripts that every `FiveCardEngine` is put through, the simplest first."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, product

from blackjack.cards import DECK, format_cards
from blackjack.game import BlackjackGame
from blackjack.rules import Rules
from blackjack.testing.calls import Call, Script, on_other, watched
from blackjack.testing.contracts import hands
from blackjack.testing.contracts.hands import VALUES, counted, decks_needed, with_suits
from blackjack.testing.contracts.unc import moves
from blackjack.testing.contracts.unc.moves import DEALER_PLAYS, DECIDE, GETTERS, HIT, INIT, SETUP
from blackjack.testing.drivers.in_process import ScriptRun
from blackjack.testing.terms import Terms

_RULES = Rules.preset("unc")
_ENDINGS = [("KQ", "J8"), ("K8", "J8"), ("K7", "J8"), ("K7Q", "J8"), ("K7", "J5Q"), ("235", "J25")]


def _hand(player: str, dealer: str, first_suit: int = 0) -> tuple[Call, ...]:
    """A new game and its first hand, up to where the dealer is to play."""
    cards = with_suits(dealer[:2] + player + dealer[2:], first_suit)
    return (moves.new(cards), INIT, SETUP, *[HIT] * (len(player) - 2))


FIRST_GAME = (*_hand("235", "J25"), DEALER_PLAYS, DECIDE)
EARLIER_GAMES = (
    on_other(*_hand("KQ", "J8"), DEALER_PLAYS, DECIDE),
    on_other(*_hand("K7Q", "J8"), DEALER_PLAYS, DECIDE, SETUP),
)


def scripts(terms: Terms) -> Iterator[Script]:
    yield from _points()
    for player, dealer in _ENDINGS:
        yield _watched(*_hand(player, dealer), DEALER_PLAYS, DECIDE)
    yield from _hands()
    yield from _out_of_the_usual_order()
    yield from _through_the_deck()
    yield from _getters_and_neighbours()
    if terms.strict:
        yield from _refusals()
    rng = random.Random(terms.seed)
    for _ in range(12):
        yield _watched(*_long_game(rng, 40), purpose="many-rounds")


def _watched(*commands: Call, purpose: str | None = None) -> Script:
    return Script(watched(commands, GETTERS), purpose)


@cache
def _all_hands() -> list[str]:
    """Every two cards, and longer hands with aces in every place."""
    found = list(map("".join, product(VALUES, repeat=2)))
    found += map("".join, product("A24579Q", repeat=3))
    found += ("".join(hand) + last for hand in product("A25", repeat=3) for last in "A369K")
    found += ("".join(hand) + last for hand in product("A23", repeat=4) for last in "A48K")
    return [hand for hand in found if decks_needed(hand) == 1]


def _points() -> Iterator[Script]:
    plain = map("".join, combinations_with_replacement("37K", 4))
    for hand in ("", "K", "A", *_all_hands(), *plain):
        yield Script((moves.new(), INIT, moves.points(with_suits(hand))))


def _hands() -> Iterator[Script]:
    players = [
        hand
        for hand in _all_hands()
        if all(counted(hand[:held]).total < 21 for held in range(2, len(hand)))
    ]
    dealers = list(dict.fromkeys(hands.as_dealer_plays(_RULES, hand) for hand in _all_hands()))
    standing = [hand for hand in players if not counted(hand).is_bust]
    pairs = [
        *((player, "J8") for player in players),
        *(("K8", dealer) for dealer in sorted(dealers, key=len)),
        *product(hands.one_of_each_kind(standing), hands.one_of_each_kind(dealers)),
        *(("K7Q", dealer) for dealer in ("J5", "23", "A2", "J6")),
        *product(("2345A", "22334", "23457"), ("J7", "JQ", "J5Q", "AK")),
    ]
    for number, (player, dealer) in enumerate(pairs):
        if decks_needed(player + dealer) == 1:
            yield _watched(*_hand(player, dealer, number), DEALER_PLAYS, DECIDE)


def _out_of_the_usual_order() -> Iterator[Script]:
    for ending in _ENDINGS:
        hand = _hand(*ending)
        yield _watched(*hand, DECIDE)
        yield _watched(*hand, DEALER_PLAYS, DEALER_PLAYS, DECIDE, DECIDE, DECIDE)
        yield _watched(*hand, SETUP)
        yield _watched(*hand, DEALER_PLAYS, SETUP)
        yield _watched(*hand, DEALER_PLAYS, DECIDE, moves.stacked(INIT, "9C 9D KC TD"), SETUP)
    yield _watched(moves.new("JS 8S KS QS"), SETUP, DEALER_PLAYS, DECIDE, purpose="constructor")


def _through_the_deck() -> Iterator[Script]:
    """Hands of four cards and of five leave 12, 11, 10, 9 or 8 cards for the next."""
    cards = "8S 9S 2S 3S 2D 8D 9D 3D 2H 3H 8H 9H 2C 3C 4S 8C 9C 4D 4H 4C"
    tens = [value + suit for value in "TJQK" for suit in "SDHC"]
    rest = [value + suit for value in "567A" for suit in "SDHC"]
    pairs = [card for at in range(0, 16, 2) for card in (*tens[at : at + 2], *rest[at : at + 2])]
    for longer in range(5):
        calls = [moves.new(" ".join([*cards.split()[: 5 * longer], *pairs])), INIT]
        for number in range(10):
            calls += [SETUP, *[HIT] * (number < longer), DEALER_PLAYS, DECIDE]
        yield _watched(*calls, moves.stacked(SETUP, "KC 9D 2H 7S"), DEALER_PLAYS, DECIDE, SETUP)


def _getters_and_neighbours() -> Iterator[Script]:
    for ending in _ENDINGS:
        commands = (*_hand(*ending), DEALER_PLAYS, DECIDE)
        yield Script(watched(commands, GETTERS * 2), "getters-change-nothing")
        yield Script((*commands, *GETTERS[::-1]), "getters-change-nothing")
    for other in EARLIER_GAMES:
        commands = (*_hand("235", "J25"), *other, DEALER_PLAYS, DECIDE)
        yield _watched(*commands, purpose="separate-engines")
    for getter, end in product((moves.PLAYER_HAND, moves.DEALER_HAND), ((), (DEALER_PLAYS,))):
        twice = getter._replace(is_asked_twice=True)
        yield Script((*_watched(*_hand("K8", "J8"), *end).calls, twice))


def _refusals() -> Iterator[Script]:
    purpose = "refusal-changes-nothing"
    for refused in (HIT, DEALER_PLAYS, DECIDE):
        yield _watched(moves.new("JS 8S KS QS"), INIT, refused, SETUP, purpose=purpose)
    for player in ("AK", "K7Q", "2345A", "K92"):
        yield _watched(*_hand(player, "J8"), HIT, DEALER_PLAYS, DECIDE, purpose=purpose)
    yield _watched(*_hand("23", "J8"), DEALER_PLAYS, HIT, DECIDE, HIT, purpose=purpose)


def _long_game(rng: random.Random, length: int) -> Iterator[Call]:
    """Every hand is stacked anew, which shows whenever, and only when, the deck is reshuffled."""
    game = ScriptRun(BlackjackGame)

    def made(call: Call) -> Call:
        game.answer(call)
        return call

    def deck() -> str:
        return format_cards(rng.sample(DECK, len(DECK)))

    yield from map(made, (moves.new(deck()), INIT, SETUP))
    for _ in range(length):
        while game.engine.player_can_hit() and rng.random() < 0.55:
            yield made(HIT)
        yield from map(made, (DEALER_PLAYS, DECIDE, moves.stacked(SETUP, deck())))
