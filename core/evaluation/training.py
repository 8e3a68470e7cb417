"""One training of a plan's model, on the answers that a mask picks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.evaluation.result import Losses
from core.evaluation.scores import rms
from core.evaluation.split import scored, split_rows
from core.models import MODELS
from core.models.curve import Curve, Report
from core.models.examples import Examples, Weights, answers, baseline, emphasis, feature_matrix, predict
from core.models.features import name_features, whole_windows
from core.models.readings import Readings
from core.settings import Plan

SAMPLE = 2_000


def untrained_losses(actual: pd.Series, plan: Plan) -> Losses:
    """The curves' first point, estimated from a sample, to show until a worker has the readings and reports it."""
    target = actual.to_numpy(float)

    def sample(start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """Some readings of a period, and the readings at the origins that forecast them."""
        rows = start + np.flatnonzero(~np.isnan(target[start:end]))
        rows = np.random.default_rng(0).choice(rows, min(len(rows), SAMPLE), replace=False)[:, None]
        origins = rows - np.arange(1, plan.task.horizon + 1)
        return target[rows], np.where(origins < 0, np.nan, target[origins.clip(0)])

    validation_start, test_start = split_rows(pd.DatetimeIndex(actual.index), plan.task)
    periods = sample(0, validation_start), sample(validation_start, test_start)
    training, validation = (rms(readings - baseline(latest, plan)) for readings, latest in periods)
    persistence = rms(np.subtract(*periods[1]))
    return Losses(epochs=[0], training=[training], validation=[validation], persistence=persistence, best_epoch=0)


@dataclass(frozen=True, eq=False)
class Trained:
    weights: Weights
    curve: Curve
    predicted: np.ndarray
    training: np.ndarray
    """The answers that it learned from."""


@dataclass(frozen=True, eq=False)
class Trainer:
    readings: Readings
    plan: Plan

    @cached_property
    def answers(self) -> np.ndarray:
        return answers(self.readings, self.plan)

    def between(self, start: int, end: int) -> np.ndarray:
        return scored(self.readings.values[0], self.plan.task.horizon, start, end)

    def learnable(self, end: int) -> np.ndarray:
        """The answers before this row whose windows are whole."""
        return self.between(0, end) & whole_windows(self.readings, self.plan.settings)[:, None]

    def rmse(self, trained: Trained, mask: np.ndarray) -> float:
        found = trained.predicted[self.readings.origins] - baseline(self.readings.latest, self.plan)
        return rms((found - self.answers)[mask])

    def on_split(self, validation_start: int, test_start: int, report: Report) -> Trained:
        training, validation = self.learnable(validation_start), self.between(validation_start, test_start)
        held = self.readings.latest - baseline(self.readings.latest, self.plan)
        curve = Curve(self.plan.settings, rms((self.answers - held)[validation]), report)
        return self.train(training, validation, curve, None)

    def again(self, first: Trained, training: np.ndarray) -> Trained | None:
        """Train on other answers, with the epochs and ridge that the split run chose. None if told to stop."""
        fixed = {"epochs": first.curve.kept, "early_stopping": False, "keep_best": False}
        curve = Curve(self.plan.settings.model_copy(update=fixed), 0, lambda _: first.curve.pulse())
        trained = None if first.curve.stopped else self.train(training, np.zeros_like(training), curve, first.weights)
        return None if first.curve.stopped else trained

    def train(self, training: np.ndarray, validation: np.ndarray, curve: Curve, like: Weights | None) -> Trained:
        # Every model starts by answering zero, so the first point is known before any work is done.
        curve.add(rms(self.answers[training]), rms(self.answers[validation]) if validation.any() else 0)
        readings, settings = self.readings, self.plan.settings
        x, scaler = feature_matrix(readings, self.plan, np.any(training, axis=1), curve.pulse)
        groups = np.array([feature.group for feature in name_features(self.plan)])
        examples = Examples(
            x,
            self.answers,
            readings.stretch[readings.origins],
            training,
            validation,
            groups,
            emphasis(self.answers, training, self.plan),
        )
        with np.errstate(over="ignore", invalid="ignore"):  # the curve refuses a loss that is not finite
            weights = scaler | MODELS[settings.model].load().train(examples, settings, curve, like)
        weights = {name: np.ascontiguousarray(values) for name, values in weights.items()}
        return Trained(weights, curve, predict(weights, readings, self.plan, x), training)
