"""The work that workers do: pure functions that end in a dataset and a way to report."""

import time

import pandas as pd

from core.data.dataset import Dataset
from core.data.windows import Windows
from core.evaluation import apply, fit
from core.evaluation.result import Result
from core.runs.executor import Report
from core.settings import Plan


def train(plan: Plan, dataset: Dataset, report: Report) -> Result:
    return fit.fit(dataset, plan, report)


def trial(plan: Plan, dataset: Dataset, report: Report) -> tuple[float, float]:
    """The error on validation, and the seconds that it took."""
    start = time.perf_counter()
    return fit.validation_error(dataset, plan, report), time.perf_counter() - start


def best_rule(plan: Plan, dataset: Dataset, report: Report) -> tuple[str, float]:
    return fit.rule_on_validation(dataset, plan.task)


def outlook(result: Result, dataset: Dataset, report: Report) -> apply.Outlook:
    return apply.forecast(result, dataset)


def importance(result: Result, dataset: Dataset, report: Report) -> pd.Series:
    return apply.importance(result, dataset)


def windows(result: Result, given: Windows, dataset: Dataset, report: Report) -> pd.Series:
    return apply.predict_windows(result, given)
