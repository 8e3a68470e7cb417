"""The speed of a search, and what it gains on test periods: python -m benchmarks.tuning [DAYS.csv [FOLDER]]"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean, median

from benchmarks.cases import Case, from_folders, samples, seconds, ten_years_of_days
from core.evaluation.fit import fit
from core.runs.executor import warm_up
from core.runs.records import Run, Search
from core.runs.store import Store
from core.runs.tuning import start_search
from core.runs.workbench import Workbench
from core.runs.workers import Workers
from core.space import Space

TRIALS = 50
SEEDS = range(5)


@contextmanager
def warm_bench(workers: int, case: Case) -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory() as folder, closing(Workbench(Store(Path(folder)), Workers(workers))) as bench:
        search(bench, case, 10)
        yield bench


def search(bench: Workbench, case: Case, trials: int = TRIALS) -> Search:
    (data,) = bench.store.save([case.dataset])
    return bench.wait(start_search(bench, data, case.plan(), Space(trials=trials)))


def speed(case: Case) -> bool:
    classic = fit(case.dataset, case.plan("classic-lstm", horizon=1)).summary.fit_seconds
    with warm_bench(1, case) as single, warm_bench(2, case) as double:
        # They take turns, as a shared machine's speed drifts.
        turns = [[seconds(partial(search, bench, case)) for bench in (single, double)] for _ in range(7)]
    one, two = map(median, zip(*turns, strict=True))
    print(
        f"{case.name}: {TRIALS} trials, the rematch and the winner's run take {two:.2f} s on two workers, as long as "
        f"{two / classic:.2f} classic-lstm runs. One worker takes {one:.2f} s, {one / two:.2f} times as long."
    )
    return two <= 2 * classic and one >= 1.5 * two


def gain(bench: Workbench, case: Case) -> float:
    """The test RMSE of the winning settings over that of the defaults, each as the mean of several seeds."""
    winner = bench.store.get(Run, search(bench, case).winner).plan.settings
    tuned, untouched = (
        fmean(fit(case.dataset, case.plan(None, **choices | {"seed": seed})).summary.test.rmse for seed in SEEDS)
        for choices in (winner.model_dump(), {})
    )
    print(f"{case.name}: test RMSE {untouched:.3f} untouched, {tuned:.3f} tuned, {tuned / untouched - 1:+.1%}.")
    return tuned / untouched


def main() -> int:
    warm_up()
    days = ten_years_of_days(sys.argv[1:2])
    quick = speed(days)
    with warm_bench(2, days) as bench:
        ratios = [gain(bench, case) for case in list(from_folders(sys.argv[2:])) or samples()]
    print(f"Geometric mean: {geometric_mean(ratios) - 1:+.1%}.")
    return int(not quick)


if __name__ == "__main__":
    sys.exit(main())
