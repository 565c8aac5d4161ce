"""What the coach says of a play, a bet, an answer or a score, and the reasons that it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from blackjack.analysis.card_points import POINTS, dealer_has_finished, example, full_shoe, grown
from blackjack.analysis.chart.cells import column_for
from blackjack.analysis.chart.strategy import cell_of, choose
from blackjack.analysis.decision import Decision
from blackjack.chips import Chips
from blackjack.core import referee
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.rules import Rules
from blackjack.ui.betting import has_betting
from blackjack.ui.coach.mistakes import JudgedPlay
from blackjack.ui.coach.progress import SKILLS, Ledger, Progress
from blackjack.ui.coach.value_table import ValueTable
from blackjack.ui.screen import Hint
from blackjack.ui.text import words
from blackjack.ui.text.charts import hand_total, hands_of
from blackjack.ui.text.results import meaning_of_values
from blackjack.ui.text.rules import rounding_note
from blackjack.ui.text.words import sentence, share_of_bet

_WEAK_DEALER = 1 / 3  # One who busts at least this often is worth waiting for.


def reason(value_table: ValueTable, mistake: JudgedPlay) -> str:
    return f"{sentence(_Reasons(value_table, mistake).chosen())}."


class _Reasons:
    def __init__(self, value_table: ValueTable, mistake: JudgedPlay) -> None:
        self._value_table, self._rules = value_table, value_table.rules
        self._decision, self._hand = mistake.decision, mistake.decision.hand
        self._best, self._played, self._values = mistake.best, mistake.played, mistake.values
        self._total, self._shown = (
            hand_total(self._hand),
            words.a_dealers(column_for(self._decision.shown)),
        )
        self._dealer_busts = value_table.dealer_busts[self._decision.shown]
        dealer = example(*self._decision.shown)
        is_finished = dealer_has_finished(self._rules, self._decision.shown)
        self._dealers_total = f"the dealer's {dealer.total}"
        self._dealer_stands = f"the dealer stands on {dealer.total}" if is_finished else ""

    def chosen(self) -> str:
        if self._hand.is_doubled or self._depends_on_the_pay():
            return self._comparison()
        match self._best, self._played:
            case Action.DECLINE, _:
                return self._against_insurance()
            case (Action.SURRENDER, _) | (_, Action.SURRENDER):
                return self._on_surrender()
            case Action.SPLIT, _:
                return self._for_splitting()
            case _, Action.SPLIT:
                return self._against_splitting()
            case Action.DOUBLE, _:
                return self._for_doubling()
            case Action.HIT, Action.DOUBLE:
                return self._against_doubling()
            case Action.HIT, _:
                return self._for_hitting()
        return self._for_standing()

    def _depends_on_the_pay(self) -> bool:
        """The other reasons take it that each bet is the player's own, and pays even money."""
        rules, hand, plays = self._rules, self._hand, (self._best, self._played)
        if self._decision.is_insurance:
            return False
        is_near_a_bonus = any(
            line.may_get_its_values(hand)
            or (not (line.values or line.is_blackjack) and len(hand.cards) + 1 >= line.least_cards)
            for line in rules.bonuses.lines.values()
        )
        return (
            hand.is_free
            or is_near_a_bonus
            or any(referee.is_free(rules, hand, play) for play in plays)
            or (Action.DOUBLE in plays and rules.double_rescue)
        )

    def _against_insurance(self) -> str:
        tens = self._share_of_cards(lambda hand: hand.cards[-1].value.points == 10)
        return (
            f"insurance needs a ten under the ace 1 time in {referee.INSURANCE_PAYOUT + 1} "
            f"to break even, and only {tens:.1%} of the cards are tens"
        )

    def _on_surrender(self) -> str:
        if self._best is Action.SURRENDER:
            return (
                f"against {self._shown}, {self._result_of(self._played)}, and surrender only half"
            )
        return f"surrender gives up half, while {self._result_of(self._best)}"

    def _for_splitting(self) -> str:
        two_hands = f"two hands that start with {words.a_card(self._decision.points[0])}"
        if self._values[Action.SPLIT] < 0:
            return f"against {self._shown}, {two_hands} lose less than one {self._total} does"
        if self._values[self._played] < 0:
            doing = words.DOING[self._played]
            return f"{doing} loses against {self._shown}, while {two_hands} make a profit"
        return f"against {self._shown}, {two_hands} win more than one {self._total} does"

    def _against_splitting(self) -> str:
        two_hands = f"two hands that start with {words.a_card(self._decision.points[0])}"
        if self._values[self._best] < 0:
            return f"against {self._shown}, {two_hands} lose more than one {self._total} does"
        return f"one {self._total} wins more against {self._shown} than {two_hands} do"

    def _for_doubling(self) -> str:
        if self._values[Action.DOUBLE] <= 0:
            return self._comparison()
        return (
            f"with just one more card, {self._total} wins more often than it loses "
            f"against {self._shown}, so it pays to have twice the bet on it"
        )

    def _against_doubling(self) -> str:
        if self._values[Action.DOUBLE] < 0:
            return (
                f"with just one more card, {self._total} loses more often than it wins "
                f"against {self._shown}, and doubling puts twice the bet on that"
            )
        return (
            f"doubling allows just one card, and against {self._shown} you will often want another"
        )

    def _for_hitting(self) -> str:
        if len(self._hand.cards) + 1 == self._rules.charlie:
            safe = 1 - self._risk()
            return f"one more card makes a Charlie, and {safe:.0%} of the cards do not bust you"
        risk = self._risk()
        highest_beaten = self._rules.dealer_stands_on - (self._rules.ties == "win")
        if self._dealer_stands:
            standing = f"standing on {self._total} {self._standing()} against {self._dealers_total}"
        elif self._rules.max_cards is None and self._hand.total <= highest_beaten:
            standing = (
                f"standing on {self._total} wins only if the dealer busts "
                f"({self._dealer_busts:.0%} with {self._shown})"
            )
        elif self._values[Action.STAND] < 0 and not risk:
            standing = f"standing on {self._total} loses more than it wins against {self._shown}"
        else:
            return self._comparison()
        if risk:
            a = "an" if f"{risk:.0%}".startswith(("8", "11%", "18%")) else "a"
            return f"{standing}, so {a} {risk:.0%} risk of busting is worth taking"
        return f"{standing}, and no card can bust you"

    def _standing(self) -> str:
        """Against a dealer who has finished."""
        value = round(self._values[Action.STAND], 9)
        return "is sure to win" if value > 0 else "is sure to lose" if value else "only ties"

    def _for_standing(self) -> str:
        risk = self._risk()
        if self._dealer_stands and round(self._values[Action.STAND], 9) > 0:
            return f"{self._dealer_stands}, so your {self._total} {self._standing()}"
        if risk and self._dealer_busts >= _WEAK_DEALER:
            return (
                f"{risk:.0%} of the cards bust your {self._total}, and with {self._shown} "
                f"the dealer busts {self._dealer_busts:.0%} of the time if you just wait"
            )
        if risk:
            return f"{risk:.0%} of the cards bust your {self._total}, and too few improve it"
        worse = self._share_of_cards(lambda hand: hand.total < self._hand.total)
        better = self._share_of_cards(lambda hand: hand.total > self._hand.total)
        if worse > better:
            return f"{worse:.0%} of the cards lower your {self._total}, and {better:.0%} raise it"
        return self._comparison()

    def _comparison(self) -> str:
        best, played = self._result_of(self._best), self._result_of(self._played)
        return f"against {self._shown}, {best}, while {played}"

    def _result_of(self, action: Action) -> str:
        value, doing = self._values[action], words.DOING[action]
        if not value:
            return f"{doing} wins and loses nothing"
        share = share_of_bet(abs(value), self._value_table.rules)
        share = share.replace("the bet", "the first bet") if self._hand.is_doubled else share
        return f"{doing} {'wins' if value > 0 else 'loses'} {share} on average"

    def _risk(self) -> float:
        return self._share_of_cards(lambda hand: hand.is_bust)

    def _share_of_cards(self, makes: Callable[[Hand], bool]) -> float:
        gone, shoe = [*self._decision.points, *self._decision.shown], full_shoe(self._rules)
        left = {points: shoe[points - 1] - gone.count(points) for points in POINTS}
        chosen = (copies for points, copies in left.items() if makes(grown(self._hand, points)))
        return sum(chosen) / sum(left.values())


