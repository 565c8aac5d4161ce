"""One browser's session: the games on offer, a table for each one tried, and its stored form.

When it resumes, the games on offer may have changed. The visitor then moves on to the new game, but
not before a round's end, and the earlier one stays in the menu. A game is known by its rules and
its seed. Its key describes those rules, and is only a label in storage, since another release may
describe them otherwise. Its title is what the visitor reads.
"""

import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from blackjack.core.view import SeatView, TableView
from blackjack.engine import BlackjackEngine
from blackjack.errors import IllegalActionError, InvalidValueError, quoted, unknown, whole_number
from blackjack.rules import PRESETS, Rules, described, unnamed
from blackjack.storage.formats import (
    SAVED_GAME,
    SESSION,
    NewerVersionError,
    rules_to_store,
    stored_rules,
)
from blackjack.storage.migrations import read_session
from blackjack.storage.saved_game import renamed
from blackjack.table import Table
from blackjack.ui.coach.moves import Move, move_made
from blackjack.ui.controller import Adviser, Controller
from blackjack.ui.screen import Screen
from blackjack.ui.text.rules import explain, title

Page = dict[str, Any]
"""All that the page draws, as plain data."""

_MOVES_KEPT = 24


@dataclass(frozen=True, kw_only=True)
class Menu:
    games: dict[str, Callable[[], Controller]]
    """How to start each game, by its key. A session begins with the first."""
    seed: int | None
    adviser: Adviser | None
    rules: dict[str, Rules] = field(default_factory=dict)
    """Those of each game but a user's engine."""
    chips: int = BlackjackEngine.INITIAL_ACCOUNT

    @property
    def first(self) -> str:
        return next(iter(self.games))

    @property
    def first_rules(self) -> Rules | None:
        return unnamed(self.rules[self.first]) if self.rules else None

    def start(self, game: str) -> Controller:
        return self.games[game]()


def rules_on_offer(first: Rules, others: Sequence[Rules] | None = None) -> dict[str, Rules]:
    """By key. The others are the presets by default. A game that comes twice has its first name."""
    offered: dict[str, Rules] = {}
    for rules in (first, *(map(Rules.preset, PRESETS) if others is None else others)):
        offered.setdefault(described(rules), rules)
    return offered


def table_menu(
    first: Rules,
    seed: int | None,
    adviser: Adviser | None,
    others: Sequence[Rules] | None = None,
    chips: int | None = None,
) -> Menu:
    """`others` are the further games, and `chips` what a new game starts with."""
    account = chips or BlackjackEngine.INITIAL_ACCOUNT

    def starter(rules: Rules) -> Callable[[], Controller]:
        return lambda: Controller(Table(rules, visitors_generator(seed), account), adviser)

    offered = rules_on_offer(first, others)
    games = {key: starter(rules) for key, rules in offered.items()}
    return Menu(games=games, seed=seed, adviser=adviser, rules=offered, chips=account)


def visitors_generator(seed: int | None) -> random.Random:
    return random.SystemRandom() if seed is None else random.Random(seed)


class StaleMoveError(IllegalActionError):
    """The request was meant for an earlier screen: a repeat, or another tab's."""


@dataclass
class SessionGame:
    """One game of a session."""

    controller: Controller
    seed: int | str | None
    """What its first shuffle came from."""
    saved: str | None = None
    """The controller as JSON, until it next changes."""


@dataclass(frozen=True)
class CoachedMove:
    """A move whose verdict the browser has yet to get."""

    move: Move
    stored: tuple[str, str, str] | None
    """The table before it, the command, and the table after. An engine cannot be stored."""


