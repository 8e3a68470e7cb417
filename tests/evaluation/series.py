"""Made-up series, and a short cut from one to its result."""

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import ThreadpoolController

from core.data.dataset import About, Dataset, Source
from core.data.step import Step
from core.evaluation.fit import fit
from core.models import MODELS
from core.plan import plan

every_model = pytest.mark.parametrize("model", MODELS)
THREADS = ThreadpoolController()


def series(unit="day", count=1, start="2015-01-01", **columns):
    step, table = Step(unit=unit, count=count), pd.DataFrame(columns, dtype=float)
    table.index = pd.date_range(start, periods=len(table), freq=step.freq, name="time")
    return Dataset(About(name="Made up", step=step, source=Source(kind="file", label="made.csv")), table)


def noise(rows, seed=0):
    return np.random.default_rng(seed).normal(size=rows)


def spells(rows, seed=0, memory=0.8):
    """Each value keeps this share of the one before."""
    return np.convolve(noise(rows + 59, seed), memory ** np.arange(60), "valid")


def walk(rows=1000, seed=0):
    return series(level=noise(rows, seed).cumsum())


def led(rows=900):
    """`echo` repeats `cause` a day later, and `stranger` has nothing to do with either."""
    cause = noise(rows + 1)
    return series(echo=cause[:-1] + 0.1 * noise(rows, 1), cause=cause[1:], stranger=noise(rows, 2))


def changed(dataset, rows, change, columns=None):
    """A copy in which some rows hold a value, or a function of what they held."""
    table = dataset.table.copy()
    cells = table.index[rows], columns or table.columns
    table.loc[cells] = change(table.loc[cells]) if callable(change) else change
    return Dataset(dataset.about, table)


def part(dataset, rows):
    return Dataset(dataset.about, dataset.table.iloc[rows])


def run(dataset, preset=None, report=lambda _: False, **choices):
    """With the regressor, which is the quickest, unless a preset or the choices say otherwise."""
    choices = choices if preset else {"model": "regressor"} | choices
    with THREADS.limit(limits=1):
        return fit(dataset, plan(dataset, choices, preset), report)


def same_weights(one, other):
    return one.weights.keys() == other.weights.keys() and all(
        np.array_equal(values, other.weights[name]) for name, values in one.weights.items()
    )
