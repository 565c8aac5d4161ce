"""The values of hitting, standing and doubling, from the longest hands down.

It knows no rule: choices and payoffs arrive as arrays. NumPy is quick only on long rows, so one
pass values several players, each in several shoes and against several dealers.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.graph.compositions import BUST, compositions
from blackjack.analysis.graph.hand_graph import (
    CARDS,
    DOUBLE,
    HIT,
    SINGLE,
    STAND,
    SURRENDERED,
)
from blackjack.analysis.solver.dealers import Dealers

BASIC_ACTIONS = 3  # Hit, stand and double.
ROUNDING = 1e-13  # Plays whose values are this close are tied.


class Player(NamedTuple):
    """Starting hands, the plays allowed from them on, and the shoes to value them in."""

    starts: Ints
    kinds: Ints
    """By composition."""
    plays: Flags
    """By basic action, dealer and composition. Where there are several, the best is taken."""
    rescues: Flags | None
    """By stake, dealer and the composition doubled into. With `None`, wherever that gains."""
    shoes: Ints
    """By shoe and card, before the deal. None has more of a card than the first."""


class Recursion:
    """The hands that the players can reach are numbered, the shortest first, and then valued.

    The number after the last stands for a bust, and for any hand that is not reached.
    `payoffs` are by stake, score and ending.
    """

    def __init__(self, dealers: Dealers, payoffs: Floats, players: Sequence[Player]) -> None:
        self._dealers, self._graph, self._payoffs = dealers, dealers.graph, payoffs
        self._players = players
        self._shoes = np.stack([player.shoes.T for player in players], axis=-1, dtype=np.float64)
        """By card, shoe and player."""
        plays = self._number_hands()
        shape = self._shoes.shape[1], len(dealers.two_card_kinds), len(self._hands) + 1
        self._values = np.zeros((BASIC_ACTIONS, *shape))
        """By action, shoe, dealer and hand."""
        self._rescue_gains = np.zeros((SURRENDERED, *shape[1:]))
        self._if_not_played = np.where(plays, 0, -np.inf)[:, None]

        hitting, standing, doubling = (np.flatnonzero(each.any(axis=0)) for each in plays)
        self._values[STAND][..., standing] = self._standing(standing, SINGLE)
        stakes = self._graph.doubled_stake[self._kinds[doubling]]
        for stake in {*stakes.tolist()}:
            self._double(doubling[stakes == stake], stake)
        self._values += self._if_not_played
        self._best: Floats = np.maximum(self._values[STAND], self._values[DOUBLE])
        self._hit(hitting)

    def values(self, player: int) -> Floats:
        """In the first shoe, by action, dealer and composition: -inf if not played."""
        return self._values[:, 0].take(self._numbers[:-1, player], axis=2)

    def rescue_gains(self, player: int) -> Floats:
        """Over standing, in the first shoe: by stake, dealer and the composition doubled into."""
        return self._rescue_gains.take(self._numbers[:-1, player], axis=2)

    def start_values(self, player: int) -> Floats:
        """By shoe, dealer and start: 0 for one that cannot be dealt."""
        starts = self._numbers[self._players[player].starts, player]
        return np.asarray(self._best[..., starts])

    def _number_hands(self) -> Flags:
        """Returns the plays that are made, by action, dealer and hand."""
        players, copies = self._players, compositions().copies
        chooses, is_held = _reach(players)
        self._hands, self._owners = hands, owners = np.nonzero(is_held)
        self._numbers = np.full((len(compositions()) + 1, len(players)), len(hands))
        self._numbers[hands, owners] = np.arange(len(hands))
        places = owners * len(compositions()) + hands
        self._kinds = np.concatenate([player.kinds for player in players])[places]
        left = self._shoes[:, 0].take(owners, axis=1) - copies.take(hands, axis=1)
        can_be_dealt = (left[:, None] >= self._dealers.known[..., None]).all(axis=0)
        plays = np.concatenate([player.plays for player in players], axis=2).take(places, axis=2)
        plays &= can_be_dealt & chooses[hands, owners]
        return np.dstack([plays, np.zeros(plays.shape[:2], np.bool_)])

    def _without(self, hands: Ints) -> Floats:
        """The shoes by card, shoe and hand. A count is below 0 only for a hand with no chance."""
        shoes = self._shoes.take(self._owners[hands], axis=2)
        shoes -= compositions().copies.take(self._hands[hands], axis=1)[:, None]
        return shoes

    def _next_card(self, hands: Ints) -> tuple[Floats, Floats]:
        """Its chance by card, shoe, dealer and hand; and how many cards are left."""
        left = self._without(hands)[:, :, None] - self._dealers.known[:, None, :, None]
        size = np.maximum(left.sum(axis=0), 1)
        left /= size
        return left, size

    def _standing(self, hands: Ints, stake: int) -> Floats:
        """By shoe, dealer and hand. Those that are paid alike go to the dealers together."""
        values = np.empty((*self._values.shape[1:3], len(hands)))
        kinds = self._kinds[hands]
        scores = np.where(self._graph.awaits_dealer[kinds], self._graph.score[kinds], -1)
        for score in np.unique(scores):
            alike = np.flatnonzero(scores == score)
            if score < 0:
                values[..., alike] = self._at_once(hands[alike], stake)
            else:
                shoes = self._without(hands[alike]).reshape(CARDS, -1)
                found = self._dealers.values(self._payoffs[stake, score], shoes)
                values[..., alike] = found.reshape(len(found), -1, len(alike)).swapaxes(0, 1)
        return values

    def _at_once(self, hands: Ints, stake: int) -> Floats:
        """Likewise, for hands that do not wait for the dealer to draw."""
        by_hole = self._by_hole(self._kinds[hands], stake)
        return np.asarray(np.einsum("csdh,cdh->sdh", self._next_card(hands)[0], by_hole))

    def _by_hole(self, kinds: Ints, stake: int) -> Floats:
        """The payoffs by hole card, dealer and each of the kinds."""
        return self._dealers.by_hole(self._payoffs[stake]).T.take(self._graph.score[kinds], axis=2)

    def _double(self, hands: Ints, stake: int) -> None:
        chances, children, busts = self._one_card(hands, stake)
        after, doubled = np.zeros(self._values.shape[1:]), np.unique(children)
        doubled = doubled[doubled < len(self._hands)]
        after[..., doubled] = self._standing(doubled, stake)
        if len(choosing := doubled[self._graph.may_rescue[self._kinds[doubled]]]):
            gains = self._at_once(choosing, stake + SURRENDERED) - after[..., choosing]
            self._rescue_gains[stake][:, choosing] = gains[0] * (abs(gains[0]) > ROUNDING)
            after[..., choosing] += gains * self._is_rescued(choosing, stake)
        self._values[DOUBLE][..., hands] = busts + _mean(chances, after, children)

    def _is_rescued(self, hands: Ints, stake: int) -> Flags:
        is_rescued: Flags = self._rescue_gains[stake][:, hands] > 0
        for number, player in enumerate(self._players):
            if player.rescues is not None:
                is_own = self._owners[hands] == number
                is_rescued[:, is_own] = player.rescues[stake][:, self._hands[hands[is_own]]]
        return is_rescued

    def _hit(self, hands: Ints) -> None:
        chances, children, values = self._one_card(hands, SINGLE)
        values += self._if_not_played[HIT].take(hands, axis=2)
        otherwise = self._best.take(hands, axis=2)
        self._best = best = _zero_if_unplayed(self._best)
        sizes = compositions().sizes[self._hands[hands]]
        edges = [0, *(np.flatnonzero(np.diff(sizes)) + 1).tolist(), len(hands)]
        for level in map(slice, edges[-2::-1], edges[::-1]):
            values[..., level] += _mean(chances[..., level], best, children[:, level])
            best[..., hands[level]] = _zero_if_unplayed(
                np.maximum(otherwise[..., level], values[..., level])
            )
        self._values[HIT][..., hands] = values

    def _one_card(self, hands: Ints, stake: int) -> tuple[Floats, Ints, Floats]:
        """Each card's chance, the hand that it makes, and what the busts add to the value."""
        chances, size = self._next_card(hands)
        children = compositions().children.T.take(self._hands[hands], axis=1)
        # A ten busts whichever hand can bust, and a player's busts all fare alike.
        by_hole = self._by_hole(self._graph.grown[self._kinds[hands], -1], stake)
        busting = chances * (children == BUST)[:, None, None]
        # The hole card is any card left but the one that busts the hand.
        over_any = np.einsum("csdh,cdh->sdh", chances, by_hole)
        over_busting = np.einsum("csdh,cdh->sdh", busting, by_hole)
        busts = (busting.sum(axis=0) * over_any * size - over_busting) / np.maximum(size - 1, 1)
        return chances, self._numbers[children, self._owners[hands]], busts