class Session:
    def __init__(self, menu: Menu, number: int = 0) -> None:
        self.menu = menu
        self.game = menu.first
        self.games: dict[str, SessionGame] = {}
        self.number = self.move = number
        """`move` counts on from `number` with each change, and each request must quote it."""
        self.next_game: str | None = None
        """Where the visitor goes when this round ends, since the games on offer have changed."""
        self.notices: list[str] = []
        """What the next page will tell the visitor, once."""
        self.began = number
        """The move at which the game on the screen came there."""
        self.moves: dict[int, CoachedMove] = {}
        """Of that game, by their numbers."""
        self._requests: dict[int, tuple[str, str]] = {}

    @property
    def controller(self) -> Controller:
        return self._current_game().controller

    def page(self, screen: Screen | None = None) -> Page:
        controller, titles = self.controller, self._titles()
        if self.next_game and controller.view.turn:
            self.notices.append(
                f"Finish this round, and you move to another table: {titles[self.next_game]}."
            )
        notice, self.notices = " ".join(self.notices), []
        return {
            "visit": self.number,
            "move": self.move,
            "game": self.game,
            "games": [{"name": key, "title": each} for key, each in titles.items()],
            "heading": self._name_of(self.game) or "Blackjack",
            "is_on_offer": self.game in self.menu.games,
            "takes_chips": self.game in self.menu.rules,
            "has_coach": self.menu.adviser is not None,
            "explanation": explain(controller.view.rules),
            "screen": (screen or controller.screen()).as_dict(),
            "notice": notice,
        }

    def handle(self, body: str | bytes) -> Page:
        """Carry out `{"move": 3, "command": "hit"}`, or the like with a "game" or a "restart".

        A command may be "coached", and a restart may say how many "chips" to start with.
        """
        move, kind, name, is_coached, chips = _read_request(body)
        if move != self.move:
            raise StaleMoveError(self._why_stale(move, (kind, name)))
        if kind == "command":
            page = self._send(name, is_coached)
        else:
            page = self._change_game(kind, name, chips)
        if self.move != move:
            self._requests[move] = kind, name
            forget_the_oldest(self._requests)
        return page

    def _why_stale(self, move: int, request: tuple[str, str]) -> str:
        """A request may be sent again because its answer was lost."""
        if move not in self._requests:
            return "this page was out of date, so here is the table as it stands"
        if self._requests[move] == request:
            return "that move had already been made, and was not made twice"
        return "that move was not made: the table had moved on, in another tab perhaps"

    def _titles(self) -> dict[str, str]:
        """By key. No two are alike."""
        titles, times = {}, Counter[tuple[str, bool]]()
        for game in dict.fromkeys([*self.menu.games, *self.games]):
            text, is_gone = self._name_of(game) or title(game), game not in self.menu.games
            times[text, is_gone] += 1
            notes = ["earlier"] * is_gone + [str(times[text, is_gone])] * (times[text, is_gone] > 1)
            titles[game] = f"{text} ({', '.join(notes)})" if notes else text
        return titles

    def _name_of(self, game: str) -> str | None:
        if game in self.menu.games:
            return self.menu.rules[game].name if self.menu.rules else None
        return self.games[game].controller.view.rules.name

    def _change_game(self, kind: str, name: str, chips: int | None) -> Page:
        if kind == "game":
            self._switch_to(name)
            self._point_to_earlier()
        else:
            self._restart(name, chips)
        self.move = self.began = self.move + 1
        return self.page()

    def _send(self, command: str, is_coached: bool) -> Page:
        played = self._current_game()
        if command == "hint":
            return self.page(played.controller.send(command))
        before, table = played.controller.view, played.controller.game
        saved = table.to_json() if is_coached and isinstance(table, Table) else None
        screen = played.controller.send(command)
        played.saved = None
        self.move += 1
        if is_coached and (move := move_made(played.controller, before, command)):
            stored = (
                (saved, command, table.to_json()) if saved and isinstance(table, Table) else None
            )
            self.moves[self.move] = CoachedMove(move, stored)
            forget_the_oldest(self.moves)
        if self.next_game is None or screen.in_round:
            return self.page(screen)
        last_page = self.page(screen)
        self._switch_to(self.next_game)
        self.notices += [screen.message, f"The game is now: {self._titles()[self.game]}."]
        return self.page() | {"last_page": last_page}

    def _switch_to(self, game: str) -> None:
        if game not in self.games and game not in self.menu.games:
            raise unknown("game", game, self.menu.games)
        self.game, self.next_game, self.began, self.moves = game, None, self.move, {}

    def _point_to_earlier(self) -> None:
        """Or a visitor who finds a fresh table would take those chips to be lost."""
        earlier = [key for key in self.games if key.startswith(f"{self.game} (earlier")]
        if earlier and not _has_anything(self.controller.view, self.menu):
            name = self._titles()[earlier[-1]]
            self.notices.append(f"This table is new. Your earlier game is in the menu: {name}.")

    def _restart(self, game: str, chips: int | None) -> None:
        if game != self.game:
            raise InvalidValueError("only the game on the screen can be started afresh")
        if chips and game not in self.menu.rules:
            raise InvalidValueError("this game cannot be started with other chips")
        if game in self.menu.games:
            fresh = self.menu.start(game)
            if chips and isinstance(fresh.game, Table):
                fresh.game.set_chips(chips)
            self.games[game] = SessionGame(fresh, self.menu.seed)
        else:
            del self.games[game]
        self._switch_to(self.next_game or (game if game in self.games else self.menu.first))

    def _current_game(self) -> SessionGame:
        if self.game not in self.games:
            self.games[self.game] = SessionGame(self.menu.start(self.game), self.menu.seed)
        return self.games[self.game]


