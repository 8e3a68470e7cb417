"""Pick, upload or scrape a series, and get to know it."""

from functools import partial

import streamlit as st

from core.charts.series import series_chart
from core.data.dataset import Dataset
from core.data.quantities import usual_target
from core.data.tidy import tidy_csv
from core.data.update import add_newer
from core.data.wording import counted
from core.runs.importing import extend, importing, replace_datasets, start_refresh, station_like
from core.runs.records import Data, Run
from core.scrape.sites import SITES
from pages.widgets import desk, scrape, task
from pages.widgets.actions import delete, download, link, rename
from pages.widgets.chart import long_chart
from pages.widgets.explore import explore, fact
from pages.widgets.layout import controls_and_results
from pages.widgets.server import bench, store
from pages.widgets.text import note, plain, refusals
from pages.widgets.upload import Upload, overrides, receipt_lines, show_trouble, upload_box

FORMATS = "CSV or other text, Excel, Parquet or a saved web page. Several files are joined in time."


def page() -> None:
    left, right = controls_and_results()
    imports = scrape.imports()
    with left:
        picker = st.container()
        upload = upload_box("Or upload your own", "upload", FORMATS)
        with st.expander("Scrape lishi\\.tianqi\\.com", icon=":material/travel_explore:"), refusals():
            scrape.tianqi_form()
        with st.expander("Fetch from Open-Meteo", icon=":material/public:"):
            scrape.open_meteo_form()
    with right.container():
        with refusals():
            save(upload)
        show_trouble(upload)
        with picker:
            data = task.pick_dataset()
        scrape.show_imports(imports)
    if upload.trouble and st.session_state.get("open-at-upload") == data.id:
        return  # Below a file's error, another dataset would pass for that file.
    with right:
        st.header(plain(data.name), anchor=False)
        summary = st.container(gap=None)
        actions(data)
        dataset = store().load(data)
        with summary:
            introduce(data)
        receipt(data, upload)
        show(data, dataset)


def save(upload: Upload) -> None:
    if upload.unread:
        st.session_state["open-at-upload"] = desk.one("data")
        with importing(store(), upload.files[0].name):
            if reading := upload.read():
                upload.shown, upload.made = replace_datasets(store(), upload.made, reading.datasets)
                desk.use_dataset(upload.shown[0].id)


def introduce(data: Data) -> None:
    source, stations = data.about.source, len(store().stations(data))
    st.markdown(plain(f"{fact(data, 'describe')}." + f" One of {stations} stations in its file." * (stations > 1)))
    credit = plain(source.credit or f"From {source.label}")
    st.markdown(f":small[[{credit}]({source.url})]" if source.url else f":small[:gray[{credit}]]")


def actions(data: Data) -> None:
    with st.container(horizontal=True):
        link("Train on this data", "train", "arrow_forward", primary=True)
        download("Download", lambda: tidy_csv(store().load(data)), f"morrow-{data.id}.csv", "As a tidy CSV")
        if data.is_sample:
            return
        st.button("Add newer data", icon=":material/add:", on_click=newer_data, args=(data.id,))
        if data.about.source.kind in SITES and st.button(
            "Fetch newer data", icon=":material/sync:", disabled=scrape.busy()
        ):
            start_refresh(bench(), data)
            st.rerun()
        st.button("Rename", icon=":material/edit:", on_click=rename, args=(data,))
        if st.button("Delete", icon=":material/delete:"):
            runs = sum(run.data.id == data.id for run in store().all(Run))
            kept = f"Its {counted(runs, 'run')} will stay, each with its own copy of the readings."
            delete([data], kept if runs else "It has no runs.")


@st.dialog("Add newer data", width="medium", on_dismiss="rerun")
@refusals()
def newer_data(id: str) -> None:
    data = store().data(id)
    upload = upload_box("A file with the same columns", "newer", FORMATS)
    upload.read(data)
    show_trouble(upload)
    if upload.reading:
        newer = station_like(upload.reading, data)
        receipt_lines(newer.about.receipt)
        st.info(plain(add_newer(store().load(data), newer).sentence + " Earlier runs stay as they are."))
        if st.button("Add them", type="primary"):
            st.toast(plain(extend(store(), data, newer)), icon=":material/check_circle:", duration="long")
            st.rerun()


def receipt(data: Data, upload: Upload) -> None:
    if not (entries := data.about.receipt.entries):
        return
    notable = sum(entry.notable for entry in entries)
    fresh = data in upload.shown and upload.reading
    state = "read as it stands" if data.about.receipt.clean else f"{counted(notable, 'thing')} to know"
    opened = bool(fresh and (notable or upload.overrides))
    with st.expander(
        f"Import receipt: {state}", opened, icon=":material/receipt_long:" if notable else ":material/check:"
    ):
        receipt_lines(data.about.receipt)
        if fresh:
            overrides(upload)
        elif data.about.source.kind == "file":
            note("To decide otherwise, upload the file again.")


@st.fragment
@refusals()
def show(data: Data, dataset: Dataset) -> None:
    targets = dataset.targets
    column = st.selectbox("Column", targets, targets.index(usual_target(targets)), width=320)
    long_chart(partial(series_chart, dataset.table[column], dataset.unit(column)), "series", (data.table, column))
    explore(data, dataset, column)


page()
