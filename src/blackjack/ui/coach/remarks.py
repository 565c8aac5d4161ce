"""What the coach says of one play, bet or answer."""

from dataclasses import dataclass

from blackjack.core.chips import Chips
from blackjack.ui.coach import wording
from blackjack.ui.coach.reasons import reason
from blackjack.ui.coach.textbook import Textbook
from blackjack.ui.coach.verdicts import Verdict
from blackjack.ui.words import sentence


@dataclass(frozen=True)
class Remark:
    is_right: bool
    text: str
    why: str = ""


def remark_on(book: Textbook, verdict: Verdict, stake: Chips | None = None) -> Remark:
    """The cost is in chips if there is a stake, and otherwise a share of the bet."""
    best, played = wording.play(verdict.best), wording.play(verdict.played)
    if verdict.played is verdict.best:
        return Remark(True, f"{sentence(played)}.")
    if not verdict.is_mistake:
        why = f"The chart says {best}, but for these very cards your play is at least as good."
        return Remark(True, f"{sentence(played)}.", why)
    if stake is None:
        cost = wording.share_of_bet(verdict.cost, book)
    else:
        cost = wording.amount(verdict.cost * stake, "chips")
    if verdict.decision.is_insurance:
        advice = "Decline insurance"
    else:
        advice = f"{sentence(wording.hands_of(verdict.cell))}: {best}"
    doing = sentence(wording.DOING[verdict.played])
    return Remark(False, f"{advice}. {doing} costs {cost}.", reason(book, verdict))
