"""Finding the step, and putting the rows on it."""

import re

import numpy as np
import pandas as pd

from core.data.limits import check_size
from core.data.reading.joining import as_times, averaged
from core.data.reading.log import Ambiguous, Log
from core.data.step import DAY, SECONDS, Step, Unit
from core.data.wording import counted
from core.errors import Refusal

ROUND_STEPS = np.array(
    [1, 2, 5, 10, 15, 20, 30, *(60 * n for n in (1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 180, 360, 720)), DAY, 7 * DAY]
)
UNITS: dict[Unit, str] = {
    "second": "s|secs?|seconds?",
    "minute": "min|mins|minutes?",
    "hour": "h|hr|hours?|hourly",
    "day": "d|days?|daily",
    "week": "w|weeks?|weekly",
    "month": "ms|mo|months?|monthly",
    "year": "y|ys|years?|yearly",
}
MONDAY = 4 * DAY
# A small file may grow this far. Beyond it, rows that are nearly all gaps mean a wrong date.
ROOMY = 200_000


def on_a_step(table: pd.DataFrame, indicators: list[str], log: Log) -> tuple[pd.DataFrame, Step]:
    seconds = table.index.to_numpy()
    if log.options.resample:
        step = parse_step(log.options.resample)
        if len(seconds) > 1 and step.seconds < 0.9 * np.diff(seconds).min():
            raise Refusal(
                f"A step of {step.words()} is finer than the readings. Resample to a longer one, or not at all."
            )
        rows, table = len(table), averaged(table, _floored(seconds, step), indicators)
        if len(table) < 2 and not log.onto:
            raise Refusal(f"A step of {step.words()} would leave one row. Resample to a shorter one.")
        log.note(
            "Step",
            f"{step.words()}: {counted(rows, 'row')} averaged into {len(table):,}, each dated by its start",
            True,
        )
    else:
        step, slots = (log.onto and _lent(seconds, log.onto.step)) or _found(seconds)
        log.note("Step", step.words())
        table = _moved(table, slots, step, log)
    times = as_times(table.index)
    _check_span(times, step, table.shape[1])
    return table.set_axis(times).reindex(
        pd.date_range(times[0], times[-1], freq=step.freq, name="time", unit="us")
    ), step


def parse_step(text: str) -> Step:
    if found := re.fullmatch(r"([1-9][0-9]{0,3})? ?([a-z]+)", text.strip().lower()):
        for unit, names in UNITS.items():
            if re.fullmatch(names, found[2]):
                step = Step(unit=unit, count=int(found[1] or 1))
                if step.seconds <= 100 * SECONDS["year"]:
                    return step if unit in ("month", "year") else _step_of(int(step.seconds))
    raise Refusal(f"Cannot resample to {text}. Give a step such as 10min, 1h, 1D or 1 month.")


