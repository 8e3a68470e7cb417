"""Times written as the period that a reading covers."""

import pandas as pd
import pytest

from core.errors import Refusal
from tests.data.files import DAYS, HOURS, VALUES, column_of, holds, lines, read, said

RANGES = ["{0}-{1}", "{0:02}-{1:02}", "{0:02}:00-{1:02}:00", "{0:02}:00 – {1:02}:00", "{0:02}00-{1:02}00", "{0}~{1}时"]


def ranged(header, row, written, hours=1):
    times = pd.date_range("2021-01-01", periods=72, freq=f"{hours}h")
    rows = [row.format(t, written.format(t.hour, t.hour + hours), v) for t, v in zip(times, VALUES, strict=False)]
    return read("\n".join([header, *rows, ""])), times


@pytest.mark.parametrize("written", RANGES)
@pytest.mark.parametrize(("name", "hours"), [("hour", 1), ("Tramo", 6)])
def test_a_range_of_hours_is_dated_by_its_start(written, name, hours):
    dataset, times = ranged(f"date,{name},temp", "{:%F},{},{}", written, hours)
    assert holds(dataset, "temp", times)
    assert "dated by its start" in said(dataset, "Time")


@pytest.mark.parametrize("written", ["{0:02}:00-{1:02}:00", "{0:02}:00 to {1:02}:00"])
def test_the_end_of_a_range_is_no_offset(written):
    dataset, times = ranged("time,temp", "{:%F} {},{}", written, 6)
    assert holds(dataset, "temp", times)


def test_an_offset_is_no_end_of_a_range():
    assert holds(read(lines("time,temp", "{t:%F %R}-05:00,{v}", HOURS)), "temp", HOURS.tz_localize("-05:00"))


def test_forces_of_the_wind_are_no_hours():
    assert "force=3-4" in read(column_of(["1,3-4", "2,4-5"] * 4, "temp,force")).table


@pytest.mark.parametrize("written", RANGES)
def test_a_column_for_each_range_of_hours(written):
    header = ",".join(["date", *(written.format(hour, hour + 1) for hour in range(24))])
    rows = [",".join([f"{DAYS[day]:%F}", *map(str, VALUES[24 * day : 24 * day + 24])]) for day in range(3)]
    assert holds(read("\n".join([header, *rows, ""])), "value", HOURS)


def test_a_few_days_with_no_readable_hours_are_not_averaged():
    with pytest.raises(Refusal, match="more than once"):
        read(lines("date,temp", "{t:%F},{v}", HOURS))


@pytest.mark.parametrize(("names", "written"), [("week", "%G-W%V"), ("date", "%GW%V"), ("Year,Week", "%G,%V")])
def test_iso_weeks_are_dated_by_their_monday(names, written):
    mondays = pd.date_range("2019-12-16", periods=70, freq="7D")
    assert holds(read(lines(f"{names},temp", f"{{t:{written}}},{{v}}", mondays)), "temp", mondays)


def test_a_week_that_its_year_lacks_is_counted():
    dataset = read("year,week,temp\n2021,51,1\n2021,52,2\n2021,53,3\n2022,1,4\n")
    assert dataset.table["temp"].tolist() == [1, 2, 4]
    assert "row 4: 2021 53" in said(dataset, "Rows")


@pytest.mark.parametrize("name", ["year", "decimal date"])
@pytest.mark.parametrize(("into_month", "digits"), [(0, 2), (0, 3), (0.5, 2), (0.5, 4)])
def test_months_as_decimal_years(name, into_month, digits):
    rows = [f"{1958 + (i + into_month) / 12:.{digits}f},{VALUES[i]}" for i in range(40)]
    assert holds(read("\n".join([f"{name},co2", *rows, ""])), "co2", pd.date_range("1958", periods=40, freq="MS"))
