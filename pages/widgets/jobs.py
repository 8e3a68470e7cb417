"""Watching work that goes on in the background."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from core.data.tidy import to_csv
from core.errors import Refusal
from core.runs import batch as batches
from core.runs.database import R
from core.runs.records import Batch, Data, Job
from core.runs.workbench import J
from pages.widgets import desk
from pages.widgets.actions import download
from pages.widgets.server import bench, store
from pages.widgets.text import error, figures, note, plain, refusals, warn


def remembered(kind: type[R], key: str) -> list[R]:
    """The records that the desk names. One that has gone is said so, once, and forgotten."""
    records = []
    for id in desk.many(key):
        try:
            records.append(store().get(kind, id))
        except Refusal as refusal:
            warn(refusal)
            desk.forget(id)
    return records


def watch(jobs: Sequence[J], draw: Callable[[list[J]], None], every: float = 0.4) -> None:
    """Draw the jobs again and again while one runs, and the whole page again when one ends."""
    running = [job.running for job in jobs]

    @st.fragment(run_every=every if any(running) else None)
    def poll() -> None:
        began = time.monotonic()
        try:
            now = [store().get(type(job), job.id) for job in jobs] if any(running) else list(jobs)
        except Refusal:
            st.rerun()
        if [job.running for job in now] != running:
            st.rerun()
        with refusals():
            draw(now)
        if any(running):
            # Each poll discards what the last has not yet sent. Back to back, on a busy machine, the page would freeze.
            time.sleep(min(time.monotonic() - began, 1))

    poll()


def stop_button(jobs: Sequence[Job], key: str = "stop") -> None:
    """Only the process that does a job can stop it."""
    ours = [job for job in jobs if bench().live(job)]
    st.button("Stop", key, icon=":material/stop:", disabled=not ours, on_click=bench().stop, args=ours)


def progress(job: Job, noun: str) -> None:
    if not (live := bench().live(job)):
        note(f"{job.name} is under way in another tab or terminal.")
        return
    count = f"{live.done:,} of {live.total:,} {noun}" if live.total else "Starting"
    doing = "Stopping" if live.stop.is_set() else live.doing
    st.progress(min(live.done / max(live.total, 1), 1.0), plain(" · ".join(filter(None, (job.name, count, doing)))))


def batches_on_desk(tuned: bool) -> list[Batch]:
    return [batch for batch in remembered(Batch, "batch") if batch.tuned == tuned]


def reopen_batch(data: Data, tuned: bool) -> None:
    """A button for the latest batch on the dataset's group, unless that is open."""
    ours = (batch for batch in store().all(Batch) if (batch.name, batch.tuned) == (data.about.group, tuned))
    if (latest := next(ours, None)) and latest.id != desk.one("batch"):
        label, icon = "Results of all stations", ":material/history:"
        st.button(label, type="tertiary", icon=icon, on_click=partial(desk.put, batch=latest.id))


def show_batch(batch: Batch) -> None:
    watch([batch], lambda now: _draw_batch(now[0]))


def _draw_batch(batch: Batch) -> None:
    table = batches.verdicts(batch)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in table["verdict"].value_counts().items())
    if batch.running:
        progress(batch, "stations")
    elif batch.trouble:
        error(batch.trouble)
    else:
        st.info(plain(f"{batch.total} stations of {batch.name} against their best simple rules: {counts}."))
    columns = {
        "station": "Station",
        "verdict": "Verdict",
        "validation_rmse": figures(table["test_rmse"], "Validation RMSE"),
        "test_rmse": figures(table["test_rmse"], "Test RMSE"),
        "run": None,
        "reason": st.column_config.TextColumn("Why not", width="large") if table["reason"].any() else None,
    }
    st.dataframe(table, hide_index=True, column_config=columns, placeholder="", height="content")
    if not batch.running:
        download("Download all forecasts", lambda: to_csv(batches.forecasts(batch)), f"morrow-{batch.id}.csv")
