"""The library as a user's tools meet it."""

import subprocess
import sys

from mypy import api as mypy

from tests.helpers import ROOT

USER_SCRIPT = """
import random
from blackjack import Blackjack, BlackjackEngine, Table, format_chips

def won(engine: BlackjackEngine) -> bool:
    return engine.get_game_status() == BlackjackEngine.PLAYER_WON

won(Blackjack(random.Random(1)))
format_chips(Table().view().seats[0].chips)
"""


def structural_engine():
    """The Protocol's own text, with `BlackjackEngine` taken out of the class's bases."""
    source = (ROOT / "src/blackjack/engine.py").read_text(encoding="utf-8")
    body = source[source.index("    NOT_STARTED: ClassVar") : source.index("EngineFactory =")]
    body = body.replace("    @abstractmethod\n", "").replace(
        '"""\n\n', '"""\n        assert False\n\n'
    )
    imports = (
        "from typing import ClassVar\nfrom blackjack import Card, GameStatus, HandEvaluation\n"
    )
    return f"{imports}class Mine:\n{body}\nwon(Mine())\n"


def test_mypy_accepts_a_whole_engine_and_rejects_one_that_lacks_a_method(tmp_path):
    (tmp_path / "whole.py").write_text(USER_SCRIPT + structural_engine())
    (tmp_path / "lacking.py").write_text(
        USER_SCRIPT + structural_engine().replace("def deal", "def go")
    )
    (tmp_path / "heir.py").write_text(USER_SCRIPT + "class Mine(BlackjackEngine): ...\nMine()\n")
    output, _, _ = mypy.run(["--strict", "--cache-dir", str(tmp_path / "cache"), str(tmp_path)])
    assert "whole.py" not in output
    assert 'missing following "BlackjackEngine" protocol member' in output
    assert "Cannot instantiate abstract class" in output
    assert "Found 2 errors in 2 files" in output


def test_importing_loads_the_standard_library_alone():
    code = (
        "import sys; before = set(sys.modules); import blackjack;"
        "print({name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'blackjack'}\n"
