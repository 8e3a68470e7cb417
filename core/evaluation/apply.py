"""Use a saved run: on the steps ahead, on newer data, on undated windows, and to see what it relies on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.data.dataset import Dataset
from core.data.step import DAY
from core.data.windows import Windows
from core.errors import Refusal
from core.evaluation.backtest import Backtest
from core.evaluation.bands import LIKE_WINDOWS, band, known_errors, outcomes, reach, recent, window_length
from core.evaluation.evidence import crosses
from core.evaluation.fit import ended_inputs
from core.evaluation.result import Result, Scores
from core.evaluation.scores import errors_between, rms, score_between
from core.evaluation.split import on_clock, split_rows
from core.models.examples import Weights, predict
from core.models.features import OWN_SPANS, name_features, whole_windows
from core.models.readings import Readings
from core.models.rules import persistence

POOR_COVERAGE = 0.7
IMPORTANCE_ROWS = 10_000
SETTLING_ROWS = 5_000
"""After so many rows, an LSTM's state has forgotten where it started."""
DAMAGED = "This run's weights are damaged, or do not match its settings. Export it again, or train it again."


@dataclass(frozen=True, eq=False)
class Unseen:
    """How a run did on readings after the end of the data that it was made from."""

    table: pd.DataFrame
    """Like `Backtest.table`."""
    scores: Scores
    persistence: Scores


@dataclass(frozen=True, eq=False)
class Outlook:
    table: pd.DataFrame
    """time, predicted, lower and upper, for the steps after the target's last reading."""
    outcomes: np.ndarray
    """What may happen, by equally likely case and lead."""
    unseen: Unseen | None
    elsewhere: bool
    """The readings are not those that the run learned from, so its verdict and past errors say nothing of them."""
    notes: list[str]


def sound_weights(result: Result) -> Weights:
    weights = result.weights
    if {name: values.shape for name, values in weights.items()} != result.summary.shapes:
        raise Refusal(DAMAGED)
    if not all(values.dtype.kind in "fi" and np.isfinite(values).all() for values in weights.values()):
        raise Refusal(DAMAGED)
    return weights


def run_on(result: Result, readings: Readings) -> np.ndarray:
    try:
        return predict(sound_weights(result), readings, result.summary.plan)
    except (LookupError, ValueError, RuntimeError) as error:  # the summary was edited to agree with wrong weights
        raise Refusal(DAMAGED) from error


def require_inputs(result: Result, present: list[str], what: str) -> None:
    if missing := [name for name in result.summary.plan.task.columns if name not in present]:
        raise Refusal(
            f"This run needs {', '.join(missing)}, which {what} not have. Train a run on the columns that are there."
        )


def matching(result: Result, dataset: Dataset) -> pd.DataFrame:
    """The dataset's table up to the target's last reading, if the run can be used on it."""
    summary, target = result.summary, result.summary.plan.task.target
    require_inputs(result, list(dataset.table.columns), f"{dataset.about.name} does")
    if dataset.about.step != summary.step:
        raise Refusal(
            f"This run was trained on a step of {summary.step.words()}, but {dataset.about.name} has a step of "
            f"{dataset.about.step.words()}. Use data with the same step, or train a new run."
        )
    if dataset.table[target].isna().all():
        raise Refusal(f"{dataset.about.name} has no readings of {target} to forecast from.")
    return dataset.table.loc[: dataset.table[target].last_valid_index()]


def latest_rows(result: Result, table: pd.DataFrame, last_seen: pd.Timestamp) -> pd.DataFrame:
    """The rows after a time, and as many before it as their forecasts depend on."""
    plan, times = result.summary.plan, pd.DatetimeIndex(table.index)
    cycle = round(8 * DAY / result.summary.step.seconds) * plan.settings.time_of_day
    memory = max(OWN_SPANS[-1] * plan.settings.look_back, cycle) + SETTLING_ROWS + plan.task.horizon
    return table.iloc[max(rows_until(last_seen, times) - memory, 0) :]


