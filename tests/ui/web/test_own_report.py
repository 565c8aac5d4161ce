"""A student's report.html, in the site that `export --engine` writes."""

import subprocess
import sys

import httpx2
import pytest

from blackjack import Rules
from blackjack.storage.site_folder import MANIFEST, write_site
from blackjack.ui.web.own_report import read_report
from blackjack.ui.web.site import CDN, site_files
from tests.helpers import assert_refused
from tests.ui.own_cards import OWN_CARDS
from tests.ui.web.servers import WITHOUT_SOLVER, Command


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def export(tmp_path):
    """The site is there already, with our report."""
    write(tmp_path, {"my_engine.py": OWN_CARDS})
    write_site(tmp_path / "site", site_files(Rules(), None, CDN, []))

    def run(*options, engine=("--engine", "my_engine:MyEngine")):
        command = [sys.executable, "-c", WITHOUT_SOLVER, "export", "site", *engine, *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


def test_ours_is_taken_out_of_the_site_and_theirs_is_put_in(export, tmp_path):
    site = tmp_path / "site"
    assert "has no report" in export().stdout
    assert not (site / "report.html").exists()
    assert "report.html" not in (site / "index.html").read_text()
    report = '<link href="mine.css"><img src="gone.png">'
    write(tmp_path, {"report.html": report, "mine.css": "p {}"})
    result = export()
    assert "my_engine.py, report.html, mine.css" in result.stdout
    assert "refers to gone.png" in result.stderr
    assert [(site / name).read_text() for name in ("report.html", "mine.css")] == [report, "p {}"]
    assert 'href="report.html' in (site / "index.html").read_text()


def test_a_project_is_exported_into_its_own_folder_with_its_report(export, tmp_path):
    write(tmp_path, {"Report.HTML": "Mine", "cards.py": ""})
    assert export(engine=["--engine", "."]).stderr == ""
    assert (tmp_path / "site/report.html").read_text() == "Mine"


def test_one_in_the_sites_folder_is_never_lost(export, tmp_path):
    site, report = tmp_path / "site", "<img src=me.png>"
    write(site, {"report.html": report, "me.png": "png"})
    for result in (export(), export("--force"), export("--force", engine=())):
        assert "is kept" in result.stdout, result.stderr
    assert 'href="report.html' in (site / "index.html").read_text()
    with Command("preview", site) as preview:
        assert httpx2.get(f"{preview.url}me.png", trust_env=False).text == "png"
    write(tmp_path, {"report.html": "another"})
    assert_refused(export("--force"), "differs")
    assert (site / "report.html").read_text() == report


def test_ours_does_not_pass_for_theirs_once_the_list_of_files_is_lost(export, tmp_path):
    (tmp_path / "site" / MANIFEST).unlink()
    assert_refused(export("--force"), "this library's own report")


def test_a_file_that_would_replace_one_of_the_tables_is_refused(export, tmp_path):
    write(tmp_path, {"report.html": '<link href="cards.css">', "cards.css": ""})
    assert_refused(export(), "cards.css", "rename")


def test_only_pictures_styles_and_fonts_under_its_folder_are_published(tmp_path):
    links = ["a%20b.jpg?1", "css/mine.css", "exercise.toml", "../up.png", "link.png", "./", "#top"]
    links += ["https://example.com/a.png", "index.html", "page.css", "mailto:a@example.com"]
    files = {
        "report.html": "".join(f'<a href="{link}">' for link in links),
        "css/mine.css": "@import 'more.css'; p { background: url( \"../felt.png\" ) }",
    }
    empty = ["a b.jpg", "css/more.css", "felt.png", "exercise.toml", "../up.png", "unused.png"]
    write(tmp_path / "lab", files | dict.fromkeys(empty, ""))
    (tmp_path / "lab/link.png").symlink_to(tmp_path / "up.png")
    report = read_report(tmp_path / "lab")
    assert set(report.files) == {*files, "a b.jpg", "css/more.css", "felt.png"}
    assert report.left_out == ["exercise.toml", "../up.png", "link.png"]
