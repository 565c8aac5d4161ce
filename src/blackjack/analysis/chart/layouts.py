"""Bring each layout of a chart to one list of what it says: a hand, a column and a code."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, takewhile, zip_longest
from typing import NamedTuple

from blackjack.analysis.card_points import symbol
from blackjack.analysis.chart import labels
from blackjack.analysis.chart.cells import UP_CARDS, Column, column_label
from blackjack.analysis.chart.labels import Section
from blackjack.errors import InvalidValueError, errors_at, quoted
from blackjack.plumbing.sheets import Line, text_lines

A_LAYOUT = (
    "A layout that works is the line 'hand,2,3,4,5,6,7,8,9,10,A' and then one for each hand, such "
    "as 'hard 16,S,S,S,S,S,H,H,Rh,Rh,Rh'. `blackjack solve -o chart.csv` writes one"
)

_MOST_OF_A_LINE = 7
_FEWEST_HANDS_ACROSS, _MOST_HANDS = 5, 60
_MOST_WORDS_IN_A_LABEL = 7
_OUR_LEGEND = re.compile(r"\bD double,? else hit\b")
_HARD = range(4, 21)
_DEALERS_KIND = re.compile(
    r"(?i)\W*dealer\W?s?\W+(?:has |shows )?(hard|soft)(?: totals?| hands?)?\W*"
)
_ALWAYS_SPLIT = re.compile(r"(?i)\balways split\b")
_NUMBER = re.compile(r"[-+\u2212]?[\d.,]+(e-?\d+)? ?%?", re.I)
_FRACTION = re.compile(r"(?!(0|100) ?%)[-+\u2212]?(\d*\.\d+|0,\d+|[\d.,]+ ?%)")
_YES = ("true", "yes", "y", "1")
_NOTHING = ("", "na", "n/a", "nan", "none", "null", "-", "0", "false", "no", "n")


Columns = Mapping[int, Column]
"""By the place in a line."""
Header = tuple[Section, Columns]


class Entry(NamedTuple):
    place: str
    section: Section
    hand: str
    column: str
    code: str
    unread: tuple[str, ...] = ()
    """The headings of a list's other columns, which might have told two entries apart."""


def text_entries(text: str) -> list[Entry]:
    if re.match(r'\s*\{\s*"', text):
        return _json_entries(text)
    text = re.sub(r"\ARules: .*(?=\s+House edge)", "", text)  # Ours, and a name may say anything.
    return entries(text_lines(_stacked(text), _is_header, labels.holds_rows))


def _is_header(cells: list[str]) -> bool:
    """A line of the dealer's totals from 4 to 11 passes for one of up cards, or of hands."""
    return bool(_up_cards(cells) or _list_roles(cells)) or _lists_hands(cells)


def entries(lines: list[Line]) -> list[Entry]:
    found = _entries(lines)
    if not any("p" in (labels.read_code(each.code) or "").lower() for each in found):
        for line in (line for line in lines if _ALWAYS_SPLIT.search(line.text)):
            raise InvalidValueError(f"{line.place} says to split, but no cell does: add the pairs")
    return with_d_as_dh(found) if any(_OUR_LEGEND.search(line.text) for line in lines) else found


def with_d_as_dh(found: list[Entry]) -> list[Entry]:
    """For a chart whose letter D is known to mean "double, or else hit"."""
    return [entry._replace(code="Dh") if entry.code in ("D", "d") else entry for entry in found]


def _entries(lines: list[Line]) -> list[Entry]:
    lines = list(_without_figures(lines))
    if _is_by_dealer_totals(lines):
        return list(_grid_entries(list(_with_soft_totals_named(lines)), _header_of_totals))
    blocks = _blocks(lines)
    if any(rest and _lists_hands(first.cells) for first, *rest in blocks):
        lines = list(_turned(blocks))
    if any(_up_cards(line.cells) for line in lines):
        return [each for table in _side_by_side(lines) for each in _grid_entries(table, _header)]
    if any(_list_roles(line.cells) for line in lines):
        return list(_list_entries(lines))
    raise InvalidValueError(f"no line lists the dealer's up cards. {A_LAYOUT}")


def _without_figures(lines: list[Line]) -> Iterator[Line]:
    """A table with fractions and no plays, such as one of chances, is no part of the chart."""
    starts = [at for at, line in enumerate(lines) if line.is_title or _is_header(line.cells)]
    for start, end in pairwise([0, *starts, len(lines)]):
        table = lines[start:end]
        bodies = [list(filter(None, line.cells))[1:] for line in table]
        texts = {text for body in bodies[1:] for text in body}
        if any(map(_FRACTION.fullmatch, texts)) and not any(map(labels.read_code, texts)):
            table = [
                line
                for line, body in zip(table, bodies, strict=True)
                if not _is_header(line.cells) and not (body and all(map(_NUMBER.fullmatch, body)))
            ]
        yield from table


