"""Figures with their errors, in tables."""

import math
from collections.abc import Iterable

from rich import box
from rich.table import Column, Table
from rich.text import Text

from blackjack.analysis.estimate import Estimate


def cells(estimate: Estimate, form: str) -> list[str]:
    if estimate.value == math.inf:
        return ["never", ""]
    forms = (form, form.lstrip("+"))
    return [
        format(n, f) if math.isfinite(n) else "n/a" for n, f in zip(estimate, forms, strict=True)
    ]


def table(headings: Iterable[str | Text], rows: Iterable[Iterable[str]], labels: int = 0) -> Table:
    """The first `labels` columns are words, and the rest numbers."""
    columns = (
        Column(heading, justify="left" if at < labels else "right", overflow="fold")
        for at, heading in enumerate(headings)
    )
    drawn = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        drawn.add_row(*row)
    return drawn