def _mean(chances: Floats, values: Floats, children: Ints) -> Floats:
    """By shoe, dealer and hand: the mean of `values` over the hands that the next card makes."""
    return np.asarray(np.einsum("csdh,sdch->sdh", chances, values.take(children, axis=2)))


def _zero_if_unplayed(values: Floats) -> Floats:
    """A hand with no play is never dealt. But its chance of 0 times -inf would not be 0."""
    return np.where(values > -np.inf, values, 0)


def _reach(players: Sequence[Player]) -> tuple[Flags, Flags]:
    """Two masks by composition and player: the hands that get a choice, and all that are held.

    A hand that is only doubled into is held, but gets no choice.
    """
    hands = compositions()
    plays = np.stack([player.plays.any(axis=1) for player in players], axis=-1)
    is_held = np.zeros((len(hands) + 1, len(players)), np.bool_)  # The last row is for BUST.
    for number, player in enumerate(players):
        is_held[player.starts, number] = True

    def draw(action: int, level: slice) -> None:
        if (draws := is_held[level] & plays[action, level]).any():
            drawing, owners = np.nonzero(draws)
            is_held[hands.children[level][drawing], owners[:, None]] = True

    for level in hands.by_size:
        draw(HIT, level)
    chooses = is_held[:-1].copy()
    draw(DOUBLE, slice(len(hands)))
    return chooses, is_held[:-1]
