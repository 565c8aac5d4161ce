"""A `Table`, or an engine of either course, behind the one interface that the controller plays.

An engine tells nothing, so its adapter looks at the cards after each move and makes the events.
What the engine says goes, even where the referee would rule otherwise.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from blackjack.cards import Card, CardValue, checked_cards
from blackjack.chips import Chips
from blackjack.core import referee
from blackjack.core.seat import SideBets
from blackjack.core.shoe import copies_by_value, shoe_size
from blackjack.core.view import (
    CardCounts,
    HandView,
    SeatView,
    Step,
    TableView,
    dealer_view,
    hand_view,
    with_no_turn,
)
from blackjack.engine import GameStatus
from blackjack.errors import IllegalActionError, InvalidValueError, quoted, whole_number
from blackjack.events import (
    Acted,
    Action,
    BetPlaced,
    CardDealt,
    Event,
    HoleCardShown,
    Outcome,
    RoundEnded,
    Settled,
    Shuffled,
)
from blackjack.game import our_card
from blackjack.hand import Hand
from blackjack.rules import MAX_DECKS, Rules
from blackjack.table import Table
from blackjack.ui.betting import FIRST_BET, has_betting, side_actions
from blackjack.ui.guarded_engine import (
    BrokenEngineError,
    GuardedEngine,
    InProcessEngine,
    is_five_card,
)

_PLAYER, _DEALER = 0, None


@dataclass(frozen=True, kw_only=True)
class Overruled(Settled):
    """The engine's outcome is not the referee's, whose `reason` therefore does not explain it."""


class Adapter(ABC):
    has_betting: bool
    first_bet = FIRST_BET

    @abstractmethod
    def view(self) -> TableView: ...
    @abstractmethod
    def events(self) -> tuple[Event, ...]: ...
    @abstractmethod
    def steps(self) -> list[Step]: ...
    @abstractmethod
    def cards_left(self) -> int: ...
    @abstractmethod
    def deal(self, bets: list[int], side_bets: SideBets) -> None: ...
    @abstractmethod
    def act(self, action: Action) -> None: ...
    @abstractmethod
    def add_chips(self, amount: int, seat: int) -> None: ...

    def vacant_seats(self) -> tuple[int, ...]:
        return ()

    def take_a_fresh_shoe(self) -> None:
        raise IllegalActionError("an engine shuffles for itself, so it has no fresh shoe to offer")

    def to_json(self) -> str:
        raise InvalidValueError("only a game at a Table can be saved")


def adapter_for(game: object, rules: Rules | None) -> Adapter:
    if isinstance(game, Table):
        if rules is not None:
            raise InvalidValueError("a Table has its own rules: give rules only with an engine")
        return _TableAdapter(game)
    engine = game if isinstance(game, GuardedEngine) else _guarded(game)
    adapter = _FiveCardAdapter if engine.is_five_card else _BlackjackAdapter
    rules = Rules.preset(adapter.preset) if rules is None else rules
    if not isinstance(rules, Rules):
        raise InvalidValueError(f"rules must be a Rules, not {quoted(rules)}")
    if side_actions(rules) or rules.side_bets or has_betting(rules) != adapter.has_betting:
        raise InvalidValueError(
            f"this engine cannot play {rules}: it can only hit and stand, "
            f"{'for a bet' if adapter.has_betting else 'for a tally'}. "
            f'Start from Rules.preset("{adapter.preset}")'
        )
    if rules.hole_card_up:
        raise InvalidValueError("an engine cannot play hole_card_up: it deals one card face down")
    return adapter(engine, rules)


def _guarded(game: object) -> GuardedEngine:
    if isinstance(game, type) or not (is_five_card(game) or hasattr(game, "deal")):
        raise InvalidValueError(
            f"a controller plays a Table or an engine, such as Blackjack(rng), not {quoted(game)}"
        )
    return InProcessEngine(game)


class _TableAdapter(Adapter):
    def __init__(self, table: Table) -> None:
        self._table = table
        self.has_betting = has_betting(table.rules)

    def view(self) -> TableView:
        return self._table.view()

    def events(self) -> tuple[Event, ...]:
        return self._table.events

    def steps(self) -> list[Step]:
        return self._table.steps()

    def cards_left(self) -> int:
        return self._table.cards_left

    def deal(self, bets: list[int], side_bets: SideBets) -> None:
        if not self.has_betting:  # A table plays only for a stake, so each hand has a token one.
            for number, seat in enumerate(self.view().seats):
                if seat.chips < bets[number]:
                    self._table.set_chips(bets[number], seat=number)
        self._table.deal(*bets, side_bets=side_bets or None)

    def act(self, action: Action) -> None:
        self._table.act(action)

    def add_chips(self, amount: int, seat: int) -> None:
        self._table.set_chips(self.view().seats[seat].chips + amount, seat=seat)

    def vacant_seats(self) -> tuple[int, ...]:
        return self._table.vacant_seats

    def take_a_fresh_shoe(self) -> None:
        self._table.stack([])

    def to_json(self) -> str:
        return self._table.to_json()


class _EngineAdapter(Adapter):
    """A one-seat table, as it was last read from an engine. Only a move calls the engine."""

    preset: str
    """The rules that its course sets."""
    _player_getter: str
    _dealer_getter: str

    def __init__(self, engine: GuardedEngine, rules: Rules) -> None:
        self._engine = engine
        self._rules = rules
        self._steps: list[Step] = []
        self._cards: dict[int | None, list[Card]] = {_PLAYER: [], _DEALER: []}
        self._discards: list[Card] = []
        self._stake = 0
        self._outcome: Outcome | None = None
        self._seat = self._read_seat()
        self._look()

    @abstractmethod
    def _read_seat(self) -> SeatView:
        """Without its hand."""

    @abstractmethod
    def _read_total(self) -> tuple[int, bool]:
        """The player's, and whether it is soft."""

    def view(self) -> TableView:
        return self._view

    def events(self) -> tuple[Event, ...]:
        return tuple(event for event, _ in self._steps)

    def steps(self) -> list[Step]:
        return [*self._steps[:-1], *((event, self._view) for event, _ in self._steps[-1:])]

    def cards_left(self) -> int:
        return max(0, shoe_size(self._rules) - len(self._dealt()))

    def _look(self) -> None:
        self._seat = self._read_seat()
        total, is_soft = self._read_total() if self._stake else (0, False)
        hand = replace(self._counted_hand(), total=total, is_soft=is_soft, outcome=self._outcome)
        self._view = self._view_with(hand, is_over=self._outcome is not None)

    def _view_with(self, hand: HandView, is_over: bool) -> TableView:
        in_round = bool(self._stake) and not is_over
        shuffle_due = not in_round and self._is_shoe_finished()
        seen = Counter(card.value for card in self._dealt() if card.face_up and not shuffle_due)
        copies = copies_by_value(self._rules)
        return TableView(
            dealer=dealer_view([card if card.face_up else None for card in self._cards[_DEALER]]),
            seats=(replace(self._seat, hands=(hand,) if self._stake else ()),),
            turn=(0, 0) if in_round else None,
            hand=hand if in_round else None,
            legal_actions=(Action.HIT, Action.STAND) if in_round else (),
            rules=self._rules,
            unseen=CardCounts(max(0, copies[value.index] - seen[value]) for value in CardValue),
            shuffle_due=shuffle_due,
        )

    def _counted_hand(self) -> HandView:
        """By our own count, for a hand that the engine no longer holds, or never did."""
        hand = Hand(self._cards[_PLAYER], self._stake)
        return replace(
            hand_view(hand), outcome=self._outcome or (Outcome.BUST if hand.is_bust else None)
        )

    def _is_shoe_finished(self) -> bool:
        dealt = len(self._dealt())
        return not dealt or dealt >= referee.cut_card(self._rules, playing_seats=1)

    def _dealt(self) -> list[Card]:
        return [*self._discards, *self._cards[_PLAYER], *self._cards[_DEALER]]

    def _read_cards(self) -> dict[int | None, list[Card]]:
        return {
            _PLAYER: self._engine.ask(self._player_getter, "a list of cards", _cards),
            _DEALER: self._engine.ask(self._dealer_getter, "a list of cards", _cards),
        }

    def _tell(self, event: Event) -> None:
        view = self._view_with(self._counted_hand(), is_over=False)
        self._steps.append((event, replace(with_no_turn(view), shuffle_due=False)))

    def _tell_the_deal(self, stake: int) -> None:
        cards, dealt = self._read_cards(), self._dealt()
        # An engine that shuffles before it should gives itself away once a card comes again.
        is_shuffled = self._is_shoe_finished() or any(
            card in dealt for card in cards[_PLAYER] + cards[_DEALER]
        )
        self._steps, self._discards = [], [] if is_shuffled else dealt
        self._cards, self._stake, self._outcome = {_PLAYER: [], _DEALER: []}, 0, None
        self._seat = replace(self._seat, net=0)
        if is_shuffled:
            self._tell(Shuffled())
        self._stake = stake
        self._seat = replace(self._seat, chips=max(0, self._seat.chips - stake), net=-stake)
        self._tell(BetPlaced(seat=0, amount=stake))
        order = referee.dealing_order(self._rules.deal_order, 1)
        self._tell_new_cards(cards, [_PLAYER if taker >= 0 else _DEALER for taker in order])

    def _tell_new_cards(
        self, now: dict[int | None, list[Card]], first: Iterable[int | None] = ()
    ) -> None:
        for at, (was, card) in enumerate(zip(self._cards[_DEALER], now[_DEALER], strict=False)):
            if card.face_up and not was.face_up:
                self._cards[_DEALER][at] = card
                self._tell(HoleCardShown(card=card))
        new = {seat: cards[len(self._cards[seat]) :] for seat, cards in now.items()}
        for seat in [*first, *(seat for seat, cards in new.items() for _ in cards)]:
            if new[seat]:
                self._cards[seat].append(card := new[seat].pop(0))
                shown = card if card.face_up or seat is not _DEALER else None
                self._tell(CardDealt(seat=seat, hand=0, card=shown))
        self._cards = now

    def _tell_the_end(self, outcome: Outcome) -> None:
        if outcome is Outcome.LOSE and self._read_total()[0] > 21:
            outcome = Outcome.BUST
        self._outcome, self._seat = outcome, self._read_seat()
        hand, dealer = Hand(self._cards[_PLAYER], self._stake), Hand(self._cards[_DEALER])
        ruling, net = referee.settle(self._rules, hand, dealer, self._stake), self._seat.net
        kind = Settled if ruling.outcome is outcome else Overruled
        reason, returned = ruling.reason, self._stake + net
        self._tell(kind(seat=0, hand=0, outcome=outcome, net=net, reason=reason, returned=returned))
        self._tell(RoundEnded())


