"""Words on a page. Streamlit reads Markdown nearly everywhere, and users' text must stay text."""

import math
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st
from streamlit.elements.lib.column_types import ColumnConfig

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


def figures(values: pd.Series | pd.DataFrame, label: str | None = None) -> ColumnConfig:
    """A column of numbers that line up, with about four figures for a typical one."""
    typical = pd.Series(values.to_numpy(float).ravel()).abs().median()
    decimals = min(max(3 - math.floor(math.log10(typical)), 0), 6) if typical > 0 else 2
    return st.column_config.NumberColumn(label, format=f"%.{decimals}f")


def verdict(summary: Summary, name: str = "") -> None:
    show, icon = {
        "better": (st.success, "check_circle"),
        "same": (st.info, "drag_handle"),
        "worse": (st.error, "cancel"),
    }[summary.verdict]
    show(f"**{plain(name)}** · " * bool(name) + plain(summary.sentence), icon=f":material/{icon}:")
