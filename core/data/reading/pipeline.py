"""The steps of a reading, in order.

file -> grid of text (formats) -> table with names (header) -> records by station (records)
     -> one row a time (joining) -> one row a step (spacing) -> Dataset
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta, timezone
from pathlib import PurePath

from core.data.dataset import About, Dataset, Source
from core.data.limits import MAX_CELLS
from core.data.options import ReadOptions
from core.data.profile import gaps
from core.data.quantities import says
from core.data.reading.file import File, check_bytes
from core.data.reading.joining import join
from core.data.reading.log import Ambiguous, Log
from core.data.reading.names import STATION
from core.data.reading.records import Records
from core.data.reading.sheets import Sheet, read_sheet
from core.data.reading.spacing import on_a_step
from core.data.receipt import Entry, Receipt
from core.data.step import DAY
from core.data.wording import counted, listed
from core.errors import Refusal

DECIDE_ALL = ReadOptions()


@dataclass(frozen=True)
class Reading:
    datasets: list[Dataset]
    """One for each station."""
    decided: ReadOptions
    """What was decided for the first file. Pass back only what the user changes: a code given holds in every column."""
    columns: list[str]
    sheets: list[str]

    def pick(self, series: str | None = None) -> Dataset:
        """The dataset that has this value in a column that identifies it."""
        found = self.datasets
        if series is not None:
            wanted = _comparable(series)
            found = [
                each for each in found if wanted in map(_comparable, (*each.about.series, _title(each.about.series)))
            ]
        if len(found) == 1:
            return found[0]
        if not self.datasets[0].about.series:
            raise Refusal(f"The file holds one series, with no name to match {series}. Name no series.")
        problem = f"There are {len(found)} series" if found else f"No series is named {series}"
        choices = (_title(each.about.series) for each in found or self.datasets)
        raise Refusal(f"{problem}. Choose one (--series): {listed(choices, 30)}.")


def read_files(files: Sequence[File], options: ReadOptions = DECIDE_ALL, onto: About | None = None) -> Reading:
    """Several files are joined in time, station by station.

    `onto` is the dataset that they will be added to, if any. It lends its step to rows too few to show their own.
    """
    if not files:
        raise Refusal("Choose a file to read.")
    check_bytes("The upload" if len(files) > 1 else files[0].name, sum(len(file.content) for file in files))
    sheets = _read_each(files, options)
    columns = list(dict.fromkeys(name for sheet in sheets for name in sheet.columns))
    if unknown := [name for name in options.keep or () if name not in columns]:
        raise Refusal(f"There is no column named {listed(unknown)} to keep. The columns are {listed(columns, 40)}.")
    stations = _by_station([records for sheet in sheets for records in sheet.records])
    entries = _entries(files, sheets)
    datasets, skipped, cells = [], [], 0
    for series, parts in stations.items():
        if dataset := _dataset(files, series, parts, len(stations) > 1, Log(options, list(entries), onto=onto)):
            datasets.append(dataset)
            cells += dataset.table.size
        else:
            skipped.append(_title(series))
        if cells > MAX_CELLS:
            raise Refusal(f"The stations together would fill more than {MAX_CELLS:,} cells. Resample, or export fewer.")
    if not datasets:
        raise Refusal(f"{files[0].name}: There are readings at only one time. A series needs at least two.")
    if skipped:
        entry = Entry(topic="Stations", text=f"Left out, with fewer than two readings: {listed(skipped)}", notable=True)
        datasets = [_noting(dataset, entry) for dataset in datasets]
    decided = options.model_copy(update=sheets[0].log.decided)
    return Reading(datasets, decided, columns, sheets[0].names)


def _read_each(files: Sequence[File], options: ReadOptions) -> list[Sheet]:
    """A file of the first days of a month takes its date order from the others."""
    sheets: dict[int, Sheet] = {}
    doubts: dict[int, Ambiguous] = {}
    for place, file in enumerate(files):
        try:
            sheets[place] = read_sheet(file, options)
        except Ambiguous as doubt:
            doubts[place] = doubt
    for place, each in doubts.items():
        answers = {sheet.log.decided.get(each.option) for sheet in sheets.values()} - {None}
        if len(answers) != 1:
            raise each
        sheets[place] = read_sheet(files[place], options.model_copy(update={each.option: answers.pop()}))
    return [sheets[place] for place in sorted(sheets)]


def _by_station(records: list[Records]) -> dict[tuple[str, ...], list[Records]]:
    """Records are of one station when they agree in the identifying columns that all of them have."""
    shared = [name for name in records[0].labels if all(name in each.labels for each in records)]
    stations: dict[tuple[str, ...], list[Records]] = {}
    for each in records:
        labels = [each.labels[name] for name in shared] if shared else list(each.labels.values())
        stations.setdefault(tuple(map(_comparable, labels)), []).append(each)
    if len(stations) == 2 and () in stations:
        stations = {(): records}
    return {_series(parts): parts for parts in stations.values()}


def _series(parts: list[Records]) -> tuple[str, ...]:
    labels = next((part.labels for part in parts if part.labels), {})
    return tuple(labels[name] for name in sorted(labels, key=lambda name: not says(name, STATION)))


def _dataset(
    files: Sequence[File], series: tuple[str, ...], parts: list[Records], several: bool, log: Log
) -> Dataset | None:
    joined = join(parts, log)
    if len(joined.table) < (1 if log.onto else 2):
        return None
    lone_date = len(joined.table) == 1 and joined.table.index[0] % DAY == 0 and not parts[0].clocked
    if lone_date and log.onto and log.onto.step.seconds < DAY:
        raise Refusal(
            f"The dataset has a step of {log.onto.step.words()}, and the new row has no time of day. "
            "Write it beside the date, as 2024-01-31 18:00, or choose the time columns."
        )
    table, step = on_a_step(joined.table.rename(columns={"time": "time 2"}), joined.indicators, log)
    for name in table.columns[table.isna().all()]:
        log.leave_out(name, "Empty")
        del table[name]
    if joined.offset is not None:
        table = table.tz_localize(timezone(timedelta(seconds=joined.offset)))
    stem = PurePath(files[0].name).stem + f" and {len(files) - 1} more" * (len(files) > 1)
    about = About(
        name=f"{stem}: {_title(series)}" if several else stem,
        step=step,
        source=Source(kind="file", label=listed((file.name for file in files), 3)),
        receipt=Receipt(entries=tuple(log.all_entries())),
        units={name: unit for name, unit in joined.units.items() if name in table},
        indicators=tuple(name for name in joined.indicators if name in table),
        group=stem if several else "",
        series=series,
        clock_zone=joined.clock_zone,
    )
    dataset = Dataset(about, table)
    return _noting(dataset, Entry(topic="Gaps", text=_gaps_in_words(dataset)))


def _gaps_in_words(dataset: Dataset) -> str:
    holes, step = gaps(dataset), dataset.about.step
    if holes.empty:
        return "None"
    longest = holes.nlargest(3, "steps")
    named = ", ".join(
        f"{step.words(steps)} from {step.stamp(start)}"
        for start, steps in zip(longest["start"], longest["steps"], strict=True)
    )
    total = step.words(int(holes["steps"].sum()))
    return named if len(holes) <= 3 else f"{counted(len(holes), 'gap')}, {total} in all. Longest: {named}"


def _noting(dataset: Dataset, entry: Entry) -> Dataset:
    """With one more entry in its receipt, and each topic's entries together."""
    entries = [*dataset.about.receipt.entries, entry]
    topics = [each.topic for each in entries]
    receipt = Receipt(entries=tuple(sorted(entries, key=lambda each: topics.index(each.topic))))
    return replace(dataset, about=dataset.about.model_copy(update={"receipt": receipt}))


def _entries(files: Sequence[File], sheets: list[Sheet]) -> list[Entry]:
    """What holds for every file is said once, and the rest with its file's name."""
    logs = [sheet.log.all_entries() for sheet in sheets]
    common = [entry for entry in logs[0] if all(entry in log for log in logs) and (len(logs) == 1 or not entry.notable)]
    own = [
        entry.model_copy(update={"text": f"{file.name}: {entry.text}"})
        for place, (file, log) in enumerate(zip(files, logs, strict=True))
        for entry in log
        if entry not in common and (entry.notable or place == 0)
    ]
    joined = [Entry(topic="Files", text=f"{len(files)} files joined in time")] if len(files) > 1 else []
    return joined + common + own


def _title(series: tuple[str, ...]) -> str:
    return " ".join(dict.fromkeys(series)) or "unnamed"


def _comparable(label: str) -> str:
    return re.sub(r"^0+(?=\d)|\.0*$", "", label.strip().casefold())