class _BlackjackAdapter(_EngineAdapter):
    has_betting, preset = True, "umd"
    _player_getter, _dealer_getter = "get_player_cards", "get_dealer_cards"

    def __init__(self, engine: GuardedEngine, rules: Rules) -> None:
        decks = rules.decks
        # An engine that is half written can be played without these two.
        with suppress(BrokenEngineError):
            decks = engine.ask("get_number_of_decks", "a number of decks", _decks)
        with suppress(BrokenEngineError):
            self.first_bet = engine.ask("get_bet_amount", "a bet", _bet)
        self._tally: Counter[Outcome] = Counter()
        self._account_before_round: int | None = None
        super().__init__(engine, replace(rules, decks=decks))
        if self._is_in_a_round():
            self._account_before_round = self._account() + self.first_bet
            self._follow_the_deal(self.first_bet)

    def deal(self, bets: list[int], side_bets: SideBets) -> None:
        self._account_before_round = self._account()
        self._engine.call("set_bet_amount", bets[0])
        self._engine.call("deal")
        self._follow_the_deal(bets[0])

    def act(self, action: Action) -> None:
        self._engine.call("player_hit" if action is Action.HIT else "player_stand")
        self._tell(Acted(seat=0, hand=0, action=action))
        self._tell_new_cards(self._read_cards())
        self._tell_any_end()

    def add_chips(self, amount: int, seat: int) -> None:
        self._engine.call("set_account_amount", self._account() + amount)
        if self._account_before_round is not None:
            self._account_before_round += amount
        self._look()

    def _is_in_a_round(self) -> bool:
        with suppress(BrokenEngineError):  # The course does not say what holds before a deal.
            return bool(self._read_cards()[_PLAYER]) and self._read_outcome() is None
        return False

    def _follow_the_deal(self, stake: int) -> None:
        self._tell_the_deal(stake)
        self._tell_any_end()

    def _tell_any_end(self) -> None:
        if outcome := self._read_outcome():
            self._tally[outcome] += 1
            self._tell_the_end(outcome)
        self._look()

    def _read_outcome(self) -> Outcome | None:
        return self._engine.ask("get_game_status", "the status of a dealt round", _outcome)

    def _account(self) -> int:
        return self._engine.ask("get_account_amount", "a whole number from 0", _count)

    def _read_seat(self) -> SeatView:
        chips, before = self._account(), self._account_before_round
        wins, losses, ties = (self._tally[end] for end in (Outcome.WIN, Outcome.LOSE, Outcome.PUSH))
        net = 0 if before is None else chips - before
        return SeatView(chips=chips, net=net, wins=wins, losses=losses, ties=ties)

    def _read_total(self) -> tuple[int, bool]:
        totals = self._engine.ask("get_player_cards_total", "a list of totals or None", _totals)
        return max(totals, default=Hand(self._cards[_PLAYER]).total), len(totals) > 1


