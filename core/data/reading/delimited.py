"""Text with a separator between its cells."""

import csv
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.data.arrow import arrow_reader
from core.data.limits import check_size
from core.data.reading.grid import Grid, cells_from
from core.data.reading.kinds import Kind, kind
from core.data.reading.log import Log
from core.errors import Refusal

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", "，": "wide commas", " ": "spaces"}
HEAD = 300_000
FORMULA_CELL = r'=(?<![^,;\t\r\n]=)("[^"\r\n]*")'


def read_delimited(text: str, log: Log, source: bytes = b"") -> Grid:
    """`source` is the same text as UTF-8, where that is at hand: it spares a copy if nothing needs mending."""
    given = text
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:2000])) > 20:
        raise Refusal("It is not text, a workbook or Parquet. Save it as CSV or .xlsx, or choose its encoding.")
    text = _unwrapped((text.replace("\0", "") if "\0" in text else text).removesuffix("\x1a"))
    lines = [line[:20_000] for line in re.split(r"\r\n?|\n", text[:HEAD]) if line.strip()]
    lines = lines[:: len(lines) // 100 + 1]
    separator = _separator(lines)
    log.note("Format", f"Text separated by {SEPARATORS[separator]}")
    width = Counter(len(_split(line, separator)) for line in reversed(lines)).most_common(1)[0][0] if lines else 1
    count = text.count("\n") or text.count("\r")
    check_size(count, width, "It")
    plain = _plain(text, separator)
    content = source if source and plain is given else plain.encode(errors="replace")
    cut_short = not text.endswith(("\n", "\r"))
    cells, widths = _parse(content + b"\n" * (not plain.endswith(("\n", "\r"))), separator.replace("，", ","), width)
    if '"' in text and len(cells) < count + cut_short:
        _check_quotes(cells, separator, width)
    return Grid(cells, separator, widths, cut_short)


def _unwrapped(text: str) -> str:
    """Without what spreadsheets put round text: `="007"` round a cell, or quotes round a row that was never split."""
    if re.search(FORMULA_CELL, text[:HEAD]):
        return re.sub(FORMULA_CELL, r"\1", text)
    first = text[:HEAD].splitlines()[:20]
    if first and all(re.fullmatch(r'"(?:[^"]|"")*"', line) for line in first):
        return re.sub(r'(?m)^"(.*)"(?=\r?$)', lambda row: row[1].replace('""', '"'), text)
    return text


def _separator(lines: list[str]) -> str:
    best, second, *_ = sorted(SEPARATORS, key=lambda each: -_understood(lines, each))
    if best != " " or not lines:
        return best
    # Spaces find the numbers in a title too, which must not count against the separator of the rows below it.
    own = [line for line in lines if second in line]
    if _understood(own, second) >= max(_understood(own, " "), _understood(lines, " ") / 2, 1):
        return second
    # Spaces also take a wordy date apart, so they give way to a separator that fits the header to every row.
    header, *rows = (_split(line, second) for line in lines)
    fits = len(header) > 1 and all(len(row) == len(header) for row in rows)
    return second if fits and Kind.NUMBER not in map(kind, header) else best


def _understood(lines: list[str], separator: str) -> int:
    """How many digits fall into numbers and times when it is split this way."""
    rows = (_split(line, separator) for line in lines)
    cells = (cell.strip() for row in rows if len(row) > 1 for cell in row[:60])
    return sum(sum(map(str.isdigit, cell)) for cell in cells if kind(cell) in (Kind.NUMBER, Kind.TIME))


def _plain(text: str, separator: str) -> str:
    """Without the padding that would make empty cells or hide a quote."""
    if separator == " ":
        return "\n".join(" ".join(line.split()).removeprefix("# ") for line in re.split(r"\r\n?|\n", text))
    if separator == "，":
        return text.replace("，", ",")
    return text.replace(f'{separator} "', f'{separator}"') if f'{separator} "' in text[:HEAD] else text


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([_plain(line, separator)], delimiter=separator.replace("，", ",")), [])


def _parse(content: bytes, separator: str, width: int) -> tuple[pd.DataFrame, pd.Series]:
    """Arrow reads the rows of the usual width, and the others take their places between them."""
    odd: dict[int, str] = {}
    try:
        try:
            table = _read_rows(content, separator, width, None)
        except pa.ArrowInvalid:
            table = _read_rows(content, separator, width, odd)
        rows = list(csv.reader(odd.values(), delimiter=separator))
        numbers = pd.RangeIndex(1, len(table) + len(odd) + 1)
        cells = pa.table(list(map(_trimmed, table.columns)), table.column_names).to_pandas()
        cells = cells.set_axis(range(width), axis=1).set_axis(numbers.difference(list(odd)))
        others = cells_from(rows).set_axis(list(odd))
    except (ValueError, csv.Error) as error:
        raise Refusal("A quotation mark is never closed, or a line never ends. Save the file again as CSV.") from error
    widths = pd.Series(np.full(len(numbers), width), numbers, copy=False)
    if odd:
        check_size(len(numbers), max(width, others.shape[1]), "It")
        cells = pd.concat([cells, others]).sort_index().fillna("")
        widths.loc[list(odd)] = [len(row) for row in rows]
    return cells, widths


def _read_rows(content: bytes, separator: str, width: int, odd: dict[int, str] | None) -> pa.Table:
    """Rows of another width go into `odd` by their number, which Arrow knows only on one thread."""

    def set_aside(row: pa.csv.InvalidRow) -> str:
        if odd is not None:
            odd[row.number] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    return pa.csv.read_csv(
        arrow_reader(content),
        pa.csv.ReadOptions(column_names=names, use_threads=odd is None, block_size=2**22),
        pa.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in content,
            ignore_empty_lines=False,
            invalid_row_handler=None if odd is None else set_aside,
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A glance at the bytes spares the copy where all are visible ASCII. As signed bytes, the others are lowest."""
    glances = ((chunk, np.frombuffer(chunk.buffers()[2] or b"", np.int8).min(initial=127)) for chunk in column.chunks)
    return pa.chunked_array(
        [chunk if lowest > ord(" ") else pc.utf8_trim_whitespace(chunk) for chunk, lowest in glances], column.type
    )


def _check_quotes(cells: pd.DataFrame, separator: str, width: int) -> None:
    """A stray quote swallows the rows that follow it."""
    for _, column in cells.items():
        broken = column[column.str.contains("\n", regex=False) | column.str.contains("\r", regex=False)]
        last_lines = broken.str.replace(r"^[^\r\n]*", "", regex=True)
        swallowing = broken[(last_lines.str.count(re.escape(separator)) >= width - 1) & last_lines.str.contains(r"\d")]
        if len(swallowing):
            raise Refusal(f"A quotation mark in row {swallowing.index[0]:,} is never closed. Remove it or close it.")
