"""A screen's worth of plain data: all that a view needs, with no hole card in it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from blackjack.plumbing.frozen import FrozenDict


@dataclass(frozen=True, kw_only=True)
class CardFace:
    """A card to draw."""

    rank: str | None
    """As printed on it: "A", "10", "K". `None` if it is face down."""
    suit: str | None
    """One of "spades", "diamonds", "hearts" or "clubs". `None` if it is face down."""
    short_name: str
    """As in "10♠". Empty if it is face down."""
    name: str
    """For reading aloud: "ten of spades", or "a face-down card"."""
    is_red: bool
    dealt_at: int | None = None
    """Its place, from 0, among the cards that the last command dealt or turned; or else `None`.
    It is for a view that animates from one screen, without `Controller.steps`."""
    turned_at: int | None = None
    """Likewise, if the last command turned it face up."""


@dataclass(frozen=True, kw_only=True)
class HandPanel:
    """A hand to draw. The dealer's has only `cards` and `total`."""

    cards: tuple[CardFace, ...]
    total: str
    """Of the cards that are face up: "17", or "7 or 17" while a soft hand can still change."""
    stake: str = ""
    """The player's own chips on it."""
    free_stake: str = ""
    """What the house has put up, if anything."""
    in_turn: bool = False
    is_doubled: bool = False
    outcome: str | None = None
    """The value of its `Outcome`, such as "win" or "bust", once it has one."""
    result: str = ""
    """Once it is settled, why it won or lost: "20 beats 18"."""
    net: str = ""
    """Once it is settled: "+7.5", "-5" or "0"."""


@dataclass(frozen=True, kw_only=True)
class SideBetPanel:
    """A side bet that the table offers, as it stands for one seat."""

    name: str
    on: str
    """The cards that decide it, in words."""
    pays: tuple[tuple[str, str], ...]
    """Each line with its odds."""
    bet: int
    """For the next deal."""
    staked: str
    """In this round, if anything."""
    result: str
    """Once it is settled: "wins 30: pair pays 6:1"."""
    line: str | None
    """The line that paid, if one did."""


@dataclass(frozen=True, kw_only=True)
class SeatPanel:
    """A seat to draw."""

    hands: tuple[HandPanel, ...]
    account: str
    """Its chips: "207.5"."""
    bet: int
    """For the next deal. A seat that bets 0 sits out."""
    wins: int
    losses: int
    ties: int
    selected: bool
    """Whether the commands about bets and chips are for this seat. "seat" selects the next."""
    insurance: str = ""
    """What it has staked on insurance, if anything."""
    insurance_price: str = ""
    """While this seat is asked whether to insure."""
    insurance_result: str = ""
    """Once that is settled: "Insurance wins 5"."""
    side_bets: tuple[SideBetPanel, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ShoePanel:
    """How much of the shoe is left."""

    left: int
    size: int
    is_shuffled: bool
    """Whether the cards were shuffled at this round's deal, or during the round."""
    just_shuffled: bool
    """Whether that was in the last command. After "shoe", it shows at the next deal."""
    text: str
    """All that in a sentence or two."""


@dataclass(frozen=True, kw_only=True)
class PastRound:
    """A finished round, in words."""

    number: int
    result: str
    lines: tuple[str, ...]
    """What led to the result, a sentence to a line."""


@dataclass(frozen=True)
class Hint:
    """What an adviser says of the hand in turn."""

    text: str
    best: str | None = None
    """The command that it recommends."""
    values: tuple[tuple[str, str], ...] = ()
    """Each play with what it is worth, the best first."""


@dataclass(frozen=True, kw_only=True)
class Screen:
    """All that a view draws. Later releases may add fields.

    Totals and chips are text, ready to show. Only counts, and amounts that go back into a command,
    are numbers.
    """

    dealer: HandPanel
    seats: tuple[SeatPanel, ...]
    shoe: ShoePanel
    message: str
    """What the player is asked, or how the round went. It may have several lines."""
    in_round: bool
    rules: str
    """The game's name, or else its nearest preset and what differs: as its `Rules` print."""
    has_betting: bool
    """The five-card game is played for a tally, so a view shows no account, bet, stake or net."""
    offered: tuple[str, ...] = ()
    """The commands that this game has, in the order for a row of buttons."""
    enabled: tuple[str, ...] = ()
    """Those of them that would be accepted now."""
    why_not: Mapping[str, str] = field(default_factory=FrozenDict)
    """Why the hand in turn may not "double", "split" or "surrender", where the game has those."""
    bets: tuple[int, ...] = ()
    """The usual amounts that a command such as "bet 25" would accept now. It takes others too."""
    chip_values: tuple[int, ...] = ()
    """A few amounts within the table's limits, for a view that has a button for each."""
    limits: str = ""
    """Those limits, if there are any: "from 5 to 500"."""
    side_bet_limits: str = ""
    """Likewise for each side bet, to which the table's minimum does not apply."""
    top_up: int = 0
    """What the command "chips" adds to the account."""
    hint: Hint | None = None
    """The answer, if the last command was "hint"."""
    history: tuple[PastRound, ...] = ()
    """The last 20 rounds, the latest first."""
    announcement: str = ""
    """What the last command did, for someone who cannot see the table."""
    fault: str = ""
    """How an engine broke, if it did. Then no card is shown and nothing is enabled."""

    def as_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, for a view in another program."""
        # `dataclasses.asdict` copies every value, which takes longer than all the rest of a move.
        plain: dict[str, Any] = json.loads(json.dumps(self, default=vars))
        return plain
