"""The records of a store, in SQLite. Each change is one transaction."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from core.errors import Refusal
from core.runs.records import Data, Job, Record

FORMAT = 1
SCHEMA = "CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL)"
R = TypeVar("R", bound=Record)
log = logging.getLogger(__name__)


class Missing(Refusal):
    """No record has this id: it was mistyped, or deleted elsewhere."""


def noun(kind: type[Record]) -> str:
    return "dataset" if kind is Data else kind.__name__.lower()


@lru_cache(maxsize=4096)
def _parse(kind: type[R], body: str) -> R | None:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        log.warning("A saved %s is damaged: %s", noun(kind), error.errors()[0]["msg"])
        return None


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "morrow.sqlite"
        self._unwritten: dict[str, str] = {}

    @contextmanager
    def refusing_disk_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise Refusal(
                f"The store in {self.folder} cannot be used: {cause}. Nothing saved earlier was changed. "
                "Check that the disk has room and that the folder is writable, or set MORROW_HOME to another folder."
            ) from error

    @contextmanager
    def _connect(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        with self.refusing_disk_faults(), closing(sqlite3.connect(self._path, timeout=60)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise Refusal(
                    f"The store in {self.folder} was written by a newer Morrow (format {version}; this one reads "
                    f"{FORMAT}) and was left untouched. Upgrade Morrow, or set MORROW_HOME to another folder."
                )
            yield connection, version

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """The store's one write lock, which also guards its shared files."""
        with self.refusing_disk_faults():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._connect() as (connection, version), connection:
            connection.execute("BEGIN IMMEDIATE")
            if not version:
                connection.execute(SCHEMA)
                connection.execute(f"PRAGMA user_version = {FORMAT}")
            yield connection

    def _select(self, query: str, *values: str) -> list[tuple[Any, ...]]:
        with self.refusing_disk_faults():
            if not self._path.exists():
                return []
        with self._connect() as (connection, version):
            return connection.execute(query, values).fetchall() if version else []

    def _as_it_stands(self, record: R) -> R:
        if not (isinstance(record, Job) and record.running):
            return record
        if record.id in self._unwritten:
            return record.model_copy(update={"state": "failed", "error": self._unwritten[record.id]})
        return record if record.owner.alive else record.model_copy(update={"state": "interrupted"})

    def _read(self, kind: type[R]) -> list[R | None]:
        rows = self._select("SELECT body FROM records WHERE kind = ? ORDER BY rowid DESC", noun(kind))
        return [_parse(kind, body) for (body,) in rows]

    def all(self, kind: type[R]) -> list[R]:
        """The readable records of a kind, newest first."""
        return [self._as_it_stands(record) for record in self._read(kind) if record]

    def count(self, kind: type[Record]) -> int:
        return len(self._select("SELECT id FROM records WHERE kind = ?", noun(kind)))

    def damaged(self, kind: type[Record]) -> int:
        return sum(record is None for record in self._read(kind))

    def get(self, kind: type[R], id: str) -> R:
        rows = self._select("SELECT body FROM records WHERE kind = ? AND id = ?", noun(kind), id)
        if not rows:
            raise Missing(f"There is no {noun(kind)} {id}. It may have been deleted; choose another.")
        if not (record := _parse(kind, rows[0][0])):
            raise Refusal(f"The {noun(kind)} {id} is damaged and cannot be opened. Choose another.")
        return self._as_it_stands(record)

    def put(self, connection: sqlite3.Connection, record: R) -> R:
        connection.execute(
            "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body",
            (record.id, noun(type(record)), record.model_dump_json()),
        )
        self._unwritten.pop(record.id, None)
        return record

    def add(self, record: R) -> R:
        with self.transaction() as connection:
            return self.put(connection, record)

    def change(self, record: R, **fields: Any) -> R:
        """Change only these fields, keeping what others have changed meanwhile."""
        with self.transaction() as connection:
            return self.put(connection, self.get(type(record), record.id).model_copy(update=fields))

    def fail(self, job: Job, error: str) -> None:
        try:
            self.change(job, state="failed", error=error)
        except Refusal:  # On a full disk the failure cannot be written either, and must still be seen.
            self._unwritten[job.id] = error
