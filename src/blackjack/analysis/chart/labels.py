"""The ways in which people write a chart's hands, up cards and plays."""

import re
from collections.abc import Collection
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

from blackjack.analysis.card_points import example, symbol
from blackjack.analysis.chart.cells import (
    DEALER_TOTALS,
    DOUBLED_ROWS,
    EXTRA_ROWS,
    FREE_ROWS,
    PAIR_ROWS,
    ROWS,
    SIZED_ROWS,
    UP_CARDS,
    Cell,
    Column,
    pair_row,
    row_of_pair,
    total_row,
)
from blackjack.cards import VALUE_BY_SYMBOL, CardValue

NO_SPLIT, SPLIT_IF_DOUBLING, BARE_SURRENDER = "N", "Y/N", "R"
NEVER_HELD = ("hard 1", "hard 2", "hard 3", "soft 11")
"""Totals of one card, for which some programs write a row all the same."""

_LONGEST_LABEL = 40
_PAIR_BY_TOTAL = {str(2 * points): symbol(points) for points in UP_CARDS} | {"22": "A"}
_OF_A_HAND = "hand total sum value type kind category card cards rank"
_AGAINST = "v vs versus against"
_ROLES = {
    "up": (f"dealer dealers up upcard {_AGAINST}", "s card shows showing visible value total hand"),
    "usual": ("usual basic normal default otherwise else", "strategy play action move"),
    "play": (
        "action play move decision deviation code strategy",
        "best correct optimal recommended index player s",
    ),
    "count": ("count index threshold tc rc at", "hi lo hilo true running number value"),
    "hand": (
        f"{_OF_A_HAND} player players hard soft pair ace situation",
        "is has s your my usable group class",
    ),
}
"""A column's heading has one of its role's first words, and none but those and the second."""
_KNOWN_WORDS = {word for lists in _ROLES.values() for word in " ".join(lists).split()}

_CARDS = {text.lower(): value.points for text, value in VALUE_BY_SYMBOL.items()}
_CARDS |= {value.name.lower(): value.points for value in CardValue}
_UP_CARDS = _CARDS | {"1": 1, "11": 1, "x": 10}
_ONE_CARD = r"(10|[2-9atjqk])"
_BETWEEN_CARDS = r" ?[-,/+&:;_|]? ?"

_KINDS = {"hard": "hard", "h": "hard", "soft": "soft", "s": "soft", "pair": "pair", "p": "pair"}
_KINDS |= dict.fromkeys(("pairs", "split", "splits", "splitting"), "pair")

_LETTERS = {"hit": "h", "stand": "s", "stay": "s", "st": "s", "yes": "y", "no": "n"}
_LETTERS |= dict.fromkeys(("double", "dd", "db", "dbl"), "d") | dict.fromkeys(("split", "sp"), "p")
_LETTERS |= dict.fromkeys(("surrender", "su", "sur", "sr", "u"), "r")
_LETTERS |= {  # A short form may be run together with its fallback, as in "Uh" and "DDs".
    word + fallback: letter + fallback
    for word, letter in _LETTERS.items()
    for fallback in "hsp"
    if letter in "dr" and len(word) <= 3
}
_EVERYDAY_WORDS = ("up", "us")
_CODES = {code.lower(): code for code in ("H", "S", "D", "Ds", "P", "Ph", "Ps", "Pd", "Rs", "Rp")}
_CODES |= {
    "dh": "D",
    "r": BARE_SURRENDER,
    "rh": "Rh",
    "y": "P",
    "n": NO_SPLIT,
    "yn": SPLIT_IF_DOUBLING,
}


class Section(NamedTuple):
    """What a heading says of the rows under it."""

    kind: str = "hard"
    is_surrender: bool = False
    size: int | None = None
    prefix: str = ""
    """The word "free" or "doubled", which then belongs before each label."""


class RowTotal(NamedTuple):
    total: int
    is_soft: bool


def as_label(value: object) -> str:
    """A hand or a card may be given as a number. Anything else is no label."""
    is_number = isinstance(value, Real) and not isinstance(value, bool) and value in range(100)
    return str(value) if is_number or isinstance(value, str) else ""


def read_up_card(card: object) -> int | None:
    text = as_label(card)
    return _UP_CARDS.get(re.sub(r"^(dealer|vs?\.?) *|\.0+$", "", text.strip().lower()))


