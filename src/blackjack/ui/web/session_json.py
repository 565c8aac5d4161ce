"""A session as JSON, for a browser's storage or the server's file, and how it resumes.

The games on offer may have changed meanwhile. The visitor then moves on to the new game, but not
before the end of a round, and the earlier one stays in the menu. A game is known by its rules and
its seed. Its stored name is only a label, since another release may name the same rules otherwise.
"""

import random
from dataclasses import dataclass
from itertools import count
from typing import Any

from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError, whole_number
from blackjack.storage.envelope import NewerVersionError
from blackjack.storage.formats import SAVED_GAME, SESSION
from blackjack.storage.migrations import read_session
from blackjack.storage.values import rules_to_store, stored_rules
from blackjack.table import Table
from blackjack.ui.controller import Controller
from blackjack.ui.text.rules import title
from blackjack.ui.web.menu import Menu
from blackjack.ui.web.session import Session, SessionGame


@dataclass(frozen=True)
class Resumed:
    session: Session
    is_whole: bool
    """If not, the caller should keep the text: the session's next save will lack some of it."""


def dump(session: Session, **extra: object) -> str:
    for played in session.games.values():
        played.saved = played.saved or played.controller.to_json()
    stored = {
        "number": session.number,
        "move": session.move,
        "first": session.menu.first_rules and rules_to_store(session.menu.first_rules),
        "seed": session.menu.seed,
        "game": session.game,
        "next_game": session.next_game,
        "seeds": {name: played.seed for name, played in session.games.items()},
        "tables": {name: played.saved for name, played in session.games.items()},
    }
    return SESSION.write(stored | extra)


def resume(text: str, menu: Menu) -> Resumed:
    """Open all that can be opened. The session's notices tell of the rest, and of what changed."""
    try:
        stored = read_session(text, menu.seed)
        with SESSION.refusing_damage():
            return _resume(stored, menu)
    except InvalidValueError as error:
        # Numbered at random, so that no request made for the lost session fits this one.
        session = Session(menu, random.SystemRandom().getrandbits(48))
        session.notices.append(f"Your saved games were set aside: {_cause(error, 'they are')}.")
        return Resumed(session, is_whole=False)


def _resume(stored: dict[str, Any], menu: Menu) -> Resumed:
    session = Session(menu, whole_number("its number", stored["number"], 0))
    session.move = whole_number("its move", stored["move"], 0)
    names = {}
    for key, text in stored["tables"].items():
        try:
            with SAVED_GAME.refusing_damage():
                seed = stored["seeds"][key]
            names[key] = _seat(
                session, SessionGame(Controller.from_json(text, menu.adviser), seed, text)
            )
        except InvalidValueError as error:
            cause = _cause(error, "it is")
            session.notices.append(f"Your saved game “{title(key)}” was set aside: {cause}.")
    is_whole = not session.notices
    _choose_game(session, stored, names.get(stored["game"]))
    if session.notices or session.game != stored["game"]:
        session.move += 1
    return Resumed(session, is_whole)


def _seat(session: Session, played: SessionGame) -> str | None:
    """Add a stored game to the session, and return its name there."""
    view = played.controller.view
    name = str(view.rules)
    if played.seed != session.menu.seed or name in session.games:
        if not _has_anything(view):
            return None
        earlier = (f"{name} (earlier{f', {n}' if n > 1 else ''})" for n in count(1))
        name = next(each for each in earlier if each not in session.games)
    session.games[name] = played
    return name


def _choose_game(session: Session, stored: dict[str, Any], left_at: str | None) -> None:
    menu = session.menu
    view = session.games[left_at].controller.view if left_at else None
    has_other_rules = bool(stored["first"]) and stored_rules(stored["first"]) != menu.first_rules
    has_changed = has_other_rules or stored["seed"] != menu.seed
    if left_at and not has_changed and not stored["next_game"]:
        wanted = left_at
    else:
        wanted = stored["next_game"] or (str(view.rules) if view else stored["game"])
        if has_other_rules or wanted not in menu.games:
            wanted = menu.first

    session.game = wanted
    if left_at and view and view.turn and wanted != left_at:
        session.game, session.next_game = left_at, wanted
    if has_changed and view and _has_anything(view) and wanted != left_at:
        session.notices.append(
            f"This table has other {'rules' if has_other_rules else 'cards'} now."
        )
        if not session.next_game:
            session.notices.append("Your earlier game is in the menu.")


def _has_anything(view: TableView) -> bool:
    """That a new table would not have."""
    return bool(view.dealer.cards) or view.seats != Table(view.rules).view().seats


def _cause(error: InvalidValueError, subject: str) -> str:
    """Where the damage is would mean nothing to a visitor."""
    return str(error) if isinstance(error, NewerVersionError) else f"{subject} damaged"
