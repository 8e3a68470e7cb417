import subprocess
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import MORROW, button, chart, go_to, pick, press, settle, type_in, unfold, upload, verdict
from core.runs.records import Run
from tests.browser.looks import ENDLESS, downloaded, drawn, growing
from tests.made import homework_files, until, weather


def run_of(page, store):
    return store.get(Run, parse_qs(urlsplit(page.url).query)["run"][0])


def test_upload_move_a_knob_train_watch_refresh_and_stop(visit, store, tmp_path):
    weather(seed=3).table.to_csv(tmp_path / "town.csv")
    page = visit()
    upload(page, tmp_path / "town.csv")
    press(page, "Train on this data")
    page.get_by_role("slider", name="Hidden size").press("ArrowLeft")
    expect(page.get_by_role("spinbutton", name="Hidden size, exactly")).not_to_have_value("32")
    hidden_size = int(page.get_by_role("spinbutton", name="Hidden size, exactly").input_value())
    type_in(page, "Epochs, exactly", 100_000)
    page.get_by_text("Early stopping", exact=True).click()
    settle(page)
    before = store.count(Run)
    button(page, "Train").dblclick()
    growing(chart(page, "Loss"))
    assert run_of(page, store).running

    page.reload()
    growing(chart(page, "Loss"))
    fresh_tab = page.context.new_page()
    fresh_tab.goto(page.url.partition("?")[0])
    page.close()
    growing(chart(fresh_tab, "Loss"))
    press(fresh_tab, "Stop")
    expect(fresh_tab.get_by_text("Stopped at epoch")).to_be_visible()

    fresh_tab.reload()
    expect(verdict(fresh_tab)).to_be_visible()
    actual = until(lambda: drawn(chart(fresh_tab, "Predicted against actual, 1 day ahead"), "Actual", "y"))
    assert actual[-200:] == weather(seed=3).table["min"].tolist()[-200:]
    run = run_of(fresh_tab, store)
    assert (run.data.name, run.plan.settings.hidden_size, store.count(Run)) == ("town", hidden_size, before + 1)


def test_settings_survive_a_change_of_page_and_the_url_reproduces_them(visit):
    page = visit("/train")
    type_in(page, "Look-back, exactly", 9)
    type_in(page, "Horizon (days)", 3)
    go_to(page, "Data")
    go_to(page, "Train")
    for each in (page, visit(page.url[page.url.index("/train") :])):
        expect(each.get_by_role("spinbutton", name="Look-back, exactly")).to_have_value("9")
        expect(each.get_by_role("spinbutton", name="Horizon (days)")).to_have_value("3")
    expect(visit("/train").get_by_role("spinbutton", name="Look-back, exactly")).not_to_have_value("9")


def test_a_floor_does_not_outlive_its_target(visit, store):
    page = visit("/train?data=seattle-weather&target=precipitation&floor=0")
    pick(page, "Target", "min temperature")
    page.keyboard.press("Escape")
    press(page, "Train")
    expect(verdict(page)).to_be_visible()
    assert [run.plan.task.floor for run in store.all(Run)[:2]] == [None, 0]


def test_the_back_button_leaves_a_page(visit):
    page = visit()
    go_to(page, "Train")
    type_in(page, "Look-back, exactly", 9)
    page.go_back()
    expect(button(page, "Train on this data")).to_be_visible()


def test_a_knob_turned_quickly_ends_where_it_was_left(visit):
    page = visit("/train?look_back=3&auto=true")
    slider = page.get_by_role("slider", name="Look-back")
    slider.focus()
    for turn in range(8):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(220 + 15 * turn)
    expect(page.get_by_role("spinbutton", name="Look-back, exactly")).to_have_value("11")
    expect(slider).to_be_focused()
    type_in(page, "Horizon (days)", 3)
    expect(verdict(page)).to_be_visible()
    expect(page.get_by_role("spinbutton", name="Look-back, exactly")).to_have_value("11")


def test_a_moved_knob_retrains_over_the_run_before(visit, store):
    page = visit("/train?auto=true")
    press(page, "Train")
    expect(verdict(page)).to_be_visible()
    type_in(page, "Hidden size, exactly", 5)
    until(lambda: drawn(chart(page, "Loss"), "Run before"))
    settle(page)
    assert run_of(page, store).plan.settings.hidden_size == 5


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("hidden_size=-4", "Hidden size cannot be -4"),
        ("learning_rate=nan", "Learning rate cannot be nan"),
        ("target=snow", "snow is not a column"),
        ("run=gone", "There is no run gone"),
    ],
)
def test_a_bad_url_is_named_and_training_still_works(visit, query, cause):
    page = visit(f"/train?{query}")
    expect(page.get_by_text(cause)).to_be_visible()
    press(page, "Train")
    expect(verdict(page)).to_be_visible()


def test_settings_that_cannot_work_name_the_way_out(visit):
    page = visit("/train?data=seattle-weather&look_back=1024")
    expect(page.get_by_text("The largest look-back that works")).to_be_visible()
    expect(button(page, "Train")).to_be_disabled()
    page = visit("/train?learning_rate=1000")
    press(page, "Train")
    expect(page.get_by_text("Lower the learning rate")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("NaN")


def test_five_browsers_and_the_command_line_train_at_once(visit, server, store):
    pages = {size: visit(f"/train?hidden_size={size}&{ENDLESS}") for size in range(11, 16)}
    for page in pages.values():
        button(page, "Train").click()
        expect(page.get_by_text("of 100,000 epochs")).to_be_visible()
    expect(pages[15].get_by_text("Waiting for a free worker")).to_be_visible()
    command = [*MORROW, "train", "seattle-weather", "--hidden-size", "16"]
    subprocess.run(command, env={"MORROW_HOME": str(server.home)}, check=True, capture_output=True)
    for size, page in pages.items():
        growing(chart(page, "Loss"))
        press(page, "Stop")
        expect(verdict(page)).to_be_visible()
        assert run_of(page, store).plan.settings.hidden_size == size
    newest = store.all(Run)[:6]
    assert {(run.plan.settings.hidden_size, run.state) for run in newest} == {(n, "done") for n in range(11, 17)}


def test_the_homework_from_training_file_to_submission(visit, tmp_path):
    training, test, answers = homework_files(tmp_path)
    page = visit()
    upload(page, training)
    press(page, "Train on this data")
    pick(page, "Preset", "homework-basic")
    unfold(page, "More settings")
    page.get_by_text("Train on everything").click()
    settle(page)
    press(page, "Train")
    expect(page.get_by_text("5,652 windows of 162 inputs")).to_be_visible()
    expect(page.get_by_text("5-fold cross-validation")).to_be_visible()
    press(page, "Forecast ahead")
    upload(page, test)
    submission = pd.read_csv(downloaded(page, "Download submit.csv"))
    assert (list(submission), list(submission["id"])) == (["id", "value"], [f"id_{n}" for n in range(12)])
    upload(page, answers, box=1)
    rmse = ((submission["value"] - pd.read_csv(answers)["value"]) ** 2).mean() ** 0.5
    expect(page.get_by_text(f"RMSE {rmse:.2f}"[:-1])).to_contain_text("on 12 answers")
    assert len(until(lambda: drawn(chart(page, "Predicted against actual"), "Forecasts"))) == 12