def rows_until(time: pd.Timestamp, times: pd.DatetimeIndex) -> int:
    return int(np.count_nonzero(times <= on_clock(time, times)))


def is_elsewhere(result: Result, actual: pd.Series) -> bool:
    """Whether the readings differ from the run's own, at the times that they share, by more than revisions would."""
    own = result.backtest.actual
    pair = [own, actual]
    if (pd.DatetimeIndex(own.index).tz is None) != (pd.DatetimeIndex(actual.index).tz is None):
        pair = [each.tz_localize(None) for each in pair]
    return bool((pair[0] - pair[1]).abs().mean() > result.summary.validation.mae / 4)


def forecast(result: Result, dataset: Dataset) -> Outlook:
    """The steps after the target's last reading, without retraining."""
    plan, step, past = result.summary.plan, result.summary.step, result.backtest
    floor, horizon, past_times = plan.task.floor, plan.task.horizon, pd.DatetimeIndex(past.actual.index)
    past_target = past.actual.to_numpy()
    table, window = matching(result, dataset), window_length(step, horizon)
    elsewhere = is_elsewhere(result, table[plan.task.target])
    last_seen = table.index[-LIKE_WINDOWS * window :][0] if elsewhere else past_times[~np.isnan(past_target)][-1]
    table = latest_rows(result, table, last_seen)
    readings = Readings.of(table, plan)
    predicted, target, times = run_on(result, readings), readings.values[0], readings.times

    # Up to the end of the run's own data, the errors are the split run's: a refitted model has seen those readings.
    known, new = rows_until(times[-1], past_times), rows_until(last_seen, times)
    known = known if known > past.validation_start else len(past_times)
    later = known_errors(target, predicted, new, len(target))
    history, happened = later, target[new:]
    if not elsewhere:
        history = np.vstack([known_errors(past_target, past.predicted, 0, known), later])
        happened = np.append(past_target[:known], happened)
    lower, upper = predicted[-1] + reach(recent(history, window))
    possible = outcomes(predicted[-1], happened[~np.isnan(happened)], history, window, floor)
    ahead = {
        "time": step.after(times[-1], horizon),
        "predicted": predicted[-1],
        "lower": lower.clip(floor),
        "upper": upper,
    }

    unseen = None
    if not np.isnan(later).all():
        edges = band(target, predicted, history, new, step, floor)
        scores = (score_between(target, found, new, len(target)) for found in (predicted, persistence(target, horizon)))
        unseen = Unseen(Backtest(table[plan.task.target], predicted, *edges, new, new).table(), *scores)
    return Outlook(pd.DataFrame(ahead), possible, unseen, elsewhere, list(cautions(result, dataset, readings, upper)))


def cautions(result: Result, dataset: Dataset, readings: Readings, upper: np.ndarray) -> Iterator[str]:
    plan = result.summary.plan
    yield from (ended := list(ended_inputs(dataset, plan.task)))
    if not ended and not whole_windows(readings, plan.settings)[-1]:
        yield "The latest window has a gap, or is shorter than the look-back. Training means fill its holes."
    if (held := result.summary.coverage) is not None and held < POOR_COVERAGE:
        yield f"The band held only {held:.0%} of the test period's readings, so expect misses beyond it."
    if np.isnan(upper).any():
        yield "Some leads have no band: none of their recent forecasts met a reading, so do not rely on them."
    if plan.settings.train_on_all and result.summary.ending != "stopped":
        yield "The model was fitted again on all rows. Its band and verdict come from the split run."


def chance(outlook: Outlook, level: float, above: bool) -> pd.Series:
    """By lead, from 0 to 1: the share of outcomes past the level. NaN at a lead that has met no reading."""
    counts = (~np.isnan(outlook.outcomes)).sum(axis=0)
    shares = crosses(outlook.outcomes, level, above).sum(axis=0) / np.where(counts, counts, np.nan)
    return pd.Series(shares, pd.RangeIndex(1, len(shares) + 1, name="lead"), name="chance")


