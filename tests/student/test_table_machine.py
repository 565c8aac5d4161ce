"""Random rules, seats and actions, against what must hold at every table."""

import copy
import json
import math
import pickle
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from blackjack import (
    Action,
    BlackjackError,
    JavaRandom,
    RoundRecord,
    Rules,
    SeatView,
    Table,
    events,
)
from blackjack.core.shoe import deck_of
from blackjack.storage.formats import SAVED_GAME
from tests.helpers import any_rules
from tests.student.tables import PAIRS_AND_ACES, moved_by

BLACKJACKS = [{"A", ten} for ten in "TJQK"]
RETURNS = {"push": 1, "lose": 0, "bust": 0, "surrender": Fraction(1, 2)}


def points(cards):
    return sorted(card.value.points for card in cards)


def is_free_double(rules, cards):
    totals = {"9-11": (9, 10, 11), "10-13": (10, 11, 12, 13)}.get(rules.free_double, ())
    is_in_the_range = 1 not in points(cards) and sum(points(cards)) in totals
    return len(cards) == 2 and (is_in_the_range or rules.free_double == "any")


def rebuilt(rules, told):
    """The dealer's cards, and each seat's hands (cards, stake, free stake) and settlements."""
    dealer, seats, bets = [], {}, {}
    for event in told:
        match event:
            case events.BetPlaced(seat=seat, amount=amount):
                seats[seat], bets[seat] = ([[[], amount, 0]], []), amount
            case events.CardDealt(seat=None, card=card):
                dealer.append(card)
            case events.CardDealt(seat=seat, hand=hand, card=card):
                seats[seat][0][hand][0].append(card)
            case events.HoleCardShown(card=card):
                dealer[dealer.index(None)] = card
            case events.Acted(seat=seat, hand=hand, action="double", cost=cost):
                doubled = seats[seat][0][hand]
                is_free = is_free_double(rules, doubled[0])
                assert is_free or cost == bets[seat] or rules.double_for_less
                doubled[1 + is_free] += bets[seat] if is_free else cost
            case events.Acted(seat=seat, hand=hand, action="split"):
                card = seats[seat][0][hand][0].pop()
                free = bets[seat] * (rules.free_split and card.value.points != 10)
                seats[seat][0].insert(hand + 1, [[card], bets[seat] - free, free])
            case events.Settled(seat=seat) | events.SideBetSettled(seat=seat):
                seats[seat][1].append(event)
    return dealer, seats


