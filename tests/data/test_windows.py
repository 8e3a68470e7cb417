import numpy as np
import pytest

from core.data.windows import read_answers, read_windows
from core.errors import Refusal
from tests.data.files import as_file, lines, read

WINDOWS = "id_0,PM2.5,1,2,-1\nid_0,RAINFALL,NR,0.5,NR\nid_10,RAINFALL,1,NR,NR\nid_10,PM2.5,4,5#,6\n"


@pytest.mark.parametrize(
    "text", [WINDOWS, "\ufeff" + WINDOWS.replace(",", ";").replace("\n", "\r\n"), "id,item,1,2,3\n" + WINDOWS]
)
def test_windows_by_id_hour_and_item(text):
    windows = read_windows(as_file(text))
    assert (windows.ids, windows.items) == (["id_0", "id_10"], ["PM2.5", "RAINFALL"])
    np.testing.assert_array_equal(windows.values, [[[1, 0], [2, 0.5], [-1, 0]], [[4, 1], [np.nan, 0], [6, 0]]])


@pytest.mark.parametrize(
    "text",
    ["", "id,value\nid_0,1\nid_1,2\n", lines("date,temp", "{t:%F},{v}"), lines("", "A,TMAX,{t:%Y%m%d},{v}")],
    ids=range(4),
)
def test_other_files_are_not_windows(text):
    assert read_windows(as_file(text)) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WINDOWS + "id_11,PM2.5,1,2,3\n", "id_11 differs"),
        (WINDOWS.replace("4,5#,6", "4,5"), "Row 4 has more or fewer hours"),
        (WINDOWS.replace("5#", "five"), "five in row 4"),
    ],
    ids=range(3),
)
def test_faulty_windows_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_windows(as_file(text))


def test_windows_are_no_dataset():
    with pytest.raises(Refusal, match="predicting with a trained run"):
        read(WINDOWS)


@pytest.mark.parametrize("header", ["id,value\n", ""])
def test_answers(header):
    assert read_answers(as_file(header + "id_0,27\nid_1,-1.5\n")).to_dict() == {"id_0": 27, "id_1": -1.5}


@pytest.mark.parametrize("text", [WINDOWS, "id,value\n", "id_0,1\nid_0,2\n", "id_0,1\nid_1,high\n"])
def test_faulty_answers_are_refused(text):
    with pytest.raises(Refusal, match=r"^data\.csv"):
        read_answers(as_file(text))
