from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import button, chart, press, serving, verdict
from core.runs.records import Import, Run, Search
from core.runs.store import Store
from tests.browser.looks import ENDLESS, growing
from tests.made import until


def gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def test_after_a_kill_what_was_finished_opens_and_the_rest_is_interrupted(visit, home, tmp_path):
    times = pd.date_range("2000", periods=300_000, freq="min", name="time")
    pd.DataFrame(np.arange(len(times)) % 97, times, ["value"]).to_csv(tmp_path / "long.csv")
    store = Store()
    with serving(home, MORROW_WORKERS="2") as first:
        page = visit("/train", first)
        press(page, "Train")
        expect(verdict(page)).to_be_visible()
        page = visit(f"/train?{ENDLESS}", first)
        button(page, "Train").click()
        growing(chart(page, "Loss"))
        button(visit("/tune?trials=400", first), "Search").click()
        until(lambda: any(len(search.trials) > 2 for search in store.all(Search)))
        page, workers = visit("/", first), psutil.Process(first.process.pid).children()
        page.locator("input[type=file]").set_input_files(tmp_path / "long.csv")
        until(lambda: page.wait_for_timeout(1) or store.count(Import))
        first.process.kill()
        until(lambda: gone(workers))

    (unfinished, finished), (search,) = store.all(Run), store.all(Search)
    assert (unfinished.state, finished.state, search.state) == ("interrupted", "done", "interrupted")
    with serving(home, MORROW_WORKERS="2") as second:
        expect(visit("/", second).get_by_text("long.csv was interrupted")).to_be_visible()
        expect(verdict(visit(f"/train?run={finished.id}", second))).to_be_visible()
        expect(visit(f"/train?run={unfinished.id}", second).get_by_text("closed before this finished")).to_be_visible()
        page = visit(f"/tune?search={search.id}", second)
        expect(page.get_by_text(f"was interrupted after {len(search.trials)} trials")).to_be_visible()
        button(page, "Resume").click()
        until(lambda: len(store.get(Search, search.id).trials) > len(search.trials))
        workers = psutil.Process(second.process.pid).children()
    until(lambda: gone(workers))
    assert store.get(Search, search.id).state == "interrupted"
    assert "Traceback" not in second.log.read_text()


def test_the_server_listens_on_loopback_only(server):
    links = psutil.Process(server.process.pid).net_connections()
    assert {link.laddr.ip for link in links if link.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/", "/train", "/compare", "/tune", "/forecast"])
def test_each_page_opens_from_its_own_address(visit, path):
    page = visit(path)
    expect(page).to_have_title(f"{path[1:].title() or 'Data'} · Morrow")
    expect(page.get_by_test_id("stMain").get_by_role("button").first).to_be_visible()
    expect(page.get_by_text("error of its own")).to_have_count(0)
