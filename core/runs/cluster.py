"""Calls on a Dask cluster. Its workers need Morrow installed, and no shared disk."""

import logging
import threading
from concurrent.futures import CancelledError
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import pandas as pd

from core.errors import Refusal
from core.runs.executor import Call, Executor, Live, ReadingsNeeded, Stopped, T, Unreachable, warm_up

if TYPE_CHECKING:
    from distributed import Client

PATIENCE = 4
"""Seconds to wait for the scheduler to answer."""


def require_dask() -> None:
    if not find_spec("distributed"):
        raise Refusal('A cluster needs Dask. Install it from the checkout with: pip install ".[dask]"')


def dask_setup(worker: Any) -> None:
    """Dask calls this as a worker starts, because `morrow worker` names this module as a preload."""
    warm_up()


def _attempt(call: Call[T], readings: pd.DataFrame | None) -> tuple[T | Exception, str]:
    """Refusals are returned, as Dask would log a raised one with its traceback."""
    from distributed import get_worker

    try:
        return call(readings), get_worker().address
    except (Refusal, ReadingsNeeded) as error:
        return error, get_worker().address


class Cluster(Executor):
    def __init__(self, address: str) -> None:
        require_dask()
        self.address = address
        self._client: Client | None = None
        self._lock = threading.Lock()

    def connect(self) -> "Client":
        """Connect on first use and after a loss, so that the dashboard outlives its scheduler."""
        import dask
        from distributed import Client

        with self._lock:
            if not self._client or self._client.status != "running":
                logging.getLogger("distributed").setLevel(logging.CRITICAL)
                dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
                self.close()
                try:
                    self._client = Client(self.address, timeout=PATIENCE, set_as_default=False)
                except (OSError, ValueError) as error:
                    raise self._unreachable() from error
            return self._client

    @property
    def size(self) -> int:
        try:
            return max(1, len(self.connect().nthreads()))
        except OSError as error:
            raise self._unreachable() from error

    def run(self, call: Call[T], readings: pd.DataFrame, live: Live, urgent: bool = False) -> T:
        answer, worker = self._submit(call, None, live)
        if isinstance(answer, ReadingsNeeded):
            answer, _ = self._submit(call, readings, live, workers=[worker], allow_other_workers=True, priority=1)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _submit(self, call: Call[T], readings: pd.DataFrame | None, live: Live, **where: Any) -> Any:
        """Dask itself runs a call again when its worker dies."""
        from distributed import KilledWorker

        client = self.connect()
        future = client.submit(_attempt, call, readings, pure=False, **where)
        try:
            ended = threading.Event()
            future.add_done_callback(lambda _: ended.set())
            while not ended.wait(0.5):
                if live.stop.is_set():
                    raise Stopped
                if client.status != "running":
                    raise self._unreachable()
                live.doing = "" if client.nthreads() else f"Waiting for a worker: morrow worker {self.address}"
            return future.result()
        except KilledWorker as error:
            raise Refusal("Every worker that tried this ended, perhaps for lack of memory.") from error
        except (OSError, CancelledError) as error:
            raise self._unreachable() from error
        finally:
            future.release()

    def _unreachable(self) -> Unreachable:
        return Unreachable(
            f"No Dask scheduler answers at {self.address}. Start one with: morrow scheduler. "
            "Without a scheduler's address, Morrow uses this machine's own workers."
        )

    def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None
