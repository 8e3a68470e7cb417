import io
import zipfile

import pandas as pd
import pytest

from core.data import limits
from core.data.reading import MAX_BYTES, File
from core.errors import Refusal
from tests.data.files import lines, read, workbook


def with_sheet(write):
    """A workbook whose sheet is written by hand."""
    source = zipfile.ZipFile(io.BytesIO(workbook(Data=[["date", 1], ["x", 2]])))
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, write(source.read(name)) if "sheet1" in name else source.read(name))
    return stream.getvalue()


def test_the_limits_are_above_what_users_bring():
    assert MAX_BYTES >= 200 * 2**20
    assert limits.MAX_ROWS >= 2_000_000


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(MAX_BYTES + 2**20)
    with pytest.raises(Refusal, match="301 MB is more than the 300 MB"):
        File.open(tmp_path / "huge.csv")


def test_too_many_rows_or_columns():
    with pytest.raises(Refusal, match="5,000,002 rows"):
        read("date,x\n" + "2021-01-01,1\n" * (limits.MAX_ROWS + 1))
    with pytest.raises(Refusal, match="6,001 columns"):
        read(lines("date" + ",x" * 6000, "{t:%F}" + ",1" * 6000))


def test_one_long_row_cannot_widen_many_short_ones():
    with pytest.raises(Refusal, match="100,000,000 cells"):
        read("date,x\n" + "2021-01-01\n" * 10 + "2021-01-01,1\n" * 100_000 + "2021-01-02" + ",1" * 4000)


def test_a_stray_date_in_minute_data_is_named():
    minutes = pd.date_range("2021-01-01", periods=100, freq="min")
    with pytest.raises(Refusal, match="jump from 1921-01-01 00:00 to 2021-01-01 00:00"):
        read(lines("time,x", "{t},{v}", minutes) + "1921-01-01 00:00:00,1\n")


def test_a_workbook_that_unpacks_too_far(monkeypatch):
    monkeypatch.setattr("core.data.reading.workbook.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refusal, match="unpacks to 3 MB"):
        read(with_sheet(lambda xml: xml + b" " * 3 * 2**20))


def test_a_stray_cell_in_the_far_corner_of_a_sheet():
    with pytest.raises(Refusal, match="stray cell"):
        read(with_sheet(lambda xml: xml.replace(b'r="B2"', b'r="XFD1048576"')))


def test_parquet_that_unpacks_too_far(monkeypatch):
    monkeypatch.setattr("core.data.reading.parquet.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refusal, match="unpacks to more than"):
        read(pd.DataFrame({"note": ["long " * 100] * 10_000}).to_parquet())
