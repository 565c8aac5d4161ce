"""A counter's plan as sentences and tables, and several plans beside each other."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from blackjack.analysis import Plan, risk
from blackjack.analysis.counting.money import (
    Finances,
    Money,
    chip_in_use,
    clearly_wins,
    scaled,
    top_bet,
    unit_step,
)
from blackjack.analysis.counting.plans import EDITED, Trial
from blackjack.analysis.estimate import Estimate, plain_estimate
from blackjack.analysis.exact_bets import exact_bets
from blackjack.ui.reports.figures import cells, table
from blackjack.ui.text.counting import (
    bets_in_words,
    coming_and_going,
    count_in_words,
    kind_of_count,
    seats_in_words,
    steps,
    stretch_in_words,
    stretches_of_play,
    title_of,
)
from blackjack.ui.text.words import sentence, signed_count

Plans = list[tuple[str, Plan]]

_USUAL = Finances(bankroll=10_000)
_LABELS = {
    "score": "SCORE",
    "units_per_100": "Units in 100 rounds",
    "units_per_shoe": "Units in a shoe",
    "win_per_hour": "Win in an hour",
}


class Grid(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many columns are words."""


def for_terminal(plan: Plan, asks_for_money: bool = True) -> RenderableType:
    parts: list[RenderableType] = [Text(f"{name}: {text}") for name, text in facts(plan)]
    parts.append("")
    for grid in filter(None, (bets(plan), figures(plan), index_plays(plan), comparisons(plan))):
        parts += [Text(grid.title, "bold"), table(grid.headings, grid.rows, grid.labels)]
    if asks_for_money and not plan.finances and clearly_wins(plan.mean):
        parts.append("With --bankroll or --unit, the bets and the risk are also given in money.")
    return Group(*parts)


def facts(plan: Plan) -> Iterator[tuple[str, str]]:
    yield "Rules", str(plan.rules)
    if plan.rules.side_bets:
        yield "Side bets", "They are left out. The plan places none, and no figure includes them."
    if (step := unit_step(plan.rules, plan.counting)) > 1:
        yield "Unit", f"A multiple of {step}, so that no payout is rounded."
    yield "Count", count_in_words(plan.counting, plan.rules)
    if plan.has_figures:
        betting, insurance = plan.betting_correlation, plan.insurance_correlation
        yield "Correlations", f"{betting:.3f} for betting, {insurance:.3f} for insurance."
    yield "Table", f"{seats_in_words(plan.others, plan.spots, plan.counting)}."
    if leaving := leaving_in_words(plan):
        yield "Leaving", leaving
    if plan.money:
        yield "Pace", f"{plan.rounds_per_hour:,.4g} rounds an hour is assumed."
    if plan.has_figures:
        tried = f"{plan.rounds:,} rounds that had no part in choosing it"
        yield "Tried on", f"{tried}. Seed: {plan.seed}."


def leaving_in_words(plan: Plan) -> str:
    if plan.has_figures and plan.may_leave and plan.counting.leave_below is None:
        return f"It does not pay, at a cost of {plan.counting.leave_cost:,g} rounds each time."
    return "".join(f"{text}. " for text in coming_and_going(plan.counting)).strip()


def cautions(plan: Plan) -> Iterator[str]:
    money = plan.money
    if not plan.has_figures:
        yield f"{EDITED}: `blackjack simulate --plan` measures them again"
        return
    if plan.unpriced:
        yield f"this plan has no figures in money: {plan.unpriced.why}"
    if not clearly_wins(plan.mean):
        verdict = "loses" if plan.mean.value < -2 * plan.mean.error else "does not clearly win"
        yield f"even the best plan {verdict} with this game, count and spread, so no unit is safe"
    elif money and money.unit > money.largest_unit.value:
        yield (
            f"a unit of {money.unit:,g} has a risk of ruin of {money.risk_of_ruin.value:.1%}, "
            f"which is over the {_percent(money.risk)} accepted"
        )
    elif money and (most := plan.rules.max_bet):
        larger = money.unit + chip_in_use(plan.rules, plan.counting, money.chip)
        if most / top_bet(plan.counting) < larger <= money.largest_unit.value:
            yield f"the table's max_bet {most} keeps the unit below what the risk allows"


def bets(plan: Plan) -> Grid:
    counting, rows = plan.counting, []
    for counts, bet, spots in stretches_of_play(counting):
        known = [plan.by_count[count] for count in counts if count in plan.by_count]
        share = sum(row.frequency.value for row in known)
        gain = sum(row.frequency.value * row.mean.value for row in known)
        row = {
            kind_of_count(counting): stretch_in_words(counts),
            "Units": "leave" if bet is None else f"{bet:g}" if bet else "sit out",
            "Money": f"{bet * plan.money.unit:,.10g}" if plan.money and bet else "",
            "Hands": str(spots) if counting.spots and bet else "",
            "Rounds": f"{share:.1%}"
            if known
            else "rare"
            if bet is not None and plan.has_figures
            else "",
            "Edge": f"{gain / share:+.1%}" if known else "",
        }
        rows.append(row)
    headings = [name for name in rows[0] if any(row[name] for row in rows)]
    each = ", on each hand" if counting.spots or plan.spots > 1 else ""
    cells = [[row[name] for name in headings] for row in rows]
    spread = f", from 1 to {plan.spread} units" if plan.has_figures else ""
    return Grid(f"Bets{spread}{each}", headings, cells)


