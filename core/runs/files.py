"""Readings and results as files: Parquet for tables, safetensors for weights, JSON for the rest. Nothing is pickled."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import safetensors.numpy
from pydantic import BaseModel

from core.data.arrow import arrow_reader
from core.errors import Refusal
from core.evaluation.backtest import Backtest
from core.evaluation.result import Result, Summary

SUMMARY, WEIGHTS, BACKTEST = RESULT_FILES = ("summary.json", "weights.safetensors", "backtest.parquet")
FORECASTS = ("predicted", "lower", "upper")
MAX_CELLS = 600_000_000


class Description(BaseModel):
    summary: Summary
    validation_start: int
    test_start: int


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException, safetensors.SafetensorError) as error:
        raise Refusal(message) from error


def write_whole(path: Path, content: bytes) -> None:
    """Leave either the whole file or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f"{path.name}.part")
    try:
        with part.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def fingerprint(table: pd.DataFrame) -> str:
    times = pd.DatetimeIndex(table.index)
    digest = hashlib.sha256(repr((list(table.columns), times[0].isoformat(), times[-1].isoformat())).encode())
    for _, column in table.items():
        digest.update(np.ascontiguousarray(column).data)
    return digest.hexdigest()[:24]


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        table, sink, compression="lz4", use_dictionary=False, write_statistics=False, write_page_checksum=True
    )
    return bytes(sink.getvalue())


def _arrow(content: bytes) -> pa.Table:
    file = pq.ParquetFile(arrow_reader(content), page_checksum_verification=True)
    if file.metadata.num_rows * file.metadata.num_columns > MAX_CELLS:
        raise ValueError("A small file claims a table that would fill the memory.")
    return file.read()


def pack_table(table: pd.DataFrame) -> bytes:
    return _parquet(pa.Table.from_pandas(table))


def unpack_table(content: bytes) -> pd.DataFrame:
    return _arrow(content).to_pandas()


def pack_result(result: Result) -> dict[str, bytes]:
    backtest = result.backtest
    description = Description(
        summary=result.summary, validation_start=backtest.validation_start, test_start=backtest.test_start
    )
    return {
        SUMMARY: description.model_dump_json().encode(),
        WEIGHTS: safetensors.numpy.save({name: np.asarray(array, order="C") for name, array in result.weights.items()}),
        BACKTEST: _parquet(pa.table({name: getattr(backtest, name).ravel() for name in FORECASTS})),
    }


def unpack_result(files: Mapping[str, bytes], readings: pd.DataFrame) -> Result:
    description = Description.model_validate_json(files[SUMMARY])
    task = description.summary.plan.task
    table = _arrow(files[BACKTEST])
    backtest = Backtest(
        actual=readings[task.target],
        validation_start=description.validation_start,
        test_start=description.test_start,
        **{name: table[name].to_numpy().reshape(len(readings), task.horizon) for name in FORECASTS},
    )
    return Result(description.summary, safetensors.numpy.load(files[WEIGHTS]), backtest)
