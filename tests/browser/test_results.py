import re
from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from benchmarks.dashboard import button, chart, go_to, pick, press, settle, type_in, unfold, upload, verdict
from core.runs.executor import Executor
from core.runs.records import Run, Search
from core.runs.workbench import Workbench
from tests.browser.looks import downloaded, drawn
from tests.made import stations, train, until, weather

NASTY = "=1+1 ![x](http://a.test/x.png) <img src=//a.test/y> *b* $c$ :red[d] '\" ../e"


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def test_from_a_sample_to_a_verdict_a_replay_a_forecast_and_a_report(visit, tmp_path):
    page = visit()
    press(page, "Train on this data")
    press(page, "Train")
    expect(verdict(page)).to_be_visible()
    sentence = verdict(page).inner_text()

    press(page, "See the evidence")
    open_tab(page, "Replay")
    replay = chart(page, "The forecast made at")
    first = until(lambda: drawn(replay, "Origin"))
    page.get_by_text("▶ Play").click(force=True)
    until(lambda: drawn(replay, "Origin") > first)

    press(page, "Forecast ahead")
    type_in(page, "Level", 0)
    expect(page.get_by_role("heading", name="The chance of min above 0")).to_be_visible()
    ahead = pd.read_csv(downloaded(page, "Download forecast"))
    assert list(ahead["time"]) == [f"2015-01-0{day}" for day in range(1, 8)]
    assert ahead["chance of min above 0 °C"].between(0, 1).all()

    page.goto(downloaded(page, "Download report").rename(tmp_path / "report.html").as_uri())
    expect(page.get_by_text(sentence)).to_be_visible()
    expect(page.get_by_text("morrow train beijing-temperature")).to_be_visible()
    expect(page.locator(".js-plotly-plot .main-svg .xtitle").first).to_be_visible()


def test_runs_are_overlaid_exported_loaded_and_deleted_under_another_tab(visit, store, tmp_path):
    runs = [train(Workbench(store, Executor()), weather(seed=11), look_back=steps) for steps in (3, 9)]
    page = visit(f"/compare?runs={runs[0].id}&runs={runs[1].id}")
    for run in runs:
        assert until(lambda run=run: drawn(chart(page, "Predicted against actual"), run.name))
    open_tab(page, "Settings")
    expect(page.get_by_text("Only the settings that differ")).to_be_visible()

    other = visit(f"/forecast?run={runs[0].id}")
    exported = downloaded(other, "Export run").rename(tmp_path / "run.morrow")
    before = downloaded(other, "Download forecast").read_bytes()
    press(page, "Delete 2 runs")
    press(page, "Delete for good")
    type_in(other, "Level", 5)
    expect(other.get_by_text("It may have been deleted")).to_be_visible()

    other = visit("/forecast")
    unfold(other, "Load an exported run")
    upload(other, exported, box=-1)
    assert store.all(Run)[0].name == runs[0].name
    assert downloaded(other, "Download forecast").read_bytes() == before


def test_a_damaged_run_does_not_take_down_a_page(visit, store):
    hurt, sound = (train(Workbench(store, Executor()), weather(seed=12), look_back=steps) for steps in (3, 9))
    (store.folder / "runs" / hurt.id / "backtest.parquet").write_bytes(b"damaged")
    page = visit(f"/compare?runs={hurt.id}&runs={sound.id}")
    expect(page.get_by_text("are damaged")).to_be_visible()
    assert until(lambda: drawn(chart(page, "Predicted against actual"), sound.name))
    store.delete(hurt)


def test_a_search_shows_trials_outlives_a_refresh_stops_and_goes_to_train(visit, store):
    page = visit("/tune?trials=2000")
    button(page, "Search").click()
    seen = len(until(lambda: drawn(chart(page, "The search"), "Trial")))
    page.reload()
    until(lambda: len(drawn(chart(page, "The search"), "Trial")) > max(seen, 12))
    expect(chart(page, "Which knobs matter")).to_be_visible()
    button(page, "Stop").click()
    expect(page.get_by_text("was stopped after")).to_be_visible()
    press(page, "Take the best to Train")
    search = store.all(Search)[0]
    best = min((trial for trial in search.trials if trial.error), key=lambda trial: trial.error)
    settings = search.defaults.settings.model_dump() | best.knobs
    expect(page.get_by_role("spinbutton", name="Look-back, exactly")).to_have_value(str(settings["look_back"]))
    expect(page.get_by_role("spinbutton", name="Hidden size, exactly")).to_have_value(str(settings["hidden_size"]))


