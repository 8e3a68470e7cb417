"""A folder of datasets and runs, shared by the dashboard and the command line.

    morrow.sqlite                  the records
    tables/FINGERPRINT.parquet     readings, shared by a dataset and the runs made from it
    runs/ID/                       a run's summary, weights and backtest
    scrapes/                       finished pages, so that a scrape resumes

A file is whole before any record names it, so a crash at any moment leaves a store that opens.
"""

import os
import shutil
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import pandas as pd
import platformdirs

from core.data.dataset import Dataset
from core.data.samples import SAMPLES, load_sample
from core.errors import Refusal
from core.evaluation.result import Result, Summary
from core.runs import files
from core.runs.database import Database, Missing, R
from core.runs.records import Data, Headline, Record, Run, Search


@cache
def _samples() -> dict[str, Data]:
    return {key: describe(load_sample(key)).model_copy(update={"id": key}) for key in SAMPLES}


def describe(dataset: Dataset) -> Data:
    return Data(name=dataset.about.name, about=dataset.about, table=files.fingerprint(dataset.table))


def headline(summary: Summary) -> Headline:
    return Headline(
        verdict=summary.verdict,
        validation_rmse=summary.validation.rmse,
        test_rmse=summary.test.rmse,
        test_mae=summary.test.mae,
        fit_seconds=summary.fit_seconds,
    )


class Store(Database):
    def __init__(self, folder: Path | None = None) -> None:
        home = os.environ.get("MORROW_HOME") or platformdirs.user_data_dir("morrow", appauthor=False)
        super().__init__(folder or Path(home).expanduser().absolute())
        self.scrapes = self.folder / "scrapes"
        # Files never change once written, so what was read stays true.
        self._table = lru_cache(maxsize=6)(self._read_table)
        self._result = lru_cache(maxsize=8)(self._read_result)

    def datasets(self) -> list[Data]:
        return [*_samples().values(), *self.all(Data)]

    def data(self, id: str) -> Data:
        return _samples().get(id) or self.get(Data, id)

    def stations(self, data: Data) -> list[Data]:
        """The datasets that came from the same file as this one, or this one alone."""
        group = [other for other in reversed(self.all(Data)) if other.about.group == data.about.group]
        return group if data.about.group else [data]

    def load(self, data: Data) -> Dataset:
        with files.refusing_damage(f"The readings of {data.name} are damaged or gone. Import them again."):
            return Dataset(data.about.model_copy(update={"name": data.name}), self._table(data.table))

    def save(self, datasets: Sequence[Dataset]) -> list[Data]:
        """Save all of them or none. One that is saved already is not saved twice."""
        saved = []
        with self.transaction() as connection:
            known = self.all(Data)
            groups = {data.about.group for data in known} - {""}
            described = [describe(dataset) for dataset in datasets]
            twins = [next((old for old in known if _same(old, new)), None) for new in described]
            names = {data.name for data in [*known, *_samples().values()]}
            for dataset, data, twin in zip(datasets, described, twins, strict=True):
                self._keep(data, dataset.table, again=bool(twin))
                # Two files of one name are two groups, unless one holds stations of the other.
                group = next((old.about.group for old in twins if old), None) or _unused(data.about.group, groups)
                about = data.about.model_copy(update={"group": group})
                data = twin or data.model_copy(update={"name": _unused(data.name, names), "about": about})
                saved.append(self.put(connection, data))
                names.add(data.name)
        return saved

    def grow(self, data: Data, dataset: Dataset) -> Data:
        """Give a saved dataset newer readings."""
        new = describe(dataset)
        with self.transaction() as connection:
            current = self.get(Data, data.id)
            if current.table != data.table:
                raise Refusal(f"{data.name} was changed elsewhere in the meantime. Add the newer data again.")
            self._keep(new, dataset.table)
            grown = self.put(connection, current.model_copy(update={"about": new.about, "table": new.table}))
        self._release(data)
        return grown

    def begin(self, job: R, data: Data, readings: pd.DataFrame | None = None) -> R:
        """Add a job along with the readings that it rests on."""
        with self.transaction() as connection:
            self._keep(data, self.load(data).table if readings is None else readings)
            return self.put(connection, job)

    def finish(self, run: Run, result: Result) -> Run:
        with self.refusing_disk_faults():
            for name, content in files.pack_result(result).items():
                files.write_whole(self._folder(run.id) / name, content)
        try:
            return self.change(run, state="done", headline=headline(result.summary))
        except Missing:
            shutil.rmtree(self._folder(run.id), ignore_errors=True)
            raise

    def result(self, run: Run) -> Result:
        if run.state != "done":
            raise Refusal(f"The run {run.name} has no result. {run.trouble or f'It is {run.state}.'}")
        with files.refusing_damage(f"The files of the run {run.name} are damaged. Delete it, or train it again."):
            return self._result(run.id, run.data.table)

    def rename(self, record: R, name: str) -> R:
        if not 0 < len(name := " ".join(name.split())) <= 200:
            raise Refusal("A name needs between 1 and 200 characters.")
        return self.change(record, name=name)

    def delete(self, record: Record) -> None:
        with self.transaction() as connection:
            connection.execute("DELETE FROM records WHERE id = ?", (record.id,))
        shutil.rmtree(self._folder(record.id), ignore_errors=True)
        if isinstance(record, Data | Run | Search):
            self._release(record if isinstance(record, Data) else record.data)

    def _release(self, data: Data) -> None:
        """Delete readings that no record names, not even a damaged one."""
        with self.transaction() as connection:
            if not connection.execute("SELECT 1 FROM records WHERE instr(body, ?)", (data.table,)).fetchone():
                self._table_path(data.table).unlink(missing_ok=True)

    def _keep(self, data: Data, readings: pd.DataFrame, again: bool = False) -> None:
        """Writing them `again` is what lets a second import mend a damaged file."""
        if again or not self._table_path(data.table).exists():
            files.write_whole(self._table_path(data.table), files.pack_table(readings))

    def _table_path(self, fingerprint: str) -> Path:
        return self.folder / "tables" / f"{fingerprint}.parquet"

    def _folder(self, id: str) -> Path:
        return self.folder / "runs" / id

    def _read_table(self, fingerprint: str) -> pd.DataFrame:
        for key, sample in _samples().items():
            if sample.table == fingerprint:
                return load_sample(key).table
        return files.unpack_table(self._table_path(fingerprint).read_bytes())

    def _read_result(self, id: str, fingerprint: str) -> Result:
        contents = {name: (self._folder(id) / name).read_bytes() for name in files.RESULT_FILES}
        return files.unpack_result(contents, self._table(fingerprint))


def _same(old: Data, new: Data) -> bool:
    return (old.table, old.about.name, old.about.units) == (new.table, new.about.name, new.about.units)


def _unused(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name} ({number})" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)
