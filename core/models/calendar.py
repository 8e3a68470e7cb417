"""The time of day and of year, as smooth waves."""

import numpy as np
import pandas as pd

from core.data.step import DAY, YEAR


def waves(times: pd.DatetimeIndex, period: float, harmonics: int) -> list[np.ndarray]:
    seconds = times.as_unit("s").to_numpy("int64")
    angle = (seconds % int(period) * (2 * np.pi / period)).astype(np.float32)
    return [wave(harmonic * angle) for harmonic in range(1, harmonics + 1) for wave in (np.sin, np.cos)]


def calendar(times: pd.DatetimeIndex, day: bool, year: bool) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The terms for the day, and those for the year, which include how the day's shape changes through it."""
    daily = waves(times, DAY, 3) if day else []
    yearly = waves(times, YEAR, 3) if year else []
    return daily, yearly + [one * other for one in daily[:4] for other in yearly[:2]]
