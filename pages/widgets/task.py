"""Choosing a dataset, a task and a model, on Train and on Tune."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.data.dataset import Dataset
from core.errors import Refusal
from core.findings import steps_of
from core.models import MODELS
from core.plan import plan
from core.runs.records import Data, labels
from core.settings import Plan, Settings, Task
from pages.widgets import desk
from pages.widgets.controls import control, select, showing
from pages.widgets.server import store
from pages.widgets.text import plain, warn

FIELDS = Task.model_fields | Settings.model_fields
FOLDED = ("floor", "validation_start", "test_start")


def pick_dataset() -> Data:
    datasets = {data.id: data for data in store().datasets()}
    if desk.one("data") not in datasets:
        first = next(iter(datasets.values()))
        if desk.one("data"):
            warn(f"That dataset has been deleted, or was never in this store. This is {first.name} instead.")
            desk.use_dataset(first.id)
        desk.put(data=first.id)
    names = {id: name + " (sample)" * datasets[id].is_sample for id, name in labels(datasets.values()).items()}
    select("dataset", "Dataset", names, desk.one("data"), desk.use_dataset)
    return datasets[desk.one("data")]


def choose(name: str, value: Any) -> None:
    """An emptied box or list goes back to its default, where it cannot mean none."""
    if value in ("", []) and name != "inputs":
        desk.drop(name)
    else:
        desk.put(**{name: value})
    st.session_state["moved"] = True


def plans_for(dataset: Dataset, keys: Sequence[str], preset: str | None = None) -> list[Plan]:
    """A plan for each target. A choice that cannot hold, as from a mistyped URL, is named and put back."""

    def attempt(keys: Sequence[str]) -> list[Plan]:
        targets = [{"target": target} for target in dict.fromkeys(desk.many("target")) if "target" in keys]
        return [plan(dataset, desk.chosen(*keys) | target, preset) for target in targets or [{}]]

    try:
        return attempt(keys)
    except Refusal:
        sound: list[str] = []
        for key in filter(desk.has, keys):
            try:
                attempt([*sound, key])
                sound.append(key)
            except Refusal as refusal:
                warn(f"{refusal} It is back at its default.")
                desk.drop(key)
                st.session_state["moved"] = False
        return attempt(sound)


def pick_task(dataset: Dataset, plans: list[Plan], several: bool) -> None:
    targets, field = [each.task.target for each in plans], FIELDS["target"]
    if several:
        help = f"{field.description} Several make one run each."
        state = showing("targets", targets, partial(choose, "target"))
        st.multiselect("Target", dataset.targets, targets, help=help, **state)
    else:
        control("target", field, targets[0], partial(choose, "target"), dataset.targets)
    _pick_inputs(dataset, plans)
    setting("horizon", plans, f"Horizon ({steps_of(dataset.about.step)})")


def pick_model(plans: list[Plan]) -> None:
    st.segmented_control(
        "Model",
        MODELS,
        default=plans[0].settings.model,
        format_func=lambda name: plain(MODELS[name].label),
        required=True,
        width="stretch",
        help=FIELDS["model"].description,
        **showing("model", plans[0].settings.model, _switch_model),
    )


def _switch_model(model: str) -> None:
    """Epochs and a learning rate that suit one model would ruin another."""
    desk.drop("preset", "epochs", "learning_rate", *desk.SPACE)
    choose("model", model)


def setting(name: str, plans: list[Plan], label: str = "") -> None:
    value = getattr(plans[0].task if name in Task.model_fields else plans[0].settings, name)
    control(f"setting-{name}", FIELDS[name], value, partial(choose, name), label=label)


def _pick_inputs(dataset: Dataset, plans: list[Plan]) -> None:
    used = [name for name in dataset.table.columns if any(name in each.task.inputs for each in plans)]
    others = [name for name in dataset.table.columns if any(name != each.task.target for each in plans)]
    help = FIELDS["inputs"].description
    state = showing("inputs", used, partial(choose, "inputs"))
    st.multiselect("Inputs", others, used, placeholder="The target alone", help=help, wrap=False, **state)
