"""One sheet, read: its readings by station, at the times as the file gives them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.limits import check_size
from core.data.quantities import is_quantity, same_unit, says
from core.data.reading import names
from core.data.reading.columns import reading_columns
from core.data.reading.fields import FieldReader, Fields
from core.data.reading.grid import Table, sample
from core.data.reading.hour_ranges import with_range_starts
from core.data.reading.keys import coded, combined, find_parameter, find_stations
from core.data.reading.kinds import is_text
from core.data.reading.log import Log
from core.data.reading.numbers import decimal_mark, without_flags
from core.data.reading.respelling import with_plain_times
from core.data.reading.time_columns import find_time_columns
from core.data.reading.times import read_times
from core.data.reading.unfolding import dates_down, stack, unfold
from core.data.wording import counted
from core.errors import Refusal


@dataclass(frozen=True, eq=False)
class Records:
    """What one file says of one station."""

    labels: dict[str, str]
    frame: pd.DataFrame
    """Floats and categories in the file's order, indexed by seconds since 1970, which may repeat."""
    offset: int | None
    units: dict[str, str]
    clocked: bool
    """Whether a midnight was written as a time of day, and is not just a date."""


def read_records(table: Table, separator: str, log: Log) -> list[Records]:
    cells = with_plain_times(with_range_starts(dates_down(table.cells, log), log))
    cells, roles, carry = unfold(cells, find_time_columns(cells, log), log)
    if cells.empty:
        raise Refusal("Its rows hold no readings. Export it again.")
    times = read_times(cells, roles, carry, log)
    timed = np.isfinite(times.seconds)
    clocked = "clock" in roles or ":" in cells[next(iter(roles.values()))].iloc[0]
    cells, seconds = cells.drop(columns=list(roles.values()))[timed], times.seconds[timed].astype(np.int64)

    if len(units := [name for name in cells.columns if names.is_named(name, rf"({names.UNIT})( \d+)?")]) > 1:
        for name in units:
            log.leave_out(name, "Units")
        cells = cells.drop(columns=units)
    parameter = find_parameter(cells, seconds)
    if parameter and (places := _stations_as_columns(cells, parameter)):
        log.note("Layout", "One column for each station")
        cells = stack(cells.assign(seconds=seconds), {name: name for name in places}, "station")
        seconds = cells.pop("seconds").to_numpy()
    measured = _measured(cells, parameter)
    cells = cells.drop(
        columns=[name for name in cells.columns if name == parameter or names.is_named(name, names.UNIT)]
    )
    stations = find_stations(cells, combined(seconds, measured.codes), log)
    for name in stations.labels[0]:
        if not log.keeps(name):
            log.leave_out(name, "Name or id")
            cells = cells.drop(columns=name)
    cells = without_flags(cells[reading_columns(cells, stations.codes, log)], log)

    reader = FieldReader(log, decimal_mark(cells, separator, log))
    if len(measured.kinds) > 1:
        log.note("Layout", f"One row for each time and parameter, with {counted(len(measured.kinds), 'parameter')}")
        frame, rows = _spread(cells, measured, combined(seconds, stations.codes), reader)
    else:
        frame, rows = _as_it_is(cells, measured, table.units, reader), np.arange(len(cells))
    reader.report()
    if not frame.select_dtypes(float).notna().any(axis=None):
        reasons = "".join(f" {entry.text}." for entry in log.all_entries() if entry.topic == "Left out")
        raise Refusal(f"No column holds readings.{reasons} Morrow needs a column of numbers beside the times.")
    frame.index = pd.Index(seconds[rows])
    parts = [(0, frame)] if len(stations.labels) == 1 else list(frame.groupby(stations.codes[rows]))
    return [Records(stations.labels[int(str(code))], part, times.offset, reader.units, clocked) for code, part in parts]


