"""Each row's time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.options import DateOrder
from core.data.reading.clocks import read_clock_column
from core.data.reading.date_order import choose_order, days_since_1970, in_order, unbroken_order
from core.data.reading.dates import Form, month_named
from core.data.reading.grid import as_floats, filled_down
from core.data.reading.log import Ambiguous, Log
from core.data.reading.sequence import in_sequence
from core.data.reading.stamps import COUNTS, DECIMAL_YEARS, Stamps, counted_from, split_stamps
from core.data.reading.time_columns import Roles
from core.data.step import DAY
from core.data.wording import counted, shortened
from core.errors import Refusal

ISO = "ISO 8601"
EARLIEST, LATEST = (np.datetime64(year, "s").astype(int) for year in ("1600", "2201"))


@dataclass(frozen=True, eq=False)
class Times:
    seconds: np.ndarray
    """Since 1970, in UTC if there is an offset. NaN where the time is unreadable."""
    offset: int | None
    """The offset from UTC, in seconds, at which to show them."""


def read_times(cells: pd.DataFrame, roles: Roles, carry: np.ndarray | int, log: Log) -> Times:
    """`carry` moves each row by so many days, or by years where there is no time of day."""
    columns = {role: cells[name] for role, name in roles.items()}
    for role in list(columns)[:-1]:
        # Merged cells leave a date or a year only in the first of its rows.
        if columns[role].eq("").mean() > 0.4:
            columns[role] = filled_down(columns[role])
    seconds, offsets, form = _dates(columns, carry, log)
    if "date" in columns and "day" in columns:
        months = np.nan_to_num(seconds).astype("M8[s]").astype("M8[M]").astype(int)
        days = days_since_1970(1970 + months // 12, months % 12 + 1, as_floats(columns["day"]))
        seconds = np.where(np.isnan(seconds), np.nan, days * DAY)
    if "clock" in columns:
        clock, own_offsets = read_clock_column(columns["clock"])
        seconds, offsets = seconds - seconds % DAY + clock, np.where(np.isnan(own_offsets), offsets, own_offsets)
        seconds = seconds + carry * DAY
    for part, length in (("minute", 60), ("second", 1)):
        if part in columns:
            seconds = seconds + as_floats(columns[part]) * length
    seconds = np.where((seconds >= EARLIEST) & (seconds < LATEST), seconds.round(), np.nan)

    def written(row: int) -> str:
        return shortened(" ".join(column.iloc[row] for column in columns.values()).strip(), 40)

    unreadable = np.isnan(seconds)
    _check_unreadable(cells, roles, unreadable, written(int(unreadable.argmax())), log)
    example = int(unreadable.argmin())
    read_as = str(pd.Timestamp(seconds[example], unit="s")).removesuffix(":00").removesuffix(" 00:00")
    shown = written(example) + f" for {read_as}" * (form != ISO)
    log.note(
        "Time", f"{', '.join(roles.values())} ({form}), such as {shown}", notable=bool({"count", "week"} & set(roles))
    )
    return _at_one_offset(in_sequence(seconds, log), offsets, log)


def _dates(columns: dict[str, pd.Series], carry: np.ndarray | int, log: Log) -> tuple[np.ndarray, np.ndarray, str]:
    """Seconds, offsets and the form in words."""
    no_offsets = np.full(len(next(iter(columns.values()))), np.nan)
    if "count" in columns:
        form = counted_from(columns["count"])
        counts = as_floats(columns["count"])
        if form == DECIMAL_YEARS:
            # The start of a month, once rounded, may fall just short of it.
            year, month = np.divmod(np.floor(counts * 12 + 0.15), 12)
            return days_since_1970(year, month + 1, np.ones(len(year))) * DAY, no_offsets, form
        low, high, length, zero = COUNTS[form]
        return np.where((counts > low) & (counts < high), counts * length + zero, np.nan), no_offsets, form
    if "date" not in columns:
        return (
            _from_parts(columns, 0 if "clock" in columns else carry) * DAY,
            no_offsets,
            "ISO weeks" if "week" in columns else "in parts",
        )
    try:
        # By far the commonest form, and Arrow reads it ten times faster.
        return pa.array(columns["date"]).cast(pa.timestamp("s")).to_numpy(False).astype(float), no_offsets, ISO
    except pa.ArrowInvalid:
        stamps = split_stamps(columns["date"])
    if stamps.form == Form.OPEN:
        order = log.decided["date_order"] = log.options.date_order or _order(stamps, columns, log)
        days, form = in_order(stamps.numbers, order), str(order)
    else:
        days, form = in_order(stamps.numbers, "year-first"), "months" if stamps.form == Form.MONTH else "dates"
    if np.isfinite(days).any() and np.nanmax(stamps.numbers) < 100:
        if stamps.form == Form.MONTH and len(days) > 2 and np.nanmax(stamps.numbers) <= 31 and _a_year_apart(days):
            raise Refusal(f"Dates such as {columns['date'].iloc[0]} have no year. Write them in full, as 2024-01-31.")
        first, last = np.array([np.nanmin(days), np.nanmax(days)]).astype("M8[D]").astype("M8[Y]")
        log.note("Time", f"Years have two digits, and were read as {first}" + f" to {last}" * int(last > first), True)
    return days[stamps.date_codes] * DAY + stamps.seconds, stamps.offsets, form


def _a_year_apart(days: np.ndarray) -> bool:
    """Read as months, `Jan 01` and `Jan 02` are."""
    return bool(np.isin(np.abs(np.diff(days)), (365, 366)).mean() > 0.8)


def _order(stamps: Stamps, columns: dict[str, pd.Series], log: Log) -> DateOrder:
    known = np.isfinite(stamps.numbers[:, 0])
    try:
        return choose_order(stamps.numbers[known], columns["date"].iloc[int(known[stamps.date_codes].argmax())])
    except Ambiguous:
        # Days may be a month apart, but readings round the clock do not stop at midnight for a month.
        clocks = columns["clock"].nunique() if "clock" in columns else stamps.clock_count()
        order = unbroken_order(stamps.numbers[known])
        if not order or clocks < 8 or len(stamps.date_codes) < 4 * known.sum():
            raise
        log.note("Time", f"Dates were read {order}, as only then do the hours run on from day to day", True)
        return order


def _from_parts(columns: dict[str, pd.Series], carry: np.ndarray | int) -> np.ndarray:
    year = as_floats(columns["year"]) + carry
    ones = np.ones(len(year))
    if "day of year" in columns:
        days = days_since_1970(year, ones, ones) + as_floats(columns["day of year"]) - 1
        return np.where(days <= days_since_1970(year, 12 * ones, 31 * ones), days, np.nan)
    if "week" in columns:
        # The first ISO week is the one with 4 January in it.
        fourths = (days_since_1970(each, ones, 4 * ones) for each in (year, year + 1))
        first, following = (fourth - (fourth + 3) % 7 for fourth in fourths)
        days = first + 7 * (as_floats(columns["week"]) - 1)
        return np.where((days >= first) & (days < following), days, np.nan)
    month, day = (as_floats(columns[part]) if part in columns else ones for part in ("month", "day"))
    if np.isnan(month).any():
        codes, words = pd.factorize(columns["month"])
        month = np.where(np.isnan(month), np.array([month_named(word) for word in words])[codes], month)
    return days_since_1970(year, month, day)


def _check_unreadable(cells: pd.DataFrame, roles: Roles, unreadable: np.ndarray, example: str, log: Log) -> None:
    if not unreadable.any():
        return
    rows = cells.index[unreadable].unique()
    # Totals and footnotes are expected. Many cells that try to be dates and fail mean a wrong reading.
    failed = cells[next(iter(roles.values()))][unreadable].str.contains(r"^\W*\d|\d\d[-/.]\d").sum()
    first = f"row {rows[0]:,}: {example or 'empty'}"
    if unreadable.all() or failed > max(2, len(cells) / 20) or failed >= len(cells) / 2:
        raise Refusal(
            f"{counted(len(rows), 'row')} have a time that cannot be read in the same way as the rest (first in "
            f"{first}). Write the whole column in one format, or choose the time columns or the date order."
        )
    log.note("Rows", f"{counted(len(rows), 'row')} with no readable time, left out (first in {first})", notable=True)


def _at_one_offset(seconds: np.ndarray, offsets: np.ndarray, log: Log) -> Times:
    known = np.unique(offsets[np.isfinite(offsets) & np.isfinite(seconds)])
    if not len(known):
        return Times(seconds, None)
    if len(known) > 1 and len(np.unique(seconds[np.isfinite(seconds)] % DAY)) == 1:
        log.note("Time", "The offsets from UTC were dropped, as every row is at the same local time of day")
        return Times(seconds, None)
    if len(known) > 1:
        log.note("Time", f"The offset from UTC changes, so all times are shown at UTC{known[0] / 3600:+g}")
    return Times(seconds - pd.Series(offsets).ffill().bfill().to_numpy(), int(known[0]))
