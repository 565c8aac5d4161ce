"""A table of values as one file for the exported site: a zip of slices, each read when wanted."""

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
from blackjack.ui.coach.value_table import SliceKey, ValueSlice, ValueTable, slice_keys

_SUMMARY = "game.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError)


def packed(value_table: ValueTable) -> dict[str, bytes]:
    """The files of the zip. A slice of split hands has only those that differ from unsplit ones."""
    summary = {
        "rules": rules_to_store(value_table.rules),
        "chart": value_table.chart.to_csv(),
        "chart_return": value_table.chart_return,
        "dealer_busts": [value_table.dealer_busts[up] for up in POINTS],
    }
    files: dict[str, object] = {_SUMMARY: summary}
    unsplit = {up: dict(value_table.value_slice(SliceKey(up))) for up in POINTS}
    for key in slice_keys(value_table.rules):
        usual = unsplit[key.up]
        files[_file_name(key)] = (
            _differences(value_table.value_slice(key), usual) if key.split_card else usual
        )
    return {name: json.dumps(each, separators=(",", ":")).encode() for name, each in files.items()}


def unpacked(content: bytes) -> ValueTable:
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
    def value_slice(key: SliceKey) -> Any:
        own = read(_file_name(key))
        return ChainMap(own, value_slice(SliceKey(key.up))) if key.split_card else own

    summary = read(_SUMMARY)
    return ValueTable(
        rules=stored_rules(summary["rules"]),
        chart=Chart(read_cells(summary["chart"])),
        chart_return=summary["chart_return"],
        dealer_busts=dict(zip(POINTS, summary["dealer_busts"], strict=True)),
        value_slice=value_slice,
    )


def _differences(value_slice: ValueSlice, usual: ValueSlice) -> ValueSlice:
    return {hand: plays for hand, plays in value_slice.items() if plays != usual.get(hand)}


def _file_name(key: SliceKey) -> str:
    hand = "-free" if key.is_free else "-later" if key.lacks_first_bet else ""
    return f"{key.up}-{key.split_card}{hand}.json"


def _damaged() -> InvalidValueError:
    return InvalidValueError(
        "the coach's values for this game are damaged: the site's owner must upload them again"
    )
