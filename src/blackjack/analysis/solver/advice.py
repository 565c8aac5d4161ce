"""The value of each action for one hand, at a table or as typed."""

from collections.abc import Iterable
from functools import cache, partial

from blackjack.analysis.card_points import (
    POINTS,
    TypedCard,
    as_cards,
    full_shoe,
    read_cards,
    shoe_without,
    tally,
    unseen_in,
)
from blackjack.analysis.decision import Decision
from blackjack.analysis.graph.compositions import compositions
from blackjack.analysis.graph.hand_graph import DOUBLED, FIRST_HAND, FREE_DOUBLED, LATER_HAND
from blackjack.analysis.solver.hand_values import HandValues, hand_values
from blackjack.analysis.solver.shoe_values import Holding
from blackjack.cards import Card
from blackjack.core import referee
from blackjack.core.referee import Shown
from blackjack.core.view import TableView
from blackjack.errors import IllegalActionError, InvalidValueError, quoted
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.rules import Rules


def advise(view: TableView) -> dict[Action, float]:
    """The expected return of each legal action, the best first, given the cards still unseen.

    Values are per unit of the first bet. `INSURE` and `DECLINE` are valued for the whole round.
    """
    decision = Decision.at(view)
    unseen = unseen_in(view)
    showing = [view.dealer, *(each for seat in view.seats for each in seat.hands)]
    on_table = tally(card for each in showing for card in each.cards if card)
    is_dealt_right = len(decision.shown) == referee.cards_shown(view.rules)
    if min(unseen) < 0 or decision.hand.is_bust or not is_dealt_right:
        raise IllegalActionError("there is no advice for cards that these rules cannot deal")
    advice = _Advice(view.rules, decision, unseen, on_table, tuple(decision.hand.cards))
    return _ranked(advice.insurance_values() if decision.is_insurance else advice.values())


def values_of_hand(
    rules: Rules,
    hand: str | Iterable[Card],
    up: str | Card | Iterable[Card],
    seen: str | Iterable[Card],
    removed: Iterable[TypedCard] = (),
) -> tuple[dict[Action, float], bool]:
    """The values, and whether enough cards are left for them to be exact."""
    held, gone = read_cards(hand), [*read_cards(seen), *removed]
    showing = read_cards([up] if isinstance(up, Card) else up)
    if len(showing) != referee.cards_shown(rules):
        two = 'under hole_card_up the dealer shows two cards, such as "T 6"'
        wanted = two if rules.hole_card_up else "the up card is one card, such as T or 6H"
        raise InvalidValueError(f"{wanted}, not {quoted(up)}")
    unseen = shoe_without(rules, held + showing + gone)
    player, on_table = Hand(as_cards(held)), tally(as_cards(held + showing))
    _check_hand(rules, player)
    if referee.peek_ends_round(rules, Hand(as_cards(showing))):
        raise InvalidValueError("the dealer has blackjack, which ends the round")
    if not sum(unseen):
        raise InvalidValueError("every card of the shoe is seen, so none is left to draw")
    decision = _with_a_choice(
        rules, player, tuple(sorted(card.value.points for card in as_cards(showing)))
    )
    with_suits = tuple(card for card in held if isinstance(card, Card))
    advice = _Advice(rules, decision, unseen, on_table, with_suits)
    return _ranked(advice.values()), advice.is_exact


def _with_a_choice(rules: Rules, hand: Hand, shown: Shown) -> Decision:
    """A hand that stands by itself is valued as if it chose to."""
    return Decision(hand, shown, referee.choices(rules, hand, shown) or (Action.STAND,))