@dataclass(frozen=True)
class Remark:
    is_right: bool
    text: str
    why: str = ""


def remark_on(value_table: ValueTable, judged: JudgedPlay, stake: Chips | None = None) -> Remark:
    """The cost is in chips if there is a stake, and otherwise a share of the bet."""
    best, played = words.play(judged.best), words.play(judged.played)
    if judged.played is judged.best:
        return Remark(True, f"{sentence(played)}.", _for_a_bonus(value_table, judged))
    if not judged.is_mistake:
        why = f"The chart says {best}, but for these very cards your play is at least as good."
        return Remark(True, f"{sentence(played)}.", why)
    if stake is None:
        cost = share_of_bet(judged.cost, value_table.rules)
    else:
        cost = words.amount(judged.cost * stake, "chips")
    if judged.decision.is_insurance:
        advice = "Decline insurance"
    else:
        advice = f"{sentence(hands_of(judged.cell))}: {best}"
        if referee.is_free(value_table.rules, judged.decision.hand, judged.best):
            advice += ", which is free"
    doing = sentence(words.DOING[judged.played])
    return Remark(False, f"{advice}. {doing} costs {cost}.", reason(value_table, judged))


def _for_a_bonus(value_table: ValueTable, judged: JudgedPlay) -> str:
    """A chart goes by totals, and so misses a bonus that the hint sees."""
    better = max(judged.values, key=judged.values.__getitem__)
    lines = value_table.rules.bonuses.lines.values()
    if better is judged.best or not any(n.may_get_its_values(judged.decision.hand) for n in lines):
        return ""
    return f"That is the chart's play. With these very cards, a bonus makes {better} better still."


