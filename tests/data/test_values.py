import numpy as np
import pytest

from core.data.reading import Ambiguous
from tests.data.files import column_of, read, said

NAN = np.nan


def values(cells, name="x", **options):
    """The cells as read, beside a second column that keeps every row in the table."""
    text = column_of([f"{cell}\t1" for cell in cells], f"{name}\tother", "\t")
    return read(text, **options).table[name].to_numpy()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "-2,25", ",5", "3"], [1.5, -2.25, 0.5, 3]),
        (["1,013.2", "998.1", "1,002"], [1013.2, 998.1, 1002]),
        (["1.013,2", "998,1", "1.002"], [1013.2, 998.1, 1002]),
        (["1\u00a0013,2", "998,1", "1'002"], [1013.2, 998.1, 1002]),
        (["1,013", "998", "1,002"], [1013, 998, 1002]),
        (["−3.5", "+2", "１２．５", "1e2", "4-"], [-3.5, 2, 12.5, 100, -4]),
        (["(3.5)", "2", "1"], [-3.5, 2, 1]),
        (["(3.5)", "-2", "1"], [NAN, -2, 1]),
        (["-3℃", "4 °C", "5°", "6"], [-3, 4, 5, 6]),
        (["3°C", "4°C", "40°F"], [3, 4, NAN]),
        (["1", "NA", "n/a", "--", "", "NaN", "null", "M", "2"], [1, *[NAN] * 7, 2]),
        (["1", "34#", "0x", "5*", "7A", "<2", "3", "4"], [1, *[NAN] * 5, 3, 4]),
        (["1", "inf", "2", "1e999"], [1, NAN, 2, NAN]),
    ],
)
def test_numbers_as_they_are_written(cells, expected):
    np.testing.assert_array_equal(values(cells), expected)


def test_a_number_that_fits_both_marks_asks():
    cells = ["1,013", "2,250", "3,125"]
    with pytest.raises(Ambiguous) as raised:
        values(cells)
    assert (raised.value.option, raised.value.choices) == ("decimal", ("point", "comma"))
    assert values(cells, decimal="point").tolist() == [1013, 2250, 3125]
    assert values(cells, decimal="comma").tolist() == [1.013, 2.25, 3.125]


def test_the_other_columns_settle_the_mark():
    assert read(column_of(["1.013;2,5", "1.002;3,5"], "p;t", ";")).table["p"].tolist() == [1013, 1002]


def test_units_come_from_names_and_cells():
    dataset = read(column_of(["1,2 km/h,3", "4,5 km/h,6"], "temp (°C),wind,CO(GT)"))
    assert dataset.about.units == {"temp (°C)": "°C", "wind": "km/h"}


@pytest.mark.parametrize("cells", [["0℃/-9℃", "-2℃ / -7℃"], ["-9~0℃", "-7~-2℃"]])
def test_high_and_low_in_one_cell(cells):
    dataset = read(column_of(cells, "气温"))
    assert dataset.table.to_dict("list") == {"气温 high": [0, -2], "气温 low": [-9, -7]}
    assert dataset.unit("气温 low") == "°C"


def test_no_rain_and_a_trace_are_zero_for_rain_alone():
    assert values(["NR", "T", "2.5"], "Rainfall").tolist() == [0, 0, 2.5]
    np.testing.assert_array_equal(values(["NR", "1", "2.5"], "PM10"), [NAN, 1, 2.5])


def test_codes_and_marked_cells_are_counted_and_small_negatives_kept():
    dataset = read(column_of([12, -999, -2, "0#", -999, "oops", 40, -1], "PM2.5"))
    np.testing.assert_array_equal(dataset.table["PM2.5"], [12, NAN, -2, NAN, NAN, NAN, 40, -1])
    assert "-999 taken as missing 2 times" in said(dataset, "Missing codes")
    assert "1 cell taken as missing (first in row 5: 0#)" in said(dataset, "Marked invalid")
    assert "first in row 7: oops" in said(dataset, "Unreadable cells")
    assert not dataset.about.receipt.clean


@pytest.mark.parametrize(
    ("name", "others", "code"),
    [
        *(("temp", [-20, 30], code) for code in (-9999, -999.9, -200, -99.9, 99.9, 999.9, 9999.9, 32766, 9.97e36)),
        ("pressure", [990, 1030], 9999.9),
        ("sensor", [650, 2040], -200),
        ("WIND_DIREC", [10, 350], 888),
        ("WIND_DIREC", [10, 350], 999),
    ],
)
def test_a_code_that_cannot_be_a_reading_is_missing(name, others, code):
    np.testing.assert_array_equal(values([*others, code], name), [*others, NAN])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("temp", [3, -1, 0]),
        ("pressure", [1004, 999, 999.9]),
        ("pressure", [999, 999, 999]),
        ("PM2.5", [20, 700, 999]),
        ("PM2.5", [20, 30, 99]),
        ("humidity", [40, 99, 99, 99]),
        ("tenths", [-120, -99, -200, 50]),
        ("visibility", [300, 9999, 9999]),
    ],
)
def test_a_number_that_can_be_a_reading_stays(name, cells):
    assert values(cells, name).tolist() == cells


def test_the_codes_can_be_overridden():
    assert values([5, -999, -1], missing_codes=()).tolist() == [5, -999, -1]
    np.testing.assert_array_equal(values([5, -999, -1], missing_codes=(-1,)), [5, -999, NAN])


@pytest.mark.parametrize("code", [-127, -273.15, -3276.8, 6553.5, -99.5, -998, -9996])
def test_the_codes_of_faults_are_missing(code):
    np.testing.assert_array_equal(values([3.5, code, -8.1, code], "temp"), [3.5, NAN, -8.1, NAN])


def test_a_cold_day_in_tenths_is_no_fault():
    assert values([35, -127, -20], "temp").tolist() == [35, -127, -20]


def test_words_for_below_zero():
    assert values(["02", "M05", "零下3.5", "1"], "temp").tolist() == [2, -5, -3.5, 1]
