"""Errors and their scores. Only real readings count."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.evaluation.result import Scores


def by_time(forecasts: np.ndarray, start: int, end: int) -> np.ndarray:
    """Forecasts by origin, laid out by the row that they are for: a view of those rows by horizon."""
    horizon = forecasts.shape[1]
    made = forecasts[max(start - horizon, 0) : end]
    if start < horizon:
        made = np.vstack([np.full((horizon - start, horizon), np.nan, np.float32), made])
    # The forecasts of one row lie on a diagonal of the `horizon` origins before it.
    return sliding_window_view(made, horizon, axis=0)[: end - start, :, ::-1].diagonal(axis1=1, axis2=2)


def errors_between(target: np.ndarray, predicted: np.ndarray, start: int, end: int) -> np.ndarray:
    """Actual minus predicted, by the row forecast and the lead. NaN where either is missing."""
    return target[start:end, None].astype(np.float32) - by_time(predicted, start, end)


def rms(errors: np.ndarray) -> float:
    known = errors[~np.isnan(errors)]
    return float(np.sqrt(np.einsum("i,i", known, known, dtype=float) / len(known)))


def per_lead(totals: np.ndarray, counts: np.ndarray, power: float = 1) -> list[float | None]:
    return [float(total / count) ** power if count else None for total, count in zip(totals, counts, strict=True)]


def score(errors: np.ndarray, actual: np.ndarray) -> Scores:
    """From `errors_between` and the readings of the same rows."""
    seen = ~np.isnan(errors)
    misses = np.fmax(np.abs(errors, dtype=float), 0)
    counts, absolute, squared = seen.sum(axis=0), misses.sum(axis=0), np.einsum("ij,ij->j", misses, misses)
    count, rows = int(counts.sum()), seen.any(axis=1)
    positive = bool((actual[rows] > 0).all())
    return Scores(
        count=count,
        rmse=np.sqrt(squared.sum() / count),
        mae=absolute.sum() / count,
        mape=100 * (misses.sum(axis=1)[rows] / actual[rows]).sum() / count if positive else None,
        mape_withheld=None if positive else "Some readings are zero or negative, so a percentage means nothing.",
        rmse_by_lead=per_lead(squared, counts, 0.5),
        mae_by_lead=per_lead(absolute, counts),
    )


def score_between(target: np.ndarray, predicted: np.ndarray, start: int, end: int) -> Scores:
    return score(errors_between(target, predicted, start, end), target[start:end])
