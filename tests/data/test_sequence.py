"""Times that only the order of the rows or columns shows to be other than they read."""

import pandas as pd
import pytest

from core.errors import Refusal
from tests.data.files import DAYS, HOURS, VALUES, holds, lines, read, reading, said

HOUR = pd.Timedelta(hours=1)


def swapped_where_possible(usual, swapped):
    rows = [f"{day.strftime(swapped if day.day <= 12 else usual)},{VALUES[i]}" for i, day in enumerate(DAYS)]
    return "\n".join(["date,temp", *rows, ""])


@pytest.mark.parametrize("forms", [("%d/%m/%Y", "%m/%d/%Y"), ("%Y-%m-%d", "%Y-%d-%m")])
def test_days_and_months_that_a_spreadsheet_swapped_are_swapped_back(forms):
    dataset = read(swapped_where_possible(*forms))
    assert holds(dataset, "temp")
    assert "swapped back in 19 rows" in said(dataset, "Time")


def test_a_chosen_date_order_holds_for_every_row():
    dataset = read(swapped_where_possible("%d/%m/%Y", "%m/%d/%Y"), date_order="day-first")
    assert dataset.table.at[pd.Timestamp("2021-12-01"), "temp"] == VALUES[11]


def test_dates_sorted_as_text_are_not_swapped():
    header, *rows = lines("date,temp", "{t:%d/%m/%Y},{v}").splitlines()
    assert holds(read("\n".join([header, *sorted(rows), ""])), "temp")


def test_a_midnight_after_the_other_hours_ends_its_day():
    rows = [f"{time:%F},{time + HOUR:%R},{name},{VALUES[i]}" for i, time in enumerate(HOURS) for name in "AB"]
    dataset = reading("\n".join(["date,time,station,temp", *rows, ""])).pick("B")
    assert holds(dataset, "temp", HOURS + HOUR)
    assert "read as 24:00 in 6 rows" in said(dataset, "Time")


def test_a_midnight_that_opens_the_day_of_the_next_station_stays():
    rows = [
        f"{HOURS[i]},{station},{VALUES[i]}"
        for day in range(3)
        for station in "ABCDEFGH"
        for i in range(24 * day, 24 * day + 24)
    ]
    assert holds(reading("\n".join(["time,station,temp", *rows, ""])).pick("B"), "temp", HOURS)


def test_a_midnight_in_a_file_that_runs_backwards_begins_its_day():
    header, *rows = lines("time,temp", "{t},{v}", HOURS).splitlines()
    assert holds(read("\n".join([header, *rows[::-1], ""])), "temp", HOURS)


def across(corner, labels, names):
    values = iter(VALUES)
    rows = [",".join([label, *(str(next(values)) for _ in names)]) for label in labels]
    return read("\n".join([",".join([corner, *names]), *rows, ""]))


@pytest.mark.parametrize("start", ["2021-01-01 01:00", "2021-01-01 07:00", "2020-12-31 21:00"])
def test_columns_of_hours_that_cross_midnight(start):
    times = pd.date_range(start, periods=72, freq="h")
    dataset = across("date", DAYS[:3].strftime("%F"), times[:24].strftime("%H:%M"))
    assert holds(dataset, "value", times)
    assert not dataset.about.receipt.clean


@pytest.mark.parametrize("start", ["2000-10", "2001-04", "2001-07"])
def test_columns_of_months_that_cross_new_year(start):
    times = pd.date_range(start, periods=48, freq="MS")
    dataset = across("year", ["2001", "2002", "2003", "2004"], times[:12].strftime("%b"))
    assert holds(dataset, "value", times)
    assert "Read as of the year" in said(dataset, "Layout")


@pytest.mark.parametrize("written", ["%b %d", "%b-%d"])
def test_days_with_no_year_do_not_pass_for_months(written):
    with pytest.raises(Refusal, match="no year"):
        read(lines("date,temp", f"{{t:{written}}},{{v}}"))
