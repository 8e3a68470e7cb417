import numpy as np
import pandas as pd
import pytest

from core.errors import Refusal
from tests.data.files import DAYS, HOURS, VALUES, holds, lines, read, reading, said

ROW = "{t:%Y-%m-%d},{v},7"
PLAIN = lines("date,temp,wind", ROW)


@pytest.mark.parametrize(
    "preamble",
    [
        "Daily weather\n\n",
        "sep=,\n",
        "2021-03-01\n",
        "Station,Hill top\nExported,2021-03-01\nHeight,12.5\n",
        "latitude,longitude,zone\n52.5,13.4,GMT\n\n",
        "# A remark, with commas, several of them\n" * 150,
    ],
    ids=range(6),
)
def test_whatever_stands_above_the_header_is_skipped(preamble):
    found = reading(preamble + PLAIN)
    assert holds(found.pick(), "temp")
    assert found.decided.header_row == preamble.count("\n") + 1


def test_the_header_row_can_be_overridden():
    text = "when,a,b\n" + PLAIN
    assert holds(read(text, header_row=2), "temp")
    assert holds(read(text, header_row=0), "column 2")
    with pytest.raises(Refusal, match="Row 500 is empty or past the end"):
        read(text, header_row=500)


def test_no_header():
    dataset = read(lines("", "{i},{t:%Y-%m-%d},{v}"))
    assert list(dataset.table) == ["column 3"]
    assert holds(dataset, "column 3")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Date,Temp,\n,min,max", ["Temp min", "Temp max"]),
        (",North,South\ndate,temp,temp", ["North temp", "South temp"]),
        ("# date,temp,wind", ["temp", "wind"]),
        ("date,temp,wind\n----,----,----", ["temp", "wind"]),
        ("date,temp,temp", ["temp", "temp 2"]),
        (",temp,wind", ["temp", "wind"]),
        ("date,101,102", ["101", "102"]),
    ],
)
def test_names_from_stacked_and_odd_headers(header, names):
    dataset = read(lines(header, ROW))
    assert list(dataset.table) == names
    assert holds(dataset, names[0])


def test_a_logger_with_rows_of_units_and_statistics():
    header = '"TOA5","Mast","CR1000","1234","Std.32","CPU:met.CR1","99","Hourly"\n"TIMESTAMP","RECORD","AirT","WS"\n'
    dataset = read(lines(header + '"TS","RN","Deg C","m/s"\n"","","Avg","Max"', '"{t}",{i},{v},"2"', HOURS))
    assert dataset.about.units == {"AirT Avg": "Deg C", "WS Max": "m/s"}
    assert holds(dataset, "AirT Avg", HOURS)


def test_columns_aligned_with_spaces_under_a_title():
    months = pd.date_range("1990-01-01", periods=30, freq="MS")
    header = "Hill top\nMissing data is marked by ---.\n   yyyy  mm   tmax    rain\n              degC      mm"
    text = lines(header, "   {t.year}  {t.month:2}  {v:5}     ---", months).rstrip() + "  Provisional\n"
    dataset = read(text)
    assert holds(dataset, "tmax", months)
    assert dataset.about.units == {"tmax": "degC"}


def test_a_header_that_does_not_match_its_rows_is_refused():
    with pytest.raises(Refusal, match="Row 2 has 4 cells where the header has 3"):
        read(lines("date temp wind", "{t:%Y%m%d} {v} 24 7"))


def test_blank_rows_repeated_headers_and_totals_are_no_readings():
    dataset = read(PLAIN.replace("2021-01-09", "\n,,\ndate,temp,wind\n2021-01-09") + "Total,120,280\n")
    assert holds(dataset, "temp")
    assert "1 repeat of the header" in said(dataset, "Rows")
    assert "row 45: Total" in said(dataset, "Rows")


def test_a_second_table_with_its_columns_swapped_is_refused():
    with pytest.raises(Refusal, match="Row 42 starts a second table"):
        read(PLAIN + lines("date,wind,temp", ROW, DAYS + pd.Timedelta(days=40)))


