"""Finding the header among titles and legends, and naming the columns."""

import re
import unicodedata

import numpy as np
import pandas as pd

from core.data.quantities import is_unit
from core.data.reading.grid import Grid, Table, filled_down, row_of, without_blanks
from core.data.reading.kinds import Kind, kind
from core.data.reading.log import Log
from core.data.reading.names import is_time_name
from core.data.reading.rows import sound_rows
from core.data.tidy import FORMULA_START
from core.data.wording import counted
from core.errors import Refusal

HEAD_ROWS = 1_000
HEAD_CELLS = 60_000
MAX_STACK = 6


def find_table(grid: Grid, log: Log) -> Table:
    cells = without_blanks(grid.cells)
    if cells.empty:
        raise Refusal("It is empty. Export it again.")
    head = cells.head(min(HEAD_ROWS, max(100, HEAD_CELLS // cells.shape[1])))
    kinds = pd.DataFrame(np.vectorize(kind, otypes=[int])(head.to_numpy(object)), head.index, head.columns)
    usual = _usual_kinds(kinds)
    is_data = _is_data(kinds, usual)
    row = log.options.header_row
    if row is None:
        row = _header_row(head, kinds, usual, is_data, grid.widths)
    elif row and row not in cells.index:
        raise Refusal(f"Row {row:,} is empty or past the end, so it cannot be the header. Choose another header row.")
    log.decided["header_row"] = row

    if row:
        below = _rows_below(kinds.loc[row + 1 :], is_data)
        names, units, used = _names(cells, row, below, grid.separator == " ")
        body = cells.loc[max([row, *below]) + 1 :]
        above = len(cells.loc[: min(used) - 1])
        place = f"Rows {min(used)} to {max(used)}" if len(used) > 1 else f"Row {row}"
        log.note("Header", place + f"; {counted(above, 'row')} above it skipped" * bool(above))
    else:
        names, units, body = pd.Series("", cells.columns), pd.Series("", cells.columns), cells.loc[is_data.idxmax() :]
        log.note("Header", "None, so the columns are numbered", notable=log.options.header_row is None)
    body = sound_rows(body, grid, row, log)
    if body.empty:
        raise Refusal("It has no rows of readings below its header. Export it again, or choose another header row.")
    present = names.ne("") | body.ne("").any()
    unique = _unique(names[present])
    return Table(
        body.loc[:, present].set_axis(unique, axis=1),
        {name: unit for name, unit in zip(unique, units[present], strict=True) if unit},
    )


def _usual_kinds(kinds: pd.DataFrame) -> pd.Series:
    """The kind of cell that each column holds, judged on the later rows, well clear of any preamble."""
    timed = kinds.eq(Kind.TIME).any(axis=1)
    numbered = kinds.eq(Kind.NUMBER).sum(axis=1) > 1
    rows = kinds[timed if timed.sum() > numbered.sum() / 3 else numbered]
    if rows.empty:
        raise Refusal("It has no rows with a time and a number. Morrow needs a column of times and one of readings.")
    later = rows.iloc[len(rows) // 3 :]
    counts = pd.DataFrame({each: later.eq(each).sum() for each in (Kind.NUMBER, Kind.TIME, Kind.TEXT)})
    return counts.idxmax(axis=1).where(counts.any(axis=1), Kind.EMPTY)


def _is_data(kinds: pd.DataFrame, usual: pd.Series) -> pd.Series:
    if usual.eq(Kind.TIME).any():
        return kinds.loc[:, usual == Kind.TIME].eq(Kind.TIME).any(axis=1)
    numbers = kinds.loc[:, usual == Kind.NUMBER]
    return numbers.eq(Kind.NUMBER).sum(axis=1) > np.maximum(1, 2 * numbers.eq(Kind.TEXT).sum(axis=1))


def _header_row(
    head: pd.DataFrame, kinds: pd.DataFrame, usual: pd.Series, is_data: pd.Series, widths: pd.Series | None
) -> int:
    """Of the rows just above the data, the one with the most names. 0 if none has enough."""
    # A lone row with a date in it may be part of the title.
    start = (is_data & is_data.shift(-1, fill_value=True)).idxmax()
    columns = usual.index[usual != Kind.EMPTY]
    scores = {0: 0.0}
    for row in head.index[(head.index < start) & ~is_data][-MAX_STACK:]:
        cells, found = row_of(head, row)[columns], row_of(kinds, row)[columns]
        names = {cell for cell in cells[found == Kind.TEXT] if not is_unit(cell.strip("()[]"))}
        timed = any(map(is_time_name, names))
        numbers = found[usual[columns] == Kind.NUMBER].eq(Kind.NUMBER)
        if len(numbers) and numbers.mean() > 0.5 and not timed and len(numbers) < 12:
            continue
        if found.ne(Kind.EMPTY).sum() >= len(columns) / 2 or (timed and len(names) > 1):
            as_wide = widths is not None and widths[row] == widths[start]
            scores[row] = len(names) + 2.5 * timed + 3 * as_wide + found.ne(Kind.EMPTY).mean()
    return max(reversed(scores), key=scores.__getitem__)


def _rows_below(kinds: pd.DataFrame, is_data: pd.Series) -> list[int]:
    """The rows of units, second names and rules between the header and the data."""
    wordy = kinds.isin([Kind.NUMBER, Kind.TIME]).sum(axis=1) <= kinds.eq(Kind.TEXT).sum(axis=1) / 4
    return list(kinds.index[(wordy & ~is_data[kinds.index]).cummin()][:MAX_STACK])


def _names(cells: pd.DataFrame, row: int, below: list[int], spaced: bool) -> tuple[pd.Series, pd.Series, list[int]]:
    """Each column's name and unit, and the rows that they came from."""
    top = names = _tidied(row_of(cells, row))
    units, used = pd.Series("", cells.columns), [row]
    for number in below:
        line = _tidied(row_of(cells, number))
        if spaced:
            # Blank cells vanish between spaces, and those that have no unit are the date's, on the left.
            line = line.shift(int(top.ne("").sum() - line.ne("").sum()), fill_value="")
        bare = line.str.strip("()[]")
        if line.equals(top) or not line.ne("").any() or (line.iloc[0] and line.ne("").sum() == 1):
            continue
        used.append(number)
        if bare[bare != ""].map(is_unit).mean() >= 0.4:
            units = bare.where(bare.map(lambda unit: kind(unit) != Kind.EMPTY), "")
        else:
            names = _joined(names.mask(names.eq("") & line.ne(""), filled_down(names)), line)
    if row - 1 in cells.index:
        groups = _tidied(row_of(cells, row - 1))
        # The row above belongs to the header if the names need it, or if a cell is merged down across the two.
        merged = groups.ne("") & (names.eq("") | names.eq(groups)) & cells.loc[row + 1 :].head(HEAD_ROWS).ne("").any()
        needed = names[names != ""].duplicated().any() or merged.any()
        if needed and groups.iloc[1:].ne("").any() and not groups.equals(top):
            names, used = _joined(filled_down(groups).where(names.ne(""), groups), names), [row - 1, *used]
    return names, units, used


def _tidied(line: pd.Series) -> pd.Series:
    def tidied(cell: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        return "" if re.fullmatch(r"[-=_:]{2,}|Unnamed: \d+", name) else re.sub(f"^'(?={FORMULA_START})", "", name)

    names = line.map(tidied)
    names.iloc[0] = names.iloc[0].lstrip("# ")
    return names


def _joined(upper: pd.Series, lower: pd.Series) -> pd.Series:
    return (upper + " " + lower.mask(lower == upper, "")).str.strip()


def _unique(names: pd.Series) -> list[str]:
    taken: dict[str, None] = {}
    for place, given in zip(names.index, names, strict=True):
        name, count = given or f"column {place + 1}", 1
        while name in taken:
            count += 1
            name = f"{given or 'column'} {count}"
        taken[name] = None
    return list(taken)
