"""Where a model went wrong in the test period."""

from typing import Literal

import numpy as np
import pandas as pd

from core.evaluation.backtest import Backtest
from core.evaluation.result import PERSISTENCE
from core.evaluation.scores import by_time
from core.models.rules import persistence


def forecasts_by_time(backtest: Backtest) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The test period's readings as a column, and the forecasts of them at each lead."""
    target = backtest.actual.to_numpy(np.float32)
    both = {"model": backtest.predicted, PERSISTENCE: persistence(target, backtest.horizon)}
    return target[backtest.test_start :, None], {who: by_time(both[who], *backtest.span("test")) for who in both}


def leads(lead: int | None) -> slice:
    return slice(None) if lead is None else slice(lead - 1, lead)


def error_by(backtest: Backtest, part: Literal["month", "hour"], lead: int | None = None) -> pd.DataFrame:
    """Indexed by month (1 to 12) or hour: count, rmse, mae, bias (predicted minus actual), and persistence's RMSE."""
    actual, forecasts = forecasts_by_time(backtest)
    model, rule = ((values[:, leads(lead)] - actual).astype(float) for values in forecasts.values())
    parts = {"count": ~np.isnan(model), "rmse": model**2, "mae": abs(model), "bias": model, PERSISTENCE: rule**2}
    keys = pd.Index(getattr(backtest.actual.index[backtest.test_start :], part), name=part)
    sums = pd.DataFrame({name: np.nansum(values, axis=1) for name, values in parts.items()}).groupby(keys).sum()
    sums = sums[sums["count"] > 0]
    table = sums.div(sums["count"], axis=0).assign(count=sums["count"])
    return table.assign(**{name: table[name] ** 0.5 for name in ("rmse", PERSISTENCE)})


def worst_misses(backtest: Backtest, lead: int | None = None, count: int = 10) -> pd.DataFrame:
    """The largest misses, one for each episode: origin, time, lead, actual, predicted, error (predicted − actual)."""
    actual, forecasts = forecasts_by_time(backtest)
    misses = np.nan_to_num(abs(forecasts["model"] - actual)[:, leads(lead)], nan=-1)
    worst, apart = misses.max(axis=1), max(backtest.horizon, 3)
    found: list[int] = []
    while len(found) < count and worst.max() >= 0:
        found.append(row := int(worst.argmax()))
        worst[max(row - apart, 0) : row + apart + 1] = -1
    at = misses[found].argmax(axis=1) + (lead or 1)
    rows = np.array(found, int) + backtest.test_start
    times, readings, predicted = (
        backtest.actual.index,
        backtest.actual.to_numpy(),
        backtest.predicted[rows - at, at - 1],
    )
    return pd.DataFrame(
        {
            "origin": times[rows - at],
            "time": times[rows],
            "lead": at,
            "actual": readings[rows],
            "predicted": predicted,
            "error": predicted - readings[rows],
        }
    )


def crosses(values: np.ndarray, level: float, above: bool) -> np.ndarray:
    return values > np.float32(level) if above else values < np.float32(level)


def crossings(backtest: Backtest, level: float, above: bool) -> pd.DataFrame:
    """Indexed by lead: hits, misses and false_alarms, and the same three for persistence with its name in front."""
    actual, forecasts = forecasts_by_time(backtest)
    table: dict[str, np.ndarray] = {}
    for prefix, values in zip(("", f"{PERSISTENCE}_"), forecasts.values(), strict=True):
        seen, happened, called = (
            ~np.isnan(actual + values),
            crosses(actual, level, above),
            crosses(values, level, above),
        )
        outcomes = {"hits": happened & called, "misses": happened & ~called, "false_alarms": ~happened & called}
        table |= {prefix + name: (outcome & seen).sum(axis=0) for name, outcome in outcomes.items()}
    return pd.DataFrame(table, pd.RangeIndex(1, backtest.horizon + 1, name="lead"))
