"""A search's trials. Every error here is on validation."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from core.charts.style import axis, band, dots, faint, figure, growing_end, level, line, padded, run_colour, titled
from core.settings import Settings


def _error_axis(errors: pd.Series, unit: str, *marks: float) -> dict[str, Any]:
    """A wild trial or two must not flatten the rest."""
    shown = [errors.min(), min(errors.max(), 1.5 * errors.median()), *marks]
    return axis(titled("Validation RMSE", unit), range=padded(shown))


def progress_chart(trials: pd.DataFrame, unit: str, rule: tuple[str, float] | None, wanted: int) -> go.Figure:
    errors, colour = trials["error"], run_colour(0)
    best = line(errors.cummin().ffill(), "Best so far", colour, 2.4)
    best["line"]["shape"] = "hv"
    traces = [dots(errors.index.to_numpy(), errors.to_numpy(), "Trial", faint(colour, 0.5)), best]
    marks = [("Defaults", value, "dot") for value in errors.iloc[:1].dropna()]
    marks += [(rule[0].capitalize(), rule[1], "dash")] if rule else []
    shapes = [level(value, name, dash) for name, value, dash in marks]
    x = axis("Trial", range=[0, growing_end(len(trials), wanted) + 1])
    y = _error_axis(errors, unit, *(mark[1] for mark in marks))
    return figure(traces, "The search", x, y, 300, shapes=shapes)


def knob_chart(trials: pd.DataFrame, knob: str, unit: str, spread: bool = False) -> go.Figure:
    """With `spread`, the mean and the range of each value's seeds."""
    trials, colour = trials.dropna(subset=[knob, "error"]), run_colour(0)
    values, title = trials[knob], str(Settings.model_fields[knob].title)
    traces = [dots(values.to_numpy(), trials["error"].to_numpy(), "Trial", faint(colour, 0.6))]
    x = axis(title, type="log" if 0 < 8 * values.min() <= values.max() else "linear")
    if spread:
        seeds = trials.groupby(knob)["error"].agg(["mean", "min", "max"])
        traces += [line(seeds["mean"], "Mean", colour, 2.4), band(seeds[["min", "max"]], "Range of seeds", colour)]
        x["tickvals"] = seeds.index.to_numpy()
    elif x["type"] == "log":
        x |= {"dtick": "D2" if values.max() < 200 * values.min() else 1, "minorloglabels": "complete"}
    y = axis(titled("Validation RMSE", unit)) if spread else _error_axis(trials["error"], unit)
    layout: dict[str, Any] = {"height": 340} if spread else {"height": 240, "showlegend": False}
    return figure(traces, f"Error against {title.lower()}", x, y, hovermode="closest", **layout)
