import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from blackjack import InvalidValueError, Rules
from blackjack.plumbing.extras import install_line
from blackjack.storage.site_folder import MANIFEST, write_site
from blackjack.ui.web import site
from blackjack.ui.web.site_trial import NOT_IN_BROWSERS
from tests.helpers import ROOT, assert_refused, run
from tests.testing.faults import edited_source
from tests.ui.web.pages import IN_A_BROWSER


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_export_replaces_its_own_files_and_no_others(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_site(tmp_path, {"index.html": b"one", "pyodide/a.mjs": b"a"})
    write_site(tmp_path, {"index.html": b"two"})
    assert (tmp_path / "index.html").read_text() == "two"
    assert not (tmp_path / "pyodide/a.mjs").exists()
    (tmp_path / "pyodide/a.mjs").write_text("edited")
    before = contents(tmp_path)
    for name in ("notes.txt", "notes.txt/inside", "pyodide/a.mjs", "pyodide"):
        with pytest.raises(InvalidValueError, match="nothing was written"):
            write_site(tmp_path, {"index.html": b"three", name: b"ours"})
    assert contents(tmp_path) == before
    write_site(tmp_path, {"notes.txt": b"ours"}, force=True)
    assert (tmp_path / "notes.txt").read_text() == "ours"


def test_an_export_removes_no_file_that_was_changed_or_lies_elsewhere(tmp_path):
    folder = tmp_path / "site"
    write_site(folder, {"a.js": b"a", "../outside.js": b"b"})
    (folder / "a.js").write_text("mine")
    write_site(folder, {"index.html": b""})
    assert {path.name for path in contents(tmp_path)} >= {"a.js", "outside.js"}


@pytest.mark.parametrize("step", range(5))
def test_exports_that_were_killed_do_not_stop_the_next(tmp_path, step, monkeypatch):
    names, replace = ("a.js", "b.js", "c.js"), Path.replace
    for content, steps in [(b"one", step), (b"two", 2), (b"three", step)]:
        lives = iter(range(steps))
        with monkeypatch.context() as killed, pytest.raises(StopIteration):
            killed.setattr(Path, "replace", lambda *both, n=lives: (next(n), replace(*both)))
            killed.setattr(Path, "unlink", lambda path, missing_ok: None)
            write_site(tmp_path, dict.fromkeys(names, content))
    write_site(tmp_path, dict.fromkeys(names, b"last"))
    assert sorted(path.name for path in tmp_path.iterdir()) == [MANIFEST, *names]
    assert {(tmp_path / name).read_text() for name in names} == {"last"}


def test_the_default_runtime_is_the_version_that_the_tests_use(tmp_path):
    assert run("export", tmp_path).returncode == 0
    version = json.loads((ROOT / "package.json").read_text())["devDependencies"]["pyodide"]
    assert f"/v{version}/" in json.loads((tmp_path / "settings.json").read_text())["pyodide"]


def test_a_wrong_runtime_folder_is_refused(tmp_path):
    assert_refused(run("export", tmp_path / "site", "--runtime", tmp_path), "pyodide.mjs")
    assert not (tmp_path / "site").exists()


def test_the_report_has_at_most_300_words():
    text = re.sub(r"<[^>]+>", " ", site.page_files("served")["report.html"].decode())
    assert 100 < len(text.split()) <= 300


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("name", site._PYODIDE_FILES)
def test_a_runtime_that_lacks_any_file_is_refused(tmp_path, name, damage):
    contents = {".wasm": b"\0asm", ".zip": b"PK\5\6" + bytes(18)}
    for each in map(tmp_path.joinpath, site._PYODIDE_FILES):
        each.write_bytes(contents.get(each.suffix, b"{}"))
    assert len(site.copied_from(tmp_path).files) == 5
    damage(tmp_path / name)
    with pytest.raises(InvalidValueError, match=name):
        site.copied_from(tmp_path)


def test_without_the_solver_the_owner_is_told_how_to_get_hints(tmp_path):
    program = "import sys; sys.modules['numpy'] = None; from blackjack.cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "export", tmp_path], capture_output=True, text=True
    )
    assert "no Hint button" in result.stdout
    assert install_line("solver") in result.stdout


def test_each_export_names_its_scripts_and_styles_afresh():
    stamps = []
    for seed in (1, 1, 2):
        files = site.site_files(Rules(), seed, site.CDN, [])
        page = b"".join(text for name, text in files.items() if name.endswith((".js", ".html")))
        stamps += set(re.findall(rb'\.(?:js|css)(\?\w+)?"', page))
    assert len(stamps) == 3
    assert stamps[0] == stamps[1] != stamps[2]


