"""A textbook as one file, for the exported site: a zip of its sheets, each read when wanted."""

import io
import json
import zipfile
import zlib
from collections import ChainMap
from functools import cache
from typing import Any

from blackjack.analysis.card_points import POINTS
from blackjack.analysis.chart import Chart
from blackjack.analysis.chart.reading import read_cells
from blackjack.errors import InvalidValueError
from blackjack.storage.values import rules_to_store, stored_rules
from blackjack.ui.coach.textbook import Sheet, SheetName, Textbook, sheet_names

_SUMMARY = "game.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError)


def packed(book: Textbook) -> dict[str, bytes]:
    """The files of the zip. A sheet of split hands has only those that differ from unsplit ones."""
    summary = {
        "rules": rules_to_store(book.rules),
        "chart": book.chart.to_csv(),
        "chart_return": book.chart_return,
        "dealer_busts": [book.dealer_busts[up] for up in POINTS],
    }
    files: dict[str, object] = {_SUMMARY: summary}
    unsplit = {up: dict(book.sheet(SheetName(up))) for up in POINTS}
    for name in sheet_names(book.rules):
        usual = unsplit[name.up]
        files[_file_name(name)] = (
            _differences(book.sheet(name), usual) if name.split_card else usual
        )
    return {name: json.dumps(each, separators=(",", ":")).encode() for name, each in files.items()}


def unpacked(content: bytes) -> Textbook:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _DAMAGE:
        raise _damaged() from None

    def read(name: str) -> Any:
        try:
            return json.loads(archive.read(name))
        except _DAMAGE:
            raise _damaged() from None

    @cache
    def sheet(name: SheetName) -> Any:
        own = read(_file_name(name))
        return ChainMap(own, sheet(SheetName(name.up))) if name.split_card else own

    summary = read(_SUMMARY)
    return Textbook(
        rules=stored_rules(summary["rules"]),
        chart=Chart(read_cells(summary["chart"])),
        chart_return=summary["chart_return"],
        dealer_busts=dict(zip(POINTS, summary["dealer_busts"], strict=True)),
        sheet=sheet,
    )


def _differences(sheet: Sheet, usual: Sheet) -> Sheet:
    return {hand: plays for hand, plays in sheet.items() if plays != usual.get(hand)}


def _file_name(name: SheetName) -> str:
    return f"{name.up}-{name.split_card}{'-later' if name.lacks_first_bet else ''}.json"


def _damaged() -> InvalidValueError:
    return InvalidValueError(
        "the coach's values for this game are damaged: the site's owner must upload them again"
    )
