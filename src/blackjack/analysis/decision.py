"""A decision, as charts, index plays, the solver and the coach all take it."""

from typing import NamedTuple, Self

from blackjack.core import referee
from blackjack.core.referee import Shown
from blackjack.core.view import TableView
from blackjack.errors import IllegalActionError, InvalidValueError, quoted
from blackjack.events import Action
from blackjack.hand import Hand
from blackjack.rules import Rules

INSURANCE_CHOICES = (Action.INSURE, Action.DECLINE)


class Decision(NamedTuple):
    """A hand that has to choose, cut down to what its play and its value depend on."""

    hand: Hand
    shown: Shown
    legal: tuple[Action, ...]
    hands_held: int = 1
    is_first_hand: bool = True
    double_share: float = 1
    """What a double would add, as a share of the bet. It is less only under `double_for_less`."""

    @classmethod
    def at(cls, view: TableView) -> Self:
        """That of the hand in turn."""
        if not isinstance(view, TableView):
            raise InvalidValueError(f"expected a table's view(), not {quoted(view)}")
        if view.turn is None or view.hand is None:
            raise IllegalActionError("no hand is in turn: deal first")
        seat, place = view.turn
        hand = Hand(filter(None, view.hand.cards), view.hand.stake, view.hand.is_split)
        hand.free_stake, hand.is_doubled = view.hand.free_stake, view.hand.is_doubled
        shown = tuple(sorted(card.value.points for card in view.dealer.cards if card))
        held, share = len(view.seats[seat].hands), _double_share(view, hand, seat)
        return cls(hand, shown, view.legal_actions, held, place == 0, share)

    @classmethod
    def under(cls, rules: Rules, hand: Hand, shown: Shown) -> Self:
        """That of a seat's only hand, with chips for any play."""
        return cls(hand, shown, referee.choices(rules, hand, shown))

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(card.value.points for card in self.hand.cards)

    @property
    def is_insurance(self) -> bool:
        return Action.DECLINE in self.legal

    @property
    def own_bets(self) -> int:
        """How many of a doubled hand's two bets are the player's own."""
        return bool(self.hand.stake) + (not self.hand.free_stake)

    def without(self, action: Action) -> Self:
        return self._replace(legal=tuple(each for each in self.legal if each is not action))


def _double_share(view: TableView, hand: Hand, seat: int) -> float:
    if Action.DOUBLE not in view.legal_actions or referee.is_double_free(view.rules, hand):
        return 1
    bet = int(hand.stake + hand.free_stake)
    return float(referee.double_stake(view.rules, bet, view.seats[seat].chips) / bet)