class TableMachine(RuleBasedStateMachine):
    @initialize(
        rules=any_rules(decks=(1, 2)),
        chips=st.lists(st.sampled_from([200, 12, 0]), min_size=1, max_size=7),
        generator=st.sampled_from([Random, JavaRandom]),
        seed=st.integers(0, 2**32),
    )
    def sit_down(self, rules, chips, generator, seed):
        self.table = Table(rules, generator(seed), chips)
        self.twin = copy.deepcopy(self.table)
        self.expect_chips(chips)
        self.heard, self.views, self.reseated = [], [], set()
        self.table.subscribe(lambda event: self.heard.append(event))

    def expect_chips(self, chips, bets=()):
        """Each seat's account but for this round's net, and its bet."""
        self.chips_before_round = Counter(dict(enumerate(chips)))
        self.bets = Counter(dict(enumerate(bets)))

    def both(self, method, *arguments, **options):
        for table in (self.table, self.twin):
            getattr(table, method)(*arguments, **options)

    @precondition(lambda self: not self.table.legal_actions)
    @rule(data=st.data(), top=st.none() | st.permutations(PAIRS_AND_ACES))
    def deal(self, data, top):
        rules = self.table.rules
        if self.table.view().seats[0].chips < rules.min_bet:
            self.both("set_chips", 30)
        accounts = [seat.chips for seat in self.table.view().seats]
        first, *others = (int(min(chips, rules.max_bet or 11)) for chips in accounts)
        if top:
            self.both("stack", [card for card in top if card in deck_of(rules)])
        bets = [first, *(data.draw(st.integers(0, most)) for most in others)]
        bets = [bet if bet >= rules.min_bet else 0 for bet in bets]
        side_bets = {
            seat: {each.name: data.draw(st.integers(0, 2)) for each in rules.side_bets}
            for seat, bet in enumerate(bets)
            if bet and accounts[seat] >= bet + 4
        }
        self.expect_chips(accounts, bets)
        self.heard, self.reseated = [], set()
        self.both("deal", *bets, side_bets=side_bets)
        self.views = [self.table.view()]

    @precondition(lambda self: self.table.legal_actions)
    @rule(picks=st.lists(st.integers(0, 59), min_size=1, max_size=6))
    def act(self, picks):
        for pick in picks:
            if actions := self.table.legal_actions:
                self.both("act", actions[-1 - pick % len(actions)], seat=self.table.view().turn[0])
                self.views.append(self.table.view())

    @rule(pick=st.integers(0, 6), chips=st.sampled_from([0, 7, 200]), leaves=st.booleans())
    def change_a_seat(self, pick, chips, leaves):
        view = self.table.view()
        number = pick % len(view.seats)
        seat = view.seats[number]
        if not leaves:
            self.both("set_chips", chips, seat=number)
            self.chips_before_round[number] = chips - seat.net
        elif number not in self.table.vacant_seats and not (view.turn and seat.hands):
            self.both("leave", number)
            self.chips_before_round[number] = self.bets[number] = 0
            self.reseated.add(number)

    @precondition(lambda self: self.table.vacant_seats or len(self.table.view().seats) < 7)
    @rule()
    def join(self):
        number = self.table.join(40)
        assert self.twin.join(40) == number
        assert self.table.view().seats[number] == SeatView(chips=40)
        self.chips_before_round[number] = 40

    @rule(via_json=st.booleans())
    def restore_the_twin(self, via_json):
        table = self.table
        self.twin = (
            Table.from_json(table.to_json()) if via_json else pickle.loads(pickle.dumps(table))
        )

    @rule()
    def exactly_the_listed_actions_are_accepted(self):
        before = self.table.to_json()
        for action in Action:
            if action in self.table.legal_actions:
                copy.deepcopy(self.table).act(action)
            else:
                with pytest.raises(BlackjackError):
                    self.table.act(action)
        with pytest.raises(BlackjackError):
            self.table.deal(*[10**6] * len(self.table.view().seats))
        assert self.table.to_json() == before

    @precondition(lambda self: self.table.legal_actions and not self.table.rules.hole_card_up)
    @rule(pick=st.integers(0, 200))
    def changing_the_hole_card_changes_no_view_and_no_event_until_it_is_shown(self, pick):
        game = json.loads(self.table.to_json())["game"]
        shoe, dealer = game["shoe"]["cards"].split(), game["dealer"].split()
        if not (undealt := range(game["shoe"]["dealt"], len(shoe))) or game["shoe"]["ran_out"]:
            return
        hole, other = game["shoe"]["face_down"][-1], undealt[-1 - pick % len(undealt)]
        shoe[hole], shoe[other] = shoe[other], shoe[hole]
        dealer[game["hole"]] = shoe[hole]
        if self.table.rules.dealer_peeks and {card[0] for card in dealer} in BLACKJACKS:
            return  # The peek would have shown it.
        game["shoe"]["cards"], game["dealer"] = " ".join(shoe), " ".join(dealer)
        game["script"]["cards"] = " ".join(shoe[game["shoe"]["discarded"] : undealt.start])
        changed = Table.from_json(SAVED_GAME.write(game))
        assert changed.view() == self.table.view()
        assert changed.steps() == self.table.steps()
        assert changed.events == self.table.events

    @invariant()
    def the_twin_keeps_step(self):
        assert self.twin.view() == self.table.view()
        assert self.twin.events == self.table.events == tuple(self.heard)
        assert self.twin.vacant_seats == self.table.vacant_seats

    @invariant()
    def a_ledger_of_events_equals_each_account(self):
        for told in (self.heard, self.twin.events):
            moved = moved_by(told)
            for number, seat in enumerate(self.table.view().seats):
                if number not in self.reseated:
                    assert seat.chips == self.chips_before_round[number] + moved[number]

    @precondition(lambda self: self.table.legal_actions)
    @rule()
    def the_cost_is_what_the_seat_or_else_a_richer_one_would_be_charged(self):
        richer = self.table.copy()
        richer.set_chips(1000, seat=richer.view().turn[0])
        for action in Action:
            if action in richer.legal_actions:
                payer = self.table if action in self.table.legal_actions else richer
                (played := payer.copy()).act(action)
                assert self.table.cost(action) == played.events[len(richer.events)].cost
            else:
                with pytest.raises(BlackjackError, match="legal: "):
                    self.table.cost(action)

    @invariant()
    def events_alone_rebuild_each_hand_and_each_net(self):
        view, (dealer, seats) = self.table.view(), rebuilt(self.table.rules, self.heard)
        assert tuple(dealer) == view.dealer.cards
        for number, seat in enumerate(view.seats):
            if number not in self.reseated:
                hands, settled = seats.get(number, ([], []))
                assert hands == [[list(h.cards), h.stake, h.free_stake] for h in seat.hands]
                early = sum(bet.net or 0 for bet in seat.side_bets)
                assert sum(event.net for event in settled) == (early if view.turn else seat.net)
                outcomes = [e.outcome for e in settled if getattr(e, "hand", None) is not None]
                assert view.turn or outcomes == [hand.outcome for hand in seat.hands]

    @precondition(lambda self: self.views and not self.table.legal_actions)
    @rule()
    def the_record_replays_the_round(self):
        record = RoundRecord.from_json(self.twin.record().to_json())
        assert (record.replay(), record.events) == (self.views, self.table.events)
        assert moved_by(record.events) == moved_by(self.heard)

    @precondition(lambda self: self.table.rules.whole_chips)
    @invariant()
    def no_amount_is_a_fraction(self):
        seats = self.table.view().seats
        assert "Fraction" not in repr([seats, self.heard])

    @invariant()
    def cards_are_conserved(self):
        view, shoe = self.table.view(), self.table._round.shoe
        hands = [view.dealer] + [hand for seat in view.seats for hand in seat.hands]
        showing = [card for hand in hands for card in hand.cards if card]
        hidden = [shoe.cards[at] for at in shoe.face_down]
        seen = Counter(card.value for card in shoe.cards[: shoe.dealt])
        seen.subtract(card.value for card in hidden)
        for value, left in view.unseen.items():
            is_left_out = shoe.rules.spanish_decks and value.symbol == "T"
            assert (0 if view.shuffle_due else seen[value]) + left == (
                0 if is_left_out else 4 * shoe.rules.decks
            )
        assert set(Counter(shoe.cards).values()) <= {shoe.rules.decks}
        hole = hidden[-1:] if None in view.dealer.cards else []
        held, dealt = Counter(showing + hole), Counter(shoe.cards[shoe.discarded : shoe.dealt])
        assert held <= dealt if self.reseated else held == dealt

    @invariant()
    def chips_are_conserved(self):
        view = self.table.view()
        paid = math.floor if view.rules.whole_chips else Fraction
        for number, seat in enumerate(view.seats):
            net = -seat.insurance - sum(hand.stake for hand in seat.hands)
            for placed in seat.side_bets:
                [pays] = (bet.pays for bet in view.rules.side_bets if bet.name == placed.name)
                net += paid(placed.amount * pays[placed.line] if placed.line else -placed.amount)
                assert placed.net is not None or view.turn
            if view.turn is None:
                net += sum(paid(self.returned(number, index)) for index in range(len(seat.hands)))
                net += 3 * seat.insurance * (points(self.table._round.dealer.cards[:2]) == [1, 10])
            assert seat.net == net
            assert 0 <= seat.chips == self.chips_before_round[number] + net

    def returned(self, seat, index):
        rules, hand = self.table.rules, self.table.view().seats[seat].hands[index]
        if hand.outcome in ("win", "blackjack"):
            [line] = (
                event.line
                for event in self.table.events
                if isinstance(event, events.Settled) and (event.seat, event.hand) == (seat, index)
            )
            usual = rules.blackjack_payout if hand.outcome == "blackjack" else 1
            return hand.stake + (hand.stake + hand.free_stake) * rules.bonuses.get(line, usual)
        meets_blackjack = rules.blackjack_payout and self.table._round.dealer.is_blackjack
        meets_blackjack = meets_blackjack and not rules.dealer_blackjack_is_21
        if rules.original_bets_only and meets_blackjack and hand.outcome in ("lose", "bust"):
            return hand.stake - self.bets[seat] * (index == 0)
        return hand.stake * RETURNS[hand.outcome]


TestTableMachine = TableMachine.TestCase
TestTableMachine.settings = settings(max_examples=50, stateful_step_count=40)


@given(any_rules(decks=(1,)), st.integers())
@settings(max_examples=60)
def test_every_round_ends_with_one_deck_seven_seats_and_full_penetration(rules, seed):
    rng = Random(seed)
    table = Table(Rules(**rules.as_dict() | {"penetration": 1}), rng, [10**4] * 7)
    for _ in range(20):
        table.deal(*[2] * 7)
        for _ in range(7 + 28 + 52):  # A move answers insurance, ends a hand or uses up a card.
            if actions := table.legal_actions:
                table.act("split" if "split" in actions else rng.choice([actions[0], *actions]))
        view = table.view()
        assert all(hand.outcome for seat in view.seats for hand in seat.hands)
        assert view.turn is None
