"""Missing readings are counted and left out, and never invented."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.evaluation.apply import forecast
from tests.data.files import read
from tests.evaluation.series import changed, every_model, led, run, series, spells
from tests.made import weather

TOWN = weather(600)


@every_model
def test_missing_targets_are_left_out_of_the_loss_and_counted(model):
    summary = run(changed(TOWN, slice(10, 590, 10), np.nan, ["min"]), model=model, target="min").summary
    assert "Missing readings of min, left out of training and of every score: 58." in summary.notes
    assert summary.losses.training[-1] < summary.losses.training[0]
    assert summary.test.rmse < summary.rules["persistence"].test.rmse


@settings(max_examples=15)
@given(missing=st.sets(st.integers(0, 599), max_size=120), horizon=st.integers(1, 9))
def test_only_real_readings_are_scored(missing, horizon):
    dataset = changed(TOWN, sorted(missing), np.nan, ["min"])
    result = run(dataset, target="min", horizon=horizon)
    real, start = dataset.table["min"].notna().to_numpy(), result.backtest.test_start
    pairs = sum((real[start:] & real[start - lead : -lead]).sum() for lead in range(1, horizon + 1))
    table, scores = result.backtest.table().dropna(subset="actual"), result.summary.test
    errors = table["actual"] - table["predicted"]
    assert scores.count == len(table) == pairs
    assert (scores.rmse, scores.mae) == pytest.approx(((errors**2).mean() ** 0.5, errors.abs().mean()), rel=1e-5)
    assert scores.mae_by_lead == pytest.approx(errors.abs().groupby(table["lead"]).mean().tolist(), rel=1e-5)


def test_a_short_gap_in_an_input_takes_the_reading_before_it():
    dataset, gap = led(), slice(800, 802)
    holed, held = (changed(dataset, gap, value, ["cause"]) for value in (np.nan, dataset.table["cause"].iloc[799]))
    np.testing.assert_array_equal(*(run(data, target="echo").backtest.predicted for data in (holed, held)))


def test_no_training_window_spans_a_long_gap():
    task = {"look_back": 10, "horizon": 1, "validation_start": TOWN.times[420], "test_start": TOWN.times[480]}
    summary = run(changed(TOWN, slice(200, 230), np.nan), **task).summary
    assert summary.windows == (200 - 10) + (420 - 230 - 10)
    assert any(note.startswith("Windows left out of training because of a gap: 9 ") for note in summary.notes)


@every_model
def test_a_window_with_a_hole_is_still_forecast_from(model):
    dataset = changed(led(), slice(800, 830), np.nan, ["cause"])
    assert np.isfinite(run(dataset, model=model, target="echo", epochs=2).backtest.predicted).all()


@every_model
def test_an_input_that_ends_early_is_named_with_its_last_time(model):
    dataset = changed(TOWN, slice(580, None), np.nan, ["max"])
    result = run(dataset, model=model, target="min", epochs=2)
    outlook = forecast(result, dataset)
    for notes in (result.summary.notes, outlook.notes):
        assert any(note.startswith(f"max ends early, at {TOWN.times[579]:%Y-%m-%d}.") for note in notes)
    assert outlook.table.notna().all(axis=None)


def test_inputs_that_are_constant_or_mostly_empty_are_not_taken_by_default():
    sparse = np.where(np.arange(600) < 100, spells(600, 2), np.nan)
    dataset = series(x=spells(600), useful=spells(600, 1), stuck=np.ones(600), sparse=sparse)
    assert run(dataset, target="x").summary.plan.task.inputs == ("useful",)


@pytest.mark.parametrize("change", ["2021-03-28", "2021-10-31"])
@pytest.mark.parametrize("written", ["%Y-%m-%dT%H:%M%z", "%Y-%m-%d %H:%M"])
@pytest.mark.parametrize("hours_after", [0, 60])
def test_days_of_23_and_25_hours_load_and_forecast(change, written, hours_after):
    last = pd.Timestamp(change, tz="Europe/Berlin") + pd.Timedelta(hours=hours_after)
    times, values = pd.date_range(end=last, periods=600, freq="h"), spells(600).round(2)
    dataset = read("time,x\n" + "".join(f"{t:{written}},{v}\n" for t, v in zip(times, values, strict=True)))
    assert dataset.table["x"].dropna().tolist() == values.tolist()
    ahead = forecast(run(dataset, horizon=24), dataset).table
    assert (ahead["time"] - dataset.times[-1]).tolist() == list(pd.to_timedelta(range(1, 25), "h"))
    assert ahead.notna().all(axis=None)
