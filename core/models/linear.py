"""Least squares from XᵀX and Xᵀy alone, so that after one pass nothing costs more with more rows."""

from dataclasses import dataclass, replace

import numpy as np

from core.models.examples import Examples, Pulse, Weights
from core.models.features import OWN_SPANS, Group
from core.settings import Settings

BLOCK = 4096
SHARES = {
    Group.WINDOW: 1,
    Group.LEVEL: 0.01,
    Group.RECENT: 1,
    Group.OLDER: 3,
    Group.MEAN: 0.05,
    Group.INPUT: 1.3,
    Group.INPUT_LEVEL: 5,
    Group.INPUT_MEAN: 1.3,
    Group.CALENDAR: 0.01,
    Group.CYCLE: 0.3,
}
"""How hard the ridge shrinks each group, relative to the others."""
LEVEL_RIDGES = (1e-3, 0.1, 100)
"""From a series that returns to its usual level, to one that drifts."""
FACTORS = (1, 3)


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
    def of(
        cls, examples: Examples, mask: np.ndarray, degree: int, pulse: Pulse, emphasis: np.ndarray | None = None
    ) -> "Moments":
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
            if emphasis is not None:
                root = np.sqrt(emphasis[block][used, None], dtype=float)
                x *= root
                y *= root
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
    examples: Examples, training: Moments, settings: Settings, pulse: Pulse, like: Weights | None
) -> np.ndarray:
    """The ridge on each term: as in an earlier fit, or in the groups' proportions at a strength set or validated."""
    if like:
        return like["penalty"]
    degree = (training.xy.shape[1] - 1) // len(examples.groups)
    groups = np.tile(examples.groups, degree)
    shares = np.array([SHARES[group] for group in groups])
    shares[len(examples.groups) :] *= 10  # powers
    if not settings.time_of_year:
        # Without the season beside them, levels only say which months the training period held.
        shares[groups == Group.INPUT_LEVEL] *= 100
    if settings.trailing_means and training.counts.max() < 1.2 * OWN_SPANS[-1] * settings.look_back:
        # A mean over most of the training period only says how far into it a row is.
        shares[groups == Group.MEAN] *= 20
    shares, level = np.append(0, shares), np.append(False, groups == Group.LEVEL)
    if settings.ridge is not None:
        return settings.ridge * shares
    answered = np.flatnonzero(examples.training.any(axis=0))
    leads = np.unique(answered[np.linspace(0, len(answered) - 1, 7)[1::2].round().astype(int)])
    few = replace(examples, y=examples.y[:, leads])
    training, validation = training.at(leads), Moments.of(few, examples.validation[:, leads], degree, pulse)

    def error(penalty: np.ndarray) -> float:
        pulse()
        return validation.rmse(training.solve(penalty))

    # The usual strength falls with the number of horizons seen. Validation is short, so it only picks among a few.
    horizon, rows = len(examples.y.T), training.counts.max()
    usual = shares * 3 * (horizon / rows) ** 0.5
    # A year or two holds too few slow spells to tell how firmly the level returns.
    level_ridges = np.maximum(LEVEL_RIDGES, 2 * max(horizon, 7) / rows)
    penalty = min((np.where(level, ridge, usual) for ridge in level_ridges), key=error)
    return min((np.where(level, penalty, usual * factor) for factor in FACTORS), key=error)


def optimum(examples: Examples, settings: Settings, pulse: Pulse, like: Weights | None) -> Weights:
    training = Moments.of(examples, examples.training, 1, pulse, examples.emphasis)
    penalty = choose_penalty(examples, training, settings, pulse, like)
    return {"coefficients": training.solve(penalty), "penalty": penalty}
