"""The evidence for one run."""

from datetime import timedelta
from typing import Any

import pandas as pd
import streamlit as st

from core.charts import evidence
from core.charts.replay import nearest_origin, origins, replay_chart
from core.charts.style import titled
from core.data.step import DAY, YEAR
from core.evaluation.apply import weight_map
from core.evaluation.evidence import worst_misses
from core.evaluation.result import Result
from core.findings import amount
from core.runs.records import Run
from core.runs.training import importance
from pages.widgets.chart import chart
from pages.widgets.results import pick_lead
from pages.widgets.server import bench
from pages.widgets.text import note, refusals


def errors(run: Run, result: Result, colour: str) -> None:
    summary = result.summary
    lead = pick_lead([summary])
    pairs = result.backtest.table("test", lead)
    title = f"Predicted against actual, {summary.step.words(lead)} ahead"
    figures = [
        evidence.scatter_chart(pairs, title, summary.unit, colour),
        evidence.residual_chart(pairs, summary, lead, colour),
        evidence.coverage_chart(summary, colour),
    ]
    if summary.step.seconds < YEAR:
        figures.append(evidence.cycle_chart(result, "month", lead, colour))
    if summary.step.seconds < DAY:
        figures.append(evidence.cycle_chart(result, "hour", lead, colour))
    grid = st.grid(3 if len(figures) != 4 else 2, min_column_width=320)
    for number, figure in enumerate(figures):
        with grid.cell():
            chart(figure, f"errors-{number}", (run.id, lead))


def replay(run: Run, result: Result, colour: str) -> None:
    backtest, step, unit = result.backtest, result.summary.step, result.summary.unit
    times = pd.DatetimeIndex(backtest.actual.index).tz_localize(None)
    first, last = (times[row].to_pydatetime() for row in origins(result)[[0, -1]])
    key = f"origin-{run.id}"
    st.session_state.setdefault(key, times[nearest_origin(result, times[backtest.test_start - 1])].to_pydatetime())
    misses = {
        f"{step.stamp(time)}: said {amount(said)}, was {amount(was, unit)}": origin
        for origin, time, said, was in worst_misses(backtest)[["origin", "time", "predicted", "actual"]].to_numpy()
    }

    def go_to_miss() -> None:
        if origin := misses.get(st.session_state[f"miss-{run.id}"]):
            st.session_state[key] = origin.tz_localize(None).to_pydatetime()

    with st.container(horizontal=True):
        # The value comes from the state. Left at its default of now, it would be refused as out of range.
        within: dict[str, Any] = {"value": None, "min_value": first, "max_value": last, "format": "YYYY-MM-DD"}
        if step.seconds < DAY:
            time = st.datetime_input(
                "Origin", step=timedelta(seconds=max(step.seconds, 60)), key=key, width=240, **within
            )
        else:
            time = st.date_input("Origin", key=key, width=240, **within)
        label = "Or one of the worst misses"
        st.selectbox(label, misses, None, key=f"miss-{run.id}", on_change=go_to_miss, placeholder="Choose", width=380)
    origin = nearest_origin(result, pd.Timestamp(str(time or first)))
    chart(replay_chart(result, origin, colour), "replay", (run.id, origin))
    if origin < backtest.validation_start:
        note("The model learned from this period, so these forecasts flatter it and have no band.")


def reliance(run: Run, result: Result, colour: str) -> None:
    summary = result.summary
    with refusals(), st.spinner("Scrambling each input in turn"):
        added = importance(bench(), run.id)
        title, label = "Error added when an input is scrambled", titled("Added RMSE", summary.unit)
        chart(evidence.ranking_chart(added, title, label, colour), "importance", run.id)
    lead = 1 if summary.plan.settings.model == "lstm" else pick_lead([summary])
    if (weights := weight_map(result, lead)) is not None:
        chart(evidence.weights_chart(weights, summary, lead), "weights", run.id)
        note("The change in the forecast for one standard deviation of each input at each lag.")
