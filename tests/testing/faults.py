"""Broken engines. Each is the small engine with one edit: (the check to blame, old text, new)."""

import inspect

import pytest

from tests.testing import small_engine, small_game

WIN = "self.finish(self.PLAYER_WON, 2 * self.stake)"
WINS_IF = "if theirs > 21 or mine > theirs:"
DRAWS_IF = "while best(self.dealer) < 16:"
COUNTS = "[low, low + 10] if has_ace else [low]"
BUSTS_IF = "if best(self.player) > 21:"
SHUFFLE = "self.rng.shuffle(self.deck)"
PAY = "self.account += returned"
BEGIN = "self.status = self.GAME_IN_PROGRESS"
CREATE = "self.status = self.NOT_STARTED"
ACES = "sum(card.value is CardValue.ACE for card in cards)"
COUNT_ROUNDS = "self.rounds = getattr(self, 'rounds', 0) + 1"

SEEN_IN_REAL_SOLUTIONS = {
    "no payout when the dealer busts": ("win-pays", WIN, WIN[:-1] + " * (theirs <= 21))"),
    "every ace counts 11": ("totals", COUNTS, f"[low + 10 * {ACES}]"),
    "HAS_21 is never returned": ("has-21", "else 5", "else 2"),
    "a soft three-card 21 is a blackjack": (
        "has-21",
        "if len(cards) == 2",
        "if len(totals(cards)) == 2",
    ),
    "the number of decks is ignored": ("shuffle-once", "CardValue] * self.decks", "CardValue]"),
    "the stake is not taken": ("deal-takes-stake", "self.account -= self.stake", "pass"),
    "a bust is an empty list": ("bust-total", "<= 21] or None", "<= 21]"),
    "a getter pays each time": (
        "getters-change-nothing",
        "return self.status",
        "self.account += 2 * self.stake * (self.status == 7); return self.status",
    ),
}

