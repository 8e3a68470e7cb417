"""Starting a scrape, and following it."""

from datetime import date
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.runs.importing import start_scrape
from core.runs.records import Import
from core.scrape import open_meteo, tianqi
from pages.widgets import desk
from pages.widgets.jobs import progress, stop_button, watch
from pages.widgets.server import bench, store
from pages.widgets.text import error, plain, refusals, warn


def busy() -> bool:
    """One scrape at a time keeps to the sites' limits."""
    return any(job.running and bench().live(job) for job in store().all(Import))


def tianqi_form() -> None:
    help = "Pick one, or paste the address of a city's page on the site."
    city = st.selectbox("City", tianqi.CITIES.values(), accept_new_options=True, help=help)
    months = [str(month) for month in pd.period_range(tianqi.FIRST_MONTH, pd.Timestamp.now(), freq="M")]
    with st.container(horizontal=True):
        first, last = st.selectbox("From", months), st.selectbox("To", months, months.index("2020-12"))
    if st.button("Scrape", type="primary", disabled=busy()):
        desk.put(scrape=start_scrape(bench(), city, partial(tianqi.scrape, city, first, last, store().scrapes)).id)
        st.rerun()


@st.cache_data(ttl=3600, max_entries=100, show_spinner="Searching")
def _places(name: str) -> list[open_meteo.Place]:
    return open_meteo.search_places(name)


@refusals()
def open_meteo_form() -> None:
    st.markdown(":small[Any place on Earth, from [Open-Meteo](https://open-meteo.com/).]")
    if not (name := st.text_input("Place name", placeholder="Berlin", icon=":material/search:").strip()):
        return
    if not (places := _places(name)):
        warn(f"Open-Meteo knows no place named {name}. Try the nearest town, without its country.")
        return
    place = places[st.selectbox("Place", range(len(places)), format_func=lambda number: places[number].label)]
    kind = st.selectbox("Readings", open_meteo.KINDS, format_func=open_meteo.KINDS.__getitem__)
    span: dict[str, Any] = {"min_value": date(1940, 1, 1), "max_value": date.today(), "format": "YYYY-MM-DD"}
    usual = open_meteo.usual_span(kind)
    first, last = (
        st.date_input(label, day, **span) for label, day in zip(("First day", "Last day"), usual, strict=True)
    )
    if st.button("Fetch", type="primary", disabled=busy()):
        desk.put(scrape=start_scrape(bench(), place.name, partial(open_meteo.scrape, place, kind, first, last)).id)
        st.rerun()


def imports() -> list[Import]:
    """All imports. Once this visitor's scrape has brought a dataset, that one is opened."""
    jobs = store().all(Import)
    for job in jobs:
        if job.id == desk.one("scrape") and job.state == "done":
            desk.drop("scrape")
            desk.use_dataset(job.dataset)
    return jobs


def show_imports(jobs: list[Import]) -> None:
    for job in jobs:
        if job.state == "done" and job.dataset != desk.one("data"):
            continue
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if job.running:
                watch([job], lambda now: progress(now[0], "pages"))
                stop_button([job], f"stop-{job.id}")
            else:
                _outcome(job)
                st.button("Dismiss", f"dismiss-{job.id}", type="tertiary", on_click=partial(store().delete, job))


def _outcome(job: Import) -> None:
    if job.state != "done":
        error(f"{job.name} {'was interrupted' if job.state == 'interrupted' else 'failed'}. {job.trouble}")
    elif job.problems:
        warn(f"{job.outcome} {job.problems}")
    else:
        st.success(plain(job.outcome), icon=":material/check_circle:")
