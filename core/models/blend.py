"""The average of the LSTM and the regressor. The knobs and the loss curves are the LSTM's."""

import numpy as np

from core.models import MODELS, lstm, regressor
from core.models.curve import Curve
from core.models.examples import Examples, Weights
from core.settings import Settings

PREFIX = "regressor."


def train(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    earlier = like and part(like)
    pace = MODELS["regressor"].defaults
    if earlier:
        pace = pace | {"epochs": int(earlier["epochs"][0]), "early_stopping": False, "keep_best": False}
    unseen = Curve(settings.model_copy(update=pace), curve.persistence, lambda _: curve.pulse())
    unseen.add(curve.training[0], curve.validation[0])
    linear = regressor.train(examples, unseen.settings, unseen, earlier) | {"epochs": np.array([unseen.kept])}
    return lstm.train(examples, settings, curve, like) | {PREFIX + name: linear[name] for name in linear}


def predict(weights: Weights, x: np.ndarray, stretch: np.ndarray, settings: Settings) -> np.ndarray:
    return (lstm.predict(weights, x, stretch, settings) + regressor.predict(part(weights), x, stretch, settings)) / 2


def part(weights: Weights) -> Weights:
    return {name.removeprefix(PREFIX): values for name, values in weights.items() if name.startswith(PREFIX)}
