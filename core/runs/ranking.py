"""Runs side by side."""

from collections.abc import Hashable

import pandas as pd

from core.flags import choices_of
from core.runs.records import Run, labels
from core.settings import Settings, Task

KNOBS = ["look_back", "hidden_size", "epochs", "learning_rate"]
ENDS = (("min", "max"), ("low", "high"), ("低", "高"), ("최저", "최고"), ("tn", "tx"), ("mín", "máx"))
SCORES = ["validation_rmse", "test_rmse", "test_mae", "fit_seconds"]


def task_of(run: Run) -> Hashable:
    return run.data.table, run.plan.task


def run_table(runs: list[Run]) -> pd.DataFrame:
    """`task` numbers the tasks from the oldest, and `rank` is on validation within one of them."""
    tasks = {task: number for number, task in enumerate(dict.fromkeys(map(task_of, reversed(runs))), 1)}
    rows = [
        {
            "run": run.id,
            "name": run.name,
            "dataset": run.data.name,
            "task": tasks[task_of(run)],
            "created": run.created.astimezone().replace(tzinfo=None),
        }
        | choices_of(run.plan)
        | (run.headline.model_dump() if run.headline else {"verdict": run.state})
        for run in runs
    ]
    columns = ["run", "name", "dataset", "target", "horizon", "model", "verdict", "task", *SCORES, *KNOBS, "created"]
    table = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(SCORES, float) | {"hidden_size": "Int64"})
    rank = table.groupby("task")["validation_rmse"].rank(method="min").astype("Int64")
    table.insert(columns.index("task") + 1, "rank", rank)
    return table


def settings_table(runs: list[Run]) -> pd.DataFrame:
    """A column for each run and a row for each setting, in words. Of several runs, only the settings that differ."""
    fields = Task.model_fields | Settings.model_fields
    columns = [
        {"Dataset": run.data.name} | {fields[name].title: _words(value) for name, value in choices_of(run.plan).items()}
        for run in runs
    ]
    table = pd.DataFrame(columns, index=list(labels(runs).values())).T.fillna("–")
    return table if len(runs) == 1 else table[table.nunique(axis=1) > 1]


def partner(run: Run, runs: list[Run]) -> Run | None:
    """The newest run for the other end of a range: max for min, on the same readings and as far ahead."""
    target = run.plan.task.target.lower()
    others = {target.replace(one, other) for pair in ENDS for one, other in (pair, pair[::-1]) if one in target}
    alike = (each for each in runs if each.state == "done" and each.plan.task.target.lower() in others)
    ahead = (run.data.table, run.plan.task.horizon)
    return next((each for each in alike if (each.data.table, each.plan.task.horizon) == ahead), None)


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    return "not set" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
