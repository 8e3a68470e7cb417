"""Navigation and server start-up."""

from pathlib import Path

import streamlit as st

from pages.widgets import desk, server
from pages.widgets.text import refusals

ROOT = Path(__file__).resolve().parent
ICONS = {
    "data": "database",
    "train": "model_training",
    "compare": "compare_arrows",
    "tune": "tune",
    "forecast": "wb_twilight",
}


def main() -> None:
    st.set_page_config(page_icon=ROOT / "assets/icon.svg", layout="wide")
    st.logo(ROOT / "assets/logo.svg", size="large")
    pages = [
        st.Page(ROOT / f"pages/{name}.py", title=name.title(), icon=f":material/{icon}:", default=name == "data")
        for name, icon in ICONS.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Morrow")
    with desk.in_url(page.title.lower()), refusals():
        page.run()


app = st.App(main, lifespan=server.lifespan, routes=server.ROUTES, middleware=server.MIDDLEWARE)
