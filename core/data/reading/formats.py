"""From a file to its grids, by what the file holds and not by what it is called."""

import re
from collections.abc import Callable

from core.data.reading.decoding import decode
from core.data.reading.delimited import read_delimited
from core.data.reading.file import File, check_bytes
from core.data.reading.grid import Grid
from core.data.reading.log import Log
from core.data.reading.page import read_page
from core.data.reading.parquet import read_parquet
from core.data.reading.workbook import Workbook
from core.errors import Refusal

UNREAD = {
    b"\x1f\x8b": "It is compressed with gzip. Unpack it, and open the file inside.",
    b"%PDF": "It is a PDF. Copy its table to a spreadsheet.",
    b"CDF\x01": "It is NetCDF. Export one place as CSV.",
    b"\x89HDF": "It is NetCDF or HDF. Export one place as CSV.",
}


def open_file(file: File, log: Log) -> tuple[list[str], Callable[[str], Grid]]:
    """The names of the sheets, and how to get one. A format without sheets has one, with no name."""
    content = file.content
    check_bytes("It", len(content))
    for start, refusal in UNREAD.items():
        if content.startswith(start):
            raise Refusal(refusal)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        log.note("Format", "Workbook")
        book = Workbook(content)
        return book.sheets, book.grid
    if content.startswith(b"PAR1"):
        log.note("Format", "Parquet")
        return [""], lambda _: read_parquet(content)
    text = decode(content, log)
    if re.match(r"\s*<", text) and re.search(r"(?i)<(html|!doctype html|table|body|div|ul)\b", text):
        log.note("Format", "Web page")
        tables = read_page(text)
        return list(tables), tables.__getitem__
    if re.match(r'\s*(\[\s*)?\{\s*"|\s*<\?xml', text):
        raise Refusal("It is JSON or XML. Export the data as CSV or as a workbook.")
    grid = read_delimited(text, log, content if log.decided["encoding"] == "utf-8" and content.isascii() else b"")
    return [""], lambda _: grid
