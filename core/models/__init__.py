"""The models. Each is one module with the two functions of `Learner`, imported only when it is used."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from core.settings import ModelName, Settings

if TYPE_CHECKING:
    import numpy as np

    from core.models.curve import Curve
    from core.models.examples import Examples, Weights


class Learner(Protocol):
    def train(self, examples: "Examples", settings: Settings, curve: "Curve", like: "Weights | None") -> "Weights":
        """Learn from the examples. `like` is an earlier fit, whose choices stand in for a validation period."""

    def predict(self, weights: "Weights", x: "np.ndarray", stretch: "np.ndarray", settings: Settings) -> "np.ndarray":
        """The answer at each lead for each row of features. No state passes from one stretch to the next."""


@dataclass(frozen=True)
class Model:
    label: str
    module: str
    knobs: tuple[str, ...]
    """The fields of Settings that it uses."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """Where its defaults differ from those of Settings."""

    def load(self) -> Learner:
        return cast(Learner, import_module(self.module))


TRAINING = ("look_back", "epochs", "learning_rate", "early_stopping", "keep_best", "train_on_all", "ridge")
FEATURES = ("features", "trailing_means", "time_of_day", "time_of_year")
NETWORK = ("hidden_size", "layers", "seed", "whole_sequence", "regularise")

MODELS: dict[ModelName, Model] = {
    "lstm": Model("LSTM", "core.models.lstm", (*TRAINING, *NETWORK, *FEATURES)),
    "regressor": Model(
        "Regressor",
        "core.models.regressor",
        (*TRAINING, "degree", "folds", *FEATURES),
        {"epochs": 200, "learning_rate": 0.1},
    ),
    "blend": Model("Blend", "core.models.blend", (*TRAINING, *NETWORK, "degree", *FEATURES), {"epochs": 60}),
}
