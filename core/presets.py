"""Well-known teaching recipes, as settings of the ordinary models."""

from typing import Any

from pydantic import BaseModel


class Preset(BaseModel, frozen=True):
    description: str
    choices: dict[str, Any]
    """Values for fields of Task and Settings."""


UNDATED = {"time_of_day": False, "time_of_year": False, "trailing_means": False}
TEXTBOOK = UNDATED | {"horizon": 1, "floor": None, "ridge": 0, "early_stopping": False, "keep_best": False}
HOMEWORK = {"model": "regressor", "target": "PM2.5", "horizon": 1, "look_back": 9, "folds": 5}

PRESETS = {
    "classic-lstm": Preset(
        description="The LSTM of the tutorials: two unscaled readings in, the next one out, for 1,000 epochs.",
        choices=TEXTBOOK
        | {"model": "lstm", "inputs": (), "features": "raw", "look_back": 2, "hidden_size": 6, "layers": 2}
        | {"whole_sequence": True, "regularise": False, "learning_rate": 0.02, "epochs": 1_000},
    ),
    "homework-basic": Preset(
        description="NTU's PM2.5 homework: the next hour from nine unscaled hours of every item, for 10 epochs.",
        choices=TEXTBOOK | HOMEWORK | {"features": "raw", "learning_rate": 10, "epochs": 10},
    ),
    "homework-polynomial": Preset(
        description="The same nine hours, standardised and with their squares, for 10,000 epochs.",
        choices=TEXTBOOK | HOMEWORK | {"features": "standardised", "degree": 2, "learning_rate": 100, "epochs": 10_000},
    ),
    "homework-best": Preset(
        description="Morrow's own best for the homework, chosen by cross-validation.",
        choices=UNDATED | HOMEWORK | {"floor": 0, "ridge": 1e-4},
    ),
}
