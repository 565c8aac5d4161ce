"""The example of a chat table, run as a program and killed at random points."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

from blackjack import Table
from tests.helpers import ROOT

EXAMPLE = ROOT / "examples/chat_table.py"
PLAYERS = ["north", "south", "east"]

# It dies, as by kill -9, just before one of its SQL statements or replies.
MORTAL = """
import builtins, itertools, os, runpy, sqlite3, sys
last, points = int(sys.argv.pop(1)), itertools.count(1)
connect, say = sqlite3.connect, print
def maybe_die(*_):
    if next(points) == last:
        os._exit(9)
def traced(path):
    (db := connect(path)).set_trace_callback(maybe_die)
    return db
def reply(text, **options):
    maybe_die()
    say(text, end="\\0", **options)
sqlite3.connect, builtins.print = traced, reply
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def chat(path, lines, dies_at=0):
    options = [str(dies_at), EXAMPLE, path, "--seed=1", "--seconds=999"]
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", MORTAL, *options],
        input="\n".join(lines),
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode in (0, 9), result.stderr
    return result.stdout.split("\0")[:-1]


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        game, bets = db.execute("SELECT game, bets FROM room").fetchone()
        return dict(db.execute("SELECT * FROM wallets")), game, json.loads(bets)


def an_evening(rng):
    for _ in range(10):
        yield from (f"{name} bet {rng.choice([3, 5, 15])}" for name in rng.sample(PLAYERS, 2))
        yield from (f"{name} deal" for name in PLAYERS)
        for word in ("i", "split", rng.choice(["dd", "Hit me"]), "no insurance", "s", "s"):
            yield from (f"{name} {word}" for name in PLAYERS)


def test_kills_and_repeated_messages_make_no_chip_and_lose_none(tmp_path):
    rng = Random(0)
    messages = [f"#{number} {text}" for number, text in enumerate(an_evening(rng))]
    # Most of them are out of turn. Without those, the kills fall where chips move.
    trial = zip(messages, chat(tmp_path / "trial", messages), strict=True)
    messages = [message for message, reply in trial if "bets" in reply or "Dealer" in reply]
    expected = chat(tmp_path / "calm", messages)
    wallets, _, bets = stored(tmp_path / "calm")
    assert not bets
    for name in PLAYERS:
        nets = re.findall(rf"^{name}: .* net (\S+),", "\n".join(expected), re.M)
        assert wallets[name] == 200 + sum(map(int, nets)) != 200

    answered, kills = len(chat(tmp_path / "rough", [])), 0
    while answered < len(messages):
        start = max(0, answered - rng.randrange(3))
        replies = chat(tmp_path / "rough", messages[start:], dies_at=rng.randrange(1, 55))
        assert replies == expected[start:][: len(replies)]
        answered, kills = max(answered, start + len(replies)), kills + 1
        wallets, game, bets = stored(tmp_path / "rough")
        seats = Table.from_json(game).view().seats
        assert [wallets[name] for name in bets] == [seat.chips for seat in seats[: len(bets)]]
        assert sum(wallets.values()) == 0
    assert kills > 25
    assert stored(tmp_path / "rough") == stored(tmp_path / "calm")


def test_a_player_who_says_nothing_stands_and_so_does_the_next(tmp_path):
    command = [sys.executable, EXAMPLE, tmp_path / "room", "--seed=4", "--seconds=0.05"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, encoding="utf-8") as bot:
        print("north bet 5\nsouth bet 5\nnorth deal", file=bot.stdin, flush=True)
        lines = []
        while not (lines and "net" in lines[-1] and "south" in lines[-1]):
            lines.append(bot.stdout.readline())
            assert lines[-1]
    assert {"Time is up, so north stands.\n", "Time is up, so south stands.\n"} < set(lines)
    assert stored(tmp_path / "room")[0] == {"the house": -400, "north": 205, "south": 195}


def test_careless_messages_get_a_reason_and_cost_nothing(tmp_path):
    dialogue = {
        "north deal": "Bet first",
        "north bet 201": "no more than you have",
        "north bet " + "9" * 5000: "Say bet 10",
        "north bet 200": "north bets 200",
        "North DEAL": "north to play",
        "east bet 5": "when this round is over",
        "south hit": "north's turn",
        "north hit or stand": "more than one action",
        "north dd": "costs 200",
        "north chips": "north has 0",
    }
    for reply, words in zip(chat(tmp_path / "room", dialogue), dialogue.values(), strict=True):
        assert words in reply


def test_the_game_fits_on_one_screen():
    source = EXAMPLE.read_text(encoding="utf-8")
    assert (
        len(source[source.index("# The game.") : source.index("# The database.")].split("\n")) < 60
    )
