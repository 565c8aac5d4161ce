"""The terminal view: it draws a `Screen` with Rich, and turns keys into commands."""

import sys
from collections.abc import Callable, Iterable, Iterator

import typer
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.constrain import Constrain
from rich.panel import Panel
from rich.text import Text

from blackjack.cards import CardSuit
from blackjack.errors import BlackjackError, InvalidValueError, unknown
from blackjack.events import ACTION_KEYS, Action
from blackjack.rules import Rules
from blackjack.ui.coach.moves import move_made
from blackjack.ui.controller import Controller
from blackjack.ui.guarded_engine import BrokenEngineError
from blackjack.ui.screen import CardFace, HandPanel, Screen, SeatPanel
from blackjack.ui.terminal.coaching import Coaching
from blackjack.ui.text import words
from blackjack.ui.text.rules import paytables, side_bet_limits

KEYS: dict[str, tuple[str, str]] = {
    "deal": ("d", "deal"),
    **{action: (key, words.play(action)) for action, key in ACTION_KEYS.items()},
    "hint": ("?", "hint"),
    "raise": ("+", "raise bet"),
    "lower": ("-", "lower bet"),
    "bet": ("b", "set bet"),
    "side": ("e", "side bet"),
    "paytables": ("y", "paytables"),
    "chips": ("a", "add {top_up} chips"),
    "seat": ("t", "select next seat (*)"),
    "history": ("l", "last rounds"),
    "coach": ("c", "coach on/off"),
    "chart": ("v", "view chart"),
    "hide": ("o", "hide/show count"),
    "shoe": ("f", "fresh shoe"),
    "count": ("k", "give the count"),
    "quit": ("q", "quit"),
}
_OWN_COMMANDS = [command for command in KEYS if not isinstance(command, Action)]
COMMAND_BY_KEY = {KEYS[command][0]: command for command in _OWN_COMMANDS} | {"=": "raise"}
_SUIT_LETTERS = {ord(suit.value): suit.name[0] for suit in CardSuit}
_CARD_WIDTH, _SPLIT_HAND_WIDTH = 7, 15
_OUTCOME_STYLES = {"win": "green", "blackjack": "bold green", "push": "yellow"}


def play(
    controller: Controller, coaching: Coaching, after_move: Callable[[], str], notice: str = ""
) -> None:
    """Play until the user quits, the input ends or Ctrl-C is pressed.

    `after_move` comes before a command's screen is shown, and may return a notice for it.
    """
    console = Console(highlight=False, emoji=False)
    is_interactive, ascii_only = bool(sys.stdin and sys.stdin.isatty()), console.options.ascii_only

    def show(*parts: RenderableType) -> None:
        if is_interactive:
            console.clear()
        commands = [*_commands(controller), *coaching.commands(controller.view), "quit"]
        keys, top_up = map(KEYS.__getitem__, commands), controller.screen().top_up
        console.print(Group(*parts, legend((k, label.format(top_up=top_up)) for k, label in keys)))

    def table(screen: Screen, notice: str = "") -> RenderableType:
        coach = coaching.draw(controller.view, ascii_only)
        return Group(drawn_table(screen, screen.shoe.text, notice, ascii_only), *coach)

    try:
        show(table(controller.screen(), notice))
        for typed in key_presses() if is_interactive else typed_lines():
            try:
                command, before = _command_for(typed), controller.view
            except InvalidValueError as refusal:
                show(table(controller.screen(), words.sentence(str(refusal))))
                continue
            if command == "quit":
                break
            if command == "history":
                show(_history(controller.screen(), ascii_only), "", table(controller.screen()))
                continue
            if command == "paytables":
                lines = paytables(before.rules) or ["This table has no bonus and no side bet."]
                show(Text("\n".join(lines)), "", table(controller.screen()))
                continue
            if is_interactive and command == "bet" and controller.screen().bets:
                command += " " + console.input("Bet how much? ")
            if is_interactive and command == "side" and command in _commands(controller):
                command += " " + _ask_for_a_side_bet(console, before.rules)
            if is_interactive and command == "count" and command in coaching.commands(before):
                command += " " + console.input("Your count? ")
            try:
                if command == "chart":
                    show(coaching.chart(before))
                    continue
                is_taken = coaching.take(command, before)
                screen = None if is_taken else coaching.send(command, controller)
            except BrokenEngineError:
                raise
            except BlackjackError as refusal:
                show(table(controller.screen(), words.sentence(str(refusal))))
            else:
                notice = after_move()
                coaching.watch(move_made(controller, before, command))
                show(table(screen or controller.screen(), notice))
    except (KeyboardInterrupt, EOFError):
        pass
    console.print("Thanks for playing.")


