"""One row for each time, from all that the files say of a station."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.clock_changes import in_standard_time, zone_of
from core.data.limits import check_size
from core.data.quantities import is_direction, same_unit
from core.data.reading.log import Log
from core.data.reading.records import Records
from core.data.tidy import without_noise
from core.data.wording import counted, listed
from core.errors import Refusal


@dataclass(frozen=True, eq=False)
class Joined:
    table: pd.DataFrame
    """Floats, indexed by sorted, distinct seconds since 1970 on the clock that will be shown."""
    indicators: list[str]
    units: dict[str, str]
    offset: int | None
    clock_zone: str


def join(parts: list[Records], log: Log) -> Joined:
    units, offset = _units(parts), _offset(parts)
    check_size(
        sum(len(part.frame) for part in parts), len({name for part in parts for name in part.frame}), "The files"
    )
    # Newest first, the two passes through autumn's repeated hour come the other way round.
    frames = [
        part.frame.iloc[:: -1 if (np.diff(part.frame.index) < 0).mean(dtype=float) > 0.5 else 1]
        if len(part.frame) > 1
        else part.frame
        for part in parts
    ]
    if not all(part.frame.index.is_monotonic_increasing for part in parts):
        log.note("Order", "Rows were sorted by time")
    table, indicators = _with_indicators(frames, log)
    files = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
    seconds, zone = table.index.to_numpy() + (offset or 0), ""
    repeated = np.concatenate([frame.index.duplicated() for frame in frames])
    if offset is None and (zone := zone_of(as_times(seconds), repeated)):
        seconds = in_standard_time(as_times(seconds), zone, repeated).as_unit("s").to_numpy().astype(np.int64)
        log.note(
            "Clock changes",
            "An hour repeats in autumn, so summer times were moved back an hour, to standard time",
            True,
        )
    table.index = pd.Index(seconds)
    filled = table.drop(columns=indicators).notna().any(axis=1).to_numpy()
    tables = [_without_repeats(table[filled & (files == file)], indicators, log) for file in range(len(frames))]
    return Joined(_overlaid(tables, log), indicators, units, offset, zone)


def as_times(seconds: np.ndarray | pd.Index) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.asarray(seconds, np.int64).astype("M8[s]"), name="time").as_unit("us")


def averaged(table: pd.DataFrame, by: np.ndarray | pd.Index, indicators: list[str]) -> pd.DataFrame:
    """The mean of each group. Directions are averaged as arrows, and a text column keeps its first value."""
    groups = table.groupby(by)
    means = groups.mean()
    for name in table.columns:
        if name in indicators:
            means[name] = groups[name].first()
        elif is_direction(name):
            east, north = (pd.Series(part(np.radians(table[name]))).groupby(by).mean() for part in (np.sin, np.cos))
            means[name] = means[name].where(
                groups[name].nunique() < 2, np.degrees(np.arctan2(east, north)).round(6) % 360
            )
    return means.apply(lambda column: without_noise(column.to_numpy()))


def _units(parts: list[Records]) -> dict[str, str]:
    units: dict[str, str] = {}
    for part in parts:
        for name, unit in part.units.items():
            if not same_unit(units.setdefault(name, unit), unit):
                raise Refusal(f"{name} is in {units[name]} in one file and in {unit} in another. Convert one first.")
    return units


def _offset(parts: list[Records]) -> int | None:
    offsets = [part.offset for part in parts if part.offset is not None]
    if 0 < len(offsets) < len(parts):
        raise Refusal("Only some files give an offset from UTC, so their times cannot be lined up. Export them alike.")
    return min(offsets, default=None)


def _with_indicators(frames: list[pd.DataFrame], log: Log) -> tuple[pd.DataFrame, list[str]]:
    numeric = {name for frame in frames for name in frame.select_dtypes(float)}
    table = pd.concat([frame.drop(columns=list(numeric & set(frame.select_dtypes("category")))) for frame in frames])
    columns = {}
    for name, column in table.items():
        if name in numeric:
            columns[str(name)] = column.to_numpy()
            continue
        codes, texts = pd.factorize(column)
        known = log.onto is not None and any(each.startswith(f"{name}=") for each in log.onto.indicators)
        if not 1 < len(texts) <= len(column) / 2 and not log.keeps(str(name)) and not known:
            log.leave_out(str(name), "Text that never changes" if len(texts) < 2 else "Text with many values")
            continue
        log.note("Text", f"{name} became a column of 0 and 1 for each of {listed(sorted(texts))}")
        for code, text in sorted(enumerate(texts), key=lambda each: each[1]):
            columns[f"{name}={text}"] = np.where(codes < 0, np.nan, codes == code)
    # Found by name and values, so that those of a tidy CSV are known again.
    indicators = [
        name
        for name, values in columns.items()
        if "=" in name[1:] and set(pd.unique(values[values == values])) <= {0, 1}
    ]
    if len(indicators) == len(columns):
        indicators = []
    return pd.DataFrame(columns, table.index, copy=False), indicators


def _without_repeats(table: pd.DataFrame, indicators: list[str], log: Log) -> pd.DataFrame:
    if table.index.is_unique:
        return table.sort_index()
    repeated = table.index.duplicated(keep=False)
    clashes = _clashes(table[repeated].drop(columns=indicators))
    first = as_times(clashes if len(clashes) else table.index[repeated])[0]
    # Three days of hours whose time of day was not understood clash at only three times, but in every row.
    crowded = table.index.isin(clashes).sum() > max(8, 0.9 * len(table))
    if (crowded or len(clashes) > max(3, table.index.nunique() / 5)) and not log.options.resample:
        raise Refusal(
            f"{counted(len(clashes), 'time')} come more than once with different readings, first {first}, and no "
            "column tells those rows apart. Add a column with the station or the time of day, choose the time "
            "columns, or resample to average them."
        )
    fate = f"{len(clashes):,} with different readings, which were averaged" if len(clashes) else "all alike"
    log.note(
        "Repeated times",
        f"{counted(int(table.index.duplicated().sum()), 'row')} merged, {fate} (first at {first})",
        True,
    )
    return pd.concat([table[~repeated], averaged(table[repeated], table.index[repeated], indicators)]).sort_index()


def _clashes(table: pd.DataFrame) -> pd.Index:
    groups = table.groupby(level=0)
    differ = (groups.max() > groups.min()).any(axis=1)
    return differ.index[differ]


def _overlaid(tables: list[pd.DataFrame], log: Log) -> pd.DataFrame:
    """Where files overlap, the later one wins."""
    if len(tables) == 1:
        return tables[0]
    steps = [np.median(np.diff(table.index)) for table in tables if len(table) > 10]
    if steps and max(steps) > 1.5 * min(steps) and not log.options.resample:
        raise Refusal("The files have different time steps. Resample them to one step, or import them separately.")
    table = pd.concat(tables)
    clashes = _clashes(table[table.index.duplicated(keep=False)])
    if len(clashes) > max(3, table.index.nunique() / 2):
        raise Refusal(
            "The files cover the same times with different readings, and no column names a station. "
            "Import them one at a time."
        )
    if repeats := int(table.index.duplicated().sum()):
        revised = f"; at {counted(len(clashes), 'time')} they differ, and the later file was used" * bool(len(clashes))
        log.note("Repeated times", f"The files overlap in {counted(repeats, 'row')}{revised}", bool(len(clashes)))
    return table.groupby(level=0).last()
