"""Files in, datasets out."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from core.data.dataset import About, Dataset, Source
from core.data.limits import MAX_BYTES
from core.data.options import ReadOptions
from core.data.reading.file import File
from core.data.receipt import Entry, Receipt
from core.data.step import Step
from core.errors import Refusal

__all__ = ["MAX_BYTES", "SUFFIXES", "Ambiguous", "File", "Reading", "read_files"]
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods", ".parquet", ".html", ".htm")


class Ambiguous(Refusal):
    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, tuple(choices)


@dataclass(frozen=True)
class Reading:
    datasets: list[Dataset]
    decided: ReadOptions
    columns: list[str]
    sheets: list[str]

    def pick(self, series: str | None = None) -> Dataset:
        return self.datasets[0]


def read_files(files: Sequence[File], options: ReadOptions = ReadOptions()) -> Reading:
    file = files[0]
    try:
        raw = pd.read_csv(io.BytesIO(file.content), encoding_errors="replace")
        if list(raw.columns[-24:]) == [str(hour) for hour in range(24)]:
            long = raw.set_index([raw.columns[0], raw.columns[2]]).iloc[:, 1:].replace("NR", "0").astype(float)
            table = long.stack().unstack(1)
            days, hours = (table.index.get_level_values(level) for level in (0, 1))
            table.index = pd.to_datetime(days) + pd.to_timedelta(hours.astype(int), "h")
        else:
            table = raw.set_index(pd.to_datetime(raw.pop(raw.columns[0]))).select_dtypes("number").astype(float)
        table = table.groupby(level=0).mean().rename_axis(index="time", columns=None)
        step = Step(unit="hour" if table.index.diff().median() < pd.Timedelta("1D") else "day")
    except (ValueError, TypeError) as error:
        raise Refusal(f"{file.name} has no column of times.") from error
    receipt = Receipt(entries=(Entry(topic="Step", text=step.words()),))
    about = About(name=Path(file.name).stem, step=step, source=Source(kind="file", label=file.name), receipt=receipt)
    return Reading([Dataset(about, table.asfreq(step.freq))], options, list(raw.columns), [])
