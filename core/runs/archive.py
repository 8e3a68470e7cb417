"""A run as one file: a zip of JSON, Parquet and safetensors, none of which can hold code."""

import io
import zipfile
import zlib

import pandas as pd

from core.errors import Refusal
from core.runs import files
from core.runs.database import FORMAT
from core.runs.records import Run
from core.runs.store import Store

SUFFIX = ".morrow"
RUN, READINGS, VERSION = "run.json", "readings.parquet", "format"
MAX_BYTES = 2_000_000_000
DAMAGED = "This is not a whole Morrow run: it is damaged, or another kind of file. Export the run again."


def export_run(store: Store, run: Run) -> bytes:
    """Of the dataset, it holds only the columns that the run reads."""
    task = run.plan.task
    table = store.load(run.data).table
    readings = table[[column for column in table if column in (task.target, *task.inputs)]]
    # The scraper's request and the owner's process mean nothing on another machine.
    record = run.model_dump_json(exclude={"owner": True, "data": {"about": {"source": {"request"}}}})
    members = files.pack_result(store.result(run)) | {READINGS: files.pack_table(readings), RUN: record.encode()}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(VERSION, str(FORMAT))
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def load_run(store: Store, content: bytes) -> Run:
    with files.refusing_damage(DAMAGED):
        members = _unzip(content)
        exported = Run.model_validate_json(members[RUN])
        readings = files.unpack_table(members[READINGS]).astype(float)
        result = files.unpack_result(members, readings)
        times, task, backtest = pd.DatetimeIndex(readings.index), exported.plan.task, result.backtest
        sound = (
            exported.plan == result.summary.plan
            and set(task.inputs) <= set(readings)
            and {name: array.shape for name, array in result.weights.items()} == result.summary.shapes
            and 0 < backtest.validation_start < backtest.test_start < len(times)
            and times[1:].equals(exported.data.about.step.after(times[0], len(times) - 1).as_unit(times.unit))
        )
    if not sound:
        raise Refusal(DAMAGED)
    data = exported.data.model_copy(update={"table": files.fingerprint(readings)})
    run = store.begin(Run(name=exported.name, data=data, plan=exported.plan), data, readings)
    try:
        return store.finish(run, result)
    except Refusal as refusal:
        store.fail(run, str(refusal))
        raise


def _unzip(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise Refusal(f"This file unpacks to more than {MAX_BYTES / 1e9:g} GB, the most that a run can be.")
            if int(archive.read(VERSION)) > FORMAT:
                raise Refusal("This run was exported by a newer Morrow. Upgrade Morrow to load it.")
            return {name: archive.read(name) for name in (RUN, READINGS, *files.RESULT_FILES)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refusal(DAMAGED) from error
