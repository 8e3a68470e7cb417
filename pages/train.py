"""Set the knobs, watch the model learn, and see predicted against actual."""

from functools import partial

import streamlit as st

from core.charts.loss import loss_chart
from core.charts.series import series_chart
from core.data.dataset import Dataset
from core.errors import Refusal
from core.evaluation.result import PERSISTENCE, Losses, Summary
from core.findings import amount, ending
from core.models import MODELS
from core.plan import check, plan
from core.presets import PRESETS
from core.runs.batch import start_batch
from core.runs.records import Batch, Data, Run
from core.runs.training import start_run
from core.settings import Plan, Settings
from pages.widgets import desk, task
from pages.widgets.actions import link
from pages.widgets.chart import chart, long_chart
from pages.widgets.controls import LADDERS, knob, select, showing
from pages.widgets.jobs import batches_on_desk, progress, remembered, reopen_batch, show_batch, stop_button, watch
from pages.widgets.layout import controls_and_results
from pages.widgets.results import details, predicted_against_actual
from pages.widgets.server import bench, store
from pages.widgets.text import error, note, plain, refusals, verdict, warn


def page() -> None:
    left, right = controls_and_results()
    with right:
        toolbar, messages = st.container(horizontal=True, vertical_alignment="center"), st.container()
    with left:
        data = task.pick_dataset()
        dataset = store().load(data)
        with messages:
            plans = task.plans_for(dataset, desk.CHOICES, preset_for(dataset))
        controls(dataset, plans)
    with messages:
        runs, batches = remembered(Run, "run"), batches_on_desk(tuned=False)
        runs = [run for run in runs if run.data.id == data.id]
        trainable = can_train(dataset, plans)
        with refusals(), toolbar:
            runs = buttons(data, plans, runs, batches, trainable)
    with right:
        if batches and desk.has("batch"):
            show_batch(batches[0])
        elif runs:
            results(runs, plans)
        else:
            before_training(data, dataset, plans[0])


def preset_for(dataset: Dataset) -> str | None:
    preset = desk.one("preset") or None
    if preset and preset not in PRESETS:
        warn(f"There is no preset named {preset}. Choose one of {', '.join(PRESETS)}.")
        desk.drop("preset")
        return None
    try:
        if preset and not desk.has("target"):
            plan(dataset, {}, preset)
    except Refusal:  # The recipe's own target is not in this dataset.
        desk.put(target=plan(dataset, {}).task.target)
    return preset


def choose_preset(preset: str) -> None:
    own_target = preset and "target" in PRESETS[preset].choices
    desk.drop("preset", *(key for key in desk.CHOICES if key != "target" or own_target))
    task.choose("preset", preset)


def controls(dataset: Dataset, plans: list[Plan]) -> None:
    settings = plans[0].settings
    knobs = MODELS[settings.model].knobs
    task.pick_task(dataset, plans, several=True)
    task.pick_model(plans)
    with st.container(gap="xsmall"):
        for name in (name for name in LADDERS if name in knobs):
            knob(name, task.FIELDS[name], getattr(settings, name), partial(task.choose, name))
            if name == "epochs":
                task.setting("early_stopping", plans)
    preset = desk.one("preset")
    help = "A well-known teaching recipe. It fills in the controls."
    select("preset", "Preset", {"": "None"} | {name: name for name in PRESETS}, preset, choose_preset, help=help)
    if preset:
        note(PRESETS[preset].description)
    with st.expander("More settings", key="more", on_change="rerun") as more:
        folded = [name for name in Settings.model_fields if name in knobs and name not in (*LADDERS, "early_stopping")]
        for name in (*folded, *task.FOLDED) if more.open else ():
            task.setting(name, plans)


def can_train(dataset: Dataset, plans: list[Plan]) -> bool:
    with refusals():
        for each in plans:
            check(dataset, each)
        return True
    return False


def buttons(data: Data, plans: list[Plan], runs: list[Run], batches: list[Batch], trainable: bool) -> list[Run]:
    """The runs to show. New ones are drawn in this same pass, as a rerun would put off their first point."""
    busy = any(job.running for job in (*runs, *batches))
    asked = st.session_state.get("train") and not busy
    auto, moved = desk.one("auto") == "true", st.session_state.pop("moved", False)
    if trainable and (asked or (auto and moved)):
        with refusals():
            runs, busy = train(data, plans, runs), True
    st.button("Train", "train", type="primary", icon=":material/play_arrow:", disabled=busy or not trainable, width=120)
    stop_button([*runs, *batches])
    st.toggle("Retrain when a knob moves", auto, **showing("auto", auto, lambda on: desk.put(auto=on)))
    stations = store().stations(data)
    if len(stations) > 1 and st.button(f"Train all {len(stations)} stations", disabled=busy) and not busy:
        choices = desk.chosen(*desk.CHOICES) | {"target": plans[0].task.target}
        desk.put(batch=start_batch(bench(), stations, choices, desk.one("preset") or None).id)
        st.rerun()
    reopen_batch(data, tuned=False)
    return runs


def train(data: Data, plans: list[Plan], earlier: list[Run]) -> list[Run]:
    bench().stop(*earlier)
    runs = [start_run(bench(), data, each, desk.one("preset") or "") for each in plans]
    if finished := [run.id for run in earlier if run.state == "done"]:
        desk.put(before=finished)
    desk.drop("batch")
    desk.put(run=[run.id for run in runs])
    return runs


def before_training(data: Data, dataset: Dataset, planned: Plan) -> None:
    target, step = planned.task.target, dataset.about.step
    st.info(
        f"Press **Train** to forecast {plain(target)} up to {step.words(planned.task.horizon)} ahead."
        + " The defaults suit this data." * (not desk.has("preset")),
        icon=":material/lightbulb:",
    )
    long_chart(partial(series_chart, dataset.table[target], dataset.unit(target)), "series", (data.table, target))
    if earlier := [run for run in store().all(Run) if run.data.id == data.id][:5]:
        st.caption("Or open a recent run on this dataset")
        for run in earlier:
            label = plain(f"{run.name} · {run.headline.verdict if run.headline else run.state}")
            st.button(label, run.id, type="tertiary", icon=":material/history:", on_click=partial(desk.put, run=run.id))


def results(runs: list[Run], plans: list[Plan]) -> None:
    with st.container():
        run = pick_run(runs)
    before = next((each for each in earlier_runs() if same_question(each, run)), None)
    with st.container():
        watch(runs, lambda now: learning(now[runs.index(run)], before), every=0.12)
    shown = run if run.state == "done" else before if run.running else None
    if not shown:
        return
    result = store().result(shown)
    with st.container():
        name = "Predicted" if shown is run else "Predicted by the run before"
        predicted_against_actual({name: result}, (shown.data.table, shown.plan.task))
    if shown is run:
        for warning in result.summary.warnings:
            warn(warning)
        if run.plan not in plans:
            note(f"The controls have changed since {run.name}. Press Train to use them.")
        with st.container(horizontal=True):
            link("Forecast ahead", "forecast", "wb_twilight", run=[run.id, *(each.id for each in runs if each != run)])
            link("See the evidence", "compare", "compare_arrows", runs=[run.id])
        with st.expander("Scores and notes", expanded=bool(result.summary.cross_validation)):
            details(result.summary)


def pick_run(runs: list[Run]) -> Run:
    if len(runs) == 1:
        return runs[0]
    by_target = {run.plan.task.target: run for run in runs}
    picked = st.pills("Showing", by_target, default=next(iter(by_target)), required=True, format_func=plain)
    return by_target[picked]


def earlier_runs() -> list[Run]:
    ids = desk.many("before")
    return [run for run in store().all(Run) if run.id in ids] if ids else []


def same_question(one: Run, other: Run) -> bool:
    """Only then are two losses on one scale."""
    aspects = {"target", "horizon", "validation_start", "test_start"}
    return one.plan.task.model_dump(include=aspects) == other.plan.task.model_dump(include=aspects)


def learning(run: Run, before: Run | None) -> None:
    summary = store().result(run).summary if run.state == "done" else None
    live = bench().live(run)
    losses: Losses | None = summary.losses if summary else live.losses if live else None
    # Each part keeps its place from the first epoch to the verdict, so that the chart never moves or remounts.
    with st.container(height="content"):
        if summary:
            verdict(summary)
        elif run.running:
            progress(run, "epochs")
        else:
            error(run.trouble or "It was stopped before it had begun. Press Train to start again.")
    if not (summary or run.running):
        return
    curve, numbers = st.columns([5, 2], vertical_alignment="center")
    with curve:
        earlier = store().result(before).summary.losses if before else None
        unit = run.data.about.units.get(run.plan.task.target, "")
        chart(loss_chart(losses, unit, run.plan.settings.epochs, earlier), "loss", run.id)
    if summary:
        with numbers:
            scores(summary)
    st.caption(plain(ending(summary)) if summary else "&nbsp;")


def scores(summary: Summary) -> None:
    rule = summary.rules[PERSISTENCE].test
    for name, ours, theirs in (("RMSE", summary.test.rmse, rule.rmse), ("MAE", summary.test.mae, rule.mae)):
        with st.container(gap=None):
            label = f"Test {name}, all leads" if summary.plan.task.horizon > 1 else f"Test {name}"
            st.metric(label, plain(amount(ours, summary.unit)))
            gap = f":{'green' if ours < theirs else 'red'}-badge[{ours / theirs - 1:+.0%}] " if theirs else ""
            st.markdown(f"{gap}:small[:gray[persistence:&nbsp;{plain(amount(theirs))}]]")


page()
