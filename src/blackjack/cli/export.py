"""`blackjack export`."""

from pathlib import Path
from typing import Annotated

import typer

from blackjack.cli.options import DecksOption, RulesOption, SeedOption, SetOption, read_rules
from blackjack.ui.web.site import site_files, write_site


def export(
    folder: Annotated[Path, typer.Argument(help="Where to write the site.")],
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    runtime: Annotated[
        Path | None,
        typer.Option(metavar="PYODIDE_FOLDER", help="Copy Pyodide in, rather than use its CDN."),
    ] = None,
) -> None:
    """Write the browser table as a static site. The first game is umd unless you choose another."""
    chosen = read_rules(rules, decks, settings, default="umd")
    write_site(folder, site_files(chosen, seed, runtime))
    print(f"Rules: {chosen}\nWrote the site to {folder}. Upload that folder to any web space.")
    print("To try it first, run this inside it: python -m http.server --bind 127.0.0.1")
