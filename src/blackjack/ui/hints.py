from blackjack.ui.screen import Hint
from blackjack.view import TableView


def solver_hint(view: TableView) -> Hint:
    raise NotImplementedError
