"""The decisions of an import that a user can take over."""

from typing import Literal

from pydantic import BaseModel, Field

ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1252", "cp1251", "cp1250")

DateOrder = Literal["day-first", "month-first", "year-first"]
Decimal = Literal["point", "comma"]


class ReadOptions(BaseModel, frozen=True):
    """None leaves a decision to the reader."""

    encoding: str | None = Field(
        None, title="Encoding", description="How the text is stored, such as utf-8, gb18030, big5 or cp1252."
    )
    sheet: str | None = Field(None, title="Sheet", description="The sheet of a workbook, or the table of a page.")
    header_row: int | None = Field(
        None, ge=0, title="Header row", description="The row that names the columns, counted from 1; 0 for none."
    )
    time_columns: tuple[str, ...] | None = Field(
        None,
        title="Time columns",
        description="One column, or a date and a time of day, or year, month, day and hour in that order.",
    )
    date_order: DateOrder | None = Field(None, title="Date order", description="How to read a date such as 01/02/03.")
    decimal: Decimal | None = Field(
        None, title="Decimal mark", description="With point, 1,234 is over a thousand; with comma, it is just over one."
    )
    missing_codes: tuple[float, ...] | None = Field(
        None, title="Missing codes", description="Numbers that stand for no reading in any column, such as -999."
    )
    resample: str | None = Field(
        None, title="Resample", description="Average the readings over a step such as 10min, 1h, 1D or 1 month."
    )
    keep: tuple[str, ...] | None = Field(None, title="Keep", description="Columns to keep that would be left out.")