def figures(plan: Plan) -> Grid | None:
    if not plan.has_figures:
        return None
    listed = [
        ("SCORE", ",.2f", plan.score),
        ("N0, in rounds", ",.0f", plan.n0),
        ("Units won in 100 rounds", "+.3f", scaled(plan.mean, 100)),
        ("Standard deviation of a round, in units", ".3f", plan.stdev),
        ("Average bet, in units", ".3f", plan.average_bet),
    ]
    if plan.win_per_shoe:
        listed.insert(3, ("Units won in a shoe", "+.3f", plan.win_per_shoe))
    if (plan.counting.sit_out_below, plan.counting.leave_below) != (None, None):
        listed.append(("Rounds played", ".2%", plan.share_played))
    title = "Figures"
    if money := plan.money:
        listed += _in_money(plan, money)
        title += f", for a bankroll of {money.bankroll:,.10g} and a unit of {money.unit:,.10g}"
    rows = [[label, *cells(figure, form)] for label, form, figure in listed]
    return Grid(title, ["", "Estimate", "Standard error"], rows)


def _in_money(plan: Plan, money: Money) -> list[tuple[str, str, Estimate]]:
    trip = f"{money.trip_bankroll:,.10g} in {money.trip_hours:,g} hours"
    unit, at_risk = money.unit, f"for a risk of {_percent(money.risk)}"
    for_a_trip = plan.bankroll_needed(unit, money.risk, hours=money.trip_hours)
    needed = [(f"Needed for {money.trip_hours:,g} hours, {at_risk}", ",.0f", for_a_trip)]
    if clearly_wins(plan.mean):
        needed.insert(
            0, (f"Bankroll needed {at_risk}", ",.0f", plan.bankroll_needed(unit, money.risk))
        )
    in_a_shoe = (
        [("Win in a shoe", "+,.2f", scaled(plan.win_per_shoe, unit))] if plan.win_per_shoe else []
    )
    return [
        *needed,
        (f"Largest unit {at_risk}", ",.2f", money.largest_unit),
        ("Average bet", ",.2f", money.average_bet),
        ("Win in 100 rounds", "+,.2f", money.win_per_100),
        *in_a_shoe,
        (f"Win in an hour of {money.rounds_per_hour:,.4g} rounds", "+,.2f", money.win_per_hour),
        ("Standard deviation of an hour", ",.2f", money.stdev_per_hour),
        ("Risk of ruin", ".2%", money.risk_of_ruin),
        (f"Risk of losing {trip}", ".2%", money.trip_ruin),
    ]


def index_plays(plan: Plan) -> Grid | None:
    title, headings = "Index plays", ["Play", kind_of_count(plan.counting)]
    rows = [_index_play(play, index) for play, index in plan.counting.indexes.items()]
    if plan.has_figures:
        title, headings = f"{title}, the most valuable first", [*headings, "Units in 100 rounds"]
        rows = [[*_index_play(p.play, p.index), f"{100 * p.worth:.4f}"] for p in plan.index_plays]
    return Grid(title, headings, rows) if rows else None


def _index_play(play: str, index: int) -> list[str]:
    count = signed_count(index)
    side = f"below {count}" if play.endswith(" below") else f"{count} or more"
    return [play.removesuffix(" below"), side]


def by_penetration(plan: Plan) -> list[Trial]:
    return sorted([plan, *plan.comparisons], key=lambda trial: trial.rules.penetration)


def comparisons(plan: Plan) -> Grid | None:
    if not plan.comparisons:
        return None
    headings = ["Decks dealt", "Top bet from", "SCORE", "Error", "N0"]
    money = plan.money if clearly_wins(plan.mean) else None
    rows = []
    for trial in by_penetration(plan):
        decks, share = trial.rules.decks, trial.rules.penetration
        top = steps(trial.counting)[1:][-1:]
        row = [
            f"{share * decks:.3g} of {decks} ({share:.0%})",
            signed_count(top[0][0][0]) if top else "",
        ]
        row += [*cells(trial.score, ",.1f"), cells(trial.n0, ",.0f")[0]]
        rows.append(
            [*row, *cells(hourly(trial, money.bankroll, money.risk, money.rounds_per_hour), ",.2f")]
            if money
            else row
        )
    title = "Penetrations, each with its own best bets"
    if money:
        title += f" and the largest unit for a risk of {_percent(money.risk)}"
        headings += ["An hour", "Error"]
    return Grid(title, headings, rows)


