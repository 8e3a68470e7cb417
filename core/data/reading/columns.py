"""Which columns hold readings."""

import numpy as np
import pandas as pd

from core.data.quantities import is_quantity, says
from core.data.reading import names
from core.data.reading.grid import all_within, as_floats, counts_rows, sample
from core.data.reading.kinds import Kind, is_text, kind
from core.data.reading.log import Log

DATE_PARTS = {"year": (0, 2200), "month": (1, 12), "day": (1, 31), "day of year": (1, 366), "clock": (0, 2400)}


def reading_columns(cells: pd.DataFrame, stations: np.ndarray, log: Log) -> list[str]:
    reasons = {name: _reason(name, cells, stations) for name in cells.columns if not log.keeps(name)}
    if all(reasons.get(name) for name in cells.columns):
        # A series that happens to rise by one is still the series, if there is nothing else.
        reasons = {name: reason for name, reason in reasons.items() if reason != "Row number"}
    for name, reason in reasons.items():
        if reason:
            log.leave_out(name, reason)
    return [name for name in cells.columns if not reasons.get(name)]


def _reason(name: str, cells: pd.DataFrame, stations: np.ndarray) -> str:
    column = cells[name]
    texts = sample(column)
    if "=" in name:
        return ""
    if _is_flag(name, texts, cells.columns):
        return "Quality flags, which dropped no reading"
    if names.is_named(name, names.ROW_NUMBER) and counts_rows(column):
        return "Row number"
    if _is_time(name, texts) or _is_time_of_extreme(name, texts, cells.columns):
        return "Time or part of one"
    if says(name, names.COORDINATE) or (says(name, names.HEIGHT) and _is_steady(column, stations)):
        return "Coordinates"
    is_label = says(name, names.STATION, names.PLACE) and not is_quantity(name) and not says(name, names.SKY)
    if says(name, r"\bid$") or (is_label and (is_text(texts) or _is_steady(column, stations))):
        return "Name or id"
    return ""


def _is_flag(name: str, texts: pd.Series, others: pd.Index) -> bool:
    beside_its_column = name[:1] in "Qq" and name[1:].lstrip("_") in others
    return (
        (says(name, names.FLAG) or beside_its_column)
        and (texts.nunique() <= 30 or not all_within(texts, 0, 1e9))
        and (not texts.str.fullmatch(r"-?\d+\.\d*[1-9]\d*").any())
    )


def _is_time(name: str, texts: pd.Series) -> bool:
    spelt_out = len(name) > 2 or not name.isascii()
    if names.is_named(name, f"{names.CALENDAR}|minute|second|time"):
        return True
    if spelt_out and any(names.is_part(name, part) and all_within(texts, *ends) for part, ends in DATE_PARTS.items()):
        return True
    if names.is_time_name(name) and (all_within(texts, 1e7, 1e19) or names.is_named(name, "month|day|date")):
        return True
    written = texts.head(50)
    if len(written) and written.str.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\d\d){0,3}").all():
        return True
    return bool(len(written) and (written.map(kind).eq(Kind.TIME) & np.isnan(as_floats(written))).mean() > 0.8)


def _is_time_of_extreme(name: str, texts: pd.Series, others: pd.Index) -> bool:
    """The hour of a day's strongest gust and the like: 1435 for 14:35, or an hour beside the column that it is of."""
    if name[-1] == "H" and name[:-1] in others and len(name) > 2:
        return all_within(texts, 1, 24)
    clocks = np.unique(as_floats(texts))
    clocks = clocks[clocks < 9999]
    if len(clocks) < 30 or clocks[0] < 0 or not 1500 < clocks[-1] <= 2400 or (clocks % 1).any():
        return False
    return bool((clocks % 100 < 60).mean() > 0.98 and len(np.unique(clocks % 100)) >= 10)


def _is_steady(column: pd.Series, stations: np.ndarray) -> bool:
    """The same for each station, but for a move or two."""
    return column.nunique() <= min(3, max(1, len(column) // 20)) * (stations.max() + 1)
