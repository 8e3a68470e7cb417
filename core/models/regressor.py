"""A linear model on the features and their powers, trained by full-batch Adagrad from zero weights."""

import numpy as np

from core.models import linear
from core.models.curve import Curve
from core.models.examples import Examples, Weights
from core.models.linear import Moments, choose_penalty
from core.settings import Settings

EPSILON = 1e-10


def train(examples: Examples, settings: Settings, curve: Curve, like: Weights | None) -> Weights:
    training, validation = (
        Moments.of(examples, mask, settings.degree, curve.pulse) for mask in (examples.training, examples.validation)
    )
    engineered = settings.features == "engineered"
    goal = (
        Moments.of(examples, examples.training, settings.degree, curve.pulse, examples.emphasis)
        if engineered
        else training
    )
    penalty = choose_penalty(examples, goal, settings, curve.pulse, like)
    ridge = goal.counts[:, None] * penalty
    basis = whitening(goal, penalty) if engineered else None
    # Engineered features are free of units, and so must this be: beside tiny readings it would swamp the gradient.
    epsilon = EPSILON * (np.square(goal.yy.sum() / goal.counts.sum()) if engineered else 1)
    best = coefficients = np.zeros_like(training.xy)
    squares, slope = np.zeros_like(best), -goal.xy
    while not curve.ending:
        gradient = 2 * (slope + ridge * coefficients)
        if basis is not None:
            gradient = gradient @ basis
        squares += np.square(gradient)
        step = settings.learning_rate * gradient / np.sqrt(squares + epsilon)
        coefficients = coefficients - (step if basis is None else step @ basis)
        slope = goal.slope(coefficients)
        if curve.add(training.rmse(coefficients, None if engineered else slope), validation.rmse(coefficients)):
            best = coefficients
    return {"coefficients": best if curve.kept == curve.best else coefficients, "penalty": penalty}


def whitening(training: Moments, penalty: np.ndarray) -> np.ndarray:
    """A basis in which the terms are uncorrelated and on the answers' scale.

    Adagrad crawls along correlated lags. In this basis it converges in tens of epochs, whatever the units.
    """
    count = training.counts.sum()
    sizes, axes = np.linalg.eigh(training.xx.sum(axis=0) / count + np.diag(penalty))
    return (axes / np.sqrt(sizes.clip(1e-9 * sizes[-1]))) @ axes.T * np.sqrt(training.yy.sum() / count)


def predict(weights: Weights, x: np.ndarray, stretch: np.ndarray, settings: Settings) -> np.ndarray:
    return linear.apply(weights["coefficients"], x)
