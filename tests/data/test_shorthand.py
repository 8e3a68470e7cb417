"""Numbers that the quantity could not have as they stand."""

import numpy as np
import pytest

from tests.data.files import column_of, read, said

NAN = np.nan


def one_column(cells, name, **options):
    dataset = read(column_of([f"{cell},1" for cell in cells], f"{name},other"), **options)
    return dataset, dataset.table[name].to_numpy()


@pytest.mark.parametrize("name", ["20-20时累计降水量", "PRE_Time_2020", "V13305"])
@pytest.mark.parametrize("codes", [[30012, 31005, 32003, 32700], [999612, 999705, 999803, 999990]])
def test_coded_amounts_of_rain_are_missing(name, codes):
    dataset, values = one_column([0, 12, *codes, 0, 1040], name)
    np.testing.assert_array_equal(values, [0, 12, *[NAN] * 4, 0, 1040])
    assert f"such as {codes[0]} taken as missing 4 times" in said(dataset, "Missing codes")
    assert "None" not in said(dataset, "Missing codes")


@pytest.mark.parametrize(
    ("name", "mark"), [("rain", -1), ("Sunshine", -1), ("Snow depth", -1), ("RH", -1), ("rr", -0.1)]
)
def test_a_negative_mark_for_a_trace_or_none_is_zero(name, mark):
    dataset, values = one_column([mark, 0, 12, mark, -9999], name)
    np.testing.assert_array_equal(values, [0, 0, 12, 0, NAN])
    assert f"{mark} read as 0, for a trace or none, in 2 cells" in said(dataset, "Numbers")
    assert not dataset.about.receipt.clean


@pytest.mark.parametrize("name", ["RH", "wind speed", "cloud cover"])
def test_minus_one_is_missing_where_there_is_no_trace(name):
    dataset, values = one_column([6, -1, 8], name)
    np.testing.assert_array_equal(values, [6, NAN, 8])
    assert "-1 taken as missing 1 time" in said(dataset, "Missing codes")


def test_the_missing_codes_overrule_the_shorthand():
    np.testing.assert_array_equal(one_column([3, -1, 0], "rain", missing_codes=(-1,))[1], [3, NAN, 0])
    assert one_column([3, -1, 31005], "rain", missing_codes=())[1].tolist() == [3, -1, 31005]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["998.7", "999.5", "000.0", "000.4", "012.3"], [998.7, 999.5, 1000, 1000.4, 1012.3]),
        (["9987", "9995", "0", "4", "123"], [9987, 9995, 10000, 10004, 10123]),
    ],
)
def test_the_dropped_thousand_of_a_pressure_is_restored(cells, expected):
    dataset, values = one_column(cells, "pressure")
    assert values.tolist() == expected
    assert "restored in 3 cells" in said(dataset, "Numbers")


def test_a_pressure_of_zero_is_missing():
    np.testing.assert_array_equal(one_column([998.7, 0, 999.5], "pressure")[1], [998.7, NAN, 999.5])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("pressure", ["998.7", "999.5", "29.92"]),
        ("pressure", ["987", "995", "004", "123"]),
        ("pressure", ["012.3", "014.1"]),
        ("snow depth", ["-1", "-2", "14"]),
    ],
)
def test_what_cannot_be_mended_is_kept_and_pointed_out(name, cells):
    dataset, values = one_column(cells, name)
    assert values.tolist() == list(map(float, cells))
    assert name in said(dataset, "Doubtful readings")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("visibility", [0, 200, 30000]),
        ("annual rain", [21000, 31005, 28000]),
        ("load", [900, 31005, 1200]),
        ("PM2.5", [0, -1, 12]),
        ("snow temperature", [0, -1, 0]),
        ("snow depth change", [0, -1, 4]),
        ("x", [0, -1, 4]),
        ("pressure", [29.92, 30.01]),
        ("pressure", [99.5, 101.3]),
        ("vapour pressure", ["009.1", "012.3"]),
    ],
)
def test_possible_readings_stay_without_a_word(name, cells):
    dataset, values = one_column(cells, name)
    assert values.tolist() == list(map(float, cells))
    assert dataset.about.receipt.clean
