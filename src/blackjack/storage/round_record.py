"""A finished round as a value: stored on one line, replayed, and checked against a generator."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from blackjack.cards import Card, format_cards
from blackjack.core.round import Round
from blackjack.core.shoe import Shoe
from blackjack.core.view import TableView, view_of
from blackjack.errors import InvalidValueError
from blackjack.events import Action, Event
from blackjack.rules import Rules, unnamed
from blackjack.storage.formats import ROUND_RECORD, changed_rules_to_store, require, stored_rules
from blackjack.storage.transcript import Transcript, apply_change


@dataclass(frozen=True, kw_only=True)
class RoundRecord:
    """A finished round, from `Table.record` or `from_json`. It replays with no generator.

    It holds the hole card, even one that was never shown, but no undealt card.
    """

    rules: Rules
    _transcript: Transcript

    @property
    def events(self) -> tuple[Event, ...]:
        """All that the table told of the round."""
        return self._transcript.play(self.rules).journal.known_events

    def replay(self) -> list[TableView]:
        """The table's views: after the deal, and after each action."""
        round = self._transcript.deal(self.rules)
        views = [view_of(round)]
        for move in self._transcript.moves:
            apply_change(move, round)
            if isinstance(move, Action):
                views.append(view_of(round))
        return views

    def steps(self) -> list[tuple[Event, TableView]]:
        """Each event with the view just after it, as from `Table.steps`."""
        return self._transcript.steps(self.rules)

    def decisions(self) -> list[tuple[TableView, Action]]:
        """Each action, with the view from which it was chosen."""
        round = self._transcript.deal(self.rules)
        decisions = []
        for move in self._transcript.moves:
            if isinstance(move, Action):
                decisions.append((view_of(round), move))
            apply_change(move, round)
        return decisions

    def to_json(self) -> str:
        """One line of versioned JSON, without a line break at its end."""
        rules = changed_rules_to_store(self.rules)
        nets = _nets(self._transcript.play(self.rules))
        return ROUND_RECORD.write({"rules": rules, **self._transcript.as_dict(), "nets": nets})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The record that `to_json` wrote. A damaged one raises `InvalidValueError`."""
        stored, _ = ROUND_RECORD.read(text)
        with ROUND_RECORD.refusing_damage():
            rules = stored_rules(stored["rules"])
            transcript = Transcript.from_dict(stored)
            round = transcript.play(rules)
            require(round.turn is None, "its moves do not finish the round")
            require(stored["nets"] == _nets(round), "its nets do not follow from the play")
        return cls(rules=rules, _transcript=transcript)


def _nets(round: Round) -> list[str]:
    return [str(seat.net) for seat in round.seats]


class Verifier:
    """Give it every round of one table, in order. It plays each again, from a shoe of its own."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._shoe: _ComparingShoe | None = None

    def check(self, record: RoundRecord) -> None:
        shoe = self._shoe = self._shoe or _ComparingShoe(record.rules, self._rng)
        if unnamed(record.rules) != unnamed(shoe.rules):
            raise InvalidValueError("its rules are not the first round's, so it is another table's")
        shoe.logged = enumerate(record._transcript.cards, 1)
        shoe.is_logged_as_fresh = record._transcript.undealt == shoe.size
        played = record._transcript.play(record.rules, shoe)
        if Transcript.of(played.journal) != record._transcript:
            raise InvalidValueError("its shoe does not hold the cards that the seeds leave in it")


class _ComparingShoe(Shoe):
    logged: Iterator[tuple[int, Card]]
    is_logged_as_fresh: bool

    def begin_round(self, cut: int) -> None:
        super().begin_round(cut)
        if self.is_logged_as_fresh and self.dealt:
            raise InvalidValueError(
                "it was dealt from a fresh shoe before a shuffle was due, as after "
                "table.stack([]). If not, the rounds before it are missing or out of order"
            )

    def draw(self, face_down: bool) -> Card:
        card = super().draw(face_down)
        if (logged := next(self.logged, None)) is None:
            raise InvalidValueError("it was called off while the shoe still held cards")
        place, shown = logged
        if shown != card:
            raise InvalidValueError(
                f"its card {place} is {format_cards([shown])}, "
                f"but the seeds give {format_cards([card])}"
            )
        return card
