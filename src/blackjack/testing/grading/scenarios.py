"""A teacher's own scenario: cards and calls. The right answers are those of our engine."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from blackjack.cards import format_cards, parse_cards
from blackjack.errors import InvalidValueError, quoted, unknown, whole_number
from blackjack.testing.calls import Call, Script, commands_of
from blackjack.testing.contracts.contract import Contract
from blackjack.testing.contracts.umd import moves as umd
from blackjack.testing.contracts.unc import moves as unc
from blackjack.testing.judging.answer_key import answer_key
from blackjack.testing.terms import Terms

MAX_CALLS = 500
_LARGEST_AMOUNT = 10**8

_SHORT_NAMES = {
    "umd": {
        "deal": umd.DEAL.method,
        "hit": umd.HIT.method,
        "stand": umd.STAND.method,
        "shuffle": umd.SHUFFLE.method,
        "bet": umd.SET_BET,
        "account": umd.SET_ACCOUNT,
    },
    "unc": {
        "init": unc.INIT.method,
        "deal": unc.SETUP.method,
        "hit": unc.HIT.method,
        "stand": unc.DEALER_PLAYS.method,
        "decide": unc.DECIDE.method,
    },
}
_CALL = re.compile(r"([A-Za-z_]+)\s*(?:\(\s*(-?\d{1,20})?\s*\)|=?\s*(-?\d{1,20}))?")


def read_scenario(name: str, table: dict[str, Any], contract: Contract, terms: Terms) -> Script:
    words = table.get("calls")
    words = words.split(",") if isinstance(words, str) else words
    if not isinstance(words, list) or not 0 < len(words) <= MAX_CALLS:
        raise InvalidValueError(f'it needs from 1 to {MAX_CALLS} calls, as in ["deal", "stand"]')
    calls = [_call(word, contract.course) for word in words]
    is_umd = contract.course == "umd"
    decks = whole_number("decks", table.get("decks", 1), 1, 100 if is_umd else 1)
    stacks = _stacks(table.get("cards"), decks)
    commands = _with_cards(calls, stacks, decks) if is_umd else _with_deck(calls, stacks)
    script = Script(contract.watched(commands), name)
    made = commands_of(answer_key(contract, replace(terms, scenarios=(script,)), script).calls)
    if len(made) < len(commands):
        at = [*(a == b for a, b in zip(made, commands, strict=False)), False].index(False)
        number = at - (len(commands) - len(calls))
        raise InvalidValueError(
            f"call {number + 1}, {quoted(words[number].strip())}, has no right answer there: it is "
            "refused or left open, which needs strict = true, or it meets a reading set to either"
        )
    return script


def _call(word: object, course: str) -> Call:
    """A short name or a method's, in Python or Java: `bet 20`, `setBetAmount(20)`."""
    found = _CALL.fullmatch(word.strip()) if isinstance(word, str) else None
    if not found:
        raise InvalidValueError(f'{quoted(word)} is not a call such as "hit" or "bet 20"')
    names = _SHORT_NAMES[course]
    methods = names | {method.replace("_", ""): method for method in names.values()}
    method = methods.get(found[1].replace("_", "").lower())
    if method is None:
        raise unknown("call", found[1], names)
    amount = found[2] or found[3]
    if method.startswith("set_") != bool(amount):
        raise InvalidValueError(f"{found[1]} takes {'no' if amount else 'an'} amount")
    if not amount:
        return Call(method)
    return Call(
        method, str(whole_number("an amount", int(amount), -_LARGEST_AMOUNT, _LARGEST_AMOUNT))
    )


def _stacks(cards: Any, decks: int) -> list[str]:
    if not cards:
        raise InvalidValueError('it needs cards, from the top of the deck, as in "AS 7D KH 9C"')
    stacks = [parse_cards(text) for text in (cards if isinstance(cards, list) else [cards])]
    for stack in stacks:
        for card, copies in Counter(stack).items():
            if copies > decks:
                raise InvalidValueError(
                    f"it has {format_cards([card])} {copies} times, with decks = {decks}"
                )
    return list(map(format_cards, stacks))


def _with_cards(calls: list[Call], stacks: list[str], decks: int) -> list[Call]:
    places = [at for at, call in enumerate(calls) if call in (umd.DEAL, umd.SHUFFLE)]
    if len(places) != len(stacks):
        raise InvalidValueError(
            f"it shuffles {len(places)} times, so cards must be a list of as many texts, "
            f"not of {len(stacks)}"
        )
    cards = dict(zip(places, stacks, strict=True))
    return [umd.new(decks), *(c._replace(cards=cards.get(at, "")) for at, c in enumerate(calls))]


def _with_deck(calls: list[Call], stacks: list[str]) -> list[Call]:
    if len(stacks) > 1:
        raise InvalidValueError("one deck lasts across hands, so cards must be one text")
    return [unc.new(stacks[0]), unc.INIT, *calls]
