"""A five-card game written from the contract alone. Unlike ours, it shuffles when it starts."""

from functools import cache

from blackjack import Card, CardSuit, CardValue

Card = cache(Card)  # The tests load millions of them.


class SmallGame:
    DEALER, PLAYER, TIE = "dealer", "player", "tie"

    def __init__(self, rng):
        self.rng = rng
        self.init_game()

    def init_game(self):
        self.new_deck()
        self.tally = {self.DEALER: 0, self.PLAYER: 0, self.TIE: 0}
        self.player, self.dealer = [], []
        self.is_over, self.winner = True, None

    def new_deck(self):
        self.deck = [Card(value, suit) for suit in CardSuit for value in CardValue]
        self.rng.shuffle(self.deck)

    def setup_new_hand(self):
        if len(self.deck) < 10:
            self.new_deck()
        up, hole, first, second = (self.deck.pop(0) for _ in range(4))
        self.dealer, self.player = [up, hole.turned(False)], [first, second]
        self.is_over, self.winner = False, None

    def get_player_hand(self):
        return tuple(self.player)

    def get_dealer_hand(self):
        return list(self.dealer)

    def calc_points(self, hand):
        low = sum(card.value.points for card in hand)
        has_ace = any(card.value is CardValue.ACE for card in hand)
        return low + 10 if has_ace and low <= 11 else low

    def player_can_hit(self):
        return not self.is_over and self.calc_points(self.player) < 21 and len(self.player) < 5

    def add_player_card(self):
        if not self.player_can_hit():
            raise RuntimeError("no more cards")
        self.player.append(self.deck.pop(0))

    def add_dealer_cards(self):
        if not self.dealer:
            raise RuntimeError("no hand yet")
        self.is_over = True
        self.dealer[1] = self.dealer[1].turned(True)
        if self.calc_points(self.player) > 21:
            return
        while self.calc_points(self.dealer) < 17 and len(self.dealer) < 5:
            self.dealer.append(self.deck.pop(0))

    def decide_winner(self):
        self.add_dealer_cards()
        if self.winner is None:
            mine, theirs = self.calc_points(self.player), self.calc_points(self.dealer)
            if mine > 21 or mine < theirs <= 21:
                self.winner = self.DEALER
            else:
                self.winner = self.TIE if mine == theirs else self.PLAYER
            self.tally[self.winner] += 1
        return self.winner

    def get_wins(self):
        return self.tally[self.PLAYER]

    def get_losses(self):
        return self.tally[self.DEALER]

    def get_ties(self):
        return self.tally[self.TIE]
