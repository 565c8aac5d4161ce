"""Java's random generator, so that a seed from a Java test deals the same cards here."""

import random
from collections.abc import MutableSequence
from typing import Any

from blackjack.errors import whole_number

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 0xB
_STATE_BITS = 48
_STATE_MASK = (1 << _STATE_BITS) - 1


class JavaRandom(random.Random):
    """A `random.Random` whose `shuffle` equals `Collections.shuffle(list, new Random(seed))`.

    The algorithms are those that Java's documentation of `java.util.Random` fixes for good.
    """

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)

    def seed(self, a: object = None, version: int = 2) -> None:
        if a is None:
            a = random.SystemRandom().getrandbits(_STATE_BITS)
        seed = whole_number("a Java seed", a, -(2**63), 2**64 - 1)
        self.setstate(((seed ^ _MULTIPLIER) & _STATE_MASK, None))

    def getstate(self) -> tuple[Any, ...]:
        return self._state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._state: int = whole_number("a Java generator's state", state[0], 0, _STATE_MASK)
        self.gauss_next: float | None = state[1]

    def random(self) -> float:
        return ((self._next(26) << 27) + self._next(27)) / (1 << 53)

    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for start in range(0, whole_number("the number of bits", k, 0), 32):
            bits |= self._next(min(32, k - start)) << start
        return bits

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._next_int(last + 1)
            x[last], x[other] = x[other], x[last]

    def _next(self, bits: int) -> int:
        self._state = (self._state * _MULTIPLIER + _INCREMENT) & _STATE_MASK
        return self._state >> (_STATE_BITS - bits)

    def _next_int(self, bound: int) -> int:
        if bound.bit_count() == 1:
            return (bound * self._next(31)) >> 31
        # Draws from the last, incomplete block of `bound` numbers would favour small results.
        fair_limit = 2**31 - 2**31 % bound
        while (draw := self._next(31)) >= fair_limit:
            pass
        return draw % bound
