"""Widgets that show a value kept elsewhere, and widgets derived from a setting's field."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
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
    """The arguments that make a widget whose default is `value` show it, and hand what the user picks to `change`.

    A widget that shows something else is replaced. Were it set instead, a browser that had not yet heard of that would
    send the old value with its next action, and it would pass for the user's choice.
    """
    versions = st.session_state.setdefault("versions", Counter())
    versions[key] += st.session_state.get(f"{key}-{versions[key]}", value) != value
    current = f"{key}-{versions[key]}"

    def changed() -> None:
        # Streamlit forgets what a replaced widget held, and so calls this when the browser sends that value once more.
        nonlocal value
        if st.session_state[current] != value:
            value = st.session_state[current]
            change(value)

    return {"key": current, "on_change": changed}


def select(key: str, label: str, names: Mapping[Any, str], value: Any, change: Change, **look: Any) -> None:
    """One of several values, by name. The widget holds the name, so that it is replaced when its choice is renamed."""
    values = {name: each for each, name in names.items()}
    name = names.get(value)
    state = showing(key, name, lambda name: change(values.get(name)))
    st.selectbox(label, values, None if name is None else list(values).index(name), **state, **look)


def control(
    key: str, field: FieldInfo, value: Any, change: Change, options: Sequence[Any] = (), label: str = ""
) -> None:
    label, kind, options = label or str(field.title), kind_of(field), options or options_of(field)
    low, high = bounds_of(field)

    def state(shown: Any) -> dict[str, Any]:
        return showing(key, shown, change) | {"help": field.description}

    if holds_many(field):
        chosen = [str(each) for each in value or ()]
        choices = list(dict.fromkeys([*options, *chosen]))
        st.multiselect(label, choices, chosen, placeholder="None", accept_new_options=not options, **state(chosen))
    elif options:
        names = {option: option for option in (*options, value) if option}
        select(key, label, names, value, change, placeholder="Not set", help=field.description)
    elif kind is bool:
        st.toggle(label, value, **state(value))
    elif kind is datetime:
        text = value.replace(tzinfo=None).isoformat(" ", "minutes").removesuffix(" 00:00")
        st.text_input(label, text, placeholder="YYYY-MM-DD", **state(text))
    elif kind is str or is_optional(field):
        # Only a text box can be emptied again once it has a value.
        text = "" if value is None else value if kind is str else f"{value:g}"
        emptied = showing(key, text, lambda text: change(text.strip() or None))
        st.text_input(label, text, placeholder="Not set", help=field.description, **emptied)
    else:
        form: dict[str, Any] = {"step": 1} if kind is int else {"step": 1.0, "format": "%g"}
        st.number_input(label, kind(low), kind(high), kind(value), **form, **state(value))


def knob(name: str, field: FieldInfo, value: float, change: Change) -> None:
    """A slider to turn, and a box for an exact value."""
    kind, (low, high) = kind_of(field), bounds_of(field)
    stops = sorted({kind(stop) for stop in (*LADDERS[name], value)})
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        turning = showing(f"knob-{name}", value, change)
        st.select_slider(str(field.title), stops, value, "{:g}".format, help=field.description, **turning)
        typing = showing(f"exact-{name}", value, change)
        typing.update(label_visibility="collapsed", width=72)
        if kind is float:
            typing.update(format="%g", step=0.001)
        st.number_input(f"{field.title}, exactly", kind(low), kind(high), kind(value), **typing)
