"""The band around a forecast: quantiles of the model's own recent errors at each lead, as known at the origin."""

import numpy as np

from core.data.step import DAY, Step
from core.evaluation.backtest import Backtest
from core.evaluation.scores import by_time, errors_between, per_lead

TAIL = 0.1
"""The share left out on each side."""
UPDATES = 12
"""How often the quantiles are renewed in the length of one window. Every row would cost far more, and gain nothing."""
LIKE_WINDOWS, FEWEST_LIKE = 4, 50
"""Above a floor, chances rest on the most similar forecasts of so many windows: one window's worth of them."""


def window_length(step: Step, horizon: int) -> int:
    """Errors overlap for as long as the horizon, so a window has to hold many horizons."""
    return max(180, 30 * horizon, min(round(30 * DAY / step.seconds), 5_000))


def renewed_at(known: np.ndarray | int, window: int) -> np.ndarray:
    """Of so many known errors, how many were known when the quantiles were last renewed."""
    return known - known % np.where(np.less(known, window), np.floor_divide(known, 50) + 1, window // UPDATES)


def recent(errors: np.ndarray, window: int) -> np.ndarray:
    """The errors that the band rests on, out of all that are known."""
    end = int(renewed_at(len(errors), window))
    return errors[max(end - window, 0) : end]


def reach(errors: np.ndarray) -> np.ndarray:
    """How far the band reaches below and above the forecast at each lead. It always holds the forecast."""
    ordered = np.sort(np.vstack([errors, np.full(errors.shape[1], np.nan, errors.dtype)]).T)
    counts, leads = (~np.isnan(ordered)).sum(axis=1), np.arange(len(ordered))
    # These ranks leave out the right share of new errors, even where few are known.
    outer = (TAIL * (counts + 1) - 1).clip(0).astype(int)
    return np.stack([np.minimum(ordered[leads, outer], 0), np.maximum(ordered[leads, counts - 1 - outer], 0)])


def outcomes(
    predicted: np.ndarray, readings: np.ndarray, errors: np.ndarray, window: int, floor: float | None
) -> np.ndarray:
    """What may come of one forecast, by case and lead, going by the known readings and the errors made on them."""
    if floor is None:
        return predicted + recent(errors, window)
    # Above a floor the errors depend on the level, and a dry day would have been dry whatever was forecast.
    readings, errors = readings[-LIKE_WINDOWS * window :], errors[-LIKE_WINDOWS * window :]
    distance = np.abs(readings[:, None] - errors - predicted)
    like = distance.argsort(axis=0, kind="stable")[: max(len(errors) // LIKE_WINDOWS, FEWEST_LIKE)]
    found = (predicted + np.take_along_axis(errors, like, axis=0)).clip(floor)
    return np.where((readings[like] <= floor) & ~np.isnan(found), floor, found)


def known_errors(target: np.ndarray, predicted: np.ndarray, start: int, end: int) -> np.ndarray:
    """The errors of each reading between two rows, in the order in which they became known."""
    return errors_between(target, predicted, start, end)[~np.isnan(target[start:end])]


def band(
    target: np.ndarray, predicted: np.ndarray, errors: np.ndarray, start: int, step: Step, floor: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """The edges of every forecast for a row from `start` on. `errors` end with those of the target's last reading."""
    horizon = predicted.shape[1]
    window, origins = window_length(step, horizon), np.flatnonzero(~np.isnan(target))
    origins = origins[origins >= start - horizon][-len(errors) :]
    known = np.arange(len(errors) - len(origins), len(errors)) + 1
    ends, firsts = np.unique(renewed_at(known, window), return_index=True)
    lower, upper = np.full((2, *predicted.shape), np.nan, np.float32)
    for end, rows in zip(ends, np.split(origins, firsts[1:]), strict=True):
        lower[rows], upper[rows] = predicted[rows] + reach(errors[max(end - window, 0) : end])[:, None]
    return lower.clip(floor, out=lower), upper


def coverage(backtest: Backtest) -> tuple[float | None, list[float | None]]:
    """The share of the test period's readings inside the band, overall and by lead."""
    start, end = backtest.span("test")
    actual = backtest.actual.to_numpy(np.float32)[start:, None]
    lower, upper = by_time(backtest.lower, start, end), by_time(backtest.upper, start, end)
    inside, counts = ((lower <= actual) & (actual <= upper)).sum(axis=0), (~np.isnan(actual + lower)).sum(axis=0)
    return float(inside.sum() / counts.sum()) if counts.any() else None, per_lead(inside, counts)
