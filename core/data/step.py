"""The regular distance between a dataset's rows."""

from typing import Literal

import pandas as pd
from pydantic import BaseModel

Unit = Literal["second", "minute", "hour", "day", "business day", "week", "month", "year"]
DAY = 86_400
YEAR = 365.25 * DAY
SECONDS: dict[Unit, float] = {
    "second": 1,
    "minute": 60,
    "hour": 3_600,
    "day": DAY,
    "business day": DAY * 7 / 5,
    "week": 7 * DAY,
    "month": YEAR / 12,
    "year": YEAR,
}


class Step(BaseModel, frozen=True):
    unit: Unit
    count: int = 1

    @property
    def seconds(self) -> float:
        """The average length of a step."""
        return SECONDS[self.unit] * self.count

    @property
    def freq(self) -> str:
        """The pandas frequency. Months and years are dated by their first day."""
        if self.unit == "week":
            return f"{7 * self.count}D"
        aliases = {"second": "s", "minute": "min", "hour": "h", "day": "D", "business day": "B", "month": "MS"}
        return f"{12 * self.count}MS" if self.unit == "year" else f"{self.count}{aliases[self.unit]}"

    def after(self, time: pd.Timestamp, steps: int) -> pd.DatetimeIndex:
        return pd.date_range(time, periods=steps + 1, freq=self.freq, name="time")[1:]

    def words(self, steps: int = 1) -> str:
        """So many steps as a length of time: `3 days`."""
        count = steps * self.count
        return f"{count:,} {self.unit}{'s' * (count != 1)}"

    def stamp(self, time: pd.Timestamp) -> str:
        """A time, no finer than this step needs."""
        if self.seconds < DAY:
            return f"{time:%Y-%m-%d %H:%M:%S}" if self.unit == "second" else f"{time:%Y-%m-%d %H:%M}"
        return time.strftime({"month": "%Y-%m", "year": "%Y"}.get(self.unit, "%Y-%m-%d"))
