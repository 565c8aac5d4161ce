"""The controller: a command goes in and a `Screen` comes out. It does no I/O and knows no rule."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self

from blackjack.core.seat import check_limits, checked_amounts
from blackjack.core.view import HandView, TableView, with_no_turn
from blackjack.engine import BlackjackEngine
from blackjack.errors import (
    IllegalActionError,
    InsufficientChipsError,
    InvalidValueError,
    quoted,
    unknown,
    whole_number,
)
from blackjack.events import Action, Event, RoundEnded
from blackjack.game import FiveCardEngine
from blackjack.plumbing.frozen import FrozenDict
from blackjack.rules import Rules
from blackjack.storage.formats import SAVED_GAME
from blackjack.storage.migrations import read_saved_game
from blackjack.table import Table
from blackjack.ui.adapters import adapter_for
from blackjack.ui.betting import Betting, chip_values, side_actions, top_up
from blackjack.ui.guarded_engine import BrokenEngineError
from blackjack.ui.panels import Layout, cards_left_before, hole_in
from blackjack.ui.screen import Hint, PastRound, Screen, SeatPanel
from blackjack.ui.text import announcements, results, words
from blackjack.ui.text.results import why_not
from blackjack.ui.text.rules import bet_limits, side_bet_limits
from blackjack.ui.text.story import story

Adviser = Callable[[TableView], Hint]

COMMANDS = (
    "deal",
    *map(str, Action),
    "hint",
    "raise",
    "lower",
    "chips",
    "seat",
    "bet",
    "side",
    "shoe",
)
ROUNDS_KEPT = 20

_MOVES = ("deal", *Action)


class _Sent(NamedTuple):
    """What the last command did."""

    screen: Screen
    events: tuple[Event, ...]
    first_new: int
    history_before: tuple[PastRound, ...]


class Controller:
    """Plays a `Table`, or an instance of any `BlackjackEngine` or `FiveCardEngine`.

    You may go on calling a table yourself, as to seat a player. An engine is read only after a
    command, so from now on make every move through the controller.

    With an `adviser`, the game has the command "hint", which asks it about the hand in turn.

    An engine cannot be asked for its rules. If they are not its course's usual ones, give them as
    `rules`, for the order of the deal, the explanations and the adviser. The engine still decides
    every result, and says how many decks it has.

    >>> controller = Controller(Table())
    >>> controller.send("bet 25").seats[0].bet
    25
    """

    def __init__(
        self,
        game: Table | BlackjackEngine | FiveCardEngine,
        adviser: Callable[[TableView], Hint] | None = None,
        *,
        rules: Rules | None = None,
    ) -> None:
        if adviser is not None and not callable(adviser):
            raise InvalidValueError(f"an adviser is a function of a view, not {quoted(adviser)}")
        self._game, self._adapter, self._adviser = game, adapter_for(game, rules), adviser
        self._betting = Betting(self._adapter.view().rules, self._adapter.first_bet)
        self._top_up = top_up(self._betting.rules, self._adapter.first_bet)
        self._history: tuple[PastRound, ...] = ()
        self._sent: _Sent | None = None
        self._fault = ""
        self._events = self.events
        self._look()
        if not self._view.seats:
            raise InvalidValueError("nobody is seated at the table")

    @property
    def game(self) -> Table | BlackjackEngine | FiveCardEngine:
        """The table or the engine that it plays."""
        return self._game

    @property
    def view(self) -> TableView:
        """The game as numbers and cards, for a bot or a coach. An engine is shown as one seat."""
        view = self._adapter.view()
        if not self._fault:
            return view
        seats = tuple(replace(seat, hands=()) for seat in view.seats)
        return replace(with_no_turn(view), dealer=HandView(), seats=seats)

    @property
    def events(self) -> tuple[Event, ...]:
        """What has happened in this round so far, as in `Table.events`."""
        return () if self._fault else self._adapter.events()

    def screen(self) -> Screen:
        """The game as it stands, with no card marked as newly dealt."""
        self._look()
        screen = self._screen(len(self._events))
        return replace(screen, announcement=announcements.of_the_table(screen))

    def send(self, command: str) -> Screen:
        """Carry out a command, or raise a `BlackjackError` and change nothing.

        Any command in `Screen.enabled` is accepted. Between rounds so are three more: "bet 25",
        "side 21+3 5" for a side bet, and "shoe" for a fresh shoe at a `Table`. Commands about bets
        and chips are for the selected seat.

        A `BrokenEngineError` is different: it ends the game, and every later command repeats it.
        """
        if self._fault:
            raise BrokenEngineError(self._fault)
        name, amount = _parts_of(command)
        self._look()
        self._refuse_unless_enabled(name)
        history = self._history
        first_new, hole = (0, None) if name == "deal" else (len(self._events), hole_in(self._view))
        try:
            self._carry_out(name, amount)
        except BrokenEngineError as error:
            self.break_down(str(error))
            raise
        self._look(is_new_round=name == "deal")
        screen = self._announced(name, self._screen(first_new, hole))
        self._sent = _Sent(screen, self._events, first_new, history)
        return screen

    def steps(self) -> list[Screen]:
        """A screen after each event of the last command, for showing the cards one by one.

        The last is the one that `send` returned. The others enable nothing, and have no message.
        Use either these or the cards' `dealt_at` for an animation, and not both.
        """
        if self._sent is None or self._sent.events != self.events:
            return [self.screen()]
        last, events, first_new, history = self._sent
        views = [view for _, view in self._adapter.steps()]
        screens = []
        for at in range(first_new, len(events) - 1):
            layout = Layout(views[at], events[: at + 1], at, hole_in(views[at - 1]) if at else None)
            screen = replace(
                last,
                dealer=layout.dealer(),
                seats=self._seats(layout),
                shoe=layout.shoe(cards_left_before(events[at + 1 :], last.shoe.left)),
                in_round=True,
                message="",
                announcement="",
                enabled=(),
                why_not=FrozenDict(),
                bets=(),
                history=history,
            )
            screens.append(screen)
        return [*screens, last]

    def break_down(self, fault: str) -> None:
        """Give up on an engine whose state can no longer be known, as after it has hung."""
        self._fault, self._sent = self._fault or fault, None

    def to_json(self) -> str:
        """A table's own save, with the bets and the history added. `Table.from_json` opens it too.

        It reveals the hole card and the shoe. A game with an engine cannot be saved.
        """
        self._look()
        ours = {
            "bets": self._betting.bets,
            "side_bets": self._betting.side_bets,
            "selected": self._betting.selected,
            "history": [vars(past) for past in self._history],
        }
        return SAVED_GAME.write(read_saved_game(self._adapter.to_json()) | ours)

    @classmethod
    def from_json(
        cls, text: str | bytes, adviser: Callable[[TableView], Hint] | None = None
    ) -> Self:
        """The game that `to_json` or `Table.to_json` saved."""
        table, game = Table.from_json(text), read_saved_game(text)
        controller, vacant = cls(table, adviser), table.vacant_seats
        betting, seats = controller._betting, len(controller.view.seats)
        bets = game.get("bets", betting.bets)
        if not isinstance(bets, list) or len(bets) != seats:
            raise _damaged("it needs one bet for each seat")
        betting.bets = [
            0 if seat in vacant else whole_number("a saved bet", bet, 0)
            for seat, bet in enumerate(bets)
        ]
        for bet in betting.bets:
            check_limits(table.rules, bet)
        side_bets = game.get("side_bets", betting.side_bets)
        if not isinstance(side_bets, list) or list(map(type, side_bets)) != [dict] * seats:
            raise _damaged("it needs side bets for each seat")
        betting.side_bets = [checked_amounts(table.rules, each) for each in side_bets]
        betting.selected = whole_number("the selected seat", game.get("selected", 0), 0, seats - 1)
        if not isinstance(history := game.get("history", []), list):
            raise _damaged("its history is not a list of rounds")
        controller._history = tuple(map(_past_round, history))[:ROUNDS_KEPT]
        return controller

    def _carry_out(self, command: str, amount: str) -> None:
        match command:
            case "deal":
                self._adapter.deal(self._betting.bets, self._betting.placed_side_bets())
            case "raise" | "lower":
                self._betting.step(command)
            case "bet":
                self._betting.set_bet(amount)
            case "side":
                self._betting.set_side_bet(amount)
            case "chips":
                self._adapter.add_chips(self._top_up, self._betting.selected)
            case "seat":
                self._betting.select_next_seat()
            case "shoe":
                self._adapter.take_a_fresh_shoe()
            case _ if command != "hint":
                self._adapter.act(Action(command))

    def _look(self, is_new_round: bool = False) -> None:
        """A table may also have been played directly, since the last look."""
        earlier, self._view, self._events = self._events, self.view, self.events
        if RoundEnded() in self._events and (is_new_round or self._events != earlier):
            self._add_to_history()
        accounts = [seat.chips for seat in self._view.seats]
        self._betting.follow(accounts, self._adapter.vacant_seats())

    def _add_to_history(self) -> None:
        """A round is kept as words, which any release can show."""
        view, number = self._view, self._history[0].number + 1 if self._history else 1
        lines = story(self._events, view.rules, len(view.seats), self._adapter.has_betting)
        past = PastRound(number=number, result=self._result(), lines=tuple(lines))
        self._history = (past, *self._history)[:ROUNDS_KEPT]

    def _announced(self, command: str, screen: Screen) -> Screen:
        if command == "hint" and self._adviser:
            if not isinstance(hint := self._adviser(self._view), Hint):
                raise InvalidValueError(f"an adviser returns a Hint, not {quoted(hint)}")
            screen = replace(screen, hint=hint)
            return replace(screen, announcement=announcements.of_the_hint(screen))
        announce = announcements.of_the_table if command in _MOVES else announcements.of_the_money
        return replace(screen, announcement=announce(screen))

    def _screen(self, first_new: int, hole: int | None = None) -> Screen:
        layout, rules = Layout(self._view, self._events, first_new, hole), self._view.rules
        return Screen(
            dealer=layout.dealer(),
            seats=self._seats(layout),
            shoe=layout.shoe(self._adapter.cards_left()),
            message=self._message(),
            in_round=self._view.turn is not None,
            rules=str(rules),
            has_betting=self._adapter.has_betting,
            offered=self._offered(),
            enabled=self._enabled(),
            why_not=FrozenDict(self._why_not()),
            bets=self._betting.affordable() if self._takes_bets() else (),
            chip_values=chip_values(rules),
            limits=bet_limits(rules),
            side_bet_limits=side_bet_limits(rules),
            top_up=self._top_up,
            history=self._history,
            fault=self._fault,
        )

    def _seats(self, layout: Layout) -> tuple[SeatPanel, ...]:
        betting = self._betting
        return tuple(
            layout.seat(seat, betting.bets[seat], betting.side_bets[seat], seat == betting.selected)
            for seat in range(layout.seat_count)
        )

    def _why_not(self) -> dict[str, str]:
        reasons = {str(each): why_not(self._view, each) for each in side_actions(self._view.rules)}
        return {command: reason for command, reason in reasons.items() if reason}

    def _message(self) -> str:
        if self._fault:
            return words.sentence(f"{self._fault}.")
        if self._view.turn is not None:
            return results.prompt(self._view)
        if not any(self._betting.bets):
            return "No seat has a bet."
        shortfall = self._shortfall()
        lines = [self._result(), words.sentence(f"{shortfall}.") if shortfall else ""]
        return "\n".join(filter(None, lines)) or "Deal to begin."

    def _result(self) -> str:
        return results.result(self._view, self._events, self._adapter.has_betting)

    def _offered(self) -> tuple[str, ...]:
        commands = ["deal", "hit", "stand", *map(str, side_actions(self._view.rules))]
        if self._adviser:
            commands.append("hint")
        if self._adapter.has_betting:
            commands += ["raise", "lower", "chips"]
            if len(self._view.seats) > 1:
                commands.append("seat")
        return tuple(commands)

    def _enabled(self) -> tuple[str, ...]:
        if self._fault:
            return ()
        if self._view.turn is not None:
            possible = {*self._view.legal_actions, "hint", "chips", "seat"}
        else:
            possible = {*self._betting.next_bets(), "chips", "seat"}
            if any(self._betting.bets) and not self._shortfall():
                possible.add("deal")
        return tuple(command for command in self._offered() if command in possible)

    def _takes_bets(self) -> bool:
        return self._adapter.has_betting and self._view.turn is None and not self._fault

    def _shortfall(self) -> InsufficientChipsError | None:
        return self._betting.shortfall() if self._adapter.has_betting else None

    def _refuse_unless_enabled(self, command: str) -> None:
        if command in (enabled := self._enabled()) or (command == "bet" and self._takes_bets()):
            return
        if command == "shoe" and not self._view.turn:
            return
        if command == "shoe":
            raise IllegalActionError("a fresh shoe is taken between rounds")
        if command == "hint" and not self._adviser:
            raise IllegalActionError("this game has no adviser, so it gives no hints")
        if command in ("bet", "raise", "lower", "chips") and not self._adapter.has_betting:
            raise IllegalActionError("this game is played for a tally, with no bets")
        if command == "side" and not self._view.rules.side_bets:
            raise IllegalActionError("this table offers no side bet")
        if command == "side" and self._takes_bets():
            return
        if command == "side":
            raise IllegalActionError("side bets are placed between rounds")
        if command == "deal" and not self._view.turn and (shortfall := self._shortfall()):
            raise shortfall
        refusal = f"cannot {command} now; legal: {', '.join(enabled)}"
        raise IllegalActionError(". ".join(filter(None, [refusal, self._why_not().get(command)])))


def _parts_of(command: object) -> tuple[str, str]:
    """Its name, and what follows that in "bet 25" or "side 21+3 5"."""
    if isinstance(command, str) and command.startswith(("bet ", "side ")):
        name, _, amount = command.partition(" ")
        return name, amount.strip()
    if command not in COMMANDS:
        raise unknown("command", command, COMMANDS)
    return str(command), ""


def _past_round(stored: object) -> PastRound:
    match stored:
        case {"number": number, "result": str(result), "lines": [*lines]} if all(
            isinstance(line, str) and line.isprintable() for line in [*lines, *result.split("\n")]
        ):
            number = whole_number("a past round's number", number, 1)
            return PastRound(number=number, result=result, lines=tuple(lines))
    raise _damaged("its history is not a list of rounds")


def _damaged(cause: str) -> InvalidValueError:
    return InvalidValueError(f"the saved game is damaged: {cause}")
