"""A visit as JSON, for a browser's storage or the server's file, and how it resumes.

The games on offer may have changed meanwhile. The visitor then moves on to the new game, but not
before the end of a round, and the earlier one stays in the menu. A game is known by its rules and
its seed. Its stored name is only a label, since another release may name the same rules otherwise.
"""

import random
from dataclasses import dataclass
from itertools import count
from typing import Any

from blackjack.errors import InvalidValueError, whole_number
from blackjack.storage.formats import SAVED_GAME, SESSION
from blackjack.storage.migrations import read_session
from blackjack.storage.values import rules_to_store, stored_rules
from blackjack.ui.controller import Controller
from blackjack.ui.text.rules import title
from blackjack.ui.web.menu import Menu
from blackjack.ui.web.visit import Sitting, Visit


@dataclass(frozen=True)
class Resumed:
    visit: Visit
    is_whole: bool
    """If not, the caller should keep the text: the visit's next save will lack some of it."""


def dump(visit: Visit, **extra: object) -> str:
    for sitting in visit.sittings.values():
        sitting.saved = sitting.saved or sitting.controller.to_json()
    stored = {
        "number": visit.number,
        "move": visit.move,
        "first": visit.menu.first_rules and rules_to_store(visit.menu.first_rules),
        "seed": visit.menu.seed,
        "game": visit.game,
        "next_game": visit.next_game,
        "seeds": {name: sitting.seed for name, sitting in visit.sittings.items()},
        "tables": {name: sitting.saved for name, sitting in visit.sittings.items()},
    }
    return SESSION.write(stored | extra)


def resume(text: str, menu: Menu) -> Resumed:
    """Open all that can be opened. The visit's notices tell of the rest, and of what changed."""
    try:
        stored = read_session(text, menu.seed)
        with SESSION.refusing_damage():
            return _resume(stored, menu)
    except InvalidValueError as error:
        # Numbered at random, so that no request made for the lost visit fits this one.
        visit = Visit(menu, random.SystemRandom().getrandbits(48))
        visit.notices.append(f"Your saved games were set aside: {error}.")
        return Resumed(visit, is_whole=False)


def _resume(stored: dict[str, Any], menu: Menu) -> Resumed:
    visit = Visit(menu, whole_number("its number", stored["number"], 0))
    visit.move = whole_number("its move", stored["move"], 0)
    names = {}
    for key, text in stored["tables"].items():
        try:
            with SAVED_GAME.refusing_damage():
                seed = stored["seeds"][key]
            names[key] = _seat(visit, Sitting(Controller.from_json(text, menu.adviser), seed, text))
        except InvalidValueError as error:
            visit.notices.append(f"Your saved game “{title(key)}” was set aside: {error}.")
    is_whole = not visit.notices
    _choose_game(visit, stored, names.get(stored["game"]))
    if visit.notices or visit.game != stored["game"]:
        visit.move += 1
    return Resumed(visit, is_whole)


def _seat(visit: Visit, sitting: Sitting) -> str | None:
    """Add a stored game to the visit, and return its name there."""
    view = sitting.controller.view
    name = str(view.rules)
    if sitting.seed != visit.menu.seed or name in visit.sittings:
        if not view.dealer.cards:
            return None
        earlier = (f"{name} (earlier{f', {n}' if n > 1 else ''})" for n in count(1))
        name = next(each for each in earlier if each not in visit.sittings)
    visit.sittings[name] = sitting
    return name


def _choose_game(visit: Visit, stored: dict[str, Any], left_at: str | None) -> None:
    menu = visit.menu
    view = visit.sittings[left_at].controller.view if left_at else None
    has_other_rules = bool(stored["first"]) and stored_rules(stored["first"]) != menu.first_rules
    has_changed = has_other_rules or stored["seed"] != menu.seed
    if left_at and not has_changed and not stored["next_game"]:
        wanted = left_at
    else:
        wanted = stored["next_game"] or (str(view.rules) if view else stored["game"])
        if has_other_rules or wanted not in menu.games:
            wanted = menu.first

    if left_at and view and view.turn and wanted != left_at:
        visit.game, visit.next_game = left_at, wanted
        news = f"Finish this round, and the game will be: {title(wanted)}."
    else:
        visit.game = wanted
        news = "Your earlier game is in the menu."
    if has_changed and view and view.dealer.cards and wanted != left_at:
        what = "other rules" if has_other_rules else "other cards"
        visit.notices.append(f"This table has {what} now. {news}")
