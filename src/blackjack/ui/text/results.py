"""What a table asks, why a play is not open, and how a round went."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from blackjack.analysis.decision import Decision
from blackjack.chips import Chips, format_chips
from blackjack.core import referee
from blackjack.core.view import SeatView, TableView
from blackjack.events import Action, Event, Outcome, Reason, Settled
from blackjack.hand import Hand
from blackjack.paytables import Paytable, PlacedBet
from blackjack.rule_text import format_rule
from blackjack.rules import Rules, hard_totals
from blackjack.ui.adapters import Overruled
from blackjack.ui.betting import has_betting
from blackjack.ui.text.rules import totals_in_words
from blackjack.ui.text.words import sentence

_REASONS = {
    Reason.HIGHER_TOTAL: "{total} beats {dealer}",
    Reason.LOWER_TOTAL: "the dealer's {dealer} beats {total}",
    Reason.EQUAL_TOTAL: "{total} ties with {dealer}{tie}",
    Reason.BUST: "bust with {total}",
    Reason.DEALER_BUST: "the dealer busts with {dealer}",
    Reason.BLACKJACK: "blackjack pays {payout}{rounding}",
    Reason.DEALER_BLACKJACK: "the dealer has blackjack",
    Reason.BOTH_BLACKJACK: "you and the dealer both have blackjack{tie}",
    Reason.SURRENDER: "surrendered",
    Reason.CHARLIE: "{charlie} cards without busting",
    Reason.DEALER_22: "the dealer has 22, which ties",
    Reason.ORIGINAL_BET_ONLY: "the dealer has blackjack, which takes only your first bet",
    Reason.PLAYER_21: "21 always wins",
    Reason.CALLED_OFF: "the cards ran out",
}
_TIES: dict[Outcome | None, str] = {
    Outcome.LOSE: ", and that tie goes to the dealer",
    Outcome.WIN: ", and that tie goes to you",
    Outcome.BLACKJACK: ", and that tie goes to you",
}
_MOST_ON_A_LINE = 4
_OVERRULED = "so says the engine, of {total} against the dealer's {dealer}"


_IF_ONLY: dict[Action, list[tuple[str, Any, str]]] = {
    Action.DOUBLE: [
        ("double_any_cards", True, "Only two cards may be doubled."),
        ("double_after_split", True, "This table allows no double after a split."),
        ("hit_split_aces", True, "A split ace takes one card only."),
        ("double", "any", "This table allows a double only on {totals}."),
    ],
    Action.SPLIT: [("resplit_aces", True, "Aces may be split only once.")],
    Action.SURRENDER: [("surrender_against_ace", True, "There is no surrender against an ace.")],
}
_OTHERWISE = {
    Action.DOUBLE: "This hand may not be doubled.",
    Action.SPLIT: "Only two cards of equal points may be split.",
    Action.SURRENDER: "Only the two cards of the deal may be surrendered.",
}


def settlements(events: Sequence[Event], seat: int) -> dict[int | None, Settled]:
    """By the index of the hand, and `None` for insurance."""
    return {each.hand: each for each in events if isinstance(each, Settled) and each.seat == seat}


def why(settled: Settled, view: TableView) -> str:
    """The reason that the game gave for a hand's result."""
    assert settled.hand is not None
    rules, hand = view.rules, view.seats[settled.seat].hands[settled.hand]
    if settled.line is not None:
        rounding = _rounding(settled.net, hand.stake + hand.free_stake, rules.bonuses[settled.line])
        return f"the bonus for {_paying(settled.line, rules.bonuses)}{rounding}"
    reason = _OVERRULED if isinstance(settled, Overruled) else _REASONS[settled.reason]
    return reason.format(
        total=hand.total,
        dealer=view.dealer.total,
        payout=format_rule(rules.blackjack_payout),
        rounding=_rounding(settled.net, hand.stake, rules.blackjack_payout or 1)
        * rules.whole_chips,
        charlie=rules.charlie,
        tie=_TIES.get(settled.outcome, ""),
    )


def _rounding(net: Chips, stake: Chips, odds: Chips) -> str:
    return ", rounded down" if net < stake * odds else ""


def _paying(line: str, pays: Paytable) -> str:
    return f"{line} pays {format_rule(pays[line])}"


def side_bet_result(placed: PlacedBet, rules: Rules) -> str:
    """Nothing, until it is settled."""
    if placed.line is None:
        return "" if placed.net is None else _gain(placed.net) if placed.net else "is returned"
    [pays] = (bet.pays for bet in rules.side_bets if bet.name == placed.name)
    net = placed.net or 0
    rounding = _rounding(net, placed.amount, pays[placed.line])
    return f"wins {_size(net)}: {_paying(placed.line, pays)}{rounding}"


def insurance_price(seat: SeatView, rules: Rules) -> Chips:
    return referee.rounded(rules, referee.insurance_premium(seat.hands[0].stake))


def insurance_result(settled: Settled) -> str:
    return f"Insurance {_gain(settled.net) if settled.net else 'is returned'}"


