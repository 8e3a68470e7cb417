"""The PM2.5 homework's test file: undated windows of hours, one row for each id and item."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.reading.file import File


@dataclass(frozen=True, eq=False)
class Windows:
    ids: list[str]
    items: list[str]
    values: np.ndarray
    """By id, hour and item."""


def read_windows(file: File) -> Windows | None:
    if not file.content.startswith(b"id_"):
        return None
    t = pd.read_csv(io.BytesIO(file.content), header=None, dtype=str)
    ids, items = list(t[0].unique()), list(t[1].unique())
    values = t.iloc[:, 2:].replace("NR", "0").to_numpy(float).reshape(len(ids), len(items), -1)
    return Windows(ids, items, values.transpose(0, 2, 1))


def read_answers(file: File) -> pd.Series:
    return pd.read_csv(io.BytesIO(file.content), index_col=0).iloc[:, 0].astype(float)
