"""The models against their textbook forms, and how they grow with the rows: python -m benchmarks.models [DAYS.csv]"""

import resource
import sys

import numpy as np

from benchmarks.cases import Case, made_up, seconds, ten_years_of_days
from core.data.step import Step
from core.evaluation.fit import fit
from core.models.linear import design
from core.models.regressor import EPSILON
from core.runs.executor import warm_up


def against_classic(case: Case) -> bool:
    ours = min((fit(case.dataset, case.plan()).summary for _ in range(5)), key=lambda summary: summary.fit_seconds)
    classic = fit(case.dataset, case.plan("classic-lstm", horizon=1)).summary
    ratio, error = classic.fit_seconds / ours.fit_seconds, ours.test.rmse_by_lead[0] or np.inf
    print(
        f"{case.name}: the default LSTM takes {ours.fit_seconds:.3f} s and classic-lstm {classic.fit_seconds:.2f} s, "
        f"{ratio:.0f} times as long. RMSE one day ahead: {error:.3f} against {classic.test.rmse:.3f}."
    )
    return ratio >= 20 and error < classic.test.rmse


def row_by_row(x: np.ndarray, y: np.ndarray, rate: float, epochs: int) -> None:
    """Adagrad as the homework writes it: every epoch visits every row."""
    weights, squares = np.zeros((2, x.shape[1]))
    for _ in range(epochs):
        gradient = 2 * x.T @ (x @ weights - y)
        squares += gradient**2
        weights -= rate * gradient / np.sqrt(squares + EPSILON)


def against_row_by_row() -> bool:
    """On a table of the homework's size. Morrow's time is its whole fit; the other's is the bare loop."""
    case = made_up(8_000, Step(unit="hour"), 18)
    plan = case.plan("homework-polynomial", target="temperature", folds=None)
    ours = min((fit(case.dataset, plan).summary for _ in range(3)), key=lambda summary: summary.fit_seconds)
    x = design(np.random.default_rng(0).normal(size=(ours.windows, ours.features)), plan.settings.degree)
    slow = seconds(lambda: row_by_row(x, x[:, 1], plan.settings.learning_rate, plan.settings.epochs))
    print(
        f"{ours.windows:,} windows of {ours.features} inputs: homework-polynomial takes {ours.fit_seconds:.2f} s and "
        f"row-by-row Adagrad {slow:.2f} s, {slow / ours.fit_seconds:.0f} times as long."
    )
    return slow >= 8 * ours.fit_seconds


def with_more_rows() -> bool:
    for rows in (10_000, 100_000, 1_000_000):
        case = made_up(rows, Step(unit="minute", count=10), 10)
        taken = fit(case.dataset, case.plan()).summary.fit_seconds
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        print(f"{rows:,} rows by 10 columns: {taken:.2f} s, {taken / rows * 1e6:.0f} µs a row, peak {peak:.2f} GB.")
    return peak <= 3


def main() -> int:
    warm_up()
    return int(not all([against_classic(ten_years_of_days(sys.argv[1:])), against_row_by_row(), with_more_rows()]))


if __name__ == "__main__":
    sys.exit(main())
