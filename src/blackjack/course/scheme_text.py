"""A scheme as a file: a new one for a teacher to edit, and the part that students may see."""

import json
import random
from collections.abc import Mapping
from itertools import permutations
from typing import Any, get_args

from blackjack.core.referee import dealing_order
from blackjack.course.scheme import WEIGHTS, Scheme, plain_number
from blackjack.rules import DealOrder, Rules
from blackjack.storage.formats import MARKING_SCHEME
from blackjack.testing.terms import (
    READINGS,
    REQUIREMENTS,
    STANDING_TOTALS,
    USUAL_GAME,
    Game,
    restacked,
)

_OPENING = """\
# A marking scheme. Give it to `blackjack new`, `grade`, `gradebook` and `autograder` as --config.
# Keep it from your students: whoever has the seed can run the secret tier.
version = {version}
course = "{course}"
seed = {seed}  # Chooses the long games and the ordinary rounds.
strict = false  # true also marks the refusals, and the state before the first deal.
# release_tokens = 3  # How often in 24 hours the autograder shows a student the release tier.

[weights]  # What they leave of 100 is for style, which is yours to mark.
{weights}

[tiers]  # Move files, checks or scenarios to public, release, secret or ungraded.
# ungraded = ["fresh-lists"]

# [[scenarios]]  # A round of your own, for the secret tier. The cards are from the top of the deck.
# name = "three sevens"
# cards = "{cards}"
# calls = {calls}
"""
_FOR_UMD = """
[game]  # The exercise. Change nothing here once you have handed it out.
{game}

[readings]  # Where the course's wording is silent. In Java, one that is left out is "either".
{readings}

[requirements]  # For Java: the points that it costs to break each, or false to switch it off.
{requirements}
"""
_CHOICES = {
    "dealer_stands_on": f"From {STANDING_TOTALS[0]} to {STANDING_TOTALS[-1]}.",
    "deal_order": f"One of {', '.join(get_args(DealOrder))}.",
}


def varied_game(rng: random.Random) -> Game:
    """Every setting differs from the usual game's.

    The order of the deal alone changes three of the five public files, and the suits a fourth.
    """
    choices: dict[str, Any] = {
        "dealer_stands_on": STANDING_TOTALS,
        "deal_order": get_args(DealOrder),
        "suit_order": permutations(USUAL_GAME.suit_order),
        "initial_account": range(150, 1001, 50),
        "initial_bet": (2, 4, 10, 15, 20, 25),
    }
    chosen = {
        name: rng.choice([each for each in values if each != getattr(USUAL_GAME, name)])
        for name, values in choices.items()
    }
    return Game(**chosen)


def new_scheme(course: str, seed: int, game: Game) -> str:
    is_umd = course == "umd"
    takers = game.takers if is_umd else dealing_order(Rules.preset(course).deal_order, 1)
    text = _OPENING.format(
        version=MARKING_SCHEME.version,
        course=course,
        seed=seed,
        weights=_lines(WEIGHTS),
        cards=restacked("7S KD 7D 9C 7H", takers),
        calls=json.dumps(["deal", "hit", "stand", *["decide"] * (not is_umd)]),
    )
    readings = [
        f'# {name} = "{usual}"  # Or {" or ".join(others)}.'
        for name, (usual, *others) in READINGS.items()
    ]
    return text + is_umd * _FOR_UMD.format(
        game=_lines(game.as_dict(), _CHOICES),
        readings="\n".join(readings),
        requirements=_lines(dict.fromkeys(REQUIREMENTS, 0)),
    )


def public_part(scheme: Scheme, course: str) -> str:
    """Without the seed and the scenarios, or the tiers, which name those."""
    terms = scheme.terms
    head = {"version": MARKING_SCHEME.version, "course": course, "strict": terms.strict}
    tables: dict[str, Mapping[str, Any]] = {"weights": scheme.weights}
    if course == "umd":
        tables["game"] = terms.game.as_dict()
        tables["readings"] = {name: getattr(terms, name) for name in sorted(terms.stated)}
        tables["requirements"] = {name: scheme.prices.get(name, False) for name in REQUIREMENTS}
    opening = "# The rules of your course, for `blackjack check` and `play`. Leave this file alone."
    sections = [f"[{name}]\n{_lines(table)}" for name, table in tables.items() if table]
    return "\n\n".join([f"{opening}\n{_lines(head)}", *sections]) + "\n"


def _lines(table: Mapping[str, Any], comments: Mapping[str, str] = {}) -> str:
    """TOML writes these plain values as JSON does."""
    return "\n".join(
        f"{name} = {json.dumps(value, default=plain_number)}"
        + (f"  # {comments[name]}" if name in comments else "")
        for name, value in table.items()
    )