def forget_the_oldest(by_number: dict[int, Any]) -> None:
    while len(by_number) > _MOVES_KEPT:
        del by_number[min(by_number)]


def _read_request(body: str | bytes) -> tuple[int, str, str, bool, int | None]:
    try:
        request = json.loads(body)
    except (ValueError, RecursionError):
        raise InvalidValueError("the request is not JSON") from None
    chips, is_coached = None, False
    if isinstance(request, dict) and request.get("coached") is True and "command" in request:
        is_coached = request.pop("coached")
    if isinstance(request, dict) and request.keys() >= {"restart", "chips"}:
        chips = whole_number("chips", request.pop("chips"), 1)
    for kind in ("command", "game", "restart"):
        is_whole = isinstance(request, dict) and request.keys() == {"move", kind}
        if is_whole and isinstance(request[kind], str):
            return whole_number("move", request["move"], 0), kind, request[kind], is_coached, chips
    raise InvalidValueError(
        'a request has a "move" number and one name: a "command", a "game" or a game to "restart"'
    )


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
        "began": session.began,
        "moves": [[number, *each.stored] for number, each in session.moves.items() if each.stored],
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
            names[key] = _seat(session, _opened(text, seed, menu))
        except InvalidValueError as error:
            cause = _cause(error, "it is")
            session.notices.append(f"Your saved game “{title(key)}” was set aside: {cause}.")
    is_whole, left_at = not session.notices, names.get(stored["game"])
    _choose_game(session, stored, left_at)
    if session.notices or session.game != stored["game"]:
        session.move += 1
    session.began = session.move
    if session.game == left_at:
        session.began = whole_number(
            "its game's first move", stored.get("began", session.number), 0
        )
        # A damaged move is not worth the visitor's games.
        with suppress(InvalidValueError), SESSION.refusing_damage():
            session.moves = {int(n): _coached(*saves) for n, *saves in stored.get("moves", ())}
    return Resumed(session, is_whole)


def _coached(before: str, command: str, after: str) -> CoachedMove:
    move = move_made(Controller(Table.from_json(after)), Table.from_json(before).view(), command)
    if move is None:
        raise InvalidValueError(f"{quoted(command)} is no move")
    return CoachedMove(move, (before, command, after))


def _opened(text: str, seed: int | str | None, menu: Menu) -> SessionGame:
    """Under the name that the menu now has for its rules."""
    controller = Controller.from_json(text, menu.adviser)
    rules = controller.view.rules
    if (offered := menu.rules.get(described(rules), rules)).name != rules.name:
        return _opened(renamed(text, offered.name), seed, menu)
    return SessionGame(controller, seed, text)


def _seat(session: Session, played: SessionGame) -> str | None:
    """Add a stored game to the session, and return its key there."""
    view = played.controller.view
    name = described(view.rules)
    if played.seed != session.menu.seed or name in session.games:
        if not _has_anything(view, session.menu):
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
        wanted = stored["next_game"] or (described(view.rules) if view else stored["game"])
        if has_other_rules or wanted not in menu.games:
            wanted = menu.first

    session.game = wanted
    if left_at and view and view.turn and wanted != left_at:
        session.game, session.next_game = left_at, wanted
    has_left = view and _has_anything(view, menu) and wanted != left_at
    if has_changed and (has_left or session.games.keys() - menu.games.keys() - {wanted}):
        session.notices.append(
            f"This table has other {'rules' if has_other_rules else 'cards'} now."
        )
        if not session.next_game:
            session.notices.append("Your earlier game is in the menu.")


def _has_anything(view: TableView, menu: Menu) -> bool:
    """That a new table would not have."""
    return bool(view.dealer.cards) or view.seats != (SeatView(chips=menu.chips),)


def _cause(error: InvalidValueError, subject: str) -> str:
    """Where the damage is would mean nothing to a visitor."""
    return str(error) if isinstance(error, NewerVersionError) else f"{subject} damaged"
