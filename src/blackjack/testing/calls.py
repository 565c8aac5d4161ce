"""A script of calls on an engine, which can be both run and printed as Python."""

from typing import NamedTuple


class Call(NamedTuple):
    method: str
    arguments: tuple[object, ...] = ()
    cards: str = ""
    """What to stack for this call's shuffle."""
    is_getter: bool = False
    is_asked_twice: bool = False
    """The answer is then whether the getter gave two separate objects."""

    def expression(self, factory_name: str, decks: int) -> str:
        if self == CONSTRUCT:
            return f"{factory_name}(rng, {decks})"
        if self == ANOTHER_ENGINE:
            moves = [move.expression(factory_name, decks) for move in OTHERS_MOVES]
            building = f"engine = {factory_name}(StackedRandom(), {decks + 1})"
            return "; ".join("other" + line.removeprefix("engine") for line in (building, *moves))
        if self == RNG_CALLS:
            return "rng.calls"
        call = f"engine.{self.method}({', '.join(map(repr, self.arguments))})"
        return f"{call} is not {call}" if self.is_asked_twice else call


class Script(NamedTuple):
    calls: list[Call]
    decks: int = 1
    purpose: str | None = None
    """The check that passes only if this script does, where no single call stands for it."""
    refused: frozenset[int] = frozenset()
    """In a script that has been run, the places of the calls that had to be refused."""


def _getter(method: str) -> Call:
    return Call(method, is_getter=True)


CONSTRUCT = Call("construct")
ANOTHER_ENGINE = Call("another engine")
RNG_CALLS = _getter("rng calls")

SHUFFLE, DEAL = Call("create_and_shuffle_game_deck"), Call("deal")
HIT, STAND = Call("player_hit"), Call("player_stand")
SET_BET, SET_ACCOUNT = "set_bet_amount", "set_account_amount"

OTHERS_MOVES = (Call(SET_ACCOUNT, (77,)), Call(SET_BET, (11,)), DEAL, STAND)

DECKS, DECK = _getter("get_number_of_decks"), _getter("get_game_deck")
BET, ACCOUNT, STATUS = (
    _getter("get_bet_amount"),
    _getter("get_account_amount"),
    _getter("get_game_status"),
)
PLAYER_CARDS, DEALER_CARDS = _getter("get_player_cards"), _getter("get_dealer_cards")
TOTALS = (_getter("get_player_cards_total"), _getter("get_dealer_cards_total"))
EVALUATIONS = (_getter("get_player_cards_evaluation"), _getter("get_dealer_cards_evaluation"))
ABOUT_THE_ROUND = (PLAYER_CARDS, DEALER_CARDS, *TOTALS, *EVALUATIONS, STATUS)

# Causes come before their effects, so that the first difference is the one to explain.
GETTERS = (DECKS, RNG_CALLS, *ABOUT_THE_ROUND[:2], DECK, *ABOUT_THE_ROUND[2:], BET, ACCOUNT)


def deal(cards: str) -> Call:
    return DEAL._replace(cards=cards)


def set_bet(amount: object) -> Call:
    return Call(SET_BET, (amount,))


def set_account(amount: object) -> Call:
    return Call(SET_ACCOUNT, (amount,))


def watched(*commands: Call) -> list[Call]:
    """The commands, with every getter called after each."""
    return [call for command in commands for call in (command, *GETTERS)]
