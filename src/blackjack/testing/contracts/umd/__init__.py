"""The contract of `BlackjackEngine`."""

from functools import partial

from blackjack.engine import BlackjackEngine, GameStatus, HandEvaluation
from blackjack.testing.contracts.contract import Contract
from blackjack.testing.contracts.umd import checks, misdealing, moves, oracle, scripts
from blackjack.testing.contracts.umd.ordinary_play import ordinary_games
from blackjack.testing.contracts.umd.reference import Reference
from blackjack.testing.terms import Terms


def _constants(terms: Terms) -> dict[str, int]:
    if terms.is_java:
        return {each.name: each for each in (*GameStatus, *HandEvaluation) if each}
    return {name: value for name, value in vars(BlackjackEngine).items() if name.isupper()}


UMD = Contract(
    course="umd",
    protocol=BlackjackEngine,
    checks=checks.checks,
    constants=_constants,
    scripts=scripts.scripts,
    ordinary_games=ordinary_games,
    oracle=oracle.UmdOracle,
    reference=lambda terms: partial(Reference, terms),
    new=moves.new(),
    starts_round=moves.DEAL.method,
    getters=moves.GETTERS,
    hole=0,
    names={moves.STATUS.method: GameStatus}
    | {call.method: HandEvaluation for call in moves.EVALUATIONS},
    first_game=scripts.FIRST_GAME,
    earlier_games=scripts.EARLIER_GAMES,
    opening=oracle.STARTING_CHIPS,
    accommodate=misdealing.accommodate,
    claims=oracle.claims,
    note=checks.note,
)
