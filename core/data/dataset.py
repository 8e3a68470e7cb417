"""Numeric columns on a regular time step, gaps left as gaps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from pydantic import BaseModel

from core.data.receipt import Receipt
from core.data.step import Step


class Source(BaseModel, frozen=True):
    kind: str
    """`sample`, `file`, or the name of a site."""
    label: str
    credit: str = ""
    url: str = ""
    request: dict[str, Any] = {}
    """What the site's scraper needs in order to fetch newer readings. Never a secret."""


class About(BaseModel, frozen=True):
    """Everything about a dataset but its readings."""

    name: str
    step: Step
    source: Source
    receipt: Receipt = Receipt()
    units: dict[str, str] = {}
    indicators: tuple[str, ...] = ()
    """Columns of 0 and 1 made from a text column: inputs, never targets."""
    group: str = ""
    """The name shared by the stations of one file."""
    series: tuple[str, ...] = ()
    """The values that identify this station within its group."""
    clock_zone: str = ""
    """Where the source's times followed daylight saving and were moved to standard time: a zone with that rule."""


@dataclass(frozen=True, eq=False)
class Dataset:
    about: About
    table: pd.DataFrame
    """float64 columns with unique names, NaN for gaps, and a row for every step of a DatetimeIndex named `time`.

    The index is naive, or at one fixed offset where the source's times had offsets.
    """

    @property
    def times(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.table.index)

    @cached_property
    def targets(self) -> list[str]:
        """Sparse columns come last, so that none is taken by default before a full one of its kind."""
        counts = {str(name): column.count() for name, column in self.table.items() if name not in self.about.indicators}
        most = max(counts.values(), default=0)
        return sorted(counts, key=lambda name: counts[name] < most / 2)

    def unit(self, column: str) -> str:
        return self.about.units.get(column, "")
