"""The split by time. A forecast belongs to the period that its own time is in, wherever its origin is."""

from datetime import datetime

import numpy as np
import pandas as pd

from core.models.readings import ahead
from core.settings import Task


def on_clock(time: datetime, times: pd.DatetimeIndex) -> pd.Timestamp:
    """A time as the index would write it. Where only one of them has an offset, the wall clock is what counts."""
    stamp = pd.Timestamp(time)
    return stamp.tz_convert(times.tz) if stamp.tz and times.tz else stamp.tz_localize(times.tz)


def row_of(time: datetime, times: pd.DatetimeIndex) -> int:
    """The first row at or after a time."""
    return int(np.count_nonzero(times < on_clock(time, times)))


def split_rows(times: pd.DatetimeIndex, task: Task) -> tuple[int, int]:
    """The first rows of the validation and test periods."""
    return row_of(task.validation_start, times), row_of(task.test_start, times)


def scored(target: np.ndarray, horizon: int, start: int, end: int) -> np.ndarray:
    """For each origin and lead, whether that forecast meets a real reading between these rows."""
    inside = np.full(len(target), np.nan, np.float32)
    inside[start:end] = target[start:end]
    return ~np.isnan(ahead(inside, horizon))[~np.isnan(target)]
