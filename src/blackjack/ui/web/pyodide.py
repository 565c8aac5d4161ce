"""Pyodide, the Python that an exported site runs on: from its CDN, or copied into the site."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from blackjack.errors import InvalidValueError

PYODIDE_VERSION = "314.0.8"

_NAMES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_ADVICE = (
    "--runtime takes the folder of the pyodide npm package, such as node_modules/pyodide after "
    f"`npm install pyodide@{PYODIDE_VERSION}`"
)


@dataclass(frozen=True)
class Runtime:
    address: str
    names: tuple[str, ...]
    """The files that the page needs from that address."""
    files: dict[str, bytes]
    """Those that are part of the site, by their paths in it."""


CDN = Runtime(f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/", _NAMES, {})


def copied_from(folder: Path) -> Runtime:
    names: tuple[str, ...] = _NAMES
    if b"pyodide.asm.js" in _read(folder / "pyodide.mjs"):  # As releases before 314 call it.
        names = tuple(name.replace(".asm.mjs", ".asm.js") for name in names)
    return Runtime("pyodide/", names, {f"pyodide/{name}": _read(folder / name) for name in names})


def content_security_policy(address: str) -> str:
    """The strictest policy under which a site with Pyodide at this address runs."""
    url = urlsplit(address)
    sources = f"'self' {url.scheme}://{url.netloc}" if url.netloc else "'self'"
    return f"default-src 'self'; script-src {sources} 'wasm-unsafe-eval'; connect-src {sources}"


def _read(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InvalidValueError(f"cannot read {path} ({error.strerror}): {_ADVICE}") from None
    if not _looks_whole(path.suffix, content):
        raise InvalidValueError(f"{path} is empty or damaged: {_ADVICE}")
    return content


def _looks_whole(suffix: str, content: bytes) -> bool:
    if suffix == ".zip":
        return zipfile.is_zipfile(io.BytesIO(content))
    if suffix == ".wasm":
        return content.startswith(b"\0asm")
    if suffix == ".json":
        try:
            json.loads(content)
        except ValueError:
            return False
    return bool(content)