class _FiveCardAdapter(_EngineAdapter):
    """Its hands are played for a token stake, as they are at a `Table`."""

    has_betting, preset = False, "unc"
    _player_getter, _dealer_getter = "get_player_hand", "get_dealer_hand"

    def __init__(self, engine: GuardedEngine, rules: Rules) -> None:
        self._net: Chips = 0
        super().__init__(engine, rules)
        if self._is_in_a_round():
            self._follow_the_deal(self.first_bet)

    def deal(self, bets: list[int], side_bets: SideBets) -> None:
        self._engine.call("setup_new_hand")
        self._follow_the_deal(bets[0])

    def act(self, action: Action) -> None:
        self._tell(Acted(seat=0, hand=0, action=action))
        if action is Action.HIT:
            self._engine.call("add_player_card")
            self._tell_new_cards(self._read_cards())
        if action is Action.STAND or not self._can_hit():
            self._finish()
        self._look()

    def add_chips(self, amount: int, seat: int) -> None:
        """There is no account to add them to."""

    def _is_in_a_round(self) -> bool:
        with suppress(BrokenEngineError):  # The course does not say what holds before a deal.
            return bool(self._read_cards()[_PLAYER]) and self._can_hit()
        return False

    def _follow_the_deal(self, stake: int) -> None:
        self._tell_the_deal(stake)
        self._net = -stake
        if not self._can_hit():
            self._finish()
        self._look()

    def _can_hit(self) -> bool:
        return self._engine.ask("player_can_hit", "True or False", _truth)

    def _finish(self) -> None:
        self._engine.call("add_dealer_cards")
        winners = [self._engine.constant(name) for name in ("DEALER", "TIE", "PLAYER")]
        place = self._engine.ask("decide_winner", "DEALER, PLAYER or TIE", winners.index)
        self._tell_new_cards(self._read_cards())
        self._net = (place - 1) * self._stake
        self._tell_the_end((Outcome.LOSE, Outcome.PUSH, Outcome.WIN)[place])

    def _read_seat(self) -> SeatView:
        wins, losses, ties = (
            self._engine.ask(getter, "a whole number from 0", _count)
            for getter in ("get_wins", "get_losses", "get_ties")
        )
        return SeatView(chips=0, net=self._net, wins=wins, losses=losses, ties=ties)

    def _read_total(self) -> tuple[int, bool]:
        total = self._engine.ask(
            "calc_points", "a whole number from 0", _count, of="get_player_hand"
        )
        return total, total > Hand(self._cards[_PLAYER]).hard_total


_OUTCOMES = {
    GameStatus.GAME_IN_PROGRESS: None,
    GameStatus.PLAYER_WON: Outcome.WIN,
    GameStatus.DRAW: Outcome.PUSH,
    GameStatus.DEALER_WON: Outcome.LOSE,
}


def _outcome(status: Any) -> Outcome | None:
    if status not in _OUTCOMES:
        raise ValueError
    return _OUTCOMES[status]


def _cards(answer: Iterable[object]) -> list[Card]:
    return checked_cards(answer if isinstance(answer, str) else map(our_card, answer))


def _count(answer: object) -> int:
    return whole_number("a count", answer, 0)


def _bet(answer: object) -> int:
    return whole_number("a bet", answer, 1)


def _decks(answer: object) -> int:
    return whole_number("decks", answer, 1, MAX_DECKS)


def _totals(answer: Iterable[object] | None) -> list[int]:
    return [] if answer is None else list(map(_count, answer))


def _truth(answer: object) -> bool:
    if answer not in (True, False):
        raise ValueError
    return bool(answer)
