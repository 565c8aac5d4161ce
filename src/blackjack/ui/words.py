"""Totals, results and rules, in plain words."""

from blackjack.chips import format_chips
from blackjack.hand import Outcome
from blackjack.referee import Action
from blackjack.rules import Rules, format_rule
from blackjack.view import HandView, SeatView, TableView

PRESET_TITLES = {
    "casino": "Casino, six decks",
    "umd": "Maryland classroom game",
    "unc": "Carolina five-card game",
    "european": "European, no peek",
    "atlantic-city": "Atlantic City, with surrender",
    "downtown": "Downtown, dealer hits soft 17",
    "single-deck": "Single deck, 6:5",
}


def total(hand: HandView, is_final: bool) -> str:
    if not hand.cards:
        return ""
    if hand.is_soft and not is_final:
        return f"{hand.total - 10} or {hand.total}"
    return str(hand.total)


def why(hand: HandView, view: TableView) -> str:
    """The reason for a hand's outcome. The outcome itself is the game's to decide."""
    dealer, payout = view.dealer, view.rules.blackjack_payout
    match hand.outcome:
        case None:
            return ""
        case Outcome.BLACKJACK:
            return f"blackjack pays {format_rule(payout)}"
        case Outcome.BUST:
            return f"bust with {hand.total}"
        case Outcome.SURRENDER:
            return "surrendered"
        case Outcome.WIN if dealer.total > 21:
            return f"the dealer busts with {dealer.total}"
        case Outcome.WIN:
            return f"{hand.total} beats {dealer.total}"
        case Outcome.LOSE if payout and dealer.total == 21 and len(dealer.cards) == 2:
            return "the dealer has blackjack"
        case Outcome.LOSE:
            return f"the dealer's {dealer.total} beats {hand.total}"
        case Outcome.PUSH if hand.total != dealer.total and not any(view.unseen.values()):
            return "the cards ran out"
        case Outcome.PUSH:
            return f"{hand.total} ties with {dealer.total}"


def prompt(view: TableView) -> str:
    assert view.turn is not None
    seat, hand = view.turn
    held = len(view.seats[seat].hands)
    who = [f"seat {seat + 1}"] * (len(view.seats) > 1) + [f"hand {hand + 1} of {held}"] * (held > 1)
    question = "insurance?" if Action.DECLINE in view.legal_actions else "your move."
    return sentence(f"{', '.join(who)}: {question}" if who else question)


def result(view: TableView, has_betting: bool) -> str:
    if len(view.seats) == 1:
        return _seat_result(view.seats[0], view, has_betting)
    return "\n".join(
        f"Seat {number}: {_seat_result(seat, view, has_betting)}"
        for number, seat in enumerate(view.seats, 1)
        if seat.hands
    )


def _seat_result(seat: SeatView, view: TableView, has_betting: bool) -> str:
    reasons = [why(hand, view) for hand in seat.hands]
    if seat.insurance:
        reasons.append(f"insured for {format_chips(seat.insurance)}")
    outcomes = {hand.outcome for hand in seat.hands}
    # A lone hand is judged by its outcome, so an engine that forgets to pay shows "You win 0".
    is_lone = len(reasons) == 1
    amount = f" {format_chips(seat.net).lstrip('-')}" if has_betting else ""
    if outcomes == {Outcome.PUSH} and not seat.net:
        verdict = "A tie"
    elif seat.net > 0 or (is_lone and outcomes == {Outcome.WIN}):
        verdict = f"You win{amount}" if seat.net > 0 else "You win, but were not paid"
    else:
        verdict = f"You lose{amount}" if seat.net else "You break even"
    return f"{verdict}: {'; '.join(dict.fromkeys(reasons))}."


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def explain(rules: Rules) -> list[str]:
    """The rules as sentences, in the order in which a round meets them."""
    sentences = [
        _shoe(rules),
        _DEAL_ORDERS[rules.deal_order],
        "Against an ace you may insure for half your bet; it pays 2:1." * rules.insurance,
        _blackjack(rules),
        _doubling(rules),
        _splitting(rules),
        _surrender(rules),
        f"Nobody holds more than {rules.max_cards} cards." * (rules.max_cards is not None),
        _standing(rules),
        _dealer(rules),
        "If you bust, the hole card stays face down." * (not rules.show_hole_on_bust),
    ]
    return [sentence for sentence in sentences if sentence]


_DEAL_ORDERS = {
    "casino": "Cards go round twice, to the dealer last; the dealer's second is face down.",
    "hole-first": "Cards go round twice, to the dealer last; the dealer's first is face down.",
    "dealer-first": "The dealer takes two cards, the second face down; then each player gets two.",
}


def _shoe(rules: Rules) -> str:
    decks = "One deck" if rules.decks == 1 else f"{rules.decks} decks"
    if rules.penetration == 0:
        return f"{decks}, shuffled before every round."
    moments = [f"{rules.penetration:.0%} is dealt"] * (rules.penetration < 1)
    moments += ["too few cards are left for a round"] * (rules.max_cards is not None)
    return f"{decks}, reshuffled once {' or '.join(moments) or 'every card is dealt'}."


def _blackjack(rules: Rules) -> str:
    if rules.blackjack_payout is None:
        return "A win pays even money. A blackjack is just 21, so the dealer does not peek."
    pays = f"A blackjack pays {format_rule(rules.blackjack_payout)}."
    if rules.dealer_peeks:
        return f"{pays} The dealer peeks, and a dealer's blackjack ends the round at once."
    return (
        f"{pays} The dealer does not peek, and a dealer's blackjack takes doubles and splits too."
    )


def _doubling(rules: Rules) -> str:
    if rules.double == "never":
        return "No doubling."
    hands = (
        "any two cards" if rules.double == "any" else f"hard {rules.double.replace('-', ' to ')}"
    )
    after_split = ", also after a split" if rules.double_after_split else ", but not after a split"
    return f"Double on {hands}{after_split * (rules.max_hands > 1)}."


def _splitting(rules: Rules) -> str:
    if rules.max_hands == 1:
        return "No splitting."
    draw = "play on as usual" if rules.hit_split_aces else "get one card each"
    again = " and may split again" if rules.resplit_aces else " and may not split again"
    return (
        f"Split cards of equal points, up to {rules.max_hands} hands. "
        f"Split aces {draw}{again * (rules.max_hands > 2)}."
    )


def _surrender(rules: Rules) -> str:
    when = "after the peek" if rules.dealer_peeks else "even against a blackjack"
    return f"Surrender your first two cards for half the bet, {when}." * rules.surrender


def _standing(rules: Rules) -> str:
    if not rules.auto_stand:
        return "A hand that reaches 21 waits for you to stand."
    return f"A hand stands by itself at 21{' or when it is full' * (rules.max_cards is not None)}."


def _dealer(rules: Rules) -> str:
    soft = "hits" if rules.dealer_hits_soft else "stands on"
    return (
        f"The dealer draws below {rules.dealer_stands_on} and {soft} soft {rules.dealer_stands_on}."
    )