OUR_OWN = {
    "the dealer hits 16": ("dealer-draws", DRAWS_IF, "while best(self.dealer) < 17:"),
    "the dealer hits soft 16": (
        "dealer-soft-16",
        DRAWS_IF,
        DRAWS_IF[:-1] + " or totals(self.dealer) == [6, 16]:",
    ),
    "the dealer stops when ahead": (
        "dealer-draws",
        DRAWS_IF,
        DRAWS_IF[:-1] + " and best(self.dealer) <= best(self.player):",
    ),
    "the dealer stops at nine cards": (
        "dealer-draws",
        DRAWS_IF,
        DRAWS_IF[:-1] + " and len(self.dealer) < 9:",
    ),
    "the dealer draws from the bottom": (
        "dealer-draws",
        "self.dealer.append(self.deck.pop(0))",
        "self.dealer += [self.deck.pop()]",
    ),
    "the hole card stays down": (
        "stand-turns-hole",
        "self.dealer[0].turned(True)",
        "self.dealer[0]",
    ),
    "the hole card is dealt up": ("deal-order", "hole.turned(False)", "hole"),
    "a bust turns the hole card": (
        "hit-bust",
        BUSTS_IF,
        BUSTS_IF + "\n            self.dealer[0] = self.dealer[0].turned(True)",
    ),
    "the player gets the top two": ("deal-order", "first, hole, second,", "first, second, hole,"),
    "21 ends the round": ("hit-continues", BUSTS_IF, "if best(self.player) >= 21:"),
    "a blackjack wins at the deal": ("deal-status", BEGIN, BEGIN + " - (best(self.player) == 21)"),
    "a blackjack pays 3:2": (
        "win-pays",
        WIN,
        WIN[:-1] + " + self.stake // 2 * (evaluation(self.player) == 4))",
    ),
    "a blackjack beats 21": (
        "winner",
        WINS_IF,
        (WINS_IF[:-1] + " or (evaluation(self.player), evaluation(self.dealer)) == (4, 5):"),
    ),
    "seven cards win": ("winner", WINS_IF, WINS_IF[:-1] + " or len(self.player) >= 7:"),
    "the dealer wins a tie at 16": ("winner", "elif mine == theirs:", "elif mine == theirs > 16:"),
    "three sevens pay extra": (
        "win-pays",
        WIN,
        (WIN[:-1] + " + ([card.value.value for card in self.player] == [7, 7, 7]))"),
    ),
    "a loss is charged twice": ("loss-pays", "DEALER_WON, 0)", "DEALER_WON, -self.stake)"),
    "a draw returns the first bet": ("draw-pays", "self.DRAW, self.stake", "self.DRAW, 5"),
    "winnings are capped": ("win-pays", "2 * self.stake", "min(2 * self.stake, 10_000)"),
    "the account turns into a float": ("win-pays", "2 * self.stake", "2.0 * self.stake"),
    "the bet resets after a round": ("bet", PAY, PAY + "; self.bet = 5"),
    "an empty account refills": ("loss-pays", PAY, PAY + "; self.account = self.account or 200"),
    "the last chips cannot be bet": (
        "deal-order",
        "self.bet <= self.account",
        "self.bet < self.account",
    ),
    "an abandoned stake comes back": (
        "deal-during-round",
        "self.stake = self.bet",
        "self.account += self.stake * (self.status == 8); self.stake = self.bet",
    ),
    "totals descend": ("totals", "[low, low + 10] if", "[low + 10, low] if"),
    "five aces are never soft": ("totals", "if has_ace else", f"if 0 < {ACES} < 5 else"),
    "a late ace is never soft": (
        "totals",
        "1 in points",
        "1 in points[:4]",
    ),
    "the hole card does not count": (
        "totals",
        "return totals(self.dealer)",
        "return totals([c for c in self.dealer if c.face_up])",
    ),
    "totals are a tuple": (
        "totals",
        "return totals(self.player)",
        "return (t := totals(self.player)) and tuple(t)",
    ),
    "ace and ten is no blackjack": (
        "blackjack",
        "if len(cards) == 2",
        ("if len(cards) == 2 and all(card.value is not CardValue.TEN for card in cards)"),
    ),
    "the deck is loaded value by value": (
        "fresh-deck",
        "for suit in CardSuit for value in CardValue",
        "for value in CardValue for suit in CardSuit",
    ),
    "the deck is shuffled twice": ("shuffle-once", SHUFFLE, f"{SHUFFLE}; {SHUFFLE}"),
    "the global generator shuffles": (
        "shuffle-once",
        SHUFFLE,
        "import random; random.shuffle(self.deck)",
    ),
    "the constructor shuffles": ("constructor", CREATE, CREATE + "; self.new_deck()"),
    "the deck lasts between rounds": (
        "deal-shuffles",
        "self.new_deck()\n        first",
        "self.deck or self.new_deck()\n        first",
    ),
    "the deck itself is handed out": ("fresh-lists", "list(self.deck)", "self.deck"),
    "the dealer's list is handed out": ("fresh-lists", "list(self.dealer)", "self.dealer"),
    "engines share a hand": (
        "separate-engines",
        "self.player, self.dealer = [first, second], [hole.turned(False), up]",
        "vars(self).pop('player', 0)\n"
        "        SmallEngine.player, self.dealer = [first, second], [hole.turned(False), up]",
    ),
    "the hundredth round pays a bonus": (
        "many-rounds",
        PAY,
        f"{COUNT_ROUNDS}; {PAY} + (self.rounds == 100)",
    ),
    "ten wins in a row pay a bonus": (
        "many-rounds",
        PAY,
        (f"self.run = (getattr(self, 'run', 0) + 1) * (status == 7); {PAY} + (self.run == 10)"),
    ),
    "a win is paid only once the status is read": (
        "win-pays",
        PAY,
        "self.get_game_status = lambda: (\n"
        "            vars(self).pop('get_game_status'),\n"
        "            setattr(self, 'account', self.account + returned),\n"
        "        ) and self.status",
    ),
    "engines share an account": (
        "separate-engines",
        "    def get_number_of_decks",
        "    account = property(lambda e: e.pot, lambda e, n: setattr(type(e), 'pot', n))\n"
        "    def get_number_of_decks",
    ),
    "engines share a generator": (
        "separate-engines",
        "self.rng, self.decks",
        "SmallEngine.rng, self.decks",
    ),
    "the hole card's twin is hidden too": (
        "deal-order",
        "[hole.turned(False), up]",
        "[hole.turned(False), up.turned(up != hole)]",
    ),
    "the bet shrinks to the account": (
        "bet",
        PAY,
        PAY + "; self.bet = min(self.bet, self.account) or self.bet",
    ),
    "a getter reuses one list": (
        "fresh-lists",
        "return list(self.player)",
        "out = vars(self).setdefault('out', []); out[:] = self.player; return out",
    ),
    "the dealer counts aces low": (
        "dealer-draws",
        DRAWS_IF,
        "while min(totals(self.dealer) or [22]) < 16:",
    ),
    "a card is burnt for the dealer": (
        "undealt-cards",
        DRAWS_IF,
        f"self.deck.pop(0)\n        {DRAWS_IF}",
    ),
    "every hit costs a bet": ("account", BUSTS_IF, f"self.account -= self.bet\n        {BUSTS_IF}"),
    "the bottom of the deck is not mixed": (
        "fresh-deck",
        SHUFFLE,
        "loaded = list(self.deck[:52]); " + SHUFFLE + "\n"
        "        if self.decks == 1: self.deck[30:] = sorted(self.deck[30:], key=loaded.index)",
    ),
    "a constant is wrong": ("constants", "= 2, 3, 4, 5", "= 2, 3, 5, 4"),
    "a method is misspelt": ("methods", "def player_hit", "def playerHit"),
    "the constructor takes no decks": ("constructor", "(self, rng, decks)", "(self, rng)"),
    "a getter raises": ("starting-chips", "return self.bet", "return self.wager"),
    "a getter exits": ("number-of-decks", "return self.decks", "raise SystemExit"),
    "cards are strings": ("deal-order", "list(self.player)", "list(map(str, self.player))"),
    "the status is an object": ("deal-status", "return self.status", "return object()"),
}

