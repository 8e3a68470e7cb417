"""The average of the LSTM and the regressor at its exact optimum."""

import numpy as np

from core.models import linear, lstm
from core.models.curve import Curve
from core.models.examples import Examples, Weights
from core.settings import Settings

PREFIX = "regressor."


def train(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    earlier = like and {"penalty": like[PREFIX + "penalty"]}
    regressor = linear.optimum(examples, settings.degree, settings, curve.pulse, earlier)
    return lstm.train(examples, settings, curve, like) | {PREFIX + name: regressor[name] for name in regressor}


def predict(weights: Weights, x: np.ndarray, stretch: np.ndarray, settings: Settings) -> np.ndarray:
    return (lstm.predict(weights, x, stretch, settings) + linear.apply(weights[PREFIX + "coefficients"], x)) / 2
