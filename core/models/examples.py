"""Readings in, forecasts out: the scaling and bookkeeping that all models share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.models import MODELS
from core.models.features import list_features, name_features
from core.models.readings import Readings, ahead
from core.settings import Plan

Weights = dict[str, np.ndarray]
Pulse = Callable[[], object]
"""Called often during long work, so that whoever waits hears from it."""


@dataclass(frozen=True, eq=False)
class Examples:
    """One row for each origin."""

    x: np.ndarray
    y: np.ndarray
    """The answer at each lead."""
    stretch: np.ndarray
    training: np.ndarray
    """Which answers to learn from."""
    validation: np.ndarray
    """Which answers to judge by."""
    groups: np.ndarray
    """The Group of each feature."""


def baseline(readings: Readings, plan: Plan) -> np.ndarray:
    """What each origin's answers are measured from: the latest reading, or zero."""
    return readings.values[0, readings.origins, None] * (plan.settings.features == "engineered")


def answers(readings: Readings, plan: Plan) -> np.ndarray:
    future = ahead(readings.values[0].astype(np.float32), plan.task.horizon)[readings.origins]
    return future - baseline(readings, plan).astype(np.float32)


def feature_matrix(
    readings: Readings, plan: Plan, scaler: Weights | np.ndarray, pulse: Pulse
) -> tuple[np.ndarray, Weights]:
    """The scaled features, with their scaler. That is given, or else fitted on the origins that a mask picks."""
    count = len(name_features(plan))
    x = np.empty((count, len(readings.origins)), np.float32)
    mean, spread = (scaler["mean"], scaler["spread"]) if isinstance(scaler, dict) else np.zeros((2, count))
    for i, feature in enumerate(list_features(readings, plan)):
        values = feature.compute()[readings.origins]
        if not isinstance(scaler, dict):
            known = values[scaler]
            mean[i], spread[i] = known.mean(dtype=float), known.std(dtype=float)
        values[np.isnan(values)] = mean[i]
        if plan.settings.features == "raw":
            x[i] = values
        else:
            # A feature that never varied in training taught nothing, so it stays silent.
            x[i] = (values - mean[i]) * (1 / spread[i] if spread[i] > 1e-12 * abs(mean[i]) else 0)
        pulse()
    return x.T, {"mean": mean, "spread": spread}


def predict(weights: Weights, readings: Readings, plan: Plan, x: np.ndarray | None = None) -> np.ndarray:
    """The forecasts, rows by horizon, NaN where the target has no reading. `x` saves computing the features again."""
    if x is None:
        x, _ = feature_matrix(readings, plan, weights, lambda: None)
    found = MODELS[plan.settings.model].load().predict(weights, x, readings.stretch[readings.origins], plan.settings)
    found += baseline(readings, plan).astype(np.float32)
    predicted = np.full((len(readings.stretch), plan.task.horizon), np.nan, np.float32)
    predicted[readings.origins] = found.clip(plan.task.floor)
    return predicted
