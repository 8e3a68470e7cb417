"""Where and how a model errs in the test period, and what it relies on."""

import calendar
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.style import (
    ACTUAL,
    RULE,
    axis,
    bars,
    clock,
    dots,
    faint,
    figure,
    level,
    line,
    plain,
    run_colour,
    time_axis,
    titled,
)
from core.data.step import DAY, Step
from core.evaluation.evidence import error_by
from core.evaluation.result import PERSISTENCE, Result, Summary
from core.findings import steps_of

MOST_DOTS = 2500
DASHES = ("dash", "dot", "dashdot", "longdash")


def lead_axis(summary: Summary) -> dict[str, Any]:
    return axis(f"Lead ({steps_of(summary.step)})", dtick=1 if summary.plan.task.horizon <= 12 else None)


def cycle_axis(part: str) -> dict[str, Any]:
    return (
        axis(tickvals=list(range(1, 13)), ticktext=calendar.month_abbr[1:])
        if part == "month"
        else axis("Hour", dtick=3)
    )


def _by_lead(values: list[float | None]) -> pd.Series:
    return pd.Series(values, range(1, len(values) + 1), dtype=float)


def lead_chart(summaries: Mapping[str, Summary]) -> go.Figure:
    first, marked = next(iter(summaries.values())), {"mode": "lines+markers"}
    traces = [
        line(_by_lead(summary.test.rmse_by_lead), name, run_colour(number), 2.4) | marked
        for number, (name, summary) in enumerate(summaries.items())
    ] + [
        line(_by_lead(rule.test.rmse_by_lead), name.capitalize(), RULE, dash=dash)
        | (marked | {"marker": {"symbol": symbol, "size": 9}} if first.plan.task.horizon == 1 else {})
        for (name, rule), dash, symbol in zip(first.rules.items(), DASHES, ("square", "diamond", "x"), strict=False)
    ]
    y = axis(titled("RMSE", first.unit), rangemode="tozero")
    return figure(traces, "Error by lead, against the simple rules", lead_axis(first), y, 380)


def scatter_chart(pairs: pd.DataFrame, title: str, unit: str, colour: str = run_colour(0)) -> go.Figure:
    """Of many pairs, an even sample and the worst misses."""
    pairs = pairs[["actual", "predicted"]].dropna()
    if len(pairs) > MOST_DOTS:
        misses = (pairs["predicted"] - pairs["actual"]).abs().to_numpy()
        pairs = pairs.iloc[np.union1d(np.linspace(0, len(pairs) - 1, MOST_DOTS, dtype=int), misses.argsort()[-50:])]
    ends = [pairs.min(axis=None), pairs.max(axis=None)]
    traces = [
        dots(pairs["actual"].to_numpy(), pairs["predicted"].to_numpy(), "Forecasts", faint(colour, 0.45), 5),
        line(pd.Series(ends, ends), "Perfect", RULE, dash="dash", hoverinfo="skip"),
    ]
    x, y = axis(titled("Actual", unit)), axis(titled("Predicted", unit))
    return figure(traces, title, x, y, hovermode="closest")


def residual_chart(pairs: pd.DataFrame, summary: Summary, lead: int, colour: str = run_colour(0)) -> go.Figure:
    counts, edges = np.histogram((pairs["predicted"] - pairs["actual"]).dropna(), bins=41)
    traces = [bars(pd.Series(counts, (edges[1:] + edges[:-1]) / 2), "Forecasts", colour)]
    x = axis(titled("Predicted minus actual", summary.unit), zeroline=True, zerolinecolor=RULE)
    return figure(
        traces, f"Residuals, {summary.step.words(lead)} ahead", x, axis("Forecasts"), bargap=0.05, showlegend=False
    )


def cycle_chart(result: Result, part: Literal["month", "hour"], lead: int, colour: str = run_colour(0)) -> go.Figure:
    table, summary = error_by(result.backtest, part, lead), result.summary
    traces = [bars(table["rmse"], "Model", colour), bars(table[PERSISTENCE], "Persistence", faint(RULE, 0.6))]
    title = f"Error by {part}, {summary.step.words(lead)} ahead"
    return figure(traces, title, cycle_axis(part), axis(titled("RMSE", summary.unit)))


def coverage_chart(summary: Summary, colour: str = run_colour(0)) -> go.Figure:
    traces = [line(100 * _by_lead(summary.coverage_by_lead), "Measured", colour, 2.4, mode="lines+markers")]
    title = "The band" if summary.coverage is None else f"The band covered {summary.coverage:.0%} of the readings"
    y = axis("Inside the band (%)", range=[0, 102])
    return figure(traces, title, lead_axis(summary), y, shapes=[level(80, "Aim")])


def chance_chart(chances: pd.Series, step: Step, title: str) -> go.Figure:
    x, trace = time_axis(), bars(100 * chances, "Chance (%)", run_colour(0))
    if len(chances) <= 7:  # Plotly would put ticks between so few bars.
        form = {"year": "%Y", "month": "%b %Y"}.get(step.unit, "%H:%M" if step.seconds < DAY else "%b %-d")
        x |= {"tickvals": clock(chances.index), "tickformat": form}
        trace |= {"texttemplate": "%{y:.0f}%", "textposition": "outside", "cliponaxis": False}
    return figure([trace], title, x, axis("Chance (%)", range=[0, 100]), 290, showlegend=False)


def ranking_chart(values: pd.Series, title: str, label: str, colour: str = run_colour(0)) -> go.Figure:
    """Bars from the largest down."""
    values = values.sort_values()
    trace = bars(values, label, colour, orientation="h", x=values.to_numpy(), y=[plain(name) for name in values.index])
    y, height = axis(type="category", showgrid=False, ticksuffix=" "), 110 + 26 * len(values)
    return figure([trace], title, axis(label), y, height, hovermode="closest", showlegend=False)


def weights_chart(weights: pd.DataFrame, summary: Summary, lead: int) -> go.Figure:
    trace = {
        "type": "heatmap",
        "z": weights.to_numpy(float),
        "x": weights.columns.to_numpy(),
        "y": [plain(name) for name in weights.index],
        "zmid": 0,
        "colorscale": [[0, ACTUAL], [0.5, "#e9ebef"], [1, run_colour(0)]],
        "colorbar": {"thickness": 12, "outlinewidth": 0},
        "hoverongaps": False,
        "hovertemplate": "%{y}, lag %{x}: %{z:.3g}<extra></extra>",
        "xgap": 1,
        "ygap": 1,
    }
    title = titled(f"The regressor's weights, {summary.step.words(lead)} ahead", summary.unit)
    x = axis("Lag (steps before the origin)", showgrid=False, autorange="reversed")
    y = axis(type="category", showgrid=False, autorange="reversed", ticksuffix=" ")
    return figure([trace], title, x, y, 150 + 26 * len(weights), hovermode="closest", showlegend=False)
