import pickle

import numpy as np
import pandas as pd
import pytest

from core.data.profile import gaps
from core.data.reading import Ambiguous
from core.errors import Refusal
from tests.data.files import DAYS, HOURS, VALUES, holds, lines, read, reading, said

MONTHS = pd.date_range("2019-01-01", periods=30, freq="MS")
FORTNIGHT = pd.date_range("2021-01-01", periods=24 * 14, freq="h")


@pytest.mark.parametrize(
    "form",
    [
        *("%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y%m%d.0", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y"),
        *("%Y年%m月%d日", "%Y년 %m월 %d일", "%Y-%m-%d 星期一", "%Y/%m/%d(月)", "%Y-%m-%d %a", "110/%m/%d"),
        *("%d %b %Y", "%d-%b-%y", "%d%b%Y", '"%B %d, %Y"', '"%A, %d %B %Y"', "%Y-%b-%d"),
    ],
)
def test_dates(form):
    assert holds(read(lines("when,temp", "{t:" + form + "},{v}")), "temp")


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("time", "{t:%Y-%m-%dT%H:%M:%S.000}"),
        ("time", "{t:%Y%m%d%H}"),
        ("time", "{t:%Y%m%d%H%M}"),
        ("time", "{t:%Y%m%d%H:%M}"),
        ("time", "{t:%Y%m%d:%H%M}"),
        ("time", "{t:%Y-%m-%d %H}"),
        ("time", "{t:%m/%d/%Y %I:%M %p}"),
        ("time", "{t:%Y年%m月%d日 %H时}"),
        ("Date,Time", "{t:%d/%m/%Y,%H.%M.%S}"),
        ("Time,Date", "{t:%I:%M:%S %p,%d/%m/%Y}"),
        ("Date,Period", "{t:%F,%H:00-%H:59}"),
        ("Date Local,Time Local,Date GMT", "{t:%F,%H:%M,%F}"),
        ("fecha,hora", "{t:%F},{t.hour}"),
        ("date,HHMM", "{t:%F},{t.hour}00"),
        ("year,month,day,hour", "{t:%Y,%m,%d,%H}"),
        ("#YY,MM,DD,hh,mm", "{t:%Y,%m,%d,%H,%M}"),
        ("年,月,日,时", "{t:%Y,%m,%d,%H}"),
        ("Hour,Day,Month,Year", "{t:%H,%d,%b,%Y}"),
        ("YEAR,DOY,HR", "{t:%Y,%j,%H}"),
        ("updated,observed", "2022-{t:%m-%d %H:05},{t}"),
    ],
)
def test_times_in_one_column_or_several(header, form):
    dataset = read(lines(header + ",temp", form + ",{v}", FORTNIGHT))
    assert holds(dataset, "temp", FORTNIGHT)
    assert list(dataset.table) == ["temp"]


def test_parts_of_a_time_with_no_header():
    assert holds(read(lines("", "{t:%Y %m %d %H} {v}", HOURS)), "column 5", HOURS)


@pytest.mark.parametrize("form", ["%Y-%m", "%Y%m", "%m/%Y", "%b %Y", "%b-%y", "%Y年%m月", "%Y-%m-15", "01/%m/%Y"])
def test_months_are_dated_by_their_first_day(form):
    dataset = read(lines("month,temp", "{t:" + form + "},{v}", MONTHS))
    assert holds(dataset, "temp", MONTHS)
    assert dataset.about.step.unit == "month"


@pytest.mark.parametrize(("zero", "length"), [("1899-12-30", "1D"), ("1970-01-01", "1s"), ("1970-01-01", "1ms")])
def test_times_as_counts(zero, length):
    counts = (HOURS - pd.Timestamp(zero)) / pd.Timedelta(length)
    assert holds(read(lines("timestamp,temp", "{t:.6f},{v}", counts)), "temp", HOURS)


def test_midnight_as_24_00_belongs_to_the_next_day():
    rows = [f"{hour:%F},{hour.hour + 1:02}:00,{value}" for hour, value in zip(HOURS, VALUES, strict=False)]
    for text in ("date,time,temp\n" + "\n".join(rows), "time,temp\n" + "\n".join(r.replace(",", " ", 1) for r in rows)):
        assert holds(read(text), "temp", HOURS + pd.Timedelta(hours=1))


