"""Random series in random dialects come back whole, and damaged files give a result or a refusal."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.tidy import tidy_csv
from core.data.windows import read_answers, read_windows
from core.errors import Refusal
from tests.data.files import DAYS, HOURS, VALUES, as_file, lines, read, reading, workbook

NAMES = {
    "utf-8": ["temp", "最低气温", "wind, gusts"],
    "utf-8-sig": ["PM2.5", "Température", "=rain"],
    "utf-16": ["湿度", "o3", "p"],
    "gbk": ["最低气温", "相对湿度", "降水量"],
    "cp1252": ["Température", "Humidité", "Précipitations"],
}


@given(
    seed=st.integers(0, 2**32),
    start=st.dates(pd.Timestamp("1950").date(), pd.Timestamp("2024").date()),
    freq=st.sampled_from(["D", "6h", "90min"]),
    date_form=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d", "%d %b %Y"]),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    missing=st.sampled_from(["", "NA", "-999", "--", "12#"]),
    encoding=st.sampled_from(list(NAMES)),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from([[], [["Weather report"], []], [["Station", "Hill"], ["Height", "12"]]]),
    split_time=st.booleans(),
    shuffled=st.booleans(),
)
def test_a_random_series_in_a_random_dialect_comes_back(
    seed, start, freq, date_form, separator, decimal, missing, encoding, quoting, line_end, title, split_time, shuffled
):
    rng = np.random.default_rng(seed)
    times = pd.date_range(start, periods=400, freq=freq, name="time", unit="us")
    table = pd.DataFrame(rng.normal(5, 12, (400, 3)).round(2), times, NAMES[encoding])
    table.iloc[1:-1] = table.iloc[1:-1].mask(rng.random((398, 3)) < 0.1)
    rows = [
        [
            *([time.strftime(date_form), f"{time:%H:%M}"] if split_time else [time.strftime(date_form + " %H:%M")]),
            *(missing if np.isnan(value) else str(value).replace(".", decimal) for value in values),
        ]
        for time, *values in table.itertuples()
    ]
    if shuffled:
        rng.shuffle(rows)
    header = ["Date", *["Time"] * split_time, *table.columns]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end).writerows([*title, header, *rows])

    dataset = read(text.getvalue().encode(encoding))
    pd.testing.assert_frame_equal(dataset.table, table, check_freq=False, check_exact=True)
    pd.testing.assert_frame_equal(read(tidy_csv(dataset)).table, dataset.table, check_exact=True)


ORIGINALS = {
    "plain": lines("date,temp,wind", "{t:%F},{v},NW", DAYS[:8]).encode(),
    "dialect": lines('Title\n"Date";Time;T (°C);hl', "{t:%d/%m/%y;%H:%M};{i},5;4℃/-{i}℃", HOURS[::-6]).encode(),
    "long": lines(
        "site,time,parameter,value,unit", "A,{t:%FT%T}+01:00,o3,{v},ppm\nB,{t}Z,no2,2,ppb", HOURS[:6]
    ).encode(),
    "spaced": lines("year mm dd hh x\n     degC", "{t:%Y %m %d %H} {v}", HOURS[:9]).encode(),
    "hours": lines("date,item," + ",".join(map(str, range(24))), "{t:%F},PM10" + ",{v}" * 24, DAYS[:3]).encode(),
    "windows": lines("", "id_{i},PM2.5,{v},2,3\nid_{i},RAINFALL,NR,1,NR", DAYS[:4]).encode(),
    "page": lines("<table><tr><th colspan=1>date<th>x", "<tr><td>{t:%F}<td>{v}", DAYS[:6]).encode(),
    "workbook": workbook(Data=[["date", "x"], *zip(DAYS[:6], VALUES, strict=False)]),
    "parquet": pd.DataFrame({"x": VALUES[:6]}, DAYS[:6]).to_parquet(),
}
SPLINTERS = [*(bytes([byte]) for byte in b'\0\n\r\t ",;-./:#09e\xff'), b"99999999999999999999", "²٣".encode(), b""]


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 6])):
        start, length = rng.randrange(len(content) + 1), rng.choice([0, 1, 1, 4, 30])
        middle = rng.choice([rng.choice(SPLINTERS), content[rng.randrange(len(content) + 1) :][:length]])
        content = content[:start] if rng.random() < 0.15 else content[:start] + middle + content[start + length :]
    return content


def read_in_every_way(content):
    for attempt in (read_windows, read_answers, lambda file: reading(file.content).datasets):
        try:
            result = attempt(as_file(content))
        except Refusal as refusal:
            result = None
            assert str(refusal).endswith(".")
    for dataset in result or []:
        assert len(dataset.table) > 1
        assert dataset.times.is_monotonic_increasing
        assert dataset.table.columns.is_unique
        assert set(dataset.table.dtypes) == {np.dtype(float)}
        assert not np.isinf(dataset.table).any(axis=None)


@pytest.mark.parametrize("kind", ORIGINALS)
def test_a_damaged_file_gives_a_result_or_a_refusal(kind):
    rng = random.Random(kind)
    for _ in range(12):
        read_in_every_way(damaged(ORIGINALS[kind], rng))
