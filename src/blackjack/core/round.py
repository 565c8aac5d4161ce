"""One round as a state machine: deal, side bets, insurance, peek, play, the dealer, settlement.

Invariants:

- `turn` is set exactly in the phases "insurance" and "play", and then `legal_actions` is not empty.
- A stake leaves its account when it is placed. Nothing comes back before `settle`, except a side
  bet that the deal decides.
- Hands are played in order, so those before `turn` are finished and those after it are untouched.
- Every card comes through `_deal_card`, and every payout through `_pay` or `_pay_side_bet`.
- Events are made only if the round `is_watched`.
- An event is told once the change that it describes is made, so a view can be taken after each.
- A call is refused before it changes anything. `deal` takes bets that are already checked.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from blackjack.cards import Card
from blackjack.chips import Chips, simplest
from blackjack.core import referee
from blackjack.core.referee import UP_CARD, Settlement, Shown
from blackjack.core.seat import MAX_SEATS, Seat, Seating, SideBets, checked_bets, seating_of
from blackjack.core.shoe import OutOfCardsError, Shoe
from blackjack.errors import IllegalActionError
from blackjack.events import (
    Acted,
    Action,
    BetPlaced,
    CardDealt,
    Event,
    HoleCardShown,
    Outcome,
    Reason,
    RoundEnded,
    Settled,
    Shuffled,
    SideBetPlaced,
    SideBetSettled,
)
from blackjack.hand import Hand
from blackjack.paytables import PlacedBet, SideBet
from blackjack.rules import Rules

Phase = Literal["deal", "insurance", "play", "dealer", "showdown", "over"]

_INSURE_OR_DECLINE: tuple[Action, ...] = (Action.INSURE, Action.DECLINE)
_DRAWING = {Action.HIT, Action.DOUBLE}
_FINAL = {Action.STAND, Action.SURRENDER}
_MOVING_STAKES = {Action.DOUBLE, Action.SPLIT, Action.SURRENDER, Action.INSURE}


Change = Action | Seating
"""A player's action, or the seats after someone joined, left or had their chips set."""


class Journal:
    """All that decides a round. It opens with the seats and the shoe as the round finds them."""

    def __init__(
        self, seats: list[Seat], shoe: Shoe, bets: list[int], side_bets: SideBets | None
    ) -> None:
        self.seating = seating_of(seats)
        self.unseen = tuple(shoe.unseen)
        self.undealt = shoe.undealt
        self.bets, self.side_bets = bets, side_bets
        self.cards: list[Card] = []
        self.moves: list[Change] = []
        self.is_finished = False
        self.events: list[Event] = []
        """Only if the round is watched. Playing it again gives those of one that was not."""
        self.retraced = 0
        """How many of the first events are guesses, for a round from a save that had none."""

    @property
    def known_events(self) -> tuple[Event, ...]:
        return tuple(self.events[self.retraced :])


class _OpenBet(NamedTuple):
    """A side bet that is yet to be settled. A split may since have parted its two cards."""

    seat: int
    bet: SideBet
    amount: int
    first_two: list[Card]
    up_card: Card


