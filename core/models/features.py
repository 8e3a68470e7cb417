"""What a model reads at each origin. No feature uses anything after its origin, or before its stretch."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from core.data.quantities import is_direction
from core.models.calendar import calendar
from core.models.readings import Readings
from core.settings import Plan, Settings

INPUT_LAGS = 3
"""Engineered features read only the latest steps of the other inputs: older ones add noise."""
SPANS = (1, 4, 16)
"""Of the trailing means, in look-backs."""


class Group(IntEnum):
    """Features that are shrunk together."""

    OWN = 0
    LEVEL = 1
    INPUT = 2
    INPUT_LEVEL = 3
    YEAR = 4


class Feature(NamedTuple):
    group: Group
    column: str | None
    lag: int | None
    compute: Callable[[], np.ndarray]


def input_lags(settings: Settings) -> int:
    return min(INPUT_LAGS, settings.look_back) if settings.features == "engineered" else settings.look_back


def whole_windows(readings: Readings, settings: Settings) -> np.ndarray:
    """Which origins have a window with no hole."""
    own = readings.unbroken(slice(1)) >= settings.look_back
    return own & (readings.unbroken(slice(None)) >= input_lags(settings))


def lagged(values: np.ndarray, lag: int) -> np.ndarray:
    return np.concatenate([np.full(lag, np.nan), values])[: len(values)]


def change(values: np.ndarray, lag: int) -> np.ndarray:
    return lagged(values, lag) - values


def above_mean(values: np.ndarray, stretch: np.ndarray, span: int) -> np.ndarray:
    present = ~np.isnan(values)
    first = np.maximum(np.arange(len(values)) - span + 1, stretch)
    total, count = (np.cumulative_sum(part, include_initial=True) for part in (np.where(present, values, 0), present))
    return values - (total[1:] - total[first]) / np.maximum(count[1:] - count[first], 1)


def list_features(readings: Readings, plan: Plan) -> Iterator[Feature]:
    settings = plan.settings
    for name, column in zip(plan.task.columns, readings.filled, strict=True):
        if settings.features != "engineered":
            yield from (
                Feature(Group.OWN, name, lag, partial(lagged, column, lag)) for lag in range(settings.look_back)
            )
            continue
        own = name == plan.task.target
        group, level = (Group.OWN, Group.LEVEL) if own else (Group.INPUT, Group.INPUT_LEVEL)
        parts = [np.sin(np.radians(column)), np.cos(np.radians(column))] if is_direction(name) and not own else [column]
        for values in parts:
            yield Feature(level, name, 0, values.view)
            for lag in range(1, settings.look_back if own else input_lags(settings)):
                yield Feature(group, name, lag, partial(change, values, lag))
            for span in (SPANS if own else SPANS[:1]) if settings.trailing_means else ():
                yield Feature(
                    group, name, None, partial(above_mean, values, readings.stretch, span * settings.look_back)
                )
    daily, yearly = calendar(readings.times, settings.time_of_day, settings.time_of_year)
    yield from (Feature(Group.OWN, None, None, wave.view) for wave in daily)
    yield from (Feature(Group.YEAR, None, None, wave.view) for wave in yearly)


def name_features(plan: Plan) -> list[Feature]:
    """The features without data, to count or label them."""
    return list(list_features(Readings.undated(np.empty((0, 1, len(plan.task.columns)))), plan))