def test_two_digit_years_run_across_the_century():
    years = pd.date_range("1931-06-15", "2017-06-15", freq="28D")
    assert holds(read(lines("date,temp", "{t:%d-%m-%y},{v}", years)), "temp", years)


def test_day_and_month_never_swap_inside_a_column():
    dataset = read("date,temp\n30/04/19,1\n01/05/19,2\n")
    assert list(dataset.times) == [pd.Timestamp("2019-04-30"), pd.Timestamp("2019-05-01")]


def test_dates_that_fit_both_orders_are_refused_with_the_choice():
    text = lines("date,temp", "{t:%d/%m/%Y},{v}", DAYS[:12])
    with pytest.raises(Ambiguous, match="day-first or month-first") as raised:
        read(text)
    carried = pickle.loads(pickle.dumps(raised.value))
    assert (carried.option, carried.choices) == ("date_order", ("day-first", "month-first"))
    assert str(carried) == str(raised.value)
    assert "--" not in str(carried)
    assert holds(read(text, date_order="day-first"), "temp", DAYS[:12])
    assert read(text, date_order="month-first").about.step.unit == "month"


def test_a_doubtful_file_takes_its_order_from_the_others():
    parts = (lines("date,temp", "{t:%d/%m/%Y},{v}", days) for days in (DAYS[:10], DAYS[10:]))
    assert list(read(*parts).times) == list(DAYS)


def test_a_column_that_a_spreadsheet_half_converted_is_refused():
    cells = [f"{day:%Y-%d-%m}" if day.day <= 12 else f"{day:%d/%m/%Y}" for day in DAYS]
    with pytest.raises(Refusal, match="one format"):
        read(lines("date,temp", "{t},{v}", cells))


def test_the_time_columns_can_be_chosen():
    text = lines("issued,a,b,c,temp", "1999-{t:%m-%d},{t:%Y,%m,%d},{v}")
    assert reading(text).decided.time_columns == ("issued",)
    assert holds(read(text, time_columns=("a", "b", "c")), "temp")
    with pytest.raises(Refusal, match="no column named when"):
        read(text, time_columns=("when",))


@pytest.mark.parametrize("start", ["2021-03-26", "2021-10-29"])
@pytest.mark.parametrize("form", ["%FT%T%z", "%d.%m.%Y %H:%M %Z"])
def test_offsets_across_a_clock_change_lose_no_reading(start, form):
    times = pd.date_range(start, periods=96, freq="h", tz="Europe/Berlin")
    dataset = read(lines("time,temp", "{t:" + form + "},{v}", times))
    assert holds(dataset, "temp", times)
    assert len(dataset.table) == 96
    assert dataset.times[0].utcoffset() == pd.Timedelta(hours=1)


@pytest.mark.parametrize(("zone", "offset"), [("Europe/Berlin", 1), ("America/Chicago", -6), ("Australia/Sydney", 10)])
@pytest.mark.parametrize("newest_first", [False, True])
def test_local_times_keep_both_readings_of_the_repeated_hour(zone, offset, newest_first):
    times = pd.date_range("2021-01-01", "2021-12-31", freq="h", tz=zone)
    table = pd.DataFrame({"temp": np.arange(len(times)) / 10}, times.tz_localize(None))
    dataset = read(table.iloc[:: -1 if newest_first else 1].to_csv())
    assert dataset.table["temp"].tolist() == table["temp"].tolist()
    assert dataset.times[0] == times[0].tz_convert(None) + pd.Timedelta(hours=offset)
    assert "standard time" in said(dataset, "Clock changes")


def test_a_local_day_of_23_hours_loads_as_written():
    times = pd.date_range("2021-03-26", periods=96, freq="h", tz="Europe/Berlin").tz_localize(None)
    dataset = read(lines("time,temp", "{t},{v}", times))
    assert holds(dataset, "temp", times)
    assert gaps(dataset)["start"].tolist() == [pd.Timestamp("2021-03-28 02:00")]


