"""The average of the LSTM and the regressor at its exact optimum."""

import numpy as np

from core.models import lstm, regressor
from core.models.curve import Curve
from core.models.examples import Examples, Weights
from core.models.linear import Moments, choose_penalty
from core.settings import Settings


def train(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    training, validation = (
        Moments.of(examples, mask, settings.degree, curve.pulse) for mask in (examples.training, examples.validation)
    )
    penalty = choose_penalty(training, validation, examples.groups, settings, like, curve.pulse)
    return lstm.train(examples, settings, curve, like) | {"coefficients": training.solve(penalty), "penalty": penalty}


def predict(weights: Weights, x: np.ndarray, stretch: np.ndarray, settings: Settings) -> np.ndarray:
    return (lstm.predict(weights, x, stretch, settings) + regressor.predict(weights, x, stretch, settings)) / 2