def hourly(trial: Trial, bankroll: float, accepted: float, pace: float) -> Estimate:
    """With the largest unit for that risk and table, unrounded, so that plans can be compared."""
    rules = trial.rules
    least = exact_bets(rules, unit_step(rules, trial.counting))[0]

    def unit_for(mean: float, variance: float) -> float:
        most = rules.max_bet / top_bet(trial.counting) if rules.max_bet else math.inf
        return min(most, risk.largest_unit(mean, variance, bankroll, accepted))

    def win(mean: float, variance: float) -> float:
        return unit_for(mean, variance) * max(mean, 0) * pace

    if (least > 1 or rules.whole_chips) and least > unit_for(
        trial.mean.value, trial.stdev.value**2
    ):
        return Estimate(math.nan, math.nan)
    return risk.implied(win, trial.mean, trial.stdev)


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def side_by_side(plans: Plans) -> RenderableType:
    bankroll, risk = _basis(plans)
    figures = [_figures(plan, bankroll, risk) for _, plan in plans]
    rows = [
        [label, *(_in_words(each.get(name)) if each else "edited" for each in figures)]
        for name, label in _LABELS.items()
    ]
    rows.append(["Rounds in an hour", *(f"{plan.rounds_per_hour:,.4g}" for _, plan in plans)])
    if any(plan.money for _, plan in plans):
        rows += _own_money([plan for _, plan in plans])
    verdicts = [
        f"{_LABELS[name]}: {second} less {first} is {_in_words(gap, '+,.2f')}, "
        + ("a clear difference." if _is_clear(gap) else "which is within the errors.")
        for first, second, name, gap in _differences(plans)
    ]
    unpriced = (
        Text(f"{name} has no figures in money of its own: {plan.unpriced.why}.")
        for name, plan in plans
        if plan.unpriced and plan.has_figures
    )
    return Group(
        *(Text(f"{name}: {_described(plan)}") for name, plan in plans),
        table(["", *(Text(name) for name, _ in plans)], rows, labels=1),
        f"The win in an hour is with each plan's largest unit for a bankroll of {bankroll:,.10g} "
        f"and a risk of {100 * risk:g}%, within its table's limits. "
        "A clear difference is over two standard errors.\n",
        *unpriced,
        *map(Text, verdicts),
    )


def as_data(plans: Plans) -> dict[str, object]:
    bankroll, risk = _basis(plans)
    return {
        "version": 1,
        "bankroll": bankroll,
        "risk": risk,
        "plans": [
            {"file": name, "rounds_per_hour": plan.rounds_per_hour}
            | {key: plain_estimate(each) for key, each in _figures(plan, bankroll, risk).items()}
            for name, plan in plans
        ],
        "differences": [
            {"first": first, "second": second, "of": name, "is_clear": _is_clear(gap)}
            | plain_estimate(gap)
            for first, second, name, gap in _differences(plans)
        ],
    }


def _basis(plans: Plans) -> tuple[float, float]:
    """The bankroll and the risk of the first plan that has any."""
    money = next((plan.money for _, plan in plans if plan.money), _USUAL)
    return money.bankroll, money.risk


def _figures(plan: Plan, bankroll: float, risk: float) -> dict[str, Estimate]:
    if not plan.has_figures:
        return {}
    return {
        "score": plan.score,
        "units_per_100": scaled(plan.mean, 100),
        **({"units_per_shoe": plan.win_per_shoe} if plan.win_per_shoe else {}),
        "win_per_hour": hourly(plan, bankroll, risk, plan.rounds_per_hour),
    }


def _own_money(plans: list[Plan]) -> list[list[str]]:
    columns = [
        [
            f"{money.bankroll:,.10g}",
            f"{money.unit:,.10g}",
            f"{money.risk_of_ruin.value:.1%}",
            _in_words(money.win_per_hour),
        ]
        if (money := plan.money)
        else [""] * 4
        for plan in plans
    ]
    labels = ["Its own bankroll", "Its own unit", "Risk with those", "An hour with those"]
    return [list(row) for row in zip(labels, *columns, strict=True)]


def _differences(plans: Plans) -> Iterator[tuple[str, str, str, Estimate]]:
    """Of the figures that do not depend on the size of a unit."""
    figures = [(name, _figures(plan, *_basis(plans))) for name, plan in plans]
    for (first, ours), (second, theirs) in combinations([each for each in figures if each[1]], 2):
        for name in ("win_per_hour", "score"):
            error = math.hypot(ours[name].error, theirs[name].error)
            if not math.isnan(gap := theirs[name].value - ours[name].value):
                yield first, second, name, Estimate(gap, error)


def _is_clear(gap: Estimate) -> bool:
    return abs(gap.value) > 2 * gap.error


def _described(plan: Plan) -> str:
    seats = seats_in_words(plan.others, plan.spots, plan.counting)
    bets = bets_in_words(plan.counting)
    text = f"{plan.rules}. {title_of(plan.counting)}, with {seats}. Bets: {bets}."
    return text if plan.has_figures else f"{text} {sentence(EDITED)}."


def _in_words(estimate: Estimate | None, form: str = ",.2f") -> str:
    if estimate and math.isnan(estimate.value):
        return "no unit fits"
    return " +/- ".join(cells(estimate, form)) if estimate else "not saved"
