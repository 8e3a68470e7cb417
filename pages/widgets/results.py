"""Parts of a finished run that several pages show."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from core.charts.series import predicted_chart
from core.evaluation.result import Result, Summary
from core.findings import findings, score_table, steps_of
from pages.widgets.chart import long_chart
from pages.widgets.controls import showing
from pages.widgets.text import figures, plain, refusals


def pick_lead(summaries: list[Summary], key: str = "lead") -> int:
    horizon = min(summary.plan.task.horizon for summary in summaries)
    leads = [lead for lead in summaries[0].leads if lead <= horizon] or [1]
    lead = min(leads, key=lambda lead: abs(lead - st.session_state.get("chosen-lead", 1)))
    if len(leads) > 1:
        state = showing(f"{key}-{leads[0]}-{len(leads)}", lead, partial(st.session_state.__setitem__, "chosen-lead"))
        st.select_slider(f"Lead ({steps_of(summaries[0].step)} ahead)", leads, lead, width=320, **state)
    return lead


@st.fragment
@refusals()
def predicted_against_actual(results: Mapping[str, Result], view: object) -> None:
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        lead = pick_lead([result.summary for result in results.values()])
        spans = {"test": "Test period", "all": "Whole series"}
        span = st.segmented_control(
            "Span",
            spans,
            default="test",
            required=True,
            format_func=spans.__getitem__,
            label_visibility="collapsed",
            key="span",
        )
    with picture:
        make = partial(predicted_chart, results, lead, "all" if span == "all" else "test")
        long_chart(make, "predicted", (view, span))


def details(summary: Summary) -> None:
    st.markdown("\n".join(f"- {plain(line)}" for line in findings(summary)))
    table = score_table(summary)
    columns = {name: figures(table["Test RMSE"]) for name in table.columns[1:]}
    st.dataframe(table, hide_index=True, column_config=columns)