def _command_for(typed: str) -> str:
    """The terminal's own keys come first, so "d" deals."""
    key, space, amount = typed.partition(" ")
    if (command := COMMAND_BY_KEY.get(key, key)) in _OWN_COMMANDS:
        return command + space + amount
    try:
        return Action.parse(typed).value
    except InvalidValueError:
        if space:
            raise
        raise unknown("command", typed, KEYS) from None


def key_presses() -> Iterator[str]:
    while True:
        typed = typer.getchar()
        # An arrow key arrives as an escape and then letters, which must not be played.
        if typed.isascii() and typed.isprintable():
            yield from typed.lower().replace(" ", "")


def typed_lines() -> Iterator[str]:
    for line in sys.stdin.buffer if sys.stdin else ():
        if typed := line.decode("utf-8-sig", errors="replace").strip():
            yield typed.lower()


def _commands(controller: Controller) -> list[str]:
    screen, rules = controller.screen(), controller.view.rules
    extras = {
        "bet": screen.bets,
        "side": rules.side_bets and not screen.in_round,
        "paytables": paytables(rules),
        "history": screen.history,
    }
    return [*screen.enabled, *(command for command, is_shown in extras.items() if is_shown)]


def _ask_for_a_side_bet(console: Console, rules: Rules) -> str:
    listed = ", ".join(f"{place} {bet.name}" for place, bet in enumerate(rules.side_bets, 1))
    which = console.input(Text(f"Which ({listed})? ")) if len(rules.side_bets) > 1 else "1"
    which = {str(n): bet.name for n, bet in enumerate(rules.side_bets, 1)}.get(which.strip(), which)
    question = ", ".join(filter(None, ["How much", side_bet_limits(rules), "or 0 for none? "]))
    return f"{which} {console.input(question).strip()}"


def legend(keys: Iterable[tuple[str, str]]) -> RenderableType:
    return Columns([Text.assemble((key, "bold cyan"), " ", label) for key, label in keys], (0, 3))


def spelt_for(text: str, ascii_only: bool) -> str:
    """With letters for the suits, where their symbols cannot be shown."""
    return text.translate(_SUIT_LETTERS) if ascii_only else text


def drawn_table(screen: Screen, footer: str, notice: str, ascii_only: bool) -> RenderableType:
    parts: list[RenderableType] = []
    if screen.dealer.cards:
        parts.append(_hand("Dealer", screen.dealer, False, ascii_only))
    if len(screen.seats) == 1:
        parts += _own_hands(screen.seats[0].hands, screen.has_betting, ascii_only)
        parts.append(Text("   ".join(_standing(screen.seats[0], screen.has_betting))))
        parts += _side_bets(screen.seats[0], screen.in_round)
    else:
        parts += _seat_rows(screen, ascii_only)
    if screen.limits and not screen.in_round:
        parts.append(Text(f"Bets are {screen.limits}.", "dim"))
    parts.append(Text(f"\n{spelt_for(screen.message, ascii_only)}", "bold"))
    if screen.hint:
        values = "   ".join(f"{action} {value}" for action, value in screen.hint.values)
        parts.append(Text(f"{screen.hint.text}\n{values}".strip(), "cyan"))
    if notice:
        parts.append(Text(notice, "yellow"))
    title = Text(f"Rules: {screen.rules}", "bold")
    subtitle = Text(footer, "yellow" if screen.shoe.is_shuffled else "")
    panel = Panel(Group(*parts), border_style="green", subtitle=subtitle, subtitle_align="right")
    return Group(title, panel)


def _history(screen: Screen, ascii_only: bool) -> RenderableType:
    text = Text("" if screen.history else "No round has finished yet.")
    for past in reversed(screen.history):
        text.append(f"\nRound {past.number}: ", "bold")
        text.append(spelt_for(" ".join([*past.lines, *past.result.splitlines()]), ascii_only))
    return text


