"""Using a finished run."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core.data.dataset import Dataset
from core.errors import Refusal
from core.evaluation.apply import chance, forecast, importance, weight_map
from core.findings import unseen_sentence
from tests.evaluation.series import changed, every_model, led, part, run, same_weights, series, spells
from tests.made import weather

NEWER = weather(1300)
TOWN = part(NEWER, slice(1100))


@cache
def trained(model, **choices):
    return run(TOWN, model=model, target="min", horizon=5, **choices)


@every_model
def test_the_forecast_starts_one_step_after_the_last_reading_and_uses_it(model):
    result = trained(model)
    outlook = forecast(result, TOWN)
    assert outlook.table["time"].tolist() == NEWER.times[1100:1105].tolist()
    for name in ("predicted", "lower", "upper"):
        np.testing.assert_allclose(outlook.table[name], getattr(result.backtest, name)[-1], atol=1e-4)
    assert outlook.unseen is None and outlook.notes == []
    warmer = forecast(result, changed(TOWN, [-1], lambda cells: cells + 5))
    assert warmer.table["predicted"][0] > outlook.table["predicted"][0] + 2


@every_model
def test_a_long_series_is_forecast_from_its_latest_rows_as_from_all_of_them(model):
    dataset = series("minute", x=spells(20_000, memory=0.95) + 5 * np.sin(np.arange(20_000) * 2 * np.pi / 1440))
    result = run(dataset, model=model, horizon=3, epochs=2)
    for name, values in forecast(result, dataset).table.drop(columns="time").items():
        np.testing.assert_allclose(values, getattr(result.backtest, name)[-1], atol=1e-4)


def test_empty_rows_at_the_end_do_not_move_the_origin():
    outlook = forecast(trained("regressor"), changed(TOWN, slice(-3, None), np.nan, ["min"]))
    assert outlook.table["time"][0] == TOWN.times[-3]


@every_model
def test_on_newer_data_only_the_readings_it_never_saw_are_scored(model):
    result = trained(model)
    outlook = forecast(result, NEWER)
    unseen, low = outlook.unseen, NEWER.table["min"]
    assert outlook.table["time"][0] == NEWER.times[-1] + pd.Timedelta(days=1)
    assert sorted(set(unseen.table["time"])) == NEWER.times[1100:].tolist()
    assert unseen.scores.count == unseen.persistence.count == 200 * 5
    assert unseen.persistence.mae_by_lead[0] == pytest.approx(low.diff().iloc[1100:].abs().mean(), rel=1e-5)
    assert unseen.scores.rmse < unseen.persistence.rmse

    then, columns = forecast(result, part(NEWER, slice(1201))).table, ["predicted", "lower", "upper"]
    replayed = unseen.table[unseen.table["origin"] == NEWER.times[1200]]
    np.testing.assert_allclose(replayed[columns], then[columns], atol=1e-4)


@every_model
def test_data_shorter_than_the_look_back_give_a_forecast_with_a_note(model):
    outlook = forecast(trained(model), part(NEWER, slice(-3, None)))
    assert outlook.table.notna().all(axis=None) and "shorter than the look-back" in outlook.notes[0]


@pytest.mark.parametrize(
    ("dataset", "cause"),
    [
        (Dataset(TOWN.about, TOWN.table[["min"]]), "needs max"),
        (series("hour", min=range(99), max=range(99)), "step of 1 day, but Made up has a step of 1 hour"),
        (changed(TOWN, slice(None), np.nan, ["min"]), "no readings of min"),
    ],
)
def test_data_that_do_not_fit_the_run_are_refused_by_name(dataset, cause):
    with pytest.raises(Refusal, match=cause):
        forecast(trained("regressor"), dataset)


@every_model
@pytest.mark.parametrize("damage", [lambda values: values[1:], lambda values: values * np.nan])
def test_damaged_weights_are_refused(model, damage):
    result = trained(model)
    for name, values in result.weights.items():
        with pytest.raises(Refusal, match="damaged"):
            forecast(replace(result, weights=result.weights | {name: damage(values)}), TOWN)


@every_model
def test_the_chance_of_crossing_a_level_agrees_with_the_band(model):
    outlook = forecast(trained(model), TOWN)
    for lead, (_, _, lower, upper) in enumerate(outlook.table.to_numpy(), 1):
        assert chance(outlook, upper, above=True)[lead] == pytest.approx(0.1, abs=0.015)
        assert chance(outlook, lower, above=False)[lead] == pytest.approx(0.1, abs=0.015)
    assert chance(outlook, -99, above=True).tolist() == [1] * 5
    assert chance(outlook, 99, above=True).tolist() == [0] * 5


def test_the_chance_of_rain_is_how_often_it_rains():
    random = np.random.default_rng(0)
    dataset = series(rain=(random.random(2000) < 0.2) * random.exponential(6, 2000))
    chances = chance(forecast(run(dataset), dataset), 0, above=True)
    assert chances.mean() == pytest.approx(0.2, abs=0.05)


def test_another_places_band_comes_from_its_own_errors():
    result, wilder = trained("regressor"), changed(TOWN, slice(None), lambda cells: 4 * cells)
    here, there = forecast(result, TOWN), forecast(result, wilder)
    assert not here.elsewhere and "verdict does not apply" in unseen_sentence(there, result.summary)
    assert (there.table["upper"] - there.table["lower"] > 2.5 * (here.table["upper"] - here.table["lower"])).all()
    assert not forecast(result, changed(NEWER, slice(1000, None), lambda cells: cells + 0.3)).elsewhere


def test_a_floor_above_many_readings_is_warned_of():
    assert "below the floor of 10" in trained("regressor", floor=10).summary.warnings[0]


@every_model
def test_scrambling_finds_the_input_that_matters(model):
    added = importance(run(led(), model=model, target="echo", horizon=1), led())
    assert added["cause"] > 0.5 and abs(added["stranger"]) < 0.05
    assert added.is_monotonic_decreasing


@pytest.mark.parametrize("features", ["engineered", "standardised"])
@pytest.mark.parametrize("model", ["regressor", "blend"])
def test_the_weight_map_points_at_the_input_and_lag_that_matter(model, features):
    weights = weight_map(run(led(), model=model, target="echo", horizon=1, look_back=3, features=features, ridge=0))
    assert weights.index.tolist() == ["echo", "cause", "stranger"] and weights.columns.tolist() == [0, 1, 2]
    assert weights.loc["cause", 0] > 0.5 and weights.loc["stranger"].abs().max() < 0.05


def test_the_lstm_has_no_weight_map():
    assert weight_map(trained("lstm")) is None


@every_model
def test_training_on_everything_keeps_the_split_runs_scores_and_band(model):
    split, whole = trained(model), trained(model, train_on_all=True)
    for name in ("losses", "validation", "test", "sentence", "coverage"):
        assert getattr(whole.summary, name) == getattr(split.summary, name)
    assert whole.summary.windows == split.summary.windows + 330 and not same_weights(whole, split)
    first, second = forecast(split, TOWN), forecast(whole, TOWN)
    widths = (each.table["upper"] - each.table["lower"] for each in (first, second))
    np.testing.assert_allclose(*widths, rtol=1e-5)
    assert 0 < (first.table["predicted"] - second.table["predicted"]).abs().max() < 2
    assert "come from the split run" in second.notes[-1]
