"""A recorded round as a hand history, or as the screens that its players saw."""

from blackjack.events import Acted, BetPlaced
from blackjack.storage.round_record import RoundRecord
from blackjack.ui.betting import has_betting
from blackjack.ui.panels import Layout
from blackjack.ui.screen import Screen
from blackjack.ui.text import results
from blackjack.ui.text.story import story


def screens(record: RoundRecord) -> list[Screen]:
    """After the deal and after each action. A message says what has just happened.

    The shoe counts as left any hole card of an earlier round that was never shown.
    """
    events, views, for_chips = record.events, record.replay(), has_betting(record.rules)
    bets = {event.seat: event.amount for event in events if isinstance(event, BetPlaced)}
    ends = [at for at, event in enumerate(events) if isinstance(event, Acted)] + [len(events)]
    shown, told = [], 0
    for view, end in zip(views, ends, strict=True):
        layout = Layout(view, events[:end], first_new=end)
        lines = story(events[:end], len(views[-1].seats), for_chips)
        result = "" if view.turn else results.result(view, events, for_chips)
        screen = Screen(
            rules=str(record.rules),
            has_betting=for_chips,
            in_round=view.turn is not None,
            dealer=layout.dealer(),
            seats=tuple(layout.seat(n, bets.get(n, 0), False) for n in range(len(view.seats))),
            message=f"{' '.join(lines[told:])}\n{result}".strip(),
            offered=(),
            enabled=(),
            hint=None,
            shoe=layout.shoe(sum(view.unseen.values()) - view.dealer.cards.count(None)),
        )
        shown.append(screen)
        told = len(lines)
    return shown
