import errno
import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import Refusal
from core.runs.database import FORMAT, Missing
from core.runs.importing import extend, replace_datasets
from core.runs.ranking import partner, run_table, settings_table
from core.runs.records import Data, Run
from core.runs.store import Store
from core.runs.training import outlook, retrain_on_all, start_run
from tests.made import stations, train, weather


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_opens_whole_in_a_new_store_object(bench):
    run = train(bench, weather())
    before, after = bench.store.result(run), Store().result(Store().get(Run, run.id))
    assert after.summary == before.summary
    pd.testing.assert_frame_equal(after.backtest.table("all"), before.backtest.table("all"))


def test_looking_writes_nothing(home):
    assert [data.id for data in Store().datasets()] == ["beijing-temperature", "beijing-pm25", "seattle-weather"]
    assert not home.exists()


def test_the_same_file_is_saved_once_and_a_namesake_beside_it():
    store = Store()
    first, again, other = (store.save([weather(seed=seed)])[0] for seed in (0, 0, 1))
    assert again == first
    assert (other.name, len(store.all(Data))) == ("Town (2)", 2)


def test_two_files_of_one_name_are_two_groups():
    store = Store()
    first, second = store.save(stations(2)), store.save(stations(3, days=900))
    assert (store.stations(first[0]), store.stations(second[0])) == (first, second)


def test_a_run_outlives_its_dataset_and_ignores_its_growth(bench, home):
    store, whole = bench.store, weather()
    run = train(bench, replace(whole, table=whole.table.iloc[:1000]))
    before = outlook(bench, run).table
    assert extend(store, run.data, whole).startswith("100 new rows, 0 readings revised")
    grown = store.data(run.data.id)
    assert outlook(bench, run, store.load(grown)).unseen.table["time"].nunique() == 100
    store.delete(grown)
    bench.store = Store()
    pd.testing.assert_frame_equal(outlook(bench, run).table, before)
    store.delete(run)
    assert list(contents(home)) == [home / "morrow.sqlite"]


def test_retraining_on_newer_data_learns_from_all_of_it(bench):
    whole = weather()
    run = train(bench, replace(whole, table=whole.table.iloc[:1000]))
    extend(bench.store, run.data, whole)
    again = bench.wait(retrain_on_all(bench, run, bench.store.data(run.data.id)))
    assert bench.store.result(again).summary.windows > 1050
    assert any("split run" in note for note in outlook(bench, again).notes)


def test_two_tabs_cannot_overwrite_each_others_newer_data():
    store = Store()
    (data,) = store.save([weather(1000)])
    extend(store, data, weather(1050))
    with pytest.raises(Refusal, match="changed elsewhere"):
        extend(store, data, weather(1010))
    assert len(store.load(store.data(data.id)).table) == 1050


def test_reading_a_file_again_replaces_only_what_it_made():
    store = Store()
    (older,) = store.save([weather(seed=1)])
    _, made = replace_datasets(store, [], [weather(seed=1), weather(seed=2)])
    saved, _ = replace_datasets(store, made, [weather(seed=3)])
    assert store.all(Data) == [*saved, older]


def test_a_name_is_never_a_path(bench, home):
    run = bench.store.rename(train(bench, weather(name="../../escape")), "../../run")
    assert Store().get(Run, run.id).name == "../../run"
    assert all(home in path.parents and "escape" not in path.name for path in contents(home.parent))


def test_a_deleted_run_is_missing_and_cannot_be_renamed_back(bench):
    run = train(bench, weather())
    bench.store.delete(run)
    with pytest.raises(Missing):
        bench.store.rename(run, "Back")


@pytest.mark.parametrize("name", ["summary.json", "weights.safetensors", "backtest.parquet"])
def test_a_damaged_run_is_refused_and_the_others_open(bench, home, name):
    hurt, sound = (train(bench, weather(), look_back=look_back) for look_back in (3, 4))
    path = home / "runs" / hurt.id / name
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(Refusal, match="damaged"):
        Store().result(hurt)
    assert np.isfinite(Store().result(sound).summary.test.rmse)


def test_a_damaged_record_is_counted_and_keeps_its_readings(bench, home):
    hurt, sound = (train(bench, weather(), look_back=look_back) for look_back in (3, 4))
    with closing(sqlite3.connect(home / "morrow.sqlite")) as connection, connection:
        connection.execute("UPDATE records SET body = body || '}' WHERE id = ?", (hurt.id,))
    assert (bench.store.all(Run), bench.store.damaged(Run)) == ([sound], 1)
    bench.store.delete(sound)
    bench.store.delete(sound.data)
    assert len(list((home / "tables").iterdir())) == 1


def test_a_newer_store_is_refused_untouched(bench, home):
    train(bench, weather())
    with closing(sqlite3.connect(home / "morrow.sqlite")) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = contents(home)
    for action in (Store().datasets, lambda: Store().save([weather(seed=1)])):
        with pytest.raises(Refusal, match="newer Morrow"):
            action()
    assert contents(home) == before


def test_a_full_disk_fails_the_new_run_and_spares_the_old(bench, home, monkeypatch):
    old = train(bench, weather())

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    new = bench.wait(start_run(bench, old.data, old.plan))
    assert new.state == "failed" and "No space left" in new.trouble
    with pytest.raises(Refusal, match="No space left"):
        bench.store.save([weather(seed=1)])
    assert Store().all(Data) == [old.data] and Store().result(old)
    assert not list(home.rglob("*.part"))


def test_a_read_only_store_opens_and_refuses_changes(bench, home, monkeypatch):
    run, connect = train(bench, weather()), sqlite3.connect
    unfinished = bench.store.add(Run(name="Unfinished", data=run.data, plan=run.plan))
    before = contents(home)
    monkeypatch.setattr(sqlite3, "connect", lambda path, **more: connect(f"{path.as_uri()}?mode=ro", uri=True, **more))
    store = Store()
    assert store.result(store.get(Run, run.id))
    with pytest.raises(Refusal, match="folder is writable"):
        store.delete(run)
    store.fail(unfinished, "The cause.")
    assert store.get(Run, unfinished.id).trouble == "The cause."
    assert contents(home) == before


def test_runs_are_ranked_on_validation_within_their_task(bench):
    choices = [{"look_back": 1}, {"look_back": 30, "degree": 3}, {"horizon": 1}, {"target": "max"}]
    runs = [train(bench, weather(), **each) for each in choices]
    table = run_table(runs[::-1]).set_index("run").loc[[run.id for run in runs]]
    assert list(table["task"]) == [1, 1, 2, 3]
    assert list(table["rank"]) == [*table["validation_rmse"][:2].rank(), 1, 1]
    assert list(settings_table(runs[:2]).index) == ["Look-back", "Degree"]
    assert (partner(runs[0], runs), partner(runs[2], runs)) == (runs[3], None)
