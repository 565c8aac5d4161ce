"""A bare "double" or "surrender" is read as "or else hit". This says where that loses."""

from collections import defaultdict

from blackjack.analysis.card_points import symbol
from blackjack.analysis.chart.cells import ROWS, UP_CARDS, Cell, Cells
from blackjack.analysis.chart.labels import total_of_row


def fallback_warning(cells: Cells, bare: Cells) -> str:
    """`bare` has the text of each cell that left its fallback out."""
    if "Ds" in cells.values() or len(cells) > len(ROWS) * len(UP_CARDS):
        # Its author knows our codes, or it is for an unusual game: a "D" is then meant.
        bare = {cell: text for cell, text in bare.items() if text.upper() != "D"}
    ups_by_row = defaultdict(list)
    for cell in (Cell(row, up) for row in ROWS for up in UP_CARDS):
        if cell in bare and standing_beats_hitting(cell):
            ups_by_row[cell.row].append(symbol(cell.up))
    places = "; ".join(f"{row} against {', '.join(ups)}" for row, ups in ups_by_row.items())
    return places and (
        f"for {places}, the chart does not say what to do where it may not double or surrender. "
        "It is read as hit, but standing is better: write Ds or Rs to stand, and Dh or Rh to hit"
    )


def standing_beats_hitting(cell: Cell) -> bool:
    """In an ordinary casino's game. A chart is read before any rules are known."""
    total, is_soft = total_of_row(cell.row)
    if is_soft:
        return total > 18 or (total == 18 and 2 <= cell.up <= 8)
    return total > 16 or (total >= 12 and (4 if total == 12 else 2) <= cell.up <= 6)