def test_local_midnights_stay_on_their_dates():
    days = pd.date_range("2021-03-10", periods=40, tz="Europe/Berlin")
    assert holds(read(lines("date,temp", "{t:%FT%T%z},{v}", days)), "temp", days.tz_localize(None))


@pytest.mark.parametrize(
    ("freq", "words"),
    [
        *(("30s", "30 seconds"), ("10min", "10 minutes"), ("3h", "3 hours"), ("B", "1 business day")),
        *(("W", "1 week"), ("QS", "3 months"), ("YS", "1 year")),
    ],
)
def test_steps(freq, words):
    times = pd.date_range("1981-01-01", periods=40, freq=freq)
    dataset = read(lines("time,temp", "{t},{v}", times))
    assert dataset.about.step.words() == words
    assert list(dataset.times) == list(times)


def test_years_alone():
    years = pd.date_range("1981-01-01", periods=40, freq="YS")
    assert holds(read(lines("Year,temp", "{t.year},{v}", years)), "temp", years)


def test_gaps_stay_gaps_and_are_listed():
    dataset = read(lines("date,temp", "{t:%F},{v}", DAYS.delete([3, 10, 11, 12])))
    assert len(dataset.table) == 40
    assert gaps(dataset).to_dict("list") == {"start": [DAYS[3], DAYS[10]], "end": [DAYS[3], DAYS[12]], "steps": [1, 3]}
    assert said(dataset, "Gaps") == "3 days from 2021-01-11, 1 day from 2021-01-04"


def test_unsorted_and_repeated_times():
    dataset = read("date,temp,wd\n2021-01-03,3,5\n2021-01-01,1,350\n2021-01-02,2,5\n2021-01-01,2,30\n")
    assert dataset.table.to_dict("list") == {"temp": [1.5, 2, 3], "wd": [10, 5, 5]}
    assert "1 with different readings" in said(dataset, "Repeated times")


def test_a_loggers_drift_is_moved_onto_the_step():
    times = pd.date_range("2021-01-01", periods=200, freq="10min")
    drifting = times + pd.to_timedelta(np.random.default_rng(1).integers(-9, 10, 200), "s")
    dataset = read(lines("time,temp", "{t},{v}", drifting))
    assert holds(dataset, "temp", times)
    assert "9 s at most" in said(dataset, "Uneven times")


def test_a_stray_reading_between_steps_is_counted_and_changes_no_other():
    dataset = read(lines("time,temp", "{t},{v}", HOURS) + "2021-01-02 05:17:00,9\n")
    assert holds(dataset, "temp", HOURS)
    assert "1 row between steps" in said(dataset, "Uneven times")


def test_times_with_no_step_ask_for_one():
    times = pd.Timestamp("2021-01-01") + pd.to_timedelta(np.random.default_rng(2).integers(60, 3000, 300).cumsum(), "s")
    text = lines("time,temp", "{t},{v}", times)
    with pytest.raises(Ambiguous) as raised:
        read(text)
    assert raised.value.option == "resample"
    expected = pd.Series(VALUES[:300], times).resample("h").mean()
    np.testing.assert_allclose(read(text, resample=raised.value.choices[0]).table["temp"], expected, atol=1e-9)


@pytest.mark.parametrize(("step", "freq"), [("6h", "6h"), ("1D", "D"), ("1 month", "MS")])
def test_resampling_averages(step, freq):
    times = pd.date_range("2021-01-01", periods=2000, freq="h")
    table = read(lines("time,temp", "{t},{v}", times), resample=step).table
    expected = pd.Series(VALUES, times).resample(freq).mean()
    assert list(table.index) == list(expected.index)
    np.testing.assert_allclose(table["temp"], expected, atol=1e-9)


@pytest.mark.parametrize(("step", "cause"), [("soon", "such as 10min"), ("1h", "finer"), ("1 year", "one row")])
def test_a_step_that_cannot_be_resampled_to_is_refused(step, cause):
    with pytest.raises(Refusal, match=cause):
        read(lines("time,temp", "{t},{v}"), resample=step)
