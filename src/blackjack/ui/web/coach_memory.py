"""What the coach knows of a table between requests. The browser keeps it, so a reload loses none.

It goes with the progress: both say what they do as of one move, which is why no move is scored
twice, whichever tab asks and however often.
"""

from contextlib import suppress
from dataclasses import astuple

from blackjack.cards import CardValue
from blackjack.errors import InvalidValueError
from blackjack.storage.formats import COACH_MEMORY
from blackjack.ui.coach.at_table import Memory, TableCoach
from blackjack.ui.coach.remarks import Remark
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.web.session import Session

_VISITS_KEPT = 20

Watched = dict[int, int]
"""The number of the last move watched in each session, by the session's number. The latest is last.

A browser may come back to a session, as when a server is started with its file again.
"""


def stored(coach: TableCoach, watched: Watched) -> str:
    memory, unseen = coach.memory, coach.memory.unseen_at_the_end
    return COACH_MEMORY.write(
        {
            "watched": list(watched.items())[-_VISITS_KEPT:],
            "is_coaching": coach.value_table is not None,
            "hides_count": coach.hides_count,
            "rounds_to_question": memory.rounds_to_question,
            "remarks": list(map(astuple, memory.remarks)),
            "unseen_at_the_end": unseen and [unseen[value] for value in CardValue],
            "entered": coach.plan and [coach.plan.counting.enter_at, coach.plan.has_entered],
        }
    )


def recall(
    text: str | None, coach: TableCoach, session: Session, value_table: ValueTable
) -> Watched:
    """Set up a new coach, if the memory is whole and is of the game on the table."""
    watched: Watched = {}
    with suppress(InvalidValueError), COACH_MEMORY.refusing_damage():
        kept, _ = COACH_MEMORY.read(text or "")
        watched = {int(visit): int(move) for visit, move in kept["watched"]}
        latest = [*watched][-1]
        if not session.began <= watched.get(session.number, -1) <= session.move:
            watched.pop(session.number, None)
        if latest != session.number or latest not in watched:
            return watched
        unseen = kept["unseen_at_the_end"]
        coach.memory = Memory(
            int(kept["rounds_to_question"]),
            [
                Remark(bool(is_right), str(said), str(why))
                for is_right, said, why in kept["remarks"]
            ],
            unseen and dict(zip(CardValue, map(int, unseen), strict=True)),
        )
        coach.value_table = value_table if kept["is_coaching"] else None
        coach.hides_count = bool(kept["hides_count"])
        if coach.plan and kept["entered"] and kept["entered"][0] == coach.plan.counting.enter_at:
            coach.plan.has_entered = bool(kept["entered"][1])
    return watched
