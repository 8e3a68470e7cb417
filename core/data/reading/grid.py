"""Cells as text, the one shape that every format is brought to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.limits import check_size

SAMPLE_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pd.DataFrame
    """Trimmed text, blank where empty, indexed by the row's number as a spreadsheet shows it."""
    separator: str = ""
    widths: pd.Series | None = None
    """How many cells each row of a text file came with."""
    cut_short: bool = False
    """Whether a text file ends in the middle of a line."""


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame
    """The rows below the header, under unique names, still indexed by their number in the file."""
    units: dict[str, str] = field(default_factory=dict)


def cells_from(rows: Sequence[Sequence[str]]) -> pd.DataFrame:
    check_size(len(rows), max(map(len, rows), default=0), "It")
    columns = (pd.Series(column, dtype="str").str.strip() for column in zip_longest(*rows, fillvalue=""))
    return pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(rows))).set_axis(pd.RangeIndex(1, len(rows) + 1))


def row_of(cells: pd.DataFrame, number: int) -> pd.Series:
    return cells.loc[number:number].iloc[0]


def without_blanks(cells: pd.DataFrame) -> pd.DataFrame:
    """Without the rows and columns that hold nothing."""
    if not cells.empty and cells.iloc[-1].ne("").all() and cells.iloc[:, 0].ne("").all():
        return cells
    filled = cells.ne("")
    return cells.loc[filled.any(axis=1), filled.any()]


def filled_down(cells: pd.Series) -> pd.Series:
    """A merged cell's text stands only in the first of its rows or columns."""
    return cells.mask(cells == "").ffill().fillna("")


def sample(cells: pd.Series) -> pd.Series:
    """The filled cells among the first rows and among some from all through, to decide on."""
    if len(cells) > 2 * SAMPLE_ROWS:
        cells = _taken(cells, _sample_rows(len(cells)))
    return cells[cells != ""]


@lru_cache(maxsize=8)
def _sample_rows(count: int) -> np.ndarray:
    # Even spacing could fall in step with the file's own rhythm.
    later = np.unique(np.random.default_rng(0).integers(SAMPLE_ROWS, count, SAMPLE_ROWS))
    return np.concatenate([np.arange(SAMPLE_ROWS), later])


def _taken(cells: pd.Series, rows: np.ndarray) -> pd.Series:
    """Like `iloc` for rising rows, without first copying all the pieces of a long column into one."""
    pieces = pa.chunked_array(cells).chunks
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    shares = np.split(rows, np.searchsorted(rows, starts[1:]))
    taken = [piece.take(own - start) for piece, own, start in zip(pieces, shares, starts, strict=True)]
    return pd.Series(pa.concat_arrays(taken), cells.index[rows], "str", cells.name)


def as_floats(cells: pd.Series) -> np.ndarray:
    """Plain numbers, and NaN for anything else."""
    codes, texts = pd.factorize(cells)
    numbers = pc.utf8_normalize(pa.array(texts, pa.large_string()), "NFKC").to_pandas().str.replace(",", ".")
    values = numbers.where(numbers.str.fullmatch(r"[-+]?[0-9]{1,18}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")).astype(float)
    return values.to_numpy()[codes]


def counts_rows(cells: pd.Series) -> bool:
    steps = np.abs(np.diff(as_floats(cells.head(2 * SAMPLE_ROWS))))
    return bool((steps == 1).sum() > 0.8 * len(steps))


def all_within(cells: pd.Series, low: float, high: float) -> bool:
    """Whether the cells are whole numbers in the range, but for the odd stray."""
    values = as_floats(sample(cells))
    fit = (values >= low) & (values <= high) & (values % 1 == 0)
    return bool(fit.any() and (~fit).sum() <= max(len(fit) // 20, np.isnan(values).any() and len(fit) > 3))
