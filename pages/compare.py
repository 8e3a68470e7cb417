"""Every run in one table, several side by side, and the evidence for each."""

import streamlit as st

from core.charts import evidence
from core.charts.loss import losses_chart
from core.charts.style import run_colour
from core.data.tidy import to_csv
from core.data.wording import counted
from core.evaluation.result import Result
from core.flags import choices_of
from core.runs.ranking import run_table, settings_table, task_of
from core.runs.records import Run, labels
from pages.widgets import desk
from pages.widgets.actions import delete, download, link, rename, to_train
from pages.widgets.chart import chart
from pages.widgets.evidence import errors, reliance, replay
from pages.widgets.jobs import remembered, watch
from pages.widgets.layout import table_height
from pages.widgets.results import predicted_against_actual
from pages.widgets.server import store
from pages.widgets.text import error, figures, note, plain, refusals, verdict, warn

MOST_OVERLAID = 6
TABS = ["Predictions", "Error by lead", "Errors", "Replay", "What it uses", "Loss", "Settings"]


def page() -> None:
    runs = store().all(Run)
    with st.container():
        if damaged := store().damaged(Run):
            warn(f"Left out because of damage: {counted(damaged, 'saved run')}.")
        chosen = remembered(Run, "runs")
    if not runs:
        st.info("No runs yet. Every run that you train is kept here.", icon=":material/lightbulb:")
        link("Train a model", "train", "arrow_forward", primary=True)
        return
    if not desk.has("runs"):
        chosen = [run for run in runs if run.id in desk.many("run")][:1] or runs[:1]
    table(runs, chosen)
    watch([run for run in runs if run.running][:5], lambda _: None, every=1)
    if not chosen:
        note("Tick one run to see its evidence, or several to compare them.")
        return
    actions(chosen)
    with st.container():
        results = open_runs(chosen)
    if results:
        side_by_side(results, chosen)


def table(runs: list[Run], chosen: list[Run]) -> None:
    ids = [run.id for run in runs]
    key = f"runs-{hash(tuple(ids))}"
    rows = run_table(runs)
    number = st.column_config.NumberColumn
    columns = {
        "run": None,
        "name": st.column_config.TextColumn("Run", pinned=True),
        **{name: name.capitalize().replace("_", " ") for name in ("dataset", "target", "horizon", "model", "verdict")},
        "task": number("Task", help="Runs of one task are scored on the same rows, and only they can be compared."),
        "rank": number("Rank", help="On validation, among the runs of the same task."),
        "validation_rmse": figures(rows["test_rmse"], "Validation RMSE"),
        "test_rmse": figures(rows["test_rmse"], "Test RMSE"),
        "test_mae": figures(rows["test_rmse"], "Test MAE"),
        "fit_seconds": number("Seconds", format="%.2f"),
        "look_back": "Look-back",
        "hidden_size": "Hidden size",
        "epochs": "Epochs",
        "learning_rate": number("Learning rate", format="%.3g"),
        "created": st.column_config.DatetimeColumn("Trained", format="MMM D, HH:mm"),
    }
    st.dataframe(
        rows,
        height=table_height(len(runs), 6),
        hide_index=True,
        column_config=columns,
        placeholder="",
        key=key,
        on_select=lambda: desk.put(runs=[ids[row] for row in st.session_state[key].selection.rows]),
        selection_default={"selection": {"rows": [ids.index(run.id) for run in chosen if run.id in ids]}},
        alt="Saved runs",
    )


def actions(chosen: list[Run]) -> None:
    run = chosen[0]
    with st.container(horizontal=True):
        if len(chosen) == 1:
            to_train("Reuse settings", run.data, choices_of(run.plan), run=run.id)
            if run.state == "done":
                link("Forecast ahead", "forecast", "wb_twilight", run=run.id)
                download("Download predictions", lambda: test_forecasts(run), f"morrow-{run.id}-backtest.csv")
            st.button("Rename", icon=":material/edit:", on_click=rename, args=(run,))
        label = "Delete" if len(chosen) == 1 else f"Delete {len(chosen)} runs"
        st.button(label, icon=":material/delete:", on_click=delete, args=(chosen, "The dataset stays."))


def test_forecasts(run: Run) -> bytes:
    return to_csv(store().result(run).backtest.table("test"))


def open_runs(chosen: list[Run]) -> dict[str, tuple[Run, Result]]:
    opened = {}
    if len(chosen) > MOST_OVERLAID:
        note(f"The first {MOST_OVERLAID} are drawn.")
    for name, run in zip(labels(chosen).values(), chosen[:MOST_OVERLAID], strict=False):
        if run.state != "done":
            (note if run.running else error)(f"{name}: {run.state}. {run.trouble}")
            continue
        with refusals():
            opened[name] = run, store().result(run)
            verdict(opened[name][1].summary, name)
            for warning in opened[name][1].summary.warnings if len(chosen) == 1 else ():
                warn(warning)
    return opened


@st.fragment
@refusals()
def side_by_side(opened: dict[str, tuple[Run, Result]], chosen: list[Run]) -> None:
    first, first_result = next(iter(opened.values()))
    alike = {name: result for name, (run, result) in opened.items() if series_of(run) == series_of(first)}
    view = [run.id for run, _ in opened.values()]
    name, tab = next(
        pair for pair in zip(TABS, st.tabs(TABS, key="tab", on_change="rerun"), strict=True) if pair[1].open
    )
    with tab:
        if name in ("Predictions", "Error by lead", "Loss"):
            if len(alike) < len(opened):
                note(f"Only the runs for {first.plan.task.target} of {first.data.name} share these axes.")
            if len({task_of(opened[each][0]) for each in alike}) > 1:
                note("These runs have different tasks, so their errors may come from different rows.")
        if name == "Predictions":
            predicted_against_actual(alike, series_of(first))
        elif name == "Error by lead":
            chart(evidence.lead_chart({each: result.summary for each, result in alike.items()}), "leads", view)
        elif name == "Loss":
            curves = {each: result.summary.losses for each, result in alike.items()}
            chart(losses_chart(curves, first_result.summary.unit), "losses", view)
        elif name == "Settings":
            settings(chosen)
        else:
            one_run(name, opened)


def series_of(run: Run) -> tuple[str, str]:
    return run.data.id, run.plan.task.target


def settings(chosen: list[Run]) -> None:
    table = settings_table(chosen)
    if len(chosen) > 1:
        note("These runs have the same settings." if table.empty else "Only the settings that differ.")
    if not table.empty:
        st.dataframe(table, height="content", width="stretch")


def one_run(tab: str, opened: dict[str, tuple[Run, Result]]) -> None:
    names = list(opened)
    name = st.pills("Run", names, default=names[0], required=True, format_func=plain) if len(names) > 1 else names[0]
    show = {"Errors": errors, "Replay": replay, "What it uses": reliance}[tab]
    show(*opened[name], run_colour(names.index(name)))


page()
