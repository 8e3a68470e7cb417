"""A small store of each format is kept in `stores/`. Every later release has to open them all, whole."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from core.runs.archive import export_run, load_run
from core.runs.batch import forecasts, start_batch
from core.runs.database import FORMAT
from core.runs.executor import Executor
from core.runs.records import Batch, Data, Run, Search
from core.runs.store import Store
from core.runs.training import outlook
from core.runs.tuning import start_search, trial_table
from core.runs.workbench import Workbench
from core.space import Space
from tests.made import stations, train, weather

KEPT = Path(__file__).with_name("stores")


def write_store(bench):
    """Beside the store's own files go an exported run and what each run forecast on the day."""
    store, town = bench.store, weather(90)
    runs = [train(bench, town, model=model, hidden_size=4, horizon=2) for model in ("lstm", "regressor", "blend")]
    bench.wait(start_search(bench, runs[1].data, runs[1].plan, Space(trials=3)))
    bench.wait(start_batch(bench, store.save(stations(2, 60)), {"model": "regressor", "horizon": 2}, None))
    for run in store.all(Run):
        outlook(bench, run).table.to_csv(store.folder / f"{run.id}.csv", index=False)
    (store.folder / f"{runs[2].id}.morrow").write_bytes(export_run(store, runs[2]))


def forecasts_as_recorded(bench, run, record):
    expected = pd.read_csv(record, parse_dates=["time"])
    pd.testing.assert_frame_equal(outlook(bench, run).table, expected, check_dtype=False, atol=1e-3)


def opens_whole(folder):
    bench = Workbench(store := Store(folder), Executor())
    assert [len(store.all(kind)) for kind in (Data, Run, Search, Batch)] == [3, 6, 1, 1]
    assert sorted(store.load(data).table.shape for data in store.all(Data)) == [(60, 2), (60, 2), (90, 2)]
    for run in store.all(Run):
        assert store.result(run).summary.test.rmse == run.headline.test_rmse
        forecasts_as_recorded(bench, run, folder / f"{run.id}.csv")
    assert trial_table(store.all(Search)[0])["error"].count() == 3
    assert len(forecasts(store.all(Batch)[0])) == 4
    (exported,) = folder.glob("*.morrow")
    forecasts_as_recorded(bench, load_run(store, exported.read_bytes()), exported.with_suffix(".csv"))


def test_a_store_of_todays_format_is_kept(bench, home, tmp_path):
    write_store(bench)
    written = shutil.make_archive(tmp_path / f"format-{FORMAT}", "zip", home)
    opens_whole(home)
    assert (KEPT / Path(written).name).exists(), f"This is a new format. Copy {written} to {KEPT}."


@pytest.mark.parametrize("kept", sorted(KEPT.glob("*.zip")), ids=lambda path: path.stem)
def test_a_kept_store_opens_whole(kept, home):
    shutil.unpack_archive(kept, home)
    opens_whole(home)
