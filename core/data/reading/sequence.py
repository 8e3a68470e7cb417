"""Times that read well one by one, and that the order of the rows shows to be wrong."""

import numpy as np
import pandas as pd

from core.data.reading.date_order import days_since_1970
from core.data.reading.log import Log
from core.data.step import DAY
from core.data.wording import counted


def in_sequence(seconds: np.ndarray, log: Log) -> np.ndarray:
    if not (seconds[1:] < seconds[:-1]).any():
        return seconds
    known, mended = np.isfinite(seconds), seconds.copy()
    mended[known] = _closing_midnights(
        seconds[known] if log.options.date_order else _unswapped(seconds[known], log), log
    )
    return mended


def _unswapped(seconds: np.ndarray, log: Log) -> np.ndarray:
    """A spreadsheet set to another country swaps day and month wherever it can: on the first 12 days of each month."""
    codes, days = pd.factorize(seconds // DAY)
    dates = pd.DatetimeIndex(days.astype("M8[D]"))
    other = days_since_1970(dates.year.to_numpy(), dates.day.to_numpy(), dates.month.to_numpy())
    swapped = np.where(np.isnan(other), days, other)
    if _runs_one_way(days) or not _runs_one_way(swapped) or (swapped != days).sum() < 8 or dates.day.max() <= 12:
        return seconds
    shifts = (swapped - days)[codes] * DAY
    first = int((swapped != days).argmax())
    log.note(
        "Time",
        f"Day and month were swapped back in {counted(int(np.count_nonzero(shifts)), 'row')}, as only then are the "
        f"dates in order: {dates[first]:%Y-%m-%d} is {swapped[first].astype('M8[D]')}. "
        "Choose a date order to read them as written",
        True,
    )
    return seconds + shifts


def _runs_one_way(days: np.ndarray) -> bool:
    steps = np.diff(days)
    return bool((steps > 0).all() or (steps < 0).all())


def _closing_midnights(seconds: np.ndarray, log: Log) -> np.ndarray:
    """Where each date's rows run 22:00, 23:00, 00:00, that midnight is the one that ends the day."""
    starts = np.diff(seconds, prepend=np.nan) != 0
    times = seconds[starts]
    midnight, closing = times % DAY == 0, np.zeros(len(times), bool)
    closing[2:] = midnight[2:] & (times[2:] // DAY == times[:-2] // DAY) & (times[1:-1] > times[:-2])
    closing[2:] &= times[2:] // DAY == times[1:-1] // DAY
    # With more of its date to come, it opens the day of another station or parameter.
    closing[:-1] &= times[1:] // DAY != times[:-1] // DAY
    if closing.sum() <= 0.8 * midnight.sum():
        return seconds
    rows = closing[starts.cumsum() - 1]
    log.note(
        "Time",
        f"00:00 follows the other hours of its date, and was read as 24:00 in {counted(int(rows.sum()), 'row')}",
        True,
    )
    return seconds + DAY * rows
