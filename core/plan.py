"""From the few things that a user chose to a whole plan, and whether that plan can be trained."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.quantities import is_direction, never_negative, usual_target
from core.data.step import DAY, YEAR, Step
from core.errors import Refusal, refusing_invalid
from core.evaluation.split import on_clock, split_rows
from core.models import MODELS
from core.models.features import input_lags, name_features, whole_windows
from core.models.readings import LONGEST_FILL, Readings
from core.presets import PRESETS
from core.settings import Plan, Settings, Task

__all__ = ["Plan", "check", "plan"]

SAMPLE = 10_000
"""Defaults are judged on at most so many readings, to stay quick on long series."""
FEWEST_WINDOWS = 10
MOST_BYTES = 4e9
LONGEST_SEQUENCE = 100_000
LARGEST_READING = 1e15
LONGEST_HORIZON = 720
FINEST_SHARE = 1e-5
"""Forecasts keep seven digits, so a target has to vary by at least this share of its size."""


def plan(dataset: Dataset, choices: Mapping[str, Any], preset: str | None = None) -> Plan:
    """The user's choices win over the preset's, and those over defaults that suit the model and the data."""
    if preset is not None and preset not in PRESETS:
        raise Refusal(f"There is no preset named {preset}. Choose one of {', '.join(PRESETS)}.")
    recipe = PRESETS[preset].choices if preset else {}
    if "target" in recipe:
        recipe = recipe | {"target": spelled_like(recipe["target"], dataset.targets)}
    chosen = {**recipe, **choices}
    if unknown := [name for name in chosen if name not in Task.model_fields | Settings.model_fields]:
        raise Refusal(f"There is no setting named {unknown[0]}.")
    for_task = {name: chosen.pop(name) for name in Task.model_fields if name in chosen}
    with refusing_invalid():
        task, origins = resolve_task(dataset, for_task)
        defaults = suited_settings(dataset.about.step, origins) | MODELS[Settings(**chosen).model].defaults
        return Plan(task=task, settings=Settings(**defaults | chosen))


def spelled_like(name: str, columns: list[str]) -> str:
    return next((column for column in (name, *columns) if column in columns and name.lower() in column.lower()), name)


def require_columns(names: tuple[str, ...], columns: list[str], role: str) -> None:
    for name in names:
        if name not in columns:
            raise Refusal(f"{name} is not a column that can be {role}. Choose from: {', '.join(columns)}.")


def resolve_task(dataset: Dataset, chosen: dict[str, Any]) -> tuple[Task, np.ndarray]:
    """The task, and the rows of its training period at which the target has a reading."""
    times, target = dataset.times, chosen.get("target") or usual_target(dataset.targets)
    require_columns((target,), dataset.targets, "the target")
    origins = np.flatnonzero(dataset.table[target].notna())
    rows = origins if len(origins) else np.arange(len(times))
    if isinstance(chosen.get("inputs"), str):
        chosen = chosen | {"inputs": (chosen["inputs"],) if chosen["inputs"] else ()}
    opening = {"inputs": (), "horizon": 1, "floor": 0 if never_negative(target) else None}
    opening |= {"validation_start": times[rows[len(rows) * 7 // 10]], "test_start": times[rows[len(rows) * 8 // 10]]}
    task = Task(**opening | chosen | {"target": target})
    require_columns(task.inputs, list(dataset.table.columns), "an input")

    # One start that was chosen moves the other, so that the periods keep their usual proportions.
    starts: dict[str, datetime] = {"validation_start": task.validation_start, "test_start": task.test_start}
    validation, test = np.searchsorted(rows, split_rows(times, task))
    if "validation_start" not in chosen and "test_start" in chosen:
        starts["validation_start"] = times[rows[test * 7 // 8]]
    if "test_start" not in chosen and "validation_start" in chosen:
        starts["test_start"] = times[rows[min(validation + (len(rows) - validation) // 3, len(rows) - 1)]]
    task = task.model_copy(update={name: on_clock(time, times).to_pydatetime() for name, time in starts.items()})
    origins = origins[: np.searchsorted(origins, split_rows(times, task)[0])]
    inputs = task.inputs if "inputs" in chosen else usable_inputs(dataset, target, origins)
    return task.model_copy(
        update={
            "inputs": tuple(name for name in dataset.table.columns if name in inputs and name != target),
            "horizon": task.horizon if "horizon" in chosen else usual_horizon(dataset.about.step, origins),
        }
    ), origins


def usable_inputs(dataset: Dataset, target: str, origins: np.ndarray) -> tuple[str, ...]:
    """The columns that vary, last to the end of training, and together leave most of its windows whole."""
    sample = origins[:: len(origins) // SAMPLE + 1]
    near = (sample - np.arange(LONGEST_FILL + 1)[:, None]).clip(0)
    present = {}
    for name in dataset.table.columns.drop(target):
        values = dataset.table[name].to_numpy()[near]
        if values.size and np.fmin.reduce(values, axis=None) < np.fmax.reduce(values, axis=None):
            present[name] = ~np.isnan(values).all(axis=0)
    whole, usable = np.ones(len(sample), bool), []
    for name in sorted(present, key=lambda name: -present[name].sum()):
        if (whole & present[name]).mean() >= 0.75 and present[name][len(sample) * 9 // 10 :].mean() >= 0.5:
            whole &= present[name]
            usable.append(name)
    return tuple(usable)


def typical_run(origins: np.ndarray) -> int:
    """The length of the unbroken run that the typical reading is in."""
    breaks = np.flatnonzero(np.diff(origins) > LONGEST_FILL + 1) + 1
    lengths = np.sort(np.diff(breaks, prepend=0, append=len(origins)))
    return int(lengths[np.searchsorted(lengths.cumsum(), len(origins) / 2)])


def usual_horizon(step: Step, origins: np.ndarray) -> int:
    by_unit = {"day": 7, "business day": 5, "week": 4, "month": max(12 // step.count, 3), "year": 3}
    horizon = min(by_unit.get(step.unit, 24), typical_run(origins) // 3, len(origins) // 8)
    # Where the target is sampled every third or sixth day, only multiples of that meet a reading.
    spacing = int(np.bincount(np.diff(origins[:SAMPLE]).clip(max=LONGEST_HORIZON), minlength=1).argmax()) or 1
    return max(horizon - horizon % spacing, spacing)


def suited_settings(step: Step, origins: np.ndarray) -> dict[str, Any]:
    by_unit = {"day": 14, "business day": 10, "week": 8, "month": max(24 // step.count, 4), "year": 4}
    look_back = by_unit.get(step.unit, int(np.clip(2 * DAY / step.seconds, 14, 48)))
    seconds = float(origins[-1] - origins[0] + 1) * step.seconds if len(origins) else 0
    return {
        "look_back": max(1, min(look_back, typical_run(origins) // 4)),
        # From little more than one day or year, a model takes its accidents for the cycle.
        "time_of_day": step.seconds < DAY and seconds >= 2 * DAY,
        "time_of_year": step.seconds < YEAR / 2 and seconds >= 1.25 * YEAR,
    }


def check(dataset: Dataset, plan: Plan, tested: bool = True) -> None:
    """Refuse a plan that cannot be trained. Unless it is to be `tested`, it needs no test period."""
    task, settings = plan.task, plan.settings
    require_columns(task.columns, list(dataset.table.columns), "read")
    check_size(len(dataset.table), plan)
    validation_start = check_split(dataset, task, tested)
    check_target(dataset.table[task.target].to_numpy()[:validation_start], task)
    for name in task.columns:
        values = dataset.table[name].to_numpy()
        if max(np.fmax.reduce(values), -np.fmin.reduce(values)) > LARGEST_READING:
            raise Refusal(f"{name} has readings beyond {LARGEST_READING:g}. Correct them, or use a larger unit.")
    # The first rows nearly always settle it, which keeps this quick on long series.
    for end in (min(SAMPLE, validation_start), validation_start):
        readings = Readings.of(dataset.table.iloc[:end], plan)
        answered = np.isin(readings.origins + task.horizon, readings.origins)
        if (whole_windows(readings, settings) & answered).sum() >= FEWEST_WINDOWS:
            return
    raise too_short(readings, answered, plan)


def check_target(training: np.ndarray, task: Task) -> None:
    lowest, highest = np.nanmin(training), np.nanmax(training)
    if lowest == highest:
        raise Refusal(
            f"{task.target} is constant in the training period, so there is nothing to learn. Pick another target."
        )
    if is_direction(task.target) and lowest >= 0 and 300 < highest <= 360:
        raise Refusal(
            f"{task.target} is a direction, where 359° lies next to 1°. Morrow reads it as an input, but cannot "
            "forecast it. Pick another target."
        )
    if highest - lowest < FINEST_SHARE * abs(highest):
        raise Refusal(f"{task.target} varies too little for its size. Subtract {lowest:,.10g} from it.")
    if task.floor is not None and task.floor >= highest:
        raise Refusal(f"No training reading of {task.target} is above the floor of {task.floor:g}. Lower the floor.")


def check_split(dataset: Dataset, task: Task, tested: bool) -> int:
    validation_start, test_start = split_rows(dataset.times, task)
    origins = np.flatnonzero(dataset.table[task.target].notna())
    if len(origins) <= FEWEST_WINDOWS + 2:
        raise Refusal(
            f"The series is too short: {task.target} has {len(origins)} readings. "
            "Bring 20 or more, or pick another target."
        )
    first, last = (dataset.about.step.stamp(dataset.times[row]) for row in origins[[0, -1]])
    advice = f"Start validation and then the test between {first} and {last}, with readings in each period."
    periods = {"training": (0, validation_start), "validation": (validation_start, test_start)}
    for name, (start, end) in (periods | {"test": (test_start, len(dataset.table))} if tested else periods).items():
        inside = (start <= origins) & (origins < end)
        if not inside.any():
            raise Refusal(f"The {name} period has no readings of {task.target}. {advice}")
        if not (inside[1:] & (np.diff(origins) <= task.horizon)).any():
            raise Refusal(
                f"No reading of the {name} period is within the horizon of an earlier one. "
                f"Raise the horizon, or move the split. {advice}"
            )
    return validation_start


def too_short(readings: Readings, answered: np.ndarray, plan: Plan) -> Refusal:
    task, settings = plan.task, plan.settings
    own, every = readings.unbroken(slice(1))[answered], readings.unbroken(slice(None))[answered]
    for look_back in range(settings.look_back - 1, 0, -1):
        lags = input_lags(settings.model_copy(update={"look_back": look_back}))
        if ((own >= look_back) & (every >= lags)).sum() >= FEWEST_WINDOWS:
            return Refusal(
                f"The training period is too short, or has too many gaps, for a look-back of {settings.look_back} "
                f"and a horizon of {task.horizon}. The largest look-back that works is {look_back}."
            )
    if len(own) >= FEWEST_WINDOWS:
        emptiest = task.columns[np.isnan(readings.values).sum(axis=1).argmax()]
        return Refusal(f"The inputs have too many gaps in the training period, {emptiest} most of all. Leave it out.")
    return Refusal(
        f"The training period is too short, or has too many gaps, for a horizon of {task.horizon}. "
        f"{'Shorten the horizon, start' if task.horizon > 1 else 'Start'} validation later, or bring a longer series."
    )


def check_size(rows: int, plan: Plan) -> None:
    settings, horizon, features = plan.settings, plan.task.horizon, len(name_features(plan))
    knobs = MODELS[settings.model].knobs
    terms = features * settings.degree if "degree" in knobs else features
    needed = rows * (8 * features + 48 * horizon + 24 * len(plan.task.columns)) + 8 * (3 * horizon + 12) * terms**2
    if "whole_sequence" in knobs and settings.whole_sequence:
        if rows > LONGEST_SEQUENCE:
            raise Refusal(f"One sequence can have at most {LONGEST_SEQUENCE:,} rows, not {rows:,}. Switch that off.")
        needed += rows * 64 * settings.hidden_size * settings.layers
    if needed > MOST_BYTES:
        raise Refusal(
            f"These settings need about {needed / 1e9:,.1f} GB of memory, and the limit is {MOST_BYTES / 1e9:g} GB. "
            "Lower the look-back, the horizon or the degree, or use fewer inputs."
        )
