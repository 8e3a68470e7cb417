"""What the store remembers. These models are the store's format: change one only with a migration."""

import secrets
from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Literal

import psutil
from pydantic import BaseModel, Field

from core.data.dataset import About
from core.models import MODELS
from core.settings import Plan
from core.space import Space

State = Literal["running", "done", "stopped", "failed", "interrupted"]


class Owner(BaseModel, frozen=True):
    """The process that does a job. Its start time tells it from a later process with the same id."""

    pid: int = Field(default_factory=lambda: psutil.Process().pid)
    started: float = Field(default_factory=lambda: psutil.Process().create_time())

    @property
    def alive(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            return abs(process.create_time() - self.started) < 5 and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False


class Record(BaseModel, frozen=True):
    id: str = Field(default_factory=lambda: secrets.token_hex(4), pattern=r"^[a-z0-9-]+$")
    name: str
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))


def labels(records: Collection[Record]) -> dict[str, str]:
    """The records' names by id, with the id where two are alike."""
    counts = Counter(record.name for record in records)
    return {record.id: record.name + f" ({record.id})" * (counts[record.name] > 1) for record in records}


class Data(Record, frozen=True):
    """A dataset as it is at one moment. A run keeps a copy, and so never changes when the dataset grows."""

    about: About
    table: str = Field(pattern=r"^[a-f0-9]+$")
    """The fingerprint of the readings, which names their file."""

    @property
    def is_sample(self) -> bool:
        return self.about.source.kind == "sample"


class Job(Record, frozen=True):
    """Work that goes on in the background."""

    state: State = "running"
    error: str = ""
    owner: Owner = Field(default_factory=Owner)

    @property
    def running(self) -> bool:
        return self.state == "running"

    @property
    def trouble(self) -> str:
        """Why the job has no result, if it went wrong."""
        return "Morrow was closed before this finished. Start it again." if self.state == "interrupted" else self.error


class Import(Job, frozen=True):
    """Reading files or scraping a site."""

    dataset: str = ""
    outcome: str = ""
    problems: str = ""


class Headline(BaseModel, frozen=True):
    """What a table of runs shows, so that listing them opens no file."""

    verdict: str
    validation_rmse: float | None
    test_rmse: float | None
    test_mae: float | None
    fit_seconds: float


class Run(Job, frozen=True):
    data: Data
    plan: Plan
    headline: Headline | None = None


class Trial(BaseModel, frozen=True):
    knobs: dict[str, int | float]
    """The settings that differ from the search's defaults."""
    error: float | None = None
    """RMSE on validation. A trial never has a test score."""
    failure: str = ""
    seconds: float = 0


class Search(Job, frozen=True):
    data: Data
    defaults: Plan
    space: Space
    rule: tuple[str, float] | None = None
    """The best simple rule, and its RMSE on validation."""
    trials: tuple[Trial, ...] = ()
    seconds: float = 0
    sentence: str = ""
    winner: str = ""
    """The id of the run that the best settings were saved as."""

    @property
    def seeded(self) -> bool:
        return "seed" in MODELS[self.defaults.settings.model].knobs


class Station(BaseModel, frozen=True):
    name: str
    run: str = ""
    headline: Headline | None = None
    reason: str = ""
    forecast: tuple[tuple[str, float | None, float | None, float | None], ...] = ()
    """Time, predicted, lower and upper for the steps after the end of its data."""


class Batch(Job, frozen=True):
    """One action on every station of a group, which gives the batch its name."""

    tuned: bool
    total: int
    stations: tuple[Station, ...] = ()
