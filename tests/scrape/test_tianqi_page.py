import re

import numpy as np
import pandas as pd
import pytest

from core.data.tianqi_page import read_month
from tests.stand_ins import tianqi_days, tianqi_page

DAYS = tianqi_days("2024-02", "2024-02")
PAGE = tianqi_page(DAYS)


def assert_reads(page, days):
    pd.testing.assert_frame_equal(read_month(page), days, check_freq=False)


@pytest.mark.parametrize("page", [PAGE, tianqi_page(DAYS, rows=31, chart=False), tianqi_page(DAYS, rows=31)])
def test_a_whole_month_is_read_with_its_minus_signs(page):
    assert (DAYS["min"] < 0).any()
    assert_reads(page, DAYS)


def test_a_row_gives_the_high_first():
    row = "".join(f'<div class="th140">{cell}</div>' for cell in ("-2℃", "-13℃", "晴", "北风"))
    days = read_month(f'<ul class="thrui"><li><div class="th200">2020-01-05 星期日</div>{row}</li></ul>')
    assert days.loc["2020-01-05"].to_dict() == {"min": -13, "max": -2, "mean": -7.5}


@pytest.mark.parametrize(
    "page",
    [
        tianqi_page(DAYS, chart=False),
        PAGE.replace("hightemp", "was_high").replace("lowtemp", "hightemp").replace("was_high", "lowtemp"),
        re.sub(r"(lowtemp = .*), -?\d+\]", r"\1]", PAGE),
        PAGE.replace("28, 29]", "29, 30]"),
        PAGE.replace("28, 29]", "28, 28]"),
    ],
    ids=["absent", "disagrees with the rows", "one value short", "not in the calendar", "a day twice"],
)
def test_a_doubtful_chart_is_not_used(page):
    assert_reads(page, DAYS.head(10))


@pytest.mark.parametrize("gap", ['""', "null", '"-"'])
def test_gaps_in_rows_and_chart_stay_gaps(gap):
    page = re.sub(r'(hightemp = .*, )"-?\d+"\]', rf"\1{gap}]", re.sub(r">-?\d+℃<", "><", PAGE, count=1))
    days = DAYS.copy()
    days.iloc[[0, -1], 1:] = np.nan
    assert_reads(page, days)


@pytest.mark.parametrize(
    "page", ["", "<h1>页面不存在</h1>", '<ul class="thrui"></ul>', "time,min\n2020-01-01,3", "<![x]"]
)
def test_another_page_is_not_a_month(page):
    assert read_month(page) is None
