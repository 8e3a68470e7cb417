"""Habits of publishers and loggers that a plain reading would get wrong without a word."""

import pandas as pd
import pytest

from core.data.reading import Ambiguous
from tests.data.files import DAYS, HOURS, VALUES, column_of, holds, lines, read, reading, said


@pytest.mark.parametrize("name", ["Hora Medicao", "Termin"])
@pytest.mark.parametrize(("written", "step"), [("%H%M", "h"), ("%H%M", "30min"), ("%H%M", "6h"), ("%H", "3h")])
def test_a_time_of_day_under_any_name_is_not_taken_for_a_station(name, written, step):
    times = pd.date_range("2021-01-01", periods=144, freq=step)
    assert holds(read(lines(f"date;{name};temp", f"{{t:%F}};{{t:{written}}};{{v}}", times)), "temp", times)


def test_stations_numbered_like_hours_stay_stations():
    rows = "\n".join(f"{{t:%F}},{number},{{v}}" for number in range(1, 25))
    assert len(reading(lines("date,station,temp", rows)).datasets) == 24


def test_a_time_zone_is_no_time_of_day():
    found = reading(lines("city,date,Time zone,temp", "Hill,{t:%F},8,{v}\nVale,{t:%F},9,1"))
    assert holds(found.pick("Hill"), "temp")


def test_series_told_apart_by_a_column_of_no_known_name_are_pointed_out():
    dataset = reading(lines("date,where,temp", "{t:%F},Hill,{v}\n{t:%F},Vale,1")).pick("Hill")
    assert [entry.topic for entry in dataset.about.receipt.entries if entry.notable] == ["Stations"]


def test_an_empty_column_beside_repeated_dates_is_no_time_of_day():
    assert holds(reading(lines("city,date,co,temp", "Hill,{t:%F},,{v}\nVale,{t:%F},,1")).pick("Hill"), "temp")


@pytest.mark.parametrize("hours", [range(0, 24, 3), range(2, 24, 6), [0, *range(2, 24)]])
def test_columns_for_some_hours_of_the_day_unfold(hours):
    values = iter(VALUES)
    rows = [f"{day:%F}," + ",".join(str(next(values)) for _ in hours) for day in DAYS]
    times = [day + pd.Timedelta(hours=hour) for day in DAYS for hour in hours]
    assert holds(read("\n".join(["date," + ",".join(map(str, hours)), *rows, ""])), "value", times)


def test_columns_for_depths_do_not_unfold():
    assert list(read(lines("date,5,10,15,20", "{t:%F},{v},{v},{v},{v}")).table) == ["5", "10", "15", "20"]


def test_numbers_in_a_title_do_not_turn_tabs_into_spaces():
    header = "# Data for site 01646500\ndatetime\tdepth\tflow"
    dataset = read(lines(header, "{t:%F %R}\t\t{v}", HOURS))
    assert holds(dataset, "flow", HOURS)
    assert "tabs" in said(dataset, "Format")


def test_a_station_number_is_not_nitric_oxide():
    found = reading(lines("Station No,date,NO", "11,{t:%F},{v}\n12,{t:%F},1"))
    assert list(found.pick("11").table) == ["NO"]
    assert holds(found.pick("11"), "NO")


def test_spellings_of_one_word_share_an_indicator():
    text = lines("date,temp,wind", "{t:%F},{v},SE").replace("SE", "NW", 20).replace("SE", "se.", 2)
    table = read(text).table
    assert table.drop(columns="temp").sum().to_dict() == {"wind=NW": 20, "wind=SE": 20}


def test_thousands_commas_among_decimal_commas_are_asked_about():
    cells = [f"{number:,};2,5" for number in range(990, 1010)]
    with pytest.raises(Ambiguous, match=r"1,000 .* sensor disagrees"):
        read(column_of(cells, "sensor;temp", ";"))


@pytest.mark.parametrize("written", ["{t:%m/%d/%y %I:%M %p},", "{t:%d.%m.%Y},{t:%R}"])
def test_a_few_days_of_hours_show_their_date_order(written):
    dataset = read(lines("date,time,temp", written + ",{v}", HOURS))
    assert holds(dataset, "temp", HOURS)
    assert "run on from day to day" in said(dataset, "Time")


def test_units_that_look_like_marks_for_nothing_are_units():
    dataset = read(lines("date,temp,rain,waves\n,degC,mm,m", "{t:%F},{v},{v},{v}"))
    assert dataset.about.units == {"temp": "degC", "rain": "mm", "waves": "m"}


