"""A hand of cards and how it is counted."""

from collections.abc import Iterable

from blackjack.cards import Card
from blackjack.chips import Chips
from blackjack.events import Outcome


class Hand:
    """Cards in dealing order, with a running count and whatever is staked on them.

    `total` is the best count: one ace is 11 if that fits within 21, which makes the hand soft.
    `stake` is the player's own chips, and `free_stake` what the house has put up.
    """

    __slots__ = (
        "cards",
        "free_stake",
        "hard_total",
        "is_blackjack",
        "is_bust",
        "is_doubled",
        "is_soft",
        "is_split",
        "outcome",
        "stake",
        "total",
    )

    def __init__(self, cards: Iterable[Card] = (), stake: Chips = 0, is_split: bool = False):
        self.cards: list[Card] = []
        self.total = self.hard_total = 0
        self.is_soft = self.is_bust = self.is_blackjack = self.is_doubled = False
        self.stake = stake
        self.free_stake = 0
        self.is_split = is_split
        self.outcome: Outcome | None = None
        for card in cards:
            self.add(card)

    def add(self, card: Card) -> None:
        self.cards.append(card)
        points = card.value.points
        total = self.hard_total = self.hard_total + points
        if self.is_soft or points == 1:
            self.is_soft = total <= 11
            if self.is_soft:
                total += 10
            self.is_blackjack = total == 21 and len(self.cards) == 2 and not self.is_split
        if total > 21:
            self.is_bust = True
        self.total = total

    @property
    def totals(self) -> list[int]:
        """Every count of 21 or less, ascending. A bust hand has none."""
        return sorted(total for total in {self.hard_total, self.total} if total <= 21)

    @property
    def is_pair(self) -> bool:
        return len(self.cards) == 2 and self.hard_total == 2 * self.cards[0].value.points

    @property
    def is_split_ace(self) -> bool:
        """An ace from a split, with no card but its second."""
        return self.is_split and len(self.cards) <= 2 and self.cards[0].value.points == 1

    @property
    def is_free(self) -> bool:
        """Whether it came from a free split, and has none of the player's own chips on it."""
        return self.free_stake > 0 and not self.stake

    @property
    def is_surrendered(self) -> bool:
        return self.outcome == "surrender"