@dataclass(frozen=True, eq=False)
class Measured:
    codes: np.ndarray
    """Each row's place in `kinds`."""
    kinds: list[tuple[str, str]]
    """The parameter and its unit, each blank where the file has no column for it."""

    def name(self, code: int, column: str) -> str:
        parameter, unit = self.kinds[code]
        name = parameter if parameter and names.is_named(column, names.VALUE) else f"{parameter} {column}".strip()
        # Readings in different units must never share a column.
        return f"{name} ({unit})" if sum(other == parameter for other, _ in self.kinds) > 1 else name


def _measured(cells: pd.DataFrame, parameter: str | None) -> Measured:
    nothing = np.zeros(len(cells), int), [""]
    unit = next((name for name in cells.columns if names.is_named(name, names.UNIT)), None)
    if not (parameter or unit):
        return Measured(nothing[0], [("", "")])
    (kinds, parameters), (own, units) = (coded(cells[name]) if name else nothing for name in (parameter, unit))
    if unit:
        check_size(1, len(units), "Its units")
        alike = np.array(
            [next(place for place, other in enumerate(units) if same_unit(each, other)) for each in units[:100]]
            + list(range(100, len(units)))
        )
        given = pd.Series(alike[own]).where(np.array(units)[own] != "").groupby(kinds)
        own = given.ffill().fillna(given.bfill()).fillna(pd.Series(own)).to_numpy(int)
    # A code such as 8 makes no name for a column.
    parameters = [f"{parameter} {each}" if each.isdigit() else each for each in parameters]
    codes = combined(kinds, own)
    first = np.unique(codes, return_index=True)[1]
    return Measured(codes, [(parameters[kinds[row]], units[own[row]]) for row in first])


def _stations_as_columns(cells: pd.DataFrame, parameter: str) -> list[str]:
    """With quantities named down the rows, columns that name neither a quantity nor a statistic are places."""
    others = cells.columns.drop(parameter)
    named = (names.STATISTIC, names.STATION, names.PLACE, names.FLAG, f"^({names.MEASURE}|column \\d+)$")
    if len(others) < 2 or any(says(name, *named) or is_text(sample(cells[name])) for name in others):
        return []
    return (
        [] if np.mean([is_quantity(name) for name in others]) > 0.2 or cells[parameter].nunique() < 2 else list(others)
    )


def _as_it_is(cells: pd.DataFrame, measured: Measured, units: dict[str, str], reader: FieldReader) -> pd.DataFrame:
    fields: Fields = {}
    for name in cells.columns:
        if names.is_named(name, names.MEASURE):
            fields |= reader.read(measured.name(0, name), cells[name], measured.kinds[0][1] or units.get(name, ""))
        else:
            fields |= reader.read(name, cells[name], units.get(name, ""))
    return pd.DataFrame(fields, pd.RangeIndex(len(cells)), copy=False)


def _spread(
    cells: pd.DataFrame, measured: Measured, moments: np.ndarray, reader: FieldReader
) -> tuple[pd.DataFrame, np.ndarray]:
    """A column for each parameter. With it comes, for each new row, one of the old rows that it was made from."""
    numeric = [name for name in cells.columns if len(sample(cells[name])) and not is_text(sample(cells[name]))]
    varied = [name for name in numeric if sample(cells[name]).nunique() > 5]
    values = [name for name in cells.columns if names.is_named(name, names.MEASURE)] or varied or numeric
    values += [name for name in numeric if reader.log.keeps(name) and name not in values]
    for name in cells.columns.difference(values, sort=False):
        reader.log.leave_out(name, "About a reading, not one itself")
    repeat = pd.Series(moments).groupby(combined(moments, measured.codes)).cumcount().to_numpy()
    slots = combined(moments, repeat)
    rows = np.unique(slots, return_index=True)[1]
    check_size(len(rows), len(measured.kinds) * len(values), "With a column for each parameter, it")
    fields = {}
    for code, (parameter, unit) in enumerate(measured.kinds):
        own = measured.codes == code
        for column in values:
            name = measured.name(
                code, "value" if len(values) == 1 and parameter and column.startswith("column ") else column
            )
            for each, readings in reader.read(name, cells[column][own], unit).items():
                fields[each] = pd.Series(readings, slots[own])
    return pd.DataFrame(fields, pd.RangeIndex(len(rows))), rows
