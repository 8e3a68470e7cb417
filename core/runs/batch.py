"""Train or tune every station of a file with one action."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import pandas as pd

from core.errors import Refusal
from core.plan import plan
from core.runs.executor import Live, Stopped
from core.runs.records import Batch, Data, Run, Station
from core.runs.training import outlook, start_run
from core.runs.workbench import J, Workbench
from core.space import Space

FORECAST = ["time", "predicted", "lower", "upper"]


def start_batch(
    bench: Workbench, stations: list[Data], choices: Mapping[str, Any], preset: str | None, space: Space | None = None
) -> Batch:
    """With a `space`, each station gets a search of its own. What `choices` leaves open suits each station."""

    def one(data: Data, live: Live) -> Station:
        name = " ".join(data.about.series) or data.name
        try:
            if live.stop.is_set():
                raise Stopped
            run = _best_run(bench, data, choices, preset, space, live)
            if bench.store.result(run).summary.ending == "stopped":
                raise Stopped
            table = outlook(bench, run, urgent=False).table
            rows = table.assign(time=table["time"].map(pd.Timestamp.isoformat))[FORECAST].itertuples(index=False)
            return Station(name=name, run=run.id, headline=run.headline, forecast=tuple(map(tuple, rows)))
        except Refusal as refusal:
            return Station(name=name, reason=str(refusal))
        except Stopped:
            return Station(name=name, reason="Stopped before its training had ended.")

    def conduct(batch: Batch, live: Live) -> None:
        live.total = batch.total
        with ThreadPoolExecutor(bench.cluster.size * (1 if space else 2)) as pool:
            for finished in as_completed([pool.submit(one, data, live) for data in stations]):
                in_order = sorted([*batch.stations, finished.result()], key=lambda station: station.name)
                batch = bench.store.change(batch, stations=tuple(in_order))
                live.done += 1
        bench.store.change(batch, state="stopped" if live.stop.is_set() else "done")

    name = stations[0].about.group or stations[0].name
    return bench.start(bench.store.add(Batch(name=name, total=len(stations), tuned=bool(space))), conduct)


def _best_run(
    bench: Workbench, data: Data, choices: Mapping[str, Any], preset: str | None, space: Space | None, live: Live
) -> Run:
    planned = plan(bench.store.load(data), choices, preset)
    if not space:
        return _see_through(bench, start_run(bench, data, planned, urgent=False), live)
    from core.runs.tuning import start_search  # Optuna is slow to import.

    return bench.store.get(Run, _see_through(bench, start_search(bench, data, planned, space), live).winner)


def _see_through(bench: Workbench, job: J, live: Live) -> J:
    while (job := bench.wait(job, 0.2)).running:
        if live.stop.is_set():
            bench.stop(job)
    if job.state == "stopped":
        raise Stopped
    if job.state != "done":
        raise Refusal(job.trouble)
    return job


def verdicts(batch: Batch) -> pd.DataFrame:
    rows = [
        {"station": station.name, "run": station.run, "reason": station.reason}
        | (station.headline.model_dump() if station.headline else {"verdict": "not trained"})
        for station in batch.stations
    ]
    return pd.DataFrame(rows, columns=["station", "verdict", "validation_rmse", "test_rmse", "run", "reason"])


def forecasts(batch: Batch) -> pd.DataFrame:
    rows = [(station.name, *row) for station in batch.stations for row in station.forecast]
    table = pd.DataFrame(rows, columns=["station", *FORECAST])
    if table["time"].astype("str").str.endswith("T00:00:00").all():
        table["time"] = pd.to_datetime(table["time"])
    return table.astype(dict.fromkeys(FORECAST[1:], "float32"))
