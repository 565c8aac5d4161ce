"""A screen's worth of plain data: all that a view gets, with every number already in words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CardFace:
    """A card to draw. A face-down one has no rank and no suit."""

    rank: str | None
    suit: str | None
    name: str
    dealt_at: int | None
    """If the last command dealt this card, the step at which it did: 0 for the first, and so on."""
    turned_at: int | None
    """Likewise, if the last command turned it face up."""


@dataclass(frozen=True)
class HandPanel:
    cards: tuple[CardFace, ...]
    total: str
    stake: str = ""
    outcome: str | None = None
    result: str = ""
    in_turn: bool = False
    is_doubled: bool = False
    net: str = ""
    """Once the hand is settled: "+7.5", "-5" or "0"."""
    free_stake: str = ""
    """What the house has put up, if anything."""


@dataclass(frozen=True)
class SideBetPanel:
    """One that the table offers, as it stands for one seat."""

    name: str
    on: str
    pays: tuple[tuple[str, str], ...]
    """Each line with its odds."""
    bet: int
    """For the next deal."""
    staked: str
    """In this round, if anything."""
    result: str
    """Once it is settled: "wins 30: pair pays 6:1"."""
    line: str | None


@dataclass(frozen=True)
class SeatPanel:
    hands: tuple[HandPanel, ...]
    account: str
    bet: int
    insurance: str
    wins: int
    losses: int
    ties: int
    selected: bool
    insurance_price: str = ""
    """While this seat is asked whether to insure."""
    insurance_result: str = ""
    """Once it is settled: "Insurance wins 5"."""
    side_bets: tuple[SideBetPanel, ...] = ()


@dataclass(frozen=True)
class ShoePanel:
    left: int
    size: int
    is_shuffled: bool
    """In this round, or for it."""
    just_shuffled: bool
    """By the last command."""
    text: str


@dataclass(frozen=True)
class PastRound:
    number: int
    result: str
    lines: tuple[str, ...]
    """What led to the result, a sentence to a line."""


@dataclass(frozen=True)
class Hint:
    text: str
    best: str | None = None
    values: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Screen:
    rules: str
    has_betting: bool
    in_round: bool
    dealer: HandPanel
    seats: tuple[SeatPanel, ...]
    message: str
    offered: tuple[str, ...]
    """The commands that this game has."""
    enabled: tuple[str, ...]
    """Those of them that would be accepted now."""
    hint: Hint | None
    shoe: ShoePanel
    bets: tuple[int, ...] = ()
    """The usual amounts that the command "bet 25" would accept now. It takes others too."""
    history: tuple[PastRound, ...] = ()
    """The latest round first."""
    announcement: str = ""
    """What the last command did, for someone who cannot see the table."""
    fault: str = ""
    """How a user's engine broke. Then no card is shown and nothing is enabled."""
    limits: str = ""
    """Of a bet, as in "from 5 to 500"."""
    chips: tuple[int, ...] = ()
    """A few amounts within the limits, for a view that has a button for each."""
    top_up: int = 0
    """What the command "chips" adds."""
    why_not: tuple[tuple[str, str], ...] = ()
    """Each play that the game has but the hand in turn may not make, with the reason."""
