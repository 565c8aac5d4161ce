"""A move at the table, as the coach sees it: only what the player could see."""

from collections import Counter
from dataclasses import dataclass

from blackjack.cards import CardValue
from blackjack.core.view import TableView
from blackjack.events import Acted, Action, CardDealt, Event, HoleCardShown, Shuffled
from blackjack.ui.controller import Controller


@dataclass(frozen=True)
class Move:
    before: TableView
    action: Action | None
    """`None` is the deal, or the taking of a fresh shoe."""
    after: TableView
    events: tuple[Event, ...]
    """Of the whole round so far."""
    is_leaving: bool = False


def move_made(controller: Controller, before: TableView, command: str) -> Move | None:
    """After the controller has carried the command out. One about bets or chips is no move."""
    if command == "shoe":
        return Move(before, None, controller.view, (), is_leaving=True)
    if command != "deal" and command not in list(Action):
        return None
    action = None if command == "deal" else Action(command)
    return Move(before, action, controller.view, controller.events)


def unseen_at_the_end(move: Move) -> dict[CardValue, int] | None:
    """What was left of the shoe, if the move has finished one."""
    if move.is_leaving or not move.after.shuffle_due:
        return None
    if Shuffled() in move.events:
        unseen, since = Counter(move.after.unseen), 0
    else:
        moves = (at for at, event in enumerate(move.events) if isinstance(event, Acted))
        unseen, since = Counter(move.before.unseen), max(moves, default=0)
    for event in move.events[since:]:
        if isinstance(event, CardDealt | HoleCardShown) and event.card:
            unseen[event.card.value] -= 1
    return dict(unseen)
