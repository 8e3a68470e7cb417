"""Warm local processes. Each has a pipe of its own, so one that dies takes only its own call with it."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

import pandas as pd

from core.errors import Refusal
from core.evaluation.result import Losses
from core.runs.executor import Call, Executor, Live, ReadingsNeeded, Stopped, T, warm_up

WAITING = "Waiting for a free worker"
FIRST_PAGE_SECONDS = 2
"""Unless work comes sooner, a new worker leaves the cores to the first page for so long before it imports torch."""
log = logging.getLogger(__name__)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # Pages answer first when every core is training.
    pipe.poll(FIRST_PAGE_SECONDS)
    warm_up()

    def report(losses: Losses) -> bool:
        pipe.send(("losses", losses))
        return pipe.poll()  # The only thing ever sent during a call is Stop.

    with suppress(EOFError, OSError):
        while True:
            if (message := pipe.recv()) is None:
                continue
            call, readings = message
            try:
                pipe.send(("result", call(readings, report)))
            except (Refusal, ReadingsNeeded, MemoryError) as error:
                pipe.send(("error", error))
            except Exception as error:
                log.exception("A call failed in a worker")
                pipe.send(("error", RuntimeError(repr(error))))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


class Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), name="morrow-worker", daemon=True)
        self.process.start()
        far_end.close()

    def ask(self, call: Call[T], readings: pd.DataFrame | None, live: Live) -> T:
        self.pipe.send((call, readings))
        told_to_stop = False
        while True:
            if live.stop.is_set() and not told_to_stop:
                self.pipe.send(None)
                told_to_stop = True
            if not self.pipe.poll(0.05):
                continue
            kind, value = self.pipe.recv()
            if kind == "result":
                return value
            if kind == "error":
                raise value
            live.report(value)

    def close(self) -> None:
        self.process.kill()
        self.process.join()


class Workers(Executor):
    def __init__(self, size: int | None = None) -> None:
        size = size or int(os.environ.get("MORROW_WORKERS") or min(4, os.cpu_count() or 1))
        self.all = [Worker() for _ in range(size)]
        self._idle = list(self.all)
        self._queue: list[tuple[bool, Any]] = []
        self._changed = threading.Condition()
        self._closed = False

    @property
    def size(self) -> int:
        return len(self.all)

    def run(self, call: Call[T], readings: pd.DataFrame, live: Live, urgent: bool = False) -> T:
        with self._borrow(live, urgent) as worker:
            try:
                try:
                    return worker.ask(call, None, live)
                except ReadingsNeeded:
                    return worker.ask(call, readings, live)
            except (EOFError, OSError) as error:
                worker.close()
                if self._closed:
                    raise Stopped from error
                raise Refusal(
                    "The worker process ended while it was training, perhaps for lack of memory. "
                    "A new one has taken its place: train again, with a smaller model if it happens twice."
                ) from error

    @contextmanager
    def _borrow(self, live: Live, urgent: bool) -> Iterator[Worker]:
        ticket = (not urgent, object())
        with self._changed:
            self._queue.append(ticket)
            self._queue.sort(key=lambda waiting: waiting[0])
            try:
                while not (self._idle and self._queue[0] is ticket):
                    if live.stop.is_set() or self._closed:
                        raise Stopped
                    live.doing = WAITING
                    self._changed.wait(0.1)
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()
            live.doing = ""
            worker = self._alive(self._idle.pop())
        try:
            yield worker
        finally:
            with self._changed:
                # A new worker goes last in line, as it has yet to warm up.
                successor = self._alive(worker)
                self._idle.insert(len(self._idle) if successor is worker else 0, successor)
                self._changed.notify_all()

    def _alive(self, worker: Worker) -> Worker:
        if self._closed or worker.process.is_alive():
            return worker
        self.all.remove(worker)
        self.all.append(Worker())
        return self.all[-1]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for worker in self.all:
                worker.close()