def read_up_cards(text: str) -> list[int]:
    """The up cards that a list's cell such as "6", "7-A" or "*" stands for, if any."""
    if text.lower() in ("*", "any", "all"):
        return list(UP_CARDS)
    ends = [read_up_card(end) for end in re.split(r"[-\u2010-\u2015]| to ", text)]
    if len(ends) > 2 or None in ends:
        return []
    return list(UP_CARDS[UP_CARDS.index(ends[0]) : UP_CARDS.index(ends[-1]) + 1])


def read_dealer_total(total: object) -> Column | None:
    """The column that a label such as "12", "A6", "AA" or "soft 17" stands for, if any."""
    rows = read_rows(re.sub(r"(?i)^\s*(dealer|vs?\.?) *", "", as_label(total)))
    columns = [PAIR_ROWS[row] if row == row_of_pair(1) else row for row in rows]
    return columns[0] if len(columns) == 1 and columns[0] in DEALER_TOTALS else None


def read_code(text: str) -> str | None:
    return _CODES.get(_letters(text))


def _letters(text: str) -> str:
    words = re.findall(r"[^\s/,]+", re.sub(r"double[ _-]?down", "double", text.lower()))
    if words[:1] == ["split"] and words[-1] in ("hit", "stand"):
        return "p"  # In words this is a plain fallback, unlike the printed charts' "Ph".
    return "".join(_LETTERS.get(w, w) for w in words if w not in ("or", "else", "otherwise"))


def is_bare_double(text: str) -> bool:
    """Whether it says to double, and not what to do where that is not allowed."""
    return _letters(text) == "d"


def read_role(heading: str) -> str | None:
    """What a column with this heading holds, in a list with a line for each play."""
    runs = re.findall(r"[^\W_]+", heading[:_LONGEST_LABEL].lower())
    words = [word for run in runs for word in _words_in(run) or [run]]
    for at, word in enumerate(words):
        if word in _AGAINST.split() and _role_of(words[:at]) == "hand":
            return "hand"  # Its cells are like "16 v 10".
    return _role_of(words)


@lru_cache
def _words_in(run: str) -> tuple[str, ...]:
    """Known words that were run together, as in "dealercard", or else nothing."""
    if run in _KNOWN_WORDS:
        return (run,)
    for end in range(len(run) - 1, 0, -1):
        if run[:end] in _KNOWN_WORDS and (rest := _words_in(run[end:])):
            return run[:end], *rest
    return ()


def _role_of(words: list[str]) -> str | None:
    for role, (telling, others) in _ROLES.items():
        if set(words) & set(telling.split()) and set(words) <= {*telling.split(), *others.split()}:
            return role
    return None


def is_listed(cells: list[str]) -> bool:
    """Whether a line under a list's header is meant as one of its rows."""
    filled = [cell for cell in cells if cell.strip(":-")]
    return len(filled) > 1 or any(read_rows(cell) and not is_also_a_title(cell) for cell in filled)


def aligned(cells: list[str], roles: dict[int, str], width: int) -> list[str]:
    """The cells of a list's line, one for each heading, though the hand was typed as "A,7"."""
    at = max(at for at, role in roles.items() if role == "hand")
    extra = max(place for place, cell in enumerate(cells) if cell) + 1 - width
    if extra > 0:
        cells = [*cells[:at], " ".join(cells[at : at + extra + 1]), *cells[at + extra + 1 :]]
    return cells + [""] * (width - len(cells))


def read_section(text: str) -> Section | None:
    """What a heading such as "Soft totals" announces."""
    words = re.sub(r"\(.*", "", text[:200].lower())
    if re.fullmatch(r"\W*(late |early )?surrenders?( table| chart)?\W*", words):
        return Section(is_surrender=True)
    if sized := re.fullmatch(r"with (\d\d?) cards", words):
        return Section(size=int(sized[1]))
    if re.fullmatch(r"\W*(doubled( hands?)?|(double )?rescues?)\W*", words):
        return Section(prefix="doubled")
    if free := re.fullmatch(r"\W*free(?: (hard|soft))?(?: totals?| hands?)?\W*", words):
        return Section(free[1] or "hard", prefix="free")
    heading = re.fullmatch(r"\W*(\w{4,})(?:[ _](?:totals?|hands?|splitting|pairs?))?\W*", words)
    return Section(_KINDS[heading[1]]) if heading and heading[1] in _KINDS else None