def test_tables_side_by_side_with_their_own_dates_are_refused():
    with pytest.raises(Refusal, match="side by side"):
        read(lines("date,temp,date,rain", "{t:%Y-%m-%d},{v},1999-{t:%m-%d},1"))


def test_a_row_whose_cells_have_shifted_is_left_out():
    dataset = read(PLAIN.replace(f"01-05,{VALUES[4]}", "01-05,3,5"))
    assert dataset.table.loc["2021-01-05"].isna().all()
    assert "row 6" in said(dataset, "Rows")


def test_a_last_row_that_was_cut_off_is_left_out():
    assert holds(read(PLAIN + "2021-02-10,1"), "temp")


def test_ids_coordinates_date_parts_and_flags_are_left_out_and_named():
    text = lines(
        "No,station_id,lat,date,year,month,NO,NO flag,QN_3,temp,Qtemp",
        "{i},77,52.1,{t:%Y-%m-%d},{t.year},{t.month},{v},E,3,{v},1",
    )
    dataset = read(text)
    assert list(dataset.table) == ["NO", "temp"]
    assert holds(dataset, "NO")
    assert all(name in said(dataset, "Left out") for name in ("No", "station_id", "lat", "year", "NO flag", "Qtemp"))
    assert list(read(text, keep=("month",)).table) == ["month", "NO", "temp"]
    with pytest.raises(Refusal, match="no column named moon"):
        read(text, keep=("moon",))


def test_a_reading_that_rises_by_one_or_never_changes_is_kept():
    assert list(read(lines("date,level,rain", "{t:%Y-%m-%d},{i},0")).table) == ["level", "rain"]


def test_text_with_a_few_values_becomes_indicators():
    text = lines("date,temp,wind,note", "{t:%Y-%m-%d},{v},NW,day {i}").replace("NW", "cv", 5).replace("cv", "", 1)
    dataset = read(text)
    assert (dataset.about.indicators, dataset.targets) == (("wind=NW", "wind=cv"), ["temp"])
    np.testing.assert_array_equal(dataset.table["wind=cv"][:6], [np.nan, 1, 1, 1, 1, 0])


def day_by_hour(labels, items=("PM2.5", "RAINFALL")):
    cells = {"PM2.5": lambda day: VALUES[24 * day : 24 * day + 24], "RAINFALL": lambda day: ["NR"] * 23 + [-1]}
    rows = [[f"2021/1/{day + 1}", "豐原", item, *cells[item](day)] for day in range(3) for item in items]
    return "\n".join(",".join(map(str, row)) for row in [["日期", "測站", "測項", *labels], *rows]).encode("big5")


@pytest.mark.parametrize("label", ["{}", "{:02}", "{:02}:00", "H{:02}", "{}時"])
def test_a_row_for_each_day_and_item_with_a_column_for_each_hour(label):
    dataset = read(day_by_hour([label.format(hour) for hour in range(24)]))
    assert list(dataset.table) == ["PM2.5", "RAINFALL"]
    assert holds(dataset, "PM2.5", HOURS)
    assert dataset.table["RAINFALL"].tolist() == [0] * 72
    assert "-1 read as 0, for a trace or none, in 3 cells" in said(dataset, "Numbers")


def test_hours_from_1_to_24_end_at_the_next_midnight():
    assert holds(read(day_by_hour(range(1, 25), ["PM2.5"])), "PM2.5", HOURS + pd.Timedelta(hours=1))


def test_a_row_for_each_year_with_a_column_for_each_month():
    months = pd.date_range("2001-01-01", periods=48, freq="MS")
    rows = [[2001 + year, *VALUES[12 * year : 12 * year + 12], 99] for year in range(4)]
    text = pd.DataFrame(rows, columns=["Year", *months[:12].strftime("%b"), "Annual"]).to_csv(index=False)
    assert holds(read("Anomalies\n" + text), "value", months)


