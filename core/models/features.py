"""What a model reads at each origin. No feature uses anything after its origin, or before its stretch."""

from collections.abc import Callable, Iterator
from enum import IntEnum, auto
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from core.data.quantities import is_direction
from core.models.calendar import calendar
from core.models.readings import Readings
from core.settings import Plan, Settings

RECENT_LAGS = 4
INPUT_LAGS = 2
"""Engineered features read only the latest steps of the other inputs, and means for the rest."""
OWN_SPANS = (1, 4, 16)
INPUT_SPANS = (1 / 8, 1 / 2, 4)
"""Of the trailing means, in look-backs."""


class Group(IntEnum):
    """Features that are treated alike."""

    WINDOW = auto()
    LEVEL = auto()
    RECENT = auto()
    OLDER = auto()
    MEAN = auto()
    INPUT = auto()
    INPUT_LEVEL = auto()
    INPUT_MEAN = auto()
    CALENDAR = auto()
    CYCLE = auto()


class Feature(NamedTuple):
    group: Group
    compute: Callable[[], np.ndarray]
    column: str | None = None
    lag: int | None = None


class Column:
    def __init__(self, values: np.ndarray, stretch: np.ndarray) -> None:
        self.values, self.stretch = values, stretch

    def lagged(self, lag: int) -> np.ndarray:
        return np.concatenate([np.full(lag, np.nan), self.values])[: len(self.values)]

    def change(self, lag: int) -> np.ndarray:
        return self.lagged(lag) - self.values

    @cached_property
    def sums(self) -> tuple[np.ndarray, np.ndarray]:
        present = ~np.isnan(self.values)
        total = np.cumulative_sum(np.where(present, self.values, 0), include_initial=True)
        return total, np.cumulative_sum(present, include_initial=True)

    def mean(self, span: int) -> np.ndarray:
        """Of the readings among the last `span` rows."""
        total, count = self.sums
        first = np.maximum(np.arange(1 - span, len(self.values) + 1 - span), self.stretch)
        return (total[1:] - total[first]) / np.maximum(count[1:] - count[first], 1)

    def above_mean(self, span: int) -> np.ndarray:
        return self.values - self.mean(span)


def input_lags(settings: Settings) -> int:
    return min(INPUT_LAGS, settings.look_back) if settings.features == "engineered" else settings.look_back


def whole_windows(readings: Readings, settings: Settings) -> np.ndarray:
    """Which origins have a window with no hole."""
    own = readings.unbroken(slice(1)) >= settings.look_back
    return own & (readings.unbroken(slice(None)) >= input_lags(settings))


def list_features(readings: Readings, plan: Plan) -> Iterator[Feature]:
    settings = plan.settings
    daily, yearly = calendar(readings.times, settings.time_of_day, settings.time_of_year)
    for name, values in zip(plan.task.columns, readings.filled, strict=True):
        column = Column(values, readings.stretch)
        if settings.features != "engineered":
            for lag in range(settings.look_back):
                yield Feature(Group.WINDOW, partial(column.lagged, lag), name, lag)
        elif name == plan.task.target:
            yield from of_target(name, column, settings)
            if daily and settings.trailing_means:
                yield from daily_cycle(column, daily, readings.rows_a_day)
        elif is_direction(name):
            for part in (np.sin, np.cos):
                yield from of_input(name, Column(part(np.radians(values)), readings.stretch), settings)
        else:
            yield from of_input(name, column, settings)
    yield from (Feature(Group.CALENDAR, wave.view) for wave in daily + yearly)


@lru_cache(maxsize=8)
def name_features(plan: Plan) -> tuple[Feature, ...]:
    """The features without data, to count or label them."""
    return tuple(list_features(Readings.undated(np.empty((0, 1, len(plan.task.columns)))), plan))


def spans(multiples: tuple[float, ...], settings: Settings) -> list[int]:
    lengths = (int(multiple * settings.look_back) for multiple in multiples if multiple <= 1 or settings.trailing_means)
    return [length for length in lengths if length > 2]


def of_target(name: str, column: Column, settings: Settings) -> Iterator[Feature]:
    """All but the level are measured from the latest reading, so that a drifting level does them no harm."""
    yield Feature(Group.LEVEL, column.values.view, name, 0)
    for lag in range(1, settings.look_back):
        yield Feature(Group.RECENT if lag <= RECENT_LAGS else Group.OLDER, partial(column.change, lag), name, lag)
    yield from (Feature(Group.MEAN, partial(column.above_mean, span)) for span in spans(OWN_SPANS, settings))


def of_input(name: str, column: Column, settings: Settings) -> Iterator[Feature]:
    yield Feature(Group.INPUT_LEVEL, column.values.view, name, 0)
    yield from (Feature(Group.INPUT, partial(column.change, lag), name, lag) for lag in range(1, input_lags(settings)))
    yield from (Feature(Group.INPUT_MEAN, partial(column.above_mean, span)) for span in spans(INPUT_SPANS, settings))


def daily_cycle(column: Column, waves: list[np.ndarray], day: int) -> Iterator[Feature]:
    """How the day has been shaped lately, and what the same move means at different times of day."""
    swing, change = np.nan_to_num(column.above_mean(day)), np.nan_to_num(column.change(1))
    change[column.stretch == np.arange(len(change))] = 0
    for harmonic, span in ((0, day), (0, 7 * day), (2, 7 * day)):
        sine, cosine = waves[harmonic : harmonic + 2]
        along, across = (Column(swing * wave, column.stretch).mean(span) for wave in (sine, cosine))
        yield Feature(Group.MEAN, (along * sine + across * cosine).view)
        yield Feature(Group.MEAN, (along * cosine - across * sine).view)
    restlessness = Column(np.abs(change), column.stretch).mean(day)
    yield Feature(Group.CYCLE, restlessness.view)
    for values in (swing, change, restlessness):
        yield from (Feature(Group.CYCLE, partial(np.multiply, values, wave)) for wave in waves[:4])
