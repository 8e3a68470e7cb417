"""How much data Morrow takes on."""

from core.errors import Refusal

MAX_BYTES = 300 * 2**20
MAX_UNPACKED_BYTES = 600 * 2**20
MAX_PAGE_BYTES = 20 * 2**20
MAX_WINDOWS_BYTES = 20 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000
MAX_SERIES = 5_000


def check_size(rows: int, columns: int, what: str, way_out: str = "Use a shorter period or fewer columns.") -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise Refusal(
            f"{what} would make a table of {rows:,} rows by {columns:,} columns. Morrow takes up to {MAX_ROWS:,} rows, "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. {way_out}"
        )
