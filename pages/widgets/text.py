"""Words on a page. Streamlit reads Markdown nearly everywhere, and users' text must stay text."""

import re
import string
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.evaluation.result import Summary
from core.runs.workbench import explain

PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
# Streamlit finds links, icons, emoji and arrows after escapes are undone. An invisible joiner breaks them up.
SHORTHAND = re.compile(r"(?<=:)(?=[\w+/-]{2,}[:/]|//)(?!\d\d:)|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[-<>~])(?=[->=])")


def plain(text: object) -> str:
    return PUNCTUATION.sub(r"\\\g<0>", SHORTHAND.sub("\u2060", " ".join(str(text).split())))


def error(message: object) -> None:
    st.error(plain(message), icon=":material/error:")


def warn(message: object) -> None:
    st.warning(plain(message), icon=":material/warning:")


def note(message: object) -> None:
    st.caption(plain(message))


@contextmanager
def refusals() -> Iterator[None]:
    """Show any error as a message, here, and go on with what comes after."""
    try:
        yield
    except Exception as trouble:
        error(explain(trouble))


def verdict(summary: Summary, name: str = "") -> None:
    show, icon = {
        "better": (st.success, "check_circle"),
        "same": (st.info, "drag_handle"),
        "worse": (st.error, "cancel"),
    }[summary.verdict]
    show(f"**{plain(name)}** · " * bool(name) + plain(summary.sentence), icon=f":material/{icon}:")