def read_hand(label: str, section: Section, pairs_by_total: bool) -> tuple[list[str], bool]:
    """The rows that a label stands for in its section, and whether it is about surrender only."""
    label, surrenders = re.subn(r"(?i)^\s*surrender[ _:]*(?=\w)", "", label)
    kind, text = _kind_and_rest(label, "hard" if surrenders else section.kind)
    if pairs_by_total and kind == "pair" and text.isdigit():
        label = f"pair {_PAIR_BY_TOTAL.get(text)}"
    if section.prefix and not label.strip().lower().startswith(section.prefix):
        label = f"{section.prefix} {label}"
    if section.size:
        label += f" with {section.size} cards"
    return read_rows(label, kind), section.is_surrender or bool(surrenders)


def is_total_of_a_pair(label: str, section: Section) -> bool:
    """A pair of 8 is two eights, but in a chart that also has a pair of 16, it is two fours."""
    return _kind_and_rest(label, section.kind) in [("pair", str(n)) for n in (14, 16, 18, 20)]


def names_a_hand(label: str, section: Section) -> bool:
    return any(read_hand(label, section, by_total)[0] for by_total in (False, True))


def is_also_a_title(text: str) -> bool:
    """Whether it begins like a hand, but may be a note such as "S17, DAS" or "6 decks"."""
    if re.search(r"(?i)\b(always|never) (hit|stand|double|surrender)$", text):
        return False
    return bool(re.match(r"(?i)[hs]17\b|blackjack|bj\b|[\d -]+(to \d+ )?decks?\b|\d[:.]", text))


def gives_a_play(text: str) -> bool:
    """Whether words such as "hard 18: always hit" or "stand on 16 v 10" say how to play a hand."""
    words = re.findall(r"[\w+-]+", text[:500].lower())
    if re.search(
        r"(\d|\ba ?a|\bt ?t)s? ?(v|vs|versus|against) ?(an? |dealer )?[\dat]", " ".join(words)
    ):
        return True
    leads = any(read_rows(" ".join(words[:length])) for length in (1, 2, 3))
    has_play = any(read_code(word) for word in words[1:] if word not in _EVERYDAY_WORDS)
    return leads and has_play and not is_also_a_title(text)


def _kind_and_rest(label: str, section: str) -> tuple[str, str]:
    text = re.sub(r"[\u2010-\u2015]| to |\.\.", "-", " ".join(label.lower().split()))
    named = re.fullmatch(r"(hard|soft|pairs?|split|[hsp])(?: of)?[ _:-]*(\d.*|[atjqk].*)", text)
    return (_KINDS[named[1]], named[2]) if named else (section, text)


def read_rows(label: str, section: str = "hard") -> list[str]:
    """The rows that a label such as "16", "A,7", "88", "5-8" or "17+" stands for, if any."""
    if len(label) > _LONGEST_LABEL:
        return []
    if prefixed := re.fullmatch(r"\s*(free|doubled)[ _:]+(.+)", label.lower()):
        return _prefixed_rows(prefixed[1], read_rows(prefixed[2], section))
    if said_twice := re.fullmatch(r"([^(]+)\(([^(]+)(?<!cards)\)\s*", label.lower()):
        return _rows_said_twice(said_twice[1], said_twice[2], section)
    section, text = _kind_and_rest(label, section)
    if sized := re.fullmatch(r"(.+?),? (?:with |\()?(\d\d?) cards\)?", text):
        rows = [f"{row} with {sized[2]} cards" for row in read_rows(sized[1], section)]
        return rows if set(rows) <= SIZED_ROWS.keys() else []
    if row := _one_row(text, section):
        return [row]
    if rows := _rows_of_several(text, section):
        return rows
    first = last = None
    if upwards := re.fullmatch(
        r"(.+?) ?(?:\+|(?:and|or|&) (?:up|more|higher|above|over))|(?:>=|≥) ?(.+)", text
    ):
        first = _one_row(upwards[1] or upwards[2], section)
        last = first and _same_kind(first)[-1]
    elif downwards := re.fullmatch(
        r"(.+?) ?(?:-|(?:and|or|&) (?:less|lower|below|under))|(?:<=|≤) ?(.+)", text
    ):
        last = _one_row(downwards[1] or downwards[2], section)
        first = last and _same_kind(last)[0]
    elif span := re.fullmatch(r"([^-]+)-([^-]+)", text):
        start, end = span[1].strip(), span[2].strip()
        if ace := re.match(rf"a{_BETWEEN_CARDS}", start):  # The end may leave it out: "A,8-10".
            end = ace[0] + end if end in _CARDS else end
        first, last = _one_row(start, section), _one_row(end, section)
    if first in NEVER_HELD:
        first = _same_kind(first)[0]
    if not first or not last or last not in _same_kind(first):
        return []
    lowest, highest = sorted((ROWS.index(first), ROWS.index(last)))
    return list(ROWS[lowest : highest + 1])


