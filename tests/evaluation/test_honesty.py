"""Nothing that a forecast could not have known reaches it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.evaluation.fit import fit, rule_on_validation, validation_error
from core.plan import plan
from tests.evaluation.series import changed, every_model, run, same_weights, series, spells
from tests.made import weather

TOWN = weather(600)
VALIDATION, TEST = 420, 480


def test_the_default_split_is_by_time_and_a_forecast_belongs_to_the_period_it_is_for():
    backtest = run(TOWN, horizon=3).backtest
    assert (backtest.validation_start, backtest.test_start) == (VALIDATION, TEST)
    table = backtest.table()
    assert table["time"].value_counts().sort_index().to_dict() == dict.fromkeys(TOWN.times[TEST:], 3)
    assert table["origin"].min() == TOWN.times[TEST - 3]
    assert ((table["time"] - table["origin"]).dt.days == table["lead"]).all()
    assert table["actual"].tolist() == TOWN.table.loc[table["time"], backtest.actual.name].tolist()


@every_model
def test_the_test_period_changes_neither_scaler_nor_weights_nor_epoch(model):
    plain = run(TOWN, model=model)
    wild = run(changed(TOWN, slice(TEST, None), lambda cells: 1000 * cells), model=model)
    assert same_weights(plain, wild)
    assert (plain.summary.losses, plain.summary.best_rule) == (wild.summary.losses, wild.summary.best_rule)
    assert wild.summary.test.rmse > 100 * plain.summary.test.rmse


@every_model
def test_no_training_example_has_its_answer_in_the_validation_period(model):
    fixed = {"model": model, "epochs": 3, "early_stopping": False, "keep_best": False, "ridge": 0.1}
    shifted = changed(TOWN, slice(VALIDATION, None), lambda cells: cells + 50)
    assert same_weights(run(TOWN, **fixed), run(shifted, **fixed))


@every_model
@settings(max_examples=5)
@given(origin=st.integers(TEST, 598), hourly=st.booleans())
def test_what_follows_an_origin_changes_neither_its_forecast_nor_its_band(model, origin, hourly):
    dataset = series("hour" if hourly else "day", x=spells(600), y=spells(600, 1))
    dataset = changed(dataset, slice(origin - 1, origin + 1), np.nan, ["y"])
    altered = changed(dataset, slice(origin + 1, None), lambda cells: 25 - cells)
    before, after = (run(data, model=model, target="x", epochs=2).backtest for data in (dataset, altered))
    for name in ("predicted", "lower", "upper"):
        np.testing.assert_array_equal(getattr(before, name)[: origin + 1], getattr(after, name)[: origin + 1])
    assert not np.allclose(before.predicted[origin + 1], after.predicted[origin + 1])


@every_model
def test_the_error_that_tuning_sees_is_the_runs_own_and_ignores_the_test_period(model):
    planned = plan(TOWN, {"model": model, "epochs": 3})
    found = validation_error(changed(TOWN, slice(TEST, None), np.nan), planned)
    assert found == pytest.approx(fit(TOWN, planned).summary.validation.rmse, rel=1e-5)


def test_the_rule_to_beat_is_the_best_on_validation_and_all_are_scored_on_the_same_rows():
    dataset = changed(weather(), slice(5, None, 11), np.nan)
    summary = run(dataset).summary
    assert len(summary.rules) == 3
    assert {(rule.validation.count, rule.test.count) for rule in summary.rules.values()} == {
        (summary.validation.count, summary.test.count)
    }
    least = min(rule.validation.rmse for rule in summary.rules.values())
    assert summary.rules[summary.best_rule].validation.rmse == least
    assert rule_on_validation(dataset, summary.plan.task) == (summary.best_rule, pytest.approx(least))


@pytest.mark.parametrize("horizon", [1, 24, 30])
def test_the_seasonal_rule_repeats_the_latest_day_that_the_origin_knows(horizon):
    rule = run(series("hour", x=np.arange(1000)), horizon=horizon).summary.rules["the same time yesterday"]
    assert rule.test.mae_by_lead == [24 if lead <= 24 else 48 for lead in range(1, horizon + 1)]
