"""One look for every chart. The colours suit colour-blind eyes, on a light page and on a dark one."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

ACTUAL = "#3585cf"
RUNS = ("#e2700f", "#009e73", "#cc79a7", "#b59a00", "#8e6fe0", "#a9623c")
RULE = "#8b909a"
GRID = "rgba(139,144,154,0.18)"
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "zoomIn2d", "zoomOut2d", "autoScale2d"],
}

Trace = dict[str, Any]


def plain(text: object) -> str:
    """Plotly reads tags, entities and %{fields} in any text that it draws."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def titled(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and unit not in name else name


def run_colour(number: int) -> str:
    return RUNS[number % len(RUNS)]


def faint(colour: str, opacity: float = 0.18) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:7], 16)},{opacity})"


def clock(times: Any) -> np.ndarray:
    """Times as a date axis takes them most compactly: milliseconds on the data's own clock."""
    return pd.DatetimeIndex(times).tz_localize(None).as_unit("ms").to_numpy().astype(np.int64).astype(float)


def _x(values: pd.Series | pd.DataFrame) -> np.ndarray:
    return clock(values.index) if isinstance(values.index, pd.DatetimeIndex) else values.index.to_numpy()


def line(values: pd.Series, name: str, colour: str, width: float = 1.6, dash: str = "solid", **more: Any) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    trace = {"type": "scatter", "x": _x(values), "y": values.to_numpy(float), "name": plain(name), "line": style}
    return trace | {"mode": "lines"} | more


def dots(x: Any, y: Any, name: str, colour: str, size: float = 7, **more: Any) -> Trace:
    marker = {"color": colour, "size": size}
    return {"type": "scatter", "x": x, "y": y, "name": plain(name), "mode": "markers", "marker": marker} | more


def bars(values: pd.Series, name: str, colour: str, **more: Any) -> Trace:
    x, y = _x(values), values.to_numpy(float)
    return {"type": "bar", "x": x, "y": y, "name": plain(name), "marker": {"color": colour}} | more


def band(edges: pd.DataFrame, name: str, colour: str) -> Trace:
    """The area between two columns, as one outline for each stretch, since a fill would bridge the gaps."""
    x, (low, high) = _x(edges).astype(float), edges.to_numpy(float).T
    ends = np.flatnonzero(np.diff(~np.isnan(low + high), prepend=False, append=False)).reshape(-1, 2)

    def outline(there: np.ndarray, back: np.ndarray) -> np.ndarray:
        return np.concatenate([[], *(np.r_[there[a:b], back[a:b][::-1], np.nan] for a, b in ends)])

    shape = {"fill": "toself", "fillcolor": faint(colour), "line": {"width": 0}, "mode": "lines", "hoverinfo": "skip"}
    return {"type": "scatter", "x": outline(x, x), "y": outline(low, high), "name": plain(name)} | shape


def level(y: float, label: str, dash: str = "dash") -> dict[str, Any]:
    """A grey line across a chart."""
    ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    style = {"color": RULE, "dash": dash, "width": 1.5}
    return {"type": "line", "line": style, "name": plain(label), "showlegend": True} | ends


def padded(values: Any) -> list[float] | None:
    """An axis range with a little room around the values."""
    known = pd.Series(values, dtype=float).dropna()
    room = (known.max() - known.min()) / 14 or abs(known.max()) / 50 or 1
    return [known.min() - room, known.max() + room] if len(known) else None


def growing_end(reached: int, most: int, first: int = 30) -> int:
    """The end of an axis that doubles when its line gets there, as the work may stop long before its most."""
    return min(most, first * 2 ** int(np.ceil(np.log2(max(reached / first, 1)))))


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    style = {"gridcolor": GRID, "linecolor": GRID, "zeroline": False, "automargin": True, "hoverformat": ",.4~r"}
    return style | {"title": {"text": plain(title), "standoff": 8, "font": {"size": 13}}} | more


def time_axis(**more: Any) -> dict[str, Any]:
    return axis(type="date", showgrid=False, hoverformat="") | more


def figure(
    traces: Sequence[Trace], title: str, x: dict[str, Any], y: dict[str, Any], height: int = 320, **layout: Any
) -> go.Figure:
    base = {
        "template": {},
        "title": {"text": plain(title), "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6}, "font": {"size": 15}},
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 62 if layout.get("showlegend", True) else 36, "b": 10},
        # Hung below the title, a legend that wraps pushes the plot down and not into the title.
        "legend": {"orientation": "h", "x": 0, "traceorder": "normal"}
        | {"yref": "container", "y": 1 - 28 / height, "yanchor": "top"},
        "hovermode": "x unified",
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
    }
    return go.Figure(data=list(traces), layout=base | layout)
