"""The rules as sentences."""

import re
from collections.abc import Iterator, Sequence

from blackjack.analysis.exact_bets import bet_step, exact_bets
from blackjack.chips import format_odds
from blackjack.core import referee
from blackjack.paytables import Paytable, SideBet
from blackjack.rule_text import format_rule
from blackjack.rules import PRESETS, Rules, hard_totals
from blackjack.ui.betting import has_betting

PRESET_TITLES = {
    "casino": "Casino, six decks",
    "umd": "Maryland classroom game",
    "unc": "Carolina five-card game",
    "european": "European, no peek",
    "atlantic-city": "Atlantic City, with surrender",
    "downtown": "Downtown, dealer hits soft 17",
    "single-deck": "Single deck, 6:5",
    "spanish-21": "Spanish 21",
    "free-bet": "Free Bet",
    "double-exposure": "Double Exposure",
    "sutton-barto": "Sutton and Barto's textbook game",
}

_DEAL_ORDERS = {
    "casino": "Cards go round twice, to the dealer last; the dealer's second is face down.",
    "hole-first": "Cards go round twice, to the dealer last; the dealer's first is face down.",
    "dealer-first": "The dealer takes two cards, the second face down; then each player gets two.",
}


def explain(rules: Rules) -> list[str]:
    """In the order in which a round meets them."""
    return [*_deal(rules), *_play(rules), *_dealer(rules), *paytables(rules)]


def _deal(rules: Rules) -> Iterator[str]:
    yield _shoe(rules)
    if rules.spanish_decks:
        yield "A deck has 48 cards: it has no tens, but keeps its jacks, queens and kings."
    if limits := bet_limits(rules):
        yield f"Bets are {limits}."
    if rules.hole_card_up:
        yield "Both of the dealer's cards are dealt face up."
    else:
        yield _DEAL_ORDERS[rules.deal_order]
    if referee.has_insurance(rules):
        yield "Against an ace you may insure for half your bet; it pays 2:1."
    yield _blackjack(rules)
    if rules.whole_chips and has_betting(rules):
        yield "There are no half chips: whatever would hold a part of a chip is rounded down."


def _play(rules: Rules) -> Iterator[str]:
    if has_betting(rules):
        yield _doubling(rules)
        if rules.double_for_less and rules.double != "never":
            yield "With less than a whole bet left, you may double for all that you have."
        yield _splitting(rules)
        yield from _free_bets(rules)
        if rules.double_rescue and rules.double != "never":
            yield "Once a double has its card, you may surrender it for half your own stake."
    else:
        yield "You may hit or stand."
    if rules.surrender:
        yield _surrender(rules)
    if rules.max_cards is not None:
        yield f"Nobody holds more than {rules.max_cards} cards."
    if rules.charlie is not None:
        unless = ", unless the dealer has blackjack" if _may_meet_blackjack(rules) else ""
        yield f"A hand that reaches {rules.charlie} cards without busting wins{unless}."
    if rules.player_21_wins:
        yield "Your 21 always wins, even against the dealer's 21 or blackjack."
    yield _standing(rules)


def _dealer(rules: Rules) -> Iterator[str]:
    soft, limit = "hits" if rules.dealer_hits_soft else "stands on", rules.dealer_stands_on
    yield f"The dealer draws below {limit} and {soft} soft {limit}."
    if rules.dealer_22_pushes:
        yield "A dealer's 22 is no win for you: it ties with every hand that waits for the dealer."
    yield from _ties(rules)
    if not (rules.show_hole_on_bust or rules.hole_card_up):
        yield "If you bust, the hole card stays face down."


def _ties(rules: Rules) -> Iterator[str]:
    results = {"push": "your bet comes back", "lose": "you lose", "win": "you win"}
    if rules.ties != "push":
        yield f"If your total equals the dealer's, {results[rules.ties]}."
    can_tie = rules.blackjack_payout is not None and not rules.player_21_wins
    if can_tie and (rules.ties, rules.blackjack_ties) != ("push", "push"):
        yield f"If you and the dealer both have blackjack, {results[rules.blackjack_ties]}."


def _shoe(rules: Rules) -> str:
    decks = "One deck" if rules.decks == 1 else f"{rules.decks:,} decks"
    if rules.penetration == 0:
        return f"{decks}, shuffled before every round."
    moments = []
    if rules.penetration < 1:
        moments.append(f"{100 * rules.penetration:.3g}% is dealt")
    if rules.max_cards is not None:
        moments.append("too few cards are left for a round")
    return f"{decks}, reshuffled once {' or '.join(moments) or 'every card is dealt'}."


def _may_meet_blackjack(rules: Rules) -> bool:
    is_harmless = rules.dealer_peeks or rules.dealer_blackjack_is_21
    return rules.blackjack_payout is not None and not is_harmless


def _blackjack(rules: Rules) -> str:
    if not has_betting(rules):
        return "You play for a tally of wins, losses and ties. A blackjack is just 21."
    if rules.blackjack_payout is None:
        return "A win pays even money. A blackjack is just 21, so the dealer does not peek."
    pays = f"A blackjack pays {format_rule(rules.blackjack_payout)}."
    peek = "The dealer peeks" if rules.dealer_peeks else "The dealer does not peek"
    if rules.dealer_blackjack_is_21:
        ties = " ties with yours, and otherwise" * (rules.blackjack_ties == "push")
        ties *= not rules.player_21_wins
        return f"{pays} {peek}. A dealer's blackjack{ties} is just 21."
    takes = "only your first bet" if rules.original_bets_only else "doubles and splits too"
    does = "ends the round at once" if rules.dealer_peeks else f"takes {takes}"
    if rules.hole_card_up:
        return f"{pays} A dealer's blackjack {does}."
    return f"{pays} {peek}, and a dealer's blackjack {does}."


