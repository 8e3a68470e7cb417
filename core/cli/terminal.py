"""What the commands share: finding their inputs, showing progress, and writing their outputs."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from core.cli.parser import given
from core.data.dataset import Dataset
from core.data.options import ReadOptions
from core.data.profile import describe
from core.data.reading import Ambiguous, File, Reading, read_files
from core.errors import Refusal, refusing_invalid
from core.flags import flag
from core.runs.database import R, noun
from core.runs.files import write_whole
from core.runs.records import Data, Run
from core.runs.store import Store
from core.runs.workbench import J, Workbench


def say(text: str) -> None:
    """Everything but a command's result goes to stderr."""
    print(text, file=sys.stderr)


def find(kind: type[R], records: Sequence[R], wanted: str) -> R:
    found = [record for record in records if record.id == wanted] or [one for one in records if one.name == wanted]
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"Several are named {wanted}. Give one of their ids: {', '.join(one.id for one in found)}.")
    known = ", ".join(record.id for record in records[:8]) or "none yet"
    raise Refusal(f"There is no {'file or ' * (kind is Data)}{noun(kind)} {wanted}. Known ids include: {known}.")


def read(paths: Sequence[Path], options: Namespace, onto: Data | None = None) -> Reading:
    with refusing_invalid():
        decisions = ReadOptions(**given(options, ReadOptions))
    try:
        return read_files([File.open(path) for path in paths], decisions, onto.about if onto else None)
    except Ambiguous as doubt:
        ways = " or ".join(f"{flag(doubt.option)} {choice}" for choice in doubt.choices)
        raise Refusal(f"{doubt} Add {ways}.") from doubt


def receipt(dataset: Dataset, whole: bool = True) -> str:
    entries = [entry for entry in dataset.about.receipt.entries if whole or entry.notable]
    return "\n".join([f"{dataset.about.name}: {describe(dataset)}", *(f"  {e.topic}: {e.text}" for e in entries)])


def open_data(store: Store, options: Namespace, every_series: bool = False) -> list[Data]:
    """What DATA names: for a run, its own readings. A file is saved first, so that the dashboard has it too."""
    if not Path(options.data).is_file():
        own = [run.data for run in store.all(Run) if run.id == options.data]
        data = own[0] if own else find(Data, store.datasets(), options.data)
        return store.stations(data) if every_series else [data]
    reading = read([Path(options.data)], options)
    if every_series:
        return store.save(reading.datasets)
    say(receipt(dataset := reading.pick(options.series), whole=False))
    return store.save([dataset])


def follow(bench: Workbench, job: J, unit: str) -> J:
    """Show a job's progress until it ends. Ctrl-C is its Stop button."""
    with tqdm(desc=job.name, unit=unit, disable=None, leave=False) as bar:
        while live := bench.live(job):
            bar.total, bar.n = live.total or None, live.done
            bar.set_postfix_str(live.doing)
            try:
                bench.wait(job, 0.2)
            except KeyboardInterrupt:
                if live.stop.is_set():
                    raise
                bench.stop(job)
    if (job := bench.wait(job)).trouble:
        raise Refusal(job.trouble)
    return job


def check_output(path: Path | None, *inputs: Path | str | None) -> None:
    """Refuse before the work, and never write over what was read."""
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise Refusal(f"{path} cannot be written. Name a file in a folder that exists.")
    if path and path.exists() and any(one and Path(one).exists() and path.samefile(one) for one in inputs):
        raise Refusal(f"Writing {path} would replace the file that is being read. Choose another name.")


def write(path: Path, content: bytes) -> None:
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout.
            path.write_bytes(content)
        else:
            write_whole(path.resolve(), content)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}. Choose another place.") from error
    say(f"Wrote {path}")


def show(table: pd.DataFrame) -> None:
    print(table.astype(object).where(table.notna(), "").map(_cell).to_string(index=False))


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
