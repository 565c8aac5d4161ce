"""`blackjack new`."""

import inspect
from pathlib import Path
from typing import Annotated

import typer

from blackjack.engine import BlackjackEngine
from blackjack.errors import InvalidValueError

_ENGINE_OPENING = '''"""A blackjack engine to finish. Replace each `raise NotImplementedError`.

Check it:  blackjack check my_engine:MyEngine   (or pytest)
Play it:   blackjack play --engine my_engine:MyEngine
"""

import random

from blackjack import BlackjackEngine, Card, GameStatus, HandEvaluation


class MyEngine(BlackjackEngine):
    """Make a card with Card(CardValue.ACE, CardSuit.SPADES); both enums import from blackjack.

    A card never changes: card.turned(False) is its face-down twin. card.value.points is 1 for an
    ace and 10 for a court card. The constants are inherited: self.INITIAL_BET, self.BUST and so on.
    """

    def __init__(self, rng: random.Random, number_of_decks: int = 1) -> None:
        self._rng = rng
        self._number_of_decks = number_of_decks
'''

_TESTS = """from my_engine import MyEngine

from blackjack.testing import EngineContract


class TestMyEngine(EngineContract):
    engine = MyEngine
    strict = False  # True also checks the refusals and the state before the first deal.
"""


def new(folder: Annotated[Path, typer.Argument(help="Where to write the exercise.")]) -> None:
    """Write an exercise: a skeleton engine and its tests."""
    files = {folder / "my_engine.py": _skeleton(), folder / "test_my_engine.py": _TESTS}
    try:
        for path in files:
            if path.exists() or path.is_symlink():
                raise InvalidValueError(f"{path} already exists: nothing was written")
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise InvalidValueError(f"cannot write to {folder}: {error.strerror}") from None
    print(f"Wrote {' and '.join(map(str, files))}. In that folder:")
    print("  1. fill in my_engine.py")
    print("  2. blackjack check my_engine:MyEngine")
    print("  3. blackjack play --engine my_engine:MyEngine")


def _skeleton() -> str:
    """Each method comes from the Protocol, so the exercise always states the current contract."""
    methods = [
        inspect.getsource(method).replace("    @abstractmethod\n", "").replace(", /)", ")")
        + "        raise NotImplementedError\n"
        for name, method in vars(BlackjackEngine).items()
        if name in BlackjackEngine.__abstractmethods__
    ]
    return "\n".join([_ENGINE_OPENING, *methods])
