"""`blackjack serve`, `export` and `preview`, which put a table in a browser."""

import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blackjack.analysis.side_bets import SideBetOdds, side_bet_odds
from blackjack.cli.console import warn, warn_of_a_players_edge
from blackjack.cli.options.common import ChipsOption, ForceOption, SeedOption, read_chips
from blackjack.cli.options.engine import (
    EngineOption,
    GameOption,
    UnconfinedOption,
    refuse_with_engine,
    refuse_without_engine,
)
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, is_a_file, read_rules
from blackjack.errors import InvalidValueError
from blackjack.plumbing.extras import MissingExtraError, require_extra
from blackjack.plumbing.files import check_folder
from blackjack.plumbing.importing import top_folder
from blackjack.rules import PRESETS, Rules
from blackjack.storage.site_folder import write_site
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.hints import solver_hint, value_table_of
from blackjack.ui.web import site
from blackjack.ui.web.own_report import Report, read_report, report_for_site
from blackjack.ui.web.session import Menu, rules_on_offer, table_menu
from blackjack.ui.web.site import CDN, copied_from, site_files
from blackjack.ui.web.sockets import address_of, listen

if TYPE_CHECKING:
    from blackjack.cli.own_engine import OpenEngine

PortOption = Annotated[int, typer.Option(metavar="N", help="0 picks a free port.")]
NoOpenOption = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]


def serve(
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    engine: EngineOption = None,
    config: GameOption = None,
    unconfined: UnconfinedOption = False,
    seed: SeedOption = None,
    chips: ChipsOption = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep every browser's tables here, across restarts."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 lets your network play too.")
    ] = "127.0.0.1",
    port: PortOption = 8021,
    no_open: NoOpenOption = False,
) -> None:
    """Play in the browser. The first game is umd unless you choose other rules."""
    require_extra("web")
    from blackjack.storage.session_database import SessionDatabase
    from blackjack.ui.web import connections
    from blackjack.ui.web.server import create_app
    from blackjack.ui.web.session_store import SessionStore

    if engine is not None:
        refuse_with_engine(rules=rules, set=settings or None, chips=chips, save=save)
    else:
        refuse_without_engine(config=config, unconfined=unconfined)
    chosen, why_no_hints = read_rules(rules, decks, settings, default="umd"), _why_no_hints()
    adviser = None if why_no_hints else solver_hint
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if engine is None:
            menu = table_menu(chosen, seed, adviser, chips=read_chips(chips))
            report, about = None, [f"Rules: {chosen}"]
        else:
            from blackjack.cli.own_engine import open_engine

            opened = stack.enter_context(open_engine(engine, config, chosen.decks, unconfined))
            start = partial(opened.new_game, seed, adviser, partial(print, end="", flush=True))
            start()  # An engine that cannot be built is reported here, not in the browser.
            menu = Menu(games={opened.origin.name: start}, seed=seed, adviser=adviser)
            report = _warned_of(_report_of(opened))
            about = [f"Engine: {engine}", *_about_the_game(opened)]
        listener = stack.enter_context(listen(host, port))
        database = None if save is None else stack.enter_context(closing(SessionDatabase(save)))
        print(*about, sep="\n")
        if why_no_hints:
            print(f"The page has no Hint button and no coach, because {why_no_hints}")
        if save is not None:
            print(f"Every move is saved in {save}")
        app = create_app(SessionStore(menu, database), host, listener.getsockname()[1], report)
        if not why_no_hints:
            # Now, because two requests that import it at once could deadlock.
            import_module("blackjack.ui.solved_values")
        _show("table", address_of(listener, host), no_open)
        connections.run(app, listener)


def preview(
    folder: Annotated[Path, typer.Argument(help="A site that `export` wrote.")],
    port: PortOption = 8022,
    no_open: NoOpenOption = False,
) -> None:
    """Try an exported site on this machine, served as a web host should serve it."""
    from blackjack.ui.web import preview

    preview.check_site(folder)
    with listen("127.0.0.1", port, options="--port") as listener, suppress(KeyboardInterrupt):
        _show("site", address_of(listener, "127.0.0.1"), no_open)
        preview.run(folder, listener)


def _show(what: str, url: str, no_open: bool) -> None:
    print(f"The {what} is at {url} (Ctrl-C closes it)", flush=True)
    if not no_open:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _why_no_hints() -> str:
    try:
        require_extra("solver")
    except MissingExtraError as error:
        return str(error)
    return ""


def _report_of(engine: "OpenEngine") -> Report:
    """The one beside its file, or else beside its package."""
    homes = [engine.file.parent, top_folder(engine.file.absolute())] if engine.file else []
    return next((each for each in map(read_report, homes) if each.files), Report())


def _warned_of(report: Report) -> dict[str, bytes]:
    for link in report.left_out:
        warn(
            f"{site.REPORT} refers to {link}, which is left out: it can use the images, style "
            "sheets and fonts in or under its own folder"
        )
    return report.files