ONLY_WHEN_STRICT = {
    "a win pays on the new bet": ("bet-in-mid-round", "2 * self.stake", "2 * self.bet"),
    "the status starts as a draw": ("before-first-deal", CREATE, "self.status = self.DRAW"),
    "no decks is accepted": ("refuses-bad-decks", "whole(decks, 1)", "decks"),
    "a bet of 0 is accepted": ("refuses-bad-bet", "whole(amount, 1)", "whole(amount, 0)"),
    "a debt is accepted": ("refuses-bad-account", "whole(amount, 0)", "whole(amount, -1)"),
    "a deal on credit": ("refuses-short-deal", "self.bet <= self.account", "True"),
    "a second stand pays again": (
        "refuses-outside-round",
        'self.status == self.GAME_IN_PROGRESS, "stand"',
        "self.dealer",
    ),
    "a hit before the deal crashes": (
        "refuses-outside-round",
        '== self.GAME_IN_PROGRESS, "hit"',
        "in (0, 8)",
    ),
    "a stand after a bust crashes": (
        "refuses-outside-round",
        'self.insist(self.status == self.GAME_IN_PROGRESS, "stand")',
        "totals(self.player)[0]; self.insist(self.status == 8)",
    ),
    "a shuffle in mid-round": (
        "refuses-shuffle-in-round",
        "self.status != self.GAME_IN_PROGRESS",
        "True",
    ),
    "a refused deal shuffles": (
        "refusal-changes-nothing",
        "self.insist(self.bet <= self.account)\n        self.new_deck()",
        "self.new_deck()\n        self.insist(self.bet <= self.account)",
    ),
}


