import json
import re
import shlex
import subprocess

import pandas as pd
import pytest

from benchmarks.dashboard import MORROW
from core.cli import main
from core.data.tidy import tidy_csv
from core.runs.records import Data, Run
from core.runs.store import Store
from tests.made import homework_files, weather
from tests.stand_ins import open_meteo_site, tianqi_site


@pytest.fixture
def morrow(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.csv").write_bytes(tidy_csv(weather()))

    def call(line, exits=0):
        code = main(shlex.split(line))
        out, err = capsys.readouterr()
        assert code == exits, err
        return err if exits else json.loads(out) if "--json" in line else out

    return call


def test_from_a_file_to_a_verdict_a_forecast_and_a_report(morrow, tmp_path):
    (tmp_path / "decade.csv").write_bytes(tidy_csv(weather(3653)))
    summary = morrow("train decade.csv --target max --horizon 3 --backtest-out backtest.csv --json")
    assert summary["verdict"] == "better" and summary["fit_seconds"] > 0
    assert list(pd.read_csv("backtest.csv")) == ["origin", "time", "lead", "actual", "predicted", "lower", "upper"]
    morrow(f"predict {summary['run']} --out ahead.csv")
    ahead = pd.read_csv("ahead.csv")
    assert list(ahead) == ["time", "predicted", "lower", "upper"]
    assert list(ahead["time"]) == ["2025-01-01", "2025-01-02", "2025-01-03"]
    assert [run["run"] for run in morrow("runs --json")] == [summary["run"]]
    morrow(f"report {summary['run']} --out report.html")
    assert summary["sentence"] in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_file_of_only_the_newer_readings_forecasts_like_the_whole_series(morrow, tmp_path):
    whole = weather(1105).table
    for name, table in {"old": whole[:1100], "new": whole[1100:], "whole": whole}.items():
        table.to_csv(tmp_path / f"{name}.csv")
    run = morrow("train old.csv --model regressor --json")["run"]
    morrow(f"predict {run} new.csv --out joined.csv")
    morrow(f"predict {run} whole.csv --out direct.csv")
    assert (tmp_path / "joined.csv").read_bytes() == (tmp_path / "direct.csv").read_bytes()
    whole[1100:][["min"]].to_csv(tmp_path / "narrow.csv")
    assert "needs max" in morrow(f"predict {run} narrow.csv --out none.csv", exits=2)


def test_a_repeated_flag_for_inputs_adds_to_them(morrow):
    morrow("train seattle-weather --model regressor --inputs 'wind speed' --inputs precipitation")
    assert set(Store().all(Run)[0].plan.task.inputs) == {"wind speed", "precipitation"}


def test_newer_readings_in_another_unit_are_refused(morrow, tmp_path):
    for unit in "CF":
        weather().table.map(f"{{}}°{unit}".format).to_csv(tmp_path / f"{unit}.csv")
    run = morrow("train C.csv --model regressor --json")["run"]
    assert "in °F in the new data" in morrow(f"predict {run} F.csv --out ahead.csv", exits=2)


def test_a_reader_that_stops_early_causes_no_traceback():
    with subprocess.Popen([*MORROW, "datasets"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as listing:
        listing.stdout.close()
        assert listing.stderr.read() == b""


def test_an_exported_run_predicts_the_same_in_a_fresh_process(morrow, tmp_path, monkeypatch):
    run = morrow("train town.csv --json")["run"]
    morrow(f"predict {run} --out here.csv")
    morrow(f"export {run} --out run.morrow")
    monkeypatch.setenv("MORROW_HOME", str(tmp_path / "elsewhere"))
    loaded = re.search(r"id (\w+)", morrow("load run.morrow"))[1]
    subprocess.run([*MORROW, "predict", loaded, "town.csv", "--out", "there.csv"], check=True)
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


@pytest.mark.parametrize("flags", ["--floor -40 --no-early-stopping --epochs 3", "--preset classic-lstm --epochs 3"])
def test_the_command_in_a_report_repeats_the_run_though_its_dataset_has_changed(morrow, tmp_path, flags):
    first = Store().get(Run, morrow(f"train town.csv {flags} --json")["run"])
    weather(1200, seed=5).table.to_csv("revised.csv")
    morrow("import revised.csv --add-to town")
    morrow(f"report {first.id} --out report.html")
    line = re.search(r"morrow (train [^<]+)", (tmp_path / "report.html").read_text(encoding="utf-8"))[1]
    again = morrow(f"{line} --json")
    assert Store().get(Run, again["run"]).plan == first.plan
    assert again["test"]["rmse"] == first.headline.test_rmse


def test_the_homework_from_training_file_to_submission(morrow, tmp_path):
    homework_files(tmp_path)
    summary = morrow("train train.csv --preset homework-basic --train-on-all --json")
    assert (summary["windows"], summary["features"], len(summary["cross_validation"])) == (5652, 162, 5)
    assert "on 12 answers" in morrow(f"predict {summary['run']} test.csv --answers answers.csv --out submit.csv")
    assert (tmp_path / "submit.csv").read_bytes().startswith(b"id,value\nid_0,")
    dated = morrow("train train.csv --model regressor --json")["run"]
    assert "undated hours" in morrow(f"predict {dated} test.csv --out submit.csv", exits=2)


def test_tuning_reports_its_winner_and_trials(morrow):
    found = morrow("tune town.csv --model regressor --search look-back=2:9 ridge --trials 5 --json")
    assert found["trials"] == 5
    assert [run.id for run in Store().all(Run)] == [found["run"]]


def test_all_stations_give_one_table_and_one_file(morrow):
    tables = {city: weather(seed=seed).table for seed, city in enumerate(["Aton", "=Bton"])}
    pd.concat(tables, names=["city"]).to_csv("cities.csv")
    assert "Aton" in morrow("train cities.csv", exits=2)
    assert len(morrow("train cities.csv --all-series --model regressor --out all.csv --json")["stations"]) == 2
    assert set(pd.read_csv("all.csv")["station"]) == {"Aton", "'=Bton"}


def test_an_import_shows_its_receipt_and_newer_data_can_be_added(morrow):
    table = weather(1110).table
    table.iloc[:1100].to_csv("old.csv", sep=";", decimal=",")
    table.iloc[1090:].to_csv("new.csv")
    assert "1,100 rows from 2015-01-01" in morrow("import old.csv")
    assert "10 new rows, 0 readings revised" in morrow("import new.csv --add-to old --out tidy.csv")
    assert pd.read_csv("tidy.csv", index_col=0).to_numpy().tolist() == table.to_numpy().tolist()
    assert "old" in morrow("datasets")
    weather(1111).table[-1:].to_csv("today.csv")
    assert "1 new row" in morrow("import today.csv --add-to old")


def test_a_doubtful_date_order_names_the_flag(morrow, tmp_path):
    (tmp_path / "dates.csv").write_text("day,value\n01/02/2020,1\n02/03/2020,2\n03/04/2020,4\n04/05/2020,3\n")
    assert "--date-order day-first" in morrow("import dates.csv", exits=2)


def test_a_second_scrape_completes_the_first(morrow, monkeypatch):
    line = "scrape tianqi xian --from 2019-01 --to 2019-03 --out xian.csv"
    with tianqi_site(missing=("2019-02",)) as url:
        monkeypatch.setenv("MORROW_TIANQI_URL", url)
        assert "2019-02" in morrow(line, exits=3).splitlines()[-1]
    with tianqi_site() as url:
        monkeypatch.setenv("MORROW_TIANQI_URL", url)
        assert "28 new rows" in morrow(line)
    assert len(pd.read_csv("xian.csv").dropna()) == 90
    (data,) = Store().all(Data)
    assert "Missing" not in str(data.about.receipt)


def test_open_meteo_asks_which_place_is_meant(morrow, monkeypatch):
    with open_meteo_site() as url:
        monkeypatch.setenv("MORROW_OPEN_METEO_URL", url)
        assert "--pick 2" in morrow("scrape open-meteo Berlin", exits=2)
        said = morrow("scrape open-meteo Berlin --pick 1 --from 2024-01-01 --to 2024-01-31 --out berlin.csv")
        assert "CC BY 4.0" in said and len(pd.read_csv("berlin.csv")) == 31
        assert "new rows" in morrow(f"scrape newer {Store().all(Data)[0].id}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train nothing.csv", "no file or dataset nothing.csv"),
        ("train town.csv --target rain", "Choose from: min, max"),
        ("train town.csv --look-back 1000", "largest look-back that works"),
        ("train town.csv --look-back 0", "Look back cannot be 0"),
        ("train town.csv --epochs many", "Epochs cannot be many"),
        ("train town.csv --learning-rate 1000", "learning rate"),
        ("train town.csv --test-start soon", "Test start cannot be soon"),
        ("train town.csv --backtest-out town.csv", "would replace the file"),
        ("import town.csv --out town.csv", "would replace the file"),
        ("import town.csv --out nowhere/tidy.csv", "folder that exists"),
        ("predict 1234 --out ahead.csv", "no run 1234"),
        ("load town.csv", "not a whole Morrow run"),
        ("tune town.csv --search look-back=4", "LOW:HIGH"),
        ("tune town.csv --scheduler tcp://127.0.0.1:1", "No Dask scheduler answers"),
        ("scrape tianqi xian --from 2019-01 --to 2019-01", "Nothing was fetched"),
    ],
)
def test_bad_input_exits_2_with_its_cause(morrow, line, cause):
    assert cause in morrow(line, exits=2)


def test_help_loads_no_heavy_library():
    said = subprocess.run(
        [MORROW[0], "-X", "importtime", *MORROW[1:], "train", "--help"], capture_output=True, text=True
    )
    assert "--hidden-size" in said.stdout
    assert not re.search(r"\| +(numpy|pandas|streamlit|torch)$", said.stderr, re.M)
