"""`blackjack plan`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from blackjack import analysis
from blackjack.analysis.counting.money import Finances, clearly_wins
from blackjack.cli.console import interrupted, progress_bar, warn
from blackjack.cli.options.common import (
    JsonOption,
    SeedOption,
    WorkersOption,
    given,
    option,
    outputs_option,
)
from blackjack.cli.options.counting import (
    COUNT_HELP,
    DeckEstimateOption,
    OthersOption,
    SpotsOption,
    StartingCountOption,
    read_index_plays,
    read_tags,
)
from blackjack.cli.options.numbers import read_amount, read_risk, read_rounds
from blackjack.cli.options.rules import (
    DecksOption,
    RulesOption,
    SetOption,
    read_penetration,
    read_rules,
)
from blackjack.errors import InvalidValueError, quoted
from blackjack.plumbing.extras import require_extra
from blackjack.plumbing.files import check_destination, write_atomically
from blackjack.rules import Rules
from blackjack.ui.reports import plan as report

_DEEPEST_COMPARED = 0.95


def plan(
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    count: Annotated[str, option("NAME|TAGS", COUNT_HELP)] = "hi-lo",
    spread: Annotated[str, option("N", "The largest bet, in units: 12, or 1-12.")] = "12",
    sit_out: Annotated[bool, typer.Option("--sit-out", help="Bet nothing at bad counts.")] = False,
    indexes: Annotated[
        list[str] | None,
        option("N|NAME|FILE", "How many index plays to find (30), or your own, as in `simulate`."),
    ] = None,
    deck_estimate: DeckEstimateOption = None,
    starting_count: StartingCountOption = None,
    others: OthersOption = None,
    spots: SpotsOption = None,
    bankroll: Annotated[str | None, option("MONEY", "All that you can lose.")] = None,
    risk: Annotated[str | None, option("N%", "The risk of ruin that you accept (5%).")] = None,
    unit: Annotated[str | None, option("MONEY", "Use this unit, whatever its risk.")] = None,
    rounds_per_hour: Annotated[str | None, option("N", "Rounds dealt in an hour (100).")] = None,
    trip_hours: Annotated[str | None, option("N", "Hours of play in a trip (20).")] = None,
    trip_bankroll: Annotated[
        str | None, option("MONEY", "What you take on a trip (a quarter of the bankroll).")
    ] = None,
    penetrations: Annotated[
        str | None, option("SHARES", "Compare these, like '4/6 4.5/6', or none. (The two nearest.)")
    ] = None,
    rounds: Annotated[str | None, option("N", "Rounds for the final figures (600M).")] = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    outputs: Annotated[
        list[Path] | None,
        outputs_option("Write a .html page to print, or a .json plan for `simulate`."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Work out a card counter's bets, index plays and risk. The rules are casino by default."""
    require_extra("analysis")
    from blackjack.analysis.counting.planner.index_warnings import index_warnings

    chosen = read_rules(rules, decks, settings, default="casino")
    amounts = given(
        bankroll=bankroll,
        unit=unit,
        rounds_per_hour=rounds_per_hour,
        trip_hours=trip_hours,
        trip_bankroll=trip_bankroll,
    )
    finances = _finances(amounts, risk)
    options = given(
        indexes=_indexes(indexes) if indexes else None,
        deck_estimate=deck_estimate and deck_estimate.lower(),
        starting_count=starting_count,
        penetrations=_nearest(chosen) if penetrations is None else _penetrations(penetrations),
        others=others,
        spots=spots,
        rounds=None if rounds is None else read_rounds(rounds),
        seed=seed,
        workers=workers,
    )
    for path in outputs or ():
        check_destination(path, ".html", ".json")
        if path.suffix.lower() == ".html":
            require_extra("plot")

    tags, largest = read_tags(count), _spread(spread)
    with _progress() as progress:
        found = analysis.plan(chosen, tags, largest, sit_out=sit_out, progress=progress, **options)
    if finances and (finances.unit or clearly_wins(found.mean)):
        found = found.with_bankroll(**finances._asdict())

    if as_json:
        print(found.to_json(), end="")
    else:
        Console(highlight=False).print(report.for_terminal(found))
    for path in outputs or ():
        write_atomically(path, found.to_json() if path.suffix.lower() == ".json" else _page(found))
        if not as_json:
            print(f"Wrote {path}")
    for caution in report.cautions(found):
        warn(caution)
    if isinstance(options.get("indexes"), dict):
        for warning in index_warnings(chosen, found.chart, found.counting):
            warn(warning)


def _page(found: analysis.Plan) -> str:
    from blackjack.ui.reports.plan_page import as_page

    return as_page(found)


def _finances(amounts: dict[str, str], risk: str | None) -> Finances | None:
    flags = {name: "--" + name.replace("_", "-") for name in amounts}
    if "bankroll" not in amounts:
        if amounts or risk is not None:
            raise InvalidValueError(f"{next(iter(flags.values()), '--risk')} needs --bankroll")
        return None
    numbers = {name: read_amount(flags[name], text) for name, text in amounts.items()}
    return Finances(**numbers, **given(risk=None if risk is None else read_risk(risk))).checked()


def _spread(text: str) -> int:
    if not (parts := re.fullmatch(r"(?:1 ?(?:-|:|to) ?)?(\d{1,9})", text.strip())):
        raise InvalidValueError(
            f"--spread is the largest bet in units, such as 12 or 1-12, not {quoted(text)}"
        )
    return int(parts[1])


def _indexes(sources: list[str]) -> Any:
    if len(sources) == 1 and re.fullmatch(r"-?\d{1,9}|none", sources[0]):
        return 0 if sources[0] == "none" else int(sources[0])
    return read_index_plays(sources)


def _penetrations(text: str) -> list[float]:
    if text.strip().lower() == "none":
        return []
    if re.search(r"(?<![\d./])0,\d", text):
        raise InvalidValueError(f"--penetrations takes decimal points, not {quoted(text)}")
    shares = re.split(r"[,;\s]+", text.strip(",; "))
    return [read_penetration(share) for share in shares]


def _nearest(rules: Rules) -> list[float]:
    """Half a deck less and more, or an eighth of the shoe if that is less."""
    step = min(1 / 8, max(1 / 2 / rules.decks, 1 / 16))
    shares = (rules.penetration + change for change in (-step, step))
    exact = (float(Fraction(share).limit_denominator(10_000)) for share in shares)
    return [share for share in exact if rules.penetration and 0 < share < _DEEPEST_COMPARED]


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None]]:
    try:
        with progress_bar("Solving", total=1) as update:
            yield lambda stage, share: update(description=stage, completed=share)
    except KeyboardInterrupt:
        raise interrupted("Interrupted: there is no plan yet, and nothing was written.") from None
