"""Every set of cards that is not bust. The order of a hand's cards changes no chance or value."""

from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np

from blackjack.analysis.arrays import Flags, Floats, Ints
from blackjack.analysis.card_points import POINTS

BUST = -1

# A composition is keyed by a number that has five bits for the count of each points.
_UNIT = {points: 32 ** (points - 1) for points in POINTS}


class Compositions:
    """All 3,083 of them, the empty one included, numbered in order of size."""

    def __init__(self) -> None:
        self._numbers = {0: 0}
        found, children = [(0, 0, 0, 0)], []
        for number, (key, total, _, _) in enumerate(found):  # The list grows as it is walked.
            children.append([BUST] * len(POINTS))
            for points in POINTS[: 21 - total]:
                child = self._numbers.setdefault(key + _UNIT[points], len(found))
                children[-1][points - 1] = child
                if child == len(found):
                    found.append((key + _UNIT[points], total + points, number, points - 1))
        keys, _, self._parents, self._last_cards = np.array(found, np.int64).T
        self.children = np.array(children, np.int64)
        self.counts: Ints = keys[:, None] // np.array([*_UNIT.values()]) % 32
        self.copies: Floats = np.ascontiguousarray(self.counts.T, np.float64)
        """The same by card first, and ready for arithmetic on chances."""
        self.sizes: Ints = self.counts.sum(axis=1)
        edges = np.searchsorted(self.sizes, range(self.sizes[-1] + 2)).tolist()
        self.by_size = list(map(slice, edges, edges[1:]))

    def __len__(self) -> int:
        return len(self.children)

    @cached_property
    def points(self) -> list[tuple[int, ...]]:
        """The cards of each, the lowest first."""
        found: list[tuple[int, ...]] = [()]
        for parent, card in np.stack([self._parents, self._last_cards], axis=1)[1:].tolist():
            found.append(tuple(sorted((*found[parent], card + 1))))
        return found

    def find(self, points: Iterable[int]) -> int:
        return self._numbers[sum(map(_UNIT.__getitem__, points))]

    def find_all(self, hands: Iterable[tuple[int, ...]]) -> Ints:
        return np.array([self.find(points) for points in hands], np.int64)

    def kinds_after(self, edges: Ints, start: int) -> Ints:
        """What a hand of this kind becomes when it draws each composition, by `HandGraph.grown`."""
        kinds = np.full(len(self), start, np.int64)
        for level in self.by_size[1:]:
            kinds[level] = edges[kinds[self._parents[level]], self._last_cards[level]]
        return kinds

    def spread(self, starts: Floats, draws: Flags, shoe: Ints | None = None) -> Floats:
        """From the chance of starting with each hand, to that of holding it at some point.

        Without a shoe, every card counts as certain, which gives the number of ways to each hand.
        """
        held = np.append(starts, 0)  # The last is for BUST.
        for level in self.by_size:
            hands = level.start + np.flatnonzero(draws[level] & (held[level] > 0))
            if len(hands):
                left = np.ones(len(POINTS)) if shoe is None else shoe - self.counts[hands]
                chances = left if shoe is None else left / left.sum(axis=1, keepdims=True)
                np.add.at(held, self.children[hands].ravel(), (held[hands, None] * chances).ravel())
        return held[:-1]


compositions = cache(Compositions)
