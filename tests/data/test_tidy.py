import codecs
import csv
import io

import numpy as np
import pandas as pd
import pytest

from core.data.tidy import tidy_csv, to_csv
from tests.data.files import HOURS, lines, read


def test_numbers_are_written_without_noise():
    table = pd.DataFrame({"a": [0.1 + 0.2, np.nan, -0.0], "b": np.float32([12.3, 1, -2.5]), "c": [1, 2, 3]})
    assert to_csv(table) == b"a,b,c\n0.3,12.3,1\n,1,2\n0,-2.5,3\n"


@pytest.mark.parametrize(
    ("time", "written"),
    [
        ("2021-01-02", b"2021-01-02"),
        ("2021-01-02 03:04", b"2021-01-02T03:04:00"),
        ("2021-01-02 00:00-03:30", b"2021-01-02T00:00:00-03:30"),
    ],
)
def test_times_are_iso_8601(time, written):
    assert to_csv(pd.DataFrame({"time": [pd.Timestamp(time), pd.NaT], "x": 1})) == b"time,x\n" + written + b",1\n,1\n"


def test_no_text_becomes_a_formula():
    texts = ["=1+1", "+1", "-x", "@sum", "\t=1", ' =a,"b"\nc']
    rows = list(csv.reader(io.StringIO(to_csv(pd.DataFrame({"=name": texts, "x": -1.5})).decode())))
    assert rows == [["'=name", "x"], *(["'" + text, "-1.5"] for text in texts)]


def test_a_byte_order_mark_only_where_excel_needs_one():
    assert to_csv(pd.DataFrame({"id": ["id_0"], "value": [1.0]})) == b"id,value\nid_0,1\n"
    assert to_csv(pd.DataFrame({"气温": [1]})) == codecs.BOM_UTF8 + "气温\n1\n".encode()


def test_an_empty_table_is_its_header():
    assert to_csv(pd.DataFrame(columns=["a", "b"])) == b"a,b\n"


@pytest.mark.parametrize("offset", ["", "+05:30"])
def test_a_tidy_csv_gives_the_same_dataset(offset):
    text = lines("time,气温 (℃),-x,wind", "{t}" + offset + ",{v},0,NW", HOURS.delete([5, 6])).replace("NW", "cv", 9)
    dataset = read(text)
    again = read(tidy_csv(dataset))
    pd.testing.assert_frame_equal(again.table, dataset.table, check_exact=True)
    assert again.about.model_dump(exclude={"receipt"}) == dataset.about.model_dump(exclude={"receipt"})
