"""Jobs in the background. They belong to the process, so no refresh or closed tab can end one."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

from core.data.dataset import Dataset
from core.errors import Refusal
from core.runs.database import Missing
from core.runs.executor import Call, Executor, Live, Report, Stopped, T
from core.runs.records import Data, Job
from core.runs.store import Store

J = TypeVar("J", bound=Job)
log = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    """Any error as a message for the user. Only the log gets the traceback of an unforeseen one."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "This needs more memory than the machine has free. Use fewer rows or inputs, or a smaller model."
    log.error("Unforeseen error", exc_info=error)
    return f"Morrow met an error of its own ({type(error).__name__}); its log has the details. Nothing saved is lost."


class Workbench:
    """A store, the workers for what someone is watching, and the cluster (if any) for searches and batches."""

    def __init__(self, store: Store, workers: Executor, cluster: Executor | None = None) -> None:
        self.store = store
        self.workers = workers
        self.cluster = cluster or workers
        self._jobs: dict[str, tuple[threading.Thread, Live]] = {}
        self._closing = False

    def start(self, job: J, work: Callable[[J, Live], object], live: Live | None = None) -> J:
        """Do a job that is in the store already. `work` records its own success."""
        live = live or Live()

        def attend() -> None:
            try:
                try:
                    work(job, live)
                except Stopped:
                    self.store.change(job, state="interrupted" if self._closing else "stopped")
            except Missing:
                self.store.fail(job, "What it was working on has been deleted.")
            except Exception as error:
                self.store.fail(job, explain(error))
            finally:
                del self._jobs[job.id]

        thread = threading.Thread(target=attend, name=f"job-{job.id}", daemon=True)
        self._jobs[job.id] = thread, live
        thread.start()
        return job

    def live(self, job: Job) -> Live | None:
        """None once the job has ended, and for a job of another process."""
        return self._jobs.get(job.id, (None, None))[1]

    def stop(self, *jobs: Job) -> None:
        for live in filter(None, map(self.live, jobs)):
            live.stop.set()

    def wait(self, job: J, seconds: float | None = None) -> J:
        """The job as it stands once it has ended, or after so many seconds."""
        if thread := self._jobs.get(job.id, (None, None))[0]:
            thread.join(seconds)
        return self.store.get(type(job), job.id)

    def run(self, work: Callable[[Dataset, Report], T], data: Data, live: Live, urgent: bool = True) -> T:
        """Call `work` in a worker: a local one, ahead of any search, when someone is watching."""
        executor = self.workers if urgent else self.cluster
        return executor.run(Call(work, data.about, data.table), self.store.load(data).table, live, urgent)

    def close(self) -> None:
        self._closing = True
        self.workers.close()
        self.cluster.close()
