"""Parquet files."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.data.arrow import arrow_reader
from core.data.limits import MAX_UNPACKED_BYTES, check_size
from core.data.reading.grid import Grid
from core.errors import Refusal


def read_parquet(content: bytes) -> Grid:
    """As text like any other format, so that codes, stations and times are found in the same way."""
    try:
        file = pq.ParquetFile(arrow_reader(content))
        check_size(file.metadata.num_rows, file.metadata.num_columns, "It")
        _check_unpacked(sum(file.metadata.row_group(each).total_byte_size for each in range(file.num_row_groups)))
        names = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=4096, columns=names):
            size += batch.nbytes
            _check_unpacked(size)
            batches.append(batch)
        columns = {}
        table = pa.Table.from_batches(batches)
        for place, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
            header = pa.array(["" if name.startswith("__index_level") else name], pa.large_string())
            text = pa.chunked_array([header, *column.cast(pa.large_string()).chunks])
            text.validate(full=True)
            columns[place] = text.fill_null("").to_pandas().str.strip()
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Refusal("The Parquet file is damaged or empty. Export it again.") from error
    cells = pd.DataFrame(columns)
    return Grid(cells.set_axis(cells.index + 1))


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(f"It unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Export fewer rows or columns.")
