"""Every setting of a run, declared once. Widgets, flags, URLs and the search space derive from these fields."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

ModelName = Literal["lstm", "regressor", "blend"]
FeatureKind = Literal["engineered", "standardised", "raw"]


class Task(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """What to forecast. Runs of one task on one dataset are scored on the same rows."""

    target: str = Field(title="Target", description="The column to forecast.")
    inputs: tuple[str, ...] = Field(title="Inputs", description="The columns to learn from, besides the target.")
    horizon: int = Field(ge=1, le=720, title="Horizon", description="How many steps ahead to forecast.")
    floor: float | None = Field(title="Floor", description="The lowest possible value, such as 0 for a pollutant.")
    validation_start: datetime = Field(
        title="Validation starts", description="Readings from here on choose the epoch. By default after 70%."
    )
    test_start: datetime = Field(
        title="Test starts", description="Readings from here on are only scored. By default the last 20%."
    )

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.target, *self.inputs)


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """How to forecast it."""

    model: ModelName = Field("lstm", title="Model", description="The blend averages the LSTM and the regressor.")
    look_back: int = Field(14, ge=1, le=1024, title="Look-back", description="How many past steps the model reads.")
    hidden_size: int = Field(32, ge=1, le=512, title="Hidden size", description="How much the LSTM can remember.")
    epochs: int = Field(30, ge=1, le=100_000, title="Epochs", description="The most passes over the training period.")
    learning_rate: float = Field(0.02, gt=0, le=1000, title="Learning rate", description="How far each update moves.")
    early_stopping: bool = Field(True, title="Early stopping", description="Stop once validation stops improving.")
    layers: int = Field(1, ge=1, le=4, title="Layers", description="How many LSTMs are stacked.")
    degree: int = Field(1, ge=1, le=4, title="Degree", description="The highest power of each input.")
    ridge: float | None = Field(
        None, ge=0, le=1000, title="Ridge", description="Shrinks weights. By default from validation."
    )
    seed: int = Field(0, ge=0, le=2**31 - 1, title="Seed", description="The same seed gives the same result.")
    folds: int | None = Field(
        None, ge=2, le=20, title="Folds", description="Also cross-validate over this many blocks."
    )
    train_on_all: bool = Field(False, title="Train on everything", description="Fit again on all rows afterwards.")
    keep_best: bool = Field(True, title="Keep the best epoch", description="Otherwise the last epoch is kept.")
    features: FeatureKind = Field(
        "engineered",
        title="Features",
        description="Engineered features forecast the change. The others forecast the level from the plain window.",
    )
    trailing_means: bool = Field(
        True, title="Trailing means", description="Engineered features also read means over several look-backs."
    )
    time_of_day: bool = Field(False, title="Time of day", description="Tell the model the time of day.")
    time_of_year: bool = Field(False, title="Time of year", description="Tell the model the time of year.")
    whole_sequence: bool = Field(
        False, title="One sequence", description="Train on the whole period at once, and not on short chunks. Slow."
    )
    regularise: bool = Field(True, title="Regularise", description="Use dropout, weight decay and averaged weights.")


class Plan(BaseModel, frozen=True):
    """A run with nothing left open."""

    task: Task
    settings: Settings
