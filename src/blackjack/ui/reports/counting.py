"""A way of counting in words, and figures with their errors in tables."""

import math
from collections.abc import Iterable
from itertools import groupby

from rich import box
from rich.table import Column, Table

from blackjack.analysis.card_points import symbol
from blackjack.analysis.chart.cells import UP_CARDS
from blackjack.analysis.counting.system import COUNT_LIMIT, COUNTS, CardCounter, Counting
from blackjack.analysis.counting.tags import name_of
from blackjack.analysis.counting.true_count import ShoeCount
from blackjack.analysis.estimate import Estimate
from blackjack.rules import Rules

_DECKS = {
    "exact": "counted exactly",
    "half": "judged to half a deck",
    "whole": "judged to a whole deck",
}


def kind_of_count(counting: Counting | None) -> str:
    return "Running count" if counting and counting.running_count else "True count"


def count_in_words(counting: Counting, rules: Rules) -> str:
    counter = CardCounter(counting)
    by_tag: dict[int, list[str]] = {}
    for points in UP_CARDS:
        if half := counter.half_tags[points - 1]:
            by_tag.setdefault(half, []).append(symbol(points))
    tags = "; ".join(f"{half / 2:+g} for {' '.join(by_tag[half])}" for half in sorted(by_tag)[::-1])
    start = ShoeCount(counting, rules).starting_halves / 2
    how = f"True count, rounded down, with the decks left {_DECKS[counting.deck_estimate]}"
    if counting.running_count:
        how = f"Running count, from {start:g}"
    elif start:
        how += f", from a running count of {start:g}"
    return f"{name_of(counting.tags) or 'your own'} ({tags or 'no tags'}). {how}."


def steps(counting: Counting) -> list[tuple[range, float]]:
    """Each stretch of counts with one bet."""
    groups = ((bet, list(each)) for bet, each in groupby(COUNTS, CardCounter(counting).bet))
    return [(range(each[0], each[-1] + 1), bet) for bet, each in groups]


def stretch_in_words(counts: range) -> str:
    low, high = counts[0], counts[-1]
    if low == -COUNT_LIMIT:
        return "any" if high == COUNT_LIMIT else f"{signed(high)} or less"
    if high == COUNT_LIMIT:
        return f"{signed(low)} or more"
    return signed(low) if low == high else f"{signed(low)} to {signed(high)}"


def bets_in_words(counting: Counting) -> str:
    (_, lowest), *higher = steps(counting)
    words = [f"{lowest:g}", *(f"{bet:g} from {signed(counts[0])}" for counts, bet in higher)]
    text = ", ".join(words) if higher else f"always {lowest:g}"
    if counting.enter_at is not None:
        text += f". Enters at {signed(counting.enter_at)}"
    if counting.leave_below is not None:
        text += f". Leaves below {signed(counting.leave_below)}"
    return text


def seats_in_words(others: int, spots: int) -> str:
    hands = "1 hand" if spots == 1 else f"{spots} hands, each with the bet"
    return f"{hands}, and {others or 'no'} other {'player' if others == 1 else 'players'}"


def signed(count: int) -> str:
    return f"{count:+}" if count else "0"


def cells(estimate: Estimate, form: str) -> list[str]:
    if estimate.value == math.inf:
        return ["never", ""]
    forms = (form, form.lstrip("+"))
    return [
        format(n, f) if math.isfinite(n) else "n/a" for n, f in zip(estimate, forms, strict=True)
    ]


def table(headings: Iterable[str], rows: Iterable[Iterable[str]], labels: int = 0) -> Table:
    """The first `labels` columns are words, and the rest numbers."""
    columns = (
        Column(heading, justify="left" if at < labels else "right", overflow="fold")
        for at, heading in enumerate(headings)
    )
    drawn = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        drawn.add_row(*row)
    return drawn
