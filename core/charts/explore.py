"""A dataset before any training."""

import pandas as pd
import plotly.graph_objects as go

from core.charts.evidence import cycle_axis
from core.charts.style import ACTUAL, axis, band, bars, figure, line
from core.data.step import Step
from core.findings import steps_of


def profile_chart(profile: pd.DataFrame, label: str) -> go.Figure:
    part = str(profile.index.name)
    traces = [line(profile["mean"], "Mean", ACTUAL, 2.4), band(profile[["low", "high"]], "Middle 80%", ACTUAL)]
    return figure(traces, f"Through the {'year' if part == 'month' else 'day'}", cycle_axis(part), axis(label), 280)


def autocorrelation_chart(correlation: pd.Series, step: Step) -> go.Figure:
    x, y = axis(f"Lag ({steps_of(step)})"), axis("Correlation", range=[min(correlation.min(), 0) - 0.05, 1])
    return figure(
        [bars(correlation, "Correlation", ACTUAL)], "Autocorrelation", x, y, 280, showlegend=False, bargap=0.1
    )
