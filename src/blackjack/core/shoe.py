"""The shoe: one or more decks, their order, and which cards a player has yet to see."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from blackjack.cards import DECK, Card, CardValue, format_cards
from blackjack.errors import InvalidValueError
from blackjack.rules import Rules

_SPANISH_DECK = tuple(card for card in DECK if card.value is not CardValue.TEN)


class OutOfCardsError(Exception):
    """Every card of the shoe is on the table."""


def deck_of(rules: Rules) -> tuple[Card, ...]:
    """The cards of one deck, in loading order. All that is known of a shoe's cards starts here."""
    return _SPANISH_DECK if rules.spanish_decks else DECK


def cards_of(rules: Rules) -> list[Card]:
    """A whole shoe, unshuffled."""
    return list(deck_of(rules)) * rules.decks


def deck_size(rules: Rules) -> int:
    return len(deck_of(rules))


def shoe_size(rules: Rules) -> int:
    return deck_size(rules) * rules.decks


def copies_of(rules: Rules, card: Card) -> int:
    return rules.decks if card in deck_of(rules) else 0


def copies_by_value(rules: Rules) -> list[int]:
    """How many cards of each `CardValue` a whole shoe holds."""
    values = [card.value for card in deck_of(rules)]
    return [values.count(value) * rules.decks for value in CardValue]


class Shoe:
    """Every card stays in `cards`: first the discards, then those in play, then the undealt.

    `cards` is empty until the first shuffle.
    """

    def __init__(self, rules: Rules, rng: random.Random) -> None:
        self.rules = rules
        self.size = shoe_size(rules)
        self.copies = copies_by_value(rules)
        self.rng = rng
        self.cards: list[Card] = []
        self.discarded = 0
        self.dealt = 0
        self.face_down: list[int] = []  # Positions of the dealt cards that were never shown.
        self.is_stacked = False
        self.ran_out = False
        self.unseen = list(self.copies)

    @property
    def undealt(self) -> int:
        return self.size - self.dealt

    def unshuffled(self) -> list[Card]:
        return cards_of(self.rules)

    def shuffle(self) -> None:
        cards = self.unshuffled()
        self.rng.shuffle(cards)
        self.cards = cards
        self.discarded = self.dealt = 0
        self.face_down = []
        self.is_stacked = self.ran_out = False
        self.unseen = list(self.copies)

    def stack(self, top: Sequence[Card]) -> None:
        """Shuffle, then bring these cards to the top."""
        wanted = Counter(top)
        for card, copies in wanted.items():
            if copies > (held := copies_of(self.rules, card)):
                raise InvalidValueError(
                    f"cannot stack {format_cards([card])} {copies} times: the shoe holds {held}"
                )
        self.shuffle()
        if top:
            self.cards = [card.turned(True) for card in top] + _without(self.cards, wanted)
        self.is_stacked = True

    def is_finished(self, cut: int) -> bool:
        return self.dealt >= cut or self.ran_out

    def begin_round(self, cut: int) -> None:
        """Discard the last round's cards, and reshuffle if `cut` or more have been dealt."""
        if not self.is_stacked and (self.is_finished(cut) or not self.cards):
            self.shuffle()
        self.is_stacked = False
        self.discarded = self.dealt

    def draw(self, face_down: bool) -> Card:
        """Raises `IndexError` if every card is dealt."""
        card = self.cards[place := self.dealt]
        self.dealt = place + 1
        if face_down:
            self.face_down.append(place)
        else:
            self.unseen[card.value.index] -= 1
        return card

    def show_face_down(self) -> None:
        """Turn up the last card that was drawn face down."""
        self.unseen[self.cards[self.face_down.pop()].value.index] -= 1

    def undealt_cards(self) -> list[Card]:
        return self.cards[self.dealt :]

    def in_play(self) -> list[Card]:
        return self.cards[self.discarded : self.dealt]

    def count_unseen(self) -> None:
        seen = Counter(card.value for card in self.cards[: self.dealt])
        seen.subtract(self.cards[position].value for position in self.face_down)
        self.unseen = [self.copies[value.index] - seen[value] for value in CardValue]

    def reshuffle_discards(self) -> None:
        """Go on with a round that has emptied the shoe."""
        if not self.discarded:
            raise OutOfCardsError
        discards = self.cards[: self.discarded]
        self.rng.shuffle(discards)
        self._go_on_from(discards)

    def _go_on_from(self, discards: list[Card]) -> None:
        in_play = self.in_play()
        self.cards = in_play + discards
        self.face_down = [at - self.discarded for at in self.face_down if at >= self.discarded]
        self.discarded, self.dealt = 0, len(in_play)
        self.ran_out = True
        self.count_unseen()

    # A SystemRandom has no state and refuses to be copied or pickled, so it travels by name.
    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"rng": None} if type(self.rng) is random.SystemRandom else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, rng=state["rng"] or random.SystemRandom())


def _without(cards: list[Card], unwanted: Counter[Card]) -> list[Card]:
    kept = []
    for card in cards:
        if unwanted[card]:
            unwanted[card] -= 1
        else:
            kept.append(card)
    return kept
