"""The files of the page, and of the static site that `blackjack export` writes."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import blackjack
from blackjack.rules import Rules
from blackjack.storage.values import rules_to_store
from blackjack.ui.coach.value_files import packed
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.web.own_engine import OwnEngine
from blackjack.ui.web.pyodide import Runtime

MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
}

_STATIC = Path(__file__).parent / "static"
_NOT_FOR_BROWSERS = ("cli/", "testing/", "envs/", "ui/terminal/", "ui/reports/")
_OWN_SCRIPT_OR_STYLE = re.compile(rb'((?:from "\./|href="|src=")[\w-]+\.(?:js|css))"')


def page_files(backend: str) -> dict[str, bytes]:
    """The page, with the files of one backend: "served" or "exported"."""
    paths = sorted([*_STATIC.iterdir(), *(_STATIC / backend).iterdir()])
    return {path.name: path.read_bytes() for path in paths if path.suffix in MEDIA_TYPES}


def site_files(
    rules: Rules,
    seed: int | None,
    runtime: Runtime,
    value_tables: Sequence[ValueTable],
    engine: OwnEngine | None = None,
) -> dict[str, bytes]:
    """Hints and coaching come from the `value_tables`, since the solver cannot run in a browser."""
    value_files = {_file_of(each): _zipped(packed(each)) for each in value_tables}
    settings = {
        "rules": rules_to_store(rules),
        "seed": seed,
        "pyodide": runtime.address,
        "pyodide_files": runtime.names,
        "charts": {str(each.rules): each.chart.to_csv() for each in value_tables},
        "value_files": {str(each.rules): _file_of(each) for each in value_tables},
        "engine": engine and {"source": engine.source, "class": engine.class_name},
    }
    page, library = page_files("exported"), _zipped(_library() | (engine.files if engine else {}))
    content = b"".join([json.dumps(settings).encode(), library, *page.values()])
    settings["edition"] = edition = hashlib.sha256(content).hexdigest()[:12]
    # So that no browser mixes these scripts with an earlier export's, from its cache.
    stamp = rb'\1?%s"' % edition.encode()
    return {
        **{name: _OWN_SCRIPT_OR_STYLE.sub(stamp, text) for name, text in page.items()},
        **runtime.files,
        **value_files,
        "settings.json": json.dumps(settings).encode(),
        "blackjack.zip": library,
    }


def _file_of(value_table: ValueTable) -> str:
    return f"coach/{hashlib.sha256(str(value_table.rules).encode()).hexdigest()[:12]}.zip"


def _library() -> dict[str, bytes]:
    package = Path(blackjack.__file__).parent
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*.py"))
        if not path.relative_to(package).as_posix().startswith(_NOT_FOR_BROWSERS)
    }


def _zipped(files: dict[str, bytes]) -> bytes:
    """The entries carry no dates, so equal files give equal bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
