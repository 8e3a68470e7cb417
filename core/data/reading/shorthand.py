"""Numbers that observers write in place of a reading, which the quantity could not have as they stand."""

import numpy as np
import pandas as pd

from core.data.quantities import POLLUTANT, PRESSURE, SIGNED, SUNSHINE, WATER, is_quantity, never_negative, says
from core.data.reading.grid import sample
from core.data.reading.log import Log
from core.data.wording import counted

# The leading digits tell snow, sleet, dew or a trace, and the last ones an amount in a unit that may not be the file's.
CODED_AMOUNTS = ((30_000, 33_000), (999_000, 1_000_000))
NOT_OF_THE_AIR = r"vapou?r|dampf|deficit|partial|water|水汽|水氣|蒸気|증기"


def without_shorthand(values: np.ndarray, cells: pd.Series, name: str, log: Log) -> np.ndarray:
    if says(name, WATER) or not is_quantity(name):
        values = _without_coded_amounts(values, name, log)
    # An analyser that measures next to nothing does report small negatives.
    if never_negative(name) and not says(name, POLLUTANT):
        values = _without_negative_mark(values, name, log)
    if says(name, PRESSURE) and not says(name, SIGNED, NOT_OF_THE_AIR):
        values = _whole_pressures(values, cells, name, log)
    return values


def _without_coded_amounts(values: np.ndarray, name: str, log: Log) -> np.ndarray:
    if not (values >= CODED_AMOUNTS[0][0]).any():
        return values
    coded = np.any([(values >= low) & (values < high) for low, high in CODED_AMOUNTS], axis=0)
    others = values[~coded & np.isfinite(values)]
    # Under a name that says nothing, rain is known by its dry days.
    like_rain = says(name, WATER) or (others == 0).sum() > len(others) / 4
    if not (coded.any() and like_rain) or (others >= 10_000).sum() > coded.sum() / 10:
        return values
    log.note(
        "Missing codes",
        f"Coded amounts such as {values[coded][0]:.10g} taken as missing {counted(int(coded.sum()), 'time')}, "
        f"in {name}",
        True,
    )
    return np.where(coded, np.nan, values)


def _without_negative_mark(values: np.ndarray, name: str, log: Log) -> np.ndarray:
    negative = values < 0
    if not negative.any():
        return values
    marks, count = np.unique(values[negative]), int(negative.sum())
    if len(marks) > 1 or marks[0] not in (-1, -0.1):
        log.note("Doubtful readings", f"{counted(count, 'reading')} below 0 kept in {name}, down to {marks[0]:g}", True)
        return values
    # RH is rain in some files and humidity in others, and only rain is often 0.
    if says(name, WATER, SUNSHINE) or (says(name, r"\brhx?\b") and (values == 0).mean() > 0.05):
        log.note(
            "Numbers",
            f"{marks[0]:g} read as 0, for a trace or none, in {counted(count, 'cell')} of {name}. "
            "If it means no reading, make it a missing code",
            True,
        )
        return np.where(negative, 0.0, values)
    log.note("Missing codes", f"{marks[0]:g} taken as missing {counted(count, 'time')}, in {name}", True)
    return np.where(negative, np.nan, values)


def _whole_pressures(values: np.ndarray, cells: pd.Series, name: str, log: Log) -> np.ndarray:
    """Some registers write 1012.3 hPa as 012.3, or in tenths as 0123."""
    thousand = next((each for each in (1e5, 1e4) if (np.abs(values / each - 0.95) < 0.15).any()), 1e3)
    low = (values >= 0) & (values < 0.5 * thousand)
    if not low.any():
        return values
    whole, count = values[(values >= 0.8 * thousand) & (values < 1.1 * thousand)], int(low.sum())
    if len(whole) and not values[low].any():
        log.note("Missing codes", f"0 taken as missing {counted(count, 'time')}, in {name}", True)
        return np.where(low, np.nan, values)
    # Restored, they must take up where the others end. Inches of mercury among hPa do not.
    least, most, top = values[low].min(), values[low].max(), whole.max(initial=0)
    if top < thousand and most < 0.09 * thousand and least + thousand - top < 0.02 * thousand:
        restored = f"{counted(count, 'cell')} of {name}: {most:g} is {most + thousand:g}"
        log.note("Numbers", f"The dropped thousand was restored in {restored}", True)
        return np.where(low, (values + thousand).round(6), values)
    if len(whole) or sample(cells).str.match(r"0\d\d").any():
        log.note(
            "Doubtful readings",
            f"{counted(count, 'reading')} such as {cells[low].iloc[0]} kept in {name}, though too low for the air's "
            "pressure: digits may have been dropped, or the unit may change",
            True,
        )
    return values
