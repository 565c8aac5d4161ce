"""The coach's side of the page. It runs on the server and in Pyodide, and keeps no progress.

Each request brings the browser's progress and settings, and the answer takes any new progress
back. The table never waits for it: the page makes a move, and then asks the coach about that.
"""

import json
import random
from copy import copy
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from blackjack.analysis.counting.plans import Plan
from blackjack.analysis.counting.system import Counting
from blackjack.analysis.counting.tags import name_of
from blackjack.analysis.decision import Decision
from blackjack.errors import IllegalActionError, InvalidValueError, unknown
from blackjack.rules import Rules
from blackjack.storage.formats import PLAN, NewerVersionError
from blackjack.ui.betting import side_actions
from blackjack.ui.coach.at_table import TableCoach
from blackjack.ui.coach.chart_panel import bets_of, chart_panel
from blackjack.ui.coach.counts import Count, RunningCountDrill, TrueCountDrill
from blackjack.ui.coach.drills import Drill
from blackjack.ui.coach.moves import Move
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import Progress
from blackjack.ui.coach.remarks import house_edge
from blackjack.ui.coach.value_table import ValueSource
from blackjack.ui.controller import Controller
from blackjack.ui.panels import card_face
from blackjack.ui.text import words
from blackjack.ui.web.session import Session, forget_old_moves

_ASKS = ("look", "watch", "tell", "chart", "mastery", "drill", "play", "running", "true", "answer")
_COUNT_MODES = ("off", "shown", "hidden")

Answer = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Request:
    ask: str
    value: str = ""
    """The drill's topic, a play, or a count as typed."""
    number: int = 0
    """Of the move to watch, or of the question that is answered."""
    first_missed: int | None = None
    last_missed: int = 0
    """Moves that the page asked about, and whose answers it never got."""
    tab: str = ""
    progress: str | None = None
    plan: str | None = None
    coaching: bool = False
    count: str = "hi-lo"
    count_mode: str = "off"
    unit: int | None = None
    cards: int = 20


class CoachHandler:
    def __init__(self, value_source: ValueSource, rng: random.Random | None = None) -> None:
        self._value_source, self._rng = value_source, rng or random.Random()
        self._controller: Controller | None = None
        self._coach = TableCoach(self._rng)
        self._plan_in_use: object = None
        self._plan_fault = ""
        self._watched: dict[int, tuple[str, Move]] = {}  # With the tab that asked.
        self._drill: Drill | RunningCountDrill | TrueCountDrill | None = None
        self._number = self._rng.getrandbits(48)  # So that no answer outlives a restart.

    def answer(self, session: Session, request: Request) -> Answer:
        progress, notice = _opened(request.progress)
        before = None if notice else progress.to_json()
        count = self._set_up(session.controller, request)
        self._watch_missed(session, request, progress)
        answer = self._carry_out(session, request, count, progress)
        after = progress.to_json()
        answer |= {
            "progress": None if after == before else after,
            "set_aside": notice,
            "table": self._coach.panel(session.controller.view, progress),
            "edge": house_edge(self._value_source(session.controller.view.rules)),
            "tags": count.tags(),
            "plan": self._about_the_plan(),
        }
        return dict(json.loads(json.dumps(answer, default=vars)))

    def _set_up(self, controller: Controller, request: Request) -> Count:
        rules = controller.view.rules
        if controller is not self._controller:
            self._controller, self._coach = controller, TableCoach(self._rng)
            self._plan_in_use, self._watched = None, {}
        coach = self._coach
        if (wanted := (hash(request.plan), request.unit)) != self._plan_in_use:
            self._plan_in_use = wanted
            coach.plan, self._plan_fault = _plan_judge(request.plan, rules, request.unit)
        count = coach.plan.count if coach.plan else _named_count(request.count, rules)
        coach.use(self._value_source(rules) if request.coaching else None)
        coach.count = None if request.count_mode == "off" else count
        coach.hide_count(request.count_mode == "hidden")
        return count

    def _carry_out(
        self, session: Session, request: Request, count: Count, progress: Progress
    ) -> Answer:
        view = session.controller.view
        value_table = self._value_source(view.rules)
        match request.ask:
            case "watch":
                self._watch(session, request.number, request.tab, progress)
            case "tell":
                self._coach.answer(request.value, view, progress)
            case "chart" | "mastery":
                decision = Decision.at(view) if view.turn and request.ask == "chart" else None
                plan = self._coach.plan_at(view) if request.ask == "chart" else None
                game = progress.seen_in(view.rules)
                return {"chart": chart_panel(value_table, game, decision, plan)}
            case "drill":
                drill = Drill(value_table, request.value, self._rng, progress.seen_in(view.rules))
                return self._put(drill, _hand(drill, progress))
            case "running":
                cards = RunningCountDrill(count, request.cards, self._rng)
                faces = list(map(card_face, cards.cards))
                return self._put(cards, {"task": cards.task, "cards": faces})
            case "true":
                tray = TrueCountDrill(count, self._rng)
                shown = {"task": tray.task, "decks": tray.decks, "discarded": tray.decks_discarded}
                return self._put(tray, shown)
            case "play" | "answer":
                return self._mark(request, progress)
        return {}

    def _watch(self, session: Session, number: int, tab: str, progress: Progress) -> None:
        """A move leaves the session once it is watched, so that no other tab scores it too."""
        move = session.moves.get(number)
        if move and move.after.rules == session.controller.view.rules:
            self._coach.watch(move, progress)
            self._watched[number] = tab, session.moves.pop(number)
            forget_old_moves(self._watched)

    def _watch_missed(self, session: Session, request: Request, progress: Progress) -> None:
        if request.first_missed is None:
            return
        missed = range(request.first_missed, request.last_missed + 1)
        for number in sorted(each for each in [*session.moves, *self._watched] if each in missed):
            tab, move = self._watched.get(number, ("", None))
            if move is None:
                self._watch(session, number, request.tab, progress)
            elif tab == request.tab:  # The coach has seen it, and only its score was lost.
                again = copy(self._coach)
                again.plan = copy(again.plan)
                again.watch(move, progress)

    def _about_the_plan(self) -> Answer:
        if (judge := self._coach.plan) is None:
            note = self._plan_fault and f"Your plan is not in use: {self._plan_fault}."
            return {"is_in_use": False, "note": note, "fault": self._plan_fault}
        state = "is in use" if self._coach.value_table else "is judged only with “Coach my play” on"
        return {
            "is_in_use": True,
            "note": f"Your plan {state}: {judge.count.title}, with a unit of {judge.unit}.",
            "count": name_of(judge.counting.tags),
            "bets": bets_of(judge),
            "leaves": judge.counting.leave_below is not None,
        }

    def _put(self, drill: Drill | RunningCountDrill | TrueCountDrill, shown: Answer) -> Answer:
        self._drill = drill
        self._number += 1
        return {"drill": shown | {"number": self._number, "question": drill.question}}

    def _mark(self, request: Request, progress: Progress) -> Answer:
        drill = self._drill
        if drill is None or request.number != self._number:
            raise IllegalActionError("that question is closed: choose a drill to go on")
        if isinstance(drill, Drill):
            drill.answer(request.value, progress)
            return self._put(drill, _hand(drill, progress))
        remark, self._drill = drill.answer(request.value, progress), None
        return {"remark": remark}