def _own_hands(
    hands: tuple[HandPanel, ...], show_stake: bool, ascii_only: bool
) -> list[RenderableType]:
    if len(hands) < 2:
        return [_hand("You", hand, show_stake, ascii_only) for hand in hands]
    side_by_side = [
        Constrain(
            Group(_hand(f"#{number}", hand, False, ascii_only), _stake(hand)),
            max(_SPLIT_HAND_WIDTH, _CARD_WIDTH * len(hand.cards)),
        )
        for number, hand in enumerate(hands, 1)
    ]
    return [Columns(side_by_side, padding=(0, 2))]


def _hand(name: str, hand: HandPanel, show_stake: bool, ascii_only: bool) -> RenderableType:
    heading = Text.assemble("> " if hand.in_turn else "", name, _summary(hand, show_stake))
    return Group(heading, cards(hand.cards, ascii_only))


def cards(faces: Iterable[CardFace], ascii_only: bool) -> RenderableType:
    return Columns([_card(face, ascii_only) for face in faces], padding=0)


def _summary(hand: HandPanel, show_stake: bool) -> Text:
    summary = Text.assemble(": ", (hand.total, "bold"))
    if show_stake:
        summary.append("  ").append(_stake(hand))
    if hand.outcome:
        summary.append(f"  {hand.outcome}", _OUTCOME_STYLES.get(hand.outcome, "red"))
    return summary


def _stake(hand: HandPanel) -> Text:
    own = [Text(f"stake {hand.stake}", "dim")] if hand.stake != "0" else []
    free = [Text(f"{hand.free_stake} free", "bold magenta")] if hand.free_stake else []
    return Text(" + ").join([*own, *free])


def _side_bets(seat: SeatPanel, in_round: bool) -> list[Text]:
    """On one line: how this round's stand, or else what is set for the next deal."""
    parts = [
        Text(f"{bet.name} {bet.result}", "green" if bet.line else "red")
        if in_round and bet.result
        else Text(f"{bet.staked if in_round else bet.bet} on {bet.name}")
        for bet in seat.side_bets
        if (bet.staked if in_round else bet.bet)
    ]
    return [Text("Side bets: ").append(Text(", ").join(parts))] if parts else []


def _seat_rows(screen: Screen, ascii_only: bool) -> Iterator[RenderableType]:
    """A full table does not fit as drawn cards, so only the hand in turn is drawn."""
    for number, seat in enumerate(screen.seats, 1):
        name = f"Seat {number}{'*' if seat.selected and screen.has_betting else ''}"
        yield Text("   ".join([f"{name:<7}", *_standing(seat, screen.has_betting)]))
        if not screen.in_round or any(hand.in_turn for hand in seat.hands):
            yield from (Text("  ").append(line) for line in _side_bets(seat, screen.in_round))
        for hand in seat.hands:
            if hand.in_turn:
                yield _hand(f"Seat {number}", hand, screen.has_betting, ascii_only)
            else:
                held = [Text(f"{card.rank}").append(_suit(card, ascii_only)) for card in hand.cards]
                yield Text.assemble("  ", Text(" ").join(held), _summary(hand, screen.has_betting))


def _card(card: CardFace, ascii_only: bool) -> RenderableType:
    if card.rank is None:
        face = Text("\n".join([("#" if ascii_only else "░") * 5] * 3), "blue")
    else:
        suit = _suit(card, ascii_only)
        face = Text(f"{card.rank:<5}\n{suit.plain:^5}\n{card.rank:>5}", suit.style)
    return Panel(face, width=_CARD_WIDTH, padding=0)


def _suit(card: CardFace, ascii_only: bool) -> Text:
    return Text(spelt_for(card.short_name[-1], ascii_only), "bold red" if card.is_red else "bold")


def _standing(seat: SeatPanel, has_betting: bool) -> list[str]:
    facts = [f"Account {seat.account}", f"Bet {seat.bet}"] if has_betting else []
    facts += [f"Insurance {seat.insurance}"] if seat.insurance else []
    return [*facts, f"Wins {seat.wins}  Losses {seat.losses}  Ties {seat.ties}"]
