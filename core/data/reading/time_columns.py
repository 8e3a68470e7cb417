"""Which columns tell the time."""

from itertools import pairwise

import numpy as np
import pandas as pd

from core.data.quantities import says
from core.data.reading.clocks import is_clock, is_hour, tells_time
from core.data.reading.date_order import FIRST_YEAR, LAST_YEAR, PLACES, in_order
from core.data.reading.dates import Form, month_named
from core.data.reading.grid import all_within, as_floats, sample
from core.data.reading.log import Log
from core.data.reading.names import OTHER_TIME, is_part, is_time_name
from core.data.reading.stamps import counted_from, split_stamps
from core.data.wording import listed
from core.errors import Refusal

Roles = dict[str, str]
"""Column names by what they tell: `date`, `count`, or one of the parts in `names.PARTS`."""

RANGES = {
    "month": (1, 12),
    "week": (0, 53),
    "day": (1, 31),
    "day of year": (1, 366),
    "minute": (0, 59),
    "second": (0, 59),
}


def find_time_columns(cells: pd.DataFrame, log: Log) -> Roles:
    chosen = log.options.time_columns
    roles = _as_chosen(cells, list(dict.fromkeys(chosen))) if chosen else _found(cells)
    if not roles:
        raise Refusal(
            f"No column holds dates. The columns are {listed(cells.columns)}. "
            "Choose the time columns or the header row, or add a column of dates such as 2024-01-31."
        )
    log.decided["time_columns"] = tuple(roles.values())
    return roles


def lacks_clock(cells: pd.DataFrame, roles: Roles) -> bool:
    if "date" in roles and "clock" not in roles:
        return split_stamps(sample(cells[roles["date"]])).clock_count() <= 1
    return "clock" not in roles and bool({"day", "day of year", "count"} & set(roles))


def _as_chosen(cells: pd.DataFrame, names: list[str]) -> Roles:
    if unknown := [name for name in names if name not in cells]:
        raise Refusal(f"There is no column named {listed(unknown)}. Choose the time from {listed(cells.columns, 40)}.")
    roles = _found(cells[names])
    if len(roles) == len(names):
        return roles
    first = cells[names[0]]
    if len(names) > 1 and (all_within(first, FIRST_YEAR, LAST_YEAR) or all_within(first, 0, 99)):
        return dict(zip(("year", "month", "day", "clock", "minute", "second"), names, strict=False))
    return dict(zip(("count" if counted_from(first) else "date", "clock", "minute", "second"), names, strict=False))


def _found(cells: pd.DataFrame) -> Roles:
    samples = {str(name): sample(column) for name, column in cells.items()}
    forms = {name: _form(texts, name) for name, texts in samples.items()}
    parts = _named_parts(cells) or _unnamed_parts(cells)
    roles = (
        _best_date(cells, {name: samples[name] for name in forms if forms[name] in (Form.DAY, Form.OPEN)})
        or (parts if len(parts) > 1 else {})
        or _with_day(cells, _best_date(cells, {name: samples[name] for name in forms if forms[name] == Form.MONTH}))
        or _count(samples)
        or parts
    )
    return roles | _clock(cells, roles) if lacks_clock(cells, roles) else roles


