"""Training a run, and using one that is saved."""

from functools import lru_cache, partial

import pandas as pd

from core.data.dataset import Dataset
from core.data.update import check_units
from core.data.windows import Windows
from core.evaluation.apply import Outlook
from core.evaluation.training import untrained_losses
from core.flags import choices_of
from core.models import MODELS
from core.plan import check, plan
from core.runs import calls
from core.runs.executor import Call, Live
from core.runs.records import Data, Run
from core.runs.store import describe
from core.runs.workbench import Workbench
from core.settings import Plan


def start_run(bench: Workbench, data: Data, planned: Plan, label: str = "", urgent: bool = True) -> Run:
    dataset = bench.store.load(data)
    check(dataset, planned)
    live = Live(total=planned.settings.epochs, losses=untrained_losses(dataset.table[planned.task.target], planned))
    subject = ", ".join([planned.task.target, *data.about.series[:1]])
    name = f"{label or MODELS[planned.settings.model].label} {bench.store.count(Run) + 1}: {subject}"

    def train(run: Run, live: Live) -> None:
        bench.store.finish(run, bench.run(partial(calls.train, planned), data, live, urgent))

    return bench.start(bench.store.begin(Run(name=name, data=data, plan=planned), data), train, live)


def retrain_on_all(bench: Workbench, run: Run, data: Data) -> Run:
    """The same settings on every row of `data`, which may be newer than the run's own."""
    choices = choices_of(run.plan) | {"train_on_all": True}
    if data.table != run.data.table:
        del choices["validation_start"], choices["test_start"]
    return start_run(bench, data, plan(bench.store.load(data), choices))


def outlook(bench: Workbench, run: Run, dataset: Dataset | None = None, urgent: bool = True) -> Outlook:
    """The steps after the end of a dataset, by default the run's own."""
    work = partial(calls.outlook, bench.store.result(run))
    if dataset is None:
        return bench.run(work, run.data, Live(), urgent)
    check_units(bench.store.load(run.data), dataset, run.plan.task.columns)
    return bench.workers.run(Call(work, dataset.about, describe(dataset).table), dataset.table, Live(), urgent)


@lru_cache(maxsize=32)
def importance(bench: Workbench, id: str) -> pd.Series:
    run = bench.store.get(Run, id)
    return bench.run(partial(calls.importance, bench.store.result(run)), run.data, Live())


def predict_windows(bench: Workbench, run: Run, windows: Windows) -> pd.Series:
    predicted = bench.run(partial(calls.windows, bench.store.result(run), windows), run.data, Live())
    return predicted.rename("value").rename_axis("id")