def test_a_row_for_each_month_with_a_column_for_each_day():
    days = pd.date_range("2021-01-01", "2021-04-30")
    table = pd.Series(VALUES[: len(days)], [days.year.rename("year"), days.month.rename("month"), days.day]).unstack()
    assert holds(read(table.to_csv()), "value", days)


@pytest.mark.parametrize("header", ["date,parameter,value", "date,what,value", ""])
def test_a_row_for_each_time_and_parameter(header):
    assert holds(read(lines(header, "{t:%Y%m%d},TMAX,9\n{t:%Y%m%d},TMIN,{v}")), "TMIN")


def test_a_parameter_in_two_units_never_shares_a_column():
    text = lines("date,parameter,value,unit", "{t:%F},o3,{v},ppm\n{t:%F},o3,50,µg/m³\n{t:%F},no2,8,ppb")
    assert read(text).about.units == {"o3 (ppm)": "ppm", "o3 (µg/m³)": "µg/m³", "no2": "ppb"}


def test_parameters_down_the_rows_and_stations_across():
    text = lines("date,hour,type,1001A,1002A", "{t:%Y%m%d},{t.hour},AQI,5,6\n{t:%Y%m%d},{t.hour},PM2.5,1,{v}", HOURS)
    assert holds(reading(text).pick("1002A"), "PM2.5", HOURS)


def test_stations_become_a_group_and_any_of_their_labels_picks_one():
    found = reading(lines("station,name,lat,date,temp", "007,Hill,51.5,{t:%F},{v}\n12,Vale,50.1,{t:%F},1"))
    assert [(each.about.name, each.about.group) for each in found.datasets] == [
        ("data: 007 Hill", "data"),
        ("data: 12 Vale", "data"),
    ]
    assert all(holds(found.pick(label), "temp") for label in ("007", "7", "hill"))
    for label in (None, "Moor"):
        with pytest.raises(Refusal, match="007 Hill, 12 Vale"):
            found.pick(label)


def test_stations_under_any_column_name():
    assert holds(reading(lines("date,where,temp", "{t:%F},Hill,{v}\n{t:%F},Vale,1")).pick("Hill"), "temp")


def test_stations_with_separate_periods_are_not_one_series():
    text = lines("city,date,temp", "Hill,{t:%F},{v}") + lines("", "Vale,{t:%F},1", DAYS + pd.Timedelta(days=40))
    assert holds(reading(text).pick("Hill"), "temp")


def test_columns_named_for_stations_are_readings():
    rows = [f"{day:%F},{number % 5},{number % 7}" for number, day in enumerate(DAYS)]
    assert list(read("\n".join(["date,Station 1,City centre", *rows])).table) == ["Station 1", "City centre"]


def test_rows_of_one_time_that_nothing_tells_apart_are_refused():
    with pytest.raises(Refusal, match="40 times come more than once"):
        read(lines("date,temp", "{t:%F},{v}\n{t:%F},55.5"))


def test_files_are_joined_in_time_and_the_later_wins():
    header, *rows = PLAIN.splitlines(keepends=True)
    early = "".join([header, *rows[:20], "2021-01-21,77,7\n"])
    dataset = read(early, "".join([header, *rows[20:]]).replace(",", ";"))
    assert holds(dataset, "temp")
    assert "at 1 time they differ" in said(dataset, "Repeated times")


def test_files_of_different_stations_stay_apart():
    found = reading(lines("date,temp,station", "{t:%F},{v},Hill"), lines("date,temp,station", "{t:%F},1,Vale"))
    assert holds(found.pick("Hill"), "temp")


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (lines("date,temp", "{t:%F},55°C"), "same times with different readings"),
        (lines("date,temp", "{t},1°C", HOURS), "different time steps"),
        (lines("date,temp", "1999-{t:%m-%d},55°F"), "°C in one file and in °F"),
    ],
    ids=range(3),
)
def test_files_that_do_not_belong_together_are_refused(other, cause):
    with pytest.raises(Refusal, match=cause):
        read(lines("date,temp", "{t:%F},{v}°C"), other)
