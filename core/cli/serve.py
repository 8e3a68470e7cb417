"""The commands that start a server and run until they are ended."""

import os
from argparse import Namespace
from pathlib import Path

APP = Path(__file__).resolve().parents[2] / "app.py"


def dashboard(options: Namespace) -> None:
    from streamlit.web import cli

    if options.scheduler:
        os.environ["MORROW_SCHEDULER"] = options.scheduler
    port = ["--server.port", str(options.port)] if options.port else []
    cli.main(["run", str(APP), "--server.headless", str(options.no_browser), *port])


def scheduler(options: Namespace) -> None:
    from core.runs.cluster import require_dask

    require_dask()
    from distributed.cli import dask_scheduler

    dask_scheduler.main(["--port", str(options.port), *_listening(options)])


def worker(options: Namespace) -> None:
    from core.runs.cluster import require_dask

    require_dask()
    from distributed.cli import dask_worker

    processes = ["--nworkers", str(options.processes), "--nthreads", "1", "--memory-limit", "0"]
    dask_worker.main([options.address, "--preload", "core.runs.cluster", *processes, *_listening(options)])


def _listening(options: Namespace) -> list[str]:
    # Dask serves HTTP even with no dashboard, and on every interface unless it is given this address.
    return ["--host", options.host, "--no-dashboard", "--dashboard-address", f"{options.host}:0"]
