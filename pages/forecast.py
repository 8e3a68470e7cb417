"""The steps after the end of the data, from a saved run."""

from operator import attrgetter

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts.series import forecast_chart, unseen_chart
from core.data.dataset import Dataset
from core.data.tidy import to_csv
from core.data.update import carried_on
from core.data.windows import read_windows
from core.evaluation.apply import Outlook, chance
from core.findings import forecast_sentence, unseen_sentence
from core.report import report_html
from core.runs import archive
from core.runs.importing import station_like
from core.runs.ranking import partner
from core.runs.records import Data, Run, labels
from core.runs.store import describe
from core.runs.training import outlook, retrain_on_all
from pages.widgets import desk
from pages.widgets.actions import download, link
from pages.widgets.chart import chart
from pages.widgets.controls import select
from pages.widgets.homework import homework
from pages.widgets.jobs import progress, remembered, stop_button, watch
from pages.widgets.layout import controls_and_results
from pages.widgets.limits import event, limits, pick_limit
from pages.widgets.results import pick_lead
from pages.widgets.server import bench, store
from pages.widgets.text import error, figures, note, plain, refusals, verdict, warn
from pages.widgets.upload import Upload, overrides, receipt_lines, show_trouble, upload_box


def page() -> None:
    left, right = controls_and_results()
    picker, options = left.container(), left.container()
    with left.expander("Load an exported run", icon=":material/upload:"), refusals():
        load_exported()
    with right.container():
        asked = remembered(Run, "run")
    finished = [run for run in store().all(Run) if run.state == "done"]
    if not (run := next(iter(asked or finished), None)):
        with right:
            st.info("Train a model first, and its forecast appears here.", icon=":material/lightbulb:")
            link("Train a model", "train", "arrow_forward", primary=True)
        return
    with picker:
        pick_run(run, finished)
    with right, refusals():
        if running := [each for each in asked if each.running]:
            watch(running, lambda now: progress(now[0], "epochs"), every=0.2)
            stop_button(running)
        elif run.state != "done":
            error(f"{run.name} has no forecast. {run.trouble}")
        else:
            use(run, finished, options)


def load_exported() -> None:
    file = st.file_uploader("A .morrow file", key="exported", on_change=lambda: st.session_state.update(load=True))
    if file and st.session_state.pop("load", False):
        desk.put(run=archive.load_run(store(), file.getvalue()).id)


def pick_run(run: Run, finished: list[Run]) -> None:
    runs = finished if run.state == "done" else [run, *finished]
    names = labels(runs)
    names = {each.id: f"{names[each.id]} · {each.data.name}" for each in runs}
    select("forecast-run", "Run", names, run.id, lambda id: desk.put(run=id))


def use(run: Run, finished: list[Run], options: DeltaGenerator) -> None:
    with options:
        picker = st.container()
        upload = upload_box("Or forecast from a file", "ahead", "Newer data, or the PM2.5 homework's test file.")
        with picker:
            saved = pick_data(run, upload)
    if len(upload.files) == 1 and (windows := read_windows(upload.files[0])):
        verdict(store().result(run).summary)
        homework(run, windows, options)
        return
    upload.read(run.data)
    show_trouble(upload)
    if upload.reading:
        if run.data.table not in upload.joined:
            dataset = carried_on(store().load(run.data), station_like(upload.reading, run.data))
            upload.joined = {run.data.table: (describe(dataset), dataset)}
        data, dataset = upload.joined[run.data.table]
        title = f"Forecast from {dataset.about.source.label}: import receipt"
        with st.expander(plain(title), icon=":material/receipt_long:"):
            receipt_lines(dataset.about.receipt)
            overrides(upload)
        ahead(run, finished, data, dataset, options)
    elif not upload.files:
        ahead(run, finished, saved, store().load(saved), options)


