"""What this visitor has chosen, as text. It is mirrored in the URL, and a new tab starts from its browser's last."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from core.flags import from_text, to_text
from core.settings import Settings, Task
from core.space import KNOBS, Budget
from pages.widgets.server import COOKIE

CHOICES = (*Task.model_fields, *Settings.model_fields)
SPACE = ("mode", "knob", "values", "knobs", *Budget.model_fields, *(f"{knob}_range" for knob in KNOBS))
IN_URL = {
    "data": ("data",),
    "train": ("data", "preset", *CHOICES, "auto", "run", "batch"),
    "compare": ("runs",),
    "tune": ("data", *Task.model_fields, "model", *SPACE, "search", "batch"),
    "forecast": ("run",),
}
MOST_BROWSERS = 1000
# st.query_params would add a step to the browser's history for each turn of a knob, and so trap the Back button.
SHOW_QUERY = """export default function ({ data }) {
  history.replaceState(null, "", location.pathname + (data ?? ""));
}"""

Desk = dict[str, list[str]]
_last_of_browser: dict[str, Desk] = {}


def _desk() -> Desk:
    desk: Desk = st.session_state["desk"]
    return desk


def has(key: str) -> bool:
    return key in _desk()


def many(key: str) -> list[str]:
    return [text for text in _desk().get(key, []) if text]


def one(key: str, default: str = "") -> str:
    return next(iter(many(key)), default)


def put(**values: Any) -> None:
    if "target" in values:
        _desk().pop("floor", None)  # A pollutant's floor of 0, out of sight under More settings, would rule out frost.
    for key, value in values.items():
        _desk()[key] = [to_text(each) for each in (value if isinstance(value, list | tuple) else [value])] or [""]
    _remember()


def drop(*keys: str) -> None:
    for key in keys:
        _desk().pop(key, None)
    _remember()


def forget(id: str) -> None:
    """Take a deleted dataset or run off the desk."""
    if id == one("data"):
        use_dataset("")
    for key in [key for key in _desk() if id in many(key)]:
        if rest := [other for other in many(key) if other != id]:
            put(**{key: rest})
        else:
            drop(key)


def chosen(*keys: str) -> dict[str, Any]:
    return {key: tuple(many(key)) if key == "inputs" else from_text(key, one(key)) for key in keys if has(key)}


def use_dataset(id: str) -> None:
    """What was chosen for another dataset may not suit this one."""
    if id != one("data"):
        drop("preset", *(key for key in CHOICES if key != "model"), *SPACE, "run", "before", "search", "batch")
        put(data=id)


def use_settings(data: str, choices: dict[str, Any]) -> None:
    use_dataset(data)
    drop("preset", *CHOICES, "batch")
    put(**choices)


def go(page: str) -> None:
    st.switch_page(f"pages/{page}.py")


def _remember() -> None:
    if browser := st.context.cookies.get(COOKIE):
        _last_of_browser.pop(browser, None)
        _last_of_browser[browser] = _desk()
        if len(_last_of_browser) > MOST_BROWSERS:
            del _last_of_browser[next(iter(_last_of_browser))]


@contextmanager
def in_url(page: str) -> Iterator[None]:
    """The URL is read once, when a tab opens. After that it follows the desk."""
    if "desk" not in st.session_state:
        st.session_state["desk"] = dict(_last_of_browser.get(st.context.cookies.get(COOKIE, ""), {}))
        if given := {key: st.query_params.get_all(key) for key in IN_URL[page] if key in st.query_params}:
            use_dataset(given.get("data", [one("data")])[0])
            drop(*IN_URL[page])
            put(**given)
    yield
    query = urlencode({key: _desk()[key] for key in IN_URL[page] if has(key)}, doseq=True)
    st.components.v2.component("morrow_url", js=SHOW_QUERY)(key=f"url-{page}", data=f"?{query}" if query else "")
