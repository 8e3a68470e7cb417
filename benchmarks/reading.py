"""Importing a clean CSV of 1 million rows by 10 columns, against pandas.read_csv with dates parsed.

    python -m benchmarks.reading

Each is timed in fresh processes of its own, so that the peak memory is its alone.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from core.data.reading import File, read_files

ROWS, COLUMNS, REPEATS = 1_000_000, 10, 5
MAX_RATIO, MAX_GB = 3, 1.5


def write(path: Path) -> None:
    values = np.random.default_rng(0).normal(15, 8, (ROWS, COLUMNS)).round(2)
    times = pd.date_range("2020-01-01", periods=ROWS, freq="min", name="time")
    pd.DataFrame(values, times, [f"reading_{number}" for number in range(COLUMNS)]).to_csv(path)


def with_pandas(path: Path) -> None:
    assert len(pd.read_csv(path, parse_dates=["time"])) == ROWS


def with_morrow(path: Path) -> None:
    assert read_files([File.open(path)]).pick().table.shape == (ROWS, COLUMNS)


def measure(job: Callable[[Path], None], path: Path) -> tuple[float, float]:
    """Seconds, and the process's peak memory in GB."""
    start = time.perf_counter()
    job(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, peak / 1e9


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
    ):
        path = Path(folder) / "readings.csv"
        pool.apply(measure, (write, path))
        runs = np.array(
            [[pool.apply(measure, (job, path)) for job in (with_pandas, with_morrow)] for _ in range(REPEATS)]
        )
    seconds, peaks = runs[:, :, 0].min(axis=0), runs[:, :, 1].max(axis=0)
    for name, each, peak in zip(("pandas", "Morrow"), seconds, peaks, strict=True):
        print(f"{name}: {each:.2f} s, {peak:.2f} GB")
    ratio = seconds[1] / seconds[0]
    print(f"Morrow takes {ratio:.1f} times as long (at most {MAX_RATIO}, within {MAX_GB} GB)")
    return int(ratio > MAX_RATIO or peaks[1] > MAX_GB)


if __name__ == "__main__":
    sys.exit(main())
