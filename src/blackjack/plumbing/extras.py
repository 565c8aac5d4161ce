"""The optional parts of the library, and what to say when one is not installed."""

from importlib.util import find_spec

from blackjack.errors import BlackjackError

_PACKAGES = {
    "testing": ("hypothesis", "pytest"),
    "web": ("starlette", "uvicorn"),
    "analysis": ("numpy", "numba"),
    "rl": ("gymnasium", "numpy", "numba"),
    "workbook": ("openpyxl",),
    "plot": ("matplotlib",),
}


class MissingExtraError(BlackjackError, ImportError):
    """An optional part is needed. The message has the line that installs it."""


def require_extra(extra: str) -> None:
    if not all(map(find_spec, _PACKAGES[extra])):
        raise MissingExtraError(
            f'this needs the {extra} extra: pip install "blackjack-engine[{extra}]"'
        )