def test_only_an_exported_folder_is_previewed(tmp_path):
    assert_refused(run("preview", tmp_path, "--no-open"), "export")


def test_an_engine_is_published_with_the_files_that_it_imports_and_no_others(tmp_path):
    sources = {
        "game/__init__.py": "",
        "game/mine.py": edited_source() + "from . import near\ndef later(): import far.away\n",
        "game/near.py": "import random",
        "game/test_mine.py": "",
        "far/away.py": "",
        "grades.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    result = run("export", "site", "--engine", "game.mine:SmallEngine", cwd=tmp_path)
    published = ["far/away.py", "game/__init__.py", "game/mine.py", "game/near.py"]
    assert f"can read: {', '.join(published)}\n" in result.stdout, result.stderr
    with zipfile.ZipFile(tmp_path / "site/blackjack.zip") as archive:
        theirs = [name for name in archive.namelist() if not name.startswith("blackjack/")]
    assert theirs == [f"own-game/{name}" for name in published]
    assert str(tmp_path) not in (tmp_path / "site/settings.json").read_text()


@pytest.mark.parametrize(
    ("addition", "options", "words"),
    [
        ("import rich", [], ["would not start in a browser", "'rich'", "mine.py, line"]),
        ("import curses.ascii", [], ["it lacks curses", "mine.py, line"]),
        ("open('notes.txt').close()", [], ["would not start in a browser", "notes.txt"]),
        ("SmallEngine.__init__ = lambda *arguments: 1 / 0", [], ["ZeroDivisionError"]),
        ("SmallEngine.deal = lambda self: open('notes.txt')", [], ["deal()", "only its own"]),
        ("SmallEngine.player_hit = lambda self: [][0]", [], ["player_hit()", "IndexError"]),
        ("SmallEngine.player_stand = lambda self: __import__('os')._exit(0)", [], ["ended"]),
        ("", ["--rules", "casino"], ["--rules"]),
    ],
)
def test_an_engine_that_would_not_run_is_not_published(tmp_path, addition, options, words):
    (tmp_path / "mine.py").write_text(edited_source() + addition)
    (tmp_path / "notes.txt").touch()
    assert_refused(run("export", "site", "--engine", "mine.py", *options, cwd=tmp_path), *words)
    assert not (tmp_path / "site").exists()


def modules_in(files):
    with zipfile.ZipFile(io.BytesIO(files["blackjack.zip"])) as archive:
        return {name.removeprefix("blackjack/") for name in archive.namelist()}


def test_a_site_has_every_module_that_it_imports_and_none_that_needs_a_server_or_numba(tmp_path):
    files = site.site_files(Rules(), None, site.CDN, [])
    names = modules_in(files)
    assert not [name for name in names if re.search("solver|kernels|server|testing|site", name)]
    zipfile.ZipFile(io.BytesIO(files["blackjack.zip"])).extractall(tmp_path)
    modules = [name[:-3].replace("/", ".") for name in names if "__init__" not in name]
    code = f"import sys; sys.path.insert(0, ''); import blackjack.{', blackjack.'.join(modules)}"
    subprocess.run([sys.executable, "-I", "-S", "-c", code], cwd=tmp_path, check=True)


def test_a_site_also_has_the_modules_that_its_engine_imports():
    engine = site.OwnEngine("a.py", "A", {"a.py": b"from blackjack.testing import stacked"})
    assert "testing/stacked.py" in modules_in(site.site_files(Rules(), None, site.CDN, [], engine))


def test_an_import_that_pyodide_lacks_is_named_at_export(tmp_path):
    engine = "from blackjack import Blackjack\nclass MyEngine(Blackjack): pass\n"
    (tmp_path / "mine.py").write_text(f"import resource\n{engine}")
    assert_refused(run("export", "site", "--engine=mine.py", cwd=tmp_path), "it lacks resource")
    (tmp_path / "mine.py").write_text(f"def later():\n  import resource, json\n{engine}")
    result = run("export", "site", "--engine=mine.py", cwd=tmp_path)
    assert result.returncode == 0
    assert re.findall(r"line \d+, imports \w+", result.stderr) == ["line 2, imports resource"]


@IN_A_BROWSER
def test_the_list_of_what_it_lacks_is_pyodides_own(chromium):
    names = [n for n in sys.stdlib_module_names - {"antigravity", "this"} if n[0] != "_"]
    python = f"for name in {names}:\n  try: __import__(name)\n  except Exception: print(name)"
    script = "import('pyodide').then(m => m.loadPyodide()).then(p => p.runPython(process.argv[1]))"
    lacking = subprocess.check_output(["node", "-e", script, python], cwd=ROOT, text=True).split()
    assert set(lacking) == set(NOT_IN_BROWSERS) & set(names)
