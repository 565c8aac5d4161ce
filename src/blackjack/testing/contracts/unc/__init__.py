"""The contract of `FiveCardEngine`."""

from blackjack.game import BlackjackGame, FiveCardEngine, Winner
from blackjack.testing.contracts.contract import Contract
from blackjack.testing.contracts.unc import checks, moves, oracle, scripts
from blackjack.testing.contracts.unc.ordinary_play import ordinary_games

UNC = Contract(
    course="unc",
    protocol=FiveCardEngine,
    checks=checks.checks,
    constants=lambda terms: dict(Winner.__members__),
    scripts=scripts.scripts,
    ordinary_games=ordinary_games,
    oracle=oracle.UncOracle,
    reference=lambda terms: BlackjackGame,
    new=moves.new(),
    starts_round=moves.SETUP.method,
    getters=moves.GETTERS,
    hole=1,
    names={moves.DECIDE.method: Winner},
    first_game=scripts.FIRST_GAME,
    earlier_games=scripts.EARLIER_GAMES,
)
