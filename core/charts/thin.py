"""A long series as a bounded number of points that look the same."""

import numpy as np
import pandas as pd

BUCKETS = 1200
Window = tuple[pd.Timestamp, pd.Timestamp]


def telling_rows(values: np.ndarray, buckets: int = BUCKETS) -> np.ndarray:
    """Of each bucket: its lowest and highest reading, and a gap if it has one wide enough to see."""
    if len(values) <= 3 * buckets:
        return np.arange(len(values))
    size = -(-len(values) // buckets)
    grid = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    gaps = np.isnan(grid)
    low, high = np.where(gaps, np.inf, grid).argmin(axis=1), np.where(gaps, -np.inf, grid).argmax(axis=1)
    gap = np.where(gaps.any(axis=1), size - 1 - gaps[:, ::-1].argmax(axis=1), low)
    gap = np.where(gaps.sum(axis=1) * 4 < size, low, gap)
    rows = np.stack([low, high, gap]) + np.arange(len(grid)) * size
    return np.unique(np.r_[0, rows.ravel(), len(values) - 1].clip(max=len(values) - 1))


def thin(series: pd.Series, window: Window | None = None) -> pd.Series:
    """Spikes and gaps survive. With a window, the detail goes there, and the rest is a sketch to pan into."""
    values = series.to_numpy()
    if window is None:
        return series.iloc[telling_rows(values)]
    ends = pd.DatetimeIndex(series.index).tz_localize(None).searchsorted([time.floor("s") for time in window])
    start, end = max(int(ends[0]) - 1, 0), int(ends[1]) + 1
    detail = start + telling_rows(values[start:end])
    return series.iloc[np.union1d(detail, telling_rows(values, BUCKETS // 4))]


def lonely(series: pd.Series) -> pd.Series:
    """The readings with a gap on both sides, which a line cannot show."""
    return series[series.notna() & series.shift(1).isna() & series.shift(-1).isna()]
