"""An episode as a few lines of text. It holds only what the player may know."""

from blackjack.analysis.card_points import POINTS, example, symbol
from blackjack.analysis.kernels.compiling import Record
from blackjack.analysis.kernels.hand_graph import ACTIONS, DOUBLED, SURRENDERED
from blackjack.analysis.kernels.round import DEALER, PLAYING
from blackjack.analysis.kernels.rule_tables import stake_in
from blackjack.core.referee import HOLE_CARD, UP_CARD
from blackjack.envs.episodes import Episodes
from blackjack.envs.layout import BETTING, OVER

_STAKES = {DOUBLED: ", doubled", SURRENDERED: ", surrendered"}


def as_text(episodes: Episodes, number: int) -> str:
    episodes.check_started()
    episode = episodes.states[number]
    lines = _round(episodes, episode) if episode["logged"] else []
    if episodes.bets:
        counts = zip(POINTS, episode["unseen"].tolist(), strict=True)
        lines.append("Unseen: " + " ".join(f"{symbol(card)}:{count}" for card, count in counts))
    if episode["phase"] == BETTING:
        lines.append(f"Legal: bet {', '.join(map(str, episodes.bets))}")
    elif episode["phase"] != OVER:
        legal = (action for bit, action in enumerate(ACTIONS) if episode["legal"] >> bit & 1)
        lines.append(f"Legal: {', '.join(legal)}")
    return "\n".join(lines) + "\n"


def _round(episodes: Episodes, episode: Record) -> list[str]:
    round = episode["round"]
    log, held = episode["log"][: episode["logged"]].tolist(), int(round["held"])
    is_settled = episode["phase"] in (BETTING, OVER)
    up, *drawn = [card + 1 for card, taker in log if taker in (UP_CARD, DEALER)]
    if is_settled and round["shows_hole"]:
        hole = [card + 1 for card, taker in log if taker == HOLE_CARD]
        lines = [f"Dealer: {_hand([up, *hole, *drawn])}"]
    else:
        lines = [f"Dealer: {symbol(up)} ?"]

    for turn in range(held):
        line = f"Player: {_hand([card + 1 for card, taker in log if taker == turn])}"
        if turn < round["turn"]:
            line += _STAKES.get(stake_in(round["payoff_rows"][turn]), "")
        elif turn == round["turn"] and held > 1 and round["phase"] == PLAYING:
            line += ", to play"
        lines.append(line)
    if episodes.bets:
        lines.append(f"Bet: {episode['bet']}")
    if episode["is_insured"]:
        lines.append("Insured")
    if is_settled:
        lines.append(
            f"Net: {round['net'] * episode['bet'] / episodes.tables.rules.units_per_bet:+.10g}"
        )
    return lines


def _hand(points: list[int]) -> str:
    hand = example(*points)
    return f"{' '.join(map(symbol, points))} ({'soft ' if hand.is_soft else ''}{hand.total})"
