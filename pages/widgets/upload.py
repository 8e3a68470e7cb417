"""The upload box: read at once, show what was decided, and let the user decide otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from core.data.dataset import Dataset
from core.data.options import ENCODINGS, ReadOptions
from core.data.reading import MAX_BYTES, Ambiguous, File, Reading, read_files
from core.data.receipt import Receipt
from core.errors import refusing_invalid
from core.fields import holds_many
from core.runs.records import Data
from core.runs.workbench import explain
from pages.widgets.controls import control
from pages.widgets.text import error, plain, warn


@dataclass
class Upload:
    """The files in one box, and what has come of them."""

    key: str
    files: list[File] = field(default_factory=list)
    overrides: dict[str, Any] = field(default_factory=dict)
    unread: bool = False
    reading: Reading | None = None
    trouble: Exception | None = None
    shown: list[Data] = field(default_factory=list)
    made: list[Data] = field(default_factory=list)
    """Those of the datasets shown that were not in the store already."""
    joined: dict[str, tuple[Data, Dataset]] = field(default_factory=dict)
    """The reading carried on from a run's own table, by that table's name. On a long series this takes seconds."""

    def read(self, onto: Data | None = None) -> Reading | None:
        """The reading, if the files or the overrides have just changed and it went well."""
        if not self.unread:
            return None
        self.reading, self.trouble, self.joined = None, None, {}
        with st.spinner("Reading"):
            try:
                with refusing_invalid():
                    options = ReadOptions(**self.overrides)
                self.reading = read_files(self.files, options, onto.about if onto else None)
            except Exception as trouble:
                self.trouble = trouble
        self.unread = False
        return self.reading

    def override(self, name: str, value: Any) -> None:
        self.overrides[name] = None if value == [] and name != "missing_codes" else value
        self.unread = True


def upload_box(label: str, key: str, help: str) -> Upload:
    def changed() -> None:
        files = [File(file.name, file.getvalue()) for file in st.session_state[key]]
        st.session_state[f"{key}-upload"] = Upload(key, files, unread=bool(files))

    megabytes = MAX_BYTES // 2**20
    if not st.file_uploader(label, None, True, key, help, changed, max_upload_size=megabytes):
        st.session_state[f"{key}-upload"] = Upload(key)
    upload: Upload = st.session_state[f"{key}-upload"]
    return upload


def receipt_lines(receipt: Receipt) -> None:
    lines = (
        f"- {':orange[:material/priority_high:] ' * entry.notable}**{plain(entry.topic)}:** {plain(entry.text)}"
        for entry in receipt.entries
    )
    st.markdown("\n".join(lines))


def show_trouble(upload: Upload) -> None:
    if isinstance(doubt := upload.trouble, Ambiguous):
        warn(doubt)
        with st.container(horizontal=True):
            for choice in doubt.choices:
                decide = partial(upload.override, doubt.option, _as_value(doubt.option, choice))
                st.button(plain(choice), f"{upload.key}-{choice}", type="primary", on_click=decide)
    elif upload.trouble:
        error(explain(upload.trouble))
    if upload.trouble:
        with st.expander("Tell Morrow how to read it"):
            overrides(upload)


def overrides(upload: Upload) -> None:
    reading = upload.reading
    decided = reading.decided.model_dump() if reading else {}
    columns: Sequence[str] = reading.columns if reading else ()
    options = {
        "encoding": ENCODINGS,
        "sheet": reading.sheets if reading else (),
        "time_columns": columns,
        "keep": columns,
    }
    grid = st.grid(3)
    for name, info in ReadOptions.model_fields.items():
        if name != "sheet" or options["sheet"] or not reading:
            value = decided.get(name) if upload.overrides.get(name) is None else upload.overrides[name]
            with grid.cell():
                control(f"{upload.key}-{name}", info, value, partial(upload.override, name), options.get(name, ()))


def _as_value(option: str, choice: str) -> Any:
    return [choice] if holds_many(ReadOptions.model_fields[option]) else choice