def test_a_sweep_ends_with_a_sentence_on_luck(visit):
    page = visit("/tune?mode=sweep&values=2,8&seeds=2")
    button(page, "Sweep").click()
    expect(page.get_by_text(re.compile("luck of the seed|No other settings beat"))).to_be_visible()
    assert until(lambda: drawn(chart(page, "Error against hidden size"), "Mean")) == [2, 8]


def test_all_stations_train_with_one_click(visit, store):
    page = visit(f"/train?data={store.save(stations(3))[0].id}")
    button(page, "Train all 3 stations").click()
    table = pd.read_csv(downloaded(page, "Download all forecasts"))
    assert table.groupby("station").size().to_dict() == {"S0": 7, "S1": 7, "S2": 7}
    pick(page, "Dataset", "S1")
    expect(button(page, "Download all forecasts")).to_have_count(0)
    press(page, "Results of all stations")
    expect(button(page, "Download all forecasts")).to_be_visible()


def test_names_stay_text_on_every_page(visit, store):
    dataset = weather(name=NASTY)
    (data,) = store.save([replace(dataset, table=dataset.table.rename(columns={"min": NASTY, "max": f"{NASTY}2"}))])
    page = visit(f"/?data={data.id}")

    def is_text():
        assert not page.locator("img[src*='a.test'], a[href*='a.test'], .katex").count()
        assert NASTY in page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    is_text()
    assert downloaded(page, "Download").read_text(encoding="utf-8-sig").startswith("time,\"'=1+1")
    go_to(page, "Train")
    is_text()
    page.get_by_role("radio", name="Blend").click()
    settle(page)
    press(page, "Train")
    expect(verdict(page)).to_be_visible()
    press(page, "See the evidence")
    for tab in ("Error by lead", "Errors", "Replay", "What it uses", "Loss", "Settings"):
        open_tab(page, tab)
        is_text()
    go_to(page, "Forecast")
    type_in(page, "Level", 5)
    is_text()
    go_to(page, "Tune")
    type_in(page, "Trials", 3)
    button(page, "Search").click()
    expect(verdict(page)).to_be_visible()
    is_text()


def test_every_tab_of_the_evidence_opens_for_an_hourly_run(visit):
    page = visit("/train?data=beijing-pm25&model=blend&inputs=temperature&horizon=3&epochs=1")
    press(page, "Train")
    press(page, "See the evidence")
    tabs = {"Error by lead": "Error by lead", "Errors": "Residuals", "What it uses": "Error added", "Loss": "Loss"}
    for tab, title in (tabs | {"Replay": "The forecast made at 2014-01"}).items():
        page.get_by_role("tab", name=tab, exact=True).click()
        expect(chart(page, title)).to_be_visible()


def test_a_file_of_newer_readings_carries_a_run_on(visit, store, tmp_path):
    whole = weather(1110, seed=13)
    run = train(Workbench(store, Executor()), replace(whole, table=whole.table[:1100]))
    whole.table[1100:].to_csv(tmp_path / "newer.csv")
    page = visit(f"/forecast?run={run.id}")
    upload(page, tmp_path / "newer.csv")
    expect(page.get_by_text("On 10 readings that it had never seen")).to_be_visible()
    expect(page.get_by_role("combobox", name="Forecast from")).to_be_disabled()
    first = pd.read_csv(downloaded(page, "Download forecast")).iloc[0]
    assert first["time"] == f"{whole.times[-1] + pd.Timedelta(days=1):%F}"
    expect(page.get_by_role("heading", name="likely")).to_contain_text(
        f"{first['lower']:z.1f} to {first['upper']:z.1f}"
    )


def test_another_places_file_is_forecast_and_retrained_on_alone(visit, store, tmp_path):
    run = train(Workbench(store, Executor()), weather(seed=14))
    (weather(1300, seed=15).table[700:] + 12).to_csv(tmp_path / "tropics.csv")
    page = visit(f"/forecast?run={run.id}")
    upload(page, tmp_path / "tropics.csv")
    expect(page.get_by_text("its verdict does not apply")).to_be_visible()
    expect(verdict(page)).to_have_count(0)
    press(page, "Retrain on all data")
    expect(verdict(page)).to_be_visible()
    assert len(store.load(store.all(Run)[0].data).table) == 600
