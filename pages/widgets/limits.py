"""The chance of crossing a level, and how such calls fared in the test period."""

import streamlit as st

from core.charts.evidence import chance_chart
from core.evaluation.apply import Outlook, chance
from core.evaluation.evidence import crossings
from core.evaluation.result import Result, Summary
from pages.widgets.chart import chart
from pages.widgets.layout import table_height
from pages.widgets.text import note, plain


def pick_limit(summary: Summary) -> tuple[float, bool] | None:
    """The level, and whether it is crossed upward."""
    key = f"limit-{summary.plan.task.target}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "Such as PM2.5 above 75, or frost below 0."
        side = st.selectbox("Limit", ("Above", "Below"), key=f"{key}-side", help=help, persist_state="session")
        level = st.number_input("Level", value=None, step=1.0, format="%g", key=key, persist_state="session")
    return None if level is None else (level, side == "Above")


def event(summary: Summary, level: float, above: bool) -> str:
    return f"{summary.plan.task.target} {'above' if above else 'below'} {level:g} {summary.unit}".strip()


def limits(result: Result, outlook: Outlook, level: float, above: bool) -> None:
    summary = result.summary
    chances = chance(outlook, level, above).set_axis(outlook.table["time"]).dropna()
    if chances.empty:
        return
    title = f"chance of {event(summary, level, above)}"
    peak = f"highest for {summary.step.stamp(chances.idxmax())}: {chances.max():.0%}"  # type: ignore[arg-type]
    st.markdown(f"#### {plain(f'The {title} is ' + (peak if chances.max() else 'near zero at every lead'))}")
    grid = st.grid(2, min_column_width=360)
    picture, record = grid.cell(), grid.cell()
    with picture:
        chart(chance_chart(chances, summary.step, f"The {title}"), "chance")
    with record:
        if outlook.elsewhere:
            return
        table = crossings(result.backtest, level, above).loc[summary.leads]
        note("How often the forecast called it in the test period, with persistence in brackets.")
        both = {
            name.capitalize().replace("_", " "): table[name].astype(str)
            + table[f"persistence_{name}"].map(" ({})".format)
            for name in ("hits", "misses", "false_alarms")
        }
        st.dataframe(
            {"Lead": table.index.map(summary.step.words), **both}, hide_index=True, height=table_height(len(table), 7)
        )