def _json_entries(text: str) -> list[Entry]:
    """As `blackjack solve --json` prints it."""
    try:
        document = json.loads(text, object_pairs_hook=tuple)
        found = [
            Entry("the chart", Section(), hand, up, code if isinstance(code, str) else quoted(code))
            for hand, codes in dict(document).get("chart", document)
            for up, code in codes
        ]
    except (ValueError, TypeError, RecursionError):
        raise InvalidValueError(f"this JSON holds no chart. {A_LAYOUT}") from None
    return with_d_as_dh(found) if "chart" in dict(document) else found


# A row for each hand, and a column for each up card


def _up_cards(cells: list[str], least: int = _MOST_OF_A_LINE) -> dict[int, int]:
    """If the line is a header, the up card that heads each place in it."""
    if len(cells) < least:
        return {}
    columns = {at: up for at, cell in enumerate(cells) if (up := labels.read_up_card(cell))}
    if len(set(columns.values())) < least:
        return {}
    if cells[0].lower() == "x" and list(columns.values()).count(10) > 1:
        del columns[0]  # It marks the corner, and is no ten.
    return {at: up for at, up in columns.items() if cells[at + 1 : at + 2] != ["cards"]}


def _dealer_totals(cells: list[str], least: int = _FEWEST_HANDS_ACROSS) -> dict[int, Column]:
    """Likewise, for a game in which both of the dealer's cards are up."""
    if len(cells) < least or any(map(labels.read_code, cells[1:])):
        return {}
    columns = {
        at: total
        for at, cell in enumerate(cells[:_MOST_HANDS])
        if (total := labels.read_dealer_total(cell)) and cells[at + 1 : at + 2] != ["cards"]
    }
    return columns if len(set(columns.values())) >= least else {}


def _with_soft_totals_named(lines: list[Line]) -> Iterator[Line]:
    """A bare number is soft under "Dealer's soft totals", or once all the hard ones have come."""
    is_soft = False
    for line in lines:
        words = " ".join(cell for cell in line.cells if not cell.isdigit()).strip()
        if kind := _DEALERS_KIND.fullmatch(words):
            is_soft = kind[1].lower() == "soft"
        bare = [at for at in _dealer_totals(line.cells, least=2) if line.cells[at].isdigit()]
        if not is_soft:
            has_all = sorted(int(line.cells[at]) for at in bare[: len(_HARD)]) == list(_HARD)
            bare = bare[len(_HARD) :] if has_all else []
        cells = [f"soft {cell}" if at in bare else cell for at, cell in enumerate(line.cells)]
        yield line._replace(cells=cells)


def _is_by_dealer_totals(lines: list[Line]) -> bool:
    """Totals also head a table that is on its side, but each line of that is an up card's."""
    if any({2, 3} <= set(_up_cards(line.cells).values()) for line in lines):
        return False
    heads = (line.cells[at] for line in lines for at in _dealer_totals(line.cells))
    return not all(map(labels.read_up_card, heads)) and any(map(_is_a_hands_row, lines))


def _is_a_hands_row(line: Line) -> bool:
    label = " ".join(takewhile(lambda cell: not labels.read_code(cell), line.cells)).strip()
    has_codes = sum(bool(labels.read_code(cell)) for cell in line.cells) >= _FEWEST_HANDS_ACROSS
    return has_codes and bool(labels.read_rows(label)) and not labels.read_up_card(label)


