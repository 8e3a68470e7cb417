import numpy as np
import pandas as pd
import pytest

from core.data.reading import read_files
from core.data.update import add_newer
from core.errors import Refusal
from tests.data.files import HOURS, as_file, column_of, lines, read

OLD = column_of(["1,5", "2,", "3,7"], "temp (°C),rain")


def test_new_rows_are_added_and_a_gap_erases_nothing():
    old = read(OLD)
    update = add_newer(old, read("date,temp (°C),rain,sun\n2021-01-02,,6,1\n2021-01-03,3.5,7,1\n2021-01-05,9,,1\n"))
    np.testing.assert_array_equal(update.dataset.table, [[1, 5], [2, 6], [3.5, 7], [np.nan, np.nan], [9, np.nan]])
    assert (update.new_rows, update.revised_readings) == (1, 1)
    assert update.sentence.startswith("1 new row, 1 reading revised, 1 missing reading filled in.")
    assert "sun" in update.sentence
    assert old.table["temp (°C)"].tolist() == [1, 2, 3]


def test_the_same_data_again_change_nothing():
    update = add_newer(read(OLD), read(OLD))
    pd.testing.assert_frame_equal(update.dataset.table, read(OLD).table)
    assert update.sentence == "0 new rows, 0 readings revised."


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (lines("time,rain", "{t},1mm", HOURS), "step of 1 day"),
        (lines("time,rain", "{t:%F},1in"), "in mm in the dataset and in in"),
        (lines("time,sun", "{t:%F},1"), "share no column"),
        (lines("time,rain", "{t:%F} 09:00,1"), "fall between"),
        (lines("time,rain", "{t:%F}T00:00Z,1"), "offset"),
        (lines("time,rain,city", "{t:%F},1,Vale"), "of Hill and the new data are of Vale"),
    ],
    ids=range(6),
)
def test_data_that_do_not_fit_are_refused(new, cause):
    with pytest.raises(Refusal, match=cause):
        add_newer(read(column_of(["1mm,Hill", "2mm,Hill"], "rain,city")), read(new))


def test_another_offset_is_lined_up():
    old = read("time,x\n2021-06-01T00:00Z,1\n2021-06-01T01:00Z,2\n")
    table = add_newer(old, read("time,x\n2021-06-01T04:00+02:00,3\n2021-06-01T05:00+02:00,4\n")).dataset.table
    assert table["x"].tolist() == [1, 2, 3, 4]
    assert table.index.tz == old.times.tz


@pytest.mark.parametrize("autumn_first", [True, False])
def test_a_summer_file_joins_a_dataset_in_standard_time(autumn_first):
    times = pd.date_range("2021-10-20", "2021-11-05", freq="h", tz="Europe/Berlin").tz_localize(None)
    table = pd.DataFrame({"x": np.arange(len(times)) / 10}, times)
    parts = [read(table[:48].to_csv()), read(table[48:].to_csv())]
    assert add_newer(*parts[:: -1 if autumn_first else 1]).dataset.table["x"].tolist() == table["x"].tolist()


def test_a_text_value_absent_from_the_new_data_is_zero_there():
    old = read(column_of([f"1,{wind}" for wind in "NNSSEE"], "x,wind"))
    new = read(column_of([f"1,{wind}" for wind in "NNSS"], "x,wind").replace("2021-01", "2021-02"))
    assert add_newer(old, new).dataset.table["wind=E"].tail(4).tolist() == [0] * 4


def grown(old, text, series=None):
    return add_newer(old, read_files([as_file(text)], onto=old.about).pick(series)).dataset.table


@pytest.mark.parametrize(
    ("step", "ahead"),
    [("D", [0]), ("h", [0]), ("7D", [0]), ("MS", [0]), ("B", [0]), ("B", [0, 1, 2]), ("D", [0, 2]), ("h", [1, 4])],
)
def test_rows_too_few_to_show_a_step_take_the_datasets(step, ahead):
    times = pd.date_range("2021-01-04", periods=30, freq=step)
    newer = times[20:][ahead]
    table = grown(read(lines("time,temp", "{t},{v}", times[:20])), lines("time,temp", "{t},7.5", newer))
    assert table["temp"][20:].dropna().to_dict() == dict.fromkeys(newer, 7.5)


def test_a_few_days_do_not_pass_for_hours():
    with pytest.raises(Refusal, match="step of 1 hour"):
        grown(read(lines("time,temp", "{t},{v}", HOURS)), "time,temp\n2021-01-04,1\n2021-01-05,2\n")


def test_one_row_sets_the_indicators_of_its_text():
    old = read(column_of([f"1,{wind}" for wind in "NNSSEE"], "x,wind"))
    last = grown(old, "date,x,wind\n2021-01-07,2,S").iloc[-1]
    assert last.to_dict() == {"x": 2, "wind=E": 0, "wind=N": 0, "wind=S": 1}


@pytest.mark.parametrize(("hill", "vale"), [("Hill", "Vale"), ("101", "102")])
def test_todays_readings_of_several_stations_stay_apart(hill, vale):
    old = read(column_of([f"1,{vale}"] * 6, "temp,station"))
    assert grown(old, f"date,temp,station\n2021-01-07,2,{hill}\n2021-01-07,8,{vale}\n", vale)["temp"].iloc[-1] == 8


@pytest.mark.parametrize(
    ("written", "clock"), [("00:00", "00:00"), ("0010", "00:10"), ("5-6", "05:00"), ("05:00-06:00", "05:00")]
)
def test_the_time_of_day_of_one_row(written, clock):
    old = read(lines("time,temp", "{t},{v}", pd.date_range("2021-01-01", periods=20, freq="10min")))
    assert grown(old, f"date,hour,temp\n2021-01-02,{written},3\n").index[-1] == pd.Timestamp(f"2021-01-02 {clock}")


def test_one_row_with_no_time_of_day_does_not_pass_for_midnight():
    with pytest.raises(Refusal, match="no time of day"):
        grown(read(lines("time,temp", "{t},{v}", HOURS)), "date,Termin,temp\n2021-01-04,5,3\n")
