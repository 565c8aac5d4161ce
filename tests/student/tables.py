"""Tables in rare states, and ways to damage what they store."""

import json
from collections import Counter
from dataclasses import dataclass
from random import Random

from hypothesis import strategies as st

from blackjack import Rules, Table, events, parse_cards
from blackjack.storage.formats import SAVED_GAME
from blackjack.storage.migrations import read_saved_game

PAIRS_AND_ACES = parse_cards("AS AD AH AC 8S 8D 8H 8C TS JD QH KC 2S 2D 2H 2C")
JUNK = st.sampled_from([None, -1, 0, 1, 10**30, 1.5, "", "AS", "5", [], [0], {}, True])


def called_off(seats_that_hit, side_bets=()):
    """A round that uses every card. With 7 a player wants the next, and with 4 the dealer."""
    rules = Rules(
        decks=1, hit_split_aces=True, resplit_aces=True, dealer_stands_on=21, side_bets=side_bets
    )
    top = "TS 9S 9D 8S 8D 7S 7D AS TD 9H 9C 8H 8C 7H 7C 2S TH TC JS JD JH JC QS QD QH QC KS KD"
    table = Table(rules, Random(0), [100 + len(side_bets)] * 7)
    table.stack(parse_cards(top))
    table.deal(*[10] * 7, side_bets=dict.fromkeys(range(7), dict.fromkeys(side_bets, 1)))
    while actions := table.legal_actions:
        wish = "hit" if table.view().turn[0] < seats_that_hit else "stand"
        table.act(next(action for action in ("insure", "split", wish) if action in actions))
    return table


def with_junk(content, data, junk):
    """The same content, with junk in one place at any depth."""
    parent = content
    while True:
        keys = list(parent if isinstance(parent, dict) else range(len(parent)))
        child = parent[key := data.draw(st.sampled_from(keys))]
        if not (isinstance(child, dict | list) and child and data.draw(st.integers(0, 5))):
            parent[key] = junk
            return content
        parent = child


def as_version_1(table):
    """The save that version 1 would have made of this table."""
    game = read_saved_game(table.to_json())
    del game["script"], game["retraced"]
    for seat in game["seats"]:
        del seat["is_vacant"], seat["bet"]
    return json.dumps(json.loads(SAVED_GAME.write(game)) | {"version": 1})


@dataclass(frozen=True, kw_only=True)
class JackpotRules(Rules):
    jackpot: int = 0


def moved_by(told):
    """What the events add to each seat's account, as a bot's wallet would work it out."""
    moved = Counter()
    for event in told:
        match event:
            case events.BetPlaced() | events.SideBetPlaced():
                moved[event.seat] -= event.amount
            case events.Acted():
                moved[event.seat] -= event.cost
            case events.Settled() | events.SideBetSettled():
                moved[event.seat] += event.returned
    return moved
