"""Setting aside the rows whose cells cannot be trusted to stand under the right names."""

import numpy as np
import pandas as pd

from core.data.reading.grid import Grid, row_of, sample
from core.data.reading.kinds import Kind, is_text, kind
from core.data.reading.log import Log
from core.data.wording import counted
from core.errors import Refusal


def sound_rows(body: pd.DataFrame, grid: Grid, header_row: int, log: Log) -> pd.DataFrame:
    if header_row:
        body = _without_repeated_headers(body, row_of(grid.cells, header_row)[body.columns], log)
    if grid.widths is None or body.empty:
        return body
    widths = grid.widths.loc[body.index]
    counts = np.bincount(widths)
    usual = int(np.flatnonzero(counts == counts.max())[-1])
    width = int(grid.widths.at[header_row]) if header_row else usual
    spaced = grid.separator == " "
    short = widths < min(width, usual) if not spaced else widths < width
    # Between spaces an empty cell leaves no trace, and a file that stops mid-row may have lost digits too.
    lost = short & (spaced | (grid.cut_short & (body.index == grid.cells.index[-1])))
    shifted = _overflowing(body, width) | lost
    if shifted.mean() > 0.2 and len(body) > 1:
        first = shifted.idxmax()
        raise Refusal(
            f"Row {first:,} has {counted(int(widths[first]), 'cell')} where the header has {width}, and "
            f"{counted(int(shifted.sum()) - 1, 'more row')} do not fit either, so the names cannot be matched to the "
            "readings. Save it as CSV with one name for each column, or set the header row to 0."
        )
    for rows, fate in (
        (shifted, "too many or too few cells, left out"),
        (short & ~shifted & (widths > 1), "cells missing at the end"),
    ):
        if rows.any():
            log.note("Rows", f"{counted(int(rows.sum()), 'row')} with {fate} (first in row {rows.idxmax():,})", True)
    return body[~shifted] if shifted.any() else body


def _overflowing(body: pd.DataFrame, width: int) -> pd.Series:
    """Rows with more cells than names, unless the extra is a remark after the last number."""
    count = int((body.columns.to_numpy() < width).sum())
    inside, extra = body.iloc[:, :count], body.iloc[:, count:]
    long = extra.ne("").any(axis=1)
    if long.any() and inside.shape[1] and not is_text(sample(inside.iloc[:, -1])):
        long[long] = extra[long].iloc[:, 0].map(kind) != Kind.TEXT
    return long


def _without_repeated_headers(body: pd.DataFrame, header: pd.Series, log: Log) -> pd.DataFrame:
    words = [name for name in header if kind(name) == Kind.TEXT]
    if not words:
        return body
    again = body.loc[:, header == words[0]].iloc[:, 0].isin(words).to_numpy()
    if not again.any():
        return body
    same = body[again].eq(header).all(axis=1)
    other = ~same & body[again].map(kind).ne(Kind.NUMBER).all(axis=1)
    if other.any():
        row = int(other.idxmax())
        # With no blank row before it, it is more of the same series, and to stop there would lose readings.
        if row - 1 in body.index or set(row_of(body, row)) >= set(words):
            raise Refusal(f"Row {row:,} starts a second table with other columns. Save each as a file of its own.")
        log.note("Rows", f"A second table was not read. To read it instead, make row {row} the header row", True)
        return _without_repeated_headers(body.loc[: row - 1], header, log)
    log.note("Rows", f"{counted(int(same.sum()), 'repeat')} of the header skipped")
    return body.drop(same.index[same])
