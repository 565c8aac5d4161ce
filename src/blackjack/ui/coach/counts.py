"""The count of a shoe in the coach's words, and counting practice away from the table."""

import math
import random
import re
from abc import ABC, abstractmethod
from dataclasses import replace

from blackjack.analysis.counting.system import Counting, ShoeCount
from blackjack.cards import Card
from blackjack.core.shoe import cards_of, shoe_size
from blackjack.core.view import TableView
from blackjack.errors import InvalidValueError, quoted, whole_number
from blackjack.rules import Rules
from blackjack.ui.coach.progress import Progress
from blackjack.ui.coach.remarks import Remark, remark_on_count
from blackjack.ui.text import words
from blackjack.ui.text.charts import heading_of
from blackjack.ui.text.counting import drift_in_words, tags_in_words, title_of

MOST_CARDS = 416
_FEW_DECKS = 2  # With no more than these, the tray is read to a quarter of a deck.


class Count(ShoeCount):
    """A count, with the coach's words for it."""

    def __init__(self, counting: Counting, rules: Rules) -> None:
        super().__init__(counting, rules)
        self.title = title_of(counting)
        self.has_true_count = not counting.running_count
        self.start = self.starting_halves / 2

    def running(self, view: TableView) -> float:
        return self.running_halves(view) / 2

    def named(self, count: int) -> str:
        return f"{'true' if self.has_true_count else 'running'} count {words.signed_count(count)}"

    def shown(self, view: TableView) -> str:
        text = f"{self.title}: running count {words.signed_count(self.running(view))}"
        if self.has_true_count:
            text += (
                f", {self.named(self.count(self.running_halves(view), sum(view.unseen.values())))}"
            )
        return text

    def tags(self) -> str:
        text = f"{self.title}: {tags_in_words(self.counting, heading_of)}."
        return f"{text} {drift_in_words(self)}".strip()


def read_count(typed: str) -> float:
    plain = typed.strip().replace("\N{MINUS SIGN}", "-").replace("½", ".5")
    if not re.fullmatch(r"[-+]?(\d{1,6}|\d{0,6}[.,]\d{1,2})", plain, re.ASCII):
        raise InvalidValueError(f"a count is a number such as 3, -2 or 1.5, not {quoted(typed)}")
    return float(plain.replace(",", "."))


class RunningCountDrill:
    """Cards off a fresh shoe. One at least stays in it, or the answer would always be the same."""

    def __init__(self, count: Count, cards: int, rng: random.Random) -> None:
        shoe = cards_of(count.rules)
        most = min(MOST_CARDS, len(shoe) - 1)
        self._count = count
        self.cards: list[Card] = rng.sample(
            shoe, whole_number("the number of cards", cards, 1, most)
        )
        self.task = f"Count {words.counted(cards, 'card')}, from {words.signed_count(count.start)}."
        self.question = f"{count.title}: what is the running count?"

    def read(self, typed: str) -> float:
        return read_count(typed)

    def answer(self, typed: str, progress: Progress) -> Remark:
        said, running, trail = self.read(typed), self._count.start, []
        for card in self.cards:
            running += self._count.tag(card)
            trail.append(f"{words.rank(card)} ({words.signed_count(running)})")
        progress.skills["running"].add(said == running)
        why = "" if said == running else f"Card by card: {', '.join(trail)}."
        return remark_on_count("running", said, running, why)


def trays(count: Count) -> range:
    """How many cards a drill's tray may hold: a whole number of half or quarter decks."""
    step = count.deck_size // (4 if count.rules.decks <= _FEW_DECKS else 2)
    return range(step, shoe_size(count.rules), step)


class TrayDrill(ABC):
    """A question about a running count and a discard tray."""

    question: str

    def __init__(self, count: Count, seen: int, running: float) -> None:
        self.count, self.running, self.decks = count, running, count.rules.decks
        self.decks_discarded = seen / count.deck_size
        self.task = (
            f"The shoe had {words.counted(self.decks, 'deck')}, "
            f"and the running count is {words.signed_count(running)}."
        )

    @abstractmethod
    def read(self, typed: str) -> float: ...

    @abstractmethod
    def answer(self, typed: str, progress: Progress) -> Remark: ...

    @property
    def unseen(self) -> int:
        return round((self.decks - self.decks_discarded) * self.count.deck_size)

    @property
    def true_count(self) -> float:
        return float(self.count.unrounded(int(2 * self.running), self.unseen))

    def working(self) -> str:
        left, running = self.decks - self.decks_discarded, words.signed_count(self.running)
        taken = float(self.count.decks_left(self.unseen))
        if expected := float(self.count.expected(self.unseen)):
            surplus = words.signed_count(self.running - expected)
            running += f" less the tray's usual {words.signed_count(expected)} is {surplus}, which"
        return (
            f"Decks left: {self.decks} less {self.decks_discarded:g} in the tray is {left:g}, and "
            f"{running} over {taken:g} is {words.signed_count(round(self.true_count, 2))}."
        )


class TrueCountDrill(TrayDrill):
    """A real shoe, partly dealt."""

    def __init__(self, count: Count, rng: random.Random) -> None:
        if not count.has_true_count:
            raise InvalidValueError(
                f"{count.title} is played by its running count, and has no true count: "
                "choose another count"
            )
        sizes = trays(count)
        seen = rng.randrange(sizes.start, sizes.stop, sizes.step)
        running = count.start + sum(map(count.tag, rng.sample(cards_of(count.rules), seen)))
        # The tray needs no estimate, since its marks show the decks exactly.
        exact = Count(replace(count.counting, deck_estimate="exact"), count.rules)
        super().__init__(exact, seen, running)
        self.question = f"{count.title}: what is the true count, rounded down?"

    def read(self, typed: str) -> float:
        return read_count(typed)

    def answer(self, typed: str, progress: Progress) -> Remark:
        said, right = self.read(typed), math.floor(self.true_count)
        is_right = math.floor(said) == right
        progress.skills["true"].add(is_right)
        return remark_on_count("true", right if is_right else said, right, self.working())
