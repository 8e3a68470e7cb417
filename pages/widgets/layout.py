"""The frame that the pages share."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def table_height(rows: int, most: int) -> int:
    """In pixels, for whole rows and the header."""
    return min(rows, most) * 33 + 36


def controls_and_results() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The controls keep their width in a narrow window, where a column's share of it would cut off their labels."""
    row = st.container(horizontal=True, gap="medium")
    return row.container(width=280), row.container()
