"""Each column's name and unit, from a header of one row or several."""

import re
import unicodedata

import pandas as pd

from core.data.quantities import is_unit, says
from core.data.reading.grid import SAMPLE_ROWS, filled_down, row_of
from core.data.reading.kinds import Kind, is_text, kind
from core.data.reading.names import COORDINATE, HEIGHT, is_time_name
from core.data.tidy import FORMULA_START


def column_names(
    cells: pd.DataFrame, row: int, below: list[int], spaced: bool
) -> tuple[pd.Series, pd.Series, list[int]]:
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
            units = bare.where(bare.map(lambda unit: is_unit(unit) or kind(unit) != Kind.EMPTY), "")
        else:
            names = _joined(names.mask(names.eq("") & line.ne(""), filled_down(names)), line)
    above = row - 1
    # The sites that head the columns may have their coordinates below their names.
    while above in cells.index and says(row_of(cells, above).iloc[0], COORDINATE, HEIGHT):
        above -= 1
    if above in cells.index:
        groups = _tidied(row_of(cells, above))
        # The words of a title fall into columns too, when spaces are the separator.
        is_title = groups.iloc[1:].eq("").all() or (spaced and groups.ne("").sum() != top.ne("").sum())
        if not is_title and not groups.equals(top) and _need_groups(names, groups, cells.loc[row + 1 :]):
            over = filled_down(groups).where(names.ne(""), groups).mask(names.map(is_time_name), "")
            names, used = _joined(over, names), [above, *used]
    return names, units, used


def _need_groups(names: pd.Series, groups: pd.Series, body: pd.DataFrame) -> bool:
    """Whether the row above belongs to the header: readings share a name, or cells are merged down or across."""
    body = body.head(SAMPLE_ROWS)
    merged_down = groups.ne("") & (names.eq("") | names.eq(groups)) & body.ne("").any()
    merged_across = not groups.iloc[0] and groups.iloc[1:].ne("").all() and 2 < groups.nunique() < len(groups)
    twins = names.index[names.duplicated() & names.ne("")]
    return bool(merged_down.any() or merged_across or any(not is_text(body[place]) for place in twins))


def _tidied(line: pd.Series) -> pd.Series:
    def tidied(cell: str) -> str:
        name = " ".join(re.sub(r"</?(su[bp]|br) ?/?>", "", unicodedata.normalize("NFC", cell)).split())
        return "" if re.fullmatch(r"[-=_:]+|Unnamed: \d+", name) else re.sub(f"^'(?={FORMULA_START})", "", name)

    names = line.map(tidied)
    names.iloc[0] = names.iloc[0].lstrip("# ")
    return names


def _joined(upper: pd.Series, lower: pd.Series) -> pd.Series:
    said = [above == below or above.endswith(f"_{below}") for above, below in zip(upper, lower, strict=True)]
    return (upper + " " + lower.mask(pd.Series(said, lower.index), "")).str.strip()


def unique_names(names: pd.Series) -> list[str]:
    taken: dict[str, None] = {}
    for place, given in zip(names.index, names, strict=True):
        name, count = given or f"column {place + 1}", 1
        while name in taken:
            count += 1
            name = f"{given or 'column'} {count}"
        taken[name] = None
    return list(taken)
