"""What a single cell looks like, for finding the separator and the header."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

import pandas as pd

from core.data.reading.dates import REWRITES, STAMP, date_parts, read_clock
from core.data.reading.numbers import NOTHING


class Kind(IntEnum):
    EMPTY = 0
    NUMBER = 1
    TIME = 2
    TEXT = 3


NUMBER = r"[-+−(]?(?:\d{1,3}(?:[ ,.']\d{3})+|\d*)[.,]?\d+(?:[eE][-+]?\d+)?(?: ?[^\d\s,;|]{1,4}\d?)?"
SMALL_NUMBER = re.compile(r"-?[0-9]{1,3}(\.[0-9]+)?")
YEAR_OR_MORE = r"(18|19|20)\d\d((0\d|1[0-2])(\d\d){0,4})?(\.0)?"


@lru_cache(maxsize=20_000)
def kind(cell: str) -> Kind:
    if SMALL_NUMBER.fullmatch(cell):
        return Kind.NUMBER
    if len(cell) > 80:
        return Kind.EMPTY if re.fullmatch(NOTHING, cell) else Kind.TEXT
    cell = unicodedata.normalize("NFKC", cell)
    if re.fullmatch(NOTHING, cell):
        return Kind.EMPTY
    if re.fullmatch(YEAR_OR_MORE, cell):
        return Kind.TIME
    if not re.fullmatch(r"[-+]?\d*[.,]?\d*", cell) and _is_time(cell):
        return Kind.TIME
    return Kind.NUMBER if re.fullmatch(rf"{NUMBER}( ?[/~] ?{NUMBER})?", cell) else Kind.TEXT


def is_text(texts: pd.Series) -> bool:
    kinds = [kind(text) for text in texts.iloc[:: len(texts) // 100 + 1].tolist()]
    return kinds.count(Kind.TEXT) > (len(kinds) - kinds.count(Kind.EMPTY)) / 2


def _is_time(cell: str) -> bool:
    for pattern, usual in REWRITES.items():
        cell = re.sub(pattern, usual, cell)
    if stamp := re.match(STAMP, cell):
        return bool(date_parts(stamp["date"])[0] and read_clock(stamp["clock"]))
    return bool(date_parts(cell)[0] or (re.match(r"'?\d\d?:\d\d", cell) and read_clock(cell)))
