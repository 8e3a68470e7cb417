"""The PM2.5 homework's test file, of undated windows with one row for each id and item, and its answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.limits import MAX_WINDOWS_BYTES
from core.data.options import ReadOptions
from core.data.reading.codes import missing_codes
from core.data.reading.file import File
from core.data.reading.formats import open_file
from core.data.reading.grid import Grid, without_blanks
from core.data.reading.log import Log
from core.data.reading.numbers import NOTHING, decimal_mark, read_numbers
from core.data.reading.undated import window_rows
from core.data.wording import listed, shortened
from core.errors import Refusal


@dataclass(frozen=True, eq=False)
class Windows:
    ids: list[str]
    items: list[str]
    values: np.ndarray
    """By id, hour and item. NaN where a cell is empty, marked invalid or a missing code."""


def read_windows(file: File) -> Windows | None:
    """None for a file of any other kind."""
    log = Log(ReadOptions())
    try:
        grid = _first_grid(file, log)
    except Refusal:
        return None
    rows = window_rows(grid)
    if rows is None:
        return None
    ids, items, hours = rows.iloc[:, 0], rows.iloc[:, 1], rows.iloc[:, 2:]
    _check_whole(file, grid, ids, items)
    places, names = pd.factorize(ids)
    mark = decimal_mark(hours, grid.separator, log)
    values = np.empty((len(names), hours.shape[1], items.nunique()))
    for place, item in enumerate(items.unique()):
        own = (items == item).to_numpy()
        cells = pd.concat([column[own] for _, column in hours.items()])
        numbers = read_numbers(cells, item, mark)
        _check_readable(file, cells[numbers.unreadable] if numbers.unreadable.any() else cells[:0])
        readings = np.where(np.isin(numbers.values, missing_codes(numbers.values, item)), np.nan, numbers.values)
        values[places[own], :, place] = readings.reshape(hours.shape[1], -1).T
    return Windows(list(names), list(items.unique()), values)


def read_answers(file: File) -> pd.Series:
    """Each id's true value, from columns named id and value, or from the only two."""
    log = Log(ReadOptions())
    grid = _first_grid(file, log)
    ids, texts = _id_and_value(file, without_blanks(grid.cells))
    values = read_numbers(texts, "value", decimal_mark(texts.to_frame(), grid.separator, log)).values
    below_header = np.maximum.accumulate(np.isfinite(values) | ids.str.fullmatch(r"\w*\d").to_numpy())
    _check_readable(file, texts[below_header & np.isnan(values) & ~texts.str.fullmatch(NOTHING)])
    answers = pd.Series(values, pd.Index(ids, name="id"), name="value").dropna()
    if answers.empty or not answers.index.is_unique:
        raise Refusal(f"{file.name}: A file of answers has one row for each id, with a number beside it.")
    return answers


def _id_and_value(file: File, cells: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    for _, row in cells.head(10).iterrows():
        names = row.str.casefold().tolist()
        if "id" in names and "value" in names:
            return cells.iloc[:, names.index("id")], cells.iloc[:, names.index("value")]
    if cells.shape[1] != 2:
        raise Refusal(f"{file.name}: A file of answers has two columns, id and value. This has {cells.shape[1]}.")
    return cells.iloc[:, 0], cells.iloc[:, 1]


def _first_grid(file: File, log: Log) -> Grid:
    if len(file.content) > MAX_WINDOWS_BYTES:
        raise Refusal(f"{file.name}: Morrow reads windows and answers of up to {MAX_WINDOWS_BYTES // 2**20} MB.")
    sheets, grid_of = open_file(file, log)
    return grid_of(sheets[0]) if sheets else Grid(pd.DataFrame())


def _check_whole(file: File, grid: Grid, ids: pd.Series, items: pd.Series) -> None:
    counts = items.groupby(ids, sort=False).agg(["size", "nunique"])
    faulty = counts.index[counts.ne(items.nunique()).any(axis=1)]
    if len(faulty):
        raise Refusal(
            f"{file.name}: Every id needs one row for each of {listed(items.unique(), 20)}. {faulty[0]} differs."
        )
    if grid.widths is not None and (odd := grid.widths[ids.index] != grid.widths[ids.index].median()).any():
        raise Refusal(f"{file.name}: Row {odd.idxmax():,} has more or fewer hours than the others. Correct it.")


def _check_readable(file: File, unreadable: pd.Series) -> None:
    if len(unreadable):
        raise Refusal(
            f"{file.name}: {shortened(unreadable.iloc[0])} in row {unreadable.index[0]:,} is no number. Correct it."
        )
