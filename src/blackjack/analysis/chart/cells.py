"""The rows, columns and codes of a strategy chart."""

from blackjack.analysis.card_points import symbol
from blackjack.core.hand import Hand
from blackjack.core.referee import Action

UP_CARDS = (*range(2, 11), 1)
ROWS = (
    *(f"hard {total}" for total in range(4, 22)),
    *(f"soft {total}" for total in range(12, 22)),
    *(f"pair {symbol(points)}" for points in UP_CARDS),
)
SIZED_ROWS = {
    f"{row} with {size} cards": (row, size)
    for size in range(3, 22)
    for row in ROWS
    if not row.startswith("pair")
}
"""The rows that a chart may add, each with the total's row and the exact number of cards."""

PLAYS: dict[str, tuple[Action, ...]] = {
    "H": (Action.HIT,),
    "S": (Action.STAND,),
    "D": (Action.DOUBLE, Action.HIT),
    "Ds": (Action.DOUBLE, Action.STAND),
    "P": (Action.SPLIT,),
    "Ph": (Action.SPLIT, Action.HIT),
    "Ps": (Action.SPLIT, Action.STAND),
    "Pd": (Action.SPLIT, Action.DOUBLE, Action.HIT),
    "Rh": (Action.SURRENDER, Action.HIT),
    "Rs": (Action.SURRENDER, Action.STAND),
    "Rp": (Action.SURRENDER, Action.SPLIT),
}
"""The first legal action is played. A pair that finds none is played by its total."""

NEEDS_DOUBLE_AFTER_SPLIT = ("Ph", "Ps", "Pd")
"""As on printed charts, these split only where the rules allow doubling afterwards."""


def total_row(hand: Hand) -> str:
    return f"{'soft' if hand.is_soft else 'hard'} {hand.total}"


def sized_row(hand: Hand) -> str:
    return f"{total_row(hand)} with {len(hand.cards)} cards"


def pair_row(hand: Hand) -> str | None:
    points = [card.value.points for card in hand.cards]
    return f"pair {symbol(points[0])}" if points == points[:1] * 2 else None
