"""Times that only their whole column, its name or its neighbour can make plain."""

import pandas as pd

from core.data.quantities import says
from core.data.reading.grid import sample
from core.data.reading.names import DATE, is_part

YEAR_AND_MONTH = r"(18|19|20)\d\d(0[1-9]|1[0-2])(\d\d)?"


def with_plain_times(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.copy(deep=False)
    for before, name in zip([None, *cells.columns], list(cells.columns), strict=False):
        if says(name, DATE):
            cells[name] = _with_separators(cells[name])
        elif before in cells and _halves_of_day(cells[name]) and _twelve_hours(cells[before]):
            cells[before] = cells[before] + " " + cells.pop(name)
    return cells


def _with_separators(dates: pd.Series) -> pd.Series:
    """Digits alone, in another order than YYYYMMDD. A spreadsheet drops their leading zero."""
    texts = sample(dates)
    if texts.empty or not texts.str.isdigit().all() or texts.str.fullmatch(YEAR_AND_MONTH).mean() > 0.8:
        return dates
    if texts.str.fullmatch(r"(18|19|20)\d\d[0-3]\d\d").all():
        return pd.to_datetime(dates, format="%Y%j", errors="coerce").dt.strftime("%Y-%m-%d").fillna(dates)
    year = {6: r"\d\d", 8: r"(?:18|19|20)\d\d"}.get(texts.str.len().max())
    return dates.str.replace(rf"^(\d\d?)(\d\d)({year})$", r"\1/\2/\3", regex=True) if year else dates


def _halves_of_day(column: pd.Series) -> bool:
    return bool(column.head(20).str.fullmatch(r"(?i)[ap]\.?m\.?").mean() > 0.8)


def _twelve_hours(column: pd.Series) -> bool:
    return is_part(str(column.name), "clock") or bool(sample(column).str.contains(r"\d:\d\d$").all())
