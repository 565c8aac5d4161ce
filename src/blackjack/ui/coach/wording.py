"""The coach's names for plays, hands and amounts."""

from blackjack.analysis.card_points import symbol
from blackjack.analysis.chart.cells import INSURANCE_ROW, Cell, total_row
from blackjack.analysis.decision import Decision
from blackjack.core.referee import Action
from blackjack.ui.coach.textbook import Textbook
from blackjack.ui.games import has_betting

DOING = {
    Action.HIT: "hitting",
    Action.STAND: "standing",
    Action.DOUBLE: "doubling",
    Action.SPLIT: "splitting",
    Action.SURRENDER: "surrendering",
    Action.INSURE: "insuring",
}

_SMALLEST_SHOWN = 0.005


def play(action: Action) -> str:
    return "no insurance" if action is Action.DECLINE else str(action)


def a_card(points: int) -> str:
    return {1: "an ace", 8: "an 8"}.get(points, f"a {points}")


def total(decision: Decision) -> str:
    return total_row(decision.hand).removeprefix("hard ")


def hands_of(cell: Cell) -> str:
    """As in "hard 16 against a 10"."""
    if cell.row == INSURANCE_ROW:
        return "the offer of insurance"
    pairs = {f"pair {symbol(n)}": f"a pair of {'ace' if n == 1 else n}s" for n in range(1, 11)}
    return f"{pairs.get(cell.row, cell.row)} against {a_card(cell.up)}"


def amount(size: float, unit: str) -> str:
    """As in "1.25 chips". What is above 0 is never written as 0."""
    return f"less than 0.01 {unit}" if 0 < size < _SMALLEST_SHOWN else f"{size:,.2f} {unit}"


def share_of_bet(cost: float, book: Textbook) -> str:
    share = f"{cost:.1%}" if cost >= 0.0005 else "less than 0.1%"
    return f"{share} of {'the bet' if has_betting(book.rules) else 'a win'}"


def signed(number: float) -> str:
    return f"{number:+,.2f}" if abs(number) >= _SMALLEST_SHOWN else "0.00"


def count(number: float) -> str:
    return f"{number:+g}" if number else "0"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def accuracy(right: int, asked: int) -> str:
    """Rounded down, so that 100% means no mistake."""
    return f"{right:,} of {asked:,} right ({100 * right // asked}%)" if asked else ""


def house_edge(book: Textbook) -> str:
    edge = -book.chart_return
    if not has_betting(book.rules):
        more, fewer = ("loses", "wins") if edge > 0 else ("wins", "loses")
        return (
            f"House edge {edge:.2%}: in 100 hands, perfect play {more} "
            f"{abs(edge) * 100:.1f} more than it {fewer}."
        )
    if edge > 0:
        return f"House edge {edge:.2%}: even perfect play loses {edge * 100:.2f} of 100 chips bet."
    return (
        f"House edge {edge:.2%}: unlike a casino's, these rules let perfect play win "
        f"{-edge * 100:.2f} for 100 chips bet."
    )
