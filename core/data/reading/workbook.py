"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from python_calamine import CalamineError, CalamineWorkbook

from core.data.limits import MAX_UNPACKED_BYTES, check_size
from core.data.reading.grid import Grid, cells_from
from core.errors import Refusal

FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Za-z]{1,7})(\d{1,12})["'][^>/]*>""")


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _refusing_damage():
            if content.startswith(b"PK"):
                _check_unpacked(zipfile.ZipFile(io.BytesIO(content)))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheets = list(self._book.sheet_names)

    def grid(self, sheet: str) -> Grid:
        with _refusing_damage():
            cells = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            last_row, last_column = cells.end or (0, 0)
            check_size(last_row + 1, last_column + 1, "The sheet")
            rows = cells.to_python(skip_empty_area=False)
        return Grid(cells_from([[_text(cell) for cell in row] for row in rows]))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    # A time of 24:00 is stored as day 1 of the spreadsheet's calendar.
    return "24:00" if isinstance(cell, date) and str(cell) in ("1899-12-31", "1900-01-01 00:00:00") else str(cell)


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    """Calamine sets memory aside for every cell up to the farthest, and ends the process if there is not enough."""
    if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
        raise Refusal("It is a zip archive. Unpack it, and open the files inside.")
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to {size / 2**20:,.0f} MB, and Morrow reads up to {MAX_UNPACKED_BYTES // 2**20} MB. "
            "Save the sheet as CSV."
        )
    for part in archive.infolist():
        rows, letters, rest = 0, b"", b""
        with archive.open(part) as stream:
            while chunk := stream.read(2**22):
                found = FILLED_CELL.findall(rest + chunk)
                rows = max([rows, *map(int, {row for _, row in found})])
                letters = max({letters, *(column.upper() for column, _ in found)}, key=lambda each: (len(each), each))
                rest = chunk[-500:]
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        check_size(rows, columns, "A sheet", "Delete any stray cell far from the data, or save the data as CSV.")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    damage = (CalamineError, zipfile.BadZipFile, zlib.error, OSError, ValueError, EOFError, RuntimeError, OverflowError)
    try:
        yield
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, damage) and type(error).__name__ != "PanicException":
            raise
        raise Refusal("The workbook is damaged or has a password. Open it and save it again, or as CSV.") from error
