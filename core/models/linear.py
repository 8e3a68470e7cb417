"""Least squares from XᵀX and Xᵀy alone, so that after one pass nothing costs more with more rows."""

from dataclasses import dataclass

import numpy as np

from core.models.examples import Examples, Pulse, Weights
from core.settings import Settings

BLOCK = 4096
RIDGES = (1e-4, 1e-3, 1e-2, 1e-1, 1, 10)


def design(x: np.ndarray, degree: int) -> np.ndarray:
    """The intercept, the features, and their powers."""
    rows, count = x.shape
    terms = np.ones((rows, 1 + count * degree), order="F")
    terms[:, 1 : 1 + count] = x
    for start in range(1 + count, terms.shape[1], count):
        terms[:, start : start + count] = terms[:, start - count : start] * x
    return terms


def apply(coefficients: np.ndarray, x: np.ndarray) -> np.ndarray:
    degree = (coefficients.shape[1] - 1) // x.shape[1]
    found = np.empty((len(x), len(coefficients)), np.float32)
    for start in range(0, len(x), BLOCK):
        found[start : start + BLOCK] = design(x[start : start + BLOCK], degree) @ coefficients.T
    return found


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums over some answers. Each lead has its own, since a missing reading takes different rows from each."""

    xx: np.ndarray
    xy: np.ndarray
    yy: np.ndarray

    @classmethod
    def of(cls, examples: Examples, mask: np.ndarray, degree: int, pulse: Pulse) -> "Moments":
        horizon, terms = mask.shape[1], 1 + examples.x.shape[1] * degree
        shared = np.zeros((terms, terms))
        xx, xy, yy = np.zeros((horizon, terms, terms)), np.zeros((horizon, terms)), np.zeros(horizon)
        for start in range(0, len(mask), BLOCK):
            block = slice(start, start + BLOCK)
            used = mask[block].any(axis=1)
            if not used.any():
                continue
            x, seen = design(examples.x[block].T.compress(used, axis=1).T, degree), mask[block][used]
            y = np.where(seen, examples.y[block][used], 0).astype(float)
            shared += x.T @ x
            xy += y.T @ x
            yy += np.square(y).sum(axis=0)
            for lead in np.flatnonzero(~seen.all(axis=0)):
                unseen = x[~seen[:, lead]]
                xx[lead] -= unseen.T @ unseen
            pulse()
        xx += shared
        return cls(xx, xy, yy)

    @property
    def counts(self) -> np.ndarray:
        return self.xx[:, 0, 0]

    def at(self, leads: np.ndarray) -> "Moments":
        return Moments(self.xx[leads], self.xy[leads], self.yy[leads])

    def slope(self, coefficients: np.ndarray) -> np.ndarray:
        """Xᵀ(Xw − y): half the gradient of the squared error."""
        return np.matvec(self.xx, coefficients) - self.xy

    def rmse(self, coefficients: np.ndarray, slope: np.ndarray | None = None) -> float:
        slope = self.slope(coefficients) if slope is None else slope
        squared = np.vdot(coefficients, slope - self.xy) + self.yy.sum()
        return float(np.sqrt(max(squared, 0) / max(self.counts.sum(), 1)))

    def solve(self, penalty: np.ndarray) -> np.ndarray:
        """The exact optimum, with this ridge on each term."""
        ridged = self.xx.copy()
        np.einsum("hii->hi", ridged)[:] += np.maximum(self.counts, 1)[:, None] * (penalty + 1e-9)
        return np.linalg.solve(ridged, self.xy[..., None])[..., 0]


def choose_penalty(
    training: Moments, validation: Moments, groups: np.ndarray, settings: Settings, like: Weights | None, pulse: Pulse
) -> np.ndarray:
    """The ridge on each term: as set, as in an earlier fit, or else the best on validation for each group."""
    if like:
        return like["penalty"]
    degree = (training.xy.shape[1] - 1) // len(groups)
    terms = np.concatenate([[-1], np.tile(groups, degree)])
    penalty = np.where(terms < 0, 0.0, 1e-2 if settings.ridge is None else settings.ridge)
    if settings.ridge is not None:
        return penalty
    leads = np.unique(np.linspace(0, len(training.yy) - 1, 7)[1::2].round().astype(int))
    training, validation = training.at(leads), validation.at(leads)
    for group in np.unique(groups)[::-1]:
        candidates = [np.where(terms == group, ridge, penalty) for ridge in RIDGES]
        penalty = min(candidates, key=lambda candidate: validation.rmse(training.solve(candidate)))
        pulse()
    return penalty
