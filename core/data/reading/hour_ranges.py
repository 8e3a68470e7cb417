"""Times of day written as ranges, such as `0-1` or `01:00-02:00`. A range stands for its start."""

import pandas as pd

from core.data.quantities import says
from core.data.reading.grid import sample
from core.data.reading.log import Log
from core.data.reading.names import PERIOD, is_part, is_time_name

CLOCK = r"([01]?\d|2[0-4])(?:[:.h]?([0-5]\d)(?::[0-5]\d)?)? ?(?:h|Uhr|时|時|点|시)?"
RANGE = rf"^(.*\d[ T]|.*日 ?|){CLOCK} ?(?:[-–—~～]|to) ?{CLOCK}$"


def with_range_starts(cells: pd.DataFrame, log: Log) -> pd.DataFrame:
    for name, column in cells.items():
        if column.head(20).str.fullmatch(RANGE).any() and _holds_ranges(str(name), sample(column)):
            log.note("Time", f"Each range of hours in {name} is dated by its start")
            cells = cells.assign(**{str(name): _starts(column)})
    if len(across := cells.columns[cells.columns.str.fullmatch(RANGE)].to_series()) >= 4 and _fill_day(across):
        cells = cells.rename(columns=_starts(across).to_dict())
    return cells


def _holds_ranges(name: str, texts: pd.Series) -> bool:
    """Ranges are all of one length. Times with an offset, as in 01:00-05:00, are not."""
    starts, lengths = _minutes(texts.drop_duplicates())
    if len(starts) < 0.9 * texts.nunique() or lengths.eq(lengths.median()).mean() < 0.9:
        return False
    if starts.nunique() == 1:
        return is_part(name, "clock") and len(texts.iloc[0]) <= len("01:00 to 02:00") and lengths.iloc[0] <= 60
    # Bare numbers may be forces of the wind, a low and a high, or the years of a winter, as in 2001-2002.
    named = is_part(name, "clock") or is_time_name(name) or says(name, PERIOD)
    return (named and lengths.median() > 1) or _fill_day(texts)


def _fill_day(texts: pd.Series) -> bool:
    starts, lengths = _minutes(texts.drop_duplicates())
    return lengths.nunique() == 1 and 1410 < starts.nunique() * lengths.iloc[0] <= 1440


def _minutes(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The start and the length of each text that is a range."""
    parts = texts.str.extract(RANGE).dropna(subset=1).drop(columns=0).replace("", None).astype(float).fillna(0)
    starts = parts[1] * 60 + parts[2]
    return starts, (parts[3] * 60 + parts[4] - starts) % 1440


def _starts(texts: pd.Series) -> pd.Series:
    return texts.str.replace(RANGE, r"\1\2:\3", regex=True).str.replace(r":$", ":00", regex=True)