def prompt(view: TableView) -> str:
    assert view.turn is not None
    number, hand = view.turn
    seat = view.seats[number]
    who = [f"seat {number + 1}"] if len(view.seats) > 1 else []
    if len(seat.hands) > 1:
        who.append(f"hand {hand + 1} of {len(seat.hands)}")
    question = your_move(view.rules, Hand(filter(None, seat.hands[hand].cards)), view.legal_actions)
    if seat.hands[hand].is_doubled:
        half = _size(referee.rounded(view.rules, referee.surrender_net(seat.hands[hand].stake)))
        question = f"stand, or surrender the double and lose {half}?"
    elif Action.DOUBLE in view.legal_actions and Decision.at(view).double_share < 1:
        question += f" You may double for {format_chips(seat.chips)}, which is all that you have."
    elif Action.DECLINE in view.legal_actions:
        price = insurance_price(seat, view.rules)
        question = (
            f"insurance? It costs {format_chips(price)}, and wins "
            f"{format_chips(price * referee.INSURANCE_PAYOUT)} if the dealer has blackjack."
        )
    return sentence(f"{', '.join(who)}: {question}" if who else question)


def your_move(rules: Rules, hand: Hand, legal: Sequence[Action]) -> str:
    free = " or ".join(action for action in legal if referee.is_free(rules, hand, action))
    return f"your move. It is free to {free}." if free else "your move."


def result(view: TableView, events: Sequence[Event], has_betting: bool) -> str:
    """How a finished round went, for each seat that played. A long result has a line a part."""
    return "\n".join(
        (f"Seat {number + 1}: " if len(view.seats) > 1 else "")
        + _seat_result(seat, settlements(events, number), view, has_betting)
        for number, seat in enumerate(view.seats)
        if seat.hands
    )


def _seat_result(
    seat: SeatView, settled: dict[int | None, Settled], view: TableView, has_betting: bool
) -> str:
    verdict = _verdict(seat, has_betting)
    if list(settled) == [0] and not seat.side_bets:
        return f"{verdict}: {why(settled[0], view)}."
    parts = [verdict]
    for hand, each in settled.items():
        if hand is None:
            parts.append(insurance_result(each))
        else:
            name = f"Hand {hand + 1}" if len(seat.hands) > 1 else "Your hand"
            gain = _gain(each.net) if each.net or each.outcome is not Outcome.PUSH else "ties"
            parts.append(f"{name} {gain}: {why(each, view)}")
    parts += [f"Side bet {bet.name} {side_bet_result(bet, view.rules)}" for bet in seat.side_bets]
    next_line = ".\n  " if len(view.seats) > 1 else ".\n"
    return (next_line if len(parts) > _MOST_ON_A_LINE else ". ").join(parts) + "."


def _verdict(seat: SeatView, has_betting: bool) -> str:
    outcomes = {hand.outcome for hand in seat.hands}
    amount = f" {_size(seat.net)}" if has_betting else ""
    if seat.net > 0:
        return f"You win{amount}"
    if outcomes == {Outcome.WIN} and not (seat.insurance or seat.side_bets):  # A user's engine.
        return "You win, but were not paid"
    if seat.net < 0:
        return f"You lose{amount}"
    return "A tie" if outcomes == {Outcome.PUSH} and not seat.side_bets else "You break even"


def _gain(net: Chips) -> str:
    if not net:
        return "loses nothing"
    return f"{'wins' if net > 0 else 'loses'} {_size(net)}"


def _size(net: Chips) -> str:
    return format_chips(net).removeprefix("-")


def meaning_of_values(rules: Rules) -> str:
    if rules.double_rescue or rules.free_split:
        return "Expected return per chip of the first bet"
    if has_betting(rules):
        return "Expected return per chip staked"
    return "The chance of winning, less that of losing"


def why_not(view: TableView, action: Action) -> str:
    """Nothing, unless it is one of those three, and is not open to the hand in turn."""
    if view.turn is None or action in view.legal_actions or action not in _OTHERWISE:
        return ""
    if Action.DECLINE in view.legal_actions:
        return "Answer about insurance first."
    rules, (hand, shown, _, hands_held, *_) = view.rules, Decision.at(view)
    if hand.is_doubled:
        return "This hand has doubled."
    if action in referee.choices(rules, hand, shown, hands_held):
        return f"You lack the chips to {action}: add some first."
    if action in referee.choices(rules, hand, shown, hands_held=1):
        return f"A seat may hold no more than {rules.max_hands} hands."
    for rule, value, reason in _IF_ONLY[action]:
        rules = _with(rules, rule, value)  # Each change is kept, since several rules may forbid it.
        if action in referee.choices(rules, hand, shown):
            return reason.format(totals=totals_in_words(hard_totals(view.rules.double)))
    if action is Action.SURRENDER and rules.double_rescue and rules.double != "never":
        dealt = "the two cards of the deal or " if rules.surrender else ""
        return f"Only {dealt}a doubled hand may be surrendered."
    return _OTHERWISE[action]


@lru_cache
def _with(rules: Rules, rule: str, value: Any) -> Rules:
    return replace(rules, **{rule: value})
