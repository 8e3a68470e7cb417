"""Finding the header among titles and legends."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.quantities import is_quantity, is_unit
from core.data.reading.grid import Grid, Table, counts_rows, row_of, without_blanks
from core.data.reading.kinds import Kind, kind
from core.data.reading.log import Log
from core.data.reading.names import is_time_name
from core.data.reading.naming import column_names, unique_names
from core.data.reading.rows import sound_rows
from core.data.wording import counted
from core.errors import Refusal

HEAD_ROWS = 1_000
HEAD_CELLS = 60_000
MAX_STACK = 6
MAX_LEGEND_ROWS = 12


def find_table(grid: Grid, log: Log) -> Table:
    cells = without_blanks(grid.cells)
    if cells.empty:
        raise Refusal("It is empty. Export it again.")
    head = cells.head(min(HEAD_ROWS, max(100, HEAD_CELLS // cells.shape[1])))
    kinds = pd.DataFrame(np.vectorize(kind, otypes=[int])(head.to_numpy(object)), head.index, head.columns)
    usual = _usual_kinds(kinds)
    is_data = _without_legends(_is_data(kinds, usual), head, kinds)
    row = log.options.header_row
    if row is None:
        row = _header_row(head, kinds, usual, is_data, grid.widths)
    elif row and row not in cells.index:
        raise Refusal(f"Row {row:,} is empty or past the end, so it cannot be the header. Choose another header row.")
    log.decided["header_row"] = row

    if row:
        below = _rows_below(kinds.loc[row + 1 :], is_data)
        if (place := _nameless_column(grid, row, max([row, *below]))) is not None:
            grid = _with_blank_name(grid, row, place)
            cells = without_blanks(grid.cells)
        names, units, used = column_names(cells, row, below, grid.separator == " ")
        body = cells.loc[max([row, *below]) + 1 :]
        above = len(cells.loc[: min(used) - 1])
        rows = f"Rows {min(used)} to {max(used)}" if len(used) > 1 else f"Row {row}"
        log.note("Header", rows + f"; {counted(above, 'row')} above it skipped" * bool(above))
    else:
        names, units, body = pd.Series("", cells.columns), pd.Series("", cells.columns), cells.loc[is_data.idxmax() :]
        log.note("Header", "None, so the columns are numbered", notable=log.options.header_row is None)
    body = sound_rows(body, grid, row, log)
    if body.empty:
        raise Refusal("It has no rows of readings below its header. Export it again, or choose another header row.")
    present = body.loc[:, names == ""].ne("").any().reindex(names.index, fill_value=True)
    unique = unique_names(names[present])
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
    # Among dates such as 201013, some pass for a year and a month. A header of years has only one to a column.
    timed = numbers.eq(Kind.TIME)
    numbers = numbers.mask(timed & (timed.sum() > 5), Kind.NUMBER)
    return numbers.eq(Kind.NUMBER).sum(axis=1) > np.maximum(1, 2 * numbers.eq(Kind.TEXT).sum(axis=1))


def _without_legends(is_data: pd.Series, head: pd.DataFrame, kinds: pd.DataFrame) -> pd.Series:
    """A small table above the real one may hold dates too, such as those of the station's moves."""
    above = is_data.cumsum()
    early = ~is_data & above.between(1, MAX_LEGEND_ROWS) & (above < is_data.sum() / 4)
    for row in head.index[early & (kinds.eq(Kind.TEXT).sum(axis=1) > 1)][::-1]:
        names = set(row_of(head, row)) - {""}
        known = names & set(head.loc[: row - 1].to_numpy().ravel())
        if any(map(is_time_name, names)) and len(known) < len(names) / 2:
            return is_data & (is_data.index > row)
    return is_data


def _header_row(
    head: pd.DataFrame, kinds: pd.DataFrame, usual: pd.Series, is_data: pd.Series, widths: pd.Series | None
) -> int:
    """Of the rows just above the data, the one with the most names. 0 if none has enough."""
    # A lone row with a date in it may be part of the title.
    start = is_data.index[int((is_data & is_data.shift(-1, fill_value=True)).argmax())]
    columns = usual.index[usual != Kind.EMPTY]
    scores, values_above = {0: 0.0}, False
    for row in head.index[(head.index < start) & ~is_data][-MAX_STACK:]:
        cells, found = row_of(head, row)[columns], row_of(kinds, row)[columns]
        # In a header, `x` and `M` are names and not marks for nothing.
        found = found.mask(found.eq(Kind.EMPTY) & cells.str.fullmatch("[A-Za-z]"), Kind.TEXT)
        names = {cell for cell in cells[found == Kind.TEXT] if not is_unit(cell.strip("()[]"))}
        timed = any(map(is_time_name, names))
        if timed and values_above:
            # Names with values below them, and then more names: the first were a table of their own.
            scores = {0: 0.0}
        values_above = found.eq(Kind.NUMBER).sum() > 1 and not timed
        numbers = found[usual[columns] == Kind.NUMBER].eq(Kind.NUMBER)
        if len(numbers) and numbers.mean() > 0.5 and not timed and len(numbers) < 12:
            continue
        if found.ne(Kind.EMPTY).sum() >= len(columns) / 2 or (timed and len(names) > 1):
            as_wide = widths is not None and widths.at[row] == widths.at[start]
            scores[row] = len(names) + 2.5 * timed + 3 * as_wide + found.ne(Kind.EMPTY).mean()
    return max(reversed(scores), key=scores.__getitem__)


def _nameless_column(grid: Grid, row: int, last: int) -> int | None:
    """Where a header that is one name short lacks it: over R's row names, or over the second half of a timestamp."""
    body = grid.cells.loc[last + 1 :].head(HEAD_ROWS)
    if grid.widths is None or body.empty:
        return None
    width = int(grid.widths.at[row])
    if grid.widths.loc[body.index].median() != width + 1 or body.iloc[:, width].eq("").mean() > 0.9:
        return None
    names, first = row_of(grid.cells, row).tolist(), row_of(body, body.index[len(body) // 2]).tolist()
    timed = [place for place, name in enumerate(names) if is_time_name(name)]
    if (counts_rows(body.iloc[:, 0]) and timed and kind(first[timed[0]]) != Kind.TIME) or (
        not timed and kind(first[0]) == Kind.TIME and is_quantity(names[0])
    ):
        return 0
    if grid.separator == " " and len(timed) == 1 and ":" in first[timed[0] + 1]:
        return timed[0] + 1
    return None


def _with_blank_name(grid: Grid, row: int, place: int) -> Grid:
    cells, names = grid.cells.copy(), row_of(grid.cells, row).tolist()
    cells.loc[row] = [*names[:place], "", *names[place:-1]]
    return replace(grid, cells=cells, widths=None if grid.widths is None else grid.widths + (cells.index == row))


def _rows_below(kinds: pd.DataFrame, is_data: pd.Series) -> list[int]:
    """The rows of units, second names and rules between the header and the data."""
    wordy = kinds.isin([Kind.NUMBER, Kind.TIME]).sum(axis=1) <= kinds.eq(Kind.TEXT).sum(axis=1) / 4
    return list(kinds.index[(wordy & ~is_data[kinds.index]).cummin()][:MAX_STACK])
