"""Which rules each tool of the analysis takes. It refuses any other by name, and says why.

No tool places a side bet. Under `whole_chips` their bets are those that need no rounding, and they
always have the chips for a whole double.
"""

from dataclasses import fields

from blackjack.cards import Card, CardSuit, CardValue
from blackjack.errors import InvalidValueError
from blackjack.hand import Hand
from blackjack.paytables import Line
from blackjack.rules import Rules, checked_rules

ANALYSED_RULES = frozenset(
    """
    name decks penetration deal_order dealer_stands_on dealer_hits_soft dealer_peeks
    blackjack_payout double double_after_split max_hands resplit_aces hit_split_aces surrender
    insurance max_cards auto_stand show_hole_on_bust charlie dealer_22_pushes double_any_cards
    surrender_against_ace original_bets_only min_bet max_bet side_bets bonuses spanish_decks
    player_21_wins double_rescue free_double free_split whole_chips dealer_blackjack_is_21 ties
    blackjack_ties double_for_less hole_card_up
    """.split()  # noqa: SIM905
)
"""A new rule is refused until it is listed here."""

_NOT_OBSERVED = {
    "double_rescue": "that a hand has doubled",
    "free_split": "whether a hand is free",
    "hole_card_up": "the dealer's second card",
}


def check_analysable(rules: Rules) -> None:
    """For the solver and the simulator, and so for every other tool."""
    for field in fields(checked_rules(rules)):
        if field.name not in ANALYSED_RULES and getattr(rules, field.name) != field.default:
            raise InvalidValueError(f"the analysis cannot represent the rule {field.name}")
    for text, line in rules.bonuses.lines.items():
        if why := _why_not_priced(line):
            raise InvalidValueError(
                f"the analysis cannot price the bonus {text!r}, since {why}: only a Table plays it"
            )


def check_plannable(rules: Rules) -> None:
    check_analysable(rules)
    refuse_index_plays(rules, "the planner")


def refuse_index_plays(rules: Rules, tool: str) -> None:
    if rules.hole_card_up:
        raise InvalidValueError(
            f"{tool} cannot go with the rule hole_card_up, since an index play is for one up card: "
            "simulate a ramp of your own with no index plays, as in `simulate --ramp 2=4,3=8`"
        )


def check_observable(rules: Rules) -> None:
    """For the environments, in which the best play must follow from an observation."""
    check_analysable(rules)
    unseen = [
        (f"rule {name}", what) for name, what in _NOT_OBSERVED.items() if getattr(rules, name)
    ]
    if lines := [repr(text) for text, line in rules.bonuses.lines.items() if not _is_seen(line)]:
        listed = f"line{'s' * (len(lines) > 1)} {', '.join(lines)}"
        unseen.append((f"{listed} of the rule bonuses", "a hand's own cards"))
    if unseen:
        refused, hidden = zip(*unseen, strict=True)
        raise InvalidValueError(
            f"the environments cannot represent the {', nor the '.join(refused)}, since an "
            f"observation does not show {' or '.join(hidden)}: leave that out, or use play_rounds"
        )


def _is_seen(line: Line) -> bool:
    """An observation shows a pair. After a third card it shows only whether they make 21."""
    is_a_pair = len(line.values) == 2 and len(set(line.values)) == 1
    return not line.names_suits and (is_a_pair or line.values in ((), (CardValue.SEVEN,) * 3))


def _why_not_priced(line: Line) -> str:
    """The graph of hands knows a card by its points alone."""
    if line.is_against_blackjack:
        return "it depends on the dealer's cards"
    if any(value.points == 10 for value in line.values):
        return "it tells the ten-point cards apart"
    if not line.values and (line.has_pair or line.has_trips or line.is_straight):
        return "it asks for a pair, trips or a straight without listing the values"
    named = Hand(Card(value, CardSuit.SPADES) for value in line.values)
    is_a_short_21 = line.is_blackjack or (named.total == 21 and len(named.cards) <= 3)
    if line.names_suits and not is_a_short_21:
        return "suits count only in a blackjack or in three given cards that make 21"
    return ""
