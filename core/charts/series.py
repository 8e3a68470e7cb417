"""Readings and forecasts along time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.style import (
    ACTUAL,
    RULE,
    Trace,
    axis,
    band,
    clock,
    dots,
    faint,
    figure,
    level,
    line,
    padded,
    run_colour,
    time_axis,
    titled,
)
from core.charts.thin import Window, lonely, thin
from core.evaluation.backtest import Backtest, Period
from core.evaluation.result import Result, Summary

BAND = "80% band"
PERIODS: tuple[Period, ...] = ("train", "validation", "test")


def target_axis(summary: Summary) -> dict[str, Any]:
    return axis(titled(summary.plan.task.target, summary.unit))


def readings(series: pd.Series, name: str = "Actual", window: Window | None = None) -> list[Trace]:
    return line_and_dots(thin(series, window), name, ACTUAL)


def line_and_dots(drawn: pd.Series, name: str, colour: str) -> list[Trace]:
    """The dots are for values that have no neighbour to join."""
    trace = line(drawn, name, colour, 1.3, legendgroup=name)
    if (alone := lonely(drawn)).empty:
        return [trace]
    return [trace, dots(clock(alone.index), alone.to_numpy(), name, colour, 4, legendgroup=name, showlegend=False)]


def series_chart(series: pd.Series, unit: str, window: Window | None = None) -> go.Figure:
    name = str(series.name)
    traces = readings(series, name, window)
    return figure(traces, f"Readings of {name}", time_axis(), axis(titled(name, unit)), 340, showlegend=False)


def at_lead(backtest: Backtest, values: np.ndarray, lead: int) -> pd.Series:
    """One lead's forecasts, dated by the time that they are for."""
    return pd.Series(values[:, lead - 1], backtest.actual.index).shift(lead)


def predicted_chart(
    results: Mapping[str, Result], lead: int, period: Period = "test", window: Window | None = None
) -> go.Figure:
    """Runs over the first one's readings. The band is drawn for a run alone, where it is not lost in the crowd."""
    first = next(iter(results.values()))
    actual, (start, end) = first.backtest.actual, first.backtest.span(period)
    opening = actual.index[[start, end - 1]].tz_localize(None)  # type: ignore[attr-defined]
    window = window or (opening[0], opening[1])
    traces = readings(actual, window=window)
    for number, (name, result) in enumerate(results.items()):
        backtest = result.backtest
        predicted = thin(at_lead(backtest, backtest.predicted, lead), window)
        traces += line_and_dots(predicted, name, run_colour(number))
        if len(results) == 1:
            edges = [at_lead(backtest, edge, lead).loc[predicted.index] for edge in (backtest.lower, backtest.upper)]
            traces.insert(0, band(pd.concat(edges, axis=1), BAND, run_colour(0)) | {"legendrank": 2000})
    title = f"Predicted against actual, {first.summary.step.words(lead)} ahead"
    x = time_axis(range=[str(time) for time in opening])
    return figure(
        traces, title, x, target_axis(first.summary) | _fitted(traces, window), 380, shapes=_periods(first.backtest)
    )


def _fitted(traces: list[Trace], window: Window) -> dict[str, Any]:
    """A range for the values in view. Plotly's own would also fit the spikes of other years."""
    start, end = clock(window)
    values = np.concatenate([trace["y"][(start <= trace["x"]) & (trace["x"] <= end)] for trace in traces])
    return {"range": padded(values)}


def _periods(backtest: Backtest) -> list[dict[str, Any]]:
    shapes = []
    for period in PERIODS:
        start, end = backtest.span(period)
        x0, x1 = clock(backtest.actual.index[[start, min(end, len(backtest.actual) - 1)]])
        label = {"text": period.capitalize(), "textposition": "top center", "font": {"color": RULE, "size": 12}}
        shade = faint(RULE, 0.13 if period == "validation" else 0)
        box = {"type": "rect", "x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
        shapes.append(box | {"fillcolor": shade, "line": {"width": 0}, "label": label})
    return shapes


def forecast_chart(
    forecasts: Sequence[tuple[Summary, pd.Series, pd.DataFrame]], limit: float | None = None
) -> go.Figure:
    """Each run's last readings and the steps after them. Two runs, such as min and max, draw as a range."""
    traces, summary = [], forecasts[0][0]
    for number, (each, actual, table) in enumerate(forecasts):
        ahead, colour = table.set_index("time").iloc[np.array(each.leads) - 1], run_colour(number)
        past = actual.loc[: actual.last_valid_index()].iloc[-max(4 * len(table), 28) :]
        name = f"Forecast of {each.plan.task.target}" if len(forecasts) > 1 else "Forecast"
        now = past.iloc[-1:]
        edges = pd.concat([pd.DataFrame({"lower": now, "upper": now}), ahead[["lower", "upper"]].dropna()])
        traces += [
            *(trace | ({"showlegend": False} if number else {}) for trace in readings(past)),
            line(pd.concat([now, ahead["predicted"].iloc[:1]]), name, colour, dash="dot", hoverinfo="skip")
            | {"showlegend": False},
            line(ahead["predicted"], name, colour, 2.4, mode="lines+markers" if len(table) <= 48 else "lines"),
            band(edges, BAND, colour) | {"showlegend": not number, "legendrank": 2000},
        ]
    y = target_axis(summary)
    if len(forecasts) == 2:
        both = [table.set_index("time")["predicted"] for _, _, table in forecasts]
        traces.insert(0, band(pd.concat(both, axis=1), "Range", RULE) | {"legendrank": 3000})
        y = axis(titled(" and ".join(each.plan.task.target for each, _, _ in forecasts), summary.unit))
    title = f"The next {summary.step.words(summary.plan.task.horizon)}"
    shapes = [] if limit is None else [level(limit, f"Limit of {limit:g}")]
    return figure(traces, title, time_axis(), y, 400, shapes=shapes)


def unseen_chart(table: pd.DataFrame, summary: Summary, lead: int) -> go.Figure:
    rows = table[table["lead"] == lead].set_index("time").asfreq(summary.step.freq)
    traces = [*readings(rows["actual"]), *line_and_dots(thin(rows["predicted"]), "Predicted", run_colour(0))]
    title = f"On readings it had never seen, {summary.step.words(lead)} ahead"
    return figure(traces, title, time_axis(), target_axis(summary))