def read_request(body: str | bytes) -> Request:
    try:
        request = Request(**json.loads(body))
    except (ValueError, TypeError, RecursionError):
        names = ", ".join(field.name for field in fields(Request))
        raise InvalidValueError(f"a request to the coach is a JSON object of: {names}") from None
    for field in fields(Request):
        kind: Any = field.type
        if not isinstance(getattr(request, field.name), kind):
            raise InvalidValueError(f'the request\'s "{field.name}" is of the wrong type')
    if request.ask not in _ASKS:
        raise unknown("request", request.ask, _ASKS)
    if request.count_mode not in _COUNT_MODES:
        raise unknown("count_mode", request.count_mode, _COUNT_MODES)
    return request


def _opened(stored: str | None) -> tuple[Progress, str]:
    """With what the visitor is told, if it has to be set aside."""
    if stored is None:
        return Progress(), ""
    try:
        return Progress.from_json(stored), ""
    except NewerVersionError:
        raise InvalidValueError(
            "your progress comes from a newer version of this game: use that, or reset it"
        ) from None
    except InvalidValueError:
        return (
            Progress(),
            "Your progress was set aside: it is damaged. Your games are as they were.",
        )


def _plan_judge(text: str | None, rules: Rules, unit: int | None) -> tuple[PlanJudge | None, str]:
    """Or else why there is none."""
    if text is None:
        return None, ""
    try:
        PLAN.read(text)
    except NewerVersionError as error:
        return None, str(error)
    except InvalidValueError:
        return None, "it is not a whole plan, as `blackjack plan -o plan.json` writes one"
    try:
        return PlanJudge(Plan.from_json(text), rules, unit), ""
    except InvalidValueError as error:
        return None, str(error)


@lru_cache
def _named_count(name: str, rules: Rules) -> Count:
    return Count(Counting.named(name), rules)


def _hand(drill: Drill, progress: Progress) -> Answer:
    value_table = drill.value_table
    return {
        "dealer": list(map(card_face, drill.dealer)),
        "hand": list(map(card_face, drill.decision.hand.cards)),
        "offered": ["hit", "stand", *side_actions(value_table.rules)],
        "legal": drill.decision.legal,
        "remark": drill.remark,
        "score": words.accuracy(drill.score.right, drill.score.asked),
        "mastered": drill.standing(progress.seen_in(value_table.rules)),
    }
