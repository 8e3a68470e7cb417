"""What a search may try, and for how long."""

from typing import Any

from pydantic import BaseModel, Field

from core.errors import Refusal, refusing_invalid
from core.fields import bounds_of, kind_of
from core.models import MODELS
from core.settings import ModelName, Settings

KNOBS = ("look_back", "hidden_size", "epochs", "learning_rate", "layers", "degree", "ridge")
MOST_TRIALS = 2000


class Budget(BaseModel, frozen=True, allow_inf_nan=False):
    trials: int = Field(30, ge=2, le=MOST_TRIALS, title="Trials", description="How many settings to try.")
    minutes: float | None = Field(None, gt=0, le=1440, title="Minutes", description="Start no trial after this long.")
    seeds: int = Field(3, ge=1, le=10, title="Seeds", description="How often a sweep trains each value.")


class Space(Budget, frozen=True):
    """Ranges to search, or one knob's values to sweep."""

    ranges: dict[str, tuple[float, float] | None] = {}
    """None stands for a knob's usual range, and no ranges at all for the model's usual knobs."""
    sweep: tuple[str, tuple[float, ...]] | None = None

    @property
    def knobs(self) -> list[str]:
        return [self.sweep[0]] if self.sweep else list(self.ranges)


def make_space(**fields: Any) -> Space:
    """A budget in minutes alone sets no limit on trials."""
    with refusing_invalid():
        return Space(**({"trials": MOST_TRIALS} if fields.get("minutes") else {}) | fields)


def searchable(model: ModelName) -> list[str]:
    return [knob for knob in KNOBS if knob in MODELS[model].knobs]


def usual_knobs(model: ModelName) -> list[str]:
    """A model with no network converges whatever its epochs and learning rate."""
    usual = ("look_back", "hidden_size", "epochs", "learning_rate")
    return list(usual if set(usual) <= set(searchable(model)) else ("look_back", "degree", "ridge"))


def is_whole(knob: str) -> bool:
    return kind_of(Settings.model_fields[knob]) is int


def usual_range(knob: str, settings: Settings) -> tuple[float, float]:
    """A range around the default, as wide as is worth the time."""
    fixed = {"layers": (1, 2), "degree": (1, 2), "ridge": (1e-5, 1.0)}
    if knob in fixed:
        return fixed[knob]
    below, above = {"epochs": (2, 2), "hidden_size": (4, 2)}.get(knob, (4, 4))
    value, most = getattr(settings, knob), bounds_of(Settings.model_fields[knob])[1]
    return (max(1, value // below) if is_whole(knob) else value / below), min(most, value * above)


def usual_values(knob: str, settings: Settings) -> list[float]:
    """Values to sweep, doubling through the default."""
    fixed: dict[str, list[float]] = {"layers": [1, 2, 3], "degree": [1, 2, 3], "ridge": [1e-4, 1e-3, 0.01, 0.1, 1]}
    if knob in fixed:
        return fixed[knob]
    values = (getattr(settings, knob) * factor for factor in (1 / 8, 1 / 4, 1 / 2, 1, 2, 4))
    return sorted({max(1, round(value)) if is_whole(knob) else value for value in values})


def settle(space: Space, settings: Settings) -> Space:
    """Fill in what was left open. Refuse a knob that the model lacks, and values that the knob cannot take."""
    usable = searchable(settings.model)
    for knob in set(space.knobs) - set(usable):
        raise Refusal(f"This model has no knob {knob} to search. Choose from {', '.join(usable).replace('_', '-')}.")
    knobs = space.knobs or usual_knobs(settings.model)
    ranges = {} if space.sweep else {knob: space.ranges.get(knob) or usual_range(knob, settings) for knob in knobs}
    for knob, numbers in [space.sweep] if space.sweep else ranges.items():
        with refusing_invalid():
            for number in numbers:
                Settings.model_validate({knob: number})
        title = Settings.model_fields[knob].title
        if space.sweep and not 2 <= len(set(numbers)) <= 50:
            raise Refusal(f"{title} needs between 2 and 50 different values to sweep.")
        if not space.sweep and not 0 < numbers[0] <= numbers[1]:
            raise Refusal(f"{title} needs a range above 0, with the lower end first.")
    return space.model_copy(update={"ranges": ranges})
