"""Made-up weather, and short cuts for the tests of jobs."""

import time

import numpy as np
import pandas as pd

from core.data.dataset import About, Dataset, Source
from core.data.step import Step
from core.plan import plan
from core.runs.training import start_run

ENDLESS = {"epochs": 100_000, "early_stopping": False}


def weather(days=1100, seed=0, name="Town", **about):
    """Lows and highs with a season, and warm and cold spells that a model can learn."""
    random = np.random.default_rng(seed)
    spells = np.convolve(random.normal(size=days + 29), 0.8 ** np.arange(30), "valid")
    low = 5 - 10 * np.cos(2 * np.pi * np.arange(days) / 365.25) + 2 * spells
    table = pd.DataFrame(
        {"min": low, "max": low + 8 + random.normal(size=days)}, pd.date_range("2015-01-01", periods=days, name="time")
    )
    source, units = Source(kind="file", label=f"{name}.csv"), {"min": "°C", "max": "°C"}
    return Dataset(About(name=name, step=Step(unit="day"), source=source, units=units, **about), table.round(1))


def stations(count, days=1100):
    return [weather(days, seed, f"S{seed}", group="Stations", series=(f"S{seed}",)) for seed in range(count)]


def homework_files(folder):
    """A Big5 file of days by hours with 18 items, and windows with their answers, in the homework's layouts."""
    random = np.random.default_rng(0)
    items = ["AMB_TEMP", "PM10", "PM2.5", "RAINFALL", "CH4", "CO", "NMHC", "NO", "NO2", "NOx", "O3", "RH", "SO2", "THC"]
    items += ["WD_HR", "WIND_DIREC", "WIND_SPEED", "WS_HR"]

    def hours(count):
        noise = random.normal(size=(18, count + 19))
        values = np.array([np.convolve(row, 0.9 ** np.arange(20), "valid") for row in noise])
        cells = (40 + 3 * values).round().astype(int).astype(str).astype(object)
        cells[3] = np.where(values[3] > 2, "1.5", "NR")
        return cells

    training = ["日期,測站,測項," + ",".join(map(str, range(24)))]
    for month in range(1, 13):
        cells = hours(480)
        for day in range(20):
            rows = zip(items, cells[:, 24 * day : 24 * day + 24], strict=True)
            training += [f"2014/{month}/{day + 1},豐原,{item}," + ",".join(row) for item, row in rows]
    windows = [hours(10) for _ in range(12)]
    test = [
        f"id_{n},{item}," + ",".join(row[:9]) for n, w in enumerate(windows) for item, row in zip(items, w, strict=True)
    ]
    answers = ["id,value", *(f"id_{n},{window[2, 9]}" for n, window in enumerate(windows))]
    for name, lines in {"train": training, "test": test, "answers": answers}.items():
        (folder / f"{name}.csv").write_bytes("\n".join(lines).encode("big5"))
    return folder / "train.csv", folder / "test.csv", folder / "answers.csv"


def begin(bench, dataset, **choices):
    (data,) = bench.store.save([dataset])
    return start_run(bench, data, plan(dataset, choices))


def train(bench, dataset, **choices):
    run = bench.wait(begin(bench, dataset, **{"model": "regressor"} | choices))
    assert run.state == "done", run.trouble
    return run


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found
