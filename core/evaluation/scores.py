"""Errors and their scores. Only real readings count."""

import numpy as np

from core.evaluation.result import Scores


def by_time(forecasts: np.ndarray, start: int, end: int) -> np.ndarray:
    """Forecasts by origin, laid out by the row that they are for: those rows by horizon."""
    moved = np.full((end - start, forecasts.shape[1]), np.nan, np.float32)
    for lead in range(1, min(forecasts.shape[1] + 1, end)):
        first = max(start, lead)
        moved[first - start :, lead - 1] = forecasts[first - lead : end - lead, lead - 1]
    return moved


def errors_between(target: np.ndarray, predicted: np.ndarray, start: int, end: int) -> np.ndarray:
    """Actual minus predicted, by the row forecast and the lead. NaN where either is missing."""
    return target[start:end, None].astype(np.float32) - by_time(predicted, start, end)


def rms(errors: np.ndarray) -> float:
    return float(np.sqrt(np.square(errors[~np.isnan(errors)], dtype=float).mean()))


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
