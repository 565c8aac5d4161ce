"""The coach's side of the page. It runs on the server and in Pyodide, and keeps no progress.

Each request brings the browser's progress, the coach's memory and the settings. The answer takes
the first two back. The table never waits: every request judges the moves made since the last.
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
from blackjack.analysis.decision import INSURANCE_CHOICES, Decision
from blackjack.errors import IllegalActionError, InvalidValueError, unknown
from blackjack.rules import Rules
from blackjack.storage.formats import PLAN, NewerVersionError
from blackjack.ui.betting import side_actions
from blackjack.ui.coach.at_table import TableCoach
from blackjack.ui.coach.chart_panel import PlanAt, bets_of, chart_panel
from blackjack.ui.coach.counts import Count, RunningCountDrill, TrayDrill, TrueCountDrill
from blackjack.ui.coach.drills import Drill
from blackjack.ui.coach.plan_drills import BetDrill, IndexDrill
from blackjack.ui.coach.plan_judge import PlanJudge
from blackjack.ui.coach.progress import GameProgress, Progress
from blackjack.ui.coach.remarks import house_edge
from blackjack.ui.coach.review import costliest_habits
from blackjack.ui.coach.value_table import ValueSource, ValueTable
from blackjack.ui.controller import Controller
from blackjack.ui.panels import card_face
from blackjack.ui.text import words
from blackjack.ui.web import coach_memory
from blackjack.ui.web.coach_memory import Watched
from blackjack.ui.web.session import Session, forget_the_oldest

_ASKS = (
    *("look", "hint", "tell", "habits", "chart", "mastery"),
    *("drill", "play", "running", "true", "bets", "answer"),
)
_COUNT_MODES = ("off", "shown", "hidden")

Answer = dict[str, Any]
AnyDrill = Drill | RunningCountDrill | TrayDrill


@dataclass(frozen=True, kw_only=True)
class Request:
    ask: str
    value: str = ""
    """The drill's topic, a play, or a count as typed."""
    number: int = 0
    """Of the question that is answered."""
    move: int | None = None
    """The page's last. Later ones may have been made under other settings than this request's."""
    memory: str | None = None
    progress: str | None = None
    plan: str | None = None
    coaching: bool = False
    count: str = "hi-lo"
    count_mode: str = "off"
    drill_count: str = "hi-lo"
    unit: int | None = None
    cards: int = 20


