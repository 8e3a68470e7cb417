"""Plain facts about a dataset, for exploring it before training."""

import numpy as np
import pandas as pd

from core.data.dataset import Dataset
from core.data.quantities import is_direction
from core.data.step import DAY, YEAR, Step
from core.data.wording import counted

MAX_LAGS = 400


def describe(dataset: Dataset) -> str:
    step, times, holes = dataset.about.step, dataset.times, gaps(dataset)
    if len(holes):
        missing = f"{counted(len(holes), 'gap')} ({step.words(int(holes['steps'].sum()))})"
    else:
        gappy = sum(values.hasnans for _, values in dataset.table.items())
        missing = f"gaps in {counted(gappy, 'column')}" if gappy else "no gaps"
    return (
        f"{counted(len(times), 'row')} from {step.stamp(times[0])} to {step.stamp(times[-1])}, "
        f"one every {step.words().removeprefix('1 ')}, {missing}"
    )


def gaps(dataset: Dataset, column: str | None = None) -> pd.DataFrame:
    """Each run of steps with no reading in the column, or in any column. `start` and `end` are inside the gap."""
    absent = dataset.table.isna().all(axis=1) if column is None else dataset.table[column].isna()
    edges = np.flatnonzero(np.diff(absent.to_numpy(), prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    return pd.DataFrame({"start": dataset.times[starts], "end": dataset.times[stops - 1], "steps": stops - starts})


def coverage(dataset: Dataset) -> pd.DataFrame:
    """Indexed by column. `share` runs from 0 to 1."""
    rows = {
        name: {
            "unit": dataset.unit(str(name)),
            "readings": values.count(),
            "share": values.count() / len(values),
            "first": values.first_valid_index(),
            "last": values.last_valid_index(),
            "min": values.min(),
            "mean": values.mean(),
            "max": values.max(),
        }
        for name, values in dataset.table.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("column")


def yearly_profile(dataset: Dataset, column: str) -> pd.DataFrame | None:
    """By month, 1 to 12: the mean, and the 10th and 90th percentiles as `low` and `high`."""
    return _profile(dataset, column, "month", YEAR)


def daily_profile(dataset: Dataset, column: str) -> pd.DataFrame | None:
    """The same by hour, 0 to 23."""
    return _profile(dataset, column, "hour", DAY)


def _profile(dataset: Dataset, column: str, part: str, period: float) -> pd.DataFrame | None:
    values, step = dataset.table[column].dropna(), dataset.about.step.seconds
    if values.empty or step >= period or is_direction(column):
        return None
    times = pd.DatetimeIndex(values.index)
    if (times[-1] - times[0]).total_seconds() + step < 0.9 * period:
        return None
    groups = values.groupby(getattr(times, part).rename(part))
    return pd.DataFrame({"low": groups.quantile(0.1), "mean": groups.mean(), "high": groups.quantile(0.9)})


def autocorrelation(dataset: Dataset, column: str) -> pd.Series:
    """By lag from 1, over the pairs of steps that both have a reading. Empty for a constant."""
    values = dataset.table[column]
    lags = min(max(4 * _cycle(dataset.about.step), 60), MAX_LAGS, len(values) // 3) if values.std() > 0 else 0
    size = 1 << (len(values) + lags).bit_length()

    def lagged_products(series: pd.Series) -> np.ndarray:
        return np.fft.irfft(np.abs(np.fft.rfft(series.to_numpy(float), size)) ** 2, size)[: lags + 1]

    pairs = pd.Series(lagged_products(values.notna()).round())
    covariance = lagged_products((values - values.mean()).fillna(0)) / pairs.where(pairs > 1)
    return (covariance / covariance[0]).iloc[1:].dropna().clip(-1, 1).rename_axis("lag").rename(column)


def suggested_look_back(dataset: Dataset, column: str) -> int:
    """As far back as the column remembers itself, within one to two cycles of its step."""
    cycle = _cycle(dataset.about.step)
    correlation = autocorrelation(dataset, column)
    faded = correlation.index[correlation < 0.2]
    memory = faded[0] if len(faded) else 2 * cycle
    returns = correlation.get(cycle, 0) >= 0.2
    steps = 2 * cycle if returns else np.clip(memory, cycle, 2 * cycle)
    return int(max(1, min(steps, 168, dataset.table[column].count() // 10)))


def _cycle(step: Step) -> int:
    """The steps in a day, a week or a year: the shortest of them that takes several steps."""
    return next((round(period / step.seconds) for period in (DAY, 7 * DAY, YEAR) if period >= 3 * step.seconds), 3)
