"""Morrow's default LSTM beside NeuralForecast's and Darts', on the samples and any folder: make bench DATA=FOLDER"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean, median

import numpy as np
import pandas as pd

from benchmarks.cases import Case, from_folders, samples
from core.evaluation.backtest import Backtest
from core.evaluation.fit import fit
from core.evaluation.scores import rms
from core.models.readings import ahead
from core.runs.executor import warm_up

ROOT = Path(__file__).resolve().parents[1]
PEERS = [ROOT / ".venv-peers" / "bin" / "python", ROOT / "benchmarks" / "peers.py"]
STRIDES = {"day": 2, "hour": 11}
"""The peers forecast from every so-manyth test origin, and all are scored on those. Morrow forecasts from every row."""


def rmse(backtest: Backtest, stride: int) -> float:
    origins = np.arange(backtest.test_start - 1, len(backtest.actual) - backtest.horizon, stride)
    return rms((ahead(backtest.actual.to_numpy(), backtest.horizon) - backtest.predicted)[origins])


def peers(case: Case, stride: int) -> dict[str, dict[str, float]]:
    plan = case.plan()
    task, actual = plan.task, case.dataset.table[plan.task.target].tz_localize(None)
    with tempfile.TemporaryDirectory() as folder:
        csv, job, out = (Path(folder) / name for name in ("series.csv", "job.json", "out.json"))
        actual.to_csv(csv)
        fields = {
            "csv": str(csv),
            "freq": case.dataset.about.step.freq,
            "target": task.target,
            "horizon": task.horizon,
            "look_back": plan.settings.look_back,
            "validation_start": task.validation_start.replace(tzinfo=None).isoformat(),
            "test_start": task.test_start.replace(tzinfo=None).isoformat(),
            "stride": stride,
            "out": str(out),
        }
        job.write_text(json.dumps(fields), encoding="utf-8")
        ran = subprocess.run([*PEERS, job], cwd=folder, capture_output=True, text=True)
        if ran.returncode:
            raise SystemExit(f"The peers failed on {case.name}:\n{ran.stderr}")
        return dict(json.loads(out.read_text(encoding="utf-8")))


def compare(case: Case) -> dict[str, float]:
    stride = STRIDES.get(case.dataset.about.step.unit, 1)
    # Some seeds go before the peers and some after, as a shared machine's speed drifts.
    results = [fit(case.dataset, case.plan(seed=seed)) for seed in range(3)]
    theirs = peers(case, stride)
    results += [fit(case.dataset, case.plan(seed=seed)) for seed in range(3, 6)]
    taken = median(result.summary.fit_seconds for result in results)
    error = fmean(rmse(result.backtest, stride) for result in results)
    row = {"Morrow RMSE": error, "Morrow s": taken}
    for name, peer in theirs.items():
        row |= {f"{name} RMSE": peer["rmse"], f"{name} s": peer["seconds"]}
    row["times faster"] = min(peer["seconds"] for peer in theirs.values()) / taken
    row["error ratio"] = error / min(peer["rmse"] for peer in theirs.values())
    print(f"{case.name}: {row['times faster']:.0f} times faster", flush=True)
    return row


def main() -> int:
    warm_up()
    table = pd.DataFrame({case.name: compare(case) for case in (*samples(), *from_folders(sys.argv[1:]))}).T
    speed, error = (geometric_mean(table[name]) for name in ("times faster", "error ratio"))
    print(table.round(3).to_string())
    print(f"Geometric means: {speed:.0f} times faster than the faster peer, {error:.3f} times the better peer's RMSE.")
    return int(speed < 30 or table["times faster"].min() < 15 or error >= 1)


if __name__ == "__main__":
    sys.exit(main())
