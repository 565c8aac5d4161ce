"""The exact odds of a side bet, from counting every way that its cards can come.

A line looks at the cards' values and at their suits, so those two are counted apart. For most lines
only the pattern of the suits matters, and for a suited match it is which card has which.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

from blackjack.analysis.card_points import (
    MIXED,
    PATTERNS,
    SuitsLeft,
    TypedCard,
    in_pattern,
    read_cards,
    shoe_without,
)
from blackjack.analysis.exact_bets import step_for
from blackjack.cards import Card, CardSuit, CardValue
from blackjack.core import referee
from blackjack.core.shoe import cards_of
from blackjack.errors import InvalidValueError, unknown
from blackjack.hand import Hand
from blackjack.paytables import BUILT_IN, Paytable, SideBet, best_line, built_in
from blackjack.rules import Rules, checked_rules

Values = tuple[CardValue, ...]
Deal = tuple[Values, bool, float]
"""The values that the bet is on, whether the dealer has blackjack, and the chance of both."""

_VALUES = list(CardValue)
_TENS = [value for value in CardValue if value.points == 10]


@dataclass(frozen=True, kw_only=True)
class SideBetOdds:
    """For one chip, on the first round of the shoe."""

    expected_return: float
    """The house edge is its negative."""
    stdev: float
    chances: Mapping[str, float]
    """For each line, the chance that it is the one that pays."""
    bet_step: int = 1
    """The figures hold for multiples of this. Under `whole_chips`, other bets are paid less."""


def side_bet_odds(
    rules: Rules, side_bet: str | SideBet, *, removed: str | Iterable[Card] = ()
) -> SideBetOdds:
    """Price a `SideBet`, or by its name one that the rules offer or that is built in.

    `removed` are cards that the shoe lacks. One without a suit is taken to be of an unknown suit,
    and a bare T to be an unknown card of ten points.
    """
    bet, shoe = _bet_named(checked_rules(rules), side_bet), _Shoe(rules, read_cards(removed))
    deals = _dealers_hands(rules, shoe) if bet.on == "dealer" else _first_cards(bet, shoe)
    chances = _chances_of_lines(bet.pays, deals, shoe.suits)
    if not math.isclose(sum(chances.values()), 1):
        raise InvalidValueError("too many cards are removed: those that are left may run out")
    nets = {line: float(referee.side_bet_net(bet, 1, line)) for line in chances}
    step = step_for(rules, (bet.pays[line] for line in bet.pays if chances[line]))
    if step > (rules.max_bet or step):  # A side bet has no minimum.
        raise InvalidValueError(
            f"the side bet {bet.name} has no price at this table: with whole_chips it is paid in "
            f"full only on multiples of {step}, and the max_bet is {rules.max_bet}"
        )
    mean = sum(chances[line] * net for line, net in nets.items())
    variance = sum(chances[line] * (net - mean) ** 2 for line, net in nets.items())
    return SideBetOdds(
        expected_return=mean,
        stdev=math.sqrt(variance),
        chances={line: chances[line] for line in bet.pays},
        bet_step=step,
    )


def _chances_of_lines(
    pays: Paytable, deals: Iterable[Deal], suits: SuitsLeft
) -> dict[str | None, float]:
    """Deals for which the same lines hold, but for their suits, are paid alike in each pattern."""
    chances: dict[str | None, float] = dict.fromkeys([*pays, None], 0.0)
    lines = [line.in_any_suits() for line in pays.lines.values()]
    paid: dict[tuple[bool, ...], list[str | None]] = {}
    has_suited_matches = any(line.suited_matches for line in pays.lines.values())
    for values, has_blackjack, chance in deals:
        if has_suited_matches and values[-1] in values[:-1]:
            for each in product(CardSuit, repeat=len(values)):
                cards = list(map(Card, values, each))
                chances[best_line(pays, Hand(cards), has_blackjack)] += chance * suits.chance(cards)
            continue
        hand = _hand(values)
        holding = tuple([line.holds(hand, has_blackjack) for line in lines])
        if holding not in paid:
            hands = (Hand(in_pattern(values, pattern)) for pattern in PATTERNS)
            paid[holding] = [best_line(pays, each, has_blackjack) for each in hands]
        shares = suits.chances(values) if len(set(paid[holding])) > 1 else [1.0]
        for line, share in zip(paid[holding], shares, strict=False):
            chances[line] += chance * share
    return chances


def _bet_named(rules: Rules, name: str | SideBet) -> SideBet:
    if isinstance(name, SideBet):
        return name
    offered = {bet.name: bet for bet in rules.side_bets}
    if not isinstance(name, str) or name not in (*offered, *BUILT_IN):
        raise unknown("side bet", name, [*offered, *BUILT_IN])
    return offered.get(name) or built_in(name)


class _Shoe:
    """To lose an unknown one of some cards changes no chance among those cards themselves."""

    def __init__(self, rules: Rules, removed: list[TypedCard]) -> None:
        by_points = shoe_without(rules, removed)
        self.size, self._tens = sum(by_points), by_points[-1]
        by_card = Counter(cards_of(rules)) - Counter(c for c in removed if isinstance(c, Card))
        self.suits = SuitsLeft(by_card)
        self._by_value = Counter(card.value for card in by_card.elements())
        unsuited = [each for each in removed if isinstance(each, CardValue)]
        self._by_value.subtract(value for value in unsuited if value is not CardValue.TEN)
        self._known_tens = sum(self._by_value[value] for value in _TENS)

    def chance_of(self, values: Values) -> float:
        """Of these values coming next, in one given order."""
        ways = math.prod(math.perm(self._by_value[v], values.count(v)) for v in set(values))
        tens = sum(value.points == 10 for value in values)
        if not (ways := ways * math.perm(self._tens, tens)):
            return 0.0
        return ways / (math.perm(self._known_tens, tens) * math.perm(self.size, len(values)))


def _first_cards(bet: SideBet, shoe: _Shoe) -> Iterator[Deal]:
    if shoe.size < 4:
        return
    blackjack_holes = {
        up: [hole for hole in CardValue if _hand((up, hole)).is_blackjack] for up in CardValue
    }
    for two in combinations_with_replacement(CardValue, 2):
        orders = len(set(two))
        for up, holes in blackjack_holes.items():
            chance = orders * shoe.chance_of((*two, up))
            with_blackjack = orders * sum(shoe.chance_of((*two, up, hole)) for hole in holes)
            values = (*two, up) if bet.on == "hand+up" else two
            if with_blackjack:
                yield values, True, with_blackjack
            if chance:
                yield values, False, max(0.0, chance - with_blackjack)


def _dealers_hands(rules: Rules, shoe: _Shoe) -> Iterator[Deal]:
    """The cards that players take first change no chance, since the dealer always draws out."""
    orders: Counter[tuple[tuple[int, ...], bool]] = Counter()
    for two in combinations_with_replacement(CardValue, 2):
        orders[tuple(value.index for value in two), _hand(two).is_blackjack] = len(set(two))
    while orders:
        drawing, orders = orders, Counter()
        for (indexes, has_blackjack), ways in drawing.items():
            values = tuple([_VALUES[index] for index in indexes])
            if referee.dealer_draws(rules, _hand(values)):
                for drawn in range(len(_VALUES)):
                    orders[tuple(sorted((*indexes, drawn))), has_blackjack] += ways
            elif chance := shoe.chance_of(values):
                yield values, has_blackjack, ways * chance


def _hand(values: Values) -> Hand:
    return Hand(in_pattern(values, MIXED))
