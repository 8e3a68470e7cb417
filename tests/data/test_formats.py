import io
import sys
from datetime import time

import pandas as pd
import pytest

from core.data.arrow import arrow_reader
from core.data.reading import File
from core.data.reading.grid import sample
from core.errors import Refusal
from tests.data.files import DAYS, HOURS, VALUES, holds, lines, read, reading, said, workbook

PLAIN = lines("date,temp", "{t:%Y-%m-%d},{v}")
ROWS = [["date", "temp"], *zip(DAYS, VALUES, strict=False)]


def test_a_clean_file_has_a_calm_receipt():
    dataset = read(PLAIN)
    assert holds(dataset, "temp")
    assert dataset.about.receipt.clean
    assert (dataset.about.name, dataset.about.group, dataset.times.name) == ("data", "", "time")


@pytest.mark.parametrize("separator", [";", "\t", "|", "，", " ", "   ", ", "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_usual_separator_and_line_end(separator, line_end):
    assert holds(read(PLAIN.replace(",", separator).replace("\n", line_end)), "temp")


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("utf-8", "日期,气温"),
        ("utf-8-sig", "date,Température"),
        ("utf-16", "日期,最低气温"),
        ("gbk", "日期,最低气温"),
        ("big5", "日期,相對濕度"),
        ("cp932", "日付,最低気温"),
        ("cp949", "날짜,평균기온"),
        ("cp1252", "date,Température (°C)"),
        ("cp1251", "Дата,Температура"),
    ],
)
def test_names_survive_each_encoding(encoding, header):
    found = reading(lines(header, "{t:%Y-%m-%d},{v}").encode(encoding))
    assert holds(found.pick(), header.split(",")[1])
    assert found.decided.encoding in said(found.pick(), "Encoding")


def test_the_encoding_can_be_overridden():
    content = lines("datum,teplota vzduchu ř", "{t:%Y-%m-%d},{v}").encode("cp1250")
    assert holds(read(content, encoding="cp1250"), "teplota vzduchu ř")
    assert "1 character could not be read" in said(read(content, encoding="utf-8"), "Encoding")
    with pytest.raises(Refusal, match="no encoding named klingon"):
        read(content, encoding="klingon")


def test_a_workbook_opens_at_its_first_series_and_offers_the_rest():
    content = workbook(Notes=[["Exported for you"]], Daily=ROWS, Other=[["date", "rain"], *ROWS[1:]])
    found = reading(content)
    assert holds(found.pick(), "temp")
    assert (found.sheets, found.decided.sheet) == (["Notes", "Daily", "Other"], "Daily")
    assert "Other" in said(found.pick(), "Sheet")
    assert holds(read(content, sheet="Other"), "rain")
    with pytest.raises(Refusal, match="Notes, Daily, Other"):
        read(content, sheet="Missing")


def test_a_workbook_with_a_date_cell_and_a_time_cell():
    rows = [[hour.date(), time(hour.hour), value] for hour, value in zip(HOURS, VALUES, strict=False)]
    assert holds(read(workbook(Data=[["Title"], [], ["Date", "Time", "temp"], *rows])), "temp", HOURS)


def test_an_open_document_spreadsheet():
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(stream := io.BytesIO(), engine="odf", index=False)
    assert holds(read(stream.getvalue()), "temp")


def test_parquet_with_a_zoned_index_and_single_precision():
    times = HOURS.tz_localize("Asia/Shanghai")
    assert holds(read(pd.DataFrame({"temp": VALUES[:72]}, times, dtype="float32").to_parquet()), "temp", times)


def test_the_largest_table_of_a_page_with_spans_and_no_end_tags():
    rows = lines("", "<tr><td>{t:%Y-%m-%d}<td><b>{v}</b>&deg;C<td>{i}")
    header = "<tr><th rowspan=2>Date<th colspan=2>Air</tr><tr><th>min<th>max</tr>"
    dataset = read(f"<html><table><tr><td>Menu</table><table>{header}{rows}</table>")
    assert holds(dataset, "Air min")
    assert dataset.unit("Air min") == "°C"


def test_saved_tianqi_months_are_joined():
    def page(month):
        cells = '<div class="th140">4℃</div><div class="th140">-6℃</div><div class="th140">晴</div>'
        days = "".join(f'<li><div class="th200">2024-{month}-0{day} 星期一</div>{cells}</li>' for day in (1, 2, 3))
        return f'<html><ul class="thrui">{days}</ul></html>'

    dataset = read(page("02"), page("01"))
    assert dataset.table.dropna().to_dict("list") == {"min": [-6] * 6, "max": [4] * 6, "mean": [-1] * 6}
    assert dataset.unit("min") == "°C"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("date,temp\n", "no rows"),
        ("name,age\nAnn,31\nBo,45\nCy,27\n", "no rows with a time"),
        ("a,b\n1,31\n5,45\n2,27\n", "No column holds dates"),
        (lines("date,note", "{t:%Y-%m-%d},note {i}"), "No column holds readings"),
        ("date,temp\n2021-01-01,4\n", "only one time"),
        ('{"time": []}', "JSON"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(1, 32)) * 99, "not text"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"PAR1 broken", "damaged"),
        ("<html><p>Nothing</p></html>", "no table"),
        (PLAIN.replace("2021-01-05,", '2021-01-05,"'), "row 6 is never closed"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_no_series_is_refused_by_name_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=f"^data.csv: .*{cause}"):
        read(content)


def test_opening_a_path(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"x")
    assert File.open(tmp_path / "a.csv") == File("a.csv", b"x")
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(Refusal, match="Cannot open"):
            File.open(path)


def test_a_sample_of_a_column_in_several_pieces_keeps_each_cell_with_its_row():
    pieces = [pd.Series(rows, rows, name="x").astype("str") for rows in (range(1, 700), range(700, 9000), [9000])]
    some = sample(pd.concat(pieces))
    assert some.astype(int).tolist() == some.index.tolist()
    assert (some.name, some.index[0]) == ("x", 1)
    assert some.index[-1] > 8000


def test_arrow_holds_none_of_pythons_bytes():
    content = b"date,temp\n" * 100
    before = sys.getrefcount(content)
    reader = arrow_reader(content)
    assert sys.getrefcount(content) == before
    assert reader.read() == content
