"""A round's transcript: how it began, the cards that came and the moves. Playing it gives the rest.

Records and saves both store one. It may have been forged, so every step is checked.
"""

import random
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

from blackjack.cards import DECK, Card, CardValue, format_cards, parse_cards
from blackjack.core.round import Change, Journal, Round
from blackjack.core.seat import (
    MAX_SEATS,
    Seat,
    Seating,
    SideBets,
    Standing,
    check_whole,
    checked_bets,
    checked_side_bets,
    seat_with,
    seating_of,
)
from blackjack.core.shoe import OutOfCardsError, Shoe, copies_of
from blackjack.core.view import Step, TableView, view_of, with_no_turn
from blackjack.errors import quoted, whole_number
from blackjack.events import Action, Event
from blackjack.rules import Rules
from blackjack.storage.formats import require, stored_chips


@dataclass(frozen=True, kw_only=True)
class Transcript:
    """All that decides a round under given rules, as far as it has been played."""

    seating: Seating
    unseen: tuple[int, ...]
    undealt: int
    bets: tuple[int, ...]
    cards: tuple[Card, ...]
    moves: tuple[Change, ...]
    side_bets: tuple[tuple[int, str, int], ...] = ()
    """The seat, the name and the amount of each."""

    @classmethod
    def of(cls, journal: Journal) -> Self:
        placed = (journal.side_bets or {}).items()
        return cls(
            seating=journal.seating,
            unseen=journal.unseen,
            undealt=journal.undealt,
            bets=tuple(journal.bets),
            cards=tuple(journal.cards),
            moves=tuple(journal.moves),
            side_bets=tuple((seat, *bet) for seat, amounts in placed for bet in amounts.items()),
        )

    def deal(self, rules: Rules, shoe: Shoe | None = None) -> Round:
        """From its own cards, unless a shoe is given. The round is watched."""
        round = Round(rules, shoe or _ReplayedShoe(rules, self), checked_seats(rules, self.seating))
        self._deal_at(round)
        return round

    def _deal_at(self, round: Round) -> None:
        rules, round.is_watched = round.rules, True
        bets = checked_bets(rules, round.seats, self.bets)
        side_bets: SideBets = {}
        for seat, name, amount in self.side_bets:
            require(name not in side_bets.setdefault(seat, {}), "a side bet is placed twice")
            side_bets[seat][name] = amount
        round.deal(bets, checked_side_bets(rules, round.seats, bets, side_bets))

    def play(self, rules: Rules, shoe: Shoe | None = None) -> Round:
        round = self.deal(rules, shoe)
        for move in self.moves:
            apply_change(move, round)
        require(len(round.shoe.in_play()) == len(self.cards), "it has more cards than were drawn")
        return round

    def steps(self, rules: Rules) -> list[Step]:
        round = _RoundWithViews(
            rules, _ReplayedShoe(rules, self), checked_seats(rules, self.seating)
        )
        self._deal_at(round)
        last = view_of(round)
        for move in self.moves:
            apply_change(move, round)
            if isinstance(move, Action):
                last = view_of(round)
        return list(zip(round.journal.events, [*round.views[:-1], last], strict=True))

    def as_dict(self) -> dict[str, Any]:
        side_bets = [[seat, name, str(amount)] for seat, name, amount in self.side_bets]
        return {
            "seats": _describe_seating(self.seating),
            "unseen": self.unseen,
            "undealt": self.undealt,
            "bets": [str(bet) for bet in self.bets],
            "cards": format_cards(self.cards),
            "moves": [
                move if isinstance(move, Action) else _describe_seating(move) for move in self.moves
            ],
            **({"side_bets": side_bets} if side_bets else {}),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(
            seating=_restore_seating(stored["seats"]),
            unseen=tuple(whole_number("an unseen count", count, 0) for count in stored["unseen"]),
            undealt=whole_number("the cards undealt", stored["undealt"], 0),
            bets=tuple(whole_number("a bet", stored_chips(bet), 0) for bet in stored["bets"]),
            cards=tuple(parse_cards(stored["cards"])),
            moves=tuple(
                Action(move) if isinstance(move, str) else _restore_seating(move)
                for move in stored["moves"]
            ),
            side_bets=tuple(
                (seat, name, whole_number("a side bet", stored_chips(amount), 1))
                for seat, name, amount in stored.get("side_bets", ())
            ),
        )


class _RoundWithViews(Round):
    """It keeps a view after each event."""

    def __init__(self, rules: Rules, shoe: Shoe, seats: list[Seat]) -> None:
        super().__init__(rules, shoe, seats)
        self.views: list[TableView] = []

    def _tell(self, event: Event) -> None:
        super()._tell(event)
        self.views.append(with_no_turn(view_of(self)))


class _ReplayedShoe(Shoe):
    """It knows only the cards that the round drew, but runs out where the real shoe did."""

    def __init__(self, rules: Rules, transcript: Transcript) -> None:
        super().__init__(rules, random.SystemRandom())
        drawn = Counter(card.value.index for card in transcript.cards[: transcript.undealt])
        require(
            len(transcript.unseen) == len(CardValue)
            and all(
                drawn[index] <= count <= self.unseen[index]
                for index, count in enumerate(transcript.unseen)
            )
            and transcript.undealt <= sum(transcript.unseen)
            and all(n <= copies_of(rules, card) for card, n in Counter(transcript.cards).items()),
            "its cards cannot have come from its shoe",
        )
        self.unseen = list(transcript.unseen)
        self.discarded = self.dealt = self.size - transcript.undealt
        # Any card will do for the discards, which nothing looks at.
        self.cards = [DECK[0]] * self.discarded + list(transcript.cards[: transcript.undealt])
        self._from_discards = list(transcript.cards[transcript.undealt :])

    def begin_round(self, cut: int) -> None:
        """Any shuffle came before the transcript."""

    def reshuffle_discards(self) -> None:
        if not (self.undealt or self.discarded):
            raise OutOfCardsError
        require(not self.undealt and self._from_discards, "it has fewer cards than were drawn")
        self._go_on_from(self._from_discards)


def apply_change(move: Change, round: Round) -> None:
    require(round.turn, "it has moves after the round's end")
    if isinstance(move, Action):
        require(move in round.legal_actions, f"its move {quoted(str(move))} is not legal")
        round.act(move)
        return
    require(len(move) >= len(round.seats), "a seat disappears")
    for number, seat in enumerate(checked_seats(round.rules, move)):
        if number < len(round.seats) and (playing := round.seats[number]).hands:
            playing.chips = seat.chips
            require(
                seating_of([playing]) == seating_of([seat]), "a hand in play changes its player"
            )
        else:
            round.seats[number : number + 1] = [seat]
    round.note_seats()


def checked_seats(rules: Rules, seating: Seating) -> list[Seat]:
    seats = list(map(seat_with, seating))
    for seat in seats:
        check_whole(rules, seat.chips)
    return seats


def _describe_seating(seating: Seating) -> list[object]:
    return [standing and [str(standing[0]), *standing[1:]] for standing in seating]


def _restore_seating(stored: list[Any]) -> Seating:
    whole_number("the number of seats", len(stored), 1, MAX_SEATS)
    return tuple(None if seat is None else restore_standing(*seat) for seat in stored)


def restore_standing(chips: str, *tally: object) -> Standing:
    wins, losses, ties = (whole_number("a tally", count, 0) for count in tally)
    return stored_chips(chips), wins, losses, ties
