"""Scores, bands and the evidence of the test period."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evaluation.apply import forecast
from core.evaluation.evidence import crossings, error_by, worst_misses
from core.evaluation.scores import by_time, score
from tests.evaluation.series import changed, every_model, noise, run, series, spells
from tests.made import weather


def scores_of(actual, predicted):
    return score(np.subtract(actual, predicted, dtype=float)[:, None], np.array(actual, float))


@given(horizon=st.integers(1, 12), edges=st.tuples(st.integers(0, 10), st.integers(0, 10)).map(sorted))
def test_each_forecast_is_set_beside_the_row_that_it_is_for(horizon, edges):
    forecasts, leads = noise((10, horizon)), range(1, horizon + 1)
    expected = [[forecasts[row - n, n - 1] if row >= n else np.nan for n in leads] for row in range(*edges)]
    np.testing.assert_array_equal(by_time(forecasts, *edges), np.reshape(expected, (-1, horizon)))


def test_mape_is_withheld_with_a_reason_where_a_reading_is_not_positive():
    scores = scores_of([-2, 0, 3], [-1, 2, 0])
    assert (scores.count, scores.mae, scores.rmse) == (3, 2, pytest.approx((14 / 3) ** 0.5))
    assert scores.mape is None and "zero or negative" in scores.mape_withheld


def test_mape_is_given_where_every_real_reading_is_positive():
    scores = scores_of([10, np.nan, 20], [11, 5, 14])
    assert (scores.count, scores.mape, scores.mape_withheld) == (2, pytest.approx(20), None)


def test_a_lead_that_meets_no_reading_has_no_score():
    summary = run(changed(weather(), slice(1, None, 2), np.nan), horizon=2).summary
    for by_lead in (summary.test.rmse_by_lead, summary.test.mae_by_lead, summary.coverage_by_lead):
        assert by_lead[0] is None and by_lead[1] > 0


@every_model
def test_forecast_and_band_respect_a_floor(model):
    dataset = series(**{"PM2.5": np.append(5 * spells(700), [0, 0]).clip(0)})
    result = run(dataset, model=model)
    assert result.summary.plan.task.floor == 0
    for table in (result.backtest.table("all"), forecast(result, dataset).table):
        assert table[["predicted", "lower", "upper"]].min(axis=None) == 0


def test_temperatures_can_be_negative():
    result = run(weather(), target="min")
    assert result.summary.plan.task.floor is None and result.backtest.table()["upper"].min() < 0


@every_model
def test_the_band_holds_the_forecast_and_four_readings_in_five(model):
    result = run(weather(3000), model=model)
    table, summary = result.backtest.table(), result.summary
    inside = table["actual"].astype("float32").between(table["lower"], table["upper"])
    assert table["predicted"].between(table["lower"], table["upper"]).all()
    assert summary.coverage == pytest.approx(inside.mean()) == pytest.approx(0.8, abs=0.04)
    assert summary.coverage_by_lead == pytest.approx(inside.groupby(table["lead"]).mean().tolist())
    assert (table["upper"] - table["lower"]).groupby(table["lead"]).mean().iloc[[0, 2, 6]].is_monotonic_increasing


def test_the_band_widens_when_the_series_turns_wilder():
    wilder = noise(4000) * np.where(np.arange(4000) < 3200, 1, 4)
    table = run(series(x=wilder), horizon=1).backtest.table().iloc[-500:]
    assert table["actual"].between(table["lower"], table["upper"]).mean() == pytest.approx(0.8, abs=0.05)


@pytest.fixture(scope="module")
def backtest():
    hours = series("hour", x=spells(4000))
    return run(changed(changed(hours, slice(7, None, 13), np.nan), [3500], 40), horizon=4).backtest


@pytest.mark.parametrize("lead", [None, 3])
@pytest.mark.parametrize("part", ["month", "hour"])
def test_errors_by_month_and_hour_agree_with_the_backtest_table(backtest, part, lead):
    table = backtest.table(lead=lead).dropna()
    errors = (table["predicted"] - table["actual"]).groupby(getattr(table["time"].dt, part))
    expected = errors.agg(count="count", rmse=lambda e: (e**2).mean() ** 0.5, bias="mean")
    found = error_by(backtest, part, lead)[expected.columns]
    pd.testing.assert_frame_equal(found, expected, check_names=False, check_dtype=False, atol=1e-5)


def test_the_worst_misses_are_separate_episodes_largest_first(backtest):
    misses = worst_misses(backtest, count=5)
    assert misses.iloc[0][["time", "actual"]].tolist() == [backtest.actual.index[3500], 40]
    assert len(misses) == 5 and misses["error"].abs().is_monotonic_decreasing
    assert misses["time"].sort_values().diff().min() > pd.Timedelta(hours=4)


@pytest.mark.parametrize("above", [True, False])
def test_hits_misses_and_false_alarms_agree_with_the_backtest_table(backtest, above):
    table, sign = backtest.table(lead=2).dropna(), 1 if above else -1
    happened, found = sign * table["actual"].to_numpy() > 1, crossings(backtest, sign, above).loc[2]
    for prefix, values in {"": table["predicted"], "persistence_": backtest.actual[table["origin"]]}.items():
        called = sign * values.to_numpy() > 1
        expected = [(happened & called).sum(), (happened & ~called).sum(), (~happened & called).sum()]
        assert [found[prefix + name] for name in ("hits", "misses", "false_alarms")] == expected