def _lists_hands(cells: list[str]) -> bool:
    """Whether it heads a table whose hands run across, by more than what could be up cards."""
    hands = (
        cell
        for cell in cells[:_MOST_HANDS]
        if not labels.read_up_card(cell) and labels.read_rows(cell)
    )
    has_enough = len(cells) >= _MOST_OF_A_LINE and len(set(hands)) >= _FEWEST_HANDS_ACROSS
    return has_enough and not any(map(labels.read_code, cells[1:]))


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Each line, with those under it that begin with an up card."""
    blocks: list[list[Line]] = []
    for line in lines:
        is_header = _lists_hands(line.cells) or _up_cards(line.cells)
        if blocks and not is_header and labels.read_up_card(next(filter(None, line.cells), "")):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _turned(blocks: list[list[Line]]) -> Iterator[Line]:
    """Tables that have a line for each up card, with their lines and columns changed over."""
    for first, *rest in blocks:
        if not rest:
            yield first
            continue
        if len(rest) > _MOST_HANDS:
            raise InvalidValueError(f"{first.place}: there are more lines under it than up cards")
        corner = [""] * (len(rest[0].cells) - len(first.cells) == 1)  # It may be left out.
        columns = zip_longest(corner + first.cells, *(line.cells for line in rest), fillvalue="")
        for number, cells in enumerate(columns, 1):
            yield Line(f"column {number} under {first.place}", list(cells))


def _stacked(text: str) -> str:
    """Two tables side by side in aligned text, as the terminal shows them, one above the other."""
    pair = re.search(r"^ {0,20}\w+(?: +\w\w?){10} +(?=\w+(?: +\w\w?){10} *\r?$)", text, re.M)
    if not pair or not _up_cards(pair[0].split()):
        return text
    lines, cut = text[pair.start() :].splitlines(), len(pair[0])
    is_whole = [len(line) <= cut or line[cut - 2 : cut].strip() != "" for line in lines]
    left = [line if whole else line[:cut] for line, whole in zip(lines, is_whole, strict=True)]
    right = [line[cut:] for line, whole in zip(lines, is_whole, strict=True) if not whole]
    return text[: pair.start()] + "\n".join(left + right)


def _side_by_side(lines: list[Line]) -> list[list[Line]]:
    """Cut the lines wherever a header's up cards begin again."""
    cuts = set()
    for line in lines:
        columns = list(_up_cards(line.cells).items())
        for (before, _), (_, up) in pairwise(columns):
            if len(columns) >= 2 * len(UP_CARDS) and up == columns[0][1]:
                cuts.add(before + 1)
    if len(cuts) > len(UP_CARDS):
        raise InvalidValueError(f"too many tables stand side by side. {A_LAYOUT}")
    edges = [0, *sorted(cuts), None]
    return [
        [line if line.is_title else Line(line.place, line.cells[start:end]) for line in lines]
        for start, end in pairwise(edges)
    ]


def _grid_entries(
    lines: list[Line], read_header: Callable[[list[str], Section | None], Header | None]
) -> Iterator[Entry]:
    columns: Columns = {}
    heading, section = None, Section()
    for line in lines:
        with errors_at(line.place):
            if line.is_title:
                columns, heading = {}, labels.read_section(line.text)
            elif header := read_header(line.cells, heading):
                (section, columns), heading = header, None
            elif named := labels.read_section(line.text):
                section = heading = named
            elif row := columns and _row(line.cells, columns, section):
                heading = None
                yield from (Entry(line.place, section, row[0], *cell) for cell in row[1])
            else:
                _check_note(line.cells)


def _header(cells: list[str], heading: Section | None) -> Header | None:
    columns = _up_cards(cells, least=2)
    section, _ = header = _with_section(cells, columns, heading)
    is_short = len(set(columns.values())) < _MOST_OF_A_LINE
    has_codes = any(map(labels.read_code, cells[1:]))
    if not columns or (is_short and (has_codes or not section.is_surrender)):
        return None
    missing = [symbol(up) for up in UP_CARDS if up not in columns.values()]
    if missing and not section.is_surrender:
        raise InvalidValueError(f"the header has no column {', '.join(missing)}. {A_LAYOUT}")
    return header


def _header_of_totals(cells: list[str], heading: Section | None) -> Header | None:
    columns = _dealer_totals(cells, least=1)
    section, _ = header = _with_section(cells, columns, heading)
    is_short = len(set(columns.values())) < _FEWEST_HANDS_ACROSS
    if not columns or (is_short and not (section.is_surrender and max(columns) > 0)):
        return None
    for at in range(min(columns), len(cells)):
        if at not in columns and re.fullmatch(r"\d.*|[AT]", cells[at]):
            raise InvalidValueError(
                f"{quoted(cells[at])} is no total that the dealer shows: "
                "give each its own column, headed as in 12, soft 13 or A2"
            )
    return header


def _with_section(cells: list[str], columns: Columns, heading: Section | None) -> Header:
    words = " ".join(cell for at, cell in enumerate(cells) if at not in columns or cell == "cards")
    sized = re.search(r"with \d\d? cards", " ".join(cells).lower())
    section = labels.read_section(sized[0] if sized else words.strip()) or heading or Section()
    if not words.strip() and 0 in columns:  # The empty corner cell was left out.
        return section, {at + 1: column for at, column in columns.items()}
    return section, columns


def _row(
    cells: list[str], columns: Columns, section: Section
) -> tuple[str, list[tuple[str, str]]] | None:
    """The hand, and each column with its text. A line that is no row gives nothing."""
    cells = _with_whole_label(cells, min(columns), section)
    after = [cell for at, cell in enumerate(cells) if at > min(columns) and at not in columns]
    beside = list(filter(None, [*reversed(cells[: min(columns)]), *after]))
    texts = [(column_label(each), "".join(cells[at : at + 1])) for at, each in columns.items()]
    codes = sum(bool(labels.read_code(text)) for _, text in texts)
    label = next((cell for cell in beside if labels.names_a_hand(cell, section)), None)
    if label is None:
        if _is_legend(cells):
            return None
        if codes >= _MOST_OF_A_LINE or (codes and section.is_surrender and not beside):
            fault = f"{quoted(beside[0])} is no hand" if beside else "the row has no label"
            raise InvalidValueError(f"{fault}: write 16, A7, 88, soft 18 or 5-8")
        return None
    if not codes and labels.is_also_a_title(" ".join(filter(None, cells))):
        return None
    if any(labels.read_code(cell) for cell in beside if cell != label):
        raise InvalidValueError(f"row {label} has more cells than the header has up cards")
    return label, texts


