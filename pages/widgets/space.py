"""Choosing what a search may try."""

import re
from functools import partial
from typing import Any

import streamlit as st

from core.errors import Refusal
from core.flags import from_text
from core.settings import Settings
from core.space import Budget, Space, make_space, searchable, settle, usual_knobs, usual_range, usual_values
from pages.widgets import desk
from pages.widgets.controls import select, showing
from pages.widgets.task import FIELDS, choose

MODES = {"search": "Several knobs", "sweep": "Sweep one knob"}


def pick_space(settings: Settings) -> Space:
    mode = "sweep" if desk.one("mode") == "sweep" else "search"
    state = showing("mode", mode, partial(choose, "mode"))
    st.segmented_control(
        "Method", MODES, default=mode, format_func=MODES.__getitem__, required=True, width="stretch", **state
    )
    return settle(_sweep(settings) if mode == "sweep" else _search(settings), settings)


def _text(key: str, label: str, default: str, **more: Any) -> str:
    text = desk.one(key, default)
    st.text_input(label, text, **showing(f"space-{key}", text, partial(choose, key)), **more)
    return text


def _budget(*names: str) -> dict[str, str | None]:
    """An empty box leaves that limit to its default."""
    with st.container(horizontal=True):
        for name in names:
            field = Budget.model_fields[name]
            default = "No limit" if name == "minutes" or (name == "trials" and desk.has("minutes")) else field.default
            _text(name, str(field.title), "", placeholder=str(default), help=field.description)
    return {name: from_text(name, desk.one(name)) for name in names if desk.has(name)}


def _search(settings: Settings) -> Space:
    ticked = desk.many("knobs") if desk.has("knobs") else usual_knobs(settings.model)

    def tick(knob: str, on: bool) -> None:
        desk.put(knobs=[*ticked, knob] if on else [other for other in ticked if other != knob])

    ranges = {}
    with st.container(gap="xsmall"):
        for knob in searchable(settings.model):
            title = str(FIELDS[knob].title)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                on = knob in ticked
                st.checkbox(title, on, width="stretch", **showing(f"tick-{knob}", on, partial(tick, knob)))
                usual = "{:g} to {:g}".format(*usual_range(knob, settings))
                look = {"label_visibility": "collapsed", "width": 132, "disabled": not on}
                text = _text(f"{knob}_range", f"Range of {title.lower()}", usual, **look)
            if on:
                ranges[knob] = re.split(r"\s*(?:to|:|–|\.\.|(?<![eE])-)\s*", text.strip())
    budget = _budget("trials", "minutes")
    for knob, ends in ranges.items():
        if len(ends) != 2:
            raise Refusal(f"{FIELDS[knob].title} needs a range with two ends, such as 4 to 32.")
    if not ranges:
        raise Refusal("Tick at least one knob to search.")
    return make_space(ranges=ranges, **budget)


def _sweep(settings: Settings) -> Space:
    knobs = searchable(settings.model)
    knob = desk.one("knob") if desk.one("knob") in knobs else "hidden_size" if "hidden_size" in knobs else knobs[0]

    def switch(other: str) -> None:
        desk.drop("values")
        desk.put(knob=other)

    select("swept", "Knob", {name: str(FIELDS[name].title) for name in knobs}, knob, switch)
    values = _text("values", "Values", ", ".join(f"{value:g}" for value in usual_values(knob, settings)))
    return make_space(sweep=(knob, re.findall(r"[^,;\s]+", values)), **_budget("seeds"))
