"""The forecast made at a past origin beside what happened, with a button that plays on from there."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.series import BAND, target_axis
from core.charts.style import ACTUAL, Trace, band, clock, dots, faint, figure, line, padded, run_colour, time_axis
from core.evaluation.result import Result

FRAMES = 40


def origins(result: Result) -> np.ndarray:
    """The rows from which a forecast was made."""
    return np.flatnonzero(~np.isnan(result.backtest.predicted[:-1, 0]))


def nearest_origin(result: Result, time: pd.Timestamp) -> int:
    """The last origin at or before a time on the data's own clock, or else the first."""
    rows = origins(result)
    times = pd.DatetimeIndex(result.backtest.actual.index).tz_localize(None)[rows]
    return int(rows[max(int((times <= time).sum()) - 1, 0)])


def replay_chart(result: Result, origin: int, colour: str = run_colour(0)) -> go.Figure:
    backtest, step = result.backtest, result.summary.step
    actual, horizon, stride = backtest.actual, backtest.horizon, max(1, backtest.horizon // 12)
    rows = np.intersect1d(origin + stride * np.arange(FRAMES), origins(result))
    start, end = max(origin - max(2 * horizon, 14), 0), rows[-1] + horizon + 1

    def moment(row: int) -> list[Trace]:
        now = actual.iloc[row : row + 1]
        times = now.index.append(step.after(now.index[0], horizon))
        ahead = pd.DataFrame(
            {name: np.r_[now.iloc[0], getattr(backtest, name)[row]] for name in ("predicted", "lower", "upper")}, times
        )
        return [
            line(actual.iloc[start : row + 1], "Actual", ACTUAL, 2.2),
            line(ahead["predicted"], "Forecast", colour, 2.6),
            band(ahead[["lower", "upper"]], BAND, colour),
            dots(clock(now.index), now.to_numpy(), "Origin", ACTUAL, 11, showlegend=False, hoverinfo="skip"),
        ]

    def title(row: int) -> str:
        return f"The forecast made at {step.stamp(actual.index[row])}, up to {step.words(horizon)} ahead"

    later = line(actual.iloc[start:end], "What happened", faint(ACTUAL, 0.6), dash="dot")
    seen = [actual.iloc[start:end], *(getattr(backtest, name)[rows] for name in ("predicted", "lower", "upper"))]
    y = target_axis(result.summary) | {"range": padded(np.concatenate([np.ravel(each) for each in seen]))}
    last = step.after(actual.index[rows[-1]], horizon)[-1]
    x = time_axis(range=list(clock([actual.index[start], last])))
    chart = figure([*moment(origin), later], title(origin), x, y, 440, **_controls([str(row) for row in rows]))
    chart.frames = [
        {"name": str(row), "data": moment(row), "traces": [0, 1, 2, 3], "layout": {"title": {"text": title(row)}}}
        for row in rows
    ]
    return chart


def _controls(frames: list[str]) -> dict[str, Any]:
    def show(which: Any, milliseconds: int) -> dict[str, Any]:
        pace = {"frame": {"duration": milliseconds, "redraw": True}, "transition": {"duration": 0}}
        return {"method": "animate", "args": [which, pace | {"mode": "immediate", "fromcurrent": True}]}

    buttons = [{"label": "▶ Play"} | show(None, 280), {"label": "Pause"} | show([None], 0)]
    below = {"y": 0, "yanchor": "top", "xanchor": "left"}
    # Plotly lightens a button under the pointer, so its text stays dark in both themes.
    look = {"bgcolor": "#f1f3f6", "font": {"color": "#1c2230"}, "showactive": False, "pad": {"t": 48}}
    slider = {"currentvalue": {"visible": False}, "ticklen": 0, "minorticklen": 0, "pad": {"t": 52, "l": 160}}
    return {
        "updatemenus": [{"type": "buttons", "direction": "left", "x": 0, "buttons": buttons} | below | look],
        "sliders": [slider | below | {"steps": [{"label": ""} | show([frame], 0) for frame in frames]}],
    }
