"""The optional parts of the library, and what to say when one is not installed."""

import sys
from importlib.util import find_spec

from blackjack.errors import BlackjackError

_TESTING = ("hypothesis>=6.130", "pytest>=8")
_SOLVER = ("numpy>=2",)
_ANALYSIS = ("numba>=0.61", *_SOLVER)
# As in pyproject.toml, which a test holds this to.
REQUIREMENTS = {
    "testing": _TESTING,
    "grading": (*_TESTING, "pyyaml>=6"),
    "web": ("starlette>=0.47", "uvicorn>=0.30"),
    "solver": _SOLVER,
    "analysis": _ANALYSIS,
    "plot": (*_ANALYSIS, "matplotlib>=3.9"),
    "rl": (*_ANALYSIS, "gymnasium>=1.2.2"),
    "workbook": ("openpyxl>=3.1",),
}
_IMPORTED_AS = {"pyyaml": "yaml"}


class MissingExtraError(BlackjackError, ImportError):
    """An optional part is needed. The message has the line that installs it."""


def require_extra(extra: str) -> None:
    names = [each.partition(">=")[0] for each in REQUIREMENTS[extra]]
    if not all(find_spec(_IMPORTED_AS.get(name, name)) for name in names):
        raise MissingExtraError(f"this needs the {extra} extra: {install_line(extra)}")


def install_line(extra: str) -> str:
    """It names the extra's packages, because this library is on no package index.

    Without --prefer-binary, pip would try to build the newest Numba on an Intel Mac.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    packages = " ".join(f'"{each}"' for each in REQUIREMENTS[extra])
    return f"{python} -m pip install --prefer-binary {packages}"
