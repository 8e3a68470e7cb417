import io
import pickle
import zipfile

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from core.runs import archive
from core.runs.executor import Executor
from core.runs.records import Run
from core.runs.store import Store
from core.runs.training import outlook
from core.runs.workbench import Workbench
from tests.made import train, weather


@pytest.fixture
def exported(bench):
    return archive.export_run(bench.store, train(bench, weather(200), horizon=2))


def rezipped(content, name, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return out.getvalue()


@pytest.mark.parametrize("model", ["lstm", "regressor", "blend"])
def test_another_store_gives_identical_predictions_without_unpickling(bench, tmp_path, monkeypatch, model):
    run = train(bench, weather(), model=model, train_on_all=True)
    content = archive.export_run(bench.store, run)
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.setattr(pickle, name, None)
    elsewhere = Workbench(Store(tmp_path / "elsewhere"), Executor())
    loaded = archive.load_run(elsewhere.store, content)
    pd.testing.assert_frame_equal(outlook(elsewhere, loaded).table, outlook(bench, run).table, check_exact=True)
    assert elsewhere.store.result(loaded).summary == bench.store.result(run).summary


def test_an_export_holds_only_the_columns_that_the_run_reads(bench):
    content = archive.export_run(bench.store, train(bench, weather(), inputs=()))
    assert list(bench.store.load(archive.load_run(bench.store, content).data).table) == ["min"]


def test_an_export_of_a_newer_release_or_one_that_unpacks_huge_is_refused(bench, exported, monkeypatch):
    with pytest.raises(Refusal, match="newer Morrow"):
        archive.load_run(bench.store, rezipped(exported, "format", lambda _: b"99"))
    monkeypatch.setattr(archive, "MAX_BYTES", 10**6)
    with pytest.raises(Refusal, match="unpacks to more"):
        archive.load_run(bench.store, rezipped(exported, "run.json", lambda text: text + b" " * 10**6))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.sampled_from([None, "format", "run.json", "readings.parquet", *archive.files.RESULT_FILES]),
    st.randoms(use_true_random=True),
)
def test_a_mutated_export_loads_or_is_refused(bench, exported, name, random):
    def mutate(content):
        at = random.randrange(len(content))
        return content[:at] + random.choice([b"", bytes([random.randrange(256)]) + content[at + 1 :]])

    before = bench.store.count(Run)
    try:
        run = archive.load_run(bench.store, rezipped(exported, name, mutate) if name else mutate(exported))
    except Refusal:
        assert bench.store.count(Run) == before
    else:
        assert Store().result(run).backtest.predicted.shape == (200, 2)
