"""Fit and backtest NeuralForecast's and Darts' LSTMs on one series: `peers.py JOB.json`.

This runs in the environment of `peers-requirements.txt`, and so imports nothing of Morrow's. The job's keys are the
fields of `Job`. The result is `{peer: {"rmse": ..., "seconds": ...}}`, where the seconds leave out the imports.

Both peers get the same: one thread, one seed, hidden size 32, the target alone, standardised on the training period,
calendar terms, squared error, and early stopping on the validation period with the best weights restored.
"""

import json
import sys
import time
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from darts import TimeSeries
from darts.models import RNNModel
from neuralforecast import NeuralForecast
from neuralforecast.losses.pytorch import MSE
from neuralforecast.models import LSTM
from pytorch_lightning.callbacks import EarlyStopping  # type: ignore[import-not-found]

HIDDEN_SIZE = 32
SEED = 1
BATCH = 128
LEARNING_RATE = 0.003
STEPS_A_CHECK = 50
MOST_CHECKS = 60
PATIENCE = 3
TRAINER = {"accelerator": "cpu", "enable_progress_bar": False, "enable_model_summary": False, "logger": False}


@dataclass(frozen=True)
class Job:
    csv: str
    """Time in the first column, at a regular step, with empty cells for gaps."""
    freq: str
    target: str
    horizon: int
    look_back: int
    validation_start: str
    test_start: str
    stride: int
    out: str


class Series:
    """The job's target as the peers see it. Periods and origins are row numbers."""

    def __init__(self, job: Job) -> None:
        readings = pd.read_csv(job.csv, index_col=0, parse_dates=True)[job.target]
        readings = readings.loc[readings.first_valid_index() :]
        self.times = pd.DatetimeIndex(readings.index)
        self.validation, self.test = self.times.searchsorted(pd.to_datetime([job.validation_start, job.test_start]))
        self.origins = np.arange(self.test - 1, len(readings) - job.horizon, job.stride)
        self.seen = readings.notna().to_numpy()
        self.mean, self.scale = readings.iloc[: self.validation].agg(["mean", "std"])
        self.values = ((readings.ffill() - self.mean) / self.scale).to_numpy(np.float32)
        self.actual = readings.to_numpy()[self.origins[:, None] + np.arange(1, job.horizon + 1)]
        turns = {"year": self.times.day_of_year / 365.25, "day": (self.times.hour + self.times.minute / 60) / 24}
        self.calendar = {
            f"{cycle}_{wave.__name__}": wave(2 * np.pi * turn.to_numpy(np.float32))
            for cycle, turn in turns.items()
            if turn.nunique() > 1
            for wave in (np.sin, np.cos)
        }

    def rmse(self, forecasts: np.ndarray) -> float:
        """Over all leads, where both the origin and the forecast's time have a real reading."""
        scored = self.seen[self.origins, None] & ~np.isnan(self.actual)
        return float(np.sqrt(np.mean((forecasts * self.scale + self.mean - self.actual)[scored] ** 2)))


class StopAtBest(EarlyStopping):
    """Early stopping that also goes back to the best weights, which neither library does in memory."""

    def on_validation_end(self, trainer: Any, module: Any) -> None:
        super().on_validation_end(trainer, module)
        if self.wait_count == 0:
            self.weights = deepcopy(module.state_dict())

    def on_train_end(self, trainer: Any, module: Any) -> None:
        module.load_state_dict(self.weights)


def neuralforecast_lstm(job: Job, series: Series) -> np.ndarray:
    model = LSTM(
        h=job.horizon,
        input_size=job.look_back,
        recurrent=True,
        encoder_hidden_size=HIDDEN_SIZE,
        encoder_n_layers=1,
        futr_exog_list=list(series.calendar),
        scaler_type="identity",
        loss=MSE(),
        learning_rate=LEARNING_RATE,
        windows_batch_size=BATCH,
        max_steps=STEPS_A_CHECK * MOST_CHECKS,
        val_check_steps=STEPS_A_CHECK,
        random_seed=SEED,
        callbacks=[StopAtBest("ptl/val_loss", patience=PATIENCE, check_on_train_epoch_end=False)],
        **TRAINER,
    )
    columns = {"unique_id": 0, "ds": series.times, "y": series.values, "available_mask": series.seen.astype(np.float32)}
    end = series.origins[-1] + job.horizon + 1
    rows = NeuralForecast([model], job.freq).cross_validation(
        pd.DataFrame(columns | series.calendar).head(end),
        val_size=int(series.test - series.validation),
        test_size=int(end - series.test),
        step_size=job.stride,
        n_windows=None,
    )
    return rows.sort_values(["cutoff", "ds"])["LSTM"].to_numpy().reshape(len(series.origins), job.horizon)


def darts_lstm(job: Job, series: Series) -> np.ndarray:
    target = TimeSeries.from_values(series.values)
    calendar = TimeSeries.from_values(np.column_stack(list(series.calendar.values())))
    real = TimeSeries.from_values(series.seen.astype(np.float32))
    length = job.look_back + job.horizon
    model = RNNModel(
        model="LSTM",
        hidden_dim=HIDDEN_SIZE,
        input_chunk_length=job.look_back,
        training_length=length,
        batch_size=BATCH,
        optimizer_kwargs={"lr": LEARNING_RATE},
        n_epochs=MOST_CHECKS,
        random_state=SEED,
        pl_trainer_kwargs=TRAINER
        | {"limit_train_batches": STEPS_A_CHECK, "callbacks": [StopAtBest("val_loss", patience=PATIENCE)]},
    )
    model.fit(
        target[: int(series.validation)],
        future_covariates=calendar,
        sample_weight=real,
        val_series=target[int(series.validation) - job.look_back : int(series.test)],
        val_future_covariates=calendar,
        val_sample_weight=real,
    )
    # One batched call for all origins is Darts' fastest backtest of a recurrent model.
    pasts = [target[origin + 1 - job.look_back : origin + 1] for origin in series.origins.tolist()]
    forecasts = model.predict(job.horizon, pasts, future_covariates=[calendar] * len(pasts), batch_size=1024)
    return np.stack([forecast.values()[:, 0] for forecast in forecasts])


def main() -> None:
    torch.set_num_threads(1)
    job = Job(**json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    series, results = Series(job), {}
    # Torch imports a large part of itself with its first optimiser, which must not count against the first peer.
    torch.optim.Adam([torch.zeros(1)]).step()
    for peer in (neuralforecast_lstm, darts_lstm):
        start = time.perf_counter()
        forecasts = peer(job, series)
        results[peer.__name__] = {"seconds": time.perf_counter() - start, "rmse": series.rmse(forecasts)}
    Path(job.out).write_text(json.dumps(results, indent=2), encoding="utf-8")


if __name__ == "__main__":
    main()