def importance(result: Result, dataset: Dataset) -> pd.Series:
    """The RMSE that scrambling each column adds on the latest rows after training, largest first."""
    plan, table = result.summary.plan, matching(result, dataset)
    start = max(split_rows(pd.DatetimeIndex(table.index), plan.task)[0], len(table) - IMPORTANCE_ROWS)
    lead_in = min(start, OWN_SPANS[-1] * plan.settings.look_back + plan.task.horizon)
    readings = Readings.of(table.iloc[start - lead_in :], plan)
    target, random = readings.values[0], np.random.default_rng(0)

    def error(values: np.ndarray) -> float:
        errors = errors_between(target, run_on(result, replace(readings, values=values)), lead_in, len(target))
        if np.isnan(errors).all():
            raise Refusal(f"{dataset.about.name} has no readings after this run's training period to measure on.")
        return rms(errors)

    intact, added = error(readings.values), {}
    for column, name in enumerate(plan.task.columns):
        # Whole pieces change places. Shuffling single readings would feed the model jumps that no weather makes.
        values, present = readings.values.copy(), ~np.isnan(readings.values[column])
        pieces = np.array_split(values[column, present], 17)
        order = random.permutation(len(pieces))
        values[column, present] = np.concatenate([pieces[i] for i in np.roll(order, 1)[np.argsort(order)]])
        added[name] = error(values) - intact
    return pd.Series(added, name="added RMSE").sort_values(ascending=False)


def weight_map(result: Result, lead: int = 1) -> pd.DataFrame | None:
    """The regressor's first-power weights at a lead, input by lag, in the target's units per standard deviation."""
    plan, weights = result.summary.plan, sound_weights(result)
    if plan.settings.model == "lstm":
        return None
    features = name_features(plan)
    linear = "regressor." * (plan.settings.model == "blend") + "coefficients"
    if any(name not in weights or weights[name].shape[-1] < len(features) for name in (linear, "spread")):
        raise Refusal(DAMAGED)
    sizes = weights[linear][lead - 1, 1 : len(features) + 1]
    sizes = sizes * weights["spread"] if plan.settings.features == "raw" else sizes
    cells = pd.DataFrame({"input": [f.column for f in features], "lag": [f.lag for f in features], "weight": sizes})
    # A direction has two weights at each lag, its sine's and its cosine's. The larger speaks for it.
    cells = (
        cells.dropna()
        .astype({"lag": int})
        .sort_values("weight", key=abs)
        .drop_duplicates(["input", "lag"], keep="last")
    )
    return cells.pivot(index="input", columns="lag", values="weight").reindex(plan.task.columns)


def predict_windows(result: Result, windows: Windows) -> pd.Series:
    """The hour after each undated window, by id."""
    plan, hours = result.summary.plan, windows.values.shape[1]
    settings = plan.settings
    needs = {
        f"a step of {result.summary.step.words()}": result.summary.step.seconds != 3_600,
        f"a look-back of {settings.look_back}": settings.look_back > hours,
        "the date or the time of day": settings.time_of_day or settings.time_of_year,
        "trailing means of earlier hours": settings.trailing_means and settings.features == "engineered",
        "the LSTM's memory of earlier hours": settings.model != "regressor",
    }
    if causes := [cause for cause, needed in needs.items() if needed]:
        raise Refusal(
            f"This run needs more than {hours} undated hours: {'; '.join(causes)}. Train with a homework preset."
        )
    require_inputs(result, windows.items, "these windows do")
    values = windows.values[:, :, [windows.items.index(name) for name in plan.task.columns]].astype(float)
    # Every id needs an answer, so a window whose last hour is missing is forecast from its latest reading.
    values[:, -1, 0] = pd.DataFrame(values[:, :, 0]).ffill(axis=1).iloc[:, -1]
    if (empty := np.isnan(values[:, -1, 0])).any():
        raise Refusal(f"{windows.ids[empty.argmax()]} has no reading of {plan.task.target} to forecast from.")
    predicted = run_on(result, Readings.undated(values))[hours - 1 :: hours, 0]
    return pd.Series(predicted, pd.Index(windows.ids, name="id"), name="value")
