"""`blackjack simulate`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from blackjack import analysis
from blackjack.analysis import Chart, Counting, Plan
from blackjack.analysis.chart.strategy import leaves_out_pairs
from blackjack.analysis.counting.money import USUAL_BANKROLL, check_unit
from blackjack.analysis.counting.system import USUAL_LEAVE_COST, counter_of
from blackjack.cli.console import INTERRUPTED, interrupted, progress_bar, warn
from blackjack.cli.options.common import (
    CURRENCIES,
    ForceOption,
    JsonOption,
    SeedOption,
    WorkersOption,
    given,
    option,
    read_amount,
    read_rounds,
)
from blackjack.cli.options.counting import (
    COUNT_HELP,
    DeckEstimateOption,
    OthersOption,
    StartingCountOption,
    is_name,
    read_index_plays,
    read_leave_cost,
    read_ramp,
    read_spots,
    read_tags,
)
from blackjack.cli.options.rules import DecksOption, RulesOption, SetOption, read_rules
from blackjack.errors import InvalidValueError
from blackjack.plumbing.extras import require_extra
from blackjack.plumbing.files import check_destination, write_atomically
from blackjack.rules import Rules, unnamed
from blackjack.storage.formats import named_rules
from blackjack.ui.text.rules import heading


def simulate(
    rules: RulesOption = None,
    decks: DecksOption = None,
    settings: SetOption = None,
    rounds: Annotated[str, option("N", "Such as 5000000, 1e9 or 200M.")] = "100M",
    seed: SeedOption = None,
    workers: WorkersOption = None,
    others: OthersOption = None,
    spots: Annotated[
        str | None,
        option("N|STEPS", "Hands of your own, each with the bet; or by count, like 2=2."),
    ] = None,
    plan: Annotated[Path | None, option("FILE", "Play a plan that `plan` saved.")] = None,
    chart: Annotated[Path | None, option("FILE", "Play this chart, not the solver's.")] = None,
    count: Annotated[str | None, option("NAME|TAGS", f"Count cards: {COUNT_HELP}")] = None,
    running_count: Annotated[
        bool, typer.Option("--running-count", help="Do not divide by the decks left.")
    ] = False,
    starting_count: StartingCountOption = None,
    deck_estimate: DeckEstimateOption = None,
    ramp: Annotated[str | None, option("STEPS", "Bets by count, like 2=2,3=4,4=8.")] = None,
    sit_out_below: Annotated[int | None, option("N", "Bet nothing below this count.")] = None,
    enter_at: Annotated[int | None, option("N", "Watch each shoe until this count.")] = None,
    leave_below: Annotated[int | None, option("N", "Take a fresh shoe below this count.")] = None,
    leave_cost: Annotated[
        str | None, option("N", "The rounds that each leaving costs (6).")
    ] = None,
    indexes: Annotated[
        list[str] | None, option("NAME|FILE", "illustrious-18, fab-4 or a list. May be repeated.")
    ] = None,
    bankroll: Annotated[
        str | None, option("N", "In base bets (1,000 by default), or in money with --unit.")
    ] = None,
    unit: Annotated[str | None, option("MONEY", "The base bet, in money.")] = None,
    as_json: JsonOption = False,
    plot: Annotated[Path | None, option("FILE.png", "Also draw the result.")] = None,
    force: ForceOption = False,
) -> None:
    """Play many rounds by a chart, and report the return. The rules are casino by default.

    Any option about the count turns counting on, with Hi-Lo unless --count says otherwise. Beside
    --plan, an option replaces that part of the plan. Ctrl-C prints the result so far.
    """
    require_extra("analysis")
    from blackjack.analysis.planner.indexes import index_warnings
    from blackjack.ui.reports import simulation as report

    saved = None if plan is None else Plan.read(plan)
    chosen = read_rules(rules, decks, settings, default=saved.rules if saved else "casino")
    total = read_rounds(rounds)
    hands = None if spots is None else read_spots(spots)
    changes = given(
        running_count=running_count or None,
        starting_count=starting_count,
        deck_estimate=deck_estimate and deck_estimate.lower(),
        ramp=None if ramp is None else read_ramp(ramp),
        sit_out_below=sit_out_below,
        enter_at=enter_at,
        leave_below=leave_below,
        leave_cost=None if leave_cost is None else read_leave_cost(leave_cost),
        indexes=read_index_plays(indexes) if indexes else None,
        spots=hands if isinstance(hands, dict) else {} if saved and hands else None,
    )
    counting = _counting(saved, count, changes)
    if leave_cost is not None and counting and counting.leave_below is None:
        raise InvalidValueError("--leave-cost needs --leave-below")
    bets, money_unit = _bankroll(bankroll, unit, saved, chosen, counting or Counting())
    own_chart = Chart.read(chart) if chart else saved and saved.chart
    seats = {"others": saved.others, "spots": saved.spots} if saved else {"others": 0, "spots": 1}
    seats |= given(others=others, spots=1 if isinstance(hands, dict) else hands)
    if plot is not None:
        require_extra("plot")
        check_destination(plot, ".png", may_exist=force)

    best = analysis.solve(chosen).chart
    setup = report.Setup(
        own_chart or best, chart or plan, best, counting, bets, money_unit, **seats
    )
    options = {
        "seed": seed,
        "workers": workers,
        "chart": setup.chart,
        "counting": counting,
        **seats,
    }
    result = _run_until_interrupted(chosen, total, options)
    try:
        if as_json:
            about = {"version": 1, "rules": named_rules(chosen), "complete": result.rounds == total}
            print(json.dumps(about | report.as_data(result, setup), indent=2), flush=True)
        else:
            insures = bool(counting and counter_of(counting).ever_insures)
            print(heading(chosen, insures=insures), *report.described(setup, chosen), sep="\n")
            if result.rounds < total:
                print("Interrupted: the result so far")
            Console(highlight=False).print(report.for_terminal(result, setup))
    finally:  # Whoever reads our output, such as `head`, may have had enough.
        if plot is not None:
            from blackjack.ui.reports.plot import as_png

            write_atomically(plot, as_png(result, counting))

    if own_chart and leaves_out_pairs(own_chart, chosen):
        warn(f"{chart or plan} plays pairs by their totals, though these rules allow splitting")
    if bankroll is not None and money_unit is None:
        warn(f"--bankroll is {bets:,g} base bets. If you mean money, add --unit with the base bet")
    if saved and counting and counting.tags != saved.counting.tags:
        warn("the plan's bets and indexes were chosen for its own count: `plan` finds this one's")
    tried = saved and saved.has_figures and (unnamed(saved.rules), saved.counting)
    if counting and tried != (unnamed(chosen), counting):
        for warning in index_warnings(chosen, setup.chart, counting):
            warn(warning)
    raise typer.Exit(0 if result.rounds == total else INTERRUPTED)


def _bankroll(
    bankroll: str | None, unit: str | None, saved: Plan | None, rules: Rules, counting: Counting
) -> tuple[float, float | None]:
    """The bankroll in base bets, and the base bet in money if that is known."""
    money = saved.finances if saved else None
    base_bet = money.unit if money else None
    if unit is not None:
        base_bet = read_amount("--unit", unit)
    try:
        if base_bet:
            check_unit(rules, counting, base_bet)
    except InvalidValueError as error:
        if (bankroll, unit) != (None, None):
            raise
        warn(f"there are no figures in money without another --unit: {error}")
        base_bet = None
    if bankroll is None:
        return (
            money.bankroll / base_bet if money and base_bet else float(USUAL_BANKROLL)
        ), base_bet
    if base_bet is None and set(bankroll) & set(CURRENCIES):
        raise InvalidValueError("a --bankroll in money needs --unit, the base bet in money")
    return read_amount("--bankroll", bankroll) / (base_bet or 1), base_bet


def _counting(saved: Plan | None, count: str | None, changes: dict[str, Any]) -> Counting | None:
    if saved and saved.counting.leave_below is None and "leave_below" in changes:
        # A plan that never leaves has a cost of 0 only for having named none.
        changes = {"leave_cost": saved.counting.leave_cost or USUAL_LEAVE_COST} | changes
    if saved and count is not None:  # The new count brings its own way of being kept.
        new = Counting.named(count) if is_name(count) else Counting(tags=read_tags(count))
        kept = "exact" if new.running_count else saved.counting.deck_estimate
        way: dict[str, Any] = {
            "running_count": new.running_count,
            "starting_count": None,
            "deck_estimate": kept,
        }
        return replace(saved.counting, tags=new.tags, **way | changes)
    if saved:
        return replace(saved.counting, **changes)
    if count is None:
        return Counting(**changes) if changes else None
    if is_name(count):
        return Counting.named(count, **changes)
    return Counting(tags=read_tags(count), **changes)


def _run_until_interrupted(
    rules: Rules, rounds: int, options: dict[str, Any]
) -> "analysis.Simulation":
    latest: list[analysis.Simulation] = []
    with progress_bar("Playing", rounds) as update:

        def note(so_far: "analysis.Simulation") -> None:
            latest[:] = [so_far]
            update(completed=so_far.rounds)

        try:
            return analysis.simulate(rules, rounds, progress=note, **options)
        except KeyboardInterrupt:
            if latest:
                return latest[0]
    raise interrupted("Interrupted before the first result.")
