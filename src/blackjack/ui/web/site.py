"""The files of the page, and of the static site that `blackjack export` writes."""

import ast
import hashlib
import html
import io
import json
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import blackjack
from blackjack.errors import InvalidValueError
from blackjack.plumbing.importing import library_modules, modules_of, top_folder
from blackjack.rules import Rules, described
from blackjack.storage.formats import rules_to_store
from blackjack.ui.coach.value_table import ValueTable, packed

PYODIDE_VERSION = "314.0.8"

_PYODIDE_FILES = (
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


FOLDER = "own-game"
REPORT = "report.html"

MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
    ".jpg": "image/jpeg",
    **{f".{kind}": f"image/{kind}" for kind in ("avif", "gif", "jpeg", "png", "webp")},
    **{f".{kind}": f"font/{kind}" for kind in ("otf", "ttf", "woff", "woff2")},
}

_STATIC = Path(__file__).parent / "static"
_LINK_TO_THE_REPORT = re.compile(rb' <a id="about".*?</a>')
_HEADINGS = re.compile(rb"(<title>|<h1>)Blackjack")
_OWN_SCRIPT_OR_STYLE = re.compile(rb'((?:from "\./|href="|src=")[\w-]+\.(?:js|css))"')


@dataclass(frozen=True)
class Runtime:
    address: str
    files: dict[str, bytes]
    """Those of its files that are part of the site, by their paths in it."""


CDN = Runtime(f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/", {})


def copied_from(folder: Path) -> Runtime:
    return Runtime("pyodide/", {f"pyodide/{name}": _read(folder / name) for name in _PYODIDE_FILES})


def content_security_policy(address: str) -> str:
    """The strictest policy under which a site with Pyodide at this address runs."""
    url = urlsplit(address)
    sources = f"'self' {url.scheme}://{url.netloc}" if url.netloc else "'self'"
    return f"default-src 'self'; script-src {sources} 'wasm-unsafe-eval'; connect-src {sources}"


def media_type(name: str) -> str | None:
    return MEDIA_TYPES.get(Path(name).suffix.lower())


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


@dataclass(frozen=True)
class OwnEngine:
    source: str
    """What the site imports: a file among `files`, or a module of this library."""
    class_name: str
    files: dict[str, bytes]


def gather(path: Path, class_name: str) -> OwnEngine:
    path, library = Path(os.path.normpath(path.absolute())), Path(blackjack.__file__).parent
    if path.is_relative_to(library):
        inner = path.relative_to(library.parent).with_suffix("").parts
        return OwnEngine(".".join(inner).removesuffix(".__init__"), class_name, {})
    top = top_folder(path)
    names = {file: f"{FOLDER}/{file.relative_to(top).as_posix()}" for file in modules_of(path, top)}
    for file in names:
        try:
            ast.parse(file.read_bytes())
        except (SyntaxError, ValueError) as error:
            raise InvalidValueError(f"cannot publish {file.name}: {error}") from None
    return OwnEngine(names[path], class_name, {names[file]: file.read_bytes() for file in names})


def page_files(backend: str, report: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    """The page, with the files of one backend: "served" or "exported".

    The files of an engine's `report` take the place of ours, which would do a student's homework.
    """
    paths = sorted([*_STATIC.iterdir(), *(_STATIC / backend).iterdir()])
    files = {path.name: path.read_bytes() for path in paths if path.suffix in MEDIA_TYPES}
    if report is not None:
        del files[REPORT]
        if not report:
            files["index.html"] = _LINK_TO_THE_REPORT.sub(b"", files["index.html"])
    return files


def with_report(files: dict[str, bytes], report: Mapping[str, bytes]) -> dict[str, bytes]:
    ours = {name.lower(): content for name, content in files.items()}
    for name, content in report.items():
        if ours.get(name.lower(), content) != content:
            raise InvalidValueError(f"{REPORT} uses {name}, and so does the table: rename yours")
    return {**files, **report}


def site_files(
    rules: Rules,
    seed: int | None,
    runtime: Runtime,
    value_tables: Sequence[ValueTable],
    engine: OwnEngine | None = None,
    report: Mapping[str, bytes] | None = None,
    others: Sequence[Rules] | None = None,
    chips: int | None = None,
) -> dict[str, bytes]:
    """Hints and coaching come from the `value_tables`, since the solver cannot run in a browser.

    `others` and `chips` are as for `table_menu`.
    """
    value_files = {_file_of(each): _zipped(packed(each)) for each in value_tables}
    settings = {
        "rules": rules_to_store(rules),
        "others": None if others is None else list(map(rules_to_store, others)),
        "seed": seed,
        "chips": chips,
        "pyodide": runtime.address,
        "pyodide_files": _PYODIDE_FILES,
        "charts": {described(each.rules): each.chart.to_csv() for each in value_tables},
        "value_files": {described(each.rules): _file_of(each) for each in value_tables},
        "engine": engine and {"source": engine.source, "class": engine.class_name},
    }
    report = {} if engine and not report else report
    page, library = page_files("exported", report), _zipped(_python_files(engine))
    if rules.name:  # For bookmarks and previews of a link, which run no script.
        name = html.escape(rules.name).encode()
        page["index.html"] = _HEADINGS.sub(lambda found: found[1] + name, page["index.html"])
    content = b"".join([json.dumps(settings).encode(), library, *page.values()])
    settings["edition"] = edition = hashlib.sha256(content).hexdigest()[:12]
    # So that no browser mixes these scripts with an earlier export's, from its cache.
    stamp = rb'\1?%s"' % edition.encode()
    files = {
        **{name: _OWN_SCRIPT_OR_STYLE.sub(stamp, text) for name, text in page.items()},
        **runtime.files,
        **value_files,
        "settings.json": json.dumps(settings).encode(),
        "blackjack.zip": library,
    }
    return with_report(files, report or {})


def _file_of(value_table: ValueTable) -> str:
    return f"coach/{hashlib.sha256(described(value_table.rules).encode()).hexdigest()[:12]}.zip"


def _python_files(engine: OwnEngine | None) -> dict[str, bytes]:
    """The engine's, and the modules of this library that it or the page imports."""
    own = engine.files if engine else {}
    starts = ["blackjack.ui.web.offline", *([engine.source] if engine and not own else [])]
    paths = library_modules([f"import {', '.join(starts)}".encode(), *own.values()])
    top = Path(blackjack.__file__).parents[1]
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in paths} | own


def _zipped(files: dict[str, bytes]) -> bytes:
    """The entries carry no dates, so equal files give equal bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
