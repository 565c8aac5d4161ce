"""The table: the one core behind every game in this library."""

import copy
import random
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from blackjack.cards import Card, checked_cards
from blackjack.chips import Chips, format_chips
from blackjack.core.generators import checked_rng, generator
from blackjack.core.listeners import Listeners
from blackjack.core.round import Journal, Round
from blackjack.core.seat import MAX_SEATS, Seat, checked_account, checked_bets, checked_side_bets
from blackjack.core.shoe import Shoe
from blackjack.core.view import HandView, TableView, hand_view, view_of
from blackjack.errors import (
    IllegalActionError,
    InvalidValueError,
    quoted,
    unknown,
    whole_number,
)
from blackjack.events import Action, Event
from blackjack.rules import Rules, checked_rules
from blackjack.storage import saved_game
from blackjack.storage.formats import SAVED_GAME
from blackjack.storage.migrations import read_saved_game
from blackjack.storage.round_record import RoundRecord
from blackjack.storage.transcript import Transcript

_CASINO = Rules()
_ACTIONS = {action.value: action for action in Action}


class Table:
    """A blackjack table with up to seven seats. A refused call changes nothing.

    Threads may share it: each call, with the listeners that it tells, ends before the next begins.

    `chips` is one account, or a list with an account for each seat. All shuffles come from `rng`.
    Without one, nobody can foresee them.
    """

    def __init__(
        self,
        rules: Rules = _CASINO,
        rng: random.Random | None = None,
        chips: Chips | Sequence[Chips] = 200,
    ) -> None:
        rules = checked_rules(rules)
        rng = generator() if rng is None else checked_rng(rng)
        accounts: Sequence[object] = chips if isinstance(chips, list | tuple) else [chips]
        whole_number("the number of seats", len(accounts), 0, MAX_SEATS)
        seats = [Seat(checked_account(rules, account)) for account in accounts]
        self._round = Round(rules, Shoe(rules, rng), seats)
        self._listeners, self._lock = Listeners(), threading.RLock()

    @property
    def rules(self) -> Rules:
        """The rules that it plays, which never change."""
        return self._round.rules

    @property
    def hand(self) -> HandView | None:
        """The hand whose turn it is. `None` between rounds."""
        with self._lock:
            if (turn := self._round.turn) is None:
                return None
            return hand_view(self._round.seats[turn[0]].hands[turn[1]])

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """What the hand whose turn it is may do. Empty between rounds."""
        with self._lock:
            return self._round.legal_actions

    @property
    def default_action(self) -> Action | None:
        """What to play for someone who has run out of time. `None` between rounds."""
        with self._lock:
            if not self.legal_actions:
                return None
            return Action.DECLINE if Action.DECLINE in self.legal_actions else Action.STAND

    @property
    def vacant_seats(self) -> tuple[int, ...]:
        """The seats that players have left. Each bets 0 until someone joins."""
        with self._lock:
            return tuple(number for number, seat in enumerate(self._round.seats) if seat.is_vacant)

    @property
    def cards_left(self) -> int:
        """How many cards of the shoe are yet to be dealt."""
        with self._lock:
            return self._round.shoe.undealt

    @property
    def events(self) -> tuple[Event, ...]:
        """What has happened in this round so far. They stay until the next deal.

        A listener gets those of the round that it is hearing of, even if another has dealt again.
        """
        with self._lock:
            self._watch()
            return self._journal().known_events

    def steps(self) -> list[tuple[Event, TableView]]:
        """Each of `events`, with the view just after it: for showing a round card by card.

        Only the last view has a turn. Straight after a deal or a move, it equals `view()`.
        """
        with self._lock:
            journal = self._journal()
            if not journal.bets:
                return []
            return Transcript.of(journal).steps(self.rules)[journal.retraced :]

    def subscribe(self, listen: Callable[[Event], object]) -> Callable[[], None]:
        """Call `listen(event)` for each event from now on, until the returned function is called.

        Listeners are told once the call that caused the events has done its work. If one raises,
        the move stands and all are still told; then the caller gets the first exception.
        """
        with self._lock:
            self._watch()
            return self._listeners.add(listen)

    def view(self) -> TableView:
        """A frozen snapshot of all that a player may know, and nothing more."""
        with self._lock:
            return view_of(self._round)

    def deal(self, *bets: int, side_bets: Mapping[int, Mapping[str, int]] | None = None) -> None:
        """Start a round, with one bet for each seat. A seat that bets 0 sits out.

        `side_bets` go by seat and then by name, as in `{0: {"21+3": 5}}`.
        """
        with self._lock:
            round = self._round
            if round.turn is not None:
                raise self._round.illegal("cannot deal during a round")
            stakes = checked_bets(round.rules, round.seats, bets)
            if side_bets is None:
                round.deal(stakes)
            else:
                round.deal(stakes, checked_side_bets(round.rules, round.seats, stakes, side_bets))
            self._listeners.journal_heard = None
            if self._listeners.subscribed:
                self._listeners.tell(round.journal)

    def act(self, action: Action | str, *, seat: int | None = None) -> None:
        """Play the hand whose turn it is. Given a `seat`, refuse unless the turn is its own."""
        with self._lock:
            round = self._round
            if type(action) is not Action:
                action = _action_named(action)
            if seat is not None:
                self._check_turn(self._seat_number(seat), action)
            told = len(round.journal.events)
            round.act(action)
            if self._listeners.subscribed:
                self._listeners.tell(round.journal, told)

    def cost(self, action: Action | str) -> Chips:
        """What `act` would take from the account now: 0 for a hit, or for a free double.

        It also answers for an action that only a lack of chips forbids.
        """
        with self._lock:
            action = _action_named(action)
            if self._round.turn is None or action not in (costs := self._round.costs()):
                raise self._round.refusal(action)
            return costs[action]

    def stack(self, cards: Iterable[Card]) -> None:
        """Reshuffle, with these cards on top for the next deal."""
        with self._lock:
            self._round.stack(checked_cards(cards))

    def join(self, chips: Chips) -> int:
        """Seat a newcomer, at any time, in the lowest vacant seat or a new one. Returns which."""
        with self._lock:
            seat = min(self.vacant_seats, default=len(self._round.seats))
            if seat == MAX_SEATS:
                raise IllegalActionError(f"cannot join: all {MAX_SEATS} seats are taken")
            self.set_chips(chips, seat=seat)
            return seat

    def leave(self, seat: int) -> Chips:
        """Vacate a seat, and return its chips. Refused until a round that it plays in is over."""
        with self._lock:
            round, number = self._round, self._seat_number(seat)
            leaver = round.seats[number]
            if leaver.is_vacant:
                raise IllegalActionError(f"cannot leave seat {number}: it is vacant")
            if leaver.hands and round.turn is not None:
                raise self._round.illegal(f"cannot leave seat {number} with a hand in play")
            round.seats[number] = Seat(is_vacant=True)
            round.note_seats()
            return leaver.chips

    def set_chips(self, amount: Chips, *, seat: int = 0) -> None:
        """Set a seat's account, at any time. A vacant seat, or the next new one, gets a player."""
        with self._lock:
            seats = self._round.seats
            amount = checked_account(self.rules, amount)
            if whole_number("seat", seat, 0, min(len(seats), MAX_SEATS - 1)) == len(seats):
                seats.append(Seat())
            seats[seat].chips, seats[seat].is_vacant = amount, False
            self._round.note_seats()

    def record(self) -> RoundRecord:
        """The round that has just finished, or that a listener is hearing of.

        This reveals its hole card.
        """
        with self._lock:
            journal = self._journal()
            if not journal.bets:
                raise IllegalActionError(
                    "cannot record a round before the first: only a deal is legal"
                )
            if not journal.is_finished:
                raise self._round.illegal("cannot record a round until it is over")
            if journal.retraced:
                raise IllegalActionError(
                    "cannot record this round: it began in a version 1 save, which kept no moves"
                )
            return RoundRecord(rules=self.rules, _transcript=Transcript.of(journal))

    def to_json(self) -> str:
        """Everything needed to continue identically. This reveals the hole card and the shoe."""
        with self._lock:
            return SAVED_GAME.write(saved_game.describe(self._round))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The table that `to_json` saved. A damaged save raises `InvalidValueError`."""
        round = saved_game.restore(read_saved_game(text))
        table = cls(round.rules, round.shoe.rng)
        table._round = round
        return table

    def copy(self) -> Self:
        """A table of its own that continues identically. It has the events, but no listeners."""
        with self._lock:
            return copy.deepcopy(self)

    def __copy__(self) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Nobody listens to a copy or a pickle of a table."""
        return vars(self) | {"_listeners": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _listeners=Listeners(), _lock=threading.RLock())

    def __repr__(self) -> str:
        with self._lock:
            chips = ", ".join(format_chips(seat.chips) for seat in self._round.seats)
            return f"<Table: {self.rules}; {f'chips {chips}' if chips else 'no seats'}>"

    def _watch(self) -> None:
        """Make events from now on, and those of this round so far. Until then they cost nothing."""
        round = self._round
        if not round.is_watched and round.journal.bets:
            round.journal.events = Transcript.of(round.journal).play(self.rules).journal.events
        round.is_watched = True

    def _journal(self) -> Journal:
        return self._listeners.journal_heard or self._round.journal

    def _check_turn(self, seat: int, action: Action) -> None:
        if (turn := self._round.turn) and seat != turn[0]:
            raise self._round.illegal(f"seat {seat} cannot {action}: it is seat {turn[0]}'s turn")

    def _seat_number(self, seat: object) -> int:
        if not self._round.seats:
            raise InvalidValueError(f"there is no seat {quoted(seat)}: nobody has joined the table")
        return whole_number("seat", seat, 0, len(self._round.seats) - 1)


def _action_named(name: str) -> Action:
    try:
        return _ACTIONS[name]
    except (KeyError, TypeError):
        raise unknown("action", name, _ACTIONS) from None
