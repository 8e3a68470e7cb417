"""Recognising a file of undated windows: rows of an id, an item and some hours of readings."""

import pandas as pd

from core.data.quantities import is_quantity
from core.data.reading.grid import Grid, counts_rows, without_blanks
from core.data.reading.kinds import Kind, kind


def window_rows(grid: Grid) -> pd.DataFrame | None:
    """The rows, without any header that was added, or None for a file of another kind."""
    head = without_blanks(grid.cells.head(60))
    if len(head) < 2 or not 3 <= head.shape[1] <= 200:
        return None
    # pandas and R put a row number first.
    numbered = head.columns[:1] if counts_rows(head.iloc[:, 0]) else head.columns[:0]
    head = head.drop(columns=numbered)
    # Each id has several rows, so the lone rows above the first are a title or a header.
    head = head[head.iloc[:, 0].duplicated(keep=False).cummax()]
    kinds = head.map(kind)
    if (
        head.empty
        or head.iloc[:, :2].duplicated().any()
        or kinds.iloc[:, 1].ne(Kind.TEXT).any()
        or head.iloc[:, 1].map(is_quantity).mean() < 0.5
        or (kinds.eq(Kind.TIME).mean() > 0.5).any()
        or (kinds.iloc[:, 2:].eq(Kind.TEXT).mean() > 0.5).any()
    ):
        return None
    return without_blanks(grid.cells.loc[head.index[0] :].drop(columns=numbered))