def house_edge(value_table: ValueTable) -> str:
    rules = value_table.rules
    side_bets = "Side bets are not counted." if rules.side_bets else ""
    notes = side_bets, rounding_note(rules, insures=False)
    return " ".join(filter(None, [_main_bets_edge(value_table), *notes]))


def _main_bets_edge(value_table: ValueTable) -> str:
    edge = -value_table.chart_return
    if not has_betting(value_table.rules):
        more, fewer = ("loses", "wins") if edge > 0 else ("wins", "loses")
        return (
            f"House edge {edge:.2%}: in 100 hands, perfect play {more} "
            f"{abs(edge) * 100:.1f} more than it {fewer}."
        )
    if edge > 0:
        return f"House edge {edge:.2%}: even perfect play loses {edge * 100:.2f} of 100 chips bet."
    return (
        f"House edge {edge:.2%}: unlike a casino's, these rules let perfect play win "
        f"{-edge * 100:.2f} for 100 chips bet."
    )


def remark_on_count(kind: str, said: float, right: float, why: str = "") -> Remark:
    text = f"The {kind} count is {words.signed_count(right)}"
    if said == right:
        return Remark(True, f"{text}.", why)
    return Remark(False, f"{text}, not {words.signed_count(said)}.", why)


def ledger_lines(ledger: Ledger) -> tuple[tuple[str, str], ...]:
    parts = {
        f"Result of {words.counted(ledger.rounds, 'round')}": ledger.net,
        "House edge": ledger.expected,
        "Skill (mistakes)": -ledger.cost,
        "Luck": ledger.luck,
    }
    return tuple((name, words.signed_amount(amount)) for name, amount in parts.items())


def skill_lines(progress: Progress) -> tuple[tuple[str, str], ...]:
    scores = ((SKILLS[name], score) for name, score in progress.skills.items() if score.asked)
    return tuple((title, words.accuracy(score.right, score.asked)) for title, score in scores)


def hint_with_values(
    text: str, best: Action, values: Mapping[Action, float], rules: Rules, basis: str = ""
) -> Hint:
    ranked = sorted(values, key=lambda action: (action is not best, -values[action]))
    shown = tuple((words.play(action), f"{values[action]:+.3f}") for action in ranked)
    rounding = ", if no payout needs rounding" if rounding_note(rules) else ""
    return Hint(f"{text} {meaning_of_values(rules)}{basis}{rounding}:", best, shown)


def charts_advice(value_table: ValueTable, decision: Decision) -> str:
    if decision.is_insurance:
        return "The chart never takes insurance."
    hands = hands_of(cell_of(value_table.chart, decision))
    play = choose(value_table.chart, value_table.rules, decision)
    return f"{sentence(hands)}: {play}."