def pick_data(run: Run, upload: Upload) -> Data:
    """The run's dataset as it stands today, or another with the same step."""
    alike = {data.id: data for data in store().datasets() if data.about.step == run.data.about.step}
    datasets = {run.data.id: run.data} | alike
    key = f"from-{run.id}"
    data = datasets.get(desk.one(key), datasets[run.data.id])
    names = {data.id: "The file below"} if upload.files else labels(datasets.values())
    select("from", "Forecast from", names, data.id, lambda id: desk.put(**{key: id}), disabled=bool(upload.files))
    return data


@st.cache_resource(
    max_entries=16, show_spinner="Forecasting", hash_funcs={Run: attrgetter("id"), Data: attrgetter("table")}
)
def outlook_of(run: Run, data: Data, _dataset: Dataset) -> Outlook:
    return outlook(bench(), run, _dataset)


def ahead(run: Run, finished: list[Run], data: Data, dataset: Dataset, options: DeltaGenerator) -> None:
    result, seen = store().result(run), outlook_of(run, data, dataset)
    summary, other = result.summary, partner(run, finished)
    with options:
        fits = other and set(other.plan.task.columns) <= set(dataset.table)
        runs = [run, other] if other and fits and st.toggle(plain(f"Draw with {other.name}"), value=True) else [run]
        limit = pick_limit(summary)
    tables = [outlook_of(each, data, dataset).table for each in runs]
    drawn = [
        (store().result(each).summary, dataset.table[each.plan.task.target], table)
        for each, table in zip(runs, tables, strict=True)
    ]
    if seen.elsewhere:
        warn(unseen_sentence(seen, summary))
    else:
        verdict(summary)
    st.markdown(f"#### {plain(forecast_sentence(seen, summary))}")
    chart(forecast_chart(drawn, limit[0] if limit else None), "forecast", (run.id, data.table, len(runs)))
    for line in seen.notes:
        note(line)
    table = pd.concat([each.set_index("time") for each in tables], axis=1)
    if len(runs) > 1:
        table.columns = pd.Index([f"{each.plan.task.target} {part}" for each in runs for part in table.columns[:3]])
    columns = dict.fromkeys(table.columns, figures(seen.table["upper"]))
    if limit:
        name = f"chance of {event(summary, *limit)}"
        table[name] = chance(seen, *limit).set_axis(seen.table["time"])
        columns[name] = st.column_config.NumberColumn(format="percent", step=0.01)
    actions(runs, data, dataset, table.reset_index(), bool(seen.unseen))
    if limit:
        limits(result, seen, *limit)
    if seen.unseen:
        if not seen.elsewhere:
            st.info(plain(unseen_sentence(seen, summary)), icon=":material/fact_check:")
        chart(unseen_chart(seen.unseen.table, summary, pick_lead([summary])), "unseen", (run.id, data.table))
    if limit:  # The column's format would cut off the digits that the chart rounds.
        table = table.round({name: 2})
    st.dataframe(table.rename(index=summary.step.stamp), column_config=columns, placeholder="", alt="The forecast")


def actions(runs: list[Run], data: Data, dataset: Dataset, table: pd.DataFrame, newer: bool) -> None:
    run = runs[0]
    name = f"morrow-{run.id}"
    with st.container(horizontal=True):
        download("Download forecast", lambda: to_csv(table), f"{name}-forecast.csv")
        download(
            "Download report",
            lambda: report_html(bench(), run, dataset),
            f"{name}.html",
            "One file that opens offline.",
        )
        help = "One file for another machine. It holds the readings that the run uses."
        download("Export run", lambda: archive.export_run(store(), run), name + archive.SUFFIX, help)
        spent = run.plan.settings.train_on_all and not newer
        if not spent and st.button("Retrain on all data", icon=":material/refresh:"):
            if data.id not in {run.data.id, *(saved.id for saved in store().datasets())}:
                (data,) = store().save([dataset])
            desk.put(run=[retrain_on_all(bench(), each, data).id for each in runs])
            st.rerun()


page()
