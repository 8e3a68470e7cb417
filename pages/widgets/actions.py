"""Buttons that several pages have."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core.data.wording import listed
from core.runs.records import Data, Job, Record
from pages.widgets import desk
from pages.widgets.server import bench, store
from pages.widgets.text import plain, refusals


def download(label: str, content: Callable[[], bytes | str], name: str, help: str | None = None) -> None:
    st.download_button(label, content, name, icon=":material/download:", on_click="ignore", help=help)


def link(label: str, page: str, icon: str, primary: bool = False, **chosen: object) -> None:
    if st.button(label, icon=f":material/{icon}:", type="primary" if primary else "secondary"):
        desk.put(**chosen)
        desk.go(page)


def to_train(label: str, data: Data, choices: dict[str, Any], run: str) -> None:
    """A button that fills in the Train page's controls."""
    if st.button(label, icon=":material/tune:"):
        with refusals():
            if data.id not in {each.id for each in store().datasets()}:
                (data,) = store().save([store().load(data)])  # It was deleted or never here, but the run has a copy.
            desk.use_settings(data.id, choices)
            desk.put(run=run)
            desk.go("train")


@st.dialog("Rename")
def rename(record: Record) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", record.name, max_chars=200)
        if st.form_submit_button("Save", type="primary"):
            with refusals():
                store().rename(record, name)
                st.rerun()


@st.dialog("Delete")
def delete(records: Sequence[Record], consequence: str) -> None:
    st.markdown(plain(f"Delete {listed(record.name for record in records)}? {consequence}"))
    if st.button("Delete for good", type="primary"):
        with refusals():
            for record in records:
                if isinstance(record, Job):
                    bench().stop(record)
                store().delete(record)
                desk.forget(record.id)
            st.rerun()