class Round:
    """The current round at a table. Its cards stay until the next one is dealt.

    After the last turn it finishes by itself, unless `waits_to_finish`: then it waits for a call to
    `play_dealer`, and again for one to `settle`.
    """

    def __init__(
        self, rules: Rules, shoe: Shoe, seats: list[Seat], *, waits_to_finish: bool = False
    ) -> None:
        self.rules = rules
        self.shoe = shoe
        self.seats = seats
        self.waits_to_finish = waits_to_finish
        self.dealer = Hand()
        self.hole: int | None = None  # Which of the dealer's cards lies face down.
        self.shown: Shown = ()
        self.phase: Phase = "over"
        self.turn: tuple[int, int] | None = None
        self.legal_actions: tuple[Action, ...] = ()
        self.journal = Journal(seats, shoe, [], None)
        self.is_watched = False
        self._open_side_bets: list[_OpenBet] = []
        self._cut_cards = [referee.cut_card(rules, playing) for playing in range(MAX_SEATS + 1)]

    def deal(self, bets: list[int], side_bets: SideBets | None = None) -> None:
        playing = len(bets) - bets.count(0)
        self.shoe.begin_round(self._cut_cards[playing])
        self.journal = Journal(self.seats, self.shoe, bets, side_bets)
        self.phase, self.dealer, self.hole = "deal", Hand(), None
        if self.is_watched and not self.shoe.dealt:
            self._tell(Shuffled())
        takers: list[tuple[Hand, int]] = []
        for number, seat in enumerate(self.seats):
            seat.begin_round(bets[number])
            if seat.bet:
                takers.append((seat.hands[0], number))
                if self.is_watched:
                    self._tell(BetPlaced(seat=number, amount=seat.bet))
                if side_bets and number in side_bets:
                    self._place_side_bets(number, side_bets[number])

        for taker in referee.dealing_order(self.rules.deal_order, playing):
            if taker >= 0:
                hand, number = takers[taker]
                self._deal_card(hand, number)
            elif taker == UP_CARD:
                up_card = self._deal_card(self.dealer, None)
            else:
                self._deal_card(self.dealer, None, is_hole=not self.rules.hole_card_up)
        self.shown = (up_card.value.points,)
        if self.hole is None:
            self.shown = tuple(sorted(card.value.points for card in self.dealer.cards))

        if side_bets:
            self._decide_side_bets(side_bets, up_card)
        if referee.offers_insurance(self.rules, self.shown):
            self._offer_insurance(0)
        else:
            self._peek()

    def redeal(self, bet: int) -> None:
        """Deal to a lone seat at any time. A stake in play is lost, as are stacked cards."""
        bets = checked_bets(self.rules, self.seats, [bet])
        self.shoe.is_stacked = False
        self.deal(bets)

    def stack(self, cards: Sequence[Card]) -> None:
        if self.turn is not None:
            raise self.illegal("cannot reshuffle during a round")
        self.shoe.stack(cards)

    def is_shuffle_due(self) -> bool:
        """Between rounds: whether the next starts from a fresh shoe, if as many seats play."""
        if self.phase != "over":
            return False
        playing = sum(seat.bet > 0 for seat in self.seats)
        return not self.shoe.dealt or self.shoe.is_finished(self._cut_cards[playing or 1])

    def dealers_cards(self) -> list[Card]:
        """With the hole card among them, face down until it is turned."""
        cards = list(self.dealer.cards)
        if self.hole is not None:
            cards[self.hole] = cards[self.hole].turned(face_up=False)
        return cards

    def act(self, action: Action) -> None:
        """Play the hand in turn."""
        if self.turn is None or action not in self.legal_actions:
            raise self.refusal(action)
        seat_number, hand_number = self.turn
        seat = self.seats[seat_number]
        hand = seat.hands[hand_number]
        cost: Chips = 0
        if action in _MOVING_STAKES:
            cost = self._cost(seat, hand, action)
            _move_stakes(seat, hand_number, action, cost)
        self.journal.moves.append(action)
        if self.is_watched:
            self._tell(Acted(seat=seat_number, hand=hand_number, action=action, cost=cost))
        if self.phase == "insurance":
            return self._offer_insurance(seat_number + 1)
        try:
            if action in _DRAWING:
                self._deal_card(hand, seat_number, hand_number)
            self._pass_turn(seat_number, hand_number + 1 if action in _FINAL else hand_number)
        except OutOfCardsError:
            self._call_off()

    def refusal(self, action: Action) -> IllegalActionError:
        if self.turn is None:
            return IllegalActionError(f"cannot {action} outside a round: only a deal is legal")
        return self.illegal(f"cannot {action} now")

    def illegal(self, reason: str) -> IllegalActionError:
        return IllegalActionError(f"{reason}; legal: {', '.join(self.legal_actions)}")

    def costs(self) -> dict[Action, Chips]:
        """Of what the hand in turn may do, or could if its seat had the chips."""
        assert self.turn is not None
        rules, seat = self.rules, self.seats[self.turn[0]]
        hand = seat.hands[self.turn[1]]
        actions = _INSURE_OR_DECLINE
        if self.phase == "play":
            actions = referee.choices(rules, hand, self.shown, len(seat.hands))
        return {action: self._cost(seat, hand, action) for action in actions}

    def note_seats(self) -> None:
        """Take in that a player has joined or left, or that an account was set. The turn stays."""
        if self.turn is None:
            return
        moves = self.journal.moves
        if moves and not isinstance(moves[-1], Action):
            moves.pop()  # Of several changes between two moves, the last says all.
        moves.append(seating_of(self.seats))
        seat = self.seats[self.turn[0]]
        if self.phase == "insurance":
            self.legal_actions = self._insurance_choices(seat) or (Action.DECLINE,)
        else:
            hand = seat.hands[self.turn[1]]
            self.legal_actions = self._choices(seat, hand) or (Action.STAND,)

    def play_dealer(self) -> None:
        """Play the dealer's hand, if that is the next step."""
        if self.phase != "dealer":
            return
        rules, dealer = self.rules, self.dealer
        hands: list[Hand] = []
        for seat in self.seats:
            hands += seat.hands
        self.phase = "showdown"
        if self._open_side_bets or referee.dealer_shows_hole(rules, hands):
            self._show_hole()
        try:
            if self._waits_for_dealer(hands):
                while referee.dealer_draws(rules, dealer):
                    self._deal_card(dealer, None)
        except OutOfCardsError:
            self._call_off()

    def settle(self) -> None:
        """Pay every stake, if that is the next step."""
        if self.phase != "showdown":
            return
        for number, seat in enumerate(self.seats):
            first_bet = seat.bet
            for index, hand in enumerate(seat.hands):
                self._pay(number, index, referee.settle(self.rules, hand, self.dealer, first_bet))
                first_bet = 0
            if seat.insurance:
                self._pay(number, None, referee.settle_insurance(seat.insurance, self.dealer))
        while self._open_side_bets:
            self._settle_side_bet(self._open_side_bets.pop(0))
        self._end()

    def _waits_for_dealer(self, hands: list[Hand]) -> bool:
        for hand in hands:
            if referee.awaits_dealer(self.rules, hand):
                return True
        return "dealer" in [each.bet.on for each in self._open_side_bets]

    def _place_side_bets(self, seat_number: int, amounts: dict[str, int]) -> None:
        seat = self.seats[seat_number]
        for name, amount in amounts.items():
            seat.credit(-amount)
            seat.side_bets += (PlacedBet(name=name, amount=amount),)
            if self.is_watched:
                self._tell(SideBetPlaced(seat=seat_number, name=name, amount=amount))

    def _decide_side_bets(self, side_bets: SideBets, up_card: Card) -> None:
        """Settle those that the deal decides, and keep the rest for the end."""
        offered = {bet.name: bet for bet in self.rules.side_bets}
        for number, amounts in side_bets.items():
            for name, amount in amounts.items():
                placed = _OpenBet(
                    number, offered[name], amount, self.seats[number].cards(), up_card
                )
                if referee.needs_the_hole_card(placed.bet):
                    self._open_side_bets.append(placed)
                else:
                    self._settle_side_bet(placed)

    def _settle_side_bet(self, placed: _OpenBet) -> None:
        line = referee.side_bet_line(placed.bet, placed.first_two, placed.up_card, self.dealer)
        net = referee.side_bet_net(placed.bet, placed.amount, line)
        self._pay_side_bet(placed, referee.rounded(self.rules, net), line)

    def _pay_side_bet(self, placed: _OpenBet, net: Chips, line: str | None) -> None:
        seat, name = self.seats[placed.seat], placed.bet.name
        seat.credit(returned := placed.amount + net)
        seat.side_bets = tuple(
            replace(each, net=net, line=line) if each.name == name else each
            for each in seat.side_bets
        )
        if self.is_watched:
            self._tell(
                SideBetSettled(seat=placed.seat, name=name, net=net, line=line, returned=returned)
            )

    def _tell(self, event: Event) -> None:
        self.journal.events.append(event)

    def _deal_card(
        self, hand: Hand, seat_number: int | None, hand_number: int = 0, is_hole: bool = False
    ) -> Card:
        try:
            card = self.shoe.draw(is_hole)
        except IndexError:
            self.shoe.reshuffle_discards()
            if self.is_watched:
                self._tell(Shuffled())
            card = self.shoe.draw(is_hole)
        hand.add(card)
        self.journal.cards.append(card)
        if is_hole:
            self.hole = len(hand.cards) - 1
        elif hand.is_bust and seat_number is not None:
            hand.outcome = Outcome.BUST
        if self.is_watched:
            self._tell(
                CardDealt(seat=seat_number, hand=hand_number, card=None if is_hole else card)
            )
        return card

    def _pay(self, seat_number: int, hand_number: int | None, settlement: Settlement) -> None:
        """Give back what is left of a stake, with any winnings. With no hand, it is insurance."""
        seat = self.seats[seat_number]
        stake = seat.insurance
        if hand_number is not None:
            hand = seat.hands[hand_number]
            stake, hand.outcome = hand.stake, settlement.outcome
            seat.tally(settlement.outcome)
        net = referee.rounded(self.rules, settlement.net)
        seat.credit(returned := simplest(stake + net))
        if self.is_watched:
            self._tell(
                Settled(
                    seat=seat_number,
                    hand=hand_number,
                    outcome=settlement.outcome,
                    net=net,
                    reason=settlement.reason,
                    line=settlement.line,
                    returned=returned,
                )
            )

    def _offer_insurance(self, first_seat: int) -> None:
        for number in range(first_seat, len(self.seats)):
            if actions := self._insurance_choices(self.seats[number]):
                self.phase, self.turn, self.legal_actions = "insurance", (number, 0), actions
                return
        self._peek()

    def _insurance_choices(self, seat: Seat) -> tuple[Action, ...]:
        cost = seat.hands and self._cost(seat, seat.hands[0], Action.INSURE)
        return _INSURE_OR_DECLINE if cost and seat.covers(cost) else ()

    def _peek(self) -> None:
        if referee.peek_ends_round(self.rules, self.dealer):
            self._finish()
        else:
            self._pass_turn(0, 0)

    def _pass_turn(self, seat_number: int, hand_number: int) -> None:
        """Give the turn to the first hand, from this one on, that has a choice to make."""
        while seat_number < len(self.seats):
            seat = self.seats[seat_number]
            while hand_number < len(seat.hands):
                hand = seat.hands[hand_number]
                if len(hand.cards) == 1:
                    self._deal_card(hand, seat_number, hand_number)
                if actions := self._choices(seat, hand):
                    self.phase, self.turn = "play", (seat_number, hand_number)
                    self.legal_actions = actions
                    return
                hand_number += 1
            seat_number, hand_number = seat_number + 1, 0
        self._finish()

    def _choices(self, seat: Seat, hand: Hand) -> tuple[Action, ...]:
        return referee.choices(self.rules, hand, self.shown, len(seat.hands), seat.bet, seat.chips)

    def _cost(self, seat: Seat, hand: Hand, action: Action) -> Chips:
        return referee.cost(self.rules, hand, action, seat.bet, seat.chips)

    def _finish(self) -> None:
        self.phase, self.turn, self.legal_actions = "dealer", None, ()
        if not self.waits_to_finish:
            self.play_dealer()
            self.settle()

    def _show_hole(self) -> None:
        if self.hole is not None:
            card = self.dealer.cards[self.hole]
            self.hole = None
            self.shoe.show_face_down()
            if self.is_watched:
                self._tell(HoleCardShown(card=card))

    def _call_off(self) -> None:
        """With no card left to draw, every hand is a push and every stake returns."""
        self.phase, self.turn, self.legal_actions = "showdown", None, ()
        self._show_hole()
        for number, seat in enumerate(self.seats):
            for index in range(len(seat.hands)):
                self._pay(number, index, Settlement(Outcome.PUSH, 0, Reason.CALLED_OFF))
            if seat.insurance:
                self._pay(number, None, Settlement(None, 0, Reason.CALLED_OFF))
        while self._open_side_bets:
            self._pay_side_bet(self._open_side_bets.pop(0), 0, None)
        self._end()

    def _end(self) -> None:
        self.phase, self.journal.is_finished = "over", True
        if self.is_watched:
            self._tell(RoundEnded())


def _move_stakes(seat: Seat, hand_number: int, action: Action, cost: Chips) -> None:
    """All that one of `_MOVING_STAKES` does before any card is drawn for it."""
    hand = seat.hands[hand_number]
    seat.credit(-cost)
    match action:
        case Action.DOUBLE:
            _add_a_bet(seat, hand, cost)
            hand.is_doubled = True
        case Action.SPLIT:
            moved = Hand(hand.cards[1:], is_split=True)
            _add_a_bet(seat, moved, cost)
            kept = Hand(hand.cards[:1], hand.stake, is_split=True)
            kept.free_stake = hand.free_stake
            seat.hands[hand_number : hand_number + 1] = [kept, moved]
        case Action.SURRENDER:
            hand.outcome = Outcome.SURRENDER
        case _:
            seat.insurance = cost


def _add_a_bet(seat: Seat, hand: Hand, cost: Chips) -> None:
    """One that costs nothing is the house's."""
    if cost:
        hand.stake += cost
    else:
        hand.free_stake += seat.bet
