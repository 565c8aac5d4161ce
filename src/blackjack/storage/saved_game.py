"""Saved games: a table as plain JSON data.

A save holds the round twice: as it lies on the table, and as a transcript. Restoring plays the
transcript, which brings back the events, and refuses the save unless that leads to the same table.
Side bets and free stakes are not listed with the seats, since they follow from the transcript.
"""

import random
from collections import Counter
from typing import Any

from blackjack.cards import format_cards, parse_cards
from blackjack.core.generators import FairRandom, JavaRandom, resumed
from blackjack.core.round import Round
from blackjack.core.seat import MAX_SEATS, Seat, seating_of
from blackjack.core.shoe import Shoe, cards_of
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.events import Outcome
from blackjack.hand import Hand
from blackjack.rules import Rules
from blackjack.storage.formats import (
    SAVED_GAME,
    require,
    rules_to_store,
    stored_chips,
    stored_rules,
)
from blackjack.storage.migrations import read_saved_game, retraced
from blackjack.storage.transcript import Transcript, checked_seats, restore_standing

_GENERATORS: dict[str, type[random.Random]] = {
    kind.__name__: kind for kind in (random.Random, JavaRandom, FairRandom, random.SystemRandom)
}


def describe(round: Round) -> dict[str, Any]:
    shoe = round.shoe
    return {
        "rules": rules_to_store(round.rules),
        "phase": round.phase,
        "turn": round.turn,
        "dealer": format_cards(round.dealer.cards),
        "hole": round.hole,
        "seats": [_describe_seat(seat) for seat in round.seats],
        "script": Transcript.of(round.journal).as_dict() if round.journal.bets else None,
        "retraced": round.journal.retraced,
        "shoe": {
            "cards": format_cards(shoe.cards),
            "discarded": shoe.discarded,
            "dealt": shoe.dealt,
            "face_down": shoe.face_down,
            "is_stacked": shoe.is_stacked,
            "ran_out": shoe.ran_out,
        },
        "generator": _describe_generator(shoe.rng),
    }


def _describe_seat(seat: Seat) -> dict[str, Any]:
    return {
        "is_vacant": seat.is_vacant,
        "chips": str(seat.chips),
        "bet": str(seat.bet),
        "insurance": str(seat.insurance),
        "net": str(seat.net),
        "tally": [seat.wins, seat.losses, seat.ties],
        "hands": [
            {"cards": format_cards(hand.cards), "stake": str(hand.stake), "outcome": hand.outcome}
            for hand in seat.hands
        ],
    }


def _describe_generator(rng: random.Random) -> dict[str, Any]:
    kind = type(rng)
    if kind not in _GENERATORS.values():
        raise InvalidValueError(
            f"cannot save a table that shuffles with a {kind.__name__}: "
            f"use one of {', '.join(_GENERATORS)}"
        )
    return {"kind": kind.__name__, "state": None if kind is random.SystemRandom else rng.getstate()}


def renamed(text: str, name: str | None) -> str:
    """A save that has been opened once, under another name for its game."""
    game = read_saved_game(text)
    return SAVED_GAME.write(game | {"rules": game["rules"] | {"name": name}})


def restore(game: dict[str, Any]) -> Round:
    with SAVED_GAME.refusing_damage():
        saved = _restore_round(game)
        round = _play_again(game, saved)
        _check_round(saved, round)
        _check_shoe(saved, round)
        round.shoe, round.is_watched = saved.shoe, False
        return round


def _restore_round(game: dict[str, Any]) -> Round:
    """The round as the save describes it, to be compared and never played."""
    rules = stored_rules(game["rules"])
    shoe = _restore_shoe(game["shoe"], rules, _restore_generator(game["generator"]))
    whole_number("the number of seats", len(game["seats"]), 0, MAX_SEATS)
    round = Round(rules, shoe, list(map(_restore_seat, game["seats"])))
    round.dealer, round.hole = Hand(parse_cards(game["dealer"])), game["hole"]
    round.phase, round.turn = game["phase"], game["turn"] and tuple(game["turn"])
    return round


def _play_again(game: dict[str, Any], saved: Round) -> Round:
    if game["script"] is None:
        return retraced(saved) if saved.dealer.cards else Round(saved.rules, saved.shoe, [])
    played = Transcript.from_dict(game["script"]).play(saved.rules)
    journal = played.journal
    journal.retraced = whole_number("the steps retraced", game["retraced"], 0, len(journal.events))
    return played