def _form(texts: pd.Series, name: str) -> Form:
    """The form of the dates in a column, if most of it is dates."""
    texts = texts.iloc[:: len(texts) // 200 + 1]
    plain_numbers = texts.str.fullmatch(r"[-+]?\d*[.,]?\d{0,7}") & ~texts.str.fullmatch(r"\d{8,14}(\.0)?")
    if texts.empty or (plain_numbers.mean() > 0.5 and not is_time_name(name)):
        return Form.NONE
    stamps = split_stamps(texts)
    valid = np.any([np.isfinite(in_order(stamps.numbers, order)) for order in PLACES], axis=0)
    return stamps.form if (valid[stamps.date_codes] & np.isfinite(stamps.seconds)).mean() >= 0.5 else Form.NONE


def _best_date(cells: pd.DataFrame, samples: dict[str, pd.Series]) -> Roles:
    """The first of the date columns that vary most, passing over such times as that of the last update."""
    if not samples:
        return {}
    variety = {name: texts.nunique() for name, texts in samples.items()}
    most = max(variety.values())
    ranked = sorted(samples, key=lambda name: (says(name, OTHER_TIME), variety[name] < 0.6 * most))
    # Beside the moment at which a day's measuring began, a plain date says which day it is.
    alike = [name for name in ranked if variety[name] == variety[ranked[0]] and not says(name, OTHER_TIME)]
    best = next((name for name in alike if not samples[name].str.contains(":").any()), ranked[0])
    twin = f"{best} 2"
    if twin in samples and (cells[twin].ne(cells[best]) & cells[twin].ne("")).any():
        raise Refusal(
            f"Two columns are named {best} and hold different dates, as when tables stand side by side. "
            "Save each table as a file of its own, or choose the time column."
        )
    return {"date": best}


def _with_day(cells: pd.DataFrame, roles: Roles) -> Roles:
    """A column of months such as 2024-01 may have its days in another."""
    day = _named(cells, "day", list(cells.columns)) if roles and _repeat(cells, roles) else None
    return roles | {"day": day} if day else roles


def _named(cells: pd.DataFrame, part: str, among: list[str]) -> str | None:
    def fits(column: pd.Series) -> bool:
        if part == "year":
            return all_within(column, FIRST_YEAR, LAST_YEAR) or all_within(column, 0, 99)
        return all_within(column, *RANGES[part]) or (part == "month" and _are_month_names(column))

    return next((name for name in among if is_part(name, part) and fits(cells[name])), None)


def _are_month_names(column: pd.Series) -> bool:
    return bool(sample(column).head(50).map(month_named).astype(bool).mean() > 0.9)


def _named_parts(cells: pd.DataFrame) -> Roles:
    names = list(cells.columns)
    year, month, day, ordinal = (_named(cells, part, names) for part in ("year", "month", "day", "day of year"))
    if not year:
        return {}
    if not month and not day:
        ordinal = ordinal or next((n for n in names if is_part(n, "day") and all_within(cells[n], 1, 366)), None)
    if ordinal and not (month and day):
        return {"year": year, "day of year": ordinal}
    if not month:
        if not all_within(cells[year], FIRST_YEAR, LAST_YEAR):
            return {}
        if not day and (week := _named(cells, "week", names)) and (cells[week].nunique() > 1 or len(cells) == 1):
            return {"year": year, "week": week}
        months_across = sum(map(bool, map(month_named, names))) >= 12
        return {"year": year, "day": day} if day and months_across else {"year": year}
    return {"year": year, "month": month} | ({"day": day} if day else {})


def _unnamed_parts(cells: pd.DataFrame) -> Roles:
    """A column of years near the left edge, and then each part that is needed to tell the rows apart."""
    names = list(cells.columns)
    for place, name in enumerate(names[:3]):
        if not all_within(cells[name], 1800, 2100):
            continue
        # The month and the day follow the year, or else come before it in either order.
        orders = (names[place + 1 :], names[:place][::-1], names[:place])
        roles = max((_parts_after(cells, name, order) for order in orders), key=len)
        if len(roles) == 3 or name.startswith("column ") or is_time_name(name):
            return roles
    return {}


def _parts_after(cells: pd.DataFrame, year: str, names: list[str]) -> Roles:
    roles = {"year": year}
    for part, name in zip(("month", "day"), names, strict=False):
        if not (_repeat(cells, roles) and all_within(cells[name], *RANGES[part])):
            break
        roles[part] = name
    if len(roles) == 1 and names and _repeat(cells, roles) and _counts_days(cells[names[0]]):
        roles["day of year"] = names[0]
    return roles


def _counts_days(column: pd.Series) -> bool:
    steps = np.diff(as_floats(column.head(5_000)))
    return all_within(column, *RANGES["day of year"]) and (steps == 1).sum() > 0.9 * np.count_nonzero(steps)


def _count(samples: dict[str, pd.Series]) -> Roles:
    """Days or seconds counted from a fixed date. Only a column's name can tell them from readings."""
    return next(({"count": name} for name in samples if is_time_name(name) and counted_from(samples[name])), {})


def _repeat(cells: pd.DataFrame, roles: Roles) -> bool:
    return bool(cells[list(roles.values())].head(5_000).duplicated().mean() > 0.3)


def _clock(cells: pd.DataFrame, roles: Roles) -> Roles:
    """The column with the time of day, and those with its minutes and seconds."""
    names = list(cells.columns)
    after = max(names.index(name) for name in roles.values()) + 1
    others = [name for name in names[after:] + names[:after] if name not in roles.values()]
    repeat = _repeat(cells, roles)
    # `H` may be humidity and `hr` is in French and Spanish, so a short name needs dates that repeat.
    named = [name for name in others if is_part(name, "clock") and (repeat or len(name) > 2 or not name.isascii())]
    clock = next((name for name in named if is_clock(cells[name]) or is_hour(cells[name])), None)
    if not clock and repeat:
        beside = [name for name in names[max(after - 2, 0) : after + 1] if name in others]
        clock = next((name for name in beside if tells_time(name, cells[name])), None)
    if not clock:
        return {}
    found = {"clock": clock}
    for earlier, part in pairwise(("clock", "minute", "second")):
        following = _named(cells, part, [name for name in others if name not in found.values()])
        # `min` and `mm` may be readings, unless they are needed to tell the rows apart or hardly ever change.
        if (
            following
            and earlier in found
            and not is_clock(cells[clock])
            and (_repeat(cells, roles | found) or cells[following].nunique() <= 2)
        ):
            found[part] = following
    return found
