"""Readings in, forecasts out: the scaling and bookkeeping that all models share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.models import MODELS
from core.models.features import Column, Group, list_features, name_features
from core.models.readings import Readings, ahead
from core.settings import Plan

Weights = dict[str, np.ndarray]
Pulse = Callable[[], object]
"""Called often during long work, so that whoever waits hears from it."""
CLIPPED = (Group.INPUT, Group.INPUT_LEVEL, Group.INPUT_MEAN, Group.CYCLE)
"""A cloudburst or a faulty sensor among these would carry a linear model far from anything that it has seen."""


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
    emphasis: np.ndarray
    """How much each row counts in training. The mean is 1."""


def baseline(latest: np.ndarray, plan: Plan) -> np.ndarray:
    """What each origin's answers are measured from: the latest reading, or zero."""
    return latest * (plan.settings.features == "engineered")


def answers(readings: Readings, plan: Plan) -> np.ndarray:
    future = ahead(readings.values[0].astype(np.float32), plan.task.horizon)[readings.origins]
    return future - baseline(readings.latest, plan)


def emphasis(y: np.ndarray, training: np.ndarray, plan: Plan) -> np.ndarray:
    """Wild spells count for less, or a few smoggy weeks would decide the model for the whole year."""
    if plan.settings.features != "engineered":
        return np.ones(len(y), np.float32)
    y, counts = np.where(training, y, 0), training.sum(axis=1)
    squares = np.einsum("ij,ij->i", y, y, dtype=float) / np.where(counts, counts, np.nan)
    half = 4 * max(plan.task.horizon, 7)
    around = Column(np.append(squares, np.full(half, np.nan)), np.zeros(1, int)).mean(2 * half + 1)[half:]
    weights = (around / (np.nanmean(squares) or 1) + 0.1) ** -0.5
    return (weights / weights[counts > 0].mean()).astype(np.float32)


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
        if feature.group in CLIPPED:
            x[i].clip(-3, 3, out=x[i])
        pulse()
    return x.T, {"mean": mean, "spread": spread}


def predict(weights: Weights, readings: Readings, plan: Plan, x: np.ndarray | None = None) -> np.ndarray:
    """The forecasts, rows by horizon, NaN where the target has no reading. `x` saves computing the features again."""
    if x is None:
        x, _ = feature_matrix(readings, plan, weights, lambda: None)
    found = MODELS[plan.settings.model].load().predict(weights, x, readings.stretch[readings.origins], plan.settings)
    found += baseline(readings.latest, plan)
    predicted = np.full((len(readings.stretch), plan.task.horizon), np.nan, np.float32)
    predicted[readings.origins] = np.clip(found, plan.task.floor, None)
    return predicted
