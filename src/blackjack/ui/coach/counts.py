"""The count of a shoe, as someone who saw every card would have it."""

import re

from blackjack.analysis.card_points import POINTS, symbol
from blackjack.analysis.counting.system import Counting
from blackjack.analysis.counting.tags import name_of
from blackjack.analysis.counting.true_count import ShoeCount
from blackjack.core import referee
from blackjack.core.shoe import shoe_size
from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError, quoted
from blackjack.rules import Rules
from blackjack.ui.coach import wording
from blackjack.ui.coach.remarks import Remark

TITLES = {
    "hi-lo": "Hi-Lo",
    "ko": "KO",
    "hi-opt-1": "Hi-Opt I",
    "hi-opt-2": "Hi-Opt II",
    "omega-2": "Omega II",
    "zen": "Zen",
    "halves": "Halves",
}


class Count(ShoeCount):
    """A count, with the coach's words for it."""

    def __init__(self, counting: Counting, rules: Rules) -> None:
        super().__init__(counting, rules)
        self.title = TITLES.get(name_of(counting.tags) or "", "Your count")
        self.has_true_count = not counting.running_count
        self.start = self.starting_halves / 2

    def running(self, view: TableView) -> float:
        return self.running_halves(view) / 2

    def named(self, count: int) -> str:
        return f"{'true' if self.has_true_count else 'running'} count {wording.count(count)}"

    def shown(self, view: TableView) -> str:
        text = f"{self.title}: running count {wording.count(self.running(view))}"
        return f"{text}, {self.named(self.at(view))}" if self.has_true_count else text

    def tags(self) -> str:
        """As in "Hi-Lo: +1 for 2 3 4 5 6; -1 for 10 A."."""
        cards: dict[int, list[str]] = {}
        for points in (*POINTS[1:], 1):
            if half := self.half_tags[points - 1]:
                cards.setdefault(half, []).append(symbol(points).replace("T", "10"))
        groups = sorted(cards.items(), reverse=True)
        listed = (f"{wording.count(half / 2)} for {' '.join(names)}" for half, names in groups)
        return f"{self.title}: {'; '.join(listed)}."


def is_shuffle_due(view: TableView) -> bool:
    """By the cards shown, so it may miss a shuffle that hole cards left face down bring on."""
    shown = shoe_size(view.rules) - sum(view.unseen.values())
    playing = sum(1 for seat in view.seats if seat.hands)
    return view.turn is None and playing > 0 and shown >= referee.cut_card(view.rules, playing)


def read_count(typed: str) -> float:
    plain = typed.strip().replace("\N{MINUS SIGN}", "-").replace("½", ".5")
    if not re.fullmatch(r"[-+]?(\d{1,6}|\d{0,6}[.,]\d{1,2})", plain, re.ASCII):
        raise InvalidValueError(f"a count is a number such as 3, -2 or 1.5, not {quoted(typed)}")
    return float(plain.replace(",", "."))


def remark_on_count(kind: str, said: float, right: float, why: str = "") -> Remark:
    text = f"The {kind} count is {wording.count(right)}"
    if said == right:
        return Remark(True, f"{text}.", why)
    return Remark(False, f"{text}, not {wording.count(said)}.", why)
