"""Daylight saving in times that carry no offset."""

import numpy as np
import pandas as pd

# One zone for each common rule of when the clocks change.
ZONES = (
    "Europe/Berlin",
    "Europe/London",
    "Europe/Athens",
    "America/New_York",
    "Australia/Sydney",
    "Pacific/Auckland",
    "America/Mexico_City",
    "America/Santiago",
    "America/Sao_Paulo",
    "Asia/Jerusalem",
)


def zone_of(times: pd.DatetimeIndex, repeated: np.ndarray) -> str:
    """A zone whose clocks went back just where the times repeat and never showed a skipped hour, or nothing."""
    if not 0 < repeated.sum() <= max(len(times) // 50, 60) or len(times.unique()) < 4:
        return ""
    for zone in ZONES:
        twice = np.asarray(times[repeated].tz_localize(zone, ambiguous="NaT", nonexistent="shift_forward").isna())
        if twice.any() and (~twice).sum() <= len(times) // 100 and not in_standard_time(times, zone).hasnans:
            return zone
    return ""


def in_standard_time(times: pd.DatetimeIndex, zone: str, second: np.ndarray | None = None) -> pd.DatetimeIndex:
    """The times with summer's hour taken off. `second` marks those of the second pass through a repeated hour."""
    summer = np.ones(len(times), bool) if second is None else ~second
    moments = times.tz_localize(zone, ambiguous=summer, nonexistent="NaT").tz_convert(None)
    standard = min(
        pd.Timestamp(times.max().year, month, 1, 12, tz=zone).utcoffset() or pd.Timedelta(0) for month in (1, 7)
    )
    return moments + standard


def could_follow(times: pd.DatetimeIndex, zone: str) -> bool:
    """Whether the times stay clear of every change of the zone's clocks, so that they say nothing either way."""
    return not times.tz_localize(zone, ambiguous="NaT", nonexistent="NaT").hasnans
