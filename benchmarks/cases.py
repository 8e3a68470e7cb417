"""What the benchmarks run on: the samples, a folder of series, or made-up weather of any length."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from core.data.dataset import About, Dataset, Source
from core.data.reading import File, read_files
from core.data.samples import SAMPLES, load_sample
from core.data.step import Step
from core.errors import Refusal
from core.plan import plan
from core.settings import Plan, Task


@dataclass(frozen=True)
class Case:
    name: str
    dataset: Dataset
    task: dict[str, Any] = field(default_factory=dict)

    def plan(self, preset: str | None = None, **choices: Any) -> Plan:
        return plan(self.dataset, self.task | choices, preset)


def samples() -> list[Case]:
    return [Case(name, load_sample(name)) for name in SAMPLES]


def from_file(path: Path) -> Case:
    """A row in `FOLDER.csv`, beside the file's folder, sets the task: a `name`, and any of the task's fields."""
    listing = path.resolve().parent.with_suffix(".csv")
    rows = pd.read_csv(listing).to_dict("records") if listing.exists() else []
    row = next((row for row in rows if row.get("name") == path.stem), {})
    task = {name: row[name] for name in Task.model_fields if name in row}
    return Case(path.stem, read_files([File.open(path)]).pick(), task)


def from_folders(folders: list[str]) -> Iterator[Case]:
    for path in sorted(path for folder in folders for path in Path(folder).iterdir() if path.is_file()):
        try:
            yield from_file(path)
        except Refusal as refusal:
            print(f"Left out {path.name}: {refusal}")


def made_up(rows: int, step: Step, columns: int) -> Case:
    """A yearly and a daily wave, with warm and cold spells that all the columns share."""
    random = np.random.default_rng(0)
    times = pd.date_range("2000", periods=rows, freq=step.freq, name="time")
    days = np.arange(rows) * step.seconds / 86_400
    spells = np.convolve(random.normal(size=rows + 29), 0.8 ** np.arange(30), "valid")
    weather = 12 - 10 * np.cos(2 * np.pi * days / 365.25) - 4 * np.cos(2 * np.pi * days) + 2 * spells
    names = ["temperature", *(f"sensor {number}" for number in range(1, columns))]
    table = pd.DataFrame(weather[:, None] + random.normal(0, 0.7, (rows, columns)), times, names).round(1)
    name = f"{rows:,} made-up {step.unit}s"
    return Case(name, Dataset(About(name=name, step=step, source=Source(kind="file", label=name)), table))


def ten_years_of_days(files: list[str]) -> Case:
    """The file named on the command line, or else made-up ones."""
    return from_file(Path(files[0])) if files else made_up(3653, Step(unit="day"), 2)


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    taken = []
    for _ in range(repeats):
        began = perf_counter()
        action()
        taken.append(perf_counter() - began)
    return median(taken)