class CoachHandler:
    def __init__(self, value_source: ValueSource, rng: random.Random | None = None) -> None:
        self._value_source, self._rng = value_source, rng or random.Random()
        self._plan_in_use: object = None
        self._judge: PlanJudge | None = None
        self._plan_fault = ""
        self._drills: dict[int, AnyDrill] = {}  # By its open question. Each tab has its own.
        self._last_drill: AnyDrill | None = None
        self._number = self._rng.getrandbits(48)  # So that no answer outlives a restart.

    def answer(self, session: Session, request: Request) -> Answer:
        progress, notice = _opened(request.progress)
        before = None if notice else progress.to_json()
        view, (coach, watched) = session.controller.view, self._coach_for(session, request)
        seen = watched.pop(session.number, session.began)
        is_known = request.move is not None and session.began <= request.move <= session.move
        last = max(seen, request.move or 0) if is_known else session.move
        session.moves = {number: each for number, each in session.moves.items() if number > seen}
        for number, each in session.moves.items():
            if number <= last:
                coach.watch(each.move, progress)
        answer = self._carry_out(request, session.controller, coach, progress)
        after = progress.to_json()
        answer |= {
            "progress": None if after == before else after,
            "memory": coach_memory.stored(coach, watched | {session.number: last}),
            "set_aside": notice,
            "table": coach.panel(view, progress),
            "edge": house_edge(self._value_source(view.rules)),
            "tags": self._count(request.count, view.rules).tags(),
            "drill_tags": self._count(request.drill_count, view.rules).tags(),
            "plan": self._about_the_plan(request.coaching),
        }
        return dict(json.loads(json.dumps(answer, default=vars)))

    def _coach_for(self, session: Session, request: Request) -> tuple[TableCoach, Watched]:
        rules, coach = session.controller.view.rules, TableCoach(self._rng)
        if (wanted := (hash(request.plan), rules, request.unit)) != self._plan_in_use:
            self._plan_in_use = wanted
            self._judge, self._plan_fault = _plan_judge(request.plan, rules, request.unit)
        coach.plan = copy(self._judge)  # The drills' judge never hides a count.
        watched = coach_memory.recall(request.memory, coach, session, self._value_source(rules))
        coach.use(self._value_source(rules) if request.coaching else None)
        coach.count = None if request.count_mode == "off" else self._count(request.count, rules)
        coach.hide_count(request.count_mode == "hidden")
        return coach, watched

    def _count(self, name: str, rules: Rules) -> Count:
        return self._judge.count if self._judge else _named_count(name, rules)

    def _carry_out(
        self, request: Request, controller: Controller, coach: TableCoach, progress: Progress
    ) -> Answer:
        view = controller.view
        value_table, game = self._value_source(view.rules), progress.seen_in(view.rules)
        match request.ask:
            case "look":
                return {}
            case "hint":
                return {
                    "hint": coach.hint(view, self._value_source) or controller.send("hint").hint
                }
            case "tell":
                coach.answer(request.value, view, progress)
                return {}
            case "habits":
                return {"habits": costliest_habits(value_table, game)}
            case "chart":
                decision = Decision.at(view) if view.turn else None
                return {"chart": chart_panel(value_table, game, decision, coach.plan_at(view))}
            case "mastery":
                plan = PlanAt(self._plan(), None) if request.value == "indexes" else None
                return {"chart": chart_panel(value_table, game, plan=plan)}
            case "play" | "answer":
                return self._mark(request, progress)
        return self._put(self._new_drill(request, value_table, game), progress)

    def _new_drill(self, request: Request, value_table: ValueTable, game: GameProgress) -> AnyDrill:
        count = self._count(request.drill_count, value_table.rules)
        match request.ask, request.value:
            case "running", _:
                return RunningCountDrill(count, request.cards, self._rng)
            case "true", _:
                return TrueCountDrill(count, self._rng)
            case "bets", _:
                return BetDrill(self._plan(), self._rng, game, self._last_drill)
            case _, "indexes":
                return IndexDrill(value_table, self._plan(), self._rng, game)
        return Drill(value_table, request.value, self._rng, game)

    def _plan(self) -> PlanJudge:
        if self._judge is None:
            raise IllegalActionError("this drill is made from a plan: load one under Coach")
        return self._judge

    def _about_the_plan(self, is_coaching: bool) -> Answer:
        if (judge := self._judge) is None:
            note = self._plan_fault and f"Your plan is not in use: {self._plan_fault}."
            return {"is_in_use": False, "note": note, "fault": self._plan_fault}
        state = "is in use" if is_coaching else "is judged only with “Coach my play” on"
        return {
            "is_in_use": True,
            "note": f"Your plan {state}: {judge.count.title}, with a unit of {judge.unit}.",
            "count": name_of(judge.counting.tags),
            "bets": bets_of(judge),
            "bankroll": judge.bankroll,
            "unit": judge.unit,
            "first_bet": judge.chips_for(1),
            "has_indexes": bool(judge.indexes),
            "leaves": judge.counting.leave_below is not None,
        }

    def _put(self, drill: AnyDrill, progress: Progress) -> Answer:
        self._number += 1
        self._drills[self._number] = self._last_drill = drill
        forget_the_oldest(self._drills)
        shown = _shown(drill, progress)
        return {"drill": shown | {"number": self._number, "question": drill.question}}

    def _mark(self, request: Request, progress: Progress) -> Answer:
        if (drill := self._drills.get(request.number)) is None:
            raise IllegalActionError("that answer was not marked, since its question is closed")
        if isinstance(drill, Drill):
            drill.answer(request.value, progress)
            return self._put(self._drills.pop(request.number), progress)
        remark = drill.answer(request.value, progress)
        del self._drills[request.number]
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


def _shown(drill: AnyDrill, progress: Progress) -> Answer:
    if isinstance(drill, RunningCountDrill):
        return {"task": drill.task, "cards": list(map(card_face, drill.cards))}
    if isinstance(drill, TrayDrill):
        return {"task": drill.task, "decks": drill.decks, "discarded": drill.decks_discarded}
    value_table = drill.value_table
    others = (each for each in side_actions(value_table.rules) if each not in INSURANCE_CHOICES)
    plays = ["hit", "stand", *others]
    return {
        "dealer": list(map(card_face, drill.dealer)),
        "hand": list(map(card_face, drill.decision.hand.cards)),
        "offered": INSURANCE_CHOICES if drill.decision.is_insurance else plays,
        "legal": drill.decision.legal,
        "remark": drill.remark,
        "score": words.accuracy(drill.score.right, drill.score.asked),
        "mastered": drill.standing(progress.seen_in(value_table.rules)),
    }