def _about_the_game(engine: "OpenEngine") -> list[str]:
    return [engine.about_the_game, f"Rules: {engine.rules}"] if engine.about_the_game else []


def export(
    folder: Annotated[Path, typer.Argument(help="Where to write the site.")],
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    engine: EngineOption = None,
    config: GameOption = None,
    unconfined: UnconfinedOption = False,
    seed: SeedOption = None,
    chips: ChipsOption = None,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE.toml|presets", help="Another game for the menu. May be repeated."
        ),
    ] = None,
    runtime: Annotated[
        Path | None,
        typer.Option(metavar="PYODIDE_FOLDER", help="Copy Pyodide in, rather than use its CDN."),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Write the browser table as a static site. The first game is umd unless you choose another.

    The menu also has the presets, unless you give --also or your rules are a file.
    """
    chosen, account = read_rules(rules, decks, settings, default="umd"), read_chips(chips)
    check_folder(folder)
    pyodide = CDN if runtime is None else copied_from(runtime)
    if engine is None:
        refuse_without_engine(config=config, unconfined=unconfined)
        _, *others = games = [*rules_on_offer(chosen, _other_games(rules, also)).values()]
        value_tables, lacking = _value_tables(games)
        report, kept = report_for_site(folder, Report())
        about = [f"Rules: {chosen}", *lacking]
        own_report = _warned_of(report) or None
        files = site_files(chosen, seed, pyodide, value_tables, None, own_report, others, account)
    else:
        from blackjack.cli.own_engine import open_engine
        from blackjack.ui.web.site_trial import lacking_imports, try_out

        refuse_with_engine(rules=rules, set=settings or None, chips=chips, also=also or None)
        with open_engine(engine, config, chosen.decks, unconfined) as opened:
            game = _to_publish(opened)
            report, kept = report_for_site(folder, _report_of(opened))
            shown_rules = opened.new_game(seed, None, lambda printed: None).view.rules
            value_tables, lacking = _value_tables([shown_rules])
            about = [*_about(game, report), *_about_the_game(opened), *lacking]
            files = site_files(opened.rules, seed, pyodide, value_tables, game, _warned_of(report))
            try_out(files, opened.confinement)
        for warning in lacking_imports(game):
            warn(warning)
    if site.REPORT in kept:
        about.append(f"Your own {folder / site.REPORT} is kept, and the table links to it.")
    write_site(folder, {name: files[name] for name in files if name not in kept}, force)
    main_return = next((each.chart_return for each in value_tables if each.rules == chosen), 0)
    warn_of_a_players_edge(main_return, _side_bets_priced(chosen))
    print(*about, sep="\n")
    print(f"Wrote the site to {folder}. Upload that folder to any web space.")
    typed = f'"{folder}"' if " " in str(folder) else folder
    print(f"To try it first: blackjack preview {typed}")


def _other_games(source: str | None, also: list[str] | None) -> list[Rules]:
    wanted = also or ([] if source and is_a_file(source) else ["presets"])
    sources = (each for name in wanted for each in (PRESETS if name == "presets" else [name]))
    return [read_rules(each, None, None, default="casino") for each in sources]


def _to_publish(engine: "OpenEngine") -> site.OwnEngine:
    if engine.origin.is_java:
        raise InvalidValueError(
            "a site runs Python in the browser, so it cannot have a Java engine: "
            "`blackjack serve --engine` plays one"
        )
    if engine.file is None:
        raise InvalidValueError(
            f"cannot publish {engine.origin.name}: it is not in a Python source file"
        )
    return site.gather(engine.file, engine.origin.name)


def _value_tables(games: list[Rules]) -> tuple[list[ValueTable], list[str]]:
    """And what the site's owner is told of any that are lacking."""
    value_tables, lacking = [], []
    for each in games:
        try:
            value_tables.append(value_table_of(each))
        except MissingExtraError as error:
            lacking.append(
                f"The site has no Hint button and no coach. To export it with them, {error}"
            )
            break
        except InvalidValueError as error:
            lacking.append(
                f"{each.name or 'Your game'} has no hints and no coach, because {error}."
            )
    return value_tables, lacking


def _side_bets_priced(rules: Rules) -> dict[str, SideBetOdds]:
    """A site shows no price of a side bet, so it can offer one that has none."""
    priced = {}
    for bet in rules.side_bets:
        try:
            priced[bet.name] = side_bet_odds(rules, bet)
        except InvalidValueError as error:
            warn(str(error))
    return priced


def _about(game: site.OwnEngine, report: Report) -> list[str]:
    lines = [
        f"Engine: {game.class_name}. A visitor's game lasts until the page is closed or reloaded."
    ]
    if names := [name.removeprefix(f"{site.FOLDER}/") for name in [*game.files, *report.files]]:
        lines.append(f"Anyone who has the site's address can read: {', '.join(names)}")
    if not report.files:
        lines.append(
            f"The site has no report. To publish one, put a {site.REPORT} beside your engine."
        )
    return lines
