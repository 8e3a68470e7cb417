"""The forecasts from every origin, in one shape for every model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

Period = Literal["train", "validation", "test", "all"]


@dataclass(frozen=True, eq=False)
class Backtest:
    actual: pd.Series
    """The target, at every row."""
    predicted: np.ndarray
    """float32, rows by horizon: [i, h] is the forecast made at row i for row i + h + 1, or NaN if there is none."""
    lower: np.ndarray
    """Like `predicted`, but NaN through the training period."""
    upper: np.ndarray
    validation_start: int
    test_start: int

    @property
    def horizon(self) -> int:
        return int(self.predicted.shape[1])

    def span(self, period: Period) -> tuple[int, int]:
        """A period's first row, and the row after its last."""
        edges = (0, self.validation_start, self.test_start, len(self.actual))
        return {"train": edges[:2], "validation": edges[1:3], "test": edges[2:], "all": edges[::3]}[period]

    def table(self, period: Period = "test", lead: int | None = None) -> pd.DataFrame:
        """A row for each forecast whose time is in the period. `actual` is NaN where that reading is missing."""
        start, end = self.span(period)
        leads = np.arange(1, self.horizon + 1) if lead is None else np.array([lead])
        origins = np.arange(max(start - self.horizon, 0), end)
        rows = origins[:, None] + leads
        at, column = np.nonzero((start <= rows) & (rows < end) & ~np.isnan(self.predicted[origins[:, None], leads - 1]))
        origins, leads = origins[at], leads[column]
        return pd.DataFrame(
            {
                "origin": self.actual.index[origins],
                "time": self.actual.index[origins + leads],
                "lead": leads,
                "actual": self.actual.to_numpy()[origins + leads],
                "predicted": self.predicted[origins, leads - 1],
                "lower": self.lower[origins, leads - 1],
                "upper": self.upper[origins, leads - 1],
            }
        )
