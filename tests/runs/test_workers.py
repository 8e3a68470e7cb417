import os
import subprocess
import sys
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from benchmarks.dashboard import ROOT
from core.runs import calls
from core.runs.executor import Call, Live, ReadingsNeeded
from core.runs.records import Run
from core.runs.store import Store
from core.runs.training import start_run
from core.runs.workbench import Workbench
from core.runs.workers import WAITING, Workers
from tests.made import ENDLESS, begin, train, until, weather


@pytest.fixture(scope="module")
def one_worker():
    with closing(Workers(1)) as pool:
        yield pool


@pytest.fixture
def narrow(one_worker):
    return Workbench(Store(), one_worker)


def learning(bench, run):
    return until(lambda: (live := bench.live(run)) and live.losses and len(live.losses.epochs) > 3)


def test_stop_keeps_the_best_epoch(busy_bench):
    run = begin(busy_bench, weather(), **ENDLESS)
    learning(busy_bench, run)
    busy_bench.stop(run)
    summary = busy_bench.store.result(busy_bench.wait(run)).summary
    assert summary.ending == "stopped"
    assert summary.validation.rmse == pytest.approx(min(summary.losses.validation), rel=0.02)


def test_a_seed_gives_one_result_here_and_in_two_workers_at_once(bench, busy_bench):
    runs = [begin(busy_bench, weather(), seed=5) for _ in range(2)]
    results = [busy_bench.store.result(busy_bench.wait(run)) for run in runs]
    here = bench.store.result(train(bench, weather(), model="lstm", seed=5))
    for result in results:
        np.testing.assert_array_equal(result.backtest.predicted, here.backtest.predicted)


def test_a_diverging_run_fails_with_advice_and_no_score(busy_bench):
    run = busy_bench.wait(begin(busy_bench, weather(), learning_rate=1000))
    assert (run.state, run.headline) == ("failed", None)
    assert "learning rate" in run.trouble


def test_a_killed_worker_fails_its_run_and_the_next_run_works(narrow):
    run = begin(narrow, weather(), **ENDLESS)
    learning(narrow, run)
    narrow.workers.all[0].process.kill()
    assert "worker process ended" in narrow.wait(run).trouble
    assert train(narrow, weather(), model="lstm").headline


def test_a_run_that_waits_says_so_and_can_be_stopped(narrow):
    first = begin(narrow, weather(), **ENDLESS)
    learning(narrow, first)
    second = begin(narrow, weather())
    until(lambda: narrow.live(second).doing == WAITING)
    narrow.stop(second)
    assert narrow.wait(second).state == "stopped"
    narrow.stop(first)
    assert narrow.wait(first).state == "done"


def test_a_watched_run_is_served_before_waiting_trials(narrow):
    blocker = begin(narrow, weather(), **ENDLESS)
    learning(narrow, blocker)
    background = start_run(narrow, blocker.data, blocker.plan, urgent=False)
    until(lambda: narrow.live(background).doing == WAITING)
    watched = begin(narrow, weather())
    until(lambda: narrow.live(watched).doing == WAITING)
    narrow.stop(blocker)
    assert narrow.wait(watched).state == "done"
    assert narrow.store.get(Run, background.id).running
    narrow.stop(background)
    narrow.wait(background)


def test_a_run_deleted_while_it_trains_leaves_nothing(narrow, home):
    run = begin(narrow, weather(), **ENDLESS)
    learning(narrow, run)
    narrow.store.delete(run)
    narrow.stop(run)
    until(lambda: not narrow.live(run))
    assert not narrow.store.all(Run) and not list(home.glob("runs/*"))


def test_a_worker_is_sent_a_dataset_once(narrow):
    run = train(narrow, weather(seed=41))
    (worker,) = narrow.workers.all
    call = partial(Call, partial(calls.best_rule, run.plan), run.data.about)
    assert worker.ask(call(run.data.table), None, Live())[1] > 0
    with pytest.raises(ReadingsNeeded):
        worker.ask(call("0000"), None, Live())


def test_the_page_process_never_imports_torch():
    script = "import sys, app, core.report, core.runs.tuning, core.runs.batch; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ).returncode == 0
