"""A month's page of lishi.tianqi.com, as the site sends it or as a browser saves it."""

import re
from datetime import date

import pandas as pd
from bs4 import BeautifulSoup

UNITS = {"min": "°C", "max": "°C", "mean": "°C"}
DEGREES = re.compile(r"(-?\d{1,2}(?:\.\d+)?)\s*(?:℃|°C?)?")


def read_month(html: str) -> pd.DataFrame | None:
    """Return `min`, `max` and their midpoint `mean` for each day that has a reading, or None for any other page.

    The site lists only ten days as rows. The rest come from the arrays behind its chart, if those can be trusted.
    """
    rows = _rows(html)
    if rows.empty:
        return None
    days = rows.combine_first(_chart(html, rows))[["min", "max"]].dropna(how="all").sort_index()
    return None if days.empty else days.assign(mean=(days["min"] + days["max"]) / 2).rename_axis("time")


def _rows(html: str) -> pd.DataFrame:
    days = {}
    # Python's parser raises on a malformed `<![`, which a browser takes for a comment.
    for row in BeautifulSoup(html.replace("<![", "<!"), "html.parser").select("ul.thrui > li"):
        cells = [cell.get_text(strip=True) for cell in row.select("div.th200, div.th140")]
        # The weather comes after the temperatures: without it, a cell was lost or cut short.
        if len(cells) > 3 and (day := _day(cells[0])):
            days[day] = [_degrees(cells[1]), _degrees(cells[2])]
    return pd.DataFrame(list(days.values()), pd.DatetimeIndex(list(days)).as_unit("us"), ["max", "min"], dtype=float)


def _chart(html: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The chart's days, or none of them unless they fit the calendar and agree with the rows."""
    nothing = rows.iloc[:0]
    axis, highs, lows = (_array(html, name) for name in ("timeaxis", "hightemp", "lowtemp"))
    start = rows.index[0].replace(day=1)
    calendar = {str(day.day): day for day in pd.date_range(start, periods=start.days_in_month, unit="us")}
    times = [calendar[day] for item in axis if (day := item.lstrip("0")) in calendar]
    # With a value dropped from one array, every later day would get its neighbour's reading.
    if not len(set(times)) == len(axis) == len(highs) == len(lows):
        return nothing
    chart = pd.DataFrame(
        {"max": map(_degrees, highs), "min": map(_degrees, lows)}, pd.DatetimeIndex(times), dtype=float
    )
    differences = (chart - rows).stack().dropna()
    if differences.empty or differences.any():
        return nothing
    # A row's empty cell stays a gap, whatever the chart draws in its place.
    return chart.drop(rows.index, errors="ignore")


def _array(html: str, name: str) -> list[str]:
    found = re.search(rf"\bvar\s+{name}\s*=\s*\[([^\[\]]*)\]", html)
    return [item.strip().strip("\"'") for item in found[1].strip().removesuffix(",").split(",")] if found else []


def _day(cell: str) -> date | None:
    try:
        return date.fromisoformat(cell[:10])
    except ValueError:
        return None


def _degrees(cell: str) -> float:
    found = DEGREES.fullmatch(cell)
    return float(found[1]) if found else float("nan")
