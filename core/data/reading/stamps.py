"""A whole column of times, parsed by way of its distinct dates and its distinct times of day."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.dates import REWRITES, STAMP, Form, date_parts, read_clock
from core.data.reading.grid import as_floats, sample
from core.data.step import DAY

# A number's range, then the seconds in one and the time of zero.
COUNTS = {
    "days as a spreadsheet counts them": (10_000, 70_000, DAY, -25_569 * DAY),
    "seconds since 1970, in UTC": (1e8, 4e9, 1, 0),
    "milliseconds since 1970, in UTC": (1e11, 4e12, 1e-3, 0),
}
DECIMAL_YEARS = "months as decimal years"
UTC_NAMES = {"Z": 0, "UTC": 0, "GMT": 0}
# Some of these mean another zone elsewhere, so they count only where a file changes between two of them.
ZONE_HOURS = UTC_NAMES | {
    **{"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3},
    **{"AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}


@dataclass(frozen=True, eq=False)
class Stamps:
    form: Form
    """The one form that is read: the commonest."""
    numbers: np.ndarray
    """Three for each distinct date, and NaN for one of another form."""
    date_codes: np.ndarray
    """Each row's place in `numbers`."""
    seconds: np.ndarray
    offsets: np.ndarray

    def clock_count(self) -> int:
        return len(np.unique(self.seconds[np.isfinite(self.seconds)]))


def split_stamps(cells: pd.Series) -> Stamps:
    codes, texts = pd.factorize(cells)
    text = pc.utf8_normalize(pa.array(texts), "NFKC")
    some = sample(pd.Series(texts))
    for pattern, usual in REWRITES.items():
        if some.str.fullmatch(pattern).any():
            text = pc.replace_substring_regex(text, pattern, usual)
    found = pc.extract_regex(text, STAMP)
    date_codes, dates = pd.factorize(pc.coalesce(pc.struct_field(found, "date"), text).to_pandas())
    clocks = pc.replace_substring_regex(pc.struct_field(found, "clock").fill_null(""), r"(:\d\d\.\d)\d+", r"\1")
    seconds, offsets = read_clocks(clocks.to_pandas())
    parts = np.array([date_parts(each) for each in dates.tolist()], float).reshape(-1, 4)
    counts = np.bincount(parts[date_codes[codes], 0].astype(int), minlength=len(Form))
    form = Form(1 + int(counts[1:].argmax())) if counts[1:].any() else Form.NONE
    numbers = np.where((parts[:, :1] == form) & (form != Form.NONE), parts[:, 1:], np.nan)
    return Stamps(form, numbers, date_codes[codes], seconds[codes], offsets[codes])


def read_clocks(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Seconds since midnight and seconds ahead of UTC, each NaN where unknown."""
    codes, texts = pd.factorize(cells)
    clocks = [read_clock(unicodedata.normalize("NFKC", text)) or (np.nan, "") for text in texts.tolist()]
    zones = {zone for _, zone in clocks} - {""}
    # So many offsets are the ends of ranges, as in 01:00-02:00.
    offsets = {} if len(zones) > 7 else {zone: _offset(zone, alone=len(zones) == 1) for zone in zones}
    table = np.array([(seconds, offsets.get(zone, np.nan)) for seconds, zone in clocks], float).reshape(-1, 2)
    return table[codes, 0], table[codes, 1]


def _offset(zone: str, alone: bool) -> float:
    if found := re.search(r"([-+]) ?(\d\d?):?(\d\d)?$", zone):
        seconds = int(found[2]) * 3600 + int(found[3] or 0) * 60
        return np.nan if seconds > 14 * 3600 else -seconds if found[1] == "-" else seconds
    return (UTC_NAMES if alone else ZONE_HOURS).get(zone, np.nan) * 3600


def counted_from(cells: pd.Series) -> str:
    """What a column of numbers counts, if it can be a count of time."""
    values = as_floats(sample(cells))
    years = np.unique(values[(values > 1600) & (values < 2200)])
    if len(years) > 2 and (np.abs(np.diff(years) - 1 / 12) < 0.011).mean() > 0.8:
        return DECIMAL_YEARS
    fits = (name for name, (low, high, *_) in COUNTS.items() if ((values > low) & (values < high)).mean() > 0.9)
    return next(fits, "") if len(values) else ""
