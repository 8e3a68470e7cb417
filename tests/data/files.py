"""Small files written on the spot, and what the reader makes of them."""

import io

import numpy as np
import pandas as pd
from openpyxl import Workbook

from core.data.options import ReadOptions
from core.data.reading import File, read_files

DAYS = pd.date_range("2021-01-01", periods=40)
HOURS = pd.date_range("2021-01-01", periods=72, freq="h")
VALUES = np.round(np.random.default_rng(0).normal(3, 6, 2000), 1).tolist()


def as_file(content, name="data.csv"):
    return File(name, content.encode() if isinstance(content, str) else content)


def reading(*contents, **options):
    return read_files([as_file(content) for content in contents], ReadOptions(**options))


def read(*contents, **options):
    return reading(*contents, **options).pick()


def lines(header, row, times=DAYS):
    """A header, then `row` formatted with each time `t`, a value `v` and the row's number `i`."""
    rows = [row.format(t=time, v=VALUES[i], i=i) for i, time in enumerate(times)]
    return "\n".join([header, *rows] if header else rows) + "\n"


def column_of(cells, name="x", separator=","):
    rows = [f"{day:%Y-%m-%d}{separator}{cell}" for day, cell in zip(DAYS, cells, strict=False)]
    return "\n".join([f"date{separator}{name}", *rows]) + "\n"


def holds(dataset, column, times=DAYS):
    """Whether the column is exactly VALUES at these times."""
    readings = dataset.table[column].dropna()
    return list(readings.index) == list(times) and readings.tolist() == VALUES[: len(times)]


def said(dataset, topic):
    return " ".join(entry.text for entry in dataset.about.receipt.entries if entry.topic == topic)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()
