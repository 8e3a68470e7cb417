"""Loss curves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.style import Trace, axis, dots, faint, figure, growing_end, level, line, padded, run_colour, titled
from core.evaluation.result import Losses

GROWS = "grows"
"""Marks the traces that the page eases in."""


def _curve(losses: Losses, values: list[float], name: str, colour: str, **style: object) -> Trace:
    trace = line(pd.Series(values, losses.epochs), name, colour, **style)  # type: ignore[arg-type]
    return trace | {"x": losses.epochs, "y": values}


def _chart(traces: list[Trace], unit: str, last: int, rule: float | None, title: str, height: int) -> go.Figure:
    """The axes are fixed here, so that they hold still while the curves ease in."""
    values = np.concatenate([[rule] if rule else [], *(trace["y"] for trace in traces)])
    values = values[values > 0] if (values > 0).any() else np.ones(1)
    wide = values.max() > 8 * values.min()
    y = axis(titled("RMSE", unit), type="log" if wide else "linear", range=padded(np.log10(values) if wide else values))
    y["minorloglabels"] = "complete"
    shapes = [level(rule, "Persistence")] if rule else []
    return figure(traces, title, axis("Epoch", range=[-last / 100, last * 1.01]), y, height, shapes=shapes)


def loss_chart(losses: Losses | None, unit: str, epochs: int, before: Losses | None = None) -> go.Figure:
    colour, traces = run_colour(0), []
    if before:
        traces.append(_curve(before, before.validation, "Run before", faint(colour, 0.3), legendrank=2000))
    if losses:
        best = losses.validation[int(np.abs(np.array(losses.epochs) - losses.best_epoch).argmin())]
        traces += [
            _curve(losses, losses.training, "Training", colour, dash="dot", meta=GROWS),
            _curve(losses, losses.validation, "Validation", colour, width=2.6, meta=GROWS),
            dots([losses.best_epoch], [best], "Best epoch", colour, 11, meta=GROWS, hoverinfo="skip"),
        ]
    last = growing_end(max((each.epochs[-1] for each in (losses, before) if each), default=0), epochs, 10)
    shown = losses or before
    return _chart(traces, unit, last, shown.persistence if shown else None, "Loss", 290)


def losses_chart(curves: Mapping[str, Losses], unit: str) -> go.Figure:
    traces = []
    for number, (name, losses) in enumerate(curves.items()):
        colour, group = run_colour(number), {"legendgroup": str(number)}
        traces += [
            _curve(losses, losses.training, f"{name}, training", colour, dash="dot", showlegend=False, **group),
            _curve(losses, losses.validation, name, colour, width=2.4, **group),
        ]
    rules = {losses.persistence for losses in curves.values()}
    last = max(losses.epochs[-1] for losses in curves.values())
    rule = rules.pop() if len(rules) == 1 else None
    return _chart(traces, unit, max(last, 1), rule, "Loss on validation, and dotted on training", 380)
