"""A dataset's coverage, cycles and memory."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.charts.explore import autocorrelation_chart, profile_chart
from core.charts.style import titled
from core.data import profile
from core.data.dataset import Dataset
from core.runs.records import Data
from pages.widgets.actions import link
from pages.widgets.chart import chart
from pages.widgets.server import store

MOST_ROWS = 1000


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs={Data: lambda data: data.table})
def fact(data: Data, name: str, *columns: str) -> Any:
    """A function of `core.data.profile`, worked out once for these readings."""
    function: Callable[..., Any] = getattr(profile, name)
    return function(store().load(data), *columns)


def explore(data: Data, dataset: Dataset, column: str) -> None:
    patterns, columns, gaps, rows = st.tabs(["Patterns", "Columns", "Gaps", "Rows"], key="explore", on_change="rerun")
    if patterns.open:
        with patterns:
            _patterns(data, dataset, column)
    if columns.open:
        share = st.column_config.ProgressColumn("coverage", format="percent", min_value=0, max_value=1)
        figures = {name: st.column_config.NumberColumn(format="localized") for name in ("min", "mean", "max")}
        columns.dataframe(fact(data, "coverage"), column_config={"share": share} | figures, placeholder="")
    if gaps.open:
        found = fact(data, "gaps", column)
        gaps.caption(f"Gaps in this column: {len(found):,}" + ", longest first." * (len(found) > 1))
        if len(found):
            gaps.dataframe(found.nlargest(MOST_ROWS, "steps"), hide_index=True)
    if rows.open:
        rows.caption(f"The last {min(MOST_ROWS, len(dataset.table)):,} rows. Download the dataset for all of them.")
        rows.dataframe(dataset.table.tail(MOST_ROWS), placeholder="")


def _patterns(data: Data, dataset: Dataset, column: str) -> None:
    label, step = titled(column, dataset.unit(column)), dataset.about.step
    profiles = (fact(data, name, column) for name in ("yearly_profile", "daily_profile"))
    figures = [profile_chart(each, label) for each in profiles if each is not None]
    if len(correlation := fact(data, "autocorrelation", column)):
        figures.append(autocorrelation_chart(correlation, step))
    grid = st.grid(max(len(figures), 1), min_column_width=260)
    for number, figure in enumerate(figures):
        with grid.cell():
            chart(figure, f"pattern-{number}", (data.table, column))
    look_back = fact(data, "suggested_look_back", column)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Its memory suggests a look-back of **{look_back}** ({step.words(look_back)}).", width="content")
        link("Use this look-back", "train", "arrow_forward", target=column, look_back=look_back)