def _check_round(saved: Round, played: Round) -> None:
    require(
        (saved.phase, saved.turn) == (played.phase, played.turn),
        "the turn does not follow from the play",
    )
    require(
        (saved.dealer.cards, saved.hole) == (played.dealer.cards, played.hole),
        "the dealer's hand does not follow from the play",
    )
    if saved.turn is None:  # Since the round, players may have come, gone or been given chips.
        for number, newcomer in enumerate(checked_seats(saved.rules, seating_of(saved.seats))):
            if (seat := saved.seats[number]).hands and number < len(played.seats):
                played.seats[number].chips = seat.chips
            else:
                played.seats[number : number + 1] = [newcomer]
    require(len(saved.seats) == len(played.seats), "the seats do not follow from the play")
    for number, (seat, expected) in enumerate(zip(saved.seats, played.seats, strict=True)):
        require(
            _describe_seat(seat) == _describe_seat(expected),
            f"seat {number} does not follow from the play",
        )


def _check_shoe(saved: Round, played: Round) -> None:
    shoe = saved.shoe
    if shoe.is_stacked or not saved.dealer.cards:
        require(not shoe.dealt and saved.turn is None, "cards are dealt from an unused shoe")
        return
    require(
        Counter(shoe.in_play()) == Counter(played.shoe.in_play()),
        "the hands are not the cards that were dealt",
    )
    require(
        [shoe.cards[at] for at in shoe.face_down if at >= shoe.discarded]
        == [played.shoe.cards[at] for at in played.shoe.face_down],
        "the hole card is not the card that was dealt face down",
    )
    require(
        (shoe.unseen, shoe.undealt) == (played.shoe.unseen, played.shoe.undealt),
        "the shoe does not follow from the play",
    )


def _restore_generator(saved: dict[str, Any]) -> random.Random:
    require(saved["kind"] in _GENERATORS, f"no generator is called {quoted(saved['kind'])}")
    kind = _GENERATORS[saved["kind"]]
    if kind is FairRandom:
        return resumed(*saved["state"])
    rng = kind()
    if kind is random.Random:
        version, words, gauss_next = saved["state"]
        rng.setstate((version, tuple(words), gauss_next))
    elif kind is not random.SystemRandom:
        rng.setstate(tuple(saved["state"]))
    return rng


def _restore_shoe(saved: dict[str, Any], rules: Rules, rng: random.Random) -> Shoe:
    shoe = Shoe(rules, rng)
    shoe.cards = parse_cards(saved["cards"])
    shoe.dealt = whole_number("the cards dealt", saved["dealt"], 0, len(shoe.cards))
    shoe.discarded = whole_number("the cards discarded", saved["discarded"], 0, shoe.dealt)
    places = {whole_number("a face-down card", at, 0, shoe.dealt - 1) for at in saved["face_down"]}
    shoe.face_down = sorted(places)
    shoe.is_stacked, shoe.ran_out = _yes_or_no(saved["is_stacked"]), _yes_or_no(saved["ran_out"])
    if shoe.cards or shoe.is_stacked:
        require(
            Counter(shoe.cards) == Counter(cards_of(rules)), "the shoe is not made of whole decks"
        )
        shoe.count_unseen()
    return shoe


def _restore_seat(saved: dict[str, Any]) -> Seat:
    return Seat(
        *restore_standing(saved["chips"], *saved["tally"]),
        is_vacant=_yes_or_no(saved["is_vacant"]),
        hands=list(map(_restore_hand, saved["hands"])),
        bet=whole_number("a bet", stored_chips(saved["bet"]), 0),
        insurance=stored_chips(saved["insurance"]),
        net=stored_chips(saved["net"], may_be_negative=True),
    )


def _restore_hand(saved: dict[str, Any]) -> Hand:
    hand = Hand(parse_cards(saved["cards"]), stored_chips(saved["stake"]))
    hand.outcome = None if saved["outcome"] is None else Outcome(saved["outcome"])
    return hand


def _yes_or_no(saved: object) -> bool:
    require(isinstance(saved, bool), f"{quoted(saved)} is neither true nor false")
    return bool(saved)
