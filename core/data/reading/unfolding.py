"""Layouts with a column for each date, hour of the day, day of the month or month of the year."""

import re

import numpy as np
import pandas as pd

from core.data.limits import check_size
from core.data.quantities import plain
from core.data.reading.dates import date_parts, month_named
from core.data.reading.grid import sample
from core.data.reading.kinds import is_text
from core.data.reading.log import Log
from core.data.reading.time_columns import Roles, lacks_clock
from core.data.wording import listed

RUNS = {
    "clock": [range(first, first + 24, step) for step in (1, 2, 3, 4, 6) for first in range(step + 1)],
    "day": [range(1, last + 1) for last in (28, 29, 30, 31)],
    "month": [range(1, 13)],
}
VALUE = "value"


def dates_down(cells: pd.DataFrame, log: Log) -> pd.DataFrame:
    """One row for each date, where the file has a column for each."""
    dates = [name for name in cells.columns if date_parts(name.removesuffix(" 00:00:00"))[0]]
    years = [name for name in cells.columns if re.fullmatch(r"(18|19|20)\d\d", name)]
    for part, across in (("date", dates), ("year", years)):
        if len(across) > max(3, cells.shape[1] / 2):
            log.note("Layout", f"One column for each {part}, from {across[0]} to {across[-1]}")
            return stack(cells, {name: name for name in across}, part)
    return cells


def unfold(cells: pd.DataFrame, roles: Roles, log: Log) -> tuple[pd.DataFrame, Roles, np.ndarray | int]:
    """One row for each time, whatever the layout, and by how many days or years each is past its row's own."""
    lacking = {("year",): "month", ("year", "day"): "month", ("year", "month"): "day"}.get(tuple(roles), "clock")
    run = _run([name for name in cells.columns if name not in roles.values()], lacking)
    if not run or (lacking == "clock" and not lacks_clock(cells, roles)):
        return cells, roles, 0
    part = "hour" if lacking == "clock" else lacking
    log.note("Layout", f"One column for each {part}, from {next(iter(run))} to {list(run)[-1]}")
    # Numbers to the right sum up the row, and numbered names flag its cells: neither is a reading at each time.
    later = cells.loc[:, next(iter(run)) :].drop(columns=[*run, *roles.values()], errors="ignore")
    beside = [name for name in later.columns if re.search(r"\d", name) or not is_text(sample(later[name]))]
    for name in beside:
        log.leave_out(name, f"Not of one {part}")
    label = f"{part} columns"
    long, carries = stack(cells.drop(columns=beside), run, label), _carries(run, lacking, log)
    return long, roles | {lacking: label}, long[label].map(carries).to_numpy(int) if carries else 0


def _carries(run: dict[str, str], part: str, log: Log) -> dict[str, int]:
    """Columns from 07 to 06, or from October to September, cross a date. The row's own is that of the larger part."""
    names, numbers = list(run), list(run.values())
    steps = np.diff(list(map(int, numbers)))
    if part == "day" or (steps < 0).sum() != 1 or int(numbers[-1]) > int(numbers[0]):
        return {}
    turn = int(steps.argmin()) + 1
    early = turn < len(run) / 2
    moved = names[:turn] if early else names[turn:]
    when = f"the {'day' if part == 'clock' else 'year'} {'before' if early else 'after'}"
    log.note("Layout", f"Read as of {when} their row's: columns {listed(moved)}", True)
    return {number: int(place >= turn) - early for place, number in enumerate(numbers)}


def stack(cells: pd.DataFrame, labels: dict[str, str], name: str) -> pd.DataFrame:
    """The labelled columns as one named VALUE, beside a new column that holds each cell's label."""
    others = cells.drop(columns=[*labels, VALUE, name], errors="ignore")
    check_size(len(cells) * len(labels), others.shape[1] + 2, "With one row for each reading, it")
    rows, columns = np.divmod(np.arange(len(cells) * len(labels)), len(labels))
    values = pd.concat([cells[column] for column in labels]).array.take(columns * len(cells) + rows)
    long = others.iloc[rows].assign(**{name: pd.array(list(labels.values()), "str").take(columns), VALUE: values})
    return long[long[VALUE] != ""]


def _run(names: list[str], part: str) -> dict[str, str]:
    """The columns that count through the part, such as H01 to H24, each with its number."""
    families: dict[str, dict[str, int]] = {}
    for name in names:
        if part == "month" and month_named(name):
            families.setdefault("names", {})[name] = month_named(name)
        elif found := re.fullmatch(r"(\D{0,16}?)(\d\d?)(?: ?00){0,2}(?: 0)?(\D{0,3})", plain(name)):
            families.setdefault(found[1] + "#" + found[3], {})[name] = int(found[2])
    for family, numbers in families.items():
        counts_time = re.fullmatch(
            r"names|(h|hr|hour|hora|he|d|day|dia|m|month|[a-z ]*val(ue)?)? ?# ?(h|时|時|点|시|日|月)?", family
        )
        if counts_time and any(_fills(sorted(numbers.values()), run) for run in RUNS[part]):
            return {name: str(number) for name, number in numbers.items()}
    return {}


def _fills(numbers: list[int], run: range) -> bool:
    """From end to end, though a long run may lack a column or two."""
    whole = len(numbers) == len(set(numbers) & set(run)) >= 0.9 * len(run)
    return whole and (numbers[0], numbers[-1]) == (run[0], run[-1])
