"""Settings as text, for flags and URLs, and the command that repeats a run."""

import shlex
from datetime import datetime
from typing import Any

from core.models import MODELS
from core.settings import Plan

NONE = "none"
NAMES = ("target", "inputs", "sheet", "time_columns", "keep")
"""Fields that hold the user's own words, where `none` may be a column."""


def flag(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def to_text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def from_text(field: str, text: Any) -> Any:
    """Everything but `none` is left for pydantic to read."""
    return None if text == NONE and field not in NAMES else text


def choices_of(plan: Plan) -> dict[str, Any]:
    """The task, and the settings that its model has."""
    settings = plan.settings
    return plan.task.model_dump() | settings.model_dump(include={"model", *MODELS[settings.model].knobs})


def command(data: str, choices: dict[str, Any]) -> str:
    words = ["morrow", "train", data]
    for field, value in choices.items():
        if isinstance(value, bool):
            words.append(flag(field if value else f"no_{field}"))
        else:
            words += [flag(field), *map(to_text, value if isinstance(value, tuple) else [value])]
    return shlex.join(words)
