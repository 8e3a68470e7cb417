"""The regressor, against the formulas of the textbook."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from core.data.windows import Windows
from core.errors import Refusal
from core.evaluation.apply import forecast, predict_windows
from core.findings import findings
from tests.evaluation.series import changed, part, run, series, spells
from tests.made import weather

ITEMS = ["PM2.5", *(f"item {number}" for number in range(17))]
MONTH = 720


@pytest.fixture(scope="module")
def homework():
    """The first 480 hours of each of 12 months."""
    hours = series("hour", **{name: (40 + 3 * spells(12 * MONTH, seed)).round() for seed, name in enumerate(ITEMS)})
    return changed(hours, np.arange(12 * MONTH) % MONTH >= 480, np.nan)


def windows_of(dataset):
    """Nine hours of every item, and the PM2.5 that follows."""
    windows = sliding_window_view(dataset.table.to_numpy(), 10, axis=0)
    windows = windows[~np.isnan(windows).any(axis=(1, 2))]
    return windows[:, :, :9].reshape(len(windows), -1), windows[:, 0, 9]


def with_intercept(*terms):
    return np.column_stack([np.ones(len(terms[0])), *terms])


def adagrad(x, y, rate, epochs):
    weights, squares = np.zeros((2, x.shape[1]))
    for _ in range(epochs):
        gradient = 2 * x.T @ (x @ weights - y)
        squares += gradient**2
        weights -= rate * gradient / np.sqrt(squares + 1e-10)
    return weights


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


def test_twelve_stretches_of_480_hours_give_5652_windows_of_162_inputs(homework):
    summary = run(homework, "homework-basic", train_on_all=True, folds=None).summary
    assert (summary.windows, summary.features) == (5652, 162)


@pytest.mark.parametrize(("preset", "rate", "epochs"), [("homework-basic", 10, 10), ("homework-polynomial", 1, 200)])
def test_the_fast_adagrad_equals_the_row_by_row_formula(homework, preset, rate, epochs):
    x, y = windows_of(homework)
    standard = (x - x.mean(axis=0)) / x.std(axis=0)
    terms = with_intercept(x) if preset == "homework-basic" else with_intercept(standard, standard**2)
    expected = terms @ adagrad(terms, y, rate, epochs)

    result = run(homework, preset, train_on_all=True, folds=None, learning_rate=rate, epochs=epochs)
    windows = Windows([f"id_{n}" for n in range(len(x))], ITEMS, x.reshape(-1, 18, 9).transpose(0, 2, 1))
    np.testing.assert_allclose(predict_windows(result, windows), expected, rtol=1e-5)
    assert result.summary.training_rmse == pytest.approx(rmse(expected - y), rel=1e-5)


def test_each_fold_is_scored_by_a_model_trained_on_the_others(homework):
    x, y = windows_of(homework)
    x, expected = with_intercept(x), []
    for fold in np.array_split(np.arange(len(y)), 4):
        weights = adagrad(np.delete(x, fold, axis=0), np.delete(y, fold), 10, 10)
        expected.append(rmse(x[fold] @ weights - y[fold]))
    assert run(homework, "homework-basic", folds=4).summary.cross_validation == pytest.approx(expected, rel=1e-4)


def test_cross_validation_is_labelled_and_changes_no_other_score():
    plain, folded = (run(weather(), folds=folds).summary for folds in (None, 5))
    assert (plain.cross_validation, plain.test) == (None, folded.test)
    assert folded.cross_validation == pytest.approx([plain.test.rmse] * 5, rel=0.3)
    assert any("an extra score" in line for line in findings(folded))


def test_the_lstm_says_that_it_has_no_cross_validation():
    summary = run(weather(300), model="lstm", folds=5, epochs=1).summary
    assert summary.cross_validation is None and "needs the regressor" in summary.notes[-1]


def test_more_folds_than_windows_are_refused():
    with pytest.raises(Refusal, match="cannot make 20 folds"):
        run(weather(20), folds=20)


def test_the_default_settings_converge():
    usual, long = (
        run(weather(), early_stopping=False, keep_best=False, **choices).summary for choices in ({}, {"epochs": 3000})
    )
    assert usual.training_rmse == pytest.approx(long.training_rmse, rel=1e-3)


def test_an_undated_window_is_forecast_like_the_same_hours_with_dates(homework):
    result, hours = run(homework, "homework-best", folds=None), part(homework, slice(MONTH, MONTH + 9))
    window = Windows(["id_0"], ITEMS[::-1], hours.table.to_numpy()[None, :, ::-1])
    assert predict_windows(result, window)["id_0"] == pytest.approx(forecast(result, hours).table["predicted"][0])


def test_a_run_that_needs_dates_refuses_undated_windows(homework):
    window = Windows(["id_0"], ITEMS, np.ones((1, 9, 18)))
    with pytest.raises(Refusal, match=r"look-back of \d+; the date or the time of day"):
        predict_windows(run(homework, inputs=(), horizon=1), window)
