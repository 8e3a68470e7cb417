from dataclasses import replace

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.charts.loss import loss_chart
from core.charts.replay import nearest_origin, replay_chart
from core.charts.series import forecast_chart, predicted_chart, series_chart
from core.charts.style import band, clock
from core.charts.thin import BUCKETS, thin
from core.report import report_html
from core.runs.training import outlook
from tests.made import train, weather

NASTY = '<img src=x onerror=alert(1)> <a href="//a.test">%{x} $a$ </script>'


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def noise(rows, seed=0):
    times = pd.date_range("2020-01-01", periods=rows, freq="min")
    return pd.Series(np.random.default_rng(seed).normal(size=rows), times, name="PM2.5")


def test_half_a_million_rows_draw_few_points_with_their_spikes_and_gaps():
    series = noise(500_000)
    series.iloc[[123_456, 345_678]] = 99, -99
    series.iloc[200_000:201_000] = np.nan
    drawn = series_chart(series, "µg/m³").data[0]
    assert len(drawn.y) <= 3 * BUCKETS + 2
    assert (np.nanmax(drawn.y), np.nanmin(drawn.y)) == (99, -99)
    assert set(drawn.x[np.isnan(drawn.y)]) <= set(clock(series.index[200_000:201_000]))
    assert np.isnan(drawn.y).any()


@given(st.integers(1, 30_000), st.integers(0, 30_000), st.integers(0, 3000))
def test_thinning_keeps_the_extremes_and_all_of_a_narrow_window(rows, start, length):
    series = noise(rows, rows)
    inside = series.iloc[min(start, rows - 1) :].iloc[: length + 1]
    drawn = thin(series, (inside.index[0], inside.index[-1]))
    assert drawn.index.is_monotonic_increasing and len(drawn) < 4 * BUCKETS
    assert (drawn.min(), drawn.max()) == (series.min(), series.max())
    assert inside.index.isin(drawn.index).all()


def test_a_reading_between_two_gaps_is_still_seen():
    series = noise(5)
    series.iloc[[1, 3]] = np.nan
    assert list(series_chart(series, "").data[1].y) == list(series.dropna())


def test_a_band_does_not_bridge_a_gap():
    edges = pd.DataFrame({"lower": [1, 2, np.nan, 4], "upper": [5, 6, np.nan, 8]})
    np.testing.assert_array_equal(band(edges, "", "#000000")["y"], [1, 2, 6, 5, np.nan, 4, 8, np.nan])


def test_predictions_are_drawn_at_the_time_that_they_are_for(bench):
    result = bench.store.result(train(bench, weather()))
    figure, table = predicted_chart({"Predicted": result}, 3), result.backtest.table("test", 3)
    for name in ("Actual", "Predicted"):
        drawn = pd.Series(traces(figure)[name].y, traces(figure)[name].x)
        np.testing.assert_allclose(drawn[clock(table["time"])], table[name.lower()])
    assert "3 days ahead" in figure.layout.title.text
    assert pd.Timestamp(figure.layout.xaxis.range[0]) == table["time"].min()
    assert [shape.label.text for shape in figure.layout.shapes] == ["Train", "Validation", "Test"]


def test_a_replay_shows_only_what_was_known_at_each_origin(bench):
    result = bench.store.result(train(bench, weather()))
    origin = nearest_origin(result, pd.Timestamp("2017-12-28"))
    frames = replay_chart(result, origin).frames
    assert len(frames) == 7
    for row, frame in enumerate(frames, origin):
        assert traces(frame)["Actual"].x[-1] == clock(result.backtest.actual.index)[row]
        np.testing.assert_allclose(traces(frame)["Forecast"].y[1:], result.backtest.predicted[row])


def test_the_loss_chart_marks_the_best_epoch_persistence_and_the_run_before(bench):
    losses = bench.store.result(train(bench, weather(), model="lstm")).summary.losses
    figure = loss_chart(losses, "°C", 40, before=losses)
    assert list(traces(figure)) == ["Run before", "Training", "Validation", "Best epoch"]
    assert traces(figure)["Best epoch"].y == (min(losses.validation),)
    assert (figure.layout.shapes[0].y0, figure.layout.yaxis.title.text) == (losses.persistence, "RMSE (°C)")


def test_min_and_max_draw_as_a_range(bench):
    runs = [train(bench, weather(), target=target) for target in ("min", "max")]
    results = [bench.store.result(run) for run in runs]
    tables = [outlook(bench, run).table for run in runs]
    figure = forecast_chart(
        [(one.summary, one.backtest.actual, table) for one, table in zip(results, tables, strict=True)]
    )
    np.testing.assert_allclose(traces(figure)["Range"].y[:-1], [*tables[0]["predicted"], *tables[1]["predicted"][::-1]])


def test_names_stay_text_in_charts_and_reports(bench):
    dataset = weather(name=NASTY)
    run = train(bench, replace(dataset, table=dataset.table.rename(columns={"min": NASTY})), target=NASTY)
    figure = predicted_chart({NASTY: bench.store.result(run)}, 1)
    for text in (figure.data[-1].name, figure.layout.yaxis.title.text):
        assert "img src" in text and not set(text) & set("<>%$")
    report = report_html(bench, run)
    assert "&lt;img src=x" in report and "<img src=x" not in report and '<a href="//a.test' not in report


def test_a_report_forecasts_from_the_newer_data_that_it_is_given(bench):
    run = train(bench, weather(1100))
    assert "<td>2018-01-05</td>" in report_html(bench, run)
    assert "<td>2018-04-15</td>" in report_html(bench, run, weather(1200))