def _doubling(rules: Rules) -> str:
    if rules.double == "never":
        return "No doubling."
    if rules.double == "any":
        hands = "any number of cards" if rules.double_any_cards else "any two cards"
    else:
        hands = totals_in_words(hard_totals(rules.double))
        hands += " with any number of cards" if rules.double_any_cards else ""
    if rules.max_hands == 1:
        return f"Double on {hands}."
    return f"Double on {hands}, {'also' if rules.double_after_split else 'but not'} after a split."


def totals_in_words(totals: Sequence[int]) -> str:
    return "hard " + " to ".join(map(str, sorted({*totals[:1], *totals[-1:]})))


def _splitting(rules: Rules) -> str:
    if rules.max_hands == 1:
        return "No splitting."
    aces = "play on as usual" if rules.hit_split_aces else "get one card each"
    if rules.max_hands > 2:
        aces += " and may split again" if rules.resplit_aces else " and may not split again"
    return f"Split cards of equal points, up to {rules.max_hands} hands. Split aces {aces}."


def _free_bets(rules: Rules) -> Iterator[str]:
    free = []
    if rules.free_double == rules.double == "any":
        free.append("to double any two cards")
    elif both := [n for n in hard_totals(rules.free_double) if n in hard_totals(rules.double)]:
        free.append(f"to double {totals_in_words(both)} with two cards")
    if rules.free_split and rules.max_hands > 1:
        free.append("to split any pair but ten-point cards")
    if free:
        yield f"It is free {', and '.join(free)}."
        yield "A free bet is the house's: it wins like your own, but costs nothing if it loses."


def rounding_note(rules: Rules, *, insures: bool = True) -> str:
    """For wherever a return or a best play is shown."""
    step = bet_step(rules, insures=insures)
    if step == 1 or not has_betting(rules):
        return ""
    least, most = exact_bets(rules, step)
    return holding_for(step) + " The table's limits allow only those others." * (least > most)


def holding_for(step: int) -> str:
    return f"The figures are for bets that are multiples of {step}: others lose to rounding."


def bet_limits(rules: Rules) -> str:
    if rules.max_bet is None:
        return f"from {rules.min_bet}" if rules.min_bet > 1 else ""
    return f"from {rules.min_bet} to {rules.max_bet}"


def side_bet_limits(rules: Rules) -> str:
    if not (rules.side_bets and bet_limits(rules)):
        return ""
    return "from 1" if rules.max_bet is None else f"from 1 to {rules.max_bet}"


def paytables(rules: Rules) -> list[str]:
    bonuses = (
        f"A win that was not doubled gets the best bonus that it earns: {_pays(rules.bonuses)}."
    )
    side_bets = [
        f"The side bet {bet.name} is {placed_on(bet, rules)}, "
        f"and pays the best of: {_pays(bet.pays)}."
        for bet in rules.side_bets
    ]
    return [bonuses, *side_bets] if rules.bonuses else side_bets


def placed_on(bet: SideBet, rules: Rules) -> str:
    up_card = "up card"
    if rules.hole_card_up:
        up_card = "second card" if rules.deal_order == "hole-first" else "first card"
    if any(line.in_any_suits().matches for line in bet.pays.lines.values()):
        up_card += ", which a card of the same value matches"
    return {
        "hand": "on your first two cards",
        "hand+up": f"on your first two cards and the dealer's {up_card}",
        "dealer": "on the dealer's finished hand",
    }[bet.on]


def _pays(pays: Paytable) -> str:
    return ", ".join(f"{line} at {format_odds(odds)}" for line, odds in pays.items())


def _surrender(rules: Rules) -> str:
    late = "unless the dealer has blackjack" if rules.hole_card_up else "after the peek"
    when = late if rules.dealer_peeks else "even against a blackjack"
    but = "" if rules.surrender_against_ace else ", but not when the dealer shows an ace"
    return f"Surrender your first two cards for half the bet, {when}{but}."


def _standing(rules: Rules) -> str:
    if not (rules.auto_stand or rules.player_21_wins):
        return "A hand that reaches 21 waits for you to stand."
    if rules.max_cards is None or not rules.auto_stand:
        return "A hand stands by itself at 21."
    return "A hand stands by itself at 21 or when it is full."


def title(game: str) -> str:
    """For a game that is described and has no name. Changed rules do not get a preset's title."""
    game = game.partition(" (earlier")[0]
    preset, _, changes = game.partition(" with ")
    if not (changes and preset in PRESETS):
        return PRESET_TITLES.get(game, game)
    changed = re.match(r"decks=(\d+)", changes)
    decks = int(changed[1]) if changed else Rules.preset(preset).decks
    return f"House rules, {decks} deck{'s' * (decks > 1)}"


def heading(rules: Rules, *, insures: bool = True) -> str:
    """The top of a report of the analysis."""
    return f"Rules: {rules}\n{rounding_note(rules, insures=insures)}".strip()