def _is_legend(cells: list[str]) -> bool:
    """Codes beside their meanings, as in "H hit, S stand"."""
    words = list(filter(None, cells))
    lengths = [len(word) for word in words if labels.read_code(word)]
    return bool(lengths and labels.read_code(words[0])) and min(lengths) <= 2 < max(lengths)


def _with_whole_label(cells: list[str], first_column: int, section: Section) -> list[str]:
    """A label may fill several cells: it has columns of its own, or the separator is in it."""
    for end in range(min(len(cells), first_column + _MOST_WORDS_IN_A_LABEL), 0, -1):
        label = " ".join(filter(None, cells[:end]))
        codes_follow = end >= first_column or labels.read_code("".join(cells[end : end + 1]))
        is_whole = first_column and cells[end - 1] not in ("", "-") and codes_follow
        if is_whole and labels.names_a_hand(label, section):
            return [*[""] * (first_column - 1), label, *cells[end:]]
    return cells


def _check_note(cells: list[str]) -> None:
    """A title, a legend or a note is passed over, unless it says how to play a hand."""
    text = " ".join(filter(None, cells))
    if labels.gives_a_play(text):
        raise InvalidValueError(
            f"{quoted(text)} names a hand, but is no row of a table: "
            "write it as a row under the up cards, or take it out"
        )


# A line for each cell


def _list_roles(cells: list[str]) -> dict[int, str]:
    """If the line is a header such as "hand, dealer, action", what each place in it holds."""
    roles = {at: role for at, cell in enumerate(cells) if (role := labels.read_role(cell))}
    found = list(roles.values())
    return roles if found.count("up") == found.count("play") == 1 and "hand" in found else {}


def _list_entries(lines: list[Line]) -> Iterator[Entry]:
    for header, rows in _lists(lines):
        roles = _list_roles(header)
        up, play = (next(at for at in roles if roles[at] == role) for role in ("up", "play"))
        texts = {at: {row.cells[at].lower() for row, _ in rows} for at in range(len(header))}
        # Whatever its heading, a column of "hard", "soft" and "pair" is about the hand.
        kinds = [at for at in texts if at not in roles and all(map(labels.read_section, texts[at]))]
        of_hand = sorted([*kinds, *(at for at in roles if roles[at] == "hand")])
        flags = {at for at in of_hand if texts[at] <= {*_YES, *_NOTHING}}
        unread = tuple(
            name for at, name in enumerate(header) if at not in (*roles, *kinds) and name
        )
        for (place, cells, _), section in rows:
            hand = _hand([(header[at], cells[at], at in flags) for at in of_hand])
            yield Entry(place, section, hand, cells[up], cells[play], unread)


def _lists(lines: list[Line]) -> list[tuple[list[str], list[tuple[Line, Section]]]]:
    """Each header, and the lines under it with a cell for each heading."""
    lists: list[tuple[list[str], list[tuple[Line, Section]]]] = []
    roles: dict[int, str] = {}
    section = Section()
    for line in lines:
        with errors_at(line.place):
            if found := _list_roles(line.cells):
                if "count" in found.values():
                    raise InvalidValueError("this is a list of index plays, and not a chart")
                roles = found
                lists.append((line.cells, []))
            elif named := labels.read_section(line.text):
                section = named
            elif not lists or not labels.is_listed(line.cells):
                _check_note(line.cells)
            else:
                header, rows = lists[-1]
                cells = labels.aligned(line.cells, roles, len(header))
                rows.append((Line(line.place, cells), section))
    return lists


def _hand(fields: list[tuple[str, str, bool]]) -> str:
    """One label from columns such as a kind, a total, "is it soft" and a pair's card.

    Each field is a heading, a cell, and whether its whole column says only yes or no.
    """
    kinds, values = [], []
    for name, value, is_flag in fields:
        kind = re.search("soft|pair|hard", name.lower().replace("ace", "soft"))
        if value.lower() in _NOTHING:
            continue
        if labels.read_section(value):
            kinds.append(value)
        elif kind and is_flag:
            kinds.append(kind[0])
        elif kind and kind[0] == "pair":
            return f"pair {value}"
        else:
            values.append(value)
    if {"pair", "soft"} <= set(kinds) and values == ["12"]:
        return "pair A"
    return " ".join(["pair"] if "pair" in kinds else kinds[:1]) + " " + " ".join(values)
