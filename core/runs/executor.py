"""Where fitting happens: here, in local workers or on a cluster, behind one call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import pandas as pd
from threadpoolctl import threadpool_limits

from core.data.dataset import About, Dataset
from core.errors import Refusal
from core.evaluation.result import Losses
from core.progress import Progress

T = TypeVar("T")
Report = Callable[[Losses], bool]
KEPT_BYTES = 500_000_000

_readings: dict[str, pd.DataFrame] = {}
"""The tables that this worker has been sent, oldest first."""


class Stopped(Exception):
    """Stop came before there was anything to keep."""


class Unreachable(Refusal):
    """No worker can be reached. That ends a whole job, where another refusal costs one trial or one station."""


class ReadingsNeeded(Exception):
    """This worker has not been sent the call's readings yet."""


@dataclass
class Live(Progress):
    """A job's progress, with its loss curves."""

    losses: Losses | None = None

    def report(self, losses: Losses) -> bool:
        self.losses, self.done = losses, losses.epochs[-1]
        return self.stop.is_set()


@dataclass(frozen=True)
class Call(Generic[T]):
    """A pure function of a dataset. It names its readings, so that a worker is sent them only once."""

    work: Callable[[Dataset, Report], T]
    about: About
    table: str

    def __call__(self, readings: pd.DataFrame | None, report: Report = lambda losses: False) -> T:
        if readings is not None:
            while _readings and 8 * sum(table.size for table in (readings, *_readings.values())) > KEPT_BYTES:
                del _readings[next(iter(_readings))]
            _readings[self.table] = readings
        if self.table not in _readings:
            raise ReadingsNeeded
        return self.work(Dataset(self.about, _readings[self.table]), report)


class Executor:
    """Runs calls in this process. Subclasses run them elsewhere."""

    @property
    def size(self) -> int:
        """How many calls can run at once."""
        return 1

    def run(self, call: Call[T], readings: pd.DataFrame, live: Live, urgent: bool = False) -> T:
        """Block until the call has ended. An `urgent` one goes before all that wait."""
        with threadpool_limits(1):
            return call.work(Dataset(call.about, readings), live.report)

    def close(self) -> None:
        pass


def warm_up() -> None:
    """Pay for torch's import and first step before anyone waits, and keep to one thread so that results repeat."""
    from core.data.samples import SAMPLES, load_sample
    from core.evaluation.fit import fit
    from core.plan import plan

    threadpool_limits(1)
    sample = load_sample(next(iter(SAMPLES)))
    fit(sample, plan(sample, {"model": "blend", "epochs": 1}))
