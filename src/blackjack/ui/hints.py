"""What a table asks of the solver: hints, and the coach's table of values."""

from blackjack import analysis
from blackjack.analysis.decision import Decision
from blackjack.core.view import TableView
from blackjack.errors import BlackjackError
from blackjack.events import Action
from blackjack.plumbing.extras import MissingExtraError, require_extra
from blackjack.rules import Rules
from blackjack.ui.coach.mistakes import surrender_rounding
from blackjack.ui.coach.remarks import hint_with_values
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.screen import Hint
from blackjack.ui.text import words
from blackjack.ui.text.words import sentence


def solver_hint(view: TableView) -> Hint:
    try:
        values = analysis.advise(view)
    except MissingExtraError as error:
        return Hint(f"No hint: {error}".replace("extra: ", "extra:\n"))
    except BlackjackError as error:
        return Hint(f"{sentence(str(error))}.")
    if Action.SURRENDER in values:
        values[Action.SURRENDER] *= surrender_rounding(view.rules, Decision.at(view).hand)
    best = max(values, key=values.__getitem__)
    return hint_with_values(f"Best play: {words.play(best)}.", best, values, view.rules)


def value_table_of(rules: Rules) -> ValueTable:
    require_extra("solver")
    from blackjack.ui.solved_values import solved_value_table

    return solved_value_table(rules)