class _Advice:
    def __init__(
        self,
        rules: Rules,
        decision: Decision,
        unseen: list[int],
        on_table: list[int],
        with_suits: tuple[Card, ...],
    ) -> None:
        self._with_suits = with_suits if rules.bonuses else ()
        self._rules, self._decision, self._unseen = rules, decision, unseen
        self._points, self._shown = decision.points, decision.shown
        self._off_table = [a - b for a, b in zip(full_shoe(rules), on_table, strict=True)]
        self.is_exact = True

    def values(self) -> dict[Action, float]:
        values = {}
        for solved, value, action in self._before_peek(self._decision):
            if not (chance := float(solved.chance_of_play(compositions().find(self._points)))):
                raise InvalidValueError("every unseen card would have given the dealer a blackjack")
            values[action] = value / chance
        if Action.DOUBLE in values:
            values[Action.DOUBLE] *= (1 + self._decision.double_share) / 2
        return values

    def insurance_values(self) -> dict[Action, float]:
        hand, legal = compositions().find(self._points), self._decision.legal
        plays = self._before_peek(_with_a_choice(self._rules, self._decision.hand, self._shown))
        base = max(value + float(solved.peek_values(hand)) for solved, value, _ in plays)
        side_bet = float(self._solve(self._unseen, []).insurance_values(hand))
        return {action: base + side_bet if action is Action.INSURE else base for action in legal}

    def _before_peek(self, decision: Decision) -> Iterable[tuple[HandValues, float, Action]]:
        solve_for = cache(partial(self._solve_for, decision))
        for action in decision.legal:
            may_run_out = self._may_run_out(action)
            self.is_exact &= not may_run_out
            solved = solve_for(() if action is Action.SPLIT else self._with_suits, may_run_out)
            if decision.hand.is_doubled:
                stake = DOUBLED if decision.own_bets == 2 else FREE_DOUBLED
                hands = compositions().find_all([self._points])
                value = float(solved.doubled_values(hands, stake)[action][0])
            else:
                [value] = solved.action_values(self._points, [action], decision.hands_held).values()
            yield solved, value, action

    def _solve_for(
        self, decision: Decision, held: tuple[Card, ...], with_discards: bool
    ) -> HandValues:
        may_split = Action.SPLIT in decision.legal and not held
        starts = [(self._points[0], card) for card in POINTS] if may_split else [self._points]
        return self._solve(self._off_table if with_discards else self._unseen, starts, held)

    def _solve(
        self, unseen: list[int], starts: Iterable[tuple[int, ...]], held: tuple[Card, ...] = ()
    ) -> HandValues:
        hand, showing = self._decision.hand, (*self._points, *self._shown)
        shoe = [count + showing.count(points) for points, count in enumerate(unseen, 1)]
        bet = FIRST_HAND if self._decision.is_first_hand else LATER_HAND
        holding = Holding(self._points[0] if hand.is_split else None, bet, hand.is_free)
        return hand_values(self._rules, [self._shown], shoe, starts, holding=holding, held=held)[0]

    def _may_run_out(self, action: Action) -> bool:
        """Whether the hand and the dealer could use up the unseen cards and still want one."""
        rules, points, unseen = self._rules, self._points, list(self._unseen)
        if action is Action.SURRENDER:
            return not any(unseen)
        if action is Action.SPLIT:
            points, pair = points[:1], points[0] - 1
            unseen[pair] = max(0, unseen[pair] - 2 * max(0, rules.max_hands - 2))
        if rules.max_cards is not None and sum(unseen) >= 2 * rules.max_cards - len(points) - 1:
            return False
        room = max(0, rules.dealer_stands_on - 1 - sum(self._shown))
        if action is not Action.STAND:
            drawn = 21 - sum(points)
            room = max(10, room) + (min(10, drawn) if action is Action.DOUBLE else drawn)
        return sum(each * count for each, count in enumerate(unseen, 1)) <= room


def _ranked(values: dict[Action, float]) -> dict[Action, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))


def _check_hand(rules: Rules, hand: Hand) -> None:
    if len(hand.cards) < 2:
        raise InvalidValueError('a hand has at least two cards, such as "T 6"')
    if hand.is_bust:
        raise InvalidValueError(f"the hand is bust with {hand.total}: there is nothing to decide")
    if len(hand.cards) > (rules.max_cards or len(hand.cards)):
        raise InvalidValueError(f"under these rules a hand has at most {rules.max_cards} cards")
