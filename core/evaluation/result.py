"""What a fit leaves behind."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel

from core.data.step import Step
from core.evaluation.backtest import Backtest
from core.settings import Plan

PERSISTENCE = "persistence"
Verdict = Literal["better", "same", "worse"]
Ending = Literal["epochs", "early", "stopped"]


class Losses(BaseModel, frozen=True, allow_inf_nan=False):
    """The loss curves, as RMSE in the target's units. Epoch 0 is the untrained model."""

    epochs: list[int]
    training: list[float]
    validation: list[float]
    persistence: float
    """The RMSE of persistence on the validation period."""
    best_epoch: int


class Scores(BaseModel, frozen=True, allow_inf_nan=False):
    count: int
    """How many forecasts met a real reading."""
    rmse: float
    mae: float
    mape: float | None
    """In percent."""
    mape_withheld: str | None
    """The reason, where `mape` is None."""
    rmse_by_lead: list[float | None]
    """From lead 1. None at a lead that met no reading."""
    mae_by_lead: list[float | None]


class RuleScores(BaseModel, frozen=True):
    validation: Scores
    test: Scores


class Summary(BaseModel, frozen=True, allow_inf_nan=False):
    plan: Plan
    step: Step
    unit: str
    losses: Losses
    ending: Ending
    fit_seconds: float
    """Features, training and backtest."""
    validation: Scores
    test: Scores
    rules: dict[str, RuleScores]
    """The simple rules on the same rows, by readable name."""
    best_rule: str
    """The best of them on validation: the one to beat."""
    verdict: Verdict
    sentence: str
    warnings: list[str]
    notes: list[str]
    coverage: float | None
    """The share of the test period's readings inside the band, from 0 to 1. None if there is no band."""
    coverage_by_lead: list[float | None]
    cross_validation: list[float] | None
    """The RMSE of each fold."""
    windows: int
    """How many windows the final model learned from."""
    features: int
    training_rmse: float
    """Of the final model, on those windows."""
    shapes: dict[str, tuple[int, ...]]
    """Of the weights, by name."""

    @property
    def leads(self) -> list[int]:
        """Those that met a reading in the test period: all, unless the target is only sampled now and then."""
        return [lead for lead, error in enumerate(self.test.rmse_by_lead, 1) if error is not None]


@dataclass(frozen=True, eq=False)
class Result:
    summary: Summary
    weights: dict[str, np.ndarray]
    """All that prediction needs, scalers included."""
    backtest: Backtest