def test_sites_above_their_coordinates_name_the_columns():
    header = "Site,Hill,Vale\nLatitude,53.8,53.7\nLongitude,-1.5,-0.3\nDate,Ozone,Ozone"
    assert list(read(lines(header, "{t:%F},{v},{v}")).table) == ["Hill Ozone", "Vale Ozone"]


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        ([-9.99] * 3 + [-0.4, 0.5, 1.1], 3),
        ([-9.9] * 3 + [0.4, 0.5, 1.1], 3),
        ([-9.9] * 3 + [-0.4, -3.5, 1.1], 6),
    ],
)
def test_a_small_negative_code_is_known_by_the_readings_around_it(cells, count):
    assert read(column_of(cells)).table["x"].count() == count


def test_a_column_of_nothing_but_99_is_empty():
    assert list(read(lines("date,temp,tide", "{t:%F},{v},99.00")).table) == ["temp"]


def test_words_for_no_rain_are_zero():
    cells = ["No precipitation", "Trace of precipitation", "1.5"]
    assert read(column_of(cells, "RRR")).table["RRR"].tolist() == [0, 0, 1.5]


def test_counters_and_the_hours_of_extremes_are_no_readings():
    text = lines("instant,date,yr,mnth,horaPresMax,temp", "{i},{t:%F},0,{t:%m},{t:%d},{v}")
    assert list(read(text).table) == ["temp"]


@pytest.mark.parametrize("name", ["Time", "Settlement Period"])
@pytest.mark.parametrize("periods", [48, 96])
def test_numbered_periods_of_the_day_are_dated_by_their_start(name, periods):
    times = pd.date_range("2021-01-01", periods=3 * periods, freq=f"{1440 // periods}min")
    rows = [f"{time:%F},{i % periods + 1},{VALUES[i]}" for i, time in enumerate(times)]
    assert holds(read("\n".join([f"date,{name},load", *rows, ""])), "load", times)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("date,time,half,temp", "{t:%F},{t:%I:%M},{t:%p},{v}"),
        ("date,hour,half,temp", "{t:%F},{t:%I},{t:%p},{v}"),
        ("time,half,temp", "{t:%F %I:%M},{t:%p},{v}"),
    ],
)
def test_am_and_pm_may_have_a_column_of_their_own(header, row):
    assert holds(read(lines(header, row, HOURS)), "temp", HOURS)


@pytest.mark.parametrize("written", ["%y%m%d", "%d%m%y", "%d%m%Y", "%m%d%Y", "%Y%j", "%d:%m:%Y"])
def test_dates_without_the_usual_separators(written):
    days = pd.date_range("2020-10-01", periods=200)
    assert holds(read(lines("date,temp", f"{{t:{written}}},{{v}}", days)), "temp", days)


def test_a_logger_with_no_header_counts_the_days_of_the_year():
    hours = pd.date_range("2021-06-01", periods=96, freq="h")
    assert holds(read(lines("", "101,{t:%Y},{t:%j},{t:%H%M},{v}", hours)), "column 5", hours)


def test_a_second_date_with_no_name_is_no_reading():
    assert list(read(lines("", "{t:%Y%m%d},{t:%Y%m%d},{v}")).table) == ["column 3"]


@pytest.mark.parametrize(
    ("header", "row"), [("date,temp", '="{t:%F}",="{v}"'), ('"date,""temp"""', '"{t:%F},""{v}"""')]
)
def test_what_spreadsheets_wrap_round_cells_and_rows_comes_off(header, row):
    assert holds(read(lines(header, row)), "temp")


def one_after_the_other(name, first, second):
    return lines(f"{name},date,temp", f"{first},{{t:%F}},{{v}}", DAYS[:20]), lines(
        "", f"{second},{{t:%F}},{{v}}", DAYS[20:]
    )


@pytest.mark.parametrize("labels", [("101", "102"), ("A7", "B7")])
@pytest.mark.parametrize("files", [1, 2])
def test_stations_under_a_bare_id_stay_apart_though_their_periods_do_not_overlap(labels, files):
    first, second = one_after_the_other("ID", *labels)
    found = reading(first + second) if files == 1 else reading(first, "ID,date,temp\n" + second)
    assert holds(found.pick(labels[0]), "temp", DAYS[:20])
    assert holds(found.pick(labels[1]), "temp", DAYS[20:])


def test_a_change_of_sensor_is_pointed_out():
    dataset = read("".join(one_after_the_other("sensor id", 101, 102)))
    assert len(dataset.table) == 40
    assert "sensor id changes: 101, 102" in said(dataset, "Stations")


def test_an_id_that_numbers_the_rows_is_no_station():
    assert read(lines("ID,date,temp", "R{i},{t:%F},{v}")).about.receipt.clean
