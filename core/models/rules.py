"""The simple rules that a model has to beat. Like a model, each forecasts from every row that has a reading."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.data.step import DAY, YEAR, Step
from core.evaluation.result import PERSISTENCE
from core.models.calendar import calendar
from core.models.readings import ahead
from core.settings import Task


def persistence(target: np.ndarray, horizon: int) -> np.ndarray:
    return np.broadcast_to(target.astype(np.float32)[:, None], (len(target), horizon))


def simple_rules(actual: pd.Series, step: Step, task: Task, training_rows: int) -> Iterator[tuple[str, np.ndarray]]:
    """Each rule's name and forecasts, rows by horizon."""
    target = actual.to_numpy(np.float32)
    yield PERSISTENCE, persistence(target, task.horizon)

    def as_model(forecasts: np.ndarray) -> np.ndarray:
        return np.clip(np.where(np.isnan(target)[:, None], np.float32("nan"), forecasts), task.floor, None)

    day = step.seconds < DAY <= training_rows * step.seconds
    year = step.seconds < YEAR / 2 and actual.iloc[:training_rows].count() * step.seconds >= 0.9 * YEAR
    usual = ahead(usual_values(actual, day, year, training_rows), task.horizon)
    season = round((DAY if step.seconds < DAY else YEAR) / step.seconds)
    if 1 < season <= training_rows:
        # Further than a season ahead, the latest such time that the origin knows is several seasons back.
        last_season = ahead(np.concatenate([np.full(season, np.nan, np.float32), target]), season)[: len(target)]
        repeated = last_season[:, np.arange(task.horizon) % season]
        yield (
            f"the same time {'yesterday' if day else 'last year'}",
            as_model(np.where(np.isnan(repeated), usual, repeated)),
        )
    when = " and ".join(["date"] * bool(year) + ["time of day"] * day)
    yield f"the usual value for the {when}" if when else "the average", as_model(usual)


def usual_values(actual: pd.Series, day: bool, year: bool, training_rows: int) -> np.ndarray:
    """A smooth climatology of the training period, at every row."""
    daily, yearly = calendar(pd.DatetimeIndex(actual.index), day, year)
    terms = np.stack([np.ones(len(actual)), *daily, *yearly])
    known = np.flatnonzero(actual.iloc[:training_rows].notna())
    x = terms[:, known]
    coefficients = np.linalg.lstsq(x @ x.T, x @ actual.to_numpy()[known], rcond=1e-4)[0]
    return (coefficients @ terms).astype(np.float32)
