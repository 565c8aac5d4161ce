"""Bring what an earlier release stored up to date.

Users' files depend on these steps, so a new version adds a step and never edits an old one.
"""

import random
from contextlib import suppress
from typing import Any

from blackjack.errors import InvalidValueError
from blackjack.storage.formats import SAVED_GAME, SESSION
from blackjack.storage.values import stored_chips

_UNKNOWN_SEED = "unknown"
_TWISTER_WORDS = 624
_TWISTS_SEARCHED = 2000  # Over ten thousand rounds, with a deck shuffled for each.


def read_saved_game(text: str | bytes) -> dict[str, Any]:
    """A saved game of any version, in the newest."""
    game, version = SAVED_GAME.read(text)
    with SAVED_GAME.refusing_damage():
        return _game_from_version_1(game) if version == 1 else game


def read_session(text: str, seed: int | None) -> dict[str, Any]:
    """A browser's games of any version, in the newest. `seed` is the site's present one."""
    stored, version = SESSION.read(text)
    with SESSION.refusing_damage():
        return _session_from_version_1(stored, seed) if version == 1 else stored


def _game_from_version_1(game: dict[str, Any]) -> dict[str, Any]:
    """No seat was vacant. Neither the bets nor the transcript (stored as `script`) were kept."""
    seats = [seat | {"is_vacant": False, "bet": _likely_bet(seat)} for seat in game["seats"]]
    return game | {"seats": seats, "script": None, "retraced": 0}


def _likely_bet(seat: dict[str, Any]) -> str:
    """If every hand was doubled, this may be twice too much. No rule of version 1 can tell."""
    stakes = [stored_chips(hand["stake"]) for hand in seat["hands"]]
    return str(2 * stored_chips(seat["insurance"]) or min(stakes, default=0))


def _session_from_version_1(stored: dict[str, Any], seed: int | None) -> dict[str, Any]:
    first = None
    with suppress(InvalidValueError, KeyError):
        first = read_saved_game(stored["tables"][stored["first"]])["rules"]
    seeds = {name: _seed_of(text, seed) for name, text in stored["tables"].items()}
    return stored | {
        "number": 0,
        "first": first,
        "next_game": None,
        "seed": seeds.get(stored["game"], seed),
        "seeds": seeds,
    }


def _seed_of(table: str, likely: int | None) -> int | str | None:
    """Version 1 kept no seed, but a generator's state shows whether it grew from a given one."""
    try:
        state = read_saved_game(table)["generator"]["state"]
        if state is None:
            return None
        words = tuple(state[1][:_TWISTER_WORDS])
    except (InvalidValueError, LookupError, TypeError):
        return likely
    if likely is not None:
        generator = random.Random(likely)
        for _ in range(_TWISTS_SEARCHED):
            if generator.getstate()[1][:_TWISTER_WORDS] == words:
                return likely
            generator.getrandbits(32 * _TWISTER_WORDS)
    return _UNKNOWN_SEED
