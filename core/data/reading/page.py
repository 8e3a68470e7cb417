"""The tables of a saved web page."""

import re

from bs4 import BeautifulSoup, Tag

from core.data.limits import MAX_PAGE_BYTES, check_size
from core.data.reading.grid import Grid, cells_from
from core.data.tianqi_page import UNITS, read_month
from core.errors import Refusal

MAX_SPAN = 100


def read_page(html: str) -> dict[str, Grid]:
    """The tables by name, largest first."""
    if len(html) > MAX_PAGE_BYTES:
        raise Refusal(f"Morrow reads pages of up to {MAX_PAGE_BYTES // 2**20} MB. Save the table as CSV.")
    if "thrui" in html and (month := read_month(html)) is not None:
        days = month.reset_index().astype("str").fillna("").to_numpy().tolist()
        return {"Month": Grid(cells_from([["time", *month.columns], ["", *month.columns.map(UNITS)], *days]))}
    tables = [table for table in BeautifulSoup(html, "lxml").find_all("table") if not table.find("table")]
    if not tables:
        raise Refusal("The page holds no table. Save it once its table is showing, or copy the table to a spreadsheet.")
    rows = {f"Table {number}": _rows(table) for number, table in enumerate(tables, 1)}
    return {name: Grid(cells_from(rows[name])) for name in sorted(rows, key=lambda name: -len(rows[name]))[:20]}


def _rows(table: Tag) -> list[list[str]]:
    """A cell that spans several rows or columns stands in each of them."""
    lines = table.find_all("tr")
    rows: list[dict[int, str]] = [{} for _ in lines]
    for number, line in enumerate(lines):
        place = 0
        for cell in line.find_all(["td", "th"]):
            while place in rows[number]:
                place += 1
            places = range(place, place + _span(cell, "colspan"))
            check_size(len(lines), places.stop, "The table")
            for row in rows[number : number + _span(cell, "rowspan")]:
                row.update(dict.fromkeys(places, " ".join(cell.get_text(" ").split())))
    return [[row.get(place, "") for place in range(max(row, default=-1) + 1)] for row in rows]


def _span(cell: Tag, attribute: str) -> int:
    found = re.fullmatch(r"[1-9]\d{0,5}", str(cell.get(attribute)))
    return min(int(found[0]), MAX_SPAN) if found else 1
