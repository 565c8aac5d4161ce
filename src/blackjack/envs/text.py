"""A game as a few lines of text. Like an observation, it holds only what the player may know."""

from blackjack.analysis.card_points import POINTS, example, symbol
from blackjack.analysis.kernels.compiling import Record
from blackjack.analysis.kernels.hand_graph import ACTIONS, DOUBLED, STAKES, SURRENDERED
from blackjack.analysis.kernels.round import DEALER, PLAYING
from blackjack.core.referee import HOLE_CARD, UP_CARD
from blackjack.envs.games import Games
from blackjack.envs.layout import BETTING, OVER

_STAKES = {DOUBLED: ", doubled", SURRENDERED: ", surrendered"}


def as_text(games: Games, number: int) -> str:
    games.check_started()
    game = games.states[number]
    lines = _round(games, game) if game["logged"] else []
    if games.bets:
        counts = zip(POINTS, game["unseen"].tolist(), strict=True)
        lines.append("Unseen: " + " ".join(f"{symbol(card)}:{count}" for card, count in counts))
    if game["phase"] == BETTING:
        lines.append(f"Legal: bet {', '.join(map(str, games.bets))}")
    elif game["phase"] != OVER:
        legal = (action for bit, action in enumerate(ACTIONS) if game["legal"] >> bit & 1)
        lines.append(f"Legal: {', '.join(legal)}")
    return "\n".join(lines) + "\n"


def _round(games: Games, game: Record) -> list[str]:
    log, held = game["log"][: game["logged"]].tolist(), int(game["round"]["held"])
    round = game["round"]
    is_settled = game["phase"] in (BETTING, OVER)
    up, *drawn = [card + 1 for card, taker in log if taker in (UP_CARD, DEALER)]
    if is_settled and round["shows_hole"]:
        hole = [card + 1 for card, taker in log if taker == HOLE_CARD]
        lines = [f"Dealer: {_hand([up, *hole, *drawn])}"]
    else:
        lines = [f"Dealer: {symbol(up)} ?"]

    for turn in range(held):
        line = f"Player: {_hand([card + 1 for card, taker in log if taker == turn])}"
        if turn < round["turn"]:
            line += _STAKES.get(round["payoff_rows"][turn] % STAKES, "")
        elif turn == round["turn"] and held > 1 and round["phase"] == PLAYING:
            line += ", to play"
        lines.append(line)
    if games.bets:
        lines.append(f"Bet: {game['bet']}")
    if game["is_insured"]:
        lines.append("Insured")
    if is_settled:
        lines.append(f"Net: {round['net'] * game['bet'] / games.tables.rules.units_per_bet:+.10g}")
    return lines


def _hand(points: list[int]) -> str:
    hand = example(*points)
    return f"{' '.join(map(symbol, points))} ({'soft ' if hand.is_soft else ''}{hand.total})"
