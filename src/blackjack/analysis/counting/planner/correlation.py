"""How closely a count's tags follow what each card does to the game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from blackjack.analysis.card_points import POINTS, full_shoe, symbol
from blackjack.analysis.counting.planner.tilted import insurance_nets
from blackjack.analysis.counting.tags import checked_tags, in_halves
from blackjack.analysis.solver import effects_of_removal
from blackjack.rules import Rules


@dataclass(frozen=True, kw_only=True)
class Correlations:
    """Of the tags, over the cards of a deck. 1 is the best that any count could do."""

    betting: float
    """With the effects of removal under these rules."""
    insurance: float
    """With each card's effect on the insurance bet."""


def correlations(rules: Rules, count: str | Mapping[str, float] = "hi-lo") -> Correlations:
    """The betting and insurance correlations of a count, given by its name or its tags."""
    tags = in_halves(checked_tags(count))
    effects = effects_of_removal(rules)
    return Correlations(
        betting=_correlation(rules, tags, (effects[symbol(points)] for points in POINTS)),
        insurance=_correlation(rules, tags, -insurance_nets()),
    )


def _correlation(rules: Rules, tags: list[int], effects: Iterable[float]) -> float:
    spread = np.cov(tags, list(effects), fweights=full_shoe(rules))
    return float(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]))
