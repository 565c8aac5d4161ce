"""What a screen reader should say after a command."""

from collections.abc import Iterator

from blackjack.ui.screen import HandPanel, Screen, SeatPanel
from blackjack.ui.text.words import sentence


def of_the_table(screen: Screen) -> str:
    parts = [screen.shoe.text] if screen.shoe.just_shuffled else []
    for number, seat in enumerate(screen.seats, 1):
        if seat.hands and len(screen.seats) > 1:
            parts.append(f"Seat {number}.")
        parts += _hands(seat)
    if screen.dealer.cards:
        parts.append(_hand("Dealer", screen.dealer))
    parts += screen.message.splitlines()
    if not screen.in_round:
        seat = _selected(screen)
        parts += [of_the_money(screen)] if screen.has_betting else []
        parts.append(f"Wins {seat.wins}, losses {seat.losses}, ties {seat.ties}.")
    return " ".join(parts)


def of_the_money(screen: Screen) -> str:
    seat = _selected(screen)
    on_the_side = "".join(f" {each.bet} on {each.name}." for each in seat.side_bets if each.bet)
    return f"Account {seat.account}. Bet {seat.bet}.{on_the_side}"


def of_the_hint(screen: Screen) -> str:
    assert screen.hint is not None
    values = ", ".join(f"{action} {value}" for action, value in screen.hint.values)
    return f"{screen.hint.text} {values}".strip()


def _selected(screen: Screen) -> SeatPanel:
    return next(seat for seat in screen.seats if seat.selected)


def _hands(seat: SeatPanel) -> Iterator[str]:
    for number, hand in enumerate(seat.hands, 1):
        yield _hand(f"Hand {number}" if len(seat.hands) > 1 else "You", hand)
    if seat.hands and seat.hands[0].net == "":  # After that, the message tells of them.
        yield from (f"Side bet {b.name} {b.result}." for b in seat.side_bets if b.result)
    if seat.insurance and not seat.insurance_result:
        yield sentence(f"insured for {seat.insurance}.")


def _hand(name: str, hand: HandPanel) -> str:
    cards = ", ".join(card.name for card in hand.cards)
    doubled = f" Stake doubled to {hand.stake}." if hand.is_doubled else ""
    free = f" Stake {hand.stake}, and {hand.free_stake} free." if hand.free_stake else ""
    return f"{name}: {cards}. Total {hand.total}.{free or doubled}"
