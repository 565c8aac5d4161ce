"""A round for one seat, which stops at each choice. Every judgement is looked up."""

from typing import Any

from blackjack.analysis.kernels.compiling import inlined
from blackjack.analysis.kernels.hand_graph import (
    DECLINE,
    DOUBLE,
    DOUBLED,
    EMPTY_HAND,
    FIRST_HAND,
    HIT,
    INSURE,
    LATER_HAND,
    SINGLE,
    SPLIT,
    STAND,
    SURRENDER,
    SURRENDERED,
)
from blackjack.envs.drawing import draw
from blackjack.envs.layout import (
    BETTING,
    DEALER,
    HOLE,
    INSURING,
    PLAYING,
    SETTLING,
    Chosen,
    Record,
    Tables,
)


@inlined
def advance(tables: Tables, game: Record, chosen: Chosen, action: int) -> None:
    """Deal or take the action, and go on until the next choice or the dealer's turn."""
    if game.phase == PLAYING:
        _act(tables, game, chosen, action if game.legal >> action & 1 else STAND)
    else:
        if game.phase == BETTING:
            if _deal(tables, game, chosen):
                game.phase, game.legal = INSURING, 1 << INSURE | 1 << DECLINE
                return
        elif action == INSURE:
            game.is_insured, game.net = True, -tables.premium
        if tables.kinds[_dealers_two(tables, game)].peek_ends_round:
            _finish_hand(game, SINGLE)
    _pass_turn(tables, game, chosen)


@inlined
def settle(tables: Tables, game: Record, chosen: Chosen) -> None:
    """Play the dealer's hand, and work out the round's net."""
    kinds, dealer = tables.kinds, _dealers_two(tables, game)
    net = kinds[dealer].insurance_net if game.is_insured else 0
    awaits_dealer = shows_hole = False
    for turn in range(game.held):
        hand = kinds[game.finished[turn]]
        awaits_dealer |= hand.awaits_dealer & (game.stakes[turn] != SURRENDERED)
        shows_hole |= hand.shows_hole
    while awaits_dealer and kinds[dealer].dealer_draws:
        dealer = kinds[dealer].grown[draw(tables, game, chosen, DEALER)]
    game.unseen[game.hole] -= shows_hole

    for turn in range(game.held):
        which, score = LATER_HAND if turn else FIRST_HAND, kinds[game.finished[turn]].score
        net += tables.net[which, game.stakes[turn], score, kinds[dealer].ending]
    game.net = net


@inlined
def _deal(tables: Tables, game: Record, chosen: Chosen) -> bool:
    """Say whether insurance is the question. A hand that starts with hits has declined it."""
    game.hand, game.held, game.turn = EMPTY_HAND, 1, 0
    game.logged, game.is_insured = 0, False
    hits, game.chosen_hits = game.chosen_hits, 0
    for place in range(len(tables.opening) + hits):
        holder = tables.opening[place] if place < len(tables.opening) else 0
        card = draw(tables, game, chosen, holder)
        if holder == DEALER:
            game.up = card
        elif holder == HOLE:
            game.hole = card
        else:
            _add(tables, game, card)
    return bool(hits == 0 and tables.insured_ups >> game.up & 1)


@inlined
def _act(tables: Tables, game: Record, chosen: Chosen, action: int) -> None:
    if action == SPLIT:
        game.hand = game.half = tables.kinds[game.hand].half
        # The hands that wait are all alike, so the new one may as well be the last.
        game.log[game.last_place, 1] = game.held
        game.held += 1
    if action in (HIT, DOUBLE, SPLIT):
        _add(tables, game, draw(tables, game, chosen, game.turn))
    if action == DOUBLE:
        _finish_hand(game, DOUBLED)
    elif action == SURRENDER:
        _finish_hand(game, SURRENDERED)
    elif action == STAND:
        _finish_hand(game, SINGLE)


@inlined
def _pass_turn(tables: Tables, game: Record, chosen: Chosen) -> None:
    """Give the turn to the first hand, from this one on, that has a choice to make."""
    while game.turn < game.held:
        if game.hand == EMPTY_HAND:
            game.hand = game.half
            _add(tables, game, draw(tables, game, chosen, game.turn))
        legal = tables.kinds[game.hand].legal[game.held - 1, game.up]
        if legal:
            game.phase, game.legal = PLAYING, legal
            return
        _finish_hand(game, SINGLE)
    game.phase, game.legal = SETTLING, 1 << STAND


@inlined
def _add(tables: Tables, game: Record, card: int) -> None:
    game.hand_before, game.last_place = game.hand, game.logged - 1
    game.hand = tables.kinds[game.hand].grown[card]


@inlined
def _finish_hand(game: Record, stake: int) -> None:
    game.finished[game.turn], game.stakes[game.turn] = game.hand, stake
    game.hand = EMPTY_HAND
    game.turn += 1


@inlined
def _dealers_two(tables: Tables, game: Record) -> Any:
    return tables.kinds[tables.kinds[EMPTY_HAND].grown[game.up]].grown[game.hole]
