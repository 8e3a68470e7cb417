"""One calendar for a whole column: the order of day and month, and the century."""

from datetime import date

import numpy as np

from core.data.options import DateOrder
from core.data.reading.log import Ambiguous

PLACES: dict[DateOrder, list[int]] = {"day-first": [2, 1, 0], "month-first": [2, 0, 1], "year-first": [0, 1, 2]}
FIRST_YEAR, LAST_YEAR = 1600, 2200
BUDDHIST_ERA = 543


def days_since_1970(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """NaN where there is no such date."""
    year = _with_century(np.where((year > 2440) & (year < 2640), year - BUDDHIST_ERA, year))
    valid = (year >= FIRST_YEAR) & (year <= LAST_YEAR) & (month >= 1) & (month <= 12) & (day >= 1)
    valid &= (year % 1 == 0) & (month % 1 == 0) & (day % 1 == 0)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(int)
    first, following = (each.astype("M8[M]").astype("M8[D]").astype(int) for each in (months, months + 1))
    return np.where(valid & (day <= following - first), first + day - 1, np.nan)


def _with_century(year: np.ndarray) -> np.ndarray:
    """Two-digit years become one unbroken run that ends no later than next year."""
    short = (year >= 0) & (year < 100)
    if not short.any():
        return year
    seen = np.unique(year[short])
    last = seen[np.diff(seen, append=seen[0] + 100).argmax()]
    latest = date.today().year + 1
    return np.where(short, latest - (latest - last) % 100 - (last - year) % 100, year)


def in_order(numbers: np.ndarray, order: DateOrder) -> np.ndarray:
    return days_since_1970(*numbers[:, PLACES[order]].T)


def choose_order(numbers: np.ndarray, example: str) -> DateOrder:
    """`numbers` has a row of three for each distinct date, as they first appear in the file."""
    days = {order: in_order(numbers, order) for order in PLACES}
    valid = {order: int(np.isfinite(each).sum()) for order, each in days.items()}
    fits = {order: each[np.isfinite(each)] for order, each in days.items() if valid[order] == max(valid.values())}
    # Read year first, the days of one month would pass for as many years.
    steps = np.abs(np.diff(fits.get("year-first", [])))
    if len(fits) > 1 and len(steps) and np.median(steps) > 300:
        del fits["year-first"]
    best, *others = sorted(fits, key=lambda order: _breaks(fits[order]))
    rivals = [
        order
        for order in others
        if not np.array_equal(fits[order], fits[best])
        and (len(numbers) <= 12 or _breaks(fits[order]) <= 2 * _breaks(fits[best]))
    ]
    if rivals:
        choices = [order for order in PLACES if order in (best, *rivals)]
        raise Ambiguous(
            f"Dates such as {example} can be read {' or '.join(choices)}, and nothing in the file says which. "
            "Choose the date order.",
            "date_order",
            choices,
        )
    return best


def unbroken_order(numbers: np.ndarray) -> DateOrder | None:
    """The order in which each date is the day after another, if there is one."""
    steps = {order: np.diff(np.sort(in_order(numbers, order))) for order in PLACES}
    unbroken = [order for order, each in steps.items() if len(each) and (each == 1).all()]
    return unbroken[0] if len(unbroken) == 1 else None


def _breaks(days: np.ndarray) -> int:
    """How often the dates leave their usual step, with a step backwards counting for more."""
    steps = np.diff(days)
    if not len(steps):
        return 0
    steps = np.where(np.abs(steps) >= 28, np.round(steps / 30.44) * 30.44, steps)
    values, counts = np.unique(steps, return_counts=True)
    return int(len(steps) - counts.max() + 2 * (steps * values[counts.argmax()] < 0).sum())