IN_THE_FIVE_CARD_GAME = {
    "the player is dealt first": (
        "deal-order",
        "up, hole, first, second",
        "first, second, up, hole",
    ),
    "the hole card is dealt up": ("deal-order", "hole.turned(False)", "hole"),
    "every hand has a new deck": ("one-deck", "if len(self.deck) < 10:", "if True:"),
    "ten cards are too few": ("one-deck", "< 10:", "<= 10:"),
    "nine cards are enough": ("reshuffle", "< 10:", "< 9:"),
    "an ace is always 1": ("points", "low + 10 if", "low if"),
    "a bust is always 22": ("bust-points", "11 else low", "11 else min(low, 22)"),
    "a hit at 21": ("can-hit", "(self.player) < 21", "(self.player) <= 21"),
    "a sixth card": ("can-hit", "len(self.player) < 5", "True"),
    "a hit from the bottom": (
        "hit-card",
        "player.append(self.deck.pop(0))",
        "player.append(self.deck.pop())",
    ),
    "the hole card stays down": ("dealer-turns-hole", ".turned(True)", ""),
    "the dealer stands on 16": ("dealer-draws", "< 17 and", "< 16 and"),
    "the dealer hits soft 17": (
        "dealer-soft-17",
        "(self.dealer) < 17 and",
        "(self.dealer) < 17 + (sum(c.value.points for c in self.dealer) == 7) and",
    ),
    "the dealer takes a sixth card": ("dealer-five-cards", "len(self.dealer) < 5", "True"),
    "the dealer draws after a bust": (
        "dealer-after-bust",
        "(self.player) > 21:",
        "(self.player) > 99:",
    ),
    "deciding skips the dealer": (
        "decide-finishes",
        "self.add_dealer_cards()",
        "self.dealer[0]",
    ),
    "the dealer wins a tie": ("winner", "mine < theirs <= 21", "mine <= theirs <= 21"),
    "five cards win": (
        "winner",
        "mine < theirs <= 21",
        "mine < theirs <= 21 and len(self.player) < 5",
    ),
    "ties are not counted": ("tally", "] += 1", "] += self.winner != self.TIE"),
    "a hand counts each time": ("tally-once", "if self.winner is None:", "if True:"),
    "a dropped hand is lost": (
        "dropped-hand",
        "if len(self.deck) < 10:",
        "self.tally[self.DEALER] += bool(self.player) and not self.winner\n"
        "        if len(self.deck) < 10:",
    ),
    "the tally outlasts init_game": (
        "init-game",
        "self.tally = {",
        "self.tally = getattr(self, 'tally', None) or {",
    ),
    "the game waits for init_game": ("constructor", "        self.init_game()\n", ""),
    "the dealer's list is handed out": ("fresh-lists", "list(self.dealer)", "self.dealer"),
    "games share a deck": ("separate-engines", "self.deck = [", "SmallGame.deck = ["),
    "two constants are equal": ("constants", '"player", "tie"', '"player", "player"'),
}


def edited(source, *edits):
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def edited_source(*edits):
    return edited(inspect.getsource(small_engine), *edits)


def edited_game_source(*edits):
    return edited(inspect.getsource(small_game), *edits)


def edited_engine(*edits):
    return _run(edited_source(*edits))["SmallEngine"]


def edited_game(*edits):
    return _run(edited_game_source(*edits))["SmallGame"]


def assert_fails(code, **names):
    """The engine should be a class made afresh, as it would be in a new process."""
    with pytest.raises((Exception, pytest.fail.Exception)) as failure:
        exec(code, names)
    assert failure.type not in (NameError, SyntaxError, ImportError), code


def _run(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace
