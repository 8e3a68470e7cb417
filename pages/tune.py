"""Search the knobs, or sweep one, and watch the trials arrive."""

from functools import partial

import pandas as pd
import streamlit as st

from core.charts.evidence import ranking_chart
from core.charts.search import knob_chart, progress_chart
from core.findings import amount
from core.flags import choices_of
from core.plan import check
from core.runs.batch import start_batch
from core.runs.proposals import best, importances
from core.runs.records import Batch, Data, Run, Search, labels
from core.runs.tuning import plan_of, resume_search, start_search, trial_table
from core.settings import Plan, Task
from core.space import Space
from pages.widgets import desk, task
from pages.widgets.actions import delete, link, to_train
from pages.widgets.chart import chart
from pages.widgets.controls import select
from pages.widgets.jobs import batches_on_desk, progress, remembered, reopen_batch, show_batch, stop_button, watch
from pages.widgets.layout import controls_and_results, table_height
from pages.widgets.server import bench, store
from pages.widgets.space import pick_space
from pages.widgets.text import error, figures, note, plain, refusals, verdict

CHOICES = (*Task.model_fields, "model")


def page() -> None:
    left, right = controls_and_results()
    with right:
        toolbar, messages = st.container(horizontal=True, vertical_alignment="center"), st.container()
    with left:
        data = task.pick_dataset()
        dataset = store().load(data)
        with messages:
            plans = task.plans_for(dataset, CHOICES)[:1]
        task.pick_task(dataset, plans, several=False)
        task.pick_model(plans)
        space = None
        with refusals():
            space = pick_space(plans[0].settings)
        with st.expander("More settings"):
            for name in task.FOLDED:
                task.setting(name, plans)
    st.session_state["moved"] = False
    with messages:
        searches, batches = remembered(Search, "search"), batches_on_desk(tuned=True)
        with refusals():
            with toolbar:
                buttons(data, plans[0], space, searches, batches)
            check(dataset, plans[0])
    with right:
        if batches:
            show_batch(batches[0])
        elif searches:
            show_search(searches[0])
        else:
            st.info(
                "Press **Search** to try many settings at once. Trials are ranked on the validation period alone; "
                "only the winner ever meets the test period.",
                icon=":material/lightbulb:",
            )


def buttons(data: Data, defaults: Plan, space: Space | None, searches: list[Search], batches: list[Batch]) -> None:
    blocked = not space or any(job.running for job in (*searches, *batches))
    label = "Sweep" if desk.one("mode") == "sweep" else "Search"
    pressed = st.button(label, type="primary", icon=":material/play_arrow:", disabled=blocked, width=120)
    stop_button([*searches, *batches])
    stations = store().stations(data)
    everywhere = len(stations) > 1 and st.button(f"Tune all {len(stations)} stations", disabled=blocked)
    reopen_batch(data, tuned=True)
    st.space("stretch")
    if earlier := [each for each in store().all(Search) if each.data.id == data.id]:
        look = {"placeholder": "Earlier searches", "label_visibility": "collapsed", "width": 260}
        select("searches", "Earlier searches", labels(earlier), desk.one("search"), open_search, **look)
    if space and not blocked and (pressed or everywhere):
        if everywhere:
            choices = desk.chosen(*CHOICES) | {"target": defaults.task.target}
            desk.put(batch=start_batch(bench(), stations, choices, None, space).id)
        else:
            open_search(start_search(bench(), data, defaults, space).id)
        st.rerun()


def open_search(id: str | None) -> None:
    desk.drop("batch")
    desk.put(search=id or "")


def show_search(search: Search) -> None:
    with st.container():
        if not search.running:
            outcome(search)
    with st.container():
        watch([search], lambda now: trials(now[0]), every=0.6)


def outcome(search: Search) -> None:
    if search.state == "done":
        st.info(plain(search.sentence), icon=":material/casino:")
        with refusals():
            winner = store().get(Run, search.winner)
            verdict(store().result(winner).summary, winner.name)
    elif search.state == "failed":
        error(search.trouble)
    else:
        st.info(plain(f"{search.name} was {search.state} after {len(search.trials)} trials, which are kept."))
    with st.container(horizontal=True):
        if found := best(search):
            to_train("Take the best to Train", search.data, choices_of(plan_of(search, found[0])), run=search.winner)
        if search.winner:
            link("Forecast ahead", "forecast", "wb_twilight", run=search.winner)
        elif st.button("Resume", icon=":material/resume:"):
            resume_search(bench(), search)
            st.rerun()
        st.button("Delete", icon=":material/delete:", on_click=partial(delete, [search], "Its winning run stays."))


def trials(search: Search) -> None:
    table, space = trial_table(search), search.space
    unit = search.data.about.units.get(search.defaults.task.target, "")
    with st.container():
        if search.running:
            progress(search, "trials")
    if not (found := best(search)):
        return
    with st.container(horizontal=True):
        # A sweep that the defaults win knows their mean over seeds, which says more than the first trial.
        untouched = found[1] if plan_of(search, found[0]) == search.defaults else search.trials[0].error
        gain = f"{found[1] / untouched - 1:+.1%}" if untouched and untouched != found[1] else None
        st.metric(
            "Best on validation", plain(amount(found[1], unit)), gain, "inverse", delta_description="on the defaults"
        )
        st.metric("Untouched defaults", plain(amount(untouched, unit)) if untouched is not None else "Failed")
        if search.rule:
            st.metric(plain(search.rule[0].capitalize()), plain(amount(search.rule[1], unit)))
    if space.sweep:
        chart(knob_chart(table.iloc[1:], space.knobs[0], unit, spread=True), "sweep", search.id)
    else:
        chart(progress_chart(table, unit, search.rule, space.trials), "search", search.id)
        grid = st.grid(3, min_column_width=240)
        for knob in space.knobs:
            with grid.cell():
                chart(knob_chart(table, knob, unit), f"knob-{knob}", search.id)
        if shares := importances(search):
            with grid.cell():
                named = pd.Series({task.FIELDS[knob].title: 100 * share for knob, share in shares.items()})
                chart(ranking_chart(named, "Which knobs matter", "Share (%)"), "importances", search.id)
    trial_rows(search, table)


def trial_rows(search: Search, table: pd.DataFrame) -> None:
    number = st.column_config.NumberColumn
    table = table.sort_values("error")
    columns = {name: number(task.FIELDS[name].title, format="%.4g") for name in table if name in task.FIELDS} | {
        "_index": number("Trial", help="Trial 1 is the untouched defaults."),
        "error": figures(table["error"], "Validation RMSE"),
        "seconds": number("Seconds", format="%.2f"),
        "failure": "Failure" if table["failure"].any() else None,
        "take": st.column_config.ButtonColumn("", on_click=partial(take, search), key="take"),
    }
    shown = table.assign(take=[f"Train trial {number}" for number in table.index])
    st.dataframe(shown, column_config=columns, placeholder="", height=table_height(len(table), 8), alt="Trials")
    note("Every error on this page is on the validation period. No trial has a test score.")
    if knobs := st.session_state.pop("taken", None):
        desk.use_settings(search.data.id, knobs)
        desk.drop("run")
        desk.go("train")


def take(search: Search) -> None:
    """The label names the trial, since rows move as better trials arrive."""
    number = int(st.session_state["take"]["label"].split()[-1])
    st.session_state["taken"] = choices_of(plan_of(search, search.trials[number - 1].knobs))


page()
