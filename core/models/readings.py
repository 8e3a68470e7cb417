"""A task's columns as arrays: short gaps filled from the past, and long ones parting the rows into stretches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from core.settings import Plan

LONGEST_FILL = 3


@dataclass(frozen=True, eq=False)
class Readings:
    values: np.ndarray
    """By column and row, the target first."""
    stretch: np.ndarray
    """For each row, the first row of its stretch."""
    times: pd.DatetimeIndex

    @classmethod
    def of(cls, table: pd.DataFrame, plan: Plan) -> "Readings":
        values = np.stack([table[name].to_numpy(float) for name in plan.task.columns])
        present = np.flatnonzero(~np.isnan(values).all(axis=0))
        # A stretch opens with the long gap before it, so that nothing is filled into that gap.
        starts = present[:-1][np.diff(present) > plan.settings.look_back + 1] + 1
        stretch = np.zeros(len(table), int)
        stretch[starts] = starts
        return cls(values, np.maximum.accumulate(stretch), pd.DatetimeIndex(table.index))

    @classmethod
    def undated(cls, windows: np.ndarray) -> "Readings":
        """From values by window, step and column. Each window is a stretch of its own."""
        count, steps, columns = windows.shape
        rows = np.arange(count * steps)
        return cls(windows.reshape(-1, columns).T, rows - rows % steps, pd.DatetimeIndex([]))

    @property
    def rows_a_day(self) -> int:
        return max(round(pd.Timedelta(days=1) / (self.times[1] - self.times[0])), 2) if len(self.times) > 1 else 2

    @cached_property
    def origins(self) -> np.ndarray:
        """The rows at which the target has a reading."""
        return np.flatnonzero(~np.isnan(self.values[0]))

    @cached_property
    def latest(self) -> np.ndarray:
        """The target's reading at each origin, as a column."""
        return self.values[0, self.origins, None].astype(np.float32)

    @cached_property
    def filled(self) -> np.ndarray:
        filled = self.values.copy()
        for column in filled:
            gaps = np.flatnonzero(np.isnan(column))
            for _ in range(LONGEST_FILL):
                gaps = gaps[np.isnan(column[gaps]) & (gaps > self.stretch[gaps])]
                column[gaps] = column[gaps - 1]
        return filled

    def unbroken(self, columns: slice) -> np.ndarray:
        """For each origin, how many steps back those columns reach without a hole."""
        rows = np.arange(len(self.stretch))
        holes = np.where(np.isnan(self.filled[columns]).any(axis=0), rows, self.stretch - 1)
        return (rows - np.maximum.accumulate(holes))[self.origins]


def ahead(values: np.ndarray, horizon: int) -> np.ndarray:
    """A view, rows by horizon, of what follows each row. NaN past the end."""
    return sliding_window_view(np.concatenate([values[1:], np.full(horizon, np.nan, values.dtype)]), horizon)