def _rows_of_several(text: str, section: str) -> list[str]:
    """As in "8-8 or A-A" and "A2/A3". Single cards, as in "10/6", would be those of one hand."""
    parts = re.split(r",? (?:or|and) |[/&]|, ", text)
    if len(parts) == 1 or (" or " not in text and any(part.strip() in _CARDS for part in parts)):
        return []
    each = [read_rows(part, section) for part in parts]
    return [row for rows in each for row in rows] if all(each) else []


def _rows_said_twice(one: str, other: str, section: str) -> list[str]:
    """As in "A,7 (18)" or "16 (8,8)". The two must agree."""
    if one.strip().isdigit():
        one, other = other, one
    rows = read_rows(one, section)
    if other.strip().isdigit() and len(rows) == 1 and rows[0] in ROWS:
        return rows if total_of_row(rows[0]).total == int(other) else []
    return rows if rows == read_rows(other, section) else []


def total_of_row(row: str) -> RowTotal:
    """The total that a row stands for."""
    kind, total, *_ = PAIR_ROWS.get(row, row).removeprefix("free ").split()
    return RowTotal(int(total), kind == "soft")


def _prefixed_rows(prefix: str, plain: list[str]) -> list[str]:
    """A doubled hand has one row for its total, whether that is hard or soft."""
    rows = [f"{prefix} {row if prefix == 'free' else row.removeprefix('hard ')}" for row in plain]
    return rows if all(row in FREE_ROWS or row in DOUBLED_ROWS for row in rows) else []


def _one_row(text: str, section: str) -> str | None:
    text = re.sub(r"(?<=\d)\.0+$", "", text)
    if section == "pair" and (
        points := _UP_CARDS.get(text) or _CARDS.get(re.sub("'?s$", "", text))
    ):
        return row_of_pair(points)
    if text in ("bj", "blackjack"):
        return "soft 21"
    if f"{section} {text}" in ROWS or f"{section} {text}" in NEVER_HELD:
        return f"{section} {text}"
    if re.fullmatch(rf"(11?){_BETWEEN_CARDS}\1", text):  # Beside another card, these are totals.
        text = "aa"
    if two := re.fullmatch(rf"{_ONE_CARD}{_BETWEEN_CARDS}{_ONE_CARD}", text):
        hand = example(_CARDS[two[1]], _CARDS[two[2]])
        if section == "soft" and hand.is_soft:
            return total_row(hand)
        return pair_row(hand) or (total_row(hand) if hand.is_soft else None)
    return None


def _same_kind(row: str) -> list[str]:
    return [other for other in ROWS if other[:4] == row[:4]]


def holds_rows(cell: str) -> bool:
    """Whether a later line of it begins with a hand."""
    starts = re.findall(r"\n\|?([^,;\t|\n]{1,40})[,;\t|]|\n *(\S+) +\S\S? ", cell)
    return any(read_rows(label or word) for label, word in starts)


def standing_beats_hitting(cell: Cell) -> bool:
    """In an ordinary casino's game. A chart is read before any rules are known."""
    (total, is_soft), up = total_of_row(cell.row), cell.column
    if isinstance(up, str):
        dealer = total_of_row(up)
        if dealer.total >= 17:
            return total > dealer.total
        up = min(dealer.total, 10) if dealer.total < 12 else 6  # The up card that it is most like.
    if is_soft:
        return total > 18 or (total == 18 and 2 <= up <= 8)
    return total > 16 or (total >= 12 and (4 if total == 12 else 2) <= up <= 6)


def d_means_hit(rows: Collection[str], codes: Collection[str | None]) -> bool:
    """Whether the letter D is no bare double: the chart tells it from Ds, or has our own rows."""
    return "Ds" in codes or not set(rows).isdisjoint(EXTRA_ROWS)
