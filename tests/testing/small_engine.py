"""An engine written from the contract alone. It shares only the card types with the library."""

from functools import cache

from blackjack import Card, CardSuit, CardValue

Card = cache(Card)  # The tests load millions of them.


def totals(cards):
    points = [card.value.points for card in cards]
    low, has_ace = sum(points), 1 in points
    counts = [low, low + 10] if has_ace else [low]
    return [count for count in counts if count <= 21] or None


def best(cards):
    return max(totals(cards) or [22])


def evaluation(cards):
    if best(cards) == 21:
        return 4 if len(cards) == 2 else 5
    return 2 if best(cards) < 21 else 3


def whole(number, least):
    if type(number) is not int or number < least:
        raise ValueError(number)
    return number


class SmallEngine:
    NOT_STARTED, DRAW, DEALER_WON, PLAYER_WON, GAME_IN_PROGRESS = 0, 1, 6, 7, 8
    LESS_THAN_21, BUST, BLACKJACK, HAS_21 = 2, 3, 4, 5
    INITIAL_ACCOUNT, INITIAL_BET, WIN_PAYOUT, DRAW_PAYOUT = 200, 5, 2, 1

    def __init__(self, rng, decks):
        self.rng, self.decks = rng, whole(decks, 1)
        self.deck, self.player, self.dealer = [], [], []
        self.account, self.bet, self.stake = 200, 5, 0
        self.status = self.NOT_STARTED

    def get_number_of_decks(self):
        return self.decks

    def create_and_shuffle_game_deck(self):
        self.insist(self.status != self.GAME_IN_PROGRESS)
        self.new_deck()

    def new_deck(self):
        self.deck = [Card(value, suit) for suit in CardSuit for value in CardValue] * self.decks
        self.rng.shuffle(self.deck)

    def get_game_deck(self):
        return list(self.deck)

    def deal(self):
        self.insist(self.bet <= self.account)
        self.new_deck()
        first, hole, second, up = (self.deck.pop(0) for _ in range(4))
        self.player, self.dealer = [first, second], [hole.turned(False), up]
        self.stake = self.bet
        self.account -= self.stake
        self.status = self.GAME_IN_PROGRESS

    def get_player_cards(self):
        return list(self.player)

    def get_player_cards_total(self):
        return totals(self.player)

    def get_player_cards_evaluation(self):
        return evaluation(self.player)

    def get_dealer_cards(self):
        return list(self.dealer)

    def get_dealer_cards_total(self):
        return totals(self.dealer)

    def get_dealer_cards_evaluation(self):
        return evaluation(self.dealer)

    def player_hit(self):
        self.insist(self.status == self.GAME_IN_PROGRESS, "hit")
        self.player.append(self.deck.pop(0))
        if best(self.player) > 21:
            self.finish(self.DEALER_WON)

    def player_stand(self):
        self.insist(self.status == self.GAME_IN_PROGRESS, "stand")
        self.dealer[0] = self.dealer[0].turned(True)
        while best(self.dealer) < 16:
            self.dealer.append(self.deck.pop(0))
        mine, theirs = best(self.player), best(self.dealer)
        if theirs > 21 or mine > theirs:
            self.finish(self.PLAYER_WON, 2 * self.stake)
        elif mine == theirs:
            self.finish(self.DRAW, self.stake)
        else:
            self.finish(self.DEALER_WON, 0)

    def finish(self, status, returned=0):
        self.status = status
        self.account += returned

    def set_bet_amount(self, amount):
        self.bet = whole(amount, 1)

    def get_bet_amount(self):
        return self.bet

    def set_account_amount(self, amount):
        self.account = whole(amount, 0)

    def get_account_amount(self):
        return self.account

    def get_game_status(self):
        return self.status

    def insist(self, condition, what="that"):
        if not condition:
            raise RuntimeError(f"cannot do {what} now")
