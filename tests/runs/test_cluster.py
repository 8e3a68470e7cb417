import subprocess
from contextlib import closing

import psutil
import pytest

from benchmarks.dashboard import MORROW, free_port
from core.plan import plan
from core.runs import batch
from core.runs.cluster import Cluster
from core.runs.executor import Executor, Unreachable
from core.runs.records import Batch
from core.runs.store import Store
from core.runs.tuning import start_search
from core.runs.workbench import Workbench
from core.space import make_space
from tests.made import stations, until, weather


def family(process):
    return [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]


def kill(process):
    if process.poll() is None:
        for member in family(process):
            member.kill()
        process.wait()


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A scheduler and two workers that start in another folder and know nothing of the store."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    commands = [["scheduler", "--port", str(port)], ["worker", address], ["worker", address]]
    with monkeypatch.context() as patch:
        patch.setenv("MORROW_HOME", str(tmp_path / "no-store"))
        processes = [subprocess.Popen([*MORROW, *command], cwd=tmp_path) for command in commands]
    try:
        until(lambda: any(link.laddr.port == port for link in psutil.Process(processes[0].pid).net_connections()))
        with closing(Cluster(address)) as executor:
            until(lambda: len(executor.connect().nthreads()) == 2)
            yield Workbench(Store(), Executor(), executor), processes
    finally:
        for process in processes:
            kill(process)


def test_a_cluster_gives_the_local_results_although_a_worker_is_killed(cluster, busy_bench, tmp_path):
    remote, processes = cluster
    links = [link for process in processes for member in family(process) for link in member.net_connections()]
    assert {link.laddr.ip for link in links if link.status == "LISTEN"} == {"127.0.0.1"}

    dataset = weather()
    (data,) = remote.store.save([dataset])
    there, here = (
        bench.wait(start_search(bench, data, plan(dataset, {"epochs": 5}), make_space(trials=12)))
        for bench in (remote, busy_bench)
    )
    assert there.state == "done", there.trouble
    assert [trial.error for trial in there.trials] == [trial.error for trial in here.trials]

    saved, choices = remote.store.save(stations(10)), {"epochs": 60, "early_stopping": False}
    job = batch.start_batch(remote, saved, choices, None)
    until(lambda: remote.store.get(Batch, job.id).stations)
    kill(processes[1])
    assert remote.store.get(Batch, job.id).running
    there, here = remote.wait(job), busy_bench.wait(batch.start_batch(busy_bench, saved, choices, None))
    assert len(batch.forecasts(there)) == 70
    assert batch.forecasts(there).equals(batch.forecasts(here))
    assert batch.verdicts(there).drop(columns="run").equals(batch.verdicts(here).drop(columns="run"))
    assert not (tmp_path / "no-store").exists()

    search = start_search(remote, data, plan(dataset, {}), make_space(trials=2000))
    until(lambda: remote.live(search).done)
    kill(processes[0])
    assert "No Dask scheduler answers" in remote.wait(search).trouble


def test_an_unreachable_scheduler_is_named():
    with pytest.raises(Unreachable, match="No Dask scheduler answers at tcp://127"):
        Cluster(f"tcp://127.0.0.1:{free_port()}").connect()
