"""A column that holds the time of day."""

import re

import numpy as np
import pandas as pd

from core.data.quantities import plain, says
from core.data.reading.dates import read_clock
from core.data.reading.grid import all_within, as_floats, sample
from core.data.reading.names import CALENDAR, PERIOD, PLACE, STATION, is_named, is_part
from core.data.reading.stamps import read_clocks
from core.data.step import DAY


def read_clock_column(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """A column of its own may also hold hours, fractions of a day, numbered periods, or 930 for 09:30."""
    numbers = as_floats(cells)
    known = numbers[np.isfinite(numbers)]
    if len(known) <= len(numbers) / 2:
        seconds, offsets = read_clocks(cells)
        return np.where(cells == "", np.nan, seconds), offsets
    top, fractions = np.quantile(known, 0.95), known % 1
    if periods := _periods_a_day(known):
        seconds = (numbers - known.min()) * DAY / periods
    elif top > 2400:
        seconds = numbers // 10_000 * 3600 + numbers // 100 % 100 * 60 + numbers % 100
    elif top > 24 or (len(cells) <= 3 and cells.str.fullmatch(r"00\d\d").all()):
        seconds = numbers // 100 * 3600 + numbers % 100 * 60
    elif top <= 1 and fractions.any():
        seconds = numbers * DAY
    elif fractions.any() and fractions.max() < 0.6 and not np.isin(fractions, (0, 0.25, 0.5)).all():
        seconds = numbers // 1 * 3600 + numbers % 1 * 6000
    else:
        seconds = numbers * 3600
    return np.where((seconds >= 0) & (seconds <= DAY), seconds, np.nan), np.full(len(cells), np.nan)


def tells_time(name: str, column: pd.Series) -> bool:
    """For a column that stands beside dates that repeat, under no usual name."""
    if says(name, STATION, PLACE):
        return False
    word = plain(name).partition(" ")[0]
    begins_like_one = len(word) > 2 and is_part(word, "clock") and not is_named(name, CALENDAR)
    numbered = says(name, PERIOD) and _periods_a_day(as_floats(column)) > 0
    return numbered or is_clock(column) or _runs_through_day(column) or (begins_like_one and is_hour(column))


def is_clock(column: pd.Series) -> bool:
    texts = sample(column).head(200)
    written = r"\d[:hH时時点시]|\d\.\d\d\.\d|\d ?(UTC|Z|[AaPp][Mm])"
    return sum(bool(re.search(written, text) and read_clock(text)) for text in texts) > 0.8 * len(texts)


def is_hour(column: pd.Series) -> bool:
    values = as_floats(sample(column))
    fit = (values >= 0) & (values % 100 < 60) & (values <= 240_000)
    return bool(fit.sum() > 0.9 * len(values) or _periods_a_day(values))


def _runs_through_day(column: pd.Series) -> bool:
    """Whether it holds hours, or 930 for 09:30, that go round the day in even steps."""
    if not all_within(column, 0, 2400):
        return False
    values = as_floats(column.head(3_000))
    minutes = values * 60 if all_within(column, 0, 24) else values // 100 * 60 + values % 100
    steps = np.diff(minutes[np.isfinite(minutes)]) % 1440
    steps = steps[steps > 0]
    if len(steps) < 4:
        return False
    step = min(np.median(steps), 1440 - np.median(steps))
    even = np.isin(steps, (step, 1440 - step)).mean() > 0.8
    return bool(even and step <= 360 and np.nanmax(minutes) - np.nanmin(minutes) + step >= 1380)


def _periods_a_day(numbers: np.ndarray) -> int:
    """48 where the half hours of each day are numbered, and likewise for shorter periods. Otherwise 0."""
    seen = np.unique(numbers[np.isfinite(numbers)])
    counted = len(numbers) >= 2 * len(seen) > 0 and seen[0] in (0, 1) and (np.diff(seen) == 1).all()
    # The day on which the clocks go back has an hour more.
    return next((each for each in (48, 96, 144, 288) if counted and len(seen) in (each, each + each // 24)), 0)
