"""Adding newer data to a dataset."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.clock_changes import could_follow, in_standard_time
from core.data.dataset import Dataset
from core.data.limits import check_size
from core.data.quantities import same_unit
from core.data.receipt import Entry, Receipt
from core.data.wording import counted, listed
from core.errors import Refusal


@dataclass(frozen=True)
class Update:
    dataset: Dataset
    new_rows: int
    revised_readings: int
    sentence: str


def add_newer(old: Dataset, new: Dataset) -> Update:
    """The old dataset's columns, with the new readings where there are any and the old ones elsewhere."""
    _check_alike(old, new)
    zone = old.about.clock_zone or new.about.clock_zone
    kept, fresh = _on_clock(old.table, old, zone), _on_clock(_in_columns_of(old, new), new, zone).dropna(how="all")
    if old.times.tz is not None:
        fresh = fresh.tz_convert(old.times.tz)
    step, times = old.about.step, pd.DatetimeIndex(kept.index.union(fresh.index))
    check_size(round((times[-1] - times[0]).total_seconds() / step.seconds), fresh.shape[1], "The two together")
    grid = pd.date_range(times[0], times[-1], freq=step.freq, name="time", unit=old.times.unit)
    if not times.isin(grid).all():
        raise Refusal("The new times fall between the dataset's own. Resample the new data, or import them separately.")

    before, fresh = kept.reindex(grid), fresh.reindex(grid)
    had, has = before.notna(), fresh.notna()
    new_rows = int((has.any(axis=1) & ~had.any(axis=1)).sum())
    revised = int((had & has & ~np.isclose(before, fresh, rtol=1e-9, atol=0))[old.targets].sum().sum())
    filled = int((has & ~had).loc[had.any(axis=1), old.targets].sum().sum())
    unknown = [name for name in new.targets if name not in old.table]
    sentence = (
        f"{counted(new_rows, 'new row')}, {counted(revised, 'reading')} revised"
        + f", {counted(filled, 'missing reading')} filled in" * bool(filled)
        + "."
        + f" Not added, as the dataset has no such column: {listed(unknown)}." * bool(unknown)
    )
    entry = Entry(topic="Newer data", text=f"{new.about.source.label}: {sentence}", notable=bool(revised or unknown))
    entries = [each for each in old.about.receipt.entries if each.topic != "Gaps"]
    about = old.about.model_copy(update={"receipt": Receipt(entries=(*entries, entry)), "clock_zone": zone})
    return Update(Dataset(about, fresh.where(has, before)), new_rows, revised, sentence)


def carried_on(old: Dataset, new: Dataset) -> Dataset:
    """The two joined, if the new readings take up where the old ones end. Otherwise the new ones alone."""
    with suppress(Refusal):
        update = add_newer(old, new)
        overlap = int(new.table.loc[: old.times[-1]].count().sum())
        follows = old.times[0] < new.times[0] <= old.about.step.after(old.times[-1], 1)[0] <= new.times[-1]
        if follows and update.revised_readings <= overlap / 2:  # With more revised, it is another place.
            joined = update.dataset.table
            still_read = joined.loc[new.times[0] :].notna().any()
            entry = Entry(topic="Earlier data", text=f"Joined to the readings of {old.about.name}: {update.sentence}")
            receipt = Receipt(entries=(*new.about.receipt.entries, entry))
            carried = {
                "receipt": receipt,
                "indicators": old.about.indicators,
                "clock_zone": update.dataset.about.clock_zone,
            }
            return Dataset(new.about.model_copy(update=carried), joined.loc[:, still_read])
    return new


def check_units(old: Dataset, new: Dataset, columns: Iterable[str]) -> None:
    for name in columns:
        if old.unit(name) and new.unit(name) and not same_unit(old.unit(name), new.unit(name)):
            raise Refusal(
                f"{name} is in {old.unit(name)} in the dataset and in {new.unit(name)} in the new data. "
                "Convert the new readings first."
            )


def _check_alike(old: Dataset, new: Dataset) -> None:
    shared = [name for name in old.targets if name in new.table]
    if not shared:
        raise Refusal(
            f"The new data share no column with the dataset: they have {listed(new.targets)}, "
            f"and it has {listed(old.targets)}. Rename the columns, or import the file as a dataset of its own."
        )
    if old.about.step.freq != new.about.step.freq:
        raise Refusal(
            f"The dataset has a step of {old.about.step.words()} and the new data one of {new.about.step.words()}. "
            "Resample the new data, or import them as a dataset of their own."
        )
    check_units(old, new, shared)
    if old.about.series and new.about.series and not set(old.about.series) & set(new.about.series):
        raise Refusal(
            f"The dataset is of {listed(old.about.series)} and the new data are of {listed(new.about.series)}. "
            "Import them as a dataset of their own."
        )
    if (old.times.tz is None) != (new.times.tz is None):
        raise Refusal(
            "Only one of the two gives its times with an offset from UTC, so they cannot be lined up. "
            "Export the new data in the same way as the old."
        )


def _in_columns_of(old: Dataset, new: Dataset) -> pd.DataFrame:
    table = new.table.reindex(columns=old.table.columns)
    for name in set(old.about.indicators) - set(new.table.columns):
        # A value that never occurs in the new text has no indicator there, and is known not to hold.
        siblings = [each for each in new.about.indicators if each.partition("=")[0] == name.partition("=")[0]]
        if siblings:
            table[name] = new.table[siblings[0]] * 0
    return table


def _on_clock(table: pd.DataFrame, dataset: Dataset, zone: str) -> pd.DataFrame:
    """A file with no autumn in it was read as written, and must lose summer's hour as its other half did."""
    readings = table.dropna(how="all")
    times = pd.DatetimeIndex(readings.index)
    if zone and not dataset.about.clock_zone and len(times) and could_follow(times, zone):
        return readings.set_axis(in_standard_time(times, zone))
    return table