def _step_of(seconds: int) -> Step:
    units: tuple[Unit, ...] = ("week", "day", "hour", "minute", "second")
    return next(Step(unit=unit, count=int(seconds // SECONDS[unit])) for unit in units if seconds % SECONDS[unit] == 0)


def _months(seconds: np.ndarray) -> np.ndarray:
    return seconds.astype("M8[s]").astype("M8[M]").astype(np.int64)


def _floored(seconds: np.ndarray, step: Step) -> np.ndarray:
    if step.unit in ("month", "year"):
        length = step.count * (12 if step.unit == "year" else 1)
        return (_months(seconds) // length * length).astype("M8[M]").astype("M8[s]").astype(np.int64)
    return seconds - (seconds - MONDAY * (step.unit == "week")) % int(step.seconds)


def _commonest(values: np.ndarray) -> int:
    return int(pd.Series(values).mode().iloc[0])


def _lent(seconds: np.ndarray, step: Step) -> tuple[Step, np.ndarray] | None:
    """The step of the dataset that the rows carry on, where they fit it and are too few to show another."""
    days, gaps = seconds // DAY, np.diff(seconds)
    if step.unit == "business day":
        fits = ((days + 3) % 7 < 5).all() and not (gaps % DAY).any() and (len(gaps) < 3 or gaps.min() == DAY)
        return (step, seconds) if fits else None
    if step.unit in ("month", "year"):
        return None if len(gaps) else (step, _floored(seconds, Step(unit="month")))
    # Rows whole days apart are daily means, not hours with gaps between them.
    daily = step.seconds < DAY and len(gaps) and not (gaps % DAY).any()
    return (
        None if len(gaps) > 2 or daily or (gaps % step.seconds).any() or (gaps >= 28 * DAY).any() else (step, seconds)
    )


def _found(seconds: np.ndarray) -> tuple[Step, np.ndarray]:
    """The step, and the time on it that each row belongs to."""
    gaps = np.diff(seconds)
    months = np.diff(_months(seconds))
    if (
        np.median(gaps) >= 28 * DAY
        and months.min() > 0
        and not (len(gaps) > 2 and (gaps == gaps[0]).all() and gaps[0] < 360 * DAY)
    ):
        count = int(np.gcd.reduce(months))
        step = Step(unit="month", count=count) if count % 12 else Step(unit="year", count=count // 12)
        return step, _floored(seconds, Step(unit="month"))
    days = seconds // DAY
    if np.median(gaps) > 0.9 * DAY and np.diff(days).min() > 0 and (gaps % DAY).any():
        return _found(days * DAY)
    length = _commonest(gaps)
    if length == DAY and days[-1] - days[0] >= 14 and not (gaps % DAY).any() and ((days + 3) % 7 < 5).all():
        return Step(unit="business day"), seconds
    if not (gaps % length).any():
        return _step_of(length), seconds
    return _uneven(seconds, gaps, length)


def _uneven(seconds: np.ndarray, gaps: np.ndarray, length: int) -> tuple[Step, np.ndarray]:
    """Strays and a logger's drift go to the nearest step. Times with no step at all are the user's to resample."""
    typical = np.median(gaps)
    nearest = int(ROUND_STEPS[np.abs(np.log(ROUND_STEPS / typical)).argmin()])
    if abs(nearest - typical) <= 0.1 * nearest:
        length = nearest
    phase = _commonest(seconds % length)
    exact = (seconds % length == phase).mean()
    if exact < 0.5 and np.median(np.abs((seconds + length // 2) % length - length // 2)) <= length / 4:
        phase = 0
    slots = (seconds - phase + length // 2) // length * length + phase
    steady = (np.abs(gaps / length - np.round(gaps / length).clip(1)) <= 0.2).mean() > 0.8
    if exact >= 0.95 or (length < DAY and steady and (np.diff(slots) == 0).mean() <= 0.05):
        return _step_of(length), slots
    finest = int(np.gcd.reduce(gaps))
    if typical <= 4 * finest:
        return _step_of(finest), seconds
    # Airports add special reports between the routine ones, which still fill the step.
    if exact >= 0.8 or (exact >= 0.5 and exact * len(seconds) >= 0.9 * len(np.unique(slots))):
        return _step_of(length), slots
    choices = [
        _step_of(int(each)).words() for each in ROUND_STEPS if each >= typical and each in (60, 600, 3600, DAY, 7 * DAY)
    ]
    choices = [*choices, "1 month"][:3]
    raise Ambiguous(
        f"The times are not evenly spaced: rows are about {_step_of(nearest).words()} apart, but keep to no step. "
        "Choose a step to average them over.",
        "resample",
        choices,
    )


def _moved(table: pd.DataFrame, slots: np.ndarray, step: Step, log: Log) -> pd.DataFrame:
    """Of several rows for one step, the nearest is kept."""
    distance = np.abs(table.index.to_numpy() - slots)
    if not distance.any():
        return table
    order = np.lexsort((distance, slots))
    kept = order[np.diff(slots[order], prepend=slots.min() - 1) > 0]
    if step.unit in ("month", "year"):
        log.note("Step", "Each row is dated by the first day of its month")
    elif moved := int(np.count_nonzero(distance[kept])):
        log.note(
            "Uneven times", f"{counted(moved, 'row')} moved onto the step, by {distance[kept].max():,} s at most", True
        )
    if dropped := len(table) - len(kept):
        first = as_times(np.delete(table.index.to_numpy(), kept))[0]
        log.note(
            "Uneven times",
            f"{counted(dropped, 'row')} between steps left out (first at {first}); resample to use them",
            True,
        )
    return table.iloc[kept].set_axis(slots[kept])


def _check_span(times: pd.DatetimeIndex, step: Step, columns: int) -> None:
    rows = int((times[-1] - times[0]).total_seconds() / step.seconds) + 1
    if rows > max(ROOMY, 50 * len(times)):
        jump = int(np.diff(times.to_numpy()).argmax())
        raise Refusal(
            f"The times jump from {step.stamp(times[jump])} to {step.stamp(times[jump + 1])}, so {len(times):,} "
            f"readings would spread over {rows:,} steps of {step.words()}. "
            "Correct or remove the stray date, or resample."
        )
    check_size(rows, columns, f"A row for every {step.words()}", "Resample to a longer step, or use a shorter period.")
