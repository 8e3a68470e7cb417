"""Plotly figures that change in place."""

import html
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.charts.style import CONFIG
from core.charts.thin import Window

SCRIPT = (Path(__file__).resolve().parents[2] / "assets/chart.js").read_text(encoding="utf-8")


def chart(figure: go.Figure, key: str, view: object = "", zooms: bool = False) -> None:
    """The zoom, and how far the curves have eased in, last for as long as `view` stays the same."""
    data = {
        "figure": figure.to_json(),
        "config": CONFIG,
        "height": figure.layout.height,
        "label": html.unescape(figure.layout.title.text),
        "view": str(view),
        "zooms": zooms,
        "plays": bool(figure.frames),
    }
    component = st.components.v2.component("morrow_chart", js=SCRIPT, isolate_styles=False)
    component(key=f"chart-{key}", data=data, height=figure.layout.height, on_zoom_change=lambda: None)


def long_chart(make: Callable[[Window | None], go.Figure], key: str, view: object) -> None:
    """A chart of a long series, made again with full detail for the range that the user zooms to."""
    zoom = st.session_state.get(f"chart-{key}", {}).get("zoom")
    window = None
    if zoom and zoom["view"] == str(view):
        ends = pd.to_datetime(zoom["range"], format="ISO8601", errors="coerce")
        window = None if ends.hasnans else (ends.min(), ends.max())
    chart(make(window), key, view, zooms=True)
