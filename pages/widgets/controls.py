"""Widgets that show a value kept elsewhere, and widgets derived from a setting's field."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import streamlit as st
from pydantic.fields import FieldInfo

from core.fields import bounds_of, holds_many, is_optional, kind_of, options_of

Change = Callable[[Any], object]
ROUND = [mantissa * 10.0**power for power in range(-4, 5) for mantissa in (1, 1.5, 2, 3, 5, 7)]
LADDERS: dict[str, list[float]] = {
    "look_back": [*range(1, 15), 16, 18, 21, 24, 28, 32, 36, 48, 60, 72, 96, 120, 168, 240, 336],
    "hidden_size": [1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256],
    "epochs": sorted({round(value) for value in ROUND if 1 <= value <= 10_000}),
    "learning_rate": [round(value, 6) for value in ROUND if value <= 100],
}
"""The stops of the four knobs' sliders. Any other value can be typed beside one."""


def showing(key: str, value: Any, change: Change) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand what the user picks to `change`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def control(
    key: str, field: FieldInfo, value: Any, change: Change, options: Sequence[Any] = (), label: str = ""
) -> None:
    label, kind, options = label or str(field.title), kind_of(field), options or options_of(field)
    low, high = bounds_of(field)

    def state(shown: Any) -> dict[str, Any]:
        return showing(key, shown, change) | {"help": field.description}

    if holds_many(field):
        choices = list(dict.fromkeys([*options, *(value or ())]))
        st.multiselect(label, choices, placeholder="None", accept_new_options=not options, **state(list(value or ())))
    elif options:
        choices = list(dict.fromkeys([*options, *([value] if value else [])]))
        st.selectbox(label, choices, index=None if is_optional(field) else 0, placeholder="Not set", **state(value))
    elif kind is bool:
        st.toggle(label, **state(value))
    elif kind is datetime:
        text = value.replace(tzinfo=None).isoformat(" ", "minutes").removesuffix(" 00:00")
        st.text_input(label, placeholder="YYYY-MM-DD", **state(text))
    elif kind is str:
        st.text_input(label, placeholder="Not set", **state(value or ""))
    else:
        low, high, value = (None if number is None else kind(number) for number in (low, high, value))
        form: dict[str, Any] = {"step": 1} if kind is int else {"step": 1.0, "format": "%g"}
        form |= {"value": None, "placeholder": "Not set"} if is_optional(field) else {}
        st.number_input(label, low, high, **form, **state(value))


def knob(name: str, field: FieldInfo, value: float, change: Change) -> None:
    """A slider to turn, and a box for an exact value."""
    kind, (low, high) = kind_of(field), bounds_of(field)
    stops = sorted({kind(stop) for stop in (*LADDERS[name], value)})
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        turning = showing(f"knob-{name}", value, change)
        st.select_slider(str(field.title), stops, format_func="{:g}".format, help=field.description, **turning)
        form: dict[str, Any] = {"format": "%g", "step": 0.001} if kind is float else {}
        typing = showing(f"exact-{name}", value, change) | form
        st.number_input(
            f"{field.title}, exactly", kind(low), kind(high), label_visibility="collapsed", width=72, **typing
        )
