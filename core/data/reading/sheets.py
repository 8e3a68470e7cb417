"""Choosing the sheet of a file that holds the series."""

from dataclasses import dataclass

from core.data.options import ReadOptions
from core.data.reading.file import File
from core.data.reading.formats import open_file
from core.data.reading.grid import Grid
from core.data.reading.header import find_table
from core.data.reading.log import Ambiguous, Log
from core.data.reading.records import Records, read_records
from core.data.reading.undated import window_rows
from core.data.wording import listed
from core.errors import Refusal


@dataclass(frozen=True, eq=False)
class Sheet:
    records: list[Records]
    columns: list[str]
    log: Log
    names: list[str]
    """Of all the sheets in the file."""


def read_sheet(file: File, options: ReadOptions) -> Sheet:
    """The chosen sheet, or else the first that holds a series. A refusal names the file."""
    try:
        return _first_readable(file, Log(options))
    except Refusal as refusal:
        refusal.args = (f"{file.name}: {refusal}",)
        raise


def _first_readable(file: File, opened: Log) -> Sheet:
    names, grid_of = open_file(file, opened)
    chosen = opened.options.sheet if any(names) else None
    if chosen and chosen not in names:
        raise Ambiguous(f"There is no sheet named {chosen}. Choose one of {listed(names, 30)}.", "sheet", names)
    refusals, short = [], []
    for name in [chosen] if chosen else names:
        log = Log(opened.options, list(opened.entries), dict(opened.decided))
        if name:
            others = [other for other in names if other != name]
            log.decided["sheet"] = name
            log.note("Sheet", name + f"; not read: {listed(others)}" * bool(others), bool(others) and not chosen)
        try:
            sheet = Sheet(*_read(grid_of(name), log), log, [each for each in names if each])
        except Ambiguous:
            raise
        except Refusal as refusal:
            refusals.append(Refusal(f"In {name}: {refusal}") if len(names) > 1 else refusal)
            continue
        # A cover sheet may hold a date or two beside a number.
        if sum(len(records.frame) for records in sheet.records) > 3:
            return sheet
        short.append(sheet)
    if short:
        return short[0]
    raise refusals[0] if refusals else Refusal("It has no sheets. Save it again.")


def _read(grid: Grid, log: Log) -> tuple[list[Records], list[str]]:
    if window_rows(grid) is not None:
        raise Refusal(
            "It holds windows of hours with no dates, like the PM2.5 homework's test file. Such a file is for "
            "predicting with a trained run: train on the dated file, and then give this one to that run."
        )
    table = find_table(grid, log)
    return read_records(table, grid.separator, log), list(table.cells.columns)
