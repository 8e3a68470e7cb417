"""Predictions for the PM2.5 homework's undated windows."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts.evidence import scatter_chart
from core.data.limits import MAX_WINDOWS_BYTES
from core.data.reading import File
from core.data.tidy import to_csv
from core.data.windows import Windows, read_answers
from core.data.wording import counted
from core.findings import against_answers
from core.runs.records import Run
from core.runs.training import predict_windows
from pages.widgets.actions import download
from pages.widgets.chart import chart
from pages.widgets.server import bench
from pages.widgets.text import note, plain, refusals


def homework(run: Run, windows: Windows, options: DeltaGenerator) -> None:
    predicted = predict_windows(bench(), run, windows)
    st.markdown(f"#### The next hour for {counted(len(predicted), 'window')}")
    if not run.plan.settings.train_on_all:
        note(
            "This run learned from its training period only. Under More settings on Train, it can train on everything."
        )
    download("Download submit.csv", lambda: to_csv(predicted.reset_index()), "submit.csv")
    if file := options.file_uploader(
        "Answers, to score them", help="A CSV of id,value.", max_upload_size=MAX_WINDOWS_BYTES >> 20
    ):
        with refusals():
            pairs, sentence = against_answers(predicted, read_answers(File(file.name, file.getvalue())))
            st.info(plain(sentence), icon=":material/fact_check:")
            unit = run.data.about.units.get(run.plan.task.target, "")
            chart(scatter_chart(pairs, "Predicted against actual, 1 hour ahead", unit), "answers", run.id)
    st.dataframe(predicted, width=320, alt="Predictions by id")
