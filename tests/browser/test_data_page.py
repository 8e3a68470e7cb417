import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.dashboard import button, chart, go_to, pick, press, type_in, unfold, upload, verdict
from core.runs.records import Data
from tests.browser.looks import downloaded, drawn
from tests.made import until, weather
from tests.stand_ins import tianqi_days


def test_a_scrape_shows_progress_outlives_a_refresh_and_names_what_is_missing(visit):
    page = visit()
    unfold(page, "Scrape lishi.tianqi.com")
    button(page, "Scrape").click()
    expect(page.get_by_text("of 120 pages")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Xi'an 西安 daily temperature")).to_be_visible()
    expect(page.get_by_role("alert").filter(has_text="Missing: 2012-03")).to_be_visible()
    table = pd.read_csv(downloaded(page, "Download"), index_col="time", parse_dates=True).dropna()
    expected = tianqi_days("2011-01", "2020-12")
    assert table.to_numpy().tolist() == expected.drop(expected.loc["2012-03"].index).to_numpy().tolist()


def test_a_place_is_fetched_and_brought_up_to_date(visit):
    page = visit()
    unfold(page, "Fetch from Open-Meteo")
    type_in(page, "Place name", "Berlin")
    pick(page, "Place", "Berlin, New Hampshire")
    press(page, "Fetch")
    expect(page.get_by_role("link", name="CC BY 4.0")).to_contain_text("Open-Meteo")
    press(page, "Fetch newer data")
    expect(page.get_by_text("0 new rows, 0 readings revised").first).to_be_visible()


def test_a_doubtful_file_asks_and_an_override_replaces_its_reading(visit, store, tmp_path):
    rows = [f"01/0{number}/2020,{value}" for number, value in enumerate([1, 2, 77, 3], 1)]
    (path := tmp_path / "doubtful.csv").write_text("\n".join(["day,value", *rows]))
    page = visit()
    upload(page, path)
    expect(button(page, "Train on this data")).to_have_count(0)
    press(page, "month-first")
    expect(page.get_by_text("from 2020-01-01 to 2020-01-04")).to_be_visible()
    page.get_by_role("combobox", name="Missing codes").fill("77")
    page.get_by_role("option", name="77").click()
    expect(page.get_by_text(re.compile(r"^4 rows from .* 1 gap"))).to_be_visible()
    assert [store.load(d).table["value"].count() for d in store.all(Data) if d.name == "doubtful"] == [3]


def test_a_file_that_is_no_series_is_named_and_nothing_is_saved(visit, store, tmp_path):
    (path := tmp_path / "fruit.csv").write_text("name,colour\napple,red\npear,green\nplum,blue\n")
    page, before = visit(), store.all(Data)
    upload(page, path)
    expect(page.get_by_role("alert").filter(has_text="fruit.csv")).to_be_visible()
    assert store.all(Data) == before


def test_a_dataset_grows_is_renamed_and_is_deleted_under_another_tab(visit, tmp_path):
    table = weather(1110, seed=7).table
    table.iloc[:1100].to_csv(tmp_path / "old.csv")
    table.iloc[1090:].to_csv(tmp_path / "new.csv")
    page = visit()
    upload(page, tmp_path / "old.csv")
    expect(page.get_by_text("Import receipt: read as it stands")).to_be_visible()
    other = visit(page.url.replace("/?", "/train?")[page.url.index("/?") :])
    press(other, "Train")
    expect(verdict(other)).to_be_visible()

    press(page, "Add newer data")
    upload(page, tmp_path / "new.csv", box=1)
    expect(page.get_by_text("10 new rows, 0 readings revised")).to_be_visible()
    press(page, "Add them")
    expect(page.get_by_text("1,110 rows")).to_be_visible()
    go_to(other, "Forecast")
    expect(other.get_by_text("On 10 readings that it had never seen")).to_be_visible()

    press(page, "Rename")
    type_in(page, "Name", "Our town")
    expect(page.get_by_role("heading", name="Our town")).to_be_visible()
    press(page, "Delete")
    expect(page.get_by_text("Its 1 run will stay")).to_be_visible()
    press(page, "Delete for good")
    go_to(other, "Train")
    expect(other.get_by_text("That dataset has been deleted")).to_be_visible()


def test_narrowing_the_range_of_a_long_series_shows_every_reading(visit):
    picture = chart(visit("/?data=beijing-pm25"), "Readings of PM2.5")
    assert len(until(lambda: drawn(picture, "PM2.5"))) < 4000
    picture.evaluate("(plot) => morrowPlotly.then((P) => P.relayout(plot, {'xaxis.range': ['2013-01', '2013-02']}))")
    hours = pd.date_range("2013-01", "2013-02", freq="h", unit="ms").astype(int)
    until(lambda: set(hours) <= set(drawn(picture, "PM2.5")))
