"""CSV for download: plain, exact enough, and safe to open in a spreadsheet."""

import codecs

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.dataset import Dataset

FORMULA_START = r"\s*[=+\-@]|[\t\r]"
DIGITS = 12
ROWS_AT_ONCE = 100_000


def tidy_csv(dataset: Dataset) -> bytes:
    return to_csv(dataset.table.reset_index())


def to_csv(table: pd.DataFrame) -> bytes:
    """The table's columns, without its index."""
    header = ",".join(_text(pd.Series(table.columns)).to_pylist()) + "\n"
    columns = [_cells(column) for _, column in table.items()]
    parts = [header.encode()]
    for start in range(0, len(table), ROWS_AT_ONCE):
        cells = [column.slice(start, ROWS_AT_ONCE).cast(pa.string()).fill_null("") for column in columns]
        parts.append("\n".join([*pc.binary_join_element_wise(*cells, ",").to_pylist(), ""]).encode())
    content = b"".join(parts)
    # Excel needs the mark to see UTF-8, while other programs trip over it.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def without_noise(values: np.ndarray) -> np.ndarray:
    """Rounded to the digits that arithmetic leaves alone: 0.1 + 0.2 is 0.3."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(DIGITS - 1 - np.floor(np.log10(np.abs(values))), 0, 300)
        return np.round(values * scale) / scale + 0.0


def _cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(column):
        return _times(pd.DatetimeIndex(column))
    if column.dtype == np.float64:
        return pa.array(without_noise(column.to_numpy()), from_pandas=True)
    return pa.array(column) if pd.api.types.is_numeric_dtype(column) else _text(column)


def _times(times: pd.DatetimeIndex) -> pa.Array:
    clock = times.tz_localize(None).as_unit("s")
    if times.tz is None and clock.equals(clock.normalize()):
        return pa.array(clock).cast(pa.date32())
    text = pc.replace_substring(pa.array(clock).cast(pa.string()), " ", "T")
    if times.tz is None:
        return text
    codes, seconds = pd.factorize((clock - times.tz_convert(None).as_unit("s")).total_seconds().fillna(0))
    offsets = [f"{'-' if each < 0 else '+'}{abs(each) // 3600:02.0f}:{abs(each) // 60 % 60:02.0f}" for each in seconds]
    return pc.binary_join_element_wise(text, pa.array(offsets, pa.string()).take(codes), "")


def _text(column: pd.Series) -> pa.Array:
    text = column.astype("str")
    text = text.mask(text.str.match(FORMULA_START), "'" + text)
    quoted = '"' + text.str.replace('"', '""') + '"'
    # Where lists are separated by semicolons or tabs, a spreadsheet would start a new cell after one.
    return pa.array(text.mask(text.str.contains('[",;\t\r\n]'), quoted))
